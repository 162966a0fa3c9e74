"""sqrt, exp, log, powers and pi. mpmath's own interval exp and log can miss the true value."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache

from mpmath import libmp

from checker.trusted.intervals.arithmetic import (
    DOWN,
    UP,
    Float,
    Imprecise,
    Interval,
    Value,
    divide,
    enclose,
    hull,
    integer_power,
    multiply,
    signs,
)

_MAX_EXP_BITS = 2048  # exp(x) is attempted only for |x| below 2 to this power


def sqrt(a: Value, precision: int) -> Value:
    if signs(a)[0] < 0:
        raise Imprecise("a radicand may be negative")
    if isinstance(a, Fraction):
        root = Fraction(math.isqrt(a.numerator), math.isqrt(a.denominator))
        if root * root == a:
            return root
    x = enclose(a, precision)
    return Interval(libmp.mpf_sqrt(x.lo, precision, DOWN), libmp.mpf_sqrt(x.hi, precision, UP))


@lru_cache(maxsize=4096)
def _exp_at(x: Float, precision: int) -> Interval:
    """Sum the series for r = |x|/2^s in fixed point, once down and once up; square s times."""
    negative, mantissa, exponent, length = map(int, x)
    if not mantissa:
        return Interval(libmp.fone, libmp.fone)
    if exponent + length > _MAX_EXP_BITS:
        raise Imprecise("an exponent is too large")
    squarings = max(0, exponent + length + math.isqrt(precision))
    working = precision + squarings + 24
    shift = exponent - squarings + working
    r = mantissa << shift if shift >= 0 else mantissa >> min(-shift, length)
    least = most = low_term = high_term = 1 << working
    k = 0
    while high_term > 1:
        k += 1
        low_term = (low_term * r >> working) // k
        high_term = (high_term * (r + 1) >> working) // k + 1
        least, most = least + low_term, most + high_term
    most += high_term  # as r < 1/2, the terms left out add up to less than the last one
    lo, hi = libmp.from_man_exp(least, -working), libmp.from_man_exp(most, -working)
    for _ in range(squarings):
        lo, hi = libmp.mpf_mul(lo, lo, working, DOWN), libmp.mpf_mul(hi, hi, working, UP)
    result = Interval(lo, hi)
    return enclose(divide(Fraction(1), result, working) if negative else result, precision)


def exp(a: Value, precision: int) -> Value:
    if signs(a) == (0, 0):
        return Fraction(1)
    x = enclose(a, precision)
    return Interval(_exp_at(x.lo, precision).lo, _exp_at(x.hi, precision).hi)


@lru_cache(maxsize=4096)
def _log_end(x: Float, precision: int, direction: str) -> Float:
    """mpmath guesses, the guess is moved outward, and exp confirms it."""
    if x == libmp.fone:
        return (0, 0, 0, 0)
    guess = libmp.mpf_log(x, precision + 8)
    slack = libmp.from_man_exp(
        -1 if direction == DOWN else 1, max(guess[2] + guess[3], 0) - precision
    )
    end: Float = libmp.mpf_add(guess, slack, precision + 8, direction)
    back = _exp_at(end, precision + 8)
    if libmp.mpf_le(back.hi, x) if direction == DOWN else libmp.mpf_ge(back.lo, x):
        return end
    raise Imprecise("a logarithm could not be confirmed")


def log(a: Value, precision: int) -> Value:
    if signs(a)[0] <= 0:
        raise Imprecise("a logarithm's argument may not be positive")
    if a == 1:
        return Fraction(0)
    x = enclose(a, precision)
    return Interval(_log_end(x.lo, precision, DOWN), _log_end(x.hi, precision, UP))


def log2(a: Value, precision: int) -> Value:
    if isinstance(a, Fraction) and a > 0:
        k = a.numerator.bit_length() - a.denominator.bit_length()
        if Fraction(2) ** k == a:
            return Fraction(k)
    return divide(log(a, precision), log(Fraction(2), precision), precision)


def _integer_root(m: int, k: int) -> int:
    """A candidate for the k-th root of m, by Newton's method. The caller checks it."""
    root = 1 << -(-m.bit_length() // k)
    while (better := ((k - 1) * root + m // root ** (k - 1)) // k) < root:
        root = better
    return root


def power(a: Value, b: Value, precision: int) -> Value:
    """a^b, for an integer b or a positive a."""
    if isinstance(b, Fraction) and b.denominator == 1:
        return integer_power(a, b.numerator, precision)
    if isinstance(a, Fraction) and isinstance(b, Fraction) and a > 0 and b.denominator <= 64:
        k = b.denominator
        root = Fraction(_integer_root(a.numerator, k), _integer_root(a.denominator, k))
        if root**k == a:
            return integer_power(root, b.numerator, precision)
    return exp(multiply(b, log(a, precision), precision), precision)


@lru_cache(maxsize=16)
def pi(precision: int) -> Value:
    """Machin's formula in fixed point. Each term, and each tail, errs by less than one unit."""
    unit = 1 << (precision + 32)
    total = error = 0
    for weight, q in ((16, 5), (-4, 239)):
        k = 0
        while term := unit // ((2 * k + 1) * q ** (2 * k + 1)):
            total += weight * (-term if k % 2 else term)
            k += 1
        error += abs(weight) * (k + 1)
    return hull(Fraction(total - error, unit), Fraction(total + error, unit), precision)
