"""What one step may take for granted: the conditions in the text, and those that are pinned."""

from __future__ import annotations

from checker.papers.reading.conditions import Kind
from checker.papers.reading.paper import Paper
from checker.papers.reading.steps import Step, names_in
from checker.trusted.terms import Term, show


class Premises:
    def __init__(
        self, paper: Paper, step: Step, names: frozenset[str], without: frozenset[str] = frozenset()
    ) -> None:
        """Those on `names`, and on the symbols that they bring in, but none on `without`."""
        self._paper, self._step = paper, step
        state = paper.pins.at(step.offset)
        self.pinned = _connected(state.assumptions, names)
        self.pinned_names = names_in(*(p for _, p in self.pinned))
        self.given = [
            condition
            for condition in paper.conditions.given(step, names | self.pinned_names)
            if condition.names.isdisjoint(without)
            # A pin overrules an equation in the text, which may be out of date.
            and not (condition.defines and condition.defines in self.pinned_names)
        ]
        self._placed = [(c.step.offset, p) for c in self.given for p in c.terms or ()] + self.pinned
        self.terms = list(dict.fromkeys(p for _, p in self._placed))
        self.integers = state.integers.union(*(condition.integers for condition in self.given))

    @property
    def fixed(self) -> frozenset[str]:
        """The symbols that are defined or pinned."""
        return self.pinned_names | {c.defines for c in self.given if c.defines}

    @property
    def declared(self) -> frozenset[str]:
        """The symbols whose whole range the text or a pin states."""
        ranged = (c.subjects for c in self.given if c.kind != Kind.SOME and not c.defines)
        return self.pinned_names.union(*ranged)

    def described(self) -> list[str]:
        here = self._step.offset
        return [f"{show(p)} ({self._paper.where(offset, here)})" for offset, p in self._placed]


def _connected(
    assumptions: tuple[tuple[int, Term], ...], names: frozenset[str]
) -> list[tuple[int, Term]]:
    while True:
        found = [(offset, p) for offset, p in assumptions if names_in(p) & names]
        reached = names | names_in(*(p for _, p in found))
        if reached == names:
            return found
        names = reached
