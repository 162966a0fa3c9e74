"""The files that make up a document: one folder, or one archive, and nothing outside it."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from checker.files import note_read
from checker.papers.text import read_text

LATEX_SUFFIXES = (".tex", ".ltx")
# With these, a submission to arXiv says which of its files are compiled.
MANIFESTS = ("00README.json", "00README.XXX")


class Source(NamedTuple):
    name: str  # as results show it
    text: str
    lines: Sequence[int] = ()  # the file's line for each line of the text, if they differ


class Outside(Exception):
    """A document asked for a file that is not in its folder or archive."""


class Files(Protocol):
    def open(self, name: str, beside: str) -> Source | None:
        """The file of this name, at the top or else beside the file that asks for it."""
        ...


class Folder(NamedTuple):
    root: Path

    def open(self, name: str, beside: str) -> Source | None:
        top = self.root.resolve()
        for folder in (self.root, Path(beside).parent):
            try:
                path = _in_any_case(folder, name)
                if not path.resolve().is_relative_to(top):
                    note_read(path)  # it is a part of the paper, so no output may replace it
                    raise Outside
                if path.is_file():
                    return Source(posixpath.normpath(path), read_text(path))
            except (OSError, RuntimeError):  # a name too long, or a loop of links
                return None
        return None


def _in_any_case(folder: Path, name: str) -> Path:
    """A paper that was written on Windows or macOS may say `intro` for `Intro.TEX`."""
    path = folder
    for part in Path(name).parts:
        if not (path / part).exists() and path.is_dir():
            alike = (entry for entry in sorted(os.listdir(path)) if entry.lower() == part.lower())
            part = next(alike, part)
        path /= part
    return path
