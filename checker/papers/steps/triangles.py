"""The triangle inequality for averages, and sums in which one point is changed or left out."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from checker.papers.meaning import setting
from checker.papers.steps import differences, symmetry
from checker.papers.steps.attempts import Attempt, lemma
from checker.prover.averages.normal_form import Normaliser, is_average
from checker.prover.goal_forms import conclusions, outer_terms
from checker.prover.tactics import Stuck, fresh, linearly
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    ZERO,
    Lambda,
    Term,
    absolute,
    apply,
    body_at,
    replace,
    subterms,
)


def _signed(term: Term) -> list[Theorem]:
    """That an average of absolute values is at least the average, and at least minus it."""
    if is_average(term):
        x = fresh("x", term.data)
        return [kernel.lift(fact, x, term) for fact in _signed(body_at(term, x))]
    if term.op == "abs":
        return [linearly([], side <= term) for side in (term.args[0], -term.args[0])]
    if term.op == "if" and term.args[1].op == "abs" and term.args[2] is ZERO:
        kept = apply("if", term.args[0], term.args[1].args[0], ZERO)
        return [linearly([], side <= term) for side in (kept, -kept)]
    return []


def _simple_averages(attempt: Attempt, *terms: Term) -> list[Term]:
    forms = Normaliser(attempt.unquantified).equations(*terms)
    normal = (equation.conclusion.args[1] if equation else t for t, equation in forms.items())
    return [t for t in outer_terms(*normal) if is_average(t)]


def _whole_sums(attempt: Attempt, total: Term) -> Iterator[Theorem]:
    """A sum without one term, or over a changed sample, in terms of the sum over the sample."""
    j = fresh("j", INTEGER)
    body, (lo, hi, _) = body_at(total, j), total.args
    if body.op == "if" and body.args[0].op == "ne" and body.args[0].args[0] is j:
        law = lemma(
            "split_of_a_sum", f=Lambda((j,), body.args[1]), lo=lo, hi=hi, i=body.args[0].args[1]
        )
        yield attempt.using(law)
    for point in subterms(body):
        if point.op == "index" and point.args[0].op == "update" and point.args[1] is j:
            (sample, i, w), z = point.args[0].args, fresh("z", point.sort)
            g = Lambda((z,), replace(body, {point: z}))
            if j not in g.body.free:
                yield attempt.using(
                    lemma("sum_over_changed_sample", z.sort, g=g, S=sample, n=hi, i=i, w=w)
                )


def by_triangle(attempt: Attempt) -> Theorem | None:
    goal = attempt.goal
    averages = [t for t in outer_terms(goal) if is_average(t)]
    facts = [fact for t in _simple_averages(attempt, goal) for fact in _signed(t)]
    changed = any(t.op in ("update", "ne") for t in subterms(*averages))
    if not (facts or changed) or any(map(setting.is_probability, subterms(goal))):
        return None
    facts += differences.paired_bounds(attempt)
    for total in (t for t in _simple_averages(attempt, goal, *conclusions(facts)) if t.op == "sum"):
        with suppress(Stuck):
            facts += _whole_sums(attempt, total)
    for total in (t for t in outer_terms(*conclusions(facts)) if t.op == "sum"):
        if total.args[-1].op == "if" and total.args[-1].args[1].op != "abs":
            with suppress(Stuck):
                facts += _whole_sums(attempt, total)
    facts += symmetry.equations(attempt, goal, *conclusions(facts))
    with suppress(Stuck):
        return attempt.linearly(facts, goal)
    if not any(t.op == "update" and t.args[0].op == "var" for t in subterms(goal)):
        return None
    return attempt.linearly([*facts, *_changes_of_rule(attempt)], goal)


def _changes_of_rule(attempt: Attempt) -> Iterator[Theorem]:
    """On the same points, the training loss of a neighbour's rule is near that of the sample's."""
    cost = attempt.problem.replacement_cost
    sums = [t for t in outer_terms(attempt.goal) if t.op == "sum"]
    for a, b in itertools.combinations(sums, 2) if cost is not None else ():
        losses = a.args[-1], b.args[-1]
        alike = all(t.op == "app" and setting.is_loss(t.data) for t in losses)
        if cost is not None and alike and losses[0].args[1] is losses[1].args[1]:
            with suppress(Stuck):
                yield attempt.solve(attempt.facts, absolute(a - b) <= a.args[1] * cost)
