"""Running a Lark grammar within the limits on input, with errors that a person can act on."""

from __future__ import annotations

import functools
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from checker import limits
from checker.errors import InputError
from checker.syntax.characters import remedy_for

if TYPE_CHECKING:
    from lark import Lark, Token, Tree, UnexpectedInput

FORMULA = Path(__file__).with_name("formula.lark")
_OPERANDS = {"NAME", "NUMBER", "LPAR"}
_SIGNS = {"=<": "<=", "=>": ">= or implies", "<>": "!=", "<=": "<=", ">=": ">="}
_WORDS = {"NAME": "a name", "NUMBER": "a number", "RELATION": "a comparison", "_IN": "'in'"}


@functools.cache
def _parser(files: tuple[Path, ...], start: str) -> Lark:
    from checker.syntax.parse_tables import parser_for

    grammar = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return parser_for(grammar, start, files[-1].with_name("__pycache__") / f"{start}.table")


def parse(text: str, start: str, *files: Path) -> Tree[Token]:
    from lark import UnexpectedInput

    parser = _parser((FORMULA, *files), start)
    try:
        return parser.parse(text)
    except UnexpectedInput as error:
        raise _explain(error, text, parser) from None


def _explain(error: UnexpectedInput, text: str, parser: Lark) -> InputError:
    token = getattr(error, "token", None)
    if token is None:
        character = text[error.pos_in_stream or 0]
        remedy = remedy_for(character)
        return InputError(f"{character!r} has no meaning here", remedy, error.line, error.column)
    accepted = getattr(error, "accepts", None) or getattr(error, "expected", set())
    if token.type == "$END":
        lines = text.rstrip().split("\n")
        remedy = f"go on with {_choices(accepted, parser)}"
        return InputError("the text ends too soon", remedy, len(lines), len(lines[-1]) + 1)
    remedy = f"expected {_choices(accepted, parser)}"
    before = text[: token.start_pos].rstrip()
    if before[-1:] + token[:1] in _SIGNS:
        remedy = f"write {_SIGNS[before[-1] + token[0]]}"
    elif token[:1].isnumeric() and not token.isascii():
        remedy = remedy_for(token[0])
    elif token.type == "NUMBER" and before[-1:].isdigit():
        remedy = "write a number without spaces, and put a sign between two numbers"
    elif token.type in _OPERANDS and "STAR" in accepted:
        product = "write * in a product, and brackets around a denominator, exponent or argument"
        remedy = f"{product}; otherwise {remedy}"
    return InputError(f"{str(token)[:40]!r} is out of place", remedy, error.line, error.column)


def _choices(accepted: set[str], parser: Lark) -> str:
    if accepted >= _OPERANDS:
        return "a number, a name or a bracket"
    words = []
    for name in sorted(accepted - {"$END", "SUPERSCRIPT"}):
        spelling = parser.get_terminal(name).pattern.value
        if name in _WORDS or name == "STRING":
            words.append(_WORDS.get(name, "a quoted text"))
        elif spelling.isalpha() or spelling in ")],:" or len(accepted) < 6:
            words.append(repr(spelling))
    words = [word for word in words if word not in ("'and'", "'or'", "'implies'", "'if'")]
    return ", ".join(["an operator"] * ("STAR" in accepted) + words) or "the end of the text"


def check_size(text: str) -> None:
    """Refuse a formula that is too long or too deeply bracketed, before any parser sees it."""
    if len(text) > limits.FORMULA_CHARACTERS:
        cause = f"the formula has more than {limits.FORMULA_CHARACTERS} characters"
        raise InputError(cause, "split it into several statements", 1, 1)
    depth = 0
    for position, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth > limits.NESTING:
            cause = f"brackets are nested more than {limits.NESTING} deep"
            raise InputError.at(cause, "name the inner parts in assumptions", text, position)


def exact_decimal(text: str) -> Fraction:
    """The value of a literal such as 0.05 or 1e-30."""
    mantissa, _, exponent = text.lower().partition("e")
    if len(mantissa) > limits.DIGITS:
        raise InputError(f"a number has more than {limits.DIGITS} digits", "round it")
    if len(exponent) > 8 or abs(int(exponent or 0)) > limits.EXPONENT:
        cause = f"the exponent of {text[:40]} is beyond {limits.EXPONENT}"
        raise InputError(cause, f"write it as {mantissa[:40]}*10^({exponent[:40]})")
    return Fraction(Decimal(text))


def check_exponents(text: str) -> None:
    """No one means half of x^1 by `x^1/2`."""
    if root := re.search(r"(?:\^|\*\*)([-−]?1/[\w(\\])", text):
        cause = "only the 1 is in the exponent here, but a fraction may be meant"
        remedy = "put brackets around the exponent, as in x^(1/2), or braces in LaTeX"
        raise InputError.at(cause, remedy, text, root.start(1))
