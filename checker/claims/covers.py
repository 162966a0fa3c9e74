"""Which theorems, taken together, imply a claim about a tail.

Which theorem is used may depend on the numbers, and never on what is drawn.
"""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from checker.claims.floats import value_at
from checker.claims.knowledge import Knowledge, Known, Situations, with_means_named
from checker.claims.regions import Place, Region
from checker.claims.tail_bounds import TailBound, best_parameters, size_of, tail_bounds, unions
from checker.claims.tails import Tail, TailPiece, as_piece, pivot_of, solved_for
from checker.claims.theorems import SettingTheorem, averages_in
from checker.prover.goal_forms import one_sided
from checker.prover.scalars.numeric_checks import breaks
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import DELTA
from checker.trusted.terms import (
    FALSE,
    TRUE,
    Term,
    apply,
    conjunction,
    disjunction,
    equal,
    given,
    subterms,
    variables,
)


class Cover(NamedTuple):
    bounds: tuple[TailBound, ...]
    edges: bool  # whether to count where the symbols' own ranges, or a level of 1, are enough

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(bound.name for bound in self.bounds)


class Comparison(NamedTuple):
    """Two bounds on one side: a theorem's, and the claim's."""

    known: TailPiece
    claimed: TailPiece

    @property
    def must_be_strict(self) -> bool:
        return self.claimed.strict and not self.known.strict

    @property
    def formula(self) -> Term:
        op = "lt" if self.must_be_strict else "le"
        return given(self.claimed.guard, apply(op, self.known.allowance, self.claimed.allowance))


class Covering:
    def __init__(
        self, tail: Tail, theorems: Sequence[SettingTheorem], knowledge: Knowledge, region: Region
    ) -> None:
        self.tail, self.parts, self.knowledge, self.region = tail, tail.parts, knowledge, region
        self.case, self._theorems = knowledge.case, theorems
        # A probability that must be strictly below the level needs a little to spare.
        self.level = tail.level * Fraction(999, 1000) if tail.strict else tail.level
        self._options: dict[tuple[Term, tuple[Term, ...]], Term] = {}

    @functools.cached_property
    def bounds(self) -> list[TailBound]:
        """Those that bear on the claim, the easiest first."""
        general = tail_bounds(self._theorems, self.level, self.case)
        if self.tail.level is DELTA and any(not bound.in_tail_form for bound in general):
            general = [b for b in general if not b.in_tail_form or b.sources[0].theorem.law.is_own]
        found = [instance for bound in general for instance in self._instances(bound)]
        means = set(averages_in(self.tail.good))
        found = [bound for bound in found if means.issuperset(averages_in(*bound.kept))]
        if len(self.parts) > 1:
            whole = [b.allowance for b in found if FALSE not in self._for_each_part(b)]
            found += [
                b for b in unions(self._theorems, self.level, self.case) if b.allowance not in whole
            ]
        found = [b for b in found if any(p is not FALSE for p in self._for_each_part(b))]
        # Where numbers alone can be compared, a bound that brings the claim's own random symbols
        # back into the comparison would have to beat them in the worst case.
        own = self.case.random & self.tail.good.free
        plain = [b for b in found if own.isdisjoint(conjunction(self._for_each_part(b)).free)]
        if any(FALSE not in self._for_each_part(b) for b in plain):
            found = plain
        return sorted(found, key=self._difficulty)

    def _difficulty(self, bound: TailBound) -> tuple[int, ...]:
        """A theorem that is written much like the claim is the one that its author had in mind."""
        foreign = set(subterms(*bound.kept)).difference(subterms(self.tail.good))
        is_compared_by_numbers = bool(self._rivals_key(bound))
        plainness = (bound.in_tail_form, not is_compared_by_numbers, len(bound.sources))
        return *plainness, len(foreign), size_of(bound)

    def _instances(self, bound: TailBound) -> Iterator[TailBound]:
        if not bound.open:
            yield bound
            return
        yield from bound.instances(self.parts, self.region.letters, self.case)
        allowance = bound.allowance
        place = allowance and self.region.place_fixing(allowance)
        if allowance and place and (values := best_parameters(bound, allowance, place.floats)):
            yield bound.at(values, self.case)

    def conditions(self, bound: TailBound) -> Term:
        return conjunction(
            dict.fromkeys(p for p in bound.conditions if p not in self.region.assumptions)
        )

    def comparisons(self, part: Term, pieces: Sequence[TailPiece]) -> Iterator[Comparison]:
        """Where neither allowance depends on the side, comparing the two loses nothing."""
        for known in pieces:
            claimed = solved_for(part, known.side, self.case)
            pivot = pivot_of(known.side, self.case)
            if claimed and pivot not in _outside_averages(known.allowance, claimed.allowance):
                yield Comparison(known, claimed)

    def _option(self, part: Term, bound: TailBound) -> Term:
        """What makes this part of the claim follow from what the bound keeps."""
        if (part, bound.kept) not in self._options:
            found = disjunction(c.formula for c in self.comparisons(part, bound.pieces))
            other_way = [p for p in bound.pieces if solved_for(part, -p.side, self.case)]
            is_related = not self._tied_to(part).isdisjoint(conjunction(bound.kept).free)
            if found is FALSE and len(other_way) < len(bound.kept) and is_related:
                found = given(conjunction(bound.kept), part)
            self._options[part, bound.kept] = found
        return self._options[part, bound.kept]

    def _tied_to(self, part: Term) -> frozenset[Term]:
        """Its random symbols, and those that a fact about every draw compares with one of them."""
        own = self.case.random & part.free
        compared = (known.fact.args for known in self.knowledge.invariants)
        pairs = [pair for pair in compared if self.case.random.issuperset(pair)]
        return own.union(*(pair for pair in pairs if not own.isdisjoint(pair)))

    def _for_each_part(self, bound: TailBound) -> list[Term]:
        return [self._option(part, bound) for part in self.parts]

    def _rivals_key(self, bound: TailBound) -> frozenset[Term] | None:
        """The sides on which it is compared, if it allows them one fixed number.

        Among bounds with the same such sides, the tightest implies the rest.
        """
        if bound.allowance is None or not self.knowledge.is_fixed(bound.allowance):
            return None
        found = [list(self.comparisons(part, bound.pieces)) for part in self.parts]
        if any(
            not c and p is not FALSE for c, p in zip(found, self._for_each_part(bound), strict=True)
        ):
            return None
        return frozenset(c.known.side for comparisons in found for c in comparisons)

    @functools.cached_property
    def _ranges(self) -> dict[Term, list[Comparison]]:
        """For each part, how it compares with the ranges of the symbols: by numbers if it can."""
        sure = (p for known in self.knowledge.invariants for p in one_sided(known.fact))
        pieces = list(filter(None, (as_piece(p, self.case) for p in sure)))
        ranges = {}
        for part in self.parts:
            found = list(self.comparisons(part, pieces))
            ranges[part] = [c for c in found if self.knowledge.is_fixed(c.formula)] or found
        return ranges

    def _edges(self, part: Term) -> list[Term]:
        within_range = dict.fromkeys(c.formula for c in self._ranges[part])
        return [*(within_range or [part]), self.level >= 1]

    @property
    def ceiling(self) -> Term | None:
        """The most that the claim's side can be, whatever is drawn."""
        found = {next((c.known.allowance for c in cs), None) for cs in self._ranges.values()}
        return found.pop() if len(found) == 1 else None

    def obligation(self, cover: Cover) -> Term:
        """A statement about numbers and symbols that is enough for the claim."""

        def for_part(part: Term) -> Term:
            options = [(self.conditions(b), self._option(part, b)) for b in cover.bounds]
            usable = [
                conjunction(p for p in pair if p is not TRUE)
                for pair in options
                if FALSE not in pair
            ]
            return disjunction([*usable, *(self._edges(part) if cover.edges else ())])

        return conjunction(dict.fromkeys(map(for_part, self.parts)))

    def premises(self, cover: Cover) -> list[Known]:
        return self.knowledge.about(self.obligation(cover))

    def about_numbers(self, cover: Cover) -> Statement:
        """The obligation on the claim's region, with what is known of the quantities in it."""
        facts = [known.fact for known in self.premises(cover)]
        goal, *facts = with_means_named([self.obligation(cover), *facts])
        return Statement(tuple(dict.fromkeys((*self.region.assumptions, *facts))), goal)

    @property
    def is_usable(self) -> bool:
        """Whether something is known of each mean in the event."""
        return all(self.knowledge.about(mean) for mean in averages_in(self.tail.good))

    @property
    def everything(self) -> Cover:
        return Cover(tuple(self.bounds), edges=True)

    def gaps(
        self, cover: Cover, places: Sequence[Place], *, exactly: bool = True
    ) -> Iterator[Place]:
        """The places at which the cover seems not to be enough."""
        assumptions, goal = self.about_numbers(cover)
        unknowns = [x for x in variables(goal) if x not in self.region.unknowns]
        situations = Situations(unknowns, assumptions[len(self.region.assumptions) :])
        for place in places:
            for floats in situations.at(place.floats):
                if value_at(goal, floats) is False:
                    # Floating point misjudges a level that is nearly 0 or 1.
                    exact = {**{x: Fraction(floats[x]) for x in unknowns}, **place.exact}
                    if not exactly or breaks((), goal, exact):
                        yield place
                    break

    def _only_ties(self, bound: TailBound, places: Sequence[Place]) -> bool:
        """Whether it equals an allowance that it must stay below. Intervals cannot see that."""
        for part in self.parts:
            for c in (c for c in self.comparisons(part, bound.pieces) if c.must_be_strict):
                tie = equal(c.known.allowance, c.claimed.allowance)
                seen = [value_at(tie, place.floats) for place in places]
                if seen.count(True) > 4 * seen.count(False):
                    return True
        return False

    def _several(self, bounds: Sequence[TailBound], places: Sequence[Place]) -> Iterator[Cover]:
        """Two or three rivals that serve wherever all of them do."""

        @functools.cache
        def missed(position: int, edges: bool) -> int:
            gaps = self.gaps(Cover((bounds[position],), edges), places, exactly=False)
            failing = set(map(id, gaps))
            return sum(1 << k for k, place in enumerate(places) if id(place) in failing)

        keys = [self._rivals_key(bound) for bound in bounds]
        for count, edges, key in itertools.product((2, 3), (False, True), dict.fromkeys(keys)):
            rivals = [k for k in range(len(bounds)) if key and keys[k] == key]
            least = functools.reduce(operator.and_, (missed(k, edges) for k in rivals), -1)
            for chosen in itertools.combinations(rivals, count):
                if functools.reduce(operator.and_, (missed(k, edges) for k in chosen)) == least:
                    cover = Cover(tuple(bounds[k] for k in chosen), edges)
                    if least and next(self.gaps(cover, places), None):
                        break
                    yield cover

    def candidates(self, places: Sequence[Place]) -> Iterator[Cover]:
        """Covers that seem enough: those that cite nothing first, and among them the smallest."""
        useful = [b for b in self.bounds if not self._only_ties(b, places)]
        seen: set[tuple[tuple[int, ...], bool]] = set()
        for group in ([b for b in useful if not b.is_cited], useful, self.bounds):
            alone = (Cover((bound,), edges) for edges in (False, True) for bound in group)
            for cover in itertools.chain([Cover((), True)], alone, self._several(group, places)):
                if (key := (tuple(map(id, cover.bounds)), cover.edges)) not in seen:
                    seen.add(key)
                    is_possible = FALSE not in (goal := self.obligation(cover), *goal.args)
                    if is_possible and next(self.gaps(cover, places), None) is None:
                        yield cover


def _outside_averages(*terms: Term) -> set[Term]:
    return set(subterms(*with_means_named(terms)))
