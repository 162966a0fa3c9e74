"""What a step may use of fair signs, and of indices that are drawn uniformly."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from checker.papers.formulas.trees import name_of, symbol
from checker.papers.vectors.data import DataReader, applied
from checker.papers.vectors.declarations import Says
from checker.papers.vectors.problems import VectorHypothesis
from checker.papers.vectors.symbols import RUN, RUNS, TIME
from checker.prover.convexity.derived_facts import closed
from checker.prover.convexity.normal_form import canonical
from checker.trusted.terms import (
    INTEGER,
    ONE,
    REAL,
    Function,
    Lambda,
    Term,
    between,
    body_at,
    call,
    equal,
    expectation,
    indicator,
    replace,
    substitute,
    subterms,
    variable,
)


def of_chance(
    reader: DataReader, goal: Term, updates: Mapping[Function, Lambda]
) -> Iterator[VectorHypothesis]:
    for said in reader.scope.all(Says.SIGNS):
        i, j = variable("i#0", INTEGER), variable("j#0", INTEGER)
        a, b = (applied(name_of(symbol(said.key)), REAL, RUN, x) for x in (i, j))
        rule = equal(expectation(RUN, RUNS, a * b), indicator(equal(i, j)))
        yield VectorHypothesis(
            closed((i, j), rule), "the signs are fair and independent", said.offset
        )
    draw, other = reader.scope.latest(Says.DRAW), reader.scope.latest(Says.REPLACED)
    if draw is None or other is None or other.extra is None:
        return
    steps = subterms(*(update.body for update in updates.values()))
    drawn = [t for t in steps if t.op == "app" and t.name == draw.key]
    if len(drawn) != 1 or TIME not in drawn[0].free:
        return
    size, k = reader.size, reader.index(other.extra)
    upcoming = call(drawn[0].data, RUN, canonical(substitute(drawn[0].args[-1], {TIME: TIME + 1})))
    words = f"{draw.key} is uniform, and independent of the past"
    for present in dict.fromkeys((ONE, *_of_the_present(goal, updates))):
        chosen = expectation(RUN, RUNS, indicator(equal(upcoming, k)) * present)
        rule = equal(chosen, expectation(RUN, RUNS, present) / size)
        yield VectorHypothesis(closed((TIME,), rule), words, draw.offset)
    yield VectorHypothesis(between(1, k, size), "", -1, by_construction=False)


def _of_the_present(goal: Term, updates: Mapping[Function, Lambda]) -> Iterator[Term]:
    """What the goal averages, if it depends on the draws only through one step's iterates."""
    for mean in (t for t in subterms(goal) if t.op == "E" and t.args[0] is RUNS and not t.loose):
        body = body_at(mean, RUN)
        random = [t for t in subterms(body) if t.op == "app" and t.args[0] is RUN]
        if all(t.data in updates for t in random) and len({t.args[-1] for t in random}) == 1:
            yield replace(body, {t: call(t.data, RUN, TIME) for t in random})
