"""Finds every formula in the text of a document, and the comparisons that are in none."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field

from checker import limits
from checker.papers.layout import unmarked
from checker.papers.layout.braces import argument
from checker.papers.layout.chains import Chain, chains_in, content, continuation, has_relation
from checker.papers.layout.idioms import JOINS, RELATIONS, doubtful, tokens_of
from checker.papers.layout.places import Span
from checker.papers.layout.typography import DISPLAYS, Mark, plain_rows
from checker.syntax.latex.tokens import Token, spell

_MARKED = (
    rf"\\\\|\\\$|(?P<math>\\begin\{{{DISPLAYS}\*?\}}|\$\$?|\\[(\[]|\\ensuremath\s*\{{"
    r"|\\begin\{(?:aligned|gathered|split|array)\})|(?P<lost>\\lostformula\b)"
    r"|(?P<greek>(?<![^\W\d])[α-ω](?![^\W\d])|(?<![\\\w])(?:beta|gamma|epsilon)(?=-\w))"
    r"|(?P<loose>\\[lg]eq?(?![a-z])|[<>]=|[≤≥])"
)
_IN_LATEX = re.compile(_MARKED)
_IN_TEXT = re.compile(rf"{_MARKED}|(?P<bare>(?<= )(?::?=|[<>])(?= ))")
_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)"}
_INLINE = re.compile(r"\\.|[${}]|\n[ \t]*\n", re.DOTALL)
_INTERTEXT = re.compile(r"\\(?:(?:short)?intertext|noalign)(?![A-Za-z])")
_NOTHING = re.compile(r"(?:\s|~|\\[,; ]|\\\\|\\(?:noindent|newline|par|q?quad)\b)*")
_BOUNDARY = re.compile(r"\\(?:begin|end|item|heading|(?:sub)*section|chapter)\b")
_PRINTED_AFTER = re.compile(r"[ \t]*\n?[ \t]*\(((?:[A-Z]\.?)?\d[\d.]*[a-z]?)\)[ \t]*(?=\n|\Z)")
# Converters and hasty authors leave a part of a formula outside its delimiters: `$x \le y$ + 1`.
_GOES_ON = re.compile(r"[.,]?\d|[ \t]*(?:[+/×·^]|[-−][ \t]*(?=\d))[ \t]*[\d$(\\]|<su[pb]>|[²³]")
_BEGAN = re.compile(r"(?:[\d)$][ \t]*[+/×·−][ \t]*|\d[ \t]*-[ \t]*|\d|√|</su[pb]>)\Z")
# A converter may run the number of an equation into it, or set an exponent on the line.
_GLUED_NUMBER = re.compile(r"(?<!\\log)(?<!\\ln)(?<!\\exp)(?<![-+=/,]) \( [1-9][\d .]*\)[\s.,]*\Z")
_FLAT_EXPONENT = re.compile(r"(?<![^\W\d])[^\W\d] \d|\) \d")
_CARRY = 600  # characters of prose across which a display may go on from the one before
_OUTSIDE = "this comparison is in no formula; put it in $...$, or give --macros"


@dataclass(eq=False)
class Formula:
    start: int  # with its delimiters
    end: int
    tokens: list[Token]
    display: bool
    marks: list[Mark] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @functools.cached_property
    def spelling(self) -> str:
        return spell(self.tokens).rstrip(" .,;:")


def find_formulas(text: str, is_latex: bool) -> tuple[list[Formula], list[tuple[Span, str]]]:
    """The formulas in order, and the mathematics that could not be made one, with the reason."""
    finder = _Finder(text, _IN_LATEX if is_latex else _IN_TEXT)
    finder.scan(0, len(text))
    formulas = _merged(text, finder.formulas())
    _set_chains(text, formulas, finder.resumed)
    return formulas, finder.strays


class _Finder:
    def __init__(self, text: str, landmarks: re.Pattern[str]) -> None:
        self.text, self.landmarks = text, landmarks
        self.found: list[tuple[Span, Span, bool]] = []  # whole, inside, and whether displayed
        self.strays: list[tuple[Span, str]] = []
        self.resumed: set[int] = set()  # where a display goes on after an `\intertext`
        self._line = Span(0, 0)  # the last line that was found to hold words
        self._reported = Span(0, 0)

    def scan(self, position: int, end: int) -> None:
        while match := self.landmarks.search(self.text, position, end):
            position = match.end()
            if match["math"]:
                position = self._delimited(match)
            elif match["greek"]:
                self.found.append((Span(*match.span()), Span(*match.span()), False))
            elif match["lost"]:
                reason = "the converter lost this part of the PDF, so it was not checked"
                self.strays.append((Span(*match.span()), reason))
            elif match.lastgroup in ("loose", "bare"):
                position = max(position, self._unmarked(match))

    def formulas(self) -> list[Formula]:
        parts, position, marks = [], 0, []
        for _, (start, end), _ in self.found:
            rows, beside = plain_rows(self.text[start:end])
            parts += [self.text[position:start], rows]
            marks.append([mark._replace(offset=start + mark.offset) for mark in beside])
            position = end
        plain = "".join([*parts, self.text[position:]])
        found = []
        for (whole, inside, display), beside in zip(self.found, marks, strict=True):
            tokens = tokens_of(plain, *inside)
            if display and (number := _PRINTED_AFTER.match(self.text, whole.end)):
                beside.append(Mark(whole.end - 1, number[1], printed=True))
            if tokens:
                tokens = self._with_doubts(tokens, whole, inside, display, plain)
            found.append(Formula(*whole, tokens, display, beside))
        return found

    def _with_doubts(
        self, tokens: list[Token], whole: Span, inside: Span, display: bool, plain: str
    ) -> list[Token]:
        written = plain[inside.start : inside.end]
        flat = _FLAT_EXPONENT.search(written) if whole == inside and "\\" not in written else None
        if flat:
            at = sum(token.start < inside.start + flat.end() - 1 for token in tokens)
            tokens.insert(at, doubtful(tokens[at - 1]))
        if not has_relation(tokens):
            return tokens
        open_ended = not display and _GOES_ON.match(self.text, whole.end)
        if open_ended or (display and _GLUED_NUMBER.search(written[-400:])):
            stop = len(tokens) - (tokens[-1].text in (".", ","))
            tokens.insert(stop, doubtful(tokens[-1]))
        if not display and _BEGAN.search(self.text[max(whole.start - 12, 0) : whole.start]):
            tokens.insert(0, doubtful(tokens[0]))
        return tokens

    def _delimited(self, opening: re.Match[str]) -> int:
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
        end = close + len(closer)
        first, last = (start, end) if opener.startswith("\\begin") else (opening.end(), close)
        display = closer not in ("$", "}", "\\)", "\\end{math}")
        while display and (words := _INTERTEXT.search(self.text, first, last)):
            after = min(argument(self.text, words.end())[1], last)
            self.found.append((Span(start, words.start()), Span(first, words.start()), True))
            self.scan(words.end(), after)
            start = first = max(after, self.found[-1][0].end)
            self.resumed.add(start)
        self.found.append((Span(start, max(start, end)), Span(first, max(first, last)), display))
        return max(start, end)

    def _inline_end(self, start: int, limit: int, closer: str) -> int:
        depth = 0
        for match in _INLINE.finditer(self.text, start, limit):
            if match[0] == closer and depth <= 0:
                return match.start()
            if match[0][0] == "\n":
                break
            depth += (match[0] == "{") - (match[0] == "}")
        return -1

    def _unmarked(self, sign: re.Match[str]) -> int:
        offset, span = sign.start(), None
        # A Greek letter alone counts as a formula, until it is found to be part of a longer one.
        settled = next((w.end for w, _, _ in reversed(self.found) if w.end - w.start > 1), 0)
        if not self._line.holds(offset):
            self._line = unmarked.line_around(self.text, offset)
            span = unmarked.own_lines(self.text, self._line)
        display = span is not None and span.start >= settled
        if not display:
            in_text = self.landmarks is _IN_TEXT
            span = unmarked.among_words(self.text, offset, settled) if in_text else None
        if span is None:
            if self._reported != self._line and (sign["loose"] or sign[0] in "<>"):
                self._reported = start, end = self._line
                around = Span(max(start, offset - 80), min(end, offset + 80))
                self.strays.append((around, _OUTSIDE))
            return offset
        while self.found and self.found[-1][0].start >= span.start:
            self.found.pop()
        self.found.append((span, span, display))
        return span.end


def _merged(text: str, formulas: list[Formula]) -> list[Formula]:
    """`$a \\le b$ $+ c$`, or a sum that goes on in the next display, is one formula."""
    found: list[Formula] = []
    for formula in formulas:
        last = found[-1] if found else None
        if last and _NOTHING.fullmatch(text, last.end, formula.start) and _is_rest(last, formula):
            if last.display:
                last.tokens.append(Token("sign", "\\\\", formula.start, formula.start + 1))
            last.tokens += formula.tokens
            last.marks += formula.marks
            last.end = formula.end
        else:
            found.append(formula)
    return found


def _is_rest(first: Formula, second: Formula) -> bool:
    ending, beginning = content(first.tokens[-8:])[-1:], content(second.tokens[:8])[:1]
    if not (ending and beginning):
        return False
    if ending[0].text in JOINS:
        return True
    if beginning[0].text in RELATIONS:
        return not (first.display and second.display)
    if beginning[0].text in JOINS - {"-"}:
        return True
    # What has no relation of its own, straight after a formula that has no stop, may be a factor.
    unstopped = ending[0].text not in (".", ",", ";")
    near = first.display == second.display and second.start - first.end < 3
    if beginning[0].text == "-":
        return unstopped and not has_relation(second.tokens)
    return unstopped and near and not first.display and not has_relation(second.tokens)


def _set_chains(text: str, formulas: list[Formula], resumed: set[int]) -> None:
    """A display that begins with a relation goes on from the last side of the display before."""
    previous, open_chain = 0, Chain()
    for formula in formulas:
        begun, head = None, content(formula.tokens[:8])[:1]
        if formula.display and open_chain.tokens and head and head[0].text in RELATIONS:
            between = text[previous : formula.start]
            if formula.start in resumed or _NOTHING.fullmatch(between):
                begun = continuation(open_chain, carried=False)
            elif len(between) < _CARRY and not _BOUNDARY.search(between):
                begun = continuation(open_chain, carried=True)
        formula.chains, last = chains_in(formula.tokens, formula.marks, begun)
        if formula.display:
            previous, open_chain = formula.end, last
