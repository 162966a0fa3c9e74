"""The commands that take their question from the command line."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from checker import limits
from checker.api import functions
from checker.cli import check_command, options, output
from checker.results import Result, exit_code

app = typer.Typer(
    help="Check generalization bounds from algorithmic stability.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(check_command.check)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"boundcheck {version('boundcheck')}")
        raise typer.Exit()


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def _finish(result: Result, as_json: bool, verbose: bool) -> None:
    output.show([result], as_json, verbose)
    raise typer.Exit(result.exit_code)


@app.command()
def claim(
    statement: Annotated[
        str, Argument(help="A bound in R, Rhat, G and the symbols of the setting.")
    ],
    assume: options.Assume = None,
    integer: options.Integer = None,
    stability: options.Stability = "replace",
    loss: options.Loss = None,
    algorithm: options.Algorithm = None,
    setting: options.Setting = None,
    library: options.Library = None,
    timeout: options.Timeout = limits.DEFAULT_SECONDS,
    certificate: options.Certificate = None,
    solver_free: options.SolverFree = False,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Decide a claimed bound on the generalization gap."""
    result = functions.claim(
        statement,
        assume=assume or (),
        integer=integer or (),
        stability=stability,
        loss=loss,
        algorithm=algorithm,
        setting=setting,
        library=library or (),
        timeout=timeout,
        certificate=certificate or (),
        solver_free=solver_free,
    )
    _finish(result, as_json, verbose)


@app.command()
def prove(
    statement: Annotated[str, Argument(help="An inequality, in plain text or LaTeX.")],
    assume: options.Assume = None,
    integer: options.Integer = None,
    step: Annotated[
        list[str] | None,
        Option(metavar="FORMULA", help="A step to prove first and then use. Repeatable."),
    ] = None,
    sequence: Annotated[
        list[str] | None, Option(metavar="NAME", help="Any real sequence, a(t). Repeatable.")
    ] = None,
    vector: Annotated[
        list[str] | None, Option(metavar="NAME", help="A vector of any dimension. Repeatable.")
    ] = None,
    timeout: options.Timeout = limits.DEFAULT_SECONDS,
    certificate: options.Certificate = None,
    solver_free: options.SolverFree = False,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Decide an inequality between real expressions."""
    result = functions.prove(
        statement,
        assume=assume or (),
        integer=integer or (),
        step=step or (),
        sequence=sequence or (),
        vector=vector or (),
        timeout=timeout,
        certificate=certificate or (),
        solver_free=solver_free,
    )
    _finish(result, as_json, verbose)


def _number(meaning: str) -> typer.models.OptionInfo:
    info: typer.models.OptionInfo = Option(metavar="NUMBER", help=meaning)
    return info


@app.command()
def bound(
    n: Annotated[str | None, Option("--n", metavar="NUMBER", help="The sample size.")] = None,
    beta: Annotated[str | None, _number("The stability. It may mention n.")] = None,
    delta: Annotated[str | None, _number("The probability of failure.")] = None,
    gap: Annotated[str | None, _number("The gap to reach.")] = None,
    train_risk: Annotated[str | None, _number("The training risk, to bound the risk.")] = None,
    loss: options.Loss = None,
    stability: options.Stability = "replace",
    assume: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A symbol's value. Repeatable.")
    ] = None,
    algorithm: options.Algorithm = None,
    setting: options.Setting = None,
    two_sided: Annotated[bool, Option("--two-sided", help="Bound abs(G).")] = False,
    theorem: Annotated[
        str | None, Option(metavar="NAME", help="Use this one, not the tightest.")
    ] = None,
    digits: Annotated[int, Option(metavar="N", help="Significant digits.")] = 6,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the bounds against n: .png, .svg or .pdf.")
    ] = None,
    library: options.Library = None,
    timeout: options.Timeout = limits.DEFAULT_SECONDS,
    certificate: options.Certificate = None,
    solver_free: options.SolverFree = False,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Given three of --n, --beta, --delta and --gap, certify the fourth."""
    result = functions.bound(
        n=n,
        beta=beta,
        delta=delta,
        gap=gap,
        train_risk=train_risk,
        loss=loss,
        stability=stability,
        assume=assume or (),
        algorithm=algorithm,
        setting=setting,
        two_sided=two_sided,
        theorem=theorem,
        digits=digits,
        plot=plot,
        library=library or (),
        timeout=timeout,
        certificate=certificate or (),
        solver_free=solver_free,
    )
    _finish(result, as_json, verbose)


app.command()(check_command.replay)


@app.command()
def library(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="One to show alone.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the theorems that ship, the settings with their symbols, and the axioms."""
    results = functions.library(name)
    output.show(results, as_json)
    raise typer.Exit(0 if all(result.kind for result in results) else exit_code(results))
