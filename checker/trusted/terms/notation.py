"""Shorthand for building terms, and the abbreviations that the language offers."""

from __future__ import annotations

from collections.abc import Iterable

from checker.trusted.terms.core import Operand, Term, apply, make, number
from checker.trusted.terms.sorts import INTEGER, REAL, Function, Sort
from checker.trusted.terms.substitution import bind, body_at

TRUE, FALSE, PI = make("true"), make("false"), make("pi")
ZERO, ONE = number(0), number(1)


def variable(name: str, sort: Sort = REAL) -> Term:
    return make("var", (), (name, sort))


def unused_variable(sort: Sort, *terms: Term) -> Term:
    """A variable that none of the terms mentions."""
    count = 0
    while any(variable(f"x#{count}", sort) in term.free for term in terms):
        count += 1
    return variable(f"x#{count}", sort)


def call(function: Function, *args: Term) -> Term:
    return make("app", args, function)


def exp(x: Operand) -> Term:
    return apply("exp", x)


def log(x: Operand) -> Term:
    return apply("log", x)


def sqrt(x: Operand) -> Term:
    return apply("sqrt", x)


def absolute(x: Operand) -> Term:
    return apply("abs", x)


def equal(a: Operand, b: Operand) -> Term:
    return apply("eq", a, b)


def unequal(a: Operand, b: Operand) -> Term:
    return apply("ne", a, b)


def negation(p: Term) -> Term:
    return apply("not", p)


def implies(p: Term, q: Term) -> Term:
    return apply("implies", p, q)


def given(guard: Term, p: Term) -> Term:
    """`guard implies p`, or just p when there is nothing to guard."""
    return p if TRUE in (guard, p) else implies(guard, p)


def conjunction(parts: Iterable[Term]) -> Term:
    args = tuple(parts)
    return make("and", args) if len(args) > 1 else args[0] if args else TRUE


def disjunction(parts: Iterable[Term]) -> Term:
    args = tuple(parts)
    return make("or", args) if len(args) > 1 else args[0] if args else FALSE


def conjuncts(p: Term) -> list[Term]:
    if p.op == "and":
        return [part for arg in p.args for part in conjuncts(arg)]
    return [] if p is TRUE else [p]


def between(lo: Operand, x: Operand, hi: Operand) -> Term:
    return apply("and", apply("le", lo, x), apply("le", x, hi))


def size(sample: Term) -> Term:
    return apply("size", sample)


def has_size(sample: Term, n: Term) -> Term:
    return equal(size(sample), n)


def for_all(x: Term, body: Term, guard: Term = TRUE) -> Term:
    return bind("all", x, body if guard is TRUE else implies(guard, body))


def exists(x: Term, body: Term, guard: Term = TRUE) -> Term:
    return bind("exists", x, body if guard is TRUE else conjunction([guard, body]))


def supremum(x: Term, value: Term, guard: Term = TRUE) -> Term:
    """The least upper bound of the values at those x that meet the guard."""
    return bind("sup", x, value if guard is TRUE else apply("where", guard, value))


def infimum(x: Term, value: Term, guard: Term = TRUE) -> Term:
    return bind("inf", x, value if guard is TRUE else apply("where", guard, value))


def guard_and_value(extremum: Term, x: Term) -> tuple[Term, Term]:
    """The two parts of a sup or an inf, at x."""
    body = body_at(extremum, x)
    return (body.args[0], body.args[1]) if body.op == "where" else (TRUE, body)


def indicator(event: Term) -> Term:
    return apply("if", event, 1, 0)


def is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def expectation(x: Term, law: Term, body: Term) -> Term:
    return bind("vector_mean" if body.sort.is_vector else "E", x, law, body)


def probability(x: Term, law: Term, event: Term) -> Term:
    return expectation(x, law, indicator(event))


def summation(body: Term, i: Term, lo: Term, hi: Term) -> Term:
    return bind("vector_sum" if body.sort.is_vector else "sum", i, lo, hi, body)


def iid(law: Term, n: Term) -> Term:
    """P^n: the product of n equal laws."""
    return make("product", (n, law), INTEGER)


def integer_literal(term: Term) -> int | None:
    return int(term.data) if term.op == "num" and term.sort == INTEGER else None
