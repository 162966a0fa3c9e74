"""Sums and products over an index: their limits, and where their terms end."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.syntax.latex.cursor import Unreadable
from checker.syntax.latex.symbols import lone_symbol
from checker.syntax.latex.tokens import Token, Tokens, closing, spell, split
from checker.trusted.terms import (
    BINDERS,
    INTEGER,
    ONE,
    Term,
    apply,
    bind,
    show,
    subterms,
    summation,
    variable,
)

if TYPE_CHECKING:
    from checker.syntax.latex.parser import Parser


def _range(parser: Parser) -> tuple[Tokens, Term, Term]:
    """The index and the limits, from `_{i=1}^n`, `_{1 \\le i \\le n}` or `_{i \\in [n]}`."""
    below = parser.script("_")
    above = parser.script("^")
    below = below or parser.script("_")
    if below is not None:
        equals, between, within = (split(below.inner, s) for s in ("=", "\\le", "\\in"))
        if above and len(equals) == 2:
            return equals[0], parser.read(below, equals[1]), parser.read(above)
        if not above and len(between) == 3:
            return between[1], parser.read(below, between[0]), parser.read(below, between[2])
        if not above and len(within) == 2 and re.fullmatch(r"\[ \S+ \]", spell(within[1])):
            return within[0], ONE, parser.read(below, within[1])
    raise InputError("the limits of the sum are not given", "write \\sum_{i=1}^n")


def sum_or_product(parser: Parser, head: Token) -> Term:
    written, first, last = _range(parser)
    symbol = lone_symbol(written)
    if symbol is None:
        raise Unreadable("the index of the sum is not one symbol", "write i=1", head.start)
    index, outer = variable(symbol.name, INTEGER), parser.bound
    parser.bound = {**outer, symbol.name: index}
    start = parser.position
    body = parser.product()
    body, after = _without_what_follows(body, index, parser.tokens[start : parser.position], head)
    parser.bound = outer
    parser.ended.add(index)
    lo, hi = parser.notation.limit(first), parser.notation.limit(last)
    if head.text == "\\prod":
        return after(bind("prod", index, lo, hi, body))
    return after(summation(body, index, lo, hi))


def _without_what_follows(
    body: Term, index: Term, written: Tokens, head: Token
) -> tuple[Term, Callable[[Term], Term]]:
    """The body of a sum or a product, and what is then done to the whole.

    `\\prod_i a_i \\prod_i b_i` is two products. In `\\prod_i a_i x`, the x may be taken n times.
    """
    is_fraction = written[0].text == "\\frac" and len(written) == 3
    is_one_factor = is_fraction or len(written) == 1 or closing(written, 0) == len(written) - 1
    if is_one_factor or body.op not in ("mul", "div"):
        return body, lambda whole: whole
    first, last = body.args
    if index in first.free and index not in last.free:
        if any(part.op in BINDERS for part in subterms(last)):
            return first, lambda whole: apply(body.op, whole, last)
        if head.text == "\\prod":
            cause = f"{show(last)[:60]} may be inside the product, or after it"
            remedy = "put what is inside in brackets, and any other factor in front"
            raise Unreadable(cause, remedy, head.start)
    return body, lambda whole: whole
