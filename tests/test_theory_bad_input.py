"""What models, spaces and Bayes decisions refuse, and by what name."""

import numpy as np
import pandas as pd
import pytest
import roughrs as rr

FRAME = pd.DataFrame({"a": list("uuvw"), "y": ["no", "yes", "yes", "no"]}, list("pqrs"))
PARKING = {"meter": [2, 12], "lot": [7, 7]}


def space(**options):
    return rr.Space(FRAME, "y", **options)


REFUSALS = [
    (lambda: rr.Probabilistic(0.4, 0.6), r"`beta` is 0.6, above `alpha`"),
    (lambda: rr.Probabilistic(0.3), r"`beta` \(by default"),
    (lambda: rr.Probabilistic(0, 0), "`alpha` must be above 0"),
    (lambda: rr.Probabilistic(75), "`alpha`"),
    (lambda: rr.Probabilistic(np.nan), "`alpha`"),
    (lambda: rr.Probabilistic("0.7"), "`alpha`"),
    (lambda: rr.Probabilistic(0.7, -0.1), "`beta`"),
    (lambda: space().roughness("no", 0.5, 0.7), r"`beta` is 0.7, above `alpha`"),
    (lambda: space().regions("no", 0.5, 0.7), r"`beta` is 0.7, above `alpha`"),
    (lambda: space().lower("no", 0), "`alpha` must be above 0"),
    (lambda: space().matrix(alpha=2), "`alpha`"),
    (lambda: space().granules(-1), "`alpha`"),
    (lambda: space().accuracy("no", beta=2), "`beta`"),
    (lambda: rr.Losses(0, 1), "`false_accept`.*`true_reject`"),
    (lambda: rr.Losses(1, 1, true_accept=2), "`false_reject`.*`true_accept`"),
    (lambda: rr.Losses(4, 2, 2), "`defer`.*`false_reject`"),
    (lambda: rr.Losses(2, 4, (1, 3)), "`defer`.*`false_accept`"),
    (lambda: rr.Losses(4, 4, -1), "`defer`.*`true_accept`"),
    (lambda: rr.Losses(4, 4, (1, 1, 1)), "`defer` must be one loss, or a pair"),
    (lambda: rr.Losses(np.inf, 4), "`false_accept`"),
    (lambda: rr.Losses(4, None), "`false_reject`"),
    (lambda: space().lower([0, 0.5, 1.5, 1]), r"from 0 to 1.*'r'.*1.5"),
    (lambda: space().upper([0, -0.1, 1, 1]), "from 0 to 1"),
    (lambda: space().lower([0, np.nan, 1, 1]), "from 0 to 1"),
    (lambda: space().lower({"p": 2}), "from 0 to 1"),
    (lambda: space().lower([True, None, True, True]), "none missing"),
    (lambda: space().lower([0.5, 1]), "each of 4 rows"),
    (lambda: space().lower([[1], [1, 0], 1, 1]), "each of 4 rows"),
    (lambda: space().lower(["p", "q"]), "Pass row labels as a set"),
    (lambda: space().lower(pd.Series([1, 0, 0, 0], list("srqp"))), "another order"),
    (lambda: space().lower("maybe"), "`concept`.*'maybe'"),
    (lambda: space().lower(None), "`concept`"),
    (lambda: space().regions({"p", "z"}), "`concept` holds 'z'"),
    (lambda: space(attributes=["b"]), "`attributes`.*'b'"),
    (lambda: space(model=rr.Losses(1, 2, positive="maybe")), "`positive`.*'maybe'"),
    (lambda: space(model=rr.MaxDecision()).lower([0, 0.5, 1, 1]), "MaxDecision has no meaning for a fuzzy"),
    (lambda: space(model="probabilistic"), "`model`"),
    (lambda: space(model=rr.MaxDecision), "`model`"),
    (lambda: space(relation=rr.MaxDecision()), "`relation`"),
    (lambda: space().measure("purity"), "`measure`"),
    (lambda: rr.reduce(FRAME, "y", measure="cost"), "cost needs.*Losses"),
    (lambda: rr.reduce(FRAME, "y", model=rr.Probabilistic(0.7), measure="cost"), "cost needs.*Losses"),
    (lambda: rr.reduce(FRAME, "y", model=rr.Losses(1, 5)), "`positive`: 'no' or 'yes'"),
    (
        lambda: rr.reduce(
            pd.DataFrame({"a": list("ppppqq")}), list("yyyyyn"), model=rr.Probabilistic(0.8), measure="dependency"
        ),
        "no attributes",
    ),
    *[
        (lambda option=option: rr.Fuzzy(**{option: "other"}), f"`{option}`")
        for option in ("similarity", "scale", "combine", "tnorm", "implicator", "missing")
    ],
    (lambda: rr.bayes_decision([0.8, 0.3], PARKING), "add up to 1.1"),
    (lambda: rr.bayes_decision([1.2, -0.2], PARKING), "negative"),
    (lambda: rr.bayes_decision([np.nan, 1], PARKING), "`probabilities` must be finite"),
    (lambda: rr.bayes_decision([], PARKING), "`probabilities`"),
    (lambda: rr.bayes_decision([0.5, 0.25, 0.25], PARKING), "'meter'.*3 states"),
    (lambda: rr.bayes_decision([0.8, 0.2], {}), "`losses`"),
    (lambda: rr.bayes_decision([0.8, 0.2], {"lot": ["a", "b"]}), "'lot' must be numbers"),
    (lambda: rr.bayes_decision({"short": 1}, {"lot": {"long": 7}}), "'long'.*'short'"),
]


@pytest.mark.parametrize(("call", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_refused_by_name(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_measure_that_ignores_the_model_gives_a_note():
    result = rr.reduce(FRAME, "y", model=rr.Probabilistic(0.7), measure="entropy")
    assert any("entropy" in note and "model" in note for note in result.notes)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (rr.Space.matrix, r"20,000 rows.*sparse=True"),
        (rr.Space.probabilities, "limit of 400,000,000"),
        (lambda space: space.measure(np.sum), "limit of 400,000,000"),
        (lambda space: space.measure("self_information"), "up to 10,?000 classes"),
    ],
)
def test_what_would_be_too_large_is_refused_before_it_is_allocated(ask, message):
    large = rr.Space(np.arange(1_000_000)[:, None] % 7, None)
    # At this size the array would take terabytes, so no attempt at it could end in this refusal.
    with pytest.raises(ValueError, match=message):
        ask(large)


def test_the_dense_limit_is_exact():
    with pytest.raises(ValueError, match="the table has 20,001"):
        rr.Space(np.zeros((20_001, 1), dtype=int), None).matrix()


def test_a_sparse_matrix_has_a_limit_too(monkeypatch):
    monkeypatch.setattr("roughrs._space.space.MAX_SPARSE_PAIRS", 6)
    assert space().matrix(sparse=True).nnz == 6
    with pytest.raises(ValueError, match="over 6 pairs"):
        space(attributes=[]).matrix(sparse=True)
