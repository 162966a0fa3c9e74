"""What a build asks of a run, beyond its verdicts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError
from checker.files import check_writable, write_atomically
from checker.output.regression.baseline import Record, load, record_of, save
from checker.output.regression.comparison import compare
from checker.output.regression.github import commands
from checker.output.regression.junit import junit_xml
from checker.output.regression.outcomes import Outcome, label_of, outcome_of
from checker.results import Result, Verdict, exit_code


@dataclass(frozen=True)
class Build:
    junit: Path | None
    github: bool
    baseline: Path | None
    update: bool
    describe: Callable[[Result], str]

    def prepare(self, certificates: Sequence[Path]) -> list[Record]:
        """Refuse a bad request before the work is done. Returns what the baseline holds."""
        if self.update and self.baseline is None:
            raise InputError("--update-baseline has no file to write", "add --baseline FILE")
        own = [path.resolve() for path in (self.junit, self.baseline) if path is not None]
        written = [*own, *(path.resolve() for path in certificates)]
        if clash := next((path for path in own if written.count(path) > 1), None):
            raise InputError(f"{clash.name} is named for two purposes", "give each its own file")
        if self.junit is not None:
            check_writable(self.junit, (".xml",))
        if self.baseline is None:
            return []
        if self.update:
            check_writable(self.baseline)
        # Even an update reads it, so that a file which is not ours to replace is left alone.
        return [] if self.update and not self.baseline.exists() else load(self.baseline)

    def conclude(self, results: Sequence[Result], recorded: list[Record]) -> tuple[int, list[str]]:
        """Write the files. Returns the exit code, and the lines to print."""
        outcomes, code, lines = list(map(outcome_of, results)), exit_code(results), list[str]()
        if self.baseline is not None:
            outcomes, code, lines = self._against(self.baseline, results, recorded)
        if self.junit is not None:
            write_atomically(self.junit, junit_xml(outcomes, self.describe))
        if self.github:
            lines += commands(outcomes, self.describe)
        return code, lines

    def _against(
        self, baseline: Path, results: Sequence[Result], recorded: list[Record]
    ) -> tuple[list[Outcome], int, list[str]]:
        if exit_code(results) == 2:
            # What could not be read would seem to have vanished, and an update would forget it.
            done = "updated" if self.update else "compared"
            unread = [o for o in map(outcome_of, results) if o.status == "unreadable"]
            return unread, 2, [f"{baseline} was not {done}: some input cannot be read"]
        outcomes = compare(recorded, results, baseline)
        worse = [_regression(outcome) for outcome in outcomes if outcome.breaks_build]
        if all(r.verdict == Verdict.SKIPPED and not r.expected for r in results) and (
            self.update or not worse
        ):
            return [], 3, [f"{baseline} was left alone: nothing was checked"]
        if not self.update:
            count = f"{len(worse) or 'no'} regression{'s' * (len(worse) != 1)}"
            remedy = "; if that is intended, run with --update-baseline" * bool(worse)
            return outcomes, int(bool(worse)), [*worse, f"{count} against {baseline}{remedy}"]
        saved = save(results, baseline)
        accepted = compare([record_of(result, baseline) for result in results], results, baseline)
        return (
            accepted,
            0,
            [*worse, f"{baseline} now records {saved} statement{'s' * (saved != 1)}"],
        )


def _regression(outcome: Outcome) -> str:
    result = outcome.result
    place = ":".join(str(part) for part in (result.file, result.line) if part is not None)
    return f"regression  {place}  {label_of(result) or result.read_as}  {outcome.headline}"
