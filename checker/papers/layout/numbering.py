"""The numbers that LaTeX would print. Where only TeX could tell, there is no number."""

from __future__ import annotations

import re
from string import ascii_uppercase

from checker.papers.sources.theorem_styles import TheoremStyles

_CHANGE = re.compile(
    r"\\(?P<how>set|addto)counter\s*\{(?P<counter>\w+)\}\s*\{(?P<value>[^{}]*)\}"
    r"|\\appendix\b|\\begin\{appendices\}"
)


class Counters:
    def __init__(self, prose: str, styles: TheoremStyles) -> None:
        self._top = "chapter" if re.search(r"\\chapter\s*[\[{]", prose) else "section"
        self._within = {"subsection": "section", "subsubsection": "subsection", **styles.within}
        if self._top == "chapter":
            self._within.setdefault("section", "chapter")
        self._unknown = set(styles.restyled)
        self._values: dict[str, int] = {}
        self._changes = list(_CHANGE.finditer(prose))[::-1]
        self._in_appendix = False

    def step(self, counter: str | None, offset: int) -> str | None:
        """Advance a counter at this place of the text, and give what it prints."""
        while self._changes and self._changes[-1].start() < offset:
            self._change(self._changes.pop())
        if counter is None:
            return None
        self._values[counter] = self._values.get(counter, 0) + 1
        for other in self._within:
            if counter in self._ancestors(other):
                self._values[other] = 0
        parts = [*reversed(self._ancestors(counter)), counter]
        if any(part in self._unknown or part not in self._values for part in parts):
            return None
        return ".".join(map(self._printed, parts))

    def _ancestors(self, counter: str) -> list[str]:
        found: list[str] = []
        while counter in self._within and len(found) < 6:
            found.append(counter := self._within[counter])
        return found

    def _printed(self, counter: str) -> str:
        value = self._values[counter]
        lettered = self._in_appendix and counter == self._top and 1 <= value <= 26
        return ascii_uppercase[value - 1] if lettered else str(value)

    def _change(self, match: re.Match[str]) -> None:
        counter = match["counter"]
        if counter is None:
            self._in_appendix, self._values[self._top] = True, 0
        elif re.fullmatch(r"\s*-?\d{1,6}\s*", match["value"]):
            base = self._values.get(counter, 0) if match["how"] == "addto" else 0
            self._values[counter] = base + int(match["value"])
        else:
            self._unknown.add(counter)
