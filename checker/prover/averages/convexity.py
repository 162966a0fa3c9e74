"""What is not linear in an average: Jensen's inequality, Cauchy-Schwarz, and strict signs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from checker.prover import library_lemmas, polynomials
from checker.prover.averages.normal_form import domain, is_average
from checker.prover.averages.pointwise_facts import Solve, opened
from checker.prover.goal_forms import ascending, is_evaluable, outer_terms
from checker.prover.scalars import methods
from checker.prover.tactics import (
    Facts,
    Stuck,
    detach,
    fresh,
    instance,
    over_set,
    truth,
)
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.kernel.calculus import derivative
from checker.trusted.terms import (
    BINDERS,
    ONE,
    Lambda,
    Term,
    abstract_set,
    body_at,
    conjunction,
    exp,
    implies,
    make,
    range_guard,
    replace,
    substitute,
    variable,
)

_CURVED = ("exp", "log", "log2", "sqrt", "pow", "mul", "div", "app")
_MAX_AVERAGES = 5


def _averages(*terms: Term) -> list[Term]:
    return [term for term in outer_terms(*terms) if is_average(term)]


def _is_curved(term: Term) -> bool:
    """Whether it is a function of averages that is not linear in them."""
    if term.op not in _CURVED or not term.sort.is_number:
        return False
    varying = [bool(_averages(arg)) for arg in term.args]
    return all(varying) if term.op == "mul" else varying[-1] if term.op == "div" else any(varying)


def multiplies_averages(goal: Term) -> bool:
    return any(term.op == "mul" and _is_curved(term) for term in outer_terms(goal))


def _lemma_for(role: str, average: Term, **meanings: Lambda) -> Theorem:
    """The role's lemma for expectations or for sums, over the range of this average."""
    lemma = library_lemmas.in_role(f"{role}_for_{'sums' if average.op == 'sum' else 'means'}")
    if lemma is None:
        raise Stuck(average)
    if average.op == "sum":
        return instance(lemma, lo=average.args[0], hi=average.args[1], **meanings)
    return instance(
        over_set(lemma, {abstract_set("Z"): average.data}), P=average.args[0], **meanings
    )


def _met(law: Theorem, solve: Solve) -> Theorem:
    return detach(law, solve([], law.conclusion.args[0]))


def strict_signs(goal: Term, solve: Solve) -> Iterator[Theorem]:
    """An average of positive terms is positive."""
    sides = ascending(goal)
    if goal.op != "ne" and not (sides and sides[2]):
        return
    for average in _averages(goal)[:_MAX_AVERAGES]:
        x = fresh("x", average.data)
        bodies = [body_at(average, x)]
        if sides and average.op == "E":
            inside, rest = opened(polynomials.expand(sides[1] - sides[0], cancel=False), average, x)
            bodies += [inside + rest] if average not in goal.args or len(goal.free) > 1 else []
        for body in bodies:
            with suppress(Stuck):
                yield _met(_lemma_for("positivity", average, f=Lambda((x,), body)), solve)


def cauchy_schwarz(goal: Term, solve: Solve) -> Iterator[Theorem]:
    """(E c)^2 <= E a * E b, wherever c^2 <= a*b at each point. b may be 1."""
    if not any(map(_is_curved, outer_terms(goal))):
        return
    averages = _averages(goal)[:_MAX_AVERAGES]
    for middle in averages:
        x = fresh("x", middle.data)
        others = [
            body_at(t, x) for t in averages if t is not middle and domain(t) == domain(middle)
        ]
        triples = [
            (body_at(middle, x), *pair) for pair in itertools.combinations([*others, ONE], 2)
        ]
        if middle is averages[0]:
            triples += [(ONE, body_at(middle, x), other) for other in others]
        for c, a, b in triples:
            functions = {"a": Lambda((x,), a), "b": Lambda((x,), b), "c": Lambda((x,), c)}
            with suppress(Stuck):
                yield _met(_lemma_for("cauchy_schwarz", middle, **functions), solve)


def _differences(inside: Term, outside: Term) -> set[tuple[Term, Term]]:
    """The one pair of parts in which two terms differ, as deep as it can be taken."""
    if inside is outside:
        return set()
    shapes = {(term.op, term.data, len(term.args)) for term in (inside, outside)}
    if len(shapes) == 1 and inside.op not in BINDERS:
        found = set().union(*map(_differences, inside.args, outside.args))
        if len(found) == 1 and all(side.sort.is_number for side in next(iter(found))):
            return found
    return {(inside, outside)}


def _bodies(average: Term) -> Iterator[tuple[Term, list[tuple[Term, Term]]]]:
    """The body, and those of the averages directly within it, each with the binders above it."""
    x = fresh("x", average.data)
    body = body_at(average, x)
    yield body, [(x, average)]
    if is_average(body):
        yield from ((inner, [*above, (x, average)]) for inner, above in _bodies(body))


def _exp_of_mean(term: Term) -> Term | None:
    """log E exp(g) is to be compared with E g, by way of exp(E g)."""
    mean = term.args[0]
    if term.op != "log" or mean.op != "E" or mean.args[1].op != "exp":
        return None
    return exp(make("E", (mean.args[0], mean.args[1].args[0]), mean.data))


class Jensen:
    """For a goal with both phi(E f) and E phi(f): phi lies on one side of its tangent at E f."""

    def __init__(self, facts: Facts, solve: Solve, depth: methods.Depth) -> None:
        self._numbers = [fact for fact in facts if is_evaluable(fact.conclusion)]
        self._solve, self._depth = solve, depth

    def lemmas(self, goal: Term) -> Iterator[Theorem]:
        curved = [term for term in reversed(outer_terms(goal)) if _is_curved(term)]
        curved += filter(None, map(_exp_of_mean, curved))
        for outside, average in itertools.product(curved, _averages(goal)):
            for body, binders in _bodies(average):
                for inside in (t for t in outer_terms(body) if t.op == outside.op):
                    with suppress(Stuck, RuleError):
                        yield self._lemma(inside, outside, body, binders)

    def _lemma(
        self, inside: Term, outside: Term, body: Term, binders: list[tuple[Term, Term]]
    ) -> Theorem:
        value, mean = next(iter(_differences(inside, outside)), (inside, outside))
        y, bound = fresh("y"), {x for x, _ in binders}
        phi, line = replace(outside, {mean: y}), polynomials.linear_in(body, inside)
        if phi is y or line is None or not _averages(mean) or bound.isdisjoint(value.free):
            raise Stuck(outside)
        if outside.op == "app":
            return self._for_a_declared_function(Lambda((y,), phi), value, binders)
        guards = [kernel.assume(range_guard(binder, x)) for x, binder in binders]
        theorem = self._tangent(phi, y, value, mean, guards)
        if not bound.isdisjoint(line[0].free):
            theorem = self._weighted(theorem, line[0], guards)
        for x, binder in binders:
            theorem = kernel.lift(theorem, x, binder)
        return theorem

    def _tangent(self, phi: Term, y: Term, value: Term, mean: Term, guards: Facts) -> Theorem:
        c = fresh("c")
        tangent = substitute(phi, {y: c}) + substitute(derivative(phi, y), {y: c}) * (y - c)
        for conditions in ([], [y >= 0, c >= 0], [y >= 0, c > 0], [y > 0, c > 0]):
            for claim in (tangent <= phi, phi <= tangent):
                with suppress(Stuck):
                    general = implies(conjunction(conditions), claim)
                    law = methods.prove(self._numbers, general, self._depth)
                    law = kernel.instantiate(law, ((y, value), (c, mean)), ())
                    return detach(law, self._solve(guards, law.conclusion.args[0]))
        raise Stuck(phi)

    def _weighted(self, theorem: Theorem, weight: Term, guards: Facts) -> Theorem:
        a, b, w = (variable(name) for name in "abw")
        law = truth(implies(conjunction([w >= 0, a <= b]), w * a <= w * b), "nlsat")
        small, large = theorem.conclusion.args
        return detach(
            instance(law, a=small, b=large, w=weight), self._solve(guards, weight >= 0), theorem
        )

    def _for_a_declared_function(
        self, phi: Lambda, value: Term, binders: list[tuple[Term, Term]]
    ) -> Theorem:
        """It has no derivative to take, so the facts must say that it is convex."""
        x, average = binders[0]
        return _met(_lemma_for("jensen", average, phi=phi, f=Lambda((x,), value)), self._solve)
