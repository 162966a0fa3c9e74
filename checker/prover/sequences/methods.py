"""The order in which methods are tried on a goal about sums, products and sequences."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from checker.prover import library_lemmas, schedule, triggers
from checker.prover.goal_forms import discrete_atoms, is_about_numbers, one_sided
from checker.prover.sequences import comparisons, ground_goals, inductions, series, tangents
from checker.prover.sequences.unrolling import index
from checker.prover.tactics import Facts, Prove, Stuck, instance, linearly, parts_of, within
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import SortError, Term, apply


def prove(facts: Facts, goal: Term, comparisons_left: int = 1) -> Theorem:
    parts = (part for fact in facts for part in parts_of(fact))
    facts = [part for part in parts if is_about_numbers(part.conclusion)]
    if not discrete_atoms(goal):
        return ground_goals.prove(facts, goal)
    for method in _methods(goal, comparisons_left):
        with suppress(Stuck, RuleError, SortError):
            return within(schedule.SEQUENCE_METHOD, method, facts, goal)
    raise Stuck(goal)


def _methods(goal: Term, comparisons_left: int) -> Iterator[Prove]:
    again = partial(prove, comparisons_left=comparisons_left)
    yield ground_goals.prove
    yield partial(comparisons.by_reversal, prove=again)
    yield tangents.by_tangents
    yield inductions.by_induction
    yield _by_estimates
    if len(one_sided(goal)) > 1 and goal.op != "eq":
        yield lambda facts, goal: linearly([again(facts, part) for part in one_sided(goal)], goal)
    yield partial(series.by_bounds, prove=again)
    yield partial(comparisons.by_common_factor, prove=again)
    yield partial(comparisons.by_logarithms, prove=again)
    yield partial(comparisons.by_definitions, prove=again)
    if comparisons_left:
        yield partial(
            comparisons.by_terms, prove=partial(prove, comparisons_left=comparisons_left - 1)
        )


def _by_estimates(facts: Facts, goal: Term) -> Theorem:
    """With the library's estimates, such as Stirling's, for the terms that they are about."""
    ground = ground_goals.Ground(facts, goal)
    atoms, found = discrete_atoms(goal), []
    for n, k in [atom.args for atom in atoms if atom.op == "binomial"]:
        atoms += [apply("factorial", index(m)) for m in (n, k, n - k)]
    for lemma in library_lemmas.all_in_role("estimate"):
        pattern = discrete_atoms(lemma.conclusion)[0]
        for atom in dict.fromkeys(atoms):
            if match := triggers.matched(pattern, atom, triggers.Match()):
                found.append(ground.unroller.met(instance(lemma, **match.meanings)))
    if not any(found):
        raise Stuck(goal)
    return ground_goals.prove([*facts, *filter(None, found)], goal)
