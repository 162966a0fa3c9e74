"""The two facts about a `sup`: it bounds its body, and it lies below any other bound.

An `inf` is the negative of a `sup`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover import library_lemmas, polynomials
from checker.prover.averages import coordinates, envelopes
from checker.prover.averages.instances import is_quantified
from checker.prover.goal_forms import ascending, conclusions, one_sided, outer_terms
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    fresh,
    instance,
    parts_of,
    propositionally,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    TRUE,
    Lambda,
    Term,
    body_at,
    conjuncts,
    exists,
    for_all,
    guard_and_value,
    implies,
    meaning,
    replace,
    subterms,
)
from checker.trusted.terms.ranges import limits_of, split_range


class _Supremum:
    def __init__(self, top: Term) -> None:
        self.top, self.x = top, fresh("z", top.data)
        self.guard, self.value = guard_and_value(top, self.x)

    def is_below(self, bound: Term) -> Term:
        return for_all(self.x, self.value <= bound, self.guard)

    def law(self, bound: Term, facts: Facts, solve: Prove) -> Theorem:
        """If the bound is one, the sup is one too, and no larger."""
        meanings = {"g": Lambda((self.x,), self.value), "counts": Lambda((self.x,), self.guard)}
        name = "supremum" if self.guard is TRUE else "guarded_supremum"
        axiom = coordinates.sample_axiom(name, self.top.data, bound=bound, **meanings)
        if self.guard is TRUE:
            return axiom
        nonempty, bounded = solve(facts, exists(self.x, self.guard)), self.is_below(bound)
        return kernel.discharge(detach(axiom, nonempty, kernel.assume(bounded)), bounded)

    def by_any_bound(self, facts: Facts, solve: Prove) -> list[Theorem]:
        known = [*facts, kernel.assume(self.guard)]
        found = self._finite_bound() or envelopes.Envelope(known, self.x, self.value).bound(
            self.value, envelopes.ABOVE
        )
        if found is None:
            raise Stuck(self.top)
        guarded = found if self.guard is TRUE else kernel.discharge(found, self.guard)
        law = self.law(envelopes.bound_in(found), facts, solve)
        return parts_of(detach(law, kernel.generalise(guarded, self.x)))

    def _finite_bound(self) -> Theorem | None:
        limits = limits_of(self.x, self.guard) or split_range(self.x, self.guard)[0]
        lemma = library_lemmas.in_role("bound_on_finitely_many")
        if len(limits) != 2 or lemma is None:
            return None
        lo, hi = limits
        law = instance(lemma, f=Lambda((self.x,), self.value), lo=lo, hi=hi, i=self.x)
        return propositionally([law, kernel.assume(self.guard)], law.conclusion.args[1])


def _limits(top: Term, p: Term, side: int) -> Iterator[Term]:
    """Each b for which a part of p says `top <= b` (ABOVE) or `b <= top`, strictly or not."""
    for small, large, _ in filter(None, map(ascending, one_sided(p))):
        line = polynomials.solve_for(small <= large, top)
        slope = polynomials.constant_value(line[0]) if line else None
        if line and (slope is None or slope * side > 0) and top not in outer_terms(line[1]):
            yield line[1]


def supremum_facts(facts: Facts, goal: Term, solve: Prove) -> list[Theorem]:
    """The new facts about each sup and inf in the goal, and in the facts without quantifiers."""
    ground = [p for p in conclusions(facts) if not is_quantified(p)]
    extrema = [term for term in outer_terms(goal, *ground) if term.op in ("sup", "inf")]
    if goal.op == "exists":
        extrema += [t for t in subterms(goal) if t.op in ("sup", "inf") and not t.loose]
    if not extrema:
        return []
    negatives = {term: meaning(term) for term in extrema if term.op == "inf"}
    goal = replace(goal, negatives)
    tops = [t if t.op == "sup" else negatives[t].args[0] for t in extrema]
    suprema = [_Supremum(top) for top in dict.fromkeys(tops)]
    known = [*facts, *map(kernel.unfold, negatives)]
    for supremum in suprema:
        if supremum.is_below(supremum.top) not in conclusions(facts):
            with suppress(Stuck):
                known += supremum.by_any_bound(known, solve)
            for bound in _exceeded(supremum, [replace(p, negatives) for p in ground], goal):
                with suppress(Stuck):
                    least = implies(supremum.is_below(bound), supremum.top <= bound)
                    known.append(propositionally([supremum.law(bound, known, solve)], least))
    for supremum in suprema:
        for bound in _limits(supremum.top, goal, envelopes.ABOVE):
            if (supremum.top <= bound) in conclusions(known):
                continue
            with suppress(Stuck):
                bounded = solve(known, supremum.is_below(bound))
                known += parts_of(detach(supremum.law(bound, known, solve), bounded))
    old = set(conclusions(facts))
    return [fact for fact in known if fact.conclusion not in old]


def _exceeded(supremum: _Supremum, facts: list[Term], goal: Term) -> Iterator[Term]:
    """What the sup is known to exceed, or its body is to exceed somewhere."""
    for p in facts:
        if (sides := ascending(p)) and sides[2]:
            yield from _limits(supremum.top, p, envelopes.BELOW)
    if goal.op == "exists" and goal.data == supremum.x.sort:
        wanted, value = conjuncts(body_at(goal, supremum.x))[-1], supremum.value
        if value.op == "neg":  # as in an inf
            bounds = [-bound for bound in _limits(value.args[0], wanted, envelopes.ABOVE)]
        else:
            bounds = list(_limits(value, wanted, envelopes.BELOW))
        yield from (bound for bound in bounds if supremum.x not in bound.free)
