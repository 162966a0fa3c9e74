"""What a certificate says, and in what order. The templates only decide how it looks."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from checker.errors import InputError
from checker.output import referee
from checker.output.reports import trust
from checker.output.reports.obligations import presented
from checker.output.reports.typesetter import size
from checker.results import EXIT_CODES, Obligation, Result, Step, Verdict
from checker.syntax import Vocabulary, read_statement
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import COMPARISONS, ONE, ZERO, Term, conjunction, show

MEANINGS = {
    Verdict.PROVED: "The kernel derived this statement, for all values that the assumptions allow.",
    Verdict.REFUTED: "The statement is false: a confirmed witness breaks it.",
    Verdict.UNSUPPORTED: "What is given does not establish the statement. It may still be true.",
    Verdict.UNDEFINED: "An expression has no value at a point that the assumptions allow.",
    Verdict.CONTRADICTORY: "The assumptions cannot all hold, so the statement says nothing.",
    Verdict.INVALID: "The input could not be read, so nothing was checked.",
    Verdict.UNDECIDED: "The search gave up. This is no evidence against the statement.",
    Verdict.CONDITIONAL: "The statement follows, but from something that was not checked.",
    Verdict.CITED: "The statement is taken on citation. It was not proved here.",
    Verdict.SKIPPED: "The formula was not checked.",
}
_CLAIM = (
    "Any algorithm that is β-stable {} learns from n independent draws of any distribution. "
    "The gap G is its risk R less its training risk."
)
_CONVENTION = re.compile(r"(under \w+-one stability), (for a loss in \[[^]]*\])")
_BRIEF = 60  # characters
_SOLVERS = ("z3", "sympy", "mpmath")
_NUMBERS = {
    "n": "sample size n",
    "beta": "stability β",
    "loss_range": "range of the loss",
    "delta": "probability of failure δ",
    "expectation_term": "expectation term",
    "fluctuation_term": "fluctuation term",
    "gap": "gap, at most",
    "risk": "risk, at most",
    "attained": "gap that a real algorithm attains",
}


class Allowance(NamedTuple):
    """How much of the obligations a document may hold, in symbols."""

    total: int
    premises: bool  # whether they are shown, or only counted


class Use(NamedTuple):
    name: str
    number: int | None  # of the earlier step that has this name


class StepEntry(NamedTuple):
    number: int
    step: Step
    uses: list[Use]
    solvers: list[str]
    rules: list[str]
    obligations: list[Obligation]  # the closing one first; those that do not fit are left out
    left_out: int


class ResultEntry(NamedTuple):
    number: int
    result: Result
    heading: str
    place: str
    meaning: str
    setting: list[str]
    assumptions: list[Term]
    numbers: list[tuple[str, str]]
    remarks: list[tuple[str, str]]
    repairs: list[tuple[str, Term]]  # those that end with a formula, which is typeset
    steps: list[StepEntry]


class Outline(NamedTuple):
    title: str
    summary: str
    entries: list[ResultEntry]  # failures first
    sections: list[tuple[str, list[ResultEntry]]]  # empty if there is only one result
    skipped: list[ResultEntry]
    scope: str | None
    trusted: list[tuple[str, str]]
    theorems: list[tuple[str, str, referee.Review]]  # each with its heading and its place


def tone(verdict: Verdict) -> str:
    if verdict == Verdict.SKIPPED:
        return "quiet"
    return {0: "good", 3: "open"}.get(EXIT_CODES[verdict], "bad")


def outline(results: Sequence[Result], allowance: Allowance) -> Outline:
    derived = sum(bool(step._obligations) for result in results for step in result.steps)
    share = allowance._replace(total=allowance.total // max(derived, 1))
    ordered = sorted(results, key=_section)
    entries = [entry(result, number, share) for number, result in enumerate(ordered, 1)]
    counts = Counter(result.verdict for result in results)
    summary = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    closing = trust.scope(results), trust.trusted(results), list(_theorems(results))
    if len(results) == 1:
        return Outline(entries[0].heading, summary, entries, [], [], *closing)
    *groups, skipped = ([e for e in entries if _section(e.result) == k] for k in range(4))
    named = zip(("Failures", "Not settled", "Passed"), groups, strict=True)
    files = {_file(result.file) for result in results if result.file}
    return Outline(
        f"Report on {files.pop()}" if len(files) == 1 else "Report",
        summary or "nothing was found to check",
        [e for group in groups for e in group],
        [(name, group) for name, group in named if group],
        skipped,
        *closing,
    )


def _section(result: Result) -> int:
    if result.exit_code:
        return int(result.exit_code == 3)
    return 3 if result.verdict == Verdict.SKIPPED else 2


def _theorems(results: Sequence[Result]) -> Iterator[tuple[str, str, referee.Review]]:
    for review in referee.reviews(results):
        caption, title, file, line, _ = review.theorem
        yield f"{caption} ({title})" if title else caption, f"{_file(file)}, line {line}", review


def _file(file: str | None) -> str:
    """A certificate is passed on, so it does not tell where on a machine the file was."""
    path = Path(file or "")
    if path.is_absolute():
        path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else Path(path.name)
    return path.as_posix() if file else ""


def entry(result: Result, number: int, share: Allowance) -> ResultEntry:
    line = f"line {result.line}" if result.line and (result.file or result.column) else ""
    label = result.name or ("" if result.id is None else str(result.id))
    place = ", ".join(filter(None, (result.title and label, _file(result.file), line)))
    heading = result.title or label
    if not heading:
        kind = "Claimed bound" if _is_claim(result) else "Statement"
        heading, place = place or ("Certified bound" if result.gap else kind), ""
    place = place or result.within or ""
    repairs = dict(_typeset_repairs(result))
    numbers = [(words, getattr(result, field)) for field, words in _NUMBERS.items()]
    numbers += [(f"{words}, at most", text) for words, text in (result.other_bounds or {}).items()]
    return ResultEntry(
        number,
        result,
        heading,
        place,
        MEANINGS[result.verdict],
        _setting(result),
        _assumptions(result._assumptions),
        [(words, value) for words, value in numbers if value is not None],
        [(label, text) for label, text in _remarks(result) if text and text not in repairs],
        list(repairs.values()),
        list(_steps(result.steps, result._definitions, share)),
    )


def _is_claim(result: Result) -> bool:
    return result._formula is not None and bool(result._formula.free & {PROBABILITY, MEAN})


def _setting(result: Result) -> list[str]:
    brief = result.setting and max(map(len, result.setting)) <= _BRIEF
    found = _is_claim(result) and _CONVENTION.search(result.read_as)
    meaning = [_CLAIM.format(" ".join(found.groups()))] if found else []
    return meaning + (["; ".join(result.setting)] if brief else [*result.setting])


def _assumptions(assumptions: Sequence[Term]) -> list[Term]:
    """Short ones share a line. A claim assumes that its loss range is not empty, even 0 < 1."""
    telling = (p for p in assumptions if p is not (ZERO < ONE))
    lines = []
    for short, run in itertools.groupby(telling, lambda p: p.op in COMPARISONS and size(p) <= 7):
        parts = list(run)
        lines += [conjunction(parts)] if short else parts
    return lines


def _remarks(result: Result) -> Iterator[tuple[str, str | None]]:
    yield "Expected", result.expected
    yield "Reason", result.reason
    yield "Witness", witness(result)
    yield from (("Likely slip", text) for text in result.diagnosis)
    yield from (("Repair", text) for text in result.repairs)
    yield "Theorem used", result.theorem
    yield "Source", result.source
    yield "Cites", ", ".join(result.cited)
    if result.informative is False and not any("uninformative" in n for n in result.notes):
        yield "Note", "the bound is capped at the range of the loss: valid, but uninformative"
    yield from (("Note", text) for text in result.notes)


def _typeset_repairs(result: Result) -> Iterator[tuple[str, tuple[str, Term]]]:
    """A repair is some words, a colon, and a formula."""
    for text, term in itertools.zip_longest(result.repairs, result._repairs[: len(result.repairs)]):
        words, _, written = text.partition(": ")
        formula = _read_back(written) if term is None else term
        if formula is not None:
            yield text, (f"{words}:" if written else "", formula)


def _read_back(written: str) -> Term | None:
    try:
        term = read_statement(written, Vocabulary())
    except InputError:
        return None
    return term if show(term) == written else None


def witness(record: Result | Step) -> str:
    return "; ".join(f"{name} = {value}" for name, value in (record.witness or {}).items())


def _steps(
    steps: Sequence[Step], definitions: Sequence[Term], share: Allowance
) -> Iterator[StepEntry]:
    numbers: dict[str, int] = {}
    for number, step in enumerate(steps, 1):
        step = replace(step, _obligations=tuple(presented(step._obligations, definitions)))
        shown = list(_within(step._obligations, share))
        yield StepEntry(
            number,
            step,
            [Use(name, numbers.get(name)) for name in step.uses],
            [rule for rule in step.rules if rule in _SOLVERS],
            [rule for rule in step.rules if rule not in _SOLVERS],
            shown,
            len(step._obligations) - len(shown),
        )
        numbers[step.name] = number


def _within(obligations: Sequence[Obligation], share: Allowance) -> Iterator[Obligation]:
    left = share.total
    for obligation in reversed(obligations):
        terms = (obligation.goal, *(obligation.premises if share.premises else ()))
        cost = 20 + sum(map(size, terms))  # even the shortest takes a line
        if cost <= left:
            left -= cost
            yield obligation
