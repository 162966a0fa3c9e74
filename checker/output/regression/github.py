"""Outcomes as GitHub's workflow commands, which put each message beside its line of the diff."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from checker.output.regression.outcomes import Outcome, first_broken_step
from checker.results import Result

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_LONGEST_MESSAGE = 4000  # GitHub cuts a message off a little later


def commands(outcomes: Sequence[Outcome], describe: Callable[[Result], str]) -> Iterator[str]:
    for outcome in outcomes:
        if outcome.breaks_build:
            result, status, headline = outcome
            kind, _, detail = headline.partition(": ")
            properties = {**_place(result), "title": f"boundcheck: {kind}"}
            listed = ",".join(
                f"{key}={str(value).translate(_IN_PROPERTY)}"
                for key, value in properties.items()
                if value is not None
            )
            message = f"{detail}\n{describe(result)}".strip()[:_LONGEST_MESSAGE]
            level = "warning" if status == "open" else "error"
            yield f"::{level} {listed}::{message.translate(_IN_MESSAGE)}"


def _place(result: Result) -> dict[str, object]:
    if result.file is None:
        return {}
    path = Path(os.path.abspath(result.file))
    top = os.path.abspath(os.environ.get("GITHUB_WORKSPACE", "."))  # GitHub counts paths from here
    file = (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()
    step = first_broken_step(result)
    if step is not None and step.line is not None:
        return {"file": file, "line": step.line}
    return {"file": file, "line": result.line, "endLine": result.end_line, "col": result.column}
