"""The boundcheck command: arguments in, text out."""

from __future__ import annotations

import gc
import io
import itertools
import os
import re
import signal
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

from checker.workers.launch import launch

_NEEDED = {
    **dict.fromkeys(("prove", "check"), ("z3", "checker.syntax")),
    **dict.fromkeys(("claim", "bound"), ("z3", "checker.syntax", "checker.claims.requests")),
}
_FORMULA = re.compile(r"(?!--[a-z][a-z-]*(=|$))-.*[<>=≤≥≠\\]", re.DOTALL)
_TAKES_A_VALUE = re.compile(r"--(?!json$|verbose$)[a-z][a-z-]*")


def _with_formulas_last(arguments: list[str]) -> list[str]:
    """A formula such as "-x <= 1" is not a group of short options, so it goes after "--"."""
    options: list[str] = []
    formulas: list[str] = []
    for before, argument in itertools.pairwise(["", *arguments]):
        is_formula = _FORMULA.match(argument) and not _TAKES_A_VALUE.fullmatch(before)
        (formulas if is_formula else options).append(argument)
    return [*options, "--", *formulas] if formulas and "--" not in options else arguments


def _run() -> None:
    # The worker loads the solver while this process loads the rest.
    process = launch(*_NEEDED.get(next(iter(sys.argv[1:]), ""), ()))
    gc.disable()  # imports make many objects, and no garbage
    from checker.cli.commands import app
    from checker.workers.pool import adopt

    adopt(process)
    gc.freeze()
    gc.enable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        app(_with_formulas_last(sys.argv[1:]), prog_name="boundcheck")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # typer answers it with exit code 1
            raise stop.__context__ from None
        gc.freeze()  # or Python would search all that was loaded for garbage, just to exit
        raise


def _stop(code: int, message: str = "") -> NoReturn:
    with suppress(OSError):
        sys.stderr.write(message)
        sys.stderr.flush()
    # Python flushes both streams as it exits, and a second failure would change the exit code.
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    sys.exit(code)


def main() -> None:
    """Exit code 1 says that a statement is wrong, so no accident may end with it."""
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        _stop(141)
    except OSError as error:
        _stop(2, f"boundcheck: the run could not read or write ({error.strerror or error})\n")
    except Exception:
        _stop(3, f"{traceback.format_exc()}boundcheck: internal error; nothing more was decided\n")
