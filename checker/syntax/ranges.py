"""What may follow `in`: a set, a range of integers, or the samples from either."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from checker.errors import InputError
from checker.syntax.vocabulary import Vocabulary, spelled
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    TRUE,
    Function,
    Sort,
    SortError,
    Term,
    apply,
    between,
    call,
    conjunction,
    for_all,
    has_size,
    sample_of,
    show,
    size,
    unused_variable,
)

Node = Any  # a Lark tree


class Range(NamedTuple):
    """The values of a sort that meet a condition."""

    sort: Sort
    condition: Callable[[Term], Term] = lambda _: TRUE
    limits: tuple[Term, ...] = ()  # the terms that were written in it

    def contains(self, x: Term) -> Term:
        if not self.sort.accepts(x.sort):
            raise SortError(f"expected {self.sort.describe()}, found {x.sort.describe()}")
        return self.condition(x)


def read_range(
    node: Node, words: Vocabulary, term: Callable[[Node], Term], name: str = "i"
) -> Range:
    """`term` reads the limits and the sizes. `name` is what ranges over it."""
    first = node.children[0]
    if node.data == "space":
        return read_range(first, words, term, name)
    if node.data == "interval":
        lo, hi = map(term, node.children)
        literals = " ".join(str(number.children[0]) for number in node.find_data("number"))
        if error := unfit_for_integers(name, lo, hi, literals if lo.op == hi.op == "num" else ""):
            raise error
        return Range(INTEGER, lambda x: between(lo, x, hi), (lo, hi))
    if node.data == "samples":
        return _samples_from(read_range(first, words, term), None)
    if node.data == "pow":
        return _samples_from(read_range(first, words, term), term(node.children[1]))
    known = {"Real": REAL, "Integer": INTEGER, **words.sets}
    if node.data == "name" and first in known:
        return Range(known[first])
    subset = words.names.get(spelled(first)) if node.data == "name" else None
    if isinstance(subset, Function) and subset.result == BOOL and len(subset.domain) == 1:
        return Range(subset.domain[0], lambda x: call(subset, x))
    remedy = f"write one of {', '.join(known)}, or 1..n"
    raise InputError("this is not a set", remedy, node.meta.line, node.meta.column)


def unfit_for_integers(name: str, lo: Term, hi: Term, written: str) -> InputError | None:
    """`0.1..0.9` holds no integer, so anything at all would hold for all of its members.

    An index may still run up to `n/2`, or up to a real number t.
    """

    def is_fit(end: Term) -> bool:
        has_reals = any(isinstance(x, Term) and x.sort == REAL for x in end.free)
        return end.sort == INTEGER or (bool(end.free) and (not has_reals or name[0] in "ijklmn"))

    if is_fit(lo) and is_fit(hi) and not re.search(r"\d\.\d", written):
        return None
    remedy = (
        f"for real numbers write {name} in Real, with {show(lo)[:40]} <= {name} <= {show(hi)[:40]} "
        "as a condition; for integers give ends that are integers"
    )
    return InputError(".. means integers, and an end of this range is not an integer", remedy)


def _samples_from(entries: Range, n: Term | None) -> Range:
    sizes = () if n is None else (n,)

    def condition(sample: Term) -> Term:
        j = unused_variable(INTEGER, sample, *sizes, *entries.limits)
        each = entries.condition(apply("index", sample, j))
        parts = [has_size(sample, length) for length in sizes]
        if each is not TRUE:
            parts.append(for_all(j, each, between(1, j, size(sample) if n is None else n)))
        return conjunction(parts)

    return Range(sample_of(entries.sort), condition, (*entries.limits, *sizes))
