"""From paths to the jobs that check them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from checker import papers
from checker.api.question_lists import questions_in
from checker.api.questions import ProofFile
from checker.errors import InputError
from checker.papers.text import read_text
from checker.results import Result, invalid
from checker.workers.jobs import Job

_SUFFIXES = (".proof", ".jsonl", *papers.SUFFIXES)


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each file once. A folder gives its files of known types, in order, but for hidden ones."""
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        inside: list[Path] = []
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            wanted = (name for name in sorted(names) if name.lower().endswith(_SUFFIXES))
            inside += [Path(folder, name) for name in wanted if not name.startswith(".")]
        found += papers.main_files(inside) if inside else []
    return list(dict.fromkeys(found))


def jobs_for(path: Path, macros: Sequence[Path], libraries: tuple[str, ...]) -> list[Job | Result]:
    try:
        if path.suffix.lower() == ".proof":
            return [ProofFile(read_text(path), str(path), libraries)]
        if path.suffix.lower() == ".jsonl":
            return list(questions_in(read_text(path), str(path), libraries))
        return papers.find(path, macros)
    except InputError as error:
        return [invalid(error, file=str(path))]
