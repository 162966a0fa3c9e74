"""The least gap that the theorems of a setting give, where its numbers have values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from checker.claims import equations, requests
from checker.claims.floats import as_floats, value_at
from checker.claims.reader import numbers_of
from checker.claims.requests import Request, holds
from checker.claims.search import Inquiry
from checker.claims.settings_index import SettingsIndex
from checker.claims.tail_bounds import TailBound, best_parameters, tail_bounds, unions
from checker.claims.tails import solved_for
from checker.claims.theorems import averages_in
from checker.errors import InputError
from checker.language.laws import parameter
from checker.prover.goal_forms import one_sided
from checker.trusted.evaluation import Evaluator, Undefined, refining
from checker.trusted.intervals.arithmetic import Imprecise, Value, lower, upper
from checker.trusted.intervals.rounding import round_up
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import DELTA, GAP, MEAN, RISK, TRAINING_RISK, N
from checker.trusted.terms import (
    INTEGER,
    Term,
    apply,
    call,
    conjunction,
    equal,
    number,
    show,
    substitute,
    variable,
)
from checker.trusted.witnesses.enclosures import limits_of
from checker.workers import clock

Point = dict[Term, Term]


def value_of(term: Term, digits: int) -> Value:
    """Enclosed so tightly that both ends round up alike, if that can be done."""

    def attempt(bits: int) -> Value:
        value: Value = Evaluator({}, bits).value(term)
        if bits < 4096 and round_up(lower(value), digits) != round_up(value, digits):
            raise Imprecise("the last digit is unsettled")
        return value

    return refining(attempt, tuple(bits for bits in (128, 512, 4096) if bits > 3.4 * digits))


class GapBound(NamedTuple):
    bound: TailBound
    gap: Term  # what it allows the gap

    @property
    def name(self) -> str:
        return self.bound.name


class Calculator:
    def __init__(self, request: Request, index: SettingsIndex, gap: Term = GAP) -> None:
        self.request, self.digits = request, request.digits
        self.claim = requests.template(request, index, gap)
        self.values = requests.all_values(request)
        requests.check(request, self.values, self.claim)
        self.case, self.side = self.claim.case, self.claim.formula.args[0]
        self.inquiry = Inquiry(self.claim, index)
        gap = self.case.expanded(gap)
        self._sides = [gap, -gap] if request.two_sided else [gap]
        self.symbols = numbers_of(self.claim.setting) | {
            "delta": DELTA,
            "train_risk": TRAINING_RISK,
        }
        self.all_bounds = list(self._gap_bounds())
        self.bounds = [b for b in self.all_bounds if request.theorem in (None, b.name)]
        if not self.bounds and request.theorem:
            names = ", ".join(dict.fromkeys(b.name for b in self.all_bounds))
            cause = f"{request.theorem!r} is not a theorem that gives this bound"
            raise InputError(cause, f"choose from {names}" if names else "this setting has none")
        self._check_names()

    def _gap_bounds(self) -> Iterator[GapBound]:
        theorems = self.inquiry.theorems
        found = tail_bounds(theorems, DELTA, self.case)
        if any(not bound.in_tail_form for bound in found):
            found = [b for b in found if not b.in_tail_form or b.sources[0].theorem.law.is_own]
        whole = [b.allowance for b in found if len(b.pieces) == 2]
        if self.request.two_sided:
            found += [b for b in unions(theorems, DELTA, self.case) if b.allowance not in whole]
        for bound in found:
            if gap := self._allowed_by(bound.kept):
                yield GapBound(bound, gap)

    def _allowed_by(self, kept: tuple[Term, ...]) -> Term | None:
        """What the statements allow the gap, in terms that can be known."""
        allowed = []
        for side in self._sides:
            pieces = filter(None, (solved_for(p, side, self.case) for p in kept))
            terms = [
                p.allowance for p in pieces if not p.guard.free and RISK not in p.allowance.free
            ]
            terms = [term for term in terms if not averages_in(term)]
            if not terms or (len(terms) > 1 and len(self._sides) == 1):
                return None  # one with several parts only adds a cap to another theorem
            allowed.append(terms[0])
        return allowed[0] if len(set(allowed)) == 1 else apply("max", *allowed)

    def _check_names(self) -> None:
        own = {x.name for b in self.bounds for x in b.bound.open}
        unknowable = {
            x.name for x in (*self.case.abbreviations, RISK, *(self.case.supremum or ())[:1])
        }
        for name in self.values.keys() - {"gap"}:
            if name in unknowable or (
                name not in self.symbols and parameter(variable(name)).name not in own
            ):
                usable = [k for k in self.symbols if k not in (*unknowable, "train_risk")]
                raise InputError(
                    f"{name} cannot be given a value here", f"the names are {', '.join(usable)}"
                )
        given = {
            self.symbols[name]
            for name in (*self.values, *requests.solvable(self.claim))
            if name in self.symbols
        }
        missing = [b.gap.free - given - {*b.bound.open} for b in self.bounds]
        if missing and all(missing):
            names = sorted(x.name for x in min(missing, key=len))
            example = ", ".join(f"{name} = ..." for name in names)
            raise InputError(
                f"{' and '.join(names)} must have a value", f'add --assume "{example}"'
            )

    def point(self, values: dict[str, Term]) -> Point:
        """The setting's own numbers, in the order in which a reading lists them."""
        size = {N: number(lower(value_of(values["n"], 1)))} if "n" in values else {}
        names = dict.fromkeys((*requests.solvable(self.claim), *values))
        point = {self.symbols[k]: substitute(values[k], size) for k in names if k in self.symbols}
        return {
            x: number(lower(value_of(v, 1))) if x.sort == INTEGER else v for x, v in point.items()
        }

    def at(self, point: Point) -> Claim:
        """The claim, with the fixed numbers assumed to have these values."""
        assumptions = tuple(equal(x, value) for x, value in self.fixed(point).items())
        return replace(self.claim, assumptions=assumptions)

    def check_hypotheses(self, point: Point) -> None:
        for p in self.inquiry.region.assumptions:
            if p.free <= point.keys() and not holds(substitute(p, point)):
                cause = f"these values break {show(p)}, which holds in this setting"
                raise InputError(cause, "check the values")

    def ceiling(self, point: Point) -> Term | None:
        """What the gap cannot pass, whatever is drawn."""
        for known in self.inquiry.knowledge.invariants:
            found = self._allowed_by(tuple(one_sided(known.fact)))
            if found and not (closed := substitute(found, self.fixed(point))).free:
                return closed
        return None

    def mean_ceiling(self, point: Point) -> Term | None:
        """What the mean of the gap cannot pass, by the first theorem that says so."""
        mean = call(MEAN, self.case.expanded(GAP))
        parts = [part for known in self.inquiry.knowledge.facts for part in one_sided(known.fact)]
        limits = (substitute(limit, self.fixed(point)) for limit in limits_of(mean, parts)[1])
        return next((limit for limit in limits if not limit.free), None)

    def fixed(self, point: Point) -> Point:
        return {x: value for x, value in point.items() if x not in self.case.random}

    def _before_the_draw(self, point: Point) -> Point:
        """The point, with a usual value for each thing that was observed.

        A theorem that was chosen after looking at the sample would not keep its confidence.
        """
        middle = (self.claim.loss[0] + self.claim.loss[1]) / 2 if self.claim.loss else number(1)
        usual = {
            x: middle if x is TRAINING_RISK else number(0) for x in point if x in self.case.random
        }
        return point | usual

    def with_parameters(self, general: GapBound, point: Point) -> GapBound | None:
        """With the values that were given to the theorem's own parameters, and else the best."""
        bound, gap = general
        named = {parameter(variable(name)).name: value for name, value in self.values.items()}
        own = {x: substitute(named[x.name], point) for x in bound.open if x.name in named}
        bound, gap = bound.at(own, self.case) if own else bound, substitute(gap, own)
        if not bound.open:
            return GapBound(bound, gap)
        best = best_parameters(bound, gap, as_floats(dict(self._before_the_draw(point))))
        return GapBound(bound.at(best, self.case), substitute(gap, best)) if best else None

    def allowance(self, bound: GapBound, point: Point, digits: int) -> Fraction | None:
        with suppress(Undefined, Imprecise):
            if holds(substitute(conjunction(bound.bound.conditions), point)):
                return upper(value_of(substitute(bound.gap, point), digits))
        return None

    def tightest(self, point: Point, digits: int) -> tuple[Fraction, GapBound] | None:
        """Floating point ranks the theorems, so that only the likely ones are worked out."""
        usual = self._before_the_draw(point)
        floats, ranked = as_floats(dict(usual)), []
        for bound in filter(None, (self.with_parameters(b, point) for b in self.bounds)):
            rough = value_at(bound.gap, floats)
            ranked.append((rough if rough is not None and 0 < rough < float("inf") else 0, bound))
        best: tuple[Fraction, GapBound] | None = None
        for rough, bound in sorted(ranked, key=lambda pair: pair[0]):
            if best is None or rough <= 1.001 * best[0]:
                value = self.allowance(bound, usual, digits)
                best = (
                    (value, bound) if value is not None and (not best or value < best[0]) else best
                )
        if best is None or usual == point:
            return best
        value = self.allowance(best[1], point, digits)
        return None if value is None else (value, best[1])

    def solved(self) -> dict[str, Term] | None:
        """The values, with the missing one of n, beta and delta found."""
        values, digits = self.values, self.digits
        if any(
            x in self.case.random and x is not TRAINING_RISK for x in map(self.symbols.get, values)
        ):
            cause = "what is observed of a sample cannot decide the numbers with which it is drawn"
            raise InputError(cause, "leave out --gap")
        (missing,) = (name for name in requests.solvable(self.claim) if name not in values)
        target = lower(value_of(values["gap"], digits))

        def suffices(value: Fraction) -> bool:
            clock.remaining()
            best = self.tightest(
                self.fixed(self.point({**values, missing: number(value)})), 1 + digits
            )
            return best is not None and best[0] <= target

        if missing == "n":
            found = equations.least_n(suffices)
        elif missing == "delta":
            found = equations.least_delta(suffices, digits)
        else:
            ceiling = self.ceiling({}) or number(10**6)
            found = equations.largest_beta(suffices, upper(value_of(ceiling, digits)), digits)
        return None if found is None else {**values, missing: number(found)}
