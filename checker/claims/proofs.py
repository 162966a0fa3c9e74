"""Kernel proofs of claims, from the library."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from checker.claims.covers import MEAN_VALUE, Cover, Covering
from checker.claims.theorems import MEAN_GAP, GapTheorem, TailBound, tidy
from checker.prover import inequality
from checker.prover.averages import quantified_goals
from checker.prover.averages.normal_form import Normaliser
from checker.prover.goal_forms import conclusions, outer_terms
from checker.prover.scalars import methods
from checker.prover.scalars.methods import Depth
from checker.prover.step_reports import as_step
from checker.prover.tactics import (
    Facts,
    Stuck,
    assumed,
    detach,
    discharged,
    fresh,
    instance,
    linearly,
    parts_of,
    together,
)
from checker.results import Step
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import (
    ON_SAMPLE,
    SAMPLE,
    Claim,
    ClaimProof,
    Stability,
    is_scalar,
    spelled_out,
)
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import DELTA, N
from checker.trusted.terms import (
    ONE,
    TRUE,
    Term,
    conjunction,
    conjuncts,
    given,
    has_size,
    implies,
    indicator,
    negation,
)
from checker.trusted.terms import replace as renamed


class ClaimProver:
    """Holds the claim's assumptions as facts, and the steps of its proof as they are made."""

    def __init__(self, claim: Claim, region: Sequence[Term], certify: bool) -> None:
        self.claim, self._certify = claim, certify
        self.statement = Statement((*region, *claim.setting), claim.meaning().goal)
        self.facts = assumed(self.statement.assumptions)
        self.numbers = [fact for fact in self.facts if is_scalar(fact.conclusion)]
        self.steps: list[Step] = []
        self._shown: list[Theorem] = []

    def record(self, name: str, title: str, formula: Term, theorem: Theorem, *uses: str) -> None:
        step = as_step(
            name, theorem, tidy(formula, self.claim), self._certify, [*self.facts, *self._shown]
        )
        self.steps.append(replace(step, title=title, uses=uses))
        self._shown.append(theorem)

    def _applied(self, law: Theorem, facts: Facts) -> Theorem:
        return detach(law, quantified_goals.solve(facts, law.conclusion.args[0], Depth.FAIR))

    @cached_property
    def _setting(self) -> list[Theorem]:
        """With replace-one stability derived, if it is remove-one that is assumed."""
        if self.claim.stability != Stability.REMOVE:
            return self.facts
        return [*self.facts, self._applied(kernel.library("remove_one_stability"), self.facts)]

    @cached_property
    def ranges(self) -> Theorem:
        lo, hi = self.claim.loss
        return self._applied(instance(kernel.library("risks_in_range"), lo=lo, hi=hi), self.facts)

    def use(self, theorem: GapTheorem, conditions: Facts = ()) -> Theorem:
        return self._applied(theorem.theorem, [*self._setting, *conditions])

    def fits(self, theorem: GapTheorem) -> bool:
        """Whether its assumptions on the algorithm follow from the setting."""
        needs = [p for p in conjuncts(theorem.theorem.conclusion.args[0]) if not is_scalar(p)]
        if self.claim.stability == Stability.REPLACE and set(needs) <= set(self.claim.setting):
            return True
        try:
            quantified_goals.solve(self._setting, conjunction(needs), Depth.EASY)
        except Stuck:
            return False
        return True

    def finish(self, theorem: Theorem) -> ClaimProof:
        self.record(
            "qed",
            "The claim as stated",
            self.claim.assertion,
            theorem,
            *(step.name for step in self.steps),
        )
        condition = defined(self.statement.goal)
        try:
            is_defined = quantified_goals.solve(self.numbers, condition, Depth.EASY)
        except Stuck:
            known = self.facts if self.claim.algorithm else [*self.numbers, self.ranges]
            is_defined = quantified_goals.solve(known, condition)
        return ClaimProof(self.claim, inequality.finished(self.statement, theorem, is_defined))

    def stability_constant(self, name: str) -> Theorem:
        law = instance(kernel.library(name), beta=self.claim.formula.args[1])
        (comparison,) = (
            p for p in conjuncts(law.conclusion.args[0]) if p not in conclusions(self.facts)
        )
        larger = methods.prove(self.numbers, comparison)
        self.record(
            "comparison", "The claimed constant is at least the library's", comparison, larger
        )
        return self._applied(law, [*self.facts, larger])

    def means(self, assertion: Term, theorems: Sequence[GapTheorem]) -> Theorem:
        """A claim about expectations, from the theorems that have no delta."""
        goal, known = spelled_out(assertion), list[tuple[GapTheorem, Theorem]]()
        theorems = [t for t in theorems if DELTA not in t.conclusion.free]
        for theorem in theorems:
            with suppress(Stuck):
                return self._by_comparison(assertion, theorem)
        for theorem in theorems:
            with suppress(Stuck):
                known.append((theorem, self.use(theorem)))
        normaliser = Normaliser(self.numbers)
        # One theorem alone is quicker, and names what the claim really rests on.
        for depth, (theorem, fact) in itertools.product((Depth.EASY, Depth.FAIR), known):
            equations = normaliser.equations(goal, fact.conclusion).values()
            with suppress(Stuck):
                result = methods.prove([*self.numbers, fact, *filter(None, equations)], goal, depth)
                self.record(theorem.name, "From the library", theorem.conclusion, fact)
                return result
        result = quantified_goals.solve(
            [*self.numbers, *(fact for _, fact in known), self.ranges], goal
        )
        for theorem, fact in known:
            self.record(theorem.name, "From the library", theorem.conclusion, fact)
        return result

    def _by_comparison(self, assertion: Term, theorem: GapTheorem) -> Theorem:
        """Where the theorem bounds the very means that the claim names, they are just numbers."""
        goal = spelled_out(assertion)
        means = [t for t in outer_terms(goal) if t.op == "E"]
        bounded = set(outer_terms(theorem.theorem.conclusion.args[1]))
        if not means or not bounded.issuperset(means):
            raise Stuck(goal)
        names = {mean: fresh("mean") for mean in means}
        applied = self.use(theorem)
        facts = [f for f in parts_of(applied) if is_scalar(renamed(f.conclusion, names))]
        for mean in means:
            if mean.args[-1].op in ("pow", "abs"):  # the claim may take its root
                with suppress(Stuck):
                    facts.append(quantified_goals.solve(self.numbers, mean >= 0, Depth.EASY))
        premise = renamed(conjunction(fact.conclusion for fact in facts), names)
        law = methods.prove(self.numbers, implies(premise, renamed(goal, names)), Depth.FAIR)
        self.record(theorem.name, "From the library", theorem.conclusion, applied)
        return detach(kernel.instantiate(law, tuple((x, t) for t, x in names.items()), ()), *facts)

    def tail(self, covering: Covering, cover: Cover, mean_bound: GapTheorem | None) -> Theorem:
        """Compare the formulas; then a sample that fails the claim fails the tightest bound."""
        numbers = covering.about_numbers(cover)
        premises = numbers.assumptions[len(self.claim.region) :]
        enough = methods.prove([*self.numbers, *map(kernel.assume, premises)], numbers.goal)
        self.record(
            "comparison",
            "The claim allows at least as much as the library does",
            covering.obligation(cover),
            enough,
        )
        on_sample = [*ON_SAMPLE.items(), (MEAN_VALUE, spelled_out(MEAN_GAP))]
        sized = kernel.assume(has_size(SAMPLE, N))
        known = [kernel.instantiate(discharged(enough, premises), tuple(on_sample), ())]
        if cover.edges or premises:
            known.append(detach(kernel.specialise(self.ranges, SAMPLE), sized))
        if mean_bound and MEAN_VALUE in numbers.goal.free:
            known.append(self.use(mean_bound))
        level = covering.level
        cases = [self._case(covering, cover, bound, known) for bound in (*cover.bounds, None)]
        if cover.edges or any(covering.conditions(b) is not TRUE for b in cover.bounds):
            cases.append(self._at_most(covering, [], ONE))
        sign = methods.prove(self.numbers, level > 0 if covering.tail.strict else level >= 0)
        return linearly([*cases, sign], spelled_out(covering.tail.assertion))

    def _at_most(self, covering: Covering, known: Facts, ceiling: Term) -> Theorem:
        """The probability of failure is at most the mean of a ceiling on each sample."""
        tail = covering.tail
        average = spelled_out(tail.probability)
        counted = indicator(spelled_out(tail.probability.args[0]))
        limit = ceiling if tail.counts_failures else 1 - ceiling
        pointwise = linearly(known, counted <= limit if tail.counts_failures else limit <= counted)
        lifted = kernel.lift(pointwise, SAMPLE, average)
        side = lifted.conclusion.args[tail.counts_failures]
        return together([lifted, kernel.linearity(side)])

    def _case(
        self, covering: Covering, cover: Cover, bound: TailBound | None, known: Facts
    ) -> Theorem:
        """Where this bound is the tightest that applies; for None, where none applies."""
        applies = {other.name: covering.conditions(other) for other in cover.bounds}
        if bound is None:
            where = [negation(p) for p in applies.values()] + [covering.level < 1]
            if TRUE in applies.values():
                return kernel.conjoin(())
        else:
            rivals = (other for other in cover.bounds if other is not bound)
            where = [applies[bound.name], covering.level < 1]
            where += [
                given(applies[other.name], bound.allowance <= other.allowance) for other in rivals
            ]
        here = conjunction(p for p in where if p is not TRUE)
        facts = parts_of(kernel.assume(here))
        if bound is None:
            return kernel.discharge(self._at_most(covering, [*known, *facts], ONE - 1), here)
        applied = self.use(bound.source, facts)
        self.record(bound.name, "From the library", bound.source.conclusion, applied)
        compared = self._at_most(covering, [*known, *facts], indicator(spelled_out(bound.event)))
        below_one = (
            methods.prove(self.numbers, covering.level < 1, Depth.EASY)
            if applies[bound.name] is TRUE
            else kernel.conjoin(())
        )
        return together([kernel.discharge(together([compared, applied]), here), below_one])
