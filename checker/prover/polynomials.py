"""Terms multiplied out. These forms guide the search; the kernel checks whatever comes of them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeAlias

from checker.trusted.terms import ONE, ZERO, Term, integer_literal, number

Monomial: TypeAlias = tuple[tuple[Term, int], ...]
Polynomial: TypeAlias = dict[Monomial, Fraction]
_MAX_TERMS, _MAX_POWER = 400, 8


def constant(value: Fraction | int) -> Polynomial:
    return {(): Fraction(value)} if value else {}


def atom(term: Term, power: int = 1) -> Polynomial:
    return {((term, power),): Fraction(1)}


def plus(a: Polynomial, b: Polynomial, scale: Fraction | int = 1) -> Polynomial:
    """a + scale*b"""
    total = dict(a)
    for monomial, coefficient in b.items():
        total[monomial] = total.get(monomial, 0) + scale * coefficient
    return {monomial: c for monomial, c in total.items() if c}


def merged(factors: Iterable[tuple[Term, int]]) -> Monomial:
    powers: dict[Term, int] = {}
    for term, power in factors:
        powers[term] = powers.get(term, 0) + power
    return tuple(sorted(((t, k) for t, k in powers.items() if k), key=lambda pair: pair[0].key))


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for first, c in a.items():
        for second, d in b.items():
            monomial = merged(first + second)
            total[monomial] = total.get(monomial, 0) + c * d
    return {monomial: c for monomial, c in total.items() if c}


def expand(
    term: Term, *, cancel: bool = True, of_atom: Callable[[Term], Polynomial] = atom
) -> Polynomial:
    """Without `cancel`, 1/x is an atom, and the result equals the term even where x is 0."""
    known: dict[Term, Polynomial] = {}

    def visit(node: Term) -> Polynomial:
        if node not in known:
            known[node] = compute(node)
        return known[node]

    def reciprocal(node: Term) -> Polynomial:
        if node.op == "num" and node.data:
            return constant(1 / node.data)
        if not cancel:
            return of_atom(1 / node)
        if len(inner := visit(node)) == 1:
            ((monomial, c),) = inner.items()
            return {tuple((t, -k) for t, k in monomial): 1 / c}
        return atom(to_term(inner), -1)

    def compute(node: Term) -> Polynomial:
        op, args = node.op, node.args
        k = integer_literal(args[1]) if op == "pow" else None
        if op == "num":
            return constant(node.data)
        if op == "neg":
            return plus({}, visit(args[0]), -1)
        if op in ("add", "sub"):
            return plus(visit(args[0]), visit(args[1]), 1 if op == "add" else -1)
        if op in ("mul", "div"):
            factors = [visit(args[0]), visit(args[1]) if op == "mul" else reciprocal(args[1])]
        elif k is not None and abs(k) <= (_MAX_POWER if len(visit(args[0])) > 1 else 32):
            factors = [visit(args[0]) if k > 0 else reciprocal(args[0])] * abs(k)
        else:
            return of_atom(node)
        product = constant(1)
        for factor in factors:
            if len(product) * len(factor) > _MAX_TERMS:
                return atom(node)
            product = times(product, factor)
        return product

    return visit(term)


def monomial_term(monomial: Monomial, coefficient: Fraction | int = 1) -> Term:
    above = [t if k == 1 else t**k for t, k in monomial if k > 0]
    if coefficient != 1 or not above:
        above.insert(0, number(coefficient))
    product = above[0]
    for factor in above[1:]:
        product = product * factor
    for t, k in monomial:
        if k < 0:
            product = product / (t if k == -1 else t**-k)
    return product


def total(terms: Iterable[Term]) -> Term:
    parts = list(terms)
    return sum(parts[1:], parts[0]) if parts else ZERO


def in_order(polynomial: Polynomial) -> list[tuple[Monomial, Fraction]]:
    return sorted(polynomial.items(), key=lambda item: [(t.key, k) for t, k in item[0]])


def to_term(polynomial: Polynomial) -> Term:
    return total(monomial_term(*item) for item in in_order(polynomial))


def constant_value(term: Term) -> Fraction | None:
    """The number that the term multiplies out to, if it does."""
    polynomial = expand(term)
    return polynomial.get((), Fraction(0)) if polynomial.keys() <= {()} else None


def coefficients_in(term: Term, x: Term, degree: int) -> list[Term] | None:
    """Of 1, x, x^2, ... up to the degree, as terms that do not mention the variable or atom x."""
    known: dict[Term, list[Term] | None] = {}

    def visit(node: Term) -> list[Term] | None:
        if node not in known:
            found = compute(node)
            known[node] = found if found and len(found) <= degree + 1 else None
        return known[node]

    def compute(node: Term) -> list[Term] | None:
        if not _mentions(node, x):
            return [node]
        if node is x:
            return [ZERO, ONE]
        square = node.op == "pow" and integer_literal(node.args[1]) == 2
        if node.op not in ("add", "sub", "neg", "mul", "div") and not square:
            return None
        a, b = visit(node.args[0]), visit(node.args[0 if square else -1])
        if a is None or b is None or (node.op == "div" and len(b) > 1):
            return None
        if node.op == "neg":
            return [-c for c in a]
        if node.op == "div":
            return [ZERO if c is ZERO else c / b[0] for c in a]
        if node.op in ("add", "sub"):
            combine = _add if node.op == "add" else _sub
            return [combine(c, d) for c, d in itertools.zip_longest(a, b, fillvalue=ZERO)]
        product = [ZERO] * (len(a) + len(b) - 1)
        for (j, c), (k, d) in itertools.product(enumerate(a), enumerate(b)):
            product[j + k] = _add(product[j + k], _mul(c, d))
        return product

    found = visit(term)
    return found and found + [ZERO] * (degree + 1 - len(found))


def linear_in(term: Term, x: Term) -> tuple[Term, Term] | None:
    """a and b with term = a*x + b."""
    found = coefficients_in(term, x, 1)
    return (found[1], found[0]) if found else None


def _mentions(term: Term, x: Term) -> bool:
    if x.op == "var" or not x.free <= term.free:
        return x in term.free
    return term is x or any(_mentions(arg, x) for arg in term.args)


def _add(a: Term, b: Term) -> Term:
    if a.op == b.op == "num":
        return number(a.data + b.data)
    return b if a is ZERO else a if b is ZERO else a + b


def _sub(a: Term, b: Term) -> Term:
    return _add(a, -b) if ZERO in (a, b) or a.op == b.op == "num" else a - b


def _mul(a: Term, b: Term) -> Term:
    if a.op == b.op == "num":
        return number(a.data * b.data)
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b


def solve_for(comparison: Term, x: Term) -> tuple[Term, Term] | None:
    """The slope of left - right in x, and the value of x at which the two sides meet."""
    line = linear_in(comparison.args[0] - comparison.args[1], x)
    if line is None or line[0] is ZERO:
        return None
    slope, rest = line
    opposite = rest.args[0] if rest.op == "neg" else -rest
    return slope, opposite if slope is ONE else rest if slope is -ONE else opposite / slope
