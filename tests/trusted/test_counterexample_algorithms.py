"""The memoriser and the linear loss are what their witnesses take them to be."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from flint import arb, ctx
from real_algorithms import claim, memoriser_world, point, terms
from reference_semantics import World, ball

from checker.trusted.format1 import (
    ATTAINED,
    LinearLossWitness,
    Memoriser,
    MemoriserWitness,
    OnMemoriser,
    spelled_out,
)
from checker.trusted.intervals.arithmetic import lower, upper
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.witnesses import binomial

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("stability", ["replace", "remove"])
@pytest.mark.parametrize(("n", "count"), [(1, 2), (2, 2), (2, 3), (3, 2)])
def test_the_memoriser_is_exactly_as_stable_as_it_says(n, count, stability, mirrored):
    claimed = claim("G <= 0", stability=stability, loss="-1, 2")
    rule = Memoriser(THIRD, Fraction(3, 2), count, mirrored)
    beta = rule.penalty / (2 if stability == "remove" else 1)
    for allowed, stable in ((beta, True), (beta * Fraction(99, 100), False)):
        world = memoriser_world(claimed, point(n=n, beta=allowed), rule)
        assert all(map(world, claimed.setting)) == stable


QUANTITIES = [
    "E[R]",
    "E[Rhat]",
    "E[G]",
    "E[2*R - Rhat/3 + 1]",
    "E[G^2]",
    "E[G*R]",
    "E[1/(R + 2)]",
    "E[abs(G - E[G])]",
    "Pr(G > 1/4)",
    "Pr(abs(G) >= 1/2)",
    "Pr(R <= Rhat)",
    "Pr(Rhat = 1/2 or R > 1)",
    "Pr(sum(G/i, i, 1, n) < E[G])",
]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("bias", [Fraction(0), THIRD, HALF, Fraction(1)])
@pytest.mark.parametrize(("n", "count", "penalty"), [(1, 3, 1), (2, 3, HALF), (3, 2, 3), (4, 1, 0)])
def test_risks_and_tails_enclose_the_real_ones(n, count, penalty, bias, mirrored):
    claimed, values = claim("G <= 0", loss="-1, 2"), point(n=n)
    rule = Memoriser(bias, Fraction(penalty), count, mirrored)
    world = memoriser_world(claimed, values, rule)
    evaluator = OnMemoriser(claimed, rule, {x: v.data for x, v in values.items()}, 64)
    for text in QUANTITIES:
        (quantity,) = terms(text)
        value, real = evaluator.value(quantity), world(spelled_out(quantity))
        assert lower(value) <= real <= upper(value), text
        if n == 1 or count == 1:  # the number of points seen is then certain
            assert value == real, text


def is_confirmed(*witness):
    try:
        MemoriserWitness(*witness)
    except Unconfirmed:
        return False
    return True


COIN, FORGETFUL = Memoriser(HALF, Fraction(0), 1), Memoriser(HALF, HALF, 10**9)
MAIN = "(2*n*beta + 1)*sqrt(log(1/delta)/(2*n))"


@pytest.mark.parametrize(
    ("claimed", "values", "rule", "verdict"),
    [
        (claim("G <= beta"), point(n=1, beta=0, delta="1/4"), COIN, "refuted"),
        (claim("G <= beta"), point(n=1, beta=0, delta="1/2"), COIN, None),
        (claim("G <= beta"), point(n=10**6, beta=0, delta="0.49"), COIN, "refuted"),
        (claim("G <= beta"), point(n=10**6, beta=0, delta="0.4997"), COIN, None),
        (claim("G <= beta", "n >= 2"), point(n=1, beta=0, delta="1/4"), COIN, None),
        (claim("G <= 1"), point(n=1, beta=0, delta=-1), COIN, None),
        (claim("G <= 1"), point(n=1, beta=0, delta="1/4", G=2), COIN, None),
        (claim("E[G] <= beta/2"), point(n=5, beta="1/2"), FORGETFUL, "refuted"),
        (claim("E[G] <= beta"), point(n=5, beta="1/4"), FORGETFUL, None),
        (claim("E[G] <= beta", stability="remove"), point(n=5, beta="1/4"), FORGETFUL, "refuted"),
        (claim("E[G] <= 2*beta", stability="remove"), point(n=5, beta="1/5"), FORGETFUL, None),
        (claim("E[G] <= 1/4", loss="0, 1/4"), point(n=5, beta=1), FORGETFUL, None),
        (claim("E[G] <= 1"), point(n=1, beta=1), Memoriser(HALF, HALF, HALF), None),
        (claim("E[R] <= 1"), point(n=1, beta=0), Memoriser(Fraction(2), Fraction(0), 1), None),
        (claim(f"G <= beta + {MAIN}"), point(n=2, beta="1/2", delta="0.99"), FORGETFUL, None),
        (claim("G <= 1/beta"), point(n=1, beta=0, delta="1/4"), COIN, "undefined"),
        (
            claim("G <= (E[1/beta] + 1 if beta > 0 else 1)"),
            point(n=1, beta=0, delta="1/4"),
            COIN,
            None,
        ),
    ],
)
def test_memoriser_witnesses(claimed, values, rule, verdict):
    found = [v for v in ("refuted", "undefined", "holds") if is_confirmed(claimed, v, values, rule)]
    assert found == ([verdict] if verdict else [])


@pytest.mark.parametrize("n", [1, 7, 200, 201, 500])
@pytest.mark.parametrize("walkable", [3000, 0])
def test_binomial_bounds_against_exact_sums(n, walkable, monkeypatch):
    monkeypatch.setattr(binomial, "_WALKABLE", walkable)  # 0 sends small n down the large-n path
    rng = random.Random(n)
    for p in (HALF, Fraction(1, 100), Fraction(6, 7)):
        masses = [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
        mode = math.floor((n + 1) * p)
        ranges = [sorted(rng.choices(range(n + 1), k=2)) for _ in range(2)]
        for first, last in [(0, 0), (n, n), (mode, mode), (mode, n), (0, mode), *ranges]:
            exact = sum(masses[first : last + 1])
            bound = binomial.at_least(n, p, first, last)
            assert 0 < bound <= exact, (p, first, last)
            assert bound > exact * Fraction(999, 1000) or not walkable


def mass_by_arb(n, p, k):
    choose = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
    return (choose + k * ball(p).log() + (n - k) * ball(1 - p).log()).exp()


@pytest.mark.parametrize("deviations", [-1, 0, 2, 10])
@pytest.mark.parametrize(("n", "p"), [(10**6, HALF), (10**8, HALF), (10**15, Fraction(1, 10**13))])
def test_binomial_tails_at_large_n(n, p, deviations):
    spread = math.isqrt(int(n * p * (1 - p)))
    first = int(n * p) + deviations * spread
    with ctx.workprec(200):
        # Some of the tail's terms: a bound below their sum is below the tail.
        term, part, odds = mass_by_arb(n, p, first), arb(0), ball(p / (1 - p))
        for k in range(first, first + 11 * spread + 100):
            part, term = part + term, term * odds * (n - k) / (k + 1)
        assert part * 0.9 < ball(binomial.at_least(n, p, first, n)) <= part


def test_the_two_halves_of_an_enormous_binomial():
    n = 10**30 + 1
    for first, last in ((0, n // 2), (n // 2 + 1, n)):
        assert 0.45 < binomial.at_least(n, HALF, first, last) <= HALF


def most_moved(n, expected_loss):
    """The replace-one stability of a rule on samples of signs."""
    return max(
        abs(expected_loss(S, z) - expected_loss((*S[:i], -S[i], *S[i + 1 :]), z))
        for S in itertools.product((1, -1), repeat=n)
        for i in range(n)
        for z in (1, -1)
    )


@pytest.mark.parametrize("n", [1, 2, 3])
def test_regularised_minimisation_attains_its_constant(n):
    L, mu = Fraction(3, 2), Fraction(3, 4)
    grid = [Fraction(k, 6) for k in range(-18, 19)]

    def objective(S, w):
        return sum(-L * w * z for z in S) / n + mu * w**2 / 2

    def loss(S, z):
        best = min(grid, key=lambda w: objective(S, w))
        # Growth by exactly this much shows that the best of the grid is the minimiser.
        assert all(objective(S, w) - objective(S, best) == mu * (w - best) ** 2 / 2 for w in grid)
        return -L * best * z

    world = World(0, {x: v.data for x, v in point(L=L, mu=mu, n=n).items()})
    assert most_moved(n, loss) == world(ATTAINED["strongly-convex"])


@pytest.mark.parametrize(("n", "steps"), [(1, 0), (1, 2), (2, 3), (3, 1), (3, 4)])
def test_sgd_attains_its_constant(n, steps):
    L, eta = Fraction(3, 2), Fraction(2, 7)

    def expected_loss(S, z):
        total = Fraction(0)
        for draws in itertools.product(S, repeat=steps):
            w = Fraction(0)
            for drawn in draws:
                w -= eta * (-L * drawn)
            total += -L * w * z
        return total / n**steps

    world = World(0, {x: v.data for x, v in point(L=L, eta=eta, n=n, T=steps).items()})
    assert most_moved(n, expected_loss) == world(ATTAINED["sgd-convex"])


def test_linear_loss_witnesses():
    def witness(formula, **values):
        claimed = claim(formula, algorithm="strongly-convex")
        return LinearLossWitness(claimed, "refuted", point(L=1, n=1, **values))

    assert witness("beta <= L^2/(mu*n)", mu=1).verdict == "refuted"
    for formula, values in [
        ("beta <= 2*L^2/(mu*n)", {"mu": 1}),
        ("beta <= 4*L^2/(mu*n)", {"mu": -1}),
        ("beta <= 2*L^2/(mu*n) + M", {"mu": 1, "M": -1}),
        ("beta <= 2*L^2/(mu*n*delta)", {"mu": 1, "delta": 2}),
    ]:
        with pytest.raises(Unconfirmed):
            witness(formula, **values)
