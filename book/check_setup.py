"""Is this computer ready for the workshop? Run: .venv/bin/python book/check_setup.py

It uses only the standard library at first, so that it can say what else is missing.
"""

import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

KIT = Path(__file__).resolve().parents[1]
MY_WORK = KIT / "my-work"
PACKAGES = ["repcv_lite", "sklearn", "pandas", "matplotlib", "ipywidgets", "jupyterlab"]
INSTALL = (
    "In the kit's folder, run 'make book' while you are online (on Windows, see the README). "
    "Then run this check with the kit's own Python: .venv/bin/python book/check_setup.py"
)


def python_problem() -> str:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 - finding an old Python is the point
        return f"This is Python {sys.version.split()[0]}. Install Python 3.11 or newer."
    return ""


def package_problem() -> str:
    missing = [name for name in PACKAGES if find_spec(name) is None]
    return f"This Python does not have {', '.join(missing)}. {INSTALL}" if missing else ""


def file_problem() -> str:
    needed = ["book/workshop.ipynb", "book/book_data.py", "scripts/my_work.py"]
    needed += [f"book/data/{a}_{b}.csv.gz" for a in ("wheat", "mice") for b in ("markers", "pheno")]
    missing = [name for name in needed if not (KIT / name).is_file()]
    return f"The kit lacks {', '.join(missing)}. Copy the kit again." if missing else ""


def copy_problem() -> str:
    """Make the copies that `make lab` opens, so that the trial runs where the workshop will."""
    try:
        runpy.run_path(str(KIT / "scripts/my_work.py"))["copy_missing"](MY_WORK)
    except OSError as error:
        return f"The notebooks could not be copied: {error}. Move the kit to a folder of your own."
    return ""


def notebook_problem() -> str:
    code = (
        "import book_data, repcv_lite as rcv; X, traits = book_data.wheat();"
        "rcv.evaluate(rcv.GBLUP(), X, traits.yield_E1, rcv.partition(X), metric='r').plot();"
        "rcv.explorers.partitions().widget()"
    )
    try:
        import nbformat
        from nbclient import execute

        trial = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
        execute(trial, cwd=str(MY_WORK))
    except Exception as error:
        cause = getattr(error, "evalue", error)
        return (
            f"A trial notebook failed: {cause}. Rename the my-work folder, which holds your "
            f"answers, and check again. If it still fails, delete the .venv folder. {INSTALL}"
        )
    return ""


CHECKS = {
    "Python is new enough": python_problem,
    "The packages are installed": package_problem,
    "The notebook and the data are here": file_problem,
    "Your copies are in my-work": copy_problem,
    "A notebook can run an analysis": notebook_problem,
}


def main() -> int:
    for name, check in CHECKS.items():
        if problem := check():
            print(f"NOT READY. {problem}")
            return 1
        print(f"OK: {name}.")
    print("You are ready. Start with 'make lab', and open workshop.ipynb in my-work.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
