"""Proving a goal with no leading quantifier: instances, linearity, lifting, and then arithmetic."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from checker.prover import library_lemmas, schedule
from checker.prover.averages import convexity, coordinates, pointwise_facts, quantifiers
from checker.prover.averages.independence import Independence
from checker.prover.averages.instances import Instantiator, Pattern, in_sight, is_quantified
from checker.prover.averages.normal_form import RANGES, Normaliser, domain, is_average
from checker.prover.equation_chains import by_rewriting
from checker.prover.goal_forms import conclusions, is_evaluable, outer_terms, relevant
from checker.prover.scalars import methods
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Facts, Stuck, ask, detach, fresh, instance, parts_of
from checker.prover.vectors import vector_goals
from checker.prover.vectors.equations import alike_arguments, is_vector_equation
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import Term, apply, body_at, range_guard, subterms, variables

MAX_NESTING = 4
_MAX_NESTED = 4  # instances that have quantifiers of their own


class Moves(NamedTuple):
    """Where a step asks to swap a point or to split a term off a sum, and its witnesses."""

    swap: tuple[Term, ...] = ()
    split: tuple[Term, ...] = ()
    witness: tuple[Term, ...] = ()


Solve = Callable[[Facts, Term, Depth, Moves, int], Theorem]  # proves any goal, at that nesting


class GroundGoal:
    def __init__(self, facts: Facts, goal: Term, moves: Moves, nesting: int, solve: Solve) -> None:
        self.given, self.goal, self.moves, self.nesting = facts, goal, moves, nesting
        self._solve = solve
        inside = set(outer_terms(goal))  # a quantifier that the goal mentions is used as a whole
        self.ground = [
            fact
            for fact in facts
            if not is_quantified(p := fact.conclusion) or p in inside or p.args[-1] in inside
        ]
        self.normaliser, self.instantiator = Normaliser(self.ground), Instantiator(facts)

    def _inner_goal(self, extra: Facts, goal: Term, depth: Depth = Depth.EASY) -> Theorem:
        moves = self.moves._replace(swap=())
        return self._solve([*self.given, *extra], goal, depth, moves, self.nesting + 1)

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
        if averages and (found := self.at_a_glance()):
            return found
        if vector_goals.has_vectors(goal):
            equations = [p for p in conclusions(self.ground) if is_vector_equation(p)]
            self.ground += vector_goals.norms_of_averages(goal, *equations)
        instances = self._instances(plain=False)
        self.ground += instances
        if self.nesting >= MAX_NESTING:
            return self._by_arithmetic(depth)
        for equation in (
            alike_arguments(goal, *conclusions(self.ground)) if not self.nesting else ()
        ):
            with suppress(Stuck):
                self.ground.append(self._inner_goal([], equation))
        attempts: list[Callable[[], Theorem]] = []
        if nested := self._with_quantifiers(instances):
            attempts.append(partial(self._inner_goal, nested, goal, min(depth, Depth.FAIR)))
        if outside := vector_goals.averages_outside(goal):
            term_by_term = partial(self._inner_goal, outside, depth=min(depth, Depth.FAIR))
            attempts.append(partial(by_rewriting, outside, goal, term_by_term))
        if definitions := [
            f for f in vector_goals.by_entries(goal) if f.conclusion not in conclusions(self.given)
        ]:
            attempts.append(partial(self._inner_goal, definitions, goal))
        if averages:
            # On a sum of numbers, or deep inside, only the direct route is worth its cost.
            lifting = partial(self._by_lifting, Depth.EASY, scalar or self.nesting > 0)
            attempts += [
                partial(self._by_independence, depth),
                partial(self._by_jensen, Depth.EASY),
            ]
            if convexity.multiplies_averages(goal) and not any(
                map(is_average, outer_terms(*conclusions(self.given)))
            ):
                attempts += [self._by_other_inequalities, lifting]
            else:
                attempts += [lifting, self._by_other_inequalities]
        if averages and depth > Depth.EASY:
            if is_evaluable(goal):
                attempts.append(partial(methods.prove, numbers, goal, depth))
            attempts.append(partial(self._by_jensen, Depth.FAIR))
            attempts.append(partial(self._by_lifting, Depth.FAIR, False))
        if attempts:
            attempts.insert(0, partial(self._by_arithmetic, Depth.EASY))
        for attempt in attempts:
            with suppress(Stuck):
                return attempt()
        return self._by_arithmetic(depth)

    def at_a_glance(self) -> Theorem | None:
        """Often the averages and the suprema need not be looked into at all."""
        with suppress(NotDecided):
            known = [*self.ground, *self._instances(plain=True)]
            return ask(known, self.goal, "products", schedule.GLANCE)
        return None

    def _with_quantifiers(self, instances: Facts) -> list[Theorem]:
        """The instances that have quantifiers of their own, which a further round takes apart."""
        old = conclusions(self.given)
        new = (fact for fact in instances if fact.conclusion not in old and self.nesting < 2)
        return [fact for fact in new if quantifiers.has_quantifier(fact.conclusion)][:_MAX_NESTED]

    def _normal(self, *terms: Term) -> list[Theorem]:
        return [equation for equation in self.normaliser.equations(*terms).values() if equation]

    def _by_arithmetic(self, depth: Depth) -> Theorem:
        terms = [self.goal, *conclusions(self.ground)]
        entries = coordinates.entry_facts(*terms)
        known = [*self.ground, *self._normal(*terms, *conclusions(entries)), *entries]
        if vector_goals.has_vectors(self.goal, *conclusions(relevant(known, self.goal))):
            return vector_goals.prove(known, self.goal, depth)
        return methods.prove(known, self.goal, depth)

    def _by_independence(self, depth: Depth) -> Theorem:
        independence = Independence(self.normaliser, self.instantiator)

        def equations(*terms: Term) -> list[Theorem]:
            averages = filter(is_average, outer_terms(*terms))
            return list(filter(None, map(independence.equation, averages)))

        old = conclusions(self.given)
        in_goal = equations(self.goal)
        in_facts = [fact for fact in equations(*old) if fact.conclusion not in old]
        if not in_goal and not in_facts:
            raise Stuck(self.goal)
        if self.goal.op in ("le", "ge"):
            with suppress(Stuck):
                return self._side_by_side()
        rest = partial(self._inner_goal, in_facts, depth=min(depth, Depth.FAIR))
        return by_rewriting(in_goal, self.goal, rest)

    def _side_by_side(self) -> Theorem:
        """Two averages over one range, compared at each point as they are written."""
        left, right = self.goal.args
        if not is_average(left) or domain(left) != domain(right) or left.data != right.data:
            raise Stuck(self.goal)
        x = fresh("x", left.data)
        pointwise = apply(self.goal.op, body_at(left, x), body_at(right, x))
        return kernel.lift(
            self._inner_goal([kernel.assume(range_guard(left, x))], pointwise), x, left
        )

    def _with_each(self, batches: Iterable[Facts]) -> Theorem:
        """Add facts, one batch after another, until arithmetic can do the rest."""
        for batch in batches:
            self.ground += batch
            with suppress(Stuck):
                if batch:
                    return self._by_arithmetic(Depth.EASY)
        raise Stuck(self.goal)

    def _by_jensen(self, depth: Depth) -> Theorem:
        jensen = convexity.Jensen(self.given, self._inner_goal, depth)
        return self._with_each(map(parts_of, jensen.lemmas(self.goal)))

    def _by_other_inequalities(self) -> Theorem:
        signs = convexity.strict_signs(self.goal, self._inner_goal)
        products = convexity.cauchy_schwarz(self.goal, self._inner_goal)
        return self._with_each(map(parts_of, itertools.chain(signs, products)))

    def _by_lifting(self, depth: Depth, direct: bool) -> Theorem:
        pointwise = partial(self._inner_goal, depth=depth)
        lifter = pointwise_facts.GoalLifter(self.normaliser, pointwise, self.moves.split)
        return self._with_each(lifter.lemmas(self.goal, list(self.ground), direct=direct))

    def _simple_averages(self, *terms: Term) -> list[Term]:
        forms = self.normaliser.equations(*terms)
        normal = (equation.conclusion.args[1] if equation else t for t, equation in forms.items())
        return [t for t in outer_terms(*normal) if is_average(t)]

    def _add_moves(self) -> Theorem | None:
        if not self.moves.swap and not self.moves.split:
            return None
        written = [t for t in outer_terms(self.goal) if is_average(t)]
        for i, term in ((i, term) for i in self.moves.swap for term in written):
            for law in coordinates.swaps(term, i):
                if law.conclusion.args[1] is self.goal:
                    return detach(law, self._inner_goal([], law.conclusion.args[0]))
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
