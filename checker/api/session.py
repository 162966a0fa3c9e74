"""What the public functions share: checking their arguments, running jobs, saving certificates."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from checker.api import coq_job
from checker.errors import InputError
from checker.files import check_writable, ledger, note_read, write_atomically
from checker.papers.text import read_text
from checker.results import Result, invalid
from checker.workers.jobs import Job, Watch
from checker.workers.pool import run_all

FilePath: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = FilePath | Iterable[FilePath]
Texts: TypeAlias = str | Iterable[str]
Progress: TypeAlias = Callable[
    [Sequence[Result], int, int], None
]  # new results, jobs done, all jobs

CERTIFICATE_SUFFIXES = (".json", ".html", ".md", ".tex", ".v")
_LONGEST = 10**6  # seconds


def as_paths(value: Paths) -> list[Path]:
    return [Path(value)] if isinstance(value, str | os.PathLike) else [Path(item) for item in value]


def as_texts(value: Texts) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def library_texts(files: Paths) -> tuple[str, ...]:
    return tuple(read_text(path) for path in as_paths(files))


def run(
    plan: Callable[[], Sequence[Job | Result]],
    timeout: float,
    certificate: Paths = (),
    *,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
    keep: Callable[[int, Result], bool] = lambda _job, _result: True,
    solver_free: bool = False,
) -> list[Result]:
    """Bad input is a result like any other, so that one place reports it."""
    results: list[Result] = []
    targets: list[Path] = []

    def report(new: Sequence[Result], done: int, total: int) -> None:
        results.extend(new)
        if progress:
            progress(new, done, total)

    try:
        targets = as_paths(certificate)
        if not (math.isfinite(timeout) and 0 < timeout <= _LONGEST):
            raise InputError(
                f"{timeout} is not a time limit", f"give seconds, above 0 and up to {_LONGEST}"
            )
        if jobs < 0:
            raise InputError(
                f"{jobs} is not a number of jobs", "give 1 or more, or 0 for one on each core"
            )
        items = _planned(plan, targets)
        if solver_free or any(map(_is_coq, targets)):
            items = _with_explicit_proofs(items, targets)
        batches = run_all(
            items, Watch(timeout, bool(targets)), jobs or os.cpu_count() or 1, executor
        )
        with closing(batches):
            for job, batch in enumerate(batches):
                report([result for result in batch if keep(job, result)], job + 1, len(items))
        for target in targets:
            _save(results, target)
    except InputError as error:
        report([invalid(error)], 1, 1)
    if results:
        notes = (*results[-1].notes, *uncertified(results, targets))
        results[-1] = replace(results[-1], notes=notes)
    return results


def _is_coq(target: Path) -> bool:
    return target.suffix.lower() == ".v"


def _planned(
    plan: Callable[[], Sequence[Job | Result]], targets: Sequence[Path]
) -> Sequence[Job | Result]:
    """Planning reads every input, so an output that would replace one is refused in time."""
    with ledger() as files:
        for target in targets:
            check_writable(target, CERTIFICATE_SUFFIXES)
            if _is_coq(target):
                coq_job.check_name(target)
        items = plan()
        if files.outputs:
            from checker.trusted.kernel.manifest import PROOFS  # the kernel is slow to load

            note_read(*PROOFS.rglob("*"))  # the workers will read the library
        files.check_outputs()
    return items


def _with_explicit_proofs(
    items: Sequence[Job | Result], targets: Sequence[Path]
) -> list[Job | Result]:
    from checker.api.solver_free import SolverFree

    if not any(target.suffix.lower() in (".json", ".v") for target in targets):
        raise InputError(
            "--solver-free has no certificate to add to", "add --certificate FILE.json"
        )
    return [item if isinstance(item, Result) else SolverFree(item) for item in items]


def uncertified(results: Sequence[Result], targets: Sequence[Path]) -> list[str]:
    """What to say of each JSON or Coq certificate that was asked for and has nothing to hold."""
    lacking = {}
    if not any(result._certificate for result in results):
        lacking[".json"] = "no JSON certificate was written to {}: there is no proof or witness"
    if not any(map(coq_job.is_proof, results)):
        lacking[".v"] = "no Coq file was written to {}: Coq is given only proofs, and there is none"
    stale = "; the file that is there is from an earlier run, and says nothing of this one"
    return [
        lacking[target.suffix.lower()].format(target) + (stale if os.path.isfile(target) else "")
        for target in targets
        if target.suffix.lower() in lacking
    ]


def run_one(
    plan: Callable[[], Job], timeout: float, certificate: Paths, solver_free: bool = False
) -> Result:
    first, *errors = run(lambda: [plan()], timeout, certificate, solver_free=solver_free)
    if errors:
        return replace(
            errors[0], read_as=first.read_as, notes=(f"the statement itself is {first.verdict}",)
        )
    return first


def _save(results: Sequence[Result], target: Path) -> None:
    suffix = target.suffix.lower()
    if suffix == ".v":
        if text := coq_job.coq_text(results):
            write_atomically(target, text)
        return
    if suffix != ".json":
        from checker.output.reports import render

        write_atomically(target, render(results, suffix))
        return
    from checker.certificates.bundles import certificate_text

    if text := certificate_text(results):
        write_atomically(target, text)
