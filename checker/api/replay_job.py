"""The job of replaying a certificate."""

from __future__ import annotations

import importlib.util
import json
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from checker import limits
from checker.certificates.coverage import Coverage
from checker.errors import InputError
from checker.files import write_atomically
from checker.results import Result, Verdict, invalid, result_of
from checker.trusted.kernel.smtlib import Problem
from checker.trusted.kernel.solvers import Answer, Effort, Method, ask_z3
from checker.trusted.replay import Rejected, Unanswered, check_format, replay_lemmas, replay_one
from checker.trusted.terms import show
from checker.trusted.verdicts import Evidence, judge, proof_in
from checker.workers import clock
from checker.workers.jobs import Watch

NO_SOLVER = "none"
_REMEDY = "write the certificate again with --certificate"
_RESTING = (
    "{} of its steps rest on z3, having no explicit proof; "
    "write the certificate with --solver-free, or replay it with a solver"
)


def _ask_cvc5(problem: Problem, method: Method, effort: Effort) -> Answer:
    """Its own limit reads the wall clock, so on a busy machine it is asked again, for longer."""
    wall_seconds = effort.seconds
    while True:
        processor, wall = time.process_time(), time.monotonic()
        answer = _ask_cvc5_once(problem, wall_seconds)
        was_stopped = answer.status == "unknown" and time.monotonic() - wall >= wall_seconds
        if not was_stopped or time.process_time() - processor >= 0.9 * effort.seconds:
            return answer
        wall_seconds *= 2


def _ask_cvc5_once(problem: Problem, wall_seconds: float) -> Answer:
    import cvc5

    options = {"tlimit-per": str(math.ceil(1000 * wall_seconds))}
    if problem.logic == "QF_NRA":  # its default linearises first, and then stalls on Taylor bounds
        options |= {"nl-ext": "none", "nl-cov": "true"}
    solver = cvc5.Solver(cvc5.TermManager())
    for name, value in options.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, _script(problem), "obligation")
    said = ""
    try:
        while not (command := parser.nextCommand()).isNull():
            said += command.invoke(solver, parser.getSymbolManager())
    except RuntimeError:  # how it says that a problem is beyond it
        said = ""
    return Answer(said.strip() if said.strip() in ("sat", "unsat") else "unknown", {})


_SOLVERS = {"z3": ask_z3, "cvc5": _ask_cvc5}


class _Examiner:
    """Puts each obligation to one solver, counts them, and writes them out if there is a folder."""

    def __init__(self, solver: str, folder: str | None) -> None:
        self._solver, self._folder = solver, folder
        self.asked = 0
        self.last_status = "unsat"

    def __call__(self, problem: Problem, method: Method, effort: Effort) -> Answer:
        self.asked += 1
        if self._folder is not None:  # first, so that one which gets no answer can be studied
            write_atomically(Path(self._folder, f"{self.asked:05}.smt2"), _script(problem))
        effort = effort._replace(seconds=max(0.001, min(effort.seconds, clock.remaining())))
        answer = _SOLVERS[self._solver](problem, method, effort)
        self.last_status = answer.status
        return answer


def _script(problem: Problem) -> str:
    return (
        "; An obligation of a boundcheck certificate. It holds if the answer is unsat.\n"
        f"(set-info :smt-lib-version 2.6)\n(set-logic {problem.logic})\n"
        f"{problem.text}\n(check-sat)\n(exit)\n"
    )


def _check_solver(solver: str) -> None:
    if solver not in (*_SOLVERS, NO_SOLVER):
        raise InputError(f"{solver!r} is not a known solver", "choose z3 or cvc5, or none")
    if solver == "cvc5" and importlib.util.find_spec("cvc5") is None:
        raise InputError(
            "cvc5 is not installed", 'in the project\'s folder, run pip install ".[cvc5]"'
        )


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        cause = f"the folder {folder} cannot be made ({error.strerror})"
        raise InputError(cause, "choose another place") from None
    if any(folder.glob("*.smt2")):  # they would pass for this certificate's
        raise InputError(f"{folder} already holds .smt2 files", "name a new or empty folder")


@dataclass(frozen=True)
class Replay:
    content: bytes
    file: str
    solver: str
    smtlib: str | None

    @classmethod
    def of(cls, path: Path, solver: str, smtlib: str | None) -> Replay:
        _check_solver(solver)
        if solver == NO_SOLVER and smtlib is not None:
            raise InputError(
                "no obligation is put to a solver", "leave out --smtlib or --solver none"
            )
        try:
            if path.stat().st_size > limits.CERTIFICATE_BYTES:
                raise InputError(
                    f"{path} is over {limits.CERTIFICATE_BYTES >> 20} MB",
                    "certify fewer results at once",
                )
            content = path.read_bytes()
        except OSError as error:
            raise InputError(
                f"{path} cannot be read ({error.strerror})", "check the path"
            ) from None
        if smtlib is not None:
            _make_folder(Path(smtlib))
        return cls(content, str(path), solver, smtlib)

    @property
    def asks_z3(self) -> bool:
        return self.solver == "z3"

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
            yield from self._results(document, watch)
        except InputError as error:
            yield invalid(error, file=self.file)

    def _results(self, document: Any, watch: Watch) -> Iterator[Result]:
        examiner = _Examiner(self.solver, self.smtlib)
        solver = None if self.solver == NO_SOLVER else examiner
        try:
            check_format(document)
            with watch.stage("lemmas"):
                coverage = None if solver else Coverage(document)
                lemmas = replay_lemmas(coverage.covered if coverage else document, solver)
            bodies = document.get("results", [document])
            if not isinstance(bodies, list) or not bodies:
                raise Rejected("results: it holds none")
            if "results" in document and (
                stray := document.keys() - {"format", "results", "lemmas"}
            ):
                raise Rejected(f"{min(stray)}: a list of results has no such part")
        except (Rejected, Unanswered, clock.OutOfTime) as error:
            yield self._refused(error, examiner)
            return
        in_lemmas = examiner.asked
        for number, body in enumerate(bodies):
            before, examiner.last_status = examiner.asked, "unsat"
            try:
                with watch.stage(f"result {number}"):
                    resting = coverage.steps_on_z3(body) if coverage else 0
                    if resting:
                        result = self.unfinished(_RESTING.format(resting))
                    else:
                        result = _derived(replay_one(body, lemmas, solver))
                tally = self._tally(examiner.asked - before, in_lemmas)
                result = replace(result, notes=(*result.notes, *tally))
            except (Rejected, Unanswered, clock.OutOfTime) as error:
                place = f"result {number}, " if "results" in document else ""
                result = self._refused(error, examiner, place)
            yield replace(result, file=self.file, name=_label(body))

    def _tally(self, own: int, in_lemmas: int) -> Iterator[str]:
        counts = f"{own} of its own, and {in_lemmas} of the certificate's lemmas"
        if self.solver == "cvc5":
            confirmed = f"{self.solver} confirmed every obligation in place of z3: {counts}"
            yield confirmed if own + in_lemmas else f"it holds no obligation for {self.solver}"
        if self.smtlib is not None:
            yield f"obligations written to {self.smtlib}: {counts}"

    def _refused(self, error: BaseException, examiner: _Examiner, place: str = "") -> Result:
        cause = f"{place}{error}"
        if examiner.last_status != "unsat":
            cause += (
                f" ({self.solver} answered {examiner.last_status} to obligation {examiner.asked})"
            )
        if isinstance(error, Rejected):
            return invalid(InputError(f"rejected at {cause}", _REMEDY), file=self.file)
        return self.unfinished(f"{self.solver} did not confirm it: {cause}")

    def unfinished(self, reason: str) -> Result:
        return Result(verdict=Verdict.UNDECIDED, read_as="", file=self.file, reason=reason)


def _label(body: Any) -> str | None:
    name = body.get("name") if isinstance(body, dict) else None
    return name if isinstance(name, str) and name.isidentifier() else None


def _derived(evidence: Evidence) -> Result:
    """What was really derived, printed from the terms."""
    proof = proof_in(evidence)
    citations = sorted(proof.citations, key=lambda citation: citation.name) if proof else []
    return result_of(
        judge(evidence),
        notes=tuple(f"it takes on citation: {show(citation.statement)}" for citation in citations),
    )
