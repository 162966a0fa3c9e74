"""The boundcheck command: arguments in, text out."""

from __future__ import annotations

import io
import os
import re
import signal
import sys


def _as_operand(argument: str) -> str:
    """A formula such as "-x <= 1" is not a group of short options."""
    return (
        f" {argument}"
        if re.match(r"(?!--[a-z][a-z-]*(=|$))-.*[<>=≤≥≠\\]", argument, re.DOTALL)
        else argument
    )


def main() -> None:
    from checker.running.pool import start_a_worker

    try:
        start_a_worker()  # it loads the solver while this process loads the rest
        from checker.cli.commands import app

        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        app([_as_operand(argument) for argument in sys.argv[1:]], prog_name="boundcheck")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
