"""The words and brackets of plain text as people type it, before it has its stars."""

from __future__ import annotations

import re
from typing import NamedTuple

from checker.errors import InputError
from checker.syntax.vocabulary import spelled

KEYWORDS = frozenset({"and", "or", "not", "implies", "if", "else", "for", "all", "in", "exists"})
CLOSING = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖", "⟨": "⟩"}

_GREEK = "[Α-ΡΤ-Ωα-ωµℓ]"
_ACCENTS = {"\u0302": "_hat", "\u0303": "_tilde", "\u0304": "_bar", "\u0305": "_bar"}
_NAME = (
    rf"(?P<letters>[A-Za-z][A-Za-z0-9]*|{_GREEK})(?P<accent>[\u0302-\u0305]?)(?P<early>'*)"
    rf"(?P<lowered>(?:[₀-₉]+|_[A-Za-z0-9]+|_{_GREEK}|_\{{[\w ,+-]+\}}|_\([\w ,+-]+\))*)(?P<late>'*)"
)
_LEXEME = re.compile(
    r"(?P<space>\s+)|(?:np|numpy|math)\.(?=[a-z])"
    r"|(?P<number>[1-9][0-9]{0,2}(?:[_ \u00a0\u2009\u202f][0-9]{3})+(?![0-9])(?:\.[0-9]+)?"
    r"|(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<name>{_NAME})|(?P<raised>⁻?[⁰¹²³⁴-⁹]+)"
    r"|(?P<sign><=|>=|==|!=|:=|\*\*|\.\.\.?|.)",
    re.DOTALL,
)


class Lexeme(NamedTuple):
    kind: str  # number, name, raised, sign, or group, whose text is its opening bracket
    text: str
    start: int
    spaced: bool = False  # whether a space comes before it
    inner: tuple[Lexeme, ...] = ()

    @property
    def is_operand(self) -> bool:
        return self.kind != "sign" or self.text in ("%", "!")


def _name(match: re.Match[str]) -> str:
    """As LaTeX names it: x̄ is x_bar, and x_{t+1} is x_t_plus_1."""
    head = spelled(match["letters"]) + _ACCENTS.get(match["accent"], "")
    lowered = match["lowered"].replace("+", "_plus_").replace("-", "_minus_")
    parts = re.findall(r"[₀-₉]+|[^\W_₀-₉]+", lowered)
    subscript = "".join("_" + spelled(part).lstrip("_") for part in parts)
    if match["accent"] and head == "R_hat":
        head = "Rhat"
    return head + subscript + match["early"] + match["late"]


def _flat(text: str) -> list[Lexeme]:
    found, spaced = [], False
    for match in _LEXEME.finditer(text):
        if match["name"]:
            kind, word = "sign" if match[0] in KEYWORDS else "name", _name(match)
        elif match["number"]:
            kind, word = "number", re.sub(r"[\s_]", "", match[0]).replace("−", "-")
        elif match["raised"] or match["sign"]:
            kind, word = "raised" if match["raised"] else "sign", match[0]
        else:
            spaced = spaced or bool(match["space"])
            continue
        found.append(Lexeme(kind, word, match.start(), spaced))
        spaced = False
    return found


def lexemes(text: str) -> list[Lexeme]:
    """The text, with each pair of brackets as a group."""
    levels: list[list[Lexeme]] = [[]]
    opened: list[Lexeme] = []
    for lexeme in _flat(text):
        closes = bool(opened) and lexeme.text == CLOSING[opened[-1].text]
        if closes and lexeme.text in CLOSING:  # a bar closes only after an operand
            closes = bool(levels[-1]) and levels[-1][-1].is_operand
        if closes:
            inner = tuple(levels.pop())
            levels[-1].append(opened.pop()._replace(kind="group", inner=inner))
        elif lexeme.text in CLOSING:
            opened.append(lexeme)
            levels.append([])
        else:
            levels[-1].append(lexeme)
    if opened:
        last = opened[-1]
        remedy = f"put the {CLOSING[last.text]} where it ends"
        raise InputError.at(f"{last.text} is never closed", remedy, text, last.start)
    return levels[0]


def names_in(text: str) -> set[str]:
    """The names that a text has as numbers, and not only before a bracket."""
    matches = (match for match in _LEXEME.finditer(text) if match["name"])
    return {_name(match) for match in matches if not text.startswith("(", match.end())}
