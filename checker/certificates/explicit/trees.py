"""An explicit proof while it is being built, and its stored form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from checker.trusted.kernel.explicit.facts import FACTS
from checker.trusted.kernel.explicit.proofs import truth
from checker.trusted.terms import Term, equal, negation, subterms

# A statement without connectives, and whether it holds.
Literal: TypeAlias = tuple[Term, bool]
Case: TypeAlias = dict[Term, bool]
CONNECTIVES = ("not", "and", "or", "implies", "true", "false")


class NoProof(Exception):
    """The search gave up."""


class UsableStatement(NamedTuple):
    """A statement that a proof may use: one of those given, or a fixed fact at some terms."""

    statement: Term
    fact: str | None = None
    args: tuple[Term, ...] = ()


class Sum(NamedTuple):
    """Each summand is a multiplier, and the comparisons that it multiplies."""

    summands: tuple[tuple[Term, ...], ...]


class Tree(NamedTuple):
    """Shows that the literals of `needs` do not all hold: at once, or by two cases of an atom."""

    needs: frozenset[Literal]
    reason: UsableStatement | Sum | Term
    cases: tuple[Tree, ...] = ()


def fact(name: str, *args: Term) -> UsableStatement:
    return UsableStatement(FACTS[name](*args), name, args)


def as_term(literal: Literal) -> Term:
    return literal[0] if literal[1] else negation(literal[0])


def atoms_of(p: Term) -> list[Term]:
    if p.op in CONNECTIVES:
        return [atom for part in p.args for atom in atoms_of(part)]
    return [equal(*p.args) if p.op == "ne" else p]


def _deciding(p: Term, case: Case) -> frozenset[Literal]:
    """Literals of the case that are enough to settle p, which the case does settle."""
    if p.op not in CONNECTIVES:
        return frozenset((atom, case[atom]) for atom in atoms_of(p))
    parts = [negation(p.args[0]), p.args[1]] if p.op == "implies" else list(p.args)
    if p.op != "not":
        parts = [q for q in parts if truth(q, case) is (p.op != "and")][:1] or parts
    return frozenset().union(*(_deciding(part, case) for part in parts))


def broken(known: UsableStatement, case: Case) -> Tree:
    """The case makes a known statement false."""
    return Tree(_deciding(known.statement, case), known)


def split(atom: Term, if_so: Tree, if_not: Tree) -> Tree:
    """A branch that does not use its case is a proof alone."""
    if (atom, True) not in if_so.needs:
        return if_so
    if (atom, False) not in if_not.needs:
        return if_not
    if (atom, False) in if_so.needs:  # the atom was settled before this split
        return if_not
    if (atom, True) in if_not.needs:
        return if_so
    needs = (if_so.needs - {(atom, True)}) | (if_not.needs - {(atom, False)})
    return Tree(needs, atom, (if_so, if_not))


def lemma(literal: Literal, denial: Tree, use: Tree) -> Tree:
    """Join a refutation of the literal's denial to a proof that uses the literal."""
    atom, holds = literal
    if literal not in use.needs:
        return use
    return split(atom, use, denial) if holds else split(atom, denial, use)


def stored(premises: Sequence[Term], goal: Term, tree: Tree) -> dict[str, Any]:
    """Terms are given by their places in the step, so the proof outlives a change of names."""
    places = {term: place for place, term in enumerate(subterms(*premises, goal))}
    rows: list[list[Any]] = []

    def reference(term: Term) -> int | str:
        if term.op == "num":
            return str(term.data)
        if term not in places:
            rows.append(["difference" if term.op == "app" else term.op, *map(reference, term.args)])
            places[term] = len(places)
        return places[term]

    def reasons(node: Tree) -> list[Any]:
        return [r for case in node.cases for r in reasons(case)] if node.cases else [node.reason]

    used = dict.fromkeys(reasons(tree))
    facts = [reason for reason in used if isinstance(reason, UsableStatement) and reason.fact]
    sums = [reason for reason in used if isinstance(reason, Sum)]
    given = [UsableStatement(p) for p in (*premises, negation(goal))]
    numbers: dict[Any, int] = {reason: k for k, reason in enumerate([*given, *facts, *sums])}

    def cases(node: Tree) -> Any:
        if isinstance(node.reason, Term):
            return [reference(node.reason), *map(cases, node.cases)]
        return numbers[node.reason]

    return {
        "terms": rows,
        "facts": [[known.fact, *map(reference, known.args)] for known in facts],
        "sums": [[[*map(reference, summand)] for summand in row.summands] for row in sums],
        "cases": cases(tree),
    }
