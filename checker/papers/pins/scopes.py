"""The pins of one document, in its comments or in a file, and how long each lasts."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.errors import InputError
from checker.papers.layout import Document, Formula, Site, Span
from checker.papers.pins.commands import Pinned, applied, names_in
from checker.papers.pins.pin_files import FilePin
from checker.papers.pins.references import References
from checker.papers.sources.expansion import SourcePlace
from checker.results import Result, Verdict


class Pin(NamedTuple):
    offset: int  # in the document; no two pins have the same
    place: SourcePlace  # where it is written
    text: str
    named: Span | None = None  # the part of the document that a file of pins gives it
    names: frozenset[str] = frozenset()  # those that it assumes something of

    @property
    def word(self) -> str:
        return "".join(self.text.split()[:1]).lower()

    @property
    def rest(self) -> str:
        return "".join(self.text.split(maxsplit=1)[1:]).strip()

    def error(self, error: InputError) -> tuple[int, Result]:
        site = Site(*self.place, self.place.line, f"boundcheck: {self.text[:200]}")
        return self.offset, site.result(Verdict.INVALID, str(error))


class Pins:
    def __init__(self, document: Document, from_file: Sequence[FilePin] = ()) -> None:
        self.document, self.references = document, References(document)
        self.pins: list[Pin] = []
        self.broken: list[tuple[int, Result]] = []
        self._places = {offset: place for offset, place, _ in document.expanded.pins}
        self._starts, self._states = [-1], [Pinned()]
        written = [*(Pin(*comment) for comment in document.expanded.pins), *self._placed(from_file)]
        for pin in sorted(written, key=lambda pin: (self._start(pin), pin.offset)):
            try:
                self._apply(pin)
            except InputError as error:
                self.broken.append(pin.error(error))

    def at(self, offset: int) -> Pinned:
        """Assumptions and definitions end with their section. The rest last until replaced."""
        state = self._states[bisect_right(self._starts, offset) - 1]
        return replace(
            state,
            assumptions=tuple(x for x in state.assumptions if self._governs(x[0], offset)),
            suppositions=tuple(x for x in state.suppositions if self._governs(x[0], offset)),
            definitions=tuple(x for x in state.definitions if self._governs(x[0], offset)),
        )

    def where(self, offset: int, seen_from: int) -> str:
        """`line 12` for the pin at this offset, with its file if that is another."""
        file, line = self._places.get(offset) or self.document.place(offset)
        return f"line {line}" if file == self.document.place(seen_from).file else f"{file}:{line}"

    def formula_around(self, pin: Pin) -> Formula | None:
        """The formula that a comment is in, or whose line it ends; or that holds a named line."""
        document = self.document
        if pin.named is not None:
            return document.formula_at(pin.named.start)
        position = bisect_left(document.formulas, pin.offset, key=lambda formula: formula.start)
        earlier = document.formulas[position - 1] if position else None
        if earlier and re.fullmatch(r"[ \t.,;]*", document.text[earlier.end : pin.offset]):
            return earlier
        return None

    def _start(self, pin: Pin) -> int:
        formula = self.formula_around(pin)
        if formula:
            return formula.start
        return pin.named.start if pin.named else pin.offset

    def _apply(self, pin: Pin) -> None:
        start = self._start(pin)
        rest = pin.rest if pin.word == "by" else self.document.expanded.with_macros(pin.rest)
        state = applied(self.at(start), pin.word, rest, pin.offset)
        new = [p for at, p in state.assumptions if at == pin.offset]
        if pin.word != "ignore" or not rest:
            self.pins.append(pin._replace(names=names_in(*new)))
        self._starts.append(start)
        self._states.append(state)

    def _governs(self, earlier: int, offset: int) -> bool:
        """Whether a place is in the same section as the offset, or before the first section."""
        headings = self.document.headings
        return bisect_right(headings, earlier) in (0, bisect_right(headings, offset))

    def _placed(self, from_file: Sequence[FilePin]) -> Iterator[Pin]:
        for given in from_file:
            try:
                span = self.references.find(given.place, self._file_of(given))
            except InputError as error:
                self.broken.append((0, given.error(error)))
                continue
            if span is not None:
                offset = span.start
                while offset in self._places:
                    offset += 1
                self._places[offset] = given.written_at
                yield Pin(offset, given.written_at, given.text, span)

    def _file_of(self, given: FilePin) -> str:
        if given.file is None:
            return self.document.expanded.file
        files = [file for file in self.references.lines if given.names(file)]
        if len(files) != 1:
            cause = f"{'more than one' if files else 'no'} file of the document is {given.file}"
            raise InputError(cause, "write the name as the results show it")
        return files[0]
