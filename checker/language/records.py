"""What `claim` and `bound` keep of a .proof file: its settings, laws, inclusions and examples.

The build stores these beside the library's statements, so that a claim parses no source. Nothing
here is trusted. A wrong record would only lead to a proof or a witness that is then refused.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from checker.trusted.statements.examples import Count, Example
from checker.trusted.statements.settings import Interpretation
from checker.trusted.terms import Lambda, Sort, Term
from checker.trusted.terms.encoding import TermTable, decode_terms


class Slip(NamedTuple):
    """A usual mistake, which is named if a bound is proved once it is `factor` times as large."""

    text: str
    factor: Term


class Captioned(NamedTuple):
    """A bound `symbol <= limit`, with the words in which `bound` speaks of it."""

    text: str
    symbol: Term
    limit: Term


class WordedDefinition(NamedTuple):
    """A `let` of a setting as its author wrote it."""

    name: str
    text: str
    uses: tuple[str, ...]  # the names in it


class Wording(NamedTuple):
    """A setting with its definitions folded, and with its author's names for bound variables."""

    hypotheses: tuple[str, ...] = ()  # those that are not about numbers alone
    uses: tuple[str, ...] = ()  # the names in them
    definitions: tuple[WordedDefinition, ...] = ()

    def lines(self, symbols: Iterable[str]) -> list[str]:
        """The hypotheses, and the definitions that they and the symbols rest on."""
        needed = {*self.uses, *symbols}
        for definition in reversed(self.definitions):
            if definition.name in needed:
                needed.update(definition.uses)
        return [
            *(f"hypothesis: {text}" for text in self.hypotheses),
            *(f"where {d.text}" for d in self.definitions if d.name in needed),
        ]


class Offer(NamedTuple):
    """How a user asks for a setting. Records name a setting by its key."""

    key: str
    title: str | None
    option: str | None  # "setting" or "algorithm"; None for one that is only built on
    name: str  # the value of that option, which variants share
    stability: str | None
    parents: tuple[str, ...]
    slips: tuple[Slip, ...]
    reports: tuple[Captioned, ...] = ()  # each limit is what is observed, plus a gap
    trivial: tuple[Captioned, ...] = ()  # what is reached without learning
    wording: Wording = Wording()


class Law(NamedTuple):
    """A theorem of a setting, written in the setting's symbols as a claim is."""

    name: str
    setting: str
    parameters: tuple[Term, ...]  # its own, such as delta
    conditions: tuple[Term, ...]  # its own assumptions about numbers
    needs: tuple[Term, ...]  # its other assumptions, which the symbols cannot express
    facts: tuple[Term, ...]


class Inclusion(NamedTuple):
    """Where the conditions hold, the setting is a case of the target."""

    name: str
    setting: str
    title: str | None
    target: str
    interpretation: Interpretation
    parameters: tuple[Term, ...]
    conditions: tuple[Term, ...]


class Trial(NamedTuple):
    """The values to try for a parameter, or with `is_range` the two ends of a range of integers."""

    parameter: Term
    values: tuple[Term, ...]
    is_range: bool


class Remark(NamedTuple):
    """A line of an example's description. Its terms are shown by their values."""

    label: str
    parts: tuple[str | Term, ...]


class Family(NamedTuple):
    """An example of the setting, for each value of its parameters that meets the conditions."""

    name: str
    setting: str
    title: str
    example: Example
    conditions: tuple[Term, ...]
    trials: tuple[Trial, ...]
    remarks: tuple[Remark, ...]


Record: TypeAlias = Law | Inclusion | Family
_TUPLES: dict[str, Any] = {
    kind.__name__: kind
    for kinds in (
        (Offer, Slip, Captioned, Wording, WordedDefinition),
        (Law, Inclusion, Family, Trial, Remark),
        (Example, Count, Interpretation, Lambda, Sort),
    )
    for kind in kinds
}


def to_json(record: Record | Offer) -> dict[str, Any]:
    table = TermTable()

    def encoded(value: Any) -> Any:
        if isinstance(value, Term):
            return table.add(value)
        if isinstance(value, Mapping):
            return {"pairs": encoded(tuple(value.items()))}
        if isinstance(value, tuple):
            items = [encoded(item) for item in value]
            return items if type(value) is tuple else {type(value).__name__: items}
        return value

    return {"record": encoded(record), "terms": table.rows}


def listed(record: Record) -> dict[str, Any]:
    """With the settings that it concerns, so that it need not be decoded to be found."""
    target = {"to": record.target} if isinstance(record, Inclusion) else {}
    return {"of": record.setting, **target, **to_json(record)}


def from_json(data: Mapping[str, Any]) -> Any:
    terms = decode_terms(data["terms"])

    def decoded(value: Any) -> Any:
        if type(value) is int:
            return terms[value]
        if isinstance(value, list):
            return tuple(map(decoded, value))
        if isinstance(value, dict):
            ((kind, items),) = value.items()
            return dict(decoded(items)) if kind == "pairs" else _TUPLES[kind](*decoded(items))
        return value

    return decoded(data["record"])
