"""Finite models in words. Points are letters, and samples are words."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from checker.prover.counterexamples import descriptions
from checker.prover.goal_forms import is_numeric_comparison
from checker.prover.step_reports import readable
from checker.trusted.evaluation import Undefined
from checker.trusted.intervals.arithmetic import Imprecise
from checker.trusted.terms import (
    Function,
    Term,
    body_at,
    functions_in,
    show,
    show_number,
    unused_variable,
)
from checker.trusted.witnesses.models import (
    FiniteLaw,
    FiniteSample,
    Model,
    ModelEvaluator,
    ModelWitness,
)

_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def _shown(value: Any) -> str:
    if isinstance(value, FiniteSample):
        if all(type(z) is int for z in value.points):
            return "".join(map(_shown, value.points)) or "()"
        return f"({', '.join(map(_shown, value.points))})"
    if isinstance(value, FiniteLaw):
        return ", ".join(f"{_shown(z)}: {show_number(p)}" for z, p in value.outcomes)
    if isinstance(value, bool):
        return str(value).lower()
    return show_number(value) if isinstance(value, Fraction) else _LETTERS[value]


def _table(model: Model, function: Function) -> str:
    """Every value that the function takes: its table, and what it is elsewhere."""
    default = model.default(function.result)
    table = model.tables.get(function, {})
    entries = [
        f"({', '.join(map(_shown, key))}) = {_shown(value)}"
        for key, value in table.items()
        if value != default
    ]
    return "; ".join(
        [*sorted(entries), f"{_shown(default)} {'elsewhere' if entries else 'everywhere'}"]
    )


def show_model(witness: ModelWitness) -> dict[str, str]:
    model = witness.model
    shown = {sort.name: f"{{{', '.join(_LETTERS[:size])}}}" for sort, size in model.sizes.items()}
    shown |= {x.name: _shown(value) for x, value in model.values.items()}
    return shown | {f.name: _table(model, f) for f in functions_in(witness.statement.term)}


def explain(witness: ModelWitness) -> str:
    """The place in the model at which the goal fails, with both sides evaluated."""

    def failure(p: Term, at: ModelEvaluator, place: list[str]) -> str:
        if p.op == "all":
            x = unused_variable(p.data, p, *at.point)
            body = body_at(p, x)
            value = next(v for v in at.range_of(x, body) if not at.at(x, v).holds(body))
            return failure(body, at.at(x, value), [*place, _shown(value)])
        if p.op in ("implies", "and"):
            return failure(
                next(q for q in p.args[p.op == "implies" :] if not at.holds(q)), at, place
            )
        where = f" at ({', '.join(place)})" if place else ""
        if not is_numeric_comparison(p):
            return f"it is false{where}"
        left, right = descriptions.show_apart(*map(at.value, p.args))
        return f"the left side{where} is {left}, and the right side is {right}"

    at = ModelEvaluator(witness.model, witness.model.values, 256)
    try:
        at.value(witness.statement.term)
        return f"in a finite model, {failure(witness.statement.goal, at, [])}"
    except Undefined as error:
        return f"in a finite model, {show(readable(error.term)[0])} has no value: {error.cause}"
    except Imprecise:
        return "it fails in a finite model"
