"""Terms as fast floating-point functions, for searching. No guarantee comes from here."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from checker.claims import coins
from checker.prover.scalars.numeric_checks import estimate
from checker.prover.scalars.trial_points import Sample
from checker.trusted.terms import BINDERS, Term
from checker.trusted.witnesses.cells_and_coins import BIAS, CHANCE, TOSSES

Floats: TypeAlias = dict[Term, float]
Compiled: TypeAlias = Callable[[Mapping[Term, float]], Any]
FAILURES = (ArithmeticError, ValueError, KeyError)
_SLACK = 1e-11  # so that two ways of writing one bound count as equal


def _at_most(a: float, b: float) -> bool:
    return a <= b + _SLACK * abs(b) * (a != 1)  # a level just below 1 is not 1


def _kl(p: float, q: float) -> float:
    if not (0 <= p <= 1 and 0 <= q <= 1):
        raise ValueError("outside the unit interval")
    return sum(a * math.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a)


def _unknown(*_: object) -> float:
    raise ValueError("this operation has no value in floating point")


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(operator, name)
        for name in ("add", "sub", "mul", "neg", "abs", "lt", "gt", "ne")
    },
    **{
        name: getattr(math, name) for name in ("sqrt", "exp", "log", "log2", "floor", "ceil", "pow")
    },
    **{name: getattr(math, name) for name in ("cosh", "sinh", "tanh")},
    "kl": _kl,
    "div": operator.truediv,
    "min": min,
    "max": max,
    "le": _at_most,
    "ge": lambda a, b: _at_most(b, a),
    "eq": lambda a, b: _at_most(a, b) and _at_most(b, a),
    "not": operator.not_,
    "pi": lambda: math.pi,
    "true": lambda: True,
    "false": lambda: False,
}


def to_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


@functools.lru_cache(maxsize=4096)
def compiled(term: Term) -> Compiled:
    op = term.op
    if op == "num":
        constant = to_float(term.data)
        return lambda _: constant
    if op == "app" and term.data == CHANCE:
        first, last = map(compiled, term.args)
        return lambda point: coins.chance(
            int(point[TOSSES]), point[BIAS], first(point), last(point)
        )
    if op in ("var", "app"):
        return operator.itemgetter(term)
    if op in BINDERS or op in ("factorial", "binomial"):
        return lambda point: _exactly(term, point)
    parts = [compiled(arg) for arg in term.args]
    if op in ("and", "or"):
        combine = all if op == "and" else any
        return lambda point: combine(part(point) for part in parts)
    if op == "implies":
        return lambda point: not parts[0](point) or parts[1](point)
    if op == "if":
        return lambda point: parts[1 if parts[0](point) else 2](point)
    function = _OPERATIONS.get(op, _unknown)
    if len(parts) == 2:
        left, right = parts
        return lambda point: function(left(point), right(point))
    return lambda point: function(*(part(point) for part in parts))


def _exactly(term: Term, point: Mapping[Term, float]) -> float:
    value = estimate(term, {x: Fraction(v) for x, v in point.items() if x in term.free})
    if value is None:
        raise ArithmeticError("no estimate")
    return to_float(value)


def value_at(term: Term, point: Mapping[Term, float]) -> Any:
    """None where floating point fails."""
    try:
        return compiled(term)(point)
    except FAILURES:
        return None


def as_floats(point: Sample) -> Floats:
    exact = {x: estimate(v, {}) if isinstance(v, Term) else v for x, v in point.items()}
    return {x: to_float(v) for x, v in exact.items() if v is not None}
