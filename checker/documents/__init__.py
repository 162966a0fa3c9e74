"""Finding the bounds and the algebraic steps in a paper, and reading the setting around them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.jobs import Job
    from checker.results import Result

__all__ = ["SUFFIXES", "find"]

# What is taken for a document when a folder is walked. A file that is named may have any suffix.
SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".ipynb", ".txt", ".tar.gz", ".tgz")


def find(path: Path, macros: Sequence[Path] = ()) -> list[Job | Result]:
    """The statements of a document in order: a job for each to decide, else why it is not one."""
    from checker.documents.statements import statements_in

    return statements_in(path, macros)
