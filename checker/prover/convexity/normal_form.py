"""A term as a polynomial in inner products of single vectors, norms, losses and their averages.

Each rewriting step knows its result at once, and is proved only if a proof comes to use it.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from checker.prover import library_lemmas, polynomials, tactics
from checker.prover.convexity.facts import Fact, instance_at, matched, opened
from checker.prover.convexity.parameters import Parameters, is_parameter
from checker.prover.polynomials import Polynomial
from checker.prover.tactics import Stuck, detach, fresh, instance, rewrite_all
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import (
    INTEGER,
    ONE,
    VECTOR,
    ZERO,
    Lambda,
    Term,
    apply,
    between,
    bind,
    body_at,
    equal,
    guard_and_value,
    indicator,
    integer_literal,
    is_indicator,
    replace,
    subterms,
    unequal,
    variable,
)
from checker.workers import clock

_PROBE = variable("probe#0", VECTOR)


class Rewriting(NamedTuple):
    result: Term
    proof: Callable[[], Theorem]  # of term = result


def law(role: str) -> Theorem:
    found = library_lemmas.in_role(role)
    if found is None:
        raise Stuck(ZERO)
    return found


def canonical(index: Term) -> Term:
    return polynomials.to_term(polynomials.expand(index))


def offset_of(index: Term) -> Fraction | None:
    """The 1 of `t + 1`. A number has none."""
    expanded = polynomials.expand(index)
    return expanded.get((), Fraction(0)) if expanded.keys() - {()} else None


def _atoms(term: Term) -> Iterator[Term]:
    if term.op in ("add", "sub", "neg", "mul", "div"):
        for arg in term.args:
            yield from _atoms(arg)
    elif term.op == "pow" and integer_literal(term.args[1]) is not None:
        yield from _atoms(term.args[0])
    elif term.op != "num":
        yield term


class NormalForm:
    """`equations` are between vectors or indices. Sums that end at `peeled` lose a term."""

    def __init__(
        self, parameters: Parameters, equations: Sequence[Fact], goal: Term, peeled: Term | None
    ) -> None:
        self.parameters, self._equations, self._peeled = parameters, equations, peeled
        iterates = (t for t in subterms(goal) if t.op == "app" and t.sort == VECTOR and t.args)
        times = (t.args[-1] for t in iterates if t.args[-1].sort == INTEGER and not t.loose)
        self._earliest = min([Fraction(0), *(offset_of(time) or Fraction(0) for time in times)])
        self._norms: dict[frozenset[object], Term] = {}
        self._polynomials: dict[Term, Polynomial] = {}
        self._step = functools.cache(self._find_step)
        self._simpler = functools.cache(self._find_simpler)
        self._of_atom = functools.cache(self._expanded_atom)
        self._proof = functools.cache(self._normalised)

    def polynomial(self, term: Term) -> Polynomial:
        if term not in self._polynomials:
            self._polynomials[term] = polynomials.expand(term, of_atom=self._of_atom)
        return self._polynomials[term]

    def coordinates(self, vector: Term) -> Polynomial:
        """The vector as a linear combination, each single vector u standing as inner(u, probe)."""
        return self.polynomial(apply("inner", vector, _PROBE))

    def equal(self, left: Term, right: Term) -> Theorem:
        """left = right, if the two have one normal form."""
        normal = self._proof(left - right)
        try:
            identity = kernel.identity(equal(normal.conclusion.args[1], 0))
        except RuleError:
            raise Stuck(equal(left, right)) from None
        vanishes = tactics.transitive(normal, self.parameters.detached(identity))
        a, b = variable("a"), variable("b")
        rule = tactics.truth(apply("implies", equal(a - b, 0), equal(a, b)))
        return detach(instance(rule, a=left, b=right), vanishes)

    def _expanded_atom(self, atom: Term) -> Polynomial:
        clock.remaining()
        step = self._step(atom)
        return self.polynomial(step.result) if step else polynomials.atom(atom)

    def _normalised(self, term: Term) -> Theorem:
        equations: dict[Term, Theorem | None] = {}
        for atom in dict.fromkeys(_atoms(term)):
            step = self._step(atom)
            equations[atom] = step and tactics.transitive(step.proof(), self._proof(step.result))
        return rewrite_all(term, equations)

    def _find_step(self, atom: Term) -> Rewriting | None:
        for part in subterms(*atom.args):
            if not part.loose and (inner := self._simpler(part)):
                proof = functools.partial(
                    lambda p, i: rewrite_all(atom, {p: i.proof()}), part, inner
                )
                return Rewriting(replace(atom, {part: inner.result}), proof)
        if atom.op == "inner":
            return self._of_inner(atom)
        if atom.op == "norm":
            return self._of_norm(atom)
        if atom.op == "sup":
            return self._of_supremum(atom)
        if atom.op == "E" and (known := self._by_equation(atom)):
            return known
        if atom.op in ("sum", "prod", "E"):
            return self._of_limits(atom) or (None if atom.op == "prod" else self._of_average(atom))
        if atom.op == "abs" and is_parameter(atom):
            return self._one_of(atom, atom.args[0], -atom.args[0])
        return self._one_of(atom, *atom.args) if atom.op == "max" and is_parameter(atom) else None

    def _one_of(self, term: Term, *values: Term) -> Rewriting | None:
        for value in values:
            if found := self.parameters.proof(equal(term, value)):
                return Rewriting(value, functools.partial(lambda theorem: theorem, found))
        return None

    def _find_simpler(self, term: Term) -> Rewriting | None:
        """For an index, a point of a sample, or an iterate."""
        if term.sort == INTEGER and term.op in ("add", "sub") and canonical(term) is not term:
            return Rewriting(canonical(term), lambda: tactics.truth(equal(term, canonical(term))))
        if term.op == "index" and term.args[0].op == "update":
            (sample, k, point), j = term.args[0].args, term.args[1]
            if self.parameters.proof(equal(j, k)):
                return self._one_of(term, point)
            if self.parameters.proof(unequal(j, k)):
                return self._one_of(term, apply("index", sample, j))
        return self._by_equation(term) if term.op == "app" else None

    def _by_equation(self, term: Term) -> Rewriting | None:
        for fact in self._equations:
            bound, body = opened(fact.claim)
            found = {x: x for x in subterms(body) if x.op == "var" and x not in bound}
            if body.args[0].op != term.op or not matched(body.args[0], term, found):
                continue
            if not found.keys() >= {*bound}:
                continue
            # A recurrence is followed back only as far as the earliest iterate in the goal.
            if (
                term.op == "app"
                and body.args[0].args[-1] in bound
                and term.args[-1].sort == INTEGER
            ):
                offset = offset_of(term.args[-1])
                if offset is None or offset <= self._earliest:
                    continue
            equation = fact.at([found[x] for x in bound])
            return Rewriting(equation.claim.args[1], equation.proof)
        return None

    def _of_inner(self, atom: Term) -> Rewriting | None:
        u, v = atom.args
        for theorem in library_lemmas.all_in_role("linearity_of_inner"):
            pattern = theorem.conclusion.args[0]
            if u.op == "vector_sum" == pattern.args[0].op:
                j = fresh("j", INTEGER)
                term = Lambda((j,), body_at(u, j))
                return self._by(instance(theorem, g=term, lo=u.args[0], hi=u.args[1], w=v))
            found: dict[Term, Term] = {}
            if u.op == pattern.args[0].op and matched(pattern, atom, found):
                equation = instance_at(theorem, found)
                return Rewriting(equation.claim.args[1], equation.proof)
        if not u.op.startswith("vector_") and (v.op.startswith("vector_") or v.key < u.key):
            turned = functools.partial(instance, law("symmetry_of_inner"), u=u, v=v)
            return Rewriting(apply("inner", v, u), turned)
        return None

    def _by(self, theorem: Theorem) -> Rewriting:
        equation = theorem.conclusion
        while equation.op == "implies":
            equation = equation.args[1]
        return Rewriting(equation.args[1], functools.partial(self.parameters.detached, theorem))

    def _of_norm(self, atom: Term) -> Rewriting | None:
        """The first way in which a vector or its negative was written stands for all the others."""
        coordinates = self.coordinates(atom.args[0])
        opposite = frozenset((monomial, -c) for monomial, c in coordinates.items())
        first = self._norms.get(opposite) or self._norms.setdefault(
            frozenset(coordinates.items()), atom
        )
        if first is atom:
            return None
        u, v = atom.args[0], first.args[0]

        def proof() -> Theorem:
            squares = self.equal(apply("inner", u, u), apply("inner", v, v))
            return detach(instance(law("norm_by_its_square"), u=u, v=v), squares)

        return Rewriting(first, proof)

    def _of_limits(self, atom: Term) -> Rewriting | None:
        if atom.op == "E" or self._peeled is None:
            return None
        (lo, hi, _), j = atom.args, fresh("j", INTEGER)
        meanings: dict[str, Term | Lambda] = {
            "f": Lambda((j,), body_at(atom, j)),
            "lo": lo,
            "hi": hi,
        }
        empty, last = (
            ("empty_sum", "last_term") if atom.op == "sum" else ("empty_product", "last_factor")
        )
        if self.parameters.proof(hi < lo):
            return self._by(instance(kernel.axiom(empty), **meanings))
        if hi is self._peeled and self.parameters.proof(lo <= hi):
            return self._by(instance(kernel.axiom(last), **meanings))
        return None

    def _of_average(self, atom: Term) -> Rewriting | None:
        x = self.parameters.variable_of(atom)
        body, parts = body_at(atom, x), []
        for monomial, c in polynomials.in_order(self.polynomial(body)):
            varying = tuple(factor for factor in monomial if x in factor[0].free)
            fixed = polynomials.monomial_term(tuple(f for f in monomial if f not in varying), c)
            moving = polynomials.monomial_term(varying, Fraction(1))
            parts.append(moving if fixed is ONE else fixed * moving)
        spread = polynomials.total(parts)
        if spread is body and len(parts) == 1 and x in body.free and not _has_factor(body, x):
            return self._of_single(atom, x, body)
        linear = kernel.linearity(bind(atom.op, x, *atom.args[:-1], spread))

        def proof() -> Theorem:
            return tactics.transitive(kernel.lift(self.equal(body, spread), x, atom), linear)

        return Rewriting(linear.conclusion.args[1], proof)

    def _of_supremum(self, atom: Term) -> Rewriting | None:
        w = fresh("w", atom.data)
        guard, value = guard_and_value(atom, w)
        v = _direction(value, w)
        if v is None or guard.op != "le" or guard.args[0] is not apply("norm", w):
            return None
        rule = instance(law("supremum_over_a_ball"), f=Lambda((w,), value), v=v, B=guard.args[1])

        def proof() -> Theorem:
            linear = kernel.generalise(self.equal(value, apply("inner", w, v)), w)
            return detach(rule, self.parameters.prove(guard.args[1] >= 0), linear)

        return Rewriting(rule.conclusion.args[1].args[1], proof)

    def _sum_outside(self, mean: Term, x: Term, body: Term) -> Rewriting | None:
        """The mean of a factor times a sum is the sum of the means."""
        factors = _factors(body)
        total = next((t for t in factors if t.op == "sum"), None)
        if total is None or x in total.args[0].free | total.args[1].free:
            return None
        j, others = fresh("j", INTEGER), [t for t in factors if t is not total]
        inside = bind(
            "sum", j, *total.args[:2], functools.reduce(Term.__mul__, others, body_at(total, j))
        )
        turned = kernel.exchange(bind("E", x, mean.args[0], inside))

        def proof() -> Theorem:
            return tactics.transitive(kernel.lift(self.equal(body, inside), x, mean), turned)

        return Rewriting(turned.conclusion.args[1], proof)

    def _picked_term(self, total: Term, j: Term, body: Term) -> Rewriting | None:
        """A sum against the indicator that j = i."""
        factors, (lo, hi, _) = _factors(body), total.args
        for flag in (t for t in factors if is_indicator(t) and t.args[0].op == "eq"):
            i = flag.args[0].args[flag.args[0].args[0] is j]
            if (
                j in flag.args[0].args
                and j not in i.free
                and self.parameters.proof(between(lo, i, hi))
            ):
                rest = functools.reduce(Term.__mul__, [t for t in factors if t is not flag], ONE)
                rule = instance(
                    law("sum_against_an_indicator"), f=Lambda((j,), rest), lo=lo, hi=hi, i=i
                )

                def proof(flag: Term, i: Term, rest: Term, rule: Theorem) -> Theorem:
                    turned = tactics.truth(equal(flag, indicator(equal(j, i))))
                    same = tactics.transitive(
                        self.equal(body, flag * rest),
                        rewrite_all(flag * rest, {flag: turned, rest: None}),
                    )
                    return tactics.transitive(
                        kernel.lift(same, j, total), self.parameters.detached(rule)
                    )

                return Rewriting(
                    rule.conclusion.args[1].args[1], functools.partial(proof, flag, i, rest, rule)
                )
        return None

    def _of_single(self, atom: Term, x: Term, body: Term) -> Rewriting | None:
        if atom.op == "E":
            return self._sum_outside(atom, x, body)
        if picked := self._picked_term(atom, x, body):
            return picked
        for point in (t for t in subterms(body) if t.op == "index" and t.args[0].op == "update"):
            z = fresh("z", point.sort)
            value = replace(body, {point: z})
            if point.args[1] is x and x not in value.free and atom.args[0] is ONE:
                sample, i, new = point.args[0].args
                meanings: dict[str, Term | Lambda] = {
                    "S": sample,
                    "i": i,
                    "w": new,
                    "n": atom.args[1],
                }
                return self._by(
                    instance(law("sum_with_a_point_replaced"), f=Lambda((z,), value), **meanings)
                )
        return None


def _factors(term: Term) -> list[Term]:
    return [f for arg in term.args for f in _factors(arg)] if term.op == "mul" else [term]


def _direction(term: Term, w: Term) -> Term | None:
    """The v for which the term is inner(w, v)."""
    varying = [arg for arg in term.args if w in arg.free]
    other = term.args[term.args[0] is varying[0]] if len(term.args) == 2 and varying else ZERO
    if term.op == "inner" and varying == [w]:
        return other
    if term.op == "mul" and len(varying) == 1 and (inner := _direction(varying[0], w)):
        return other * inner
    if term.op == "sum":
        j = fresh("j", INTEGER)
        each = _direction(body_at(term, j), w)
        return each and bind("vector_sum", j, *term.args[:2], each)
    return None


def _has_factor(body: Term, x: Term) -> bool:
    return body.op == "mul" and x not in body.args[0].free
