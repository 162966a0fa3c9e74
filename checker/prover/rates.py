"""Statements with O(...), which is C times its argument for some absolute constant C."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from checker.errors import InputError
from checker.prover import inequality, schedule
from checker.results import Result, Verdict
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import (
    Lambda,
    Term,
    between,
    conjunction,
    number,
    show,
    substitute,
    variable,
)
from checker.workers import clock

CONSTANTS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10**4, 10**5, 10**6)
_ATTEMPTS = 3
_NO_CONSTANT = "no constant was found with which it is proved, and that does not refute the rate"


def with_constant(formula: Term, constant: Term) -> Term:
    f = variable("f")
    return substitute(formula, {}, {BIG_O: Lambda((f,), constant * f)})


def _explicit(goal: Term, constant: int) -> Term:
    """f = g + O(h) says that f lies within C*h of g, on either side."""
    if goal.op == "and":
        return conjunction(_explicit(part, constant) for part in goal.args)
    above, below = (with_constant(goal, number(c)) for c in (constant, -constant))
    if goal.op == "eq" and BIG_O in goal.args[1].free and BIG_O not in goal.args[0].free:
        return between(below.args[1], goal.args[0], above.args[1])
    return above


def decide(statement: Statement, certify: bool, steps: Sequence[Term] = ()) -> Result:
    """With the least constant that can be proved. Failing for each one refutes nothing."""
    if any(BIG_O in p.free for p in (*statement.assumptions, *steps)):
        remedy = "give its constant a name or a value: only the statement itself may hold O(...)"
        raise InputError("an assumption or a step hides a constant", remedy, 1, 1)
    if BIG_O not in statement.goal.free:
        return inequality.decide(statement, certify, steps)
    notes: tuple[str, ...] = ()
    failed: list[int] = []
    for constant in CONSTANTS:
        # A constant that was too tight to prove is followed by one with room to spare.
        if len(failed) == _ATTEMPTS or (failed and constant < 3 * failed[-1]):
            continue
        explicit = statement._replace(goal=_explicit(statement.goal, constant))
        result = Result(verdict=Verdict.UNDECIDED, read_as=str(statement))
        with suppress(clock.OutOfTime), schedule.ONE_CONSTANT.limit():
            result = inequality.decide(explicit, certify, steps)
        if result.verdict == Verdict.PROVED:
            region = ", ".join(map(show, statement.assumptions)) or "all values"
            note = f"O(...) is proved with the constant {constant}, for {region}"
            return replace(result, notes=(note, *result.notes), _constant=str(constant))
        if result.verdict == Verdict.CONTRADICTORY:
            return result
        if result.verdict == Verdict.UNDECIDED:
            failed.append(constant)
        elif result.verdict == Verdict.UNDEFINED and BIG_O not in defined(statement.goal).free:
            return result  # no other constant would give it a value
        else:
            notes = (f"the constant {constant} fails: {result.reason}",)
    return Result(
        verdict=Verdict.UNDECIDED, read_as=str(statement), reason=_NO_CONSTANT, notes=notes
    )
