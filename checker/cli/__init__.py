"""The boundcheck command: arguments in, text out."""

from __future__ import annotations

import io
import itertools
import os
import re
import signal
import sys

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


def main() -> None:
    from checker.workers.pool import start_a_worker

    try:
        start_a_worker()  # it loads the solver while this process loads the rest
        from checker.cli.commands import app

        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        app(_with_formulas_last(sys.argv[1:]), prog_name="boundcheck")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
