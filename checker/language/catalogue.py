"""The shipped theorems, settings and axioms, as a reader wants to see them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator

from checker.errors import InputError
from checker.language import records
from checker.language.reader import block_trees
from checker.language.records import Offer
from checker.language.theorems import read_theorem
from checker.results import Result, Verdict, invalid, result_of
from checker.trusted.kernel import manifest
from checker.trusted.kernel.axioms import AXIOMS
from checker.trusted.statements import settings
from checker.trusted.statements.settings import is_scalar
from checker.trusted.terms import Term, conjuncts, show
from checker.trusted.verdicts import Written, judge_listed

# A comment that names a source, up to the end of its paragraph.
_SOURCE = re.compile(r"^# Sources?: (.*(?:\n# .*)*)", re.MULTILINE)


def source_of(text: str, line: int) -> str | None:
    """The nearest one above the theorem."""
    found = _SOURCE.findall("\n".join(text.split("\n")[:line]))
    return found[-1].replace("\n# ", " ") if found else None


def listed(wanted: str | None) -> Iterator[Result]:
    """The theorems, and then the settings and the axioms, which have no verdict to give."""
    others = [*_settings(), *_axioms()]
    names = [*manifest.names(), *(str(result.name) for result in others)]
    if wanted is not None and wanted not in names:
        near = difflib.get_close_matches(wanted, names)
        remedy = f"try {' or '.join(near)}" if near else "run `boundcheck library` for the list"
        yield invalid(InputError(f"the library has no theorem {wanted!r}", remedy), wanted)
        return
    yield from _theorems([name for name in manifest.names() if wanted in (None, name)])
    if wanted not in manifest.names():
        yield from (result for result in others if wanted in (None, result.name))


def _settings() -> Iterator[Result]:
    for key, row in manifest.setting_rows().items():
        offer: Offer = records.from_json(row["offer"])
        setting = settings.shipped(key)
        drawn = [x for x, _ in setting.draws]
        named = (*setting.own_variables, *setting.parameters)
        numbers = [x for x in named if isinstance(x, Term) and x.sort.is_number and x not in drawn]
        flags = f"--{offer.option} {offer.name}"
        if offer.stability == "remove":
            flags += " --stability remove"
        yield Result(
            verdict=Verdict.SKIPPED,
            kind=offer.option or "setting",
            read_as=flags if offer.option else "",
            name=offer.name if offer.option else key,
            title=offer.title,
            file=f"proofs/{row['file']}",
            line=row["line"],
            setting=(
                *(f"hypothesis: {show(p)}" for p in setting.hypotheses if is_scalar(p)),
                *(f"draw {x.name} ~ {show(law)}" for x, law in setting.draws),
                *offer.wording.lines(x.name for x in setting.own_variables),
            ),
            symbols=tuple(x.name for x in numbers),
            notes=(f"a .proof file calls it {key}",),
        )


def _axioms() -> Iterator[Result]:
    for name, statement in AXIOMS.items():
        yield Result(verdict=Verdict.SKIPPED, kind="axiom", read_as=show(statement), name=name)


def _theorems(chosen: list[str]) -> Iterator[Result]:
    for file in dict.fromkeys(manifest.entry(name).file for name in chosen):
        text = (manifest.PROOFS / file).read_text(encoding="utf-8")
        trees = (t for t in block_trees(text) if t.data == "theorem" and t.children[1] in chosen)
        for script in map(read_theorem, trees):
            entry = manifest.entry(script.name)
            hypotheses = [
                f"{a.name}: " * bool(a.name)
                + ", ".join(show(p, a.bound_names) for p in conjuncts(a.written))
                for a in script.assumptions
            ]
            scope = script.steps[-1].scope
            written = Written(
                script.shows.written, scope.values, scope.functions, script.shows.bound_names
            )
            yield result_of(
                judge_listed(script.name, written),
                name=script.name,
                title=script.title,
                file=f"proofs/{file}",
                line=script.line,
                source=entry.source or source_of(text, script.line),
                setting=(
                    *hypotheses,
                    *(f"where {show(d, script.bound_names)}" for d in script.stated_with),
                ),
                _formula=script.shows.written,
                _assumptions=tuple(a.written for a in script.assumptions),
                _definitions=tuple(script.stated_with),
                _bound_names=script.bound_names,
            )
