"""Certified numbers. Each is a claim with numbers in it, proved by the kernel like any other."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from checker import limits
from checker.claims.attained import Attainment
from checker.claims.calculator import Calculator, GapBound, Point, value_of
from checker.claims.covers import Cover
from checker.claims.derived_numbers import Derived, exact, no_better, reported
from checker.claims.requests import Request, holds
from checker.claims.search import Inquiry
from checker.claims.settings_index import index_of
from checker.claims.verdicts import in_context, proved_result
from checker.language.own_library import OwnLibrary
from checker.prover import polynomials, schedule
from checker.prover.step_reports import undecided
from checker.prover.tactics import Stuck
from checker.results import Result, Verdict
from checker.trusted.intervals.arithmetic import Value, lower
from checker.trusted.intervals.rounding import round_up
from checker.trusted.statements.symbols import BETA, DELTA, RISK, TRAINING_RISK, N
from checker.trusted.terms import Term, apply, conjunction, equal, given, number, show, substitute
from checker.workers import clock

_CAPPED = "the bound is capped at the range of the loss: it is valid, and says nothing"


def _curves(
    calculator: Calculator, values: dict[str, Term]
) -> dict[str, tuple[tuple[float, float], ...]]:
    """Each theorem's gap against n, and what an example attains."""
    decades = max(6, len(str(calculator.point(values)[N].data)) + 1)
    sizes = dict.fromkeys(round(10 ** (1 + (decades - 1) * k / 40)) for k in range(41))
    sides = 1 + calculator.request.two_sided
    alike = [b for b in calculator.all_bounds if len(b.bound.kept) == sides or b.bound.is_cited]
    lines: dict[str, list[tuple[float, float]]] = {}
    for n in sizes:
        with suppress(ArithmeticError):
            point = calculator.point({**values, **calculator.values, "n": number(n)})
            gaps = {}
            for bound in filter(None, (calculator.with_parameters(b, point) for b in alike)):
                if (value := calculator.allowance(bound, point, 3)) is not None:
                    gaps[bound.name] = float(value)
            claim, index = calculator.at(point), calculator.inquiry.index
            if gaps and (
                best := Attainment(claim, calculator.side, min(gaps.values()), index).best
            ):
                gaps["attained"] = best.gap
            for name, gap in gaps.items():
                lines.setdefault(name, []).append((float(n), gap))
    return {name: tuple(line) for name, line in lines.items()}


def _terms(calculator: Calculator, bound: GapBound, point: Point) -> tuple[str, str]:
    """The part of the gap that does not depend on delta, and the part that does.

    A parameter that was tuned to delta blurs the two, and so does a negative first part. Then the
    first part is the setting's bound on the mean, and the second is the rest.
    """
    expanded = polynomials.expand(bound.gap)
    varying = {m: c for m, c in expanded.items() if any(DELTA in t.free for t, _ in m)}
    mean, fluctuation = (
        substitute(polynomials.to_term(p), point)
        for p in (polynomials.plus(expanded, varying, -1), varying)
    )
    is_tuned = any(b.bound.open for b in calculator.bounds if b.name == bound.name)
    if is_tuned or holds(mean < 0):
        gap, ceiling = substitute(bound.gap, point), calculator.mean_ceiling(point)
        mean = ceiling if ceiling and holds(ceiling < gap) else number(0)
        fluctuation = gap - mean
    digits = calculator.digits
    return round_up(value_of(mean, digits), digits), round_up(value_of(fluctuation, digits), digits)


def _rounded_within(allowance: Fraction, digits: int, asked: Term | None) -> str:
    """Rounded up, with more digits if it would otherwise pass the gap that was asked for."""
    texts = (round_up(allowance, more) for more in range(digits, digits + 60))
    fitting = (text for text in texts if asked is None or holds(exact(text) <= asked))
    return next(fitting, round_up(allowance, digits))


def _in_full(width: Value, digits: int) -> str:
    """The range itself, with all its digits where rounding would pass it."""
    is_short = isinstance(width, Fraction) and "/" not in show(number(width * 1000))
    return round_up(width, limits.DIGITS if is_short else digits)


def certified_bound(request: Request, own: OwnLibrary, *, certify: bool, curves: bool) -> Result:
    calculator, digits = Calculator(request, index_of(own)), request.digits
    values = calculator.solved() if "gap" in calculator.values else calculator.values
    point = calculator.point(values) if values else {}
    calculator.check_hypotheses(point)
    best = values and calculator.tightest(
        calculator.fixed(point) if "gap" in values else point, digits
    )
    if not values or not best:
        asked = ", ".join(f"{name} = {show(value)}" for name, value in calculator.values.items())
        reason = "no library theorem was found to give such a bound"
        notes = tuple(own.unusable)
        return Result(verdict=Verdict.UNDECIDED, read_as=asked, reason=reason, notes=notes)
    (allowance, bound), ceiling = best, calculator.ceiling(point)
    derived = Derived(calculator, bound, point)
    if TRAINING_RISK in point:
        derived.check_training_risk(point[TRAINING_RISK])
    gap = _rounded_within(allowance, digits, values.get("gap"))
    informative = ceiling is None or Fraction(Decimal(gap)) < lower(value_of(ceiling, digits))
    if ceiling and not informative:
        gap = _in_full(value_of(ceiling, digits), digits)
    observed = [
        x for x in point if x in calculator.case.random and x in bound.gap.free and informative
    ]
    formula = given(
        conjunction(equal(x, point[x]) for x in observed), calculator.side <= exact(gap)
    )
    inquiry = Inquiry(
        replace(calculator.at(point), formula=formula), calculator.inquiry.index, certify
    )
    try:
        cover = Cover((bound.bound,), edges=False) if informative else Cover((), edges=True)
        result = proved_result(inquiry, inquiry.prove([cover]), certify)
    except Stuck as stuck:
        return undecided(str(inquiry.claim), stuck, inquiry.claim.assertion)
    expectation_term, fluctuation_term = _terms(calculator, bound, point)
    result = replace(
        result,
        theorem=bound.name,
        n=str(Decimal(point[N].data.numerator)) if N in point else None,
        beta=show(point[BETA]) if BETA in point else derived.beta,
        loss_range=derived.loss_range,
        delta=show(point[DELTA]),
        gap=gap,
        informative=informative,
        expectation_term=expectation_term,
        fluctuation_term=fluctuation_term,
        notes=() if informative else (_CAPPED,),
        _curves=_curves(calculator, values) if curves and N in point else None,
    )
    if TRAINING_RISK in point:
        risk, loss = point[TRAINING_RISK] + exact(gap), calculator.claim.loss or derived.loss
        risk = apply("min", loss[1], risk) if loss else risk
        highest, further = round_up(value_of(risk, digits), digits), [*reported(calculator, point)]
        limits_found = {RISK: highest, **{report.symbol: text for report, text in further}}
        result = replace(
            result,
            risk=highest,
            other_bounds={report.text: text for report, text in further} or None,
            notes=(*result.notes, *no_better(calculator, point, limits_found)),
        )
    with suppress(clock.OutOfTime, ArithmeticError), schedule.ATTAINED.limit():
        attainment = Attainment(calculator.at(point), calculator.side, float(gap), inquiry.index)
        if not observed and (reached := attainment.surely(min(digits, 6))):
            result = replace(result, attained=reached.gap, _attained_by=reached.by)
    return in_context(result, inquiry.claim, inquiry.index)
