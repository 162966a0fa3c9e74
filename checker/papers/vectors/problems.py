"""What is supposed at a line about vectors: as statements, and as the parts of an instance."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from checker.prover.convexity.derived_facts import Minimiser, Objective
from checker.trusted.terms import Function, Lambda, Term


class VectorHypothesis(NamedTuple):
    term: Term
    words: str
    offset: int | None  # None if it is only assumed
    by_construction: bool = True  # a concrete instance is built to meet it, and need not test it


class Subgradient(NamedTuple):
    others: tuple[Term, ...]
    slope: Term
    value: Term  # the function, applied at the point


@dataclass
class VectorProblem:
    hypotheses: list[VectorHypothesis] = field(default_factory=list)
    objectives: list[Objective] = field(default_factory=list)
    minimisers: list[Minimiser] = field(default_factory=list)
    subgradients: list[Subgradient] = field(default_factory=list)
    recurrences: dict[Function, Lambda] = field(default_factory=dict)
    starts: list[Term] = field(default_factory=list)
    first_step: int = 0
    unread: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # what was read by its spelling alone
