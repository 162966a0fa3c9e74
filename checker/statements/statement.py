"""A statement as a user makes it, and the evidence that earns it `proved` or `contradictory`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from checker.kernel import Citation, Theorem
from checker.kernel.manifest import shipped_name
from checker.statements.definedness import defined
from checker.terms import FALSE, Term, conjunction, implies, show, show_statement


class Unconfirmed(ValueError):
    """The evidence does not show what it is offered for."""


class Statement(NamedTuple):
    """The goal holds for all values that meet the assumptions."""

    assumptions: tuple[Term, ...]
    goal: Term

    @property
    def term(self) -> Term:
        if not self.assumptions:
            return self.goal
        return implies(conjunction(self.assumptions), self.goal)

    @property
    def absurdity(self) -> Statement:
        """That the assumptions cannot all hold."""
        return Statement(self.assumptions, FALSE)

    def __str__(self) -> str:
        return show_statement(self.term)


@dataclass(frozen=True)
class Proof:
    """Two theorems without hypotheses: the statement, and that all it mentions is defined."""

    statement: Statement
    theorem: Theorem
    definedness: Theorem

    def __post_init__(self) -> None:
        term = self.statement.term
        for theorem, wanted in ((self.theorem, term), (self.definedness, defined(term))):
            if theorem.conclusion is not wanted:
                raise Unconfirmed(f"derived {show(theorem.conclusion)}, not {show(wanted)}")
            if theorem.hypotheses:
                raise Unconfirmed(f"it rests on {min(map(show, theorem.hypotheses))}")

    @property
    def citations(self) -> frozenset[Citation]:
        return self.theorem.cited | self.definedness.cited

    @property
    def cited(self) -> tuple[str, ...]:
        return tuple(sorted({shipped_name(c) or c.name for c in self.citations}))

    @property
    def is_conditional(self) -> bool:
        """Whether it rests on a citation that the library does not ship."""
        return any(shipped_name(citation) is None for citation in self.citations)
