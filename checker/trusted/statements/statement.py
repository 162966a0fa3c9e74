"""A statement as a user makes it, and the evidence that earns it `proved` or `contradictory`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from checker.trusted.kernel import Citation, Theorem
from checker.trusted.kernel.manifest import shipped_name
from checker.trusted.statements.definedness import defined
from checker.trusted.terms import FALSE, Term, conjunction, conjuncts, implies, show, show_statement


class Unconfirmed(ValueError):
    """The evidence does not show what it is offered for."""


def require_proved(wanted: Term, theorem: Theorem) -> None:
    """Refuse all but a theorem of the kernel's, with that conclusion and no hypotheses."""
    if type(theorem) is not Theorem:
        raise Unconfirmed("only a theorem of the kernel is a proof")
    if theorem.conclusion is not wanted:
        raise Unconfirmed(f"derived {show(theorem.conclusion)}, not {show(wanted)}")
    if theorem.hypotheses:
        raise Unconfirmed(f"it rests on {min(map(show, theorem.hypotheses))}")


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
    def facts(self) -> list[Term]:
        """The assumptions, with `p and q` taken apart: one part may make another defined."""
        return [p for assumption in self.assumptions for p in conjuncts(assumption)]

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
        require_proved(term, self.theorem)
        require_proved(defined(term), self.definedness)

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
