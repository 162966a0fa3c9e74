"""Certified numbers, against the formulas of the literature evaluated to 300 digits."""

import decimal
import json
import statistics
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import checker

USUAL = {"n": 1000, "beta": "0.001", "delta": "0.05"}


@pytest.fixture(autouse=True)
def precision():
    with decimal.localcontext(prec=300):
        yield


def cases(suite):
    text = (Path(__file__).parents[1] / "cases" / f"{suite}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def bound(**options):
    return checker.bound(timeout=60, **options)


def exact(*values):
    return [Decimal(q.numerator) / q.denominator for q in map(Fraction, values)]


def main_theorem(n, beta, delta, width=1):
    n, beta, delta = exact(n, beta, delta)
    return beta + (2 * n * beta + width) * (-delta.ln() / (2 * n)).sqrt()


def assert_rounded_up(text, true, digits=6):
    assert true <= Decimal(text) <= true + Decimal(10) ** (true.adjusted() - digits + 1)


@pytest.mark.parametrize("case", cases("numbers"), ids=lambda case: case["id"])
def test_the_gap_is_rounded_up_by_at_most_one_last_place(case):
    point = {name: case[name] for name in USUAL}
    result = bound(**point, digits=case["digits"], theorem="replace_one")
    assert result.proved
    assert_rounded_up(result.gap, min(Decimal(1), main_theorem(**point)), case["digits"])


def test_the_tightest_theorem_stays_near_what_an_algorithm_attains():
    ratios = []
    for case in cases("tightness"):
        result = bound(**{name: case[name] for name in USUAL})
        gap, attained = Decimal(result.gap), Decimal(case["attained"])
        assert attained <= gap <= Decimal(case["known"]) * Decimal("1.00001"), case["id"]
        assert Decimal("0.95") * attained <= Decimal(result.attained) <= gap, case["id"]
        ratios.append(float(gap / attained))
    assert statistics.geometric_mean(ratios) <= 1.9


def test_the_textbook_number_and_its_two_terms():
    result = bound(**USUAL, theorem="replace_one", digits=4)
    assert (result.gap, result.informative, result.cited) == ("0.1172", True, ())
    assert (result.expectation_term, result.fluctuation_term) == ("0.001", "0.1162")


@pytest.mark.parametrize("theorem", ["exponential", "exponential_scale", "by_levels_scale"])
def test_the_expectation_term_of_an_exponential_tail_is_the_bound_on_the_mean(theorem):
    result = bound(**USUAL, theorem=theorem, digits=4)
    assert result.expectation_term == "0.001"
    assert Decimal(result.fluctuation_term) == Decimal(result.gap) - Decimal("0.001")


def test_the_second_moment_theorem_speaks_where_the_main_one_is_capped():
    point = {"n": 10**4, "beta": 0.01, "delta": 0.05, "digits": 3}
    best, main = bound(**point), bound(**point, theorem="replace_one", train_risk=0.2)
    assert (best.theorem, best.gap, best.informative) == ("second_moment_sharper", "0.0409", True)
    assert (main.verdict, main.gap, main.risk, main.informative) == ("proved", "1", "1", False)
    assert "capped" in main.notes[0]


def test_a_small_training_risk_gives_a_far_smaller_risk():
    point = {"n": 10**4, "beta": "1/n", "delta": "1e-6", "train_risk": 0}
    small, usual = bound(**point, theorem="small_risk"), bound(**point)
    assert small.proved
    assert Decimal("0.0043") < Decimal(small.risk) < Decimal("0.0044") < Decimal(usual.risk) / 5


def test_the_risk_is_the_training_risk_and_the_gap():
    assert bound(**USUAL, theorem="replace_one", digits=4, train_risk=0.25).risk == "0.3672"


def test_each_kind_of_number_means_its_decimal():
    deltas = (0.05, "0.05", "1/20", "5e-2", Fraction(1, 20), Decimal("0.05"))
    gaps = {bound(n=1000, beta="1/n", delta=delta, digits=40).gap for delta in deltas}
    assert gaps == {bound(**USUAL, digits=40).gap} != {None}


def test_solving_for_n_gives_the_least():
    result = bound(beta="1/n", delta="0.05", gap="0.05", theorem="replace_one")
    n = int(result.n)
    enough, short = (main_theorem(k, Fraction(1, k), "0.05") for k in (n, n - 1))
    assert enough <= Decimal(result.gap) <= Decimal("0.05") < short


def test_solving_for_beta_rounds_down():
    beta = Decimal(bound(n=1000, delta="0.05", gap="0.1", theorem="replace_one", digits=4).beta)
    assert main_theorem(1000, beta, "0.05") <= Decimal("0.1")
    assert main_theorem(1000, beta * Decimal("1.001"), "0.05") > Decimal("0.1")


@pytest.mark.parametrize("gap", ["0.01", "0.1", "0.9"])
def test_solving_for_delta_rounds_up(gap):
    delta = Decimal(bound(n=1000, beta="0.001", gap=gap, theorem="replace_one", digits=4).delta)
    assert main_theorem(1000, "0.001", delta) <= Decimal(gap)
    assert main_theorem(1000, "0.001", delta * Decimal("0.999")) > Decimal(gap)


def test_the_gap_that_was_asked_for_is_never_passed():
    result = bound(beta=0, delta="0.05", gap="0.0125", digits=2)
    assert result.proved
    assert Decimal(result.gap) <= Decimal("0.0125")


def test_a_gap_that_no_sample_size_reaches_gets_no_number():
    result = bound(beta="0.2", delta="0.05", gap="0.1")
    assert (result.verdict, result.n) == ("undecided", None)


@pytest.mark.parametrize("theorem", ["remove_one", "replace_one"])
def test_remove_one_stability_costs_a_factor_two(theorem):
    result = bound(**USUAL, stability="remove", theorem=theorem)
    assert_rounded_up(result.gap, main_theorem(1000, "0.002", "0.05"))


def test_two_tails_cost_half_of_delta():
    result = bound(**USUAL, two_sided=True, theorem="replace_one_two_sided")
    assert result.read_as.startswith("abs(G) <= ")
    assert_rounded_up(result.gap, main_theorem(1000, "0.001", "0.025", Decimal("0.999")))
    assert bound(**USUAL, two_sided=True, theorem="replace_one").verdict == "invalid"


@pytest.mark.parametrize(("loss", "width"), [("0,10", 10), ("-1,1", 2), ("5,5.5", Decimal("0.5"))])
def test_only_the_width_of_the_loss_range_counts(loss, width):
    result = bound(**USUAL, loss=loss, theorem="replace_one")
    assert_rounded_up(result.gap, main_theorem(**USUAL, width=width))
    assert Decimal(bound(n=1, beta=10, delta="0.01", loss=loss).gap) == width


def test_a_number_from_the_moment_bound_needs_no_citation():
    result = bound(n=10**16, beta="1e-8", delta="1e-20", theorem="moment_tail")
    assert (result.verdict, result.cited) == ("proved", ())


@pytest.mark.parametrize(
    ("change", "named"),
    [
        *(({"n": n}, "--n") for n in (0, -3, 2.5, "many", "1/0", "")),
        *(({"beta": beta}, "--beta") for beta in (-1, "1/(n - 1000)", "k/n")),
        ({"beta": float("nan")}, "beta"),
        *(({"delta": delta}, "--delta") for delta in (0, 1, 95, "1/n")),
        ({"delta": float("inf")}, "delta"),
        ({"delta": None}, "three of"),
        ({"gap": 0.1}, "three of"),
        ({"n": None, "gap": 0}, "--gap"),
        ({"n": None, "gap": 0.1, "beta": "-1/n"}, "--beta"),
        ({"train_risk": 1.5}, "--train-risk"),
        ({"digits": 0}, "digits"),
        ({"digits": 10**6}, "digits"),
        ({"loss": "1,1"}, "range"),
        ({"loss": "0,M"}, "--loss"),
        ({"stability": "leave"}, "stability"),
        ({"theorem": "markov"}, "choose from"),
    ],
    ids=str,
)
def test_bad_input_is_refused_by_name(change, named):
    result = bound(**{**USUAL, **change})
    assert (result.verdict, result.gap) == ("invalid", None)
    assert named in result.reason
