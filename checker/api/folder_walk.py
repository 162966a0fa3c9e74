"""From the paths that a user names to the files that are checked."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from checker.errors import InputError
from checker.files import note_read
from checker.papers.sources.files import LATEX_SUFFIXES, MANIFESTS
from checker.papers.text import decode, opened

# Folders that programs fill with other people's files, by name or by a file that marks them.
_INSTALLED = ("node_modules", "site-packages", "__pycache__", "__MACOSX")
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
# A data set may have the key "claim" too, but its claims hold no comparison.
_QUESTION = re.compile(r'(?i)"(?:goal|claim)"\s*:\s*"[^"\n]*(?:[<>=≤≥≠⩽⩾\ufffd]|\\(?:[lgn]e|u22))')
_SNIFFED_BYTES = 1 << 20


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each file once, in order, and without those that another of them includes."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in _walk(path) if os.path.isdir(path) else _named(path):
            found.setdefault(os.path.realpath(file), file)
    note_read(*found.values())
    if len(found) < 2:
        return list(found.values())
    from checker.papers.sources import main_files  # slow to load, and one file does not need it

    return main_files.on_disk(list(found.values()))


def _named(path: Path) -> list[Path]:
    """A manifest of arXiv's stands for the LaTeX files that it describes."""
    if path.name in MANIFESTS and os.path.isfile(path):
        return [file for file in _walk(path.parent) if file.suffix.lower() in LATEX_SUFFIXES]
    return [path]


def _walk(top: Path) -> list[Path]:
    from checker.papers.sources import main_files

    files = list(_files_below(top))
    wanted = [file for file in files if _is_wanted(file)]
    note_read(*wanted)
    for manifest in (file for file in files if file.name in MANIFESTS):
        wanted = main_files.as_directed(wanted, manifest)
    return wanted


def _files_below(top: Path) -> Iterator[Path]:
    """A folder that cannot be listed is given as if it were a file, so that it is reported."""
    refusals: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=refusals.append):
        subfolders[:] = sorted(name for name in subfolders if _is_own(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))
    yield from (Path(refusal.filename) for refusal in refusals)


def _is_own(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _INSTALLED:
        return False
    return not any(os.path.exists(folder / mark) for mark in _MARKS_OF_AN_ENVIRONMENT)


def _is_wanted(path: Path) -> bool:
    from checker.papers.sources.documents import is_document

    if path.suffix.lower() == ".jsonl":
        return _holds_questions(path)
    return path.suffix.lower() == ".proof" or os.path.isdir(path) or is_document(path)


def _holds_questions(path: Path) -> bool:
    try:
        with opened(path) as file:
            return bool(_QUESTION.search(decode(file.read(_SNIFFED_BYTES))))
    except InputError:
        return True  # checking it will say what is wrong
