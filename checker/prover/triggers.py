"""Instances of the lemmas that say `use for PATTERN`, at the terms of a problem."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from checker.prover import library_lemmas
from checker.prover.tactics import fresh, instance, over_set
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import BINDERS, Lambda, Sort, SortError, Term, body_at, retype


@dataclass(frozen=True)
class Match:
    """What a lemma's variables, functions and sets stand for."""

    meanings: dict[str, Term | Lambda] = field(default_factory=dict)
    sets: dict[Sort, Sort] = field(default_factory=dict)

    def with_sort(self, general: Sort, special: Sort) -> Match | None:
        if general.kind == "set":
            agrees = self.sets.get(general, special) == special
            return replace(self, sets={**self.sets, general: special}) if agrees else None
        if general.inner and special.inner and general.kind == special.kind:
            return self.with_sort(general.inner, special.inner)
        return self if general.accepts(special) else None

    def with_meaning(self, name: str, meaning: Term | Lambda) -> Match | None:
        earlier = self.meanings.get(name, meaning)
        if isinstance(earlier, Lambda) and isinstance(meaning, Lambda):
            agrees = earlier(*meaning.parameters) is meaning.body
        else:
            agrees = earlier is meaning
        return replace(self, meanings={**self.meanings, name: earlier}) if agrees else None


def matched(
    pattern: Term, term: Term, match: Match | None, bound: frozenset[Term] = frozenset()
) -> Match | None:
    """The match, extended so that the pattern is the term.

    A function applied to bound variables meets any term: `sum(f(j), j, lo, hi)` is every sum.
    """
    if match is None:
        return None
    if pattern in bound:
        return match if pattern is term else None
    arguments = frozenset(pattern.args)
    is_unknown_function = pattern.op == "app" and arguments <= bound
    if pattern.op == "var" or is_unknown_function:
        match = match.with_sort(pattern.sort, term.sort)
        if match is None or not (bound - arguments).isdisjoint(term.free):
            return None
        return match.with_meaning(pattern.name, Lambda(pattern.args, term) if arguments else term)
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return None
    if pattern.op in BINDERS:
        return _matched_binder(pattern, term, match, bound)
    if pattern.data != term.data:
        return None
    for part, target in zip(pattern.args, term.args, strict=True):
        match = matched(part, target, match, bound)
    return match


def _matched_binder(
    pattern: Term, term: Term, match: Match, bound: frozenset[Term]
) -> Match | None:
    found = match.with_sort(pattern.data, term.data)
    for limit, target in zip(pattern.args[:-1], term.args[:-1], strict=True):
        found = matched(limit, target, found, bound)
    if found is None:
        return None
    x = fresh("x", term.data)
    try:
        body = body_at(retype(pattern, found.sets), x)
    except SortError:
        return None
    return matched(body, body_at(term, x), found, bound | {x})


def _completions(patterns: Sequence[Term], terms: Sequence[Term], match: Match) -> Iterator[Match]:
    if not patterns:
        yield match
        return
    for term in terms:
        if found := matched(patterns[0], term, match):
            yield from _completions(patterns[1:], terms, found)


def triggered_by(term: Term, others: Sequence[Term]) -> Iterator[Theorem]:
    """The term meets a trigger's first pattern, and `others` supply the rest."""
    for lemma, (first, *rest) in library_lemmas.current().by_head.get(term.op, []):
        start = matched(first, term, Match())
        for match in _completions(rest, others, start) if start else ():
            with suppress(RuleError, SortError):  # not every sort can stand for a set
                yield instance(over_set(lemma.theorem(), match.sets), **match.meanings)
