"""Finite models: small sets, with tables for the functions and weights for the distributions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from checker.trusted.evaluation import Evaluator, Undefined, refining
from checker.trusted.intervals import arithmetic
from checker.trusted.intervals.arithmetic import Imprecise, Value
from checker.trusted.statements.definedness import binder_conditions
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import (
    BINDERS,
    TRUE,
    Function,
    Sort,
    Term,
    body_at,
    conjuncts,
    guard_and_value,
    meaning,
    number,
    unused_variable,
)
from checker.trusted.terms.ranges import limits_of
from checker.trusted.witnesses.points import outcome

_MAX_VALUES = 100_000


class FiniteSample(NamedTuple):
    size: int
    points: tuple[Any, ...]


class FiniteLaw(NamedTuple):
    outcomes: tuple[tuple[Any, Fraction], ...]  # each with its probability


class Model(NamedTuple):
    """A set's points are 0, 1, ... A function is `default` wherever its table has no entry."""

    sizes: Mapping[Sort, int]
    values: Mapping[Term, Any]
    tables: Mapping[Function, Mapping[tuple[Any, ...], Any]]

    def has(self, value: Any, sort: Sort) -> bool:
        if sort.is_number:
            return type(value) is Fraction and (sort.kind == "real" or value.denominator == 1)
        if sort.kind == "bool":
            return type(value) is bool
        if sort.kind == "set":
            return type(value) is int and 0 <= value < self.sizes.get(sort, 0)
        if sort.kind == "sample" and isinstance(value, FiniteSample):
            whole = type(value.size) is int and len(value.points) == value.size
            return whole and all(self.has(z, sort.element) for z in value.points)
        if sort.kind == "law" and isinstance(value, FiniteLaw):
            proper = all(
                type(p) is Fraction and p > 0 and self.has(z, sort.element)
                for z, p in value.outcomes
            )
            return proper and sum(p for _, p in value.outcomes) == 1
        return False

    def default(self, sort: Sort) -> Any:
        if sort.kind == "law":
            return FiniteLaw(((self.default(sort.element), Fraction(1)),))
        return {"set": 0, "sample": FiniteSample(0, ()), "bool": False}.get(sort.kind, Fraction(0))

    def points(self, sort: Sort) -> range:
        if sort.kind != "set":
            raise Imprecise("a variable has an infinite range")
        if not 1 <= self.sizes.get(sort, 0) <= _MAX_VALUES:
            raise Imprecise("a set is empty, or too large to list")
        return range(self.sizes[sort])


def _few(count: int) -> None:
    if count > _MAX_VALUES:
        raise Imprecise("a range is too large to list")


def _sample_size(n: int) -> int:
    """The kernel knows nothing against a negative size, but no reader would accept one."""
    if n < 0:
        raise Imprecise("a sample cannot have a negative size")
    return n


def _is_exact(value: Any) -> bool:
    if isinstance(value, FiniteSample):
        return all(map(_is_exact, value.points))
    return value is not None and not isinstance(value, arithmetic.Interval)


class ModelEvaluator(Evaluator):
    def __init__(self, model: Model, point: Mapping[Term, Any], precision: int) -> None:
        super().__init__(point, precision)
        self.model = model

    def at(self, x: Term, value: Any) -> ModelEvaluator:
        return type(self)(self.model, {**self.point, x: value}, self.precision)

    def compute(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op in ("exists", "inf"):
            return self.value(meaning(term))
        if op in BINDERS and op not in ("sum", "prod"):
            x = unused_variable(term.data, term, *self.point)
            return self._binder(term, x, body_at(term, x))
        if op in ("app", "eq", "ne") and any(arg.sort.kind == "law" for arg in args):
            raise Imprecise("distributions are not compared")
        if op in ("eq", "ne") and args[0].sort.kind == "sample":
            if not all(_is_exact(self.value(arg)) for arg in args):
                raise Imprecise("the entries of a sample are not known exactly")
        elif op == "app":
            key = tuple(map(self.value, args))
            if not all(map(_is_exact, key)):
                raise Imprecise("a function's argument is not known exactly")
            return self.model.tables.get(term.data, {}).get(key, self.model.default(term.sort))
        if op == "size":
            return Fraction(self.value(args[0]).size)
        if op in ("index", "update"):
            (size, points), i = self.value(args[0]), self.integer(args[1])
            if not 1 <= i <= size:
                raise Undefined(term, "the index is out of range")
            if op == "index":
                return points[i - 1]
            return FiniteSample(size, (*points[: i - 1], self.value(args[2]), *points[i:]))
        return super().compute(term)

    def range_of(self, x: Term, body: Term) -> Iterable[Any]:
        """Values of x, outside which the body of a `for all` is true."""
        return self._meeting(x, body.args[0] if body.op == "implies" else TRUE)

    def _meeting(self, x: Term, guard: Term) -> Iterable[Any]:
        """Values of x, outside which the guard fails before anything else in it is looked at."""
        while not (limits := limits_of(x, guard)) and guard.op == "and":
            guard = guard.args[0]
        ends = [self.integer(limit) for limit in limits]
        if len(ends) == 2:
            _few(ends[1] - ends[0])
            return map(Fraction, range(ends[0], ends[1] + 1))
        if len(ends) == 1:
            points, length = self.model.points(x.sort.element), _sample_size(ends[0])
            _few(length)
            _few(len(points) ** length)
            return (FiniteSample(ends[0], s) for s in itertools.product(points, repeat=length))
        return self.model.points(x.sort)

    def _binder(self, term: Term, x: Term, body: Term) -> Any:
        if term.op == "all":
            truths = [self.at(x, value).value(body) for value in self.range_of(x, body)]
            return False if False in truths else None if None in truths else True
        if term.op == "E":
            total: Value = Fraction(0)
            for value, weight in self.value(term.args[0]).outcomes:
                part = arithmetic.multiply(weight, self.at(x, value).value(body), self.precision)
                total = arithmetic.add(total, part, self.precision)
            return total
        if term.op == "sup":
            return self._supremum(term, x)
        if term.op == "weighted":
            return self._weighted(term, x, body)
        if term.op == "vector_sum":
            return self._vector_sum(term)
        if term.op == "vector_mean":
            return self._vector_mean(term, x, body)
        n = _sample_size(self.integer(term.args[0]))
        _few(n)
        entries = [self.at(x, Fraction(i)).value(body) for i in range(1, n + 1)]
        if term.op == "sample":
            return FiniteSample(n, tuple(entries))
        _few(math.prod(len(law.outcomes) for law in entries))
        draws = itertools.product(*(law.outcomes for law in entries))
        return FiniteLaw(
            tuple(
                (
                    FiniteSample(n, tuple(z for z, _ in draw)),
                    math.prod((p for _, p in draw), start=Fraction(1)),
                )
                for draw in draws
            )
        )

    def _supremum(self, term: Term, x: Term) -> Value:
        guard, body = guard_and_value(term, x)
        best: Value | None = None
        for point in self._meeting(x, guard):
            here = self.at(x, point)
            if all(here.holds(condition) for condition in conjuncts(guard)):
                value = here.value(body)
                best = value if best is None else arithmetic.maximum(best, value, self.precision)
        if best is None:
            raise Undefined(term, "it runs over nothing")
        return best

    def _weighted(self, term: Term, k: Term, weight: Term) -> FiniteLaw:
        first, last = map(self.integer, term.args[:2])
        _few(last - first)
        if not all(map(self.holds, binder_conditions(term, k))):
            raise Undefined(term, "a weight is negative, or none is positive")
        weights = {j: self.at(k, j).value(weight) for j in map(Fraction, range(first, last + 1))}
        if not all(map(_is_exact, weights.values())):
            raise Imprecise("a weight is not known exactly")
        total = sum(weights.values())
        return FiniteLaw(tuple((j, w / total) for j, w in weights.items() if w))

    def _vector_mean(self, term: Term, x: Term, body: Term) -> FiniteSample:
        """As it is defined, but the longest vector is looked for among the draws alone."""
        draws = self.value(term.args[0]).outcomes
        n = max(self.at(x, point).value(body).size for point, _ in draws)
        entries = (body_at(meaning(term), number(j)) for j in range(1, n + 1))
        return FiniteSample(n, tuple(map(self.value, entries)))

    def _vector_sum(self, term: Term) -> Any:
        if self.integer(term.args[1]) < self.integer(term.args[0]):
            raise Imprecise("the size of an empty sum of vectors is not evaluated")
        return self.value(meaning(term))


@dataclass(frozen=True)
class ModelWitness:
    """It exists only if the model meets the assumptions and breaks the goal, as it says."""

    statement: Statement
    verdict: str
    model: Model

    def __post_init__(self) -> None:
        model = self.model
        typed = [(value, x.sort) for x, value in model.values.items()]
        typed += [(v, f.result) for f, table in model.tables.items() for v in table.values()]
        if not all(x.op == "var" for x in model.values) or not all(
            model.has(*pair) for pair in typed
        ):
            raise Unconfirmed("a value of the model is not of its sort")
        if self.verdict not in ("refuted", "undefined"):
            raise Unconfirmed(f"a model cannot show that a statement is {self.verdict}")
        try:
            found = refining(
                lambda p: outcome(self.statement, ModelEvaluator(model, model.values, p))
            )
        except Imprecise as error:
            raise Unconfirmed(str(error)) from None
        if found != self.verdict:
            raise Unconfirmed(f"the statement is not {self.verdict} in this model")
