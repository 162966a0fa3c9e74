"""Proving a step: quantifiers, instances, linearity and lifting, and then the scalar prover."""

from __future__ import annotations

import random
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from checker.prover import library_lemmas, schedule
from checker.prover.averages import coordinates, pointwise_facts, suprema
from checker.prover.averages.instances import Instantiator, Pattern, in_sight, is_quantified
from checker.prover.averages.normal_form import RANGES, Normaliser, is_average
from checker.prover.goal_forms import conclusions, is_evaluable, is_numeric_comparison, outer_terms
from checker.prover.scalars import methods
from checker.prover.scalars.methods import Depth
from checker.prover.sequences import methods as sequences
from checker.prover.tactics import (
    Facts,
    Stuck,
    ask,
    detach,
    fresh,
    instance,
    parts_of,
    together,
    within,
)
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator
from checker.trusted.kernel import NotDecided, RuleError, Theorem
from checker.trusted.terms import BOOL, TRUE, Term, body_at, integer_literal, subterms, variables
from checker.workers import clock

_MAX_NESTING = 4
_NAMES = {"sample": "S", "set": "z", "integer": "i"}


class Moves(NamedTuple):
    """The indices at which a step asks to swap a point, or to split a term off a sum."""

    swap: tuple[Term, ...] = ()
    split: tuple[Term, ...] = ()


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

    if nesting < _MAX_NESTING:
        if goal.op == "eq" and goal.args[0].sort.kind == "sample":
            with suppress(Stuck):
                return coordinates.by_coordinates(facts, goal, briefly)
        facts += suprema.supremum_facts(facts, goal, briefly)
    if depth == Depth.FULL and sequences.applies_to(goal):
        with suppress(Stuck):
            return _Problem(facts, goal, moves, nesting).solve(Depth.EASY)
        with suppress(Stuck):
            return within(schedule.SEQUENCES, sequences.prove, facts, goal)
    return _Problem(facts, goal, moves, nesting).solve(depth)


class _Problem:
    def __init__(self, facts: Facts, goal: Term, moves: Moves, nesting: int) -> None:
        self.given, self.goal, self.moves, self.nesting = facts, goal, moves, nesting
        inside = set(outer_terms(goal))  # a quantifier that the goal mentions is used as a whole
        self.ground = [
            fact
            for fact in facts
            if not is_quantified(p := fact.conclusion) or p in inside or p.args[-1] in inside
        ]
        self.normaliser, self.instantiator = Normaliser(self.ground), Instantiator(self.ground)

    def solve(self, depth: Depth) -> Theorem:
        goal = self.goal
        averages = any(is_average(t) for t in outer_terms(goal))
        numbers = [fact for fact in self.ground if is_evaluable(fact.conclusion)]
        scalar = is_evaluable(goal) and len(numbers) == len(self.given)
        if scalar and not averages:
            return methods.prove(numbers, goal, depth)
        if is_evaluable(goal) and (scalar or not averages):
            with suppress(Stuck):
                return methods.prove(numbers, goal, Depth.EASY)
        if swapped := self._add_moves():
            return swapped
        if averages:
            with suppress(NotDecided):  # often the averages need not be looked into at all
                known = [*self.ground, *self._instances(plain=True)]
                return ask(known, goal, "products", schedule.GLANCE)
        self.ground += self._instances(plain=False)
        if not averages or self.nesting >= _MAX_NESTING:
            return self._by_arithmetic(depth)
        # On a sum of numbers, or deep inside, only the direct route is worth its cost.
        direct = scalar or self.nesting > 0
        attempts = [
            partial(self._by_arithmetic, Depth.EASY),
            partial(self._by_lifting, Depth.EASY, direct),
        ]
        if depth > Depth.EASY:
            attempts += [partial(methods.prove, numbers, goal, depth)] * is_evaluable(goal)
            attempts.append(partial(self._by_lifting, Depth.FAIR, False))
        for attempt in attempts:
            with suppress(Stuck):
                return attempt()
        return self._by_arithmetic(depth)

    def _normal(self, *terms: Term) -> list[Theorem]:
        return [equation for equation in self.normaliser.equations(*terms).values() if equation]

    def _by_arithmetic(self, depth: Depth) -> Theorem:
        terms = [self.goal, *conclusions(self.ground)]
        return methods.prove(
            [*self.ground, *self._normal(*terms), *coordinates.entry_facts(*terms)],
            self.goal,
            depth,
        )

    def _by_lifting(self, depth: Depth, direct: bool) -> Theorem:
        def pointwise(extra: Facts, goal: Term) -> Theorem:
            return solve(
                [*self.given, *extra], goal, depth, Moves(split=self.moves.split), self.nesting + 1
            )

        lifter = pointwise_facts.GoalLifter(self.normaliser, pointwise, self.moves.split)
        batches = lifter.lemmas(self.goal, list(self.ground), direct=direct)
        for batch in batches:
            self.ground += batch
            with suppress(Stuck):
                if batch:
                    return self._by_arithmetic(Depth.EASY)
        raise Stuck(self.goal)

    def _simple_averages(self, *terms: Term) -> list[Term]:
        forms = self.normaliser.equations(*terms)
        normal = (equation.conclusion.args[1] if equation else t for t, equation in forms.items())
        return [t for t in outer_terms(*normal) if is_average(t)]

    def _add_moves(self) -> Theorem | None:
        if not any(self.moves):
            return None
        written = [t for t in outer_terms(self.goal) if is_average(t)]
        for i, term in ((i, term) for i in self.moves.swap for term in written):
            for law in coordinates.swaps(term, i):
                if law.conclusion.args[1] is self.goal:
                    return detach(law, solve(self.ground, law.conclusion.args[0], Depth.EASY))
        simple, laws = self._simple_averages(self.goal), list[Theorem]()
        for i in self.moves.swap:  # each swap acts on what the one before it left
            reached = self._simple_averages(self.goal, *conclusions(laws))
            laws += [law for term in reached for law in coordinates.swaps(term, i)]
        # The split is stated as a fact only for a goal that speaks of the other terms.
        bodies = subterms(*(t.args[-1] for t in written if t.op == "sum"))
        if (split := library_lemmas.in_role("split_of_a_sum")) and any(
            t.op in ("if", "sum") for t in bodies
        ):
            for i, total in ((i, t) for i in self.moves.split for t in simple if t.op == "sum"):
                lo, hi, _ = total.args
                laws.append(instance(split, f=coordinates.as_function(total), lo=lo, hi=hi, i=i))
        self.ground += [self.instantiator.at(law) for law in laws]
        return None

    def _instances(self, *, plain: bool) -> list[Theorem]:
        """Of the quantified facts. Unless `plain`, those inside averages are lifted out of them."""
        quantified = [
            (f, Pattern.of(f.conclusion)) for f in self.given if is_quantified(f.conclusion)
        ]
        terms = [self.goal] if plain else [self.goal, *conclusions(self.ground)]
        spares = [x for x in variables(*terms) if "#" in x.name] + variables(*terms)
        done: set[tuple[Term, tuple[Term, ...]]] = set()
        found: list[Theorem] = []
        for _ in range(min(len(quantified), 1 if plain else 2)):
            forms = [] if plain else conclusions(self._normal(*terms))
            targets = in_sight(*terms, *(equation.args[1] for equation in forms))
            spares = list(dict.fromkeys([*spares, *(t for t in targets if t in RANGES)]))
            start = len(found)
            for fact, pattern in quantified:
                for values in pattern.matches(targets, spares):
                    inside = any(x in RANGES for x in variables(*values))
                    if (fact.conclusion, values) not in done and not (
                        inside and (plain or not pattern.is_in_sight(values, targets))
                    ):
                        done.add((fact.conclusion, values))
                        result = self.instantiator.at(fact, values)
                        found += pointwise_facts.lifted(result) if inside else parts_of(result)
            terms = conclusions(found[start:])
        return found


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
