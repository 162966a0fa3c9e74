"""Witnesses in words, with both sides evaluated."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import partial

from checker.prover.goal_forms import has_sums, is_numeric_comparison
from checker.prover.scalars.trial_points import as_term
from checker.trusted.evaluation import Evaluator, Undefined
from checker.trusted.intervals.arithmetic import Value, bits
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.terms import Term, conjuncts, show, sqrt
from checker.trusted.witnesses.points import Point, PointWitness, Root, at_point, evaluator_at


def show_point(point: Point) -> dict[str, str]:
    def shown(x: Term, value: Term | Root) -> str:
        if isinstance(value, Term):
            return show(value)
        constant, *middle, leading = value.coefficients
        if any(middle):
            return f"the root of {show(value.polynomial(x))} near {round_down(value.hi, 10)}"
        radicand = as_term(abs(constant / leading))
        size = sqrt(radicand) if len(middle) == 1 else radicand ** Fraction(1, len(middle) + 1)
        return show(size if value.hi > 0 else -size)

    return {show(x): shown(x, value) for x, value in point.items()}


def show_value(value: Value, digits: int) -> str:
    """Exactly if that is short, and else the two ends, rounded outward."""
    try:
        lo, hi = round_down(value, digits), round_up(value, digits)
    except ArithmeticError:
        return "too large or too small to write"
    if isinstance(value, Fraction) and bits(value) < 40 and lo != hi:
        return show(as_term(value))
    return lo if lo == hi else f"in [{lo}, {hi}]"


def show_apart(left: Value, right: Value) -> tuple[str, str]:
    """Two values, with enough digits that what is shown of one lies clear of the other."""

    def is_clear(digits: int) -> bool:
        try:
            ends = [
                (Decimal(round_down(v, digits)), Decimal(round_up(v, digits)))
                for v in (left, right)
            ]
        except ArithmeticError:
            return True
        return max(lo for lo, _ in ends) > min(hi for _, hi in ends)

    digits = next(filter(is_clear, (6, 12, 24, 48, 96)), 6)
    return show_value(left, digits), show_value(right, digits)


def _both_sides(p: Term, evaluator: Evaluator) -> str:
    left, right = show_apart(*map(evaluator.value, p.args))
    return f"the left side is {left}, and the right side is {right}"


def explain(witness: PointWitness) -> str:
    values = ", ".join(f"{name} = {text}" for name, text in show_point(witness.point).items())
    place = f"at {values}, " if values else ""
    statement, refuted = witness.statement, witness.verdict == "refuted"
    # A sequence is evaluated with its formula written in, and shown by its name.
    sequences = {a: formula for a, formula in witness.point.items() if a.op == "app"}
    filled_in = partial(at_point, sequences)
    evaluator = evaluator_at(witness.point, 64 if has_sums(statement.term) else 512)
    parts = conjuncts(statement.goal)
    truths: dict[Term, bool | None] = {}
    for p in parts if refuted else (*statement.assumptions, *parts):
        try:
            truths[p] = evaluator.value(filled_in(p))
        except Undefined as error:
            return f"{place}{error}"
        except ArithmeticError:
            continue
    # The part that intervals show to be false, or else the only one that they do not show true.
    failing = [p for p in parts if truths.get(p) is False]
    unsettled = [p for p in parts if not truths.get(p)]
    if not refuted or not (failing or len(unsettled) == 1):
        return f"{place}the statement {'is false' if refuted else 'has no value'}"
    p = (failing or unsettled)[0]
    sides = (
        f": {_both_sides(filled_in(p), evaluator)}"
        if is_numeric_comparison(p) and p in truths
        else ""
    )
    return f"{place}{show(p)} is false{sides}"
