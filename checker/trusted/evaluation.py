"""Trusted: the value of a scalar term at a point, exactly or as an enclosing interval.

An answer holds at every point of the intervals given. What cannot be settled raises `Imprecise`.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from checker.trusted.intervals import arithmetic, elementary
from checker.trusted.intervals.arithmetic import Imprecise, Value, signs
from checker.trusted.terms import (
    BINDERS,
    BOOL,
    COMPARISONS,
    SortError,
    Term,
    body_at,
    conjuncts,
    meaning,
    show,
    unused_variable,
)
from checker.trusted.terms.definitions import DEFINITIONS

PRECISIONS = (64, 256, 1024, 4096)
_T = TypeVar("_T")

_TOTAL: dict[str, Callable[..., Value]] = {
    "add": arithmetic.add,
    "sub": arithmetic.subtract,
    "mul": arithmetic.multiply,
    "min": arithmetic.minimum,
    "max": arithmetic.maximum,
    "abs": arithmetic.absolute,
    "floor": arithmetic.floor,
    "ceil": arithmetic.ceiling,
    "exp": elementary.exp,
    "pi": elementary.pi,
}
# The signs of left - right for which each comparison is true.
_TRUE_SIGNS = {"lt": {-1}, "le": {-1, 0}, "eq": {0}, "ne": {-1, 1}, "ge": {0, 1}, "gt": {1}}


class Undefined(ArithmeticError):
    """A subterm certainly has no value."""

    def __init__(self, term: Term, cause: str) -> None:
        super().__init__(cause)
        self.term, self.cause = term, cause

    def __str__(self) -> str:
        return f"{show(self.term)} has no value: {self.cause}"


class Evaluator:
    """`point` gives values to variables, or to any other subterms."""

    def __init__(self, point: Mapping[Term, Any], precision: int) -> None:
        self.point, self.precision = point, precision
        self._known: dict[Term, Any] = dict(point)

    def at(self, x: Term, value: Any) -> Evaluator:
        return Evaluator({**self.point, x: value}, self.precision)

    def value(self, term: Term) -> Any:
        """A number; or for a statement True, False, or None if it is defined but unsettled."""
        if term not in self._known:
            self._known[term] = self.compute(term)
        return self._known[term]

    def holds(self, statement: Term) -> bool:
        if statement.sort != BOOL:
            raise SortError(f"{show(statement)} is not a statement")
        truth = self.value(statement)
        if truth is None:
            raise Imprecise("the two sides are too close to tell apart")
        return bool(truth)

    def integer(self, term: Term) -> int:
        value = self.value(term)
        if not isinstance(value, Fraction) or value.denominator != 1:
            raise Imprecise("a limit is not known exactly")
        return value.numerator

    def compute(self, term: Term) -> Any:
        op, precision = term.op, self.precision
        if op == "num":
            return term.data
        if op in ("true", "false"):
            return op == "true"
        if op == "if":
            return self.value(term.args[1 if self.holds(term.args[0]) else 2])
        if op == "implies":
            guarded = all(self.holds(guard) for guard in conjuncts(term.args[0]))
            return self.value(term.args[1]) if guarded else True
        if op == "sum":
            return self._sum(term)
        if op == "prod":
            return self._product(term)
        if op in ("var", "app") or op in BINDERS:
            raise Imprecise("a term has no value without a model")
        args = [self.value(arg) for arg in term.args]
        if op in DEFINITIONS:
            if not self.holds(DEFINITIONS[op].domain(*term.args)):
                raise Undefined(term, "an argument is outside its range")
            return self.value(meaning(term))
        if op in _TOTAL:
            return _TOTAL[op](*args, precision)
        if op in COMPARISONS:
            return self._compare(term, *args)
        if op == "neg":
            return arithmetic.negate(args[0])
        if op == "not":
            return None if args[0] is None else not args[0]
        if op in ("and", "or"):
            decisive = op == "or"
            return decisive if decisive in args else None if None in args else not decisive
        return self._partial(term, args)

    def _compare(self, term: Term, left: Any, right: Any) -> bool | None:
        if term.args[0] is term.args[1]:
            possible = {0}
        elif not term.args[0].sort.is_number:
            possible = {0 if left == right else 1}
        else:
            least, most = signs(arithmetic.subtract(left, right, self.precision))
            possible = set(range(least, most + 1))
        true = _TRUE_SIGNS[term.op]
        return True if possible <= true else False if possible.isdisjoint(true) else None

    def _partial(self, term: Term, args: list[Value]) -> Value:
        op, precision = term.op, self.precision
        if op == "div":
            if signs(args[1]) == (0, 0):
                raise Undefined(term, "it divides by zero")
            return arithmetic.divide(args[0], args[1], precision)
        if op == "sqrt":
            if signs(args[0])[1] < 0:
                raise Undefined(term, "it is the root of a negative number")
            return elementary.sqrt(args[0], precision)
        if op in ("log", "log2"):
            if signs(args[0])[1] <= 0:
                raise Undefined(term, "it is the logarithm of a number that is not positive")
            return (elementary.log if op == "log" else elementary.log2)(args[0], precision)
        if op == "pow":
            return self._power(term, *args)
        raise Imprecise("a term has no value without a model")

    def _power(self, term: Term, base: Value, exponent: Value) -> Value:
        if signs(base) == (0, 0):
            if signs(exponent)[1] < 0:
                raise Undefined(term, "it raises zero to a negative power")
            if signs(exponent)[0] > 0:
                return Fraction(0)
        if signs(base)[1] < 0 and arithmetic.upper(exponent) // 1 < arithmetic.lower(exponent):
            raise Undefined(term, "it raises a negative number to a fractional power")
        return elementary.power(base, exponent, self.precision)

    def _sum(self, term: Term) -> Value:
        """Term by term if the range is short, and else by enclosing blocks of terms."""
        first, last = self.integer(term.args[0]), self.integer(term.args[1])
        i = unused_variable(term.data, term, *self.point)
        body, precision = body_at(term, i), self.precision
        budget = min(16 * precision, 20_000)
        if last - first >= budget:
            return self._long_sum(body, i, (first, last), budget)
        total: Value = Fraction(0)
        for k in range(first, last + 1):
            total = arithmetic.add(total, self.at(i, Fraction(k)).value(body), precision)
        return total

    def _product(self, term: Term) -> Value:
        first, last = self.integer(term.args[0]), self.integer(term.args[1])
        if last - first >= min(16 * self.precision, 20_000):
            raise Imprecise("a product has too many factors")
        i = unused_variable(term.data, term, *self.point)
        body = body_at(term, i)
        total: Value = Fraction(1)
        for k in range(first, last + 1):
            total = arithmetic.multiply(total, self.at(i, Fraction(k)).value(body), self.precision)
        return total

    def _long_sum(self, body: Term, i: Term, limits: tuple[int, int], budget: int) -> Value:
        precision = min(self.precision, 128)
        blocks: list[tuple[float, int, int, Value | None]] = []

        def enclose_block(first: int, last: int) -> None:
            indices = arithmetic.hull(Fraction(first), Fraction(last), precision)
            inner = self.at(i, indices)
            inner.precision = precision
            try:
                total = arithmetic.multiply(
                    Fraction(last - first + 1), inner.value(body), precision
                )
                _, _, exponent, length = arithmetic.enclose(
                    arithmetic.subtract(total, total, precision), precision
                ).hi
                priority = -float(exponent + length) if first < last and length else float("inf")
                heapq.heappush(blocks, (priority, first, last, total))
            except (Imprecise, OverflowError):
                if first == last:
                    raise Imprecise("a term of a sum cannot be enclosed") from None
                heapq.heappush(blocks, (-float("inf"), first, last, None))

        enclose_block(*limits)
        while len(blocks) < budget and blocks[0][0] != float("inf"):
            _, first, last, _ = heapq.heappop(blocks)  # the widest enclosure
            enclose_block(first, (first + last) // 2)
            enclose_block((first + last) // 2 + 1, last)
        result: Value = Fraction(0)
        for *_, total in blocks:
            if total is None:
                raise Imprecise("a sum is too long to enclose")
            result = arithmetic.add(result, total, precision)
        return result


def refining(attempt: Callable[[int], _T], precisions: tuple[int, ...] = PRECISIONS) -> _T:
    """The first answer that comes as the precision rises."""
    for precision in precisions[:-1]:
        try:
            return attempt(precision)
        except Imprecise:
            continue
    return attempt(precisions[-1])
