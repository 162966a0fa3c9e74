"""Immutable, well-sorted terms. Equal terms are the same object, so `is` compares them.

Bound variables are de Bruijn indices: substitution cannot capture, and terms that differ only in
the names of bound variables are equal.
"""

from __future__ import annotations

import functools
import weakref
import zlib
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from checker.trusted.terms.signatures import BINDERS, sort_of
from checker.trusted.terms.sorts import Function, Sort, SortError

Operand: TypeAlias = "Term | int | Fraction"


class Term:
    __slots__ = ("__weakref__", "args", "data", "depth", "free", "key", "loose", "op", "sort")

    op: str
    args: tuple[Term, ...]
    data: Any
    sort: Sort
    free: frozenset[Term | Function]  # its variables and declared functions
    loose: frozenset[tuple[int, Sort]]  # the indices that point outside it
    depth: int
    key: int  # a digest that is the same in every run, for putting terms in a fixed order

    def __init__(self) -> None:
        raise TypeError("terms are built by make()")

    def __init_subclass__(cls) -> None:
        raise TypeError("terms are built by make()")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        return f"{self.op}({self.data})" if not self.args else f"{self.op}{self.args}"

    @property
    def name(self) -> str:
        """The name of a variable, or of an applied function."""
        return str(self.data[0])

    def __add__(self, other: Operand) -> Term:
        return apply("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return apply("add", other, self)

    def __sub__(self, other: Operand) -> Term:
        return apply("sub", self, other)

    def __rsub__(self, other: Operand) -> Term:
        return apply("sub", other, self)

    def __mul__(self, other: Operand) -> Term:
        return apply("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return apply("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return apply("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return apply("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return apply("pow", self, other)

    def __neg__(self) -> Term:
        return apply("neg", self)

    def __le__(self, other: Operand) -> Term:
        return apply("le", self, other)

    def __lt__(self, other: Operand) -> Term:
        return apply("lt", self, other)

    def __ge__(self, other: Operand) -> Term:
        return apply("ge", self, other)

    def __gt__(self, other: Operand) -> Term:
        return apply("gt", self, other)


_TERMS: weakref.WeakValueDictionary[tuple[Any, ...], Term] = weakref.WeakValueDictionary()


def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    """The one way to build a term. Negative and fractional literals are single numbers."""
    if op == "num" and type(data) is not Fraction:
        raise SortError("a number must be an exact fraction")
    known = _TERMS.get((op, args, data))
    if known is not None:
        return known
    whole_power = op == "pow" and len(args) == 2 and args[1].op == "num" and args[1].data >= 0
    sort = sort_of(op, [arg.sort for arg in args], data, whole_power=whole_power)
    if op in ("sup", "inf") and not args[-1].sort.is_number and args[-1].op != "where":
        raise SortError(f"a malformed {op} term")
    if op == "neg" and args[0].op == "num":
        return make("num", (), -args[0].data)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].data:
        return make("num", (), args[0].data / args[1].data)
    term = object.__new__(Term)
    free: frozenset[Term | Function] = frozenset().union(*[arg.free for arg in args])
    if op in ("var", "app"):
        free |= {term if op == "var" else data}
    label = hash(data) if op == "num" else _label(op, data)
    fields = {
        "op": op,
        "args": args,
        "data": data,
        "sort": sort,
        "free": free,
        "loose": _loose_in(op, args, data),
        "depth": 1 + max([arg.depth for arg in args], default=0),
        "key": hash((label, *[arg.key for arg in args])),
    }
    for field, value in fields.items():
        object.__setattr__(term, field, value)
    return _TERMS.setdefault((op, args, data), term)


@functools.lru_cache(maxsize=1024)
def _label(op: str, data: Any) -> int:
    return zlib.crc32(f"{op}{data}".encode())


def apply(op: str, *args: Operand) -> Term:
    """The operation on these arguments. On vectors, + - * / are the operations for vectors."""
    terms = tuple(a if isinstance(a, Term) else number(a) for a in args)
    if op in ("add", "sub", "neg", "mul", "div") and any(t.sort.is_vector for t in terms):
        if op == "mul" and terms[0].sort.is_vector:
            terms = terms[::-1]
        return make(f"vector_{op}", terms)
    return make(op, terms)


def number(value: int | Fraction) -> Term:
    if not isinstance(value, int | Fraction):
        raise SortError("a number must be an exact fraction")
    return make("num", (), Fraction(value))


def _loose_in(op: str, args: tuple[Term, ...], data: Any) -> frozenset[tuple[int, Sort]]:
    if op == "bound":
        return frozenset({data})
    if op not in BINDERS:
        return frozenset().union(*[arg.loose for arg in args])
    if any(index == 0 and sort != data for index, sort in args[-1].loose):
        raise SortError("a bound variable is used at the wrong sort")
    escaping = frozenset((index - 1, sort) for index, sort in args[-1].loose if index)
    return escaping.union(*(arg.loose for arg in args[:-1]))
