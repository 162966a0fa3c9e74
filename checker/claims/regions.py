"""Points of a claim's region, from everyday values out to extreme ones."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from checker.claims.floats import Floats, as_floats, value_at
from checker.prover.scalars.trial_points import Sample, Sampler
from checker.trusted.statements.symbols import BETA, DELTA, M, N
from checker.trusted.terms import INTEGER, Term, conjunction


def _fractions(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


class Tier(NamedTuple):
    sizes: list[Fraction]
    levels: list[Fraction]


_USUAL_N = _fractions("100 1000 10 10000 30 1e5 1e6")
_SMALL_N, _HUGE_N = _fractions("1 2 3 4 5 7"), _fractions("1e7 1e9 1e12 1e18")
_ODD_N = _fractions("11 101 1001 10001 1000001")  # the gap of a fair coin is then never 0
_USUAL_DELTA, _SMALL_DELTA = _fractions("0.05 0.1 0.01"), _fractions("1e-3 1e-4 1e-6")
_TINY_DELTA = _fractions("1e-9 1e-13 1e-18 1e-25 1e-50 1e-100 1e-250")
# Just under the tails of a few fair coins, and then ever nearer 1.
_LARGE_DELTA = _fractions(
    "0.12 0.18 0.24 0.3 0.37 0.49 0.6 0.74 0.9 0.99 0.999 0.99999 0.99999999 0.999999999999999"
)
TIERS = (
    Tier(_USUAL_N, _USUAL_DELTA),
    Tier(_USUAL_N + _SMALL_N + _HUGE_N, _USUAL_DELTA + _SMALL_DELTA),
    Tier(_USUAL_N + _SMALL_N + _HUGE_N, _TINY_DELTA),
    Tier(_SMALL_N, _LARGE_DELTA),
    Tier(_USUAL_N + _ODD_N + _HUGE_N, _LARGE_DELTA),
)
_OTHERS = _fractions("1 1 0.1 0.01 0.5 0.25 0.05 2 10 100 0.001 1e4 0.9 0.3")
_COUNTS = _fractions("1 1 2 3 10 50 100 1000 1e4 1e6")


class Place(NamedTuple):
    exact: Sample
    floats: Floats

    @property
    def is_extreme(self) -> bool:
        n, delta = self.floats.get(N, 100), self.floats.get(DELTA, 0.05)
        return not (3 < n <= 10**6 and 1e-7 < delta <= 0.1)


class Region:
    """`letters` are the unknowns that the claim itself brings in, and not its setting."""

    def __init__(
        self, assumptions: Sequence[Term], unknowns: Sequence[Term], letters: Sequence[Term] = ()
    ) -> None:
        self.assumptions, self.unknowns = tuple(assumptions), list(unknowns)
        self.letters = [x for x in letters if x not in (DELTA, M)]
        self._sampler = Sampler(self.assumptions, self.unknowns)
        self._random = random.Random(0)
        self._inside = conjunction(self.assumptions)

    def has_places_of(self, other: Region) -> bool:
        return {*self.assumptions} == {*other.assumptions} and {*self.unknowns} == {*other.unknowns}

    def place_fixing(self, term: Term) -> Place | None:
        """A point of the region, if equations give the term's unknowns the same values at all."""
        fixed = {side for p in self.assumptions if p.op == "eq" for side in p.args}
        return self.near({}) if fixed.issuperset(term.free.intersection(self.unknowns)) else None

    def near(self, wanted: Sample) -> Place | None:
        """A point with these values, and simple ones for the other variables."""
        point = self._sampler.complete({x: v for x, v in wanted.items() if x in self.unknowns})
        floats = as_floats(point) if point else {}
        is_inside = point is not None and value_at(self._inside, floats)
        return Place(point, floats) if point is not None and is_inside else None

    def in_tier(self, tier: Tier, tries: int) -> Iterator[Place]:
        rng, seen = self._random, set()
        for _ in range(tries):
            n = rng.choice(tier.sizes)
            wanted: Sample = {
                x: rng.choice(_COUNTS if x.sort == INTEGER else _OTHERS) for x in self.unknowns
            }
            root = Fraction(1, 10 ** (len(str(n)) // 2))
            betas = [Fraction(0), Fraction(0), 1 / n, root, *_fractions("0.01 0.1 0.25 0.5 1")]
            wanted |= {N: n, DELTA: rng.choice(tier.levels), BETA: rng.choice(betas)}
            if M in wanted and rng.random() < 0.5:
                wanted[M] = Fraction(1)
            # What the assumptions rule out is left to the sampler, which knows their boundaries.
            place = self.near(wanted) or self.near(
                {x: v for x, v in wanted.items() if rng.random() < 0.6}
            )
            if place and (key := tuple(place.exact.values())) not in seen:
                seen.add(key)
                yield place

    def anywhere(self, tries: int) -> Iterator[Place]:
        for point in self._sampler.draws(tries):
            yield Place(point, as_floats(point))

    def spread(self, tries: int = 30) -> list[Place]:
        return [*(p for tier in TIERS for p in self.in_tier(tier, tries)), *self.anywhere(tries)]

    def example(self) -> Place | None:
        """Everyday values, as far as the assumptions allow."""
        usual: Sample = {
            N: Fraction(1000),
            DELTA: Fraction(1, 20),
            BETA: Fraction(1, 1000),
            M: Fraction(1),
        }
        return self.near(usual) or next(self.in_tier(TIERS[0], 30), None)
