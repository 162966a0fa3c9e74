"""Numbers that are exact fractions while they can be, and enclosing intervals after that.

Of mpmath, only the directed `+ - * /` and `sqrt` of its low layer are trusted.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key
from typing import NamedTuple, TypeAlias

from mpmath import libmp

Float: TypeAlias = tuple[int, int, int, int]  # sign, mantissa, exponent, bits of the mantissa
DOWN, UP = libmp.round_floor, libmp.round_ceiling
EXACT_BITS = 100_000  # a longer fraction costs more than its exactness is worth

_by_value = cmp_to_key(libmp.mpf_cmp)


class Imprecise(ArithmeticError):
    """The question cannot be settled at this precision, or within the limits on size."""


class Interval(NamedTuple):
    lo: Float
    hi: Float


Value: TypeAlias = Fraction | Interval


def enclose(x: Value, precision: int) -> Interval:
    """An interval with ends of at most `precision` bits; mpmath can misround longer ones."""
    if isinstance(x, Interval):
        if x.lo[3] <= precision and x.hi[3] <= precision:
            return x
        return Interval(libmp.mpf_pos(x.lo, precision, DOWN), libmp.mpf_pos(x.hi, precision, UP))
    p, q = libmp.from_int(x.numerator), libmp.from_int(x.denominator)
    return Interval(libmp.mpf_div(p, q, precision, DOWN), libmp.mpf_div(p, q, precision, UP))


def bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _kept(x: Fraction, precision: int) -> Value:
    return x if bits(x) <= EXACT_BITS else enclose(x, precision)


def to_fraction(x: Float) -> Fraction:
    sign, mantissa, exponent, _ = x
    if abs(exponent) > 4 * EXACT_BITS:
        raise Imprecise("a number is too large or too small to write out")
    return Fraction(-int(mantissa) if sign else int(mantissa)) * Fraction(2) ** int(exponent)


def lower(x: Value) -> Fraction:
    return x if isinstance(x, Fraction) else to_fraction(x.lo)


def upper(x: Value) -> Fraction:
    return x if isinstance(x, Fraction) else to_fraction(x.hi)


def signs(x: Value) -> tuple[int, int]:
    """The signs of the two ends."""
    if isinstance(x, Fraction):
        sign = (x > 0) - (x < 0)
        return sign, sign
    return libmp.mpf_sign(x.lo), libmp.mpf_sign(x.hi)


def hull(a: Value, b: Value, precision: int) -> Value:
    if isinstance(a, Fraction) and a == b:
        return a
    x, y = enclose(a, precision), enclose(b, precision)
    return Interval(min(x.lo, y.lo, key=_by_value), max(x.hi, y.hi, key=_by_value))


def negate(a: Value) -> Value:
    if isinstance(a, Fraction):
        return -a
    return Interval(libmp.mpf_neg(a.hi), libmp.mpf_neg(a.lo))


def add(a: Value, b: Value, precision: int) -> Value:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return _kept(a + b, precision)
    x, y = enclose(a, precision), enclose(b, precision)
    return Interval(
        libmp.mpf_add(x.lo, y.lo, precision, DOWN), libmp.mpf_add(x.hi, y.hi, precision, UP)
    )


def subtract(a: Value, b: Value, precision: int) -> Value:
    return add(a, negate(b), precision)


def _corners(operation: Callable[..., Float], x: Interval, y: Interval, precision: int) -> Interval:
    pairs = [(p, q) for p in x for q in y]
    return Interval(
        min((operation(p, q, precision, DOWN) for p, q in pairs), key=_by_value),
        max((operation(p, q, precision, UP) for p, q in pairs), key=_by_value),
    )


def multiply(a: Value, b: Value, precision: int) -> Value:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return _kept(a * b, precision)
    if signs(a) == (0, 0) or signs(b) == (0, 0):
        return Fraction(0)
    x, y = enclose(a, precision), enclose(b, precision)
    if x.lo[0] or y.lo[0]:
        return _corners(libmp.mpf_mul, x, y, precision)
    return Interval(
        libmp.mpf_mul(x.lo, y.lo, precision, DOWN), libmp.mpf_mul(x.hi, y.hi, precision, UP)
    )


def divide(a: Value, b: Value, precision: int) -> Value:
    if signs(b) not in ((1, 1), (-1, -1)):
        raise Imprecise("a divisor may be zero")
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return _kept(a / b, precision)
    if signs(a) == (0, 0):
        return Fraction(0)
    x, y = enclose(a, precision), enclose(b, precision)
    if x.lo[0] or y.lo[0]:
        return _corners(libmp.mpf_div, x, y, precision)
    return Interval(
        libmp.mpf_div(x.lo, y.hi, precision, DOWN), libmp.mpf_div(x.hi, y.lo, precision, UP)
    )


def maximum(a: Value, b: Value, precision: int) -> Value:
    least, most = signs(subtract(a, b, precision))
    if least >= 0 or most <= 0:
        return a if least >= 0 else b
    x, y = enclose(a, precision), enclose(b, precision)
    return Interval(max(x.lo, y.lo, key=_by_value), max(x.hi, y.hi, key=_by_value))


def minimum(a: Value, b: Value, precision: int) -> Value:
    return negate(maximum(negate(a), negate(b), precision))


def absolute(a: Value, precision: int) -> Value:
    return maximum(maximum(a, negate(a), precision), Fraction(0), precision)


def floor(a: Value, precision: int) -> Value:
    return hull(Fraction(lower(a) // 1), Fraction(upper(a) // 1), precision)


def ceiling(a: Value, precision: int) -> Value:
    return negate(floor(negate(a), precision))


def integer_power(a: Value, k: int, precision: int) -> Value:
    if isinstance(a, Fraction) and (a in (0, 1, -1) or bits(a) * abs(k) <= EXACT_BITS):
        return a**k
    if k.bit_length() > 4096:
        raise Imprecise("an exponent is too large")
    working = precision + k.bit_length()
    base: Value = enclose(a if k % 2 else absolute(a, working), working)
    result: Value = Fraction(1)
    for bit in f"{abs(k):b}":
        result = multiply(result, result, working)
        if bit == "1":
            result = multiply(result, base, working)
    return result if k >= 0 else divide(Fraction(1), result, working)
