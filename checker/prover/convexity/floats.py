"""Terms as functions of floating-point values, to guide a search. Vectors have one dimension."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Collection
from typing import Any, TypeAlias

from checker.prover.tactics import fresh
from checker.trusted.terms import Term, apply, body_at, guard_and_value

# The values of variables, and of functions as callables. A law is a list of equally likely values.
Point: TypeAlias = dict[Any, Any]
Compiled: TypeAlias = Callable[[Point], Any]

TOLERANCE = 1e-6


class NoValue(Exception):
    """The term has no value at this point, or none that can be computed."""


def _entry(sample: tuple[Any, ...], i: float) -> Any:
    if not 1 <= i <= len(sample):
        raise NoValue
    return sample[int(i) - 1]


def _updated(sample: tuple[Any, ...], i: float, z: Any) -> tuple[Any, ...]:
    return (*sample[: int(i) - 1], z, *sample[int(i) :])


def _at_most(a: float, b: float) -> bool:
    return a <= b + TOLERANCE * (1 + abs(a) + abs(b))


def _close(a: Any, b: Any) -> bool:
    return bool(a == b) if isinstance(a, tuple) else _at_most(a, b) and _at_most(b, a)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("add", "vector_add"), operator.add),
    **dict.fromkeys(("sub", "vector_sub"), operator.sub),
    **dict.fromkeys(("neg", "vector_neg"), operator.neg),
    **dict.fromkeys(("mul", "vector_mul", "inner"), operator.mul),
    **dict.fromkeys(("div", "vector_div"), operator.truediv),
    **dict.fromkeys(("abs", "norm"), abs),
    **{"pow": math.pow, "exp": math.exp, "log": math.log, "sqrt": math.sqrt},
    **{"min": min, "max": max, "size": len, "index": _entry, "update": _updated},
    **{"le": _at_most, "lt": operator.lt, "gt": operator.gt, "eq": _close, "ne": operator.ne},
    "ge": lambda a, b: _at_most(b, a),
    "and": lambda *parts: all(parts),
    "implies": lambda p, q: q or not p,
    "if": lambda p, yes, no: yes if p else no,
    "zeros": lambda _: 0.0,
}
_TOTALS: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("sum", "vector_sum"), sum),
    "prod": math.prod,
    "E": lambda values: sum(values) / len(values),
}


def compiled(term: Term, leaves: Collection[Term] = ()) -> Compiled:
    """The point itself gives the values of the leaves, whatever they are made of."""
    if term.op == "num":
        constant = float(term.data)
        return lambda _: constant
    if term.op == "var" or term in leaves or term.sort.kind == "law":
        return lambda point: point[term]
    if term.op == "sup":
        return _over_ball(term, leaves)
    if term.op in _TOTALS:
        return _total(term, leaves)
    parts = [compiled(arg, leaves) for arg in term.args if not arg.loose]
    if term.op == "app":
        return lambda point: point[term.data](*[part(point) for part in parts])
    operation = _OPERATIONS.get(term.op)
    if operation is None:
        raise NoValue
    if len(parts) == 2:
        left, right = parts
        return lambda point: operation(left(point), right(point))
    return lambda point: operation(*[part(point) for part in parts])


def _over_ball(supremum: Term, leaves: Collection[Term]) -> Compiled:
    """Right for a convex function, which is largest at an end."""
    w = fresh("w", supremum.data)
    guard, body = guard_and_value(supremum, w)
    if guard.op != "le" or guard.args[0] is not apply("norm", w):
        raise NoValue
    radius, value = compiled(guard.args[1], leaves), compiled(body, leaves)
    return lambda point: max(value({**point, w: sign * radius(point)}) for sign in (-1, 1))


def _total(binder: Term, leaves: Collection[Term]) -> Compiled:
    x = fresh("j", binder.data)
    body, total = compiled(body_at(binder, x), leaves), _TOTALS[binder.op]
    limits = [compiled(arg, leaves) for arg in binder.args[:-1]]

    def value(point: Point) -> float:
        ends = [limit(point) for limit in limits]
        outcomes = ends[0] if binder.op == "E" else range(round(ends[0]), round(ends[1]) + 1)
        return total([body({**point, x: outcome}) for outcome in outcomes])

    return value
