"""Checking a .proof file: each theorem may use those before it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from checker.errors import InputError
from checker.language.reader import Script, read_theorem, theorem_trees
from checker.language.theorem_checker import Checked, TheoremChecker
from checker.prover import library_lemmas
from checker.prover.library_lemmas import Library, Tags
from checker.results import Result, Verdict, invalid
from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest
from checker.workers.jobs import Watch

_UNCHECKED = "a proof that did not check"


def read_scripts(text: str) -> Iterator[Script | Result]:
    """Each theorem of the text, or the `invalid` result that says why it cannot be read."""
    try:
        trees = theorem_trees(text)
    except InputError as error:
        yield invalid(error)
        return
    names = set[str]()
    for tree in trees:
        name = str(tree.children[0])
        try:
            if name in names:
                cause = f"there are two theorems named {name}"
                raise InputError(cause, "rename one", tree.meta.line, tree.meta.column)
            names.add(name)
            yield read_theorem(tree, text)
        except InputError as error:
            yield invalid(error, f"theorem {name}", name=name)


def check_script(script: Script, watch: Watch, known: Mapping[str, Theorem]) -> Checked:
    """One theorem, from the known ones and the current library."""
    try:
        return TheoremChecker(
            script, watch, lambda name: known.get(name) or library_lemmas.lemma(name)
        ).check()
    except InputError as error:
        return Checked(invalid(error, f"theorem {script.name}", name=script.name))


def check_text(
    text: str, watch: Watch, known: dict[str, Theorem] | None = None
) -> Iterator[Checked]:
    """Each theorem in turn. `known` holds those that later ones may use, and is added to."""
    known = {} if known is None else known
    library = library_lemmas.current()
    for script in read_scripts(text):
        if isinstance(script, Result):
            yield Checked(script)
            continue
        with library_lemmas.using(_library_for(script, library)):
            checked = check_script(script, watch, known)
        if checked.proof:
            known[script.name] = checked.proof.theorem
        elif checked.script:
            known[script.name] = kernel.cite(script.statement.term, script.name, _UNCHECKED)
        if checked.result.proved and script.tags.triggers:
            # A role fixes the shape of its lemma, so only the shipped library fills roles.
            library = library.extended(
                script.name, Tags((), script.tags.triggers), known[script.name]
            )
        yield checked


def _library_for(script: Script, library: Library) -> Library:
    """A shipped theorem is proved from those before it, and never from itself."""
    if script.name not in manifest.rows():
        return library
    same = manifest.entry(script.name).statement is script.statement.term
    return library_lemmas.shipped().before(script.name) if same else library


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
