"""Quick numerical looks at a statement. They steer the search, and decide nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from mpmath import libmp

from checker.trusted.evaluation import Evaluator, refining
from checker.trusted.intervals import arithmetic
from checker.trusted.intervals.arithmetic import Imprecise, Value
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import Term, body_at, number, subterms, unused_variable
from checker.trusted.witnesses.points import closed_at, outcome
from checker.workers import clock

PRECISIONS = (64, 256)
_EXACT_TERMS = 30


class Estimator(Evaluator):
    """Long sums are estimated by Simpson's rule on growing blocks, with a margin for its error."""

    def at(self, x: Term, value: Any) -> Estimator:
        return Estimator({**self.point, x: value}, self.precision)

    def _sum(self, term: Term) -> Value:
        first, last = self.integer(term.args[0]), self.integer(term.args[1])
        if last - first < _EXACT_TERMS:
            return super()._sum(term)
        if last - first > 10**18 or self.precision > PRECISIONS[0]:
            raise Imprecise("a sum is too long to estimate")
        i, precision = unused_variable(term.data, term, *self.point), self.precision
        body = body_at(term, i)
        if any(
            t.op == "pow" and i in t.args[1].free and t.args[1].free != {i} for t in subterms(body)
        ):
            raise Imprecise("a sum may have its weight at either end")
        total: Value = Fraction(0)
        margin, start = 0.0, first
        while start <= last:
            clock.remaining()
            half = min((start - first) // 4, (last - start) // 2)
            nodes = dict.fromkeys((start, start + half, start + 2 * half))
            values = [self.at(i, _cheap(k)).value(body) for k in nodes]
            edge = Fraction((half + 1) * (2 * half + 1), 6 * half) if half else Fraction(1)
            for weight, value in zip((edge, 2 * half + 1 - 2 * edge, edge), values, strict=False):
                part = arithmetic.multiply(arithmetic.enclose(weight, precision), value, precision)
                total = arithmetic.add(total, part, precision)
            if half > 1:  # the error grows with how far the terms are from a line
                a, b, c = map(_as_float, values)
                size = max(abs(a), abs(b), abs(c))
                bend = abs(a - 2 * b + c) / (size or 1)
                margin += 2 * half * size * (1e-6 + bend / 250 + bend**2 / 6)
            start += 2 * half + 1
        error = Fraction(margin) if math.isfinite(margin) else None
        if error is None:
            raise Imprecise("a sum is too large to estimate")
        return arithmetic.add(total, arithmetic.hull(-error, error, precision), precision)


def _cheap(k: int) -> Value:
    """A large index as an interval, so that powers of it are not worked out exactly."""
    return arithmetic.enclose(Fraction(k), 64) if k > 99 else Fraction(k)


def _as_float(value: Value) -> float:
    return float(libmp.to_float(arithmetic.enclose(value, 64).lo))


def _values(point: Mapping[Term, Fraction | Term], precision: int) -> dict[Term, Value]:
    closed = Estimator({}, precision)
    return {x: closed.value(v) if isinstance(v, Term) else v for x, v in point.items()}


def look(statement: Statement, point: Mapping[Term, Fraction | Term]) -> str:
    """`outside`, `undefined`, `refuted`, `holds`, or `unclear`."""
    clock.remaining()
    if any(isinstance(value, Term) for value in point.values()):
        exact = {x: v if isinstance(v, Term) else number(v) for x, v in point.items()}
        statement = closed_at(statement, exact)
    try:
        return refining(lambda p: outcome(statement, Estimator(_values(point, p), p)), PRECISIONS)
    except ArithmeticError:
        return "unclear"


def breaks(assumptions: Sequence[Term], goal: Term, point: Mapping[Term, Fraction | Term]) -> bool:
    return look(Statement(tuple(assumptions), goal), point) == "refuted"


def estimate(term: Term, point: Mapping[Term, Fraction | Term]) -> Fraction | None:
    try:
        return arithmetic.lower(Estimator(_values(point, 64), 64).value(term))
    except ArithmeticError:
        return None
