"""Proving one step of a derivation from what it lists."""

from __future__ import annotations

from collections.abc import Callable

from checker.errors import InputError
from checker.language.reasons import Reasons
from checker.prover import induction
from checker.prover.averages import quantified_goals
from checker.prover.averages.instances import Instantiator
from checker.prover.averages.quantified_goals import Opened
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Facts, Stuck, by_cases, detach, fresh, parts_of, routine
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    Lambda,
    Term,
    body_at,
    conjuncts,
    equal,
    implies,
    negation,
)

ReadReasons = Callable[[list[Term]], Reasons]  # given the variables of the step's quantifiers


class UnmetAssumption(Stuck):
    """A theorem was used where one of its assumptions could not be shown."""

    def __init__(self, theorem: str, goal: Term) -> None:
        super().__init__(goal)
        self.theorem = theorem


def prove_step(context: Facts, goal: Term, read: ReadReasons, depth: Depth) -> Theorem:
    opened = Opened.of(goal)
    reasons = read(opened.variables)
    if reasons.induction is not None:
        return _by_induction(context, goal, opened, reasons, read, depth)
    return opened.close(_from_reasons([*context, *opened.facts], opened.goal, reasons, depth))


def _from_reasons(context: Facts, goal: Term, reasons: Reasons, depth: Depth) -> Theorem:
    guards = Instantiator([part for fact in context for part in parts_of(fact)])
    facts = [*context, *map(guards.at, reasons.facts)]
    for name, theorem in reasons.theorems:
        if theorem.conclusion.op == "implies":
            try:
                met = quantified_goals.solve(facts, theorem.conclusion.args[0], depth)
            except Stuck as stuck:
                raise UnmetAssumption(name, stuck.goal) from None
            theorem = detach(theorem, met)
        facts.append(theorem)

    def by_case(known: Facts, cases: list[Term]) -> Theorem:
        if not cases:
            return quantified_goals.prove_goal(known, goal, depth, reasons.moves)
        branches = (
            by_case([*known, kernel.assume(p)], cases[1:]) for p in (cases[0], negation(cases[0]))
        )
        return by_cases(cases[0], goal, *branches)

    return by_case(facts, reasons.cases)


def _by_induction(
    context: Facts, goal: Term, opened: Opened, reasons: Reasons, read: ReadReasons, depth: Depth
) -> Theorem:
    """For a step `for all k in lo..hi: p(k)`, or `for all k in Integer: k >= lo implies p(k)`."""
    k, guard = (*opened.layers, goal, goal)[:2]
    bounds = [p for p in conjuncts(guard) if p.op in ("le", "ge")] if guard.sort == BOOL else []
    starts = [p.args[p.op == "ge"] for p in bounds if p.args[p.op == "le"] is k]
    if k is not reasons.induction or not starts or starts[0].sort != INTEGER or k in starts[0].free:
        remedy = "begin the step with: for all k in lo..hi, and write induction(k)"
        raise InputError("induction needs the step's first variable, and its least value", remedy)
    start, claim = starts[0], Lambda((k,), body_at(goal, k))

    def case(value: Term, known: Facts) -> Theorem:
        inner = Opened.of(claim(value))
        here = read([value, *inner.variables])
        return inner.close(_from_reasons([*context, *known, *inner.facts], inner.goal, here, depth))

    base, j = case(start, []), fresh("k", INTEGER)
    try:  # from k - 1 to k, which is how recurrences are usually written
        down = case(j, [kernel.assume(start < j), kernel.assume(claim(j - 1))])
        down = kernel.discharge(kernel.discharge(down, claim(j - 1)), start < j)
        shifted = kernel.specialise(kernel.generalise(down, j), k + 1)
        shifted = detach(shifted, routine([kernel.assume(start <= k)], start < k + 1))
        hole = fresh("hole", INTEGER)
        tidy = kernel.rewrite(
            routine([], equal(k, k + 1 - 1)), implies(claim(hole), claim(k + 1)), hole, shifted
        )
        step = detach(tidy, kernel.assume(claim.body))
    except Stuck:
        step = case(k + 1, [kernel.assume(start <= k), kernel.assume(claim.body)])
    law = kernel.specialise(induction.induct(claim, base, start, step), k)
    in_range = kernel.assume(guard)
    inside = detach(detach(law, routine(parts_of(in_range), start <= k)), in_range)
    return kernel.generalise(kernel.discharge(inside, guard), k)
