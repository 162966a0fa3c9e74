"""A term as a function that evaluates it in floating point. It screens, and decides nothing."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from checker.trusted.terms import BINDERS, Function, Sort, Term

_CLOSE = 1e-9


class World(Protocol):
    """An instance. Points and rules are integers, samples tuples, and laws lists of pairs."""

    values: dict[Term, Any]
    cache: dict[tuple[Any, ...], Any]

    def members(self, sort: Sort) -> Sequence[Any]: ...

    def apply(self, function: Function, arguments: tuple[Any, ...]) -> Any: ...


Compiled = Callable[[World, tuple[Any, ...]], Any]  # it takes the bound values, innermost first


def _is_close(a: Any, b: Any) -> bool:
    if isinstance(a, tuple):
        return bool(a == b)
    return bool(abs(a - b) <= _CLOSE * (1 + abs(a) + abs(b)))


def _position(sample: tuple[int, ...], i: float) -> int:
    if not 1 <= i <= len(sample):
        raise ArithmeticError("the index is out of range")
    return int(i) - 1


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": math.pow,
    "abs": abs,
    "min": min,
    "max": max,
    "not": operator.not_,
    "size": len,
    "eq": _is_close,
    "ne": lambda a, b: not _is_close(a, b),
    "le": lambda a, b: a <= b or _is_close(a, b),
    "ge": lambda a, b: a >= b or _is_close(a, b),
    "lt": lambda a, b: a < b and not _is_close(a, b),
    "gt": lambda a, b: a > b and not _is_close(a, b),
    "index": lambda s, i: s[_position(s, i)],
    "update": lambda s, i, z: (*s[: _position(s, i)], z, *s[int(i) :]),
    "signs": lambda p: [(1, p), (-1, 1 - p)],
    "pi": lambda: math.pi,
    "true": lambda: True,
    "false": lambda: False,
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "sqrt", "floor", "ceil")},
    **{name: getattr(math, name) for name in ("cosh", "sinh", "tanh")},
}


class NotCompiled(Exception):
    """The term holds an operation that is not screened."""


@functools.lru_cache(maxsize=4096)
def compiled(term: Term) -> Compiled:
    op, data = term.op, term.data
    if op == "num":
        value = int(data) if data.denominator == 1 else float(data)
        return lambda world, bound: value
    if op == "var":
        return lambda world, bound: world.values[term]
    if op == "bound":
        return lambda world, bound: bound[data[0]]
    parts = [compiled(arg) for arg in term.args]
    if op in BINDERS:
        return _remembered(term, _binder(term, parts))
    if op == "app":
        return lambda world, bound: world.apply(data, tuple([part(world, bound) for part in parts]))
    if op in ("and", "or"):
        join = all if op == "and" else any
        return lambda world, bound: join(part(world, bound) for part in parts)
    if op == "implies":
        return lambda world, bound: not parts[0](world, bound) or parts[1](world, bound)
    if op == "if":
        return lambda world, bound: parts[1 if parts[0](world, bound) else 2](world, bound)
    if op not in _OPERATIONS:
        raise NotCompiled(op)
    function = _OPERATIONS[op]
    if len(parts) == 2:
        left, right = parts
        return lambda world, bound: function(left(world, bound), right(world, bound))
    return lambda world, bound: function(*[part(world, bound) for part in parts])


def _remembered(term: Term, evaluate: Compiled) -> Compiled:
    outer = sorted({index for index, _ in term.loose})

    def run(world: World, bound: tuple[Any, ...]) -> Any:
        key = (term, *[bound[index] for index in outer])
        if key not in world.cache:
            world.cache[key] = evaluate(world, bound)
        return world.cache[key]

    return run


def _binder(term: Term, parts: list[Compiled]) -> Compiled:
    *limits, body = parts

    def over(world: World, bound: tuple[Any, ...], values: Iterable[Any]) -> Iterable[Any]:
        return (body(world, (value, *bound)) for value in values)

    def indices(world: World, bound: tuple[Any, ...]) -> range:
        ends = [int(limit(world, bound)) for limit in limits]
        return range(ends[0] if ends[1:] else 1, ends[-1] + 1)

    def joint(world: World, bound: tuple[Any, ...]) -> Any:
        draws = itertools.product(*over(world, bound, indices(world, bound)))
        return [(tuple(z for z, _ in draw), math.prod(p for _, p in draw)) for draw in draws]

    def mean(world: World, bound: tuple[Any, ...]) -> Any:
        return sum(p * body(world, (z, *bound)) for z, p in limits[0](world, bound))

    found: dict[str, Compiled] = {
        "E": mean,
        "product": joint,
        "sum": lambda world, bound: sum(over(world, bound, indices(world, bound))),
        "prod": lambda world, bound: math.prod(over(world, bound, indices(world, bound))),
        "all": lambda world, bound: all(over(world, bound, world.members(term.data))),
        "sup": lambda world, bound: max(over(world, bound, world.members(term.data))),
    }
    if term.op not in found:
        raise NotCompiled(term.op)
    return found[term.op]
