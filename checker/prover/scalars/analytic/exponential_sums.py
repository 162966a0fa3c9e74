"""Goals with symbolic exponents, as sums of exponentials: divided through, or in logarithms."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from checker.prover import library_lemmas, polynomials
from checker.prover.goal_forms import ascending, excess_of, is_transcendental, outer_terms
from checker.prover.polynomials import Monomial, Polynomial, linear_in
from checker.prover.scalars.analytic.normal_forms import NormalForms, exponent_in
from checker.prover.scalars.analytic.rational_functions import atoms_of, factored
from checker.prover.scalars.analytic.regions import SignRegion, tidy
from checker.prover.tactics import (
    Prove,
    Stuck,
    by_shape,
    detach,
    fresh,
    instance,
    linearly,
    rewrite_all,
    rewritten_from,
    right_side,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import ZERO, Term, apply, equal, exp, implies, log, replace

_MAX_SUMMANDS = 5
_MAX_POWER = 4


class Summand(NamedTuple):
    coefficient: Term
    exponential: Term  # a product of exponentials


def summands(f: Term) -> list[Summand]:
    groups: dict[Monomial, Polynomial] = {}
    for monomial, c in polynomials.in_order(polynomials.expand(f)):
        growing = tuple(pair for pair in monomial if pair[0].op == "exp" and pair[0].free)
        groups.setdefault(growing, {})[tuple(pair for pair in monomial if pair not in growing)] = c
    return [
        Summand(polynomials.to_term(coefficient), polynomials.monomial_term(growing))
        for growing, coefficient in groups.items()
    ]


def _ordered(forms: NormalForms, small: Term, large: Term, relation: str) -> list[Theorem]:
    """Facts from which the order of two positive terms follows, by that of their logarithms."""
    region = forms.region
    left, right = forms.as_exponential(small), forms.as_exponential(large)
    u, v = exponent_in(left), exponent_in(right)
    logarithmic = region.provers.deeper(region.facts, apply(relation, v - u, 0))
    a, b = fresh("u"), fresh("v")
    rising = implies(apply(relation, b - a, 0), apply(relation, exp(b) - exp(a), 0))
    law = kernel.instantiate(region.provers.easy([], rising), ((a, u), (b, v)), ())
    return [detach(law, logarithmic), left, right]


def by_logarithm_of_sides(forms: NormalForms, goal: Term) -> Theorem:
    """Where one side is an exponential or a power, and the other any positive term."""
    small, large, strict = ascending(goal) or (goal, goal, False)
    powers = [
        side for side in (small, large) if side.op in ("exp", "pow") and is_transcendental(side)
    ]
    if not powers or any(forms.region.strict_sign(side) <= 0 for side in (small, large)):
        raise Stuck(goal)
    return linearly(_ordered(forms, small, large, "gt" if strict else "ge"), goal)


def by_logarithms(forms: NormalForms, goal: Term) -> Theorem:
    """a*exp(u) <= b*exp(v) from its logarithm. Further positive terms on the right are dropped."""
    region, f = forms.region, excess_of(goal)
    parts = [part.coefficient * part.exponential for part in summands(f)]
    if not 2 <= len(parts) <= _MAX_SUMMANDS:
        raise Stuck(goal)
    below = [part for part in parts if region.strict_sign(part) < 0]
    if len(below) != 1:
        raise Stuck(goal)
    small = tidy(-below[0])
    for part in (part for part in parts if region.strict_sign(part) > 0):
        rest = [other for other in parts if other not in (part, below[0])]
        large = tidy(part)
        if not all(
            map(region.is_plausible, [apply(goal.op, large - small, 0), *(p >= 0 for p in rest)])
        ):
            continue
        known = _ordered(forms, small, large, goal.op)
        total = region.identity(equal(f, polynomials.total([large - small, *rest])))
        return linearly([*known, total, *(region.show(p >= 0) for p in rest)], goal)
    raise Stuck(goal)


def _apart_from_logarithms(
    region: SignRegion, coefficient: Term, logs: set[Term]
) -> tuple[Term, Term]:
    """The coefficient as a weight, times the factors whose logarithms the exponents hold."""
    factors = []
    for base, k in factored(coefficient).factors:
        positive = base if region.strict_sign(base) > 0 else -base
        if log(positive) in logs:
            factors.append((positive, k))
    absorbed = polynomials.monomial_term(tuple(factors))
    return tidy(coefficient / absorbed), absorbed


def by_ratios(forms: NormalForms, goal: Term, brief: Prove) -> Theorem:
    """Divide by the one term on its side. Then the tangents of exp at 0 give weighted means."""
    region, f = forms.region, excess_of(goal)
    parts = summands(f)
    logs = {t for part in parts for t in outer_terms(part.exponential) if t.op == "log"}
    terms = [
        (weight, absorbed * part.exponential)
        for part in parts
        for summand in _monomials_with(part.coefficient, logs)
        for weight, absorbed in [_apart_from_logarithms(region, summand, logs)]
    ]
    if not 3 <= len(terms) <= _MAX_SUMMANDS:
        raise Stuck(goal)
    negative = [term for term in terms if 1 not in region.signs(term[0])]
    if len(negative) != 1:
        raise Stuck(goal)
    pivot = negative[0][1]
    ratios = [(weight, size / pivot) for weight, size in terms if size is not pivot]
    divided = polynomials.total([negative[0][0], *(weight * ratio for weight, ratio in ratios)])
    equations = {}
    for _, ratio in ratios:
        known = forms.as_exponential(ratio)
        tidied = region.owe_identity(equal(exponent_in(known), tidy(exponent_in(known))))
        equations[ratio] = rewritten_from(
            known,
            equal(ratio, exp(right_side(tidied))),
            rewrite_all(right_side(known), {exponent_in(known): tidied}),
        )
    rewriting = rewrite_all(divided, equations)
    holds = _with_logarithms_unknown(region, apply(goal.op, right_side(rewriting), 0), brief)
    steps = [holds, rewriting, region.identity(equal(f, pivot * divided)), region.show(pivot > 0)]
    return by_shape(steps, goal, [f, pivot, divided, right_side(rewriting)])


def _monomials_with(coefficient: Term, logs: set[Term]) -> list[Term]:
    """The coefficient, apart into its terms with different powers of the bases."""
    if coefficient.op != "add" or any(
        log(base) in logs for base, _ in factored(coefficient).factors if base.op == "add"
    ):
        return [coefficient]
    groups: dict[Monomial, Polynomial] = {}
    for monomial, c in polynomials.in_order(polynomials.expand(coefficient)):
        groups.setdefault(tuple(pair for pair in monomial if log(pair[0]) in logs), {})[
            monomial
        ] = c
    return list(map(polynomials.to_term, groups.values()))


def _with_logarithms_unknown(region: SignRegion, goal: Term, brief: Prove) -> Theorem:
    names = {t: fresh("u") for t in outer_terms(goal) if t.op == "log" and t.free}
    general = replace(goal, names)
    if SignRegion(region.facts, region.provers, general).is_plausible(general):
        with suppress(Stuck):
            holds = brief(region.facts, general)
            return kernel.instantiate(holds, tuple((x, t) for t, x in names.items()), ())
    raise Stuck(goal)


def by_roots(region: SignRegion, goal: Term) -> Theorem:
    """Beside square roots, bound each log(x) by a tangent of log(sqrt(x))."""
    f = there = excess_of(goal)
    logs = [atom for atom in atoms_of(f) if atom.op == "log" and atom.free]
    if not logs or goal.op in ("lt", "gt") or all(atom.op != "sqrt" for atom in atoms_of(f)):
        raise Stuck(goal)
    known, losses = [], []
    for atom in logs:
        slope, _ = linear_in(there, atom) or (ZERO, ZERO)
        sign = region.strict_sign(slope)
        lemma = library_lemmas.in_role("log_above_root" if sign > 0 else "log_below_root")
        if not sign or lemma is None:
            raise Stuck(goal)
        bound = detach(instance(lemma, x=atom.args[0]), region.owe(atom.args[0] > 0))
        (lo, hi), size = bound.conclusion.args, sign * slope
        apart = [region.owe(size >= 0), linearly([bound], hi - lo >= 0)]
        losses.append(size * (hi - lo))
        known.append(by_shape(apart, losses[-1] >= 0, [size, hi - lo]))
        there = replace(there, {atom: lo if hi is atom else hi})
    known.append(region.provers.deeper(region.facts, there >= 0))
    known.append(region.identity(equal(f, polynomials.total([there, *losses]))))
    return linearly(known, goal)


def with_logarithms_merged(f: Term) -> Iterator[Term]:
    """n*log(n + 1) - n*log(n) as n*log((n + 1)/n), whose bounds stay tight as n grows."""
    groups: dict[Monomial, dict[Term, Fraction]] = {}
    rest: Polynomial = {}
    for monomial, c in polynomials.in_order(polynomials.expand(f)):
        logs = [pair for pair in monomial if pair[0].op == "log"]
        if len(logs) == 1 and logs[0][1] == 1:
            weight = tuple(pair for pair in monomial if pair not in logs)
            groups.setdefault(weight, {})[logs[0][0].args[0]] = c
        else:
            rest[monomial] = c
    parts = []
    for weight, powers in groups.items():
        unit = Fraction(
            math.gcd(*(c.numerator for c in powers.values())),
            math.lcm(*(c.denominator for c in powers.values())),
        )
        unit *= 1 if next(iter(powers.values())) > 0 else -1
        if max(abs(c / unit) for c in powers.values()) > _MAX_POWER:
            return
        argument = polynomials.monomial_term(tuple((a, int(c / unit)) for a, c in powers.items()))
        parts.append(polynomials.monomial_term(weight, unit) * log(argument))
    merged = polynomials.total([*parts, polynomials.to_term(rest)])
    if _logarithms(merged) < _logarithms(f):
        yield merged


def _logarithms(f: Term) -> int:
    return sum(atom.op == "log" for atom in atoms_of(f))
