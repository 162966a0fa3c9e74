"""Inner products as polynomials in a Gram matrix, and what makes a matrix a Gram matrix."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from checker.prover import polynomials
from checker.prover.equation_chains import chain, reached_by
from checker.prover.polynomials import Polynomial
from checker.prover.tactics import rewrite_all, rewritten
from checker.prover.vectors.bilinearity import PROBE, Bilinearity, inner, lemma
from checker.prover.vectors.combinations import smallest_span, to_vector
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.kernel.solvers import Hint
from checker.trusted.terms import Term, replace

_MAX_TERMS = 12  # in a coefficient of a completed square
_MAX_DIRECTIONS = 3200


class Gram:
    """Every vector that it is asked about lies in the span of those that it was made from."""

    def __init__(self, bilinearity: Bilinearity, vectors: Sequence[Term]) -> None:
        self._bilinearity = bilinearity
        self._span = smallest_span([bilinearity.form(vector) for vector in vectors])
        self.basis = self._span.vectors
        self._rows: dict[Term, Theorem] = {}
        self._equations: dict[Term, Theorem | None] = {}

    def entry(self, k: int, m: int) -> Term:
        return inner(self.basis[min(k, m)], self.basis[max(k, m)])

    def equation(self, product: Term) -> Theorem | None:
        """The inner product in terms of the entries. None if it is one."""
        if product not in self._equations:
            self._equations[product] = self._normalised(*product.args)
        return self._equations[product]

    def _normalised(self, u: Term, v: Term) -> Theorem | None:
        if u not in self.basis:
            law = kernel.instantiate(self._row(u), ((PROBE, v),), ())
            parts = [inner(b, v) for b in self.basis]
            reached = law.conclusion.args[1]
            return chain(law, rewrite_all(reached, {t: self.equation(t) for t in parts}))
        if v in self.basis and self.basis.index(u) <= self.basis.index(v):
            return None
        return chain(lemma("symmetry_of_inner", u=u, v=v), self.equation(inner(v, u)))

    def _row(self, vector: Term) -> Theorem:
        if vector not in self._rows:
            coordinates = self._span.coordinates(self._bilinearity.form(vector)) or {}
            terms = (polynomials.to_term(c) * inner(b, PROBE) for b, c in coordinates.items())
            self._rows[vector] = self._bilinearity.acts_as(vector, polynomials.total(terms))
        return self._rows[vector]

    def square(self, vector: Term) -> Theorem:
        """Its inner product with itself, in terms of the entries, is not negative."""
        law, equation = lemma("sign_of_inner", u=vector), self.equation(inner(vector, vector))
        return rewritten(equation, law) if equation else law

    def minors(self) -> Iterator[Theorem]:
        for u, v in itertools.combinations(self.basis, 2):
            yield lemma("gram_of_two", u=u, v=v)
        if len(self.basis) == 3:
            yield lemma("gram_of_three", **dict(zip("uvw", self.basis, strict=True)))

    def completed_squares(self, surplus: Term, products: Sequence[Term]) -> Iterator[Theorem]:
        """The squares that add up to the surplus, if it is a form that is never negative."""
        flat = replace(surplus, {t: reached_by(self.equation(t), t) for t in products})
        matrix = self._matrix(polynomials.expand(flat, cancel=False))
        left = list(range(len(self.basis)))
        while pivots := [k for k in left if matrix[k, k]]:
            k = min(pivots, key=lambda k: len(matrix[k, k]))
            if any(len(matrix[k, m]) > _MAX_TERMS for m in left):
                return
            yield self.square(to_vector((self.basis[m], matrix[k, m]) for m in left))
            left.remove(k)
            for i, j in itertools.product(left, repeat=2):
                scaled = polynomials.times(matrix[k, k], matrix[i, j])
                matrix[i, j] = polynomials.plus(
                    scaled, polynomials.times(matrix[k, i], matrix[k, j]), -1
                )

    def _matrix(self, form: Polynomial) -> dict[tuple[int, int], Polynomial]:
        matrix: dict[tuple[int, int], Polynomial] = {}
        for k, m in itertools.product(range(len(self.basis)), repeat=2):
            factor, share = (self.entry(k, m), 1), Fraction(1, 1 if k == m else 2)
            matrix[k, m] = {
                tuple(f for f in monomial if f != factor): share * c
                for monomial, c in form.items()
                if factor in monomial
            }
        return matrix

    def violated_square(self, hints: Mapping[Term, Hint]) -> Theorem | None:
        """Of the small whole combinations, the one whose square is most negative in z3's model."""
        count = len(self.basis)
        reach = next((r for r in (3, 2, 1) if (2 * r + 1) ** count <= _MAX_DIRECTIONS), 0)
        pairs = list(itertools.product(range(count), repeat=2))
        exact = [hints.get(self.entry(k, m), Hint(Fraction(0))).near for k, m in pairs]
        largest = max(map(abs, exact), default=0) or 1
        values = [float(value / largest) for value in exact]

        def height(x: tuple[int, ...]) -> float:
            form = sum(x[k] * x[m] * value for (k, m), value in zip(pairs, values, strict=True))
            return form / (sum(c * c for c in x) or 1)

        directions = sorted(itertools.product(range(-reach, reach + 1), repeat=count), key=_length)
        best = min(directions, key=lambda x: round(height(x), 12))
        if height(best) > -1e-12:
            return None
        return self.square(to_vector(zip(self.basis, map(polynomials.constant, best), strict=True)))


def _length(direction: tuple[int, ...]) -> int:
    return sum(map(abs, direction))
