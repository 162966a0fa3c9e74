"""What a build asks of a run, beyond its verdicts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError
from checker.files import check_writable, write_atomically
from checker.output.regression.baseline import Baseline, baseline_of, load, save
from checker.output.regression.comparison import compare
from checker.output.regression.github import commands
from checker.output.regression.junit import junit_xml
from checker.output.regression.outcomes import Outcome, label_of, outcome_of
from checker.results import Result, Verdict, exit_code
from checker.workers.supervisor import NET_FIRED


@dataclass(frozen=True)
class BuildOutputs:
    junit: Path | None
    github: bool
    baseline: Path | None
    update: bool
    describe: Callable[[Result], str]

    def prepare(self, certificates: Sequence[Path]) -> Baseline | None:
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
            return None
        if self.update:
            check_writable(self.baseline)
        # Even an update reads it, so that a file which is not ours to replace is left alone.
        return None if self.update and not self.baseline.exists() else load(self.baseline)

    def conclude(
        self, results: Sequence[Result], recorded: Baseline | None
    ) -> tuple[int, list[str]]:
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
        self, baseline: Path, results: Sequence[Result], recorded: Baseline | None
    ) -> tuple[list[Outcome], int, list[str]]:
        left = f"{baseline} was not {'updated' if self.update else 'compared'}"
        if exit_code(results) == 2:
            # What could not be read would seem to have vanished, and an update would forget it.
            unread = [o for o in map(outcome_of, results) if o.status == "unreadable"]
            return unread, 2, [f"{left}: some input cannot be read"]
        if stopped := [Outcome(r, "open", NET_FIRED) for r in results if NET_FIRED in r.notes]:
            return stopped, 3, [f"{left}: {NET_FIRED}"]
        outcomes = compare(recorded or baseline_of([], baseline), results, baseline)
        worse = sum(outcome.breaks_build for outcome in outcomes)
        lines = [line for outcome in outcomes for line in _report(outcome)]
        if all(r.verdict == Verdict.SKIPPED and not r.expected for r in results) and (
            self.update or not worse
        ):
            return [], 3, [f"{baseline} was left alone: nothing was checked"]
        if not self.update:
            count = _counted(worse, "regression")
            remedy = "; if that is intended, run with --update-baseline" if worse else ""
            return outcomes, 1 if worse else 0, [*lines, f"{count} against {baseline}{remedy}"]
        accepted = baseline_of(results, baseline)
        save(accepted, baseline)
        count = _counted(len(accepted.records), "statement")
        return compare(accepted, results, baseline), 0, [*lines, f"{baseline} now records {count}"]


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def _report(outcome: Outcome) -> list[str]:
    if not outcome.breaks_build and outcome.status != "noticed":
        return []
    result, kind = outcome.result, "regression" if outcome.breaks_build else "warning"
    place = ":".join(str(part) for part in (result.file, result.line) if part is not None)
    label = label_of(result) or (None if outcome.edit else result.read_as)
    return ["  ".join(filter(None, (kind, place, label, outcome.headline))), *outcome.edit]
