"""Dropping the `- 0` and `/1` that a range such as [0, 1] leaves in a theorem."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from checker.prover.tactics import fresh, linearly
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.settings import Setting
from checker.trusted.terms import ONE, ZERO, Term, equal, make, replace, subterms


def _simpler(node: Term) -> Term | None:
    if node.loose or len(node.args) != 2:
        return None
    first, second = node.args
    if (node.op in ("add", "sub") and second is ZERO) or (
        node.op in ("mul", "div") and second is ONE
    ):
        return first
    if (node.op == "add" and first is ZERO) or (node.op == "mul" and first is ONE):
        return second
    return ONE if node.op == "pow" and first is ONE and second.op == "num" else None


@functools.lru_cache(maxsize=4096)
def tidied(term: Term, kept: frozenset[Term] = frozenset()) -> Term:
    """A part that mentions one of `kept` is left as it is."""
    node = make(term.op, tuple(tidied(arg, kept) for arg in term.args), term.data)
    return (kept.isdisjoint(node.free) and _simpler(node)) or node


def _changes(term: Term, kept: frozenset[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """The term before each change, the part that changes, and what it becomes."""
    while True:
        parts = (t for t in subterms(term) if kept.isdisjoint(t.free))
        change = next(((t, new) for t in parts if (new := _simpler(t))), None)
        if change is None:
            return
        yield term, *change
        term = replace(term, dict([change]))


def proved_tidy(theorem: Theorem, fact: Term, case: Setting, kept: frozenset[Term]) -> Theorem:
    """From a proof of the fact, one of the tidied fact. Both are spelled out in the setting."""
    for before, old, new in _changes(fact, kept):
        hole = fresh("hole", old.sort)
        same = linearly([], case.spelled_out(equal(new, old)))
        theorem = kernel.rewrite(
            same, case.spelled_out(replace(before, {old: hole})), hole, theorem
        )
    return theorem


def abbreviated(term: Term, case: Setting) -> Term:
    """For display: G in place of R - Rhat."""
    short = {formula: x for x, formula in case.abbreviations.items() if formula.args}
    return replace(term, short)
