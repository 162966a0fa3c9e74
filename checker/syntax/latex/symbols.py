"""A letter with its font, accent, subscript and primes, and the plain name that it goes by."""

from __future__ import annotations

import re
from typing import NamedTuple

from checker.syntax.latex.tokens import Token, Tokens, flattened, spell

_SIGNS = {"+": "_plus_", "-": "_minus_", ",": "_", "*": "star", "'": "prime", "/": "_over_"}
_LABELS = {"*": "star", "\\star": "star", "+": "plus", "-": "minus", "\\dagger": "dagger"}
_LABELS |= {"\\circ": "circ", "\\max": "max", "\\min": "min"}


class Symbol(NamedTuple):
    letter: str
    font: str = ""
    accent: str = ""
    subscript: str = ""  # as `spell` gives it
    label: str = ""  # a superscript that is no power, such as a star
    primes: int = 0

    @property
    def name(self) -> str:
        lowered = "".join(_SIGNS.get(part, part) for part in self.subscript.split())
        lowered = re.sub(r"\W+", "_", re.sub(r"[\\{}]", "", lowered), flags=re.ASCII).strip("_")
        hatted = self[:3] == ("R", "", "hat")
        parts = ["Rhat"] if hatted else [self.letter, self.font, self.accent]
        return "_".join(filter(None, (*parts, lowered, self.label))) + "'" * self.primes

    @property
    def indices(self) -> frozenset[str]:
        """The letters that its value may vary with."""
        return frozenset((*self.subscript.split(), *self.label.split("_")))


def _label(script: Tokens) -> str:
    texts = [token.text for token in script]
    if len(script) == 1 and (script[0].kind in ("word", "letters") or texts[0] in _LABELS):
        return _LABELS.get(texts[0], texts[0])
    if (
        len(texts) > 2
        and texts[0] + texts[-1] == "()"
        and re.fullmatch(r"\w+", "".join(texts[1:-1]))
    ):
        return "_".join(["at", *texts[1:-1]])
    return ""


def take_symbol(tokens: Tokens, position: int) -> tuple[Symbol, Token | None, int]:
    """The symbol that starts here, the exponent among its scripts, and where they end."""
    head = tokens[position]
    symbol, exponent = Symbol(head.text, head.font, head.accent), None
    position += 1
    while position < len(tokens):
        sign = tokens[position].text
        if sign == "'" and exponent is None:
            symbol, position = symbol._replace(primes=symbol.primes + 1), position + 1
            continue
        if sign not in ("_", "^") or position + 1 == len(tokens):
            break
        script = tokens[position + 1]
        if sign == "_" and not symbol.subscript and script.inner:
            symbol = symbol._replace(subscript=spell(script.inner))
        elif sign == "_" or exponent is not None:
            break
        elif script.inner and all(token.text == "\\prime" for token in script.inner):
            symbol = symbol._replace(primes=symbol.primes + len(script.inner))
        elif (label := _label(script.inner)) and not symbol.label and head.text != "e":
            symbol = symbol._replace(label=label)
        else:
            exponent = script
        position += 2
    return symbol, exponent, position


def lone_symbol(tokens: Tokens) -> Symbol | None:
    """The symbol that these tokens are, if they are nothing else."""
    if not tokens or tokens[0].kind not in ("letter", "word"):
        return None
    symbol, exponent, end = take_symbol(tokens, 0)
    return symbol if exponent is None and end == len(tokens) else None


def letters_in(tokens: Tokens) -> set[str]:
    return {token.text for token in flattened(tokens) if token.kind == "letter"}
