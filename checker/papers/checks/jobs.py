"""The checks that a document asks for, as data that can be sent to a worker."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from checker.papers.reading.paper import Site
from checker.results import Result, Verdict
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import Term, show
from checker.workers.jobs import Watch


class Reading(NamedTuple):
    """One way to take a bound, in the symbols of a claim."""

    formula: Term
    assumptions: tuple[Term, ...]
    stability: str
    loss: tuple[Term, Term]


def _placed(result: Result, site: Site, setting: tuple[str, ...]) -> Result:
    return replace(result, file=site.file, line=site.line, end_line=site.end_line, setting=setting)


@dataclass(frozen=True)
class ClaimJob:
    site: Site
    readings: tuple[Reading, ...]  # the likeliest first; an alarm needs all of them to fail
    setting: tuple[str, ...]
    pinned: bool
    doubt: str | None  # why a failure would not be the author's

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.papers.checks.judging_bounds import judge

        yield _placed(judge(self, watch), self.site, self.setting)

    def unfinished(self, reason: str) -> Result:
        verdict = Verdict.SKIPPED if self.doubt else Verdict.UNDECIDED
        result = self.site.result(verdict, reason, show(self.readings[0].formula))
        return _placed(result, self.site, self.setting)


@dataclass(frozen=True, kw_only=True)
class LinkJob:
    site: Site
    goal: Term
    assumptions: tuple[Term, ...]
    setting: tuple[str, ...]
    pinned: bool
    doubt: str | None
    other_readings: tuple[Statement, ...]  # an alarm needs all of them to fail too
    usual: tuple[Term, ...] | None  # an alarm needs failure all over this region, if there is one
    rivals: tuple[tuple[str, tuple[Term, ...]], ...]  # conditions elsewhere, with their lines

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.papers.checks.judging_links import judge

        yield _placed(judge(self, watch), self.site, self.setting)

    def unfinished(self, reason: str) -> Result:
        verdict = Verdict.UNDECIDED if self.pinned or not self.doubt else Verdict.SKIPPED
        return _placed(self.site.result(verdict, reason, show(self.goal)), self.site, self.setting)
