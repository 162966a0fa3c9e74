"""Induction on an integer, and bounds on sums that are found by guessing and proved by it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from checker import kernel
from checker.kernel import Theorem
from checker.prover import lemmas
from checker.prover.calculus import Prove
from checker.prover.guessing import antiderivative, closed_form
from checker.prover.polynomials import solve_for
from checker.prover.sampling import counterexample
from checker.prover.shapes import ascending, conclusions, outer_terms
from checker.prover.tactics import Facts, Stuck, detach, fresh, instance, parts_of, routine, together
from checker.statements.definedness import defined
from checker.terms import (
    INTEGER,
    ONE,
    Lambda,
    Term,
    apply,
    body_at,
    conjunction,
    equal,
    given,
    implies,
    number,
    replace,
    substitute,
    variables,
)


def induct(claim: Lambda, base: Theorem, start: Term, step: Theorem) -> Theorem:
    """`for all k >= start: claim(k)`, from claim(start) and the step at claim's own variable."""
    (k,) = claim.parameters
    step = kernel.discharge(kernel.discharge(step, claim.body), start <= k)
    return detach(instance(kernel.axiom("induction"), holds=claim, lo=start), base, kernel.generalise(step, k))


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
        for start in _lower_bounds(conclusions(about), n):
            k = fresh("k", INTEGER)
            claim = Lambda((k,), substitute(implies(conjunction(conclusions(about)), goal), {n: k}))
            with suppress(Stuck):
                law = kernel.specialise(from_start(others, claim, start, prove), n)
                return detach(detach(law, routine(about, start <= n)), together(about))
    raise Stuck(goal)


def _lower_bounds(assumptions: list[Term], n: Term) -> Iterator[Term]:
    for p in assumptions:
        sides = ascending(p)
        line = solve_for(sides[1] >= sides[0], n) if sides else None
        if sides and line and line[0] is ONE and line[1].sort == INTEGER:
            yield _after(line[1], int(sides[2]))


def _after(lo: Term, count: int) -> Term:
    return number(lo.data + count) if lo.op == "num" else lo + count if count else lo


def _guesses(total: Term, k: Term) -> Iterator[tuple[Term, tuple[str, ...]]]:
    """Functions of k whose steps are, or nearly are, the terms of the sum."""
    body = body_at(total, k)
    exact = closed_form(body, k)
    if exact is not None:
        yield exact, ("eq",)
    x = fresh("x")
    for stand_in in (k, k + 1, k + Fraction(1, 2)):
        integral = antiderivative(body, k, x)
        if integral is not None:
            yield substitute(integral, {x: stand_in}), ("le", "ge")


def bounds_on(total: Term, facts: Facts) -> Iterator[tuple[Term, Term, int, Lambda]]:
    """Plausible bounds: the relation's claim at the sum, its guard, the terms kept, the claim."""
    lo, hi = total.args[:2]
    k, assumptions = fresh("k", INTEGER), conclusions(facts)
    guesses = list(_guesses(total, k))
    for kept in (0, 1, 3, 10):
        start = _after(lo, kept - 1)
        for guess, relations in guesses:
            potential = Lambda((k,), guess)
            head = sum((body_at(total, _after(lo, j)) for j in range(kept)), number(0))
            bound = head + guess - potential(start)
            for relation in relations:
                step = apply(relation, body_at(total, k + 1), potential(k + 1) - guess)
                region = [*assumptions, start <= k]
                if not counterexample(region, defined(bound), 12) and not counterexample(region, step):
                    claim = Lambda((k,), apply(relation, lemmas.up_to(total, k), bound))
                    yield substitute(bound, {k: hi}), start, kept, claim


def through_bounds(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """Bound the first long sum of the goal, by a guess that would settle it."""
    totals = [term for term in outer_terms(goal) if term.op == "sum"]
    if not totals:
        raise Stuck(goal)
    total, assumptions = totals[0], conclusions(facts)
    hi = total.args[1]
    for bound, start, kept, claim in bounds_on(total, facts):
        relaxed = replace(goal, {total: bound})
        nudged = bound + (-1000 if claim.body.op == "le" else 1000 if claim.body.op == "ge" else 0)
        region = [*assumptions, start <= hi]
        if counterexample(region, relaxed) or counterexample(region, replace(goal, {total: nudged})):
            continue
        with suppress(Stuck):
            law = kernel.specialise(from_start(facts, claim, start, prove), hi)
            short = [lemmas.written_out(total, length) for length in range(1, kept)]
            if len(totals) == 1:
                return prove([*facts, law, *short], goal)
            known = detach(law, prove(facts, start <= hi))
            rest = through_bounds(facts, relaxed, prove)
            return prove([*facts, known, rest], goal)
    raise Stuck(goal)
