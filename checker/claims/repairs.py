"""What probably went wrong with a claim, and how to mend it. Each repair is proved first."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from checker.claims import slips
from checker.claims.floats import value_at
from checker.claims.regions import Place
from checker.claims.search import Inquiry
from checker.claims.tail_bounds import TailBound, tail_bounds
from checker.claims.theorems import averages_in
from checker.claims.tidying import abbreviated, tidied
from checker.prover import schedule
from checker.prover.counterexamples.descriptions import show_point
from checker.prover.goal_forms import ascending
from checker.prover.inequality import Settled
from checker.prover.scalars.numeric_checks import estimate
from checker.prover.scalars.trial_points import as_term
from checker.prover.tactics import Stuck
from checker.trusted.intervals.rounding import round_up
from checker.trusted.statements.symbols import BETA, DELTA, M, N
from checker.trusted.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    absolute,
    conjunction,
    equal,
    number,
    show,
    substitute,
    subterms,
)
from checker.workers import clock

_LEVELS = [DELTA <= Fraction(q) for q in ("1/2", "1/5", "1/10", "1/20", "1/100", "1/1000")]
_SIZES = [N >= k for k in (2, 4, 10, 100, 1000, 10**4)]
_REGIONS = [
    *_LEVELS,
    *_SIZES,
    *(DELTA >= Fraction(q) for q in ("1e-12", "1e-6", "1/1000", "1/100", "1/20")),
    M <= 1,
    BETA <= 1 / N,
    equal(BETA, 0),
    *(conjunction([size, level]) for size in _SIZES[1:4] for level in _LEVELS[2:5:2]),
]


class Repair(NamedTuple):
    text: str
    formula: Term | None  # the one that the text ends with


class Advice(NamedTuple):
    diagnosis: list[str]
    repairs: list[Repair]


class Adviser:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.claim, self.case = inquiry, inquiry.claim, inquiry.case
        self.advice = Advice([], [])
        self.shape = self._shape()

    def _sides(self, bound: TailBound) -> tuple[list[Term], set[Term]] | None:
        """The sides on which the bound meets the claim, and what the claim allows them."""
        tail = self.inquiry.tail
        if tail is None:
            return None
        covering = self.inquiry.covering(tail)
        found = [next(covering.comparisons(part, bound.pieces), None) for part in tail.parts]
        if not all(c and c.claimed.guard is TRUE for c in found):
            return None
        sides = list(dict.fromkeys(c.known.side for c in found if c))
        return sides, {c.claimed.allowance for c in found if c}

    def _shape(self) -> slips.BoundShape | None:
        inquiry = self.inquiry
        if inquiry.tail is None:
            small, large, _ = ascending(self.claim.formula) or (None, None, None)
            return (
                slips.BoundShape(small, large, False)
                if small and large and not averages_in(large)
                else None
            )
        for bound in inquiry.covering(inquiry.tail).bounds:
            sides, allowances = self._sides(bound) or ([], set())
            if len(allowances) == 1 and not averages_in(*allowances, *sides):
                side = sides[0] if len(sides) == 1 else absolute(bound.pieces[0].side)
                return slips.BoundShape(
                    abbreviated(side, self.case), allowances.pop(), len(sides) == 2
                )
        return None

    def _seems_true(self, **changes: Any) -> Inquiry | None:
        inquiry = self.inquiry.about(**changes)
        return inquiry if inquiry.places and not inquiry.gaps else None

    def _is_proved(self, budget: schedule.Budget = schedule.REPAIR, **changes: Any) -> bool:
        with suppress(Stuck, Settled, ValueError, clock.OutOfTime), budget.limit():
            inquiry = self._seems_true(**changes)
            return inquiry is not None and not inquiry.prove().proof.proof.is_conditional
        clock.remaining()
        return False

    def _offer(self, words: str, formula: Term) -> bool:
        offered = [repair.formula for repair in self.advice.repairs]
        if formula in offered:
            return True
        proved = formula is not self.claim.formula and self._is_proved(formula=formula)
        if proved:
            self.advice.repairs.append(Repair(f"{words}: {show(formula)}", formula))
        return proved

    def advise(self) -> Advice:
        """As much as there is time for."""
        with suppress(clock.OutOfTime):
            self._name_the_slip()
            if not self.advice.repairs:
                self._nearest_theorem()
            self._usual_factor()
            self._region()
            self._factor()
        return self.advice

    def _name_the_slip(self) -> None:
        claim, say = self.claim, self.advice.diagnosis.append
        self.advice.diagnosis.extend(slips.seen_at_a_glance(self.inquiry, self.shape))
        if mended := slips.in_expectation(self.inquiry, self.shape):
            self._nearest_theorem()
            self._offer("in expectation it is proved", mended)
            return
        for diagnosis, words, formula in slips.mendings(self.inquiry, self.shape):
            if self._offer(words, formula):
                say(diagnosis)
                return
        if claim.loss and claim.loss != (ZERO, ONE):
            unit = substitute(claim.formula, {M: ONE})
            # Sampling screens only tails, so a claim about means must be proved.
            holds = self._seems_true if self.inquiry.tail else self._is_proved
            if holds(formula=unit, loss=(ZERO, ONE)):
                width = show(tidied(claim.loss[1] - claim.loss[0]))
                say(
                    "the range of the loss is lost: the bound suits a loss in [0, 1], "
                    f"but the range here is {width}"
                )

    def _usual_factor(self) -> None:
        """The slips that the setting itself lists, each with the factor that it costs."""
        index, shape = self.inquiry.index, self.shape
        for key in index.keys_of(self.claim.setting)[:1] if shape and not self.inquiry.tail else ():
            for text, factor in dict.fromkeys(index.offers[key].slips):
                words = f"it is proved with a factor {show(factor)}"
                if shape and self._offer(words, shape.side <= factor * shape.allowance):
                    self.advice.diagnosis.append(text)

    def _nearest_theorem(self) -> None:
        inquiry, claimed = self.inquiry, set(subterms(self.inquiry.assertion))

        def distance(pair: tuple[str, Term]) -> tuple[int, int]:
            own = set(subterms(self.case.expanded(pair[1])))
            return -len(own & claimed), len(own)

        if inquiry.tail is None:
            facts = inquiry.facts_about(inquiry.assertion)
            options = [(k.theorem.name, k.fact) for k in facts if not k.theorem.values]
            words = "the library's {}"
        else:
            options = [(b.name, f) for b in self._alike() if (f := self._as_formula(b))]
            words = "the nearest library theorem is {}"
        for name, formula in sorted(options, key=distance)[:3]:
            if self._offer(words.format(name), abbreviated(formula, self.case)):
                return

    def _alike(self) -> list[TailBound]:
        """The bounds at the level delta that are about the same sides, or else the same symbols."""
        inquiry, random = self.inquiry, self.case.random
        bounds = [
            bound
            for bound in tail_bounds(inquiry.theorems, DELTA, self.case)
            if not (bound.open or bound.is_cited or bound.in_tail_form or averages_in(*bound.kept))
        ]
        same = [b for b in bounds if (found := self._sides(b)) and len(found[0]) == len(b.kept)]
        return same or [
            b for b in bounds if conjunction(b.kept).free & inquiry.assertion.free & random
        ]

    def _as_formula(self, bound: TailBound) -> Term | None:
        if bound.allowance is None:
            return conjunction(bound.kept)
        side = bound.pieces[0].side
        return (side if len(bound.pieces) == 1 else absolute(side)) <= bound.allowance

    def _region(self) -> None:
        """The first usual restriction that leaves out every place where the theorems fail."""
        gaps, places, tried = self.inquiry.gaps, self.inquiry.places, 0
        for extra in _REGIONS if gaps and self.inquiry.tail else ():
            keeps_some = any(value_at(extra, place.floats) for place in places)
            if keeps_some and tried < 3 and not any(value_at(extra, p.floats) for p in gaps):
                tried += 1
                narrower = (*self.claim.assumptions, extra)
                if self._is_proved(schedule.REGION_OF_REPAIR, assumptions=narrower):
                    text = f"as it stands, it is proved where {show(extra)}"
                    self.advice.repairs.append(Repair(text, None))
                    return

    def best_at(self, place: Place) -> tuple[Fraction, str] | None:
        """The least that a theorem allows at the place, and which theorem."""
        tail, shape = self.inquiry.tail, self.shape
        if tail is None or shape is None:
            return None
        covering, options = self.inquiry.covering(tail), []
        if ceiling := covering.ceiling:
            options.append((estimate(ceiling, place.exact), "the range of the loss"))
        for bound in covering.bounds:
            if bound.allowance and value_at(covering.conditions(bound), place.floats):
                rough = value_at(bound.allowance, place.floats)
                if rough is not None and (self._sides(bound) or ([], set()))[1] == {
                    shape.allowance
                }:
                    options.append((estimate(bound.allowance, place.exact), bound.name))
        return min(((value, name) for value, name in options if value is not None), default=None)

    def _factor(self) -> None:
        shape = self.shape
        if shape is None or not self.claim.is_bare:
            return
        ratios = []
        for place in self.inquiry.gaps[:60]:
            best, claimed = self.best_at(place), estimate(shape.allowance, place.exact)
            if best and (not claimed or claimed <= 0 or best[0] > 50 * claimed):
                return
            ratios += [best[0] / claimed] if best and claimed else []
        worst = max(ratios, default=None)
        for digits, spare in ((3, Fraction(9999, 10000)), (2, Fraction(21, 20))) if worst else ():
            factor = number(Fraction(Decimal(round_up((worst or 1) * spare, digits))))
            words = f"the smallest factor found to mend it is {show(factor)}"
            if self._offer(words, shape.side <= factor * shape.allowance):
                return

    def looseness(self) -> list[str]:
        """For a proved claim: how much tighter the library is, at an example."""
        place = self.inquiry.region.example()
        if place is None or self.shape is None:
            return []
        best, claimed = self.best_at(place), estimate(self.shape.allowance, place.exact)
        if best is None or claimed is None or claimed <= best[0] * Fraction(101, 100):
            return []
        shown = show_point({x: as_term(value) for x, value in place.exact.items()})
        values = ", ".join(f"{name} = {value}" for name, value in shown.items())
        return [
            f"it is looser than the library's best: at {values} it allows about "
            f"{round_up(claimed, 3)}, where {best[1]} gives about {round_up(best[0], 3)}"
        ]
