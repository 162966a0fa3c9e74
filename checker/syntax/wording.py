"""A statement together with its assumptions and steps. A name means the same in all of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from checker.errors import InputError
from checker.limits import FORMULA_CHARACTERS
from checker.syntax import read_quantified, read_statement, read_statements, read_terms
from checker.syntax.characters import normalised
from checker.syntax.euler import LETTER_E
from checker.syntax.grammar import check_exponents
from checker.syntax.lexemes import names_in
from checker.syntax.sequences import sequence
from checker.syntax.vocabulary import Vocabulary
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import (
    BINDERS,
    INTEGER,
    VECTOR,
    Function,
    Term,
    between,
    body_at,
    conjunction,
    conjuncts,
    for_all,
    functions_in,
    show,
    subterms,
    variable,
    variables,
)
from checker.trusted.terms.printing import bound_variable
from checker.trusted.terms.ranges import quantifier_range

# A bound with no Pr or E in it is meant with this probability anyway.
_WITH_PROBABILITY = (
    r"(?:[Ww]ith prob(?:ability|\.)|w\.p\.)(?: at least| ?>=| ?≥)? ?\$?1 ?[-−] ?(?:\\?delta|δ)\$?"
)
_CONFIDENCE = re.compile(rf"^\s*{_WITH_PROBABILITY}[,:]|,?\s{_WITH_PROBABILITY}\.?\s*$")


class Reading(NamedTuple):
    goal: Term
    assumptions: tuple[Term, ...] = ()
    steps: tuple[Term, ...] = ()
    loss: tuple[Term, ...] = ()  # the two ends of its range, if they are given

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.goal, *self.assumptions, *self.steps, *self.loss)

    def changed(self, change: Callable[[Term], Term]) -> Reading:
        return Reading(change(self.goal), *(tuple(map(change, part)) for part in self[1:]))


@contextmanager
def within(what: str, text: str) -> Iterator[None]:
    """Say which of the texts an error is in."""
    try:
        yield
    except InputError as error:
        cause = f"in {what} {text[:60]!r}: {error.cause}"
        raise InputError(cause, error.remedy, error.line, error.column) from None


def declared_names(what: str, texts: Sequence[str]) -> list[str]:
    """The names that --integer or --sequence lists."""
    names = []
    for text in texts:
        with within(what, text):
            listed = text if "\\" in text else re.sub(r"(?<=\w)\s+(?=\w)", ",", text)
            for x in read_terms(listed, Vocabulary()):
                if x.op != "var":
                    raise InputError(f"{show(x)[:40]} is not a name", "give names alone", 1, 1)
                names.append(x.name)
    return names


def with_sequences(words: Vocabulary, texts: Sequence[str]) -> Vocabulary:
    """The vocabulary of `prove`. A sequence may be named `a`, `a(t)` or `a(i, j)`."""
    for text in texts:
        applied = re.fullmatch(r"\s*([^(),]+)\(([^()]*)\)\s*", text)
        names = declared_names("the sequences", [applied[1] if applied else text])
        arity = applied[2].count(",") + 1 if applied else 1
        words = words.extended(*(sequence(name, arity) for name in names))
    return replace(words, has_sequences=True)


def with_vectors(words: Vocabulary, texts: Sequence[str]) -> Vocabulary:
    names = declared_names("the vectors", texts)
    if twice := [name for name in names if name in words.names or name in words.integers]:
        raise InputError(
            f"{twice[0]} is declared as a vector and as something else", "keep one", 1, 1
        )
    return words.extended(*(variable(name, VECTOR) for name in names))


def read_together(
    goal: str, assume: Sequence[str], steps: Sequence[str], words: Vocabulary
) -> Reading:
    """What one text shows of a name, such as that `c` is a sequence, holds in the others too."""
    declared_integers = words.integers
    names = (names_in(normalised(text[:FORMULA_CHARACTERS])) for text in (goal, *assume, *steps))
    words = replace(words, mentioned=words.mentioned.union(*names))
    while True:
        reading = _read(goal, assume, steps, words)
        if "e" not in words.names and any(LETTER_E in term.free for term in reading.terms):
            # LaTeX takes e^x for exp(x). With an e on its own too, both must be the same e.
            words = words.extended(LETTER_E)
            continue
        if not words.has_sequences:
            return reading
        found = [f for term in reading.terms for f in functions_in(term) if f != BIG_O]
        new = [f for f in found if f.name not in words.names]
        indices = {x.name for x in variables(*reading.terms) if x.sort == INTEGER}
        if not new and indices <= words.integers:
            break
        words = replace(words.extended(*new), integers=words.integers | indices)
    if not found:
        return reading
    _check_names(reading, found)
    general = (_for_every_index(p, reading, declared_integers) for p in reading.assumptions)
    return reading._replace(assumptions=tuple(general))


def _read(goal: str, assume: Sequence[str], steps: Sequence[str], words: Vocabulary) -> Reading:
    if words.claim and not re.search(r"Pr|\bP\b|ℙ|\bE\b|𝔼", goal):
        goal = _CONFIDENCE.sub(lambda match: re.sub(r"[^$]", " ", match[0]), normalised(goal))
    statement = read_statement(goal, words)
    check_exponents(goal)
    assumptions = _all("the assumption", assume, words)
    proved_first = _all("the step", steps, words)
    if statement.op == "all" and not words.claim and (opened := read_quantified(goal, words)):
        # Its variables become the statement's own, so that a witness can give their values.
        others = {x.name for term in (*assumptions, *proved_first) for x in term.free}
        if others.isdisjoint(x.name for x in opened.variables):
            statement, assumptions = opened.body, (*assumptions, opened.guard)
    while statement.op == "all" and statement.data.is_number and not words.claim:
        taken = {x.name for term in (statement, *assumptions, *proved_first) for x in term.free}
        x = bound_variable(statement.data, taken)
        limits, statement = quantifier_range(x, body_at(statement, x))
        assumptions += (between(limits[0], x, limits[1]),) if limits else ()
    return Reading(statement, tuple(conjuncts(conjunction(assumptions))), proved_first)


def _all(what: str, texts: Sequence[str], words: Vocabulary) -> tuple[Term, ...]:
    statements = []
    for text in texts:
        with within(what, text):
            statements += read_statements(text, words)
            check_exponents(text)
    return tuple(statements)


def _check_names(reading: Reading, sequences: list[Function]) -> None:
    """`c` and `c_max` are tied to the sequence c_i in the reader's mind, and not in a formula."""
    constrained = {x for p in reading.assumptions for x in p.free}
    for x in variables(*reading.terms):
        head = x.name.partition("_")[0]
        if any(f.name == x.name for f in sequences):
            raise InputError(f"{x.name} is both a sequence and a number", "rename one", 1, 1)
        if x not in constrained and any(f.name == head for f in sequences):
            cause = f"{head} is a sequence, and nothing says what {x.name} has to do with it"
            remedy = f"assume what it is, in terms of {head}_i, or rename it if they are unrelated"
            raise InputError(cause, remedy, 1, 1)


def _for_every_index(assumption: Term, reading: Reading, declared: frozenset[str]) -> Term:
    """An assumption `c_i >= 0` about a sum over i speaks of every term, not of some one i."""
    entries = [t for t in subterms(assumption) if t.op == "app"]
    indices = variables(*(index for t in entries for index in t.args))
    loose = [i for i in indices if i not in reading.goal.free]
    if not loose:
        return assumption
    others = [p for p in reading.assumptions if p is not assumption]
    i, functions = loose[0], {t.data for t in entries}
    defined = any(p.op == "eq" and p.args[0] is i and not functions & p.free for p in others)
    if len(loose) == 1 and i.name in declared and defined:
        return assumption
    ranges = _ranges_of(functions, reading.goal)
    alone = not any(i in p.free and not functions_in(p) for p in others)
    if alone and len(ranges) == 1 and all(t.args == (i,) for t in entries):
        for lo, hi in filter(None, ranges):
            return for_all(i, assumption, between(lo, i, hi))
    cause = f"the assumption {show(assumption)[:80]} does not say for which {i.name} it holds"
    remedy = f'begin it with the range that is meant, as in "for all {i.name} in 1..n: ..."'
    raise InputError(cause, remedy, 1, 1)


def _ranges_of(sequences: set[Function], term: Term) -> set[tuple[Term, Term] | None]:
    """The limits of each sum that runs through the sequences. None stands for any other use."""
    ranges: set[tuple[Term, Term] | None] = set()
    for part in subterms(term, enter_binders=False):
        if part.op == "app" and part.data in sequences:
            ranges.add(None)
        elif part.op in BINDERS and not sequences.isdisjoint(part.args[-1].free):
            body = list(subterms(part.args[-1]))
            indices = [index for t in body if t.op == "app" for index in t.args]
            flat = len(part.args) == 3 and not any(t.op in BINDERS for t in body)
            plain = flat and all(index.op == "bound" for index in indices)
            ranges.add((part.args[0], part.args[1]) if plain else None)
    return ranges
