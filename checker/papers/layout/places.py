"""Stretches of a document's text, and where they stand in its files."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from checker.results import Result, TheoremPart, Verdict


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
    passage: TheoremPart | None = None

    def result(self, verdict: Verdict, reason: str, read_as: str | None = None) -> Result:
        return self.placed(Result(verdict=verdict, read_as=read_as or self.text, reason=reason))

    def placed(self, result: Result) -> Result:
        within = None
        if self.passage:
            theorem, is_proof = self.passage
            within = theorem.caption
            if is_proof and theorem.is_stated:
                within = f"proof of {within}"
        result = replace(result, file=self.file, line=self.line, end_line=self.end_line)
        return replace(result, within=within, _passage=self.passage)
