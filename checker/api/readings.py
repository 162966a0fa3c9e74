"""Which reading of a question gets the verdict, where `e` or `m` may be a variable or may not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.errors import InputError
from checker.prover.inequality import NO_POINT
from checker.results import Result, Verdict
from checker.syntax.euler import LETTER_E, as_euler
from checker.syntax.synonyms import synonyms
from checker.syntax.wording import Reading
from checker.trusted.evaluation import Evaluator, refining
from checker.trusted.terms import Term, number, substitute, subterms, variables
from checker.trusted.terms import replace as replace_terms

_HOLDS = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.CONTRADICTORY)
_FAILS = (Verdict.REFUTED, Verdict.UNDEFINED, Verdict.UNSUPPORTED)
_SAMPLE_SIZES = (2, 5, 50, *(10**k for k in range(1, 13)))


class Meaning(NamedTuple):
    """What a name may stand for, instead of any value that the assumptions allow."""

    name: Term
    change: Callable[[Term], Term]
    note: str


def _holds(p: Term) -> bool:
    try:
        return refining(lambda bits: Evaluator({}, bits).holds(p))
    except ArithmeticError:
        return False


def _about_only(x: Term, reading: Reading) -> list[Term]:
    return [p for p in reading.assumptions if p.free == {x} and p.op != "all"]


def euler(reading: Reading) -> list[Meaning]:
    """Euler's number, if `e` is mentioned and no assumption about it alone rules that out."""
    mentioned = any(LETTER_E in term.free for term in reading.terms)
    if not mentioned or not all(_holds(as_euler(p)) for p in _about_only(LETTER_E, reading)):
        return []
    note = "e is read as Euler's number, exp(1); for a variable, choose another name"
    return [Meaning(LETTER_E, as_euler, note)]


def renamings(reading: Reading, symbols: Mapping[str, Term]) -> list[Meaning]:
    """The names of a claim that stand for symbols of its setting, such as m for n."""
    named = {x.name: x for x in variables(*reading.terms)}
    constrained = {x.name for p in reading.assumptions for x in p.free}
    taken = {*symbols, *(x.name for x in variables(*reading.loss))}
    return [
        _renaming(named[name], symbols[symbol])
        for name, symbol in synonyms(named, constrained, taken).items()
        if symbol in symbols and (symbol != "n" or _may_be_a_sample_size(named[name], reading))
    ]


def _renaming(name: Term, symbol: Term) -> Meaning:
    note = f"{name.name} is read as {symbol.name}"
    return Meaning(name, lambda term: replace_terms(term, {name: symbol}), note)


def _may_be_a_sample_size(x: Term, reading: Reading) -> bool:
    if any(x in p.free for p in reading.assumptions):
        # A bound shrinks as the sample grows, so the size is in a denominator or an exponent.
        parts = subterms(*reading.terms)
        shrinking = (
            t.args[-1] if t.op == "div" else t for t in parts if t.op in ("div", "exp", "pow")
        )
        if not any(x in term.free for term in shrinking):
            return False
    conditions = _about_only(x, reading)
    stated = [t.data for t in subterms(*conditions) if t.op == "num" and t.data.denominator == 1]
    return any(
        all(_holds(substitute(p, {x: number(size)})) for p in conditions)
        for size in (*_SAMPLE_SIZES, *stated)
        if size >= 2
    )


def with_meanings(reading: Reading, meanings: Sequence[Meaning]) -> Reading:
    for meaning in meanings:
        reading = reading.changed(meaning.change)
    return reading


def noted(result: Result, meanings: Sequence[Meaning]) -> Result:
    return replace(result, notes=(*(meaning.note for meaning in meanings), *result.notes))


def decide_as_meant(
    reading: Reading, meanings: Sequence[Meaning], decide: Callable[[Reading, str], Result]
) -> Result:
    """Names stay variables if the statement is proved so, or if the meanings break its assumptions.

    `decide` is given a reading, and a word that tells its attempts apart.
    """
    if not meanings:
        return decide(reading, "")
    names = {meaning.name for meaning in meanings}
    constrained = any(not names.isdisjoint(p.free) for p in reading.assumptions)
    as_variables = None
    if constrained or not names.isdisjoint(reading.goal.free):
        try:
            as_variables = decide(reading, "")
        except InputError:
            pass  # a claim has no variable of which nothing is assumed
        else:
            if as_variables.verdict in _HOLDS:
                return as_variables
    meant = noted(decide(with_meanings(reading, meanings), " as meant"), meanings)
    if as_variables is not None and constrained:
        if meant.verdict == Verdict.CONTRADICTORY:
            return as_variables
        if NO_POINT in meant.notes:
            reason = "it holds under this reading, but the assumptions may rule the reading out"
            lowered = Result(verdict=Verdict.UNDECIDED, read_as=meant.read_as, reason=reason)
            return noted(lowered, meanings)
    return meant


def unless_doubted(result: Result, doubts: Iterable[InputError]) -> Result:
    """A statement is not found wrong under a reading that its author may not have meant."""
    if result.verdict in _FAILS:
        for doubt in doubts:
            raise doubt
    return result
