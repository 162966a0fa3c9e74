"""Euler's number, which has the name of an ordinary variable."""

from __future__ import annotations

import functools

from checker.trusted.terms import Term, exp, make, variable

LETTER_E = variable("e")


def as_euler(term: Term) -> Term:
    """The term with `e^x` as exp(x), and any other `e` as exp(1)."""

    @functools.cache
    def rewritten(part: Term) -> Term:
        if LETTER_E not in part.free:
            return part
        if part is LETTER_E:
            return exp(1)
        if part.op == "pow" and part.args[0] is LETTER_E:
            return exp(rewritten(part.args[1]))
        return make(part.op, tuple(map(rewritten, part.args)), part.data)

    return rewritten(term)
