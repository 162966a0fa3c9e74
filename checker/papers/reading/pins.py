"""The comments by which an author says what the text leaves open: `% boundcheck: assume t > 0`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checker.errors import InputError
from checker.papers.reading.layout import Formula, Layout, Span
from checker.papers.reading.steps import applied_symbol, names_in
from checker.papers.sources.expansion import Place
from checker.syntax import Vocabulary, read_statements, read_terms
from checker.syntax.latex.scanner import tokenise
from checker.syntax.latex.tokens import split
from checker.trusted.terms import Term, conjuncts

ROLES = ("n", "beta", "delta", "M", "R", "Rhat", "G")
_WORDS = "assume, integer, symbols, stability, loss, check, ignore or reset"


class Said(NamedTuple):
    offset: int
    value: str


@dataclass(frozen=True)
class Pinned:
    """What the pins before some place have settled."""

    assumptions: tuple[tuple[int, Term], ...] = ()
    integers: frozenset[str] = frozenset()
    symbols: Mapping[str, Said] = field(default_factory=dict)  # the author's name for each role
    stability: Said | None = None
    loss: tuple[int, Term, Term] | None = None
    ignoring: bool = False


class Pin(NamedTuple):
    offset: int
    place: Place
    text: str
    word: str
    names: frozenset[str] = frozenset()  # those that it assumes something of


def _name(text: str) -> str:
    text = text.strip(" $")
    if re.fullmatch(r"[A-Za-z]\w*'*", text):
        return text
    applied = applied_symbol(tokenise(text))
    if applied is None:
        raise InputError(f"{text[:40]!r} is not a symbol", "write one such as m or \\hat L")
    return applied.symbol.name


def _items(text: str) -> list[str]:
    parts = split(tokenise(text), ",")
    if not all(parts):
        raise InputError("a symbol is missing", "list the symbols with commas between them")
    return [text[part[0].start : part[-1].end] for part in parts]


def _symbols(text: str, offset: int) -> dict[str, Said]:
    found = {}
    for item in _items(text):
        role, equals, name = (part.strip() for part in item.partition("="))
        if not equals or role not in ROLES:
            remedy = f"write `symbols n = m, beta = \\gamma`; the roles are {', '.join(ROLES)}"
            raise InputError(f"{item[:40]!r} does not give a role its symbol", remedy)
        found[role] = Said(offset, _name(name))
    return found


def _applied(state: Pinned, word: str, rest: str, offset: int) -> Pinned:
    if word == "assume":
        new = [p for term in read_statements(rest, Vocabulary()) for p in conjuncts(term)]
        # Pins that stand together add up. A later one starts afresh on its symbols.
        kept = [
            (at, p)
            for at, p in state.assumptions
            if offset - at < 40 or not names_in(p) <= names_in(*new)
        ]
        return replace(state, assumptions=(*kept, *((offset, p) for p in new)))
    if word in ("integer", "integers"):
        return replace(state, integers=state.integers | {_name(item) for item in _items(rest)})
    if word in ("symbol", "symbols"):
        return replace(state, symbols={**state.symbols, **_symbols(rest, offset)})
    if word == "stability":
        if rest.removesuffix("-one") not in ("replace", "remove"):
            raise InputError(f"{rest[:40]!r} is no convention", "write replace or remove")
        return replace(state, stability=Said(offset, rest.removesuffix("-one")))
    if word == "loss":
        ends = read_terms(re.sub(r"^(?:in )?\$?\[(.*)\]\$?$", r"\1", rest), Vocabulary())
        if len(ends) != 2 or not all(end.sort.is_number for end in ends):
            raise InputError("the range of the loss needs two numbers", "write `loss 0, M`")
        return replace(state, loss=(offset, ends[0], ends[1]))
    if word == "ignore" and rest in ("", "begin", "end"):
        return replace(state, ignoring=rest == "begin") if rest else state
    if word in ("check", "reset") and not rest:
        return Pinned() if word == "reset" else state
    raise InputError(f"{f'{word} {rest}'.strip()[:40]!r} is not a pin", f"use {_WORDS}")


class Pins:
    def __init__(self, layout: Layout, comments: Iterable[tuple[int, Place, str]]) -> None:
        self._layout = layout
        self._offsets, self._states = [-1], [Pinned()]
        self.pins: list[Pin] = []
        self.places: dict[int, Place] = {}  # of the pins, by their offsets
        self.broken: list[tuple[Pin, InputError]] = []
        for offset, place, text in comments:
            word, rest = (*text.split(maxsplit=1), "", "")[:2]
            pin, self.places[offset] = Pin(offset, place, text, word.lower()), place
            try:
                state = _applied(self.at(offset), pin.word, rest.strip(), offset)
            except InputError as error:
                self.broken.append((pin, error))
                continue
            new = [p for at, p in state.assumptions if at == offset and pin.word == "assume"]
            if pin.word != "ignore" or not rest:
                self.pins.append(pin._replace(names=names_in(*new)))
            # One that ends a line of mathematics, or is inside a display, speaks of that formula.
            formula = self.formula_around(pin)
            self._offsets.append(max(formula.start if formula else offset, self._offsets[-1]))
            self._states.append(state)

    def formula_around(self, pin: Pin) -> Formula | None:
        earlier = self._layout.within(Span(max(pin.offset - 50_000, 0), pin.offset))[-1:]
        trailing = earlier and re.fullmatch(
            r"[ \t.,;]*", self._layout.text[earlier[0].end : pin.offset]
        )
        return earlier[0] if trailing else None

    def at(self, offset: int) -> Pinned:
        """Assumptions last to the end of their section; the rest, until they are replaced."""
        state = self._states[bisect_right(self._offsets, offset) - 1]
        current = [(at, p) for at, p in state.assumptions if self._layout.governs(at, offset)]
        return replace(state, assumptions=tuple(current))
