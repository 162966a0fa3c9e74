"""The ways to prove a line and the ways to break one, each in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable

from checker.papers.steps import differences, instances, symmetry, tails
from checker.papers.steps.attempts import Attempt
from checker.prover.scalars.methods import Depth
from checker.trusted.kernel import Theorem
from checker.trusted.statements.statement import Statement
from checker.trusted.witnesses.models import ModelWitness


def from_hypotheses(attempt: Attempt) -> Theorem | None:
    return attempt.solve(attempt.facts, attempt.goal)


def from_earlier_lines(attempt: Attempt) -> Theorem | None:
    return attempt.solve([*attempt.facts, *attempt.earlier], attempt.goal, Depth.FAIR)


# A method gives None, or raises `Stuck`, where it does not apply.
PROOFS: tuple[Callable[[Attempt], Theorem | None], ...] = (
    tails.by_concentration,
    differences.by_differences,
    symmetry.by_symmetry,
    from_hypotheses,
    from_earlier_lines,
)

# Each is given a statement and how many instances to try, and gives a confirmed witness or None.
WITNESSES: tuple[Callable[[Statement, int], ModelWitness | None], ...] = (instances.find,)
