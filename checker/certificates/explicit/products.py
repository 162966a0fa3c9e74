"""Refuting constraints by one sum of their products, whose weights a linear program finds."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from checker.certificates.explicit.constraints import (
    ONE,
    Algebra,
    Constraint,
    Summand,
    degree,
    unknown,
    unknowns_in,
)
from checker.certificates.explicit.oracle import Oracle
from checker.certificates.explicit.trees import Tree
from checker.trusted.kernel.explicit.polynomials import Monomial, Polynomial, constant, times

_MOST_SUMMANDS = 1500
_MOST_TERMS = 25_000  # in all the summands of one linear program


def _useful(columns: dict[int, Polynomial], free: set[int]) -> dict[int, Polynomial]:
    """Leave out each column with a monomial that no other column can cancel."""
    while True:
        holders: dict[tuple[Monomial, bool], set[int]] = {}
        for k, column in columns.items():
            for monomial, c in column.items():
                for sign in (True, False) if k in free else (c > 0,):
                    holders.setdefault((monomial, sign), set()).add(k)
        useless: set[int] = set()
        for (monomial, sign), ks in holders.items():
            others = holders.get((monomial, not sign), set())
            if not others or len(others | ks) == 1:
                useless |= ks
        if not useless:
            return columns
        columns = {k: column for k, column in columns.items() if k not in useless}


def _single(summands: Sequence[Summand], columns: dict[int, Polynomial]) -> dict[int, Fraction]:
    """The weights, if one column is false alone. Most sums are like that, and need no solver."""
    for k, column in columns.items():
        relations = {c.relation for c in summands[k][1]}
        if k and not column and relations <= {">", "!="}:
            return {k: Fraction(1)}
        if k and list(column) == [()] and (column[()] < 0 or "=" in relations):
            return {0: Fraction(1), k: -1 / column[()]}
    return {}


def combine(candidates: Iterable[Summand], algebra: Algebra, oracle: Oracle) -> Tree | None:
    """A contradiction from positive multiples of the candidates, and any multiples of equations."""
    summands: list[Summand] = [(ONE, ())]
    columns, size = {0: ONE}, 0
    for multiplier, constraints in itertools.islice(candidates, _MOST_SUMMANDS):
        parts = [times(c.p, c.p) if c.relation == "!=" else c.p for c in constraints]
        columns[len(summands)] = column = times(multiplier, *parts)
        summands.append((multiplier, constraints))
        if (size := size + len(column)) > _MOST_TERMS:
            break
    relations = [{c.relation for c in constraints} for _, constraints in summands]
    free = {k for k, found in enumerate(relations) if "=" in found}
    strict = {k for k, found in enumerate(relations) if found <= {">", "!="}}
    columns = _useful(columns, free)
    if strict.isdisjoint(columns):
        return None
    weights = _single(summands, columns) or oracle.weights(columns, free, strict)
    if not weights:
        return None
    return algebra.contradiction(
        [(times(constant(w), summands[k][0]), summands[k][1]) for k, w in weights.items()]
    )


def multiples(constraints: Sequence[Constraint]) -> Iterator[Summand]:
    return ((ONE, (c,)) for c in constraints if c.relation != "!=")


def _half(monomial: Monomial) -> Monomial | None:
    return monomial[::2] if monomial[::2] == monomial[1::2] else None


def _squares(constraints: Sequence[Constraint], algebra: Algebra, mixed: bool) -> list[Constraint]:
    """Squares of unknowns and, if `mixed`, of sums and differences that the constraints suggest."""
    roots = [unknown(x) for x in unknowns_in(constraints)]
    if mixed:
        monomials = dict.fromkeys(m for c in constraints for m in c.p)
        halves = [(), *(h for m in monomials if (h := _half(m))), *(next(iter(r)) for r in roots)]
        pairs = list(itertools.combinations(dict.fromkeys(halves), 2))
        pairs.sort(key=lambda pair: tuple(sorted(pair[0] + pair[1])) not in monomials)
        roots += [{a: Fraction(1), b: Fraction(s)} for a, b in pairs[:30] for s in (-1, 1)]
    return [algebra.square(root) for root in roots]


def products(
    constraints: Sequence[Constraint], algebra: Algebra, extra: int, mixed: bool = False
) -> Iterator[Summand]:
    """Products whose degree is at most `extra` above that of the constraints, shortest first."""
    most = max(2, max(degree(c.p) for c in constraints) + extra)
    equations = [c for c in constraints if c.relation == "="]
    signs = [c for c in constraints if c.relation != "=" and degree(c.p)]
    signs += _squares(constraints, algebra, mixed)
    degrees = [degree(c.p) * (2 if c.relation == "!=" else 1) for c in signs]
    layer: list[tuple[tuple[int, ...], int]] = [((), 0)]
    for length in range(most + 1):
        for monomial in itertools.combinations_with_replacement(unknowns_in(constraints), length):
            fitting = [c for c in equations if degree(c.p) + length <= most]
            yield from (({monomial: Fraction(1)}, (c,)) for c in fitting)
            if not fitting:
                break
        longer = (
            ((*chosen, k), total + degrees[k])
            for chosen, total in layer
            for k in range(chosen[-1] if chosen else 0, len(signs))
            if total + degrees[k] <= most
        )
        layer = list(itertools.islice(longer, _MOST_SUMMANDS))
        yield from ((ONE, [signs[k] for k in chosen]) for chosen, _ in layer)
