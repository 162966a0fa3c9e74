"""The part of a document that a pin names: a line, a label, a printed number or a theorem."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from checker.errors import InputError
from checker.papers.layout import Document, Span
from checker.papers.layout.headings import kind_of
from checker.papers.pins.pin_files import PLACE


class References:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def lines(self) -> dict[str, dict[int, Span]]:
        """The text that each line of each file became."""
        expanded = self._document.expanded
        found: dict[str, dict[int, Span]] = defaultdict(dict)
        ends = [*expanded.starts[1:], len(expanded.text)]
        for (file, line), start, end in zip(expanded.places, expanded.starts, ends, strict=False):
            known = found[file].get(line)
            if known is None or known.end == start:
                found[file][line] = Span(known.start if known else start, end)
        return dict(found)

    def find(self, place: str, file: str) -> Span | None:
        """None if the words are no place at all. A line is one of this file."""
        match = re.fullmatch(PLACE, place)
        if match is None:
            return None
        if match["line"]:
            return self._line(int(match["line"]), file)
        if match["caption"]:
            return self._captioned(match["caption"])
        return self._labelled(match["label"] or match["printed"], place)

    def _line(self, line: int, file: str) -> Span:
        spans = self.lines.get(file, {})
        if line in spans:
            return spans[line]
        numbers = sorted(spans)
        following = bisect_left(numbers, line)
        if not line or following == len(numbers):
            raise InputError(f"{file} has no text at line {line}", "check the number")
        start = spans[numbers[following]].start  # the line itself is a comment or a definition
        return Span(start, start)

    def _captioned(self, caption: str) -> Span:
        name, number = re.split(r"\.?[ ~]", caption)
        known = kind_of(name)
        wanted = f"{known[1] if known else name} {number.rstrip('.')}".lower()
        found = [b.span for b in self._document.root.walk() if b.caption.lower() == wanted]
        if len(found) != 1:
            cause = f"the document has {'more than one' if found else 'no'} {caption}"
            raise InputError(cause, "give its line, or its label as \\ref{...}")
        return found[0]

    def _labelled(self, label: str, written: str) -> Span:
        document = self._document
        if label not in document.labels:
            raise InputError(f"nothing in the document is labelled {written}", "give its line")
        offset = document.labels[label]
        formula = document.formula_at(offset)
        if formula is None:
            return document.block(offset).span
        links = [link for chain in formula.chains for link in chain.links()]
        row = [link for link in links if label in link.labels]
        # The label of an `equation` is for all of it, and one among several is for its row.
        if len({mark.printed for mark in formula.marks}) == len(formula.marks) or not row:
            return formula.span
        return Span(row[0].relation.start, row[-1].tokens[-1].end)
