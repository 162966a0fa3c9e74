"""Proof by the sign of a derivative, moving away from a point at which the goal is plain."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from checker.prover.goal_forms import ascending, conclusions, is_numeric_comparison, outer_terms
from checker.prover.polynomials import linear_in, solve_for
from checker.prover.scalars.exp_graph import is_opaque_power
from checker.prover.scalars.numeric_checks import estimate
from checker.prover.scalars.trial_points import Sample, Sampler, counterexample
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    by_cases,
    detach,
    fresh,
    linearly,
    parts_of,
    together,
)
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.kernel.calculus import derivative
from checker.trusted.terms import (
    ONE,
    ZERO,
    SortError,
    Term,
    body_at,
    equal,
    exp,
    negation,
    number,
    replace,
    variables,
)

_USUAL = (ONE / 2, number(2), exp(1), exp(-1))  # where else a goal is often tight
_TINY = Fraction(1, 10**14)


def _is_transcendental(term: Term, x: Term) -> bool:
    return x in term.free and (term.op in ("exp", "log") or is_opaque_power(term, 32))


class Calculus:
    """`easy` proves side conditions, and `deeper` the sign of a derivative."""

    def __init__(self, easy: Prove, deeper: Prove) -> None:
        self.easy, self.deeper = easy, deeper

    def prove(self, facts: Facts, goal: Term) -> Theorem:
        sides = ascending(goal)
        if sides is None:
            raise Stuck(goal)
        small, large, _ = sides
        f = large if small is ZERO else large - small
        assumptions = conclusions(facts)
        points = list(Sampler(assumptions, variables(goal, *assumptions)).draws(16))
        options = [
            (away, x, g, factor, anchor)
            for x in variables(goal)
            for g, factor in _forms(f, x)
            for anchor, away in _anchors(g, x, assumptions, points)
        ]
        for _, *option in sorted(options, key=lambda option: option[0])[:8]:
            with suppress(Stuck, RuleError, SortError):
                return self._with(facts, goal, *option)
        raise Stuck(goal)

    def _with(
        self, facts: Facts, goal: Term, x: Term, g: Term, factor: Term, anchor: Term
    ) -> Theorem:
        """The goal is factor*g >= 0. On each side of the anchor, g keeps one sign."""
        strict = goal.op in ("lt", "gt")
        assumptions = conclusions(facts)
        known: list[Theorem] = []
        occupied = []  # both sides are screened before either is worked on
        for side in (anchor < x, x < anchor):
            region = [*assumptions, side]
            point = next(Sampler(region, variables(goal, *region)).draws(24), None)
            if point is None:
                known.append(self.easy(facts, negation(side)))
                continue
            signed = -g if (estimate(factor, point) or 0) < 0 else g
            self._screen(assumptions, signed, x, anchor, side)
            occupied.append((signed, side))
        known += [self._side(facts, goal, x, anchor, f, side, strict) for f, side in occupied]
        at_anchor = equal(x, anchor)
        there = kernel.assume(at_anchor)
        try:
            on_it = self.easy([*facts, there], goal)
        except Stuck:
            on_it = self.easy([self.easy(facts, negation(at_anchor)), there], goal)
        off_it = linearly([*known, kernel.assume(negation(at_anchor))], goal)
        return by_cases(at_anchor, goal, on_it, off_it)

    def _screen(self, assumptions: list[Term], g: Term, x: Term, anchor: Term, side: Term) -> None:
        slope = derivative(g, x)
        wanted = slope >= 0 if side.args[0] is anchor else slope <= 0
        if counterexample([*assumptions, side], wanted, 16):
            raise Stuck(wanted)

    def _side(
        self, facts: Facts, goal: Term, x: Term, anchor: Term, g: Term, side: Term, strict: bool
    ) -> Theorem:
        """side implies goal"""
        local = [*facts, kernel.assume(side)]
        t, rightward = fresh("t"), side.args[0] is anchor
        start = replace(g, {x: anchor})
        try:
            begins, strict = self.easy(facts, start > 0 if strict else start >= 0), False
        except Stuck:
            begins = self.easy(facts, start >= 0)
        rising = replace(g if rightward else -g, {x: t})
        law = kernel.monotone(rising, t, side.args[0], side.args[1], "lt" if strict else "le")
        _, continuous, smooth = law.conclusion.args[0].args
        conditions = [self._throughout(local, p, x) for p in (continuous, smooth)]
        moved = detach(law, local[-1], *conditions)
        positive = strict or begins.conclusion.op == "gt"
        sign = linearly([moved, begins], g > 0 if positive else g >= 0)
        return kernel.discharge(self.easy([*local, sign], goal), side)

    def _throughout(self, facts: Facts, claim: Term, x: Term) -> Theorem:
        """A claim about every point between the anchor and x, from what such points inherit."""
        t = fresh("t")
        guard, body = body_at(claim, t).args
        inside = [*facts, *parts_of(kernel.assume(guard))]
        inherited = [fact for fact in inside if x not in fact.conclusion.free]
        for p in conclusions(facts):
            if x in p.free and p is not facts[-1].conclusion:
                with suppress(Stuck, SortError):
                    inherited.append(self.easy(inside, replace(p, {x: t})))
        parts = body.args if body.op == "and" else (body,)
        proofs: list[Theorem] = []
        for k, part in enumerate(parts):
            if k == len(parts) - 1 and guard.args[0].op == "lt":
                proofs.append(self.deeper([*inherited, *proofs], part))
            else:
                proofs.append(self.easy(inside, part))
        return kernel.generalise(kernel.discharge(together(proofs), guard), t)


def _forms(f: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write f as factor*g so that differentiating g gets rid of an exp or a log."""
    atoms = [term for term in outer_terms(f) if _is_transcendental(term, x)]
    if not atoms:
        return
    try:
        derivative(f, x)
    except RuleError:
        return
    for atom in atoms:
        slope, rest = linear_in(f, atom) or (ONE, ZERO)
        if atom.op == "log" and x in slope.free:
            yield atom + rest / slope, slope
        elif atom.op == "exp" and len(atoms) == 1 and x in rest.free:
            if x in slope.free:
                yield 1 + rest * exp(-atom.args[0]) / slope, slope
            else:
                yield slope + rest * exp(-atom.args[0]), ONE
    yield f, ONE


def _anchors(
    g: Term, x: Term, assumptions: list[Term], points: list[Sample]
) -> Iterator[tuple[Term, bool]]:
    """Values of x at which g is defined, each with whether g is away from zero there."""
    edges = [line[1] for p in assumptions if is_numeric_comparison(p) and (line := solve_for(p, x))]
    others = [y for y in variables(g) if y is not x]
    roots = []
    for atom in outer_terms(g):
        if atom.op in ("exp", "log") and (
            line := solve_for(equal(atom.args[0], int(atom.op == "log")), x)
        ):
            roots.append(line[1])
    seen: set[tuple[Fraction | None, ...]] = set()
    for anchor in dict.fromkeys([ZERO, ONE, *others, *edges, *roots, *_USUAL]):
        try:
            there = replace(g, {x: anchor})
        except SortError:
            continue
        place = tuple(estimate(anchor, point) for point in points[:3])
        values = [estimate(there, point) for point in points[:6]]
        if place in seen or not values or None in values:
            continue
        seen.add(place)
        vanishes = (
            sum(abs(value or Fraction(0)) < _TINY for value in values)
            >= len(values) - len(values) // 3
        )
        if vanishes or anchor in edges:
            yield anchor, not vanishes
