"""The pieces of LaTeX that are still to be read, each knowing the line that it came from.

pylatexenc parses LaTeX but does not expand it, and a macro may hold half of a formula (`\\be` for
`\\begin{equation}`), so no tree can be built until the macros are gone.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from checker.papers.sources.files import Source
from checker.papers.sources.markup import PIN_CLOSE, PIN_OPEN

_PIECE = re.compile(
    r"(?P<hidden>\\begin\{(?P<kind>comment|B?[vV]erbatim\*?|lstlisting|minted|filecontents\*?)\}"
    r".*?(?:\\end\{(?P=kind)\}|\Z)"
    r"|\\(?:lstinline|mintinline\{\w+\})\{[^}\n]*\}"
    r"|\\(?:verb\*?|lstinline)(?P<bar>[^\w\s\[])[^\n]*?(?P=bar)|\\(?:url|href)\{[^}\n]*\})"
    r"|%+[ \t]*(?i:boundcheck)[ \t]*:(?P<pin>[^\n]*)\n?|(?P<comment>%[^\n]*\n?[ \t]*)"
    rf"|{PIN_OPEN}[^{PIN_CLOSE}\n]*{PIN_CLOSE}"
    rf"|\\[A-Za-z@]+|\\[^\n]|#[1-9#]|[^\\{{}}\[\]%#\n{PIN_OPEN}]+|.",
    re.DOTALL,
)


class Piece(NamedTuple):
    text: str  # a command, a bracket, a parameter, a pin, or a run of other characters
    files: tuple[str, ...]  # its own, after those that include it
    line: int
    depth: int = 0  # how many macros deep

    @property
    def is_blank(self) -> bool:
        return self.text.isspace()

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"


def pieces_of(source: Source, within: tuple[str, ...] = ()) -> list[Piece]:
    files, row, found = (*within, source.name), 0, []
    for match in _PIECE.finditer(source.text):
        line = source.lines[min(row, len(source.lines) - 1)] if source.lines else row + 1
        if match["pin"] is not None:
            found.append(Piece(PIN_OPEN + match["pin"].strip() + PIN_CLOSE, files, line))
        elif not (match["hidden"] or match["comment"]):
            found.append(Piece(match[0], files, line))
        row += match[0].count("\n")
    return found


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


class Unclosed(Exception):
    """The text ends inside an argument."""


class Stream:
    def __init__(self) -> None:
        self._pending: list[Piece] = []  # the next piece is the last
        self.work = 0  # pieces handled, which bounds the time taken

    def __bool__(self) -> bool:
        return bool(self._pending)

    def push(self, pieces: list[Piece]) -> None:
        self._pending += reversed(pieces)
        self.work += len(pieces)

    def pop(self) -> Piece:
        if not self._pending:
            raise Unclosed
        return self._pending.pop()

    def peek(self) -> str:
        """The next text that is not blank."""
        ahead = (piece.text for piece in reversed(self._pending) if not piece.is_blank)
        return next(ahead, "").lstrip()

    def drop_macros(self) -> None:
        """Abandon the expansions under way."""
        while self._pending and self._pending[-1].depth:
            self._pending.pop()

    def drop_file(self, files: tuple[str, ...]) -> None:
        while self._pending and self._pending[-1].files[: len(files)] == files:
            self._pending.pop()

    def token(self) -> Piece:
        """The next command or character that is not blank."""
        while (piece := self.pop()).is_blank:
            pass
        if piece.text[0] in f"\\#{PIN_OPEN}":
            return piece
        text = piece.text.lstrip()
        if text[1:]:
            self._pending.append(piece._replace(text=text[1:]))
        return piece._replace(text=text[0])

    def take(self, character: str) -> bool:
        found = self.peek().startswith(character)
        if found:
            self.token()
        return found

    def argument(self) -> list[Piece]:
        first = self.token()
        return self.until("}") if first.text == "{" else [first]

    def optional(self, brackets: str = "[]") -> list[Piece] | None:
        if not self.take(brackets[0]):
            return None
        found = self.until(brackets[-1])
        while brackets == "()" and joined(found).count("(") > joined(found).count(")"):
            found += [found[-1]._replace(text=")"), *self.until(")")]
        return found

    def rest(self, after: str) -> list[Piece]:
        """All that follows a character, without the braces around it; nothing if it is absent."""
        if after not in joined(self._pending):
            return []
        self.until(after)
        return self.argument() if self.peek() == "{" else self._pending[::-1]

    def until(self, end: str) -> list[Piece]:
        """The pieces before the next `end` that is in no inner group; `end` itself is dropped."""
        found: list[Piece] = []
        depth = 0
        while self._pending:
            piece = self._pending.pop()
            if not depth and piece.text == end:
                return found
            if not depth and not piece.is_command and end in piece.text:
                before, _, after = piece.text.partition(end)
                self.push([piece._replace(text=after)] if after else [])
                return [*found, piece._replace(text=before)] if before else found
            depth += (piece.text == "{") - (piece.text == "}")
            found.append(piece)
        self.push(found)
        raise Unclosed
