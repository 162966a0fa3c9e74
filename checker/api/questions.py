"""The jobs behind the commands. They hold the user's text, and read it inside the worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from checker.errors import InputError
from checker.results import Result, Verdict, invalid
from checker.trusted.terms import Term, conjunction, conjuncts
from checker.workers.clock import OutOfTime
from checker.workers.jobs import Watch

if TYPE_CHECKING:
    from checker.syntax import Vocabulary
    from checker.trusted.kernel import Theorem

_T = TypeVar("_T")


def _read(what: str, read: Callable[[str, Vocabulary], _T], text: str, words: Vocabulary) -> _T:
    """Say which of the texts an error is in."""
    try:
        return read(text, words)
    except InputError as error:
        raise InputError(
            f"in {what} {text[:60]!r}: {error.cause}", error.remedy, error.line, error.column
        ) from None


def _all(what: str, texts: Sequence[str], words: Vocabulary) -> tuple[Term, ...]:
    from checker.syntax import read_statements

    return tuple(p for text in texts for p in _read(what, read_statements, text, words))


def _vocabulary(integers: Sequence[str], *, claim: bool) -> Vocabulary:
    from checker.syntax import Vocabulary, read_terms

    named = [x for text in integers for x in _read("the integers", read_terms, text, Vocabulary())]
    if any(x.op != "var" for x in named):
        raise InputError("only a variable can be declared an integer", "give its name alone", 1, 1)
    return Vocabulary(integers=frozenset([*(x.name for x in named), *["n"] * claim]), claim=claim)


def _loss_range(text: str | None, words: Vocabulary) -> tuple[Term, Term] | None:
    from checker.syntax import read_terms

    if text is None:
        return None
    ends = _read("the loss range", read_terms, text, words)
    if len(ends) != 2 or not all(end.sort.is_number for end in ends):
        raise InputError(
            f"{text!r} is not a range for the loss", "write LO,HI, such as 0,1 or -M,M"
        )
    return ends[0], ends[1]


def _own_theorems(libraries: tuple[str, ...], watch: Watch) -> dict[str, Theorem]:
    if not libraries:
        return {}
    from checker.language.proof_files import theorems_of

    return theorems_of(libraries, watch)


@dataclass(frozen=True)
class _Question:
    text: str
    place: dict[str, Any] = field(default_factory=dict, kw_only=True)  # id, file, line, expected

    def answer(self, watch: Watch) -> Result:
        raise NotImplementedError

    def run(self, watch: Watch) -> Iterator[Result]:
        try:
            yield replace(self.answer(watch), **self.place)
        except InputError as error:
            yield invalid(error, self.text, **self.place)
        except OutOfTime as error:
            yield self.unfinished(str(error))

    def unfinished(self, reason: str) -> Result:
        return Result(verdict=Verdict.UNDECIDED, read_as=self.text, reason=reason, **self.place)


@dataclass(frozen=True)
class Inequality(_Question):
    assume: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()

    def answer(self, watch: Watch) -> Result:
        from checker.prover.goal_forms import is_evaluable
        from checker.prover.inequality import decide
        from checker.prover.step_reports import undecided
        from checker.syntax import read_statement
        from checker.trusted.statements.statement import Statement

        words = _vocabulary(self.integers, claim=False)
        goal = read_statement(self.text, words)
        statement = Statement(
            tuple(conjuncts(conjunction(_all("the assumption", self.assume, words)))), goal
        )
        steps = _all("the step", self.steps, words)
        if not is_evaluable(statement.term, *steps):
            raise InputError(
                "prove takes statements about numbers only",
                "put quantifiers in a .proof file",
                1,
                1,
            )
        try:
            with watch.stage("statement"):
                return decide(statement, watch.certify, steps)
        except OutOfTime as error:
            return undecided(str(statement), error, goal)


@dataclass(frozen=True)
class ClaimedBound(_Question):
    assume: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    stability: str = "replace"
    loss: str | None = None
    algorithm: str | None = None
    libraries: tuple[str, ...] = ()

    def answer(self, watch: Watch) -> Result:
        from checker.claims.reader import make_claim
        from checker.claims.verdicts import decide_claim
        from checker.syntax import read_statement

        words = _vocabulary((*self.integers, *["T"] * (self.algorithm == "sgd-convex")), claim=True)
        formula, assumptions = (
            read_statement(self.text, words),
            _all("the assumption", self.assume, words),
        )
        claim = make_claim(
            formula, assumptions, self.stability, _loss_range(self.loss, words), self.algorithm
        )
        own = _own_theorems(self.libraries, watch)
        try:
            with watch.stage("claim"):
                return decide_claim(claim, watch.certify, own=own)
        except OutOfTime as error:
            return Result(verdict=Verdict.UNDECIDED, read_as=str(claim), reason=str(error))


@dataclass(frozen=True)
class Numbers(_Question):
    given: dict[str, str]  # some of n, beta, delta, gap and train_risk
    loss: str | None
    stability: str
    two_sided: bool
    theorem: str | None
    digits: int
    curves: bool
    libraries: tuple[str, ...] = ()

    def answer(self, watch: Watch) -> Result:
        from checker.claims.numbers import Request, certified_bound
        from checker.syntax import read_number

        words = _vocabulary((), claim=True)
        values = {
            name: _read(f"--{name.replace('_', '-')}", read_number, text, words)
            for name, text in self.given.items()
        }
        request = Request(
            values,
            _loss_range(self.loss, words),
            self.stability,
            self.two_sided,
            self.theorem,
            self.digits,
        )
        own = _own_theorems(self.libraries, watch)
        with watch.stage("bound"):
            return certified_bound(request, own, certify=watch.certify, curves=self.curves)


@dataclass(frozen=True)
class ProofFile:
    text: str
    file: str
    libraries: tuple[str, ...] = ()  # the texts of files whose theorems it may use

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.language.proof_files import check_text

        try:
            for checked in check_text(self.text, watch, _own_theorems(self.libraries, watch)):
                yield replace(checked.result, file=self.file)
        except InputError as error:
            yield invalid(error, file=self.file)

    def unfinished(self, reason: str) -> Result:
        return Result(verdict=Verdict.UNDECIDED, read_as="", file=self.file, reason=reason)


@dataclass(frozen=True)
class Listing:
    name: str | None

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.language.catalogue import listed

        yield from listed(self.name)

    def unfinished(self, reason: str) -> Result:
        return Result(verdict=Verdict.UNDECIDED, read_as="", reason=reason)
