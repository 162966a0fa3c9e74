"""A paper theorem by theorem. Whether a statement is true and whether its proof holds differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.results import EXIT_CODES, PaperTheorem, Result, Verdict

_LISTED = 12  # lines in one list
_FAILURES = {
    Verdict.REFUTED: "false",
    Verdict.CONTRADICTORY: "made under hypotheses that cannot all hold",
    Verdict.UNDEFINED: "undefined at a point that its hypotheses allow",
    Verdict.UNSUPPORTED: "not supported by its hypotheses",
    Verdict.INVALID: "unreadable",
}
_UNCHECKED = (Verdict.SKIPPED, Verdict.UNDECIDED, Verdict.INVALID, Verdict.CITED)


class Finding(NamedTuple):
    words: str
    tone: Verdict  # the verdict whose colour it takes


class Review(NamedTuple):
    theorem: PaperTheorem
    statement: Finding | None  # None for a proof whose theorem was not found
    proof: Finding | None  # None if no relation stands in a proof of it
    look_at: list[str]


def reviews(results: Sequence[Result]) -> list[Review]:
    """In the order in which the theorems first have a result."""
    parts: dict[PaperTheorem, tuple[list[Result], list[Result]]] = {}
    for result in results:
        if result._passage and result._asserted:
            theorem, in_proof = result._passage
            stated, argued = parts.setdefault(theorem, ([], []))
            (argued if in_proof else stated).append(result)
    return [
        Review(
            theorem,
            _statement(theorem, stated) if theorem.is_stated else None,
            _proof(theorem, argued) if argued else None,
            list(_look_at(theorem, [*stated, *argued])),
        )
        for theorem, (stated, argued) in parts.items()
    ]


def _lines(theorem: PaperTheorem, results: Sequence[Result]) -> str:
    """`lines 3, 8`. A line of another file than the theorem's says so."""
    places = [
        str(r.line) if r.file == theorem.file else f"{r.line} of {(r.file or '').split('/')[-1]}"
        for r in results
    ]
    places = list(dict.fromkeys(places))
    more = f" and {len(places) - _LISTED} more" if len(places) > _LISTED else ""
    return f"{'lines' if len(places) > 1 else 'line'} {', '.join(places[:_LISTED])}{more}"


def _with(results: Sequence[Result], *verdicts: Verdict) -> list[Result]:
    return [result for result in results if result.verdict in verdicts]


def _statement(theorem: PaperTheorem, results: Sequence[Result]) -> Finding:
    for verdict, words in _FAILURES.items():
        if failed := _with(results, verdict):
            return Finding(f"{words} ({_lines(theorem, failed)})", verdict)
    proved = _with(results, Verdict.PROVED)
    resting = _with(results, Verdict.CONDITIONAL)
    if proved and len(proved) == len(results):
        return Finding(f"true as read ({_lines(theorem, proved)})", Verdict.PROVED)
    if resting and not _with(results, *_UNCHECKED):
        return Finding("follows from lines that were not proved", Verdict.CONDITIONAL)
    if proved:
        return Finding(f"proved in part ({_lines(theorem, proved)})", Verdict.UNDECIDED)
    return Finding("not decided", Verdict.SKIPPED)


def _proof(theorem: PaperTheorem, results: Sequence[Result]) -> Finding:
    checked = len(results) - len(_with(results, *_UNCHECKED))
    steps = "step" if len(results) == 1 else "steps"
    share = f"{checked} of {len(results)} {steps} checked ({100 * checked // len(results)}%)"
    if failed := [result for result in results if EXIT_CODES[result.verdict] == 1]:
        return Finding(f"fails at {_lines(theorem, failed)}; {share}", failed[0].verdict)
    if all(result.proved for result in results):
        return Finding(f"each step holds; {share}", Verdict.PROVED)
    if checked:
        return Finding(f"no fault found; {share}", Verdict.UNDECIDED)
    return Finding(share, Verdict.SKIPPED)


def _look_at(theorem: PaperTheorem, results: Sequence[Result]) -> Iterator[str]:
    """The gravest first."""
    proved = _with(results, Verdict.PROVED)
    groups = [
        *((str(verdict), _with(results, verdict)) for verdict in _FAILURES),
        ("the search gave up", _with(results, Verdict.UNDECIDED)),
        ("not checked", _with(results, Verdict.SKIPPED, Verdict.CITED)),
        ("true if an earlier line is", _with(results, Verdict.CONDITIONAL)),
        (
            "proved with something that the text does not state",
            [result for result in proved if any("(assumed" in part for part in result.setting)],
        ),
    ]
    return (f"{_lines(theorem, found)}: {words}" for words, found in groups if found)
