"""What follows from convexity, smoothness and being a minimiser, ready for any step to use."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from checker.prover import library_lemmas, polynomials
from checker.prover.averages.quantified_goals import Opened
from checker.prover.convexity.facts import GRADIENT, ROUNDABOUT, Fact
from checker.prover.convexity.normal_form import law
from checker.prover.convexity.parameters import is_side_condition
from checker.prover.convexity.search import Search
from checker.prover.tactics import detach, fresh, instance, linearly, together
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    ONE,
    TRUE,
    VECTOR,
    ZERO,
    Function,
    Lambda,
    Term,
    apply,
    body_at,
    call,
    conjunction,
    for_all,
    given,
    number,
    subterms,
    variables,
)


class Objective(NamedTuple):
    """A function of a vector and of some other variables, with what the text says of it."""

    others: tuple[Term, ...]
    value: Lambda
    slope: Lambda
    constants: Mapping[str, Term | None]  # by property: convex, smooth, strongly_convex, lipschitz


class Minimiser(NamedTuple):
    others: tuple[Term, ...]  # the variables that it is a function of
    point: Term
    objective: Lambda
    inside: Lambda  # the set that it is sought in


def closed(bound: Sequence[Term], p: Term) -> Term:
    return functools.reduce(lambda body, x: for_all(x, body), reversed(bound), p)


def _generalised(theorem: Theorem, bound: Sequence[Term]) -> Theorem:
    return functools.reduce(kernel.generalise, reversed(bound), theorem)


def by_search(facts: Sequence[Fact], goal: Term) -> Theorem:
    if goal.op == "and":
        return together(by_search(facts, part) for part in goal.args)
    inner = Opened.of(goal)
    known = [*facts, *map(Fact.of, inner.facts)]
    search = Search(known, inner.goal)
    prove = search.parameters.prove if is_side_condition(inner.goal) else search.prove
    return inner.close(prove(inner.goal))


def of_objective(objective: Objective, facts: Sequence[Fact]) -> Iterator[Fact]:
    """The library's theorems whose role lists only properties that the function has."""
    roles = (role for role in library_lemmas.current().by_role if role.startswith("fact_if_"))
    for role in roles:
        if set(role.removeprefix("fact_if_").split("_and_")) <= objective.constants.keys():
            constants = {name: c for name, c in objective.constants.items() if c is not None}
            for theorem in library_lemmas.all_in_role(role):
                rule = instance(theorem, f=objective.value, slope=objective.slope, **constants)
                proof = functools.partial(_concluded, rule, objective.others, tuple(facts))
                yield Fact(
                    closed(objective.others, rule.conclusion.args[1]), functools.cache(proof)
                )


def contractions(
    objective: Objective, updates: Sequence[Term], facts: Sequence[Fact]
) -> Iterator[Fact]:
    """A short enough gradient step on a convex smooth loss moves no two points apart."""
    if not {"convex", "smooth"} <= objective.constants.keys():
        return
    multiples = (t for t in subterms(*updates) if t.op == "vector_mul" and not t.loose)
    steps = [t.args[0] for t in multiples if t.args[1].data == objective.slope.body.data]
    u, v, modulus = (
        fresh("u", VECTOR),
        fresh("v", VECTOR),
        objective.constants.get("strongly_convex"),
    )
    for step in list(dict.fromkeys(steps))[:1]:
        moved = u - step * objective.slope(u) - (v - step * objective.slope(v))
        distance = apply("norm", u - v)
        claim = apply("norm", moved) <= (
            distance if modulus is None else (1 - step * modulus) * distance
        )
        times = [x for x in variables(step) if "#" in x.name]
        claim = closed((*objective.others, u, v, *times), claim)
        known = tuple(filter(_is_about_functions, facts))
        yield Fact(claim, functools.cache(functools.partial(by_search, known, claim)), ROUNDABOUT)


def of_subgradient(
    others: Sequence[Term],
    slope: Term,
    value: Term,
    objectives: Sequence[Objective],
    facts: Sequence[Fact],
) -> Iterator[Fact]:
    """No subgradient is longer than the Lipschitz constant."""
    for objective in (o for o in objectives if o.value.body.data == value.data):
        if (constant := objective.constants.get("lipschitz")) is not None:
            place, w = value.args[0], fresh("w", VECTOR)
            f = Lambda((w,), call(value.data, w, *value.args[1:]))
            rule = instance(
                law("bound_on_a_subgradient"), f=f, x=place, g=slope, lipschitz=constant
            )
            proof = functools.partial(_concluded, rule, others, tuple(facts))
            yield Fact(closed(others, rule.conclusion.args[1]), functools.cache(proof))


def _concluded(rule: Theorem, others: Sequence[Term], facts: Sequence[Fact]) -> Theorem:
    return _generalised(detach(rule, by_search(facts, rule.conclusion.args[0])), others)


def growth(
    minimiser: Minimiser, moduli: Mapping[Function, Term], facts: Sequence[Fact]
) -> Iterator[Fact]:
    """A strongly convex function grows quadratically away from its minimiser."""
    (others, point, objective, inside), v = minimiser, fresh("v", VECTOR)
    curvature = polynomials.to_term(polynomials.expand(_curvature(objective(v), v, moduli)))
    if curvature is ZERO:
        return
    rise, least = objective(v) - objective(point), curvature * apply("norm", v - point) ** 2

    @functools.cache
    def proof() -> Theorem:
        s = fresh("s")
        share, between = conjunction([s > 0, s <= 1]), point + s * (v - point)
        is_least = closed((*others, v), given(inside(v), objective(point) <= objective(v)))
        known = [fact.at([*others, between]) for fact in facts if fact.claim is is_least]
        known += [*filter(_is_about_functions, facts), Fact.assumed(share), Fact.assumed(inside(v))]
        if inside(v) is not TRUE:
            sets = (f for f in facts if f.claim.op == "all" and _is_convexity(f.claim, inside(v)))
            known += [fact.at([point, v, s]) for fact in sets]
        goal = s * (1 - s) * least <= s * rise
        chord = Search(known, goal).prove(goal, hints=[objective(between)])
        every = kernel.generalise(kernel.discharge(chord, share), s)
        limit = detach(instance(law("limit_along_a_chord"), a=least, b=rise), every)
        found = linearly([limit], least <= rise)
        found = found if inside(v) is TRUE else kernel.discharge(found, inside(v))
        return _generalised(found, (*others, v))

    yield Fact(closed((*others, v), given(inside(v), least <= rise)), proof)


def _is_about_functions(fact: Fact) -> bool:
    """As convexity is, and what is said of an iterate or a minimiser is not."""
    vectors = (t for t in subterms(fact.claim) if t.sort == VECTOR and t.op in ("var", "app"))
    return is_side_condition(fact.claim) or all(t.name.startswith(GRADIENT) for t in vectors)


def _is_convexity(claim: Term, membership: Term) -> bool:
    sorts = []
    while claim.op == "all":
        sorts.append(claim.data)
        claim = claim.args[-1]
    return len(sorts) == 3 and sorts[2].is_number and membership.data in claim.free


def _curvature(term: Term, w: Term, moduli: Mapping[Function, Term]) -> Term:
    """A guess at the multiple of norm(w)^2 that can be taken away with the rest still convex."""
    if w not in term.free:
        return ZERO
    if term.op in ("add", "sub", "neg"):
        return apply(term.op, *(_curvature(arg, w, moduli) for arg in term.args))
    if term.op in ("mul", "div") and w not in term.args[1].free:
        return apply(term.op, _curvature(term.args[0], w, moduli), term.args[1])
    if term.op == "mul" and w not in term.args[0].free:
        return term.args[0] * _curvature(term.args[1], w, moduli)
    if term.op in ("sum", "E"):
        count = term.args[1] - term.args[0] + 1 if term.op == "sum" else ONE
        return count * _curvature(body_at(term, fresh("j", term.data)), w, moduli)
    if term.op == "app":
        return moduli.get(term.data, ZERO) / 2
    squared = term.op == "pow" and term.args[0].op == "norm" and term.args[1] is number(2)
    return ONE if squared or (term.op == "inner" and term.args[0] is term.args[1]) else ZERO
