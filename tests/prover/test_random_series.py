"""Random inequalities with sums, products, factorials, powers and kl, with Arb as the judge."""

import math
import random
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

import checker

COUNT = 40
ASSUMPTIONS = ["n >= 1", "0 < x < 1"]
POINTS = [(n, Fraction(x)) for n in (1, 2, 3, 7, 30) for x in ("1/1000", "1/3", "1/2", "99/100")]


def entropy_term(p, q):
    return p * (p / q).log()


# Each is a text and its value. All are positive, so any product or quotient has a value.
TERMS = {
    "x^i": lambda i, x: x**i,
    "(1 + x/i)": lambda i, x: 1 + x / i,
    "1/i^x": lambda i, x: 1 / arb(i) ** x,
    "1/(i + x)^2": lambda i, x: 1 / (i + x) ** 2,
}
ATOMS = {
    "n": lambda n, x: arb(n),
    "x": lambda n, x: x,
    "2^n": lambda n, x: arb(2) ** n,
    "n^x": lambda n, x: arb(n) ** x,
    "(1 + x)^n": lambda n, x: (1 + x) ** n,
    "exp(n*x)": lambda n, x: (n * x).exp(),
    "factorial(n)": lambda n, x: arb(math.factorial(n)),
    "binomial(2*n, n)": lambda n, x: arb(math.comb(2 * n, n)),
    "binomial(n + 1, 2)": lambda n, x: arb(math.comb(n + 1, 2)),
    "cosh(x)": lambda n, x: x.cosh(),
    "sinh(x)": lambda n, x: x.sinh(),
    "tanh(x)": lambda n, x: x.tanh(),
    "kl(x/2, x)": lambda n, x: entropy_term(x / 2, x) + entropy_term(1 - x / 2, 1 - x),
}
for text, term in TERMS.items():
    for word, combine in (("sum", sum), ("prod", math.prod)):
        ATOMS[f"{word}({text}, i, 1, n)"] = lambda n, x, term=term, combine=combine: combine(
            term(i, x) for i in range(1, n + 1)
        )


def excess(left, factor, right, n, x):
    with ctx.workprec(600):
        x = arb(fmpq(x.numerator, x.denominator))
        return factor * ATOMS[right](n, x) - ATOMS[left](n, x)


def trial(seed):
    rng = random.Random(seed)
    # Most random inequalities are plainly false, so keep one that survives a few points.
    while True:
        left, right = rng.sample(list(ATOMS), 2)
        goal = left, rng.choice((1, 1, 2)), right
        if all(excess(*goal, *point) > 0 for point in rng.choices(POINTS, k=2)):
            break
    text = f"{left} <= {goal[1]}*{right}"
    return goal, checker.prove(text, assume=ASSUMPTIONS, integer=["n"], timeout=1.5)


@pytest.fixture(scope="module")
def trials():
    return [trial(seed) for seed in range(COUNT)]


def test_nothing_proved_about_a_series_fails_at_a_sampled_point(trials):
    proved = [(goal, result) for goal, result in trials if result.proved]
    assert len(proved) >= COUNT // 8
    for goal, result in proved:
        assert not any(excess(*goal, *point) < 0 for point in POINTS), result


def test_every_witness_about_a_series_is_real(trials):
    refuted = [(goal, result.witness) for goal, result in trials if result.refuted]
    assert len(refuted) >= COUNT // 8
    for goal, witness in refuted:
        n, x = int(Fraction(witness["n"])), Fraction(witness["x"])
        assert n >= 1, witness
        assert 0 < x < 1, witness
        assert n > 10**4 or excess(*goal, n, x) < 0, (goal, witness)


def test_no_series_is_undefined_or_breaks_the_search(trials):
    for _, result in trials:
        assert result.verdict in ("proved", "refuted", "undecided"), result
        assert "internal error" not in (result.reason or ""), result
