"""Terms as polynomials with rational coefficients. Any other operation is an unknown."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from checker.trusted.terms import Term, integer_literal

# A monomial lists the numbers of its unknowns in order, with repeats. No coefficient is zero.
Monomial: TypeAlias = tuple[int, ...]
Polynomial: TypeAlias = dict[Monomial, Fraction]

MAX_EXPONENT = 256


def constant(value: Fraction | int) -> Polynomial:
    return {(): Fraction(value)} if value else {}


def _collected(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, c in terms:
        total[monomial] = total[monomial] + c if monomial in total else c
    return {monomial: c for monomial, c in total.items() if c}


def plus(*summands: Polynomial) -> Polynomial:
    return _collected(term for p in summands for term in p.items())


def negated(p: Polynomial) -> Polynomial:
    return {monomial: -c for monomial, c in p.items()}


def times(*factors: Polynomial) -> Polynomial:
    product = factors[0] if factors else constant(1)
    for factor in factors[1:]:
        product = _collected(
            (tuple(sorted(m + n)), c * d) for m, c in product.items() for n, d in factor.items()
        )
    return product


def natural_exponent(term: Term) -> int | None:
    """The k of x^k, if that power is multiplied out."""
    k = integer_literal(term.args[1]) if term.op == "pow" else None
    return k if k is not None and 0 <= k <= MAX_EXPONENT else None


class Expansion:
    """Multiplies terms out. a/b is a*(1/b), where 1/b is an unknown unless it is a number."""

    def __init__(self) -> None:
        self.unknowns: list[Term] = []
        self._known: dict[Term, Polynomial] = {}

    def __call__(self, term: Term) -> Polynomial:
        if term not in self._known:
            self._known[term] = self._expand(term)
        return self._known[term]

    def _expand(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if op == "num":
            return constant(term.data)
        if op == "neg":
            return negated(self(args[0]))
        if op == "add":
            return plus(self(args[0]), self(args[1]))
        if op == "sub":
            return plus(self(args[0]), negated(self(args[1])))
        if op == "mul":
            return times(self(args[0]), self(args[1]))
        if op == "div" and term is not 1 / args[1]:
            return times(self(args[0]), self(1 / args[1]))
        if (k := natural_exponent(term)) is not None:
            return times(*[self(args[0])] * k)
        self.unknowns.append(term)
        return {(len(self.unknowns) - 1,): Fraction(1)}
