"""A .jsonl file: one question for `prove` or `claim` on each line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from checker.api.questions import ClaimedBound, Inequality
from checker.errors import InputError
from checker.results import Result, Verdict, invalid
from checker.workers.jobs import Job


def questions_in(text: str, file: str, libraries: tuple[str, ...]) -> Iterator[Job | Result]:
    for number, line in enumerate(text.split("\n"), 1):
        place: dict[str, Any] = {"file": file, "line": number}
        try:
            if line.strip():
                yield _question(_decoded(line), place, libraries)
        except InputError as error:
            yield invalid(error, line, **place)


def _decoded(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line, parse_constant=str)
    except (ValueError, RecursionError) as error:
        cause = f"this is not JSON ({getattr(error, 'msg', 'it is too large')})"
        raise InputError(
            cause, "write one object on each line", column=getattr(error, "colno", 1)
        ) from None
    if not isinstance(record, dict):
        raise InputError(
            "this is not a JSON object", 'write one such as {"goal": "1 <= 2"}', column=1
        )
    return record


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...]:
    value = record.get(key) or []
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise InputError(f'"{key}" is not a list of strings', "put each in double quotes", column=1)
    return tuple(items)


def _text(record: dict[str, Any], key: str) -> str | None:
    value = record.get(key)
    if value is not None and not isinstance(value, str):
        raise InputError(f'"{key}" is not a string', "put it in double quotes", column=1)
    return value


def _question(record: dict[str, Any], place: dict[str, Any], libraries: tuple[str, ...]) -> Job:
    place["id"] = record.get("id")
    if (expected := _text(record, "expected")) is not None:
        if expected not in list(Verdict):
            raise InputError(
                f"{expected!r} is not a verdict", f"expect one of {', '.join(Verdict)}", column=1
            )
        place["expected"] = Verdict(expected)
    goal, claim = _text(record, "goal"), _text(record, "claim")
    assume, integers = _texts(record, "assume"), _texts(record, "integers")
    if goal is not None and claim is None:
        return Inequality(goal, assume, integers, _texts(record, "steps"), place=place)
    if goal is not None or claim is None:
        raise InputError(
            'a line needs either "goal" or "claim"', "give exactly one of them", column=1
        )
    setting = (
        _text(record, "stability") or "replace",
        _text(record, "loss"),
        _text(record, "algorithm"),
    )
    return ClaimedBound(claim, assume, integers, *setting, libraries, place=place)
