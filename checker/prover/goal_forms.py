"""Small questions about the shape of a goal or a fact."""

from __future__ import annotations

from collections.abc import Iterable

from checker.prover.tactics import Facts
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    BINDERS,
    BOOL,
    COMPARISONS,
    INTEGER,
    ORDERINGS,
    ZERO,
    Term,
    apply,
    integer_literal,
    subterms,
)

DISCRETE = ("sum", "prod", "app", "factorial", "binomial")
_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


def outer_terms(*terms: Term) -> list[Term]:
    """The subterms that lie under no binder."""
    return list(subterms(*terms, enter_binders=False))


def conclusions(facts: Iterable[Theorem]) -> list[Term]:
    return [fact.conclusion for fact in facts]


def _needs_a_model(term: Term) -> bool:
    if term.op in BINDERS:
        return term.op not in ("sum", "prod")
    return term.sort.kind in ("sample", "law")


def is_evaluable(*terms: Term) -> bool:
    """Whether numbers for the variables give the terms a value."""
    scalar = all(isinstance(x, Term) and x.sort.is_number for term in terms for x in term.free)
    return scalar and not any(_needs_a_model(t) for t in subterms(*terms))


def is_about_numbers(term: Term) -> bool:
    """Whether it speaks of numbers and sequences of numbers, and of nothing else."""
    return all(t.sort.is_number or t.sort == BOOL for t in subterms(term))


def discrete_atoms(*terms: Term) -> list[Term]:
    """The sums, products, factorials and values of sequences that lie under no binder."""
    return [t for t in outer_terms(*terms) if t.op in DISCRETE and t.sort.is_number]


def has_sums(term: Term) -> bool:
    return any(t.op == "sum" for t in subterms(term))


def is_numeric_comparison(p: Term) -> bool:
    return p.op in COMPARISONS and p.args[0].sort.is_number


def without_not(p: Term) -> Term:
    if p.op == "not" and p.args[0].op in COMPARISONS:
        return apply(_OPPOSITE[p.args[0].op], *p.args[0].args)
    return p


def ascending(p: Term) -> tuple[Term, Term, bool] | None:
    """The smaller side, the larger side, and whether the inequality is strict."""
    p = without_not(p)
    if p.op not in ORDERINGS:
        return None
    small, large = p.args if p.op in ("le", "lt") else p.args[::-1]
    return small, large, p.op in ("lt", "gt")


def excess_of(p: Term) -> Term:
    """The larger side of an inequality less the smaller. For an equation, left less right."""
    small, large, _ = ascending(p) or (p.args[1], p.args[0], False)
    return large if small is ZERO else large - small


def is_transcendental(*terms: Term) -> bool:
    """Whether a variable stands in an exponential, a logarithm, or a power that is not whole."""
    return any(
        t.op in ("exp", "log", "log2") or (t.op == "pow" and integer_literal(t.args[1]) is None)
        for t in outer_terms(*terms)
        if t.free
    )


def one_sided(p: Term) -> list[Term]:
    """Inequalities that together say p: those of an equation, or of a bound on abs, min or max."""
    if p.op == "and":
        return [part for arg in p.args for part in one_sided(arg)]
    if p.op == "eq" and p.args[0].sort.is_number:
        return [*one_sided(p.args[0] <= p.args[1]), *one_sided(p.args[1] <= p.args[0])]
    sides = ascending(p)
    if sides is None:
        return [p]
    small, large, strict = sides
    lows = [small.args[0], -small.args[0]] if small.op == "abs" else [small]
    lows = list(small.args) if small.op == "max" else lows
    highs = large.args if large.op == "min" else (large,)
    parts = [apply("lt" if strict else "le", low, high) for low in lows for high in highs]
    return parts if len(parts) == 1 else [piece for part in parts for piece in one_sided(part)]


def relevant(facts: Facts, goal: Term) -> list[Theorem]:
    """The unquantified facts that a chain of shared symbols links to the goal."""
    inside = set(outer_terms(goal))
    ground = list({p: f for f in facts if (p := f.conclusion).op != "all" or p in inside}.values())
    if not goal.free:
        return ground
    symbols, count = set(goal.free), -1
    while count != len(symbols):
        count = len(symbols)
        for fact in ground:
            if not symbols.isdisjoint(fact.conclusion.free):
                symbols |= fact.conclusion.free
    return [f for f in ground if not f.conclusion.free or not symbols.isdisjoint(f.conclusion.free)]


def about_integers(facts: Facts) -> list[Theorem]:
    """The facts that say where an index lies, or what size a sample has."""
    comparisons = ((fact, without_not(fact.conclusion)) for fact in facts)
    return [
        fact
        for fact, p in comparisons
        if is_numeric_comparison(p) and p.args[0].sort == p.args[1].sort == INTEGER
    ]
