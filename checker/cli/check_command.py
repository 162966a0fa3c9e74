"""The `check` and `replay` commands."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from checker import limits
from checker.api import functions
from checker.api.session import Progress, uncertified
from checker.cli import options, output
from checker.errors import InputError
from checker.files import ledger
from checker.results import Result, exit_code, invalid


def described(result: Result) -> str:
    """What the terminal shows, without its colours."""
    return re.sub(r"\x1b\[\d+m", "", "\n".join(output.lines(result, verbose=False)))


@contextmanager
def _reporter(as_json: bool, verbose: bool) -> Iterator[Progress]:
    """Prints results as they come, above a progress bar if there is a terminal for one."""
    if not sys.stderr.isatty():
        yield lambda results, _done, _total: output.show(results, as_json, verbose)
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)

        def report(results: Sequence[Result], done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if as_json or verbose or any(result.verdict != "skipped" for result in results):
                bar.stop()
                output.show(results, as_json, verbose)
                bar.start()

        yield report


def check(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files or folders.")],
    macros: Annotated[
        list[Path] | None, Option(metavar="FILE", help="LaTeX macros. Repeatable.")
    ] = None,
    pins: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Pins for a document that you cannot edit. Repeatable."),
    ] = None,
    library: options.Library = None,
    jobs: Annotated[int, Option(metavar="N", help="Worker processes; 0 is one for each core.")] = 0,
    timeout: options.Timeout = limits.DEFAULT_SECONDS,
    certificate: options.Certificate = None,
    solver_free: options.SolverFree = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    github: Annotated[bool, Option("--github", help="Print GitHub annotations.")] = False,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Fail only on what is worse than in this file.")
    ] = None,
    update_baseline: Annotated[
        bool, Option("--update-baseline", help="Record this run's verdicts in that file.")
    ] = False,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Check .proof derivations, documents, and .jsonl lists of statements."""
    macros, library, certificate = macros or [], library or [], certificate or []

    def run() -> list[Result]:
        with _reporter(as_json, verbose) as report:
            results = functions.check_reporting(
                report,
                paths,
                macros,
                pins or [],
                library,
                timeout,
                jobs,
                None,
                certificate,
                solver_free,
            )
        if not as_json:
            typer.echo("\n".join([*output.theorems(results), output.summary(results, verbose)]))
        for note in uncertified(results, certificate):
            typer.echo(output.printable(note), err=True)
        return results

    if not (junit or github or baseline or update_baseline):
        raise typer.Exit(exit_code(run()))
    from checker.api.excerpts import with_digests
    from checker.output.regression.build import BuildOutputs

    build = BuildOutputs(junit, github, baseline, update_baseline, described)
    try:
        with ledger() as files:
            files.inputs.update([*paths, *macros, *library])
            recorded = build.prepare(certificate)
            results = run()
            if any(map(files.is_input, files.outputs)):  # the run has refused, and said why
                raise typer.Exit(2)
        code, lines = build.conclude(with_digests(results) if baseline else results, recorded)
    except InputError as error:
        output.show([invalid(error)], as_json)
        raise typer.Exit(2) from None
    for line in lines:
        typer.echo(output.printable(line), err=as_json)
    raise typer.Exit(code)


def replay(
    certificate: Annotated[Path, Argument(metavar="CERTIFICATE", help="A .json certificate.")],
    solver: Annotated[
        str, Option(metavar="z3|cvc5|none", help="Who answers the arithmetic obligations.")
    ] = "z3",
    smtlib: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write each obligation there as SMT-LIB.")
    ] = None,
    timeout: options.Timeout = 300,
    as_json: options.Json = False,
) -> None:
    """Derive a certificate's statements again, with no search."""
    results = functions.replay(certificate, solver=solver, smtlib=smtlib, timeout=timeout)
    output.show(results, as_json)
    raise typer.Exit(exit_code(results))
