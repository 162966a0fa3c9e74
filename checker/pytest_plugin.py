"""With `pytest -p checker.pytest_plugin`, each theorem of each .proof file is a test."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from checker.api import functions
from checker.cli.check_command import described
from checker.errors import InputError
from checker.papers.text import read_text
from checker.results import Result


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ProofFile | None:
    if file_path.suffix.lower() != ".proof":
        return None
    return ProofFile.from_parent(parent, path=file_path)


class ProofFile(pytest.File):
    def collect(self) -> Iterator[Block]:
        from checker.language.reader import block_trees
        from checker.syntax.scripts import cleaned_script

        try:
            trees = block_trees(cleaned_script(read_text(self.path)))
            blocks = [(tree.data, str(tree.children[1]), tree.meta.line) for tree in trees]
        except InputError as error:  # one failing test, where a collection error would stop all
            blocks = [("theorem", "unreadable", error.line or 1)]
        ends = [*(line for *_, line in blocks[1:]), sys.maxsize]
        for (kind, name, line), end in zip(blocks, ends, strict=True):
            yield Block.from_parent(self, name=name, source=self, kind=kind, lines=(line, end))

    @functools.cached_property
    def results(self) -> list[Result]:
        """A theorem may use those before it, so the file is checked whole, and once."""
        return functions.check(self.path)


class Block(pytest.Item):
    def __init__(
        self, *, source: ProofFile, kind: str, lines: tuple[int, int], **node: Any
    ) -> None:
        super().__init__(**node)
        self._source, self._kind, self._lines = source, kind, lines

    def runtest(self) -> None:
        results, (first, last) = self._source.results, self._lines
        own = [r for r in results if r.name == self.name and first <= (r.line or first) <= last]
        # A sound setting has no result. If the check was cut short, its last result says why.
        for result in own or (results[-1:] if self._kind == "theorem" else []):
            if result.exit_code:
                pytest.fail(described(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._lines[0] - 1, f"{self._kind} {self.name}"
