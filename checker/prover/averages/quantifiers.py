"""Quantifiers that lie inside a fact or a goal: `exists`, and `for all` under a connective.

Arithmetic sees each as an unknown truth value. What ties that to its body is added as a fact: a
witness where the quantifier may fail, and instances where it may hold.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover.averages.instances import Pattern, in_sight, is_made_up, is_quantified
from checker.prover.goal_forms import ascending, conclusions, outer_terms
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    fresh,
    memory,
    parts_of,
    propositionally,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    ZERO,
    Term,
    apply,
    bind,
    body_at,
    conjuncts,
    disjunction,
    meaning,
    negation,
    variables,
)
from checker.trusted.terms.ranges import limits_of

Occurrence = tuple[Term, bool]  # a quantifier, and whether its truth helps
_EXPLAINED: dict[Term, Occurrence] = memory()  # the facts made here, and what each is about
_MAX_WITNESSES = 6


def has_quantifier(p: Term) -> bool:
    return any(t.op in ("all", "exists") for t in outer_terms(p))


def _occurrences(p: Term, holds: bool) -> Iterator[Occurrence]:
    if p.op in ("all", "exists"):
        yield p, holds
    elif p.op in ("and", "or", "not", "implies"):
        for position, part in enumerate(p.args):
            turned = p.op == "not" or (p.op == "implies" and position == 0)
            yield from _occurrences(part, holds != turned)
    else:
        for term in outer_terms(p):
            if term.op in ("all", "exists"):
                yield from ((term, True), (term, False))


def _inner_occurrences(fact: Term) -> Iterator[Occurrence]:
    """A leading `for all` is left to the choice of instances."""
    while is_quantified(fact) and fact.op == "implies":
        yield from _occurrences(fact.args[0], False)
        fact = fact.args[1]
    if fact.op != "all":
        yield from _occurrences(fact, True)


def _explained(facts: Facts) -> set[Occurrence]:
    return {_EXPLAINED[p] for p in conclusions(facts) if p in _EXPLAINED}


def with_premises_proved(facts: Facts, solve: Prove) -> list[Theorem]:
    """Each implication whose premise has a quantifier gives way to its conclusion, if it can."""
    known, explained = list(facts), _explained(facts)
    for fact in facts:
        p = fact.conclusion
        if p.op != "implies" or p in _EXPLAINED or set(_occurrences(p.args[0], False)) <= explained:
            continue
        others = [other for other in known if other is not fact]
        with suppress(Stuck):
            known = [*others, *parts_of(detach(fact, solve(others, p.args[0])))]
    return known


def with_inner_quantifiers(facts: Facts, goal: Term, solve: Prove) -> Theorem | None:
    """The goal, from the facts and those that explain their quantifiers. None if there are none."""
    explained = _explained(facts)
    pending = [o for p in conclusions(facts) if p not in _EXPLAINED for o in _inner_occurrences(p)]
    pending += _occurrences(goal, False)
    added: list[Theorem] = []
    witnesses: list[tuple[Term, Term]] = []
    for occurrence in pending:  # which grows
        quantifier, holds = occurrence
        if occurrence in explained:
            continue
        explained.add(occurrence)
        if quantifier.op == "exists":
            fact = parts_of(kernel.unfold(quantifier))[0 if holds else 1]
            pending.append((meaning(quantifier).args[0], not holds))
        elif holds:
            fact = kernel.discharge(kernel.assume(quantifier), quantifier)
        else:
            x = fresh("witness", quantifier.data)
            witnesses.append((quantifier, x))
            fact = kernel.assume(_fails_at(quantifier, x))
            pending += _occurrences(body_at(quantifier, x), False)
        _EXPLAINED[fact.conclusion] = occurrence
        added.append(fact)
    if not added:
        return None
    theorem = solve([*_with_witnesses(facts, added, dict(witnesses)), *added], goal)
    for quantifier, x in reversed(witnesses):
        theorem = _without_witness(theorem, quantifier, x)
    return theorem


def _fails_at(universal: Term, x: Term) -> Term:
    """If it fails anywhere, it fails at x. There always is such an x."""
    return disjunction([negation(body_at(universal, x)), universal])


def _with_witnesses(facts: Facts, added: Facts, witnesses: dict[Term, Term]) -> Iterator[Theorem]:
    """A fact `exists x: p(x)` is also stated as p of its witness, so that p's parts are facts."""
    for fact in facts:
        yield fact
        p = fact.conclusion
        if p.op == "exists" and (universal := meaning(p).args[0]) in witnesses:
            about = [
                a for a in added if _EXPLAINED[a.conclusion] in ((p, True), (universal, False))
            ]
            yield propositionally([fact, *about], body_at(p, witnesses[universal]))


def _without_witness(theorem: Theorem, universal: Term, x: Term) -> Theorem:
    """Were the goal false, no x would be a witness, and so the quantifier would hold."""
    hypothesis, goal = _fails_at(universal, x), theorem.conclusion
    if hypothesis not in theorem.hypotheses:
        return theorem
    conditional = kernel.discharge(theorem, hypothesis)
    at_x = propositionally([conditional, kernel.assume(negation(goal))], body_at(universal, x))
    everywhere = kernel.discharge(kernel.generalise(at_x, x), negation(goal))
    return propositionally([conditional, everywhere], goal)


def by_witness(facts: Facts, goal: Term, offered: tuple[Term, ...], solve: Prove) -> Theorem:
    """Prove `exists x: p(x)` at a value that the step offers, or else at a likely one."""
    fitting = [value for value in offered if goal.data.accepts(value.sort)]
    candidates = fitting or list(dict.fromkeys(_likely_witnesses(facts, goal)))[:_MAX_WITNESSES]
    for value in candidates:
        with suppress(Stuck):
            found = solve(facts, body_at(goal, value))
            universal = meaning(goal).args[0]
            instance = kernel.specialise(kernel.assume(universal), value)
            facts = [found, kernel.discharge(instance, universal), kernel.unfold(goal)]
            return propositionally(facts, goal)
    raise Stuck(goal)


def _likely_witnesses(facts: Facts, goal: Term) -> Iterator[Term]:
    """What the body says that x equals, what matches a fact, and what lies at the edge."""
    x = fresh("x", goal.data)
    parts = conjuncts(body_at(goal, x))
    ground = [p for p in conclusions(facts) if not is_quantified(p) and p not in _EXPLAINED]

    def others(p: Term) -> list[Term]:
        sides = [side for side in p.args if x not in side.free and x.sort.accepts(side.sort)]
        return sides if x in p.args else []

    yield from (side for p in parts if p.op == "eq" for side in others(p))
    pattern = Pattern([x], body_at(goal, x))
    yield from (
        value for (value,) in pattern.matches(in_sight(*ground), []) if not is_made_up(value)
    )
    ends = [side for p in parts if ascending(p) for side in others(p)]
    if len(ends) == 2 and x.sort == REAL:
        yield (ends[0] + ends[1]) / 2
    for p in parts:
        if sides := ascending(p):
            step = (1 if sides[1] is x else -1) if sides[2] else 0
            yield from (side + step if step else side for side in others(p))
        elif x.sort.kind == "sample" and (length := limits_of(x, p)):
            entry = ZERO if x.sort.is_vector else fresh("any", x.sort.element)
            listed = bind("sample", fresh("j", INTEGER), *length, entry)
            yield apply("zeros", *length) if x.sort.element.kind == "real" else listed
    yield from (y for y in variables(goal, *ground) if y.sort == x.sort != BOOL)
    yield ZERO if x.sort.is_number else x
