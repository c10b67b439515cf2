"""What `make questions` and `make lab` write, and what they leave alone."""

import json

import pytest
from my_work import copy_missing
from support import ROOT
from write_questions import PINS, notebooks, pins, refuse_to_lose_work, with_new_pins

from repcv_exercises.bank import load_bank


def test_no_version_of_a_question_ever_changes_or_disappears():
    pinned = json.loads(PINS.read_bytes())
    assert with_new_pins(pinned, pins(load_bank())) == pinned, "run make questions"


def test_the_kits_notebooks_are_in_step_with_the_bank():
    for path, text in notebooks(load_bank()).items():
        assert path.read_text(encoding="utf-8") == text, "run make questions"


@pytest.mark.parametrize("drawn", [{"old v1": "other"}, {"old v2": "a"}])
def test_a_pin_is_only_ever_added(drawn):
    pinned = {"old v1": "a"}
    assert with_new_pins(pinned, {"new v1": "b", **pinned}) == {"old v1": "a", "new v1": "b"}
    with pytest.raises(SystemExit, match="old v1 changed"):
        with_new_pins(pinned, drawn)


def test_a_notebook_that_was_worked_in_is_not_written_again():
    with pytest.raises(SystemExit, match="worked in"):
        refuse_to_lose_work(ROOT / "tests/data/submissions/format-1.json")


def test_a_learners_copies_are_completed_but_never_replaced(tmp_path):
    copy_missing(tmp_path)
    (tmp_path / "01-partitions.ipynb").write_text("my answers", encoding="utf-8")
    (tmp_path / "workshop.ipynb").unlink()
    copy_missing(tmp_path)
    assert (tmp_path / "01-partitions.ipynb").read_text(encoding="utf-8") == "my answers"
    for name in ("workshop.ipynb", "explorers.ipynb", "book_data.py", "data/wheat_pheno.csv.gz"):
        assert (tmp_path / name).read_bytes() == (ROOT / "book" / name).read_bytes()
