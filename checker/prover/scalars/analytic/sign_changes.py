"""Rolle's argument: a function that changes sign has a derivative that changes sign too.

Suppose that f is negative somewhere between two points at which it is not. Then f' is negative
and later positive, so f'' is positive somewhere, and so on until a derivative is reached that
cannot have that sign. On the way, each function may be divided by a positive one, so that the next
derivative has a logarithm fewer. This settles goals that are tight at several points.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from checker.prover.goal_forms import is_transcendental
from checker.prover.polynomials import linear_in
from checker.prover.scalars.analytic.normal_forms import NormalForms, Split
from checker.prover.scalars.analytic.rational_functions import atoms_of
from checker.prover.scalars.analytic.regions import SignRegion, tidy
from checker.prover.tactics import (
    Stuck,
    by_shape,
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
    FALSE,
    Term,
    apply,
    body_at,
    conjunction,
    negation,
    substitute,
)
from checker.workers import clock

_MAX_ORDER = 5
_MAX_FUNCTIONS = 14


class KnownSign(NamedTuple):
    """A point at which the function of this order has this sign."""

    point: Term
    order: int
    sign: int
    strict: bool
    between: tuple[KnownSign, ...] = ()  # the marks of the order before, from which it comes

    def says(self, value: Term) -> Term:
        relations = ("gt", "ge") if self.sign > 0 else ("lt", "le")
        return apply(relations[not self.strict], value, 0)


class SignPlan(NamedTuple):
    """Each split is of the derivative of the core before it. The last core contradicts `last`."""

    splits: tuple[Split, ...]
    last: KnownSign

    @property
    def is_plain(self) -> bool:
        """Whether what is left to show is algebraic, with few roots."""
        core = self.splits[-1].core
        return not is_transcendental(core) and sum(t.op == "sqrt" for t in atoms_of(core)) <= 2


class Gap:
    """An open interval of t. An end is None if there is none on that side."""

    def __init__(self, outside: SignRegion, t: Term, lo: Term | None, hi: Term | None) -> None:
        self.outside, self.t, self.ends = outside, t, (lo, hi)
        self.limits = self._limits(())
        self.inside = SignRegion(
            [*outside.facts, *map(kernel.assume, self.limits)],
            outside.provers,
            t,
            *outside.unknowns,
        )
        self.forms = NormalForms(self.inside)

    def _limits(self, reached: tuple[Term, ...]) -> list[Term]:
        (lo, hi), t = self.ends, self.t
        pairs = [(end, pair) for end, pair in ((lo, (lo, t)), (hi, (t, hi))) if end is not None]
        return [apply("le" if end in reached else "lt", *pair) for end, pair in pairs]

    def at(self, f: Term, point: Term) -> Term:
        return substitute(f, {self.t: point})

    def best_plan(self, f: Term, *, strict: bool) -> SignPlan | None:
        """The first that is plain, or else the shortest."""
        shortest = None
        for plan in self._plans(f, strict=strict):
            if plan.is_plain:
                return plan
            shortest = shortest or plan
        return shortest

    def _plans(self, f: Term, *, strict: bool) -> Iterator[SignPlan]:
        """Ways to show that f is positive here (if `strict`), or not negative."""
        failing = KnownSign(fresh("x"), 0, -1, not strict)
        pending: list[tuple[tuple[Split, ...], Term, list[KnownSign]]] = [((), f, [failing])]
        for earlier, function, marks in itertools.islice(pending, _MAX_FUNCTIONS):
            clock.remaining()
            with suppress(Stuck, RuleError):
                if earlier and (last := self._impossible(function, marks)):
                    yield SignPlan((*earlier, self.forms.split(function)), last)
                for split in self.ways_to_write(function) if len(earlier) < _MAX_ORDER else ():
                    if following := self._next_marks(split.core, marks):
                        pending.append(
                            ((*earlier, split), derivative(split.core, self.t), following)
                        )

    def _impossible(self, function: Term, marks: list[KnownSign]) -> KnownSign | None:
        signs = self.inside.signs(function)
        return next((mark for mark in marks if signs and mark.sign not in signs), None)

    def ways_to_write(self, function: Term) -> Iterator[Split]:
        """As a positive factor times a core. In some cores, a log or an exp stands alone."""
        form, equation = self.forms.in_factors(function)
        sums = [base for base, _ in form.factors if base.op in ("add", "sub")]
        divisors: list[Term] = []
        for base in sums:
            varying = [atom for atom in atoms_of(base) if self.t in atom.free]
            for atom in (atom for atom in varying if atom.op in ("log", "exp")):
                slope, rest = linear_in(base, atom) or (base, base)
                if slope is not base and atom.op == "log":
                    divisors.append(slope)
                elif slope is not base:
                    divisors += [slope * atom, rest]
        factor, core, _ = self.forms.split(function)
        seen = set()
        for divisor in (None, *divisors):
            sign = 1 if divisor is None else self.inside.plain_sign(divisor)
            size = None if divisor is None else tidy(sign * divisor)
            if size is not None and self.t not in size.free:
                size = None
            if sign and size not in seen:
                seen.add(size)
                scale, rest = (factor, core) if size is None else (factor * size, tidy(core / size))
                yield Split(scale, rest, self.forms.then(equation, scale * rest))

    def _end_marks(
        self, core: Term, end: Term | None, order: int, *, weak: bool
    ) -> list[KnownSign]:
        if end is None:
            return []
        value = self.at(core, end)
        table = self.outside.table
        if table.signs(value).count(None) * 2 > len(table.points):
            return []
        signs = self.outside.signs(value)
        return [KnownSign(end, order, s, weak and signs == {s}) for s in (1, -1) if -s not in signs]

    def _next_marks(self, core: Term, marks: list[KnownSign]) -> list[KnownSign]:
        """Between two points of opposite signs, the derivative has the later one's sign."""
        order, weak = marks[0].order, not marks[0].strict
        left, right = (self._end_marks(core, end, order, weak=weak) for end in self.ends)
        row = [left, *([mark] for mark in marks), right]
        return [
            KnownSign(fresh("x"), order + 1, b.sign, a.strict or b.strict, (a, b))
            for earlier, later in itertools.pairwise(row)
            for a, b in itertools.product(earlier, later)
            if a.sign != b.sign
        ]

    def carry_out(self, plan: SignPlan, f: Term, *, strict: bool) -> Theorem:
        """f(t) > 0 or f(t) >= 0, under the limits on t."""
        marks = _needed(plan.last)
        failing, *derived = [mark for mark in marks if mark.point not in self.ends]
        order = [kernel.assume(self.at(limit, failing.point)) for limit in self.limits]
        known = [order]
        for mark in derived:
            known.append([*known[-1], *parts_of(kernel.assume(_guard(mark)))])
        final = plan.splits[-1].core
        ruled_out = plan.last._replace(sign=-plan.last.sign, strict=not plan.last.strict)
        opposite = self.inside.provers.deeper(self.inside.facts, ruled_out.says(final))
        sign = kernel.assume(plan.last.says(self.at(final, plan.last.point)))
        absurd = linearly([self._moved(opposite, plan.last.point, known[-1]), sign], FALSE)
        for mark, facts in zip(reversed(derived), reversed(known[:-1]), strict=True):
            absurd = self._without_mark(plan, mark, absurd, facts)
        goal = f > 0 if strict else f >= 0
        holds = self._sign_of(plan.splits[0], failing, absurd, order, goal)
        return kernel.instantiate(holds, ((failing.point, self.t),), ())

    def _moved(
        self, theorem: Theorem, point: Term, order: list[Theorem], reached: tuple[Term, ...] = ()
    ) -> Theorem:
        """A theorem about any t within the limits, at a point that `order` puts there."""
        limits = self._limits(reached)
        for limit in limits:
            theorem = kernel.discharge(theorem, limit)
        theorem = kernel.instantiate(theorem, ((self.t, point),), ())
        for limit in reversed(limits):
            theorem = detach(theorem, linearly(order, self.at(limit, point)))
        return theorem

    def _sign_of(
        self, split: Split, mark: KnownSign, absurd: Theorem, order: list[Theorem], goal: Term
    ) -> Theorem:
        """The function does not have the mark's sign at its point, since the core cannot."""
        facts = [self.inside.settled(split.equation), self.inside.show(split.factor > 0)]
        function = split.equation.conclusion.args[0]
        supposed = negation(mark.says(split.core))
        law = by_shape(
            [*facts, kernel.assume(supposed)], goal, [function, split.factor, split.core]
        )
        there = self._moved(kernel.discharge(law, supposed), mark.point, order)
        denial = kernel.discharge(absurd, mark.says(self.at(split.core, mark.point)))
        return linearly([there, denial], self.at(goal, mark.point))

    def _without_mark(
        self, plan: SignPlan, mark: KnownSign, absurd: Theorem, order: list[Theorem]
    ) -> Theorem:
        """No point between two marks is like this one, so the function is monotone between them."""
        a, b = mark.between
        core, point, guard = plan.splits[a.order].core, mark.point, _guard(mark)
        rising = -core if mark.sign > 0 else core
        law = kernel.monotone(rising, self.t, a.point, b.point, "le" if mark.strict else "lt")
        ordered, continuous, smooth = law.conclusion.args[0].args
        within = [*order, *parts_of(kernel.assume(guard))]
        parts = body_at(smooth, self.t).args[1]
        *regular, slope = parts.args if parts.op == "and" else (parts,)
        proofs = [self._moved(self.inside.show(p), point, within) for p in regular]
        proofs.append(self._sign_of(plan.splits[mark.order], mark, absurd, within, slope))
        inner = kernel.generalise(kernel.discharge(together(proofs), guard), point)
        grows = detach(
            law,
            linearly(order, ordered),
            self._continuous(continuous, (a.point, b.point), order),
            inner,
        )
        return linearly([grows, *(self._known_sign(core, end) for end in (a, b))], FALSE)

    def _continuous(self, claim: Term, reached: tuple[Term, ...], order: list[Theorem]) -> Theorem:
        point = fresh("x")
        guard = body_at(claim, point).args[0]
        closed = self.outside.where(*self._limits(reached))
        regular = closed.show(body_at(claim, self.t).args[1])
        there = self._moved(regular, point, [*order, kernel.assume(guard)], reached)
        return kernel.generalise(kernel.discharge(there, guard), point)

    def _known_sign(self, core: Term, mark: KnownSign) -> Theorem:
        claim = mark.says(self.at(core, mark.point))
        if mark.point not in self.ends:
            return kernel.assume(claim)
        return self.outside.provers.deeper(self.outside.facts, claim)


def _guard(mark: KnownSign) -> Term:
    a, b = mark.between
    return conjunction([a.point < mark.point, mark.point < b.point])


def _needed(last: KnownSign) -> list[KnownSign]:
    """The marks that this one comes from, the earliest first."""
    found, layer = [last], [last]
    while layer := list(dict.fromkeys(parent for mark in layer for parent in mark.between)):
        found = [*layer, *found]
    return found
