"""Lower bounds on binomial probabilities that hold up at any n."""

from __future__ import annotations

import math
from fractions import Fraction

from checker.trusted.intervals import arithmetic, elementary
from checker.trusted.intervals.arithmetic import Imprecise, Value

EXACT_UP_TO = 200
_WALKABLE = 3000  # the largest standard deviation at which terms are added one by one
_BLOCKS = 200


def mass(n: int, p: Fraction, k: int) -> Fraction:
    return math.comb(n, k) * p**k * (1 - p) ** (n - k)


def _log_factorial(m: int, bits: int) -> Value:
    if m <= EXACT_UP_TO:
        return elementary.log(Fraction(math.factorial(m)), bits)
    # Stirling's series lies between any two of its consecutive partial sums.
    most = Fraction(1, 12 * m) - m
    series = arithmetic.hull(most - Fraction(1, 360 * m**3), most, bits)
    main = arithmetic.multiply(m + Fraction(1, 2), elementary.log(Fraction(m), bits), bits)
    circle = elementary.log(arithmetic.multiply(Fraction(2), elementary.pi(bits), bits), bits)
    rest = arithmetic.add(series, arithmetic.multiply(Fraction(1, 2), circle, bits), bits)
    return arithmetic.add(main, rest, bits)


def _mass_at_least(n: int, p: Fraction, k: int) -> Fraction:
    bits = 96 + 2 * n.bit_length()
    total = _log_factorial(n, bits)
    for count, chance in ((k, p), (n - k, 1 - p)):
        weight = arithmetic.multiply(Fraction(count), elementary.log(chance, bits), bits)
        total = arithmetic.subtract(
            arithmetic.add(total, weight, bits), _log_factorial(count, bits), bits
        )
    try:
        return arithmetic.lower(elementary.exp(total, bits))
    except Imprecise:
        return Fraction(0)


def _upward(n: int, p: Fraction, first: int, last: int) -> Fraction:
    """At most Pr(first <= heads <= last), for a range in which the masses fall."""
    deviation = math.isqrt(math.ceil(n * p * (1 - p)))
    if deviation <= _WALKABLE:
        unit, odds = 1 << 80, p / (1 - p)
        term, total, k = unit, 0, first
        while term > unit >> 60 and k <= last:
            total += term
            term = term * (n - k) * odds.numerator // ((k + 1) * odds.denominator)
            k += 1
        return _mass_at_least(n, p, first) * Fraction(total, unit)
    # The masses are unimodal, so each in a block is at least the lesser of those at its ends.
    stride = min(deviation, deviation**2 * 4 // (abs(first - math.floor(n * p)) + 1)) // 40 + 1
    ends = [k for k in range(first, first + stride * _BLOCKS, stride) if k < last] + [last]
    masses = [_mass_at_least(n, p, k) for k in ends]
    blocks = range(len(ends) - 1)
    return masses[-1] + sum((ends[j + 1] - ends[j]) * min(masses[j : j + 2]) for j in blocks)


def at_least(n: int, p: Fraction, first: int, last: int) -> Fraction:
    """A lower bound on Pr(first <= heads <= last), for 0 <= first <= last <= n and 0 < p < 1."""
    if (first, last) == (0, n):
        return Fraction(1)
    if n <= EXACT_UP_TO:
        return sum((mass(n, p, k) for k in range(first, last + 1)), Fraction(0))
    middle = min(max(first, math.floor((n + 1) * p)), last)
    below = _upward(n, 1 - p, n - middle + 1, n - first) if first < middle else 0
    return _upward(n, p, middle, last) + below


def blocks(n: int, p: Fraction) -> list[tuple[int, int, Fraction]]:
    """The law as a mixture: weights that add up to 1, each for some law on a range of heads."""
    if n <= EXACT_UP_TO:
        return [(k, k, mass(n, p, k)) for k in range(n + 1)]
    stride, middle = math.isqrt(math.ceil(n * p * (1 - p))) // 4 + 1, math.floor(n * p)
    starts = range(max(0, middle - 32 * stride), min(n + 1, middle + 32 * stride), stride)
    ranges = [(first, min(n, first + stride - 1)) for first in starts]
    sure = [(first, last, at_least(n, p, first, last)) for first, last in ranges]
    return [*sure, (0, n, 1 - sum((weight for *_, weight in sure), Fraction(0)))]
