"""The prelude, from which each file takes only the paragraphs that it uses."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "prelude"
# Each may use those before it. The first holds all that a statement can mention.
FILES = (
    *("definitions", "logic", "integers", "averaging", "samples"),
    *("laws", "analysis", "calculus", "arithmetic", "intervals"),
)
_DECLARED = re.compile(r"^(?:Definition|Fixpoint|Lemma|Record|Inductive|Ltac|Notation) (\w+)", re.M)
_FIELD = re.compile(r"(?:[{;]\s+|:= (?=[A-Z])|\| )(\w+)(?= :| \(|\s+\||\.)")


class Paragraph(NamedTuple):
    text: str
    declares: frozenset[str]  # nothing, if every file needs it
    mentions: frozenset[str]


def words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[A-Za-z_][\w']*", re.sub(r"\(\*.*?\*\)", "", text, flags=re.S)))


def paragraph(text: str) -> Paragraph:
    names = _DECLARED.findall(text)
    for kind in re.findall(r"^(?:Record|Inductive) .*?\.$", text, flags=re.M | re.S):
        names += _FIELD.findall(kind)
    return Paragraph(text.strip(), frozenset(names), words_in(text))


@functools.cache
def paragraphs(file: str) -> list[Paragraph]:
    return list(map(paragraph, (FOLDER / f"{file}.v").read_text(encoding="utf-8").split("\n\n")))


@functools.cache
def declared(*files: str) -> frozenset[str]:
    return frozenset().union(*(p.declares for file in files or FILES for p in paragraphs(file)))


def needed_for(text: str, offered: Sequence[Paragraph]) -> list[Paragraph]:
    wanted, chosen = set(words_in(text)), []
    for part in reversed(offered):
        if not part.declares or not wanted.isdisjoint(part.declares):
            wanted |= part.mentions
            chosen.append(part)
    return chosen[::-1]


def parameters(lemma: str) -> list[str]:
    """The names that a lemma of the prelude binds before its colon."""
    (text,) = (part.text for file in FILES for part in paragraphs(file) if lemma in part.declares)
    header = re.search(rf"Lemma {lemma}((?: \w+| \{{\w+\}}| \([^()]*\))*) :", text)
    return re.findall(r"\w+", re.sub(r" : [^()]*", "", header[1])) if header else []
