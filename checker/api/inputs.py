"""From a file to the jobs that check it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from checker import papers
from checker.api.question_lists import questions_in
from checker.api.questions import ProofFileJob
from checker.errors import InputError
from checker.papers.text import read_text
from checker.results import Result, invalid
from checker.workers.jobs import Job

if TYPE_CHECKING:
    from checker.papers.pins import FilePin


def all_jobs(
    files: Sequence[Path], macros: Sequence[Path], pins: Sequence[Path], libraries: tuple[str, ...]
) -> list[list[Job | Result]]:
    """A list for each file."""
    groups: list[list[Job | Result]] = []
    shares: dict[Path, list[FilePin]] = {}
    if pins:
        pin_files = {os.path.realpath(path) for path in pins}
        files = [file for file in files if os.path.realpath(file) not in pin_files]
        documents = [file for file in files if file.suffix.lower() not in (".proof", ".jsonl")]
        shares, errors = papers.pins_for(documents, pins)
        groups.append(list(errors))
    return groups + [jobs_for(file, macros, libraries, shares.get(file, ())) for file in files]


class SharedParts:
    """Two versions of a paper may include one file. A line that both read alike is given once."""

    def __init__(self) -> None:
        self._documents: list[int] = []  # for each job, the document that it came from
        self._first: dict[tuple[object, ...], int] = {}

    def joined(self, groups: Sequence[Sequence[Job | Result]]) -> list[Job | Result]:
        self._documents = [number for number, group in enumerate(groups) for _ in group]
        return [item for group in groups for item in group]

    def is_new(self, job: int, result: Result) -> bool:
        if result.file is None:
            return True
        said = os.path.abspath(result.file), result.line, result.read_as, result.verdict
        return self._first.setdefault(said, self._documents[job]) == self._documents[job]


def jobs_for(
    path: Path, macros: Sequence[Path], libraries: tuple[str, ...], pins: Sequence[FilePin] = ()
) -> list[Job | Result]:
    try:
        if path.suffix.lower() == ".proof":
            return [ProofFileJob(read_text(path), str(path), libraries)]
        if path.suffix.lower() == ".jsonl":
            return list(questions_in(read_text(path), str(path), libraries))
        return papers.find(path, macros, pins)
    except InputError as error:
        return [invalid(error, file=str(path))]
