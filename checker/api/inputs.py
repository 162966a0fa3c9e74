"""From a file to the jobs that check it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from checker import papers
from checker.api.question_lists import questions_in
from checker.api.questions import ProofFile
from checker.errors import InputError
from checker.papers.text import read_text
from checker.results import Result, invalid
from checker.workers.jobs import Job

if TYPE_CHECKING:
    from checker.papers.pins import FilePin


def all_jobs(
    files: Sequence[Path], macros: Sequence[Path], pins: Sequence[Path], libraries: tuple[str, ...]
) -> list[Job | Result]:
    items: list[Job | Result] = []
    shares: dict[Path, list[FilePin]] = {}
    if pins:
        pin_files = {os.path.realpath(path) for path in pins}
        files = [file for file in files if os.path.realpath(file) not in pin_files]
        documents = [file for file in files if file.suffix.lower() not in (".proof", ".jsonl")]
        shares, errors = papers.pins_for(documents, pins)
        items += errors
    for file in files:
        items += jobs_for(file, macros, libraries, shares.get(file, ()))
    return items


def jobs_for(
    path: Path, macros: Sequence[Path], libraries: tuple[str, ...], pins: Sequence[FilePin] = ()
) -> list[Job | Result]:
    try:
        if path.suffix.lower() == ".proof":
            return [ProofFile(read_text(path), str(path), libraries)]
        if path.suffix.lower() == ".jsonl":
            return list(questions_in(read_text(path), str(path), libraries))
        return papers.find(path, macros, pins)
    except InputError as error:
        return [invalid(error, file=str(path))]
