"""Proving a step: taking its quantifiers and connectives apart, down to goals that have none."""

from __future__ import annotations

import random
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from checker.prover import schedule
from checker.prover.averages import coordinates, laws, quantifiers, suprema
from checker.prover.averages.ground_goals import MAX_NESTING, GroundGoal, Moves
from checker.prover.averages.instances import Instantiator, is_about_ranges
from checker.prover.goal_forms import (
    discrete_atoms,
    is_about_numbers,
    is_evaluable,
    is_numeric_comparison,
    outer_terms,
)
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    fresh,
    parts_of,
    together,
    within,
)
from checker.prover.vectors import vector_goals
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import BOOL, TRUE, Term, body_at, integer_literal
from checker.workers import clock

_NAMES = {"sample": "S", "set": "z", "integer": "i"}


class Opened(NamedTuple):
    """A goal with its leading quantifiers and premises taken off."""

    layers: list[Term]  # variables and premises, from the outside in
    goal: Term

    @classmethod
    def of(cls, goal: Term) -> Opened:
        layers = []
        while goal.op in ("all", "implies"):
            quantifier = goal.op == "all"
            layers.append(
                fresh(_NAMES.get(goal.data.kind, "x"), goal.data) if quantifier else goal.args[0]
            )
            goal = body_at(goal, layers[-1]) if quantifier else goal.args[1]
        return cls(layers, goal)

    @property
    def variables(self) -> list[Term]:
        return [layer for layer in self.layers if layer.sort != BOOL]

    @property
    def facts(self) -> list[Theorem]:
        return [kernel.assume(layer) for layer in self.layers if layer.sort == BOOL]

    def close(self, theorem: Theorem) -> Theorem:
        for layer in reversed(self.layers):
            theorem = (kernel.discharge if layer.sort == BOOL else kernel.generalise)(
                theorem, layer
            )
        return theorem


_NO_MOVES = Moves()


def solve(
    facts: Facts, goal: Term, depth: Depth = Depth.FULL, moves: Moves = _NO_MOVES, nesting: int = 0
) -> Theorem:
    """Prove the goal from the facts, or raise `Stuck`."""
    clock.remaining()
    if goal is TRUE:
        return kernel.conjoin(())
    facts = [part for fact in facts for part in parts_of(fact)]
    if known := next((fact for fact in facts if fact.conclusion is goal), None):
        return known
    if goal.op in ("all", "implies"):
        opened = Opened.of(goal)
        return opened.close(solve([*facts, *opened.facts], opened.goal, depth, moves, nesting))
    if goal.op == "and":
        return together(solve(facts, part, depth, moves, nesting) for part in goal.args)

    def briefly(known: Facts, part: Term) -> Theorem:
        return solve(known, part, Depth.EASY, moves, nesting + 1)

    def again(known: Facts, part: Term) -> Theorem:
        return solve(known, part, depth, moves, nesting)

    is_routine = is_about_ranges(goal) and not is_evaluable(goal)
    if is_routine and (found := Instantiator(facts).guard(goal)):
        return found
    if nesting < MAX_NESTING:
        facts = quantifiers.with_premises_proved(
            [*facts, *laws.weighted_means(facts, goal)], briefly
        )
        if found := quantifiers.with_inner_quantifiers(facts, goal, again):
            return found
        with suppress(Stuck):
            return _by_its_form(facts, goal, moves, again if moves.witness else briefly)
        has_extrema = any(term.op in ("sup", "inf") for term in outer_terms(goal))
        if has_extrema and (found := GroundGoal(facts, goal, moves, nesting, solve).at_a_glance()):
            return found
        if about_suprema := suprema.supremum_facts(facts, goal, briefly):
            facts += about_suprema
            if found := quantifiers.with_inner_quantifiers(facts, goal, again):
                return found
    if depth == Depth.FULL and discrete_atoms(goal) and is_about_numbers(goal):
        with suppress(Stuck, clock.OutOfTime), schedule.EASY_SEQUENCES.limit():
            return GroundGoal(facts, goal, moves, nesting, solve).solve(Depth.EASY)
        from checker.prover.sequences import methods as sequences  # few goals need it loaded

        with suppress(Stuck):
            return within(schedule.SEQUENCES, sequences.prove, facts, goal)
    return GroundGoal(facts, goal, moves, nesting, solve).solve(depth)


def _by_its_form(facts: Facts, goal: Term, moves: Moves, prove: Prove) -> Theorem:
    """That something exists, or that two samples are equal."""
    if goal.op == "exists":
        return quantifiers.by_witness(facts, goal, moves.witness, prove)
    if goal.op != "eq" or goal.args[0].sort.kind != "sample":
        raise Stuck(goal)
    if any(side.op.startswith("vector_") for side in goal.args):
        with suppress(Stuck):
            return vector_goals.by_inner_products(facts, goal, prove)
    return coordinates.by_coordinates(facts, goal, prove)


def looks_like_identity(goal: Term) -> bool:
    """Whether the two sides are rational expressions that agree at a random point."""
    if (
        goal.op != "eq"
        or not is_numeric_comparison(goal)
        or not goal.free
        or goal.args[0] is goal.args[1]
    ):
        return False
    rng, point = random.Random(0), {}
    for t in outer_terms(goal.args[0] - goal.args[1]):
        power = integer_literal(t.args[1]) if t.op == "pow" else None
        if (
            t.sort.is_number
            and t.op not in ("num", "add", "sub", "neg", "mul", "div")
            and power is None
        ):
            point[t] = Fraction(rng.randint(1, 10**6), 10**3 + 9)
    try:
        return Evaluator(point, 64).value(goal) is True
    except ArithmeticError:
        return False


def prove_goal(
    facts: Facts, goal: Term, depth: Depth = Depth.FULL, moves: Moves = _NO_MOVES
) -> Theorem:
    """As `solve`, but an identity between rational expressions goes to sympy."""
    if looks_like_identity(goal):
        with suppress(RuleError, Stuck):
            law = kernel.identity(goal)
            if law.conclusion is goal:
                return law
            return detach(law, solve(facts, law.conclusion.args[0], Depth.EASY))
    return solve(facts, goal, depth, moves)
