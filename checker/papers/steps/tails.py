"""Tail bounds: McDiarmid's inequality, of which Hoeffding's is a case, and the union bound."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.papers.meaning import setting
from checker.papers.meaning.setting import is_probability
from checker.papers.steps.attempts import Attempt, lemma
from checker.papers.steps.differences import bounded_differences
from checker.prover import polynomials, schedule
from checker.prover.averages import coordinates
from checker.prover.averages.normal_form import Normaliser, is_average
from checker.prover.goal_forms import ascending, is_evaluable, one_sided, outer_terms, without_not
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Stuck, ask, by_cases, detach, fresh, linearly, parts_of, routine
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import (
    INTEGER,
    ONE,
    ZERO,
    Lambda,
    Term,
    bind,
    body_at,
    functions_in,
    indicator,
    negation,
    range_guard,
    replace,
    subterms,
)


def _has_probability(term: Term) -> bool:
    return is_average(term) and any(map(is_probability, subterms(term)))


def by_concentration(attempt: Attempt) -> Theorem | None:
    """A probability, or a sum of them, against a number."""
    sides = ascending(attempt.goal)
    chances = [t for t in outer_terms(attempt.goal) if _has_probability(t)]
    if sides is None or len(chances) != 1:
        return None
    chance, (small, large, _) = chances[0], sides
    if not is_evaluable(replace(attempt.goal, {chance: ZERO})):
        return None
    constant_sums = [t for t in outer_terms(attempt.goal) if t.op == "sum" and not t.args[-1].loose]
    if constant_sums:  # the sum of equal c_i^2, before it is simplified
        closed = kernel.linearity(constant_sums[0])
        simpler = replace(attempt.goal, {constant_sums[0]: closed.conclusion.args[1]})
        return routine([closed, attempt.prove(simpler)], attempt.goal, ("congruence",))
    from_above = chance in outer_terms(small)
    fact = _upper_bound(attempt, chance) if from_above else _lower_bound(attempt, chance)
    bound = fact.conclusion.args[from_above]
    numeric = attempt.solve(attempt.numbers, replace(attempt.goal, {chance: bound}), Depth.FULL)
    if chance in (small, large):
        return linearly([fact, numeric], attempt.goal)
    return routine([*attempt.numbers, fact, numeric], attempt.goal, ("products",))


def by_inclusion(attempt: Attempt) -> Theorem | None:
    """One event is part of another, or of the union of several."""
    sides = ascending(attempt.goal)
    if sides is None or not is_probability(sides[0]) or not _has_probability(sides[1]):
        return None
    small, large, _ = sides
    x = fresh("x", small.data)
    counted = body_at(small, x)
    if large.op == "sum" and counted.args[0].op == "not" and counted.args[0].args[0].op == "all":
        lifted = kernel.lift(_union(counted.args[0].args[0], counted), x, small)
        return linearly([lifted, kernel.exchange(lifted.conclusion.args[1])], attempt.goal)
    if not is_probability(large):
        return None
    facts = [*attempt.numbers, *_about_means(attempt)]
    cost = attempt.problem.replacement_cost
    for mean in (t for t in outer_terms(body_at(large, x), counted) if setting.is_over_sample(t)):
        for p in (mean <= cost, -mean <= cost) if cost is not None and x not in mean.free else ():
            with suppress(Stuck):
                facts.append(_mean_at_most(attempt, *p.args))
    return linearly(
        [kernel.lift(linearly(facts, counted <= body_at(large, x)), x, small)], attempt.goal
    )


def _about_means(attempt: Attempt) -> list[Theorem]:
    ground = (fact for fact in attempt.earlier if fact.conclusion.op != "all")
    return [fact for fact in ground if not any(map(is_probability, subterms(fact.conclusion)))]


def _averaged(
    pointwise: Theorem, x: Term, binder: Term, facts: list[Theorem], goal: Term
) -> Theorem:
    """The goal, from a comparison that holds at each point and from bounds on its parts."""
    lifted = kernel.lift(pointwise, x, binder)
    spread = [kernel.linearity(side) for side in lifted.conclusion.args]
    return linearly([lifted, *spread, *facts], goal)


def _upper_bound(attempt: Attempt, chance: Term) -> Theorem:
    x = fresh("x", chance.data)
    if chance.op == "sum":
        return _sum_bound(attempt, chance)
    if not is_probability(chance):
        raise Stuck(chance)
    event = body_at(chance, x).args[0]
    cover, tails = _cover(attempt, chance, x, event, indicator(event))
    bound = polynomials.total(tail.conclusion.args[1] for tail in tails)
    return _averaged(cover, x, chance, tails, chance <= bound)


def _lower_bound(attempt: Attempt, chance: Term) -> Theorem:
    if not is_probability(chance):
        raise Stuck(chance)
    x = fresh("x", chance.data)
    event = body_at(chance, x).args[0]
    cover, tails = _cover(attempt, chance, x, negation(event), 1 - indicator(event))
    bound = polynomials.total(tail.conclusion.args[1] for tail in tails)
    return _averaged(cover, x, chance, tails, 1 - bound <= chance)


def _sum_bound(attempt: Attempt, total: Term) -> Theorem:
    h = fresh("h", INTEGER)
    each = _upper_bound(attempt.given(kernel.assume(range_guard(total, h))), body_at(total, h))
    bound = each.conclusion.args[1]
    if h in bound.free:
        raise Stuck(total)
    lifted = kernel.lift(each, h, total)
    count = total.args[1] - total.args[0] + 1 if total.args[0] is not ONE else total.args[1]
    facts = [*attempt.numbers, lifted, kernel.linearity(lifted.conclusion.args[1])]
    return routine(facts, total <= count * bound, ("products",))


def _cover(
    attempt: Attempt, chance: Term, x: Term, bad: Term, counted: Term
) -> tuple[Theorem, list[Theorem]]:
    """That `counted`, which is 1 on the bad event, is below a sum of terms of bounded mean."""
    good = bad.args[0] if bad.op == "not" else without_not(negation(bad))
    if good.op == "all":
        union = _union(good, counted)
        total = bind("E", x, chance.args[0], union.conclusion.args[1])
        turned = kernel.exchange(total)
        bound = _sum_bound(attempt, turned.conclusion.args[1])
        return union, [linearly([turned, bound], total <= bound.conclusion.args[1])]
    events, means, tails = [], [], []
    for part in one_sided(good):
        sides = ascending(part)
        if sides is None:
            raise Stuck(bad)
        mean, tail = _one_tail(attempt, chance.args[0], x, sides[0] - sides[1])
        events.append(body_at(tail.conclusion.args[0], x))
        means.append(mean)
        tails.append(tail)
    return linearly(means, counted <= polynomials.total(events)), tails


def _union(good: Term, counted: Term) -> Theorem:
    """If some rule fails, the number of those that fail is at least 1."""
    h = fresh("h", INTEGER)
    if good.data != INTEGER or body_at(good, h).op != "implies":
        raise Stuck(good)
    guard, holds = body_at(good, h).args
    (lo, _), (_, hi) = (end.args for end in guard.args)
    fails = Lambda((h,), indicator(without_not(negation(holds))))
    total = bind("sum", h, lo, hi, fails.body)
    law = lemma("count_of_failures", lo=lo, hi=hi, f=fails)
    few = kernel.assume(total < 1)
    never_negative = routine([], fails.body >= 0)
    parts = parts_of(detach(law, kernel.generalise(kernel.discharge(never_negative, guard), h)))
    none = detach(parts[1], few)
    at_h = detach(kernel.specialise(none, h), kernel.assume(guard))
    each = kernel.generalise(kernel.discharge(linearly([at_h], holds), guard), h)
    goal = counted <= total
    if_few = linearly([each, parts[0]], goal)
    return by_cases(total < 1, goal, if_few, linearly([kernel.assume(negation(total < 1))], goal))


def _summands(term: Term, sign: bool = True) -> Iterator[tuple[Term, bool]]:
    if term.op in ("add", "sub", "neg"):
        for position, arg in enumerate(term.args):
            yield from _summands(
                arg, sign == (term.op == "add" or (term.op == "sub" and position == 0))
            )
    else:
        yield term, sign


def _total(parts: list[tuple[Term, bool]]) -> Term:
    total: Term | None = None
    for part, sign in parts:
        total = (
            (part if sign else -part) if total is None else total + part if sign else total - part
        )
    return total or ZERO


def _one_tail(attempt: Attempt, joint: Term, x: Term, excess: Term) -> tuple[Theorem, Theorem]:
    """For the event `excess >= 0`: bounds on the mean of its random part, and on its tail."""
    parts = list(_summands(excess))
    random = _total([(t, sign) for t, sign in parts if x in t.free])
    fixed = [(t, not sign) for t, sign in parts if x not in t.free]
    centre = _total([part for part in fixed if not is_evaluable(part[0])])
    deviation = _total([part for part in fixed if is_evaluable(part[0])])
    cost = attempt.problem.replacement_cost
    if centre is ZERO and cost is not None and any(map(setting.is_algorithm, functions_in(random))):
        centre, deviation = cost, deviation - cost
    constant, differences = bounded_differences(attempt, Lambda((x,), random))
    meanings = {
        "n": joint.args[0],
        "P": coordinates.as_function(joint),
        "c": constant,
        "t": deviation,
    }
    law = lemma("tail_of_bounded_differences", x.sort.element, F=Lambda((x,), random), **meanings)  # type: ignore[arg-type]
    tail = attempt.using(law, differences)
    return _mean_at_most(attempt, bind("E", x, joint, random), centre), tail


def _mean_at_most(attempt: Attempt, mean: Term, centre: Term) -> Theorem:
    normaliser = Normaliser(attempt.numbers)
    known = _about_means(attempt)
    forms = normaliser.equations(mean, centre, *(fact.conclusion for fact in known))
    with suppress(NotDecided):
        facts = [*attempt.numbers, *known, *filter(None, forms.values())]
        return ask(facts, mean <= centre, "smt-inverses", schedule.BRIEF)
    return attempt.prove(mean <= centre)
