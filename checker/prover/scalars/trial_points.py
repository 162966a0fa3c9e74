"""Seeded points that meet the assumptions: simple ones, boundary ones, tiny ones and huge ones."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from checker.prover.goal_forms import has_sums, is_numeric_comparison, one_sided, without_not
from checker.prover.polynomials import expand, solve_for, to_term
from checker.prover.scalars.inverses import isolated
from checker.prover.scalars.numeric_checks import Estimator, look
from checker.trusted.intervals.arithmetic import Value, lower, signs, upper
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import (
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Term,
    conjuncts,
    equal,
    number,
    show,
    substitute,
    variables,
)
from checker.workers import clock

Sample: TypeAlias = dict[Term, Fraction | Term]
SIMPLE = [Fraction(q) for q in ("0", "1", "2", "-1", "1/2", "3", "10", "1/10", "-2", "-1/2", "100")]


class _Constraint(NamedTuple):
    """slope*(x - meeting) stands in this relation to 0."""

    relation: str
    slope: Term
    meeting: Term
    others: frozenset[object]


def as_term(value: Fraction | Term) -> Term:
    return value if isinstance(value, Term) else number(value)


class Sampler:
    def __init__(
        self, assumptions: Sequence[Term], unknowns: Sequence[Term], seed: int = 0
    ) -> None:
        self.unknowns, self._random = list(unknowns), random.Random(seed)
        self._region = Statement(tuple(assumptions), TRUE)
        self.constraints: dict[Term, list[_Constraint]] = {x: [] for x in unknowns}
        self._awkward: list[tuple[Term, frozenset[object]]] = []
        self.decades = 60
        for p in (without_not(p) for assumption in assumptions for p in conjuncts(assumption)):
            for part in [p] if p.op == "eq" else one_sided(p):
                for x in variables(part):
                    self._note(part, x)

    def _note(self, p: Term, x: Term) -> None:
        line = solve_for(p, x) if is_numeric_comparison(p) else None
        if line is None and p.op == "eq" and x.sort == REAL and (value := isolated(p, x)):
            line = ONE, value
        if line is None:
            self._awkward.append((x, p.free - {x}))
        elif x in self.constraints and p.op != "ne":
            self.constraints[x].append(_Constraint(p.op, *line, p.free - {x}))

    def order(self) -> list[Term]:
        """Last come the variables that the assumptions can be solved for."""
        left, order = list(self.unknowns), list[Term]()
        self._random.shuffle(left)
        while left:
            present = set(left)

            def solvable(x: Term, present: set[Term] = present) -> tuple[bool, bool]:
                fixed = any(c.relation == "eq" and c.others <= present for c in self.constraints[x])
                stuck = any(y is x and rest and rest <= present for y, rest in self._awkward)
                return fixed and x.sort != INTEGER, not stuck

            order.insert(0, max(left, key=solvable))
            left.remove(order[0])
        return order

    def draws(self, count: int) -> Iterator[Sample]:
        """Points that meet the assumptions, from `count` tries."""
        seen = set()
        for attempt in range(count):
            clock.remaining()
            point = self.complete({}, simple=attempt < min(8, count // 3))
            key = point and tuple(point[x] for x in self.unknowns)
            if point is not None and (key or ()) not in seen:
                seen.add(key or ())
                if look(self._region, point) not in ("outside", "unclear") or self._inexact(point):
                    yield point

    def _inexact(self, point: Sample) -> bool:
        """An equation with an irrational side cannot be seen to hold, though it was solved."""
        solved = any(isinstance(value, Term) for value in point.values())
        return solved and look(self._region, point) == "unclear"

    def complete(self, fixed: Sample, *, simple: bool = True) -> Sample | None:
        """Values for the other variables. An equation overrides a fixed value."""
        point: Sample = {}
        values: dict[Term, Value] = {}
        for x in self.order():
            try:
                point[x] = self._choose(x, point, Estimator(values, 64), fixed.get(x), simple)
                values[x] = Estimator({}, 64).value(as_term(point[x]))
            except ArithmeticError:
                return None
            if x.sort == INTEGER and as_term(point[x]).sort != INTEGER:
                return None
        return {x: point[x] for x in self.unknowns}

    def _choose(
        self, x: Term, point: Sample, known: Estimator, fixed: Fraction | Term | None, simple: bool
    ) -> Fraction | Term:
        lows, highs = [], []
        for relation, slope, meeting, others in self.constraints[x]:
            if not others <= point.keys() or signs(known.value(slope)) not in ((1, 1), (-1, -1)):
                continue
            value = known.value(meeting)
            if relation == "eq":
                exact = {y: as_term(v) for y, v in point.items()}
                return value if isinstance(value, Fraction) else _tidied(substitute(meeting, exact))
            strict = relation in ("lt", "gt")
            if (relation in ("lt", "le")) == (signs(known.value(slope))[0] > 0):
                highs.append((_inward(value, up=False), not strict))
            else:
                lows.append((_inward(value, up=True), strict))
        if fixed is not None:
            return fixed
        lo, lo_open = max(lows, default=(None, False))
        hi, hi_closed = min(highs, default=(None, True))
        if x.sort == INTEGER:
            lo = None if lo is None else Fraction(lo // 1 + 1 if lo_open else math.ceil(lo))
            hi = None if hi is None else Fraction(hi // 1 if hi_closed else math.ceil(hi) - 1)
            return Fraction(round(self._between(lo, hi, (True, True), simple)))
        return self._between(lo, hi, (not lo_open, hi_closed), simple)

    def _between(
        self, lo: Fraction | None, hi: Fraction | None, closed: tuple[bool, bool], simple: bool
    ) -> Fraction:
        rng = self._random
        ends = [
            end for end, usable in zip((lo, hi), closed, strict=True) if usable and end is not None
        ]
        inside = [q for q in SIMPLE if (lo is None or lo < q) and (hi is None or q < hi)]
        style = rng.random()
        if (simple or style < 0.25) and (ends or inside):
            return rng.choice(ends + inside[: 4 if simple else None])
        spread = rng.choice((1, 1, 3, 3, 15, self.decades))
        if hi is None and style > 0.9:
            return max(lo or 0, 0) + Fraction(10) ** rng.randint(
                self.decades * 2 // 3, self.decades
            )
        step = Fraction(rng.randint(10, 99), 10) * Fraction(10) ** rng.randint(-spread, spread - 1)
        if lo is not None and hi is not None:
            share = Fraction(rng.randint(1, 999), 1000) if style < 0.6 else min(step, 1 / step) / 2
            return lo + (hi - lo) * share if rng.random() < 0.5 else hi - (hi - lo) * share
        signed = rng.choice((step, -step))
        if (lo is None or lo < signed) and (hi is None or signed < hi) and style < 0.6:
            return signed
        return lo + step if lo is not None else hi - step if hi is not None else signed


def _tidied(value: Term) -> Term:
    """With the arithmetic on its fractions carried out, if that makes it shorter."""
    shorter = to_term(expand(value))
    return min(value, shorter, key=lambda term: len(show(term)))


def _inward(value: Value, *, up: bool) -> Fraction:
    if isinstance(value, Fraction):
        return value
    return Fraction(Decimal(round_up(upper(value), 14) if up else round_down(lower(value), 14)))


def sampler_for(statement: Statement, seed: int = 0) -> Sampler:
    # A goal that says that two terms differ can fail only where they are equal.
    goal = without_not(statement.goal)
    equations = [equal(*goal.args)] if goal.op == "ne" else []
    sampler = Sampler(
        [*statement.assumptions, *equations],
        variables(*statement.assumptions, statement.goal),
        seed,
    )
    if has_sums(statement.term):
        sampler.decades = 12  # beyond that a sum cannot be estimated
    return sampler


def counterexample(assumptions: Sequence[Term], goal: Term, tries: int = 24) -> Sample | None:
    statement = Statement(tuple(assumptions), goal)
    points = sampler_for(statement).draws(tries)
    return next((point for point in points if look(statement, point) == "refuted"), None)
