"""Decimal strings that err in a stated direction."""

from __future__ import annotations

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from checker.trusted.intervals.arithmetic import Value, lower, upper


def _rounded(x: Fraction, digits: int, direction: str) -> str:
    context = Context(prec=digits, rounding=direction, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
    decimal = context.divide(Decimal(x.numerator), Decimal(x.denominator)).normalize(context)
    return f"{decimal:f}" if -7 < decimal.adjusted() < max(digits, 10) else f"{decimal:e}"


def round_up(x: Value, digits: int) -> str:
    return _rounded(upper(x), digits, ROUND_CEILING)


def round_down(x: Value, digits: int) -> str:
    return _rounded(lower(x), digits, ROUND_FLOOR)
