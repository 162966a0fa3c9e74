"""The order of the analytic reductions. Each leaves a goal that sample points do not refute."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from checker.prover import schedule
from checker.prover.goal_forms import (
    ascending,
    conclusions,
    excess_of,
    is_transcendental,
    one_sided,
    outer_terms,
    relevant,
    without_not,
)
from checker.prover.scalars import reductions
from checker.prover.scalars.analytic import eliminations, exponential_sums
from checker.prover.scalars.analytic.eliminations import relation_of
from checker.prover.scalars.analytic.normal_forms import NormalForms
from checker.prover.scalars.analytic.regions import Implausible, Provers, SignRegion
from checker.prover.scalars.analytic.tight_points import by_sign_changes
from checker.prover.scalars.exp_graph import is_opaque_power
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    ask,
    by_cases,
    by_shape,
    linearly,
    memory,
    parts_of,
    rewritten_from,
    right_side,
    together,
)
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, RuleError, Theorem
from checker.trusted.terms import (
    ZERO,
    SortError,
    Term,
    apply,
    equal,
    negation,
    replace,
)
from checker.workers import clock

_MAX_DEPTH = 7
_FAILED: dict[tuple[frozenset[Term], Term], None] = memory()


class Solvers(NamedTuple):
    """The solver-based provers: for side conditions, for a short try, and for polynomials."""

    easy: Prove
    brief: Prove
    algebraic: Prove


def prove(facts: Facts, goal: Term, solvers: Solvers, depth: int = 0) -> Theorem:
    """For a goal and facts in real and integer variables, with no sums."""
    facts = relevant([part for fact in facts for part in parts_of(fact)], goal)
    key = frozenset(conclusions(facts)), goal
    if depth > _MAX_DEPTH or key in _FAILED:
        raise Stuck(goal)
    _FAILED[key] = None  # meeting it again on the way would be a circle
    try:
        theorem = _Search(facts, goal, solvers, depth).prove()
    except (clock.OutOfTime, Implausible):
        del _FAILED[key]
        raise
    del _FAILED[key]
    return theorem


class _Search:
    def __init__(self, facts: Facts, goal: Term, solvers: Solvers, depth: int) -> None:
        self.facts, self.goal, self.solvers, self.depth = facts, goal, solvers, depth
        self.deeper = partial(prove, solvers=solvers, depth=depth + 1)
        self.again = partial(prove, solvers=solvers, depth=depth)

    def prove(self) -> Theorem:
        facts, goal = self.facts, self.goal
        if goal.op == "and":
            return together(self.again(facts, part) for part in goal.args)
        if goal.op == "implies":
            premise, rest = goal.args
            return kernel.discharge(self.again([*facts, kernel.assume(premise)], rest), premise)
        if without_not(goal) is not goal:
            return linearly([self.again(facts, without_not(goal))], goal)
        if not goal.free:
            with suppress(Stuck):
                return self.solvers.easy([], goal)
        if not is_transcendental(goal):
            plain = [fact for fact in facts if not is_transcendental(fact.conclusion)]
            with suppress(NotDecided):  # most side conditions take less time than sampling does
                return ask(plain, goal, "nlsat", schedule.GLANCE)
        if substituted := reductions.by_substitution(facts, goal, self.again):
            return substituted
        region = SignRegion(facts, Provers(self.solvers.easy, self.deeper), goal)
        is_comparison = ascending(goal) or goal.op == "eq"
        if not region.table.points or not is_comparison:
            return self.solvers.easy(facts, goal)
        if False in region.table.truths(goal, lenient=True):
            raise Implausible(goal)
        if (fewer := self._without_bystander(region)) is not None:
            return self.again(fewer, goal)
        for attempt in self._attempts(region):
            with suppress(Stuck, RuleError, SortError):
                return region.settled(attempt())
        raise Stuck(goal)

    def _without_bystander(self, region: SignRegion) -> Facts | None:
        """The facts without a variable that the goal does not mention, if that loses nothing."""
        for x in (x for x in region.unknowns if x not in self.goal.free):
            fewer = region.without(x)
            if SignRegion(fewer, region.provers, self.goal).is_plausible(self.goal):
                return fewer
        return None

    def _attempts(self, region: SignRegion) -> Iterator[Callable[[], Theorem]]:
        facts, goal = self.facts, self.goal
        if not is_transcendental(goal, *conclusions(facts)):
            yield partial(self.solvers.brief, facts, goal)
        if any(t.op in ("abs", "min", "max", "if") for t in outer_terms(goal)):
            yield partial(reductions.by_branch, facts, goal, self.again)
            return
        if base := self._vanishing_base(region):
            yield partial(self._by_vanishing, base)
            return
        forms = NormalForms(region)
        if region.signs(excess_of(goal)) == {0}:
            yield partial(self._as_identity, forms)
        if goal.op == "eq":
            yield lambda: linearly([self.again(facts, part) for part in one_sided(goal)], goal)
            return
        yield partial(eliminations.at_worst_bound, region, goal)
        if is_transcendental(goal):
            yield partial(eliminations.by_multiple_of_fact, forms, goal)
        yield partial(exponential_sums.by_roots, region, goal)
        yield partial(self._by_core, forms)
        if is_transcendental(goal):
            yield partial(exponential_sums.by_logarithm_of_sides, forms, goal)
            yield partial(self._by_sign_changes, forms)

    def _by_sign_changes(self, forms: NormalForms) -> Theorem:
        if not any(t.op == "log2" for t in outer_terms(self.goal)):
            return by_sign_changes(forms.region, self.goal)
        natural = forms.of(excess_of(self.goal))  # the kernel differentiates only `log`
        holds = by_sign_changes(forms.region, apply(relation_of(self.goal), right_side(natural), 0))
        return linearly([holds, natural], self.goal)

    def _vanishing_base(self, region: SignRegion) -> Term | None:
        """A power is an exponential only where its base is positive."""
        bases = (t.args[0] for t in outer_terms(self.goal) if is_opaque_power(t, 32))
        return next((base for base in bases if region.signs(base) in ({0, 1}, {0})), None)

    def _by_vanishing(self, base: Term) -> Theorem:
        facts, goal, case = self.facts, self.goal, equal(base, 0)
        known = kernel.assume(case)
        at_zero = self.solvers.easy([*facts, known], replace(goal, {base: ZERO}))
        positive = self.solvers.easy([*facts, kernel.assume(negation(case))], base > 0)
        return by_cases(
            case, goal, rewritten_from(known, goal, at_zero), self.again([*facts, positive], goal)
        )

    def _as_identity(self, forms: NormalForms) -> Theorem:
        form, equation = forms.in_factors(excess_of(self.goal))
        if form.constant:
            raise Stuck(self.goal)
        return linearly([equation], self.goal)

    def _by_core(self, forms: NormalForms) -> Theorem:
        """Drop the factors whose signs are plain, and work on what is left."""
        region, f, relation = forms.region, excess_of(self.goal), relation_of(self.goal)
        form, equation = forms.in_factors(f)
        known, bases = [], [base for base, _ in form.factors]
        for base, k in form.factors:
            signs = region.signs(base)
            if k % 2 == 0 and k > 0 and relation == "ge":
                continue
            if len(signs - {0}) != 1:
                return linearly(
                    [self._irreducible(forms, apply(relation, form.term, 0)), equation], self.goal
                )
            signed = base if 1 in signs else -base
            claim = signed > 0 if k < 0 or relation == "gt" else signed >= 0
            plain = region.plain_sign(base) or base.op != "add"
            known.append(region.owe(claim) if plain else self._irreducible(forms, claim))
        return linearly(
            [by_shape(known, apply(relation, form.term, 0), bases), equation], self.goal
        )

    def _irreducible(self, forms: NormalForms, goal: Term) -> Theorem:
        facts, f = self.facts, excess_of(goal)
        if not is_transcendental(goal):
            return self.solvers.algebraic(facts, goal)
        with suppress(Stuck):
            return exponential_sums.by_logarithms(forms, goal)
        with suppress(Stuck):
            return exponential_sums.by_ratios(forms, goal, self.solvers.brief)
        for merged in exponential_sums.with_logarithms_merged(f):
            with suppress(Stuck):
                holds = self.solvers.brief(facts, apply(goal.op, merged, 0))
                return linearly([holds, forms.same(f, merged)], goal)
        return self.solvers.brief(facts, goal)
