"""The `check` and `replay` commands."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from checker import api, limits
from checker.api.session import Progress
from checker.cli import options, output
from checker.results import Result, exit_code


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
    library: options.Library = None,
    jobs: Annotated[int, Option(metavar="N", help="Worker processes; 0 is one for each core.")] = 0,
    timeout: options.Timeout = limits.DEFAULT_SECONDS,
    certificate: options.Certificate = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Check .proof derivations, documents, and .jsonl lists of statements."""
    with _reporter(as_json, verbose) as report:
        results = api.check_reporting(
            report, paths, macros or (), library or (), timeout, jobs, None, certificate or ()
        )
    if not as_json:
        typer.echo(output.summary(results, verbose))
    raise typer.Exit(exit_code(results))


def replay(
    certificate: Annotated[Path, Argument(metavar="CERTIFICATE", help="A .json certificate.")],
    timeout: options.Timeout = 300,
    as_json: options.Json = False,
) -> None:
    """Derive a certificate's statements again, with no search."""
    results = api.replay(certificate, timeout=timeout)
    output.show(results, as_json)
    raise typer.Exit(exit_code(results))
