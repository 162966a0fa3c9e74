"""All the axioms. Each is guarded by its domain.

Their free variables and functions are filled in by `instantiate`, which cannot capture, so they
need no side conditions.
"""

from __future__ import annotations

from checker.trusted.kernel.theorem import RuleError, Sequent, rule
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    Function,
    Term,
    abstract_set,
    apply,
    between,
    bind,
    call,
    conjunction,
    disjunction,
    equal,
    exists,
    exp,
    expectation,
    for_all,
    has_size,
    implies,
    law_on,
    log,
    number,
    probability,
    sample_of,
    sqrt,
    summation,
    supremum,
    unequal,
    variable,
)


def _analysis() -> dict[str, Term]:
    x, y, k = variable("x"), variable("y"), variable("k", INTEGER)
    floor, ceil = apply("floor", x), apply("ceil", x)
    return {
        "exp_of_sum": equal(exp(x + y), exp(x) * exp(y)),
        "exp_above_tangent": 1 + x <= exp(x),
        "exp_of_log": implies(x > 0, equal(exp(log(x)), x)),
        "log2": implies(x > 0, equal(apply("log2", x) * log(2), log(x))),
        "sqrt": implies(x >= 0, conjunction([sqrt(x) >= 0, equal(sqrt(x) ** 2, x)])),
        "power": implies(x > 0, equal(exp(y * log(x)), x**y)),
        "power_zero": implies(equal(y, 0), equal(x**y, 1)),
        "power_of_zero": implies(y > 0, equal(number(0) ** y, 0)),
        "power_step": implies(disjunction([unequal(x, 0), k >= 0]), equal(x ** (k + 1), x**k * x)),
        "floor": conjunction([floor <= x, x < floor + 1]),
        "ceil": conjunction([ceil - 1 < x, x <= ceil]),
    }


def _integers() -> dict[str, Term]:
    k, lo, hi = (variable(name, INTEGER) for name in ("k", "lo", "hi"))
    f, holds = Function("f", (INTEGER,), REAL), Function("holds", (INTEGER,), BOOL)

    def total(last: Term) -> Term:
        return summation(call(f, k), k, lo, last)

    def product(last: Term) -> Term:
        return bind("prod", k, lo, last, call(f, k))

    step = for_all(k, implies(call(holds, k), call(holds, k + 1)), lo <= k)
    return {
        "induction": implies(
            conjunction([call(holds, lo), step]), for_all(k, call(holds, k), lo <= k)
        ),
        "empty_sum": implies(hi < lo, equal(total(hi), 0)),
        "last_term": implies(lo <= hi, equal(total(hi), total(hi - 1) + call(f, hi))),
        "empty_product": implies(hi < lo, equal(product(hi), 1)),
        "last_factor": implies(lo <= hi, equal(product(hi), product(hi - 1) * call(f, hi))),
    }


def _samples() -> dict[str, Term]:
    space = abstract_set("Z")
    S, T, w = variable("S", sample_of(space)), variable("T", sample_of(space)), variable("w", space)
    i, n = variable("i", INTEGER), variable("n", INTEGER)
    law, entry = Function("P", (INTEGER,), law_on(space)), Function("entry", (INTEGER,), space)
    f = Function("f", (S.sort, space), REAL)
    in_range = between(1, i, n)

    def mean(body: Term) -> Term:
        joint = bind("product", i, n, call(law, i))
        return expectation(S, joint, expectation(w, call(law, i), body))

    traded = call(f, apply("update", S, i, w), apply("index", S, i))
    agree = for_all(i, equal(apply("index", S, i), apply("index", T, i)), in_range)
    listed = bind("sample", i, n, call(entry, i))
    return {
        "swap": implies(in_range, equal(mean(call(f, S, w)), mean(traded))),
        "equal_coordinates": implies(
            conjunction([has_size(S, n), has_size(T, n), agree]), equal(S, T)
        ),
        "comprehension": implies(in_range, equal(apply("index", listed, i), call(entry, i))),
    }


def _suprema() -> dict[str, Term]:
    space = abstract_set("Z")
    w, bound = variable("w", space), variable("bound")
    value = call(Function("g", (space,), REAL), w)
    counts = call(Function("counts", (space,), BOOL), w)
    top, guarded = supremum(w, value), supremum(w, value, counts)
    return {
        "supremum": implies(
            for_all(w, value <= bound), conjunction([for_all(w, value <= top), top <= bound])
        ),
        "guarded_supremum": implies(
            conjunction([exists(w, counts), for_all(w, value <= bound, counts)]),
            conjunction([for_all(w, value <= guarded, counts), guarded <= bound]),
        ),
    }


def _laws() -> dict[str, Term]:
    k, lo, hi = (variable(name, INTEGER) for name in ("k", "lo", "hi"))
    weight, f = (call(Function(name, (INTEGER,), REAL), k) for name in ("weight", "f"))
    total = summation(weight, k, lo, hi)
    proper = conjunction([for_all(k, weight >= 0, between(lo, k, hi)), total > 0])
    mean = expectation(k, bind("weighted", k, lo, hi, weight), f)

    space = abstract_set("Z")
    law, g = variable("P", law_on(space)), Function("g", (space,), REAL)
    z, y, w = (variable(name, space) for name in "zyw")

    def possible(point: Term) -> Term:
        return probability(w, law, equal(w, point)) > 0

    largest = for_all(y, call(g, y) <= call(g, z), possible(y))
    above_mean = expectation(w, law, call(g, w)) <= call(g, z)
    return {
        "weighted_mean": implies(proper, equal(mean, summation(weight * f, k, lo, hi) / total)),
        # A law has finite support, so a function has a largest value there.
        "largest_value": exists(z, conjunction([possible(z), above_mean, largest])),
    }


AXIOMS = _analysis() | _integers() | _samples() | _suprema() | _laws()


@rule
def axiom(name: str) -> Sequent:
    """⊢ the axiom of that name"""
    if name not in AXIOMS:
        raise RuleError(f"there is no axiom {name!r}")
    return Sequent(AXIOMS[name])
