"""Proving that two vectors act alike in inner products, by the linear laws of proofs/."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from checker.prover import library_lemmas, triggers
from checker.prover.equation_chains import chain, reached_by
from checker.prover.goal_forms import outer_terms
from checker.prover.tactics import (
    Stuck,
    detach,
    instance,
    memory,
    over_set,
    reflexive,
    rewrite_all,
    routine,
    symmetric,
)
from checker.prover.vectors.combinations import Combination, combination
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import VECTOR, Term, apply, equal, variable

PROBE = variable("probe#0", VECTOR)  # any vector; no hypothesis ever mentions it
AVERAGES = ("vector_sum", "vector_mean")
_LINEAR = ("vector_add", "vector_sub", "vector_neg", "vector_mul", "zeros")
_INSTANCES: dict[tuple[str, Term], Theorem] = memory()


def inner(u: Term, v: Term) -> Term:
    return apply("inner", u, v)


def lemma(role: str, **meanings: Term) -> Theorem:
    found = library_lemmas.in_role(role)
    if found is None:
        raise Stuck(next(iter(meanings.values())))
    return instance(found, **meanings)


def law_for(role: str, term: Term) -> Theorem:
    """The instance, of a lemma in that role, whose left side is the term."""
    if (role, term) not in _INSTANCES:
        for law in library_lemmas.all_in_role(role):
            if match := triggers.matched(law.conclusion.args[0], term, triggers.Match()):
                _INSTANCES[role, term] = instance(over_set(law, match.sets), **match.meanings)
                break
        else:
            raise Stuck(term)
    return _INSTANCES[role, term]


def inner_products(term: Term) -> Iterator[Term]:
    return (part for part in outer_terms(term) if part.op == "inner")


class Bilinearity:
    """`equations` says what some vectors equal. No left side occurs in its own right side."""

    def __init__(self, equations: Mapping[Term, Theorem]) -> None:
        self._equations = equations
        self._equal_to = {left: fact.conclusion.args[1] for left, fact in equations.items()}
        self._expansions: dict[Term, Theorem | None] = {}

    def form(self, vector: Term) -> Combination:
        return combination(vector, self._equal_to)

    def expansion(self, vector: Term) -> Theorem | None:
        """inner(vector, PROBE) in terms of the inner products of its parts."""
        if vector not in self._expansions:
            self._expansions[vector] = self._expanded(vector)
        return self._expansions[vector]

    def _expanded(self, vector: Term) -> Theorem | None:
        product = inner(vector, PROBE)
        if vector in self._equations or vector.op == "vector_div":
            known = self._equations.get(vector) or kernel.unfold(vector)
            law = rewrite_all(product, {vector: known})
        elif vector.op in _LINEAR:
            law = law_for("linearity_of_inner", product)
        else:
            return None
        reached = law.conclusion.args[1]
        parts = [part for part in inner_products(reached) if part.args[1] is PROBE]
        return chain(law, rewrite_all(reached, {t: self.expansion(t.args[0]) for t in parts}))

    def acts_as(self, vector: Term, wanted: Term) -> Theorem:
        """inner(vector, PROBE) = wanted, where `wanted` is linear in inner products with PROBE."""
        product, expansion = inner(vector, PROBE), self.expansion(vector)
        parts = [part for part in inner_products(wanted) if part.args[1] is PROBE]
        other = rewrite_all(wanted, {t: self.expansion(t.args[0]) for t in parts})
        left, right = reached_by(expansion, product), other.conclusion.args[1]
        same = None if left is right else routine([], equal(left, right), ("ring", "nlsat"))
        return chain(expansion, same, symmetric(other)) or reflexive(product)

    def same_norm(self, u: Term, v: Term) -> Theorem:
        alike = kernel.generalise(self.acts_as(u, inner(v, PROBE)), PROBE)
        return detach(lemma("same_norm", u=u, v=v), alike)
