"""The scoped table of a document's symbols, definitions and hypotheses."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, TypeVar

from checker.papers.formulas.trees import Node, name_of
from checker.trusted.terms import ONE, ZERO, Term

_MOST_IN_FORCE = 60  # the latest hypotheses that are kept, so that reading time stays linear
_MOST_MEANINGS = 12  # likewise for the meanings of one symbol, such as L, L_S and L_D


class Grounds(StrEnum):
    """How an entry is known."""

    PIN = "pin"
    FORMULA = "formula"
    PROSE = "prose"
    ASSUMED = "assumed"


class Kind(Enum):
    """What a symbol is. The value of the entry is given beside each kind."""

    NUMBER = auto()  # whether the text introduced it as arbitrary
    INTEGER = auto()  # the same
    SAMPLE = auto()
    POINT = auto()
    SIGNS = auto()  # independent fair signs, one for each point
    RULE = auto()
    CLASS = auto()
    LAW = auto()  # a distribution, which need not be that of the sample
    VECTOR = auto()
    FUNCTION = auto()
    DEFINITION = auto()  # a Definition
    QUANTITY = auto()  # a Quantity
    ROLE = auto()  # its key is a Role


class Role(StrEnum):
    """The parts of a learning problem. They are kept in the table beside the symbols."""

    SAMPLE = "the sample"  # a Sample
    SIZE = "the sample size"  # a name
    LAW = "the distribution"  # a letter
    INDEPENDENCE = "independent data"  # True
    DEPENDENCE = "dependent data"  # True
    LOSS = "the loss"  # a name
    RANGE = "the range of the loss"  # a Range, or None if what was said of it was not understood
    NONNEGATIVE = "a nonnegative loss"  # True
    ALGORITHM = "the algorithm"  # a name
    STABILITY = "the stability"  # a Stability
    CONVENTION = "the convention"  # replace or remove
    CLASS = "the class"  # a RuleClass
    MINIMISER = "a rule of least training risk"  # True
    LOSS_CLASS = "the class of losses"  # the text of its symbol
    RULES = "the sort of a rule"  # a Sort
    LOGARITHM = "the base of the logarithm"  # True, if the text gives it one
    CONFIDENCE = "the confidence"  # a term
    CHANCE = "the chance of failure"  # a name
    OTHER_MEAN = "an E with a hat that is not the mean over the sample"  # True
    LAST_BOUND = "the bound on a probability that came last"  # a tree
    CURVATURES = "the constants of smoothness and of Lipschitz"  # a frozenset of names


class Sample(NamedTuple):
    name: str  # the text of its symbol
    letter: str  # that of its points
    of_numbers: bool = False
    identical: bool = True  # whether its points have one law


class FunctionRange(NamedTuple):
    lo: Term
    hi: Term
    function: str | None = None  # None for whatever the loss is called
    has_only_ends: bool = False  # no value lies between them


ZERO_ONE = FunctionRange(ZERO, ONE, has_only_ends=True)


class StatedStability(NamedTuple):
    constant: Term
    notion: str = "uniform"


class RuleClass(NamedTuple):
    name: str
    finite: bool
    last: Node | None = None  # the h_k of a listing, whose k is then the size


class TreeDefinition(NamedTuple):
    pattern: Node
    body: Node


class Quantity(NamedTuple):
    """A symbol that the prose calls the `risk`, the `training risk` or the `gap`."""

    pattern: Node
    meaning: str


class Origin(NamedTuple):
    """Where something was said, and how long it lasts."""

    offset: int
    grounds: Grounds
    until: float = math.inf
    theorem: int | None = None  # the start of the theorem that says it, for a proof far from it


ASSUMED = Origin(-1, Grounds.ASSUMED)


@dataclass(frozen=True)
class ContextEntry:
    key: str
    kind: Kind
    value: Any
    origin: Origin


@dataclass(frozen=True)
class Hypothesis:
    term: Term
    origin: Origin
    doubts: tuple[Doubt, ...] = ()


class Doubt(NamedTuple):
    """A reason why a line that fails as read may still be right."""

    text: str
    grave: bool = True  # if not, a line that one small change mends may still be reported
    narrows: bool = False  # it can only rule some instances out, and the line itself was read


HIDDEN_FACTORS = Doubt("its O(...) may hide more than a constant")


@dataclass(frozen=True)
class Unread:
    """A hypothesis that was not understood. With no names, it may speak of anything."""

    names: frozenset[str]
    text: str
    origin: Origin
    grave: bool = True  # if not, the words may only name a thing, as "let A be a solver" does
    narrows: bool = True  # if not, it changes what is claimed, as "for some" does


_Said = TypeVar("_Said", ContextEntry, Hypothesis, Unread)


class Context:
    def __init__(self, symbols: Iterable[str] = ()) -> None:
        """`symbols` are the names of all those in the document."""
        self._named: dict[str, Node | None] = dict.fromkeys(symbols)
        self.offset = 0
        self.hypotheses: list[Hypothesis] = []
        self.unread: list[Unread] = []
        self.likely_size = "n"  # for as long as the text has not named the sample size
        self._entries: dict[str, list[ContextEntry]] = defaultdict(list)
        self._pinned: set[str] = set()
        self._of_theorem: dict[int, list[ContextEntry | Hypothesis | Unread]] = defaultdict(list)

    def name_for(self, node: Node) -> str:
        """A name for a part that is not understood, which nothing else in the document has."""
        stem = name_of(node).rstrip("'")
        names = itertools.chain([stem], (f"{stem}_{k}" for k in itertools.count(2)))
        return next(name for name in names if self._named.setdefault(name, node) == node)

    def move_to(self, offset: int) -> None:
        self.offset = offset
        live = self._in_force(self.hypotheses)
        pinned = [fact for fact in live[:-_MOST_IN_FORCE] if fact.origin.grounds == Grounds.PIN]
        self.hypotheses = pinned + live[-_MOST_IN_FORCE:]
        self.unread = self._in_force(self.unread)[-_MOST_IN_FORCE:]

    def _in_force(self, said: list[_Said]) -> list[_Said]:
        return [item for item in said if item.origin.until > self.offset]

    def add(self, item: ContextEntry | Hypothesis | Unread) -> None:
        if isinstance(item, ContextEntry):
            others = [
                entry
                for entry in self._in_force(self._entries[item.key])
                if (entry.kind, entry.value) != (item.kind, item.value)
                or entry.origin.until > item.origin.until
                or entry.origin.grounds == Grounds.PIN
            ]
            self._entries[item.key] = [*others[-_MOST_MEANINGS:], item]
            if item.origin.grounds == Grounds.PIN:
                self._pinned.add(item.key)
        elif isinstance(item, Hypothesis):
            self.hypotheses.append(item)
        else:
            self.unread.append(item)
        if item.origin.theorem is not None:
            self._of_theorem[item.origin.theorem].append(item)

    def declare(self, key: str, kind: Kind, origin: Origin, value: Any = None) -> None:
        self.add(ContextEntry(key, kind, value, origin))

    def cast(self, role: Role, value: Any, origin: Origin) -> None:
        self.add(ContextEntry(role, Kind.ROLE, value, origin))

    def reopen(self, theorem: int, until: int) -> None:
        """Bring back what a theorem supposed, for the length of its proof."""
        for item in self._of_theorem.get(theorem, ()):
            self.add(replace(item, origin=item.origin._replace(until=until, theorem=None)))

    def entries(self, key: str) -> Iterator[ContextEntry]:
        """The meanings in force: pins, then the text from the latest back, then what is assumed."""
        live = self._in_force(self._entries.get(key, []))[::-1]
        rank = {Grounds.PIN: 0, Grounds.ASSUMED: 2}
        return iter(sorted(live, key=lambda entry: rank.get(entry.origin.grounds, 1)))

    def lookup(self, key: str) -> ContextEntry | None:
        """The meaning of the symbol by itself: to define `S^i` or `L(h)` says nothing of S or L."""
        own = (
            e for e in self.entries(key) if e.kind != Kind.DEFINITION or e.value.pattern.is_letter
        )
        return next(own, None)

    def has_definition(self, key: str) -> bool:
        return any(entry.kind == Kind.DEFINITION for entry in self.entries(key))

    def kind(self, key: str) -> Kind | None:
        entry = self.lookup(key)
        return entry.kind if entry else None

    def value(self, role: Role, default: Any = None) -> Any:
        entry = self.lookup(role)
        return entry.value if entry else default

    def withdraw(
        self,
        key: str,
        which: Callable[[ContextEntry], bool] = lambda entry: entry.origin.grounds != Grounds.PIN,
    ) -> None:
        self._entries[key] = [entry for entry in self._entries[key] if not which(entry)]

    def unpin(self) -> None:
        for key in self._pinned:
            self.withdraw(key, lambda entry: entry.origin.grounds == Grounds.PIN)
        self._pinned.clear()
        self.hypotheses = [fact for fact in self.hypotheses if fact.origin.grounds != Grounds.PIN]
