"""The binomial law in floating point, for searching. `witnesses.binomial` is the rigorous one."""

from __future__ import annotations

import functools
import math
from fractions import Fraction

_SUMMED_UP_TO = 40


def log_normal_tail(z: float) -> float:
    """log Pr(N(0, 1) <= -z)"""
    if z < 30:
        return math.log(math.erfc(z / math.sqrt(2)) / 2)
    return -z * z / 2 - math.log(z * math.sqrt(2 * math.pi))


@functools.lru_cache(maxsize=4096)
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


def chance(n: int, p: float, first: float, last: float) -> float:
    """Pr(first <= heads <= last). It is taken from the nearer tail, so that little cancels."""
    a, b = max(math.ceil(first), 0), min(math.floor(last), n)
    if p in (0, 1) or a > b:
        return float(a <= n * p <= b)
    if a > n * p:
        p, a, b = 1 - p, n - b, n - a
    return math.exp(log_lower_tail(n, p, b)) - math.exp(log_lower_tail(n, p, a - 1))


@functools.lru_cache(maxsize=512)
def shares(n: int, p: float) -> list[tuple[float, float]]:
    """Shares of heads, with weights that sum to 1, over which to take an expectation."""
    spread = math.sqrt(n * p * (1 - p))
    if spread == 0:
        return [(p, 1.0)]
    if spread > 5:  # nearly normal. The grid misses the mean, where abs has its corner
        points = [(p + (k + 0.5) / 3 * spread / n, -((k + 0.5) ** 2) / 18) for k in range(-15, 15)]
    else:
        counts = range(max(0, round(n * p) - 30), min(n, round(n * p) + 30) + 1)
        points = [
            (k / n, math.log(math.comb(n, k)) + k * math.log(p) + (n - k) * math.log1p(-p))
            for k in counts
        ]
    total = sum(math.exp(log_weight) for _, log_weight in points)
    return [(share, math.exp(log_weight) / total) for share, log_weight in points]
