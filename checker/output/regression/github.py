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
_SHOWN = 10  # GitHub shows so many errors of one step, and so many warnings, and drops the rest


def commands(outcomes: Sequence[Outcome], describe: Callable[[Result], str]) -> Iterator[str]:
    errors = [outcome for outcome in outcomes if outcome.status in ("failed", "unreadable")]
    warnings = [outcome for outcome in outcomes if outcome.status in ("open", "noticed")]
    for level, group in (("error", errors), ("warning", warnings)):
        alone = len(group) if len(group) <= _SHOWN else _SHOWN - 1
        for outcome in group[:alone]:
            kind, _, detail = outcome.headline.partition(": ")
            message = "\n".join([detail, *outcome.edit, describe(outcome.result)])
            yield _command(level, _place(outcome.result), kind, message)
        if rest := group[alone:]:
            title = f"{len(rest)} more {level}s, each of which is in the log"
            yield _command(level, {}, title, "\n".join(map(_in_brief, rest)))


def _command(level: str, place: dict[str, object], title: str, message: str) -> str:
    properties = {**place, "title": f"boundcheck: {title}"}
    listed = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTY)}"
        for key, value in properties.items()
        if value is not None
    )
    return f"::{level} {listed}::{message.strip()[:_LONGEST_MESSAGE].translate(_IN_MESSAGE)}"


def _in_brief(outcome: Outcome) -> str:
    place = _place(outcome.result)
    where = ":".join(str(place[key]) for key in ("file", "line") if place.get(key) is not None)
    return f"{where}  {outcome.headline}"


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
