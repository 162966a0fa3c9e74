"""Bounds on long sums: guessed from a closed form or an integral, and proved by induction."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from checker.prover.goal_forms import ascending, conclusions, outer_terms
from checker.prover.induction import after, induct
from checker.prover.scalars import standard_facts
from checker.prover.scalars.closed_forms import antiderivative, closed_form
from checker.prover.scalars.derivatives import Calculus
from checker.prover.scalars.trial_points import counterexample
from checker.prover.tactics import Facts, Stuck, detach, discharged, fresh
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.statements.definedness import defined
from checker.trusted.terms import (
    INTEGER,
    TRUE,
    ZERO,
    Lambda,
    Term,
    apply,
    body_at,
    conjuncts,
    given,
    replace,
)

_KEPT = (0, 1, 3, 10)  # how many first terms are added up as they are


class _Guess(NamedTuple):
    """The k-th term stands in this relation to F(k + offset) - F(k + offset - 1)."""

    F: Lambda
    offset: Fraction
    relation: str

    def at(self, k: Term) -> Term:
        return self.F(k + self.offset if self.offset else k)


def _guesses(total: Term, k: Term) -> Iterator[_Guess]:
    body, x = body_at(total, k), fresh("x")
    if exact := closed_form(body, k):
        yield _Guess(Lambda((k,), exact), Fraction(0), "eq")
    if integral := antiderivative(body, k, x):
        for offset in (Fraction(0), Fraction(1), Fraction(1, 2)):
            yield from (_Guess(Lambda((x,), integral), offset, r) for r in ("le", "ge"))


def _step(total: Term, guess: _Guess, k: Term) -> Term:
    return apply(guess.relation, body_at(total, k + 1), guess.at(k + 1) - guess.at(k))


def _prove_step(facts: Facts, total: Term, guess: _Guess, k: Term, tools: Calculus) -> Theorem:
    """For an integral of a monotone term, F(t) - t*term is monotone over the unit interval."""
    goal = _step(total, guess, k)
    if guess.relation != "eq" and guess.offset.denominator == 1:
        with suppress(Stuck, RuleError):
            (t,) = guess.F.parameters
            f = guess.F.body - t * goal.args[0]
            ends = (end + guess.offset if guess.offset else end for end in (k, k + 1))
            return tools.easy(
                [*facts, tools.rises(facts, f if goal.op == "le" else -f, t, *ends)], goal
            )
    return tools.deeper(facts, goal)


def _wanted_relations(goal: Term, total: Term, assumptions: list[Term]) -> tuple[str, ...]:
    """An upper bound on the sum is no use if a very small sum would break the goal."""
    ends = (("le", -(10**9)), ("ge", 10**9))
    useful = (
        r
        for r, far in ends
        if not counterexample(assumptions, replace(goal, {total: ZERO + far}), 8)
    )
    return (
        ("eq", *useful)
        if ascending(goal) is None or sum(t.op == "sum" for t in outer_terms(goal)) == 1
        else ("eq", "le", "ge")
    )


def through_bounds(facts: Facts, goal: Term, tools: Calculus) -> Theorem:
    """Bound the first sum of the goal, by a guess that would settle it."""
    totals = [term for term in outer_terms(goal) if term.op == "sum"]
    if not totals:
        raise Stuck(goal)
    total, assumptions, k = totals[0], conclusions(facts), fresh("k", INTEGER)
    lo, hi = total.args[:2]
    # A term such as q^(T - k) may have no value past the last one, so the induction stops there.
    stops = not hi.free.isdisjoint(total.args[2].free)
    reached, reached_next = (k <= hi, k + 1 <= hi) if stops else (TRUE, TRUE)
    relations = _wanted_relations(goal, total, assumptions)
    guesses = [guess for guess in _guesses(total, k) if guess.relation in relations]
    for kept, guess in ((kept, guess) for kept in _KEPT for guess in guesses):
        start = after(lo, kept - 1)
        head = sum((body_at(total, after(lo, j)) for j in range(kept)), ZERO)
        bound = Lambda((k,), head + guess.at(k) - guess.at(start))
        relaxed = replace(goal, {total: bound(hi)})
        later = [*assumptions, start <= k]
        doubts = [
            ([*later, *conjuncts(reached)], defined(bound.body)),
            ([*later, *conjuncts(reached_next)], _step(total, guess, k)),
            ([*assumptions, start <= hi], relaxed),
        ]
        if any(counterexample(region, p, 12) for region, p in doubts):
            continue
        with suppress(Stuck):
            compared = apply(guess.relation, standard_facts.up_to(total, k), bound.body)
            claim, in_range = Lambda((k,), given(reached, compared)), kernel.assume(start <= k)
            before_end = [kernel.assume(reached_next)] * stops
            one_more = _prove_step([*facts, in_range, *before_end], total, guess, k, tools)
            one_more = discharged(one_more, [reached_next])
            step = tools.easy([*facts, in_range, one_more, kernel.assume(claim.body)], claim(k + 1))
            law = kernel.specialise(induct(claim, tools.easy(facts, claim(start)), start, step), hi)
            if len(totals) > 1:
                known = detach(law, tools.easy(facts, start <= hi))
                return tools.deeper([*facts, known, through_bounds(facts, relaxed, tools)], goal)
            with suppress(Stuck):
                known = detach(law, tools.easy(facts, start <= hi))
                return tools.easy([*facts, known, tools.deeper(facts, relaxed)], goal)
            short = [standard_facts.written_out(total, length) for length in range(1, kept)]
            return tools.deeper([*facts, law, *short], goal)
    raise Stuck(goal)
