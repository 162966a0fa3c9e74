"""Cutting a variable's range at the points where the goal is tight, or where it turns."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from checker.prover.goal_forms import excess_of, is_transcendental, outer_terms
from checker.prover.polynomials import solve_for
from checker.prover.scalars.analytic.regions import Bound, SignRegion, tidy
from checker.prover.scalars.analytic.sign_changes import Gap, SignPlan
from checker.prover.tactics import Stuck, discharged, fresh, linearly, rewritten_from
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.kernel.calculus import derivative
from checker.trusted.terms import (
    SortError,
    Term,
    equal,
    exp,
    number,
    replace,
    unequal,
    variables,
)

_USUAL = [*(number(Fraction(q)) for q in ("0", "1", "1/2", "2", "-1")), exp(1), exp(-1)]


def by_sign_changes(region: SignRegion, goal: Term) -> Theorem:
    f = excess_of(goal)
    curved = [
        t
        for t in outer_terms(f)
        if t.op in ("exp", "log", "log2", "pow", "sqrt") and is_transcendental(t)
    ]
    # A variable that occurs in few transcendental terms loses them in few derivatives.
    counts = {x: sum(x in t.free for t in curved) for x in variables(f)}
    harder = []
    for x in sorted(counts, key=lambda x: (not counts[x], counts[x])):
        with suppress(Stuck, RuleError, SortError):
            line = _Line(region, goal, x)
            for cuts, plans in line.plans():
                if not all(plan.is_plain for plan in plans.values()):
                    harder.append(partial(line.prove, cuts, plans))
                    continue
                with suppress(Stuck):
                    return line.prove(cuts, plans)
    for attempt in harder:
        with suppress(Stuck, RuleError):
            return attempt()
    raise Stuck(goal)


class _Line:
    """The goal as a function of one variable."""

    def __init__(self, region: SignRegion, goal: Term, x: Term) -> None:
        self.region, self.goal, self.x, self.t = region, goal, x, fresh("t")
        self.f, self.strict = replace(excess_of(goal), {x: self.t}), goal.op in ("lt", "gt")
        derivative(self.f, self.t)
        self.edges = [self._edge(is_lower=True), self._edge(is_lower=False)]
        others = [y for y in region.unknowns if y is not x]
        self.outside = SignRegion(region.without(x), region.provers, *others)

    def _edge(self, *, is_lower: bool) -> Bound | None:
        """The bound that is most often the binding one."""
        bounds = [bound for bound in self.region.bounds_on(self.x) if bound.is_lower == is_lower]

        def wins(bound: Bound) -> int:
            gaps = (self.region.table.signs(bound.value - other.value) for other in bounds)
            return sum(signs.count(1 if is_lower else -1) for signs in gaps)

        return max(bounds, key=wins, default=None)

    def _gaps(self, cuts: list[Term]) -> list[Gap]:
        lo, hi = (edge and edge.value for edge in self.edges)
        return [Gap(self.outside, self.t, *ends) for ends in itertools.pairwise([lo, *cuts, hi])]

    def _candidates(self) -> Iterator[Term]:
        yield from _USUAL
        yield from (y for y in variables(self.f) if y is not self.t)
        for atom in outer_terms(self.f):
            if atom.op in ("exp", "log", "log2", "pow") and self.t in atom.free:
                if line := solve_for(equal(atom.args[0], int(atom.op != "exp")), self.t):
                    yield tidy(line[1])
            elif (
                self.t not in atom.free
                and atom.op in ("log", "add", "sub")
                and is_transcendental(atom)
            ):
                yield from (atom, -atom, 2 * atom, -2 * atom)

    def _in_order(self, points: Iterator[Term]) -> list[Term]:
        """Those that can lie inside the range, and that keep their order, from left to right."""
        kept: list[Term] = []
        for point in points:
            inside = [edge._replace(strict=True).on(point) for edge in self.edges if edge]
            reachable = all(True in self.outside.table.truths(p) for p in inside)
            signs = [self.outside.signs(point - other) - {0} for other in kept]
            if reachable and all(len(sign) == 1 for sign in signs):
                kept.insert(signs.count({1}), point)
        return kept

    def _turning_points(self) -> Iterator[Term]:
        (whole,) = self._gaps([])
        for split in whole.ways_to_write(self.f):
            for base, k in whole.forms.in_factors(derivative(split.core, self.t))[0].factors:
                if k > 0 and (line := solve_for(equal(base, 0), self.t)):
                    yield tidy(line[1])

    def _ways_to_cut(self) -> Iterator[list[Term]]:
        values = ((point, replace(self.f, {self.t: point})) for point in self._candidates())
        tight = self._in_order(point for point, value in values if self.outside.signs(value) == {0})
        yield tight
        if len(tight) == 2:
            yield [tight[0], tidy((tight[0] + tight[1]) / 2), tight[1]]
        if (more := self._in_order(itertools.chain(tight, self._turning_points()))) != tight:
            yield more

    def plans(self) -> Iterator[tuple[list[Term], dict[Gap, SignPlan]]]:
        """Points at which to cut, each time with a plan for every gap between them."""
        for cuts in self._ways_to_cut():
            gaps, plans = self._gaps(cuts), {}
            for gap in gaps if all(gap.inside.is_plausible(self.f >= 0) for gap in gaps) else ():
                plan = gap.best_plan(self.f, strict=self.strict)
                if plan is None:
                    break
                plans[gap] = plan
            if len(plans) == len(gaps):
                yield cuts, plans

    def prove(self, cuts: list[Term], plans: dict[Gap, SignPlan]) -> Theorem:
        edges = [edge for edge in self.edges if edge]
        known = [self.region.show(edge.on(self.x)) for edge in edges]
        known += map(self._at, [*cuts, *(edge.value for edge in edges if not edge.strict)])
        for gap, plan in plans.items():
            inside = discharged(gap.carry_out(plan, self.f, strict=self.strict), gap.limits)
            known.append(kernel.instantiate(inside, ((self.t, self.x),), ()))
        return linearly(known, self.goal)

    def _at(self, point: Term) -> Theorem:
        """x = point implies the goal"""
        case, there = equal(self.x, point), replace(self.goal, {self.x: point})
        signs = self.outside.signs(replace(self.f, {self.t: point}))
        if not signs or (self.strict and signs == {0}):
            return self.region.show(unequal(self.x, point))
        holds = self.outside.provers.deeper(self.outside.facts, there)
        return kernel.discharge(rewritten_from(kernel.assume(case), self.goal, holds), case)
