"""Finding the bounds and the algebraic steps in a paper, and reading the setting around them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from checker.errors import InputError

if TYPE_CHECKING:
    from checker.results import Result
    from checker.workers.jobs import Job

__all__ = ["SUFFIXES", "find", "main_files"]

# What is taken for a document when a folder is walked. A file that is named may have any suffix.
SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".ipynb", ".txt", ".tar.gz", ".tgz")


def find(path: Path, macros: Sequence[Path] = ()) -> list[Job | Result]:
    """The statements of a document in order: a job for each to decide, else why it is not one."""
    from checker.papers.statements import statements_in

    return statements_in(path, macros)


def main_files(paths: Sequence[Path]) -> list[Path]:
    """The files of a folder, without the .tex files that are checked as part of another."""
    from checker.papers.sources.files import not_included
    from checker.papers.text import read_text

    texts = {}
    for path in (path for path in paths if path.suffix == ".tex"):
        with suppress(InputError):  # `find` will say what is wrong with it
            texts[path.as_posix()] = read_text(path)
    parts = texts.keys() - not_included(texts)
    return [path for path in paths if path.as_posix() not in parts]
