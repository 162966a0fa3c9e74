"""Simplifying a mean over a sample, because its coordinates are independent draws.

A replaced point is traded back, and a mean that looks only at single coordinates becomes a mean
over points.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover import library_lemmas
from checker.prover.averages import coordinates
from checker.prover.averages.instances import Instantiator
from checker.prover.averages.normal_form import Normaliser, is_average, typical
from checker.prover.equation_chains import chain, reached_by
from checker.prover.goal_forms import outer_terms
from checker.prover.tactics import (
    Stuck,
    fresh,
    instance,
    over_set,
    rewrite_all,
    routine,
    transitive,
)
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import (
    INTEGER,
    ONE,
    Lambda,
    Term,
    abstract_set,
    apply,
    body_at,
    equal,
    replace,
    subterms,
    summation,
)

_ROUNDS = 4


def _is_over_samples(term: Term) -> bool:
    return term.op == "E" and term.args[0].op == "product"


def _updates(term: Term) -> list[Term]:
    return [node for node in subterms(term) if node.op == "update"]


def _places(sample: Term, body: Term) -> list[Term] | None:
    """The indices at which the body reads the sample, if it does nothing else with it."""
    uses = [node for node in subterms(body) if sample in node.args]
    if all(use.op == "index" and sample not in use.args[1].free for use in uses):
        return [use.args[1] for use in uses]
    return None


def _law(role: str, mean: Term, **meanings: Term | Lambda) -> Iterator[Theorem]:
    """The lemma in that role, for the law of this mean."""
    if lemma := library_lemmas.in_role(role):
        law = mean.args[0]
        general = over_set(lemma, {abstract_set("Z"): mean.data.element})
        yield instance(general, n=law.args[0], P=coordinates.as_function(law), **meanings)


class Independence:
    def __init__(self, normaliser: Normaliser, instantiator: Instantiator) -> None:
        self._normaliser, self._instantiator = normaliser, instantiator

    def equation(self, average: Term) -> Theorem | None:
        """The average in a simpler normal form, if independence gives one."""
        if not any(map(_is_over_samples, subterms(average))):
            return None
        theorem, changed = self._normaliser.equation(average), False
        for _ in range(_ROUNDS):
            simpler = self._in_parts(reached_by(theorem, average))
            if simpler is None:
                break
            reached = simpler.conclusion.args[1]
            normal = rewrite_all(reached, self._normaliser.equations(reached))
            theorem, changed = chain(theorem, simpler, normal), True
        return theorem if changed else None

    def _in_parts(self, term: Term) -> Theorem | None:
        equations = {part: self._step(part) for part in outer_terms(term) if is_average(part)}
        return rewrite_all(term, equations) if any(equations.values()) else None

    def _step(self, average: Term) -> Theorem | None:
        if not any(map(_is_over_samples, subterms(average))):
            return None
        if _is_over_samples(average):
            for law in self._laws(average):
                equation = self._instantiator.at(law)
                if equation.conclusion.op == "eq" and self._is_progress(equation):
                    return equation
            if as_product := self._exponential_as_product(average):
                return as_product
            if turned := _sum_outside(average):
                inside = self._inside(turned.conclusion.args[1])
                if inside:
                    return chain(turned, inside)
        return self._inside(average)

    def _inside(self, average: Term) -> Theorem | None:
        x = typical(average)
        pointwise = self._in_parts(body_at(average, x))
        with suppress(RuleError):
            return pointwise and kernel.lift(pointwise, x, average)
        return None

    def _exponential_as_product(self, mean: Term) -> Theorem | None:
        """E exp(c*sum f) = E prod exp(c*f), where each term reads single coordinates."""
        S, j = typical(mean), fresh("j", INTEGER)
        body, lemma = body_at(mean, S), library_lemmas.in_role("exponential_as_a_product")
        sums = [term for term in outer_terms(body) if term.op == "sum" and S in term.free]
        if lemma is None or body.op != "exp" or len(sums) != 1 or not _places(S, body):
            return None
        exponent, (lo, hi, _) = body.args[0], sums[0].args
        each = replace(exponent, {sums[0]: body_at(sums[0], j)})
        gathered = summation(each, j, lo, hi)
        forms = filter(None, self._normaliser.equations(exponent, gathered).values())
        with suppress(Stuck):
            same = routine(list(forms), equal(exponent, gathered), ("nlsat",))
            law = instance(lemma, f=Lambda((j,), each), lo=lo, hi=hi)
            return kernel.lift(transitive(rewrite_all(body, {exponent: same}), law), S, mean)
        return None

    def _is_progress(self, equation: Theorem) -> bool:
        before, after = equation.conclusion.args
        normal = reached_by(self._normaliser.equation(after) if is_average(after) else None, after)
        return normal is not before and len(_updates(normal)) < max(len(_updates(before)), 1)

    def _laws(self, mean: Term) -> Iterator[Theorem]:
        S, z = fresh("S", mean.data), fresh("z", mean.data.element)
        body = body_at(mean, S)
        for i in dict.fromkeys(update.args[1] for update in _updates(body)):
            if i.loose or S in i.free or body.op != "E":
                continue
            if body.args[0] is mean.args[0]:
                T = fresh("T", mean.data)
                yield from _law("exchange_of_points", mean, i=i, F=Lambda((S, T), body_at(body, T)))
            else:
                yield from coordinates.swaps(mean, i)[:1]
        places = _places(S, body) or []
        if len(places) == 1 and not places[0].loose:
            f = Lambda((z,), replace(body, {apply("index", S, places[0]): z}))
            yield from _law("mean_of_one_coordinate", mean, i=places[0], f=f)
        elif places and not any(i.loose for i in places):
            yield from _law("resampling", mean, i=places[0], F=Lambda((S,), body))
        elif places and body.op == "prod" and body.args[0] is ONE:
            j = fresh("j", INTEGER)
            factor = replace(body_at(body, j), {apply("index", S, j): z})
            if S not in factor.free | body.args[1].free:
                yield from _law("mean_of_a_product", mean, m=body.args[1], f=Lambda((j, z), factor))


def _sum_outside(mean: Term) -> Theorem | None:
    """E E ... sum = sum E E ..."""
    x = fresh("x", mean.data)
    body, inside = body_at(mean, x), None
    if body.op == "E" and (turned := _sum_outside(body)):
        inside = kernel.lift(turned, x, mean)
    elif body.op != "sum":
        return None
    with suppress(RuleError):
        return chain(inside, kernel.exchange(reached_by(inside, mean)))
    return None
