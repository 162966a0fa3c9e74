"""Checking a .proof file: each theorem may use those before it."""

from __future__ import annotations

from collections.abc import Iterator

from checker.errors import InputError
from checker.language.reader import Script, read_theorem, theorem_trees
from checker.language.theorem_checker import Checked, TheoremChecker
from checker.prover import library_lemmas
from checker.results import Verdict, invalid
from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest
from checker.workers.jobs import Watch

_UNCHECKED = "a proof that did not check"


def check_text(
    text: str, watch: Watch, known: dict[str, Theorem] | None = None
) -> Iterator[Checked]:
    """Each theorem in turn. `known` holds those that later ones may use, and is added to."""
    known = {} if known is None else known
    try:
        trees = theorem_trees(text)
    except InputError as error:
        yield Checked(invalid(error))
        return
    outer, names = library_lemmas.current(), set[str]()
    for tree in trees:
        name = str(tree.children[0])
        try:
            if name in names:
                raise InputError(
                    f"there are two theorems named {name}",
                    "rename one",
                    tree.meta.line,
                    tree.meta.column,
                )
            names.add(name)
            script = read_theorem(tree)
            with library_lemmas.using(_shelf_for(script, outer)):
                checked = TheoremChecker(
                    script, watch, lambda n: known.get(n) or library_lemmas.lemma(n)
                ).check()
        except InputError as error:
            yield Checked(invalid(error, f"theorem {name}", name=name))
            continue
        known[name] = (
            checked.proof.theorem
            if checked.proof
            else kernel.cite(script.statement.term, name, _UNCHECKED)
        )
        yield checked


def _shelf_for(script: Script, outer: library_lemmas.Shelf) -> library_lemmas.Shelf:
    shipped = outer is library_lemmas.shipped and script.name in manifest.names()
    if shipped and manifest.entry(script.name).statement is script.statement.term:
        return library_lemmas.shipped_before(script.name)
    return outer


def theorems_of(libraries: tuple[str, ...], watch: Watch) -> dict[str, Theorem]:
    """The theorems of a user's own files, each proved now."""
    known: dict[str, Theorem] = {}
    for text in libraries:
        for result, _, _ in check_text(text, watch, known):
            if result.verdict == Verdict.INVALID:
                raise InputError(
                    f"line {result.line} of a --library file cannot be read", str(result.reason)
                )
    return known
