"""Which vectors the facts say are equal, so that one can be put for the other."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

from checker.prover import polynomials, schedule
from checker.prover.goal_forms import (
    about_integers,
    is_numeric_comparison,
    outer_terms,
    without_not,
)
from checker.prover.tactics import Facts, ask, symmetric
from checker.prover.vectors.combinations import combination
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import Term, equal

_MAX_QUESTIONS = 16


def is_vector_equation(p: Term) -> bool:
    return p.op == "eq" and p.args[0].sort.is_vector


def alike_arguments(*terms: Term) -> list[Term]:
    """Equations between a function's arguments that multiply out to the same vector."""
    arguments: dict[tuple[object, ...], list[Term]] = {}
    for value in (term for term in outer_terms(*terms) if term.op == "app"):
        for position, argument in enumerate(value.args):
            if argument.sort.is_vector:
                arguments.setdefault((value.data, position), []).append(argument)
    pairs = (pair for found in arguments.values() for pair in itertools.combinations(found, 2))
    alike = (
        equal(u, v) for u, v in pairs if u is not v and combination(u, {}) == combination(v, {})
    )
    return list(dict.fromkeys(alike))[:_MAX_QUESTIONS]


class Equations:
    def __init__(self, facts: Facts, vectors: Sequence[Term]) -> None:
        self.solved: dict[Term, Theorem] = {}  # by the vector on the left
        self.unsolved = [f for f in facts if is_vector_equation(f.conclusion) and not self._add(f)]
        identities = [
            fact
            for fact in facts
            if (p := without_not(fact.conclusion)).op in ("eq", "ne")
            and not (is_numeric_comparison(p) and p.depth > 3)
        ]
        for guess in itertools.islice(self._guesses(vectors), _MAX_QUESTIONS):
            known = facts if guess.args[0].op == "if" else [*about_integers(facts), *identities]
            with suppress(NotDecided):
                self._add(ask(known, guess, "congruence", schedule.GLANCE))

    def _parts(self, vector: Term) -> list[Term]:
        equal_to = {left: fact.conclusion.args[1] for left, fact in self.solved.items()}
        return list(combination(vector, equal_to))

    def _mentions(self, vector: Term, part: Term) -> bool:
        """Even where the part cancels, putting the vector for it would never end."""
        if vector is part:
            return True
        if vector in self.solved:
            return self._mentions(self.solved[vector].conclusion.args[1], part)
        is_compound = vector.op.startswith("vector_") and not vector.args[-1].loose
        return is_compound and any(self._mentions(arg, part) for arg in vector.args)

    def _add(self, fact: Theorem) -> bool:
        for turned in (False, True):
            left, right = fact.conclusion.args[::-1] if turned else fact.conclusion.args
            if self._parts(left) == [left] and not self._mentions(right, left):
                self.solved[left] = symmetric(fact) if turned else fact
                return True
        return False

    def _guesses(self, vectors: Sequence[Term]) -> Iterator[Term]:
        """A conditional may be a branch, and w(t + 1 - 1) may be w(t)."""

        def parts() -> list[Term]:
            found = (part for vector in vectors for part in self._parts(vector))
            return list(dict.fromkeys(found))

        for choice in (part for part in parts() if part.op == "if"):
            yield from (equal(choice, b) for b in choice.args[1:] if choice not in self.solved)
        for a, b in itertools.permutations(dict.fromkeys([*parts(), *self.solved]), 2):
            is_open = a not in self.solved and (b in self.solved or a.key < b.key)
            is_alike = a.op == b.op and a.op in ("app", "index") and a.data == b.data
            if is_open and is_alike and not any(map(_are_apart, a.args, b.args)):
                yield equal(a, b)


def _are_apart(a: Term, b: Term) -> bool:
    return a.sort.is_number and b.sort.is_number and bool(polynomials.constant_value(a - b))
