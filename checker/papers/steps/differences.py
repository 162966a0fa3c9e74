"""How far a function of the sample can move when one point is replaced."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from checker.papers.meaning import setting
from checker.papers.meaning.setting import ANY_INDEX, ANY_SAMPLE, NEW_POINT, WITHOUT
from checker.papers.steps import suprema
from checker.papers.steps.attempts import Attempt
from checker.prover.averages.quantified_goals import Opened
from checker.prover.goal_forms import ascending, is_evaluable, outer_terms
from checker.prover.tactics import Facts, Stuck, detach, routine
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    ONE,
    ZERO,
    Lambda,
    Term,
    absolute,
    call,
    functions_in,
    substitute,
    subterms,
)

_CHANGED = setting.replaced(ANY_SAMPLE, ANY_INDEX, NEW_POINT)


def replacement_facts(facts: Facts, size: Term, constant: Term) -> list[Theorem]:
    """Under remove-one stability, a sample and its neighbour are both near what they share."""
    blind = setting.forgets_deleted_point(size)
    by_term = {fact.conclusion: fact for fact in facts}
    stated = [
        f
        for p, f in by_term.items()
        if WITHOUT in p.free and constant.free <= p.free and p is not blind
    ]
    if blind not in by_term or not stated:
        return []
    functions = functions_in(stated[0].conclusion)
    loss, algorithm = (
        next(filter(setting.is_loss, functions)),
        next(filter(setting.is_algorithm, functions)),
    )
    before, after, shared = (
        call(loss, call(algorithm, sample), setting.ANY_POINT)
        for sample in (ANY_SAMPLE, _CHANGED, call(WITHOUT, ANY_SAMPLE, ANY_INDEX))
    )
    found = []
    for p in (absolute(after - shared) <= constant, absolute(before - after) <= 2 * constant):
        opened = Opened.of(setting.everywhere(p, size))
        sample, i, w, z = opened.variables
        instances = [
            _at(by_term[blind], opened.facts, sample, i, w),
            _at(stated[0], opened.facts, sample, i, z),
            _at(stated[0], opened.facts, setting.replaced(sample, i, w), i, z),
        ]
        found.append(
            opened.close(routine([*opened.facts, *instances], opened.goal, ("congruence",)))
        )
    return found


def _at(fact: Theorem, guards: Facts, *values: Term) -> Theorem:
    for value in values:
        fact = kernel.specialise(fact, value)
        if fact.conclusion.op == "implies":
            fact = detach(fact, routine(guards, fact.conclusion.args[0], ("congruence",)))
    return fact


def _parts(term: Term, sample: Term) -> list[Term]:
    """The averages, suprema and losses of which the term is made."""
    parts = (t for t in outer_terms(term) if t.op in ("E", "sum", "sup", "app"))
    return [t for t in parts if sample in t.free and t.sort.is_number]


def _guess(attempt: Attempt, term: Term, sample: Term) -> Term:
    """A bound on the change, by the textbook argument. The kernel has yet to agree."""
    problem, args = attempt.problem, term.args
    if sample not in term.free:
        return ZERO
    if term.op in ("add", "sub"):
        a, b = (_guess(attempt, arg, sample) for arg in args)
        return b if a is ZERO else a if b is ZERO else 2 * a if a is b else a + b
    if term.op in ("neg", "abs", "E", "sup", "where"):
        return _guess(attempt, args[-1], sample)
    if term.op == "div" and sample not in args[1].free:
        return _guess(attempt, args[0], sample) / args[1]
    if term.op == "mul" and not all(sample in arg.free for arg in args):
        factor, rest = args if sample in args[1].free else args[::-1]
        return (ONE if factor.loose else absolute(factor)) * _guess(attempt, rest, sample)
    learnt = any(
        t.op == "app" and setting.is_algorithm(t.data) and sample in t.free for t in subterms(term)
    )
    at_own_point = any(t.op == "index" and t.args[0] is sample for t in subterms(term))
    if (learnt and problem.replacement_cost is None) or (at_own_point and problem.range is None):
        raise Stuck(term)
    moved = problem.replacement_cost if learnt else None
    if term.op == "sum" and moved is not None:
        moved = args[1] * moved
    if not at_own_point or problem.range is None:
        return moved or ZERO
    lo, hi = problem.range
    width = hi if lo is ZERO else hi - lo
    return width if moved is None else moved + width


def _part_bound(attempt: Attempt, part: Term, sample: Term) -> Theorem:
    """That one part moves by at most its guess, for all samples, positions and new points."""
    before = substitute(part, {sample: ANY_SAMPLE})
    change = absolute(before - substitute(part, {sample: _CHANGED}))
    goal = setting.everywhere(change <= _guess(attempt, before, ANY_SAMPLE), attempt.problem.size)
    known: Theorem | None = attempt.memory.get(goal)
    usable = {p for fact in attempt.facts for p in fact.hypotheses}
    if known is None or not known.hypotheses <= usable:
        opened = Opened.of(goal)
        inner = replace(attempt.given(*opened.facts), goal=opened.goal)
        by_rule = suprema.by_each_rule(inner) if part.op == "sup" else None
        known = opened.close(by_rule or inner.solve(inner.facts, opened.goal))
        attempt.memory[goal] = known
    return known


def bounded_differences(attempt: Attempt, function: Lambda) -> tuple[Term, Theorem]:
    """A constant c, and that the function changes by at most c."""
    (sample,), body = function
    constant = _guess(attempt, body, sample)
    parts = [_part_bound(attempt, part, sample) for part in _parts(body, sample)]
    change = absolute(function(ANY_SAMPLE) - function(_CHANGED))
    opened = Opened.of(setting.everywhere(change <= constant, attempt.problem.size))
    bounds = [_at(part, opened.facts, *opened.variables) for part in parts]
    known = [*attempt.numbers, *bounds]
    return constant, opened.close(
        routine(known, opened.goal, ("smt-inverses", "products", "nlsat"))
    )


def paired_bounds(attempt: Attempt) -> list[Theorem]:
    """For each part of the goal that also occurs on the neighbouring sample: how far it moves."""
    goal = attempt.goal
    changes = [t for t in subterms(goal) if t.op == "update" and not t.loose]
    if len(changes) != 1 or changes[0].args[0].op != "var" or goal.op == "eq":
        return []
    (sample, i, w), present = changes[0].args, set(outer_terms(goal))
    found = []
    for part in (part for part in _parts(goal, sample) if part.op != "app" and i not in part.free):
        with suppress(Stuck):
            if substitute(part, {sample: changes[0]}) in present:
                found.append(
                    _at(_part_bound(attempt, part, sample), attempt.unquantified, sample, i, w)
                )
    return found


def by_differences(attempt: Attempt) -> Theorem | None:
    """A line that bounds the change of a quantity by a number."""
    sides = ascending(attempt.goal)
    bounds = paired_bounds(attempt) if sides and is_evaluable(sides[1]) else []
    if not bounds:
        return None
    return routine([*attempt.numbers, *bounds], attempt.goal, ("smt-inverses", "products"))
