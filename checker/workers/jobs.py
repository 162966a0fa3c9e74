"""A job is a piece of checking that can be sent to a worker process."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from checker import limits
from checker.results import Result
from checker.workers import clock

BETWEEN_STAGES = 60.0  # processor seconds for parsing and for writing certificates


@dataclass
class Watch:
    """What a job is told about its run. A worker passes a subclass that enforces the limit."""

    seconds: float = limits.DEFAULT_SECONDS  # of processor time, for each stage
    certify: bool = False  # whether results are to carry their certificates and obligations

    @contextmanager
    def stage(self, key: str) -> Iterator[None]:
        """Give one statement or step its own time limit; `OutOfTime` is raised past it.

        If a stage has to be killed, the job is run again, and that stage raises on entry. So
        `key` must be the same on each run, and differ between the stages of one job.
        """
        with clock.limit(self.seconds):
            yield


class Job(Protocol):
    """Jobs are pickled, so they hold terms and text, never theorems."""

    def run(self, watch: Watch) -> Iterable[Result]: ...

    def unfinished(self, reason: str) -> Result:
        """The `undecided` result to give if `run` raises or is killed."""
        ...
