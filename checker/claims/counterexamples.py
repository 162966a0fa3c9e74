"""Searching the memorisers with a coin for one that breaks a claim."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from checker.claims.floats import value_at
from checker.claims.memoriser_guesses import MeanScreen, TailScreen
from checker.claims.regions import TIERS, Place, Region
from checker.claims.tails import Tail
from checker.prover.scalars.numeric_checks import estimate
from checker.prover.scalars.trial_points import as_term
from checker.trusted.intervals.rounding import round_down
from checker.trusted.statements.claims import Claim, Stability
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import BETA, DELTA, N
from checker.trusted.witnesses.algorithms import Memoriser, MemoriserWitness
from checker.workers import clock

_HALF = Fraction(1, 2)
_TRIES = 160  # in each tier
_LARGEST_N = 10**30


def largest_penalty(claim: Claim, place: Place) -> Fraction:
    """What a memoriser may charge for an unseen point."""
    allowed = 2 * BETA if claim.stability == Stability.REMOVE else BETA
    limits = (estimate(term, place.exact) for term in (allowed, claim.loss[1] - claim.loss[0]))
    penalty = min(limit or Fraction(0) for limit in limits)
    return penalty if penalty.denominator < 10**40 else Fraction(Decimal(round_down(penalty, 6)))


def _rules(claim: Claim, place: Place, level: float | None) -> Iterator[Memoriser]:
    """The plainest first. The number of points is settled later."""
    biases = [_HALF]
    if level and 0 < level < 1:  # the bias at which `no heads` is just likelier than the level
        miss = (min(1.02 * level, (1 + level) / 2)) ** (1 / place.floats[N])
        if 1e-12 < miss < 1 - 1e-12:
            edge = Fraction(Decimal(round_down(Fraction(-miss if miss < 0.5 else 1 - miss), 2))) % 1
            biases += [edge, 1 - edge]
    biases += [Fraction(9, 10), Fraction(1, 10), Fraction(0), Fraction(1)]
    penalty = largest_penalty(claim, place)
    for bias, m in itertools.product(biases, dict.fromkeys((Fraction(0), penalty))):
        yield from (Memoriser(bias, m, 1, mirrored) for mirrored in (False, True)[: 1 + (m > 0)])


def confirmed(claim: Claim, verdict: str, place: Place, rule: Memoriser) -> MemoriserWitness | None:
    point = {x: as_term(value) for x, value in place.exact.items()}
    n = int(Fraction(place.exact[N]))  # type: ignore[arg-type]
    for points in (1000 * n, 10**12 * n) if rule.penalty else (1,):
        with suppress(Unconfirmed):
            return MemoriserWitness(claim, verdict, point, rule._replace(points=points))
    return None


def _plainness(place: Place) -> tuple[bool, float]:
    size = sum(abs(math.log10(abs(v))) if v else 0.5 for x, v in place.floats.items() if x is not N)
    size -= 2 * math.log10(max(1 - place.floats.get(DELTA, 0), 1e-20))
    return place.is_extreme, abs(math.log10(place.floats[N]) - 2) + size


def find(
    claim: Claim, tail: Tail | None, region: Region, suspects: Iterable[Place] = ()
) -> MemoriserWitness | None:
    """Everyday values are tried first. `suspects` are places that the library does not cover."""
    screen: TailScreen | MeanScreen | None = None
    tries = 8  # without a screen, each try is a confirmation
    if tail:
        screen, tries = TailScreen(claim, tail), _TRIES
    elif MeanScreen.suits(claim):
        screen, tries = MeanScreen(claim), _TRIES // 8
    batches = (*(region.in_tier(tier, tries) for tier in TIERS), suspects, region.anywhere(tries))
    for batch in batches:
        misses = 0
        for place in sorted((p for p in batch if p.floats[N] <= _LARGEST_N), key=_plainness):
            clock.remaining()
            rules = _rules(claim, place, value_at(tail.level, place.floats) if tail else None)
            for rule in itertools.islice(screen.breaking(place, rules) if screen else rules, 3):
                if witness := confirmed(claim, "refuted", place, rule):
                    return witness
                misses += screen is not None
            if misses > 12:
                break
    return None


def undefined_at(claim: Claim, places: Iterable[Place]) -> MemoriserWitness | None:
    for place in places:
        for rule in _rules(claim, place, None):
            if witness := confirmed(claim, "undefined", place, rule):
                return witness
    return None
