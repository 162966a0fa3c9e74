"""What a result means for a build."""

from __future__ import annotations

from typing import Literal, NamedTuple

from checker.results import Result, Step, Verdict

# `open` is not settled, and fails a build as exit code 3 does. `excused` does not fail it,
# and nor does `noticed`, which is an old fault that only a new release could find.
Status = Literal["passed", "failed", "unreadable", "open", "excused", "noticed"]
_BY_EXIT_CODE: tuple[Status, ...] = ("passed", "failed", "unreadable", "open")


class Outcome(NamedTuple):
    result: Result
    status: Status
    headline: str
    was: str | None = None  # the baseline's statement, if this one differs from it

    @property
    def breaks_build(self) -> bool:
        return self.status not in ("passed", "excused", "noticed")

    @property
    def edit(self) -> list[str]:
        """The old statement beside the new."""
        if self.was is None:
            return []
        return [f"  was        {self.was}", f"  now        {self.result.read_as}"]


def outcome_of(result: Result) -> Outcome:
    """With no baseline, the verdict decides."""
    if result.expected is not None:
        headline = f"{result.verdict}, expected {result.expected}"
    elif result.verdict == Verdict.SKIPPED:
        return Outcome(result, "excused", "skipped")
    else:
        headline = str(result.verdict)
    return Outcome(result, _BY_EXIT_CODE[result.exit_code], headline)


def label_of(result: Result) -> str | None:
    """The name or the id that its author gave it."""
    return result.name or (None if result.id is None else str(result.id))


def first_broken_step(result: Result) -> Step | None:
    sound = (Verdict.PROVED, Verdict.CONDITIONAL)
    return next((step for step in result.steps if step.verdict not in sound), None)
