"""Immutable, well-sorted terms. Equal terms are the same object, so `is` compares them.

Bound variables are de Bruijn indices: substitution cannot capture, and terms that differ only in
the names of bound variables are equal.
"""

from __future__ import annotations

import weakref
import zlib
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from checker.trusted.terms.sorts import (
    BOOL,
    INTEGER,
    REAL,
    Function,
    Sort,
    SortError,
    checked_name,
    law_on,
    sample_of,
)

# A binder's body is its last argument, and its data is the sort of the variable that it binds.
BINDERS = frozenset({"all", "sum", "E", "sup", "sample", "product"})
ORDERINGS = frozenset({"lt", "le", "gt", "ge"})
COMPARISONS = ORDERINGS | {"eq", "ne"}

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
    sort = _sort_of(op, args, data)
    if op == "neg" and args[0].op == "num":
        return make("num", (), -args[0].data)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].data:
        return make("num", (), args[0].data / args[1].data)
    term = object.__new__(Term)
    free: frozenset[Term | Function] = frozenset().union(*(arg.free for arg in args))
    if op in ("var", "app"):
        free |= {term if op == "var" else data}
    label = hash(data) if op == "num" else zlib.crc32(f"{op}{data}".encode())
    fields = {
        "op": op,
        "args": args,
        "data": data,
        "sort": sort,
        "free": free,
        "loose": _loose_in(op, args, data),
        "depth": 1 + max((arg.depth for arg in args), default=0),
        "key": hash((label, *(arg.key for arg in args))),
    }
    for field, value in fields.items():
        object.__setattr__(term, field, value)
    return _TERMS.setdefault((op, args, data), term)


def apply(op: str, *args: Operand) -> Term:
    return make(op, tuple(a if isinstance(a, Term) else number(a) for a in args))


def number(value: int | Fraction) -> Term:
    if not isinstance(value, int | Fraction):
        raise SortError("a number must be an exact fraction")
    return make("num", (), Fraction(value))


def _loose_in(op: str, args: tuple[Term, ...], data: Any) -> frozenset[tuple[int, Sort]]:
    if op == "bound":
        return frozenset({data})
    if op not in BINDERS:
        return frozenset().union(*(arg.loose for arg in args))
    if any(index == 0 and sort != data for index, sort in args[-1].loose):
        raise SortError("a bound variable is used at the wrong sort")
    escaping = frozenset((index - 1, sort) for index, sort in args[-1].loose if index)
    return escaping.union(*(arg.loose for arg in args[:-1]))


# Operations with a fixed signature: the sorts of the arguments, and of the result.
_FIXED: dict[str, tuple[tuple[Sort, ...], Sort]] = {
    "pi": ((), REAL),
    "div": ((REAL, REAL), REAL),
    "not": ((BOOL,), BOOL),
    "implies": ((BOOL, BOOL), BOOL),
    **dict.fromkeys(("true", "false"), ((), BOOL)),
    **dict.fromkeys(("sqrt", "exp", "log", "log2"), ((REAL,), REAL)),
    **dict.fromkeys(("floor", "ceil"), ((REAL,), INTEGER)),
    **dict.fromkeys(ORDERINGS, ((REAL, REAL), BOOL)),
}
# Operations that take integers to integers, with their number of arguments.
_RING = {"add": 2, "sub": 2, "mul": 2, "min": 2, "max": 2, "neg": 1, "abs": 1}


def _expect(op: str, found: list[Sort], *wanted: Sort) -> None:
    if len(found) != len(wanted):
        raise SortError(f"{op} takes {len(wanted)} argument(s), not {len(found)}")
    for have, want in zip(found, wanted, strict=True):
        if not want.accepts(have):
            raise SortError(f"expected {want.describe()}, found {have.describe()}")


def _common(op: str, first: Sort, second: Sort) -> Sort:
    common = second if second.accepts(first) else first
    _expect(op, [first, second], common, common)
    return common


def _sort_of(op: str, args: tuple[Term, ...], data: Any) -> Sort:
    sorts = [arg.sort for arg in args]
    if op in BINDERS:
        return _sort_of_binder(op, sorts, data)
    if op == "app" and isinstance(data, Function) and args:
        if data.name in ("size", "product"):  # it would print as the operation of that name
            raise SortError(f"{data.name!r} cannot be used as a name for a function")
        _expect(checked_name(data.name), sorts, *data.domain)
        return data.result
    if op == "num" and not args:
        return INTEGER if data.denominator == 1 else REAL
    if op in ("var", "bound") and not args:
        label, sort = data
        if op == "var":
            checked_name(label)
        if isinstance(sort, Sort) and (op == "var" or (type(label) is int and label >= 0)):
            return sort
    if data is None:
        return _sort_of_operation(op, args, sorts)
    raise SortError(f"a malformed {op} term")


def _sort_of_operation(op: str, args: tuple[Term, ...], sorts: list[Sort]) -> Sort:
    if op in _FIXED:
        _expect(op, sorts, *_FIXED[op][0])
        return _FIXED[op][1]
    if op in _RING:
        _expect(op, sorts, *[REAL] * _RING[op])
        return REAL if REAL in sorts else INTEGER
    if op == "pow":
        _expect(op, sorts, REAL, REAL)
        whole = REAL not in sorts and args[1].op == "num" and args[1].data >= 0
        return INTEGER if whole else REAL
    if op in ("and", "or") and len(args) >= 2:
        _expect(op, sorts, *[BOOL] * len(args))
        return BOOL
    if op in ("eq", "ne") and len(args) == 2:
        if _common(op, *sorts) == BOOL:
            raise SortError("statements cannot be compared")
        return BOOL
    if op == "if" and len(args) == 3:
        _expect(op, sorts[:1], BOOL)
        return _common(op, *sorts[1:])
    if op in ("size", "index", "update") and args:
        if sorts[0].kind != "sample":
            raise SortError(f"expected a sample, found {sorts[0].describe()}")
        count = {"size": 0, "index": 1, "update": 2}[op]
        _expect(op, sorts[1:], *(INTEGER, sorts[0].element)[:count])
        return (INTEGER, sorts[0].element, sorts[0])[count]
    raise SortError(f"a malformed {op} term")


def _sort_of_binder(op: str, sorts: list[Sort], bound: object) -> Sort:
    if not isinstance(bound, Sort) or not sorts:
        raise SortError(f"a malformed {op} term")
    if op == "all":
        _expect(op, sorts, BOOL)
        return BOOL
    if op == "sup":
        _expect(op, sorts, REAL)
        return REAL
    if op == "E":
        _expect(op, sorts, law_on(bound), REAL)
        return REAL
    _expect(op, [bound], INTEGER)
    if op == "sum":
        _expect(op, sorts, INTEGER, INTEGER, REAL)
        return REAL
    _expect(op, sorts, INTEGER, sorts[-1])
    if op == "sample":
        return sample_of(sorts[-1])
    if sorts[-1].kind != "law":
        raise SortError(f"expected a distribution, found {sorts[-1].describe()}")
    return law_on(sample_of(sorts[-1].element))
