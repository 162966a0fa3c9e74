"""What `bound` shows beside the gap: the numbers that an algorithm derives, and further bounds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from checker.claims.calculator import Calculator, GapBound, Point, value_of
from checker.claims.covers import Cover
from checker.claims.requests import holds
from checker.claims.search import Inquiry
from checker.claims.verdicts import proved_result
from checker.errors import InputError
from checker.language.records import Captioned
from checker.prover.tactics import Stuck
from checker.trusted.intervals.arithmetic import lower
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.statements.symbols import BETA, HIGHEST_LOSS, LOWEST_LOSS, TRAINING_RISK
from checker.trusted.terms import Term, between, equal, given, number, show, substitute
from checker.workers import clock


def exact(text: str) -> Term:
    return number(Fraction(Decimal(text)))


class Derived:
    """The stability and the range at which a theorem is used. An inclusion has proved them."""

    def __init__(self, calculator: Calculator, bound: GapBound, point: Point) -> None:
        meanings = bound.bound.sources[0].theorem.route.interpretation.meanings
        self._digits, self._values = calculator.digits, dict[Term, Term]()
        for x in (BETA, LOWEST_LOSS, HIGHEST_LOSS):
            meaning = meanings.get(x.name)
            is_given = x in calculator.claim.setting.parameters
            if isinstance(meaning, Term) and not is_given and meaning.free <= point.keys():
                self._values[x] = substitute(meaning, point)

    def _above(self, x: Term) -> str:
        return round_up(value_of(self._values[x], self._digits), self._digits)

    @property
    def beta(self) -> str | None:
        return self._above(BETA) if BETA in self._values else None

    @property
    def loss(self) -> tuple[Term, Term] | None:
        lo, hi = self._values.get(LOWEST_LOSS), self._values.get(HIGHEST_LOSS)
        return None if lo is None or hi is None else (lo, hi)

    @property
    def loss_range(self) -> str | None:
        if self.loss is None:
            return None
        lowest = round_down(lower(value_of(self.loss[0], self._digits)), self._digits)
        return f"[{lowest}, {self._above(HIGHEST_LOSS)}]"

    def check_training_risk(self, risk: Term) -> None:
        if self.loss and not holds(between(self.loss[0], risk, self.loss[1])):
            remedy = f"it must be the mean loss, with no penalty, which lies in {self.loss_range}"
            raise InputError(f"--train-risk is {show(risk)[:60]}", remedy)


def reported(calculator: Calculator, point: Point) -> Iterator[tuple[Captioned, str]]:
    """Each bound that a variant of the setting reports, if the kernel proves it at the point."""
    index, request = calculator.inquiry.index, calculator.request
    own = index.offers[index.keys_of(calculator.claim.setting)[0]]
    variants = (
        o for o in index.offered(own.option or "", own.name) if o.stability == own.stability
    )
    for report in dict.fromkeys(report for offer in variants for report in offer.reports):
        with suppress(Stuck, clock.OutOfTime, ArithmeticError):
            gap = report.limit.args[1]
            other = Calculator(request._replace(two_sided=False, theorem=None), index, gap)
            if (text := _proved_limit(other, report, point)) is not None:
                yield report, text


def _proved_limit(calculator: Calculator, report: Captioned, point: Point) -> str | None:
    digits, observed = calculator.digits, substitute(report.limit.args[0], point)
    best = calculator.tightest(calculator.fixed(point), digits + 3)
    if best is None or observed.free:
        return None
    text = round_up(value_of(observed + number(best[0]), digits), digits)
    formula = given(equal(TRAINING_RISK, point[TRAINING_RISK]), report.symbol <= exact(text))
    inquiry = Inquiry(replace(calculator.at(point), formula=formula), calculator.inquiry.index)
    proof = inquiry.prove([Cover((best[1].bound,), edges=False)])
    return text if proved_result(inquiry, proof, certify=False).proved else None


def no_better(calculator: Calculator, point: Point, limits: dict[Term, str]) -> Iterator[str]:
    """A note for each limit on a symbol that is reached without learning anything."""
    index = calculator.inquiry.index
    own = index.offers[index.keys_of(calculator.claim.setting)[0]]
    offers = index.offered(own.option or "", own.name)
    for text, symbol, limit in dict.fromkeys(t for offer in offers for t in offer.trivial):
        value = substitute(limit, point)
        if symbol in limits and not value.free and holds(value <= exact(limits[symbol])):
            reached = round_up(value_of(value, calculator.digits), calculator.digits)
            yield (
                f"{symbol.name} <= {limits[symbol]} is no better than a trivial predictor's: "
                f"{text} has {symbol.name} <= {reached}"
            )
