"""The lines of one proof or paragraph, as a job for a worker."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from checker.papers.layout import Site
from checker.papers.lines import Line
from checker.papers.vectors.lines import VectorLine
from checker.results import EXIT_CODES, Result, Verdict
from checker.trusted.terms import Term
from checker.workers import clock
from checker.workers.jobs import Watch

if TYPE_CHECKING:
    from checker.papers.steps.checker import ProofChecker
    from checker.papers.vectors.checker import VectorChecker


_INSTANT = 0.0001  # seconds, for a result that needed no checking


class VectorStep(NamedTuple):
    """A relation about vectors, with what is made of it if that reading does not settle it."""

    line: VectorLine
    otherwise: Line | Result

    @property
    def site(self) -> Site:
        return self.line.site

    @property
    def states_theorem(self) -> bool:
        return self.line.states_theorem


@dataclass(frozen=True)
class PassageJob:
    # In the order of the text. A result needs no more checking.
    items: tuple[Line | VectorStep | Result, ...]

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.papers.steps.checker import ProofChecker
        from checker.papers.vectors.checker import VectorChecker

        checker, vectors, results = ProofChecker(watch.certify), VectorChecker(), {}
        lines = [(k, item) for k, item in enumerate(self.items) if not isinstance(item, Result)]
        # A theorem may use the lines of its proof, but they may not use it.
        for position, line in sorted(lines, key=lambda entry: entry[1].states_theorem):
            start, stage = time.process_time(), f"line {position}"
            if isinstance(line, Line):
                result = _checked(checker, line, watch, stage)
            else:
                result = _with_vectors(vectors, checker, line, watch, stage)
            seconds = round(time.process_time() - start, 4)
            results[position] = line.site.placed(replace(result, seconds=seconds))
        for position, item in enumerate(self.items):
            yield replace(item, seconds=_INSTANT) if isinstance(item, Result) else results[position]

    def unfinished(self, reason: str) -> Result:
        lines = [item for item in self.items if not isinstance(item, Result)]
        site = lines[0].site._replace(end_line=lines[-1].site.end_line)
        return site.result(Verdict.UNDECIDED, reason)


def _checked(checker: ProofChecker, line: Line, watch: Watch, stage: str) -> Result:
    try:
        with watch.stage(stage):
            result = checker.check(line)
    except clock.OutOfTime:
        result = checker.gave_up(line)
    return (
        result
        if result.setting and (line.as_claim or line.weakest)
        else replace(result, setting=line.setting)
    )


def _with_vectors(
    vectors: VectorChecker, checker: ProofChecker, step: VectorStep, watch: Watch, stage: str
) -> Result:
    found = None
    with suppress(clock.OutOfTime), watch.stage(f"{stage}, with vectors"):
        found = vectors.check(step.line)
    if isinstance(step.otherwise, Result):
        return step.otherwise if found is None else found
    if found is not None and step.otherwise.pinned:
        found = replace(found, _advisory=False)
    if found is not None and (found.verdict != Verdict.CONDITIONAL or step.otherwise.opaque):
        return found
    result = _checked(checker, step.otherwise, watch, stage)
    if found is not None:
        return result if result.proved else found
    is_bare = bool(step.otherwise.opaque) or all(
        isinstance(x, Term) and x.sort.is_number for x in step.otherwise.goal.free
    )
    is_sure = step.otherwise.pinned or step.otherwise.offset in checker.hopeless
    if EXIT_CODES[result.verdict] == 1 and is_bare and not is_sure:
        # Read as bare numbers, norms and gradients lose what ties them together.
        return step.site.result(
            Verdict.SKIPPED, "no proof was found, and no slip that one change mends"
        )
    return result
