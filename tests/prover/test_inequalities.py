"""`prove`, as a user meets it."""

import itertools
import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

import checker

CASES = Path(__file__).parents[1] / "cases"
AMPLE = 60  # seconds, so that a loaded machine gives the same verdicts


def cases(*suites):
    texts = ((CASES / f"{suite}.jsonl").read_text(encoding="utf-8") for suite in suites)
    return [json.loads(line) for text in texts for line in text.splitlines()]


def prove(statement, **options):
    return checker.prove(statement, timeout=AMPLE, **options)


@pytest.mark.parametrize("case", cases("steps", "traps"), ids=lambda case: case["id"])
def test_each_case_gets_its_verdict(case):
    result = prove(case["goal"], assume=case.get("assume", ()), integer=case.get("integers", ()))
    assert result.verdict in [case["expected"], *case.get("also", [])], result.reason


@pytest.mark.parametrize(
    ("statement", "assume", "verdict"),
    [
        ("(a + b)^p <= 2^(p - 1)*(a^p + b^p)", "a >= 0, b >= 0, p >= 1", "proved"),
        ("(a + b)^p <= 2^(p - 1)*(a^p + b^p)", "a >= 0, b >= 0, p > 0", "refuted"),
        ("(a + b)^(1/p) <= a^(1/p) + b^(1/p)", "a >= 0, b >= 0, p >= 1", "proved"),
        ("(1 + x)^p <= 1 + x^p", "x >= 0, 0 < p <= 1", "proved"),
        ("sum(q^(T - t), t, 1, T) <= 1/(1 - q)", "0 <= q < 1, T >= 1", "proved"),
        ("sum(q^(T - t), t, 1, T) <= q/(1 - q)", "0 <= q < 1, T >= 1", "refuted"),
    ],
)
def test_symbolic_exponents(statement, assume, verdict):
    assert prove(statement, assume=assume, integer="T").verdict == verdict


def test_a_witness_is_simple_and_shows_both_sides():
    result = prove("(a + b)^2 <= a^2 + b^2", assume=["a > 0", "b > 0"])
    assert result.witness == {"a": "1", "b": "1"}
    assert "the left side is 4, and the right side is 2" in result.reason


def test_sides_that_nearly_agree_are_shown_until_they_differ():
    result = prove("exp(1/10^5) <= 1 + 1/10^5")
    assert result.refuted
    left, right = re.findall(r"side is (?:in \[)?([\d.]+)", result.reason)
    assert Fraction(left) > Fraction(right)


@pytest.mark.parametrize(
    ("statement", "assume", "where"),
    [
        ("x^2 < x", "0 < x <= 1", lambda x: x == 1),
        ("(x - 355/113)^2 > 0", (), lambda x: x == Fraction(355, 113)),
        ("log(x) <= 100", "x > 0", lambda x: x > 10**43),
        ("log(1/x) <= 100", "x > 0", lambda x: 0 < x < Fraction(1, 10**43)),
    ],
    ids=["boundary", "isolated", "huge", "tiny"],
)
def test_witnesses_are_found_in_awkward_places(statement, assume, where):
    result = prove(statement, assume=assume)
    assert result.refuted
    assert where(Fraction(result.witness["x"]))


def test_an_irrational_witness_is_exact():
    assert prove("x^2 != 2", assume="x > 0").witness == {"x": "sqrt(2)"}


def test_integers_differ_from_reals():
    assert prove("k^2 >= k", integer="k").proved
    assert 0 < Fraction(prove("k^2 >= k").witness["k"]) < 1
    assert prove("2^k >= k^2", integer="k", assume="k >= 0").witness == {"k": "3"}


@pytest.mark.parametrize(
    ("statement", "assume", "point", "culprit"),
    [
        ("x/x = 1", (), "0", "x/x"),
        ("log(x) <= x", "x >= 0", "0", "log(x)"),
        ("sqrt(x)^2 = x", "x <= -1", "-1", "sqrt(x)"),
        ("0*(1/(x - 3)) = 0", (), "3", "1/(x - 3)"),
        ("x <= x", "1/x > 0", "0", "1/x"),
    ],
)
def test_what_has_no_value_is_undefined(statement, assume, point, culprit):
    result = prove(statement, assume=assume)
    assert (result.verdict, result.witness) == ("undefined", {"x": point})
    assert f"{culprit} has no value" in result.reason


@pytest.mark.parametrize(
    ("assume", "integer"), [(["x > 2", "x < 1"], ()), ("exp(x) < x", ()), ("0 < x < 1", "x")]
)
def test_nothing_is_proved_from_assumptions_that_cannot_hold(assume, integer):
    assert prove("x = x + 1", assume=assume, integer=integer).verdict == "contradictory"


@pytest.mark.parametrize(
    "assume", list(itertools.permutations(["x > 0", "log(x) > 0", "sqrt(log(x)) >= 1"]))
)
def test_assumptions_may_come_in_any_order(assume):
    assert prove("x > 2", assume=assume).proved


@pytest.mark.parametrize(
    "text", ["2*sqrt(beta) <= 1 + beta", "2·√β ≤ 1 + β", r"$2\sqrt{\beta} \le 1 + \beta$"]
)
def test_each_notation_is_read_alike(text):
    result = prove(text, assume="beta >= 0")
    assert result.proved
    assert result.read_as == "beta >= 0 implies 2*sqrt(beta) <= 1 + beta"


def test_no_letter_but_e_is_a_constant():
    assert set(prove("E + I + S + lambda + e > 0").witness) == {"E", "I", "S", "lambda"}


def test_a_true_step_leaves_the_statement_as_it_was():
    result = prove("exp(x) + exp(-x) >= 2", step=["exp(x) >= 1 + x", "exp(-x) >= 1 - x"])
    assert (result.verdict, result.read_as) == ("proved", "exp(x) + exp(-x) >= 2")
    assert [step.verdict for step in result.steps] == ["proved"] * 3


def test_a_false_step_is_named_and_does_not_refute_the_statement():
    result = prove("x + 1 > x", step="x > 0")
    assert result.proved
    assert (result.steps[0].read_as, result.steps[0].verdict) == ("x > 0", "refuted")


def test_a_step_is_not_an_assumption():
    assert prove("x > -1", step="x > 0").refuted


def test_what_is_left_open_is_shown():
    fermat = "a^7 + b^7 != c^7"
    result = checker.prove(fermat, assume="a > 0, b > 0, c > 0", integer="a, b, c", timeout=1)
    assert (result.verdict, result.exit_code, result.witness) == ("undecided", 3, None)
    assert f"left open: {fermat}" in result.reason
