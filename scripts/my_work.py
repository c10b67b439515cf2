"""Copy the kit's notebooks into my-work/, which git ignores. ``make lab`` opens them there."""

import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The workshop reads book_data.py and the data beside it.
PATTERNS = {"exercises": ["*.ipynb"], "book": ["*.ipynb", "book_data.py", "data/*.*"]}


def copy_missing(folder: Path) -> None:
    """A copy may hold answers, so none is replaced. Delete one to get it afresh."""
    for home, patterns in PATTERNS.items():
        for file in (file for pattern in patterns for file in (ROOT / home).glob(pattern)):
            copy = folder / file.relative_to(ROOT / home)
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)


if __name__ == "__main__":
    copy_missing(ROOT / "my-work")
