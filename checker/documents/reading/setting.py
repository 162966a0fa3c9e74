"""The setting at one place in a document: each part with its evidence, or marked as assumed."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from checker.documents.reading.layout import NEARBY, Formula, Span, by_nearness
from checker.documents.reading.losses import Range
from checker.documents.reading.paper import Paper
from checker.documents.reading.phrases import PROBABILITY
from checker.documents.reading.stabilities import Role, Stability
from checker.documents.reading.steps import LocalNotation, named, names_in, number_in
from checker.syntax.latex.scanner import tokenise
from checker.terms import ONE, ZERO, Term


class Confidence(NamedTuple):
    offset: int
    level: Term


class _Use(NamedTuple):
    name: str
    offset: int


class Setting:
    def __init__(self, paper: Paper, offset: int, names: frozenset[str]) -> None:
        """`names` are those of the formula at this offset. A pin overrules the text."""
        self.paper, self.offset, self.names = paper, offset, names
        self.pinned = paper.pins.at(offset)
        self.passage = paper.layout.passage(offset)

    def _pinned_role(self, role: str) -> Role | None:
        said = self.pinned.symbols.get(role)
        return Role(said.value, said.offset) if said else None

    def _nearest(self, uses: list[_Use]) -> Role | None:
        return next((Role(*use) for use in by_nearness(uses, self.passage, self.offset)), None)

    def is_near(self, offset: int | None) -> bool:
        if offset is None:
            return False
        return offset in self.paper.pins.places or abs(offset - self.offset) < NEARBY

    def size(self) -> Role | None:
        sizes = self.paper.sizes
        uses = [_Use(name, at) for name in sorted(self.names) for at in sizes.get(name, ())]
        return self._pinned_role("n") or self._nearest(uses)

    def assumed_size(self) -> Role | None:
        """The one usual letter in the formula, unless the text has another for the sample size."""
        usual = sorted(self.names & {"n", "m", "N"})
        others = (at for offsets in self.paper.sizes.values() for at in offsets)
        if len(usual) != 1 or any(map(self.is_near, others)):
            return None
        return Role(usual[0], None)

    def stability(self, elsewhere: bool = False) -> Stability | None:
        """With `elsewhere`, the symbol may be in the passage without being in the formula."""
        stabilities = self.paper.stabilities
        mentions = stabilities.mentions
        names = sorted(self.names & mentions.keys())
        if not names and elsewhere:
            names = [n for n in mentions if any(self.passage.holds(m.offset) for m in mentions[n])]
        current = ((name, stabilities.current(name, self.offset)) for name in names)
        uses = [_Use(name, found[0].offset) for name, found in current if found]
        symbol = self._pinned_role("beta") or self._nearest(uses)
        said = self.pinned.stability
        if symbol is None and said and "beta" in self.names:
            symbol = Role("beta", said.offset)
        if symbol is None:
            return None
        read = stabilities.described(symbol, self.offset)
        if said is None:
            return read
        convention, notion = Role(said.value, said.offset), Role("uniform", said.offset)
        return read._replace(convention=convention, notion=notion)

    def ranges(self) -> list[Range]:
        if self.pinned.loss:
            return [Range(*self.pinned.loss)]
        if pinned := self._pinned_role("M"):
            return [Range(pinned.offset, ZERO, named(pinned.name))]
        return self.paper.losses.ranges(self.offset, self.names)

    @functools.cached_property
    def confidence(self) -> Confidence | None:
        """The "with probability at least ..." that the formula's passage states."""
        layout = self.paper.layout
        sentence = layout.sentence(self.offset)
        found = [
            Confidence(formula.start, level)
            for formula in layout.within(Span(self.passage.start, sentence.end))
            if (level := self._level(formula)) is not None
        ]
        for match in PROBABILITY.finditer(layout.words(*sentence)):
            typed = re.sub(r" ?\\?%", r"\\%", (match["number"] or "").rstrip("."))
            level = number_in(tokenise(typed), LocalNotation(self.paper.usage, self.offset))
            if level is not None and not match["most"] and not match["except"]:
                found.append(Confidence(sentence.start, level))
        return next(iter(by_nearness(found, sentence, self.offset)), None)

    def _level(self, formula: Formula) -> Term | None:
        layout = self.paper.layout
        phrases = PROBABILITY.finditer(layout.before(formula))
        phrase = next((match for match in phrases if not match["number"]), None)
        tokens = [token for token in formula.tokens if token.text not in (".", ",", ":")]
        inside = [k for k, t in enumerate(tokens) if re.fullmatch(r"w\.?p\.?|with prob.*", t.text)]
        if not (phrase or inside or layout.after(formula).startswith("的概率")):
            return None
        tokens = tokens[inside[0] + 1 :] if inside else tokens
        tokens = tokens[1:] if tokens and tokens[0].text in ("\\ge", ">") else tokens
        level = number_in(tokens, LocalNotation(self.paper.usage, formula.start))
        if level is None or phrase is None:
            return level
        if phrase["except"]:
            return ONE - level
        return None if phrase["most"] else level

    def failure_chance(self) -> Role | None:
        """The delta of "with probability 1 - delta"."""
        if pinned := self._pinned_role("delta"):
            return pinned
        stated = self.confidence
        if stated is None or stated.level.op != "sub" or stated.level.args[0] is not ONE:
            return None
        chance = stated.level.args[1]
        if chance.op == "var":
            return Role(chance.name, stated.offset)
        return Role("delta", stated.offset) if "delta" in names_in(chance) else None
