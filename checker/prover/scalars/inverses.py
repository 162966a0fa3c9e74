"""Solving an equation for a variable that occurs in it once, as x^1.7 = 3 gives x = 3^(10/17)."""

from __future__ import annotations

from checker.prover.polynomials import constant_value
from checker.trusted.terms import Term, exp, log, number, sqrt


def isolated(equation: Term, x: Term) -> Term | None:
    """A value of x that may solve the equation. Whoever uses it must check that it does."""
    side, value = sorted(equation.args, key=lambda arg: x not in arg.free)
    while side is not x:
        holding = [k for k, arg in enumerate(side.args) if x in arg.free]
        if len(holding) != 1 or x in value.free:
            return None
        undone = _undone(side, holding[0], value)
        if undone is None:
            return None
        side, value = side.args[holding[0]], undone
    return None if x in value.free else value


def _undone(term: Term, position: int, value: Term) -> Term | None:
    """What the argument at this position must be, for the term to have the value."""
    other, is_first = term.args[position - 1], position == 0
    match term.op:
        case "add":
            return _folded(value - other)
        case "sub":
            return _folded(value + other if is_first else other - value)
        case "mul":
            return value / other
        case "div":
            return _folded(value * other) if is_first else other / value
        case "neg":
            return -value
        case "exp":
            return log(value)
        case "log":
            return exp(value)
        case "log2":
            return number(2) ** value
        case "sqrt":
            return value**2
        case "pow" if is_first and other is number(2):
            return sqrt(value)
        case "pow":
            return value ** (1 / other) if is_first else log(value) / log(other)
    return None


def _folded(term: Term) -> Term:
    value = constant_value(term)
    return term if value is None else number(value)
