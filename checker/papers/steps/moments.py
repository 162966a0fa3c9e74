"""The moments of a bounded variable: Hoeffding's lemma, its variance, and Chebyshev's bound."""

from __future__ import annotations

from collections.abc import Iterator

from checker.papers.meaning.setting import POINT, is_over_sample, is_probability
from checker.papers.steps.attempts import Attempt, lemma
from checker.prover.goal_forms import ascending, is_evaluable, outer_terms
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import detach, fresh, linearly
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    Lambda,
    Term,
    body_at,
    conjunction,
    expectation,
    implies,
    replace,
    subterms,
)


def _generating_bounds(attempt: Attempt, mean: Term) -> Iterator[Theorem]:
    """For `E exp(lam*(f - E f))`: that it is positive, and Hoeffding's bound."""
    z = fresh("z", POINT)
    exponent = body_at(mean, z).args[0]
    if exponent.op != "mul" or attempt.problem.range is None:
        return
    lam, centred = exponent.args
    if centred.op == "sub" and z not in lam.free:
        lo, hi = attempt.problem.range
        f = Lambda((z,), centred.args[0])
        law = lemma("moment_generating_bound", POINT, f=f, P=mean.args[0], c=hi - lo, lam=lam)
        bound = attempt.using(law)
        if bound.conclusion.args[0] is mean:
            yield from (bound, attempt.solve(attempt.numbers, mean >= 0))


def by_moments(attempt: Attempt) -> Theorem | None:
    goal = attempt.goal
    means = [
        t
        for t in subterms(goal)
        if t.op == "E" and t.data == POINT and t.args[-1].op == "exp" and not t.loose
    ]
    if len(means) != 1:
        return None
    facts, value = list(_generating_bounds(attempt, means[0])), fresh("moment")
    premise = conjunction(fact.conclusion for fact in facts)
    abstract = replace(implies(premise, goal), {means[0]: value})
    if not facts or not is_evaluable(abstract):
        return None
    law = attempt.solve(attempt.numbers, abstract, Depth.FULL)
    return detach(kernel.instantiate(law, ((value, means[0]),), ()), *facts)


def by_variance(attempt: Attempt) -> Theorem | None:
    """A variable with a range of r has a variance of at most r^2/4."""
    z, ends = fresh("z", POINT), attempt.problem.range
    means = (t for t in outer_terms(attempt.goal) if t.op == "E" and t.data == POINT)
    squares = [t for t in means if t.args[-1].op == "pow" and t.args[-1].args[0].op == "sub"]
    if len(squares) != 1 or ends is None or attempt.goal.op == "eq":
        return None
    f = Lambda((z,), body_at(squares[0], z).args[0].args[0])
    law = lemma("variance_bound", POINT, f=f, P=squares[0].args[0], r=ends[1] - ends[0])
    return attempt.linearly([attempt.using(law)], attempt.goal)


def by_chebyshev(attempt: Attempt) -> Theorem | None:
    """`Pr(|X| >= t) <= b` goes by way of `E(X^2)/t^2`, where b has the square of t below it."""
    goal = attempt.goal
    if goal.op != "le" or not is_probability(goal.args[0]):
        return None
    (chance, bound), x = goal.args, fresh("S", goal.args[0].data)
    sides = ascending(body_at(chance, x).args[0])
    if sides is None or sides[1].op != "abs" or x in sides[0].free:
        return None
    below = subterms(*(t.args[1] for t in subterms(bound) if t.op == "div"))
    if sides[0] ** 2 not in below or any(map(is_over_sample, subterms(bound))):
        return None
    middle = expectation(x, chance.args[0], sides[1].args[0] ** 2) / sides[0] ** 2
    return linearly([attempt.prove(chance <= middle), attempt.prove(middle <= bound)], goal)
