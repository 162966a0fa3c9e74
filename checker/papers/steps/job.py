"""The lines of one proof or paragraph, as a job for a worker."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from checker.papers.steps.lines import Line
from checker.results import Result, Verdict
from checker.workers import clock
from checker.workers.jobs import Watch


@dataclass(frozen=True)
class PassageJob:
    items: tuple[Line | Result, ...]  # in the order of the text; a result needs no more checking

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.papers.steps.checker import ProofChecker

        checker, results = ProofChecker(watch.certify), {}
        lines = [(k, item) for k, item in enumerate(self.items) if isinstance(item, Line)]
        # A theorem may use the lines of its proof, but they may not use it.
        for position, line in sorted(lines, key=lambda entry: entry[1].states_theorem):
            start = time.process_time()
            try:
                with watch.stage(f"line {position}"):
                    result = checker.check(line)
            except clock.OutOfTime:
                result = checker.gave_up(line)
            seconds = round(time.process_time() - start, 4)
            results[position] = line.site.placed(
                replace(result, setting=line.setting, seconds=seconds)
            )
        for position, item in enumerate(self.items):
            yield item if isinstance(item, Result) else results[position]

    def unfinished(self, reason: str) -> Result:
        lines = [item for item in self.items if isinstance(item, Line)]
        site = lines[0].site._replace(end_line=lines[-1].site.end_line)
        return site.result(Verdict.UNDECIDED, reason)
