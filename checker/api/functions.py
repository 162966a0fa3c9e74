"""The public functions, one for each command. docs/python.md is their manual."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

from checker import limits
from checker.api import folder_walk, inputs, questions, session
from checker.api.arguments import checked, loss_range
from checker.api.session import FilePath, Paths, Progress, Texts, as_paths, as_texts
from checker.errors import InputError
from checker.files import check_writable, note_read
from checker.results import Result, invalid
from checker.workers.jobs import Job

Number: TypeAlias = str | int | float | Fraction | Decimal
Range: TypeAlias = str | Sequence[Number]


def _range(loss: Range | None) -> str | None:
    return None if loss is None else loss_range("loss", loss)


@checked
def prove(
    statement: str,
    *,
    assume: Texts = (),
    integer: Texts = (),
    step: Texts = (),
    sequence: Texts = (),
    vector: Texts = (),
    timeout: float = limits.DEFAULT_SECONDS,
    certificate: Paths = (),
    solver_free: bool = False,
) -> Result:
    """Decide an inequality between real expressions. Each `step` is proved first, and then used."""
    texts = map(as_texts, (assume, integer, step, sequence, vector))
    question = questions.Inequality(statement, *texts)
    return session.run_one(lambda: question, timeout, certificate, solver_free)


@checked
def claim(
    statement: str,
    *,
    assume: Texts = (),
    integer: Texts = (),
    stability: str = "replace",
    loss: Range | None = None,
    algorithm: str | None = None,
    setting: str | None = None,
    library: Paths = (),
    timeout: float = limits.DEFAULT_SECONDS,
    certificate: Paths = (),
    solver_free: bool = False,
) -> Result:
    """Decide a claimed bound in a `setting` or for an `algorithm`. The default is stability."""
    own = as_paths(library)

    def plan() -> Job:
        texts = statement, as_texts(assume), as_texts(integer)
        return questions.ClaimedBound(
            *texts, stability, _range(loss), algorithm, setting, session.library_texts(own)
        )

    return session.run_one(plan, timeout, as_paths(certificate), solver_free)


@checked
def bound(
    *,
    n: Number | None = None,
    beta: Number | None = None,
    delta: Number | None = None,
    gap: Number | None = None,
    train_risk: Number | None = None,
    loss: Range | None = None,
    stability: str = "replace",
    assume: Texts = (),
    algorithm: str | None = None,
    setting: str | None = None,
    two_sided: bool = False,
    theorem: str | None = None,
    digits: int = 6,
    plot: FilePath | None = None,
    library: Paths = (),
    timeout: float = limits.DEFAULT_SECONDS,
    certificate: Paths = (),
    solver_free: bool = False,
) -> Result:
    """Given three of n, beta, delta and gap, certify the fourth, rounded to the safe side.

    A float stands for the decimal that it prints as, so 0.05 is exactly 1/20. `assume` gives values
    to the other symbols of a setting or an algorithm.
    """
    values = {"n": n, "beta": beta, "delta": delta, "gap": gap, "train_risk": train_risk}
    given = {name: str(value) for name, value in values.items() if value is not None}
    own = as_paths(library)

    def plan() -> Job:
        if plot is not None:
            from checker.output.reports import plots

            plots.require_matplotlib()
            check_writable(Path(plot), plots.SUFFIXES)
        text = ", ".join(f"{name} = {value}" for name, value in given.items())
        flags = _range(loss), stability, two_sided, theorem, digits, plot is not None
        where = as_texts(assume), algorithm, setting
        return questions.NumbersQuestion(text, given, *flags, *where, session.library_texts(own))

    result = session.run_one(plan, timeout, as_paths(certificate), solver_free)
    if plot is not None and result._curves:
        from checker.output.reports import plots

        try:
            plots.draw(result, Path(plot))
        except InputError as error:
            return replace(invalid(error), read_as=result.read_as)
    elif plot is not None and os.path.isfile(plot):
        note = f"no plot was drawn, so {plot} is from an earlier run"
        return replace(result, notes=(*result.notes, note))
    return result


@checked
def check(
    paths: Paths,
    *,
    macros: Paths = (),
    pins: Paths = (),
    library: Paths = (),
    timeout: float = limits.DEFAULT_SECONDS,
    jobs: int = 1,
    executor: Executor | None = None,
    certificate: Paths = (),
    solver_free: bool = False,
) -> list[Result]:
    """Check derivations, documents and lists of statements. The order of results never varies."""
    return check_reporting(
        None, paths, macros, pins, library, timeout, jobs, executor, certificate, solver_free
    )


def check_reporting(
    progress: Progress | None,
    paths: Paths,
    macros: Paths,
    pins: Paths,
    library: Paths,
    timeout: float,
    jobs: int,
    executor: Executor | None,
    certificate: Paths,
    solver_free: bool = False,
) -> list[Result]:
    """`check`, telling `progress` of each result as it comes."""
    named, macro_files, own = as_paths(paths), as_paths(macros), as_paths(library)
    shared = inputs.SharedParts()

    def plan() -> Sequence[Job | Result]:
        note_read(*macro_files)  # even if no document needs them
        files, texts = folder_walk.files_in(named), session.library_texts(own)
        return shared.joined(inputs.all_jobs(files, macro_files, as_paths(pins), texts))

    return session.run(
        plan,
        timeout,
        certificate,
        jobs=jobs,
        executor=executor,
        progress=progress,
        keep=shared.is_new,
        solver_free=solver_free,
    )


@checked
def replay(
    certificate: FilePath,
    *,
    solver: str = "z3",
    smtlib: FilePath | None = None,
    timeout: float = 300,
) -> list[Result]:
    """Derive a JSON certificate's statements again, with the trusted modules and no search."""
    from checker.api.replay_job import Replay

    folder = None if smtlib is None else str(Path(smtlib).resolve())
    return session.run(lambda: [Replay.of(Path(certificate), solver, folder)], timeout)


@checked
def library(name: str | None = None) -> list[Result]:
    """The theorems that ship, or the one of that name."""
    return session.run(lambda: [questions.Listing(name)], limits.DEFAULT_SECONDS)
