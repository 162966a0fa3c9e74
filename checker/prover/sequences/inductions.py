"""Induction on the length of a sum or product, on the index of a sequence, or under a factorial."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from checker.prover import polynomials
from checker.prover.goal_forms import conclusions, discrete_atoms
from checker.prover.induction import induct, lower_bounds
from checker.prover.scalars.analytic.regions import Implausible
from checker.prover.sequences import ground_goals
from checker.prover.sequences.unrolling import SERIES, distance, index
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    fresh,
    linearly,
    rewritten,
    rewritten_from,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    Lambda,
    Term,
    body_at,
    disjunction,
    equal,
    implies,
    replace,
    substitute,
    variables,
)

_MAX_FIRST_CASES = 3


def up_to_end(
    facts: Facts, claim: Lambda, start: Term, end: Term, step: Prove = ground_goals.prove
) -> Theorem:
    """start <= end implies claim(end). The facts hold throughout, so they may mention the end."""
    (k,) = claim.parameters
    reached, before = k + 1 <= end, implies(k <= end, claim.body)
    within = [kernel.assume(start <= k), kernel.assume(reached)]
    earlier = detach(kernel.assume(before), linearly(within, k <= end))
    onward = kernel.discharge(step([*facts, *within, earlier], claim(k + 1)), reached)
    first = ground_goals.with_neighbours([*facts, kernel.assume(start <= end)], claim(start))
    law = induct(Lambda((k,), before), kernel.discharge(first, start <= end), start, onward)
    last = detach(kernel.specialise(law, end), kernel.assume(start <= end))
    return kernel.discharge(detach(last, linearly([], end <= end)), start <= end)


def _counters(goal: Term) -> list[Term]:
    """The integer variables that say how far a sum, a product or a sequence has got."""
    atoms = discrete_atoms(goal)
    places = [atom.args[1] for atom in atoms if atom.op in SERIES]
    places += [arg for atom in atoms if atom.op not in SERIES for arg in atom.args]
    return [x for x in variables(*places) if x.sort == INTEGER]


def _boundary_term(total: Term) -> Lambda | None:
    """The part of a term that the next would cancel, as in summation by parts."""
    i = fresh("i", INTEGER)
    body = body_at(total, i)
    values = [(a, distance(a.args[0], i)) for a in discrete_atoms(body) if a.op == "app"]
    ahead = {
        a
        for a, shift in values
        for b, other in values
        if a.data == b.data and shift is not None and other is not None and shift > other
    }
    summands = polynomials.expand(body)
    latest = {m: c for m, c in summands.items() if any(t in ahead and k > 0 for t, k in m)}
    return Lambda((i,), polynomials.to_term(latest)) if latest else None


def _invariants(facts: Facts, goal: Term) -> Iterator[Term]:
    """The goal, and stronger statements that an induction may carry better."""
    yield goal
    atoms = discrete_atoms(goal)
    ends = {t: end for t in atoms if t.op == "sum" and (end := _boundary_term(t))}
    if ends:
        yield replace(goal, {total: total - end(total.args[1]) for total, end in ends.items()})
    for total, end in ends.items():  # where all else cancels, the sum telescopes
        yield equal(total, end(total.args[1]) - end(total.args[0] - 1))
    # Where a value is bounded by a sum of the earlier ones, that sum is what grows step by step.
    for p in conclusions(ground_goals.Ground(facts, goal).known):
        if p.op == "le" and p.args[0] in atoms and any(t.op == "sum" for t in discrete_atoms(p)):
            yield replace(goal, {p.args[0]: p.args[1]})


def _at(facts: Facts, goal: Term, n: Term, value: Term) -> Theorem:
    """n = value implies the goal"""
    case = kernel.assume(equal(n, value))
    there = ground_goals.with_neighbours(
        [rewritten(case, fact) for fact in facts], replace(goal, {n: value})
    )
    return kernel.discharge(rewritten_from(case, goal, there), case.conclusion)


def by_induction(facts: Facts, goal: Term) -> Theorem:
    for invariant, n in itertools.product(_invariants(facts, goal), _counters(goal)):
        for least in dict.fromkeys(lower_bounds(conclusions(facts), n)):
            with suppress(Stuck):
                for count in range(1, _MAX_FIRST_CASES + 1):
                    with suppress(Implausible):  # the step may hold only after the first values
                        return _on(
                            facts, goal, invariant, n, [index(least + j) for j in range(count)]
                        )
    raise Stuck(goal)


def _on(facts: Facts, goal: Term, invariant: Term, n: Term, first_values: list[Term]) -> Theorem:
    *skipped, start = first_values
    k, later = fresh("k", INTEGER), start <= n
    law = up_to_end(facts, Lambda((k,), substitute(invariant, {n: k})), start, n)
    if invariant is not goal:
        known = [*facts, kernel.assume(later), detach(law, kernel.assume(later))]
        law = kernel.discharge(ground_goals.prove(known, goal), later)
    cases = [_at(facts, goal, n, value) for value in skipped]
    covered = ground_goals.prove(
        facts, disjunction([later, *(equal(n, value) for value in skipped)])
    )
    return linearly([covered, law, *cases], goal)
