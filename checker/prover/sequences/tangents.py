"""Inequalities between several sums, from one tangent plane that bounds each term.

This is how the inequalities of Jensen, Hölder and Minkowski are proved.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover import polynomials
from checker.prover.goal_forms import ascending, conclusions, discrete_atoms, excess_of
from checker.prover.polynomials import linear_in
from checker.prover.scalars.analytic.regions import tidy
from checker.prover.sequences import ground_goals
from checker.prover.sequences.ground_goals import Ground, combination, inside, named, unnamed
from checker.prover.sequences.unrolling import index, terms_of
from checker.prover.tactics import Facts, Stuck, fresh, linearly, rewritten, right_side
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.kernel.calculus import derivative
from checker.trusted.terms import INTEGER, ZERO, Term, apply, body_at, equal, replace

Plane = tuple[dict[Term, Term], Term]  # a slope for each other sum, and a constant


def by_tangents(facts: Facts, goal: Term) -> Theorem:
    if ascending(goal) is None:
        raise Stuck(goal)
    in_goal = [t for t in discrete_atoms(goal) if t.op == "sum"]
    given = [t for t in discrete_atoms(*conclusions(facts)) if t.op == "sum"]
    for total in in_goal:
        others = [
            t
            for t in dict.fromkeys([*in_goal, *given])
            if t is not total and t.args[:2] == total.args[:2]
        ]
        if not others:
            continue
        with suppress(Stuck):
            for relation, value, plane in _planes(facts, goal, total, others):
                with suppress(Stuck):
                    bound = _summed(facts, total, relation, value, plane)
                    return ground_goals.prove([*facts, bound], goal)
    raise Stuck(goal)


def _count(total: Term) -> Term:
    return index(total.args[1] - total.args[0] + 1)


def _planes(
    facts: Facts, goal: Term, total: Term, others: list[Term]
) -> Iterator[tuple[str, Term, Plane]]:
    """Each with the bound on the sum that it would give."""
    line = linear_in(named(excess_of(goal)), named(total))
    sign = Ground(facts, goal).with_standard_facts().region().strict_sign(line[0]) if line else 0
    if line and sign:
        # The goal solved for this sum, as a function of the others, at their actual values.
        relation, bound = "ge" if sign > 0 else "le", tidy(-line[1] / line[0])
        slopes = {t: unnamed(tidy(derivative(bound, named(t)))) for t in others}
        slopes = {t: slope for t, slope in slopes.items() if slope is not ZERO}
        rest = unnamed(bound) - polynomials.total(slope * t for t, slope in slopes.items())
        yield relation, unnamed(bound), (slopes, ZERO)
        yield relation, unnamed(bound), (slopes, rest / _count(total))
        for weights in (t for t in others if t not in slopes):
            yield relation, unnamed(bound), (slopes | {weights: rest / weights}, ZERO)
    # The term as a function of the other sums' terms, at their means.
    i = fresh("i", INTEGER)
    values = {t: body_at(t, i) for t in others if body_at(t, i).op == "app"}
    means = {named(value): t / _count(total) for t, value in values.items()}
    term = named(body_at(total, i))
    if values and i not in unnamed(replace(term, means)).free:
        at_means = unnamed(replace(term, means))
        slopes = {t: unnamed(replace(derivative(term, named(v)), means)) for t, v in values.items()}
        constant = at_means - polynomials.total(s * t / _count(total) for t, s in slopes.items())
        yield from (
            (relation, _count(total) * at_means, (slopes, constant)) for relation in ("ge", "le")
        )


def _summed(facts: Facts, total: Term, relation: str, value: Term, plane: Plane) -> Theorem:
    slopes, constant = plane
    spread = combination(total, [(slope, terms_of(t)) for t, slope in slopes.items()], constant)
    i, count = fresh("i", INTEGER), _count(total)
    counted = ground_goals.prove(
        facts, equal(apply("max", total.args[1] - total.args[0] + 1, 0), count)
    )
    summed = replace(right_side(spread), {counted.conclusion.args[0]: count})
    exact = ground_goals.prove(facts, equal(summed, value))
    pointwise = apply(relation, body_at(total, i), body_at(spread.conclusion.args[0], i))
    each = ground_goals.prove(inside(facts, total, i), pointwise)
    known = [kernel.lift(each, i, total), rewritten(counted, spread), exact]
    return linearly(known, apply(relation, total, value))
