"""All that has been read from one document, before any statement in it is judged."""

from __future__ import annotations

import re
from typing import NamedTuple

from checker.papers.reading import phrases
from checker.papers.reading.chains import head_of
from checker.papers.reading.conditions import Conditions
from checker.papers.reading.confidences import Confidences
from checker.papers.reading.layout import Layout, Mark, Span
from checker.papers.reading.losses import Losses
from checker.papers.reading.pins import Pins
from checker.papers.reading.risks import Risks
from checker.papers.reading.stabilities import Stabilities
from checker.papers.reading.steps import LocalNotation, Step, Usage, read_step, steps_in
from checker.papers.sources.expansion import Expanded
from checker.results import Result, Verdict
from checker.syntax.latex.symbols import Symbol, letters_in, lone_symbol
from checker.syntax.latex.tokens import flattened

_SHOWN = 200
_SAMPLE = re.compile(  # meets the spelling of a formula
    r"\b[SD]\S* (?:= [(\\{]+ .*\\dots , .*?_ \{ (\w) \}|= .*_ \{ i = 1 \} \^ \{ (\w) \}"
    r"|\\(?:sim|in) .*\^ \{ (\w) \}$)|^[zZ] _ \{ 1 \} , \\dots , [zZ] _ \{ (\w) \}"
)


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


class _Defined(LocalNotation):
    """After "set c_i = 2*beta + 1/n", a sum of c_i is a sum of that constant."""

    def __init__(self, paper: Paper, step: Step) -> None:
        super().__init__(paper.usage, step.offset)
        self._conditions, self._step = paper.conditions, step

    def is_constant(self, symbol: Symbol) -> bool:
        given = self._conditions.given(self._step, frozenset({symbol.name}))
        defined = any(c.defines == symbol.name and c.step.link.first for c in given)
        letters = (letters_in(c.step.link.right) for c in given if c.defines)
        return defined and all(symbol.indices.isdisjoint(used) for used in letters)


class Paper:
    def __init__(self, expanded: Expanded) -> None:
        self.expanded = expanded
        self.layout = layout = Layout(expanded.text)
        self.usage = usage = Usage(layout)
        self.steps = steps = list(steps_in(layout, usage))
        self.sizes = _sizes(layout)
        self.confidences = Confidences(layout, usage)
        self.stabilities = Stabilities(layout, usage, steps)
        self.losses = Losses(layout, usage, steps)
        self._of_loss = self.stabilities.definitions | self.losses.chains
        self.conditions = Conditions(layout, usage, steps, self._of_loss)
        self.risks = Risks(layout, usage, steps)
        self.pins = Pins(layout, expanded.pins)
        for step in steps:
            if step.term is None and any(token.text == "\\sum" for token in step.link.tokens):
                read_step(step, self.notation(step))

    def notation(self, step: Step) -> LocalNotation:
        return _Defined(self, step)

    def is_setting(self, step: Step) -> bool:
        """Whether the step defines the stability, a risk, or the range of the loss."""
        return step.chain in self._of_loss or step in self.risks.definitions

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
        text = text.replace("\\ensuremath", "")
        text = "{" * (text.count("}") - text.count("{")) + text  # it began inside a macro
        return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."

    def where(self, offset: int | None, seen_from: int) -> str:
        """`line 12`, with the file if it is another; `assumed` if there is no evidence."""
        if offset is None:
            return "assumed"
        file, line = self.pins.places.get(offset) or self.expanded.place(offset)
        return f"line {line}" if file == self.expanded.place(seen_from).file else f"{file}:{line}"


def _sizes(layout: Layout) -> dict[str, list[Mark]]:
    """Where each symbol is said to be the sample size, or is written as the size of a sample."""
    found: dict[str, list[Mark]] = {}
    for formula in layout.formulas:
        sample, symbol = (
            _SAMPLE.search(formula.spelling[:300]),
            lone_symbol(head_of(formula.tokens)),
        )
        name = next(filter(None, sample.groups())) if sample else None
        before, after = layout.before(formula), layout.after(formula)
        if symbol and (phrases.AFTER_SIZE.match(after) or phrases.BEFORE_SIZE.search(before)):
            name = name or symbol.name
        if name:
            found.setdefault(name, []).append(Mark(name, formula.start))
    return found
