"""The library's shape: imports point down, so each file can be read without those above it."""

import ast
import pkgutil
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from support import ROOT

LAYERS = [
    {"cli"},
    {"grading", "explorers"},
    {"course.commands"},
    {"course.export"},
    {"course.grading"},
    {"course.student"},
    {"course.records"},
    {"course.bank"},
    {"course.questions", "course"},
    {"estimates"},
    {"evaluation"},
    {"fitting"},
    {"result"},
    {"design"},
    {"fitting.procedure", "fitting.components"},  # The checks read these two.
    {"score_files", "scoring"},
    {"gblup", "simulate", "summary", "metrics"},
    {"partitions"},
    {"splitting"},
    {"display"},
    {"arrays"},
]
FILES = {
    ".".join(file.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for folder in (ROOT / "repcv_lite", ROOT / "exercises/repcv_exercises")
    for file in folder.rglob("*.py")
}
del FILES["repcv_lite"]  # It only hands out the public names, on first use.


def imported_by(module):
    """Every module of ours that this one imports, even inside a function, but not for types."""
    package = module if FILES[module].name == "__init__.py" else module.rpartition(".")[0]
    statements = ast.parse(FILES[module].read_text(encoding="utf-8")).body
    run = [each for each in statements if not ast.unparse(each).startswith("if TYPE_CHECKING")]
    for node in ast.walk(ast.Module(run, [])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in FILES)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                names = (f"{source}.{alias.name}", source)
                yield from [name for name in names if name in FILES][:1]


def part_of(module):
    if module.startswith("repcv_exercises"):
        return ".".join(["course", *module.split(".")[1:2]])
    name = module.removeprefix("repcv_lite.")
    return name if any(name in layer for layer in LAYERS) else name.partition(".")[0]


def depth(module):
    (found,) = (i for i, layer in enumerate(LAYERS) if part_of(module) in layer)
    return found


def test_imports_point_down():
    upward = [
        (module, name)
        for module in FILES
        for name in imported_by(module)
        if part_of(name) != part_of(module) and depth(name) <= depth(module)
    ]
    assert upward == []


def test_there_is_no_import_cycle():
    order = TopologicalSorter({module: set(imported_by(module)) for module in FILES}).static_order()
    assert set(order) == set(FILES)  # A cycle raises an error that lists its modules.


def test_every_dotted_path_on_the_api_page_leads_somewhere():
    page = (ROOT / "book/reference/api.md").read_text(encoding="utf-8")
    paths = re.findall(r":: (repcv_lite[\w.]+)", page)
    assert "repcv_lite.design.findings.Audit" in paths
    assert all(map(pkgutil.resolve_name, paths))
