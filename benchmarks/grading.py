"""Time the exercises as students and instructors meet them: in a fresh process.

Run it with ``python benchmarks/grading.py``.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from repcv_exercises.bank import load_bank
from repcv_exercises.export.notebooks import student_notebook
from repcv_lite.grading import Topic, Workbook

COMMAND = "import sys; from repcv_lite.cli import main; sys.exit(main())"
FIRST_CHECK = "from repcv_lite import Workbook; Workbook('s1')['repeat-sd'].check(0.03).output()"
CLASS_SIZE = 300


def seconds(script: str, *arguments: object) -> float:
    """The median of three runs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        command = [sys.executable, "-c", script, *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return sorted(times)[1]


def saved(data: dict[str, object]) -> list[dict[str, object]]:
    return [{"output_type": "display_data", "data": data, "metadata": {}}]


def write_class(folder: Path, ids: list[str]) -> Path:
    """Notebooks with two attempts at each question. A third of the final answers are wrong."""
    folder.mkdir()
    bank = load_bank()
    topic = Topic(name="homework", questions=[bank[id] for id in ids])
    notebook = json.loads(student_notebook(topic, "self-study", solutions=True, bank=bank))
    answer_cells = [cell for cell in notebook["cells"] if ".check(" in "".join(cell["source"])]
    first, *_, last = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    for i in range(CLASS_SIZE):
        workbook = Workbook(f"s{i}")
        for j, (id, cell) in enumerate(zip(ids, answer_cells, strict=True)):
            exercise, mistakes = workbook[id], getattr(bank[id], "mistakes", None)
            right = getattr(bank[id], "quick", None) or exercise.model_answer()
            if callable(right):
                wrong = mistakes[0].solve
            elif mistakes:
                wrong = mistakes[0].solve(bank[id].variant(workbook.student, workbook.course).given)
            else:
                wrong = "B" if right == "A" else "A"
            exercise.check(wrong)
            cell["outputs"] = saved(exercise.check(right if (i + j) % 3 else wrong).output())
        first["outputs"] = saved(workbook.progress([]).output())
        last["outputs"] = saved(workbook.progress(ids).output())
        (folder / f"s{i}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    return folder


def timings() -> dict[str, float]:
    bank = load_bank()
    classes = {
        "one topic": bank.topics["02-summaries"].ids,
        "the capstone": bank.topics["10-capstone"].ids,
    }
    results = {"First check of an answer, in a fresh process": seconds(FIRST_CHECK)}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        results["Write all exercise notebooks"] = seconds(COMMAND, "exercises", scratch / "out")
        for format in ("moodle", "qti"):
            options = [scratch / format, "--format", format, "--variants", 50]
            results[f"Write 50 variants of every question for {format}"] = seconds(
                COMMAND, "exercises", *options
            )
        for label, ids in classes.items():
            folder = write_class(scratch / label, ids)
            elapsed = seconds(COMMAND, "grade", folder, "--out", scratch / f"{label}.csv")
            results[f"Grade {CLASS_SIZE} submissions, {label}"] = elapsed
    return results


if __name__ == "__main__":
    for label, elapsed in timings().items():
        print(f"{elapsed:6.2f} s  {label}")
