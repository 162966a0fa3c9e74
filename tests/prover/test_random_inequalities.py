"""Random inequalities, with Arb as the judge. It shares no code with the product."""

import operator
import random
from collections import Counter
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

import checker

COUNT = 120
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
VALUES = [Fraction(v) for v in ("0", "1e-9", "1/10", "1/3", "1/2", "1", "3/2", "2", "7", "1000")]
REGIONS = {
    "{0} > 0": lambda v: v > 0,
    "{0} >= 1": lambda v: v >= 1,
    "0 < {0} < 1": lambda v: 0 < v < 1,
    "0 <= {0} <= 2": lambda v: 0 <= v <= 2,
    "{0} >= -1": lambda v: v >= -1,
}


class NoValue(Exception):
    """The expression is certainly undefined."""


def expression(rng, depth):
    if depth == 0:
        return rng.choice(["x", "x", "x", "y", "y", "1", "2", "0.5"])
    op = rng.choice([*ARITHMETIC, "+", "*", "exp", "log", "sqrt", "abs", "square", "min", "max"])
    arity = 2 if op in (*ARITHMETIC, "min", "max") else 1
    return (op, *(expression(rng, rng.randrange(depth)) for _ in range(arity)))


def written(tree):
    if isinstance(tree, str):
        return tree
    op, *args = tree[0], *map(written, tree[1:])
    if op in ARITHMETIC:
        return f"({args[0]} {op} {args[1]})"
    return f"({args[0]})^2" if op == "square" else f"{op}({', '.join(args)})"


def ball(v):
    return v if isinstance(v, arb) else arb(fmpq(v.numerator, v.denominator))


def alike(*values):
    """Fractions stay exact for as long as they can, so that ties are decided."""
    return values if all(isinstance(v, Fraction) for v in values) else tuple(map(ball, values))


def value(tree, point):
    if isinstance(tree, str):
        return point[tree] if tree in point else Fraction(tree)
    op, args = tree[0], alike(*(value(arg, point) for arg in tree[1:]))
    a, b = args[0], args[-1]
    if (op == "/" and b == 0) or (op == "log" and a <= 0) or (op == "sqrt" and a < 0):
        raise NoValue
    if op in ARITHMETIC:
        return ARITHMETIC[op](a, b)
    if op in ("min", "max"):
        return (a + b + (1 if op == "max" else -1) * abs(a - b)) / 2
    if op in ("abs", "square"):
        return abs(a) if op == "abs" else a * a
    return getattr(ball(a), op)()


def judged(left, relation, right, point):
    with ctx.workprec(2000):
        try:
            a, b = alike(value(left, point), value(right, point))
        except NoValue:
            return "undefined"
        if RELATIONS[relation](a, b):
            return "true"
        if RELATIONS[OPPOSITE[relation]](a, b):
            return "false"
        return "tie" if (a - b).is_finite() else "unknown"


def number(text):
    """A witness's coordinate, if it is rational."""
    try:
        return Fraction(text)
    except ValueError:
        return None


def trial(seed):
    rng = random.Random(seed)
    regions = {name: rng.choice(list(REGIONS)) for name in "xy"}
    allowed = {
        x: [v for v in (*VALUES, *(-v for v in VALUES)) if REGIONS[regions[x]](v)] for x in "xy"
    }
    points = [{"x": x, "y": y} for x in allowed["x"] for y in allowed["y"]]
    # Most random inequalities are plainly false, so keep one that survives a few points.
    while True:
        goal = expression(rng, 3), rng.choice(list(RELATIONS)), expression(rng, 2)
        if all(judged(*goal, point) == "true" for point in rng.choices(points, k=4)):
            break
    text = f"{written(goal[0])} {goal[1]} {written(goal[2])}"
    result = checker.prove(text, assume=[r.format(x) for x, r in regions.items()], timeout=2)
    return goal, regions, points, result


@pytest.fixture(scope="module")
def trials():
    return [trial(seed) for seed in range(COUNT)]


def test_nothing_proved_fails_at_a_sampled_point(trials):
    proved = [(goal, points, result) for goal, _, points, result in trials if result.proved]
    assert len(proved) >= COUNT // 5
    for goal, points, result in proved:
        for point in points:
            assert judged(*goal, point) not in ("false", "undefined"), (result, point)


def test_every_witness_is_real(trials):
    confirmed = Counter()
    for goal, regions, _, result in trials:
        point = {x: number(text) for x, text in (result.witness or {}).items()}
        if not point or None in point.values():
            continue
        assert all(REGIONS[regions[x]](v) for x, v in point.items()), (result, point)
        found = judged(*goal, point)
        # Balls cannot settle an equality between irrational numbers.
        possible = ("false", "tie") if result.refuted else ("undefined", "unknown")
        assert found in possible, (result, point)
        confirmed[found] += 1
    assert confirmed["false"] >= COUNT // 8
    assert confirmed["undefined"] >= 1


def test_readable_input_with_a_region_gets_an_honest_verdict(trials):
    for *_, result in trials:
        assert result.verdict in ("proved", "refuted", "undefined", "undecided"), result
        assert "internal error" not in (result.reason or ""), result
