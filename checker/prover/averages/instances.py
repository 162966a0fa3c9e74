"""Choosing the instances of quantified facts, by matching them against the terms in sight."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from checker.prover import library_lemmas, triggers
from checker.prover.averages.coordinates import size_facts
from checker.prover.averages.normal_form import RANGES, guards_of, is_average, typical
from checker.prover.goal_forms import (
    about_integers,
    conclusions,
    is_numeric_comparison,
    outer_terms,
)
from checker.prover.tactics import Facts, ask, fresh, instance, over_set, parts_of, together
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import (
    BINDERS,
    BOOL,
    INTEGER,
    Term,
    body_at,
    conjunction,
    size,
    subterms,
    variables,
)

Match: TypeAlias = dict[Term, Term]
_MAX_INSTANCES, _MAX_HALVES = 40, 12
_MAX_WAITING = 8
_VECTOR_AVERAGES = ("vector_sum", "vector_mean")
_TRIGGERS = ("app", "sample", "exp", "log", "sqrt", "sum", "index", "norm", "inner", "prod")


def is_quantified(p: Term) -> bool:
    return p.op == "all" or (p.op == "implies" and is_quantified(p.args[1]))


def is_made_up(value: Term) -> bool:
    """Where nothing matches, a pattern makes up a variable."""
    return value.op == "var" and value.name.startswith("any#")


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
                elif node.op in ("sup", "inf", "prod", *_VECTOR_AVERAGES):
                    found.update(dict.fromkeys(x for x in variables(node) if x in opened))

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


def first_order_match(pattern: Term, target: Term, holes: list[Term]) -> Match | None:
    match: Match = {}
    return match if _match(pattern, target, match, holes) else None


class Pattern(NamedTuple):
    holes: list[Term]
    body: Term

    @classmethod
    def of(cls, p: Term) -> Pattern:
        holes, premises = [], []
        while is_quantified(p):
            if p.op == "all":
                holes.append(fresh("hole", p.data))
                p = body_at(p, holes[-1])
            else:
                premise, p = p.args
                premises.append(premise)
        # A variable that only a premise mentions has to be found there.
        missing = {hole for hole in holes if hole not in p.free}
        telling = [
            q for q in premises if any(t.op == "app" and t.free & missing for t in subterms(q))
        ]
        return cls(holes, conjunction([*telling, p]))

    def matches(self, targets: list[Term], spares: list[Term]) -> list[tuple[Term, ...]]:
        """Values for the holes. One that no term in sight settles takes each spare in turn."""
        candidates = [t for t in subterms(self.body) if not t.free.isdisjoint(self.holes)]
        keys = [t for t in candidates if t.op in _TRIGGERS[:2]]
        if all(key.sort == BOOL for key in keys):  # a predicate is seldom in sight
            keys = [t for t in candidates if t.op in _TRIGGERS]
        needed = [hole for hole in self.holes if hole in self.body.free]
        partial: dict[tuple[tuple[Term, Term], ...], Match] = {}
        for trigger, target in itertools.product(keys, targets):
            match: Match = {}
            if trigger.op == target.op and _match(trigger, target, match, self.holes):
                partial[tuple(match.items())] = match
        found = [match for match in partial.values() if len(match) == len(needed)]
        if not found:
            halves = list(partial.values())
            if len(halves) > _MAX_HALVES:  # those outside the averages are likelier to be meant
                halves.sort(key=lambda half: any(x in RANGES for x in variables(*half.values())))
            pairs = itertools.combinations_with_replacement(halves[:_MAX_HALVES] or [{}], 2)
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


def is_about_ranges(p: Term) -> bool:
    """Whether it only says where values lie: an integer's limits, a sample's size, or a subset."""
    if p.op in ("all", "implies"):
        return is_about_ranges(p.args[-1])
    if p.op == "and":
        return all(map(is_about_ranges, p.args))
    return p.op == "app" or (
        is_numeric_comparison(p) and p.args[0].sort == p.args[1].sort == INTEGER
    )


class Instantiator:
    """Specialises facts, and settles the guards that it meets on the way."""

    def __init__(self, facts: Facts, waiting: int = 0) -> None:
        self._waiting = waiting  # how many guards wait for the one in hand
        self._known: dict[Term, Theorem | None] = {fact.conclusion: fact for fact in facts}
        self._integers = [*about_integers(facts), *(f for f in facts if f.conclusion.op == "app")]
        self._ranges = [
            (fact, Pattern.of(fact.conclusion))
            for fact in facts
            if is_quantified(fact.conclusion) and is_about_ranges(fact.conclusion)
        ]
        self._facts = facts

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
            elif self._waiting >= _MAX_WAITING:
                return None
            else:
                self._known[p] = None  # so that no guard waits for itself
                self._waiting += 1
                self._known[p] = self._settled(p, typical_guards)
                self._waiting -= 1
        return self._known[p]

    def _settled(self, p: Term, typical_guards: Facts) -> Theorem | None:
        if p.op == "all":
            return self._everywhere(p) if is_about_ranges(p) else None
        if p.op == "and" and any(part.op == "all" for part in p.args):
            parts = [self.guard(part) for part in p.args]
            return together(part for part in parts if part) if all(parts) else None
        supports = [part for guard in typical_guards for part in parts_of(guard)]
        known = [*self._integers, *typical_guards, *self._ranges_of(p, supports)]
        by_term = {fact.conclusion: fact for fact in known}
        if p in by_term:
            return by_term[p]
        try:
            return ask(known, p, "smt")
        except NotDecided:
            return None

    def _everywhere(self, p: Term) -> Theorem | None:
        x = fresh("x", p.data)
        body = body_at(p, x)
        if body.op != "implies":
            found = self.guard(body)
            return found and kernel.generalise(found, x)
        # A fact with a quantified guard of its own could lead back here, at a new variable.
        plain = [fact for fact in self._facts if not _has_quantified_guard(fact.conclusion)]
        within = Instantiator([*plain, *parts_of(kernel.assume(body.args[0]))], self._waiting)
        found = within.guard(body.args[1])
        return found and kernel.generalise(kernel.discharge(found, body.args[0]), x)

    def _ranges_of(self, p: Term, supports: Facts) -> list[Theorem]:
        """What the facts say of the sizes and the ranges of the values that p speaks of."""
        if not is_about_ranges(p):
            return []
        found = [*size_facts(p)]
        terms = outer_terms(p, *conclusions(found))
        for term in terms:
            if term.op == "size" and term.args[0].op in _VECTOR_AVERAGES:
                found += self._size_of_average(term.args[0], p)
        ranges = [*self._ranges]
        ranges += [(f, Pattern.of(f.conclusion)) for f in supports if is_quantified(f.conclusion)]
        # The arguments of a function are the business of the guards that its own range has.
        wanted = [t for t in terms if t.op in ("app", "index")]
        for _ in range(2):
            start = len(found)
            for fact, pattern in ranges:
                for values in pattern.matches(wanted, []):
                    if not any(map(is_made_up, values)):
                        found += parts_of(self.at(fact, values))
            wanted = [q for q in conclusions(found[start:]) if q.op == "app"]
            if not wanted:
                break
        for fact in self._integers:  # a member of a subset has the size of all its members
            member, *others = fact.conclusion.args
            if fact.conclusion.op == "app" and not others and member in terms:
                found += [self.at(f, (member,)) for f, _ in ranges if _is_about(f, fact)]
        return found

    def _size_of_average(self, average: Term, p: Term) -> list[Theorem]:
        """It has the size that p asks for, or that of its first term, if all its vectors have."""
        if p.op == "eq" and not any(t.op in _VECTOR_AVERAGES for t in subterms(p.args[1])):
            d, about_d = p.args[1], []
        elif average.op == "vector_sum":
            d = size(body_at(average, average.args[0]))
            about_d = self._ranges_of(d >= 0, [])
        else:
            return []
        for lemma in library_lemmas.all_in_role("size_of_an_average"):
            pattern = lemma.conclusion.args[1].args[0]
            if match := triggers.matched(pattern, size(average), triggers.Match()):
                law = instance(over_set(lemma, match.sets), d=d, **match.meanings)
                return [self.at(law), *about_d]
        return []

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


def _has_quantified_guard(p: Term) -> bool:
    if p.op == "implies" and any(term.op == "all" for term in outer_terms(p.args[0])):
        return True
    return p.op in ("all", "implies") and _has_quantified_guard(p.args[-1])


def _is_about(fact: Theorem, membership: Theorem) -> bool:
    """Whether the fact is `for all x: W(x) implies ...` for the W of this membership."""
    body = fact.conclusion.args[-1]
    is_guarded = fact.conclusion.op == "all" and body.op == "implies"
    return is_guarded and body.args[0].data == membership.conclusion.data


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
