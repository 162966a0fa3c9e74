"""The library theorems that a certificate rests on, each with its proof, down to the axioms."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from checker.certificates import bundles
from checker.language.catalogue import source_of
from checker.language.reader import Script, block_trees
from checker.language.theorems import read_theorem
from checker.syntax.plain import Node
from checker.trusted.kernel import manifest
from checker.trusted.kernel.axioms import AXIOMS
from checker.trusted.terms import Term


class Foundations(NamedTuple):
    theorems: list[LibraryProof]  # each before those that it uses
    axioms: list[tuple[str, Term]]


class LibraryProof(NamedTuple):
    script: Script
    source: str | None
    theorems: list[str]  # those that its derivation uses
    axioms: list[str]


@functools.cache
def _parsed(file: str) -> tuple[str, dict[str, Node]]:
    text = (manifest.PROOFS / file).read_text(encoding="utf-8")
    return text, {str(t.children[1]): t for t in block_trees(text) if t.data == "theorem"}


@functools.cache
def script_of(name: str) -> Script:
    return read_theorem(_parsed(manifest.entry(name).file)[1][name])


def _axioms_used(body: Mapping[str, Any]) -> list[str]:
    return [step[1] for step in body["steps"] if step[0] == "axiom"]


def foundations(certificates: Iterable[Mapping[str, Any]]) -> Foundations:
    bodies = list(certificates)
    lemmas = bundles.lemmas_for(bodies)
    theorems = []
    for lemma in reversed(lemmas):
        script = script_of(lemma["name"])
        text, _ = _parsed(manifest.entry(script.name).file)
        source = script.source or source_of(text, script.line)
        theorems.append(
            LibraryProof(script, source, bundles.lemmas_used(lemma), _axioms_used(lemma))
        )
    used = {name for body in (*bodies, *lemmas) for name in _axioms_used(body)}
    return Foundations(theorems, [(name, p) for name, p in AXIOMS.items() if name in used])
