"""Joining equations end to end, and proving a goal through them."""

from __future__ import annotations

from collections.abc import Callable

from checker.prover.tactics import Facts, rewritten_from, transitive
from checker.trusted.kernel import Theorem
from checker.trusted.terms import Term, replace


def chain(*equations: Theorem | None) -> Theorem | None:
    """From a = b and b = c conclude a = c. None stands for an equation that changes nothing."""
    links = [e for e in equations if e and e.conclusion.args[0] is not e.conclusion.args[1]]
    while len(links) > 1:
        links[:2] = [transitive(links[0], links[1])]
    return links[0] if links else None


def reached_by(equation: Theorem | None, otherwise: Term) -> Term:
    return equation.conclusion.args[1] if equation else otherwise


def by_rewriting(equations: Facts, goal: Term, prove_rest: Callable[[Term], Theorem]) -> Theorem:
    """The goal, from what it becomes when each left side gives way to its right side."""
    if not equations:
        return prove_rest(goal)
    left, right = equations[0].conclusion.args
    rest = by_rewriting(equations[1:], replace(goal, {left: right}), prove_rest)
    return rewritten_from(equations[0], goal, rest)
