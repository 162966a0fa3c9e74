"""The verdicts, and the record that `verdicts.judge` makes of one. They are quick to import."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNSUPPORTED = "unsupported"
    UNDEFINED = "undefined"
    CONTRADICTORY = "contradictory"
    INVALID = "invalid"
    UNDECIDED = "undecided"
    CONDITIONAL = "conditional"
    CITED = "cited"
    SKIPPED = "skipped"


# The verdicts that only evidence can give. The others say that something was not established.
EARNED = frozenset(
    {Verdict.PROVED, Verdict.REFUTED, Verdict.UNDEFINED, Verdict.CONTRADICTORY, Verdict.CITED}
)


class Judgement(NamedTuple):
    """A verdict with the statement that it is about. Only `verdicts` makes one."""

    verdict: Verdict
    read_as: str
    cited: tuple[str, ...]
