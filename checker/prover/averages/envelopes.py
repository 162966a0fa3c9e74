"""Bounding a term by one that does not mention a given variable, one operation at a time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from checker.prover import polynomials, triggers
from checker.prover.averages.instances import Instantiator, Pattern, is_quantified
from checker.prover.averages.normal_form import is_average
from checker.prover.goal_forms import ascending, is_evaluable, one_sided, outer_terms
from checker.prover.scalars import methods
from checker.prover.tactics import (
    Facts,
    Stuck,
    detach,
    fresh,
    instance,
    linearly,
    memory,
    parts_of,
    truth,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    BOOL,
    ZERO,
    Term,
    apply,
    body_at,
    conjunction,
    exp,
    implies,
    integer_literal,
    range_guard,
    substitute,
    variable,
)

ABOVE, BELOW = 1, -1
_A, _B, _TEST = variable("a"), variable("b"), variable("test", BOOL)
_BOUNDS = {
    (operand, side): variable(f"{word}_{operand.name}")
    for operand in (_A, _B)
    for side, word in ((ABOVE, "above"), (BELOW, "below"))
}
_LAWS: dict[Term, Theorem] = memory()


def _ordered(term: Term, bound: Term, side: int) -> Term:
    return term <= bound if side == ABOVE else bound <= term


def bound_in(theorem: Theorem, side: int = ABOVE) -> Term:
    return theorem.conclusion.args[1 if side == ABOVE else 0]


class _Rule(NamedTuple):
    """A bound on an operation on a and b, in terms of theirs."""

    bound: Term
    conditions: tuple[Term, ...] = ()


def _rules(op: str, side: int) -> list[_Rule]:
    a, b = _BOUNDS[_A, side], _BOUNDS[_B, side]
    size_a, size_b = (apply("max", _BOUNDS[t, ABOVE], -_BOUNDS[t, BELOW]) for t in (_A, _B))
    outer = "max" if side == ABOVE else "min"
    if op in ("min", "max") and op != outer:
        return [_Rule(a), _Rule(b)]
    if op in ("min", "max", "if"):
        return [_Rule(apply(outer, a, b))]
    if op in ("abs", "pow", "exp"):
        above = {"abs": size_a, "pow": size_a**2, "exp": exp(a)}[op]
        return [_Rule(above if side == ABOVE else ZERO)]
    table = {
        "add": [_Rule(a + b)],
        "sub": [_Rule(a - _BOUNDS[_B, -side])],
        "neg": [_Rule(-_BOUNDS[_A, -side])],
        "div": [_Rule(a / _B, (_B > 0,)), _Rule(_BOUNDS[_A, -side] / _B, (_B < 0,))],
        "mul": [
            _Rule(_A * b, (_A >= 0,)),
            _Rule(_A * _BOUNDS[_B, -side], (_A <= 0,)),
            _Rule(a * _B, (_B >= 0,)),
            _Rule(side * size_a * size_b),
        ],
    }
    return table.get(op, [])


def _in_general(term: Term) -> tuple[Term, dict[str, Term]]:
    """The same operation on a and b, and what those stand for."""
    if term.op == "if":
        return apply("if", _TEST, _A, _B), dict(zip(("test", "a", "b"), term.args, strict=True))
    if term.op == "pow":
        return _A**2, {"a": term.args[0]}
    operands = (_A, _B)[: len(term.args)]
    return apply(term.op, *operands), dict(zip("ab", term.args, strict=False))


class Envelope:
    """Bounds on the parts of `whole` that do not mention x."""

    def __init__(self, facts: Facts, x: Term, whole: Term) -> None:
        self._facts, self._x = [part for fact in facts for part in parts_of(fact)], x
        self._known: dict[tuple[Term, int], Theorem | None] = {}
        self._inequalities = [fact for fact in self._facts if x in fact.conclusion.free]
        instantiator, targets = Instantiator(self._facts), outer_terms(whole)
        other = fresh("other", x.sort)
        elsewhere = outer_terms(substitute(whole, {x: other}))
        for fact in self._facts:
            if is_quantified(fact.conclusion):
                for values in Pattern.of(fact.conclusion).matches([*targets, *elsewhere], [other]):
                    self._inequalities += parts_of(instantiator.at(fact, values))
        for norm in (term for term in targets if term.op == "norm"):
            for lemma in triggers.triggered_by(norm, targets):
                self._inequalities += parts_of(lemma)

    def bound(self, term: Term, side: int) -> Theorem | None:
        """`term <= bound` or `bound <= term`."""
        if (term, side) not in self._known:
            self._known[term, side] = next(self._bounds(term, side), None)
        return self._known[term, side]

    def _bounds(self, term: Term, side: int) -> Iterator[Theorem]:
        if self._x not in term.free:
            yield instance(truth(_A <= _A), a=term)
        yield from self._from_facts(term, side)
        if is_average(term) and all(self._x not in limit.free for limit in term.args[:-1]):
            y = fresh("y", term.data)
            known, body = [*self._facts, kernel.assume(range_guard(term, y))], body_at(term, y)
            if inside := Envelope(known, self._x, body).bound(body, side):
                yield kernel.lift(inside, y, term)
        if term.op != "pow" or integer_literal(term.args[1]) == 2:
            for rule in _rules(term.op, side):
                with suppress(Stuck):
                    yield self._by_rule(term, side, rule)

    def _from_facts(self, term: Term, side: int) -> Iterator[Theorem]:
        for fact in self._inequalities:
            for small, large, _ in filter(None, map(ascending, one_sided(fact.conclusion))):
                line = polynomials.solve_for(small <= large, term)
                slope = polynomials.constant_value(line[0]) if line else None
                if line and slope and slope * side > 0 and self._x not in line[1].free:
                    with suppress(Stuck):
                        yield linearly([fact], _ordered(term, line[1], side))

    def _by_rule(self, term: Term, side: int, rule: _Rule) -> Theorem:
        general, meanings = _in_general(term)
        if any(self._x in meanings[t.name].free for t in (_A, _B) if t in rule.bound.free):
            raise Stuck(term)
        premises, proofs = list(rule.conditions), list[Theorem]()
        numbers = [fact for fact in self._facts if is_evaluable(fact.conclusion)]
        for condition in rule.conditions:
            wanted = apply(condition.op, meanings[condition.args[0].name], 0)
            proofs.append(methods.prove(numbers, wanted, methods.Depth.EASY))
        for (operand, its_side), bound in _BOUNDS.items():
            if bound in rule.bound.free:
                found = self.bound(meanings[operand.name], its_side)
                if found is None:
                    raise Stuck(term)
                premises.append(_ordered(operand, bound, its_side))
                proofs.append(found)
                meanings[bound.name] = bound_in(found, its_side)
        law = implies(conjunction(premises), _ordered(general, rule.bound, side))
        if law not in _LAWS:
            _LAWS[law] = methods.prove([], law, methods.Depth.FAIR)
        return detach(instance(_LAWS[law], **meanings), *proofs)
