"""Certified numbers. Each is a claim with numbers in it, proved by the kernel like any other."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from checker import limits
from checker.claims import attained, equations
from checker.claims.covers import Cover
from checker.claims.reader import make_claim
from checker.claims.search import Inquiry
from checker.claims.theorems import Own, TailBound, tail_bound
from checker.claims.verdicts import proved_result
from checker.errors import InputError
from checker.prover import polynomials
from checker.prover.step_reports import undecided
from checker.prover.tactics import Stuck
from checker.results import Result, Verdict
from checker.trusted.evaluation import Evaluator, Undefined, refining
from checker.trusted.intervals.arithmetic import Imprecise, Value, lower, upper
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.statements.claims import Stability
from checker.trusted.statements.symbols import BETA, DELTA, GAP, N
from checker.trusted.terms import (
    ONE,
    ZERO,
    Term,
    absolute,
    apply,
    conjunction,
    equal,
    number,
    show,
    substitute,
)
from checker.trusted.terms import replace as replace_terms
from checker.workers import clock

_SYMBOLS = {"n": N, "beta": BETA, "delta": DELTA}
_CAPPED = "the bound is capped at the range of the loss: it is valid, and says nothing"


class Request(NamedTuple):
    values: dict[str, Term]  # some of n, beta, delta, gap and train_risk
    loss: tuple[Term, Term] | None
    stability: str
    two_sided: bool
    theorem: str | None
    digits: int


def _holds(p: Term) -> bool:
    try:
        return refining(lambda bits: Evaluator({}, bits).holds(p))
    except ArithmeticError:
        return False


def _value(term: Term, digits: int) -> Value:
    """Enclosed so tightly that both ends round up alike, if that can be done."""

    def attempt(bits: int) -> Value:
        value: Value = Evaluator({}, bits).value(term)
        if bits < 4096 and round_up(lower(value), digits) != round_up(value, digits):
            raise Imprecise("the last digit is unsettled")
        return value

    return refining(attempt, tuple(bits for bits in (128, 512, 4096) if bits > 3.4 * digits))


def _exact(text: str) -> Term:
    return number(Fraction(Decimal(text)))


def _check(request: Request, lo: Term, hi: Term) -> None:
    values = request.values
    if sum(name in values for name in ("n", "beta", "delta", "gap")) != 3:
        raise InputError(
            "three of --n, --beta, --delta and --gap are needed",
            "give exactly three, and the fourth is found",
        )
    if not 1 <= request.digits <= limits.DIGITS:
        raise InputError(
            f"{request.digits} is not a number of digits", f"give 1 to {limits.DIGITS}"
        )
    for name, term in (*values.items(), ("loss", lo), ("loss", hi)):
        if term.free - ({N} if name == "beta" else set()):
            raise InputError(
                f"--{name.replace('_', '-')} is {show(term)}, which is not a number",
                "give a number; only --beta may mention n",
            )
    sizes = [values["n"]] if "n" in values else [number(10**k) for k in (1, 3, 9, 30)]
    rules: dict[str, tuple[Callable[[Term], Term], str]] = {
        "n": (
            lambda x: conjunction([x >= 1, equal(apply("floor", x), x)]),
            "a whole number, at least 1",
        ),
        "beta": (lambda x: x >= 0, "at least 0"),
        "delta": (
            lambda x: conjunction([x > 0, x < 1]),
            "between 0 and 1, such as 0.05 for 95% confidence",
        ),
        "gap": (
            lambda x: conjunction([x > 0, x < hi - lo]),
            "above 0, and below the range of the loss",
        ),
        "train_risk": (
            lambda x: conjunction([x >= lo, x <= hi]),
            f"in the range of the loss, [{show(lo)}, {show(hi)}]",
        ),
    }
    for name, (rule, wanted) in rules.items():
        if name in values and not any(
            _holds(rule(replace_terms(values[name], {N: n}))) for n in sizes
        ):
            raise InputError(
                f"--{name.replace('_', '-')} is {show(values[name])[:60]}", f"it must be {wanted}"
            )


class _Calculator:
    def __init__(self, request: Request, own: Own) -> None:
        self.request, self.own = request, own
        self.side = absolute(GAP) if request.two_sided else GAP
        self.setting = make_claim(
            self.side <= 0, (), request.stability, request.loss or (ZERO, ONE)
        )
        self.width = self.setting.loss[1] - self.setting.loss[0]
        found = filter(None, map(tail_bound, Inquiry(self.setting, own).theorems))
        usable = [b for b in found if b.above and b.below >= request.two_sided and b.centre is ZERO]
        self.all_bounds = usable
        self.bounds = [b for b in usable if request.theorem in (None, b.name)]
        if not self.bounds:
            raise InputError(
                f"{request.theorem!r} is not a theorem that gives this bound",
                f"choose from {', '.join(b.name for b in usable)}",
            )

    def point(self, values: dict[str, Term]) -> dict[Term, Term]:
        n = number(lower(_value(values["n"], 1)))
        return {N: n, BETA: substitute(values["beta"], {N: n}), DELTA: values["delta"]}

    def allowance(self, bound: TailBound, point: dict[Term, Term], digits: int) -> Fraction | None:
        with suppress(Undefined, Imprecise):
            if _holds(substitute(conjunction(bound.source.conditions), point)):
                return upper(_value(substitute(bound.allowance, point), digits))
        return None

    def tightest(self, point: dict[Term, Term]) -> tuple[Fraction, TailBound] | None:
        options = ((self.allowance(b, point, self.request.digits), b) for b in self.bounds)
        return min(
            ((value, b) for value, b in options if value is not None),
            key=lambda pair: pair[0],
            default=None,
        )

    def solved(self) -> dict[str, Term] | None:
        """The values, with the missing one of n, beta and delta found."""
        values, digits = self.request.values, self.request.digits
        (missing,) = (name for name in _SYMBOLS if name not in values)
        target = lower(_value(values["gap"], digits))

        def suffices(value: Fraction) -> bool:
            clock.remaining()
            point = self.point({**values, missing: number(value)})
            allowances = (self.allowance(bound, point, 1 + digits) for bound in self.bounds)
            return any(allowance is not None and allowance <= target for allowance in allowances)

        if missing == "n":
            found = equations.least_n(suffices)
        elif missing == "delta":
            found = equations.least_delta(suffices, digits)
        else:
            found = equations.largest_beta(suffices, upper(_value(self.width, digits)), digits)
        return None if found is None else {**values, missing: number(found)}

    def penalty(self, point: dict[Term, Term]) -> tuple[Fraction, Fraction, Fraction]:
        """A memoriser's charge, the range and delta, each rounded so that less is attained."""
        width = lower(_value(self.width, 20))
        beta = max(lower(_value(point[BETA], 20)), Fraction(0)) * (
            2 if self.setting.stability == Stability.REMOVE else 1
        )
        return min(beta, width), width, upper(_value(point[DELTA], 20))

    def curves(self, values: dict[str, Term]) -> dict[str, tuple[tuple[float, float], ...]]:
        decades = max(6, len(str(self.point(values)[N].data)) + 1)
        sizes = dict.fromkeys(round(10 ** (1 + (decades - 1) * k / 40)) for k in range(41))
        lines: dict[str, list[tuple[float, float]]] = {}
        alike = [b for b in self.all_bounds if b.below == self.request.two_sided or b.is_cited]
        for n in sizes:
            with suppress(ArithmeticError):
                point = self.point(
                    {
                        **values,
                        "beta": self.request.values.get("beta", values["beta"]),
                        "n": number(n),
                    }
                )
                for bound in alike:
                    if (value := self.allowance(bound, point, 3)) is not None:
                        lines.setdefault(bound.name, []).append((float(n), float(value)))
                lines.setdefault("attained", []).append(
                    (float(n), attained.roughly(n, *self.penalty(point)))
                )
        return {name: tuple(line) for name, line in lines.items()}


def _terms(bound: TailBound, point: dict[Term, Term], digits: int) -> dict[str, str]:
    """The part of the allowance that does not depend on delta, and the part that does."""
    expanded = polynomials.expand(bound.allowance)
    fluctuation = {m: c for m, c in expanded.items() if any(DELTA in t.free for t, _ in m)}
    parts = {
        "expectation_term": polynomials.plus(expanded, fluctuation, -1),
        "fluctuation_term": fluctuation,
    }
    return {
        name: round_up(_value(substitute(polynomials.to_term(p), point), digits), digits)
        for name, p in parts.items()
    }


def _rounded_within(allowance: Fraction, digits: int, asked: Term | None) -> str:
    """Rounded up, with more digits if it would otherwise pass the gap that was asked for."""
    texts = (round_up(allowance, more) for more in range(digits, digits + 60))
    fitting = (text for text in texts if asked is None or _holds(_exact(text) <= asked))
    return next(fitting, round_up(allowance, digits))


def certified_bound(request: Request, own: Own, *, certify: bool, curves: bool) -> Result:
    _check(request, *(request.loss or (ZERO, ONE)))
    calculator, digits = _Calculator(request, own), request.digits
    asked = ", ".join(f"{name} = {show(value)}" for name, value in request.values.items())
    values = calculator.solved() if "gap" in request.values else request.values
    best = values and calculator.tightest(calculator.point(values))
    if not values or not best:
        reason = "no library theorem was found to give such a bound"
        return Result(verdict=Verdict.UNDECIDED, read_as=asked, reason=reason)
    point, (allowance, bound) = calculator.point(values), best
    width = _value(calculator.width, digits)
    gap = _rounded_within(allowance, digits, values.get("gap"))
    informative = Fraction(Decimal(gap)) < lower(width)
    if not informative:  # the range itself is given in full, where rounding would pass it
        gap = round_up(
            width,
            limits.DIGITS
            if isinstance(width, Fraction) and "/" not in show(number(width * 1000))
            else digits,
        )
    assumptions = tuple(equal(x, value) for x, value in point.items())
    inquiry = Inquiry(
        calculator.setting._replace(
            formula=calculator.side <= _exact(gap), assumptions=assumptions
        ),
        own,
        certify,
    )
    try:
        result = proved_result(
            inquiry, inquiry.prove([Cover((bound,) * informative, edges=not informative)]), certify
        )
    except Stuck as stuck:
        return undecided(str(inquiry.claim), stuck, inquiry.claim.assertion)
    reached = attained.surely(int(point[N].data), *calculator.penalty(point))
    if "train_risk" in values:
        risk = apply("min", calculator.setting.loss[1], values["train_risk"] + _exact(gap))
        result = replace(result, risk=round_up(_value(risk, digits), digits))
    parts = _terms(bound, point, digits)
    return replace(
        result,
        theorem=bound.name,
        n=str(Decimal(point[N].data.numerator)),
        beta=show(point[BETA]),
        delta=show(point[DELTA]),
        gap=gap,
        informative=informative,
        expectation_term=parts["expectation_term"],
        fluctuation_term=parts["fluctuation_term"],
        attained=None if reached is None else round_down(reached, min(digits, 6)),
        notes=() if informative else (_CAPPED,),
        _curves=calculator.curves(values) if curves else None,
    )
