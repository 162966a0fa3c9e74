"""The rules for E and sum. Every distribution has finite support, so both are finite sums."""

from __future__ import annotations

from checker.trusted.kernel.theorem import RuleError, Sequent, Theorem, rule
from checker.trusted.terms import (
    Term,
    apply,
    bind,
    body_at,
    equal,
    range_guard,
    show,
    unused_variable,
)


def term_count(binder: Term) -> Term:
    """How many terms a sum has."""
    lo, hi = binder.args[:2]
    return apply("max", hi - lo + 1, 0)


def _average(term: Term, x: Term, binder: Term) -> Term:
    """The binder applied to `term`, and pushed through what is linear in it."""
    if x not in term.free:
        return term if binder.op == "E" else term_count(binder) * term
    if term.op in ("add", "sub", "neg"):
        return apply(term.op, *(_average(arg, x, binder) for arg in term.args))
    if term.op == "mul" and x not in term.args[0].free:
        return term.args[0] * _average(term.args[1], x, binder)
    return bind(binder.op, x, *binder.args[:-1], term)


@rule
def lift(theorem: Theorem, x: Term, binder: Term) -> Sequent:
    """From  Γ, x in range ⊢ f(x) <= g(x)  conclude  Γ ⊢ E f <= E g,  and so for sums.

    `binder` supplies the range. Γ does not mention x. `=` lifts too, but `<` does not: an empty
    sum would give 0 < 0.
    """
    p = theorem.conclusion
    if binder.op not in ("E", "sum") or x.op != "var" or x.sort != binder.data:
        raise RuleError(f"{show(x)} is not a variable that {show(binder)} can average")
    if p.op not in ("le", "ge", "eq") or not p.args[0].sort.is_number:
        raise RuleError(f"only <=, >= and = between numbers can be lifted, not {show(p)}")
    hypotheses = theorem.hypotheses - {range_guard(binder, x)}
    if any(x in term.free for term in (*hypotheses, *binder.args[:-1])):
        raise RuleError(f"cannot average over {x.name}: a hypothesis or the range mentions it")
    sides = (bind(binder.op, x, *binder.args[:-1], side) for side in p.args)
    return Sequent(apply(p.op, *sides), hypotheses)


@rule
def linearity(binder: Term) -> Sequent:
    """⊢ E(a + c*f(x)) = a + c*E f,  and so for sums, where `a` counts once for each term."""
    if binder.op not in ("E", "sum"):
        raise RuleError(f"{show(binder)} is not an expectation or a sum")
    x = unused_variable(binder.data, binder)
    return Sequent(equal(binder, _average(body_at(binder, x), x, binder)))


@rule
def exchange(outer: Term) -> Sequent:
    """⊢ E_x sum_y f(x, y) = sum_y E_x f(x, y),  for any two such binders with separate ranges."""
    if outer.op not in ("E", "sum") or outer.args[-1].op not in ("E", "sum"):
        raise RuleError(f"{show(outer)} is not one expectation or sum directly inside another")
    x = unused_variable(outer.data, outer)
    inner = body_at(outer, x)
    if any(x in limit.free for limit in inner.args[:-1]):
        raise RuleError("cannot exchange: the inner range depends on the outer variable")
    y = unused_variable(inner.data, outer, x)
    turned = bind(outer.op, x, *outer.args[:-1], body_at(inner, y))
    return Sequent(equal(outer, bind(inner.op, y, *inner.args[:-1], turned)))
