"""Putting a simpler sum in the place of a sum or a product: term by term, or counted backwards."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from checker.prover import library_lemmas
from checker.prover.goal_forms import (
    conclusions,
    discrete_atoms,
    is_evaluable,
    is_numeric_comparison,
    outer_terms,
)
from checker.prover.polynomials import monomial_term
from checker.prover.scalars.analytic.rational_functions import factored
from checker.prover.scalars.trial_points import counterexample
from checker.prover.sequences import ground_goals
from checker.prover.sequences.ground_goals import Ground, combination, inside, named, unnamed
from checker.prover.sequences.series import through, wanted_relations
from checker.prover.sequences.unrolling import about, index
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    fresh,
    linearly,
    rewrite_all,
    rewritten,
    rewritten_from,
    right_side,
    transitive,
    truth,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    ZERO,
    Lambda,
    Term,
    apply,
    body_at,
    equal,
    replace,
    substitute,
    summation,
)

_MAX_COMPARED = 6


def _sums(goal: Term) -> list[Term]:
    return [t for t in discrete_atoms(goal) if t.op == "sum"]


def _with(equation: Theorem, facts: Facts, goal: Term, prove: Prove) -> Theorem:
    old, new = equation.conclusion.args
    others = [rewritten(equation, fact) for fact in facts]
    return rewritten_from(equation, goal, prove(others, replace(goal, {old: new})))


def _with_indices_tidied(equation: Theorem) -> Theorem:
    """The equation, with `T - (T - i)` written as i in the sum on its right."""
    total, i = right_side(equation), fresh("i", INTEGER)
    body = body_at(total, i)
    sums = [t for t in outer_terms(body) if t.op in ("add", "sub") and t.sort == INTEGER]
    tidied = rewrite_all(body, {t: truth(equal(t, index(t))) for t in sums if index(t) is not t})
    return transitive(equation, kernel.lift(tidied, i, total))


def _entangled(total: Term) -> int:
    """How often the index and the upper limit occur in one sum or difference."""
    i = fresh("i", INTEGER)
    parts = [t for t in outer_terms(body_at(total, i)) if t.op in ("add", "sub")]
    return sum(i in t.free and not t.free.isdisjoint(total.args[1].free) for t in parts)


def by_reversal(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    lemma, totals = library_lemmas.in_role("reversed_sum"), _sums(goal)
    for total in filter(_entangled, totals):
        if lemma is not None:
            equation = _with_indices_tidied(about(total, lemma))
            if _entangled(right_side(equation)) < _entangled(total):
                return _with(equation, facts, goal, prove)
    raise Stuck(goal)


def by_common_factor(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """Take out of a sum the factors that do not vary, such as delta in delta/t^2."""
    for total in _sums(goal):
        i = fresh("i", INTEGER)
        body = body_at(total, i)
        constant, factors = factored(body)
        fixed = tuple(pair for pair in factors if i not in pair[0].free)
        if not any(base.free for base, _ in fixed):
            continue
        rest = Lambda((i,), monomial_term(tuple(pair for pair in factors if pair not in fixed)))
        spread = combination(total, [(monomial_term(fixed, constant), rest)], ZERO)
        each = equal(body, body_at(spread.conclusion.args[0], i))
        summed = kernel.lift(ground_goals.prove(inside(facts, total, i), each), i, total)
        value = right_side(spread).args[1]
        return _with(linearly([summed, spread], equal(total, value)), facts, goal, prove)
    raise Stuck(goal)


def by_logarithms(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """A product of positive factors is the exponential of a sum."""
    lemma = library_lemmas.in_role("product_as_exponential_of_sum")
    if lemma is None:
        raise Stuck(goal)
    for product in (t for t in discrete_atoms(goal) if t.op == "prod"):
        law = about(product, lemma)
        if positive := ground_goals.evident(facts, law.conclusion.args[0]):
            return _with(detach(law, positive), facts, goal, prove)
    raise Stuck(goal)


def by_definitions(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """A factorial or a binomial coefficient is a product."""
    defined = [t for t in discrete_atoms(goal) if t.op in ("factorial", "binomial")]
    if not defined or not is_numeric_comparison(goal):
        raise Stuck(goal)
    equation = rewrite_all(goal.args[0] - goal.args[1], {t: kernel.unfold(t) for t in defined})
    left, right = right_side(equation).args
    return linearly([prove(facts, apply(goal.op, left, right)), equation], goal)


def _simpler_terms(ground: Ground, body: Term, i: Term, total: Term) -> Iterator[Term]:
    """With bounds for the sequences, with the index at an end, or with a summand left out."""
    region = ground.region()
    values = [named(atom) for atom in discrete_atoms(body) if i in atom.free]
    options = [
        [b.value for b in region.bounds_on(x) if b.value.free.isdisjoint(values)] or [x]
        for x in values
    ]
    for chosen in itertools.islice(itertools.product(*options), 8):
        yield unnamed(replace(named(body), dict(zip(values, chosen, strict=True))))
    for end in total.args[:2]:
        yield substitute(body, {i: end})
    for part in reversed(outer_terms(body)):
        if i not in part.free:
            continue
        if part.op in ("add", "min", "max", "sub"):
            yield from (
                replace(body, {part: arg}) for arg in part.args[: 1 if part.op == "sub" else 2]
            )
        elif part.op in ("log", "exp", "sqrt", "pow"):
            yield from (replace(body, {part: substitute(part, {i: end})}) for end in total.args[:2])
        if part.op == "log":
            yield replace(body, {part: index(part.args[0] - 1)})
        elif part.op in ("floor", "ceil"):
            yield from (replace(body, {part: part.args[0] + shift}) for shift in (0, 1, -1))


def by_terms(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """Compare each term with a simpler one."""
    for total in _sums(goal):
        i = fresh("i", INTEGER)
        body, within = body_at(total, i), inside(facts, total, i)
        ground = Ground(within, body <= body).with_standard_facts()
        region, relations = ground.region(), wanted_relations(facts, goal, total)
        options = (
            apply(relation, body, simpler)
            for simpler in dict.fromkeys(_simpler_terms(ground, body, i, total))
            for relation in relations
            if simpler is not body
        )
        likely = (p for p in options if region.is_plausible(named(p)))
        for pointwise in itertools.islice(likely, _MAX_COMPARED):
            with suppress(Stuck):
                return _compared(facts, goal, total, Lambda((i,), pointwise), prove)
    raise Stuck(goal)


def _compared(facts: Facts, goal: Term, total: Term, pointwise: Lambda, prove: Prove) -> Theorem:
    (i,), simpler = pointwise.parameters, pointwise.body.args[1]
    bound = summation(simpler, i, *total.args[:2])
    value = bound if i in simpler.free else right_side(kernel.linearity(bound))
    relaxed, assumptions = replace(goal, {total: value}), conclusions(facts)
    if is_evaluable(relaxed, *assumptions) and counterexample(assumptions, relaxed, 12):
        raise Stuck(goal)
    holds = prove(facts, relaxed)
    each = kernel.lift(ground_goals.prove(inside(facts, total, i), pointwise.body), i, total)
    if value is not bound:
        each = rewritten(kernel.linearity(bound), each)
    return through(facts, goal, each, holds)
