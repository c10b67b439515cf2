"""The Sphinx extension behind the book: fresh output, offline pages and a few directives."""

import hashlib
import os
import re
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

import repcv_exercises
import repcv_lite
from repcv_lite.arrays import Array

from . import directives, downloads, numbers, practice, predict, study_path

BOOK = Path(__file__).parents[2]


def fingerprint() -> str:
    """Changes whenever anything that a chapter's output depends on does."""
    files = [
        *Path(repcv_lite.__file__).parent.rglob("*.py"),
        *Path(repcv_exercises.__file__).parent.rglob("*.py"),
        *BOOK.rglob("*.py"),
        *BOOK.glob("data/*.*"),  # The downloads carry the licences too.
        BOOK / "matplotlibrc",
    ]
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.read_bytes())
    for package in ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib"):
        digest.update(version(package).encode("utf-8"))
    return digest.hexdigest()


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book adds Thebe's settings twice, which throws an error. No page uses Thebe."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes.get('body', '')}".lower()
    ]


def keep_colons(app: Sphinx, what: str, name: str, obj: Any, opts: Any, lines: list[str]) -> None:
    """Napoleon takes all before a property's first colon for its type. Give it an empty one."""
    if what in ("property", "attribute") and lines and lines[0]:
        lines[0] = f": {lines[0]}"


def plain_arrays(app: Sphinx, what: str, name: str, obj: Any, opts: Any, lines: list[str]) -> None:
    """In a return type, NumPy spells out an array's shape and dtype. Just say "array"."""
    returned = str(getattr(obj, "__annotations__", {}).get("return"))
    if str(Array) in returned:
        without_modules = re.sub(r"[\w.]+\.", "", returned.replace(str(Array), "array"))
        at = next((i for i, line in enumerate(lines) if line.startswith(":returns:")), len(lines))
        lines[at:at] = ["", f":rtype: {without_modules}"]


def keep_chapters_in_links(app: Sphinx) -> None:
    """On the one page for print, ids such as "id7" recur, so a link must name its chapter."""
    if app.builder.name == "singlehtml":
        app.builder.fix_refuris = lambda tree: None  # It would cut the chapter off.


def forget_labels(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Else a figure that has moved to an earlier page counts as a duplicate of its old self."""
    for page in pages:
        env.get_domain("std").clear_doc(page)


def setup(app: Sphinx) -> dict[str, bool]:
    os.environ["PYTHONSTARTUP"] = str(BOOK / "_ext/kernel_startup.py")  # The kernels inherit it.
    os.environ.pop("MPLBACKEND", None)  # Another backend would leave the figures out.
    for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(threads, "1")  # On matrices this small, more threads only wait.
    # Matplotlib may announce its first font search, which would count as a cell's warning.
    import_module("matplotlib.font_manager")
    # Sphinx reruns every chapter when this value changes, and only edited ones otherwise.
    app.add_config_value("repcv_fingerprint", "", "env")
    app.connect("config-inited", lambda _, c: setattr(c, "repcv_fingerprint", fingerprint()))
    app.connect("env-before-read-docs", forget_labels)
    app.connect("builder-inited", keep_chapters_in_links)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("autodoc-process-docstring", keep_colons, priority=100)
    app.connect("autodoc-process-docstring", plain_arrays, priority=900)
    directives.setup(app)
    downloads.setup(app)
    numbers.setup(app)
    practice.setup(app)
    predict.setup(app)
    study_path.setup(app)
    return {"parallel_read_safe": False}
