"""Witnesses for statements about sequences and vectors: a few values, or a few coordinates.

The integers are fixed, and the statement is written out with a variable for each value. A witness
for that statement about numbers then fills in the sequences and the vectors.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from checker.prover import polynomials, schedule
from checker.prover.averages import quantified_goals
from checker.prover.counterexamples import point_witnesses
from checker.prover.goal_forms import is_evaluable
from checker.prover.scalars import methods
from checker.prover.scalars.analytic.floats import Table, points_meeting
from checker.prover.scalars.analytic.rational_functions import product
from checker.prover.scalars.trial_points import Sample, sampler_for
from checker.prover.tactics import Stuck, assumed
from checker.trusted.evaluation import Evaluator
from checker.trusted.intervals.arithmetic import Imprecise
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import (
    BOOL,
    FALSE,
    INTEGER,
    REAL,
    TRUE,
    ZERO,
    Function,
    Lambda,
    SortError,
    Term,
    apply,
    body_at,
    call,
    conjunction,
    conjuncts,
    equal,
    functions_in,
    make,
    number,
    sqrt,
    substitute,
    subterms,
    variable,
    variables,
)
from checker.trusted.witnesses.models import FiniteSample, Model, ModelWitness
from checker.trusted.witnesses.points import PointWitness, at_point, quantified_facts
from checker.workers import clock

_SIZES = (1, 2, 3, 0, 5, 10, 25)
_FAR = (-(10**6), 10**3, 10**6)
_MAX_TERMS = 40


def applies_to(statement: Statement) -> bool:
    """Whether it speaks of nothing but numbers, vectors, and sequences of numbers."""
    plain = (
        t.sort.is_number or t.sort.is_vector or t.sort == BOOL for t in subterms(statement.term)
    )
    functions = functions_in(statement.term)
    return all(plain) and all(f.result == REAL and set(f.domain) == {INTEGER} for f in functions)


class _WrittenOut:
    """A sequence keeps one value before the indices that the goal reads, and one after them."""

    def __init__(self, statement: Statement, integers: dict[Term, Term], dimension: int) -> None:
        self.original, self.integers, self.dimension = statement, integers, dimension
        self.cells: dict[tuple[Function, tuple[int, ...]], Term] = {}
        self.vectors: dict[Term, list[Term]] = {}
        self.window: tuple[int, int] | None = None
        facts = [substitute(p, integers) for p in statement.facts]
        goal = self.term(substitute(statement.goal, integers))
        plain = [self.term(p) for p in facts if p.op != "all"]
        read = [k for _, key in self.cells for k in key] or [1]
        self.window = min(read) - 1, max(read) + 1
        general = [self.term(p) for p in facts if p.op == "all"]
        self.statement = Statement(
            tuple(dict.fromkeys(conjuncts(conjunction([*plain, *general])))), goal
        )

    def term(self, term: Term) -> Term:
        clock.remaining()
        op, args = term.op, term.args
        if is_evaluable(term):
            if term.sort == BOOL and not term.free:
                return TRUE if Evaluator({}, 64).holds(term) else FALSE
            return term
        if op == "app":
            return self._cell(term.data, tuple(map(_whole, args)))
        if op in ("sum", "prod"):
            indices = range(_whole(args[0]), _whole(args[1]) + 1)
            if len(indices) > _MAX_TERMS:
                raise Imprecise("a sum is too long to write out")
            parts = [self.term(body_at(term, number(i))) for i in indices]
            return polynomials.total(parts) if op == "sum" else product(parts)
        if op == "all" and term.data == INTEGER and self.window:
            near = range(self.window[0] - 2, self.window[1] + 3)
            return conjunction(self.term(body_at(term, number(i))) for i in (*near, *_FAR))
        if op == "implies" and (guard := self.term(args[0])) in (TRUE, FALSE):
            return self.term(args[1]) if guard is TRUE else TRUE
        if any(arg.sort.is_vector for arg in args):
            return self._of_vectors(term)
        if not args or any(arg.loose for arg in args):
            raise Imprecise("the statement cannot be written out")
        return make(op, tuple(map(self.term, args)), term.data)

    def _cell(self, sequence: Function, key: tuple[int, ...]) -> Term:
        if self.window:
            key = tuple(min(max(k, self.window[0]), self.window[1]) for k in key)
        return self.cells.setdefault((sequence, key), variable(f"value#{len(self.cells)}"))

    def _of_vectors(self, term: Term) -> Term:
        if term.op == "size":
            return number(self.dimension)
        if term.op == "index":
            position = _whole(term.args[1])
            if not 1 <= position <= self.dimension:
                raise Imprecise("the dimension is too small")
            return self._coordinates(term.args[0])[position - 1]
        pairs = list(
            zip(self._coordinates(term.args[0]), self._coordinates(term.args[-1]), strict=True)
        )
        if term.op in ("eq", "ne"):
            same = conjunction(equal(a, b) for a, b in pairs)
            return same if term.op == "eq" else apply("not", same)
        if term.op == "norm" and self.dimension == 1:
            return apply("abs", pairs[0][0])
        inner = polynomials.total(a * b for a, b in pairs)
        return sqrt(inner) if term.op == "norm" else inner

    def _coordinates(self, vector: Term) -> list[Term]:
        if vector.op == "var":
            names = [f"{vector.name}#{j}" for j in range(self.dimension)]
            return self.vectors.setdefault(vector, list(map(variable, names)))
        if vector.op == "zeros":
            return [ZERO] * self.dimension
        operation = vector.op.removeprefix("vector_")
        if operation not in ("add", "sub", "neg", "mul", "div"):
            raise Imprecise("a vector cannot be written out")
        columns = [
            self._coordinates(arg) if arg.sort.is_vector else [self.term(arg)] * self.dimension
            for arg in vector.args
        ]
        return [apply(operation, *row) for row in zip(*columns, strict=True)]

    def filled_in(
        self, verdict: str, values: dict[Term, Term]
    ) -> PointWitness | ModelWitness | None:
        values = {**self.integers, **values}
        numbers = {
            x: values.get(x, ZERO) for x in variables(self.original.term) if x.sort.is_number
        }
        tables: dict[Function, dict[tuple[int, ...], Term]] = {
            f: {} for f in functions_in(self.original.term)
        }
        for (sequence, key), cell in sorted(self.cells.items(), key=lambda item: item[0][1]):
            tables[sequence][key] = values.get(cell, ZERO)
        if not self.vectors:
            return confirmed(
                self.original, verdict, numbers | dict(map(_as_formula, tables.items()))
            )
        exact: dict[Term, object] = {x: _fraction(value) for x, value in numbers.items()}
        for u, coordinates in self.vectors.items():
            exact[u] = FiniteSample(
                self.dimension, tuple(_fraction(values.get(x, ZERO)) for x in coordinates)
            )
        entries = {
            f: {tuple(map(Fraction, key)): _fraction(v) for key, v in table.items()}
            for f, table in tables.items()
        }
        return ModelWitness(self.original, verdict, Model({}, exact, entries))


def _whole(term: Term) -> int:
    return Evaluator({}, 64).integer(term)


def _fraction(term: Term) -> Fraction:
    value = Evaluator({}, 64).value(term)
    if not isinstance(value, Fraction):
        raise Imprecise("a coordinate is not rational")
    return value


def _head(sequence: Function) -> Term:
    names = "t" if len(sequence.domain) == 1 else "ijklmn"
    return call(sequence, *(variable(name, INTEGER) for name in names[: len(sequence.domain)]))


def _as_formula(entry: tuple[Function, dict[tuple[int, ...], Term]]) -> tuple[Term, Term]:
    """a(t), and `2 if t <= 1 else 3`: the table, continued by its first and last values."""
    sequence, table = entry
    head = _head(sequence)

    def by_index(rows: dict[tuple[int, ...], Term], position: int) -> Term:
        if position == len(head.args) or not rows:
            return next(iter(rows.values()), ZERO)
        groups = itertools.groupby(rows.items(), key=lambda row: row[0][position])
        *earlier, (_, last) = [(k, by_index(dict(group), position + 1)) for k, group in groups]
        formula, following = last, last
        for k, value in reversed(earlier):
            if value is not following:
                formula, following = apply("if", head.args[position] <= k, value, formula), value
        return formula

    return head, by_index(table, 0)


def confirmed(statement: Statement, verdict: str, point: dict[Term, Term]) -> PointWitness:
    """What is assumed of every index takes a proof. The rest is evaluated."""
    general = at_point(point, quantified_facts(statement))
    theorem = None if general is TRUE else quantified_goals.solve([], general, methods.Depth.FAIR)
    return PointWitness(statement, verdict, point, theorem)


def _scalar_witness(statement: Statement, verdict: str, *, thorough: bool) -> PointWitness | None:
    if verdict == "undefined" or not statement.term.free:
        return point_witnesses.by_sampling(statement, verdict, 12)
    points = points_meeting(statement.assumptions, variables(statement.term))
    truths = Table(points).truths(statement.goal, lenient=True)
    for point in itertools.islice(
        (p for p, true in zip(points, truths, strict=True) if true is False), 3
    ):
        short: Sample = {x: Fraction(f"{value:.4g}") for x, value in point.items()}
        completed = sampler_for(statement).complete(short)
        if completed and (found := point_witnesses.from_sample(statement, verdict, completed)):
            return found
    if not thorough:
        return None
    try:
        methods.prove(assumed(statement.assumptions), statement.goal, methods.Depth.EASY)
    except Stuck as stuck:
        found = point_witnesses.from_hints(statement, verdict, stuck.hints)
        return found or point_witnesses.by_sampling(statement, verdict, 60)
    return None


def _small_cases(
    statement: Statement, sizes: tuple[int, ...]
) -> Iterator[tuple[dict[Term, Term], int]]:
    """Values for the integers that meet the assumptions about them, and a dimension."""
    integers = [x for x in variables(statement.term) if x.sort == INTEGER]
    own = conjunction(p for p in statement.facts if p.free <= set(integers) and is_evaluable(p))
    dimensions = (1, 2, 3) if any(x.sort.is_vector for x in variables(statement.term)) else (1,)
    choices = itertools.islice(itertools.product(sizes, repeat=len(integers)), 2000)
    for choice in sorted(choices, key=lambda choice: sum(map(sizes.index, choice))):
        values = dict(zip(integers, map(Fraction, choice), strict=True))
        with suppress(ArithmeticError):
            if Evaluator(values, 64).holds(own):
                yield from (({x: number(v) for x, v in values.items()}, d) for d in dimensions)


def _with_constant_sequences(statement: Statement, verdict: str) -> PointWitness | None:
    """Here the sums may be long."""
    sequences = functions_in(statement.term)
    constants = {_head(f): variable(f"value#{k}") for k, f in enumerate(sequences)}
    at = functools.partial(
        substitute, values={}, functions={a.data: Lambda(a.args, x) for a, x in constants.items()}
    )
    ends = [number(k) for k in (1, 2, 10, 1000)]
    facts = [
        body_at(p, end) if p.op == "all" and p.data == INTEGER else p
        for p in map(at, statement.facts)
        for end in ends
    ]
    scalar = Statement(tuple(dict.fromkeys(conjuncts(conjunction(facts)))), at(statement.goal))
    found = point_witnesses.by_sampling(scalar, verdict, 200) if is_evaluable(scalar.term) else None
    if found is None:
        return None
    values = {x: v for x, v in found.point.items() if isinstance(v, Term)}
    point = {x: values.get(x, ZERO) for x in variables(statement.term)}
    return confirmed(
        statement, verdict, point | {a: values.get(x, ZERO) for a, x in constants.items()}
    )


def find(
    statement: Statement, verdict: str, *, thorough: bool
) -> PointWitness | ModelWitness | None:
    failures = (ArithmeticError, SortError, Stuck, Unconfirmed)
    if thorough and functions_in(statement.term):
        with suppress(*failures, clock.OutOfTime), schedule.CONSTANT_SEQUENCES.limit():
            if long := _with_constant_sequences(statement, verdict):
                return long
    cases = _small_cases(statement, _SIZES if thorough else _SIZES[:-2])
    for integers, dimension in itertools.islice(cases, 30 if thorough else 6):
        with suppress(*failures):
            written = _WrittenOut(statement, integers, dimension)
            small = len(written.cells) <= 8
            found = _scalar_witness(written.statement, verdict, thorough=thorough and small)
            if found is not None:
                values = {x: v for x, v in found.point.items() if isinstance(v, Term)}
                return written.filled_in(verdict, values)
    return None
