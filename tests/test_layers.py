"""The library's shape: imports point down, so each file can be read without those above it."""

import ast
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
    {"core"},
]
FILES = {
    ".".join(file.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for folder in (ROOT / "repcv_lite", ROOT / "exercises/repcv_exercises")
    for file in folder.rglob("*.py")
}
del FILES["repcv_lite"]  # It only hands out the public names, on first use.


def imported_by(module):
    """Every module of ours that this one imports, even inside a function or only for types."""
    package = module if FILES[module].name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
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
    part = module.split(".")[1]
    return part if part in ("cli", "grading", "explorers") else "core"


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
