"""Obligations as their author would write them. Each change keeps the meaning."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence

from checker.output.reports.typesetter import fits
from checker.results import Obligation
from checker.trusted.terms import (
    BINDERS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    apply,
    bind,
    body_at,
    conjunction,
    conjuncts,
    disjunction,
    make,
    number,
    substitute,
    unused_variable,
)

_ON_LITERALS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_LARGEST = 20_000  # symbols; no page could show a larger term, even folded
_MIRRORED = {"gt": "lt", "ge": "le"}


def presented(obligations: Sequence[Obligation], definitions: Sequence[Term]) -> list[Obligation]:
    """Each once, with the author's definitions folded, and without those that say nothing."""
    rewriter = Rewriter(definitions)
    found: dict[Term, Obligation] = {}
    for obligation in obligations:
        goal = rewriter.plain(obligation.goal)
        premises = [rewriter.plain(p) for p in obligation.premises]
        while goal.op == "implies":
            premises.append(goal.args[0])
            goal = goal.args[1]
        facts = _distinct([part for p in premises for part in conjuncts(p)])
        is_a_premise = set(map(_upright, conjuncts(goal))) <= set(map(_upright, facts))
        if not is_a_premise:
            found[conjunction([*facts, goal])] = Obligation(obligation.solver, tuple(facts), goal)
    return list(found.values())


def _upright(p: Term) -> Term:
    """One spelling for `M > 0` and `0 < M`."""
    return apply(_MIRRORED[p.op], *reversed(p.args)) if p.op in _MIRRORED else p


def _distinct(statements: Sequence[Term]) -> list[Term]:
    first_spelling: dict[Term, Term] = {}
    for p in statements:
        first_spelling.setdefault(_upright(p), p)
    return list(first_spelling.values())


class Rewriter:
    """Folds the definitions, and drops what a search or a substitution leaves behind."""

    def __init__(self, definitions: Sequence[Term]) -> None:
        # A name for a bare number or symbol would replace it where the author did not mean it.
        self._definitions = [d.args for d in definitions if d.op == "eq" and d.args[1].args]
        self._done: dict[tuple[Term, bool], Term] = {}

    def plain(self, term: Term) -> Term:
        if not fits(term, _LARGEST):
            return term
        return self._walk(self._walk(term, folding=True), folding=False)

    def _walk(self, term: Term, *, folding: bool) -> Term:
        if not term.args:
            return term
        if (term, folding) in self._done:
            return self._done[term, folding]
        if term.op in BINDERS:
            x = unused_variable(term.data, term)
            parts = (*term.args[:-1], body_at(term, x))
            rebuilt = bind(term.op, x, *(self._walk(part, folding=folding) for part in parts))
        else:
            args = tuple(self._walk(arg, folding=folding) for arg in term.args)
            rebuilt = make(term.op, args, term.data)
        self._done[term, folding] = self._folded(rebuilt) if folding else _simplified(rebuilt)
        return self._done[term, folding]

    def _folded(self, term: Term) -> Term:
        for head, body in self._definitions:
            if body.op == term.op:
                values = dict(_arguments(body, term, head.args))
                if len(values) == len(head.args) and substitute(body, values) is term:
                    return substitute(head, values)
        return term


def _arguments(body: Term, term: Term, parameters: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """What stands in the term where the body has a parameter."""
    if body in parameters and not term.loose and body.sort.accepts(term.sort):
        yield body, term
    elif body.op == term.op and not body.free.isdisjoint(parameters):
        for part, target in zip(body.args, term.args, strict=False):
            yield from _arguments(part, target, parameters)


def _simplified(term: Term) -> Term:
    """Without the leftovers of a search at its outermost operation."""
    op, args = term.op, term.args
    if op == "and":
        return conjunction(_distinct(conjuncts(term)))
    if op == "or":
        return TRUE if TRUE in args else disjunction(_distinct([p for p in args if p is not FALSE]))
    if op == "implies" and TRUE in args:
        return args[1]
    if op in ("eq", "le", "ge") and args[0] is args[1]:
        return TRUE
    if op in ("lt", "le") and args[0].op == args[1].op == "num" and args[0].data < args[1].data:
        return TRUE
    if op in _ON_LITERALS and args[0].op == args[1].op == "num":
        return number(_ON_LITERALS[op](args[0].data, args[1].data))
    if op in ("add", "sub"):
        return _simplified_sum(term)
    if op in ("mul", "div", "pow") and args[1] is ONE:
        return args[0]
    if op == "mul":
        return _simplified_product(term)
    return args[0].args[0] if op == "neg" and args[0].op == "neg" else term


def _is_negated(term: Term) -> bool:
    return term.op == "neg" or (term.op == "num" and term.data < 0)


def _simplified_product(term: Term) -> Term:
    left, right = term.args
    if _is_negated(left):
        return _simplified(-_simplified(_simplified(-left) * right))
    for factor, other in ((left, right), (right, left)):
        if factor.op == "div" and factor.args[0] is ONE:
            return other / factor.args[1]
    if right.op == "mul" and right.args[0].op == "num":
        return _simplified(_scaled(right.args[0], left) * right.args[1])
    return right if left is ONE else term


def _scaled(constant: Term, term: Term) -> Term:
    """The constant times the term, as one number in front: 2*n*(2*beta) is 4*n*beta."""
    if term.op == "mul":
        return _scaled(constant, term.args[0]) * term.args[1]
    return number(constant.data * term.data) if term.op == "num" else constant * term


def _simplified_sum(term: Term) -> Term:
    left, right = term.args
    opposite = "sub" if term.op == "add" else "add"
    if right is ZERO:
        return left
    if left is ZERO:
        return right if term.op == "add" else _simplified(-right)
    if left.op == opposite and left.args[1] is right:
        return left.args[0]
    if _is_negated(right):
        return apply(opposite, left, _simplified(-right))
    if term.op == "add" and _is_negated(left):
        return right - _simplified(-left)
    return term
