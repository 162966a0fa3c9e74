"""The lines that differ from a false one in one constant, sign, exponent, relation or point."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from checker.prover.averages.quantified_goals import Opened
from checker.prover.goal_forms import is_evaluable
from checker.prover.step_reports import readable
from checker.trusted.terms import (
    BINDERS,
    COMPARISONS,
    ONE,
    REAL,
    ZERO,
    SortError,
    Term,
    apply,
    make,
    number,
    show,
    sqrt,
    subterms,
)

_MOST = 400
_OTHER_RELATIONS = {
    "eq": ("le", "ge"),
    "le": ("ge",),
    "ge": ("le",),
    "lt": ("le", "gt"),
    "gt": ("ge", "lt"),
}


class LineRepair(NamedTuple):
    goal: Term
    is_slip: bool  # it changes one constant, sign or exponent, and so may explain a failure

    def against(self, original: Term) -> str:
        """In words, with the side that changes if that is short enough to read."""
        old, new = original, self.goal
        while old.op in ("all", "implies"):
            old, new = old.args[-1], new.args[-1]
        if old.op != new.op:
            return f"it holds with {_SIGNS[new.op]} in place of {_SIGNS[old.op]}"
        place = "left" if old.args[0] is not new.args[0] else "right"
        return f"it holds if its {place} side is: {show(self.side(original) or new)}"

    def side(self, original: Term) -> Term | None:
        """The side that changes, or None if the relation does."""
        old, new = original, self.goal
        while old.op in ("all", "implies"):
            old, new = old.args[-1], new.args[-1]
        sides = readable(*Opened.of(self.goal).goal.args)
        return sides[old.args[0] is new.args[0]] if old.op == new.op else None


_SIGNS = {"eq": "=", "le": "<=", "ge": ">=", "lt": "<", "gt": ">"}


def _constants(term: Term) -> Iterator[Term]:
    if term.op == "num" and term.data:
        k: Fraction = term.data
        others = (k / 2, 2 * k, k + 1, k - 1, 4 * k, k / 4)
        yield from (number(value) for value in dict.fromkeys(others) if value)


def _signs(term: Term) -> Iterator[Term]:
    if term.op in ("add", "sub"):
        yield apply("sub" if term.op == "add" else "add", *term.args)
    elif term.op == "neg":
        yield term.args[0]


def _opposites(term: Term) -> Iterator[Term]:
    if term.op == "num" and term.data:
        yield number(-term.data)


def _doubled(term: Term) -> Iterator[Term]:
    """A lost factor of 2 is the commonest slip."""
    if term.sort == REAL and term.op in ("var", "exp"):
        yield 2 * term


def _factors(term: Term) -> Iterator[Term]:
    """A constant 1 or an exponent 1 is not written, so it has no node to change."""
    if term.sort.is_number and term.op in ("var", "exp", "sum", "E", "log"):
        yield from (2 * term, term / 2, 4 * term)
        if term.op == "var":
            yield from (term**2, sqrt(term))


def _everywhere(
    term: Term, change: Callable[[Term], Iterator[Term]], inside: bool
) -> Iterator[Term]:
    """The term with one occurrence of one part changed."""
    yield from change(term)
    if term.op in BINDERS and not (inside or is_evaluable(term)):
        return
    for k in range(len(term.args) - 1 if term.op in BINDERS else 0, len(term.args)):
        for arg in _everywhere(term.args[k], change, inside):
            if term.op in ("pow", "div") and k == 1 and arg is ONE:
                yield term.args[0]
                continue
            if term.op == "mul" and arg is ONE:
                yield term.args[1 - k]
                continue
            with suppress(SortError):
                yield make(term.op, (*term.args[:k], arg, *term.args[k + 1 :]), term.data)


def _of_relation(p: Term) -> Iterator[LineRepair]:
    parts = [t for t in subterms(p) if t.sort.kind in ("set", "sample")]
    is_linear = not any(t.op in ("exp", "pow") for t in subterms(p))
    letters = [t for t in subterms(p) if t.op == "var" and t.sort.is_number]

    def points(term: Term) -> Iterator[Term]:
        alike = (t for t in parts if t.sort == term.sort and t is not term)
        return (t for t in alike if "app" not in (term.op, t.op))

    def scaled(side: Term) -> Iterator[Term]:
        return (new for x in letters for new in (x * side, side / x))

    for change, inside, is_slip in (
        *([(_doubled, False, True)] if is_evaluable(p.args[1]) and is_linear else []),
        (_constants, False, True),
        (_signs, False, True),
        (_opposites, False, True),
        (_factors, False, True),
        (points, True, False),
    ):
        for k in (1, 0):
            for side in _everywhere(p.args[k], change, inside):
                yield LineRepair(
                    apply(p.op, *((p.args[0], side) if k else (side, p.args[1]))), is_slip
                )
    turned = (apply(op, *p.args) for op in _OTHER_RELATIONS.get(p.op, ()))
    yield from (LineRepair(other, not is_evaluable(p)) for other in turned)
    yield from (LineRepair(apply(p.op, p.args[0], side), False) for side in scaled(p.args[1]))
    if is_evaluable(p.args[1]) and p.op != "eq":
        yield from (LineRepair(apply(p.op, p.args[0], p.args[1] + x), False) for x in letters)


def _under_quantifiers(goal: Term) -> Iterator[LineRepair]:
    if goal.op in COMPARISONS and goal.args[0].sort.is_number:
        yield from _of_relation(goal)
    elif goal.op in ("all", "implies"):
        for inner, is_slip in _under_quantifiers(goal.args[-1]):
            with suppress(SortError):
                yield LineRepair(make(goal.op, (*goal.args[:-1], inner), goal.data), is_slip)


def near(goal: Term) -> Iterator[LineRepair]:
    """The smallest changes come first."""
    seen = {goal, ZERO}
    for repair in itertools.islice(_under_quantifiers(goal), _MOST):
        if repair.goal not in seen and not repair.goal.loose:
            seen.add(repair.goal)
            yield repair
