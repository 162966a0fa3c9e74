"""Proofs that a term is of its sort, and of what a law is known to draw."""

from __future__ import annotations

from checker.output.coq.printer import call, whole
from checker.output.coq.script import CoqScope
from checker.trusted.kernel.explicit.facts import DIFFERENCE
from checker.trusted.terms import (
    DEFINED,
    INTEGER,
    TRUE,
    ZERO,
    Sort,
    Term,
    bind,
    body_at,
    meaning,
    range_guard,
    unused_variable,
    variable,
)
from checker.trusted.terms.substitution import retype_sort


def some_value(scope: CoqScope, sort: Sort) -> str:
    if sort.kind == "law":
        return call("certain", some_value(scope, sort.element))
    return "True" if sort.kind == "bool" else call("some_point", scope.space(sort))


def some_member(scope: CoqScope, sort: Sort) -> str:
    """That `some_value` is of the sort."""
    sort = retype_sort(sort, scope.sets)
    if sort == INTEGER:
        return "(integer_literal 0)"
    inner = str(scope.predicate(sort.element)), some_member(scope, sort.element)
    if sort.kind == "law":
        return call("surely_certain", *inner)
    return call("@entries_some_point", scope.space(sort.element), *inner)


def _for_each(scope: CoqScope, j: Term, proof: str) -> str:
    return f"(fun {scope.binders([j])} => {proof})"


def _of_points(scope: CoqScope, term: Term) -> str:
    """For a sample, or the law of one, that is built from its points."""
    element = term.sort.element.element if term.op == "product" else term.sort.element
    head = scope.space(element), str(scope.predicate(element))
    fixed = some_member(scope, element)
    if term.op == "update":
        s, i, w = term.args
        texts = scope.text(s), scope.text(i), scope.text(w)
        return call("@entries_update", *head, *texts, fixed, member(scope, s), member(scope, w))
    n, j = term.args[0], unused_variable(INTEGER, term)
    entry = scope.function([j], body_at(term, j))
    with scope.binding(j):
        each = _for_each(scope, j, member(scope, body_at(term, j)))
    if term.op == "product":
        return call("product_entries", *head, entry, member(scope, n), fixed, each)
    return call("@entries_listed", *head, call("Int_part", scope.text(n)), entry, fixed, each)


def member(scope: CoqScope, term: Term) -> str:
    """That the predicate of the term's sort holds of it."""
    op, args = term.op, term.args
    scope.used |= scope.script.symbols(term)
    if op == "num":
        return call("integer_literal", whole(term.data.numerator))
    if op == "var":
        return scope.membership(term)
    if op == "app" and term.name == DIFFERENCE:
        return call("integer_difference", *map(scope.text, args))
    if op == "app":
        pairs = zip(args, term.data.domain, strict=True)
        proofs = [member(scope, arg) for arg, sort in pairs if scope.predicate(sort)]
        return call(scope.membership(term.data), *map(scope.text, args), *proofs)
    if op in ("floor", "ceil", "size"):
        return call(f"integer_{op}", scope.text(args[0]))
    if op == "pow":
        return call("integer_pow", str(args[1].data), member(scope, args[0]))
    if op == "if":
        branches = [member(scope, branch) for branch in args[1:]]
        return call("ite_both", str(scope.predicate(term.sort)), scope.text(args[0]), *branches)
    if op == "index":
        return call(member(scope, args[0]), scope.text(args[1]))
    if op in ("update", "sample", "product"):
        return _of_points(scope, term)
    if op == "weighted":
        return _of_weights(scope, "weighted_integer", term)
    if op in DEFINED:
        return member(scope, meaning(term))
    return call(f"integer_{op}", *(member(scope, arg) for arg in args))


def _of_weights(scope: CoqScope, lemma: str, law: Term) -> str:
    k = unused_variable(INTEGER, law)
    limits = [member(scope, limit) for limit in law.args[:2]]
    return call(lemma, scope.function([k], body_at(law, k)), *limits)


def drawn(scope: CoqScope, law: Term, x: Term) -> str:
    """That the law surely draws an x that meets the kernel's `range_guard`."""

    def guard(of: Term, point: Term) -> Term:
        y = variable("_drawn#0", point.sort)
        return range_guard(bind("E", y, of, ZERO), point)

    if guard(law, x) is TRUE:
        return call("surely_true", scope.text(law))
    if law.op in ("weighted", "uniform"):
        return _of_weights(scope, "drawn_weighted", law if law.op == "weighted" else meaning(law))
    if law.op == "coin":
        k = unused_variable(INTEGER, law)
        return call("drawn_coin", scope.function([k], body_at(meaning(law), k)))
    if law.op == "signs":
        return call("drawn_signs", scope.text(law.args[0]), scope.text(1 - law.args[0]))
    if law.op == "if":
        branches = [drawn(scope, branch, x) for branch in law.args[1:]]
        return call("surely_ite", scope.text(law.args[0]), *branches)
    j = unused_variable(INTEGER, law, x)
    factor, point = body_at(law, j), unused_variable(x.sort.element, law, x, j)
    head = scope.space(point.sort), scope.function([j], factor)
    if guard(factor, point) is TRUE:
        return call("drawn_size", *head, member(scope, law.args[0]))
    with scope.binding(j):
        each = _for_each(scope, j, drawn(scope, factor, point))
    known = scope.function([j, point], guard(factor, point))
    return call("drawn_product", *head, known, member(scope, law.args[0]), each)
