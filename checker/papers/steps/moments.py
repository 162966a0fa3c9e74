"""Hoeffding's lemma, for the moment generating function of a bounded variable."""

from __future__ import annotations

from collections.abc import Iterator

from checker.papers.meaning.setting import POINT
from checker.papers.steps.attempts import Attempt, lemma
from checker.prover.goal_forms import is_evaluable
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import detach, fresh
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import Lambda, Term, body_at, conjunction, implies, replace, subterms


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
