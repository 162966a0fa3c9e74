"""A statement about a probability, as: this event fails with at most that probability."""

from __future__ import annotations

import functools
from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from checker.prover.goal_forms import ascending, one_sided, without_not
from checker.trusted.statements.settings import Setting, is_average
from checker.trusted.statements.symbols import PROBABILITY
from checker.trusted.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    apply,
    conjunction,
    negation,
    subterms,
)


class Tail(NamedTuple):
    assertion: Term
    probability: Term  # the Pr(...) in it
    good: Term
    level: Term
    strict: bool  # whether the probability of failure must be below the level

    @property
    def counts_failures(self) -> bool:
        return self.probability.args[0] is not self.good

    @property
    def parts(self) -> list[Term]:
        """Statements that together say that the event is good. Most are inequalities."""
        return _conjoined(self.good)


class TailPiece(NamedTuple):
    """Where the guard holds, side <= allowance. The side depends on the draws."""

    side: Term
    allowance: Term
    strict: bool
    guard: Term = TRUE

    @property
    def formula(self) -> Term:
        return apply("lt" if self.strict else "le", self.side, self.allowance)


def _conjoined(p: Term) -> list[Term]:
    if p.op == "not" and p.args[0].op == "or":
        return [part for arg in p.args[0].args for part in _conjoined(negation(arg))]
    if p.op == "not" and p.args[0].op == "not":
        return _conjoined(p.args[0].args[0])
    if p.op == "implies":
        return [apply("implies", p.args[0], part) for part in _conjoined(p.args[1])]
    return one_sided(without_not(p))


def _complement(level: Term) -> Term:
    return level.args[1] if level.op == "sub" and level.args[0] is ONE else ONE - level


def as_tail(assertion: Term, case: Setting) -> Tail | None:
    def is_number(term: Term) -> bool:
        return case.random.isdisjoint(term.free) and not any(map(is_average, subterms(term)))

    sides = ascending(assertion)
    if sides is None:
        return None
    small, large, strict = sides
    if small.data == PROBABILITY and is_number(large):
        return Tail(assertion, small, negation(small.args[0]), large, strict)
    if large.data == PROBABILITY and is_number(small):
        return Tail(assertion, large, large.args[0], _complement(small), strict)
    return None


def as_piece(p: Term, case: Setting) -> TailPiece | None:
    """An inequality, with the side that is random as it stands."""
    sides = ascending(p)
    if sides is None or not case.depends_on_draws(p):
        return None
    small, large, strict = sides
    is_upper = case.depends_on_draws(small)
    return TailPiece(small, large, strict) if is_upper else TailPiece(-large, -small, strict)


def _linear_form(term: Term, atoms: Collection[Term] | None) -> dict[Term, Fraction]:
    """Coefficients by term. With `atoms`, a part that holds none of them is kept whole."""
    form: dict[Term, Fraction] = {}

    def add(node: Term, factor: Fraction) -> None:
        is_whole = atoms is not None and not any(t in atoms for t in subterms(node))
        op, args = ("", ()) if is_whole else (node.op, node.args)
        if op in ("add", "sub"):
            add(args[0], factor)
            add(args[1], factor if op == "add" else -factor)
        elif op == "neg":
            add(args[0], -factor)
        elif op == "mul" and args[0].op == "num":
            add(args[1], factor * args[0].data)
        elif op in ("mul", "div") and args[1].op == "num" and args[1].data:
            add(args[0], factor * (args[1].data if op == "mul" else 1 / args[1].data))
        elif node is not ZERO:
            form[node] = form.get(node, Fraction(0)) + factor

    add(term, Fraction(1))
    return form


def _total(form: dict[Term, Fraction]) -> Term:
    total = None
    for term, factor in sorted(form.items(), key=lambda pair: pair[1] < 0):
        scaled = term if abs(factor) == 1 else abs(factor) * term
        if factor > 0:
            total = scaled if total is None else total + scaled
        elif factor < 0:
            total = -scaled if total is None else total - scaled
    return total or ZERO


@functools.lru_cache(maxsize=256)
def pivot_of(side: Term, case: Setting) -> Term:
    """The first random term of a side, as R is of R - Rhat."""
    return next((t for t in _linear_form(side, None) if case.depends_on_draws(t)), side)


@functools.lru_cache(maxsize=4096)
def solved_for(p: Term, side: Term, case: Setting) -> TailPiece | None:
    """The statement as an upper bound on the side, if it is one. It may be so under a guard."""
    guards = []
    while p.op == "implies":
        guards.append(p.args[0])
        p = p.args[1]
    sides, wanted, pivot = ascending(p), _linear_form(side, None), pivot_of(side, case)
    if sides is None or not wanted.get(pivot):
        return None
    slack = _linear_form(sides[1], wanted)
    for term, factor in _linear_form(sides[0], wanted).items():
        slack[term] = slack.get(term, Fraction(0)) - factor
    scale = -slack.get(pivot, Fraction(0)) / wanted[pivot]
    if scale <= 0:
        return None
    rest = {t: slack.get(t, 0) / scale + wanted.get(t, 0) for t in (*slack, *wanted)}
    return TailPiece(side, _total(rest), sides[2], conjunction(guards))
