"""The own-data chapter, run from top to bottom as a reader would, on files of their own."""

import re

import jupytext
import numpy as np
import pandas as pd
import pytest
from bed_reader import to_bed
from support import ROOT

import repcv_lite as rcv

CHAPTER = jupytext.read(ROOT / "book/own-data.md")
CELLS = [
    cell
    for cell in CHAPTER.cells
    if cell.cell_type == "code" and "check" not in cell.metadata.get("tags", [])
]
(CHOICES,) = (cell for cell in CELLS if "folder = demo" in cell.source)

# Not the demonstration's study, so that its result cannot pass for the reader's.
STUDY = rcv.simulate_study(120, n_markers=40, n_families=20, population=1)
IDS = pd.Index([f"{number:03}" for number in range(120)], name="animal")
SEX = np.arange(120) % 2 + 1
WEIGHT = (20 + STUDY.y + SEX).round(2)

CSV = {"marker_file": "snps.csv", "trait_file": "field.csv", "id_column": "animal"}
CSV |= {"outcome": "kg", "links": ["litter"], "covariates": {"sex": str}}
PLINK = {"marker_file": "herd.bed", "trait_file": "herd.fam"}
PLINK |= {"outcome": "phenotype", "links": ["family"], "covariates": {"sex": str}}


def write_csv(folder, **spelling):
    pd.DataFrame(STUDY.X, IDS).add_prefix("m").to_csv(folder / "snps.csv", **spelling)
    traits = pd.DataFrame({"kg": [-9, *WEIGHT[1:]], "litter": STUDY.family, "sex": SEX}, IDS)
    traits[::-1].to_csv(folder / "field.csv", **spelling)


def write_plink(folder, phenotype=(-9, *WEIGHT[1:])):
    # Markers that come from a VCF file often have no names.
    fam = {"iid": IDS, "fid": STUDY.family, "sex": SEX, "pheno": phenotype, "sid": ["."] * 40}
    to_bed(folder / "herd.bed", STUDY.X, properties=fam)


def run_all(folder, choices, names=None):
    names = {} if names is None else names
    for cell in CELLS:
        exec(cell.source.replace("n_repeats=20", "n_repeats=2"), names)
        if cell is CHOICES:
            assert choices.keys() <= names.keys()
            names.update(choices, folder=folder)
    return names


def expected(y=WEIGHT, metric="r", groups=STUDY.family[1:], fixed=("sex",)):
    """The same analysis with no files. The first animal has no outcome."""
    X = pd.DataFrame(STUDY.X).add_prefix("m").assign(**dict.fromkeys(fixed, SEX.astype(str)))[1:]
    parts = rcv.partition(X, n_repeats=2, groups=groups)
    return rcv.evaluate(rcv.GBLUP(fixed=list(fixed)), X, y[1:], parts, metric=metric).estimates


def test_the_reader_can_see_the_cell_to_edit():
    assert "tags" not in CHOICES.metadata


@pytest.mark.parametrize("write, choices", [(write_csv, CSV), (write_plink, PLINK)])
def test_the_result_is_the_readers_and_their_files_are_unchanged(tmp_path, capsys, write, choices):
    write(tmp_path)
    for name in ("scores.csv", "folds.csv"):
        (tmp_path / name).write_text("a week of work", encoding="utf-8")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    names = {}
    for cell in CELLS:  # The demonstration comes first, in the same kernel.
        exec(cell.source.replace("n_repeats=20", "n_repeats=2"), names)
    capsys.readouterr()
    for _ in range(2):
        run_all(tmp_path, choices, names)

    np.testing.assert_allclose(names["result"].estimates, expected())
    assert "index of y" in str(names["refusal"])
    assert list(names["saved"].index) == list(IDS[1:])
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
    printed = set(re.findall(r"run-\w+", capsys.readouterr().out))
    assert len(printed) == 2
    assert printed == {path.parent.name for path in tmp_path.glob("run-*/folds.csv")}


def test_the_demonstration_can_be_read_from_its_plink_files():
    example = {}
    exec(CELLS[0].source, example)
    from_csv = run_all(example["demo"], {})
    files = {"marker_file": "markers.bed", "trait_file": "markers.fam"}
    from_plink = run_all(example["demo"], PLINK | files)
    np.testing.assert_array_equal(from_plink["markers"], from_csv["markers"])
    assert from_plink["y"].to_dict() == from_csv["y"].to_dict()


def test_a_disease_in_plinks_coding(tmp_path):
    status = 1 + (STUDY.y > np.median(STUDY.y))
    write_plink(tmp_path, [0, *status[1:]])
    names = run_all(tmp_path, PLINK | {"trait_gaps": [-9, 0], "metric": "auc"})
    np.testing.assert_allclose(names["result"].estimates, expected(status - 1, "auc"))


def test_semicolons_with_no_relatives_and_no_covariates(tmp_path):
    spelling = {"sep": ";", "decimal": ","}
    write_csv(tmp_path, **spelling)
    with pytest.raises(ValueError, match=r"snps\.csv has no column 'animal'.*csv_format.*animal;"):
        run_all(tmp_path, CSV)
    names = run_all(tmp_path, CSV | {"csv_format": spelling, "links": [], "covariates": {}})
    np.testing.assert_allclose(names["result"].estimates, expected(groups=None, fixed=()))


def test_an_id_that_stands_twice_is_named(tmp_path):
    write_csv(tmp_path)
    with open(tmp_path / "field.csv", "a", encoding="utf-8") as file:
        file.write("007,21.5,1,1\n")
    with pytest.raises(ValueError, match=r"field\.csv has the id 007 twice"):
        run_all(tmp_path, CSV)
