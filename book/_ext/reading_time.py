"""How long each chapter takes. Run this file to write the times into the book:

    .venv/bin/python book/_ext/reading_time.py

It rewrites each chapter's "In N minutes you will", the self-study path's minutes and its
statement of the rule, and the total wherever a sentence says "*The lesson* ... N minutes".
"""

import math
import re
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
STUDY_PATH = "book/teaching/self-study.md"
QUOTE_THE_TOTAL = ["book/index.md", "book/teaching/guide.md"]

SECONDS = {
    "word": 0.4,
    "line of code on show": 6,
    "figure or displayed formula": 30,
    "prediction": 60,
    "question": 90,
    "explorer": 120,
}
CELL = re.compile(r"(?ms)^```\{code-cell\}[^\n]*\n(---\n.*?^---\n|(?::[^\n]*\n)*)(.*?)^```$")
LISTING = re.compile(r"(?ms)^```\w+\n(.*?)^```$")
FORMULA = re.compile(r"(?s)\$\$.*?\$\$")
QUICK_CHECK = re.compile(r"```\{quick-check\}(.*)")
# What a reader never sees: the page's settings, a guess's condition, the targets of links.
UNSEEN = re.compile(r"\A---\n(?s:.*?)\n---| :: .*|^:class:.*|:::\{\w+\}|\]\(.*?\)| <.*?>`", re.M)


def count_words(text: str) -> int:
    text = re.sub(r"\{eval\}`.*?`", "0", UNSEEN.sub("", text))
    return sum(any(map(str.isalnum, word)) for word in text.split())


def count(chapter: str) -> dict[str, int]:
    """How many of each thing in SECONDS a chapter's source holds."""
    cells, text = CELL.findall(chapter), CELL.sub("", chapter)
    options = "".join(options for options, _ in cells)
    captions = re.findall(r"(?s)caption: >-(.*?)image:", options)
    shown = [code for options, code in cells if not re.search("(hide|remove)-input", options)]
    lines = "\n".join(shown + LISTING.findall(text)).splitlines()
    prose = QUICK_CHECK.sub("", FORMULA.sub("", LISTING.sub("", text)))
    quick_checks = " ".join(QUICK_CHECK.findall(text)).split()
    return {
        "word": count_words(" ".join([prose, *captions])),
        "line of code on show": sum(bool(line.strip()) for line in lines),
        "figure or displayed formula": len(captions) + len(FORMULA.findall(text)),
        "prediction": text.count("{predict}"),
        "question": len(quick_checks) + text.count("{dropdown} Solution"),
        "explorer": sum(
            "rcv.explorers." in code for options, code in cells if "check" not in options
        ),
    }


def minutes(chapter: str) -> int:
    return math.ceil(sum(SECONDS[thing] * n for thing, n in count(chapter).items()) / 60)


def rule() -> str:
    *most, last = (f"{seconds} s for each {thing}" for thing, seconds in SECONDS.items())
    return f"A chapter's time allows {', '.join(most)} and {last}, rounded up to a whole minute."


def timed_path(text: str, times: dict[str, int]) -> str:
    """The self-study page, with its chapters' rows, its sittings' totals and the rule."""
    for page, time in times.items():
        link = re.escape(f"(../{Path(page).name})")
        text = re.sub(rf"(?m)^(\|[^|]*{link}[^|]*\| )\d+", rf"\g<1>{time}", text)
    sittings = []
    for sitting in re.split(r"(?m)^(?=## )", text):
        total = sum(map(int, re.findall(r"(?m)\| (\d+) \|$", sitting)))
        sittings.append(re.sub(r"\d+(?= minutes in all)", str(total), sitting))
    return re.sub(r"A chapter's time allows .*? whole minute\.", rule(), "".join(sittings))


def stale_pages(root: Path) -> dict[str, str]:
    """The new text of each page whose times are out of step."""

    def read(page: str) -> str:
        return (root / page).read_text(encoding="utf-8")

    parts = yaml.safe_load(read("_toc.yml"))["parts"][:2]
    lesson, further = ([f"{entry['file']}.md" for entry in part["chapters"]] for part in parts)
    times = {page: minutes(read(page)) for page in lesson + further}
    texts = {STUDY_PATH: timed_path(read(STUDY_PATH), times)}
    for page, time in times.items():
        texts[page] = re.sub(r"In \d+(?= minutes you will)", f"In {time}", read(page))
    total = sum(times[page] for page in lesson)
    for page in QUOTE_THE_TOTAL:
        texts[page] = re.sub(
            r"(\*The lesson\*[^.|]*?)\d+(?= minutes)", rf"\g<1>{total}", read(page)
        )
    return {page: text for page, text in texts.items() if text != read(page)}


def rewrite(root: Path) -> None:
    for page, text in stale_pages(root).items():
        (root / page).write_text(text, encoding="utf-8", newline="\n")
        print(f"Rewrote {page}")


if __name__ == "__main__":
    rewrite(ROOT)
