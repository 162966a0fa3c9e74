"""The setting at one place in a document: each part with its evidence, or marked as assumed."""

from __future__ import annotations

from checker.papers.reading.layout import NEARBY, Mark, around, by_nearness
from checker.papers.reading.losses import Range
from checker.papers.reading.paper import Paper
from checker.papers.reading.stabilities import Role, Stability
from checker.papers.reading.steps import named, names_in
from checker.trusted.terms import ONE, ZERO


class Setting:
    def __init__(self, paper: Paper, offset: int, names: frozenset[str]) -> None:
        """`names` are those of the formula at this offset. A pin overrules the text."""
        self.paper, self.offset, self.names = paper, offset, names
        self.pinned = paper.pins.at(offset)
        self.passage = paper.layout.passage(offset)
        self.confidence = paper.confidences.at(offset)

    def _pinned_role(self, role: str) -> Role | None:
        said = self.pinned.symbols.get(role)
        return Role(said.value, said.offset) if said else None

    def _nearest(self, uses: list[Mark]) -> Role | None:
        return next((Role(*use) for use in by_nearness(uses, self.passage, self.offset)), None)

    def is_near(self, offset: int | None) -> bool:
        if offset is None:
            return False
        return offset in self.paper.pins.places or abs(offset - self.offset) < NEARBY

    def size(self) -> Role | None:
        sizes = self.paper.sizes
        uses = [
            use for name in sorted(self.names) for use in around(sizes.get(name, []), self.offset)
        ]
        return self._pinned_role("n") or self._nearest(uses)

    def assumed_size(self) -> Role | None:
        """The one usual letter in the formula, unless the text has another for the sample size."""
        usual = sorted(self.names & {"n", "m", "N"})
        others = (
            use.offset for uses in self.paper.sizes.values() for use in around(uses, self.offset)
        )
        if len(usual) != 1 or any(map(self.is_near, others)):
            return None
        return Role(usual[0], None)

    def stability(self, elsewhere: bool = False) -> Stability | None:
        """With `elsewhere`, the symbol may be in the passage without being in the formula."""
        stabilities = self.paper.stabilities
        mentions = stabilities.mentions
        names = sorted(self.names & mentions.keys())
        if not names and elsewhere:
            near = ((name, m) for name in mentions for m in around(mentions[name], self.offset))
            names = sorted({name for name, m in near if self.passage.holds(m.offset)})
        current = ((name, stabilities.current(name, self.offset)) for name in names)
        uses = [Mark(name, found[0].offset) for name, found in current if found]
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
