"""The tokens of a LaTeX formula, and ways to walk over them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from checker.syntax.latex import signs


class Token(NamedTuple):
    # number, letter, word (an upright name), letters (a word in italics), prose, group or sign
    kind: str
    text: str
    start: int
    end: int
    gap: int = 0  # before it: 1 for a space that the author chose to type, 2 for one that is set
    inner: tuple[Token, ...] = ()
    font: str = ""
    accent: str = ""


Tokens: TypeAlias = Sequence[Token]


def flattened(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from flattened(token.inner)


def spell(tokens: Tokens) -> str:
    """One spelling for all ways to type the same thing, with a space between tokens."""
    return " ".join(
        f"{{ {spell(token.inner)} }}"
        if token.kind == "group"
        else ".".join(filter(None, (token.text, token.font, token.accent)))
        for token in tokens
    )


def closing(tokens: Tokens, opening: int) -> int | None:
    """Where the bracket at `opening` ends, whatever the shape of the one that ends it."""
    depth = 0
    for position in range(opening, len(tokens)):
        depth += nesting(tokens[position])
        if not depth:
            return position
    return None


def nesting(token: Token) -> int:
    return (token.text in signs.BRACKETS) - (token.text in signs.CLOSERS)


def outermost(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """The tokens that are in no bracket, with their positions."""
    depth = 0
    for position, token in enumerate(tokens):
        if not depth and not nesting(token):
            yield position, token
        depth = max(0, depth + nesting(token))


def split(tokens: Tokens, separator: str) -> list[Tokens]:
    cuts = [position for position, token in outermost(tokens) if token.text == separator]
    return [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
