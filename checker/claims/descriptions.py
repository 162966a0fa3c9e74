"""Counterexample algorithms in a referee's words."""

from __future__ import annotations

from checker.claims.tails import Tail
from checker.prover.counterexamples.descriptions import show_apart, show_point, show_value
from checker.prover.goal_forms import is_numeric_comparison
from checker.trusted.evaluation import Undefined
from checker.trusted.intervals.rounding import round_down
from checker.trusted.statements.claims import Stability
from checker.trusted.terms import ZERO, number, show, show_number, substitute
from checker.trusted.witnesses.algorithms import ATTAINED, LinearLossWitness, MemoriserWitness
from checker.trusted.witnesses.points import evaluator_at

_PRECISION = 1024
LINEAR_LOSS = {
    "strongly-convex": "-L*w*z at z = 1 or -1, with the penalty mu*w^2/2",
    "sgd-convex": "-L*w*z at z = 1 or -1, with no penalty",
}


def _at(values: dict[str, str]) -> str:
    return "at " + ", ".join(f"{name} = {text}" for name, text in values.items())


def _loss(witness: MemoriserWitness) -> str:
    _, m, _, mirrored = witness.rule
    evaluator = witness.evaluator(_PRECISION)
    lo, hi = witness.claim.loss
    terms = [] if lo is ZERO else [show(substitute(lo, witness.point))]
    weight = show_value(evaluator.value(hi - lo - m), 12)
    terms += [] if weight == "0" else ["b" if weight == "1" else f"{weight}*b"]
    terms += [f"{show_number(m)}*[x is {'in' if mirrored else 'not in'} S]"] * (m > 0)
    return " + ".join(terms)


def memoriser(witness: MemoriserWitness, tail: Tail | None) -> tuple[str, dict[str, str]]:
    """The reason, and the witness's fields."""
    bias, penalty, points, _ = witness.rule
    values = show_point(witness.point)
    coin = f"b is a coin of bias {show_number(bias)}"
    law = f"z = (x, b), where x is uniform on {show(number(points))} points and {coin}"
    fields = {
        **values,
        "distribution": law if penalty else f"z = b, where {coin}",
        "loss": _loss(witness),
    }
    if penalty and witness.claim.stability == Stability.REMOVE:
        fields["after deleting a point"] = (
            "the same, with half the charge for an x that is not in the sample"
        )
    rule = "a memoriser with a coin" if penalty else "a constant rule whose loss is a coin"
    evaluator = witness.evaluator(_PRECISION)
    try:
        if tail is None:
            assertion = witness.claim.assertion
            evaluator.value(assertion)
            sides = is_numeric_comparison(assertion) and show_apart(
                *map(evaluator.value, assertion.args)
            )
            outcome = (
                f"makes the left side {sides[0]} and the right side {sides[1]}"
                if sides
                else "breaks it"
            )
            return f"{_at(values)}, {rule} {outcome}", fields
        level = evaluator.value(tail.level)
        failure = 1 - evaluator.probability(tail.good)[1]
    except Undefined as error:
        return f"{_at(values)}, {error}", fields
    allowed = show_value(level, 3)
    digits = next((d for d in range(3, 60) if round_down(failure, d) != round_down(level, d)), 3)
    fields["failure_probability"] = round_down(failure, digits)
    chance = (
        f"with probability at least {fields['failure_probability']}, "
        f"where the most allowed is {allowed}"
    )
    return f"{_at(values)}, {rule} breaks the bound {chance}", fields


def linear_loss(witness: LinearLossWitness) -> tuple[str, dict[str, str]]:
    claim, values = witness.claim, show_point(witness.point)
    algorithm = claim.algorithm or ""
    evaluator = evaluator_at(witness.point, _PRECISION)
    try:
        attained, claimed = show_apart(
            evaluator.value(ATTAINED[algorithm]), evaluator.value(claim.formula.args[1])
        )
    except Undefined as error:
        return f"{_at(values)}, {error}", values
    reason = (
        f"replacing one point moves the loss by {show(ATTAINED[algorithm])}, "
        f"which is {attained}, where the claim allows {claimed}"
    )
    return f"{_at(values)}, {reason}", {**values, "loss": LINEAR_LOSS[algorithm]}
