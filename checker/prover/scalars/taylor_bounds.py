"""Choosing the bounds on exp and log that rule out a spurious model."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from checker.prover import library_lemmas
from checker.prover.scalars import exp_graph
from checker.prover.scalars.exp_graph import Combination, GraphPoint
from checker.prover.tactics import detach, discharged, instance
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator
from checker.trusted.intervals import elementary
from checker.trusted.intervals.arithmetic import Value, lower
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.kernel import Theorem
from checker.trusted.terms import exp, number, variable

PRECISION = 192
# Each is a role in proofs/. Its lemmas say what follows from exp(x) <= y, the coarsest first.
_SIGN, _TAYLOR, _PADE = "sign_of_exp", "taylor_bound", "pade_bound"
_X, _Y = variable("x"), variable("y")
_AT_ONCE = 3


class ExpBound(NamedTuple):
    """One of the library's bounds on exp: its role, and its place among those in that role."""

    role: str
    rank: int = 0

    def lemma(self) -> Theorem | None:
        family = library_lemmas.current().by_role.get(self.role, [])
        return family[self.rank].theorem() if self.rank < len(family) else None


_TANGENT = ExpBound(_TAYLOR)


def _family(*, logarithmic: bool) -> list[ExpBound]:
    role = _PADE if logarithmic else _TAYLOR
    bounds = [ExpBound(role, k) for k in range(len(library_lemmas.current().by_role.get(role, [])))]
    return [_TANGENT, *bounds] if logarithmic else bounds or [_TANGENT]


class _Reading(NamedTuple):
    """A combination in the model. `excess` is x - log(y), which is 0 on the graph."""

    combination: Combination
    x: Fraction
    y: Fraction
    excess: Fraction


def _short(value: Value) -> Fraction:
    """An approximation that is cheap to compute with."""
    q = lower(value)
    return q if q.denominator.bit_length() < 600 else Fraction(Decimal(round_down(q, 60)))


class Cuts:
    def __init__(self, points: list[GraphPoint], degree: int, *, pairs: bool) -> None:
        self.points, self.pairs = points, pairs
        self.laws, rows = exp_graph.combinations(points, degree)
        varying = [k for k, point in enumerate(points) if point.atom.free]
        self._singles: list[Combination] = [((k, 1),) for k in varying]
        self._rows = [row for row in rows if any(k in varying for k, _ in row)]
        twos = [c for c in itertools.combinations(range(len(points)), 2) if set(c) & set(varying)]
        self._differences: list[Combination] = [((j, 1), (k, -1)) for j, k in twos]
        self._sums: list[Combination] = [((j, 1), (k, 1)) for j, k in twos]
        self._triples: list[Combination] = [
            ((i, 1), (j, s), (k, t))
            for i, j, k in itertools.combinations(range(len(points) if len(points) < 7 else 0), 3)
            for s, t in itertools.product((1, -1), repeat=2)
        ]
        self._with_constants = [c for c in self._sums if any(k not in varying for k, _ in c)]
        self._used: set[tuple[object, ...]] = set()
        self._refinements: Counter[Combination] = Counter()
        self._values: dict[int, tuple[Fraction, Fraction, Fraction]] = {}
        self._noise = Fraction(0)

    def bound(
        self,
        which: ExpBound,
        combination: Combination,
        shift: Fraction = Fraction(0),
        digits: int = 0,
    ) -> Theorem | None:
        """The library's bound, at the combination moved left by `shift`."""
        key, lemma = (which, combination, shift, digits), which.lemma()
        if lemma is None or key in self._used:
            return None
        self._used.add(key)
        anchor = None
        if shift:
            step, scale = self._anchor(which, shift, digits)
            anchor = kernel.enclosure(exp(number(step)) <= scale)
        point = exp_graph.upper_point(self.points, combination, anchor)
        if point is None:
            return None
        x, y = exp_graph.coordinates(point)
        guards = [self.points[index].guard for index, _ in combination]
        return discharged(detach(instance(lemma, x=x, y=y), point), guards)

    def law_lemmas(self) -> list[Theorem]:
        both = [c for law in self.laws for c in (law, exp_graph.opposite(law))]
        return [lemma for c in both if (lemma := self.bound(ExpBound(_SIGN), c))]

    def _anchor(self, which: ExpBound, shift: Fraction, digits: int) -> tuple[Fraction, Fraction]:
        """a and b with exp(a) <= b, nearly equal. `shift` is -a for Taylor, and 1/b for Padé."""
        if which.role == _PADE:
            step = round_down(elementary.log(1 / shift, PRECISION), digits)
            return Fraction(Decimal(step)), 1 / shift
        return -shift, Fraction(Decimal(round_up(elementary.exp(-shift, PRECISION), digits)))

    def read(self, model: Evaluator, noise: Fraction) -> Fraction:
        """Take in a model, and say how far from the graph its worst point lies."""
        self._values, self._noise = {}, noise
        for index, point in enumerate(self.points):
            try:
                u, v = _short(model.value(point.u)), _short(model.value(point.v))
                if v > 0:
                    self._values[index] = u, v, u - _short(elementary.log(v, PRECISION))
            except ArithmeticError:
                continue
        return max(
            (abs(reading.excess) for reading in self._violated(self._singles)), default=Fraction(0)
        )

    def _violated(self, pool: list[Combination]) -> list[_Reading]:
        """Each combination that is off the graph, turned so that exp(x) > y."""
        found = []
        for combination in pool:
            if any(index not in self._values for index, _ in combination):
                continue
            excess = sum((k * self._values[index][2] for index, k in combination), Fraction(0))
            if abs(excess) <= max(self._noise, Fraction(1, 10**50)):
                continue
            turned = combination if excess > 0 else exp_graph.opposite(combination)
            x, y = Fraction(0), Fraction(1)
            for index, k in turned:
                x, y = x + k * self._values[index][0], y * self._values[index][1] ** k
            x, y = (
                (x if abs(x) > self._noise else 0 * x),
                (y if abs(y - 1) > self._noise else y / y),
            )
            found.append(_Reading(turned, x, y, abs(excess)))
        return found

    def choose(self) -> list[Theorem]:
        """The cheapest kind of lemma that the model breaks."""
        simple = self._singles + self._rows
        kinds = [self._signs(simple + self._differences + self._sums)]
        if self.pairs:
            kinds += [self._signs(self._triples), self._tangents(simple + self._differences)]
            kinds += [self._tangents(self._with_constants), self._moved_tangents(self._differences)]
        kinds += [self._approximations(self._singles + (self._rows if self.pairs else []))]
        for kind in kinds:
            if found := list(itertools.islice(filter(None, kind), _AT_ONCE)):
                return found
        return []

    def _signs(self, pool: list[Combination]) -> Iterator[Theorem | None]:
        for combination, x, y, _ in self._violated(pool):
            if x >= 0 and y <= 1:
                yield self.bound(ExpBound(_SIGN), combination)

    def _tangents(self, pool: list[Combination]) -> Iterator[Theorem | None]:
        for combination, x, y, _ in self._violated(pool):
            if 1 + x >= y:
                yield self.bound(_TANGENT, combination)

    def _moved_tangents(self, pool: list[Combination]) -> Iterator[Theorem | None]:
        """The tangent where one atom's argument is about e or 1/e times the other's."""
        for combination, x, y, _ in self._violated(pool):
            shift = Fraction(1 if x > 0 else -1)
            step, scale = self._anchor(_TANGENT, shift, 3)
            if 1 + x + step >= y * scale:
                yield self.bound(_TANGENT, combination, shift, 3)

    def _approximations(self, pool: list[Combination]) -> Iterator[Theorem | None]:
        readings = sorted(self._violated(pool), key=lambda reading: -reading.excess)
        for reading in readings:
            if reading.excess * 1000 < readings[0].excess:
                break
            self._refinements[reading.combination] += 1
            yield from self._approximate(reading, self._refinements[reading.combination])

    def _approximate(self, reading: _Reading, count: int) -> Iterator[Theorem | None]:
        """A bound about 0 if one of modest degree cuts deep, and else one about a nearby point."""
        combination, x, y, excess = reading
        logarithmic = all(self.points[index].atom.op == "log" for index, _ in combination)
        family = _family(logarithmic=logarithmic)
        # The model with half its error taken away: a bound that still rules it out cuts deep.
        if logarithmic:
            x -= excess / 2
        elif excess < 1000:
            y *= _short(elementary.exp(excess / 2, PRECISION))
        for which in family[: count + 2]:
            if _rules_out(which, x, y) and (lemma := self.bound(which, combination)):
                yield lemma
                return
        if x > 2:  # far out, what matters is that exp outgrows every power
            taylor = _family(logarithmic=False)[: count + 1]
            useful = (which for which in taylor if _rules_out(which, reading.x, reading.y))
            if lemma := next(filter(None, (self.bound(n, combination) for n in useful)), None):
                yield lemma
                return
        which = family[min(1 + count // 4, 3, len(family) - 1)]
        for digits in range(1, 30):
            shift = (
                _simple(y, digits)
                if logarithmic
                else Fraction(round(x * 4 ** (digits - 1)), 4 ** (digits - 1))
            )
            if not shift or abs(x) > 600:
                continue
            places = 3 + len(str(int(1 / excess)))  # z3 is slow on long numbers
            step, scale = self._anchor(which, shift, places)
            if _rules_out(which, x + step, y * scale) and (
                lemma := self.bound(which, combination, shift, places)
            ):
                yield lemma
                return


def _simple(value: Fraction, digits: int) -> Fraction:
    if value < 1:
        return 1 / _simple(1 / value, digits)
    return Fraction(Decimal(round_down(value, digits)))


def _rules_out(which: ExpBound, x: Fraction, y: Fraction) -> bool:
    lemma = which.lemma()
    if lemma is None:
        return False
    return Evaluator({_X: x, _Y: y}, PRECISION).value(lemma.conclusion.args[1]) is False
