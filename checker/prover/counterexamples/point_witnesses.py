"""From a suspicious point to a confirmed witness, shrunk to the simplest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from checker.prover import schedule
from checker.prover.averages import quantified_goals
from checker.prover.goal_forms import has_sums, without_not
from checker.prover.scalars import methods
from checker.prover.scalars.numeric_checks import look
from checker.prover.scalars.refinement import point_near
from checker.prover.scalars.trial_points import SIMPLE, Sample, Sampler, as_term, sampler_for
from checker.prover.tactics import Stuck, assumed
from checker.trusted.evaluation import refining
from checker.trusted.intervals.arithmetic import bits
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.kernel.solvers import Hint
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import FALSE, INTEGER, Term, variables
from checker.trusted.witnesses.points import (
    Point,
    PointWitness,
    Root,
    at_point,
    failure,
    outcome_at,
)
from checker.workers import clock

_ROOT_MARGIN = Fraction(1, 10**12)


def confirm(statement: Statement, verdict: str, point: Point) -> PointWitness | None:
    """By intervals if they can tell, and else by a proof."""
    long_sums = has_sums(statement.term)
    precisions = (64,) if long_sums else (64, 256, 1024)
    with suppress(Unconfirmed):
        with suppress(ArithmeticError):
            found = refining(lambda p: outcome_at(statement, point, p), precisions)
            return PointWitness(statement, verdict, point) if found == verdict else None
        with suppress(Stuck, clock.OutOfTime), schedule.WITNESS_BY_PROOF.limit():
            proof = quantified_goals.solve([], at_point(point, failure(statement, verdict)))
            return PointWitness(statement, verdict, point, proof)
    return None


def _complexity(value: Fraction) -> tuple[int, int]:
    if value in SIMPLE:
        return 0, SIMPLE.index(value)
    digits = len(str(Decimal(value.numerator * value.denominator)).strip("-0"))
    return digits, bits(value)


def _simpler(value: Fraction) -> Iterator[Fraction]:
    yield from SIMPLE
    if not value:
        return
    decade = Decimal(round_down(abs(value), 1)).adjusted()
    steps = sorted(
        {k for k in (*range(8), *(abs(decade) * j // 8 for j in range(10))) if k <= abs(decade) + 1}
    )
    for k in steps:
        yield (1 if value > 0 else -1) * Fraction(10) ** (k if decade >= 0 else -k)
    yield value.limit_denominator(12)
    for digits in (1, 2, 3, 4, 6, 9, 13, 20):
        yield Fraction(Decimal(round_down(value, digits)))
        yield Fraction(Decimal(round_up(value, digits)))


def simpler_values(x: Term, value: Fraction | Term) -> list[Fraction]:
    """What to try for x in place of the value, the simplest first."""
    if isinstance(value, Term):
        return []
    options = (q for q in dict.fromkeys(_simpler(value)) if x.sort != INTEGER or q.denominator == 1)
    return [q for q in options if _complexity(q) < _complexity(value)]


def _shrunk(statement: Statement, verdict: str, point: Sample, sampler: Sampler) -> Sample:
    with suppress(clock.OutOfTime), schedule.SIMPLER_WITNESS.limit():
        for x in [*point, *point]:
            for value in simpler_values(x, point[x]):
                # A value that was solved for is solved for again, lest formulas nest.
                chosen = {y: v for y, v in point.items() if not isinstance(v, Term)}
                trial = sampler.complete({**chosen, x: value})
                if trial is not None and trial != point and _suspect(statement, trial) == verdict:
                    point = trial
                    break
    return point


def _suspect(statement: Statement, point: Sample) -> str:
    """As `look`, but taking on trust the equations that were solved for an irrational value."""
    if any(isinstance(value, Term) for value in point.values()):
        kept = [
            p
            for p in statement.assumptions
            if p.op != "eq" or look(Statement((), p), point) != "unclear"
        ]
        differ = without_not(statement.goal).op == "ne"
        solved = differ and look(Statement((), statement.goal), point) == "unclear"
        statement = Statement(tuple(kept), FALSE if solved else statement.goal)
    return look(statement, point)


def from_sample(statement: Statement, verdict: str, point: Sample) -> PointWitness | None:
    simplest = _shrunk(statement, verdict, point, sampler_for(statement))
    for candidate in [simplest] + [point] * (simplest != point):
        if witness := confirm(statement, verdict, {x: as_term(v) for x, v in candidate.items()}):
            return witness
    return None


def near(statement: Statement, verdict: str, values: Sample) -> PointWitness | None:
    """A witness with these values, and whatever it takes for the other variables."""
    sampler = sampler_for(statement)
    for attempt in range(1 if values.keys() >= set(sampler.unknowns) else 20):
        point = sampler.complete(values, simple=attempt < 8)
        if point is not None and _suspect(statement, point) == verdict:
            return confirm(statement, verdict, {x: as_term(value) for x, value in point.items()})
    return None


def by_sampling(
    statement: Statement, verdict: str, tries: int, seed: int = 0
) -> PointWitness | None:
    sampler = sampler_for(statement, seed)
    if has_sums(statement.term):
        tries = min(tries, 20 + tries // 10)  # each point is slow
    elif tries > 500:
        sampler.decades = 2000
    for point in sampler.draws(tries):
        if _suspect(statement, point) == verdict and (
            found := from_sample(statement, verdict, point)
        ):
            return found
    return None


def _with_the_rest(statement: Statement, hints: Mapping[Term, Hint]) -> Mapping[Term, Hint]:
    """The proof search leaves out the assumptions that share no variable with the goal."""
    apart = [p for p in statement.assumptions if p.free and p.free.isdisjoint(hints)]
    try:
        if apart:
            methods.prove(assumed(apart), FALSE, methods.Depth.EASY)
    except Stuck as stuck:
        return {**stuck.hints, **hints}
    return hints


def from_hints(
    statement: Statement, verdict: str, hints: Mapping[Term, Hint]
) -> PointWitness | None:
    """Try z3's model: rounded to fractions, and then with its algebraic numbers as they are."""
    unknowns, hints = variables(statement.term), _with_the_rest(statement, hints)
    near: Sample = {**point_near(hints, unknowns)}
    for point in (near, sampler_for(statement).complete(near)):
        suspicious = point is not None and _suspect(statement, point) == verdict
        if point is not None and suspicious and (found := from_sample(statement, verdict, point)):
            return found
    exact: dict[Term, Term | Root] = {x: as_term(value) for x, value in near.items()}
    for x in unknowns:
        if x in hints and hints[x].polynomial and x.sort != INTEGER:
            middle = Fraction(round(hints[x].near / _ROOT_MARGIN)) * _ROOT_MARGIN
            exact[x] = Root(hints[x].polynomial, middle - _ROOT_MARGIN, middle + _ROOT_MARGIN)
    return confirm(statement, verdict, exact) if hints else None
