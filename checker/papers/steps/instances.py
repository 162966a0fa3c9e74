"""Small learning problems that meet a line's hypotheses, drawn at random to see if one breaks it.

There are two or three points, a few rules and a sample of at most four. The algorithm and the loss
are tables, and a constant such as the stability is as small as the tables allow. Only the trusted
`ModelWitness` turns an instance into a verdict.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from checker.papers.meaning.setting import POINT, SAMPLE, WITHOUT, is_algorithm
from checker.papers.steps.floats import NotCompiled, compiled
from checker.prover.averages.quantified_goals import Opened
from checker.prover.goal_forms import is_evaluable
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import (
    INTEGER,
    REAL,
    Function,
    Sort,
    Term,
    conjuncts,
    substitute,
    subterms,
    variables,
)
from checker.trusted.witnesses.models import FiniteLaw, FiniteSample, Model, ModelWitness
from checker.workers import clock

_REALS = (1, 0.5, 0.49, 0.25, 0.99, 2, 0.75, 0.1, 0.9, 1.5, 4, 0.33, 0.01)
_LAWS = ((0.5, 0.5), (0.5, 0.5), (0.875, 0.125), (0.125, 0.875), (0.75, 0.25), (0.25, 0.25, 0.5))
_LEVELS = (
    (0, 1),
    (0, 1),
    (0, 1),
    (0, 0.5, 1),
    (0, 0.25, 0.75, 1),
)  # where in its range a value may lie
_LARGEST = 4  # of the integers
_SCALAR_TRIES = 60
_ERRORS = (ArithmeticError, ValueError, KeyError, TypeError)


class Shape:
    """What the hypotheses say of the ranges of functions, and which constants bound something."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.unknowns = statement, variables(statement.term)
        self.scalar = [p for p in statement.facts if is_evaluable(p)]
        self.ranges: dict[Function, tuple[Term, Term]] = {}
        self.constants: dict[Term, Term] = {}  # each with the hypothesis that it bounds
        for fact in (p for p in statement.facts if p.op == "all"):
            parts = conjuncts(Opened.of(fact).goal)
            if (
                len(parts) == 2
                and all(p.op == "le" for p in parts)
                and parts[0].args[1].op == "app"
            ):
                self.ranges[parts[0].args[1].data] = parts[0].args[0], parts[1].args[1]
            elif (
                parts[0].op == "le"
                and parts[0].args[1] in self.unknowns
                and parts[0].args[1].sort == REAL
            ):
                self.constants[parts[0].args[1]] = fact
        sizes = (t.args[0] for t in subterms(statement.term) if t.op == "product")
        sized = (
            t.args[1] for t in subterms(statement.term) if t.op == "eq" and t.args[0].op == "size"
        )
        self.size = next(itertools.chain(sizes, sized), None)


class Instance:
    """Its tables are filled in as they are read."""

    def __init__(
        self, shape: Shape, rng: random.Random, effort: float, constant_loss: bool
    ) -> None:
        self._shape, self._rng, self._constant_loss = shape, rng, constant_loss
        self._largest = 2 if effort < 0.4 else 3 if effort < 0.85 else _LARGEST
        self._weights = rng.choice(_LAWS if self._largest < 3 else _LAWS[:-1])
        self._levels, self._rules = rng.choice(_LEVELS), rng.choice((1, 2, 2, 2, 3, 4))
        self._alike = rng.choice((0, 0, 0, 0, 0.5, 0.75))  # how much the rules have in common
        # Under remove-one stability the worst case has the shortened sample's rule half way.
        self._has_middle = WITHOUT in shape.statement.term.free and rng.random() < 0.7
        self._shared: dict[tuple[Any, ...], float] = {}
        self.values: dict[Term, Any] = {}
        self.tables: dict[Function, dict[tuple[Any, ...], Any]] = {}
        self.cache: dict[tuple[Any, ...], Any] = {}

    def value(self, term: Term) -> Any:
        return compiled(term)(self, ())

    def members(self, sort: Sort) -> Sequence[Any]:
        if sort == SAMPLE:
            size = int(self.value(self._shape.size)) if self._shape.size else 1
            return list(itertools.product(self.members(POINT), repeat=size))
        if sort == INTEGER:
            return range(1, self._largest + 1)
        if sort.kind != "set":
            raise NotCompiled(sort.describe())
        return range(len(self._weights) if sort == POINT else self._rules + self._has_middle)

    def apply(self, function: Function, arguments: tuple[Any, ...]) -> Any:
        table = self.tables.setdefault(function, {})
        if arguments not in table:
            table[arguments] = self._entry(function, arguments)
        return table[arguments]

    def _entry(self, function: Function, arguments: tuple[Any, ...]) -> Any:
        if function == WITHOUT:
            sample, i = arguments
            return (*sample[: i - 1], *sample[i:])
        ends = self._shape.ranges.get(function)
        lo, hi = map(self.value, ends) if ends else (-1, 1)
        if is_algorithm(function) and (in_order := tuple(sorted(arguments[0]))) != arguments[0]:
            return self.apply(function, (in_order,))  # papers often assume that order is ignored
        if function.result == INTEGER:
            return self._rng.randint(lo, hi)
        if is_algorithm(function) and self._has_middle:
            is_short = len(arguments[0]) < len(self.members(SAMPLE)[0])
            return self._rules if is_short else self._rng.randrange(self._rules)
        if function.result != REAL:
            return self._any(function.result)
        if self._constant_loss:
            return lo
        shared = self._shared.setdefault((function, arguments[-1]), self._rng.choice((0, 1)))
        is_middle = self._has_middle and arguments[0] == self._rules
        own = 0.5 if is_middle else self._rng.choice(self._levels)
        return lo + (hi - lo) * (self._alike * shared + (1 - self._alike) * own)

    def _any(self, sort: Sort) -> Any:
        if sort.kind == "law":
            return list(enumerate(self._weights))
        return self._rng.choice(_REALS if sort == REAL else self.members(sort))

    def meets_hypotheses(self) -> bool:
        """It chooses the numbers, and then makes each bounding constant tight."""
        shape = self._shape
        numbers = [x for x in shape.unknowns if x.sort.is_number]
        free = [p for p in shape.scalar if p.free.isdisjoint(shape.constants)]
        for _ in range(_SCALAR_TRIES):
            self.values = {x: self._any(x.sort) for x in numbers}
            if shape.size in self.values and self._rng.random() < 0.6:
                self.values[shape.size] = self._largest
            self.cache.clear()
            with suppress(*_ERRORS):
                if all(map(self.value, free)):
                    break
        self.values |= {x: self._any(x.sort) for x in shape.unknowns if not x.sort.is_number}
        for constant, fact in shape.constants.items():
            self.values[constant] = self._largest_under(fact, ())
        self.cache.clear()
        tight = shape.constants.values()  # these hold by the choice of their constants
        return all(self.value(p) for p in shape.statement.facts if p not in tight)

    def _largest_under(self, p: Term, bound: tuple[Any, ...]) -> float:
        if p.op == "all":
            return max(self._largest_under(p.args[0], (v, *bound)) for v in self.members(p.data))
        if p.op == "implies":
            return self._largest_under(p.args[1], bound) if compiled(p.args[0])(self, bound) else 0
        return max(0.0, float(compiled(p.args[0])(self, bound)))

    def model(self) -> Model:
        sets = {s for x in self._shape.statement.term.free for s in _sets_of(x)}
        values = {x: _exact(value, x.sort) for x, value in self.values.items()}
        tables = {
            f: {tuple(map(_exact, key, f.domain)): _exact(v, f.result) for key, v in table.items()}
            for f, table in self.tables.items()
        }
        return Model({sort: len(self.members(sort)) for sort in sorted(sets)}, values, tables)


def _sets_of(symbol: Term | Function) -> Iterator[Sort]:
    for sort in (symbol.sort,) if isinstance(symbol, Term) else (*symbol.domain, symbol.result):
        while sort.inner:
            sort = sort.inner
        if sort.kind == "set":
            yield sort


def _exact(value: Any, sort: Sort) -> Any:
    if sort.kind == "law":
        return FiniteLaw(tuple((z, _exact(p, REAL)) for z, p in value))
    if sort.kind == "sample":
        return FiniteSample(len(value), value)
    return Fraction(value).limit_denominator(10**6) if sort.is_number else value


def without_equations(statement: Statement) -> Statement:
    """With its value in place of each number that a hypothesis equates with something."""
    for p in statement.facts:
        for x, value in (p.args, p.args[::-1]) if p.op == "eq" else ():
            if x.op == "var" and x.sort == REAL and x not in value.free and value.sort.is_number:
                rest = tuple(substitute(q, {x: value}) for q in statement.facts if q is not p)
                return without_equations(Statement(rest, substitute(statement.goal, {x: value})))
    return statement


def draws(statement: Statement, count: int, *, constant_loss: bool = False) -> Iterator[Instance]:
    """The instances, among so many, that meet the hypotheses. The smallest come first."""
    shape, rng = Shape(statement), random.Random(count)
    for number in range(count):
        clock.remaining()
        instance = Instance(shape, rng, number / count, constant_loss)
        try:
            if not instance.meets_hypotheses():
                continue
        except _ERRORS:
            continue
        except NotCompiled:
            return
        yield instance


def holds(instance: Instance, p: Term) -> bool | None:
    try:
        return bool(instance.value(p))
    except (*_ERRORS, NotCompiled):
        return None


def find(statement: Statement, count: int) -> ModelWitness | None:
    statement = without_equations(statement)
    failing = (
        instance for instance in draws(statement, count) if holds(instance, statement.goal) is False
    )
    for instance in itertools.islice(failing, 5):
        with suppress(Unconfirmed):
            return ModelWitness(statement, "refuted", instance.model())
    return None
