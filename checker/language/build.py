"""Proving the library from its sources, and writing its manifest and its derivations.

After a change in proofs/, run:  python -m checker.language.build
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import Any

from checker.certificates import bundles, writer
from checker.language.proof_files import check_text
from checker.language.theorem_checker import Checked
from checker.prover import library_lemmas
from checker.prover.tactics import restart_names
from checker.trusted.kernel import Theorem
from checker.trusted.kernel.manifest import MANIFEST, PROOFS
from checker.trusted.kernel.theorem import VERSION
from checker.trusted.terms.encoding import TermTable
from checker.workers.jobs import Watch

# A file may use those before it. Any other file in the folder comes last.
ORDER = (
    "analysis",
    "powers",
    "sums",
    "concentration",
    "mcdiarmid",
    "stability",
    "second_moment",
    "moments",
    "algorithms",
)


def source_files() -> list[str]:
    stems = sorted(path.stem for path in PROOFS.glob("*.proof"))
    return [f"{stem}.proof" for stem in dict.fromkeys((*ORDER, *stems)) if stem in stems]


def prove_library(seconds: float = 60) -> Iterator[tuple[str, Checked]]:
    """Every theorem from the axioms alone: the manifest is not consulted."""
    known: dict[str, Theorem] = {}
    with library_lemmas.using(known.get):
        for file in source_files():
            text = (PROOFS / file).read_text(encoding="utf-8")
            for checked in check_text(text, Watch(seconds), known):
                yield file, checked
                restart_names()  # so that no derivation reaches into the middle of another


def write_library(proved: list[tuple[str, Checked]]) -> None:
    rows, bodies = [], {}
    lemmas: dict[Theorem, str] = {}
    for file, (result, script, proof) in proved:
        if script is None or proof is None:
            raise ValueError(f"{file}:{result.line} is {result.verdict}: {result.reason}")
        table = TermTable()
        table.add(proof.statement.term)
        row: dict[str, Any] = {"file": file, "source": script.source}
        row |= {"cited": sorted(citation.name for citation in proof.citations), "terms": table.rows}
        rows.append(f"{json.dumps(script.name)}: {json.dumps(row, separators=(',', ':'))}")
        bodies[script.name] = writer.certificate(proof, lemmas)
        lemmas[proof.theorem] = script.name
    theorems = ",\n".join(rows)
    MANIFEST.write_text(
        f'{{"kernel": {VERSION}, "theorems": {{\n{theorems}\n}}}}\n', encoding="utf-8"
    )
    bundles.write_derivations(bodies)


if __name__ == "__main__":
    sys.setrecursionlimit(20_000)
    write_library(list(prove_library()))
