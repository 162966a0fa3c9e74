"""The ways to prove a line and the ways to break one, each in the order in which they are tried."""

from __future__ import annotations

import itertools
from collections.abc import Callable

from checker.papers.steps import (
    differences,
    independence,
    instances,
    moments,
    outcomes,
    random_signs,
    suprema,
    symmetry,
    tails,
    triangles,
)
from checker.papers.steps.attempts import Attempt
from checker.prover.averages.instances import Instantiator, Pattern
from checker.prover.scalars.methods import Depth
from checker.trusted.kernel import Theorem
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import variables
from checker.trusted.witnesses.models import ModelWitness


def from_hypotheses(attempt: Attempt) -> Theorem | None:
    return attempt.solve(attempt.facts, attempt.goal)


def from_earlier_lines(attempt: Attempt) -> Theorem | None:
    """It looks into no average, so it is quick."""
    ground = [fact for fact in attempt.earlier if fact.conclusion.op != "all"]
    opened = [x for x in variables(attempt.goal) if "#" in x.name]  # the line's own S, i and z
    instantiator = Instantiator(attempt.unquantified)
    for fact in (fact for fact in attempt.earlier if fact.conclusion.op == "all"):
        holes = Pattern.of(fact.conclusion).holes
        choices = itertools.product(*([x for x in opened if x.sort == h.sort] for h in holes))
        ground += [instantiator.at(fact, values) for values in itertools.islice(choices, 4)]
    return attempt.linearly(ground, attempt.goal) if ground else None


def from_everything(attempt: Attempt) -> Theorem | None:
    facts = [*attempt.facts, *attempt.earlier]
    return attempt.solve(facts, attempt.goal, Depth.FAIR) if attempt.earlier else None


# A method gives None, or raises `Stuck`, where it does not apply.
PROOFS: tuple[Callable[[Attempt], Theorem | None], ...] = (
    moments.by_chebyshev,
    tails.by_concentration,
    tails.by_inclusion,
    moments.by_moments,
    moments.by_variance,
    independence.by_independence,
    differences.by_differences,
    suprema.by_halves,
    random_signs.by_signs,
    suprema.by_each_rule,
    outcomes.by_each_outcome,
    triangles.by_triangle,
    symmetry.by_symmetry,
    from_earlier_lines,
    from_hypotheses,
    from_everything,
)

# Those that show a line to follow from others which were not proved.
FROM_LINES = (from_earlier_lines, tails.by_concentration, tails.by_inclusion)

# Each is given a statement and how many instances to try, and gives a confirmed witness or None.
WITNESSES: tuple[Callable[[Statement, int], ModelWitness | None], ...] = (instances.find,)
