"""Choosing the instances of quantified facts, by matching them against the terms in sight."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from checker.prover.averages.coordinates import about_integers
from checker.prover.averages.normal_form import RANGES, guards_of, is_average, typical
from checker.prover.goal_forms import outer_terms
from checker.prover.tactics import Facts, ask, fresh, parts_of, together
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import BINDERS, Term, body_at, subterms

Match: TypeAlias = dict[Term, Term]
_MAX_INSTANCES = 40
_TRIGGERS = ("app", "sample", "exp", "log", "sqrt", "sum", "index")


def is_quantified(p: Term) -> bool:
    return p.op == "all" or (p.op == "implies" and is_quantified(p.args[1]))


def in_sight(*terms: Term) -> list[Term]:
    """The subterms, with each average opened at its typical variable."""
    found: dict[Term, None] = {}

    def visit(term: Term, opened: frozenset[object]) -> None:
        for node in outer_terms(term):
            if node not in found:
                found[node] = None
                if is_average(node):
                    x = typical(node, opened)
                    visit(body_at(node, x), opened | {x})

    for term in terms:
        visit(term, frozenset())
    return list(found)


def _match(pattern: Term, target: Term, match: Match, holes: list[Term], depth: int = 0) -> bool:
    if pattern in holes:
        fits = not target.loose and pattern.sort.accepts(target.sort)
        return fits and match.setdefault(pattern, target) is target
    if pattern.op == "bound" and pattern.data[0] >= depth:
        return pattern.sort == target.sort  # bound by the fact's own E or sum: it meets anything
    if (pattern.op, pattern.data, len(pattern.args)) != (target.op, target.data, len(target.args)):
        return False
    body = len(pattern.args) - 1 if pattern.op in BINDERS else -1
    pairs = enumerate(zip(pattern.args, target.args, strict=True))
    return all(_match(p, t, match, holes, depth + (k == body)) for k, (p, t) in pairs)


class Pattern(NamedTuple):
    holes: list[Term]
    body: Term

    @classmethod
    def of(cls, p: Term) -> Pattern:
        holes = []
        while is_quantified(p):
            if p.op == "all":
                holes.append(fresh("hole", p.data))
            p = body_at(p, holes[-1]) if p.op == "all" else p.args[1]
        return cls(holes, p)

    def matches(self, targets: list[Term], spares: list[Term]) -> list[tuple[Term, ...]]:
        """Values for the holes. One that no term in sight settles takes each spare in turn."""
        candidates = [t for t in subterms(self.body) if not t.free.isdisjoint(self.holes)]
        triggers = [t for t in candidates if t.op in _TRIGGERS[:2]]
        triggers = triggers or [t for t in candidates if t.op in _TRIGGERS]
        needed = [hole for hole in self.holes if hole in self.body.free]
        partial: dict[tuple[tuple[Term, Term], ...], Match] = {}
        for trigger, target in itertools.product(triggers, targets):
            match: Match = {}
            if trigger.op == target.op and _match(trigger, target, match, self.holes):
                partial[tuple(match.items())] = match
        found = [match for match in partial.values() if len(match) == len(needed)]
        if not found:
            pairs = itertools.combinations_with_replacement(list(partial.values())[:12] or [{}], 2)
            joined = [a | b for a, b in pairs if all(b.get(x, v) is v for x, v in a.items())]
            found = [match for match in joined if len(match) == max(map(len, joined))]
        complete = (values for match in found for values in self._filled(match, spares))
        return list(dict.fromkeys(itertools.islice(complete, 4 * _MAX_INSTANCES)))[:_MAX_INSTANCES]

    def is_in_sight(self, values: tuple[Term, ...], targets: list[Term]) -> bool:
        """Whether the instance is made of terms in sight, rather than of spares."""
        holes = [t for t in subterms(self.body) if t in self.holes]
        applied = [t for t in subterms(self.body) if t.op in _TRIGGERS[:2]]
        inside = set(subterms(*(t for t in targets if t.op in _TRIGGERS[:2])))
        chosen = dict(zip(self.holes, values, strict=True))
        return not applied or all(
            chosen[hole] in inside or chosen[hole] in RANGES for hole in holes
        )

    def _filled(self, match: Match, spares: list[Term]) -> Iterator[tuple[Term, ...]]:
        options = []
        for hole in self.holes:
            fitting = [t for t in spares if t.sort == hole.sort][
                : 4 if hole in self.body.free else 1
            ]
            options.append([match[hole]] if hole in match else fitting or [fresh("any", hole.sort)])
        return itertools.product(*options)


class Instantiator:
    """Specialises facts, and settles the guards that it meets on the way."""

    def __init__(self, facts: Facts) -> None:
        self._known: dict[Term, Theorem | None] = {fact.conclusion: fact for fact in facts}
        self._integers = about_integers(facts)

    def guard(self, p: Term) -> Theorem | None:
        if p not in self._known:
            typical_guards = guards_of(p)
            given = [
                part for g in typical_guards for part in (g, *parts_of(g)) if part.conclusion is p
            ]
            parts = [self._known.get(part) for part in p.args] if p.op == "and" else [None]
            if given:
                self._known[p] = given[0]
            elif all(parts):
                self._known[p] = together(part for part in parts if part)
            else:
                try:
                    self._known[p] = ask([*self._integers, *typical_guards], p, "smt")
                except NotDecided:
                    self._known[p] = None
        return self._known[p]

    def at(self, fact: Theorem, values: tuple[Term, ...] = ()) -> Theorem:
        """The instance. A guard that cannot be settled stays in front of it."""
        waiting, open_guards = list(values), []
        while (p := fact.conclusion).op == "implies" or (p.op == "all" and waiting):
            if p.op == "all":
                fact = kernel.specialise(fact, waiting.pop(0))
            elif settled := self.guard(p.args[0]):
                fact = kernel.modus_ponens(fact, settled)
            elif waiting:
                open_guards.append(p.args[0])
                fact = kernel.modus_ponens(fact, kernel.assume(p.args[0]))
            else:
                break
        for guard in reversed(open_guards):
            fact = kernel.discharge(fact, guard)
        return fact


def partly_specialised(fact: Theorem, values: Mapping[int, Term]) -> Theorem:
    """The fact with values for some of its leading variables, by position."""
    closing: list[Term] = []
    position = 0
    while position <= max(values):
        p = fact.conclusion
        if p.op == "all":
            value = values.get(position)
            if value is None:
                closing.append(value := fresh("x", p.data))
            fact, position = kernel.specialise(fact, value), position + 1
        else:
            closing.append(p.args[0])
            fact = kernel.modus_ponens(fact, kernel.assume(p.args[0]))
    for item in reversed(closing):
        fact = kernel.generalise(fact, item) if item.op == "var" else kernel.discharge(fact, item)
    return fact
