"""Comparisons as polynomials, and the algebra that the search does with them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from checker.certificates.explicit.trees import Literal, Sum, Tree, as_term, broken, fact, lemma
from checker.trusted.kernel.explicit.polynomials import (
    Expansion,
    Polynomial,
    constant,
    negated,
    plus,
    times,
)
from checker.trusted.kernel.explicit.proofs import sign_of
from checker.trusted.terms import ZERO, Term, apply, number

ONE = constant(1)


@dataclass(frozen=True)
class Constraint:
    """`p relation 0`, which is what the literal says. The relation is =, !=, >= or >."""

    literal: Literal
    p: Polynomial = field(compare=False)
    relation: str = field(compare=False)
    root: Term | None = field(default=None, compare=False)  # if it only says that a square is >= 0


# A multiplier, and the constraints that it multiplies. One with != stands for its square.
Summand: TypeAlias = tuple[Polynomial, Sequence[Constraint]]


def degree(p: Polynomial, x: int | None = None) -> int:
    return max((len(m) if x is None else m.count(x) for m in p), default=0)


def unknowns_in(constraints: Iterable[Constraint]) -> list[int]:
    return sorted({x for c in constraints for monomial in c.p for x in monomial})


def weight(c: Constraint) -> int:
    return sum(1 + len(monomial) ** 2 for monomial in c.p)


def unknown(x: int, power: int = 1) -> Polynomial:
    return {(x,) * power: Fraction(1)}


def coefficient(p: Polynomial, x: int, power: int) -> Polynomial:
    return {tuple(y for y in m if y != x): c for m, c in p.items() if m.count(x) == power}


def leading(p: Polynomial, x: int) -> Polynomial:
    return coefficient(p, x, degree(p, x))


def content(p: Polynomial) -> Fraction:
    """The positive number by which p is a multiple of a polynomial with small whole numbers."""
    top = math.gcd(*(c.numerator for c in p.values())) or 1
    return Fraction(top, math.lcm(*(c.denominator for c in p.values())))


def divided(p: Polynomial, g: Polynomial, x: int) -> tuple[int, Polynomial, Polynomial]:
    """k, q and r with a^k*p = q*g + r, where a leads g and r has a lower degree in x than g."""
    a, k, q = leading(g, x), 0, constant(0)
    while p and degree(p, x) >= degree(g, x):
        step = times(leading(p, x), unknown(x, degree(p, x) - degree(g, x)))
        p, q, k = plus(times(a, p), negated(times(step, g))), plus(times(a, q), step), k + 1
    return k, q, p


def factors(p: Polynomial) -> tuple[Polynomial, Polynomial] | None:
    """The smallest factor of p and what is left, if p has more than one."""
    if degree(p) < 2:
        return None
    xs = sorted({x for monomial in p for x in monomial})
    for x in xs:
        if all(x in monomial for monomial in p):
            return unknown(x), divided(p, unknown(x), x)[1]
    if len(p) > 300:
        return None
    from sympy.polys.domains import QQ
    from sympy.polys.rings import ring

    polynomials = ring([f"x{x}" for x in xs], QQ)[0]
    whole = polynomials.from_dict(
        {tuple(map(m.count, xs)): QQ(c.numerator, c.denominator) for m, c in p.items()}
    )
    found = whole.factor_list()[1]
    if sum(power for _, power in found) < 2:
        return None
    least = min((factor for factor, _ in found), key=len)
    first, second = (
        {
            tuple(x for x, k in zip(xs, powers, strict=True) for _ in range(k)): Fraction(str(c))
            for powers, c in part.terms()
        }
        for part in (least, whole.exquo(least))
    )
    return first, second


def _joined(op: str, parts: Sequence[Term]) -> Term:
    """Balanced, so that a long sum is not a deep term."""
    half = len(parts) // 2
    return apply(op, _joined(op, parts[:half]), _joined(op, parts[half:])) if half else parts[0]


class Algebra:
    """Goes between terms and polynomials, for one step."""

    def __init__(self) -> None:
        self.expand = Expansion()

    def term(self, p: Polynomial) -> Term:
        summands = []
        for monomial, c in sorted(p.items()):
            powers = [(self.expand.unknowns[x], monomial.count(x)) for x in dict.fromkeys(monomial)]
            parts = [base if k == 1 else base**k for base, k in powers]
            summands.append(_joined("mul", parts if parts and c == 1 else [number(c), *parts]))
        return _joined("add", summands or [ZERO])

    def read(self, literal: Literal) -> Constraint:
        atom, holds = literal
        if atom.op == "eq" and not holds:
            return Constraint(literal, sign_of(atom, self.expand)[0], "!=")
        return Constraint(literal, *sign_of(as_term(literal), self.expand))

    def state(self, p: Polynomial, relation: str) -> Constraint:
        op = {"=": "eq", "!=": "eq", ">=": "le", ">": "lt"}[relation]
        return Constraint((apply(op, 0, self.term(p)), relation != "!="), p, relation)

    def denial(self, c: Constraint) -> Constraint:
        return self.read((c.literal[0], not c.literal[1]))

    def square(self, p: Polynomial) -> Constraint:
        root = self.term(p)
        return Constraint((fact("square", root).statement, True), times(p, p), ">=", root)

    def contradiction(self, summands: Sequence[Summand]) -> Tree:
        """The summands would be positive in all, and they add up to zero."""
        summands = [summand for summand in summands if summand[0]]
        used = dict.fromkeys(c for _, constraints in summands for c in constraints)
        rows = tuple((self.term(m), *(as_term(c.literal) for c in cs)) for m, cs in summands)
        tree = Tree(frozenset(c.literal for c in used), Sum(rows))
        for c in used:
            if c.root is not None:
                tree = lemma(c.literal, broken(fact("square", c.root), {c.literal[0]: False}), tree)
        return tree
