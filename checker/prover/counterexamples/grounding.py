"""Writing a term out over a finite model, as a statement about finitely many unknown numbers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from checker.prover import polynomials
from checker.prover.goal_forms import one_sided
from checker.prover.tactics import fresh
from checker.trusted.evaluation import Undefined
from checker.trusted.intervals.arithmetic import Imprecise, lower
from checker.trusted.terms import (
    BINDERS,
    BOOL,
    FALSE,
    ONE,
    ORDERINGS,
    REAL,
    TRUE,
    VECTOR,
    ZERO,
    Function,
    Term,
    apply,
    body_at,
    conjunction,
    equal,
    guard_and_value,
    implies,
    make,
    meaning,
    negation,
    number,
    unused_variable,
)
from checker.trusted.witnesses.models import FiniteSample, Model, ModelEvaluator
from checker.workers import clock

_LONGEST_SUM = 50


class Grounding:
    """Open are the given variables, and the functions into numbers, vectors and truth values."""

    def __init__(
        self, model: Model, open_variables: list[Term], size_of: Callable[[Term | Function], int]
    ) -> None:
        self._model, self._open, self._size_of = model, open_variables, size_of
        self._cells: dict[tuple[Term | Function, tuple[Any, ...]], list[Term]] = {}

    def _is_open(self, term: Term) -> bool:
        return any(
            x.result in (REAL, VECTOR, BOOL) if isinstance(x, Function) else x in self._open
            for x in term.free
        )

    def _unknowns(self, term: Term, at: ModelEvaluator) -> list[Term]:
        """For a variable or a function's value: one, or one for each entry of a vector."""
        symbol = term.data if term.op == "app" else term
        if any(map(self._is_open, term.args)):
            raise Imprecise("a function's argument is not known")
        key = symbol, tuple(map(at.value, term.args))
        if key not in self._cells:
            count = self._size_of(symbol) if term.sort == VECTOR else 1
            self._cells[key] = [fresh("cell") for _ in range(count)]
        return self._cells[key]

    def term(self, term: Term, at: ModelEvaluator) -> Term:
        clock.remaining()
        op, args = term.op, term.args
        if not term.sort.is_number and term.sort != BOOL:
            raise Imprecise("only numbers, statements and vectors are written out")
        if not self._is_open(term):
            value = at.value(term)
            return (TRUE if value else FALSE) if term.sort == BOOL else number(lower(value))
        if op in ("var", "app"):
            (unknown,) = self._unknowns(term, at)
            return unknown > 0 if term.sort == BOOL else unknown
        if op in ("exists", "inf", "norm", "cosh", "sinh", "tanh", "kl"):
            return self.term(meaning(term), at)
        if op in BINDERS:
            return self._binder(term, at)
        if args[0].sort.is_vector:
            return self._of_vectors(term, at)
        if op == "pow" and args[0].op == "norm" and args[1] is number(2):
            return self.term(meaning(args[0]).args[0], at)
        if op in ("implies", "if") and (test := self.term(args[0], at)) in (TRUE, FALSE):
            if op == "implies" and test is FALSE:
                return TRUE
            return self.term(args[1 if test is TRUE else 2], at)
        written = make(op, tuple(self.term(arg, at) for arg in args), term.data)
        # Without abs, the assumptions are a linear program, which z3 solves at once.
        return conjunction(one_sided(written)) if op in ORDERINGS else written

    def _of_vectors(self, term: Term, at: ModelEvaluator) -> Term:
        u = self._entries(term.args[0], at)
        if term.op == "size":
            return number(len(u))
        if term.op == "index":
            i = at.integer(term.args[1])
            if not 1 <= i <= len(u):
                raise Undefined(term, "the index is out of range")
            return u[i - 1]
        v = self._entries(term.args[1], at)
        if term.op == "inner":
            return polynomials.total(a * b for a, b in zip(u, v, strict=False))
        same = conjunction(map(equal, u, v)) if len(u) == len(v) else FALSE
        return same if term.op == "eq" else negation(same)

    def _entries(self, vector: Term, at: ModelEvaluator) -> list[Term]:
        op, args = vector.op, vector.args
        if not self._is_open(vector):
            return [number(lower(entry)) for entry in at.value(vector).points]
        if op in ("var", "app"):
            return self._unknowns(vector, at)
        if op in ("vector_sum", "vector_mean"):
            x = unused_variable(vector.data, vector, *at.point)
            draws = self._draws(vector, at)
            parts = [(p, self._entries(body_at(vector, x), at.at(x, z))) for z, p in draws]
            length = max((len(entries) for _, entries in parts), default=0)
            return [
                polynomials.total(p * entries[j] for p, entries in parts if j < len(entries))
                for j in range(length)
            ]
        if op == "sample":
            j = unused_variable(vector.data, vector, *at.point)
            size = at.integer(self.term(args[0], at))
            return [self.term(body_at(vector, j), at.at(j, Fraction(k + 1))) for k in range(size)]
        if op.startswith("vector_") or op in ("zeros", "delete"):
            return self._entries(meaning(vector), at)
        raise Imprecise("this vector is not written out")

    def _draws(self, average: Term, at: ModelEvaluator) -> list[tuple[Any, Fraction]]:
        if average.op in ("E", "vector_mean"):
            return list(at.value(average.args[0]).outcomes)
        indices = range(at.integer(average.args[0]), at.integer(average.args[1]) + 1)
        if len(indices) > _LONGEST_SUM:
            raise Imprecise("a sum is too long to write out")
        return [(Fraction(i), Fraction(1)) for i in indices]

    def _binder(self, term: Term, at: ModelEvaluator) -> Term:
        x = unused_variable(term.data, term, *at.point)
        body = body_at(term, x)
        if term.op == "all":
            cases = (self.term(body, at.at(x, value)) for value in at.range_of(x, body))
            return conjunction(dict.fromkeys(cases))
        if term.op == "sup":
            guard, body = guard_and_value(term, x)
            places = [at.at(x, value) for value in at.range_of(x, implies(guard, TRUE))]
            values = [self.term(body, place) for place in places if place.holds(guard)]
            if not values:
                raise Undefined(term, "it runs over nothing")
            return functools.reduce(functools.partial(apply, "max"), values)
        parts = [(p, self.term(body, at.at(x, z))) for z, p in self._draws(term, at)]
        if term.op == "prod":
            return functools.reduce(Term.__mul__, (factor for _, factor in parts), ONE)
        return polynomials.total(part if p == 1 else p * part for p, part in parts)

    def filled_in(self, found: Mapping[Term, Fraction]) -> Model:
        """The model with these values for the unknowns. One that is left out is 0."""
        values, tables = dict(self._model.values), dict[Function, dict[tuple[Any, ...], Any]]()
        for x in self._open:
            size = self._size_of(x) if x.sort == VECTOR else 1
            self._cells.setdefault((x, ()), [ZERO] * size)
        for (symbol, key), cells in self._cells.items():
            numbers = tuple(found.get(cell, Fraction(0)) for cell in cells)
            sort = symbol.result if isinstance(symbol, Function) else symbol.sort
            value: Any = FiniteSample(len(numbers), numbers) if sort == VECTOR else numbers[0]
            if isinstance(symbol, Function):
                tables.setdefault(symbol, {})[key] = value > 0 if sort == BOOL else value
            else:
                values[symbol] = value
        return Model(self._model.sizes, values, {**self._model.tables, **tables})
