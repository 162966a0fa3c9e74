"""Proving the library from its sources, into the text files of proofs/generated.

After a change in proofs/, run:  python -m checker.language.build
It proves only the theorems that changed, and those that use a statement which changed.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from checker.certificates import bundles, writer
from checker.language import records
from checker.language.proof_files import check_script, read_blocks
from checker.language.reader import Script
from checker.language.settings import SettingBlock
from checker.prover import library_lemmas
from checker.prover.library_lemmas import Library
from checker.prover.tactics import restart_names
from checker.results import Result, Verdict
from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest
from checker.trusted.kernel.theorem import VERSION
from checker.trusted.terms import Term
from checker.trusted.terms.encoding import TermTable
from checker.workers.jobs import Watch


def _term_rows(term: Term) -> list[list[Any]]:
    table = TermTable()
    table.add(term)
    return table.rows


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:12]


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")


class Build:
    """One pass over the sources.

    Each theorem is proved from the statements before it, which stand in as citations. So one
    broken proof does not hold up work on the rest. A theorem is listed only once all that it uses
    is, and the tests replay the whole library from the axioms.
    """

    def __init__(self, seconds: float, again: frozenset[str] = frozenset()) -> None:
        self.seconds, self.again = seconds, again
        self.library = Library()
        self.settings: dict[str, SettingBlock] = {}
        self.stand_ins: dict[Theorem, str] = {}
        self.digests: dict[str, str] = {}  # of each statement so far
        self.cited: dict[str, list[str]] = {}  # for each listed theorem, its citations
        self.proved: list[str] = []
        self.failures: list[str] = []

    def run(self) -> None:
        files = manifest.source_files()
        for path in sorted(manifest.PROOFS.rglob("*.proof")):
            if (file := path.relative_to(manifest.PROOFS).as_posix()) not in files:
                self.failures.append(f"{file} is not listed in order.txt")
        for file in files:
            self._file(file)
        if not self.failures:
            self._remove_leftovers(files)

    def _file(self, file: str) -> None:
        rows = []
        text = (manifest.PROOFS / file).read_text(encoding="utf-8")
        for script in read_blocks(text, self.settings, shipped=True):
            if isinstance(script, Result):
                self._fail(file, script)
            elif isinstance(script, SettingBlock):
                rows.append(bundles.compact({"kernel": VERSION, **script.to_json()}) + "\n")
            elif script.name in self.digests:
                self.failures.append(f"{file}:{script.line} the name {script.name} is taken")
            elif row := self._theorem(file, script):
                rows.append(bundles.compact(row) + "\n")
        _write_if_changed(manifest.statements_of(file), "".join(rows))

    def _theorem(self, file: str, script: Script) -> dict[str, Any] | None:
        name, statement = script.name, script.statement.term
        terms = _term_rows(statement)
        source = _digest([VERSION, terms, script.text.split()])
        body = self._stored(file, name, source) or self._prove(file, script, source)
        stand_in = kernel.cite(statement, name, "an earlier theorem of the library")
        self.library = self.library.extended(name, script.tags, stand_in)
        self.stand_ins[stand_in] = name
        self.digests[name] = _digest(terms)
        if body is None:
            return None
        used = bundles.lemmas_used(body)
        cited = sorted({c for lemma in used for c in self.cited.get(lemma, [])})
        body["cited"] = cited if script.source is None else [name]
        body["verdict"] = Verdict.PROVED if script.source is None else Verdict.CITED
        _write_if_changed(bundles.derivation_of(name), bundles.as_text(body))
        if not self.cited.keys() >= set(used):
            return None
        self.cited[name] = body["cited"]
        row = {"name": name, "kernel": VERSION, "source": script.source, "cited": body["cited"]}
        for record in script.records:
            row[type(record).__name__] = records.listed(record)
        return {**row, **script.tags.to_json(), "terms": terms}

    def _built_from(self, source: str, body: Mapping[str, Any]) -> str:
        return _digest([source, [self.digests.get(name) for name in bundles.lemmas_used(body)]])

    def _stored(self, file: str, name: str, source: str) -> dict[str, Any] | None:
        if not self.again.isdisjoint({name, file, "all"}):
            return None
        try:
            body: dict[str, Any] = json.loads(bundles.derivation_of(name).read_bytes())
        except (OSError, ValueError):  # it is new, or a merge has left conflict marks in it
            return None
        return body if body.get("built_from") == self._built_from(source, body) else None

    def _prove(self, file: str, script: Script, source: str) -> dict[str, Any] | None:
        restart_names()  # so that no derivation reaches into the middle of another
        with library_lemmas.using(self.library):
            result, _, proof = check_script(script, Watch(self.seconds), {})
        if proof is None:
            self._fail(file, result)
            return None
        self.proved.append(script.name)
        body = writer.certificate(proof, self.stand_ins)
        return {"built_from": self._built_from(source, body), **body}

    def _fail(self, file: str, result: Result) -> None:
        self.failures.append(
            f"{file}:{result.line} {result.name} {result.verdict}: {result.reason}"
        )
        for step in result.steps:
            if step.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL):
                self.failures.append(f"  line {step.line}, step {step.name}: {step.reason}")

    def _remove_leftovers(self, files: list[str]) -> None:
        wanted = {*map(manifest.statements_of, files), *map(bundles.derivation_of, self.digests)}
        for folder in ("statements", "derivations"):
            for path in (manifest.PROOFS / "generated" / folder).rglob("*.json*"):
                if path not in wanted:
                    path.unlink()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("again", nargs="*", help="theorems or files to prove anew, or 'all'")
    parser.add_argument("--timeout", type=float, default=20, help="seconds for each step")
    options = parser.parse_args()
    sys.setrecursionlimit(20_000)
    sys.set_int_max_str_digits(0)
    build = Build(options.timeout, frozenset(options.again))
    build.run()
    for failure in build.failures:
        print(failure)
    print(f"{len(build.proved)} proved now; {len(build.cited)} of {len(build.digests)} are listed")
    return 1 if build.failures else 0


if __name__ == "__main__":
    sys.exit(main())
