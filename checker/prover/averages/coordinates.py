"""Reasoning about the coordinates of samples."""

from __future__ import annotations

from checker.prover.goal_forms import (
    about_integers,
    conclusions,
    outer_terms,
)
from checker.prover.tactics import (
    Facts,
    Prove,
    ask,
    detach,
    fresh,
    instance,
    over_set,
    rewrite_all,
    routine,
    transitive,
    truth,
)
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import (
    DEFINED,
    INTEGER,
    Function,
    Lambda,
    Sort,
    Term,
    abstract_set,
    apply,
    bind,
    body_at,
    call,
    equal,
    has_size,
    make,
    meaning,
    size,
    unequal,
    variable,
)

_OF_VECTORS = (
    "norm",
    "inner",
    "vector_add",
    "vector_sub",
    "vector_neg",
    "vector_mul",
    "vector_div",
)
_ROUNDS = 8


def sample_axiom(name: str, element: Sort, **meanings: Term | Lambda) -> Theorem:
    return instance(over_set(kernel.axiom(name), {abstract_set("Z"): element}), **meanings)


def as_function(binder: Term) -> Lambda:
    x = fresh("x", binder.data)
    return Lambda((x,), body_at(binder, x))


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
        if term.op not in ("app", "index", "update", *_OF_VECTORS):
            return term
        term = make(term.op, tuple(map(self._visit, term.args)), term.data)
        if term.op not in ("index", "update"):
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


def _size_of_defined(sample: Term) -> Theorem:
    unfolded = rewrite_all(size(sample), {sample: kernel.unfold(sample)})
    listed = meaning(sample)
    if listed.op != "sample":
        return unfolded
    space, j, n = abstract_set("Z"), variable("j", INTEGER), variable("n", INTEGER)
    general = bind("sample", j, n, call(Function("entry", (INTEGER,), space), j))
    law = over_set(truth(has_size(general, n)), {space: listed.sort.element})
    return transitive(unfolded, instance(law, n=listed.args[0], entry=as_function(listed)))


def size_facts(*terms: Term) -> list[Theorem]:
    """The size of each sample that a defined operation makes, in terms of those of its parts."""
    found: dict[Term, Theorem] = {}
    pending = terms
    while pending:
        measured = (t.args[0] for t in outer_terms(*pending) if t.op == "size")
        new = [t for t in measured if t.op in DEFINED and t not in found]
        found |= {sample: _size_of_defined(sample) for sample in new}
        pending = tuple(found[sample].conclusion for sample in new)
    return list(found.values())


def entry_facts(*terms: Term) -> list[Theorem]:
    """What each sample that is a list, or is defined as one, holds at each index in sight."""
    found: dict[tuple[Term, Term], Theorem] = {}
    for turn in range(_ROUNDS):
        outer, count = outer_terms(*terms, *conclusions(found.values())), len(found)
        entries = [t for t in outer if t.op == "index"]
        places = dict.fromkeys(entry.args[1] for entry in entries)
        pairs = [(t, i) for t in outer if t.op == "sample" for i in places] if turn < 2 else []
        for entry in (entry for entry in entries if entry.args[0].op in DEFINED):
            sample, i = entry.args
            if (sample, i) not in found:
                found[sample, i] = rewrite_all(entry, {sample: kernel.unfold(sample)})
                pairs += [(meaning(sample), i)] if meaning(sample).op == "sample" else []
        for listed, i in pairs:
            if (listed, i) not in found:
                meanings = {"i": i, "n": listed.args[0], "entry": as_function(listed)}
                found[listed, i] = sample_axiom("comprehension", listed.sort.element, **meanings)  # type: ignore[arg-type]
        if len(found) == count:
            break
    return [*found.values(), *size_facts(*terms, *conclusions(found.values()))]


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
