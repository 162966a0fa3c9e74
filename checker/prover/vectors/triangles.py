"""The triangle inequality, wherever one vector in sight is a combination of a few others."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from checker.prover import polynomials
from checker.prover.tactics import linearly
from checker.prover.vectors.bilinearity import Bilinearity, lemma
from checker.prover.vectors.combinations import Combination, LinearSpan, to_vector
from checker.trusted.kernel import Theorem
from checker.trusted.terms import Term, apply

_MAX_VECTORS, _MAX_SIDES, _MAX_TRIANGLES = 12, 4, 16


def _could_cancel(forms: Sequence[Combination]) -> bool:
    return 1 not in Counter(vector for form in forms for vector in form).values()


def _dependencies(forms: dict[Term, Combination]) -> Iterator[tuple[Term, Combination]]:
    """Each vector with its coordinates in a least set of others, the smallest sets first."""
    related: list[set[Term]] = []
    for count in range(1, _MAX_SIDES + 2):
        for group in itertools.combinations(forms, count):
            if any(smaller <= set(group) for smaller in related):
                continue
            if not _could_cancel([forms[vector] for vector in group]):
                continue
            for vector in group:
                span = LinearSpan()
                for other in group:
                    if other is not vector:
                        span.add(other, forms[other])
                coordinates = span.coordinates(forms[vector])
                if coordinates is not None:
                    related.append(set(group))
                    yield vector, coordinates
                    if count == 2:
                        break


def triangles(bilinearity: Bilinearity, vectors: Sequence[Term]) -> Iterator[Theorem]:
    forms = {vector: bilinearity.form(vector) for vector in vectors[:_MAX_VECTORS]}
    for vector, coordinates in itertools.islice(_dependencies(forms), _MAX_TRIANGLES):
        yield _triangle(bilinearity, vector, coordinates)


def _triangle(bilinearity: Bilinearity, vector: Term, coordinates: Combination) -> Theorem:
    whole = to_vector(coordinates.items())
    laws = [] if whole is vector else [bilinearity.same_norm(vector, whole)]
    rest, sides = whole, []
    for _ in range(len(coordinates) - 1):
        laws.append(lemma("triangle_inequality", u=rest.args[0], v=rest.args[1]))
        sides.append(rest.args[1])
        rest = rest.args[0]
    lengths = []
    for side in (*sides, rest):
        if side.op == "vector_mul" and side not in coordinates:
            laws.append(lemma("norm_of_a_multiple", c=side.args[0], u=side.args[1]))
            lengths.append(laws[-1].conclusion.args[1])
        elif coordinates:
            lengths.append(apply("norm", side))
        else:
            laws.append(lemma("norm_of_zero", d=side.args[0]))
    relation = "le" if len(coordinates) > 1 else "eq"
    return linearly(laws, apply(relation, apply("norm", vector), polynomials.total(lengths)))
