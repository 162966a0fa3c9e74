"""What a check found. Results are plain data: they can be stored, pickled and printed."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, NoReturn, TypeVar

from checker.errors import InputError
from checker.trusted.judgements import EARNED, Judgement
from checker.trusted.judgements import Verdict as Verdict
from checker.trusted.terms import Term

EXIT_CODES = {
    **dict.fromkeys((Verdict.PROVED, Verdict.CITED, Verdict.SKIPPED), 0),
    **dict.fromkeys(
        (Verdict.REFUTED, Verdict.UNSUPPORTED, Verdict.UNDEFINED, Verdict.CONTRADICTORY), 1
    ),
    Verdict.INVALID: 2,
    **dict.fromkeys((Verdict.UNDECIDED, Verdict.CONDITIONAL), 3),
}


def _as_json(record: Any) -> dict[str, Any]:
    """The fields that apply. Those that begin with an underscore are for the reports alone."""
    output: dict[str, Any] = {}
    for spec in fields(record):
        value = getattr(record, spec.name)
        if spec.name.startswith("_") or value is None or (value == () and spec.name != "cited"):
            continue
        if isinstance(value, tuple):
            value = [item.to_json() if isinstance(item, Step) else item for item in value]
        output[spec.name] = dict(value) if isinstance(value, Mapping) else value
    return output


@dataclass(frozen=True)
class Obligation:
    """One question that a decision procedure answered."""

    solver: str  # z3, sympy or mpmath
    premises: tuple[Term, ...]
    goal: Term


class PaperTheorem(NamedTuple):
    """A theorem of a document, under the document's own name."""

    caption: str  # Lemma 3.1
    title: str | None
    file: str
    line: int
    is_stated: bool = True  # False for a proof whose theorem was not found


class TheoremPart(NamedTuple):
    """The statement of a theorem, or its proof."""

    theorem: PaperTheorem
    is_proof: bool


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a derivation."""

    name: str
    line: int | None = None
    verdict: Verdict
    read_as: str
    title: str | None = None
    uses: tuple[str, ...] = ()  # the facts and theorems that it follows from
    rules: tuple[str, ...] = ()  # the solvers and the kernel's rules that discharged it
    reason: str | None = None
    witness: Mapping[str, str] | None = None
    _formula: Term | None = field(default=None, repr=False)
    _obligations: tuple[Obligation, ...] = field(default=(), repr=False)
    _judgement: Judgement | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """The verdict on one statement. It has no truth value: ask `proved` or `refuted`."""

    verdict: Verdict
    read_as: str
    seconds: float = 0.0
    id: Any = None
    file: str | None = None
    line: int | None = None
    end_line: int | None = None
    column: int | None = None
    within: str | None = None  # `Lemma 2`, or `proof of Lemma 2`
    name: str | None = None
    title: str | None = None
    expected: Verdict | None = None
    reason: str | None = None
    witness: Mapping[str, str] | None = None
    cited: tuple[str, ...] = ()
    setting: tuple[str, ...] = ()
    diagnosis: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    theorem: str | None = None
    source: str | None = None
    n: str | None = None
    beta: str | None = None
    delta: str | None = None
    gap: str | None = None
    expectation_term: str | None = None
    fluctuation_term: str | None = None
    attained: str | None = None
    risk: str | None = None
    loss_range: str | None = None  # where an algorithm derives it
    other_bounds: Mapping[str, str] | None = None  # such as one on the classification error
    informative: bool | None = None
    _formula: Term | None = None  # the conclusion, with the author's definitions left folded
    _assumptions: tuple[Term, ...] = ()
    _labels: Mapping[Term, str] | None = None  # the names by which steps call assumptions
    _definitions: tuple[Term, ...] = ()  # each as an equation
    _bound_names: dict[int, str] | None = None  # the author's, for printing those terms
    _curves: Mapping[str, tuple[tuple[float, float], ...]] | None = None  # gap against n, to plot
    kind: str | None = None  # in the library's list: setting, algorithm or axiom; not a theorem
    symbols: tuple[str, ...] = ()  # those of a listed setting
    _attained_by: str | None = None
    _constant: str | None = None  # the one that was found for an O(...)
    _repairs: tuple[Term | None, ...] = ()  # the formula that each repair ends with
    _passage: TheoremPart | None = None
    _advisory: bool = False  # an unpinned line of a document, which is only conditional
    _asserted: bool = True  # False for a relation of a document that only defines or supposes
    _written: str = ""  # a digest of the statement in its file, for a baseline
    _certificate: dict[str, Any] | None = None
    _judgement: Judgement | None = None

    @property
    def proved(self) -> bool:
        return self.verdict == Verdict.PROVED

    @property
    def refuted(self) -> bool:
        return self.verdict == Verdict.REFUTED

    @property
    def exit_code(self) -> int:
        if self.expected is not None:
            return 0 if self.verdict == self.expected else EXIT_CODES[self.verdict] or 1
        return 0 if self._advisory else EXIT_CODES[self.verdict]

    def to_json(self) -> dict[str, Any]:
        return _as_json(self)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"this result is {self.verdict}: test .proved, .refuted or .verdict")

    def _repr_html_(self) -> str:
        # Looked up by name, since the reports stand above this module.
        return str(importlib.import_module("checker.output.reports").notebook_html(self))

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.read_as}>"


_Record = TypeVar("_Record", Result, Step)


def judged(record: _Record, judgement: Judgement) -> _Record:
    """The result or step, with the verdict and the reading that the evidence gives."""
    granted: dict[str, Any] = {"verdict": judgement.verdict, "read_as": judgement.read_as}
    if isinstance(record, Result):
        granted["cited"] = judgement.cited
    return replace(record, **granted, _judgement=judgement)


def result_of(judgement: Judgement, **details: Any) -> Result:
    return judged(Result(verdict=Verdict.UNDECIDED, read_as="", **details), judgement)


def is_earned(record: Result | Step) -> bool:
    """Whether a verdict that needs evidence has it, for the very statement that is shown."""
    if isinstance(record, Result) and not all(map(is_earned, record.steps)):
        return False
    found = record._judgement
    agrees = found is not None and (found.verdict, found.read_as) == (
        record.verdict,
        record.read_as,
    )
    return agrees or record.verdict not in EARNED


def invalid(error: InputError, read_as: str = "", **place: Any) -> Result:
    """The result for input that could not be read. `place` overrides the error's own."""
    located = {"line": error.line, "column": error.column, **place}
    shown = read_as if len(read_as) <= 200 else f"{read_as[:200]}..."
    return Result(verdict=Verdict.INVALID, read_as=shown, reason=str(error), **located)


def exit_code(results: Iterable[Result]) -> int:
    """2, else 1, else 3, else 0. A run that checked nothing gives 3."""
    counted = (r for r in results if not r._advisory)
    codes = {r.exit_code for r in counted if r.verdict != Verdict.SKIPPED or r.expected}
    return next((code for code in (2, 1, 3, 0) if code in codes), 3)
