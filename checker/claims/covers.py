"""Which library theorems, taken together, imply a claim about a tail.

Which theorem is used may depend on the numbers, and never on the sample.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from checker.claims.floats import Floats, value_at
from checker.claims.regions import Place
from checker.claims.tails import Piece, Tail
from checker.claims.theorems import MEAN_GAP, GapTheorem, TailBound, tail_bound
from checker.prover.scalars.numeric_checks import breaks
from checker.trusted.statements.claims import Claim, Stability
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import BETA, GAP, MEAN, RISK, TRAINING_RISK
from checker.trusted.terms import (
    TRUE,
    ZERO,
    Term,
    absolute,
    apply,
    between,
    conjunction,
    disjunction,
    equal,
    given,
    negation,
    replace,
    substitute,
    subterms,
    variable,
)

MEAN_VALUE = variable("EG#0")  # E[G], while the obligation is about numbers alone


class Cover(NamedTuple):
    bounds: tuple[TailBound, ...]
    edges: (
        bool  # whether to count the points where the range of the loss, or a level of 1, is enough
    )

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(bound.name for bound in self.bounds)


class Covering:
    def __init__(self, claim: Claim, tail: Tail, theorems: Sequence[GapTheorem]) -> None:
        self.claim, self.tail, self.pieces = claim, tail, tail.pieces
        # A probability that must be strictly below the level needs a little to spare.
        self.level = tail.level * Fraction(999, 1000) if tail.strict else tail.level
        above = any(piece.upper for piece in self.pieces or ())
        below = any(not piece.upper for piece in self.pieces or ())
        centred = MEAN_GAP in subterms(tail.good)
        self.bounds = [
            bound.at_level(self.level)
            for bound in filter(None, map(tail_bound, theorems))
            if bound.above >= above and bound.below >= below and (centred or bound.centre is ZERO)
        ]

        self.bounds.sort(key=lambda bound: len(list(subterms(bound.allowance))))  # easiest first

    def conditions(self, bound: TailBound) -> Term:
        return conjunction(p for p in bound.source.conditions if p not in self.claim.region)

    def _reach(self, piece: Piece, bound: TailBound) -> Term:
        if bound.centre is ZERO:
            return bound.allowance
        return bound.allowance + bound.centre if piece.upper else bound.allowance - bound.centre

    def _within(self, piece: Piece, reach: Term, strict: bool) -> Term:
        return apply("lt" if piece.strict and not strict else "le", reach, piece.allowance)

    def _for_piece(self, piece: Piece, cover: Cover) -> Term:
        lo, hi = self.claim.loss
        options = []
        for bound in cover.bounds:
            reach = self._reach(piece, bound)
            needs = (self.conditions(bound), self._within(piece, reach, bound.strict))
            options.append(conjunction(p for p in needs if p is not TRUE))
        if cover.edges:
            widest = hi - lo
            if TRAINING_RISK in piece.allowance.free:
                widest = hi - TRAINING_RISK if piece.upper else TRAINING_RISK - lo
            options += [self._within(piece, widest, False), self.level >= 1]
        return disjunction(options)

    def obligation(self, cover: Cover) -> Term:
        """A statement about numbers that is enough for the claim. It may mention the two risks."""
        if self.pieces is not None:
            return conjunction(
                dict.fromkeys(self._for_piece(piece, cover) for piece in self.pieces)
            )
        kept = conjunction(given(self.conditions(b), negation(b.event)) for b in cover.bounds)
        return disjunction([given(kept, self.tail.good), self.level >= 1])

    def about_numbers(self, cover: Cover) -> Statement:
        """The obligation on the claim's region, with what is known of the risks it names."""
        goal = replace(self.obligation(cover), {MEAN_GAP: MEAN_VALUE})
        goal = substitute(goal, {GAP: RISK - TRAINING_RISK})
        lo, hi = self.claim.loss
        known = [between(lo, risk, hi) for risk in (RISK, TRAINING_RISK) if risk in goal.free]
        if MEAN_VALUE in goal.free:
            known.append(
                absolute(MEAN_VALUE)
                <= (2 * BETA if self.claim.stability == Stability.REMOVE else BETA)
            )
        return Statement((*self.claim.region, *known), goal)

    @property
    def is_usable(self) -> bool:
        means = [t for t in subterms(self.tail.good) if t.op == "app"]
        return all(t.data == MEAN and t is MEAN_GAP for t in means)

    @property
    def everything(self) -> Cover:
        return Cover(tuple(self.bounds), edges=True)

    def _situations(self, floats: Floats, goal: Term) -> Iterator[Floats]:
        lo, hi = (value_at(end, floats) for end in self.claim.loss)
        open_ = [x for x in (RISK, TRAINING_RISK, MEAN_VALUE) if x in goal.free]
        shares = (0, 0.001, 0.03, 0.2, 0.5, 0.9, 1) if RISK in goal.free else (0, 0.01, 0.5, 1)
        for chosen in itertools.product(shares, repeat=len(open_)):
            values = {x: lo + (hi - lo) * share for x, share in zip(open_, chosen, strict=True)}
            if MEAN_VALUE in values:
                values[MEAN_VALUE] = (2 * chosen[-1] - 1) * floats[BETA]
            yield floats | values

    def gaps(self, cover: Cover, places: Sequence[Place]) -> Iterator[Place]:
        """The places at which the cover seems not to be enough."""
        goal = self.about_numbers(cover).goal
        for place in places:
            for floats in self._situations(place.floats, goal):
                if value_at(goal, floats) is False:
                    # Floating point misjudges a level that is nearly 0 or 1.
                    exact = {
                        **{x: Fraction(v) for x, v in floats.items() if x not in place.exact},
                        **place.exact,
                    }
                    if breaks((), goal, exact):
                        yield place
                    break

    def _only_ties(self, bound: TailBound, places: Sequence[Place]) -> bool:
        """Whether it equals an allowance that it must stay below. Intervals cannot see that."""
        ties = [
            equal(self._reach(piece, bound), piece.allowance)
            for piece in self.pieces or ()
            if piece.strict and not bound.strict
        ]
        for tie in ties:
            seen = [value_at(tie, place.floats) for place in places]
            if seen.count(True) > 4 * seen.count(False):
                return True
        return False

    def candidates(self, places: Sequence[Place]) -> Iterator[Cover]:
        """Covers that seem enough: those that cite nothing first, and among them the smallest."""
        useful = [b for b in self.bounds if not self._only_ties(b, places)]
        groups = [[b for b in useful if not b.is_cited], useful, self.bounds]
        seen: set[tuple[tuple[str, ...], bool]] = set()
        for group, count in ((group, count) for group in groups for count in (0, 1, 2, 3)):
            for edges, bounds in itertools.product(
                (False, True), itertools.combinations(group, count)
            ):
                cover = Cover(bounds, edges)
                alike = len({bound.centre for bound in bounds}) <= 1
                if (bounds or edges) and alike and (cover.names, edges) not in seen:
                    seen.add((cover.names, edges))
                    if next(self.gaps(cover, places), None) is None:
                        yield cover
