"""What a method of proof is given: one line, opened, with the facts that it may use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from checker.papers.lines import LearningProblem
from checker.papers.meaning import setting
from checker.prover import library_lemmas, schedule
from checker.prover.averages import quantified_goals
from checker.prover.averages.ground_goals import Moves
from checker.prover.averages.instances import Instantiator, Pattern
from checker.prover.averages.normal_form import Normaliser
from checker.prover.averages.quantified_goals import Opened
from checker.prover.goal_forms import conclusions, is_evaluable, outer_terms
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import (
    Facts,
    Stuck,
    detach,
    instance,
    over_set,
    parts_of,
    routine,
    together,
)
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import TRUE, Lambda, Sort, SortError, Term, abstract_set, variables
from checker.workers import clock


@dataclass(frozen=True)
class Attempt:
    goal: Term  # it has no leading quantifier
    facts: tuple[Theorem, ...]  # the hypotheses, and the ranges of the goal's variables
    earlier: tuple[Theorem, ...]  # the lines before it that speak of the same things
    problem: LearningProblem
    methods: Sequence[Callable[[Attempt], Theorem | None]]
    memory: dict[Any, Any] = field(default_factory=dict)  # it lasts for one proof of the document

    @property
    def numbers(self) -> list[Theorem]:
        return [fact for fact in self.facts if is_evaluable(fact.conclusion)]

    @property
    def unquantified(self) -> list[Theorem]:
        return [fact for fact in self.facts if fact.conclusion.op != "all"]

    def given(self, *more: Theorem) -> Attempt:
        return replace(self, facts=(*self.facts, *more))

    def prove(self, goal: Term) -> Theorem:
        """By the first method that applies and succeeds. Raises `Stuck` if none does."""
        opened = Opened.of(goal)
        inner = replace(self, goal=opened.goal, facts=(*self.facts, *opened.facts))
        for method in self.methods:
            try:
                with schedule.LINE_METHOD.limit():
                    theorem = method(inner)
            except (Stuck, RuleError, SortError, clock.OutOfTime):
                clock.remaining()
                continue
            if theorem is not None:
                return opened.close(theorem)
        raise Stuck(goal)

    def solve(self, facts: Facts, goal: Term, depth: Depth = Depth.EASY) -> Theorem:
        """By the checker of the proof language, taking apart the term of any changed point."""
        return quantified_goals.prove_goal(
            facts, goal, depth, Moves(split=tuple(setting.positions_in(goal)))
        )

    def linearly(self, more: Facts, goal: Term) -> Theorem:
        """From these facts and the hypotheses at the points in sight, with no search."""
        facts = [*self.unquantified, *more]
        for fact in (fact for fact in self.facts if fact.conclusion.op == "all"):
            targets, instantiator = outer_terms(goal, *conclusions(more)), Instantiator(facts)
            for values in Pattern.of(fact.conclusion).matches(targets, []):
                if not any("any#" in x.name for x in variables(*values)):
                    facts += parts_of(instantiator.at(fact, values))
        forms = Normaliser(facts).equations(goal, *conclusions(facts))
        return routine([*facts, *filter(None, forms.values())], goal, ("smt-inverses", "products"))

    def using(self, law: Theorem, *facts: Theorem) -> Theorem:
        """The conclusion of a lemma, once its assumptions have been shown."""
        if law.conclusion.op != "implies":
            return law
        known = {fact.conclusion: fact for fact in facts}

        def shown(p: Term) -> Theorem:
            if p.op == "and" and p not in known:
                return together(map(shown, p.args))
            given = self.unquantified if is_evaluable(p) else self.facts
            return known.get(p) or self.solve([*given, *facts], p, Depth.FAIR)

        return detach(law, shown(law.conclusion.args[0]))


def lemma(role: str, space: Sort | None = None, **meanings: Term | Lambda) -> Theorem:
    """The library's theorem for a role, for this space of points and these parameters."""
    theorem = library_lemmas.in_role(role)
    if theorem is None:
        raise Stuck(TRUE)
    return instance(over_set(theorem, {abstract_set("Z"): space} if space else {}), **meanings)
