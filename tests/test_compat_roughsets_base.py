"""roughsets-base beside its stand-in."""

import numpy as np
import pandas as pd
import pytest
from discrete_peers import SEEDS, assert_same, some, table
from roughrs.compat.roughsets_base import RoughSetDT, RoughSetSI

SNIPPET = """
from roughsets_base import RoughSetDT, RoughSetSI
X = pd.DataFrame(x, index=labels).add_prefix("a")
if seed % 2:
    X["a0"] = np.where(x[:, 0] == 1, np.nan, x[:, 0])
    X["text"] = np.array(["u", "v", np.nan], object)[x[:, -1] % 5 % 3]
decision = pd.Series(np.where(y == 2, np.nan, y) if seed % 5 == 0 else y, labels, name="class")
system, rough = RoughSetSI(X, "id"), RoughSetDT(X, decision.iloc[::-1] if seed % 4 == 0 else decision)
result = [system.get_X(), system.is_empty, rough.get_Xy(), rough.get_all_concepts()]
for subset in (None, [], [f"a{i}" for i in attrs[: X.shape[1] - 1]]):
    result += [system.get_indiscernibility_relations(subset, flag) for flag in (False, True)]
    result += [system.get_X_with_indiscernibility_relations_index(subset)]
    result += [rough.get_Xy_with_indiscernibility_relations_index(subset)]
    result += [rough.get_approximation_indices(concepts, subset) for concepts in (None, [0], [1, 2], [9])]
result += [RoughSetDT(X, decision).get_approximation_objects(result[-3][2])]
result += [RoughSetDT(X.reset_index(drop=True), y.tolist()).get_Xy()]
"""


def test_same_answers(peers):
    for seed in SEEDS[:7]:
        (x, y), random = table(seed), np.random.default_rng(seed)
        x, labels = x[:, :8], random.permutation(len(x)) * 2
        labels = [f"row {label}" for label in labels] if seed % 3 == 0 else labels
        inputs = {"x": x, "y": y, "labels": labels, "attrs": some(random, x.shape[1]), "seed": seed}
        assert_same(*peers.both(SNIPPET, **inputs), f"seed {seed}")


@pytest.fixture
def frame():
    return pd.DataFrame({"index": [1, 1, 2, 3], "b": list("xxyy")}, pd.Index([9, 7, 5, 3], name="key"))


@pytest.mark.parametrize("as_given", [lambda y, index: y, pd.Series], ids=["list", "unnamed Series"])
def test_what_the_real_library_fails_on(frame, as_given):
    before, rough = frame.copy(), RoughSetDT(frame, as_given([0, 1, 1, 0], frame.index))
    regions = rough.get_approximation_indices(pd.Series([1]), ["index", "b"])
    assert [region.tolist() for region in regions] == [[5], [7, 9], [5, 7, 9], [3]]
    assert rough.get_Xy_with_indiscernibility_relations_index()[2]["y_class_count"].tolist() == [2, 1, 1]
    assert rough.get_Xy().shape == (4, 3)
    pd.testing.assert_frame_equal(frame, before)


def test_objects_keep_their_own_decisions(frame):
    X, y = RoughSetDT(frame, pd.Series([0, 1, 2, 3], [3, 5, 7, 9])).get_approximation_objects([9])
    assert (X.index.tolist(), y.tolist()) == ([9], [3])


def test_no_rows(frame):
    rough = RoughSetDT(frame[:0], [])
    assert rough.is_empty
    assert [len(region) for region in rough.get_approximation_indices()] == [0] * 4


def test_bad_input(frame):
    with pytest.raises(TypeError, match="DataFrame"):
        RoughSetSI([[1]])
    with pytest.raises(ValueError, match="4 rows"):
        RoughSetDT(frame, [1])
    with pytest.raises(ValueError, match="different labels"):
        RoughSetDT(frame, pd.Series([0, 1, 1, 0])).get_approximation_indices()
    with pytest.raises(ValueError, match="ind_index_name"):
        RoughSetSI(frame, "b").get_indiscernibility_relations()
