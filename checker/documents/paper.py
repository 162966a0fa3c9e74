"""All that has been read from one document, before any statement in it is judged."""

from __future__ import annotations

from typing import NamedTuple

from checker.documents.conditions import Conditions
from checker.documents.evidence import Evidence
from checker.documents.expansion import Expanded
from checker.documents.layout import Layout, Span
from checker.documents.pins import Pins
from checker.documents.risks import Risks
from checker.documents.steps import LocalNotation, Step, Usage, number_in, steps_in
from checker.results import Result, Verdict
from checker.syntax.latex.tokens import flattened, tokenise
from checker.terms import Term

_SHOWN = 200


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


class Paper:
    def __init__(self, expanded: Expanded) -> None:
        self.expanded = expanded
        self.layout = layout = Layout(expanded.text)
        self.usage = usage = Usage(layout)
        self.steps = steps = list(steps_in(layout, usage))
        self.evidence = Evidence(layout, usage, steps)
        self.conditions = Conditions(layout, usage, steps, self.evidence.chains)
        self.risks = Risks(layout, usage, steps)
        self.pins = Pins(layout, expanded.pins)

    def site(self, step: Step) -> Site:
        """A later link of a chain is at its own relation, not at the side that it shares."""
        link = step.link
        own = link.tokens if link.first else [link.relation, *link.right]
        file = self.expanded.place(step.offset).file
        places = [self.expanded.place(token.start) for token in flattened(own)]
        lines = [place.line for place in places if place.file == file]
        text = self._quoted(Span(link.tokens[0].start, link.tokens[-1].end))
        return Site(file, min(lines), max(lines), text)

    def site_of(self, span: Span) -> Site:
        file, line = self.expanded.place((span.start + span.end) // 2)
        return Site(file, line, line, self._quoted(span))

    def _quoted(self, span: Span) -> str:
        text = " ".join(
            self.expanded.text[span.start : min(span.end, span.start + 4 * _SHOWN)].split()
        )
        return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."

    def where(self, offset: int | None, seen_from: int) -> str:
        """`line 12`, with the file if it is another; `assumed` if there is no evidence."""
        if offset is None:
            return "assumed"
        pinned = next((pin.place for pin in self.pins.pins if pin.offset == offset), None)
        file, line = pinned or self.expanded.place(offset)
        return f"line {line}" if file == self.expanded.place(seen_from).file else f"{file}:{line}"

    def typed_number(self, text: str) -> Term | None:
        """A number in the prose, such as 0.95 or 95%."""
        tokens = tokenise(text.rstrip(".").replace("\\", "").replace("%", "\\%"))
        return number_in(tokens, LocalNotation(self.usage, 0))
