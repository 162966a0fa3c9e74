"""A digest of each statement as its author wrote it, which no new release can change."""

from __future__ import annotations

import functools
import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from checker import limits
from checker.errors import InputError
from checker.papers.sources.archives import Archive
from checker.papers.text import read_text
from checker.results import Result

_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|#.*')
_PROOF_BEGINS = re.compile(r"(?m)(?:^|(?<=\s))proof(?=\s+(?:step|let|qed)\b)")


def with_digests(results: Sequence[Result]) -> list[Result]:
    archive = functools.lru_cache(maxsize=1)(Archive)

    @functools.lru_cache(maxsize=32)
    def lines_of(file: str) -> list[str]:
        holder = next(path for path in (Path(file), *Path(file).parents) if os.path.exists(path))
        try:
            if holder == Path(file):
                return read_text(holder, limits.NOTEBOOK_BYTES).split("\n")
            member = archive(holder).open(Path(file).relative_to(holder).as_posix(), "")
        except InputError:
            return []
        return member.text.split("\n") if member else []

    @functools.cache
    def digest(file: str, first: int, last: int) -> str:
        text = "\n".join(lines_of(file)[first - 1 : last])
        if file.lower().endswith(".proof"):
            text = _PROOF_BEGINS.split(_STRING_OR_COMMENT.sub("", text))[0]
        words = " ".join(text.split())
        return hashlib.sha256(words.encode()).hexdigest()[:12] if words else ""

    return [
        replace(r, _written=digest(r.file, r.line, r.end_line or r.line))
        if r.file and r.line
        else r
        for r in results
    ]
