"""The lines that differ from a false one in one constant, sign, exponent or relation."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

from checker.trusted.terms import INTEGER, SortError, Term, apply, exp, make, sqrt, variables

_MOST = 300
_RELATIONS = {"eq": ("le", "ge"), "le": ("ge",), "ge": ("le",)}
_SIGNS = {"add": "sub", "sub": "add", "vector_add": "vector_sub", "vector_sub": "vector_add"}


def _changes(term: Term, counts: Sequence[Term]) -> Iterator[Term]:
    if term.op in _SIGNS:
        yield apply(_SIGNS[term.op], *term.args)
    elif term.op in ("neg", "sqrt") or (term.op == "pow" and term.args[1].op == "num"):
        yield term.args[0]
    is_step_size = term.op == "app" and all(arg.sort == INTEGER for arg in term.args)
    is_symbol = term.sort.is_number and (term.op == "var" or is_step_size)
    if is_symbol or term.op in ("num", "norm", "inner", "sum", "E"):
        yield from (2 * term, term / 2, 4 * term, term / 4)
    if is_symbol:
        yield from (term**2, sqrt(term), exp(1) * term)
        yield from (new for n in counts for new in (term * n, term / n))


def _everywhere(term: Term, counts: Sequence[Term]) -> Iterator[Term]:
    """Indices, and what is inside a function or an average, are left as they are."""
    yield from _changes(term, counts)
    if term.op in ("app", "index", "update", "sum", "E", "prod", "sup", "vector_sum"):
        return
    for k in range(1 if term.op == "pow" else len(term.args)):
        for arg in _everywhere(term.args[k], counts):
            with suppress(SortError):
                yield make(term.op, (*term.args[:k], arg, *term.args[k + 1 :]), term.data)


def near(goal: Term) -> list[Term]:
    counts = [x for x in variables(goal) if x.sort == INTEGER and x.name in "nmNTK"]
    left, right = goal.args
    changed = itertools.chain(
        (apply(op, left, right) for op in _RELATIONS.get(goal.op, ())),
        (apply(goal.op, left, side) for side in _everywhere(right, counts)),
        (apply(goal.op, side, right) for side in _everywhere(left, counts)),
    )
    return list(dict.fromkeys(itertools.islice(changed, _MOST)))
