"""Small inferences between constraints, from which the nonlinear search builds its proofs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from checker.certificates.explicit.constraints import (
    Algebra,
    Constraint,
    Summand,
    content,
    divided,
    leading,
)
from checker.certificates.explicit.trees import Tree, broken, fact, lemma, split
from checker.trusted.kernel.explicit.polynomials import Polynomial, constant, negated, plus, times
from checker.trusted.terms import apply


class Derived(NamedTuple):
    constraint: Constraint
    denial: Tree  # refutes its denial


def using(derived: Sequence[Derived], tree: Tree) -> Tree:
    for constraint, denial in reversed(derived):
        tree = lemma(constraint.literal, denial, tree)
    return tree


def either_side(algebra: Algebra, nonzero: Constraint, then: Callable[[Constraint], Tree]) -> Tree:
    """From p != 0, the cases p > 0 and p < 0."""
    equation = nonzero.literal[0]
    a, b = equation.args
    above, below = apply("lt", a, b), apply("lt", b, a)
    first = then(algebra.read((above, True)))
    if (above, True) not in first.needs:
        return first
    neither = broken(fact("trichotomy", a, b), {equation: False, above: False, below: False})
    return split(above, first, split(below, then(algebra.read((below, True))), neither))


def total(algebra: Algebra, summands: Sequence[Summand]) -> Derived:
    """The sign of a sum, read off the signs of its summands."""
    parts, relations = [], []
    for multiplier, constraints in summands:
        values = [times(c.p, c.p) if c.relation == "!=" else c.p for c in constraints]
        parts.append(times(multiplier, *values))
        found = {c.relation for c in constraints}
        relations.append("=" if "=" in found else ">=" if ">=" in found else ">")
    p = plus(*parts)
    relation = next(r for r in (">", ">=", "=") if r in relations)
    result = algebra.state(times(p, constant(1 / content(p))), relation)

    def against(denial: Constraint) -> Tree:
        same = relation == "=" and denial.p == result.p
        turned = [(negated(m), cs) for m, cs in summands] if same else summands
        return algebra.contradiction([*turned, (constant(content(p)), (denial,))])

    denial = algebra.denial(result)
    tree = either_side(algebra, denial, against) if relation == "=" else against(denial)
    return Derived(result, tree)


def scaled_division(
    c: Constraint, g: Constraint, x: int, sign: Constraint | None
) -> tuple[Summand, Polynomial]:
    """A positive multiple of c, and the quotient of that by g.

    `sign` says that the coefficient which leads g is positive, negative or not zero. It is None
    if that coefficient is a number.
    """
    a = leading(g.p, x)
    k, q, _ = divided(c.p, g.p, x)
    if sign is None:
        return (constant(1), (c,)), times(q, constant(a[()] ** -k))
    if sign.relation == "!=" and c.relation != "=":
        return (constant(1), (c, *[sign] * ((k + 1) // 2))), times(q, *[a] * (k % 2))
    if c.relation == "=":
        return (times(*[a] * k), (c,)), q
    return (constant(1), (c, *[sign] * k)), q if sign.p == a or k % 2 == 0 else negated(q)


def cancelled(algebra: Algebra, c: Constraint, positive: Constraint, rest: Polynomial) -> Derived:
    """From f > 0 and a constraint on f*rest, the same constraint on rest."""
    result = algebra.state(rest, c.relation)

    def against(denial: Constraint) -> Tree:
        same = c.relation == "=" and denial.p == rest
        own = constant(-1 if same else 1), (c,)
        return algebra.contradiction([own, (constant(1), (positive, denial))])

    denial = algebra.denial(result)
    if c.relation == "=":
        return Derived(result, either_side(algebra, denial, against))
    return Derived(result, against(denial))
