"""Every comparison in a document becomes part of a job, or a result that says why it is not."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from checker.papers.context.scopes import statement_around
from checker.papers.layout import BlockKind, Document, Site, read_documents
from checker.papers.lines import Line
from checker.papers.pins import FilePin, Pins
from checker.papers.reading.reader import IGNORED, DocumentReader, Found
from checker.papers.steps.job import PassageJob, VectorStep
from checker.papers.vectors.lines import VectorLine
from checker.papers.vectors.reader import lines_in
from checker.results import Result, Verdict
from checker.workers.jobs import Job

_LONGEST = 40  # lines in one job, so that a long proof is shared among the workers


def statements_in(
    path: Path, macros: Sequence[Path], pins: Sequence[FilePin] = ()
) -> list[Job | Result]:
    found: list[Job | Result] = []
    for document in read_documents(path, macros):
        its_pins = Pins(document, pins)
        reader = DocumentReader(document, its_pins)
        placed = [*_problems(document), *reader.read()]
        placed.sort(key=lambda entry: entry[0])
        found += _jobs(document, placed, lines_in(document, its_pins, reader.stability_at))
    reason = "no equation or inequality was found in it"
    return found or [
        Result(verdict=Verdict.SKIPPED, read_as=path.name, reason=reason, file=str(path))
    ]


def _problems(document: Document) -> Iterator[Found]:
    for offset, place, text, error, fatal in document.problems:
        verdict = Verdict.INVALID if fatal else Verdict.SKIPPED
        yield offset, Site(*place, place.line, text).result(verdict, str(error))
    for span, reason in document.strays:
        yield span.start, document.site(span).result(Verdict.SKIPPED, reason)


def _passage(document: Document, offset: int) -> int:
    """Where the theorem with its proof, or else the paragraph, begins."""
    block = statement_around(document.block(offset))
    if block is None:
        return (
            document.paragraph(offset).start
            if document.paragraph(offset).start > offset - 1500
            else -1
        )
    return (block.proves or block).span.start if block.kind == BlockKind.PROOF else block.span.start


def _jobs(
    document: Document, placed: list[Found], vectors: Mapping[int, VectorLine | Line]
) -> Iterator[Job | Result]:
    """Bad input is reported outside any job, so that it is not lost if the job is."""
    for _, entries in itertools.groupby(placed, key=lambda entry: _passage(document, entry[0])):
        items = [_with_vectors(item, vectors.get(offset)) for offset, item in entries]
        for start in range(0, len(items), _LONGEST):
            batch = items[start : start + _LONGEST]
            own = tuple(
                item
                for item in batch
                if isinstance(item, Line | VectorStep | Result) and not _stands_alone(item)
            )
            if any(not isinstance(item, Result) for item in own):
                yield from (
                    item
                    for item in batch
                    if not isinstance(item, Line | VectorStep) and _stands_alone(item)
                )
                yield PassageJob(own)
            else:
                yield from (item for item in batch if not isinstance(item, Line | VectorStep))


def _with_vectors(
    item: Line | Job | Result, line: VectorLine | Line | None
) -> Line | VectorStep | Job | Result:
    """A relation that was asserted, and that no pin says to ignore, is first read with vectors."""
    if isinstance(line, Line):  # a stability constant, as a claim for the library
        is_pinned = isinstance(item, Line) and (item.pinned or item.choice or item.as_claim)
        return item if is_pinned or (isinstance(item, Result) and item.reason == IGNORED) else line
    of_stability = line is not None and line.nearby[line.number].of_stability
    if isinstance(item, Result) and (
        not (item._asserted or of_stability) or item.reason == IGNORED
    ):
        return item
    return VectorStep(line, item) if line and isinstance(item, Line | Result) else item


def _stands_alone(item: Line | VectorStep | Job | Result) -> bool:
    if isinstance(item, Result):
        return item.verdict == Verdict.INVALID
    return not isinstance(item, Line | VectorStep)
