"""Relations, models and measures from the command line."""

import pytest
import roughrs as rr
from roughrs import _core
from test_cli import LOANS, result, run  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--relation fuzzy", {"relation": rr.Fuzzy()}),
        ("--similarity gaussian --scale range", {"relation": rr.Fuzzy("gaussian", "range")}),
        ("--combine min --missing any", {"relation": rr.Fuzzy(combine="min", missing="any")}),
        ("--tnorm product --discrete exact", {"relation": rr.Fuzzy(tnorm="product", discrete="exact")}),
        ("--implicator godel", {"relation": rr.Fuzzy(implicator="godel")}),
        ("--discrete numeric", {"relation": rr.Neighborhood()}),
        ("--model classical", {}),
        ("--model max-decision", {"model": rr.MaxDecision()}),
        ("--alpha 0.8", {"model": rr.Probabilistic(0.8)}),
        ("--model probabilistic --alpha 0.8 --beta 0", {"model": rr.Probabilistic(0.8, 0)}),
        ("--losses 4,4", {"model": rr.Losses(4.0, 4.0)}),
        ("--model losses --losses 4,4,1 --relation fuzzy", {"model": rr.Losses(4.0, 4.0, 1.0), "relation": rr.Fuzzy()}),
        (
            "--losses 6,5,1,2 --true-accept -1 --true-reject 0.5 --positive decline",
            {"model": rr.Losses(6.0, 5.0, (1.0, 2.0), true_accept=-1.0, true_reject=0.5, positive="decline")},
        ),
        *((f"--losses 4,4,1 --measure {m}", {"model": rr.Losses(4.0, 4.0, 1.0), "measure": m}) for m in _core.MEASURES),
    ],
)
def test_flags_mean_what_the_keywords_do(result, flags, keywords):
    found, expected = result(LOANS, *flags.split()), rr.reduce(rr.read_table(LOANS), **keywords)
    assert found["attributes"] == list(expected.attributes)
    assert (found["measure"], found["empty_value"]) == (expected.measure, expected.empty_value)
    assert found["relation"] == repr(expected.relation)
    assert found["model"] == (repr(keywords["model"]) if "model" in keywords else None)


@pytest.mark.parametrize(
    ("rare", "common", "typed"),
    [
        ("0", "1", "0"),
        ("1.0", "2.0", "1"),
        ("-1", "1", "-1.0"),
        ("0.10", "0.2", "0.10"),
        ("true", "false", "true"),
        ("1", "other", "1"),
        ("a", "A", "a"),
        (str(2**53 + 1), str(2**53), str(2**53 + 1)),
    ],
)
def test_positive_finds_the_class_as_the_file_spells_it(result, rare, common, typed):
    content = f"x,class\np,{rare}\n" + f"q,{common}\n" * 3
    # With no attributes every row is rejected, and the quarter that is positive costs 2 each.
    assert result(content, "--losses", "8,2", "--positive", typed)["empty_value"] == pytest.approx(0.5)


def test_positive_may_span_several_columns(result):
    content = "x,d,e\np,a,1\n" + "q,a,2\n" * 3
    found = result(content, "--decision", "d,e", "--losses", "8,2", "--positive", "a,1")
    assert found["empty_value"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--relation neighborhood --tnorm min", "--tnorm does not apply to --relation neighborhood"),
        ("--relation equivalence --discrete exact", "--discrete does not apply"),
        ("--radius 0.1 --combine min", "--radius does not apply to --relation fuzzy, which --combine implies"),
        ("--model classical --alpha 0.8", "--alpha is for --model probabilistic"),
        ("--alpha 0.8 --losses 1,1", "--losses is for --model losses, and does not go with --alpha"),
        ("--model probabilistic", "--model probabilistic needs --alpha"),
        ("--beta 0.1", "--beta needs --alpha"),
        ("--positive approve", "--positive needs --losses"),
        ("--alpha 0.6 --beta 0.7", "--beta is 0.7, above --alpha"),
        ("--alpha nan", "--alpha must be"),
        ("--losses 4", "--losses must be FALSE_ACCEPT"),
        ("--losses 4,x", "--losses must be FALSE_ACCEPT"),
        ("--losses 4,4,1,1,1", "--losses must be FALSE_ACCEPT"),
        ("--losses 4,4,5", "DEFER of --losses is 5"),
        ("--losses 4,4 --true-reject 4", "more than --true-reject"),
        ("--losses 4,2", "as --positive: 'approve' or 'decline'"),
        ("--losses 4,2 --positive yes", "--positive is 'yes', which is not a class"),
        ("--measure cost", "give --losses"),
    ],
)
def test_misfits_are_refused_by_name(run, flags, message):
    status, out, err = run(LOANS, *flags.split())
    assert (status, out, err.count("roughrs: error: ")) == (2, "", 1)
    assert message in err.splitlines()[-1]
    assert "`" not in err
