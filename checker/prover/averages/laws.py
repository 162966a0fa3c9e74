"""Means under the laws that are given by their weights: coins, signs and uniform draws."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from checker.prover import library_lemmas, triggers
from checker.prover.averages.coordinates import as_function
from checker.prover.goal_forms import conclusions, is_evaluable, outer_terms
from checker.prover.tactics import Facts, Stuck, detach, instance, routine
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import INTEGER, Term


def is_weighted(law: Term) -> bool:
    return law.op in ("uniform", "coin", "signs")


def mean_as_sum(mean: Term, facts: Facts, guards_of: Callable[[Term], Facts]) -> Theorem | None:
    """The mean written out, if the facts show that its law is a proper one."""
    if mean.op != "E" or not is_weighted(mean.args[0]):
        return None
    for lemma in library_lemmas.all_in_role("mean_as_a_sum"):
        proper, equation = lemma.conclusion.args
        if match := triggers.matched(equation.args[0], mean, triggers.Match()):
            law = instance(lemma, **match.meanings)
            proper = law.conclusion.args[0]
            about = [
                f for f in facts if is_evaluable(f.conclusion) or f.conclusion.free <= proper.free
            ]
            with suppress(Stuck):
                return detach(law, routine([*about, *guards_of(proper)], proper))
    return None


def weighted_means(facts: Facts, goal: Term) -> list[Theorem]:
    """For each mean in the goal under explicit weights: what it is, if they make a law."""
    found, known = [], conclusions(facts)
    for mean in outer_terms(goal):
        if mean.op == "E" and (law := mean.args[0]).op == "weighted" and mean.data == INTEGER:
            functions = {"f": as_function(mean), "weight": as_function(law)}
            axiom = instance(
                kernel.axiom("weighted_mean"), lo=law.args[0], hi=law.args[1], **functions
            )
            if axiom.conclusion not in known and axiom.conclusion.args[1] not in known:
                found.append(axiom)
    return found
