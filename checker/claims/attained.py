"""The gap that an example reaches, which no true theorem can go below."""

from __future__ import annotations

import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from checker.claims.counterexamples import LARGEST_N, Hunt
from checker.claims.floats import Floats
from checker.claims.guesses import Choice, Screen
from checker.claims.regions import Place
from checker.claims.settings_index import SettingsIndex
from checker.trusted.intervals.rounding import round_down
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import N
from checker.trusted.terms import Term, variable

_GAP = variable("attained_gap")
_CAUTION = (1e-7, 1e-3, 0.01, 0.03, 0.1, 0.3)  # by how much the estimate is lowered, in turn


class Attained(NamedTuple):
    gap: str
    by: str


class _Guess(NamedTuple):
    gap: float
    screen: Screen
    place: Place
    choice: Choice


def _largest(screen: Screen, floats: Floats, least: float, most: float) -> float:
    """The largest gap that still seems to be reached, given that `least` is."""
    while most > least * (1 + 2e-8):
        middle = math.sqrt(least * most)
        least, most = (middle, most) if screen.breaks(floats | {_GAP: middle}) else (least, middle)
    return least


class Attainment:
    """`claim` fixes all the numbers by its assumptions, and `ceiling` is a proved bound."""

    def __init__(self, claim: Claim, side: Term, ceiling: float, index: SettingsIndex) -> None:
        self.best: _Guess | None = None
        claim = replace(claim, formula=side < _GAP)
        # The examples of particular algorithms are slow to load, and far from a general worst case.
        if not any(map(index.is_of_algorithm, index.keys_of(claim.setting))):
            self._search(Hunt(claim, index, of_algorithms=False), ceiling)
        if self.best is None:
            self._search(Hunt(claim, index), ceiling)

    def _search(self, hunt: Hunt, ceiling: float) -> None:
        self._hunt = hunt
        for region, screens in self._hunt.groups:
            place = region.near({})
            if place is None or place.floats.get(N, 1) > LARGEST_N:
                continue
            for screen in screens:
                for choice, floats in screen.choices(place.floats):
                    least = self.best.gap * 1.0001 if self.best else ceiling * 1e-9
                    if screen.breaks(floats | {_GAP: least}):
                        gap = _largest(screen, floats, least, 1.01 * ceiling)
                        self.best = _Guess(gap, screen, place, choice)

    def surely(self, digits: int) -> Attained | None:
        """An example reaches this gap with probability above delta."""
        if self.best is None:
            return None
        estimate, screen, place, choice = self.best
        for caution in _CAUTION:
            text = round_down(Fraction(estimate * (1 - caution)), digits)
            gap = Fraction(Decimal(text))
            there = Place(place.exact | {_GAP: gap}, place.floats | {_GAP: float(gap)})
            if found := self._hunt.confirmed("refuted", screen, there, choice):
                return Attained(text, found.candidate.title)
        return None
