"""Finding the bounds and the algebraic steps in a paper, and reading the setting around them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.results import Result
    from checker.workers.jobs import Job

__all__ = ["find"]


def find(path: Path, macros: Sequence[Path] = ()) -> list[Job | Result]:
    """The statements of a document in order: a job for each to decide, else why it is not one."""
    from checker.papers.statements import statements_in

    return statements_in(path, macros)
