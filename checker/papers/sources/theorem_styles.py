"""What a preamble says about its theorems: the printed names, and how they are numbered."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.papers.sources.stream import Stream, joined


class TheoremStyle(NamedTuple):
    name: str  # as printed
    counter: str | None
    titled: bool = False  # its title is an argument in braces


@dataclass
class TheoremStyles:
    environments: dict[str, TheoremStyle] = field(default_factory=dict)
    within: dict[str, str] = field(default_factory=dict)  # the counter that restarts each
    restyled: set[str] = field(default_factory=set)  # counters that print in a way of their own

    def declare(self, environment: str, style: TheoremStyle, within: str | None) -> None:
        name = " ".join(re.sub(r"\\[A-Za-z]+|[{}]", " ", style.name).split())
        shared = self.environments.get(style.counter or "")
        counter = shared.counter if shared else style.counter
        self.environments[environment] = TheoremStyle(name, counter, style.titled)
        if within:
            self.within[environment] = within


def _argument(stream: Stream) -> str:
    return joined(stream.argument()).strip()


def _optional(stream: Stream) -> str:
    return joined(stream.optional() or []).strip()


def _option(options: str, names: str) -> str | None:
    found = re.search(rf"(?:^|,)\s*(?:{names})\s*=\s*([^,]*)", options)
    return found[1].strip(" {}\n") if found else None


def _newtheorem(stream: Stream, styles: TheoremStyles) -> None:
    unnumbered = stream.take("*")
    environment, shared, name = _argument(stream), _optional(stream), _argument(stream)
    counter = None if unnumbered else shared or environment
    styles.declare(environment, TheoremStyle(name, counter), _optional(stream))


def _declaretheorem(stream: Stream, styles: TheoremStyles) -> None:
    options, environment = _optional(stream), _argument(stream)
    options += "," + _optional(stream)
    name = _option(options, "name|title|heading") or environment.capitalize()
    counter = _option(options, "sibling|numberlike|sharenumber") or environment
    style = TheoremStyle(name, None if _option(options, "numbered") == "no" else counter)
    styles.declare(environment, style, _option(options, "numberwithin|within|parent"))


def _newtcbtheorem(stream: Stream, styles: TheoremStyles) -> None:
    options, environment, name = _optional(stream), _argument(stream), _argument(stream)
    counter = _option(options, "use counter from|use counter") or environment
    style = TheoremStyle(name, counter, titled=True)
    styles.declare(environment, style, _option(options, "number within"))


def _numberwithin(stream: Stream, styles: TheoremStyles) -> None:
    counter = _argument(stream)
    styles.within[counter] = _argument(stream)


def _newaliascnt(stream: Stream, styles: TheoremStyles) -> None:
    alias = _argument(stream)
    styles.declare(alias, TheoremStyle(alias.capitalize(), _argument(stream)), None)


DECLARERS: dict[str, Callable[[Stream, TheoremStyles], None]] = {
    **dict.fromkeys(("\\newtheorem", "\\spnewtheorem"), _newtheorem),
    **dict.fromkeys(("\\numberwithin", "\\counterwithin"), _numberwithin),
    "\\declaretheorem": _declaretheorem,
    "\\newtcbtheorem": _newtcbtheorem,
    "\\newaliascnt": _newaliascnt,
}
