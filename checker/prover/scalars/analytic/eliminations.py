"""Getting rid of a variable: at its worst bound, or by taking away a multiple of a fact."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover.goal_forms import ascending, conclusions, excess_of, is_transcendental
from checker.prover.polynomials import linear_in
from checker.prover.scalars.analytic.normal_forms import NormalForms
from checker.prover.scalars.analytic.rational_functions import atoms_of
from checker.prover.scalars.analytic.regions import Bound, SignRegion, tidy
from checker.prover.tactics import Stuck, by_shape, detach, fresh, linearly, right_side
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import Term, apply, conjunction, equal, implies, log, replace


def relation_of(goal: Term) -> str:
    """How the goal's excess compares with 0."""
    sides = ascending(goal)
    return "gt" if sides and sides[2] else "ge"


def at_worst_bound(region: SignRegion, goal: Term) -> Theorem:
    for x, bound, slope in _worst_bounds(region, excess_of(goal)):
        with suppress(Stuck):
            return _at_bound(region, goal, x, bound, slope)
    raise Stuck(goal)


def _worst_bounds(region: SignRegion, f: Term) -> Iterator[tuple[Term, Bound, Term]]:
    """A variable in which f is rational, a bound on it, and the slope of f from there."""
    tied = [p for p in conclusions(region.facts) if len(p.free) > 1 or is_transcendental(p)]
    atoms = atoms_of(f)
    for x in (x for x in atoms if x.op == "var" and sum(x in t.free for t in atoms) == 1):
        is_tied = any(x in p.free for p in tied)
        for bound in region.bounds_on(x) if is_tied or len(f.free) > 2 else ():
            there = replace(f, {x: bound.value})
            if not region.is_plausible(conjunction([there >= 0, f >= there])):
                continue
            with suppress(Stuck):
                end = fresh("end")  # so that the bound is not multiplied out
                rise = (f - replace(f, {x: end})) / (x - end if bound.is_lower else end - x)
                slope = replace(tidy(rise), {end: bound.value})
                if region.signs(slope):
                    yield x, bound, slope


def _at_bound(region: SignRegion, goal: Term, x: Term, bound: Bound, slope: Term) -> Theorem:
    f, relation, deeper = excess_of(goal), relation_of(goal), region.provers.deeper
    there, distance = replace(f, {x: bound.value}), excess_of(bound.on(x))
    # A strict goal may be tight at a bound that is never reached.
    rises = relation == "gt" and bound.strict and 0 in region.signs(there)
    at_end, on_the_way = ("ge", "gt") if rises else (relation, "ge")
    known = [
        deeper(region.without(x), apply(at_end, there, 0)),
        deeper(region.facts, apply(on_the_way, slope, 0)),
        linearly([region.show(bound.on(x))], apply(on_the_way, distance, 0)),
        region.identity(equal(f, there + slope * distance)),
    ]
    return linearly([by_shape(known, apply(relation, f, 0), [f, there, slope, distance])], goal)


def _margins(region: SignRegion, goal: Term) -> Iterator[tuple[Term, Theorem, bool]]:
    """What a fact makes nonnegative, and whether that is the difference of its logarithms."""
    for fact in region.facts:
        sides = ascending(fact.conclusion)
        if sides is None or len(fact.conclusion.free & goal.free) < 2:
            continue
        if is_transcendental(fact.conclusion):
            yield excess_of(fact.conclusion), fact, False
        if region.strict_sign(sides[0]) > 0:
            yield log(sides[1]) - log(sides[0]), fact, True


def _nonnegative(region: SignRegion, margin: Term, fact: Theorem, *, logarithmic: bool) -> Theorem:
    if not logarithmic:
        return linearly([fact], margin >= 0)
    (large,), (small,) = (side.args for side in margin.args)
    a, b = fresh("a"), fresh("b")
    law = region.provers.easy([], implies(conjunction([a > 0, a <= b]), log(b) - log(a) >= 0))
    law = kernel.instantiate(law, ((a, small), (b, large)), ())
    return detach(law, region.show(small > 0), linearly([fact], small <= large))


def by_multiple_of_fact(forms: NormalForms, goal: Term) -> Theorem:
    """Cancel a logarithm or an exponential that the goal shares with a fact."""
    region, relation = forms.region, relation_of(goal)
    for margin, fact, logarithmic in _margins(region, goal):
        whole, part = forms.of(excess_of(goal)), forms.of(margin)
        f, h = right_side(whole), right_side(part)
        lines = [
            (linear_in(f, atom), linear_in(h, atom))
            for atom in atoms_of(f)
            if atom in atoms_of(h) and is_transcendental(atom)
        ]
        for multiple in dict.fromkeys(tidy(a[0] / b[0]) for a, b in lines if a and b):
            rest = tidy(f - multiple * h)
            if rest.free < f.free and region.is_plausible(conjunction([multiple >= 0, rest >= 0])):
                holds = region.provers.deeper(region.facts, apply(relation, rest, 0))
                known = _nonnegative(region, margin, fact, logarithmic=logarithmic)
                signs = [linearly([known, part], h >= 0), region.show(multiple >= 0)]
                total = region.identity(equal(f, rest + multiple * h))
                product = by_shape(signs, multiple * h >= 0, [multiple, h])
                return linearly([holds, product, total, whole], goal)
    raise Stuck(goal)
