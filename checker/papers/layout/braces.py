"""Small operations on LaTeX as text, which leave every offset as it was."""

from __future__ import annotations

import re

from checker import limits

_BRACKET = re.compile(r"\\.|[{}\]]", re.DOTALL)


def group_end(text: str, opening: int) -> int | None:
    """The offset just past the `}` or `]` that closes the group which opens here."""
    depth, closer = 0, "]" if text[opening] == "[" else "}"
    for match in _BRACKET.finditer(text, opening + 1, opening + limits.FORMULA_CHARACTERS):
        if match[0] == closer and not depth:
            return match.end()
        depth += (match[0] == "{") - (match[0] == "}")
    return None


def argument(text: str, position: int, opener: str = "{") -> tuple[str | None, int]:
    """What is inside the group that comes next, if one does, and the offset after it."""
    ahead = text[position : position + 200]
    start = position + len(ahead) - len(ahead.lstrip())
    end = group_end(text, start) if text[start : start + 1] == opener else None
    return (None, position) if end is None else (text[start + 1 : end - 1], end)


def blanked(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with spaces in place of these stretches, which may overlap."""
    parts, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        if start < end:
            parts += [text[position:start], " " * (end - start)]
            position = end
    return "".join([*parts, text[position:]])
