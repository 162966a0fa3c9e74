"""The tests by which a macro looks at its own arguments, such as `\\IfNoValueTF` or `\\@ifstar`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from checker.papers.sources.stream import Piece, Stream, joined

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"

# It takes its arguments from the stream and gives the branch, or None if only TeX could tell.
Chooser: TypeAlias = Callable[[Stream], list[Piece] | None]


def _on_argument(holds: Callable[[str], bool], branches: str, stream: Stream) -> list[Piece]:
    wanted = "T" if holds(joined(stream.argument()).strip()) else "F"
    return {branch: stream.argument() for branch in branches}.get(wanted, [])


def _on_star(stream: Stream) -> list[Piece]:
    starred, plain = stream.argument(), stream.argument()
    return starred if stream.take("*") else plain


def _on_next(stream: Stream) -> list[Piece]:
    character, present, absent = stream.token().text, stream.argument(), stream.argument()
    return present if stream.peek().startswith(character) else absent


def _if_then_else(stream: Stream) -> list[Piece] | None:
    if stream.peek() != "{":
        return None
    test = stream.argument()
    empty = re.fullmatch(r"\\equal\{(.*)\}\{\}|\\isempty\{(.*)\}", joined(test).strip())
    if empty is None:
        stream.push(
            [p for end in test[:1] for p in (end._replace(text="{"), *test, end._replace(text="}"))]
        )
        return None
    when_empty, otherwise = stream.argument(), stream.argument()
    return otherwise if empty[1] or empty[2] else when_empty


def _first_of(count: int, stream: Stream) -> list[Piece]:
    first, *_ = [stream.argument() for _ in range(count)]
    return first


_TESTS: dict[str, Callable[[str], bool]] = {
    "Boolean": lambda text: text == TRUE,
    "NoValue": lambda text: text == NO_VALUE,
    "Value": lambda text: text != NO_VALUE,
    "Blank": lambda text: not text,
}
CHOOSERS: dict[str, Chooser] = {
    **{
        f"\\If{name}{branches}": partial(_on_argument, holds, branches)
        for name, holds in _TESTS.items()
        for branches in ("TF", "T", "F")
    },
    **dict.fromkeys(("\\ifblank", "\\ifstrempty"), partial(_on_argument, _TESTS["Blank"], "TF")),
    "\\@ifstar": _on_star,
    "\\@ifnextchar": _on_next,
    "\\ifthenelse": _if_then_else,
    "\\mathchoice": partial(_first_of, 4),
    "\\texorpdfstring": partial(_first_of, 2),
}
