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
    exp,
    expectation,
    for_all,
    has_size,
    implies,
    law_on,
    log,
    number,
    sample_of,
    sqrt,
    summation,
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

    step = for_all(k, implies(call(holds, k), call(holds, k + 1)), lo <= k)
    return {
        "induction": implies(
            conjunction([call(holds, lo), step]), for_all(k, call(holds, k), lo <= k)
        ),
        "empty_sum": implies(hi < lo, equal(total(hi), 0)),
        "last_term": implies(lo <= hi, equal(total(hi), total(hi - 1) + call(f, hi))),
    }


def _samples() -> dict[str, Term]:
    space = abstract_set("Z")
    S, T, w = variable("S", sample_of(space)), variable("T", sample_of(space)), variable("w", space)
    i, n, bound = variable("i", INTEGER), variable("n", INTEGER), variable("bound")
    law, entry = Function("P", (INTEGER,), law_on(space)), Function("entry", (INTEGER,), space)
    f, g = Function("f", (S.sort, space), REAL), Function("g", (space,), REAL)
    in_range = between(1, i, n)

    def mean(body: Term) -> Term:
        joint = bind("product", i, n, call(law, i))
        return expectation(S, joint, expectation(w, call(law, i), body))

    traded = call(f, apply("update", S, i, w), apply("index", S, i))
    agree = for_all(i, equal(apply("index", S, i), apply("index", T, i)), in_range)
    listed = bind("sample", i, n, call(entry, i))
    supremum = bind("sup", w, call(g, w))
    return {
        "swap": implies(in_range, equal(mean(call(f, S, w)), mean(traded))),
        "equal_coordinates": implies(
            conjunction([has_size(S, n), has_size(T, n), agree]), equal(S, T)
        ),
        "comprehension": implies(in_range, equal(apply("index", listed, i), call(entry, i))),
        "supremum": implies(
            for_all(w, call(g, w) <= bound),
            conjunction([for_all(w, call(g, w) <= supremum), supremum <= bound]),
        ),
    }


AXIOMS = _analysis() | _integers() | _samples()


@rule
def axiom(name: str) -> Sequent:
    """⊢ the axiom of that name"""
    if name not in AXIOMS:
        raise RuleError(f"there is no axiom {name!r}")
    return Sequent(AXIOMS[name])
