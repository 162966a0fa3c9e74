"""The theorems that a search may use, and the tags by which it finds them.

A theorem of proofs/ says `use for PATTERN` to be stated wherever such a term occurs, or
`use as ROLE` to serve a method that asks for that role. So the prover knows no theorem by name.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeAlias

from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest
from checker.trusted.terms import Term
from checker.trusted.terms.encoding import TermTable, decode_terms

Trigger: TypeAlias = tuple[Term, ...]  # patterns that must all occur


class Tags(NamedTuple):
    roles: tuple[str, ...] = ()
    triggers: tuple[Trigger, ...] = ()

    def to_json(self) -> dict[str, Any]:
        table = TermTable()
        patterns = [[table.add(pattern) for pattern in trigger] for trigger in self.triggers]
        triggers = {"use_for": patterns, "pattern_terms": table.rows} if patterns else {}
        return {"use_as": list(self.roles), **triggers} if self.roles else triggers

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> Tags:
        terms = decode_terms(row.get("pattern_terms", []))
        triggers = tuple(tuple(terms[k] for k in trigger) for trigger in row.get("use_for", []))
        return cls(tuple(row.get("use_as", ())), triggers)


class Lemma(NamedTuple):
    name: str
    tags: Tags
    theorem: Callable[[], Theorem]  # a shipped statement is decoded only if it is used


class Library:
    """Lemmas, in the order in which they were proved."""

    def __init__(self, lemmas: Iterable[Lemma] = ()) -> None:
        self.lemmas = tuple(lemmas)
        self.by_name = {lemma.name: lemma for lemma in self.lemmas}
        self.by_role: dict[str, list[Lemma]] = {}
        self.by_head: dict[str, list[tuple[Lemma, Trigger]]] = {}
        for lemma in self.lemmas:
            for role in lemma.tags.roles:
                self.by_role.setdefault(role, []).append(lemma)
            for trigger in lemma.tags.triggers:
                self.by_head.setdefault(trigger[0].op, []).append((lemma, trigger))

    def extended(self, name: str, tags: Tags, theorem: Theorem) -> Library:
        return Library([*self.lemmas, Lemma(name, tags, lambda: theorem)])

    def before(self, name: str) -> Library:
        """For proving a theorem afresh: only what precedes it, so that there is no circle."""
        return Library(self.lemmas[: self.lemmas.index(self.by_name[name])])


@functools.cache
def shipped() -> Library:
    return Library(
        Lemma(name, Tags.from_json(row), functools.partial(kernel.library, name))
        for name, row in manifest.rows().items()
    )


_CURRENT: ContextVar[Library | None] = ContextVar("library", default=None)


@contextmanager
def using(library: Library) -> Iterator[None]:
    token = _CURRENT.set(library)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def current() -> Library:
    return _CURRENT.get() or shipped()


def lemma(name: str) -> Theorem | None:
    """The theorem that a proof's own text names."""
    found = current().by_name.get(name)
    return found.theorem() if found else None


def all_in_role(role: str) -> list[Theorem]:
    return [found.theorem() for found in current().by_role.get(role, [])]


def in_role(role: str) -> Theorem | None:
    """None while the library itself is being proved, and has not yet come to that lemma."""
    found = current().by_role.get(role)
    return found[0].theorem() if found else None
