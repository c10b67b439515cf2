"""``make questions``: pin what new questions draw, and write all that is made from the bank."""

import json
from pathlib import Path

import numpy as np
from workshop_notebook import NOTEBOOK, workshop_text

from repcv_exercises.bank import load_bank
from repcv_exercises.export.notebooks import student_notebook
from repcv_exercises.questions.code_questions import Code
from repcv_exercises.questions.draws import digest
from repcv_exercises.questions.kinds import Number, Question
from repcv_exercises.questions.names import DEFAULT_COURSE
from repcv_exercises.questions.topics import Bank

ROOT = Path(__file__).parents[1]
PINS = ROOT / "tests/data/submissions/pinned-draws.json"


def pin(question: Question) -> str:
    """A digest of 50 students' inputs and right answers."""
    drawn = []
    for i in range(50):
        variant = question.variant(f"s{i}", "pinned")
        right = variant.right.answer if variant.expected else None
        if isinstance(question, Number | Code) and right is not None:
            right = round(float(np.sum(right)) + np.pi, 6)  # π keeps it away from rounding ties
        drawn.append([variant.fingerprint, right])
    return digest(drawn)[:16]


def pins(bank: Bank) -> dict[str, str]:
    return {
        f"{id} v{version}": pin(question)
        for id, versions in bank.versions.items()
        for version, question in versions.items()
    }


def with_new_pins(pinned: dict[str, str], drawn: dict[str, str]) -> dict[str, str]:
    """Work that was handed in must stay gradeable, so a pin is only ever added."""
    if changed := [name for name in pinned if drawn.get(name) != pinned[name]]:
        raise SystemExit(
            f"Nothing was written: {', '.join(changed)} changed or disappeared. Put it back, and "
            "add the new form with a higher version. If you have not committed it yet, "
            f"`git restore {PINS.relative_to(ROOT)}` forgets its pin."
        )
    return pinned | drawn


def notebooks(bank: Bank) -> dict[Path, str]:
    texts = {
        ROOT / "exercises" / f"{name}.ipynb": student_notebook(topic, DEFAULT_COURSE, True, bank)
        for name, topic in bank.topics.items()
    }
    return texts | {NOTEBOOK: workshop_text()}


def refuse_to_lose_work(path: Path) -> None:
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    if any(cell.get("outputs") for cell in cells):
        raise SystemExit(f"Nothing was written: {path} has been worked in. Move it to my-work/.")


def main() -> None:
    bank = load_bank()
    files = notebooks(bank)
    for path in files:
        refuse_to_lose_work(path)
    for name in (name for name, topic in bank.topics.items() if not topic.needs_data):
        files[ROOT / "book/practice" / f"{name}.md"] = f"```{{practice}} {name}\n```\n"
    pinned = with_new_pins(json.loads(PINS.read_bytes()), pins(bank))
    files[PINS] = json.dumps(pinned, indent=1) + "\n"
    for path, text in files.items():
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
