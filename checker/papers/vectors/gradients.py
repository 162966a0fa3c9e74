"""What `\\nabla F(w)` stands for, where F is built from the text's own functions."""

from __future__ import annotations

from checker.papers.meaning.elaborator import NoReading
from checker.prover.convexity.facts import GRADIENT
from checker.trusted.terms import (
    VECTOR,
    Function,
    Term,
    apply,
    body_at,
    call,
    number,
    summation,
    unused_variable,
)


def slope_of(function: Function) -> Function:
    return Function(GRADIENT + function.name, function.domain, VECTOR)


def _is_shift(vector: Term, w: Term) -> bool:
    moved = vector.op == "vector_sub" and vector.args[0] is w and w not in vector.args[1].free
    return vector is w or moved


def gradient(term: Term, w: Term) -> Term:
    varying = [arg for arg in term.args if w in arg.free]
    if term.op in ("add", "sub") and len(varying) == 1:
        part = gradient(varying[0], w)
        return -part if term.op == "sub" and varying[0] is term.args[1] else part
    if term.op in ("add", "sub", "neg"):
        return apply(f"vector_{term.op}", *(gradient(arg, w) for arg in term.args))
    if term.op in ("mul", "inner") and len(varying) == 1:
        other = term.args[term.args[0] is varying[0]]
        if term.op == "mul":
            return other * gradient(varying[0], w)
        if varying[0] is w:
            return other
    if term.op == "div" and varying == [term.args[0]]:
        return 1 / term.args[1] * gradient(term.args[0], w)
    if term.op == "sum":
        j = unused_variable(term.data, term)
        return summation(gradient(body_at(term, j), w), j, *term.args[:2])
    if term.op == "app" and varying == [w] and term.args[0] is w:
        return call(slope_of(term.data), *term.args)
    squared = term.op == "pow" and term.args[1] is number(2) and term.args[0].op == "norm"
    if squared and _is_shift(term.args[0].args[0], w):
        return 2 * term.args[0].args[0]
    raise NoReading("a gradient in it was not worked out")
