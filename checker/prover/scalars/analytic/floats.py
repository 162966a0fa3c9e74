"""Values at many points at once, in floating point. They steer the search, and decide nothing."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from typing import TypeAlias

from checker.prover.scalars.trial_points import Sampler
from checker.trusted.terms import COMPARISONS, INTEGER, Term, conjunction

Estimate: TypeAlias = tuple[float, float]  # a value, and a bound on its rounding error
Point: TypeAlias = dict[Term, float]
_ROUNDING = 3e-16
_MARGIN = 50  # a value within this many times its error counts as zero
_TRUE_SIGNS = {"lt": {-1}, "le": {-1, 0}, "eq": {0}, "ne": {-1, 1}, "ge": {0, 1}, "gt": {1}}
_WANTED, _TRIES = 60, 500


def _quotient(a: Estimate, b: Estimate) -> Estimate:
    if not _sign(b):
        raise ZeroDivisionError
    return a[0] / b[0], (a[1] + abs(a[0] / b[0]) * b[1]) / abs(b[0])


def _exp(a: Estimate) -> Estimate:
    if abs(a[0]) > 300:
        raise OverflowError
    return math.exp(a[0]), math.exp(a[0]) * a[1]


def _log(a: Estimate) -> Estimate:
    if _sign(a) <= 0:
        raise ValueError
    return math.log(a[0]), a[1] / a[0]


def _product(a: Estimate, b: Estimate) -> Estimate:
    return a[0] * b[0], abs(a[0]) * b[1] + abs(b[0]) * a[1] + a[1] * b[1]


def _power(a: Estimate, b: Estimate) -> Estimate:
    if not _sign(a):
        return math.pow(0, b[0]), math.pow(a[1], b[0]) if b[0] > 0 else 0
    size, error = _exp(_product(b, _log((abs(a[0]), a[1]))))
    return math.pow(a[0], b[0]), error + size * _ROUNDING


def _root(a: Estimate) -> Estimate:
    if not _sign(a):
        return 0, math.sqrt(a[1])
    return math.sqrt(a[0]), a[1] / math.sqrt(a[0])


_OPERATIONS: dict[str, Callable[..., Estimate]] = {
    "pi": lambda: (math.pi, 0),
    "neg": lambda a: (-a[0], a[1]),
    "abs": lambda a: (abs(a[0]), a[1]),
    "log2": lambda a: _quotient(_log(a), (math.log(2), 0)),
    "floor": lambda a: (math.floor(a[0] + a[1]), 0),
    "ceil": lambda a: (math.ceil(a[0] - a[1]), 0),
    "min": min,
    "max": max,
    "div": _quotient,
    "pow": _power,
    "sqrt": _root,
    "exp": _exp,
    "log": _log,
}


def _sign(a: Estimate) -> int:
    return 0 if abs(a[0]) <= _MARGIN * a[1] else 1 if a[0] > 0 else -1


def _applied(operation: Callable[..., Estimate], *args: Estimate | None) -> Estimate | None:
    if None in args:
        return None
    try:
        value, error = operation(*args)
    except (ArithmeticError, ValueError):
        return None
    return (value, error + abs(value) * _ROUNDING) if math.isfinite(value + error) else None


class Table:
    """A column of values for each term, with a row for each point. None is no value."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = points
        self._columns: dict[Term, list[Estimate | None]] = {}

    def column(self, term: Term) -> list[Estimate | None]:
        if term not in self._columns:
            self._columns[term] = self._computed(term)
        return self._columns[term]

    def _computed(self, term: Term) -> list[Estimate | None]:
        if term.op == "var":
            found = (point.get(term) for point in self.points)
            return [None if v is None else (v, abs(v) * _ROUNDING) for v in found]
        if term.op == "num":
            return [_applied(lambda: (float(term.data), 0))] * len(self.points)
        if term.op == "if":
            rows = zip(self.truths(term.args[0]), *map(self.column, term.args[1:]), strict=True)
            return [None if test is None else yes if test else no for test, yes, no in rows]
        if term.op in ("add", "sub", "mul"):  # these are most of the work, so they are written out
            pairs = zip(self.column(term.args[0]), self.column(term.args[1]), strict=True)
            if term.op == "mul":
                return [a and b and _product(a, b) for a, b in pairs]
            sign = 1 if term.op == "add" else -1
            return [a and b and (a[0] + sign * b[0], a[1] + b[1]) for a, b in pairs]
        operation = _OPERATIONS.get(term.op)
        if operation is None or not term.args:
            return [operation and _applied(operation)] * len(self.points)
        columns = map(self.column, term.args)
        return [_applied(operation, *args) for args in zip(*columns, strict=True)]

    def values(self, term: Term) -> list[float | None]:
        return [a[0] if a and math.isfinite(a[0]) else None for a in self.column(term)]

    def signs(self, term: Term) -> list[int | None]:
        return [_sign(a) if a and math.isfinite(a[0] + a[1]) else None for a in self.column(term)]

    def truths(self, p: Term, *, lenient: bool = False) -> list[bool | None]:
        """If `lenient`, sides that are too close to tell apart leave a comparison open."""
        if p.op in COMPARISONS and p.args[0].sort.is_number:
            true = _TRUE_SIGNS[p.op]
            unclear = (None, 0) if lenient and 0 not in true else (None,)
            return [None if s in unclear else s in true for s in self.signs(p.args[0] - p.args[1])]
        if p.op == "not":
            return [None if truth is None else not truth for truth in self.truths(p.args[0])]
        if p.op not in ("and", "or", "implies"):
            return [{"true": True, "false": False}.get(p.op)] * len(self.points)
        columns = [self.truths(part, lenient=lenient) for part in p.args]
        if p.op == "implies":
            columns[0] = [None if truth is None else not truth for truth in self.truths(p.args[0])]
        decisive = p.op != "and"
        return [
            decisive if decisive in row else None if None in row else not decisive
            for row in zip(*columns, strict=True)
        ]


def _between(rng: random.Random, lo: float, hi: float, point: Point, *, whole: bool) -> float:
    style = rng.random()
    ends = [end for end in (lo, hi) if math.isfinite(end)]
    special = [v for v in (0, 0.5, 1, *point.values(), *point.values()) if lo < v < hi]
    if style < 0.25 and (ends or special):  # where inequalities are often tight
        return rng.choice([*ends, *ends, *special])
    decades = (-0.7, 0.7) if style < 0.6 else (-2, 1.5) if style < 0.9 else (-4, 4)
    step = 10 ** rng.uniform(*decades) * (3 if whole else 1)
    if len(ends) == 2:
        share = rng.random() if style < 0.75 else min(step, 1 / step) / 2
        return rng.choice((lo + (hi - lo) * share, hi - (hi - lo) * share))
    return lo + step if lo in ends else hi - step if ends else rng.choice((step, -step))


def _draw(rng: random.Random, sampler: Sampler, count: int) -> list[Point]:
    """Points within those bounds on each variable that the earlier variables settle."""
    points: list[Point] = [{} for _ in range(count)]
    table, placed = Table(points), set[Term]()
    for x in sampler.order():
        lows, highs, fixed = [-math.inf] * count, [math.inf] * count, dict[int, float]()
        for relation, slope, meeting, others in sampler.constraints[x]:
            if not others <= placed:
                continue
            rows = enumerate(zip(table.signs(slope), table.values(meeting), strict=True))
            for row, (sign, value) in rows:
                if not sign or value is None:
                    continue
                if relation == "eq":
                    fixed[row] = value
                elif (relation in ("lt", "le")) == (sign > 0):
                    highs[row] = min(highs[row], value)
                else:
                    lows[row] = max(lows[row], value)
        for row, point in enumerate(points):
            whole = x.sort == INTEGER
            value = fixed.get(row, _between(rng, lows[row], highs[row], point, whole=whole))
            point[x] = float(round(value)) if whole else value
        placed.add(x)
    return points


def points_meeting(assumptions: Sequence[Term], unknowns: Sequence[Term]) -> list[Point]:
    """Seeded points of moderate size, some of them on the boundary."""
    rng, sampler = random.Random(0), Sampler(assumptions, unknowns)
    region, found, batch = conjunction(assumptions), list[Point](), 25
    for _ in range(_TRIES // batch):
        points = _draw(rng, sampler, batch)
        truths = Table(points).truths(region)
        found += [point for point, inside in zip(points, truths, strict=True) if inside]
        if len(found) >= _WANTED:
            break
    return found
