"""The two uses of independence in a tail bound: variances add up, and means of products factor."""

from __future__ import annotations

from typing import Any

from checker.papers.meaning.setting import POINT, SAMPLE, coordinate
from checker.papers.steps.attempts import Attempt, lemma
from checker.prover.averages import coordinates
from checker.prover.averages.normal_form import Normaliser
from checker.prover.goal_forms import outer_terms
from checker.prover.tactics import Stuck, fresh, routine, transitive
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    ONE,
    Lambda,
    Term,
    body_at,
    equal,
    exp,
    number,
    replace,
    summation,
)


def _as_sum(attempt: Attempt, term: Term, sample: Term) -> tuple[Lambda, Theorem]:
    """For a term that is linear in one sum over the sample: g, and that it is the sum of g(z_j)."""
    sums = [t for t in outer_terms(term) if t.op == "sum" and sample in t.free]
    if len(sums) != 1 or sums[0].args[0] is not ONE:
        raise Stuck(term)
    j, z, size = fresh("j", INTEGER), fresh("z", POINT), sums[0].args[1]
    one = replace(body_at(sums[0], j), {coordinate(sample, j): z})
    has_rest = term.op in ("add", "sub") or any(t.op == "sub" for t in outer_terms(term))
    share = (
        replace(term, {sums[0]: size * one}) / size if has_rest else replace(term, {sums[0]: one})
    )
    if sample in share.free:
        raise Stuck(term)
    each = Lambda((j, z), share)
    goal = equal(term, summation(each(j, coordinate(sample, j)), j, ONE, size))
    forms = filter(None, Normaliser(attempt.numbers).equations(goal).values())
    return each, routine([*attempt.numbers, *forms], goal, ("smt-inverses", "nlsat"))


def _factored(attempt: Attempt, mean: Term) -> Theorem:
    sample = fresh("S", SAMPLE)
    body, joint = body_at(mean, sample), mean.args[0]
    each, as_sum = _as_sum(attempt, body.args[0], sample)
    total, (j, z) = as_sum.conclusion.args[1], each[0]
    inside = routine([as_sum], equal(body, replace(body, {body.args[0]: total})), ("congruence",))
    space: dict[str, Any] = {"n": joint.args[0], "P": coordinates.as_function(joint)}
    if body.op == "pow":
        law = lemma("variance_of_a_sum", POINT, f=each, **space)
    else:
        terms = coordinates.as_function(total)
        product = lemma("exponential_as_a_product", f=terms, lo=ONE, hi=joint.args[0])
        inside, factor = transitive(inside, product), Lambda((j, z), exp(each.body))
        law = lemma("mean_of_a_product", POINT, f=factor, m=joint.args[0], **space)
    return transitive(kernel.lift(inside, sample, mean), attempt.using(law))


def _is_of_a_sum(body: Term) -> bool:
    is_curved = body.op == "exp" or (body.op == "pow" and body.args[1] is number(2))
    return is_curved and any(t.op == "sum" for t in outer_terms(body.args[0]))


def by_independence(attempt: Attempt) -> Theorem | None:
    means = [t for t in outer_terms(attempt.goal) if t.op == "E" and t.data == SAMPLE]
    if len(means) != 1 or not _is_of_a_sum(body_at(means[0], fresh("S", SAMPLE))):
        return None
    equation = _factored(attempt, means[0])
    rest = attempt.prove(replace(attempt.goal, {means[0]: equation.conclusion.args[1]}))
    return routine([equation, rest], attempt.goal, ("congruence",))
