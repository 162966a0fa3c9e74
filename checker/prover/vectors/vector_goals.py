"""Proving a goal about inner products and norms from facts without quantifiers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import suppress

from checker.prover import schedule
from checker.prover.equation_chains import by_rewriting, chain
from checker.prover.goal_forms import ascending, conclusions, one_sided, outer_terms, relevant
from checker.prover.scalars import methods
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Facts, Prove, Stuck, ask, detach, fresh, rewrite_all, rewritten
from checker.prover.vectors.bilinearity import (
    AVERAGES,
    PROBE,
    Bilinearity,
    inner,
    inner_products,
    law_for,
    lemma,
)
from checker.prover.vectors.equations import Equations, is_vector_equation
from checker.prover.vectors.gram import Gram
from checker.prover.vectors.triangles import triangles
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import Term, apply, body_at, integer_literal, subterms

_CUTS = 12


def has_vectors(*terms: Term) -> bool:
    return any(term.op in ("inner", "norm") for term in outer_terms(*terms))


def _is_squared_norm(term: Term) -> bool:
    return term.op == "pow" and term.args[0].op == "norm" and integer_literal(term.args[1]) == 2


def prove(facts: Facts, goal: Term, depth: Depth) -> Theorem:
    """With ever more facts about the vectors. Only the last attempts go as deep as `depth`."""
    problem = _VectorProblem(relevant(facts, goal), goal)
    with suppress(NotDecided):
        return ask(problem.facts, goal, "products", schedule.GLANCE)
    as_numbers: Callable[[Depth], Theorem] = functools.partial(methods.prove, facts, goal)
    attempts = [as_numbers, problem.by_lengths, problem.by_gram_matrix]
    if not problem.lengths:
        attempts.reverse()
    for level in dict.fromkeys((Depth.EASY, min(depth, Depth.FAIR), depth)):
        for attempt in attempts:
            with suppress(Stuck):
                return attempt(level)
    raise Stuck(goal)


class _VectorProblem:
    def __init__(self, facts: Facts, goal: Term) -> None:
        self.facts, self.goal = facts, goal
        terms = outer_terms(goal, *conclusions(facts))
        self.norms = [term for term in terms if term.op == "norm"]
        self.products = [term for term in terms if term.op == "inner"]
        self.squares = [term for term in terms if _is_squared_norm(term)]
        unsquared = {arg for term in terms if not _is_squared_norm(term) for arg in term.args}
        self.lengths = [norm for norm in self.norms if norm in unsquared]
        self.vectors = list(dict.fromkeys(v for t in (*self.norms, *self.products) for v in t.args))

    @functools.cached_property
    def _equations(self) -> Equations:
        return Equations(self.facts, self.vectors)

    @functools.cached_property
    def _bilinearity(self) -> Bilinearity:
        return Bilinearity(self._equations.solved)

    @functools.cached_property
    def _gram(self) -> Gram:
        return Gram(self._bilinearity, [*self.vectors, *self._sides])

    @property
    def _sides(self) -> list[Term]:
        return [side for p in conclusions(self._equations.unsolved) for side in p.args]

    def signs(self) -> list[Theorem]:
        return [lemma("sign_of_norm", u=vector) for vector in self.vectors]

    @functools.cached_property
    def _about_lengths(self) -> list[Theorem]:
        pairs = (product.args for product in self.products)
        vectors = list(dict.fromkeys([*self.vectors, *self._sides]))
        bounds = [lemma("cauchy_schwarz_for_vectors", u=u, v=v) for u, v in pairs]
        return [
            *self.signs(),
            *bounds,
            *self._equal_norms(),
            *triangles(self._bilinearity, vectors),
        ]

    def _equal_norms(self) -> Iterator[Theorem]:
        for fact in self._equations.unsolved:
            left = fact.conclusion.args[0]
            yield rewrite_all(apply("norm", left), {left: fact})

    def by_lengths(self, depth: Depth) -> Theorem:
        """The norms are unknowns, tied by the triangle inequality and by Cauchy-Schwarz."""
        return methods.prove([*self.facts, *self._about_lengths], self.goal, depth)

    def _gram_equations(self) -> list[Theorem]:
        found = []
        for square in self.squares:
            law = lemma("square_of_norm", u=square.args[0].args[0])
            found.append(chain(law, self._gram.equation(law.conclusion.args[1])))
        found += map(self._gram.equation, self.products)
        return [equation for equation in found if equation]

    def _gram_facts(self) -> Iterator[Theorem]:
        gram = self._gram
        yield from map(gram.square, dict.fromkeys([*gram.basis, *self.vectors]))
        for (vector,) in (norm.args for norm in self.lengths):
            yield lemma("sign_of_norm", u=vector)
            law = lemma("square_of_norm", u=vector)
            yield chain(law, gram.equation(inner(vector, vector))) or law
        for fact in self._equations.unsolved:
            left, right = fact.conclusion.args
            for b in gram.basis:
                yield rewrite_all(inner(left, b), {left: fact})
                yield from filter(None, (gram.equation(inner(side, b)) for side in (left, right)))

    def by_gram_matrix(self, depth: Depth) -> Theorem:
        """Everything is a polynomial in the inner products of a few vectors."""
        equations = self._gram_equations()
        facts = [*self.facts, *self._gram_facts()]
        for equation in equations:
            facts[: len(self.facts)] = (rewritten(equation, f) for f in facts[: len(self.facts)])
        return by_rewriting(equations, self.goal, lambda goal: self._in_entries(facts, goal, depth))

    def _in_entries(self, facts: list[Theorem], goal: Term, depth: Depth) -> Theorem:
        gram = self._gram
        if depth == Depth.EASY:
            with suppress(Stuck):
                return methods.prove(facts, goal, depth)
        for small, large, _ in filter(None, map(ascending, one_sided(goal))):
            facts = [*facts, *gram.completed_squares(large - small, ())]
        if depth == Depth.EASY:
            with suppress(Stuck):
                return self._by_cuts(facts, goal)
        lengths = self._about_lengths if self.lengths and len(gram.basis) > 2 else []
        linked = [*lengths, *self._gram_equations()] if lengths else []
        return methods.prove([*facts, *gram.minors(), *linked], goal, depth)

    def _by_cuts(self, facts: list[Theorem], goal: Term) -> Theorem:
        """While z3's matrix is no Gram matrix, say that a square which it makes negative is not."""
        for _ in range(_CUTS if len(self._gram.basis) > 2 else 1):
            try:
                return ask(facts, goal, "products", schedule.BRIEF)
            except NotDecided as failure:
                square = self._gram.violated_square(failure.answer.hints)
            if square is None:
                break
            facts = [*facts, square]
        raise Stuck(goal)


def by_inner_products(facts: Facts, goal: Term, solve: Prove) -> Theorem:
    """Two vectors of one size are equal if they are no distance apart, or act alike."""
    u, v = goal.args
    for role in ("equality_by_inner", "equality_by_distance"):
        with suppress(Stuck):
            law = lemma(role, u=u, v=v)
            return detach(law, solve(facts, law.conclusion.args[0]))
    raise Stuck(goal)


def by_entries(goal: Term) -> list[Theorem]:
    """The definitions of the goal's inner products and norms, if it also speaks of entries."""
    if not any(
        t.op in ("index", "sample") and (t.sort.is_vector or t.sort.is_number)
        for t in subterms(goal)
    ):
        return []
    norms = [term for term in outer_terms(goal) if term.op == "norm"]
    products = [*inner_products(goal), *(inner(norm.args[0], norm.args[0]) for norm in norms)]
    return [kernel.unfold(term) for term in dict.fromkeys([*norms, *products])]


def norms_of_averages(*terms: Term) -> list[Theorem]:
    """The norm of each sum or mean of vectors is at most the sum or the mean of their norms."""
    measured = [
        t for t in outer_terms(*terms) if t.op in ("norm", "inner") or is_vector_equation(t)
    ]
    found = []
    for average in (term for term in outer_terms(*measured) if term.op in AVERAGES):
        with suppress(Stuck):
            found.append(law_for("norm_of_an_average", apply("norm", average)))
    return found


def averages_outside(*terms: Term) -> list[Theorem]:
    """Equations that take each sum or mean of vectors out of an inner product or a square."""
    plain = Bilinearity({})

    def has_average(vector: Term) -> bool:
        return any(part.op in AVERAGES for part in plain.form(vector))

    def equation(term: Term) -> Theorem | None:
        if _is_squared_norm(term) and has_average(vector := term.args[0].args[0]):
            return chain(lemma("square_of_norm", u=vector), equation(inner(vector, vector)))
        if term.op != "inner" or not any(map(has_average, term.args)):
            return None
        u, v = term.args
        if not has_average(u):
            return chain(lemma("symmetry_of_inner", u=u, v=v), equation(inner(v, u)))
        expansion = plain.expansion(u)
        if expansion is None:
            law = law_for("linearity_of_inner", term)
            average = law.conclusion.args[1]
            x = fresh("x", average.data)
            each = plain.expansion(body_at(u, x))
            inside = each and kernel.instantiate(each, ((PROBE, v),), ())
            return chain(law, inside and kernel.lift(inside, x, average))
        law = kernel.instantiate(expansion, ((PROBE, v),), ())
        reached = law.conclusion.args[1]
        parts = [t for t in inner_products(reached) if t.args[0].op in AVERAGES]
        return chain(law, rewrite_all(reached, {part: equation(part) for part in parts}))

    return list(filter(None, map(equation, outer_terms(*terms))))
