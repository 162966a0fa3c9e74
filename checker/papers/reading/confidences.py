"""The probability with which the text says that a formula holds."""

from __future__ import annotations

import re
from typing import NamedTuple

from checker.papers.reading.layout import Formula, Layout, around, by_nearness
from checker.papers.reading.phrases import PROBABILITY
from checker.papers.reading.steps import LocalNotation, Usage, number_in
from checker.syntax.latex.scanner import tokenise
from checker.trusted.terms import ONE, Term


class Confidence(NamedTuple):
    offset: int
    level: Term


class Confidences:
    def __init__(self, layout: Layout, usage: Usage) -> None:
        self._layout, self._usage = layout, usage
        levels = ((formula.start, self._level(formula)) for formula in layout.formulas)
        self._found = [Confidence(offset, level) for offset, level in levels if level is not None]

    def at(self, offset: int) -> Confidence | None:
        """The one in this sentence, or else the last before it in the passage."""
        sentence, start = self._layout.sentence(offset), self._layout.passage(offset).start
        found = [c for c in around(self._found, offset) if start <= c.offset < sentence.end]
        for match in PROBABILITY.finditer(self._layout.words(*sentence)):
            if match["number"] and not match["most"] and not match["except"]:
                typed = re.sub(r" ?\\?%", r"\\%", match["number"].rstrip("."))
                level = number_in(tokenise(typed), LocalNotation(self._usage, offset))
                found += [] if level is None else [Confidence(sentence.start, level)]
        return next(iter(by_nearness(found, sentence, offset)), None)

    def _level(self, formula: Formula) -> Term | None:
        layout = self._layout
        phrases = PROBABILITY.finditer(layout.before(formula))
        phrase = next((match for match in phrases if not match["number"]), None)
        tokens = [token for token in formula.tokens if token.text not in (".", ",", ":")]
        inside = [k for k, t in enumerate(tokens) if t.text.startswith(("w.p", "with prob"))]
        if not (phrase or inside or layout.after(formula).startswith("的概率")):
            return None
        tokens = tokens[inside[0] + 1 :] if inside else tokens
        tokens = tokens[1:] if tokens and tokens[0].text in ("\\ge", ">") else tokens
        level = number_in(tokens, LocalNotation(self._usage, formula.start))
        if level is None or phrase is None:
            return level
        if phrase["except"]:
            return ONE - level
        return None if phrase["most"] else level
