"""A tagged lemma is used with no change to the prover."""

import pytest

import checker
from checker.prover.triggers import Match, matched
from checker.trusted.terms import INTEGER, REAL, Function, call, exp, summation, variable

x, y, a = map(variable, "xya")
i, lo, hi, n = (variable(name, INTEGER) for name in ("i", "lo", "hi", "n"))
f = Function("f", (INTEGER,), REAL)


def test_a_variable_means_one_thing():
    assert matched(exp(x + x), exp(a + a), Match()).meanings == {"x": a}
    assert matched(exp(x + x), exp(a + y), Match()) is None


def test_an_integer_variable_meets_only_integers():
    assert matched(x**i, a**n, Match())
    assert matched(x**i, a**y, Match()) is None


def test_a_function_of_the_index_meets_any_term():
    found = matched(summation(call(f, i), i, lo, hi), summation(a * i, i, n, n + 2), Match())
    assert found.meanings["f"](n) is a * n


def test_a_variable_does_not_capture_the_index():
    assert matched(summation(x, i, lo, hi), summation(a * i, i, n, n), Match()) is None


HALVES = """
theorem halves
  given real x
  show floor(x)^2 + 1 > 0 and exp(floor(x)) <= exp(x)
  {tag}
proof qed
theorem user given real y show exp(floor(y^2)) <= exp(y^2) proof qed
"""


@pytest.mark.parametrize("tag", ["use for floor(x)", ""])
def test_a_users_own_lemma_is_used_only_if_it_is_tagged(tmp_path, tag):
    (tmp_path / "a.proof").write_text(HALVES.format(tag=tag))
    results = checker.check(tmp_path / "a.proof", certificate=tmp_path / "c.json")
    assert all(result.proved for result in results)
    steps = results[1]._certificate["steps"]
    used = len(steps) > len(results[0]._certificate["steps"])
    assert used == bool(tag)


def test_a_trigger_must_settle_every_variable(tmp_path):
    text = "theorem t given real x, y show exp(x) > -y^2 use for exp(x) proof qed"
    (tmp_path / "a.proof").write_text(text)
    (result,) = checker.check(tmp_path / "a.proof")
    assert result.verdict == "invalid"
    assert "what y stands for" in result.reason


def test_the_words_of_a_tag_are_still_names(tmp_path):
    (tmp_path / "a.proof").write_text(
        "theorem use given real use, as show use + as >= as + use proof qed"
    )
    assert checker.check(tmp_path / "a.proof")[0].proved
