"""Symmetrization: a point of a sample is a fresh draw, and can trade places with another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from checker.papers.meaning import setting
from checker.papers.meaning.setting import is_over_sample
from checker.papers.steps.attempts import Attempt, lemma
from checker.prover.averages import coordinates
from checker.prover.averages.normal_form import Normaliser, is_average
from checker.prover.goal_forms import about_integers, conclusions, outer_terms
from checker.prover.tactics import Facts, Stuck, detach, fresh, routine, symmetric, transitive
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    Lambda,
    Term,
    body_at,
    is_indicator,
    range_guard,
    replace,
    subterms,
)

# The equations for one expectation at one position, given where that position lies.
Move = Callable[[Term, Term, Facts], Iterator[Theorem]]


def by_symmetry(attempt: Attempt) -> Theorem | None:
    means = [t for t in outer_terms(attempt.goal) if is_average(t)]
    over_samples = [t for t in subterms(*means) if is_over_sample(t)]
    if not over_samples or any(is_indicator(t.args[-1]) for t in over_samples):
        return None
    inside = {t.op for t in subterms(*over_samples)}
    if "update" not in inside and inside & {"exp", "pow"}:
        return None  # it rests on independence, and not on symmetry
    facts = [*attempt.facts, *equations(attempt, attempt.goal)]
    with suppress(Stuck):
        if attempt.goal.op == "eq":
            return attempt.solve([f for f in facts if f.conclusion.op != "all"], attempt.goal)
    return attempt.solve(facts, attempt.goal)


def equations(attempt: Attempt, *terms: Term) -> list[Theorem]:
    """For each simple mean: its form without ghost samples, and that with a point traded."""
    normaliser, integers = Normaliser(attempt.numbers), about_integers(attempt.facts)
    integers += [fact for fact in attempt.facts if fact.conclusion.op == "and"]
    found: list[Theorem] = []
    seen: set[tuple[Term, Move]] = set()
    for move in (_one_point, _one_point, _traded):
        forms = normaliser.equations(*terms, *(p.args[1] for p in conclusions(found)))
        normal = (equation.conclusion.args[1] if equation else t for t, equation in forms.items())
        for mean in (t for t in outer_terms(*normal) if is_average(t) and (t, move) not in seen):
            seen.add((mean, move))
            if not any((mean is fact.conclusion.args[0]) for fact in found):
                found += _at_each_position(mean, move, integers)
    return found


def _at_each_position(mean: Term, move: Move, integers: Facts) -> Iterator[Theorem]:
    turned = _sum_outside(mean)
    if turned is not None:
        total, j = turned.conclusion.args[1], fresh("j", INTEGER)
        guard = kernel.assume(range_guard(total, j))
        for equation in move(body_at(total, j), j, [*integers, guard]):
            yield transitive(turned, kernel.lift(equation, j, total))
    picked = (t.args[1] for t in subterms(mean) if t.op in ("index", "update"))
    for i in dict.fromkeys(i for i in picked if not i.loose):
        yield from move(mean, i, integers)


def _sum_outside(mean: Term) -> Theorem | None:
    """E E sum = sum E E."""
    if mean.op != "E":
        return None
    x = fresh("x", mean.data)
    body = body_at(mean, x)
    if body.op == "sum":
        return kernel.exchange(mean) if all(x not in end.free for end in body.args[:2]) else None
    inner = _sum_outside(body)
    if inner is None:
        return None
    lifted = kernel.lift(inner, x, mean)
    return transitive(lifted, kernel.exchange(lifted.conclusion.args[1]))


def _in_range(law: Theorem, integers: Facts) -> Iterator[Theorem]:
    with suppress(Stuck):
        yield detach(law, routine(integers, law.conclusion.args[0]))


def _one_point(mean: Term, i: Term, integers: Facts) -> Iterator[Theorem]:
    """A sample of which only point i is used is that one point."""
    if mean.op != "E":
        return
    x = fresh("x", mean.data)
    body = body_at(mean, x)
    if is_over_sample(mean):
        z = fresh("z", mean.data.element)
        at_point = replace(body, {setting.coordinate(x, i): z})
        if x not in at_point.free:
            joint = mean.args[0]
            meanings = {"n": joint.args[0], "i": i, "P": coordinates.as_function(joint)}
            law = lemma("mean_of_one_point", z.sort, g=Lambda((z,), at_point), **meanings)  # type: ignore[arg-type]
            yield from _in_range(law, integers)
            return
    for equation in _one_point(body, i, integers):
        yield kernel.lift(equation, x, mean)


def _traded(mean: Term, i: Term, integers: Facts) -> Iterator[Theorem]:
    if not is_over_sample(mean):
        return
    x = fresh("S", mean.data)
    body = body_at(mean, x)
    forms: list[tuple[Theorem | None, Term]] = [(None, mean)]
    if body.op == "E" and body.args[-1].op == "E":  # either of two fresh points may be the one
        turned = kernel.lift(kernel.exchange(body), x, mean)
        forms.append((turned, turned.conclusion.args[1]))
    for first, form in forms:
        for law in coordinates.swaps(form, i)[:1]:
            for equation in _in_range(law, integers):
                left = equation.conclusion.args[0]
                if left is not form:  # the law draws a point that the body does not use
                    spare = kernel.lift(kernel.linearity(body_at(left, x)), x, left)
                    equation = transitive(symmetric(spare), equation)
                yield transitive(first, equation) if first else equation
