"""Searching small finite models for one that meets the assumptions and breaks the goal.

The sets, the integers and the distributions are fixed, the statement is written out over them, and
z3 fills in the tables of the real functions.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from checker.prover import schedule
from checker.prover.counterexamples import point_witnesses
from checker.prover.counterexamples.grounding import Grounding
from checker.prover.goal_forms import is_evaluable
from checker.prover.scalars import methods
from checker.prover.scalars.trial_points import Sampler
from checker.prover.tactics import Stuck, ask, assumed
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator, Undefined
from checker.trusted.kernel import NotDecided
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import (
    BINDERS,
    FALSE,
    INTEGER,
    REAL,
    VECTOR,
    Function,
    Sort,
    Term,
    functions_in,
    make,
    number,
    subterms,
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

# Two equally likely points hide too much, so the weights are skewed.
_WEIGHTS = [(1, 1), (3, 1), (1, 1, 1), (1, 2, 7)]
# z3 is not asked for a variable under one of these operations: it gets its value beforehand.
_NEED_VALUES = ("exp", "log", "log2", "sqrt", "app", "cosh", "sinh", "tanh", "kl", "coin", "signs")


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
    numbered = enumerate(itertools.islice(keys, 64), 1)
    return {key: _fixed_value(function.result, weights, turn, 1) for turn, key in numbered}


def _size_for(symbol: Term | Function, statement: Statement, values: Mapping[Term, Any]) -> int:
    """The size that the assumptions give a sample or a function's values, or else a small one."""
    integers = {x: value for x, value in values.items() if x.sort == INTEGER}
    for p in subterms(*statement.facts):
        sample = p.args[0].args[0] if p.op == "eq" and p.args[0].op == "size" else None
        if sample is not None and symbol in (sample, sample.data) and not p.args[1].loose:
            with suppress(ArithmeticError):
                return max(0, min(Evaluator(integers, 64).integer(p.args[1]), 50))
    sort = symbol.result if isinstance(symbol, Function) else symbol.sort
    return 2 if sort == VECTOR else max(0, int(next(iter(integers.values()), 1)))


def _fixed_value(sort: Sort, weights: tuple[int, ...], turn: int, size: int) -> Any:
    """Each variable has its own turn, so that they differ."""
    if sort.kind == "set":
        return turn % 2
    if sort.kind == "sample":
        turns = [0] * size if sort.element.kind == "set" else range(turn, turn + size)
        return FiniteSample(
            size, tuple(_fixed_value(sort.element, weights, k, size) for k in turns)
        )
    if sort.kind != "law":
        return Fraction(1 + turn % 3) if sort.is_number else False
    outcomes = _law(weights, turn).outcomes
    if sort.element.kind == "set":
        return FiniteLaw(outcomes)
    return FiniteLaw(tuple((_fixed_value(sort.element, weights, z, size), p) for z, p in outcomes))


def _skeletons(statement: Statement) -> Iterator[tuple[Model, list[Term]]]:
    """Models without their tables, the smallest first, each with its open variables."""
    nodes, unknowns = list(subterms(statement.term)), variables(statement.term)
    sets = {s for t in nodes for s in _sets_of(t.data if t.op in BINDERS else t.sort)}
    integers = [x for x in unknowns if x.sort == INTEGER]
    curved = {x for t in nodes if t.op in _NEED_VALUES for x in t.free}
    fixed_things = [
        x for x in unknowns if not x.sort.is_number and (x.sort != VECTOR or x in curved)
    ]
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
            for weights in _WEIGHTS if sets or fixed_things else _WEIGHTS[:1]:
                values: dict[Term, Any] = {
                    x: v for x, v in point.items() if x in curved or x in whole
                }
                for turn, x in enumerate(fixed_things):
                    size = _size_for(x, statement, whole)
                    values[x] = _fixed_value(x.sort, weights, turn, size)
                laws = [f for f in functions_in(statement.term) if f.result.kind == "law"]
                tables = {f: _table_of_laws(f, weights) for f in laws}
                model = Model(dict.fromkeys(sorted(sets), len(weights)), values, dict(tables))
                yield model, [x for x in unknowns if x not in values]


def _filled_in(statement: Statement, verdict: str, model: Model, open_: list[Term]) -> Model | None:
    grounding = Grounding(model, open_, lambda symbol: _size_for(symbol, statement, model.values))
    at = ModelEvaluator(model, model.values, 64)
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
        return grounding.filled_in({x: hint.near for x, hint in failure.answer.hints.items()})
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
