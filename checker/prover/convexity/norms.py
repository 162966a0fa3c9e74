"""The inequalities between the norms and inner products in sight."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from checker.prover import polynomials
from checker.prover.convexity.facts import ROUNDABOUT, Fact, instance_at, slack
from checker.prover.convexity.normal_form import NormalForm, law
from checker.prover.convexity.parameters import is_parameter
from checker.prover.polynomials import Monomial, Polynomial
from checker.prover.tactics import detach, instance, linearly, truth
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    VECTOR,
    ZERO,
    Term,
    apply,
    conjunction,
    implies,
    number,
    replace,
    subterms,
    variable,
)

_MOST_NORMS = 20
_MOST_INNER_PRODUCTS = 14
_PIECES = 3  # on the right of one triangle inequality


def quantity_in(monomial: Monomial) -> Monomial:
    return tuple(factor for factor in monomial if not is_parameter(factor[0]))


def _norms_in(normal: NormalForm, terms: Sequence[Term]) -> list[Term]:
    factors = (t for term in terms for monomial in normal.polynomial(term) for t, _ in monomial)
    return list(dict.fromkeys(t for t in factors if t.op == "norm"))


def _basic(role: str, u: Term) -> Fact:
    return instance_at(law(role), {variable("u", VECTOR): u})


def _cauchy_schwarz(inner: Term) -> Iterator[Fact]:
    u, v = inner.args

    def proof(claim: Term) -> Theorem:
        return linearly([instance(law("cauchy_schwarz_for_vectors"), u=u, v=v)], claim)

    for side in (inner, -inner):
        claim = side <= apply("norm", u) * apply("norm", v)
        yield Fact(claim, functools.partial(proof, claim))


def norm_facts(
    normal: NormalForm, goals: Sequence[Term], facts: Sequence[Fact], *, wide: bool
) -> list[Fact]:
    """`goals` are numbers. Their own norms and inner products come before those of the facts."""
    terms = [*goals, *(slack(fact.claim) for fact in facts)]
    plain = [term for term in terms if not any(t.op == "vector_sum" for t in subterms(term))]
    written = [t for t in subterms(*goals, *plain * wide, enter_binders=False) if t.op == "inner"]
    found = [fact for inner in written[:_MOST_INNER_PRODUCTS] for fact in _cauchy_schwarz(inner)]
    own = _norms_in(normal, goals)
    stated = _norms_in(normal, terms)[:_MOST_NORMS]
    found += signs_and_squares(normal, [*stated, *(slack(fact.claim) for fact in found)])
    for target in own[:4] or stated[: 4 * wide]:
        found += _triangles(normal, target, stated)
    measured = [arg for inner in written[:2] for arg in inner.args] + [t.args[0] for t in own[:3]]
    for u, v in itertools.combinations(list(dict.fromkeys(measured))[: 4 * wide], 2):
        for w in (u + v, u - v):
            found.append(_basic("sign_of_inner", w))
    return found + list(_products(normal, [*facts, *found], goals))


def signs_and_squares(normal: NormalForm, terms: Sequence[Term]) -> list[Fact]:
    roles = ("sign_of_norm", "square_of_norm", "sign_of_inner")
    norms = _norms_in(normal, terms)[: 2 * _MOST_NORMS]
    return [_basic(role, norm.args[0]) for norm in norms for role in roles]


def with_inner_products(term: Term) -> Term:
    """The term with inner(u, u) for each norm(u)^2."""
    powers = (t for t in subterms(term) if t.op == "pow" and t.args[0].op == "norm" and not t.loose)
    squares = {t: t.args[0].args[0] for t in powers if t.args[1] is number(2)}
    return replace(term, {t: apply("inner", u, u) for t, u in squares.items()})


def completed_squares(normal: NormalForm, gap: Term) -> Iterator[Fact]:
    """For each vector of a quadratic form, the square that takes up all its terms."""
    rows: dict[Term, list[Term]] = {}
    for monomial, c in polynomials.in_order(normal.polynomial(with_inner_products(gap))):
        quantity = quantity_in(monomial)
        if [(t.op, k) for t, k in quantity] == [("inner", 1)]:
            weight = polynomials.monomial_term(tuple(f for f in monomial if f not in quantity), c)
            for u, v in itertools.permutations(quantity[0][0].args):
                rows.setdefault(u, []).append(weight * v)
    for row in list(rows.values())[:4]:
        yield _basic("sign_of_inner", polynomials.total(row))


def product(first: Fact, second: Fact) -> Fact:
    a, b = slack(first.claim), slack(second.claim)

    def proof() -> Theorem:
        signs = linearly([first.proof()], a >= 0), linearly([second.proof()], b >= 0)
        return nonnegative_product(*signs)

    return Fact(a * b >= 0, proof, ROUNDABOUT * (first.cost + second.cost))


def nonnegative_product(first: Theorem, second: Theorem) -> Theorem:
    a, b = variable("a"), variable("b")
    rule = truth(implies(conjunction([a >= 0, b >= 0]), a * b >= 0))
    both = instance(rule, a=first.conclusion.args[0], b=second.conclusion.args[0])
    return detach(both, first, second)


def _products(normal: NormalForm, facts: Sequence[Fact], goals: Sequence[Term]) -> Iterator[Fact]:
    """A bound on a norm, times its own norms and those that they are multiplied by elsewhere."""
    partners: dict[Term, dict[Term, None]] = {}
    for term in (*goals, *(slack(fact.claim) for fact in facts)):
        for quantity in map(quantity_in, normal.polynomial(term)):
            if [(t.op, k) for t, k in quantity] == [("norm", 1)] * 2:
                for (a, _), (b, _) in itertools.permutations(quantity):
                    partners.setdefault(a, {})[b] = None
    for fact in facts:
        quantities = list(dict.fromkeys(map(quantity_in, normal.polynomial(slack(fact.claim)))))
        linear = all(
            [(t.op, k) for t, k in quantity] in ([], [("norm", 1)]) for quantity in quantities
        )
        if linear and 1 < len(quantities) <= 3:
            own = [t for quantity in quantities for t, _ in quantity]
            for norm in dict.fromkeys([*own, *(b for a in own for b in partners.get(a, ()))]):
                yield from (product(f, _basic("sign_of_norm", *norm.args)) for f in _orders(fact))


def _orders(fact: Fact) -> list[Fact]:
    """An equation is two inequalities."""
    if fact.claim.op != "eq":
        return [fact]
    halves = (apply(op, *fact.claim.args) for op in ("le", "ge"))
    return [Fact(p, functools.partial(lambda p: linearly([fact.proof()], p), p)) for p in halves]


def _triangles(normal: NormalForm, target: Term, norms: Sequence[Term]) -> Iterator[Fact]:
    pieces = {t.args[0]: normal.coordinates(t.args[0]) for t in norms if t is not target}
    ways = _combinations(normal.coordinates(target.args[0]), pieces, {}, _PIECES + 1)
    for weights in itertools.islice(ways, 6):
        terms = [(polynomials.to_term(c), vector) for vector, c in weights.items()]
        (a, u), (b, v), (c, w), *_ = [*terms, *[(ZERO, target.args[0])] * _PIECES]
        rule = instance(
            law("norm_of_a_combination"), x=target.args[0], a=a, b=b, c=c, u=u, v=v, w=w
        )

        def proof(rule: Theorem) -> Theorem:
            return detach(rule, normal.equal(*rule.conclusion.args[0].args))

        yield Fact(rule.conclusion.args[1], functools.partial(proof, rule), ROUNDABOUT)


def _combinations(
    rest: Polynomial, pieces: dict[Term, Polynomial], weights: dict[Term, Polynomial], depth: int
) -> Iterator[dict[Term, Polynomial]]:
    """The ways to write a vector as a weighted sum of a few pieces."""
    if not rest:
        yield weights
    if not rest or not depth:
        return
    leading, c = polynomials.in_order(rest)[0]
    for vector, piece in pieces.items():
        shared = next((m for m in piece if quantity_in(m) == quantity_in(leading)), None)
        if shared is None or (vector not in weights and len(weights) == _PIECES):
            continue
        inverse = {tuple((t, -k) for t, k in shared): 1 / piece[shared]}
        weight = polynomials.times({leading: c}, inverse)
        left = polynomials.plus(rest, polynomials.times(weight, piece), Fraction(-1))
        if len(left) < len(rest) or depth > _PIECES:
            total = polynomials.plus(weights.get(vector, {}), weight)
            yield from _combinations(left, pieces, weights | {vector: total}, depth - 1)


def absolute_facts(normal: NormalForm, terms: Sequence[Term]) -> Iterator[Fact]:
    x = variable("x")
    rule = truth(conjunction([apply("abs", x) >= x, apply("abs", x) >= -x]))
    factors = (t for term in terms for monomial in normal.polynomial(term) for t, _ in monomial)
    for t in dict.fromkeys(t for t in factors if t.op == "abs"):
        yield from Fact.of(instance(rule, x=t.args[0])).parts()
