"""Which formulas and links each pin speaks of."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable
from typing import NamedTuple

from checker.errors import InputError
from checker.papers.layout import Formula, Link, Span
from checker.papers.layout.chains import hides_comparison
from checker.papers.layout.idioms import COMPARISONS
from checker.papers.pins.scopes import Pin, Pins
from checker.syntax.latex.symbols import take_symbol
from checker.syntax.latex.tokens import Tokens
from checker.trusted.kernel import manifest

_REACH = 8_000  # characters: how far ahead a pin looks for its formula
_NEED_A_FORMULA = ("assume", "check", "ignore", "by")


class PinnedReasons(NamedTuple):
    """What `by` says that a step follows from."""

    spans: tuple[Span, ...] = ()  # lines and theorems of the document
    names: tuple[str, ...] = ()  # theorems of the library


def _comparisons(formula: Formula) -> list[Link]:
    links = (link for chain in formula.chains for link in chain.links())
    return [link for link in links if link.relation.text in COMPARISONS]


def _names(tokens: Tokens) -> set[str]:
    letters = (k for k, token in enumerate(tokens) if token.kind in ("letter", "word"))
    found = {take_symbol(tokens, position)[0].name for position in letters}
    return found.union(*(_names(token.inner) for token in tokens if token.inner))


class Targets:
    """`asserts` tells a formula that claims something from one that only defines or supposes."""

    def __init__(self, pins: Pins, asserts: Callable[[Formula], bool]) -> None:
        self._pins, self._document, self._asserts = pins, pins.document, asserts
        self.formulas: set[Formula] = set()  # those that are pinned
        self.broken = list(pins.broken)
        self._ignored: set[int] = set()  # a link is known by the offset of its relation
        self._reasons: dict[int, PinnedReasons] = {}
        for pin in pins.pins:
            try:
                self._attach(pin)
            except InputError as error:
                self.broken.append(pin.error(error))

    def is_ignored(self, link: Link) -> bool:
        offset = link.relation.start
        return offset in self._ignored or self._pins.at(offset).ignoring

    def reasons(self, link: Link) -> PinnedReasons:
        return self._reasons.get(link.relation.start, PinnedReasons())

    def _attach(self, pin: Pin) -> None:
        formulas = [] if pin.word == "reset" else self._formulas(pin)
        if not formulas and pin.word in _NEED_A_FORMULA and not self._is_used_later(pin):
            where = "is at that place" if pin.named and pin.word != "assume" else "follows"
            raise InputError(f"no formula {where} that this pin speaks of", "move it, or remove it")
        links = [link for formula in formulas for link in self._row(pin, formula)]
        if pin.word == "ignore":
            self._ignored.update(link.relation.start for link in links)
            return
        if not all(_comparisons(f) or hides_comparison(f.tokens) for f in formulas):
            raise InputError("the pinned formula compares nothing", "move the pin")
        if pin.word == "by":
            spans, names = self._read_reasons(pin)
            for link in links:
                known = self.reasons(link)
                both = PinnedReasons(known.spans + spans, known.names + names)
                self._reasons[link.relation.start] = both
        self.formulas.update(formulas)

    def _formulas(self, pin: Pin) -> list[Formula]:
        """The formula that holds the pin or follows at once, or else the next that it bears on."""
        document = self._document
        if around := self._pins.formula_around(pin):
            return [around]
        start = pin.named.start if pin.named else pin.offset
        ahead = document.within(Span(start, start + _REACH))
        if ahead and ahead[0].display and not document.text[start : ahead[0].start].strip():
            return ahead[:1]
        if pin.word not in _NEED_A_FORMULA:
            return []
        if pin.named:
            inside = [f for f in document.within(pin.named) if self._bears_on(pin, f)]
            if inside or pin.word != "assume":
                return inside
        return next(([formula] for formula in ahead if self._bears_on(pin, formula)), [])

    def _bears_on(self, pin: Pin, formula: Formula) -> bool:
        if hides_comparison(formula.tokens):
            return True
        mentions = not pin.names or not pin.names.isdisjoint(_names(formula.tokens))
        return mentions and bool(_comparisons(formula)) and self._asserts(formula)

    def _is_used_later(self, pin: Pin) -> bool:
        """An assumption in the preamble may be far from the formulas that use it."""
        later = self._document.within(Span(pin.offset, len(self._document.text)))
        if not pin.names:
            return pin.word == "assume" and bool(later)
        return any(pin.names & _names(formula.tokens) for formula in later if formula.chains)

    def _row(self, pin: Pin, formula: Formula) -> list[Link]:
        """Within a display, the links of the pin's own row, or else the next link."""
        links = _comparisons(formula)
        start = pin.named.start if pin.named else pin.offset
        if not formula.start < start < formula.end:
            return links
        line = self._document.place(start).line
        sites = [(link, self._document.site(link)) for link in links]
        row = [link for link, site in sites if site.line == line]
        row = row or [link for link, site in sites if site.line < line <= site.end_line]
        return row or [link for link in links if link.relation.start >= start][:1]

    def _read_reasons(self, pin: Pin) -> PinnedReasons:
        spans, names = [], []
        file = self._document.place(pin.offset).file
        for item in map(str.strip, re.split(r",(?![^{}]*\})| and ", pin.rest)):
            written = re.sub(r"^\w+\.?[ ~](?=\\\w*ref)", "", item)  # Lemma~\ref{...}
            if span := self._pins.references.find(written, file):
                spans.append(span)
            else:
                names += _library_theorems(item)
        return PinnedReasons(tuple(spans), tuple(names))


def _library_theorems(name: str) -> list[str]:
    """The theorem of this name, or else those that have these words in theirs."""
    known = list(manifest.names())
    wanted = re.sub(r"[\s–-]+", "_", re.sub(r"(['’]s)?( inequality)?$", "", name.lower()))
    found = [wanted] if wanted in known else [x for x in known if f"_{wanted}_" in f"_{x}_"]
    if not found:
        near = difflib.get_close_matches(wanted, known)
        remedy = f"try {' or '.join(near)}" if near else "`boundcheck library` lists the theorems"
        cause = (
            f"{name[:40]!r} is no line, label or theorem of the document, and not in the library"
        )
        raise InputError(cause, remedy)
    return found
