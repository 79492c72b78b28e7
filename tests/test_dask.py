"""`roughrs.dask.reduce` gives what `reduce` gives on the gathered table."""

import gc
import os
import signal
import warnings
from dataclasses import replace
from unittest import mock

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import roughrs as rr
from hypothesis import given
from hypothesis import strategies as st
from roughrs import _core
from roughrs._spread import classes, layout, shards, survey, tasks

TABLE_OPTIONS = ("categorical", "numeric", "ignore", "weights", "missing_values", "identifiers")


@pytest.fixture(autouse=True, scope="module")
def _in_this_process():
    with dask.config.set({"scheduler": "synchronous", "dataframe.convert-string": False}):
        yield


@pytest.fixture(autouse=True, scope="module")
def _as_if_large():
    with mock.patch.object(layout, "FEW_CELLS", -1):
        yield


def of_parts(parts):
    return dd.from_delayed([dask.delayed(part) for part in parts], meta=parts[0].iloc[:0], verify_meta=False)


def cut(frame, *ends):
    return of_parts([frame.iloc[a:b] for a, b in zip((0, *ends), (*ends, len(frame)), strict=True)])


def outcome(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            answer = call()
        except ValueError as error:
            return str(error)
    return answer, [str(warning.message) for warning in caught]


def assert_same(found, expected):
    """Kernels round a round's values differently in the last bits. All else is equal."""

    def about(value):
        return pytest.approx(value, rel=1e-14, abs=1e-14)

    steps = tuple(step._replace(value=about(step.value), gain=about(step.gain)) for step in expected.steps)
    assert found == replace(expected, steps=steps, value=about(expected.value), full_value=about(expected.full_value))
    assert found.mask.tolist() == expected.mask.tolist()


def check(frame, spread, decision="y", **options):
    """Returns the result, or the message that both refuse with."""
    of_table = {name: options.pop(name) for name in TABLE_OPTIONS if name in options}
    expected = outcome(lambda: rr.reduce(rr.Table(frame, decision, **of_table), **options))
    found = outcome(lambda: rr.dask.reduce(spread, decision, **of_table, **options))
    if isinstance(expected, str) or isinstance(found, str):
        assert found == expected
        return found
    assert_same(found[0], expected[0])
    assert found[1] == expected[1]
    return found[0]


def noisy(rows, columns, seed=0, shares=(0.4, 0.3, 0.3)):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.choice(len(shares), (rows, columns), p=shares)).add_prefix("a")
    frame["y"] = (frame.iloc[:, :3].sum(axis=1) + (random.random(rows) < 0.1)) % 3
    return frame


@given(st.data(), st.sampled_from([-1, -1, layout.FEW_CELLS]))
def test_any_search_on_any_partitions(data, few_cells):
    with mock.patch.object(layout, "FEW_CELLS", few_cells):
        check_a_drawn_search(data)


def check_a_drawn_search(data):
    rows, seed = data.draw(st.integers(1, 150)), data.draw(st.integers(0, 999))
    frame = noisy(rows, 4, seed, data.draw(st.sampled_from([(0.5, 0.5), (0.85, 0.1, 0.05), (0.25,) * 4])))
    random = np.random.default_rng(seed)
    weights = data.draw(st.sampled_from([None, "balanced", "whole", "fractions"]))
    if weights in ("whole", "fractions"):
        frame[weights] = random.integers(4, size=rows) * (1 if weights == "whole" else random.random(rows) ** 9)
    frame["a1"] = frame["a1"].mask(random.random(rows) < 0.1)
    frame["y"] = frame["y"].mask(random.random(rows) < data.draw(st.sampled_from([0, 0.2])))
    check(
        frame,
        cut(frame, *sorted(data.draw(st.lists(st.integers(0, rows), max_size=2)))),
        weights=weights,
        measure=data.draw(st.sampled_from(_core.MEASURES)),
        model=data.draw(st.sampled_from([None, rr.Probabilistic(0.7), rr.MaxDecision(), rr.Losses(4, 4, 1)])),
        tolerance=data.draw(st.sampled_from([0, 0.2])),
        max_size=data.draw(st.sampled_from([None, None, 2])),
        include=data.draw(st.sampled_from([(), (), "a3"])),
        exclude=data.draw(st.sampled_from([(), (), "a0"])),
        start=data.draw(st.sampled_from(["empty", "empty", "core"])),
    )


@pytest.mark.parametrize("measure", _core.MEASURES)
def test_every_measure(measure):
    frame = noisy(3000, 4, shares=(0.7, 0.2, 0.1))
    model = rr.Losses(5, 3, 1, positive=1) if measure == "cost" else None
    assert check(frame, cut(frame, 1000), measure=measure, model=model).attributes


def test_drops_the_attribute_that_rows_were_moved_by():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(8, size=(2000, 2)), columns=["p", "q"])
    frame["y"] = (frame.p + frame.q) % 8
    frame["hint"] = np.where(random.random(2000) < 0.7, frame.y, random.integers(8, size=2000))
    result = check(frame, cut(frame, 700, 1400))
    assert [step.action for step in result.steps if step.attribute == "hint"] == ["add", "drop"]


def test_no_task_gets_most_of_a_skewed_table(monkeypatch):
    frame, sizes, join = noisy(8000, 7, shares=(0.94, 0.03, 0.03)), [], shards.join
    monkeypatch.setattr(shards, "join", lambda parts: (sizes.append(sum(map(len, parts))), join(parts))[1])
    check(frame, cut(frame, 2000, 4000, 6000))
    assert 100 < max(sizes) < 2000


def messy(rows=240):
    frame, row = noisy(rows, 3), np.arange(rows)
    return frame.assign(
        name=[f"person {i}" for i in row],
        number=row[::-1],
        ticket_id=[str(1000 + i // 2).zfill(4 + i % 2) for i in row],
        late_word=np.where(row == rows - 1, "many", (row % 3).astype(str)),
        late_gap=np.where(row > 200, "NA", (row % 4).astype(str)),
        price=np.where(row < 100, "1,000", np.where(row % 2, "1,5", "2,5")),
        flag=row % 5 == 0,
        gaps=pd.array(np.where(row < 100, None, row % 2), dtype="Int64"),
        coded=np.where(row % 7 == 0, -9, row % 3),
        word=np.array(["?", "x", "", "z", None], dtype=object)[row % 5],
        nothing=np.nan,
        zero=np.where(row % 2, 0.0, -0.0),
        y=frame.y.map({0: "no", 1: "yes", 2: "maybe"}).mask(row % 50 == 49, "?"),
    ).set_index(row * 2)


@pytest.mark.parametrize("lot_values", [survey.LOT_VALUES, 60, 5])
def test_columns_are_settled_over_all_partitions(monkeypatch, lot_values):
    monkeypatch.setattr(survey, "LOT_VALUES", lot_values)
    frame = messy().drop(columns=["name", "number", "ticket_id"] if lot_values == 5 else [])
    notes = " ".join(check(frame, cut(frame, 0, 100, 100, 180), missing_values=[-9]).notes)
    assert all(words in notes for words in ("decimal commas", "'NA' as missing", "4 rows where the decision"))


@pytest.mark.parametrize(
    "options",
    [
        {"categorical": ["name"]},
        {"categorical": ["number"], "ignore": ["a0", "word"]},
        {"identifiers": "keep", "relation": rr.Equivalence(), "exclude": ["name", "number"]},
        {"decision": ["y", "flag"], "weights": "a0"},
        {"numeric": ["late_word"]},
        {"include": "name"},
        {"weights": "gaps"},
        {"weights": "coded"},
        {"weights": "zero"},
        {"decision": "number"},
        {"decision": "nothing"},
        {"decision": "klass"},
    ],
    ids=str,
)
def test_options_and_refusals_of_a_table(monkeypatch, options):
    monkeypatch.setattr(survey, "LOT_VALUES", 100)
    frame = messy()
    check(frame, cut(frame, 100), **{"missing_values": [-9], "max_size": 2} | options)


def test_a_column_of_distinct_values_never_meets_in_one_task(monkeypatch):
    monkeypatch.setattr(survey, "LOT_VALUES", 300)
    frame = noisy(1200, 3).assign(key=[f"k{i}" for i in range(1200)], user_id=np.arange(1200) * 7)
    sizes, join = [], survey.end_to_end
    monkeypatch.setattr(survey, "end_to_end", lambda parts: (sizes.append(sum(map(len, parts))), join(parts))[1])
    assert "1,200 different values" in check(frame, cut(frame, 400, 800)).notes[1]
    assert 100 < max(sizes) < 400


def test_a_stray_word_is_judged_by_rows_and_not_by_values():
    for strays, is_refused in ((1, True), (200, False)):
        frame = noisy(900, 3).assign(size=[str(i % 25) for i in range(900 - strays)] + ["big"] * strays)
        assert isinstance(check(frame, cut(frame, 300, 600)), str) == is_refused


def test_partitions_of_differing_categories_and_types():
    frame = noisy(300, 4)
    frame = frame.assign(a0=frame.a0.map({0: "p", 1: "q", 2: "r"}), y=frame.y.astype(str)).sort_values(["y", "a0"])
    parts = [frame.iloc[start : start + 50].astype({"a0": "category", "y": "category"}) for start in range(0, 300, 50)]
    parts[1] = parts[1].astype({"a1": float, "a2": "int8"})
    assert "a0" in check(frame.astype({"a0": "category", "y": "category"}), of_parts(parts)).attributes


def test_says_why_a_reduct_is_empty():
    frame = pd.DataFrame({"a": [1, 1, 1, 2], "y": list("pqpr"), "w": [1, 1, 1, 0]})
    assert "constant" in check(frame, cut(frame, 2), weights="w").notes[-1]
    assert "one class" in check(frame[::2], cut(frame[::2], 1)).notes[-1]
    assert "no attributes are left" in check(frame, cut(frame, 2), exclude=["a", "w"]).notes[-1]
    assert "empty" in check(frame[:0], cut(frame[:0], 0))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ignore": "share"}, "'wide' are continuous.*pass Equivalence"),
        ({"relation": rr.Equivalence()}, "'share' are continuous.*bands, name them in `categorical`"),
        ({"relation": rr.Neighborhood()}, "`relation` cannot be"),
        ({"relation": rr.Equivalence(missing="any")}, "`relation` cannot be"),
        ({"measure": np.sum}, "`measure` cannot be a function"),
        ({"decision": None}, "`decision` cannot be None"),
        ({"decision": np.zeros(60)}, "`decision` must name columns"),
        ({"weights": np.ones(60)}, "`weights` must name columns"),
        ({"weights": "text"}, "`weights` names a column of text"),
        ({"decision": "wide", "categorical": "wide"}, "the limit on Dask is 10"),
        ({"client": "scheduler"}, "`client` must be"),
        ({"data": pd.DataFrame()}, "must be a Dask DataFrame"),
    ],
)
def test_refuses_by_name(monkeypatch, options, words):
    monkeypatch.setattr(classes, "MAX_CLASSES", 10)
    row = np.arange(60)
    # The first partition alone would pass.
    frame = noisy(60, 3).assign(wide=(row > 30) * row, share=(row > 30) * row / 7, text="1")
    with pytest.raises((ValueError, TypeError), match=words):
        rr.dask.reduce(**{"data": cut(frame, 30), "decision": "y"} | options)


def test_a_small_table_comes_to_the_caller(client, monkeypatch):
    frame = noisy(3000, 8)
    monkeypatch.setattr(layout, "FEW_CELLS", 3000 * 8)
    monkeypatch.delattr(layout, "Layout")
    assert_same(rr.dask.reduce(dd.from_pandas(frame, npartitions=3), "y", client=client), rr.reduce(frame, "y"))


def test_parquet_on_a_cluster_that_loses_a_worker(client, tmp_path, monkeypatch):
    frame = noisy(20_000, 8).assign(name=lambda frame: "n" + frame.index.astype(str))
    frame["a1"] = frame.a1.map({0: "low", 1: "mid", 2: "high"})
    dd.from_pandas(frame, npartitions=4).to_parquet(tmp_path)
    sums, killed = layout.Layout.sums, []

    def sums_after_a_loss(self, subset, candidates):
        if len(subset) == 6 and not killed:
            # Rows have moved by now, so the worker holds shards that no other has.
            killed.append(next(iter(client.who_has(self._whole[:1]).values()))[0])
            os.kill(client.run(os.getpid, workers=killed)[killed[0]], signal.SIGTERM)
        return sums(self, subset, candidates)

    # Whatever only garbage still holds is then gone from the cluster before the next tasks come.
    keep = tasks.Runner.keep
    monkeypatch.setattr(tasks.Runner, "keep", lambda *arguments: (gc.collect(), keep(*arguments))[1])
    monkeypatch.setattr(layout.Layout, "sums", sums_after_a_loss)
    assert_same(rr.dask.reduce(dd.read_parquet(tmp_path), "y", client=client), rr.reduce(frame, "y"))
    assert killed[0] not in client.nthreads()
    client.wait_for_workers(2, timeout=60)
