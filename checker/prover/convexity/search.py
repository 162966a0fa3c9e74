"""Gathers the facts that bear on a goal, inside its sums and means too, and combines them."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

from checker.prover import polynomials, tactics
from checker.prover.convexity import norms
from checker.prover.convexity.combination import combine
from checker.prover.convexity.facts import (
    GRADIENT,
    Fact,
    Sight,
    conclusion_of,
    is_comparison,
    slack,
)
from checker.prover.convexity.normal_form import NormalForm, law
from checker.prover.convexity.parameters import Parameters, is_parameter, is_side_condition
from checker.prover.scalars import methods
from checker.prover.tactics import Stuck, detach, fresh, instance, linearly, truth
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    Lambda,
    Term,
    apply,
    between,
    bind,
    body_at,
    call,
    conjunction,
    conjuncts,
    equal,
    implies,
    indicator,
    is_indicator,
    replace,
    sqrt,
    subterms,
    variable,
)
from checker.workers import clock

_DEEPEST = 3  # sums and expectations within each other


def _is_equation(claim: Term) -> bool:
    """Between vectors, or giving the value of a random index or of a product of two signs."""
    p = conclusion_of(claim)
    drawn = p.op == "eq" and p.args[0].op == "app" and p.args[0].sort == INTEGER
    moment = p.op == "eq" and p.args[0].op == "E" and is_indicator(p.args[1])
    return p.op == "eq" and (p.args[0].sort.is_vector or drawn or moment)


class Search:
    def __init__(
        self, facts: Sequence[Fact], goal: Term, peeled: Term | None = None, *, nested: bool = False
    ) -> None:
        self._given, self._nested = facts, nested
        parts = [part for fact in facts for part in fact.parts()]
        self.parameters = Parameters(parts)
        equations = [fact for fact in parts if _is_equation(fact.claim)]
        self.normal = NormalForm(self.parameters, equations, goal, peeled)
        self._wide = False  # whether the terms of the facts that were found bring in more facts
        self._facts = [f for f in parts if not is_side_condition(f.claim) and f not in equations]

    def prove(
        self, goal: Term, hints: Sequence[Term] = (), widths: Sequence[bool] = (False, True)
    ) -> Theorem:
        """`hints` are numbers whose parts are worth a look, though the goal does not have them."""
        left, right = goal.args
        if goal.op == "eq" and not self.normal.polynomial(left - right):
            return self.normal.equal(left, right)
        if goal.op not in ("le", "ge", "eq"):
            raise Stuck(goal)
        inside = [t.args[0] for t in self._atoms([left, right]) if t.op == "abs"]
        hints = [*inside, *hints]
        for wide in widths:
            self._wide = wide
            with suppress(Stuck):
                return self._from(self._gathered([left, right, *hints], [], _DEEPEST), goal)
        raise Stuck(goal)

    def _from(self, facts: Sequence[Fact], goal: Term) -> Theorem:
        left, right = goal.args
        facts = [*facts, *self._multiplied_equations(left - right)]
        if self._wide:
            facts += norms.completed_squares(self.normal, left - right)
        if goal.op == "eq":
            halves = [combine(self.normal, facts, half) for half in (left <= right, left >= right)]
            return linearly(halves, goal)
        with suppress(Stuck):
            return combine(self.normal, facts, goal)
        small, large = (left, right) if goal.op == "le" else (right, left)
        if small.op == "abs":
            sides = (small.args[0] <= large, -small.args[0] <= large)
            with suppress(Stuck):
                return linearly([combine(self.normal, facts, side) for side in sides], goal)
        if small.op == "norm":
            return linearly([self._through_squares(facts, small, large)], goal)
        # A Lipschitz bound leaves a bound on the distance to be shown.
        for fact in (f for f in facts if f.claim.op == "le" and f.claim.args[0] is small):
            if (rate := fact.claim.args[1]).op == "mul" and rate.args[1].op == "norm":
                near = self._through_squares(facts, rate.args[1], large / rate.args[0])
                return combine(self.normal, [fact, Fact.of(near)], goal)
        raise Stuck(goal)

    def _multiplied_equations(self, gap: Term) -> Iterator[Fact]:
        """That y^2 = 1, say, for each quantity that the goal may have it as a factor of."""
        squared = norms.with_inner_products(gap)
        monomials = dict.fromkeys(map(norms.quantity_in, self.normal.polynomial(squared)))
        a, b, c = variable("a"), variable("b"), variable("c")
        for fact in self.parameters.about(*self._in_sight([squared])):
            if fact.claim.op == "eq" and fact.claim.args[0].op == "pow":
                rule = truth(implies(equal(a, b), equal(a * c, b * c)))
                for monomial in monomials:
                    factor = polynomials.monomial_term(monomial)
                    each = instance(rule, a=fact.claim.args[0], b=fact.claim.args[1], c=factor)
                    yield Fact.of(detach(each, fact.proof()))

    def _through_squares(self, facts: Sequence[Fact], norm: Term, bound: Term) -> Theorem:
        """x <= y, if y >= 0 and either x^2 <= y^2 or x^2 <= x*y."""
        sign = combine(self.normal, facts, bound >= 0)
        x, y = variable("x"), variable("y")
        for larger in (x * y, y * y):
            rule = truth(implies(conjunction([y >= 0, x * x <= larger]), x <= y), "nlsat")
            rule = instance(rule, x=norm, y=bound)
            with suppress(Stuck):
                squares = combine(self.normal, facts, rule.conclusion.args[0].args[1])
                return detach(rule, sign, squares)
        raise Stuck(norm <= bound)

    def _in_sight(self, terms: Sequence[Term]) -> list[Term]:
        return [*terms, *self._atoms(terms)]

    def _atoms(self, terms: Sequence[Term]) -> list[Term]:
        expanded = (self.normal.polynomial(term) for term in terms)
        return list(dict.fromkeys(t for p in expanded for monomial in p for t, _ in monomial))

    def _gathered(
        self, goals: Sequence[Term], outer: Sequence[Term], depth: int, x: Term | None = None
    ) -> list[Fact]:
        """`outer` are the terms outside the sum or the expectation over x that the goals are in."""
        ground = (
            [slack(f.claim) for f in self._facts if is_comparison(f.claim)] if not outer else []
        )
        outer = [*outer, *(_crossed(self._atoms(goals)) if self._wide and x is None else ())]
        seen, found = [*goals, *outer], dict[Term, Fact]()
        for _ in range(1 + (self._wide and x is None)):
            sight = Sight(self._in_sight(seen))
            for fact in self._facts:
                clock.remaining()
                for each in (f for f in sight.instances(fact) if x is None or x in f.claim.free):
                    found |= {f.claim: f for f in self._usable(each) if f.claim not in found}
            seen = [*goals, *outer, *ground, *(slack(claim) for claim in found)]
        facts = list(found.values())
        facts += norms.absolute_facts(self.normal, seen)
        facts += norms.norm_facts(self.normal, goals, facts, wide=self._wide)
        facts += self._roots(goals, facts) if x is None else []
        if depth:
            inside = [*goals, *(slack(fact.claim) for fact in facts if x is None)]
            lifted = list(self._lifted(inside, [*goals, *outer], depth))
            facts += lifted + norms.signs_and_squares(self.normal, [slack(f.claim) for f in lifted])
        return facts

    def _roots(self, goals: Sequence[Term], facts: Sequence[Fact]) -> list[Fact]:
        """A mean is below the root of the mean square, and roots are ordered as squares are."""
        wanted = [t for t in self._atoms(goals) if t.op == "sqrt"]
        atoms = self._atoms([*goals, *(slack(fact.claim) for fact in facts)]) if wanted else []
        found = []
        for mean in [t for t in atoms if t.op == "E" and t.args[-1].op in ("norm", "abs")][:2]:
            z = fresh("z", mean.data)
            rule = law("mean_below_root_mean_square")
            rule = tactics.over_set(rule, {rule.conclusion.args[0].data: mean.data})
            found.append(Fact.of(instance(rule, P=mean.args[0], f=Lambda((z,), body_at(mean, z)))))
        a, b = variable("a"), variable("b")

        def ordered(small: Term, large: Term) -> Theorem:
            if self._nested:
                raise Stuck(small <= large)
            inner = Search(self._given, small <= large, nested=True)
            rule = methods.prove([kernel.assume(conjunction([a >= 0, a <= b]))], sqrt(a) <= sqrt(b))
            rule = instance(kernel.discharge(rule, conjunction([a >= 0, a <= b])), a=small, b=large)
            return detach(rule, inner.prove(small >= 0), inner.prove(small <= large))

        roots = [
            t for t in self._atoms([*atoms, *(f.claim.args[1] for f in found)]) if t.op == "sqrt"
        ]
        for small, large in itertools.product(roots[:4], roots[:4]):
            if small is not large and not is_parameter(small):
                proof = functools.partial(ordered, small.args[0], large.args[0])
                found.append(Fact(small <= large, proof, 4.0))
        return found

    def _usable(self, fact: Fact) -> list[Fact]:
        if fact.claim.op == "implies":
            unmet = [p for p in conjuncts(fact.claim.args[0]) if not self._condition(p)]
            if unmet:
                return self._in_one_case(fact, unmet[0]) if len(unmet) == 1 else []
            fact = fact.given(self._guard(fact, None))
        return [part for part in fact.parts() if is_comparison(part.claim)]

    def _condition(self, p: Term) -> Theorem | None:
        if is_side_condition(p):
            return self.parameters.proof(p)
        return next((fact.proof() for fact in self._facts if fact.claim is p), None)

    def _guard(self, fact: Fact, supposed: Term | None) -> Theorem:
        parts = conjuncts(fact.claim.args[0])
        proofs = (kernel.assume(p) if p is supposed else self._condition(p) for p in parts)
        return tactics.together(proof for proof in proofs if proof)

    def _in_one_case(self, fact: Fact, case: Term) -> list[Fact]:
        """What holds if a random index is k, or is not, holds always once multiplied by 0 or 1."""
        claim = fact.claim.args[1]
        if case.op not in ("eq", "ne") or case.args[0].op != "app" or not is_comparison(claim):
            return []
        i, k, p = variable("i", INTEGER), variable("k", INTEGER), variable("p")
        weight = indicator(equal(i, k)) if case.op == "eq" else 1 - indicator(equal(i, k))
        rule = truth(implies(implies(apply(case.op, i, k), p >= 0), weight * p >= 0))
        rule = instance(rule, i=case.args[0], k=case.args[1], p=slack(claim))

        def proof() -> Theorem:
            holds = linearly([fact.given(self._guard(fact, case)).proof()], slack(claim) >= 0)
            return detach(rule, kernel.discharge(holds, case))

        return [Fact(rule.conclusion.args[1], proof, fact.cost)]

    def _lifted(self, terms: Sequence[Term], outer: Sequence[Term], depth: int) -> Iterator[Fact]:
        ranges: dict[tuple[str, Term], list[Term]] = {}
        for t in self._atoms(terms):
            if t.op in ("sum", "E"):
                ranges.setdefault((t.op, self.parameters.variable_of(t)), []).append(t)
        points = (t for t in subterms(*outer) if t.op == "index" and not t.loose)
        positions = list(dict.fromkeys(t.args[1] for t in points if "#" not in str(t.args[1])))[:1]
        for (_, x), binders in list(ranges.items())[:4]:
            bodies = [body_at(binder, x) for binder in binders[:24]]
            facts = self._gathered(bodies, outer, depth - 1, x)
            facts += self._swaps(bodies, x) if binders[0].op == "sum" else []
            for fact in facts:
                if x in fact.claim.free:
                    yield _lift(fact, x, binders[0])
                    if binders[0].op == "sum" and fact.claim.op != "eq":
                        yield from self._without_one_term(fact, x, binders[0], positions)

    def _without_one_term(
        self, fact: Fact, x: Term, total: Term, positions: Sequence[Term]
    ) -> Iterator[Fact]:
        """A sum of terms that are not negative is at least any one of them."""
        (lo, hi, _), term = total.args, Lambda((x,), slack(fact.claim))

        def proof(k: Term) -> Theorem:
            each = kernel.discharge(linearly([fact.proof()], term(x) >= 0), between(lo, x, hi))
            known = [kernel.generalise(each, x), self.parameters.prove(between(lo, k, hi))]
            rule = instance(law("term_below_sum"), f=term, lo=lo, hi=hi, i=k)
            return tactics.propositionally([rule, *known], rule.conclusion.args[1])

        for k in (k for k in positions if self.parameters.proof(between(lo, k, hi))):
            claim = term(k) <= bind("sum", x, lo, hi, term(x))
            yield Fact(claim, functools.partial(proof, k), 2 * fact.cost)

    def _swaps(self, bodies: Sequence[Term], i: Term) -> Iterator[Fact]:
        """The point i of a random sample can trade places with a fresh point."""
        for mean in self._atoms(bodies):
            if mean.op != "E" or mean.args[0].op != "product" or mean.args[0].args[1].loose:
                continue
            (n, law), sample = mean.args[0].args, fresh("S", mean.data)
            point, own = fresh("z", mean.data.element), apply("index", sample, i)
            body, guard = body_at(mean, sample), self.parameters.proof(between(1, i, n))
            if body.op == "E" and body.args[0] is law:
                body = body_at(body, point)
            changed = apply("update", sample, i, point)
            value = replace(body, {own: point, changed: sample})
            if guard and own in set(subterms(body)) and i not in value.free:
                meanings = {
                    "P": Lambda((fresh("j", INTEGER),), law),
                    "f": Lambda((sample, point), value),
                }
                yield Fact.of(detach(instance(kernel.axiom("swap"), i=i, n=n, **meanings), guard))


def _crossed(terms: Sequence[Term]) -> Iterator[Term]:
    """Where two runs step on different losses, the gradient of each loss at the other iterate."""
    slopes = [
        t for t in subterms(*terms) if t.op == "app" and t.name.startswith(GRADIENT) and not t.loose
    ]
    if len(slopes) == 2 and slopes[0].data == slopes[1].data and len(slopes[0].args) == 2:
        yield apply("norm", call(slopes[0].data, slopes[1].args[0], slopes[0].args[1]))


def _lift(fact: Fact, x: Term, binder: Term) -> Fact:
    relation = "eq" if fact.claim.op == "eq" else "ge"
    pointwise = apply(relation, slack(fact.claim), 0)
    sides = (bind(binder.op, x, *binder.args[:-1], side) for side in pointwise.args)

    @functools.cache
    def proof() -> Theorem:
        return kernel.lift(linearly([fact.proof()], pointwise), x, binder)

    return Fact(apply(relation, *sides), proof, fact.cost)
