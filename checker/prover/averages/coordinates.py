"""Reasoning about the coordinates of samples."""

from __future__ import annotations

from checker.prover.goal_forms import conclusions, is_numeric_comparison, outer_terms, without_not
from checker.prover.tactics import Facts, Prove, ask, detach, fresh, instance, over_set, routine
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import (
    INTEGER,
    Lambda,
    Sort,
    Term,
    abstract_set,
    apply,
    body_at,
    equal,
    make,
    unequal,
)


def sample_axiom(name: str, element: Sort, **meanings: Term | Lambda) -> Theorem:
    return instance(over_set(kernel.axiom(name), {abstract_set("Z"): element}), **meanings)


def as_function(binder: Term) -> Lambda:
    x = fresh("x", binder.data)
    return Lambda((x,), body_at(binder, x))


def about_integers(facts: Facts) -> list[Theorem]:
    """The facts that say where an index lies, or what size a sample has."""
    comparisons = ((fact, without_not(fact.conclusion)) for fact in facts)
    return [
        fact
        for fact, p in comparisons
        if is_numeric_comparison(p) and p.args[0].sort == p.args[1].sort == INTEGER
    ]


class Coordinates:
    """Simplifies `S[i := w][j]` and repeated replacements, as far as the facts allow."""

    def __init__(self, facts: Facts) -> None:
        self._facts = about_integers(facts)
        self._apart: dict[tuple[Term, Term], bool] = {}

    def simplified(self, atom: Term, guards: Facts) -> Theorem | None:
        simpler = self._visit(atom)
        if simpler is atom:
            return None
        return routine([*self._facts, *guards], equal(atom, simpler), ("congruence",))

    def _differ(self, i: Term, j: Term) -> bool:
        if (i, j) not in self._apart:
            try:
                ask(self._facts, unequal(i, j), "smt")
                self._apart[i, j] = True
            except NotDecided:
                self._apart[i, j] = False
        return self._apart[i, j]

    def _visit(self, term: Term) -> Term:
        if term.op not in ("app", "index", "update"):
            return term
        term = make(term.op, tuple(map(self._visit, term.args)), term.data)
        if term.op == "app":
            return term
        sample, j, *point = term.args
        if point == [apply("index", sample, j)]:
            return sample
        if sample.op != "update":
            return term
        inner, i, replaced = sample.args
        if i is j:
            return self._visit(apply("update", inner, j, *point)) if point else replaced
        if not self._differ(i, j):
            return term
        if not point:
            return self._visit(apply("index", inner, j))
        if j.key < i.key:
            return apply("update", self._visit(apply("update", inner, j, *point)), i, replaced)
        return term


def entry_facts(*terms: Term) -> list[Theorem]:
    """What each sample that is written as a list holds, at each index in sight."""
    found: dict[tuple[Term, Term], Theorem] = {}
    for _ in range(2):
        outer = outer_terms(*terms, *conclusions(found.values()))
        places = dict.fromkeys(t.args[1] for t in outer if t.op == "index")
        for listed, i in ((t, i) for t in outer if t.op == "sample" for i in places):
            if (listed, i) not in found:
                meanings = {"i": i, "n": listed.args[0], "entry": as_function(listed)}
                found[listed, i] = sample_axiom("comprehension", listed.sort.element, **meanings)  # type: ignore[arg-type]
    return list(found.values())


def by_coordinates(facts: Facts, goal: Term, solve: Prove) -> Theorem:
    """Two samples are equal if their sizes and their coordinates are."""
    left, right = goal.args
    law = sample_axiom(
        "equal_coordinates", left.sort.element, S=left, T=right, n=apply("size", left)
    )
    return detach(law, solve(facts, law.conclusion.args[0]))


def swaps(term: Term, i: Term) -> list[Theorem]:
    """The swap axiom for an expectation over a sample, with its fresh point if it draws one."""
    if term.op != "E":
        return []
    x = fresh("x", term.data)
    body = body_at(term, x)
    nested = body.op == "E" and x not in body.args[0].free
    if nested and body.args[0].op == "product" and term.args[0].op != "product":
        return swaps(kernel.exchange(term).conclusion.args[1], i)
    law = term.args[0]
    if law.op != "product" or law.sort.element.kind != "sample":
        return []
    w = fresh("w", term.data.element)
    bodies = [body_at(body, w)] if nested and body.args[0] is body_at(law, i) else []
    return [
        sample_axiom("swap", w.sort, i=i, n=law.args[0], P=as_function(law), f=Lambda((x, w), f))
        for f in [*bodies, body]
    ]
