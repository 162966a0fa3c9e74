"""Checking a .proof file: each theorem may use those before it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from checker.errors import InputError
from checker.language.own_library import OwnLibrary
from checker.language.reader import Script, block_trees
from checker.language.settings import SettingBlock, own_or_shipped, read_setting
from checker.language.theorem_checker import Checked, TheoremChecker
from checker.language.theorems import bare_hypotheses, read_theorem
from checker.prover import library_lemmas
from checker.prover.library_lemmas import Library, Tags
from checker.results import Result, Verdict, invalid
from checker.syntax.scripts import cleaned_script
from checker.trusted.kernel import Theorem, manifest
from checker.workers.jobs import Watch


def read_blocks(
    text: str, settings: dict[str, SettingBlock], *, shipped: bool = False
) -> Iterator[Script | SettingBlock | Result]:
    """Each block of the text, or the `invalid` result that says why it cannot be read.

    `settings` holds those that were read before, and is added to.
    """
    try:
        text = cleaned_script(text)
        trees = block_trees(text)
    except InputError as error:
        yield invalid(error)
        return
    names = set[tuple[str, str]]()
    find = settings.get if shipped else own_or_shipped(settings)
    for tree in trees:
        kind, name = str(tree.data), str(tree.children[1])
        try:
            if (kind, name) in names or (shipped and kind == "setting" and name in settings):
                cause = f"there are two {kind}s named {name}"
                raise InputError(cause, "rename one", tree.meta.line, tree.meta.column)
            names.add((kind, name))
            if kind == "theorem":
                yield read_theorem(tree, text, find)
            else:
                # The key tells a user's setting from any other of the same name.
                key = name if shipped else f"{name}#{len(settings)}"
                settings[key] = read_setting(tree, text, find, key)
                yield settings[key]
        except InputError as error:
            yield invalid(error, f"{kind} {name}", name=name)


def check_script(script: Script, watch: Watch, known: Mapping[str, Theorem]) -> Checked:
    """One theorem, from the known ones and the current library."""
    try:
        return TheoremChecker(
            script, watch, lambda name: known.get(name) or library_lemmas.lemma(name)
        ).check()
    except InputError as error:
        return Checked(invalid(error, f"theorem {script.name}", name=script.name))


def check_text(text: str, watch: Watch, own: OwnLibrary | None = None) -> Iterator[Checked]:
    """Each theorem in turn, and each setting that is at fault. `own` is used, and added to."""
    own = OwnLibrary() if own is None else own
    library = library_lemmas.current()
    for block in read_blocks(text, own.settings):
        if isinstance(block, Result):
            yield Checked(block)
        elif isinstance(block, SettingBlock):
            if fault := _fault_in(block, watch):
                yield Checked(fault)
        else:
            with library_lemmas.using(_library_for(block, library)):
                checked = check_script(block, watch, own.theorems)
            own.add(block, checked.proof, checked.result.verdict)
            if checked.result.proved and block.tags.triggers:
                # A role fixes the shape of its lemma, so only the shipped library fills roles.
                tags = Tags((), block.tags.triggers)
                library = library.extended(block.name, tags, own.theorems[block.name])
            notes = (*checked.result.notes, *block.notes)
            yield checked._replace(result=replace(checked.result, notes=notes))


def _fault_in(block: SettingBlock, watch: Watch) -> Result | None:
    """That its hypotheses have no value, or cannot all hold, if either is found."""
    result = check_script(bare_hypotheses(block), watch, {}).result
    return result if result.verdict in (Verdict.UNDEFINED, Verdict.CONTRADICTORY) else None


def _library_for(script: Script, library: Library) -> Library:
    """A shipped theorem is proved from those before it, and never from itself."""
    if script.name not in manifest.rows():
        return library
    same = manifest.entry(script.name).statement is script.statement.term
    return library_lemmas.shipped().before(script.name) if same else library


def own_library(texts: tuple[str, ...], watch: Watch) -> OwnLibrary:
    """The settings and theorems of a user's own files, each proved now."""
    own = OwnLibrary()
    for text in texts:
        for result, _, _ in check_text(text, watch, own):
            if result.verdict == Verdict.INVALID:
                raise InputError(
                    f"line {result.line} of a --library file cannot be read", str(result.reason)
                )
    return own
