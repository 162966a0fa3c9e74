"""The job of writing a Coq file. It runs in a worker, where terms may be deep and numbers long."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError
from checker.results import Result, Verdict
from checker.workers.jobs import Watch
from checker.workers.pool import run_job

_SECONDS = 600


def check_name(target: Path) -> None:
    if not re.fullmatch(r"[^\W\d]\w*\.v", target.name):
        raise InputError(
            f"Coq does not accept a file called {target.name}",
            "use only letters, digits and _ in its name, begin with a letter, and end with .v",
        )


def is_proof(result: Result) -> bool:
    return result._certificate is not None and "proof" in result._certificate


@dataclass(frozen=True)
class CoqFile:
    """Its one result carries the text as its only note."""

    results: tuple[Result, ...]

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.certificates import bundles
        from checker.output.coq.document import CoqEntry, coq_file

        entries = [
            CoqEntry(
                str(result.name or result.id or (f"line {result.line}" if result.line else "")),
                result.verdict,
                result.read_as,
                result._certificate if is_proof(result) else None,
                result._definitions,
            )
            for result in self.results
            if result.verdict != Verdict.SKIPPED
        ]
        with watch.stage("Coq"):
            document = bundles.certificate_of(list(filter(is_proof, self.results))) or {}
            text = coq_file(entries, document["lemmas"])
        yield Result(verdict=Verdict.SKIPPED, read_as="", notes=(text,))

    def unfinished(self, reason: str) -> Result:
        return Result(verdict=Verdict.UNDECIDED, read_as="", reason=reason)


def coq_text(results: Sequence[Result]) -> str | None:
    """None if no result is a proof: a file that Coq accepts would seem to show something."""
    if not any(map(is_proof, results)):
        return None
    (written,) = run_job(CoqFile(tuple(results)), Watch(_SECONDS))
    if written.reason:
        raise InputError(
            f"the Coq file could not be made: {written.reason}", "certify fewer results"
        )
    return written.notes[0]
