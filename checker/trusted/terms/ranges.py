"""What is known of the values that a binder runs over."""

from __future__ import annotations

from checker.trusted.terms.core import Term, apply
from checker.trusted.terms.notation import (
    TRUE,
    between,
    conjunction,
    for_all,
    guard_and_value,
    has_size,
    unequal,
    unused_variable,
)
from checker.trusted.terms.sorts import INTEGER
from checker.trusted.terms.substitution import body_at


def range_guard(binder: Term, x: Term) -> Term:
    """What is known of x when it is one of the values that the binder runs over."""
    if binder.op in ("sum", "prod", "weighted", "vector_sum"):
        return between(binder.args[0], x, binder.args[1])
    if binder.op in ("sample", "product"):
        return between(1, x, binder.args[0])
    if binder.op in ("E", "vector_mean"):
        return _drawn_from(binder.args[0], x)
    return guard_and_value(binder, x)[0] if binder.op in ("sup", "inf") else TRUE


def _drawn_from(law: Term, x: Term) -> Term:
    """A statement that holds of every x to which the law gives a positive probability.

    Weights that make no law, such as none at all, stand for the law that always draws the lower
    limit. So the statement holds even then, and is never false of all x.
    """
    if law.op in ("weighted", "uniform"):
        return between(law.args[0], x, apply("max", *law.args[:2]))
    if law.op == "coin":
        return between(0, x, 1)
    if law.op == "signs":
        return conjunction([between(-1, x, 1), unequal(x, 0)])
    if law.op == "if" and law.sort.element.is_number:
        yes, no = (_drawn_from(branch, x) for branch in law.args[1:])
        return TRUE if yes is no is TRUE else apply("if", law.args[0], yes, no)
    if law.op != "product":
        return TRUE
    n, j = law.args[0], unused_variable(INTEGER, law, x)
    each = _drawn_from(body_at(law, j), apply("index", x, j))
    if each is TRUE:
        return has_size(x, n)
    return conjunction([has_size(x, n), for_all(j, each, between(1, j, n))])


def limits_of(x: Term, guard: Term) -> tuple[Term, ...]:
    """(lo, hi) if the guard is `lo <= x <= hi`, (n,) if it is `size(x) = n`, and else nothing."""
    if len(guard.args) != 2:
        return ()
    first, second = guard.args
    if x.sort.kind == "integer" and guard.op == "and" and first.op == second.op == "le":
        lo, hi = first.args[0], second.args[1]
        if guard is between(lo, x, hi) and x not in lo.free | hi.free:
            return lo, hi
    sized = x.sort.kind == "sample" and second.sort.kind == "integer"
    return (second,) if sized and x not in second.free and guard is has_size(x, second) else ()


def split_range(x: Term, p: Term) -> tuple[tuple[Term, ...], Term]:
    """Split `x is in a range and q` into the limits of the range, and q."""
    if p.op == "and" and len(p.args) == 2 and (limits := limits_of(x, p.args[0])):
        return limits, p.args[1]
    return (), p


def quantifier_range(x: Term, body: Term) -> tuple[tuple[Term, ...], Term]:
    """Split `x is in a range implies q` into the limits of the range, and q."""
    if body.op == "implies" and (limits := limits_of(x, body.args[0])):
        return limits, body.args[1]
    return (), body
