"""Bounds on binomial probabilities that hold up at any n."""

from __future__ import annotations

import functools
import itertools
import math
from fractions import Fraction

from checker.trusted.intervals import arithmetic, elementary
from checker.trusted.intervals.arithmetic import Value

EXACT_UP_TO = 200
_WALKABLE = 3000  # the largest standard deviation at which terms are added one by one
_BLOCKS = 200
_TINY = Fraction(1, 2**200_000)  # above any mass that is too small to write out

Bounds = tuple[Fraction, Fraction]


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


def _mass_bounds(n: int, p: Fraction, k: int) -> Bounds:
    bits = 96 + 2 * n.bit_length()
    total = _log_factorial(n, bits)
    for count, chance in ((k, p), (n - k, 1 - p)):
        weight = arithmetic.multiply(Fraction(count), elementary.log(chance, bits), bits)
        total = arithmetic.subtract(
            arithmetic.add(total, weight, bits), _log_factorial(count, bits), bits
        )
    if arithmetic.upper(total) < -200_000:
        return Fraction(0), _TINY
    value = elementary.exp(total, bits)
    return arithmetic.lower(value), arithmetic.upper(value)


def _reach(n: int, p: Fraction, k: int, count: int) -> Fraction:
    """So many falling masses from k on are at most this multiple of the first.

    The ratio of one mass to the one before it falls too, so a geometric series bounds them.
    """
    ratio = (n - k) * p / ((k + 1) * (1 - p))
    if ratio >= 1:
        return Fraction(count)
    return min(Fraction(count), Fraction(math.ceil(1024 / (1 - ratio)), 1024))


def _upward(n: int, p: Fraction, first: int, last: int) -> Bounds:
    """Bounds on Pr(first <= heads <= last), for a range in which the masses fall."""
    deviation = math.isqrt(math.ceil(n * p * (1 - p)))
    if deviation <= _WALKABLE:
        unit, odds = 1 << 80, p / (1 - p)
        term, total, k = unit, 0, first
        while term > unit >> 60 and k <= last:
            total += term
            term = term * (n - k) * odds.numerator // ((k + 1) * odds.denominator)
            k += 1
        # Each step rounds down by less than 1, so no term has lost more than there were steps.
        steps = k - first
        rest = (term + steps) * _reach(n, p, k, last - k + 1) if k <= last else 0
        least, most = _mass_bounds(n, p, first)
        return least * Fraction(total, unit), most * (total + steps**2 + rest) / unit
    # Each mass in a block lies between those at its ends.
    stride = min(deviation, deviation**2 * 4 // (abs(first - math.floor(n * p)) + 1)) // 40 + 1
    ends = [k for k in range(first, first + stride * _BLOCKS, stride) if k < last] + [last]
    masses = [_mass_bounds(n, p, k) for k in ends]
    least, most = masses[-1]
    for j, (start, end) in enumerate(itertools.pairwise(ends)):
        least += (end - start) * masses[j + 1][0]
        most += _reach(n, p, start, end - start) * masses[j][1]
    return least, most


def _by_masses(n: int, p: Fraction, first: int, last: int) -> Bounds:
    if first > last:
        return Fraction(0), Fraction(0)
    middle = min(max(first, math.floor((n + 1) * p)), last)
    above = _upward(n, p, middle, last)
    below = _upward(n, 1 - p, n - middle + 1, n - first) if first < middle else (0, 0)
    return above[0] + below[0], above[1] + below[1]


@functools.lru_cache(maxsize=1024)
def between(n: int, p: Fraction, first: int, last: int) -> Bounds:
    """Bounds on Pr(first <= heads <= last), for n >= 0 tosses of a coin with 0 <= p <= 1."""
    first, last = max(first, 0), min(last, n)
    if p in (0, 1) or first > last or (first, last) == (0, n):
        exact = Fraction(first <= n * p <= last)
        return exact, exact
    if n <= EXACT_UP_TO:
        exact = sum((mass(n, p, k) for k in range(first, last + 1)), Fraction(0))
        return exact, exact
    least, most = _by_masses(n, p, first, last)
    if most < Fraction(1, 2):
        return least, most
    # Near 1, what matters is how far it is from 1.
    few, many = _by_masses(n, p, 0, first - 1), _by_masses(n, p, last + 1, n)
    return max(least, 1 - few[1] - many[1]), min(most, 1 - few[0] - many[0])


def at_least(n: int, p: Fraction, first: int, last: int) -> Fraction:
    return between(n, p, first, last)[0]
