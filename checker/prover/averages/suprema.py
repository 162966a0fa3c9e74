"""Finding an upper bound for the body of a `sup`, so that the supremum axiom applies."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover.averages import coordinates
from checker.prover.averages.instances import Instantiator, Pattern, is_quantified
from checker.prover.goal_forms import ascending, conclusions, is_evaluable, one_sided, outer_terms
from checker.prover.polynomials import solve_for
from checker.prover.tactics import Facts, Prove, Stuck, detach, fresh, parts_of
from checker.trusted.kernel import Theorem
from checker.trusted.terms import Term, body_at

_MAX_BOUNDS = 6


def _bounds(top: Term, facts: Facts, goal: Term) -> Iterator[Term]:
    """The one that the goal asks for, and those that the facts give at an arbitrary point."""
    sides = ascending(goal)
    if sides and sides[0] is top:
        yield sides[1]
    z, other = fresh("z", top.data), fresh("z", top.data)
    body, instantiator = body_at(top, z), Instantiator(facts)
    targets = outer_terms(body, body_at(top, other))
    for fact in (fact for fact in facts if is_quantified(fact.conclusion)):
        for values in Pattern.of(fact.conclusion).matches(targets, [other]):
            for p in one_sided(instantiator.at(fact, values).conclusion):
                line = solve_for(p, body) if ascending(p) else None
                if line and z not in line[1].free:
                    yield line[1]
                yield from (side for side in p.args if ascending(p) and is_evaluable(side))


def supremum_facts(facts: Facts, goal: Term, solve: Prove) -> list[Theorem]:
    """For each sup in the goal: that it bounds its body, and lies below some bound on it."""
    found: list[Theorem] = []
    for top in (term for term in outer_terms(goal) if term.op == "sup"):
        bounds = [b for b in dict.fromkeys(_bounds(top, facts, goal)) if top not in outer_terms(b)]
        for bound in bounds[:_MAX_BOUNDS]:
            law = coordinates.sample_axiom(
                "supremum", top.data, g=coordinates.as_function(top), bound=bound
            )
            with suppress(Stuck):
                found += parts_of(detach(law, solve(facts, law.conclusion.args[0])))
                break
    return [fact for fact in found if fact.conclusion not in conclusions(facts)]
