"""A bound after T steps, by induction on T: a solved recurrence, or a telescoping sum."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from checker.prover.convexity.facts import Fact
from checker.prover.convexity.normal_form import canonical
from checker.prover.convexity.search import Search
from checker.prover.tactics import Stuck, detach, fresh, instance
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    ONE,
    VECTOR,
    ZERO,
    Lambda,
    Term,
    substitute,
    subterms,
    variables,
)


def by_induction(facts: Sequence[Fact], goal: Term) -> Theorem:
    parts = list(subterms(goal))
    limits = [t.args[1] for t in parts if t.op in ("sum", "prod") and not t.args[1].loose]
    times = [t.args[-1] for t in parts if t.op == "app" and t.sort == VECTOR and t.args]
    counts = [x for x in variables(*times) if x.sort == INTEGER] or [
        x for t in parts if t.op == "prod" for x in variables(t.args[1])
    ]
    if len(counts) != 1:
        raise Stuck(goal)
    count, k = counts[0], fresh("k", INTEGER)
    if not (count.name.isupper() or any(count in limit.free for limit in limits)):
        raise Stuck(goal)  # it speaks of one step
    if any(t.op == "div" and count in t.args[1].free for t in parts):
        raise Stuck(goal)
    claim = Lambda((k,), substitute(goal, {count: k}))
    last = next((limit for limit in limits if count in limit.free), count)
    peeled = canonical(substitute(last, {count: k + 1}))
    for first in (ZERO, ONE):
        with suppress(Stuck):
            base = Search(facts, claim(first), peeled).prove(claim(first))
            break
    else:
        raise Stuck(goal)
    known = [*facts, Fact.assumed(first <= k), Fact.assumed(claim(k))]
    step = Search(known, claim(k + 1), peeled).prove(claim(k + 1), claim(k).args)
    every = kernel.generalise(kernel.discharge(kernel.discharge(step, claim(k)), first <= k), k)
    rule = detach(instance(kernel.axiom("induction"), holds=claim, lo=first), base, every)
    return Search(facts, goal).parameters.detached(kernel.specialise(rule, count))
