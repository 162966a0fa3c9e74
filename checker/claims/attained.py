"""The gap that a real algorithm reaches, which no true theorem can go below."""

from __future__ import annotations

import math
from fractions import Fraction

from checker.claims import coins
from checker.trusted.witnesses import binomial

_UNSEEN = 1 - Fraction(1, 10**12)  # the share of the points that a sample has not seen
_LARGEST_N = 10**30


def _heads(n: int, log_delta: float) -> int:
    """About the fewest heads whose lower tail exceeds delta."""
    lo, hi = -1, n
    while hi - lo > 1:
        middle = (lo + hi) // 2
        lo, hi = (lo, middle) if coins.log_lower_tail(n, 0.5, middle) > log_delta else (middle, hi)
    return hi


def _gap(n: int, heads: int, penalty: Fraction, width: Fraction) -> Fraction:
    """With a fair coin, or with none if that does better."""
    return penalty * _UNSEEN + (width - penalty) * max(
        Fraction(1, 2) - Fraction(heads, n), Fraction(0)
    )


def roughly(n: int, penalty: Fraction, width: Fraction, delta: Fraction) -> float:
    return float(_gap(n, _heads(n, coins.log_of(delta)), penalty, width))


def surely(n: int, penalty: Fraction, width: Fraction, delta: Fraction) -> Fraction | None:
    """A memoriser with a fair coin has at least this gap, with probability above delta."""
    if n > _LARGEST_N:
        return None
    heads, stride = _heads(n, coins.log_of(delta)), 1 + math.isqrt(n) // 200
    while 2 * heads < n and binomial.at_least(n, Fraction(1, 2), 0, heads) <= delta:
        heads, stride = heads + stride, 2 * stride
    return _gap(n, heads, penalty, width)
