"""Every comparison in a document becomes a job, or a result that says why it is not one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.errors import UNDECODED, InputError, undecoded
from checker.papers.checks.bounds import NotAClaim, bound_job
from checker.papers.checks.links import link_job
from checker.papers.pins import FilePin
from checker.papers.reading.attachments import Attachments
from checker.papers.reading.chains import COMPARISONS, hides_comparison
from checker.papers.reading.layout import Formula, Span
from checker.papers.reading.paper import Paper, Site
from checker.papers.reading.steps import Step
from checker.papers.sources.documents import documents_in
from checker.papers.sources.expansion import expand
from checker.papers.sources.files import Folder, Source
from checker.papers.text import read_text
from checker.results import Result, Verdict
from checker.syntax.latex.cursor import Unreadable
from checker.workers.jobs import Job

Item = Job | Result


def statements_in(path: Path, macros: Sequence[Path], pins: Sequence[FilePin] = ()) -> list[Item]:
    if pins:
        raise InputError("this reader takes no file of pins", "put them in the document")
    preambles = [(Source(str(file), read_text(file)), Folder(file.parent)) for file in macros]
    found: list[Item] = []
    for source, files, _ in documents_in(path):
        placed = _items(Paper(expand(source, files, preambles)))
        found += [item for _, item in sorted(placed, key=lambda entry: entry[0])]
    reason = "no equation or inequality was found in it"
    return found or [
        Result(verdict=Verdict.SKIPPED, read_as=path.name, reason=reason, file=str(path))
    ]


def _items(paper: Paper) -> Iterator[tuple[int, Item]]:
    """Each with its offset."""
    steps: dict[Formula, list[Step]] = {}
    for step in paper.steps:
        if step.link.relation.text in COMPARISONS:
            steps.setdefault(step.formula, []).append(step)
    pins = Attachments(paper, steps)
    for pin, error in pins.broken:
        site = Site(*pin.place, pin.place.line, f"boundcheck: {pin.text[:200]}")
        yield pin.offset, site.result(Verdict.INVALID, str(error))
    for offset, place, text, error, fatal in paper.expanded.problems:
        verdict = Verdict.INVALID if fatal else Verdict.SKIPPED
        yield offset, Site(*place, place.line, text).result(verdict, str(error))
    for span, reason in paper.layout.strays:
        yield span.start, paper.site_of(span).result(Verdict.SKIPPED, reason)
    for formula in paper.layout.formulas:
        if UNDECODED in paper.expanded.text[formula.start : formula.end]:
            site = paper.site_of(Span(formula.start, formula.end))
            yield formula.start, site.result(Verdict.INVALID, str(undecoded()))
            continue
        if formula not in steps and hides_comparison(formula.tokens):
            site = paper.site_of(Span(formula.start, formula.end))
            reason = "a bracket in it is never closed"
            yield formula.start, _unread(site, reason, formula in pins.formulas)
        for step in steps.get(formula, ()):
            yield step.offset, _item(paper, step, pins)


def _unread(site: Site, reason: str, pinned: bool) -> Result:
    if pinned:
        return site.result(Verdict.INVALID, f"a pinned formula cannot be read: {reason}")
    return site.result(Verdict.SKIPPED, reason)


def _item(paper: Paper, step: Step, pins: Attachments) -> Item:
    pinned = pins.is_pinned(step)
    if step in pins.ignored or paper.pins.at(step.offset).ignoring:
        return paper.site(step).result(Verdict.SKIPPED, "a pin says to ignore it")
    if paper.is_setting(step):
        return paper.site(step).result(Verdict.SKIPPED, "it was read as part of the setting")
    try:
        if job := bound_job(paper, step, pinned):
            return job
        if step.term is not None:
            return link_job(paper, step, step.term, pinned)
        reason = str(step.error)
    except (Unreadable, NotAClaim) as error:
        reason = str(error)
    return _unread(paper.site(step), reason, pinned)
