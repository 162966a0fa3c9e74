"""The shipped library's statements, admitted without repeating their proofs.

The tests replay the proof of every entry. Certificates carry those proofs, and replay refuses this
rule.
"""

from __future__ import annotations

import functools
import json
from pathlib import Path
from typing import Any, NamedTuple

from checker.trusted.kernel.theorem import VERSION, Citation, RuleError, Sequent, rule
from checker.trusted.terms import Term
from checker.trusted.terms.encoding import decode_terms

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel holds the folder inside the package, and a checkout beside it.
PROOFS = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"


class Entry(NamedTuple):
    statement: Term
    file: str
    source: str | None  # where it is cited from; None if it is proved
    cited: tuple[str, ...]  # the entries on citation that it rests on


def source_files() -> list[str]:
    """The library's files. Each may use those before it."""
    return list(dict.fromkeys((PROOFS / "order.txt").read_text(encoding="utf-8").split()))


def statements_of(file: str) -> Path:
    """Where the build lists what one source file proves, with a line for each block."""
    return (PROOFS / "generated" / "statements" / file).with_suffix(".jsonl")


@functools.cache
def _listed() -> list[dict[str, Any]]:
    found = []
    for file in source_files():
        listing = statements_of(file)
        for line in listing.read_text(encoding="utf-8").splitlines() if listing.exists() else ():
            # The terms come last and are most of the text, so each is parsed when it is used.
            head, _, terms = line.removesuffix("}").rpartition(',"terms":')
            row = json.loads(head + "}")
            if row["kernel"] != VERSION:
                raise RuleError("the library was proved by another version of the kernel")
            found.append({**row, "terms": terms, "file": file})
    return found


@functools.cache
def rows() -> dict[str, dict[str, Any]]:
    return {row["name"]: row for row in _listed() if "setting" not in row}


@functools.cache
def setting_rows() -> dict[str, dict[str, Any]]:
    return {row["setting"]["name"]: row for row in _listed() if "setting" in row}


def terms_of(row: dict[str, Any]) -> list[Term]:
    return decode_terms(json.loads(row["terms"]))


def names() -> list[str]:
    return list(rows())


@functools.cache
def entry(name: str) -> Entry:
    if name not in rows():
        raise RuleError(f"the library has no theorem {name!r}")
    row = rows()[name]
    return Entry(terms_of(row)[-1], row["file"], row["source"], tuple(row["cited"]))


def shipped_name(citation: Citation) -> str | None:
    """The library's name for this citation, if the library has the very same statement.

    It may be one that the library has since proved, so that a stored citation of it still holds.
    """
    likeliest_first = sorted(rows(), key=lambda name: name != citation.name)
    return next((n for n in likeliest_first if entry(n).statement is citation.statement), None)


@rule
def library(name: str) -> Sequent:
    """⊢ the statement that the manifest lists under that name"""
    found = entry(name)
    cited = (Citation(entry(c).statement, c, entry(c).source or "") for c in found.cited)
    return Sequent(found.statement, cited=frozenset(cited))
