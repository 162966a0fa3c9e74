"""The jobs behind the commands. They hold the user's text, and read it inside the worker."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from checker.errors import InputError
from checker.results import Result, Verdict, invalid
from checker.trusted.terms import INTEGER, Term
from checker.workers.clock import OutOfTime
from checker.workers.jobs import Watch

if TYPE_CHECKING:
    from checker.language.own_library import OwnLibrary
    from checker.syntax import Vocabulary


def _vocabulary(integers: Sequence[str], symbols: Mapping[str, Term] | None = None) -> Vocabulary:
    """That of `prove`, or of a claim whose setting has these symbols."""
    from checker.syntax import Vocabulary
    from checker.syntax.wording import declared_names

    own = symbols or {}
    whole = [name for name, symbol in own.items() if symbol.sort == INTEGER]
    return Vocabulary(
        integers=frozenset([*declared_names("the integers", integers), *whole]),
        claim=symbols is not None,
        mentioned=frozenset(own),
    )


def _loss_range(text: str | None, words: Vocabulary) -> tuple[Term, ...]:
    from checker.syntax import read_range
    from checker.syntax.wording import within

    if text is None:
        return ()
    with within("the loss range", text):
        return read_range(text, words)


def _pair(ends: Sequence[Term]) -> tuple[Term, Term] | None:
    return (ends[0], ends[1]) if ends else None


def _own_library(libraries: tuple[str, ...], watch: Watch) -> OwnLibrary:
    from checker.language.own_library import OwnLibrary

    if not libraries:
        return OwnLibrary()
    from checker.language.proof_files import own_library

    return own_library(libraries, watch)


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
    sequences: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()

    def answer(self, watch: Watch) -> Result:
        from checker.api import readings
        from checker.prover.rates import decide
        from checker.prover.step_reports import undecided
        from checker.syntax import doubts
        from checker.syntax.wording import Reading, read_together, with_sequences, with_vectors
        from checker.trusted.statements.statement import Statement

        def decide_reading(reading: Reading, attempt: str) -> Result:
            statement = Statement(reading.assumptions, reading.goal)
            try:
                with watch.stage(f"statement{attempt}"):
                    return decide(statement, watch.certify, reading.steps)
            except OutOfTime as error:
                return undecided(str(statement), error, reading.goal)

        words = with_sequences(_vocabulary(self.integers), self.sequences)
        words = replace(with_vectors(words, self.vectors), has_rates=True)
        reading = read_together(self.text, self.assume, self.steps, words)
        result = readings.decide_as_meant(reading, readings.euler(reading), decide_reading)
        found = chain(doubts.about_names(reading), doubts.about_ranges(self.assume, words))
        return readings.unless_doubted(result, found)


@dataclass(frozen=True)
class ClaimedBound(_Question):
    assume: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    stability: str = "replace"
    loss: str | None = None
    algorithm: str | None = None
    setting: str | None = None
    libraries: tuple[str, ...] = ()

    def answer(self, watch: Watch) -> Result:
        from checker.api import readings
        from checker.claims.reader import make_claim, symbols_of
        from checker.claims.verdicts import decide_claim
        from checker.syntax import doubts
        from checker.syntax.synonyms import stability_named
        from checker.syntax.wording import Reading, read_together

        own = _own_library(self.libraries, watch)
        symbols = symbols_of(self.setting, self.algorithm, own)
        stability = stability_named(self.stability)

        def decide_reading(reading: Reading, attempt: str) -> Result:
            flags = stability, _pair(reading.loss), self.algorithm, self.setting
            claim = make_claim(reading.goal, reading.assumptions, *flags, own)
            try:
                with watch.stage(f"claim{attempt}"):
                    return decide_claim(claim, watch.certify, own=own)
            except OutOfTime as error:
                return Result(verdict=Verdict.UNDECIDED, read_as=str(claim), reason=str(error))

        words = _vocabulary(self.integers, symbols)
        reading = read_together(self.text, self.assume, (), words)
        reading = reading._replace(loss=_loss_range(self.loss, words))
        meanings = [*readings.renamings(reading, symbols), *readings.euler(reading)]
        found = chain(
            doubts.about_names(readings.with_meanings(reading, meanings), symbols),
            doubts.about_ranges(self.assume, words, symbols),
        )
        try:
            result = readings.decide_as_meant(reading, meanings, decide_reading)
        except InputError as error:
            raise next(found, error) from None
        return readings.unless_doubted(result, found)


@dataclass(frozen=True)
class NumbersQuestion(_Question):
    given: dict[str, str]  # some of n, beta, delta, gap and train_risk
    loss: str | None
    stability: str
    two_sided: bool
    theorem: str | None
    digits: int
    curves: bool
    assume: tuple[str, ...] = ()
    algorithm: str | None = None
    setting: str | None = None
    libraries: tuple[str, ...] = ()

    def answer(self, watch: Watch) -> Result:
        from checker.claims.numbers import certified_bound
        from checker.claims.reader import symbols_of
        from checker.claims.requests import Request
        from checker.syntax import read_statements
        from checker.syntax.euler import as_euler
        from checker.syntax.quantities import read_quantity
        from checker.syntax.synonyms import stability_named
        from checker.syntax.wording import within

        own = _own_library(self.libraries, watch)
        words = _vocabulary((), symbols_of(self.setting, self.algorithm, own))
        assumptions: list[Term] = []
        for text in self.assume:
            with within("the assumption", text):
                assumptions += map(as_euler, read_statements(text, words))
        request = Request(
            {name: read_quantity(name, text, words) for name, text in self.given.items()},
            _pair([as_euler(end) for end in _loss_range(self.loss, words)]),
            stability_named(self.stability),
            self.two_sided,
            self.theorem,
            self.digits,
            tuple(assumptions),
            self.setting,
            self.algorithm,
        )
        with watch.stage("bound"):
            return certified_bound(request, own, certify=watch.certify, curves=self.curves)


@dataclass(frozen=True)
class ProofFileJob:
    text: str
    file: str
    libraries: tuple[str, ...] = ()  # the texts of files whose theorems it may use

    def run(self, watch: Watch) -> Iterator[Result]:
        from checker.language.proof_files import check_text

        try:
            for checked in check_text(self.text, watch, _own_library(self.libraries, watch)):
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
