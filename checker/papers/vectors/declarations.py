"""What a text says of its vectors and functions, kept as trees until a line needs them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from checker.papers.formulas.trees import Node

THE_LOSS = "the loss"  # the subject of a property where the text gives no symbol
_MOST_IN_FORCE = 120


class Says(Enum):
    DEFINITION = auto()  # subject = body
    RECURRENCE = auto()  # the same, from one step to the next
    MINIMISER = auto()  # the subject minimises the body, over the set `extra` if there is one
    SUBGRADIENT = auto()  # the subject is one of the function, at the point, that the body applies
    PROJECTION = auto()  # the subject projects onto the set that the body names
    PROPERTY = auto()  # the function `key` has the property `word`, whose constant is the body
    CONVEX_SET = auto()
    OTHER_SET = auto()  # it is described in words, which do not call it convex
    SUPPOSITION = auto()  # the body holds, for all values of the symbols that `extra` lists
    CASE = auto()  # the random index is, or is not, the place where two samples differ
    DRAW = auto()  # the subject is uniform on 1..n at each step
    SIGNS = auto()  # the subject is a sequence of independent fair signs
    SAMPLE = auto()  # its points are written as the subject, and the body is their number
    RANDOM_SAMPLE = auto()
    REPLACED = auto()  # the subject is the sample with the body at the position `extra`
    LOSS = auto()  # the function that was last applied to a vector and a point
    FIRST_STEP = auto()
    COUNT = auto()
    ANY_SIGN = auto()  # a number that may be negative, though it looks like a step size
    VECTOR = auto()  # the word is "any" if the text calls it arbitrary, and "fixed" if not random
    ARBITRARY = auto()  # the same of a symbol that may or may not be a vector
    REDEFINED = auto()  # the text has a definition of its own for the property `key`
    OTHER_NORM = auto()  # bars with no subscript may not be the Euclidean norm
    IN_HILBERT_SPACE = auto()  # the letter is a vector, though it looks like a function
    UNREAD = auto()  # a hypothesis on the subject that was not understood; the word says why


class Declaration(NamedTuple):
    says: Says
    key: str
    offset: int
    until: float
    subject: Node | None = None
    body: Node | None = None
    extra: Node | None = None
    word: str = ""


@dataclass
class VectorScope:
    declarations: list[Declaration] = field(default_factory=list)

    def move_to(self, offset: int) -> None:
        self.declarations = [d for d in self.declarations if d.until > offset][-_MOST_IN_FORCE:]

    def all(self, *kinds: Says, key: str | None = None) -> Iterator[Declaration]:
        """The latest first."""
        found = (d for d in reversed(self.declarations) if d.says in kinds)
        return (d for d in found if key is None or d.key == key)

    def latest(self, *kinds: Says, key: str | None = None) -> Declaration | None:
        return next(self.all(*kinds, key=key), None)

    def withdraw(self, unwanted: list[Declaration]) -> None:
        self.declarations = [d for d in self.declarations if d not in unwanted]
