"""Which steps each pin speaks of."""

from __future__ import annotations

from collections.abc import Mapping

from checker.errors import InputError
from checker.papers.reading.chains import hides_comparison
from checker.papers.reading.conditions import Kind
from checker.papers.reading.layout import NEARBY, Formula, Span
from checker.papers.reading.paper import Paper
from checker.papers.reading.pins import Pin
from checker.papers.reading.steps import Step


class Attachments:
    def __init__(self, paper: Paper, steps: Mapping[Formula, list[Step]]) -> None:
        self._paper, self._steps = paper, steps
        self.formulas: set[Formula] = set()  # those that are pinned
        self.ignored: set[Step] = set()
        self.broken = list(paper.pins.broken)
        for pin in paper.pins.pins:
            formula = None if pin.word == "reset" else self._target(pin)
            if formula is None:
                self._check_loose(pin)
            elif pin.word == "ignore":
                self._ignore(pin, formula)
            elif formula in steps or hides_comparison(formula.tokens):
                self.formulas.add(formula)
            else:
                self.broken.append(
                    (pin, InputError("the pinned formula compares nothing", "move the pin"))
                )

    def is_pinned(self, step: Step) -> bool:
        """The side conditions and the definitions in a pinned display are still only that."""
        if step.formula not in self.formulas or self._paper.is_setting(step):
            return False
        condition, first = self._paper.conditions.of[step], self._steps[step.formula][0]
        beside = step.chain is not first.chain and condition.kind != Kind.ASSERTED
        defines = condition.defines and condition.defines not in self._assumed_names(step)
        return not (beside or defines or step.link.relation.text in (":=", "=:"))

    def _assumed_names(self, step: Step) -> set[str]:
        return {x.name for _, p in self._paper.pins.at(step.offset).assumptions for x in p.free}

    def _target(self, pin: Pin) -> Formula | None:
        """The formula that holds the pin or follows at once, or else the next that it bears on."""
        layout = self._paper.layout
        if around := self._paper.pins.formula_around(pin):
            return around
        ahead = layout.within(Span(pin.offset, pin.offset + NEARBY))
        if ahead and ahead[0].display and not layout.text[pin.offset : ahead[0].start].strip():
            return ahead[0]
        if pin.word not in ("assume", "check", "ignore"):
            return None
        return next((formula for formula in ahead if self._asserts(formula, pin.names)), None)

    def _asserts(self, formula: Formula, names: frozenset[str]) -> bool:
        steps = [step for step in self._steps.get(formula, ()) if not self._paper.is_setting(step)]
        conditions = [self._paper.conditions.of[step] for step in steps]
        asserted = [c for c in conditions if c.kind == Kind.ASSERTED and not c.is_range]
        return any(not names or names & c.names for c in asserted) or hides_comparison(
            formula.tokens
        )

    def _check_loose(self, pin: Pin) -> None:
        """An assumption in the preamble may be far from the formulas that use it."""
        size = len(self._paper.layout.text)
        used = any(self._paper.conditions.around(name, pin.offset, size) for name in pin.names)
        if pin.word in ("assume", "check", "ignore") and not used:
            error = InputError(
                "no formula follows that this pin speaks of", "move it, or remove it"
            )
            self.broken.append((pin, error))

    def _ignore(self, pin: Pin, formula: Formula) -> None:
        steps = self._steps.get(formula, [])
        if formula.start < pin.offset < formula.end:  # within a display: that row, or the next
            row = [step for step in steps if self._paper.site(step).line == pin.place.line]
            steps = row or [step for step in steps if step.offset >= pin.offset][:1]
        self.ignored.update(steps)
