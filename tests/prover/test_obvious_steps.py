"""The steps that a reader takes for granted are proved, and their near misses are not."""

import re
from pathlib import Path

import pytest

import checker

TEXT = (Path(__file__).parents[1] / "cases" / "obvious.proof").read_text(encoding="utf-8")
THEOREMS = {block.split()[1]: block for block in re.split(r"\n(?=theorem )", TEXT)[1:]}


def checked(text, folder, seconds):
    path = folder / "steps.proof"
    path.write_text(text, encoding="utf-8")
    return checker.check(path, timeout=seconds)


def test_every_obvious_step_is_proved(tmp_path):
    results = checked(TEXT, tmp_path, 60)
    assert [result.name for result in results] == list(THEOREMS)
    assert [(result.name, result.reason) for result in results if not result.proved] == []


@pytest.mark.parametrize(
    ("theorem", "step"),
    [
        ("mean_of_a_sample_mean", "for all i, j in 1..n: E[S ~ P^n](f(S[i])*f(S[j])) = mean^2"),
        ("exchanges", "E[S ~ P^n, T ~ P^n](F(S, T)) = E[S ~ P^n, T ~ P^n](F(S[i := T[i]], T))"),
        ("jensen_and_cauchy_schwarz", "E[z ~ P](f(z))^3 <= E[z ~ P](f(z)^3)"),
        ("jensen_and_cauchy_schwarz", "sum(a(i), i, 1, n)^2 <= sum(a(i)^2, i, 1, n)"),
        ("suprema", "sup[h in H](a(h)) + sup[h in H](b(h)) <= sup[h in H](a(h) + b(h))"),
        ("laws_on_numbers", "E[b ~ coin(p)](b^2) = p^2"),
        ("vectors", "norm(u + v)^2 <= norm(u)^2 + norm(v)^2"),
        ("vectors", "inner(u, v)^2 >= norm(u)^2*norm(v)^2"),
    ],
)
def test_a_near_miss_is_refuted(theorem, step, tmp_path):
    preamble = THEOREMS[theorem].split("  show ")[0]
    (result,) = checked(f"{preamble}  show {step}\nproof\n  qed\n", tmp_path, 4)
    assert result.verdict == "refuted", result.reason


@pytest.mark.parametrize(
    "fact",
    [
        "for all x in Z: next(x) in W implies x in W",
        "for all x in Z: (for all y in Z: y != x implies y in W) implies x in W",
    ],
)
def test_a_fact_whose_premise_leads_back_to_it_ends_the_search(fact, tmp_path):
    declared = "given set Z given set W in Z given z, next(x in Z) in Z"
    text = f"theorem circle {declared} assume {fact} show z in W proof qed"
    (result,) = checked(text, tmp_path, 2)
    assert result.verdict in ("refuted", "undecided")
    assert "internal" not in result.reason
