"""The job of replaying a certificate."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from checker import limits
from checker.certificates import Evidence, proof_in, verdict_of
from checker.certificates.replay import (
    Rejected,
    Unanswered,
    check_format,
    replay_lemmas,
    replay_one,
)
from checker.errors import InputError
from checker.jobs import Watch
from checker.kernel.solvers import Solver, ask_z3
from checker.results import Result, Verdict, invalid
from checker.terms import show

_REMEDY = "write the certificate again with --certificate"


@dataclass(frozen=True)
class Replay:
    content: bytes
    file: str
    solver: str
    smtlib: str | None

    @classmethod
    def of(cls, path: Path, solver: str, smtlib: str | None) -> Replay:
        try:
            if path.stat().st_size > limits.CERTIFICATE_BYTES:
                raise InputError(
                    f"{path} is over {limits.CERTIFICATE_BYTES >> 20} MB",
                    "certify fewer results at once",
                )
            return cls(path.read_bytes(), str(path), solver, smtlib)
        except OSError as error:
            raise InputError(
                f"{path} cannot be read ({error.strerror})", "check the path"
            ) from None

    def run(self, watch: Watch) -> Iterator[Result]:
        try:
            document = json.loads(self.content)
        except (ValueError, RecursionError) as error:
            cause = (
                f"it is cut off, or is not JSON ({getattr(error, 'msg', 'it cannot be decoded')})"
            )
            yield invalid(
                InputError(cause, _REMEDY, getattr(error, "lineno", 1), getattr(error, "colno", 1)),
                file=self.file,
            )
            return
        try:
            check_format(document)
            with watch.stage("lemmas"):
                lemmas = replay_lemmas(document, self._solver())
            bodies = document.get("results", [document])
            if not isinstance(bodies, list) or not bodies:
                raise Rejected("results: it holds none")
        except (Rejected, Unanswered) as error:
            yield self._refused(error)
            return
        for number, body in enumerate(bodies):
            try:
                with watch.stage(f"result {number}"):
                    result = _derived(replay_one(body, lemmas, self._solver()))
            except (Rejected, Unanswered) as error:
                result = self._refused(error, f"result {number}, " if "results" in document else "")
            yield replace(result, file=self.file, name=_label(body))

    def _solver(self) -> Solver:
        return ask_z3

    def _refused(self, error: Exception, place: str = "") -> Result:
        if isinstance(error, Unanswered):
            return self.unfinished(f"{place}{error}")
        return invalid(InputError(f"rejected at {place}{error}", _REMEDY), file=self.file)

    def unfinished(self, reason: str) -> Result:
        return Result(verdict=Verdict.UNDECIDED, read_as="", file=self.file, reason=reason)


def _label(body: Any) -> str | None:
    name = body.get("name") if isinstance(body, dict) else None
    return name if isinstance(name, str) and name.isidentifier() else None


def _derived(evidence: Evidence) -> Result:
    """What was really derived, printed from the terms."""
    claim, proof = getattr(evidence, "claim", None), proof_in(evidence)
    citations = sorted(proof.citations, key=lambda citation: citation.name) if proof else []
    return Result(
        verdict=Verdict(verdict_of(evidence)),
        read_as=str(claim or evidence.statement),
        cited=proof.cited if proof else (),
        notes=tuple(f"it takes on citation: {show(citation.statement)}" for citation in citations),
    )
