"""Finding the bounds and the algebraic steps in a paper, and reading the setting around them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.papers.pins import FilePin
    from checker.results import Result
    from checker.workers.jobs import Job

__all__ = ["find", "pins_for"]


def find(
    path: Path, macros: Sequence[Path] = (), pins: Sequence[FilePin] = ()
) -> list[Job | Result]:
    """The statements of a document in order: a job for each to decide, else why it is not one."""
    from checker.papers.statements import statements_in

    return statements_in(path, macros, pins)


def pins_for(
    documents: Sequence[Path], pin_files: Sequence[Path]
) -> tuple[dict[Path, list[FilePin]], list[Result]]:
    """The pins that these files hold for each document, and a result for each faulty line."""
    from checker.papers.pins.pin_files import read_pins, share_out
    from checker.papers.text import read_text

    read = [read_pins(read_text(path), str(path)) for path in dict.fromkeys(pin_files)]
    shares, unplaced = share_out([pin for pins, _ in read for pin in pins], documents)
    return shares, [*(error for _, errors in read for error in errors), *unplaced]
