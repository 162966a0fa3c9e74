"""Stretches of a document's text, and where they stand in its files."""

from __future__ import annotations

from typing import NamedTuple

from checker.results import Result, Verdict


class Span(NamedTuple):
    """Offsets into the text of a document, once its macros are expanded."""

    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


class Site(NamedTuple):
    """Where a statement stands, and how it is written there."""

    file: str
    line: int
    end_line: int
    text: str

    def result(self, verdict: Verdict, reason: str, read_as: str | None = None) -> Result:
        return Result(
            verdict=verdict,
            read_as=read_as or self.text,
            reason=reason,
            file=self.file,
            line=self.line,
            end_line=self.end_line,
        )
