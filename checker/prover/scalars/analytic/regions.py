"""What is assumed at one stage of a search: the facts, points that meet them, and open debts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from checker.prover.goal_forms import (
    ascending,
    conclusions,
    is_numeric_comparison,
    is_transcendental,
    one_sided,
    without_not,
)
from checker.prover.polynomials import expand, monomial_term, solve_for
from checker.prover.scalars.analytic.floats import Table, points_meeting
from checker.prover.scalars.analytic.rational_functions import factored, operands
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    by_shape,
    detach,
    memory,
    parts_of,
    together,
)
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import TRUE, ZERO, Term, apply, conjunction, variables
from checker.workers import clock

_TABLES: dict[tuple[frozenset[Term], frozenset[Term]], Table] = memory()


class Implausible(Stuck):
    """The goal was not tried, since it seems to fail at a sample point."""


class Provers(NamedTuple):
    """`easy` is for side conditions, and `deeper` for a goal that a reduction has left."""

    easy: Prove
    deeper: Prove


class Bound(NamedTuple):
    """The variable is above this value, or below it."""

    value: Term
    is_lower: bool
    strict: bool

    def on(self, x: Term) -> Term:
        sides = (self.value, x) if self.is_lower else (x, self.value)
        return apply("lt" if self.strict else "le", *sides)


class SignRegion:
    """A side condition may be owed, so that no time goes on those of a reduction that fails."""

    def __init__(self, facts: Facts, provers: Provers, *terms: Term) -> None:
        self.facts = [part for fact in facts for part in parts_of(fact)]
        self.provers = provers
        assumptions = conclusions(self.facts)
        self.unknowns = variables(*terms, *assumptions)
        key = frozenset(assumptions), frozenset(self.unknowns)
        clock.remaining()
        if key not in _TABLES:
            _TABLES[key] = Table(points_meeting(assumptions, self.unknowns))
        self.table = _TABLES[key]
        self._debts: dict[Term, Callable[[], Theorem]] = {}
        self._shown: dict[Term, Theorem] = {fact.conclusion: fact for fact in self.facts}

    def where(self, *conditions: Term) -> SignRegion:
        facts = [*self.facts, *map(kernel.assume, conditions)]
        return SignRegion(facts, self.provers, *self.unknowns)

    def is_plausible(self, p: Term) -> bool:
        """Whether p holds at every point at which that can be told, and at one at least."""
        truths = self.table.truths(p, lenient=True)
        return False not in truths and True in truths

    def signs(self, term: Term) -> set[int]:
        return {sign for sign in self.table.signs(term) if sign is not None}

    def strict_sign(self, term: Term) -> int:
        """1 or -1 if the term seems to keep that sign, and else 0."""
        signs = self.signs(term)
        return signs.pop() if len(signs) == 1 else 0

    def plain_sign(self, term: Term) -> int:
        """The strict sign, if it does not take a hard inequality to show it."""
        sign = self.strict_sign(term)
        if term.op != "add" or not is_transcendental(term):
            return sign
        parts = (monomial_term(*item) for item in expand(term).items())
        return 0 if any(-sign in self.signs(part) for part in parts) else sign

    def bounds_on(self, x: Term) -> Iterator[Bound]:
        plain = list(map(without_not, conclusions(self.facts)))
        for fact in plain:
            for p in one_sided(fact) if x in fact.free else ():
                sides = ascending(p)
                line = solve_for(sides[1] >= sides[0], x) if sides else None
                if sides and line and (sign := self.strict_sign(line[0])):
                    excluded = any(q.op == "ne" and x in q.free for q in plain)
                    strict = sides[2] or (excluded and 0 not in self.signs(x - line[1]))
                    yield Bound(line[1], sign > 0, strict)

    def without(self, x: Term) -> list[Theorem]:
        """The facts about the other variables, with those that follow from the bounds on x."""
        kept = [fact for fact in self.facts if x not in fact.conclusion.free]
        bounds = list(self.bounds_on(x))
        for lo in (bound for bound in bounds if bound.is_lower):
            for hi in (bound for bound in bounds if not bound.is_lower):
                p = apply("lt" if lo.strict or hi.strict else "le", lo.value, hi.value)
                if p.free and lo.value is not hi.value and not is_transcendental(p):
                    with suppress(Stuck):
                        kept.append(self.show(p))
        return kept

    def owe(self, p: Term, proof: Callable[[], Theorem] | None = None) -> Theorem:
        """p, for now as a hypothesis. `settled` proves it, if it was used."""
        self._debts.setdefault(p, proof or partial(self.show, p))
        return kernel.assume(p)

    def owe_identity(self, equation: Term) -> Theorem:
        return self.owe(equation, partial(self.identity, equation))

    def settled(self, theorem: Theorem) -> Theorem:
        for p, proof in reversed(list(self._debts.items())):
            if p in theorem.hypotheses:
                theorem = detach(kernel.discharge(theorem, p), proof())
        return theorem

    def identity(self, equation: Term) -> Theorem:
        """An equation between rational functions of the same atoms."""
        if equation not in self._shown:
            try:
                law = kernel.identity(equation)
            except RuleError:
                raise Stuck(equation) from None
            if law.conclusion is not equation:
                law = detach(law, self.show(law.conclusion.args[0]))
            self._shown[equation] = law
        return self._shown[equation]

    def show(self, p: Term) -> Theorem:
        """A side condition. Most are about the sign of a product."""
        if p not in self._shown:
            self._shown[p] = self._side_condition(p)
        return self._shown[p]

    def _side_condition(self, p: Term) -> Theorem:
        if p is TRUE or p.op == "and":
            return together(map(self.show, p.args))
        if is_numeric_comparison(p) and p.args[1] is ZERO and p.free:
            with suppress(Stuck):
                return self._by_factors(p)
        plain = [fact for fact in self.facts if not is_transcendental(fact.conclusion)]
        if len(plain) < len(self.facts):
            with suppress(Stuck):
                return self.provers.easy(plain, p)
        return self.provers.easy(self.facts, p)

    def _by_factors(self, p: Term) -> Theorem:
        leaves = _leaves(p.args[0])
        if leaves == [p.args[0]]:
            sign = self.strict_sign(p.args[0])
            if p.op != "ne" or not sign:
                raise Stuck(p)
        known = []
        for leaf in leaves:
            relation = {(1,): "gt", (-1,): "lt", (0, 1): "ge", (-1, 0): "le"}.get(
                tuple(sorted(self.signs(leaf)))
            )
            if relation is not None:
                known.append(apply(relation, leaf, 0))
            elif p.op not in ("le", "ge"):
                raise Stuck(p)
        shape = by_shape([kernel.assume(conjunction(known))], p, leaves)
        return detach(kernel.discharge(shape, conjunction(known)), self.show(conjunction(known)))


def _leaves(term: Term) -> list[Term]:
    """The factors of a product, as it is written."""
    parts = operands(term)
    if parts is None or term.op in ("add", "sub"):
        return [term]
    return list(dict.fromkeys(leaf for part in parts for leaf in _leaves(part)))


def tidy(term: Term) -> Term:
    return factored(term).term
