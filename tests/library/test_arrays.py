"""Another library's tables give what pandas's give, wherever they are passed."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from site_trial import PARTS, SITE, X, Y, run
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import repcv_lite as rcv
from repcv_lite.arrays import as_pandas


def polars(table):
    return pl.DataFrame({name: column.tolist() for name, column in table.items()})


ENCODED = make_column_transformer((OneHotEncoder(), ["site"]), remainder="passthrough")


@pytest.mark.parametrize("model", [rcv.GBLUP(["site"]), make_pipeline(ENCODED, Ridge())])
def test_polars_keeps_its_column_names(model):
    table = polars(X.assign(site=SITE))
    parts = rcv.partition(table, n_repeats=2, strata=table["site"])
    y = pd.Series(Y, [f"line{i}" for i in range(120)])  # polars has no ids to disagree with these
    result = run(model, table, y, parts, baseline=table["site"])
    assert result.methods() == run(model, X.assign(site=SITE), baseline=SITE).methods()


def test_polars_tables_of_scores_folds_and_links():
    scores = pl.DataFrame({"repeat": [1, 1, 2, 2], "fold": [1, 2, 1, 2], "score": [5.0, 7, 4, 6.5]})
    for table in (scores, rcv.read_scores(scores)):
        assert rcv.summarize(table).estimates.tolist() == [6, 5.25]
    assert np.array_equal(rcv.Partitions.from_table(polars(PARTS.table)).folds, PARTS.folds)
    parents = pl.DataFrame({"mother": ["A", "B", "C"], "father": ["B", None, None]})
    assert rcv.link_groups(parents).tolist() == [1, 1, 2]


def test_polars_categories_stay_categories():
    table = pl.DataFrame({"a": ["1", "2"], "b": ["1", "2"]}, {"a": pl.Categorical, "b": pl.String})
    assert [dtype == "category" for dtype in as_pandas(table).dtypes] == [True, False]


def test_a_survival_outcome_is_refused_by_name():
    with pytest.raises(ValueError, match="survival outcome"):
        run(Ridge(), y=np.rec.fromarrays([Y > 0, Y], names="event,days"))
