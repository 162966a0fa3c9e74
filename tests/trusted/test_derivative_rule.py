"""The derivative against Arb's differences, and the conditions that `monotone` asks for."""

import random
from fractions import Fraction

import pytest
from flint import ctx
from random_terms import read
from reference_semantics import ball, by_arb

from checker.trusted import kernel
from checker.trusted.kernel.calculus import derivative
from checker.trusted.terms import apply, conjuncts, number, show

X, Y = read("x"), read("y")


def random_function(rng, depth):
    if not depth:
        return rng.choice([X, X, X, Y, number(Fraction(rng.randint(-3, 4), rng.randint(1, 2)))])
    op = rng.choice(["add", "sub", "mul", "div", "pow", "neg", "exp", "log", "sqrt", "literal"])
    if op == "literal":
        return random_function(rng, depth - 1) ** rng.randint(-3, 3)
    count = 1 if op in ("neg", "exp", "log", "sqrt") else 2
    return apply(op, *(random_function(rng, rng.randrange(depth)) for _ in range(count)))


def test_derivative_is_the_limit_of_differences():
    rng, step, compared = random.Random(0), Fraction(1, 2**120), 0
    with ctx.workprec(600):
        for _ in range(3000):
            f = random_function(rng, 4)
            x, y = (Fraction(rng.randint(-150, 300), 101) for _ in range(2))
            before, after = (by_arb(f, {X: x + d, Y: y}) for d in (-step, step))
            slope = by_arb(derivative(f, X), {X: x, Y: y})
            if abs(before) < 1e9 and abs(after) < 1e9 and slope.is_finite():
                compared += 1
                assert abs((after - before) / ball(2 * step) - slope) < 1e-25, (show(f), x, y)
    assert compared > 1500


@pytest.mark.parametrize(
    ("function", "at_ends", "inside"),
    [
        ("1/x", ["x != 0"], ["x != 0"]),
        ("0*(1/x)", ["x != 0"], ["x != 0"]),
        ("x/y", ["y != 0"], ["y != 0"]),
        ("x^-2", ["x != 0"], ["x != 0"]),
        ("x^3", [], []),
        ("sqrt(x^2)", ["x^2 >= 0"], ["x^2 > 0"]),
        ("x^(1/3)", ["x > 0"], ["x > 0"]),
        ("y^x", ["y > 0"], ["y > 0"]),
        ("x^n", ["x > 0"], ["x > 0"]),
        ("log(log(x))^0", ["x > 0", "log(x) > 0"], ["x > 0", "log(x) > 0"]),
    ],
)
def test_monotone_asks_for_continuity_and_a_derivative(function, at_ends, inside):
    theorem = kernel.monotone(read(function), X, read("-1"), read("1"), "le")
    _, continuous, smooth = theorem.conclusion.args[0].args
    continuous, smooth = (
        conjuncts(kernel.specialise(kernel.assume(p), X).conclusion.args[1])
        for p in (continuous, smooth)
    )
    assert continuous == list(map(read, at_ends))
    assert smooth == [*map(read, inside), derivative(read(function), X) >= 0]
