"""Finding the explicit proof of one step: its facts, then its cases, then a sum for each case."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from checker.certificates.explicit.constraints import Algebra
from checker.certificates.explicit.elimination import Elimination
from checker.certificates.explicit.instances import Instances
from checker.certificates.explicit.oracle import Oracle, values_in
from checker.certificates.explicit.trees import (
    CONNECTIVES,
    Case,
    NoProof,
    Tree,
    UsableStatement,
    atoms_of,
    broken,
    fact,
    lemma,
    split,
    stored,
)
from checker.trusted.kernel import RuleError
from checker.trusted.kernel.explicit.proofs import ExplicitProof, truth
from checker.trusted.terms import COMPARISONS, INTEGER, Term, equal, negation, number

_MOST_CASES = 20_000
_MOST_CUTS = 12


def explicit_proof(premises: Sequence[Term], goal: Term) -> dict[str, Any] | None:
    """A proof that the kernel accepts, if one is found."""
    search = _Search()
    with suppress(NoProof):  # choosing the facts may itself use up the oracle's questions
        for known in search.selections([*premises, negation(goal)]):
            with suppress(NoProof, RuleError):
                proof = stored(premises, goal, search.close(known, {}))
                ExplicitProof(premises, goal, proof).check()
                return proof
    return None


def _is_numeric(atom: Term) -> bool:
    return atom.op in COMPARISONS and atom.args[0].sort.is_number


def _open_atoms(p: Term, case: Case) -> list[Term]:
    """The atoms on which the truth of p still depends."""
    if truth(p, case) is not None:
        return []
    if p.op not in CONNECTIVES:
        return atoms_of(p)
    return [atom for part in p.args for atom in _open_atoms(part, case)]


def _unequal_equals(case: Case) -> Tree | None:
    """A chain of equations between points or samples whose ends the case holds to differ."""
    equations = [atom for atom in case if atom.op == "eq" and not _is_numeric(atom)]
    for denied in (atom for atom in equations if not case[atom]):
        start, end = denied.args
        # For each term that is reached, the facts that lead to `start = term`.
        reached = {start: [fact("reflexivity", start)]}
        queue = [start]
        for here in queue:
            for a, b in (atom.args for atom in equations if case[atom] and here in atom.args):
                there = b if here is a else a
                if there not in reached:
                    steps = [] if here is a else [fact("symmetry", a, b)]
                    if here is not start:
                        steps += [*reached[here], fact("transitivity", start, here, there)]
                    reached[there] = steps
                    queue.append(there)
        if end in reached:
            tree = None
            for step in reversed(reached[end]):
                *used, shown = atoms_of(step.statement)
                denial = broken(step, {**dict.fromkeys(used, True), shown: False})
                tree = denial if tree is None else lemma((shown, True), denial, tree)
            return tree
    return None


class _Search:
    def __init__(self) -> None:
        self._algebra, self._oracle = Algebra(), Oracle()
        self._elimination = Elimination(self._algebra, self._oracle)
        self._learnt: list[Tree] = []
        self._names: dict[Term, int] = {}
        self._texts: dict[tuple[Term, bool], str] = {}
        self._cases = 0

    def selections(self, given: Sequence[Term]) -> Iterator[list[UsableStatement]]:
        """Lists of statements that seem to clash, the likeliest to give a short proof first."""
        instances = Instances(given)
        basic = list(instances.known)
        if len(basic) == len(given) and sum(len(atoms_of(p)) for p in given) <= 2:
            yield basic
        if core := self._core(basic, linear=True):
            yield core
        clash = self._oracle.clash([self._text(known.statement, False) for known in basic])
        if clash:
            yield self._needed(basic)
        stages = instances.add_congruences, instances.add_readings, instances.add_extensionality
        for grow in (*stages, instances.add_readings):
            count = len(instances.known)
            grow()
            known = list(instances.known)
            if len(known) > count and (core := self._core(known, linear=True)):
                yield core
        if clash is None:
            yield basic
        for _ in range(_MOST_CUTS):
            known = list(instances.known)
            if core := self._core(known, linear=True) or self._core(known, linear=False):
                yield core
                return
            if not self._cut(instances):
                return

    def _text(self, p: Term, linear: bool) -> str:
        if (p, linear) not in self._texts:
            self._texts[p, linear] = self._new_text(p, linear)
        return self._texts[p, linear]

    def _new_text(self, p: Term, linear: bool) -> str:
        if p.op == "ne":
            return self._text(negation(equal(*p.args)), linear)
        if p.op in CONNECTIVES:
            parts = " ".join(self._text(part, linear) for part in p.args)
            return f"({'=>' if p.op == 'implies' else p.op} {parts})" if parts else p.op
        if _is_numeric(p):
            c = self._algebra.read((p, True))
            return self._oracle.comparison(c.p, c.relation, linear)
        if p.op == "eq":  # numbers can stand for points and samples, as only equality matters
            return f"(= {self._name(p.args[0], 'Real')} {self._name(p.args[1], 'Real')})"
        return self._name(p, "Bool")

    def _name(self, term: Term, sort: str) -> str:
        return self._oracle.symbol(f"a{self._names.setdefault(term, len(self._names))}", sort)

    def _core(self, known: Sequence[UsableStatement], linear: bool) -> list[UsableStatement]:
        places = self._oracle.core([self._text(item.statement, linear) for item in known])
        return [known[k] for k in places or ()]

    def _needed(self, known: Sequence[UsableStatement]) -> list[UsableStatement]:
        """Without the statements that would only multiply the cases."""
        kept = list(known)
        for item in reversed(known):
            if len(atoms_of(item.statement)) > 1:
                rest = [other for other in kept if other is not item]
                if self._oracle.clash([self._text(other.statement, False) for other in rest]):
                    kept = rest
        return kept

    def _cut(self, instances: Instances) -> bool:
        """Rule out a model in which an integer is a fraction, if z3 finds one."""
        texts = [self._text(known.statement, False) for known in instances.known]
        solver = self._oracle.solver(texts, linear=False)
        values = values_in(solver) if str(solver.check()) == "sat" else {}
        count = len(instances.known)
        for x, term in enumerate(list(self._algebra.expand.unknowns)):
            value = values.get(f"x{x}")
            if term.sort == INTEGER and value is not None and value.denominator > 1:
                instances.add(fact("gap", term, number(math.floor(value))))
        return len(instances.known) > count

    def close(self, known: Sequence[UsableStatement], case: Case) -> Tree:
        """Show that the statements do not all hold in this case."""
        self._cases += 1
        if self._cases > _MOST_CASES:
            raise NoProof
        truths = [truth(item.statement, case) for item in known]
        if False in truths:
            return broken(known[truths.index(False)], case)
        for tree in self._learnt:
            if all(case.get(atom) is holds for atom, holds in tree.needs):
                return tree
        unsettled = [item for item, found in zip(known, truths, strict=True) if found is None]
        if not unsettled:
            self._learnt.append(_unequal_equals(case) or self._by_arithmetic(case))
            return self._learnt[-1]
        atom, holds = self._next_literal(unsettled, case)
        first = self.close(unsettled, {**case, atom: holds})
        if (atom, holds) not in first.needs:
            return first
        second = self.close(unsettled, {**case, atom: not holds})
        return split(atom, first, second) if holds else split(atom, second, first)

    def _next_literal(self, unsettled: Sequence[UsableStatement], case: Case) -> tuple[Term, bool]:
        """One that is forced if there is any, and else one from the shortest statement."""
        options = [(item.statement, _open_atoms(item.statement, case)) for item in unsettled]
        options.sort(key=lambda option: len(option[1]))
        for p, atoms in options:
            for atom in atoms:
                for holds in (True, False):
                    if truth(p, {**case, atom: not holds}) is False:
                        return atom, holds
        return options[0][1][0], True

    def _by_arithmetic(self, case: Case) -> Tree:
        literals = [literal for literal in case.items() if _is_numeric(literal[0])]
        if not literals:
            raise NoProof
        return self._elimination.refute([self._algebra.read(literal) for literal in literals])
