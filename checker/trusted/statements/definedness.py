"""The condition that every expression in a term has a value.

It is read off the term as written, so `x/x` and `0*log(x)` keep their conditions. Only `implies`,
`if` and the range of a binder guard what follows them.

A `sup` has a value if it runs over some point and bounds its body. The axioms give that only for a
bounded body.
"""

from __future__ import annotations

from collections.abc import Mapping

from checker.trusted.terms import (
    BINDERS,
    INTEGER,
    TRUE,
    Function,
    Lambda,
    Term,
    apply,
    between,
    body_at,
    conjunction,
    conjuncts,
    disjunction,
    equal,
    exists,
    for_all,
    given,
    guard_and_value,
    meaning,
    negation,
    range_guard,
    summation,
    unequal,
    unused_variable,
)
from checker.trusted.terms.definitions import DEFINITIONS


def defined(term: Term, domains: Mapping[Function, Lambda] | None = None) -> Term:
    """`domains` says at which arguments a declared function may be applied."""
    return conjunction(_Conditions(domains or {}).of(term))


def within_domains(term: Term, domains: Mapping[Function, Lambda]) -> Term:
    """Only the part of `defined` that the domains of these functions ask for."""
    return conjunction(_Conditions(domains, operations=False).of(term))


def _own(term: Term) -> Term:
    """What the outermost operation needs, given that its arguments have values."""
    op, args = term.op, term.args
    if op in DEFINITIONS:
        return DEFINITIONS[op].domain(*args)
    if op in ("index", "update"):
        return between(1, args[1], apply("size", args[0]))
    if op == "div":
        return TRUE if args[1].op == "num" and args[1].data else unequal(args[1], 0)
    if op not in ("sqrt", "log", "log2", "pow") or (args[0].op == "num" and args[0].data > 0):
        return TRUE
    if op != "pow":
        return args[0] >= 0 if op == "sqrt" else args[0] > 0
    base, exponent = args
    if exponent.op == "num" and exponent.sort == INTEGER:
        return TRUE if exponent.data >= 0 else unequal(base, 0)
    if exponent.op == "num":
        return base >= 0 if exponent.data > 0 else base > 0
    no_pole = disjunction([unequal(base, 0), exponent >= 0])
    if exponent.sort == INTEGER:
        return no_pole
    whole = equal(apply("floor", exponent), exponent)
    return conjunction([no_pole, disjunction([base >= 0, whole])])


def binder_conditions(binder: Term, x: Term) -> list[Term]:
    """What a binder needs, given that its limits and its body have values. x is unused."""
    op, guard = binder.op, range_guard(binder, x)
    if op in ("sup", "inf"):
        value = guard_and_value(binder, x)[1]
        bounded = for_all(x, value <= binder if op == "sup" else binder <= value, guard)
        return [bounded] if guard is TRUE else [exists(x, guard), bounded]
    if op == "weighted":
        weight = body_at(binder, x)
        return [for_all(x, weight >= 0, guard), summation(weight, x, *binder.args[:2]) > 0]
    return []


class _Conditions:
    def __init__(self, domains: Mapping[Function, Lambda], *, operations: bool = True) -> None:
        self._domains, self._operations = domains, operations
        self._known: dict[Term, list[Term]] = {}

    def of(self, term: Term) -> list[Term]:
        if term not in self._known:
            found = dict.fromkeys(self._find(term))
            self._known[term] = [condition for condition in found if condition is not TRUE]
        return self._known[term]

    def _under(self, guard: Term, term: Term) -> Term:
        return given(guard, conjunction(self.of(term)))

    def _find(self, term: Term) -> list[Term]:
        op, args = term.op, term.args
        if op == "exists":
            return self.of(meaning(term))
        if op in ("implies", "where"):
            guards = conjuncts(args[0])
            earlier = [self._under(conjunction(guards[:k]), p) for k, p in enumerate(guards)]
            return [*earlier, self._under(args[0], args[1])]
        if op == "if":
            branches = self._under(args[0], args[1]), self._under(negation(args[0]), args[2])
            return [*self.of(args[0]), *branches]
        if op in BINDERS:
            x = unused_variable(term.data, term)
            body = body_at(term, x)
            inside = self._under(TRUE if body.op == "where" else range_guard(term, x), body)
            limits = [condition for arg in args[:-1] for condition in self.of(arg)]
            everywhere = TRUE if inside is TRUE else for_all(x, inside)
            needed = binder_conditions(term, x) if self._operations else []
            return [*limits, everywhere, *needed]
        domain = self._domains.get(term.data) if op == "app" else None
        own = domain(*args) if domain else _own(term) if self._operations else TRUE
        return [*(condition for arg in args for condition in self.of(arg)), own]
