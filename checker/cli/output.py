"""Results as text for a terminal, or as JSON lines."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import typer

from checker.output import referee
from checker.results import EXIT_CODES, Result, Step, Verdict
from checker.trusted.terms import functions_in
from checker.trusted.terms import show as show_term

_COLOURS = {0: "green", 1: "red", 2: "red", 3: "yellow"}
_LABEL = 11


def printable(text: str) -> str:
    """Control characters in a user's text are shown, not obeyed."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def _verdict(verdict: Verdict) -> str:
    return typer.style(verdict, fg=_COLOURS[EXIT_CODES[verdict]], bold=True)


def _rows(label: str, *texts: str | None, indent: int = 2) -> Iterator[str]:
    for k, text in enumerate(filter(None, texts)):
        yield f"{' ' * indent}{'' if k else label:<{_LABEL}}{printable(text)}"


def _heading(result: Result) -> str:
    place = [result.file, result.line, result.column] if result.file else []
    where = ":".join(str(part) for part in place if part is not None)
    if not result.file and result.column is not None:
        where = f"line {result.line}, column {result.column}"
    parts = [
        printable(str(part)) for part in (where, result.id, result.name) if part not in (None, "")
    ]
    expected = [f"(expected {result.expected})"] if result.expected else []
    return "  ".join([*parts, result.kind or _verdict(result.verdict), *expected])


def _witness(record: Result | Step, indent: int) -> Iterator[str]:
    """The values that the reason does not already give."""
    unsaid = (
        f"{name}: {value}"
        for name, value in (record.witness or {}).items()
        if f"{name} = {value}" not in (record.reason or "")
    )
    return _rows("witness", *unsaid, indent=indent)


def _step(step: Step) -> Iterator[str]:
    line = f" (line {step.line})" if step.line else ""
    title = printable(step.title or "")
    yield f"  step {printable(step.name)}{line}  {_verdict(step.verdict)}  {title}".rstrip()
    yield from _rows("says", step.read_as, indent=4)
    yield from _rows("from", ", ".join(step.uses), indent=4)
    yield from _rows("by", ", ".join(step.rules), indent=4)
    yield from _rows("reason", step.reason, indent=4)
    yield from _witness(step, 4)


def _numbers(result: Result) -> Iterator[str]:
    yield from _rows("theorem", result.theorem)
    if result.gap is None:
        return
    numbers = {"n": result.n, "beta": result.beta, "delta": result.delta}
    yield from _rows("numbers", ", ".join(f"{name} = {v}" for name, v in numbers.items() if v))
    yield from _rows("loss", result.loss_range and f"in {result.loss_range}")
    terms = (
        f"expectation term {result.expectation_term} + fluctuation term {result.fluctuation_term}"
    )
    yield from _rows("gap", f"at most {result.gap}", result.expectation_term and terms)
    yield from _rows("risk", result.risk and f"at most {result.risk}")
    for words, text in (result.other_bounds or {}).items():
        yield from _rows("also", f"the {words} is at most {text}, at the same confidence")
    yield from _rows("attained", result.attained and f"{result.attained}, by {result._attained_by}")


def _reading(result: Result) -> str:
    """A paper's line is shown without the hypotheses that its setting already gives in words."""
    formula, is_whole = result._formula, result.read_as.startswith("given ")
    if result.end_line and result.setting and is_whole and formula and functions_in(formula):
        return f"{show_term(formula)} (-v adds the hypotheses)"
    return result.read_as


def lines(result: Result, verbose: bool) -> Iterator[str]:
    yield _heading(result)
    yield from _rows("title", result.title)
    yield from _rows("read as", result.read_as if verbose else _reading(result))
    yield from _rows("setting", *result.setting)
    yield from _rows("symbols", ", ".join(result.symbols))
    yield from _numbers(result)
    yield from _rows("reason", result.reason)
    yield from _witness(result, 2)
    yield from _rows("slip", *result.diagnosis)
    yield from _rows("repair", *result.repairs)
    yield from _rows("source", result.source)
    yield from _rows("cites", ", ".join(result.cited))
    yield from _rows("note", *result.notes)
    for step in result.steps:
        if verbose or step.verdict != Verdict.PROVED:
            yield from _step(step)


def show(results: Sequence[Result], as_json: bool, verbose: bool = False) -> None:
    for result in results:
        if as_json:
            typer.echo(json.dumps(result.to_json()))
        elif verbose or result.kind or result.verdict != Verdict.SKIPPED:
            typer.echo("\n".join(lines(result, verbose)))


def theorems(results: Sequence[Result]) -> Iterator[str]:
    """The referee's report, with an empty line before each theorem and after the last."""
    found = referee.reviews(results)
    for review in found:
        caption, title, file, line, _ = review.theorem
        heading = typer.style(printable(f"{caption} ({title})" if title else caption), bold=True)
        yield from ("", f"{heading}  {printable(file)}:{line}")
        for label, finding in (("statement", review.statement), ("proof", review.proof)):
            if finding:
                quiet = finding.tone == Verdict.SKIPPED
                colour = None if quiet else _COLOURS[EXIT_CODES[finding.tone]]
                yield f"  {label:<{_LABEL}}{typer.style(printable(finding.words), fg=colour)}"
        yield from _rows("look at", *review.look_at)
    if found:
        yield ""


def summary(results: Sequence[Result], verbose: bool) -> str:
    counts = Counter(result.verdict for result in results)
    parts = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
    text = ", ".join(parts) or "nothing was found to check"
    if expected := [result for result in results if result.expected]:
        text += f"; {sum(r.verdict == r.expected for r in expected)} of {len(expected)} as expected"
    return text + " (-v says why each was skipped)" * (
        bool(counts[Verdict.SKIPPED]) and not verbose
    )
