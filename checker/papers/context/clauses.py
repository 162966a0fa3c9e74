"""The clauses of a sentence: which of them suppose something, of which symbols, and what is left
of each once the phrases have read it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from checker.papers.context import phrases
from checker.papers.context.sentences import Mention, Sentence

_FIRST_MARK = 0xF0000  # in a clause, each formula is one character of a private plane
_MARK = re.compile("[\U000f0000-\U000ffffd]")
_WORD = re.compile(r"[^\W\d_]{2,}(?:['’]s)?")


class Part(Enum):
    """What a clause does in its sentence."""

    SUPPOSITION = auto()  # "let A be ...", "assume that ..."
    CONDITION = auto()  # "if ...", "for small x", "in this regime": it ends with its sentence
    REASON = auto()  # "by Jensen's inequality": it cites what is known, and supposes nothing
    CONCLUSION = auto()  # from "then" or "we get" on
    STATEMENT = auto()  # it has no cue


class Clause(NamedTuple):
    part: Part
    words: str
    mentions: tuple[Mention, ...]

    @property
    def unread(self) -> str | None:
        return unread_word(self.words)


def unread_word(words: str) -> str | None:
    """The first word that carries a meaning, and that no phrase reads."""
    rest = phrases.phrase("understood").sub(" ", words)
    left = (word for word in _WORD.findall(rest) if not phrases.phrase("grammar").fullmatch(word))
    return next(left, None)


def _marked(sentence: Sentence) -> str:
    marked = (f"{m.before}{chr(_FIRST_MARK + k % 0xFFFE)}" for k, m in enumerate(sentence.mentions))
    return "".join(marked) + (sentence.mentions[-1].after if sentence.mentions else sentence.words)


def _part(words: str, before: Part, *, goes_on: bool) -> Part:
    for part, name in (
        (Part.CONCLUSION, "opens_conclusion"),
        (Part.SUPPOSITION, "opens_supposition"),
        (Part.REASON, "opens_reason"),
    ):
        if phrases.phrase(name).match(words):
            return part
    if goes_on:
        return before
    if phrases.phrase("opens_condition").match(words) or phrases.phrase("frames").match(words):
        return Part.CONDITION
    return Part.CONCLUSION if before == Part.CONCLUSION else Part.STATEMENT


def clauses_of(sentence: Sentence) -> Iterator[Clause]:
    """A clause begins at a punctuation mark or a cue. A supposition runs on until a conclusion."""
    text, part = _marked(sentence), Part.STATEMENT
    cuts = sorted({0, *(cue.start() for cue in phrases.phrase("opens_clause").finditer(text))})
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        words = text[start:end].strip(" ,;:.()")
        if not words:
            continue
        mentions = tuple(sentence.mentions[ord(m) - _FIRST_MARK] for m in _MARK.findall(words))
        in_reason = part == Part.REASON and text[start] not in ",;:.)"
        part = _part(words, part, goes_on=part == Part.SUPPOSITION or in_reason)
        yield Clause(part, re.sub(" +", " ", _MARK.sub("$", words)), mentions)
        if any(m.links and not (m.mood.supposes or m.taken or m.defines) for m in mentions):
            part = Part.CONCLUSION
