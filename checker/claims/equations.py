"""Solving for n, beta or delta. The answer is a proposal, which is then proved."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from checker.trusted.intervals.rounding import round_down, round_up
from checker.workers import clock

Suffices = Callable[[Fraction], bool]
_LARGEST_N = 10**40


def least_n(suffices: Suffices) -> Fraction | None:
    """A bound need not fall as n grows, so the search comes up from below."""
    lo, hi = 0, 1
    while not suffices(Fraction(hi)):
        lo, hi = hi, hi + 1 + (hi // 8 if hi < 10**9 else hi)
        if hi > _LARGEST_N:
            return None
    while hi - lo > 1:
        middle = (lo + hi) // 2
        lo, hi = (lo, middle) if suffices(Fraction(middle)) else (middle, hi)
    return Fraction(hi)


def _boundary(suffices: Suffices, good: Fraction, bad: Fraction, digits: int) -> Fraction:
    """The last decimal of that many digits that suffices, on the way from `good` to `bad`."""
    rounded = round_up if good > bad else round_down
    while True:
        clock.remaining()
        small, large = sorted((good, bad))
        middle = (good + bad) / 2
        if small and large > 100 * small:
            middle = small * 2 ** (int(large / small).bit_length() // 2)
        candidates = (Fraction(Decimal(r(middle, digits))) for r in (rounded, round_up, round_down))
        trial = next((q for q in candidates if small < q < large), None)
        if trial is None:
            return good
        good, bad = (trial, bad) if suffices(trial) else (good, trial)


def least_delta(suffices: Suffices, digits: int) -> Fraction | None:
    most, least = 1 - Fraction(1, 10**digits), Fraction(1, 10**3000)
    if not suffices(most):
        return None
    return least if suffices(least) else _boundary(suffices, most, least, digits)


def largest_beta(suffices: Suffices, ceiling: Fraction, digits: int) -> Fraction | None:
    tiny = Fraction(1, 10**300)
    if not suffices(tiny):
        return Fraction(0) if suffices(Fraction(0)) else None
    return _boundary(suffices, tiny, ceiling, digits)
