"""Plain text as Markdown that shows it and obeys none of it. The text is on one line."""

from __future__ import annotations

import re

_MARKUP = re.compile(
    r"[\\`*\[\]<>&|$~#@^{}]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is no emphasis
    r"|:(?=\S)|(?<=www)\."  # bare addresses and :emoji:
    r"|^[-+=]|(?<=\d)[.)](?= |$)",  # the start of a list
    re.IGNORECASE,
)


def text(plain: str) -> str:
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", plain.strip())


def code(plain: str) -> str:
    """A code span, between more backticks than it holds in a row."""
    fence = "`" * (1 + max(map(len, re.findall("`+", plain)), default=0))
    padding = " " * ("`" in plain)
    return f"{fence}{padding}{plain.strip() or ' '}{padding}{fence}"
