"""LaTeX formulas, read as papers mean them. What papers do not agree on is refused."""

from __future__ import annotations

import re

from checker.errors import InputError
from checker.syntax.latex.cursor import Unreadable
from checker.syntax.latex.notation import Notation
from checker.syntax.latex.operators import NAMED
from checker.syntax.latex.plain_habits import repairs
from checker.syntax.latex.readings import read_tokens
from checker.syntax.latex.scanner import tokenise
from checker.syntax.latex.tokens import Token, Tokens, nesting, outermost, split
from checker.syntax.vocabulary import Vocabulary
from checker.trusted.terms import Term

__all__ = ["read_latex"]

_DELIMITER = re.compile(r"\\\\|\\\$|(\$|\\[()\[\]])")
_LAYOUT = ("&", "\\\\", "\\quad")


def read_latex(text: str, words: Vocabulary) -> list[Term]:
    """The formulas between the top-level commas of the text, with or without `$` around them."""
    places = list(range(len(text) + 1))  # where each character stood before the repairs
    try:
        meant = _without_delimiters(text)
        for start, end, spelling in reversed(repairs(meant)):
            meant = meant[:start] + spelling + meant[end:]
            places[start:end] = [start] * len(spelling)
        tokens = _statement(tokenise(meant))
        return [_formula(part, words, len(meant)) for part in split(tokens, ",")]
    except Unreadable as error:
        offset = places[min(error.offset, len(places) - 1)]
        raise InputError.at(error.cause, error.remedy, text, offset) from None


def _without_delimiters(text: str) -> str:
    """Blanks take their place, so that columns stay as they are."""
    if comment := re.search(r"(?<=\d)\s*%", text):
        raise Unreadable("% starts a comment in LaTeX", "write \\% for per cent", comment.end() - 1)
    if len(re.findall(r"(?<!\\)\$", text)) % 2:
        remedy = "add the other $; in a shell use single quotes, since double ones lose a $x"
        raise Unreadable("a $ is never closed", remedy, text.rindex("$"))
    if apart := re.search(r"[^$\s]\s*\$\s+\$[^$]", text):
        raise Unreadable("two formulas stand side by side", "put a comma between", apart.end() - 2)
    return _DELIMITER.sub(lambda match: " " * len(match[0]) if match[1] else match[0], text)


def _statement(tokens: list[Token]) -> list[Token]:
    """The tokens without the layout of a display, or the stop that ends its sentence."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        ended = before.kind != "sign" or nesting(before) < 0
        begins = after.kind != "sign" or nesting(after) > 0 or after.text in NAMED
        if (
            token.text in ("\\\\", "\\quad")
            and ended
            and begins
            and "prose" not in (before.kind, after.kind)
        ):
            cause = "this may be a product, or the start of another formula"
            raise Unreadable(cause, "put \\cdot or a comma here", token.start)
    tokens = [token for token in tokens if token.text not in _LAYOUT]
    if tokens and tokens[-1].text in (".", ",", ";"):
        tokens.pop()
    for position, token in outermost(tokens):
        if token.text == "," and 0 < position < len(tokens) - 1:
            _check_comma(tokens[position - 1], tokens[position + 1])
    return tokens


def _check_comma(before: Token, after: Token) -> None:
    numbers = before.kind == after.kind == "number" and before.end + 1 == after.start
    if numbers and re.fullmatch(r"[1-9]\d{0,2},\d{3}(\.\d+)?", f"{before.text},{after.text}"):
        cause = f"this may be {before.text}{after.text}, or {before.text} and then {after.text}"
        raise Unreadable(
            cause, f"write {before.text}{after.text}, or put a space after the comma", before.end
        )


def _formula(tokens: Tokens, words: Vocabulary, end: int) -> Term:
    if not tokens:
        raise Unreadable("a formula is missing", "write one, or remove the comma", end)
    return read_tokens(tokens, Notation(words))
