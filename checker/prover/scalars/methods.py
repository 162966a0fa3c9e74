"""The order in which methods are tried on a scalar goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import partial

from checker.prover import induction, schedule
from checker.prover.goal_forms import (
    conclusions,
    has_sums,
    is_evaluable,
    is_transcendental,
    outer_terms,
    relevant,
)
from checker.prover.scalars import abbreviations, exp_graph, reductions, square_roots
from checker.prover.scalars.derivatives import Calculus
from checker.prover.scalars.refinement import Plan, refine, with_standard_facts
from checker.prover.tactics import Facts, Stuck, ask, parts_of, together, within
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator
from checker.trusted.kernel import NotDecided, RuleError, Theorem
from checker.trusted.kernel.solvers import Effort
from checker.trusted.terms import BINDERS, INTEGER, TRUE, Term, variables

_SHUFFLED = ("nlsat", "products", "nlsat-1", "nlsat-2", "nlsat-3")


class Depth(IntEnum):
    """How hard to try."""

    EASY = 0  # a few rounds of lemmas
    FAIR = 1  # more rounds, and two derivatives
    FULL = 2  # everything


def prove(facts: Facts, goal: Term, depth: Depth = Depth.FULL, derivatives: int = 3) -> Theorem:
    """Prove a goal without looking under its quantifiers and expectations, or raise `Stuck`."""
    facts = relevant([part for fact in facts for part in parts_of(fact)], goal)
    known = next((fact for fact in facts if fact.conclusion is goal), None)
    again = partial(prove, depth=depth, derivatives=derivatives)
    if known is not None:
        return known
    if goal is TRUE:
        return kernel.conjoin(())
    if not goal.free:
        with suppress(RuleError, ArithmeticError):
            if has_sums(goal):
                Evaluator({}, 64).holds(goal)  # more precision is slow, and seldom enough
            return kernel.enclosure(goal)
    if goal.op == "and":
        return together(again(facts, part) for part in goal.args)
    if goal.op == "implies":
        premise, rest = goal.args
        return kernel.discharge(again([*facts, kernel.assume(premise)], rest), premise)
    if unfolded := abbreviations.written_out(facts, goal, again):
        return unfolded
    if substituted := reductions.by_substitution(facts, goal, again):
        return substituted
    if simplified := reductions.by_log_of_exp(facts, goal, partial(prove, depth=Depth.EASY), again):
        return simplified
    stuck = Stuck(goal)
    for attempt in _attempts(facts, goal, depth, derivatives):
        try:
            return attempt()
        except Stuck as failure:
            if failure.false and failure.goal is goal:
                raise
            stuck = failure if failure.hints and failure.goal is goal else stuck
    raise stuck


def _briefly(facts: Facts, goal: Term, *, pairs: bool) -> Theorem:
    if goal.op == "and":
        return together(_briefly(facts, part, pairs=pairs) for part in goal.args)
    return refine(
        facts, goal, Plan(("nlsat", "nlsat-2", "products", "nlsat-1"), schedule.MODERATE, 10, pairs)
    )


def _in_a_few_rounds(facts: Facts, goal: Term) -> Theorem:
    points = exp_graph.points_of(outer_terms(goal, *conclusions(facts)), 32)
    return refine(facts, goal, Plan(("nlsat", "products"), schedule.BRIEF, 6, len(points) > 1))


def analytically(facts: Facts, goal: Term) -> Theorem:
    """By logarithms, factors and derivatives. The goal and the facts hold no sums."""
    from checker.prover.scalars.analytic import search  # few goals need it loaded

    easy, fair = partial(prove, depth=Depth.EASY), partial(prove, depth=Depth.FAIR, derivatives=0)
    by_search = partial(search.prove, solvers=search.Solvers(easy, _in_a_few_rounds, fair))
    return abbreviations.written_out(facts, goal, by_search) or by_search(facts, goal)


def _at_a_glance(facts: Facts, goal: Term) -> Theorem:
    try:
        return ask(facts, goal, "products", schedule.GLANCE)
    except NotDecided:
        raise Stuck(goal) from None


def _with_congruence(facts: Facts, goal: Term, method: str, effort: Effort) -> Theorem:
    try:
        return ask(with_standard_facts(facts, goal, 32)[0], goal, method, effort)
    except NotDecided:
        raise Stuck(goal) from None


def _attempts(
    facts: Facts, goal: Term, depth: Depth, derivatives: int
) -> Iterator[Callable[[], Theorem]]:
    terms = outer_terms(goal, *conclusions(facts))
    scalar = is_evaluable(goal, *conclusions(facts))
    opaque = not scalar or any(t.op in BINDERS for t in terms)
    on_graph = exp_graph.points_of(terms, 32)
    points = len(on_graph) + len(exp_graph.roots(on_graph, terms))
    high = any(
        t.op == "pow" and exp_graph.is_opaque_power(t, 3) != exp_graph.is_opaque_power(t, 256)
        for t in terms
    )
    whole = any(t.sort == INTEGER and t.op != "num" and t.free for t in terms)
    easy = partial(prove, depth=Depth.EASY)
    fair = partial(prove, depth=Depth.FAIR, derivatives=derivatives)

    def rounds(
        methods: tuple[str, ...], effort: Effort, count: int, pairs: bool = False
    ) -> Callable[[], Theorem]:
        return partial(refine, facts, goal, Plan(methods, effort, count, pairs))

    if opaque:
        yield partial(_at_a_glance, facts, goal)
    yield rounds(("nlsat", "products"), schedule.BRIEF, 4)
    if depth > Depth.EASY:
        yield partial(reductions.by_alternative, facts, goal, fair)
        yield partial(reductions.by_slope, facts, goal, fair)
    if opaque:
        yield partial(_with_congruence, facts, goal, "smt", schedule.BRIEF)
    if points > 1:
        yield rounds(("nlsat", "products"), schedule.BRIEF, 8, pairs=True)
    if opaque:
        yield partial(_with_congruence, facts, goal, "smt-inverses", schedule.BRIEF)
    elif whole or not points:
        yield partial(_with_congruence, facts, goal, "smt", schedule.BRIEF)
    if depth == Depth.EASY:
        return
    if depth == Depth.FULL and not opaque and (points or is_transcendental(goal)):
        yield partial(within, schedule.ANALYSIS, analytically, facts, goal)
    if scalar and any(t.op == "sqrt" and t.free for t in outer_terms(goal)):
        yield partial(
            square_roots.by_squaring, facts, goal, easy, partial(_briefly, pairs=points > 1)
        )
    if high and (not points or len(variables(goal)) > 1):
        yield rounds(("nlsat-low",), schedule.BRIEF, 12)
    if scalar and depth == Depth.FULL:
        yield partial(induction.on_a_variable, facts, goal, fair)
    if scalar and points:
        yield partial(reductions.by_branch, facts, goal, fair)
    if scalar and points and derivatives:
        deeper = partial(prove, depth=Depth.FAIR, derivatives=derivatives - 1)
        if depth == Depth.FULL and points > 1:
            yield partial(reductions.by_logarithm, facts, goal, Calculus(easy, deeper))
        yield partial(Calculus(easy, deeper).prove, facts, goal)
    yield rounds(_SHUFFLED, schedule.LONG, 20 if depth == Depth.FAIR else 60)
    if depth == Depth.FAIR:
        return
    if points > 1:
        yield rounds(_SHUFFLED, schedule.LONG, 30, pairs=True)
    yield partial(_with_congruence, facts, goal, "smt", schedule.LONG)
    yield rounds(("nlsat-inverses", "products"), schedule.LONG, 30)
    yield rounds(("nlsat-high" if high else "nlsat",), schedule.LAST, 200)
