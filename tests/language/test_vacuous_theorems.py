"""Theorems that hold, or fail, for a reason that their author cannot have meant."""

import pytest

import checker
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import abstract_set, apply, sample_of, variable
from checker.trusted.witnesses.models import FiniteSample, Model, ModelWitness

FUNCTION = "given distribution P on Z given real f(z in Z) given w in Z"
ON_SAMPLES = "given set Z given integer n given real g(S in Z^n, i in 1..n) assume n >= 1"


@pytest.fixture
def check(tmp_path):
    def check(text, **options):
        (tmp_path / "a.proof").write_text(f"theorem t {text}")
        (result,) = checker.check(tmp_path / "a.proof", **options)
        return result

    return check


@pytest.mark.parametrize(
    "text",
    [
        f"{FUNCTION} assume f(w) < 0, f(w) > 0 show 1 > 2 proof qed",
        f"{FUNCTION} assume f(w) < 0, f(w) > 0 show 2 > 1 proof qed",
        f"{FUNCTION} assume low: for all z in Z: f(z) < 0 assume f(w) > 0 "
        "show f(w) > 7 proof qed by low",
        f"{FUNCTION} assume a: for all z in Z: f(z) < 0 assume b: for all z in Z: f(z) > 0 "
        "show f(w) = 3 proof qed by a, b",
        f"{FUNCTION} assume a: for all z in Z: f(z) <= 1 assume E[z ~ P](f(z)) > 2 "
        "show E[z ~ P](f(z)) = 9 proof qed by a",
        f"{FUNCTION} given real c assume a: for all z in Z: abs(f(z)) <= c assume c < 0 "
        "show f(w) <= c proof qed by a",
        f"{ON_SAMPLES} assume a: for all S in Z^n, i in 1..n: 1 <= g(S, i) <= 0 "
        "show n > 0 proof qed",
    ],
)
def test_assumptions_about_functions_that_cannot_hold(check, tmp_path, text):
    assert check(text, certificate=tmp_path / "c.json").verdict == "contradictory"
    assert checker.replay(tmp_path / "c.json")[0].verdict == "contradictory"


def test_assumptions_about_an_empty_range_can_hold(check):
    text = "given integer n given real a(i in 1..n) assume a: for all i in 1..n: a(i) < a(i)"
    assert check(f"{text} show n^2 >= 0 proof qed").proved


@pytest.mark.parametrize(
    "text",
    [
        "let f(i in 1..3) = i show f(7) = 7",
        "let f(i in 1..3) = i let c = f(0) show c = 0",
        "let f(i in 1..3) = i let g(i in 0..3) = f(i) show g(0) = 0",
        "given integer n assume n >= 1 let f(i in 1..n) = 1 show sum(f(i), i, 0, n) = n + 1",
        "given integer k let f(i in 1..3) = i assume f(k) > 5 show k > 5",
        "given set Z given S in Z^2 let count(T in Z^3) = size(T) show count(S) = 2",
    ],
)
def test_a_definition_is_not_used_outside_its_domain(check, text):
    result = check(f"{text} proof qed")
    assert result.verdict == "invalid"
    assert "outside its domain" in result.reason


def test_a_definition_is_used_inside_its_domain(check):
    text = "given integer n assume n >= 1 let f(i in 1..n) = 1 show sum(f(i), i, 1, n) = n"
    assert check(f"{text} proof qed").proved


@pytest.mark.parametrize(
    "text",
    [
        "given set Z given integer n given S in Z^n show sum(1, i, 1, n) = size(S)",
        "given set Z given integer n show for all S in Z^n: size(S) >= 0",
        "given distribution P on Z given integer n show E[S ~ P^n](size(S)) >= 0",
    ],
)
def test_no_witness_has_a_sample_of_negative_size(check, text):
    assert check(f"{text} proof qed", timeout=2).verdict in ("proved", "undecided")


def test_a_sample_of_negative_size_is_not_confirmed():
    space = abstract_set("Z")
    sample = variable("S", sample_of(space))
    model = Model({space: 1}, {sample: FiniteSample(-1, ())}, {})
    with pytest.raises(Unconfirmed):
        ModelWitness(Statement((), apply("size", sample) >= 0), "refuted", model)


def test_a_law_that_depends_on_a_point_is_printed_as_it_was_checked(check):
    result = check(
        "given set Z given distribution Q(z in Z) on Z given real f(z in Z) given u, v in Z "
        "show E[z ~ Q(u)](f(z)) = E[z ~ Q(v)](f(z)) proof qed"
    )
    assert result.refuted
    assert result.witness["Q"].startswith("(a) = a: 1/4, b: 3/4; (b) = a: 3/4, b: 1/4;")
    assert {result.witness["u"], result.witness["v"]} == {"a", "b"}
