"""Terms as rational functions of their atoms, in factors. The kernel checks what comes of them."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from checker.prover import polynomials
from checker.prover.tactics import Stuck, memory
from checker.trusted.terms import ONE, Term, integer_literal, number

_MAX_POWER = 32
_MAX_TERMS = 200


class Factored(NamedTuple):
    constant: Fraction
    factors: tuple[tuple[Term, int], ...]

    @property
    def term(self) -> Term:
        return polynomials.monomial_term(self.factors, self.constant)


_KNOWN: dict[Term, Factored] = memory()


def operands(term: Term) -> tuple[Term, ...] | None:
    """The parts of a rational operation. An atom has none."""
    if term.op in ("num", "add", "sub", "neg", "mul", "div"):
        return term.args
    k = integer_literal(term.args[1]) if term.op == "pow" else None
    return term.args[:1] if k is not None and abs(k) <= _MAX_POWER else None


def atoms_of(*terms: Term) -> list[Term]:
    """The largest parts that are not rational operations."""
    seen: dict[Term, None] = {}

    def visit(node: Term) -> None:
        if node not in seen:
            seen[node] = None
            for part in operands(node) or ():
                visit(part)

    for term in terms:
        visit(term)
    return [node for node in seen if operands(node) is None]


def product(factors: Iterable[Term]) -> Term:
    parts = [factor for factor in factors if factor is not ONE]
    return functools.reduce(Term.__mul__, parts) if parts else ONE


def _as_fraction(term: Term, atoms: list[Term]) -> tuple[Any, Any]:
    """A numerator and a denominator with whole coefficients, and no common factor."""
    from flint import fmpz_mpoly_ctx

    ring = fmpz_mpoly_ctx.get(("x", len(atoms) + 1), "lex")
    one = ring.constant(1)
    values = {atom: (symbol, one) for atom, symbol in zip(atoms, ring.gens(), strict=False)}

    def value(node: Term) -> tuple[Any, Any]:
        if node not in values:
            top, bottom = computed(node, *(x for part in operands(node) or () for x in value(part)))
            if bottom.is_zero() or len(top) + len(bottom) > _MAX_TERMS:
                raise Stuck(term)
            common = top.gcd(bottom)
            values[node] = top / common, bottom / common
        return values[node]

    def computed(node: Term, a: Any = 0, b: Any = 1, c: Any = 0, d: Any = 1) -> tuple[Any, Any]:
        match node.op:
            case "num":
                return one * node.data.numerator, one * node.data.denominator
            case "neg":
                return -a, b
            case "add":
                return a * d + b * c, b * d
            case "sub":
                return a * d - b * c, b * d
            case "mul":
                return a * c, b * d
            case "div":
                return a * d, b * c
        k = int(node.args[1].data)
        if (len(a) + len(b) - 2) * abs(k) > _MAX_POWER * 2:
            raise Stuck(term)
        return (a**k, b**k) if k >= 0 else (b**-k, a**-k)

    return value(term)


def _power(atom: Term, k: int) -> list[Term]:
    """The square of a root is written apart, so that the radicand can take its place."""
    if atom.op == "sqrt" and k > 2:
        return [*_power(atom**2, k // 2), *_power(atom, k % 2)]
    return [] if k == 0 else [atom if k == 1 else atom**k]


def _as_term(polynomial: Any, atoms: list[Term]) -> Term:
    return polynomials.total(
        product(
            [
                number(int(c)),
                *(f for pair in zip(atoms, map(int, ks), strict=False) for f in _power(*pair)),
            ]
        )
        for ks, c in polynomial.terms()
    )


def factored(term: Term) -> Factored:
    """The same for any two terms that are equal as rational functions."""
    if term not in _KNOWN:
        atoms = sorted(atoms_of(term), key=lambda atom: atom.key)
        (top, above), (bottom, below) = (part.factor() for part in _as_fraction(term, atoms))
        powers = [*above, *((factor, -k) for factor, k in below)]
        factors = polynomials.merged((_as_term(factor, atoms), int(k)) for factor, k in powers)
        _KNOWN[term] = Factored(Fraction(int(top), int(bottom)), factors if top else ())
    return _KNOWN[term]
