"""A comparison of means, from the same comparison at each outcome.

This is Markov's inequality when one side is a probability, and it also splits the mean of a
supremum in two.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as with_fields

from checker.papers.meaning.setting import is_over_sample, is_probability
from checker.papers.steps import suprema
from checker.papers.steps.attempts import Attempt
from checker.prover.goal_forms import ascending, outer_terms
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Stuck, fresh
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import Term, body_at, range_guard, replace

Draw = tuple[Term, Term]  # a variable, and the mean that binds it


def draws_of(mean: Term) -> tuple[list[Draw], Term]:
    """The samples that are drawn in turn, and what is averaged."""
    draws = []
    while is_over_sample(mean):
        draws.append((fresh("x", mean.data), mean))
        mean = body_at(mean, draws[-1][0])
    return draws, mean


def within(attempt: Attempt, draws: Sequence[Draw]) -> Attempt:
    return attempt.given(*(kernel.assume(range_guard(mean, x)) for x, mean in draws))


def averaged(pointwise: Theorem, draws: Sequence[Draw]) -> Theorem:
    for x, mean in reversed(draws):
        pointwise = kernel.lift(pointwise, x, mean)
    return pointwise


def _at_draws(mean: Term, draws: Sequence[Draw]) -> Iterator[Term]:
    """What it averages, for each way to take its own draws from among these."""
    if not is_over_sample(mean):
        yield mean
        return
    for draw in draws:
        if draw[1].args[0] is mean.args[0]:
            yield from _at_draws(body_at(mean, draw[0]), [d for d in draws if d is not draw])


def by_each_outcome(attempt: Attempt) -> Theorem | None:
    sides = ascending(attempt.goal)
    if sides is None or attempt.goal.op not in ("le", "ge"):
        return None
    small, large = ([t for t in outer_terms(side) if is_over_sample(t)] for side in sides[:2])
    if len(small) != 1 or not 1 <= len(large) <= 2 or any(map(is_probability, large)):
        return None
    draws, body = draws_of(small[0])
    if not (is_probability(small[0]) or (body.op == "sup" and len(large) == 2)):
        return None
    inner = within(attempt, draws)
    choices = itertools.product(*(_at_draws(mean, draws[::-1]) for mean in large))
    # Both samples are needed on the right if both occur on the left.
    for values in (c for c in choices if all(any(x in t.free for t in c) for x, _ in draws)):
        meanings = {small[0]: body, **dict(zip(large, values, strict=True))}
        goal = replace(sides[0] <= sides[1], meanings)
        with suppress(Stuck):
            each = suprema.by_each_rule(with_fields(inner, goal=goal)) if body.op == "sup" else None
            each = each or inner.solve(inner.facts, goal, Depth.FAIR)
            return attempt.linearly([averaged(each, draws)], attempt.goal)
    return None
