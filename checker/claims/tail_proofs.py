"""Proving a claim about a tail: compare the formulas, and then the events on each draw."""

from __future__ import annotations

from contextlib import suppress

from checker.claims.covers import Cover, Covering
from checker.claims.knowledge import Known
from checker.claims.proofs import ClaimProver
from checker.claims.tail_bounds import TailBound
from checker.claims.tails import Tail
from checker.claims.tidying import proved_tidy, tidied
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Facts, Stuck, linearly, parts_of, together
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    apply,
    conjunction,
    given,
    indicator,
    is_indicator,
    negation,
)


def _failure(tail: Tail) -> Term:
    """1 on a draw that fails, and 0 on any other."""
    counted = indicator(tail.probability.args[0])
    return counted if tail.counts_failures else 1 - counted


class TailProof:
    def __init__(self, prover: ClaimProver, covering: Covering, cover: Cover) -> None:
        self.prover, self.covering, self.cover = prover, covering, cover
        self.spelled = prover.case.spelled_out

    def theorem(self) -> Theorem:
        """A draw that fails the claim also fails the tightest bound that applies."""
        prover, covering, cover = self.prover, self.covering, self.cover
        title = "The claim allows at least as much as the library does"
        known = [prover.scalar(covering.obligation(cover), step=title)]
        for fact in covering.knowledge.invariants if cover.edges else ():
            with suppress(Stuck):
                known.append(prover.fact(fact))
        level = covering.level
        cases = [self._case(bound, known) for bound in (*cover.bounds, None)]
        if cover.edges or any(covering.conditions(b) is not TRUE for b in cover.bounds):
            cases.append(self._at_most([], ONE))
        sign = prover.scalar(level > 0 if covering.tail.strict else level >= 0)
        return linearly([*cases, sign], self.spelled(covering.tail.assertion))

    def _at_most(self, known: Facts, ceiling: Term) -> Theorem:
        """The probability of failure is at most the mean of a ceiling on each draw."""
        tail = self.covering.tail
        counted = self.spelled(indicator(tail.probability.args[0]))
        limit = self.spelled(ceiling if tail.counts_failures else 1 - ceiling)
        op = "le" if tail.counts_failures else "ge"
        fact = linearly(known, apply(op, counted, limit))
        for x, binder in reversed(self.prover.binders):
            fact = kernel.lift(fact, x, binder)
            mean, ceiling = fact.conclusion.args
            if not is_indicator(limit):
                law = kernel.linearity(ceiling)
                fact = linearly([fact, law], apply(op, mean, law.conclusion.args[1]))
        return fact

    def _case(self, bound: TailBound | None, known: Facts) -> Theorem:
        """Where this bound is the tightest that applies; for None, where none applies."""
        covering, bounds = self.covering, self.cover.bounds
        applies = list(map(covering.conditions, bounds))
        if bound is None:
            if TRUE in applies:
                return kernel.conjoin(())
            where = [*map(negation, applies), covering.level < 1]
        else:
            where = [covering.conditions(bound), covering.level < 1]
            for other, p in zip(bounds, applies, strict=True):
                if other is not bound and bound.allowance and other.allowance:
                    where.append(given(p, bound.allowance <= other.allowance))
        here = self.spelled(conjunction(p for p in where if p is not TRUE))
        facts = parts_of(kernel.assume(here))
        if bound is None:
            return kernel.discharge(self._at_most([*known, *facts], ZERO), here)
        applied = []
        for theorem, position, tail in bound.sources:
            fact = Known(tail.assertion, theorem, position)
            applied.append(self.prover.fact(fact, facts))
            self.prover.record_fact(fact, applied[-1])
        first, *others = (_failure(source.tail) for source in bound.sources)
        compared = self._at_most([*known, *facts, *self._tidy(bound)], sum(others, first))
        below_one = kernel.conjoin(())
        if covering.conditions(bound) is TRUE:
            below_one = self.prover.scalar(covering.level < 1, Depth.EASY)
        return together([kernel.discharge(together([compared, *applied]), here), below_one])

    def _tidy(self, bound: TailBound) -> list[Theorem]:
        """That what the theorem keeps implies the tidied form in which it was compared."""
        found = []
        for part in (part for source in bound.sources for part in source.tail.parts):
            if tidied(part) is not part:
                untidy = kernel.assume(self.spelled(part))
                tidy = proved_tidy(untidy, part, self.prover.case, frozenset())
                found.append(kernel.discharge(tidy, untidy.conclusion))
        return found
