"""Induction on an integer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover.goal_forms import ascending, conclusions, outer_terms
from checker.prover.polynomials import solve_for
from checker.prover.tactics import Facts, Prove, Stuck, detach, fresh, instance, routine, together
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    ONE,
    Lambda,
    Term,
    conjunction,
    implies,
    number,
    substitute,
    variables,
)


def induct(claim: Lambda, base: Theorem, start: Term, step: Theorem) -> Theorem:
    """`for all k >= start: claim(k)`, from claim(start) and the step at claim's own variable."""
    (k,) = claim.parameters
    step = kernel.discharge(kernel.discharge(step, claim.body), start <= k)
    return detach(
        instance(kernel.axiom("induction"), holds=claim, lo=start), base, kernel.generalise(step, k)
    )


def from_start(facts: Facts, claim: Lambda, start: Term, prove: Prove) -> Theorem:
    """`for all k >= start: claim(k)`, with both parts found by `prove`."""
    (k,) = claim.parameters
    base = prove(facts, claim(start))
    step = prove([*facts, kernel.assume(start <= k), kernel.assume(claim.body)], claim(k + 1))
    return induct(claim, base, start, step)


def on_a_variable(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """Induction on a variable that counts terms or factors, up from its lower bound."""
    counting = [t.args[1] for t in outer_terms(goal) if t.op in ("sum", "pow")]
    for n in (x for x in variables(*counting) if x.sort == INTEGER):
        about = [fact for fact in facts if n in fact.conclusion.free]
        others = [fact for fact in facts if fact not in about]
        for start in lower_bounds(conclusions(about), n):
            k = fresh("k", INTEGER)
            claim = Lambda((k,), substitute(implies(conjunction(conclusions(about)), goal), {n: k}))
            with suppress(Stuck):
                law = kernel.specialise(from_start(others, claim, start, prove), n)
                return detach(detach(law, routine(about, start <= n)), together(about))
    raise Stuck(goal)


def lower_bounds(assumptions: list[Term], n: Term) -> Iterator[Term]:
    for p in assumptions:
        sides = ascending(p)
        line = solve_for(sides[1] >= sides[0], n) if sides else None
        if sides and line and line[0] is ONE and line[1].sort == INTEGER:
            yield after(line[1], int(sides[2]))


def after(lo: Term, count: int) -> Term:
    return number(lo.data + count) if lo.op == "num" else lo + count if count else lo
