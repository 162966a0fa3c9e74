"""Bounds on a sum of known terms, from a function F whose steps bound the terms.

F is a closed form, an integral, or a multiple of the term itself, which bounds a tail.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from checker.prover import library_lemmas
from checker.prover.goal_forms import discrete_atoms, outer_terms
from checker.prover.scalars import standard_facts
from checker.prover.scalars.analytic.floats import Table
from checker.prover.scalars.analytic.normal_forms import NormalForms
from checker.prover.scalars.analytic.regions import SignRegion, tidy
from checker.prover.sequences import ground_goals, inductions
from checker.prover.sequences.closed_forms import antiderivative, closed_form
from checker.prover.sequences.ground_goals import PROVERS, Ground, named
from checker.prover.sequences.unrolling import about, index, up_to
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    fresh,
    linearly,
    rewritten,
    rewritten_from,
    right_side,
)
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator
from checker.trusted.intervals.rounding import round_up
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.kernel.calculus import derivative
from checker.trusted.statements.definedness import defined
from checker.trusted.terms import (
    INTEGER,
    ZERO,
    Lambda,
    Term,
    apply,
    body_at,
    conjunction,
    equal,
    log,
    number,
    replace,
)

_KEPT = (0, 1, 3, 10)  # how many first terms are added up as they are
_KEPT_BEFORE_A_TAIL = (1, 3, 10, 50, 400)
_FAR = number(10**9)


class Guess(NamedTuple):
    """The k-th term stands in this relation to F(k + offset) - F(k + offset - 1)."""

    F: Lambda
    offset: Fraction
    relation: str

    def at(self, k: Term) -> Term:
        return self.F(k + self.offset if self.offset else k)


def wanted_relations(facts: Facts, goal: Term, total: Term) -> list[str]:
    """An upper bound on the sum is no use if a smaller sum would break the goal."""
    ground = Ground(facts, goal).with_standard_facts()
    region, x = ground.region(), named(total)
    holds = region.table.truths(named(goal))
    useful = []
    for relation, moved in (("le", x * Fraction(3, 2) + 1), ("ge", x / 2 - 1)):
        # A larger sum breaks the goal somewhere, or a smaller one mends it.
        after = region.table.truths(replace(named(goal), {x: moved}))
        if not any(was is False and now for was, now in zip(holds, after, strict=True)):
            useful.append(relation)
    return useful


class Series:
    def __init__(self, facts: Facts, goal: Term, total: Term, finish: Prove) -> None:
        self.facts, self.goal, self.total, self.finish = facts, goal, total, finish
        self.lo, self.hi = total.args[:2]
        self.k, self.x = fresh("k", INTEGER), fresh("x")
        self.plain = [
            f for f in facts if not discrete_atoms(f.conclusion) and f.conclusion.op != "all"
        ]
        self.term = Lambda((self.x,), replace(body_at(total, self.k), {self.k: self.x}))
        self.relations = wanted_relations(facts, goal, total)

    def _region(self, *conditions: Term) -> SignRegion:
        return SignRegion([*self.plain, *map(kernel.assume, conditions)], PROVERS, self.goal)

    def _own_integral(self, region: SignRegion) -> Term | None:
        """For a power of a linear function, or an exponential: then f/f' is linear."""
        x, f = self.x, self.term.body
        with suppress(Stuck, RuleError):
            scale = NormalForms(region).in_factors(f / derivative(f, x))[0].term
            growth = tidy(1 + derivative(scale, x))
            if x not in growth.free and region.strict_sign(growth):
                return f * tidy(scale / growth)
        return None

    def _integrals(self) -> Iterator[Term]:
        region = self._region(self.lo < self.x, self.x < self.hi)
        if own := self._own_integral(region):
            yield own
        elif _has_mixed_denominator(self.term.body, self.x):
            return  # sympy would search for seconds, and find nothing of use
        elif found := antiderivative(body_at(self.total, self.k), self.k, self.x):
            logs = [t for t in outer_terms(found) if t.op == "log"]
            yield replace(
                found, {t: log(-t.args[0]) for t in logs if region.strict_sign(t.args[0]) < 0}
            )

    def guesses(self) -> Iterator[list[Guess]]:
        """In batches, since each kind takes time to find."""
        for integral in self._integrals() if self.goal.op != "eq" else ():
            offsets = (Fraction(0), Fraction(1), Fraction(1, 2))
            yield [
                Guess(Lambda((self.x,), integral), o, r) for o in offsets for r in self.relations
            ]
        if exact := closed_form(body_at(self.total, self.k), self.k):
            yield [Guess(Lambda((self.k,), exact), Fraction(0), "eq")]

    def _step(self, guess: Guess) -> Term:
        k = self.k
        return apply(guess.relation, body_at(self.total, k + 1), guess.at(k + 1) - guess.at(k))

    def _prove_step(self, facts: Facts, guess: Guess) -> Theorem:
        """For an integral of a monotone term, F(t) - t*term is monotone over the unit interval."""
        goal, x = self._step(guess), self.x
        if guess.relation != "eq" and guess.offset.denominator == 1 and guess.F.parameters == (x,):
            with suppress(Stuck, RuleError):
                f = guess.F.body - x * goal.args[0]
                a, b = (end + guess.offset if guess.offset else end for end in (self.k, self.k + 1))
                law = kernel.monotone(f if goal.op == "le" else -f, x, a, b, "le")
                conditions = [
                    ground_goals.throughout(facts, p) for p in law.conclusion.args[0].args
                ]
                return ground_goals.prove([*facts, detach(law, *conditions)], goal, PROVERS.easy)
        return ground_goals.prove(facts, goal)

    def _bounded(self, facts: Facts, guess: Guess, head: Term, start: Term, end: Term) -> Theorem:
        """start <= end implies that the sum up to the end is within its bound."""
        k, total = self.k, self.total

        def onward(known: Facts, claim: Term) -> Theorem:
            step = self._prove_step(known[:-1], guess)
            last = about(up_to(total, k + 1), kernel.axiom("last_term"))
            last = detach(
                last, ground_goals.prove(known[:-1], last.conclusion.args[0], PROVERS.easy)
            )
            last = rewritten(linearly([], equal(k + 1 - 1, k)), last)
            return linearly([step, last, known[-1]], claim)

        claim = apply(guess.relation, up_to(total, k), head + guess.at(k) - guess.at(start))
        return inductions.up_to_end(facts, Lambda((k,), claim), start, end, onward)

    def by_guess(self, guess: Guess, kept: int) -> Theorem:
        lo, hi, k = self.lo, self.hi, self.k
        start = index(lo + kept - 1)
        head = sum((body_at(self.total, index(lo + j)) for j in range(kept)), ZERO)
        bound = head + guess.at(hi) - guess.at(start)
        on_the_way = conjunction(
            [defined(guess.at(k)), defined(guess.at(k + 1)), self._step(guess)]
        )
        relaxed, later = replace(self.goal, {self.total: bound}), kernel.assume(start <= hi)
        if not self._region(start <= k, k + 1 <= hi).is_plausible(on_the_way):
            raise Stuck(self.goal)
        if False in self._region(start <= hi).table.truths(relaxed, lenient=True):
            raise Stuck(self.goal)
        holds = self.finish([*self.facts, later], relaxed)
        law = detach(self._bounded(self.plain, guess, head, start, hi), later)
        holds = through([*self.facts, later], self.goal, law, holds)
        return self._with_short_sums(kernel.discharge(holds, later.conclusion), kept)

    def _with_short_sums(self, long: Theorem, kept: int) -> Theorem:
        with suppress(Stuck):
            return detach(
                long, ground_goals.prove(self.plain, long.conclusion.args[0], PROVERS.easy)
            )
        laws = [standard_facts.written_out(self.total, length) for length in range(1, kept)]
        laws.append(about(self.total, kernel.axiom("empty_sum")))
        cases = [long]
        for law in laws:
            case = kernel.assume(law.conclusion.args[0])
            value = detach(law, case)
            holds = ground_goals.prove(
                [*self.plain, case], replace(self.goal, {self.total: right_side(value)})
            )
            cases.append(kernel.discharge(rewritten_from(value, self.goal, holds), case.conclusion))
        return linearly(cases, self.goal)

    def _tails(self, start: Term) -> Iterator[Guess]:
        """The rest of a series is at most a multiple of f(k), k*f(k) or k*log(k)*f(k)."""
        x, f = self.x, self.term.body
        first = float(start.data)
        table = Table(
            [{x: first + step} for step in (0, 1, 2, 3, 5, 8, 12, 20, 50, 200, 1e3, 1e4, 1e5)]
        )
        for size in (f, x * f, x * log(x) * f):
            fall = size - replace(size, {x: x + 1})
            ratios = [r for r in table.values(self.term(x + 1) / fall) if r is not None]
            settles = len(ratios) > 2 and min(ratios) > 0 and ratios[-1] < 1.02 * max(ratios[:-1])
            if settles:
                multiple = Fraction(Decimal(round_up(Fraction(max(ratios) * 1.01), 3)))
                yield Guess(Lambda((x,), -multiple * size), Fraction(0), "le")

    def by_limit(self) -> Theorem:
        """A series of numbers that are not negative is below its head plus a bound on its tail."""
        if self.term.body.free != {self.x} or self.lo.op != "num" or "le" not in self.relations:
            raise Stuck(self.goal)
        own = self._own_integral(self._region(self.lo < self.x))
        integrals = [Guess(Lambda((self.x,), own), Fraction(0), "le")] if own else []
        region = Ground(self.facts, self.goal).region()
        for kept in _KEPT_BEFORE_A_TAIL:
            start = index(self.lo + kept - 1)
            onward = SignRegion([kernel.assume(start <= self.k)], PROVERS)
            for guess in (*integrals, *self._tails(start)):
                if not onward.is_plausible(conjunction([self._step(guess), guess.at(self.k) <= 0])):
                    continue
                with suppress(Stuck, ArithmeticError):
                    head = _rounded_up(up_to(self.total, start))
                    limit = _rounded_up(head - guess.at(start) + Fraction(1, 10**9))
                    if region.is_plausible(named(replace(self.goal, {self.total: limit}))):
                        known = self._below(guess, head, start, limit)
                        return ground_goals.prove([*self.facts, known], self.goal)
        raise Stuck(self.goal)

    def _below(self, guess: Guess, head: Term, start: Term, limit: Term) -> Theorem:
        lemma, end = library_lemmas.in_role("longer_sum"), fresh("m", INTEGER)
        if lemma is None:
            raise Stuck(self.goal)
        later = kernel.assume(start <= end)
        known = [detach(self._bounded([], guess, head, start, end), later)]
        known.append(ground_goals.prove([later], guess.at(end) <= 0))
        known.append(kernel.enclosure(head - guess.at(start) <= limit))
        law = about(self.total, lemma, m=end)
        beyond = kernel.assume(self.hi <= end)
        known.append(detach(law, ground_goals.throughout([beyond], law.conclusion.args[0])))
        below = linearly(known, self.total <= limit)
        below = kernel.discharge(kernel.discharge(below, later.conclusion), beyond.conclusion)
        return linearly(
            [kernel.instantiate(below, ((end, apply("max", self.hi, start)),), ())],
            self.total <= limit,
        )


def _has_mixed_denominator(f: Term, x: Term) -> bool:
    divisors = (t.args[1] for t in outer_terms(f) if t.op == "div" and t.args[1].op == "add")
    return any(t.op in ("sqrt", "log") and x in t.free for t in outer_terms(*divisors))


def _rounded_up(closed: Term) -> Term:
    return number(Fraction(Decimal(round_up(Evaluator({}, 64).value(closed), 8))))


def through(facts: Facts, goal: Term, bound: Theorem, relaxed: Theorem) -> Theorem:
    """The goal, from a bound on a sum in it, and the goal with that bound for the sum."""
    (total, value), x = bound.conclusion.args, fresh("bound")
    premise = conjunction([apply(bound.conclusion.op, total, x), replace(goal, {total: x})])
    known = [*facts, kernel.assume(premise)]
    try:
        law = ground_goals.prove(known, goal, PROVERS.easy)
    except Stuck:
        return ground_goals.prove([*facts, bound], goal)
    return detach(
        kernel.instantiate(kernel.discharge(law, premise), ((x, value),), ()), bound, relaxed
    )


def by_bounds(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """Bound the goal's first sum of known terms. `prove` takes the goal that is left."""
    totals = [t for t in discrete_atoms(goal) if t.op == "sum"]
    known = [t for t in totals if not discrete_atoms(body_at(t, fresh("i", INTEGER)))]
    if not known:
        raise Stuck(goal)
    series = Series(facts, goal, known[0], prove)
    with suppress(Stuck):
        return series.by_limit()
    for guesses in series.guesses():
        for kept, guess in ((kept, guess) for kept in _KEPT for guess in guesses):
            with suppress(Stuck):
                return series.by_guess(guess, kept)
    raise Stuck(goal)
