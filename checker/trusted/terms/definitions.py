"""The defined operations. Each stands for a term without it, and so adds nothing to the logic.

The rule `unfold`, evaluation and definedness all read this one table.

A vector is a sample of numbers. Where two differ in size the shorter is continued by zeros, so the
laws of inner products need no conditions on dimensions.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from checker.trusted.terms.core import Term, apply
from checker.trusted.terms.notation import (
    ONE,
    TRUE,
    ZERO,
    between,
    conjunction,
    equal,
    exp,
    for_all,
    guard_and_value,
    implies,
    log,
    negation,
    probability,
    size,
    sqrt,
    summation,
    supremum,
    unequal,
    unused_variable,
)
from checker.trusted.terms.sorts import INTEGER, SortError
from checker.trusted.terms.substitution import bind, body_at


class Definition(NamedTuple):
    """Both are functions of the operation's arguments. `meaning` also gets an unused index j.

    The operation has a value where `domain` holds, and there its meaning has one too.
    """

    meaning: Callable[..., Term]
    domain: Callable[..., Term] = lambda *_: TRUE


def _if(condition: Term, yes: Term, no: Term) -> Term:
    return apply("if", condition, yes, no)


def _nonzero(c: Term) -> Term:
    return TRUE if c.op == "num" and c.data else unequal(c, 0)


def _at(sample: Term, j: Term) -> Term:
    return apply("index", sample, j)


def _padded(u: Term, j: Term) -> Term:
    return _if(j <= size(u), _at(u, j), ZERO)


def _entrywise(op: str, j: Term, u: Term, v: Term) -> Term:
    entry = apply(op, _padded(u, j), _padded(v, j))
    return bind("sample", j, apply("max", size(u), size(v)), entry)


def _kl(_: Term, p: Term, q: Term) -> Term:
    heads = _if(equal(p, 0), ZERO, p * log(p / q))
    tails = _if(equal(p, 1), ZERO, (1 - p) * log((1 - p) / (1 - q)))
    return heads + tails


def _kl_is_finite(p: Term, q: Term) -> Term:
    inside = [between(0, p, 1), between(0, q, 1)]
    return conjunction([*inside, implies(p > 0, q > 0), implies(p < 1, q < 1)])


def _signs(k: Term, p: Term) -> Term:
    return bind("weighted", k, -ONE, ONE, _if(equal(k, 1), p, _if(equal(k, -1), 1 - p, ZERO)))


DEFINITIONS = {
    "cosh": Definition(lambda _, x: (exp(x) + exp(-x)) / 2),
    "sinh": Definition(lambda _, x: (exp(x) - exp(-x)) / 2),
    "tanh": Definition(lambda _, x: 1 - 2 / (exp(2 * x) + 1)),
    "kl": Definition(_kl, _kl_is_finite),
    "factorial": Definition(lambda j, n: bind("prod", j, ONE, n, j), lambda n: n >= 0),
    "binomial": Definition(
        lambda j, n, k: _if(k >= 0, bind("prod", j, ONE, k, (n - j + 1) / j), ZERO),
        lambda n, _: n >= 0,
    ),
    "delete": Definition(
        lambda j, S, i: bind("sample", j, size(S) - 1, _if(j < i, _at(S, j), _at(S, j + 1))),
        lambda S, i: between(1, i, size(S)),
    ),
    "uniform": Definition(
        lambda k, lo, hi: bind("weighted", k, lo, hi, ONE), lambda lo, hi: lo <= hi
    ),
    "coin": Definition(
        lambda k, p: bind("weighted", k, ZERO, ONE, _if(equal(k, 1), p, 1 - p)),
        lambda p: between(0, p, 1),
    ),
    "signs": Definition(_signs, lambda p: between(0, p, 1)),
    "zeros": Definition(lambda j, d: bind("sample", j, d, ZERO)),
    "vector_add": Definition(lambda j, u, v: _entrywise("add", j, u, v)),
    "vector_sub": Definition(lambda j, u, v: _entrywise("sub", j, u, v)),
    "vector_neg": Definition(lambda j, u: bind("sample", j, size(u), -_at(u, j))),
    "vector_mul": Definition(lambda j, c, u: bind("sample", j, size(u), c * _at(u, j))),
    "vector_div": Definition(lambda _, u, c: (1 / c) * u, lambda _, c: _nonzero(c)),
    "inner": Definition(
        lambda j, u, v: summation(_at(u, j) * _at(v, j), j, ONE, apply("min", size(u), size(v)))
    ),
    "norm": Definition(lambda _, u: sqrt(apply("inner", u, u))),
}


def _fails(p: Term) -> Term:
    """`not p`, written so that each part of a conjunction guards those after it."""
    if p.op != "and":
        return negation(p)
    return implies(p.args[0], _fails(conjunction(p.args[1:])))


def _exists(binder: Term, x: Term) -> Term:
    return negation(for_all(x, _fails(body_at(binder, x))))


def _infimum(binder: Term, x: Term) -> Term:
    guard, value = guard_and_value(binder, x)
    return -supremum(x, -value, guard)


def _vector_sum(binder: Term, i: Term) -> Term:
    """It is as long as its longest term. With no terms, it is as long as the first would be."""
    j, (lo, hi, _) = unused_variable(INTEGER, binder, i), binder.args
    vector = body_at(binder, i)
    longest = supremum(i, size(vector), between(lo, i, apply("max", lo, hi)))
    return bind("sample", j, apply("floor", longest), summation(_padded(vector, j), i, lo, hi))


def _vector_mean(binder: Term, x: Term) -> Term:
    """It is as long as the longest vector that has a positive probability."""
    j, law, vector = unused_variable(INTEGER, binder, x), binder.args[0], body_at(binder, x)
    draw = unused_variable(x.sort, binder, x)
    longest = supremum(x, size(vector), probability(draw, law, equal(draw, x)) > 0)
    return bind("sample", j, apply("floor", longest), bind("E", x, law, _padded(vector, j)))


# Each is a function of the binder and of an unused variable of the sort that it binds.
DEFINED_BINDERS = {
    "exists": _exists,
    "inf": _infimum,
    "vector_sum": _vector_sum,
    "vector_mean": _vector_mean,
}
DEFINED = frozenset(DEFINITIONS) | frozenset(DEFINED_BINDERS)


def meaning(term: Term) -> Term:
    """What a defined operation stands for."""
    if term.op not in DEFINED or term.loose:
        raise SortError(f"{term.op} is not a defined operation")
    if term.op in DEFINED_BINDERS:
        return DEFINED_BINDERS[term.op](term, unused_variable(term.data, term))
    return DEFINITIONS[term.op].meaning(unused_variable(INTEGER, term), *term.args)
