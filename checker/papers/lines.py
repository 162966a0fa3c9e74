"""A line of a document as a statement to check. It is plain data, for a worker process."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from checker.papers.context.table import Doubt
from checker.papers.layout import Site
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import Term


class LearningProblem(NamedTuple):
    """The parts of the learning problem that a line speaks of."""

    size: Term
    stability: Term | None = None
    convention: str = "replace"
    range: tuple[Term, Term] | None = None
    chance: Term | None = None
    only_means: bool = (
        False  # the stability is that of the loss averaged over the algorithm's draws
    )

    @property
    def replacement_cost(self) -> Term | None:
        """How far the loss moves when a point is replaced: two removals, in that convention."""
        if self.stability is None or self.convention == "replace":
            return self.stability
        return 2 * self.stability


class Stability(NamedTuple):
    """What the text has said of stability and of the sample, up to some place."""

    symbol: str | None = None
    convention: str | None = None
    is_uniform: bool = True
    law: str | None = None  # the letter of the sample's distribution
    is_independent: bool = True


class Choice(NamedTuple):
    """The setting or the algorithm of the library that a bound is about."""

    setting: str | None
    algorithm: str | None
    is_pinned: bool
    wholly_stated: bool = True  # if not, it adds hypotheses, and so can only show a line false


@dataclass(frozen=True, kw_only=True)
class Line:
    site: Site
    offset: int
    statement: Statement
    problem: LearningProblem
    setting: tuple[str, ...] = ()  # what the reading rests on, in words
    doubts: tuple[Doubt, ...] = ()
    # Whether the text claims it for every value of its symbols, and not just for the ones at hand.
    universal: bool = False
    usual: tuple[Term, ...] = ()  # the values that its symbols take in practice
    of_instances: tuple[Term, ...] = ()  # hypotheses that only a counterexample must meet
    curvatures: tuple[Term, ...] = ()  # its constants of smoothness and of Lipschitz
    pinned: bool = False
    names_gap: bool = False  # the text has one symbol for the difference of the two risks
    states_theorem: bool = False
    opaque: tuple[Term, ...] = ()  # the parts of it that were read only as some number
    continues: bool = False  # it is a later link of a chain
    beyond_rescue: bool = False  # no further hypothesis that a text might have makes it true
    choice: Choice | None = None  # if it has one, its goal is a claim in that setting
    as_claim: Line | None = None  # the same link, read in a setting of the library
    weakest: Line | None = None  # the least that it may mean, which an alarm must be about
    in_proof: bool = False
    cited: tuple[Line, ...] = ()  # the lines that a pin gives as its reasons
    theorems: tuple[str, ...] = ()  # and the theorems of the library

    @property
    def goal(self) -> Term:
        return self.statement.goal
