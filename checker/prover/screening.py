"""Quick numerical looks at a statement. They steer the search, and decide nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from checker import clock
from checker.evaluation import Evaluator, refining
from checker.intervals import arithmetic
from checker.intervals.arithmetic import Imprecise, Value
from checker.statements.statement import Statement
from checker.terms import Term, body_at, number, unused_variable
from checker.witnesses.points import closed_at, outcome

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
        total: Value = Fraction(0)
        size: Value = Fraction(0)
        start = first
        while start <= last:
            clock.remaining()
            half = min((start - first) // 3, (last - start) // 2)
            edge = Fraction((half + 1) * (2 * half + 1), 6 * half) if half else Fraction(0)
            weights = {start: edge, start + 2 * half: edge, start + half: 2 * half + 1 - 2 * edge}
            for k, weight in weights.items():
                value = self.at(
                    i, arithmetic.enclose(Fraction(k), 64) if k > 999 else Fraction(k)
                ).value(body)
                part = arithmetic.multiply(arithmetic.enclose(weight, precision), value, precision)
                total = arithmetic.add(total, part, precision)
                size = arithmetic.add(size, arithmetic.absolute(part, precision), precision)
            start += 2 * half + 1
        margin = arithmetic.hull(Fraction(-1, 5000), Fraction(1, 5000), precision)
        return arithmetic.add(total, arithmetic.multiply(margin, size, precision), precision)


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
