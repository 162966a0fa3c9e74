"""The reading of a formula that papers mean, and the others that its author might have meant."""

from __future__ import annotations

from contextlib import suppress

from checker import limits
from checker.syntax.latex.cursor import Choices, Unreadable
from checker.syntax.latex.notation import Notation
from checker.syntax.latex.parser import Parser
from checker.syntax.latex.tokens import Tokens, flattened
from checker.trusted.terms import Term, show

_MOST_FORKS = 8


def _parse(tokens: Tokens, notation: Notation, choices: Choices) -> Term:
    start, end = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
    notation.begin()
    term = None
    with suppress(RecursionError):
        term = Parser(tokens, end, notation, choices, {}).whole()
    if term is None or term.depth > limits.TERM_DEPTH:
        cause = "operations are nested too deeply"
        raise Unreadable(cause, "split the formula, or group a long sum with brackets", start)
    return term


def _reading(tokens: Tokens, notation: Notation, choices: Choices) -> Term:
    term = _parse(tokens, notation, choices)
    for number, fork in enumerate(choices.forks):
        if fork.usual is None:
            cause = f"it is not clear {fork.question}"
            with suppress(Unreadable):
                other = _parse(tokens, notation, Choices(frozenset({number})))
                cause += f": this may mean {show(term)[:200]} or {show(other)[:200]}"
            raise Unreadable(cause, "add brackets", fork.offset)
    return term


def read_tokens(tokens: Tokens, notation: Notation) -> Term:
    """The one reading. Raises `Unreadable` if there is none, or no way to choose."""
    return _reading(tokens, notation, Choices())


def unusual_readings(tokens: Tokens, notation: Notation, binary_log: bool = True) -> list[Term]:
    """What a readable formula says if its author breaks with a convention."""
    choices = Choices()
    usual = _reading(tokens, notation, choices)
    forks = range(min(len(choices.forks), _MOST_FORKS))
    attempts = [Choices(frozenset({number})) for number in forks] + [Choices(frozenset(forks))]
    if binary_log and any(token.text == "\\log" for token in flattened(tokens)):
        attempts.append(Choices(binary_log=True))
    found = []
    for attempt in attempts:
        with suppress(Unreadable):
            found.append(_parse(tokens, notation, attempt))
    return [term for term in dict.fromkeys(found) if term is not usual]
