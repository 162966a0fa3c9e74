"""The operations of the logic, and the sorts that each takes and gives."""

from __future__ import annotations

from typing import Any

from checker.trusted.terms.sorts import (
    BOOL,
    GUARDED,
    INTEGER,
    REAL,
    VECTOR,
    Function,
    Sort,
    SortError,
    checked_name,
    law_on,
    sample_of,
)

# Binders over lo..hi, with the sorts of their bodies and of their results.
_OVER_INTEGERS = {
    "sum": (REAL, REAL),
    "prod": (REAL, REAL),
    "vector_sum": (VECTOR, VECTOR),
    "weighted": (REAL, law_on(INTEGER)),
}
# A binder's body is its last argument, and its data is the sort of the variable that it binds.
BINDERS = frozenset(
    {"all", "exists", "E", "vector_mean", "sup", "inf", "sample", "product", *_OVER_INTEGERS}
)
ORDERINGS = frozenset({"lt", "le", "gt", "ge"})
COMPARISONS = ORDERINGS | {"eq", "ne"}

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
    "where": ((BOOL, REAL), GUARDED),
    # The rest are defined in definitions.py.
    **dict.fromkeys(("cosh", "sinh", "tanh"), ((REAL,), REAL)),
    "kl": ((REAL, REAL), REAL),
    "factorial": ((INTEGER,), REAL),
    "binomial": ((INTEGER, INTEGER), REAL),
    "uniform": ((INTEGER, INTEGER), law_on(INTEGER)),
    **dict.fromkeys(("coin", "signs"), ((REAL,), law_on(INTEGER))),
    "zeros": ((INTEGER,), VECTOR),
    **dict.fromkeys(("vector_add", "vector_sub"), ((VECTOR, VECTOR), VECTOR)),
    "vector_neg": ((VECTOR,), VECTOR),
    "vector_mul": ((REAL, VECTOR), VECTOR),
    "vector_div": ((VECTOR, REAL), VECTOR),
    "inner": ((VECTOR, VECTOR), REAL),
    "norm": ((VECTOR,), REAL),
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


def sort_of(op: str, sorts: list[Sort], data: Any, *, whole_power: bool) -> Sort:
    """The sort of a term, from those of its arguments.

    `whole_power` says that it is a power whose exponent is a literal, and not negative.
    """
    if op == "pow" and data is None:
        _expect(op, sorts, REAL, REAL)
        return INTEGER if whole_power and REAL not in sorts else REAL
    if op in BINDERS:
        return _sort_of_binder(op, sorts, data)
    if op == "app" and isinstance(data, Function) and sorts:
        if data.name in ("size", "product"):  # it would print as the operation of that name
            raise SortError(f"{data.name!r} cannot be used as a name for a function")
        _expect(checked_name(data.name), sorts, *data.domain)
        return data.result
    if op == "num" and not sorts:
        return INTEGER if data.denominator == 1 else REAL
    if op in ("var", "bound") and not sorts:
        label, sort = data
        if op == "var":
            checked_name(label)
        if isinstance(sort, Sort) and (op == "var" or (type(label) is int and label >= 0)):
            return sort
    if data is None:
        return _sort_of_operation(op, sorts)
    raise SortError(f"a malformed {op} term")


def _sort_of_operation(op: str, sorts: list[Sort]) -> Sort:
    if op in _FIXED:
        _expect(op, sorts, *_FIXED[op][0])
        return _FIXED[op][1]
    if op in _RING:
        _expect(op, sorts, *[REAL] * _RING[op])
        return REAL if REAL in sorts else INTEGER
    if op in ("and", "or") and len(sorts) >= 2:
        _expect(op, sorts, *[BOOL] * len(sorts))
        return BOOL
    if op in ("eq", "ne") and len(sorts) == 2:
        if _common(op, *sorts) == BOOL:
            raise SortError("statements cannot be compared")
        return BOOL
    if op == "if" and len(sorts) == 3:
        _expect(op, sorts[:1], BOOL)
        return _common(op, *sorts[1:])
    if op in ("size", "index", "update", "delete") and sorts:
        return _sort_on_sample(op, sorts)
    raise SortError(f"a malformed {op} term")


def _sort_on_sample(op: str, sorts: list[Sort]) -> Sort:
    sample = sorts[0]
    if sample.kind != "sample":
        raise SortError(f"expected a sample, found {sample.describe()}")
    if op == "size":
        _expect(op, sorts, sample)
        return INTEGER
    if op == "update":
        element = sorts[-1] if sorts[-1].accepts(sample.element) else sample.element
        _expect(op, sorts, sample, INTEGER, element)
        return sample_of(element)
    _expect(op, sorts, sample, INTEGER)
    return sample.element if op == "index" else sample


def _sort_of_binder(op: str, sorts: list[Sort], bound: object) -> Sort:
    if not isinstance(bound, Sort) or not sorts:
        raise SortError(f"a malformed {op} term")
    if op in ("all", "exists"):
        _expect(op, sorts, BOOL)
        return BOOL
    if op in ("sup", "inf"):
        _expect(op, sorts, GUARDED if sorts[-1] == GUARDED else REAL)
        return REAL
    if op in ("E", "vector_mean"):
        result = REAL if op == "E" else VECTOR
        _expect(op, sorts, law_on(bound), result)
        return result
    _expect(op, [bound], INTEGER)
    if op in _OVER_INTEGERS:
        body, result = _OVER_INTEGERS[op]
        _expect(op, sorts, INTEGER, INTEGER, body)
        return result
    _expect(op, sorts, INTEGER, sorts[-1])
    if op == "sample":
        return sample_of(sorts[-1])
    if sorts[-1].kind != "law":
        raise SortError(f"expected a distribution, found {sorts[-1].describe()}")
    return law_on(sample_of(sorts[-1].element))
