"""Claims in settings of several kinds. Some theorems there are cited, so claims are conditional."""

import sys
from pathlib import Path

import pytest

import checker
from checker.claims.reader import make_claim
from checker.claims.verdicts import decide_claim
from checker.language.proof_files import own_library
from checker.results import is_earned
from checker.syntax import Vocabulary, read_statement, read_statements
from checker.workers import clock
from checker.workers.jobs import Watch

WORDS = Vocabulary(integers=frozenset({"n"}), claim=True)
ROOT = "sqrt(log(1/delta)/(2*n))"


@pytest.fixture(scope="module")
def own():
    sys.setrecursionlimit(20_000)
    text = (Path(__file__).parents[1] / "cases" / "settings.proof").read_text(encoding="utf-8")
    library = own_library((text,), Watch(60))
    assert not library.unusable
    return library


@pytest.mark.parametrize(
    ("setting", "statement", "assume", "verdict"),
    [
        ("seeded", "E[G^2] <= 2*beta", "", "proved"),
        ("seeded", "R <= Rhat + 2*sqrt(beta/delta)", "", "conditional"),
        ("seeded", "abs(G) <= sqrt(2*beta/delta)", "", "conditional"),
        # These cite Chebyshev's inequality, which the library proves in the very same words.
        ("scored", "G <= sqrt(2*variance/(n*delta))", "", "proved"),
        ("scored", "G <= sqrt(1/(100*n*delta))", "variance <= 1/100", "proved"),
        ("scored", "Rhat <= 0", "R = 0", "conditional"),
        ("scored", "G <= s/(8*n) + log(2/delta)/s", "s > 0", "conditional"),
        ("scored", "G <= 0.039", "n = 1000, delta = 0.05", "conditional"),
        ("scored", "G <= 0", "variance < 0", "contradictory"),
        ("scored", "E[Rhat] <= 1", "", "proved"),
        ("scored", "Rhat = 0 implies R <= 1/n", "", "refuted"),
        ("scored-inside", "kl(Rhat, R) <= log(3/delta)/n", "", "conditional"),
        ("scored-inside", "kl(Rhat, R) <= log(1/delta)/n", "", "refuted"),
        ("any-rule", f"G <= {ROOT}/2", "", "refuted"),
    ],
)
def test_each_kind_of_symbol_and_theorem_is_used(own, setting, statement, assume, verdict):
    assumptions = read_statements(assume, WORDS) if assume else ()
    claim = make_claim(read_statement(statement, WORDS), assumptions, setting=setting, own=own)
    with clock.limit(30):
        result = decide_claim(claim, advise=False, own=own)
    assert result.verdict == verdict, result.reason
    assert is_earned(result)


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("R <= Rhat + sqrt((log(H) + log(1/delta))/(2*n))", "proved"),
        ("Pr(abs(G) > 1/10) <= 2*H*exp(-n/50)", "proved"),
        ("E[G] <= sqrt(log(H)/(2*n))", "proved"),
        (f"G <= {ROOT}", "refuted"),
        ("E[abs(G)] <= sqrt(log(H)/(2*n))", "refuted"),
    ],
)
def test_a_finite_class(statement, verdict):
    result = checker.claim(statement, setting="finite-class", timeout=30)
    assert result.verdict == verdict, result.reason


def test_a_number_for_a_finite_class():
    options = {"n": 1000, "delta": 0.05, "setting": "finite-class", "digits": 3, "timeout": 30}
    result = checker.bound(assume="H = 100", **options)
    assert (result.gap, result.beta) == ("0.0617", None)  # sqrt(log(2000)/2000) is 0.06165
    assert 0.04 < float(result.attained) < 0.0617
    assert "H must have a value" in checker.bound(**options).reason
    assert "H >= 1" in checker.bound(assume="H = 0", **options).reason


def test_a_claim_without_beta_is_told_its_setting():
    result = checker.claim("G <= sqrt(log(H/delta)/(2*n))", assume="H >= 1", timeout=60)
    assert result.refuted
    assert "--setting finite-class, where it is proved" in result.diagnosis[0]


def test_a_rate_is_not_undefined_because_one_constant_is_too_large():
    statement = "G <= 2*beta + sqrt((beta^2 + 1/n)/delta)/sqrt(1 - O(beta))"
    result = checker.claim(statement, assume="beta <= 1/100", timeout=10)
    assert result.verdict in ("proved", "undecided")
