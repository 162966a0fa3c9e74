"""The setting at one place in a document: each part with its evidence, or marked as assumed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

from checker.documents.evidence import Mention, Range
from checker.documents.layout import NEARBY, Formula, Span
from checker.documents.paper import Paper
from checker.documents.steps import LocalNotation, named, names_in, number_in
from checker.terms import ONE, ZERO, Term

_PROBABILITY = re.compile(
    r"(?P<except>(?:except|outside)\b.{0,25})?(?:probability|prob\.|w\.? ?p\.?|confidence(?: level)?)"
    r"(?: of)?(?: \(?over (?:[\w$.-]+ ){0,9}?[\w$.]+\)?)?,?"
    r"(?: (?:at least|(?:greater|more|larger|no less|not less) than|exceeding|(?P<most>at most|less than)))?"
    r"(?: (?P<number>[\d.]+(?: ?\\?%)?)(?![\d -]*[-−])| ?$)"
)


class _Placed(Protocol):
    @property
    def offset(self) -> int: ...


_P = TypeVar("_P", bound=_Placed)


def by_nearness(found: Sequence[_P], passage: Span, offset: int) -> list[_P]:
    """Those in the passage, then those before it, then those after; the nearest first."""
    return sorted(
        found,
        key=lambda f: (not passage.holds(f.offset), f.offset > offset, abs(f.offset - offset)),
    )


class Role(NamedTuple):
    name: str
    offset: int | None  # of the evidence; None if it is assumed


class StabilityRead(NamedTuple):
    symbol: Role
    value: Term  # the stability itself, such as gamma or gamma/m
    convention: Role
    notion: Role


class Confidence(NamedTuple):
    offset: int
    level: Term


class Setting:
    def __init__(self, paper: Paper, offset: int, names: frozenset[str]) -> None:
        """`names` are those of the formula at this offset."""
        self.paper, self.offset, self.names = paper, offset, names
        self.pinned = paper.pins.at(offset)
        self.passage = paper.layout.passage(offset)

    def _pinned_role(self, role: str) -> Role | None:
        said = self.pinned.symbols.get(role)
        return Role(said.value, said.offset) if said else None

    def is_near(self, offset: int | None) -> bool:
        pinned = offset in (pin.offset for pin in self.paper.pins.pins)
        return offset is not None and (pinned or abs(offset - self.offset) < NEARBY)

    def size(self) -> Role | None:
        """The sample size, if it is in the formula."""
        if pinned := self._pinned_role("n"):
            return pinned
        sizes = self.paper.evidence.sizes
        found = [_At(at, name) for name in sorted(self.names) for at in sizes.get(name, ())]
        nearest = by_nearness(found, self.passage, self.offset)[:1]
        return Role(nearest[0].name, nearest[0].offset) if nearest else None

    def assumed_size(self) -> Role | None:
        """The one usual letter in the formula, unless the text has another for the sample size."""
        usual = sorted(self.names & {"n", "m", "N"})
        others = (at for offsets in self.paper.evidence.sizes.values() for at in offsets)
        return (
            Role(usual[0], None) if len(usual) == 1 and not any(map(self.is_near, others)) else None
        )

    def _mentions(self, name: str) -> list[Mention]:
        evidence = self.paper.evidence
        found = by_nearness(evidence.stability.get(name, []), self.passage, self.offset)
        since = found[0].offset if found else -1
        if found and since > self.offset and not self.passage.holds(since):
            since = -1
        return [] if evidence.has_other_meaning(name, since, self.offset) else found

    def stability(self, elsewhere: bool = False) -> StabilityRead | None:
        """With `elsewhere`, the symbol may be in the passage without being in the formula."""
        pinned = self._pinned_role("beta")
        names = (
            [pinned.name] if pinned else sorted(self.names & self.paper.evidence.stability.keys())
        )
        if not names and elsewhere:
            stability = self.paper.evidence.stability
            names = [
                n for n in stability if any(self.passage.holds(m.offset) for m in stability[n])
            ]
        nearest = [_At(found[0].offset, name) for name in names if (found := self._mentions(name))]
        chosen = by_nearness(nearest, self.passage, self.offset)[:1]
        symbol = pinned or (Role(chosen[0].name, chosen[0].offset) if chosen else None)
        if symbol is None and "beta" in self.names and self.pinned.stability:
            symbol = Role("beta", self.pinned.stability.offset)
        return self.described(symbol) if symbol else None

    def described(self, symbol: Role) -> StabilityRead:
        mentions = self._mentions(symbol.name)
        everything = [m for found in self.paper.evidence.stability.values() for m in found]
        # A theorem may call gamma what the definition calls beta.
        general = by_nearness(
            [m for m in everything if m.defining or m.convention], self.passage, self.offset
        )
        definition = next((m for m in mentions if m.defining), None)
        value = mentions[0].value if mentions else named(symbol.name)
        if definition and value.op == "var":
            value = definition.value
        if said := self.pinned.stability:
            return StabilityRead(
                symbol, value, Role(said.value, said.offset), Role("uniform", said.offset)
            )
        stated = next((m for m in (*mentions, *general) if m.notion), None)
        if definition and definition.notion == "in expectation":
            stated = definition
        notion = Role(stated.notion, stated.offset) if stated else Role("uniform", None)
        stating = [m for m in mentions if m.convention] or general
        stating = [m for m in stating if m.convention and m.notion in ("", "uniform")]
        local = [m for m in stating if self.passage.holds(m.offset)]
        stating = local or [m for m in stating if m.defining] or stating
        # Replace-one is the stronger hypothesis: what fails under it fails under either.
        convention = Role("replace", None)
        if len({m.convention for m in stating}) == 1:
            convention = Role(stating[0].convention, stating[0].offset)
        return StabilityRead(symbol, value, convention, notion)

    def ranges(self) -> list[Range]:
        """The plausible ranges of the loss, the likeliest first."""
        if self.pinned.loss:
            return [Range(*self.pinned.loss)]
        if pinned := self._pinned_role("M"):
            return [Range(pinned.offset or 0, ZERO, named(pinned.name))]
        evidence = self.paper.evidence
        found = by_nearness(evidence.ranges, self.passage, self.offset)
        local = [r for r in found if self.passage.holds(r.offset)]
        fitting = [r for r in local or found if not self.names.isdisjoint(names_in(r.lo, r.hi))]
        nonnegative = any(offset < self.passage.end for offset in evidence.nonnegative)
        distinct: dict[tuple[Term, Term], Range] = {}
        for r in fitting or local or found:
            r = r._replace(lo=ZERO) if r.absolute and nonnegative else r
            distinct.setdefault((r.lo, r.hi), r)
        return list(distinct.values())[:3]

    def confidence(self) -> Confidence | None:
        """The "with probability at least ..." that the formula's passage states."""
        layout = self.paper.layout
        sentence = layout.sentence(self.offset)
        found = [
            Confidence(formula.start, level)
            for formula in layout.within(Span(self.passage.start, sentence.end))
            if (level := self._level(formula)) is not None
        ]
        for match in _PROBABILITY.finditer(layout.words(*sentence)):
            if (
                match["number"]
                and not match["most"]
                and (level := self.paper.typed_number(match["number"]))
            ):
                found.append(Confidence(sentence.start, level))
        return next(iter(by_nearness(found, sentence, self.offset)), None)

    def _level(self, formula: Formula) -> Term | None:
        layout = self.paper.layout
        tokens = [token for token in formula.tokens if token.text not in (".", ",", ":")]
        cut = next(
            (k for k, t in enumerate(tokens) if re.fullmatch(r"w\.?p\.?|with prob.*", t.text)), None
        )
        phrase = next(
            (m for m in _PROBABILITY.finditer(layout.before(formula)[-120:]) if not m["number"]),
            None,
        )
        if not (phrase or cut is not None or layout.after(formula).startswith("的概率")):
            return None
        tokens = tokens[cut + 1 :] if cut is not None else tokens
        tokens = tokens[1:] if tokens and tokens[0].text in ("\\ge", ">") else tokens
        level = number_in(tokens, LocalNotation(self.paper.usage, formula.start))
        if level is None or not phrase:
            return level
        return ONE - level if phrase["except"] else None if phrase["most"] else level

    def failure_chance(self) -> Role | None:
        """The delta of "with probability 1 - delta"."""
        if pinned := self._pinned_role("delta"):
            return pinned
        stated = self.confidence()
        names = names_in(stated.level) if stated else frozenset()
        if stated and stated.level.op == "sub" and stated.level.args[0] is ONE:
            if "delta" in names or stated.level.args[1].op == "var":
                return Role("delta" if "delta" in names else min(names), stated.offset)
        return None


class _At(NamedTuple):
    offset: int
    name: str
