"""Formulas that stand in no delimiters, as in plain text: `so E[G] <= beta, and`."""

from __future__ import annotations

import re

from checker import limits
from checker.papers.layout.places import Span
from checker.syntax.latex import signs

_FORMULA_WORDS = {*signs.GREEK, *signs.FUNCTIONS, "Rhat", "Pr", "sum", "sup", "inf"}
_WORD = re.compile(r"(?<![\\\w])(?<![_^]\{)[^\W\d_]{2,}(?![\w^(\[])")
_SHORT_WORDS = {"an", "as", "at", "be", "by", "if", "in", "is", "it", "of", "on", "or", "so", "to"}
_SHORT_WORDS |= {"we", "no", "up"}
# After any other word, as in "twice x <= 3" or "the mean of x <= 3", the words are part of a side.
_BEFORE = re.compile(
    r"(?:^|[.,:;]|\n\s*\n|\b(?:let|fix|set|put|take|choose|define|write|assume|suppose|if|then|so"
    r"|thus|hence|therefore|that|where|when|whenever|with|and|since|because|as|gives?|yields?|have"
    r"|has|get|obtain|implies|satisf(?:y|ies)|for|all|any|every|each|some|using|provided|now))\s*\Z",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"\s*(?:\Z|\n\s*\n|(?:and|for|where|when|whenever|with|if|then|so|since|because|by|as|which"
    r"|holds|be|is|are|we|gives|implies|such|provided)\b)"
)
_CONTINUED = re.compile(r"[ \t]*[+*/·×]|[ \t]+[-−]|−")


def _has_words(text: str) -> bool:
    words = set(_WORD.findall(text)) - _FORMULA_WORDS
    return "$" in text or "\\(" in text or any(len(w) > 2 or w in _SHORT_WORDS for w in words)


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def line_around(text: str, offset: int) -> Span:
    return Span(text.rfind("\n", 0, offset) + 1, _line_end(text, offset))


def own_lines(text: str, line: Span) -> Span | None:
    """The line, and those that continue its sum, if they hold nothing but a formula."""
    start, end = line
    if end - start > limits.FORMULA_CHARACTERS or _has_words(text[start:end]):
        return None
    if re.search(r"[+/=≤≥−][ \t]*\n\Z", text[max(start - 20, 0) : start]):
        return None  # it is the rest of a formula that began among words
    while end < len(text) and end - start < limits.FORMULA_CHARACTERS:
        following = text[end + 1 : _line_end(text, end + 1)]
        unfinished = text[start:end].rstrip().endswith(tuple("+-*/=<>≤≥−"))
        if not (following.strip() and (unfinished or _CONTINUED.match(following))):
            break
        if _has_words(following):
            return None
        end += 1 + len(following)
    bullet = re.match(r"\s*(?:[-*•]|\d+[.)])[ \t]", text[start:end])
    if bullet and bullet[0].strip() == "-":  # the item of a list, or a minus sign
        return None
    return Span(start + (bullet.end() if bullet else 0), end)


def among_words(text: str, offset: int, earliest: int) -> Span | None:
    """The run of symbols around a comparison, if the words on both sides are no part of it."""
    window = Span(max(earliest, offset - 400), min(offset + 400, len(text)))
    chunks = [Span(*m.span()) for m in re.compile(r"\S+").finditer(text, *window)]
    first = last = next(k for k, chunk in enumerate(chunks) if chunk.holds(offset))

    def joined(left: Span, right: Span) -> bool:
        written = text[chunks[first].start : left.end]
        inside = sum(map(written.count, "([{")) > sum(map(written.count, ")]}"))
        stops = text[left.end - 1] in ".,:;" and not inside
        return not stops and text.count("\n", left.end, right.start) < 2

    def is_symbols(chunk: Span) -> bool:
        return not _has_words(text[chunk.start : chunk.end])

    def closes_more(start: int) -> bool:
        written = text[start:offset]
        return sum(map(written.count, ")]}")) > sum(map(written.count, "([{"))

    while first and is_symbols(chunks[first - 1]):
        if not (joined(chunks[first - 1], chunks[first]) or closes_more(chunks[first].start)):
            break
        first -= 1
    while last + 1 < len(chunks) and is_symbols(chunks[last + 1]):
        if not joined(chunks[last], chunks[last + 1]):
            break
        last += 1
    start, end = chunks[first].start, chunks[last].end
    before, after = text[max(start - 40, 0) : start], text[end : end + 40]
    ends = text[end - 1] in ".,:;" or _AFTER.match(after)
    begins = _BEFORE.search(before if start <= 40 else f"_{before}")
    if begins and ends and all(map(is_symbols, chunks[first : last + 1])):
        return Span(start, end)
    return None
