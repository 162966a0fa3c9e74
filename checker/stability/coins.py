"""Rough binomial tails in floating point, for searching. `witnesses.binomial` has rigorous ones."""

from __future__ import annotations

import math
from fractions import Fraction

_SUMMED_UP_TO = 40


def log_of(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator)


def log_normal_tail(z: float) -> float:
    """log Pr(N(0, 1) <= -z)"""
    if z < 30:
        return math.log(math.erfc(z / math.sqrt(2)) / 2)
    return -z * z / 2 - math.log(z * math.sqrt(2 * math.pi))


def log_lower_tail(n: int, p: float, k: int) -> float:
    """log Pr(heads <= k), for 0 < p < 1."""
    if k < 0 or k >= n:
        return -math.inf if k < 0 else 0.0
    if k < _SUMMED_UP_TO:
        logs = [
            math.log(math.comb(n, j)) + j * math.log(p) + (n - j) * math.log1p(-p)
            for j in range(k + 1)
        ]
        return max(logs) + math.log(sum(math.exp(x - max(logs)) for x in logs))
    # The normal tail at the signed root of the relative entropy is close at every depth.
    d = float(Fraction(2 * k + 1, 2 * n) - Fraction(p))
    entropy = (p + d) * math.log1p(d / p) + (1 - p - d) * math.log1p(max(-d / (1 - p), -1 + 1e-16))
    return log_normal_tail(math.copysign(math.sqrt(2 * n * max(entropy, 0)), -d))
