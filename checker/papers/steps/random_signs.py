"""Random signs: they have the law of their opposites, and a sign stands for the exchange of a
point with its copy."""

from __future__ import annotations

from collections.abc import Callable

from checker.papers.meaning.setting import POINT, SAMPLE, SIGNS, coordinate
from checker.papers.steps.attempts import Attempt, lemma
from checker.papers.steps.outcomes import Draw, averaged, draws_of, within
from checker.papers.steps.suprema import equal_suprema
from checker.prover.averages import coordinates
from checker.prover.goal_forms import is_evaluable, outer_terms
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Stuck, fresh, linearly, routine, symmetric, transitive
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    BINDERS,
    INTEGER,
    Lambda,
    Term,
    body_at,
    equal,
    make,
    range_guard,
    replace,
    subterms,
)


def _rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    args = tuple(_rewritten(arg, change) for arg in term.args)
    return change(make(term.op, args, term.data) if args else term)


def _is_sign(term: Term) -> bool:
    return term.op == "index" and term.args[0].sort == SIGNS


def _without_minus(term: Term) -> Term:
    """`-s[j]*x` and `s[j]*(-x)` become `s[j]*x`."""
    if term.op == "mul" and _is_sign(term.args[0]) and term.args[1].op == "neg":
        return term.args[0] * term.args[1].args[0]
    inner = term.args[0] if term.op == "neg" else term
    return inner if _is_sign(inner.args[0] if inner.op == "mul" else inner) else term


def _without_sign(term: Term) -> Term:
    return term.args[1] if term.op == "mul" and _is_sign(term.args[0]) else term


def _alike(attempt: Attempt, a: Term, b: Term) -> Theorem:
    """That two terms of one shape are equal, by comparing them inside their sums and suprema."""
    different = [(p, q) for p, q in zip(a.args, b.args, strict=False) if p is not q]
    if a.op != b.op or len(different) != 1 or not any(t.op == "sum" for t in subterms(a)):
        ranges = [fact for fact in attempt.facts if not _has_function(fact.conclusion)]
        return attempt.solve(ranges, equal(a, b), Depth.FAIR)
    if a.op not in BINDERS:
        return routine([_alike(attempt, *different[0])], equal(a, b), ("congruence",))
    x = fresh("x", a.data)
    if a.op == "sup":
        return equal_suprema(attempt, a, b, x, _alike(attempt, body_at(a, x), body_at(b, x)))
    inner = attempt.given(kernel.assume(range_guard(a, x)))
    return kernel.lift(_alike(inner, body_at(a, x), body_at(b, x)), x, a)


def _has_function(term: Term) -> bool:
    return any(not isinstance(x, Term) for x in term.free)


def _flipped(attempt: Attempt, draws: list[Draw], body: Term, plain: Term) -> Theorem:
    s, mean = draws[-1]
    law = attempt.using(lemma("opposite_signs", n=mean.args[0].args[0], F=Lambda((s,), plain)))
    each = _alike(within(attempt, draws), body, body_at(law.conclusion.args[0], s))
    return averaged(transitive(kernel.lift(each, s, mean), law), draws[:-1])


def _exchanged(attempt: Attempt, draws: list[Draw], body: Term, plain: Term) -> Theorem:
    """For fixed signs the mean over both samples is that without signs, so its mean is too."""
    (first, mean), (second, _), (s, _) = draws
    joint, j = mean.args[0], fresh("j", INTEGER)
    law = lemma(
        "exchange_at_places",
        POINT,
        n=joint.args[0],
        P=coordinates.as_function(joint),
        F=Lambda((first, second), plain),
        s=Lambda((j,), coordinate(s, j)),
    )
    law = attempt.using(law)
    mixed = body_at(body_at(law.conclusion.args[1], first), second)
    each = averaged(_alike(within(attempt, draws), body, mixed), draws[:2])
    for_signs = kernel.lift(transitive(each, symmetric(law)), s, draws[2][1])
    inner = kernel.lift(kernel.exchange(draws[1][1]), first, mean)
    outside = transitive(inner, kernel.exchange(inner.conclusion.args[1]))
    constant = kernel.linearity(for_signs.conclusion.args[1])
    return linearly([outside, for_signs, constant], equal(mean, law.conclusion.args[0]))


def by_signs(attempt: Attempt) -> Theorem | None:
    """It takes a minus off the signs of one mean, or the signs themselves, and goes on."""
    for mean in (t for t in outer_terms(attempt.goal) if t.op == "E" and not is_evaluable(t)):
        draws, body = draws_of(mean)
        sorts = [x.sort for x, _ in draws]
        if sorts[-1:] != [SIGNS]:
            continue
        others = [t for t in outer_terms(attempt.goal) if t.op == "E" and t is not mean]
        if (plain := _rewritten(body, _without_minus)) is not body and attempt.goal.op == "eq":
            equation = _flipped(attempt, draws, body, plain)
        elif sorts == [SAMPLE, SAMPLE, SIGNS] and not _has_signs(others):
            equation = _exchanged(attempt, draws, body, _rewritten(body, _without_sign))
        else:
            continue
        rest = replace(attempt.goal, {mean: equation.conclusion.args[1]})
        try:
            return attempt.linearly([equation], attempt.goal)
        except Stuck:
            return attempt.linearly([equation, attempt.prove(rest)], attempt.goal)
    return None


def _has_signs(terms: list[Term]) -> bool:
    return any(map(_is_sign, subterms(*terms)))
