"""Checking an explicit proof. docs/explicit.md describes its three parts.

The premises, the denial of the goal and some facts that always hold are shown to have no case in
which all are true. Nothing is searched for here, and no solver is asked.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from checker.trusted.kernel.explicit.facts import DIFFERENCE, FACTS, difference
from checker.trusted.kernel.explicit.polynomials import Expansion, Polynomial, negated, plus, times
from checker.trusted.kernel.theorem import RuleError
from checker.trusted.terms import (
    Term,
    apply,
    conjunction,
    equal,
    negation,
    number,
    show,
    subterms,
)
from checker.trusted.terms.encoding import decode_fraction

_T = TypeVar("_T")


def _entry(items: Sequence[_T], place: Any) -> _T:
    if type(place) is not int or not 0 <= place < len(items):
        raise RuleError(f"its explicit proof has no entry {str(place)[:20]}")
    return items[place]


def sign_of(literal: Term, expand: Expansion) -> tuple[Polynomial, str]:
    """A comparison or its denial, as p = 0, p >= 0 or p > 0. From a != b comes (b - a)^2 > 0."""
    denied = literal.op == "not"
    atom = literal.args[0] if denied else literal
    if atom.op not in ("eq", "le", "lt", "ge", "gt") or not atom.args[0].sort.is_number:
        raise RuleError(f"{show(literal)} does not compare two numbers")
    small, large = reversed(atom.args) if atom.op in ("ge", "gt") else atom.args
    p = plus(expand(large), negated(expand(small)))
    if atom.op == "eq":
        return (times(p, p), ">") if denied else (p, "=")
    strict = (atom.op in ("lt", "gt")) != denied
    return negated(p) if denied else p, ">" if strict else ">="


def impossible(summands: Sequence[Sequence[Term]], expand: Expansion) -> Term:
    """That some comparisons do not all hold: a sum would be positive, and it expands to zero.

    A summand is a multiplier and the comparisons whose polynomials it multiplies. The multiplier
    is a positive number, unless one of those is an equation.
    """
    products, positive = [], False
    for multiplier, *literals in summands:
        signs = [sign_of(literal, expand) for literal in literals]
        relations = {relation for _, relation in signs}
        if "=" not in relations and not (multiplier.op == "num" and multiplier.data > 0):
            raise RuleError(f"an inequality is multiplied by {show(multiplier)}")
        positive = positive or relations <= {">"}
        products.append(times(expand(multiplier), *(p for p, _ in signs)))
    if not positive or plus(*products):
        raise RuleError("a sum in its explicit proof does not come to 0 > 0")
    return negation(conjunction(dict.fromkeys(p for _, *literals in summands for p in literals)))


def truth(p: Term, case: Mapping[Term, bool]) -> bool | None:
    """Whether p holds in this case; None if the case does not settle it."""
    if p.op in ("true", "false"):
        return p.op == "true"
    if p.op in ("not", "ne"):
        inner = truth(p.args[0] if p.op == "not" else equal(*p.args), case)
        return None if inner is None else not inner
    if p.op not in ("and", "or", "implies"):
        return case.get(p)
    parts = [truth(part, case) for part in p.args]
    if p.op == "implies" and parts[0] is not None:
        parts[0] = not parts[0]
    decisive = p.op != "and"
    return decisive if decisive in parts else None if None in parts else not decisive


class ExplicitProof:
    """A proof as it is stored, read against the step that it is for."""

    def __init__(self, premises: Sequence[Term], goal: Term, data: Any) -> None:
        self._terms = list(subterms(*premises, goal))
        if any(term.op == "app" and term.name == DIFFERENCE for term in self._terms):
            raise RuleError(f"the name {DIFFERENCE} is kept for explicit proofs")
        for op, *args in data["terms"]:
            parts = map(self.term, args)
            self._terms.append(difference(*parts) if op == "difference" else apply(op, *parts))
        self.given = [*premises, negation(goal)]
        self.facts = [(name, [*map(self.term, args)]) for name, *args in data["facts"]]
        self.sums = [[[*map(self.term, summand)] for summand in row] for row in data["sums"]]
        self.cases = data["cases"]

    def term(self, reference: Any) -> Term:
        """A number is written out, and any other term is given by its place."""
        if isinstance(reference, str):
            return number(decode_fraction(reference))
        term = _entry(self._terms, reference)
        if term.loose:
            raise RuleError("a term mentions a bound variable outside its binder")
        return term

    def statements(self) -> list[Term]:
        """All that would hold if the step were wrong."""
        expand = Expansion()
        facts = [FACTS[name](*args) for name, args in self.facts]
        return [*self.given, *facts, *(impossible(row, expand) for row in self.sums)]

    def check(self) -> None:
        statements = self.statements()
        pending: list[tuple[Any, dict[Term, bool]]] = [(self.cases, {})]
        while pending:
            tree, case = pending.pop()
            if isinstance(tree, list):
                reference, if_so, if_not = tree
                p = self.term(reference)
                pending += [(if_so, {**case, p: True}), (if_not, {**case, p: False})]
            elif truth(_entry(statements, tree), case) is not False:
                raise RuleError(f"its explicit proof leaves a case open, at statement {tree}")
