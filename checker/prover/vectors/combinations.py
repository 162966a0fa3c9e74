"""Vectors as linear combinations with polynomial coefficients. These only guide the search."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from checker.prover import polynomials
from checker.prover.polynomials import Monomial, Polynomial
from checker.trusted.terms import ONE, ZERO, Term, apply

Combination: TypeAlias = dict[Term, Polynomial]  # the coefficient of each vector in it
_UNIT = polynomials.constant(1)


def added(a: Combination, b: Combination, scale: Polynomial = _UNIT) -> Combination:
    """a + scale*b"""
    total = dict(a)
    for vector, coefficient in b.items():
        total[vector] = polynomials.plus(
            total.get(vector, {}), polynomials.times(scale, coefficient)
        )
    return {vector: coefficient for vector, coefficient in total.items() if coefficient}


def _opposite(polynomial: Polynomial) -> Polynomial:
    return polynomials.plus({}, polynomial, -1)


def combination(vector: Term, equal_to: Mapping[Term, Term]) -> Combination:
    """Multiplied out, with the right side of each equation for its left."""
    if vector in equal_to:
        return combination(equal_to[vector], equal_to)
    op, args = vector.op, vector.args
    if op in ("vector_add", "vector_sub"):
        first, second = (combination(arg, equal_to) for arg in args)
        return added(first, second, _UNIT if op == "vector_add" else _opposite(_UNIT))
    if op == "vector_neg":
        return added({}, combination(args[0], equal_to), _opposite(_UNIT))
    if op in ("vector_mul", "vector_div"):
        scale, scaled = args if op == "vector_mul" else (1 / args[1], args[0])
        return added({}, combination(scaled, equal_to), polynomials.expand(scale, cancel=False))
    return {} if op == "zeros" else {vector: _UNIT}


def to_vector(parts: Iterable[tuple[Term, Polynomial]]) -> Term:
    scales = [(vector, polynomials.to_term(c)) for vector, c in parts if c]
    terms = [vector if scale is ONE else scale * vector for vector, scale in scales]
    return polynomials.total(terms) if terms else apply("zeros", ZERO)


def _quotient(top: Polynomial, bottom: Polynomial) -> Polynomial | None:
    """Where the bottom is a single term, or the quotient is."""
    monomial, c = polynomials.in_order(bottom)[0]
    terms: Polynomial = {}
    for other, d in top.items():
        ratio = polynomials.merged([*other, *((t, -k) for t, k in monomial)])
        if all(k > 0 for _, k in ratio):
            terms[ratio] = d / c
    guesses = [terms, *({ratio: d} for ratio, d in terms.items())]
    return next((guess for guess in guesses if polynomials.times(guess, bottom) == top), None)


class LinearSpan:
    """The combinations of some vectors, found by elimination."""

    def __init__(self) -> None:
        self.vectors: list[Term] = []
        # A pivot, a combination in which no earlier pivot occurs, and how the vectors make it.
        self._rows: list[tuple[Term, Combination, Combination]] = []

    def _reduced(self, target: Combination) -> tuple[Combination, Combination]:
        """What is left of the target, and what was taken from it."""
        taken: Combination = {}
        for pivot, row, recipe in self._rows:
            if pivot in target and (scale := _quotient(target[pivot], row[pivot])):
                target, taken = added(target, row, _opposite(scale)), added(taken, recipe, scale)
        return target, taken

    def add(self, vector: Term, form: Combination) -> bool:
        """False, with nothing added, if the vector is in the span already."""
        rest, taken = self._reduced(form)
        if rest:
            pivot = min(rest, key=lambda t: (set(rest[t]) != {()}, len(rest[t]), t.key))
            self._rows.append((pivot, rest, added({vector: _UNIT}, taken, _opposite(_UNIT))))
            self.vectors.append(vector)
        return bool(rest)

    def coordinates(self, target: Combination) -> Combination | None:
        rest, taken = self._reduced(target)
        return None if rest else taken


def smallest_span(forms: Sequence[Combination]) -> LinearSpan:
    """Of few vectors: if u and v only ever occur as u - v, that is one vector and not two."""
    pieces: list[dict[Term, Fraction]] = []
    for form in forms:
        by_monomial: dict[Monomial, dict[Term, Fraction]] = {}
        for vector in sorted(form, key=lambda t: t.key):
            for monomial, c in polynomials.in_order(form[vector]):
                by_monomial.setdefault(monomial, {})[vector] = c
        pieces += by_monomial.values()
    span = LinearSpan()
    for piece in sorted(pieces, key=len):
        first = next(iter(piece.values()))
        scaled = {vector: polynomials.constant(c / first) for vector, c in piece.items()}
        span.add(to_vector(scaled.items()), scaled)
    return span
