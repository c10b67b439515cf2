"""Linked groups, and the limit on strata beside them."""

import numpy as np
import pandas as pd
import pytest

import repcv_lite as rcv


def test_linked_groups():
    parents = pd.DataFrame({"mother": [1, 2, 3, None, None], "father": ["2", "1 ", "", None, "4"]})
    assert rcv.link_groups(parents).tolist() == [1, 1, 2, 3, 4]
    assert rcv.link_groups(parents.mother, parents.father).tolist() == [1, 2, 3, 4, 5]
    assert rcv.link_groups(parents, list("abbcc")).tolist() == [1, 1, 1, 2, 2]
    for links, message in [
        ([parents, parents.mother[::-1]], "index of argument 2"),
        ([parents, [1, 2]], "one row per individual"),
        (["mother"], "columns or tables"),
        ([], "columns or tables"),
        ([parents.fillna({"mother": 0, "father": "0"})], "link strangers"),
    ]:
        with pytest.raises(ValueError, match=message):
            rcv.link_groups(*links)


def test_too_many_strata_for_groups_are_refused_with_the_limit():
    rows = np.arange(100_000)
    with pytest.raises(ValueError, match="2,000 categories.*limit is 500"):
        rcv.partition(len(rows), groups=rows // 2, strata=(rows % 2000).astype(str))
