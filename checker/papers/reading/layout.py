"""Where the formulas of a document are, and the sentences, passages and sections around them."""

from __future__ import annotations

import functools
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from checker import limits
from checker.syntax.latex import signs
from checker.syntax.latex.scanner import tokenise
from checker.syntax.latex.tokens import Token, spell

NEARBY = 8_000  # characters: how far a symbol is taken to keep its meaning, within a section
_PARAGRAPH, _PROOF = 1_500, 6_000  # the most of each that is read as the context of a formula

_FEW = 12

_DISPLAYS = (
    r"(?:equation|align|alignat|flalign|gather|multline|(?:IEEE)?eqnarray|displaymath|d?math)"
)
_LANDMARK = re.compile(
    rf"\\\\|\\\$|(?P<math>\\begin\{{{_DISPLAYS}\*?\}}|\$\$?|\\[(\[]|\\ensuremath\s*\{{)"
    r"|\\(?P<side>begin|end)\{(?P<name>[^{}]*)\}"
    r"|(?P<heading>\\(?:chapter|(?:sub)?section|part|heading)\b)|(?P<blank>\n[ \t]*\n\s*)"
    r"|(?P<loose>\\[lg]eq?(?![a-z])|[<>]=|[≤≥])|(?P<greek>(?<![^\W\d])[α-ω](?![^\W\d])"
    r"|(?<![\\\w])(?:beta|gamma|epsilon)(?=-\w))"
)
_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)"}
_INLINE = re.compile(r"\\.|[${}]|\n[ \t]*\n", re.DOTALL)
_NOT_STATEMENTS = re.compile(r"document|itemize|enumerate|description|center|quote|minipage|frame")
_FULL_STOP = re.compile(
    r"(?<!\.[a-zA-Z])(?<!\bal)(?<!\b[eE]q)(?<!\bresp)(?<!\bvs)(?<!\bcf)[.!?](?=[\s*}]|$)|。|\\item\b"
)
_MARKUP = re.compile(
    r"\\(?:label|begin|end|heading|(?:text)?color)\{[^{}]*\}|(?P<ref>\\(?:eq|c|C|auto)?ref\{[^{}]*\})"
    r"|\\[A-Za-z]+|[{}*_\0]"
)
_FORMULA_WORDS = {*signs.GREEK, *signs.FUNCTIONS, "Rhat"}


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


@dataclass(eq=False)
class Formula:
    start: int  # with its delimiters
    end: int
    tokens: list[Token]
    display: bool

    @functools.cached_property
    def spelling(self) -> str:
        return spell(self.tokens).rstrip(" .,;:")


class Block(NamedTuple):
    """A theorem, a proof, a definition or the like."""

    name: str
    span: Span

    @property
    def is_proof(self) -> bool:
        return self.name.startswith("proof")


class _Placed(Protocol):
    @property
    def offset(self) -> int: ...


_P = TypeVar("_P", bound=_Placed)


class Mark(NamedTuple):
    name: str
    offset: int


def around(found: Sequence[_P], offset: int) -> list[_P]:
    """The few on each side of an offset, of a list in order. It keeps the work linear."""
    middle = bisect_left(found, offset, key=lambda item: item.offset)
    return list(found[max(middle - _FEW, 0) : middle + _FEW])


def by_nearness(found: Iterable[_P], passage: Span, offset: int) -> list[_P]:
    """Those in the passage, then those before it, then those after; the nearest first."""

    def distance(item: _P) -> tuple[bool, bool, int]:
        return not passage.holds(item.offset), item.offset > offset, abs(item.offset - offset)

    return sorted(found, key=distance)


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.formulas: list[Formula] = []
        self.strays: list[tuple[Span, str]] = []  # mathematics that is in no formula, and why
        self._blocks: list[Block] = []
        self._words_beside: dict[Formula, tuple[str, str]] = {}
        self._sections, self._paragraphs = [0], [0]
        self._stray_until = 0  # a line is reported once
        self._scan()
        self.prose = self._masked()
        stops = (match.end() for match in _FULL_STOP.finditer(self.prose))
        self._sentences = sorted({*stops, *self._paragraphs})
        self._blocks.sort(key=lambda block: block.span.start)

    def words(self, start: int, end: int) -> str:
        """The prose in lower case and without markup. Each formula shows as `$`."""
        prose = re.sub(r"\\?[\s~]|\\[,;]", " ", self.prose[max(start, 0) : end])
        prose = _MARKUP.sub(lambda match: " ref " if match["ref"] else "", prose)
        return re.sub(" +", " ", prose).lower()

    def before(self, formula: Formula) -> str:
        """The last words before the formula in its sentence."""
        return self._beside(formula)[0]

    def after(self, formula: Formula) -> str:
        return self._beside(formula)[1]

    def _beside(self, formula: Formula) -> tuple[str, str]:
        if formula not in self._words_beside:
            start, end = self.sentence(formula.start)
            before = self.words(max(start, formula.start - 400), formula.start).strip()[-160:]
            after = self.words(formula.end, min(end, formula.end + 200)).strip()
            self._words_beside[formula] = before, after
        return self._words_beside[formula]

    def sentence(self, offset: int) -> Span:
        return self._between(self._sentences, offset, _PARAGRAPH)

    def sentence_before(self, offset: int) -> Span:
        """The previous sentence of the passage, or this one if there is none."""
        start = self.sentence(offset).start
        return self.sentence(max(start - 1, self.passage(offset).start))

    def preceding(self, formula: Formula) -> Formula:
        position = bisect_left(self.formulas, formula.start, key=lambda f: f.start)
        return self.formulas[max(position - 1, 0)]

    def section(self, offset: int) -> Span:
        return self._between(self._sections, offset, NEARBY)

    def governs(self, earlier: int, offset: int) -> bool:
        """Whether a place is in the same section as the offset, or before the first section."""
        return bisect_left(self._sections, earlier) in (0, 1, bisect_right(self._sections, offset))

    def block(self, offset: int) -> Block | None:
        last = bisect_right(self._blocks, offset, key=lambda block: block.span.start)
        around = self._blocks[max(last - 20, 0) : last]
        return next((block for block in reversed(around) if block.span.holds(offset)), None)

    def passage(self, offset: int) -> Span:
        """The block or the paragraph; for a proof, with the statement that it proves."""
        block = self.block(offset)
        if block is None:
            return self._between(self._paragraphs, offset, _PARAGRAPH)
        start = block.span.start
        if block.is_proof:
            gap = self.text[max(start - 200, 0) : start]
            statement = (
                self.block(start - len(gap) + gap.rfind("\\end{")) if "\\end{" in gap else None
            )
            start = statement.span.start if statement else start
        return Span(max(start, offset - _PROOF), min(block.span.end, offset + _PROOF))

    def within(self, span: Span) -> list[Formula]:
        first, last = (bisect_left(self.formulas, end, key=lambda f: f.start) for end in span)
        return self.formulas[first:last]

    def _between(self, cuts: list[int], offset: int, reach: int) -> Span:
        following = bisect_right(cuts, offset)
        end = cuts[following] if following < len(cuts) else len(self.text)
        return Span(max(cuts[following - 1], offset - reach), min(end, offset + reach))

    def _scan(self) -> None:
        position = 0
        opened: list[tuple[str, int]] = []
        while match := _LANDMARK.search(self.text, position):
            position = match.end()
            if match["math"]:
                position = self._formula(match)
            elif match["greek"]:
                self._add(match.start(), position, Span(*match.span()), display=False)
            elif match["loose"]:
                position = self._unmarked(match.start())
            elif match["heading"]:
                self._sections.append(match.start())
                self._paragraphs.append(match.start())
            elif match["blank"] and not self._runs_on(match):
                self._paragraphs.append(position)
            elif match["side"] and not _NOT_STATEMENTS.match(match["name"]):
                self._paragraphs.append(match.start() if match["side"] == "begin" else position)
                if match["side"] == "begin":
                    opened.append((match["name"], match.start()))
                elif opened and opened[-1][0] == match["name"]:
                    self._blocks.append(Block(match["name"], Span(opened.pop()[1], position)))

    def _runs_on(self, blank: re.Match[str]) -> bool:
        """A display belongs to its sentence, even with blank lines around it."""
        ahead = self.text[blank.end() : blank.end() + 20]
        behind = self.text[max(blank.start() - 5, 0) : blank.start()].rstrip()
        if re.match(rf"\$\$|\\\[|\\begin\{{{_DISPLAYS}", ahead):
            return True
        return ahead[:1].islower() or behind.endswith((":", ",", "："))

    def _add(self, start: int, end: int, inside: Span, display: bool) -> None:
        self.formulas.append(Formula(start, end, tokenise(self.text, *inside), display))

    def _formula(self, opening: re.Match[str]) -> int:
        start, opener = opening.start(), opening[0]
        limit = opening.end() + limits.FORMULA_CHARACTERS
        if opener.startswith("\\begin") or opener in _CLOSERS:
            closer = _CLOSERS.get(opener) or opener.replace("begin", "end")
            close = self.text.find(closer, opening.end(), limit)
        else:
            closer = "$" if opener == "$" else "}"
            close = self._inline_end(opening.end(), limit, closer)
        if close < 0:
            self.strays.append((Span(*opening.span()), f"this {opener} is not closed in time"))
            return opening.end()
        first = start if opener.startswith("\\begin") else opening.end()
        display = closer not in ("$", "}", "\\)")
        self._add(start, close + len(closer), Span(first, close), display)
        return close + len(closer)

    def _inline_end(self, start: int, limit: int, closer: str) -> int:
        depth = 0
        for match in _INLINE.finditer(self.text, start, limit):
            if match[0] == closer and depth <= 0:
                return match.start()
            if match[0][0] == "\n":
                break
            depth += (match[0] == "{") - (match[0] == "}")
        return -1

    def _unmarked(self, offset: int) -> int:
        """A comparison outside `$`: a formula if it has its line to itself."""
        if offset < self._stray_until:
            return offset + 1
        start = self.text.rfind("\n", 0, offset) + 1
        end = self.text.find("\n", offset)
        end = len(self.text) if end < 0 else end
        line = self.text[start:end]
        words = set(re.findall(r"(?<![\\\w])[^\W\d_]{3,}", line)) - _FORMULA_WORDS
        if words or "$" in line or "\\(" in line or len(line) > limits.FORMULA_CHARACTERS:
            reason = "this comparison is in no formula; put it in $...$, or give --macros"
            self.strays.append((Span(max(start, offset - 80), min(end, offset + 80)), reason))
            self._stray_until = end
            return offset + 1
        while self.formulas and self.formulas[-1].start >= start:
            self.formulas.pop()
        self._add(start, end, Span(start, end), display=True)
        return end

    def _masked(self) -> str:
        """The text with each formula blanked, and every offset as it was."""
        parts, position = [], 0
        for formula in self.formulas:
            mask = "loss $" if re.match(r"ell( \(|$)", formula.spelling) else "$"
            stop = "." if formula.tokens and formula.tokens[-1].text == "." else ""
            size = formula.end - formula.start
            parts += [
                self.text[position : formula.start],
                mask[-size:].ljust(size - len(stop), "\0") + stop,
            ]
            position = formula.end
        return "".join([*parts, self.text[position:]])
