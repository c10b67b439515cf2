"""The book's real datasets. data/README.md gives their sources, licences and limits."""

from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).parent / "data"


def wheat() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Markers and yields of 599 wheat lines."""
    markers = pd.read_csv(DATA / "wheat_markers.csv.gz", index_col="line")
    traits = pd.read_csv(DATA / "wheat_pheno.csv.gz", index_col="line")
    return markers, traits


def mice() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Markers and traits of 1,814 mice."""
    markers = pd.read_csv(DATA / "mice_markers.csv.gz", index_col="mouse")
    traits = pd.read_csv(DATA / "mice_pheno.csv.gz", index_col="mouse")
    return markers, traits


def male_mice() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The 934 males. Within one sex, weight needs no adjusting."""
    markers, traits = mice()
    male = traits["sex"] == "M"
    return markers[male], traits[male]


def leukaemia() -> tuple[pd.DataFrame, pd.Series]:
    """Gene expression and the type of leukaemia in 38 samples."""
    table = pd.read_csv(DATA / "golub.csv.gz", index_col="sample")
    return table.drop(columns="class"), table["class"]


def breast_cancer() -> tuple[pd.DataFrame, pd.Series]:
    """Gene expression of 198 tumours, and whether a metastasis was seen (1) or not (0)."""
    table = pd.read_csv(DATA / "breast_gse7390.csv.gz")
    return table.filter(regex="^X"), table["e.tdm"]


def breast_cohorts() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Eight clinical predictors, and the cohort and follow-up, of 3,668 patients in two studies."""
    table = pd.read_csv(DATA / "breast_cohorts.csv.gz", index_col="patient")
    predictors = table[["age", "meno", "hormon"]].assign(
        size=table["size"].map({"<=20": 0, "20-50": 1, ">50": 2}),
        grade_3=(table["grade"] == 3).astype(int),  # Rotterdam has no grade 1.
    )
    logs = np.log1p(table[["nodes", "pgr", "er"]])  # These have long tails, and zeros.
    return predictors.join(logs.add_prefix("log_")), table[["cohort", "days", "event"]]
