"""Proving that no constant saves a rate, by an example that grows with the constant.

The example's facts reduce the claim to a statement about numbers. Its parameters are then tried as
powers of a stage k, which is at least each constant.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import mpmath

from checker.claims.families import Candidate, candidates_for
from checker.claims.reductions import Reduction, reductions_of
from checker.claims.settings_index import SettingsIndex
from checker.prover import schedule
from checker.prover.averages import quantified_goals
from checker.prover.tactics import Stuck, detach, parts_of, together
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import BETA, DELTA
from checker.trusted.terms import (
    INTEGER,
    ONE,
    ZERO,
    SortError,
    Term,
    conjunction,
    exp,
    substitute,
    variables,
)
from checker.trusted.witnesses import cells_and_coins
from checker.trusted.witnesses.cells_and_coins import TOSSES
from checker.trusted.witnesses.rates import STAGE, RateWitness, with_constants
from checker.workers import clock

_LARGE = (STAGE**2, STAGE**4, STAGE**8)
_COUNTS = (*_LARGE, ONE)
_REALS = (ONE, *(1 / x for x in _LARGE), STAGE**2, ONE / 2)
_LEVELS = (ONE / 25, exp(-TOSSES) / 2)
_PROOFS = 3  # points that seem to serve, for one reduction

_OPERATIONS: dict[str, Any] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "pow": lambda a, b: a**b,
    "le": lambda a, b: a <= b or mpmath.almosteq(a, b, 1e-90, 0),
    "ge": lambda a, b: a >= b or mpmath.almosteq(a, b, 1e-90, 0),
    "eq": lambda a, b: mpmath.almosteq(a, b, 1e-90, 0),
    "lt": lambda a, b: a < b,
    "gt": lambda a, b: a > b,
    "not": lambda p: not p,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "implies": lambda p, q: q or not p,
    "true": lambda: True,
    "log2": lambda a: mpmath.log(a, 2),
    **{
        "abs": abs,
        "min": min,
        "max": max,
        "sqrt": mpmath.sqrt,
        "exp": mpmath.exp,
        "log": mpmath.log,
    },
}


class FalseRate(NamedTuple):
    witness: RateWitness
    candidate: Candidate
    chance: Term | None  # with which it breaks a tail bound, at least


def _value(term: Term, values: Mapping[Term, Any]) -> Any:
    """Floats would not do: a level such as exp(-k^4) is far too small for them."""
    if term.op == "num":
        return mpmath.mpf(term.data.numerator) / term.data.denominator
    if term in values:
        return values[term]
    return _OPERATIONS[term.op](*(_value(arg, values) for arg in term.args))


def _seems_to_serve(
    reduction: Reduction, point: Mapping[Term, Term], limits: Sequence[Term]
) -> bool:
    with suppress(ArithmeticError, KeyError, TypeError), mpmath.workdps(120):
        values = {x: mpmath.mpf(10**6) for x in variables(*limits)}
        values |= {x: _value(value, values) for x, value in point.items()}
        if all(_value(p, values) for p in reduction.conditions):
            return not any(_value(p, values) for p in reduction.corners)
    return False


def _settled(conditions: Sequence[Term], chosen: Sequence[Term]) -> dict[Term, Term]:
    """The parameters that an equation gives in terms of others."""
    found: dict[Term, Term] = {}
    for p in (p for p in conditions if p.op == "eq"):
        for x, value in (p.args, p.args[::-1]):
            is_open = x.op == "var" and x not in (*found, *chosen) and x.sort.accepts(value.sort)
            if is_open and x not in substitute(value, found).free:
                found[x] = value
                break
    return found


def _closed(point: dict[Term, Term]) -> dict[Term, Term]:
    for _ in point:
        point = {x: substitute(value, point) for x, value in point.items()}
    return point


def _points(
    reduction: Reduction, candidate: Candidate, limits: Sequence[Term]
) -> Iterator[dict[Term, Term]]:
    """First those in which the fewest parameters leave their plainest value."""
    trials = {
        trial.parameter: trial.values[: 1 if trial.is_range else 3] for trial in candidate.trials
    }
    fixed = _settled(reduction.conditions, [])
    options: dict[Term, Sequence[Term]] = {}
    for x in variables(*reduction.conditions, *reduction.corners):
        usual = _COUNTS if x.sort == INTEGER else (ZERO, *_REALS) if x is BETA else _REALS
        if x not in (*fixed, *variables(*limits)):
            options[x] = trials.get(x, _LEVELS if x is DELTA else usual)
    for count in range(4):
        for changed in itertools.combinations(options, count):
            choices = (values[1:] if x in changed else values[:1] for x, values in options.items())
            for values in itertools.product(*choices):
                clock.remaining()
                with suppress(SortError):
                    yield _closed(fixed | dict(zip(options, values, strict=True)))


def _witness(
    claim: Claim, candidate: Candidate, reduction: Reduction, point: dict[Term, Term]
) -> RateWitness:
    limits = [kernel.assume(p) for p in with_constants(claim)[1]]
    allowed = {substitute(p, point) for p in cells_and_coins.FACTS}

    @functools.cache
    def shown(p: Term) -> Theorem:
        if p.op == "and":
            return kernel.conjoin(tuple(map(shown, p.args)))
        return kernel.assume(p) if p in allowed else quantified_goals.prove_goal(limits, p)

    general = reduction.proof()
    mentioned = variables(general.conclusion, *sorted(general.hypotheses, key=lambda p: p.key))
    theorem = kernel.instantiate(general, tuple((x, point[x]) for x in mentioned if x in point), ())
    for p in sorted(theorem.hypotheses, key=lambda p: p.key):
        theorem = detach(kernel.discharge(theorem, p), shown(p))
    fits = shown(substitute(conjunction(cells_and_coins.CONDITIONS), point))
    return RateWitness(claim, candidate.example, point, fits, together(parts_of(theorem)))


def false_rate(claim: Claim, index: SettingsIndex) -> FalseRate | None:
    general, limits = with_constants(claim)
    for candidate in candidates_for(general, index):
        for reduction in reductions_of(general, candidate):
            with suppress(clock.OutOfTime), schedule.FALSE_RATE.limit():
                points = _points(reduction, candidate, limits)
                likely = (point for point in points if _seems_to_serve(reduction, point, limits))
                for point in itertools.islice(likely, _PROOFS):
                    with suppress(Stuck, RuleError, SortError, Unconfirmed):
                        witness = _witness(claim, candidate, reduction, point)
                        chance = reduction.chance and substitute(reduction.chance, point)
                        return FalseRate(witness, candidate, chance)
            clock.remaining()
    return None
