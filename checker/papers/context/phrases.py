"""The tables of phrases.toml, compiled."""

from __future__ import annotations

import functools
import re
import tomllib
from importlib import resources

_TABLES = tomllib.loads(resources.files(__package__).joinpath("phrases.toml").read_text("utf-8"))
SPELLINGS: dict[str, list[str]] = _TABLES["spellings"]
SETTINGS: dict[str, str] = _TABLES["settings"]


def source(name: str) -> str:
    either = "|".join(f"(?:{pattern})" for pattern in _TABLES["phrases"][name])
    return re.sub(r"(?<!\?P)<(\w+)>", lambda inner: f"(?:{source(inner[1])})", either)


@functools.cache
def phrase(name: str) -> re.Pattern[str]:
    return re.compile(source(name))


@functools.cache
def _at_end(name: str) -> re.Pattern[str]:
    return re.compile(f"(?:{source(name)})[ :]*$")


def says(name: str, words: str) -> bool:
    return phrase(name).search(words) is not None


def ends_with(name: str, words: str) -> bool:
    return _at_end(name).search(words[-80:]) is not None


def last_place(name: str, words: str) -> int:
    """Where the phrase last begins, or -1."""
    return max((match.start() for match in phrase(name).finditer(words)), default=-1)
