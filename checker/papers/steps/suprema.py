"""Suprema over a class of rules: a line about them is proved for one rule at a time."""

from __future__ import annotations

from checker.papers.steps.attempts import Attempt
from checker.prover import polynomials
from checker.prover.averages import coordinates
from checker.prover.averages.quantified_goals import Opened
from checker.prover.goal_forms import ascending, one_sided, outer_terms
from checker.prover.tactics import Stuck, detach, fresh, linearly, parts_of, routine
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    ONE,
    ZERO,
    Term,
    absolute,
    apply,
    body_at,
    range_guard,
    replace,
    subterms,
)


def _size(attempt: Attempt, term: Term) -> Term:
    """A crude bound on the absolute value of a term that is made of bounded losses."""
    if not any(not isinstance(x, Term) for x in term.free) and not term.loose:
        return absolute(term)
    if term.op == "index":  # a random sign
        return ONE
    if term.op in ("add", "sub"):
        return _size(attempt, term.args[0]) + _size(attempt, term.args[1])
    if term.op in ("neg", "abs", "E", "sup"):
        return _size(attempt, term.args[-1])
    if term.op == "sum":
        return term.args[1] * _size(attempt, term.args[-1])
    if term.op == "div":
        return _size(attempt, term.args[0]) / term.args[1]
    if term.op == "mul":
        return _size(attempt, term.args[0]) * _size(attempt, term.args[1])
    if term.op != "app" or attempt.problem.range is None:
        raise Stuck(term)
    lo, hi = attempt.problem.range
    return hi if lo is ZERO else absolute(lo) + absolute(hi)


def _law(top: Term, bound: Term) -> Theorem:
    return coordinates.sample_axiom(
        "supremum", top.data, g=coordinates.as_function(top), bound=bound
    )


def above_each(attempt: Attempt, top: Term) -> Theorem:
    """That the supremum is at least its body, for every rule. It needs the body to be bounded."""
    law = _law(top, _size(attempt, top.args[-1]))
    opened = Opened.of(law.conclusion.args[0])
    return parts_of(detach(law, opened.close(attempt.solve(attempt.facts, opened.goal))))[0]


def equal_suprema(attempt: Attempt, top: Term, other: Term, h: Term, alike: Theorem) -> Theorem:
    """From the equality of their bodies at a rule h of which nothing is supposed."""
    below = linearly(
        [alike, kernel.specialise(above_each(attempt, top), h)], body_at(other, h) <= top
    )
    each, at_most = parts_of(detach(_law(other, top), kernel.generalise(below, h)))
    below = linearly([alike, kernel.specialise(each, h)], body_at(top, h) <= other)
    at_least = parts_of(detach(_law(top, other), kernel.generalise(below, h)))[1]
    return linearly([at_most, at_least], apply("eq", top, other))


def by_each_rule(attempt: Attempt) -> Theorem | None:
    goal = attempt.goal
    tops = [t for t in outer_terms(goal) if t.op == "sup" and t.data.kind == "set"]
    if not tops:
        return _under_the_mean(attempt)
    above = {top: above_each(attempt, top) for top in tops}
    return linearly([_one_side(attempt, part, above) for part in one_sided(goal)], goal)


def by_halves(attempt: Attempt) -> Theorem | None:
    """`E sup (a - b) <= 2 E sup a` goes by way of `E sup a + E sup (-b)`."""
    goal = attempt.goal
    tops = [[t for t in subterms(side) if t.op == "sup"] for side in goal.args]
    if goal.op != "le" or goal.args[0].op != "E" or [*map(len, tops)] != [1, 1]:
        return None
    (left, right), gaps = goal.args, [t for t in subterms(tops[0][0]) if t.op == "sub"]
    if len(gaps) != 1 or any(t.op == "sub" for t in subterms(right)):
        return None
    (gap,), (top,) = gaps, tops[0]
    halves = [replace(top, {gap: half}) for half in (gap.args[0], -gap.args[1])]
    equal = [attempt.prove(apply("eq", replace(left, {top: half}), right / 2)) for half in halves]
    split = attempt.prove(left <= replace(left, {top: halves[0] + halves[1]}))
    return attempt.linearly([split, *equal], goal)


def _one_side(attempt: Attempt, goal: Term, above: dict[Term, Theorem]) -> Theorem:
    sides = ascending(goal)
    excess = polynomials.expand(sides[0] - sides[1], cancel=False) if sides else {}
    largest = [top for top in above if excess.get(((top, 1),)) == 1]
    if not sides or len(largest) != 1:
        raise Stuck(goal)
    top, h = largest[0], fresh("h", largest[0].data)
    bound = top - (sides[0] - sides[1])
    others = [other for other in above if other is not top]
    at_h = replace(
        polynomials.to_term(polynomials.expand(bound, cancel=False)),
        {other: body_at(other, h) for other in others},
    )
    each = attempt.prove(body_at(top, h) <= at_h)
    facts = [each, *(kernel.specialise(above[other], h) for other in others)]
    pointwise = routine(
        [*attempt.numbers, *facts], body_at(top, h) <= bound, ("smt-inverses", "products")
    )
    return linearly(parts_of(detach(_law(top, bound), kernel.generalise(pointwise, h)))[1:], goal)


def _under_the_mean(attempt: Attempt) -> Theorem | None:
    """`E sup ... <= E sup ...`, for one sample at a time."""
    goal = attempt.goal
    if goal.op not in ("le", "ge", "eq") or not all(side.op == "E" for side in goal.args):
        return None
    left, right = goal.args
    if left.args[0] is not right.args[0] or not any(t.op == "sup" for t in subterms(left)):
        return None
    x = fresh("S", left.data)
    inner = attempt.given(kernel.assume(range_guard(left, x)))
    small, large = body_at(left, x), body_at(right, x)
    if goal.op == "le" and small.op == "sup" and large.op == "E" and large.args[-1].op == "sup":
        return kernel.lift(_supremum_inside(inner, small, large), x, left)
    return kernel.lift(inner.prove(apply(goal.op, small, large)), x, left)


def _supremum_inside(attempt: Attempt, top: Term, mean: Term) -> Theorem:
    """The supremum of a mean is at most the mean of the suprema."""
    h, y = fresh("h", top.data), fresh("T", mean.data)
    inner = attempt.given(kernel.assume(range_guard(mean, y)))
    averaged = kernel.lift(kernel.specialise(above_each(inner, body_at(mean, y)), h), y, mean)
    each = attempt.prove(body_at(top, h) <= averaged.conclusion.args[0])
    pointwise = linearly([each, averaged], body_at(top, h) <= mean)
    return parts_of(detach(_law(top, mean), kernel.generalise(pointwise, h)))[1]
