"""What newcomers try, and what they then see."""

import pickle

import pandas as pd
import pytest
import roughrs as rr

FRAME = pd.DataFrame({"id": range(8), "a": [0, 0, 1, 1] * 2, "b": [0, 1] * 4, "y": list("nnpp") * 2})
NOTE = "Left out 'id' as an identifier"


@pytest.mark.parametrize(
    "name",
    "reduce evaluate significance core is_reduct all_reducts shortest_reducts discernibility sample_reducts rank "
    "sweep induce_rules Space IncrementalReducer".split(),
)
def test_an_option_of_the_table_is_pointed_there(name):
    with pytest.raises(TypeError, match=r"pass Table\(data, decision, categorical=\.\.\.\)"):
        getattr(rr, name)(FRAME, "y", categorical="id")


def test_a_result_or_a_mask_in_place_of_names_is_told_the_way_out():
    result = rr.reduce(FRAME, "y")
    with pytest.raises(TypeError, match="not a Reduct; pass its `attributes`"):
        rr.is_reduct(FRAME, "y", attributes=result)
    with pytest.raises(ValueError, match="not a mask"):
        rr.Space(FRAME, "y", attributes=result.mask)


def test_a_negative_position_is_not_taken_for_a_misspelling():
    with pytest.raises(ValueError, match="There are 0, 1, 2, 3"):
        rr.reduce(FRAME.to_numpy(), -1)


def test_groups_are_told_the_way_out():
    with pytest.raises(TypeError, match="group for _, group in"):
        rr.reduce_many(FRAME.groupby("b"), "y")


@pytest.mark.parametrize("function", [rr.all_reducts, rr.shortest_reducts, rr.discernibility])
def test_a_printed_list_of_subsets_shows_its_notes(function):
    assert repr(pickle.loads(pickle.dumps(function(FRAME, "y")))).startswith(f"[('a',)]\nNote: {NOTE}")


def test_many_results_print_a_line_each_and_each_note_once():
    results = rr.sample_reducts(FRAME, "y", n=100, seed=0)
    lines = repr(results).splitlines()
    assert lines[:2] == ["100 results:", "  [0] Reduct of 1 of 2 attributes: a"]
    assert lines[11:] == ["  ... 90 more", f"Note: {results[0].notes[0]}"]
    assert pickle.loads(pickle.dumps(results)) == list(results)


def test_a_failure_past_the_printed_results_is_counted():
    assert repr(rr.reduce_many([FRAME] * 11 + [None], "y")).startswith("12 results, of which 1 failed:")
