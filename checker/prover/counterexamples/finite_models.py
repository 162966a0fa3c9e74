"""Searching small finite models for one that meets the assumptions and breaks the goal.

The sets, the integers and the distributions are fixed, the statement is written out over them, and
z3 fills in the tables of the real functions.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from checker.prover import polynomials, schedule
from checker.prover.counterexamples import point_witnesses
from checker.prover.goal_forms import is_evaluable, one_sided
from checker.prover.scalars import methods
from checker.prover.scalars.trial_points import Sampler
from checker.prover.tactics import Stuck, ask, assumed
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator, Undefined
from checker.trusted.intervals.arithmetic import Imprecise, lower
from checker.trusted.kernel import NotDecided
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import (
    BINDERS,
    BOOL,
    FALSE,
    INTEGER,
    ORDERINGS,
    REAL,
    TRUE,
    Function,
    Sort,
    Term,
    body_at,
    conjunction,
    functions_in,
    make,
    number,
    subterms,
    unused_variable,
    variable,
    variables,
)
from checker.trusted.witnesses.models import (
    FiniteLaw,
    FiniteSample,
    Model,
    ModelEvaluator,
    ModelWitness,
)
from checker.trusted.witnesses.points import PointWitness
from checker.workers import clock

# Two equally likely points hide too much, so the weights are skewed.
_WEIGHTS = [(1, 1), (3, 1), (1, 1, 1), (1, 2, 7)]


class _Grounding:
    """Writes a term out over a model whose real functions and some real variables are open."""

    def __init__(self, model: Model, open_variables: list[Term]) -> None:
        self.model, self.open = model, frozenset(open_variables)
        self.cells: dict[tuple[Function, tuple[Any, ...]], Term] = {}

    def term(self, term: Term, at: ModelEvaluator) -> Term:
        clock.remaining()
        if not any(
            x in self.open or (isinstance(x, Function) and x.result == REAL) for x in term.free
        ):
            value = at.value(term)
            return (TRUE if value else FALSE) if term.sort == BOOL else number(lower(value))
        if term.op == "var":
            return term
        if term.op == "app":
            key = term.data, tuple(map(at.value, term.args))
            return self.cells.setdefault(key, variable(f"cell#{len(self.cells)}"))
        if term.op in BINDERS:
            return self._binder(term, at)
        if term.op in ("implies", "if") and (test := self.term(term.args[0], at)) in (TRUE, FALSE):
            return (
                self.term(term.args[1 if test is TRUE else 2], at)
                if test is TRUE or term.op == "if"
                else TRUE
            )
        written = make(term.op, tuple(self.term(arg, at) for arg in term.args), term.data)
        # Without abs, the assumptions are a linear program, which z3 solves at once.
        return conjunction(one_sided(written)) if term.op in ORDERINGS else written

    def _binder(self, term: Term, at: ModelEvaluator) -> Term:
        x = unused_variable(term.data, term, *at.point)
        body = body_at(term, x)
        if term.op == "all":
            return conjunction(
                dict.fromkeys(self.term(body, at.at(x, v)) for v in at.range_of(x, body))
            )
        if term.op == "E":
            return polynomials.total(
                p * self.term(body, at.at(x, z)) for z, p in at.value(term.args[0]).outcomes
            )
        if term.op != "sum":
            raise Imprecise("only sums, expectations and quantifiers are written out")
        indices = range(at.integer(term.args[0]), at.integer(term.args[1]) + 1)
        if len(indices) > 50:
            raise Imprecise("a sum is too long to write out")
        return polynomials.total(self.term(body, at.at(x, Fraction(i))) for i in indices)


def _sets_of(sort: Sort) -> Iterator[Sort]:
    yield from _sets_of(sort.inner) if sort.inner else [sort] * (sort.kind == "set")


def _law(weights: tuple[int, ...], turn: int) -> FiniteLaw:
    turned = [weights[(z + turn) % len(weights)] for z in range(len(weights))]
    return FiniteLaw(tuple((z, Fraction(w, sum(weights))) for z, w in enumerate(turned)))


def _small_values(sort: Sort, points: int) -> list[Any]:
    if sort.kind == "set":
        return list(range(points))
    if sort.kind == "sample":
        entries = _small_values(sort.element, points)
        return [FiniteSample(n, s) for n in (1, 2) for s in itertools.product(entries, repeat=n)]
    return [Fraction(k) for k in (1, 2, 3)] if sort.is_number else []


def _table_of_laws(function: Function, weights: tuple[int, ...]) -> dict[tuple[Any, ...], Any]:
    """Neighbouring arguments get different laws."""
    keys = itertools.product(*(_small_values(sort, len(weights)) for sort in function.domain))
    return {key: _law(weights, turn) for turn, key in enumerate(itertools.islice(keys, 64), 1)}


def _size_for(sample: Term, statement: Statement, integers: dict[Term, Fraction]) -> int:
    """The size that the assumptions give the sample, or else a small one."""
    for p in statement.facts:
        if p.op == "eq" and p.args[0].op == "size" and p.args[0].args[0] is sample:
            with suppress(ArithmeticError):
                return min(Evaluator(integers, 64).integer(p.args[1]), 50)
    return int(next(iter(integers.values()), 1))


def _skeletons(statement: Statement) -> Iterator[tuple[Model, list[Term]]]:
    """Models without their tables, the smallest first, each with its open variables."""
    nodes, unknowns = list(subterms(statement.term)), variables(statement.term)
    sets = {s for t in nodes for s in _sets_of(t.data if t.op in BINDERS else t.sort)}
    integers = [x for x in unknowns if x.sort == INTEGER]
    curved = {x for t in nodes if t.op in ("exp", "log", "log2", "sqrt") for x in t.free}
    reals = [x for x in unknowns if x.sort == REAL]
    scalar = [p for p in statement.assumptions if is_evaluable(p)]
    choices = sorted(
        itertools.islice(itertools.product((1, 2, 3, 0, -1), repeat=len(integers)), 625),
        key=lambda c: sum(k if k > 0 else 4 - k for k in c),
    )
    for choice in choices:
        whole = dict(zip(integers, map(Fraction, choice), strict=True))
        fixed = [make("eq", (x, number(v))) for x, v in whole.items()]
        points = Sampler([*scalar, *fixed], [*integers, *reals]).draws(12)
        for point in itertools.islice(points, 3 if curved.intersection(reals) else 1):
            for weights in _WEIGHTS if sets else _WEIGHTS[:1]:
                values: dict[Term, Any] = {
                    x: v for x, v in point.items() if x in curved or x in whole
                }
                for turn, x in enumerate(x for x in unknowns if not x.sort.is_number):
                    size = _size_for(x, statement, whole)
                    if x.sort.kind == "law":
                        values[x] = _law(weights, turn)
                    else:
                        values[x] = (
                            turn % 2 if x.sort.kind == "set" else FiniteSample(size, (0,) * size)
                        )
                laws = [f for f in functions_in(statement.term) if f.result.kind == "law"]
                tables = {f: _table_of_laws(f, weights) for f in laws}
                model = Model(dict.fromkeys(sorted(sets), len(weights)), values, dict(tables))
                yield model, [x for x in reals if x not in values]


def _filled_in(statement: Statement, verdict: str, model: Model, open_: list[Term]) -> Model | None:
    grounding, at = _Grounding(model, open_), ModelEvaluator(model, model.values, 64)
    premises = [kernel.assume(grounding.term(p, at)) for p in statement.assumptions]
    try:
        goal = grounding.term(statement.goal, at)
    except Undefined:
        goal = FALSE
    if verdict == "undefined" and goal is not FALSE:
        goal = defined(goal)
    try:
        ask(premises, goal, "products", schedule.FINITE_MODEL)
    except NotDecided as failure:
        if failure.answer.status != "sat":
            return None
        found = {x: hint.near for x, hint in failure.answer.hints.items()}
        tables: dict[Function, dict[tuple[Any, ...], Any]] = {}
        for (function, key), cell in grounding.cells.items():
            tables.setdefault(function, {})[key] = found.get(cell, Fraction(0))
        values = {**model.values, **{x: found.get(x, Fraction(0)) for x in open_}}
        return Model(model.sizes, values, {**model.tables, **tables})
    return None


def _scalar_witness(statement: Statement, verdict: str) -> PointWitness | None:
    if witness := point_witnesses.by_sampling(statement, verdict, 60):
        return witness
    try:
        goal = statement.goal if verdict == "refuted" else defined(statement.goal)
        methods.prove(assumed(statement.assumptions), goal, methods.Depth.EASY)
    except Stuck as stuck:
        return point_witnesses.from_hints(statement, verdict, stuck.hints)
    return None


def find(statement: Statement, verdict: str) -> PointWitness | ModelWitness | None:
    """A confirmed point or model at which the statement is `refuted`, or `undefined`."""
    if is_evaluable(statement.term):
        return _scalar_witness(statement, verdict)
    for model, open_ in itertools.islice(_skeletons(statement), 60):
        with suppress(ArithmeticError, Unconfirmed):
            if filled := _filled_in(statement, verdict, model, open_):
                return ModelWitness(statement, verdict, filled)
    return None
