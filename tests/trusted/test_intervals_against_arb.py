"""Every interval holds the true value, and every printed number errs in its stated direction."""

import math
import operator
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from flint import arb, ctx
from random_terms import read
from reference_semantics import ball, by_arb

from checker.trusted.evaluation import Evaluator
from checker.trusted.intervals import arithmetic, elementary
from checker.trusted.intervals.arithmetic import Imprecise, enclose, hull, lower, upper
from checker.trusted.intervals.rounding import round_down, round_up

PRECISIONS = (10, 53, 64, 256)
TWO = Fraction(2)


@pytest.fixture(autouse=True)
def fine_balls():
    with ctx.workprec(4000):
        yield


def awkward(rng, precision):
    """A number at, or a hair from, one that the precision can represent."""
    short = rng.choice([1, 1, 3, rng.getrandbits(precision) | 1])
    scale = rng.choice([0, 0, 1, 2, -2, 5, -52, -precision, -precision - 1, -300])
    base = short * TWO ** (scale - short.bit_length() + 1)
    hair = TWO ** -rng.choice([precision - 1, precision, precision + 1, 100, 2 * precision, 700])
    return base * (1 + rng.choice([0, 1, -1, Fraction(1, 3)]) * hair)


def holds(value, truth):
    """An exact value must lie in Arb's very narrow ball, and an interval must hold all of it."""
    if isinstance(value, Fraction):
        return truth.overlaps(ball(value)) and truth.rad() < ball((1 + abs(value)) / 2**3000)
    return ball(lower(value)) <= truth <= ball(upper(value))


UNARY = {
    "exp": arb.exp,
    "log": arb.log,
    "sqrt": arb.sqrt,
    "log2": lambda x: x.log() / arb(2).log(),
}


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("name", UNARY)
def test_elementary_functions(name, precision):
    rng = random.Random(precision)
    for _ in range(300):
        x = awkward(rng, precision) * (rng.choice([1, -1]) if name == "exp" else 1)
        for argument in (x, enclose(x, precision), enclose(x, 4 * precision)):
            value = getattr(elementary, name)(argument, precision)
            assert holds(value, UNARY[name](ball(x))), x
            assert upper(value) - lower(value) <= (1 + abs(upper(value))) * TWO ** (9 - precision)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_powers(precision):
    rng = random.Random(precision)
    for _ in range(300):
        x, k = awkward(rng, precision), rng.randint(-9, 9)
        y = Fraction(rng.randint(-30, 30), rng.choice([2, 3, 7, 100]))
        assert holds(elementary.power(x, y, precision), ball(x) ** ball(y)), (x, y)
        for base in (x, -x):
            value = arithmetic.integer_power(enclose(base, precision), k, precision)
            assert lower(value) <= base**k <= upper(value)


BINARY = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
BINARY |= {"divide": operator.truediv, "maximum": max, "minimum": min}
EXACT_UNARY = {"absolute": abs, "floor": math.floor, "ceiling": math.ceil}


@pytest.mark.parametrize("precision", PRECISIONS)
def test_operations_hold_every_point_of_their_intervals(precision):
    rng = random.Random(precision)

    def interval():
        ends = [awkward(rng, precision) * rng.choice([1, 1, -1, 0]) for _ in range(2)]
        ends = ends[:1] * 2 if rng.random() < 0.4 else ends
        return hull(*ends, rng.choice([1, 4]) * precision), [*ends, sum(ends) / 2]

    for _ in range(150):
        (a, xs), (b, ys) = interval(), interval()
        for name, exact in BINARY.items():
            if name == "divide" and min(ys) <= 0 <= max(ys):
                with pytest.raises(Imprecise):
                    arithmetic.divide(a, b, precision)
                continue
            value = getattr(arithmetic, name)(a, b, precision)
            least, most = lower(value), upper(value)
            assert all(least <= exact(x, y) <= most for x in xs for y in ys), (name, xs, ys)
        for name, exact in EXACT_UNARY.items():
            value = getattr(arithmetic, name)(a, precision)
            assert all(lower(value) <= exact(x) <= upper(value) for x in xs), (name, xs)
        for k in range(5):
            value = arithmetic.integer_power(a, k, precision)
            assert all(lower(value) <= x**k <= upper(value) for x in xs), (k, xs)


@pytest.mark.parametrize("precision", [*PRECISIONS, 1024])
@pytest.mark.parametrize(
    "text",
    [
        "pi",
        "exp(2^-52)",
        "exp(-10^5)",
        "log(1/4 + 2^-100)",
        "log(1 + 10^-10)",
        "log(10^1000)",
        "(1 + 10^-30)^(10^30)",
        "0.001 + (2*1000*0.001 + 1)*sqrt(log(1/0.05)/(2*1000))",
    ],
)
def test_closed_expressions(text, precision):
    assert holds(Evaluator({}, max(precision, 20)).value(read(text)), by_arb(read(text), {}))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("sum(1/i, i, 1, 10^9)", lambda: arb(10**9 + 1).digamma() + arb.const_euler()),
        ("sum(i^2, i, -5000, 5000)", lambda: arb(5000 * 5001 * 10001 // 3)),
        ("sum(1 if i = 77777 else 0, i, 1, 10^6)", lambda: arb(1)),
    ],
)
def test_long_sums(text, truth):
    assert holds(Evaluator({}, 64).value(read(text)), truth())


def test_decimals_are_rounded_outward_by_less_than_their_last_place():
    rng = random.Random(0)
    for _ in range(2000):
        digits = rng.randint(1, 25)
        short = rng.choice([1, 10**digits - 1, rng.randrange(1, 10**digits)])
        x = short * Fraction(10) ** rng.randint(-60, 30) * rng.choice([1, -1])
        x *= 1 + rng.choice([0, 1, -1]) * Fraction(1, 10 ** rng.choice([digits, 40, 200]))
        for value in (x, enclose(x, 200)):
            down, up = (Decimal(rounded(value, digits)) for rounded in (round_down, round_up))
            assert Fraction(down) <= x <= Fraction(up)
            assert Fraction(up) - Fraction(down) <= 2.1 * abs(x) * Fraction(10) ** (1 - digits)
            assert len("".join(map(str, up.as_tuple().digits)).strip("0")) <= digits
