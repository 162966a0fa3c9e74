"""The shipped theorems, as a reader wants to see them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator

from checker.errors import InputError
from checker.language.reader import block_trees
from checker.language.theorems import read_theorem
from checker.results import Result, Verdict, invalid
from checker.trusted.kernel import manifest
from checker.trusted.terms import conjuncts, show

# A comment that names a source, up to the end of its paragraph.
_SOURCE = re.compile(r"^# Sources?: (.*(?:\n# .*)*)", re.MULTILINE)


def _source(text: str, line: int) -> str | None:
    """The nearest one above the theorem."""
    found = _SOURCE.findall("\n".join(text.split("\n")[:line]))
    return found[-1].replace("\n# ", " ") if found else None


def listed(wanted: str | None) -> Iterator[Result]:
    names = manifest.names()
    if wanted is not None and wanted not in names:
        near = difflib.get_close_matches(wanted, names)
        remedy = f"try {' or '.join(near)}" if near else "run `boundcheck library` for the list"
        yield invalid(InputError(f"the library has no theorem {wanted!r}", remedy), wanted)
        return
    chosen = [name for name in names if wanted in (None, name)]
    for file in dict.fromkeys(manifest.entry(name).file for name in chosen):
        text = (manifest.PROOFS / file).read_text(encoding="utf-8")
        trees = (t for t in block_trees(text) if t.data == "theorem" and t.children[1] in chosen)
        for script in map(read_theorem, trees):
            entry = manifest.entry(script.name)
            hypotheses = [
                f"{a.name}: " * bool(a.name) + ", ".join(map(show, conjuncts(a.written)))
                for a in script.assumptions
            ]
            yield Result(
                verdict=Verdict.PROVED if entry.source is None else Verdict.CITED,
                read_as=show(script.shows.written),
                name=script.name,
                title=script.title,
                file=f"proofs/{file}",
                line=script.line,
                source=entry.source or _source(text, script.line),
                cited=entry.cited,
                setting=(*hypotheses, *(f"where {show(d)}" for d in script.stated_with)),
                _formula=script.shows.written,
                _assumptions=tuple(a.written for a in script.assumptions),
                _definitions=tuple(script.stated_with),
            )
