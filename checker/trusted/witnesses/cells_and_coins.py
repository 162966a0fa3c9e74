"""The one thing that is taken to exist: a point made of a fair cell and of independent coins.

Let `cells` and `coins` be at least 1, `bias` lie in [0, 1], and n be at least 1. Let Z hold every
tuple of a cell from 1 to `cells` and of `coins` bits. Under P these are independent, the cell is
uniform, and each bit is 1 with probability `bias`. Then all of FACTS hold, where:

    cell(z)       is the cell of z;
    toss(j, z)    is its bit j, or 0 if there is none;
    point(x, b)   has the cell x, and b for every bit;
    chance(a, b)  is the binomial probability of from a to b heads in n tosses.

An example may assume these facts, and must prove all else.
"""

from __future__ import annotations

from checker.trusted.terms import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Function,
    Term,
    abstract_set,
    apply,
    between,
    call,
    conjunction,
    disjunction,
    equal,
    expectation,
    for_all,
    iid,
    law_on,
    probability,
    sample_of,
    summation,
    variable,
)

TOSSES, CELLS, COINS = (variable(name, INTEGER) for name in ("n", "cells", "coins"))
BIAS = variable("bias")
CHANCE = Function("chance", (INTEGER, INTEGER), REAL)
CONDITIONS = (TOSSES >= 1, CELLS >= 1, COINS >= 1, between(0, BIAS, 1))


def _facts() -> frozenset[Term]:
    space = abstract_set("Z")
    law, z, S = variable("P", law_on(space)), variable("z", space), variable("S", sample_of(space))
    x, h, i, j, a, b, c, d = (variable(name, INTEGER) for name in "xhijabcd")

    def cell(point: Term) -> Term:
        return call(Function("cell", (space,), INTEGER), point)

    def toss(coin: Term, point: Term) -> Term:
        return call(Function("toss", (INTEGER, space), INTEGER), coin, point)

    def heads_from(first: Term, last: Term, coin: Term) -> Term:
        return between(first, summation(toss(coin, apply("index", S, i)), i, ONE, TOSSES), last)

    def each_cell(p: Term) -> Term:
        return for_all(x, p, between(1, x, CELLS))

    def each_coin(p: Term, *limits: Term) -> Term:
        for limit in reversed(limits):
            p = for_all(limit, p)
        return for_all(j, p, between(1, j, COINS))

    point = call(Function("point", (INTEGER, INTEGER), space), x, b)
    as_named = conjunction([equal(cell(point), x), equal(toss(j, point), b)])
    in_cell = apply("if", equal(cell(z), x), toss(j, z), ZERO)
    misses = summation(apply("if", heads_from(a, b, h), ZERO, ONE), h, ONE, j - 1)
    one_count = probability(S, iid(law, TOSSES), heads_from(a, b, j))
    all_counts = probability(
        S, iid(law, TOSSES), conjunction([equal(misses, 0), heads_from(c, d, j)])
    )
    product = call(CHANCE, a, b) ** (j - 1) * call(CHANCE, c, d)
    return frozenset(
        {
            for_all(z, between(1, cell(z), CELLS)),
            for_all(j, for_all(z, disjunction([equal(toss(j, z), 0), equal(toss(j, z), 1)]))),
            each_cell(for_all(b, each_coin(as_named), between(0, b, 1))),
            each_cell(equal(probability(z, law, equal(cell(z), x)), 1 / CELLS)),
            each_coin(equal(expectation(z, law, toss(j, z)), BIAS)),
            each_cell(each_coin(equal(expectation(z, law, in_cell), BIAS / CELLS))),
            each_coin(equal(one_count, call(CHANCE, a, b)), a, b),
            each_coin(equal(all_counts, product), a, b, c, d),
        }
    )


FACTS = _facts()
