"""Getting rid of square roots by squaring. Each root that goes is one variable fewer for z3."""

from __future__ import annotations

from checker.prover.goal_forms import ascending, conclusions, outer_terms
from checker.prover.polynomials import coefficients_in
from checker.prover.scalars.numeric_checks import estimate
from checker.prover.scalars.trial_points import Sampler
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    instance,
    propositionally,
    routine,
    truth,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    ZERO,
    Term,
    apply,
    conjunction,
    disjunction,
    equal,
    implies,
    make,
    substitute,
    variable,
    variables,
)

_MAX_ROOTS = 3
_D, _A, _B, _C, _S, _R = map(variable, "DABCsr")


def _sufficient(relation: str, a_negative: bool, b_signs: set[bool]) -> Term:
    """A condition without s for  A + B*s > 0 (or >= 0),  given how A and B seem to be signed."""
    a_wins = conjunction([apply(relation, _A, 0), apply(relation, _A**2, _B**2 * _R)])
    b_wins = apply(relation, _B**2 * _R, _A**2)
    b_helps = conjunction(
        [_B >= 0, b_wins if a_negative else disjunction([apply(relation, _A, 0), b_wins])]
    )
    return disjunction(
        p for p, wanted in ((a_wins, False in b_signs), (b_helps, True in b_signs)) if wanted
    )


class _Squarer:
    def __init__(self, facts: Facts, goal: Term, easy: Prove) -> None:
        self.facts, self.easy = facts, easy
        self.implications: list[Theorem] = []
        assumptions = conclusions(facts)
        self.points = list(Sampler(assumptions, variables(goal, *assumptions)).draws(30))

    def _values(self, term: Term) -> list[bool]:
        """Whether the term is positive, at each sample where it is not zero."""
        return [value > 0 for point in self.points if (value := estimate(term, point))]

    def without_roots(self, p: Term, budget: int = _MAX_ROOTS) -> Term:
        """A statement that implies p."""
        if p.op in ("and", "or"):
            return make(p.op, tuple(self.without_roots(part, budget) for part in p.args))
        sides = ascending(p)
        if sides is None or not budget:
            return p
        small, large, strict = sides
        difference = large if small is ZERO else large - small
        roots = [t for t in reversed(outer_terms(difference)) if t.op == "sqrt" and t.free]
        options = [(s, c) for s in roots if (c := coefficients_in(difference, s, 2))]
        if not options:
            return p
        root, (c0, c1, c2) = max(options, key=lambda option: all(self._values(option[1][1])))
        radicand = root.args[0]
        a = c0 if c2 is ZERO else c0 + c2 * radicand
        relation = "gt" if strict else "ge"
        shape = apply(relation, _A, 0)
        if c1 is not ZERO:
            shape = _sufficient(
                relation, not any(self._values(a)), set(self._values(c1)) or {False}
            )
        values = {_D: difference, _A: a, _B: c1, _C: c2, _S: root, _R: radicand}
        split = equal(_D, _A + _B * _S + _C * (_S**2 - _R))
        is_root = instance(kernel.axiom("sqrt"), x=radicand)
        known = [
            detach(is_root, self.easy(self.facts, radicand >= 0)),
            routine([], substitute(split, values), ("ring",)),
        ]
        premises = [conjunction([_S >= 0, equal(_S**2, _R)]), split]
        if c1 is ZERO:
            premises.append(equal(_B, 0))
            known.append(truth(equal(ZERO, 0)))
        law = truth(implies(conjunction(premises), implies(shape, apply(relation, _D, 0))), "nlsat")
        self.implications.append(detach(kernel.instantiate(law, tuple(values.items()), ()), *known))
        self.implications.append(routine([], implies(apply(relation, difference, 0), p), ("ring",)))
        return self.without_roots(substitute(shape, values), budget - 1)


def by_squaring(facts: Facts, goal: Term, easy: Prove, prove: Prove) -> Theorem:
    squarer = _Squarer(facts, goal, easy)
    stronger = squarer.without_roots(goal)
    if stronger is goal:
        raise Stuck(goal)
    return propositionally([prove(facts, stronger), *squarer.implications], goal)
