"""What a symbol with its scripts stands for: a variable, a risk, or an entry of a sequence."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.syntax import sequences
from checker.syntax.latex import operators, signs
from checker.syntax.latex.cursor import Unreadable
from checker.syntax.latex.symbols import Symbol, lone_symbol, take_symbol
from checker.syntax.latex.tokens import Token, split
from checker.trusted.statements.symbols import GAP
from checker.trusted.terms import (
    Term,
    exp,
)

if TYPE_CHECKING:
    from checker.syntax.latex.parser import Parser


def symbol_value(parser: Parser) -> Term:
    head = parser.peek()
    symbol, exponent, parser.position = take_symbol(parser.tokens, parser.position)
    name = symbol.name
    if name in parser.bound:
        return parser.raised(parser.bound[name], exponent or parser.script("^"))
    if entry := _entry_of_sequence(parser, head, symbol):
        return parser.raised(entry, exponent)
    if not symbol.indices.isdisjoint(parser.bound) and not parser.notation.is_constant(symbol):
        cause = f"{name} varies with the index of the sum, and its values are not known"
        raise Unreadable(cause, "write them out", head.start)
    is_base = exponent is not None and "e" not in parser.notation.words.names
    if name == "e" and (is_base or head.kind == "word"):
        return exp(parser.read(exponent) if exponent else 1)
    opens = parser.peek().text in ("(", "[", "\\{") and exponent is None
    if function := parser.notation.function(symbol, opens):
        return operators.applied(parser, function, symbol.subscript, exponent)
    if symbol.font == "bb":
        name = "an indicator" if symbol.letter == "Ind" else f"\\mathbb{{{symbol.letter}}}"
        cause = f"{name} is not a number"
        raise Unreadable(cause, "only a claim about the gap may hold Pr or E", head.start)
    if parser.peek().text in ("(", "["):
        start, argument = parser.position, parser.bracketed()
        if (value := parser.notation.quantity(symbol, argument.inner)) is not None:
            if exponent is not None:
                raise InputError(f"the superscript of {name} may be no power", "use brackets")
            return parser.raised(value, parser.script("^"))
        parser.position = start
        _check_product(parser, head, symbol, argument)
    risk = parser.notation.quantity(symbol, None)
    if risk is not None and exponent is not None:
        _check_power_of_risk(parser, risk, exponent)
    return parser.raised(risk or parser.notation.variable(symbol), exponent)


def _check_power_of_risk(parser: Parser, risk: Term, exponent: Token) -> None:
    """`R^\\gamma_{emp}` is a margin risk and `R^{01}` an error rate, but `G^p` is a moment."""
    power = parser.read(exponent)
    moment = risk is GAP and all(len(x.name) == 1 for x in power.free)
    if power.op != "num" and not moment:
        cause = f"the superscript of {risk.name} may be a label, or a power"
        remedy = "for another loss, leave it off and give that loss's own beta and range"
        raise Unreadable(cause, f"{remedy}; for a power write |R|^p", exponent.start)


def _entry_of_sequence(parser: Parser, head: Token, symbol: Symbol) -> Term | None:
    if not parser.notation.words.has_sequences or not (symbol.subscript or symbol.label):
        return None
    words = parser.notation.words.binding(*parser.bound.values())
    if re.fullmatch("[a-z]{2,}", symbol.subscript) and symbol.subscript not in signs.GREEK:
        return None  # an upright word
    entry = sequences.subscripted(symbol.name, words)
    if entry is not None and not re.fullmatch(r"(\w[\w ,+-]*)?", symbol.subscript):
        cause = f"the subscript of {symbol.letter} is not a sum of numbers and indices"
        remedy = f"declare it with --sequence, and write {symbol.letter}(...)"
        raise Unreadable(cause, remedy, head.start)
    if entry is not None and parser.peek().text in ("(", "["):
        start = parser.position
        _check_product(parser, head, symbol, parser.bracketed())
        parser.position = start
    return entry


def _check_product(parser: Parser, head: Token, symbol: Symbol, bracket: Token) -> None:
    """`n(2\\beta + 1)` is a product, but `f(x + 1)` and `\\beta(n)` need not be."""
    inner, name = bracket.inner, symbol.name
    alone = len(inner) <= 1 or lone_symbol(inner) or len(split(inner, ",")) > 1
    if symbol.letter in ("O", "o", "Omega", "Theta"):
        cause = f"{name}(...) hides a constant, unless it is the product {name}*(...)"
        raise Unreadable(
            cause, "state the constant; only if it is a product, write \\cdot", head.start
        )
    if head.kind == "word":
        raise Unreadable(f"{name} is not a known function", "write out its value", head.start)
    if alone or parser.notation.is_function(symbol):
        cause = f"{name}(...) may be a function that is not known, or the product {name}*(...)"
        remedy = "if it is a product write \\cdot, and otherwise write out its value"
        raise Unreadable(cause, remedy, head.start)
