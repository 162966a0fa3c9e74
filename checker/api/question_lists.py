"""A .jsonl file: one question for `prove` or `claim` on each line."""

from __future__ import annotations

import difflib
import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from checker.api.arguments import loss_range
from checker.api.questions import ClaimedBound, Inequality
from checker.errors import InputError
from checker.results import Result, Verdict, invalid
from checker.workers.jobs import Job

# Each key, with other words that people reach for. A key that is like none of these is ignored.
_KEYS = {
    "goal": (),
    "claim": (),
    "assume": (
        *("assumption", "assuming", "assumed", "given", "hypotheses", "hypothesis", "premise"),
        *("condition", "constraint", "where", "suppose", "precondition", "forall", "if"),
    ),
    "integers": ("int", "integervar", "integervariable", "intvar", "natural"),
    "sequences": ("seq",),
    "vectors": ("vec",),
    "steps": (),
    "expected": ("expect", "expectedverdict", "expectedresult", "expectation", "shouldbe"),
    "stability": ("stable", "stabilitytype"),
    "loss": ("lossrange", "lossbound", "range"),
    "algorithm": ("algo", "alg"),
    "setting": (),
}


def questions_in(text: str, file: str, libraries: tuple[str, ...]) -> Iterator[Job | Result]:
    for number, line in enumerate(text.split("\n"), 1):
        place: dict[str, Any] = {"file": file, "line": number}
        try:
            if line.strip():
                yield _question(_decoded(line), place, libraries)
        except InputError as error:
            yield invalid(error, line, **place)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON keeps only the last value of a key, so an assumption could be lost."""
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in _KEYS and record.get(key, value) != value:
            remedy = "give it once; several assumptions go in one list"
            raise InputError(f'the key "{key}" is given twice', remedy, column=1)
        record[key] = value
    return record


@functools.lru_cache(maxsize=256)
def _key_meant(key: str) -> str | None:
    """The known key that an unknown one is a slip for."""
    bare = re.sub(r"[\W_]", "", key[:40].lower())
    for known, others in _KEYS.items():
        if {bare, bare.removesuffix("s")} & {known, known.removesuffix("s"), *others}:
            return known
    spellings = {known: known for known in _KEYS} | {"assumptions": "assume"}
    # A key such as claim_id or step_no holds something else.
    typos = [word for word in spellings if abs(len(word) - len(bare)) <= 1]
    close = difflib.get_close_matches(bare, typos, 1, 0.8)
    swapped = [word for word in typos if sorted(word) == sorted(bare)]
    return next((spellings[word] for word in (*close, *swapped)), None)


def _check_keys(record: dict[str, Any]) -> None:
    for key in record:
        if key not in _KEYS and (meant := _key_meant(key)):
            cause = f'the key "{key[:40]}" is not known, and would be ignored'
            remedy = f'write "{meant}"; if it is only a remark, call it "note"'
            raise InputError(cause, remedy, column=1)


def _remedy_for(line: str, message: str) -> str:
    if "escape" in message:
        return "double each single backslash in the line, as in \\\\frac"
    if line.startswith(("#", "//", "```")):
        return 'a list has no comments or fences; put a remark in a key such as "note"'
    if line in ("[", "]", "{", "}") or line.endswith("},"):
        return "write each whole object on one line, with no [ ] around them or commas between"
    if re.search(r",\s*[]}]", line):
        return "leave out the comma before a closing bracket"
    return "write one object on each line, with its keys and texts in double quotes"


def _decoded(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line, parse_constant=str, object_pairs_hook=_object)
    except (ValueError, RecursionError) as error:
        message = getattr(error, "msg", "it is too large")
        remedy = _remedy_for(line.strip(), message)
        column = getattr(error, "colno", 1)
        raise InputError(f"this is not JSON ({message})", remedy, column=column) from None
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
    _check_keys(record)
    if (expected := _text(record, "expected")) is not None:
        expected = expected.strip().lower()
        if expected not in list(Verdict):
            raise InputError(
                f"{expected!r} is not a verdict", f"expect one of {', '.join(Verdict)}", column=1
            )
        place["expected"] = Verdict(expected)
    goal, claim = _text(record, "goal"), _text(record, "claim")
    assume, integers = _texts(record, "assume"), _texts(record, "integers")
    if goal is not None and claim is None:
        steps, sequences = _texts(record, "steps"), _texts(record, "sequences")
        vectors = _texts(record, "vectors")
        return Inequality(goal, assume, integers, steps, sequences, vectors, place=place)
    if goal is not None or claim is None:
        raise InputError(
            'a line needs either "goal" or "claim"', "give exactly one of them", column=1
        )
    setting = (
        _text(record, "stability") or "replace",
        None if record.get("loss") is None else loss_range('"loss"', record["loss"]),
        _text(record, "algorithm"),
        _text(record, "setting"),
    )
    return ClaimedBound(claim, assume, integers, *setting, libraries, place=place)
