"""With `pytest -p checker.pytest_plugin`, each theorem of each .proof file is a test."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from checker import api
from checker.cli.check_command import described
from checker.errors import InputError
from checker.papers.text import read_text
from checker.results import Result


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ProofFile | None:
    if file_path.suffix.lower() != ".proof":
        return None
    return ProofFile.from_parent(parent, path=file_path)


class ProofFile(pytest.File):
    def collect(self) -> Iterator[Theorem]:
        from checker.language.reader import theorem_trees

        try:
            trees = theorem_trees(read_text(self.path))
            theorems = [(str(tree.children[0]), tree.meta.line) for tree in trees]
        except InputError as error:  # one failing test, where a collection error would stop all
            theorems = [("unreadable", error.line or 1)]
        for position, (name, line) in enumerate(theorems):
            yield Theorem.from_parent(self, name=name, source=self, position=position, line=line)

    @functools.cached_property
    def results(self) -> list[Result]:
        """A theorem may use those before it, so the file is checked whole, and once."""
        return api.check(self.path)


class Theorem(pytest.Item):
    def __init__(self, *, source: ProofFile, position: int, line: int, **node: Any) -> None:
        super().__init__(**node)
        self._source, self._position, self._line = source, position, line

    def runtest(self) -> None:
        results = self._source.results
        # If the check was cut short, its last result says why.
        result = results[min(self._position, len(results) - 1)]
        if result.exit_code:
            pytest.fail(described(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"theorem {self.name}"
