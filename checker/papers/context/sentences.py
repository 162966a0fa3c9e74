"""A document as sentences, each a list of formulas with the words around them and their mood."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from checker.papers.context import phrases
from checker.papers.context.phrases import SPELLINGS
from checker.papers.formulas.parser import parse
from checker.papers.formulas.trees import Node, letters, rewritten
from checker.papers.layout import Block, Chain, Document, Formula, Link, Span
from checker.syntax.latex.scanner import tokenise

_LISTED = ("symbol", "list", "bracket", "opaque", "number")
_WINDOW = 160  # characters on each side of a formula in which a phrase is sought
_TYPED = re.compile(r"(\[ ?-?[\w.]+, ?[\w.]+ ?\]|(?<![\w.])\d+(?:\.\d+)?(?: ?\\?%|(?![\w%])))")
_TYPED_CONSTANT = re.compile(r"(?<![\w$\\-])([A-Za-z]|\d+)(?=-(?:lipschitz|smooth|strongly))", re.I)


class Mood(Enum):
    ASSERTED = auto()  # after "then" or "we get"
    PLAIN = auto()  # no cue
    SUPPOSED = auto()  # after "suppose" or "such that"
    CONDITION = auto()  # after "if": it lasts for its sentence
    INTRODUCED = auto()  # after "let" or "where"
    QUANTIFIED = auto()  # after "for all"
    DEFINED = auto()  # after "set" or "choose"

    @property
    def supposes(self) -> bool:
        return self not in (Mood.ASSERTED, Mood.PLAIN)


@dataclass(eq=False)
class Mention:
    """One chain of relations, or a formula that has none, or a number typed in the prose."""

    formula: Formula | None
    chain: Chain | None
    node: Node  # all of it, or the first side of its chain
    links: list[tuple[Link, Node]]
    before: str  # the words since the previous mention
    after: str = ""
    window: str = ""  # its sentence, with `@` in its place
    mood: Mood = Mood.PLAIN
    taken: bool = False  # it was read as a declaration, so it is no line to check
    defines: bool = False  # its first link is a definition

    @property
    def offset(self) -> int:
        return self.formula.start if self.formula else -1

    @property
    def subjects(self) -> list[Node]:
        """The a, b and c of `a, b, c > 0`."""
        others = [parse(tokens) for tokens in self.chain.also] if self.chain else []
        # In "for all i, |x| <= c", the i is not bounded too.
        others = [x for x in others if x.kind != "symbol" or self.node.head.kind in _LISTED]
        return [*others, *(self.node.args if self.node.kind == "list" else [self.node])]

    @property
    def sides(self) -> list[Node]:
        return [self.node, *(node.args[1] for _, node in self.links)]

    @property
    def is_premise(self) -> bool:
        """Whether it stands before the sign for "implies"."""
        return re.match(r"[ ,]*implies", self.after) is not None

    @property
    def is_solved(self) -> bool:
        """Whether it is the equation of "solving ... for t"."""
        return bool(self.links) and phrases.ends_with("solves", self.before)

    def says(self, name: str) -> bool:
        return phrases.says(name, self.window)

    def rewrite(self, change: Callable[[Node], Node]) -> None:
        self.node = rewritten(self.node, change)
        self.links = [(link, rewritten(node, change)) for link, node in self.links]


@dataclass
class Sentence:
    span: Span
    block: Block
    words: str = ""
    mentions: list[Mention] = field(default_factory=list)

    def says(self, name: str) -> bool:
        return phrases.says(name, self.words)


def sentences_of(document: Document) -> Iterator[Sentence]:
    position = 0
    while position < len(document.text):
        end = max(document.sentence(position).end, position + 1)
        if phrases.phrase("explains").match(document.words(end, end + 20)):
            end = max(end, document.sentence(end).end)
        formulas = document.within(Span(position, end))
        end = max([end, *(formula.end for formula in formulas[-1:])])
        block = document.block(formulas[0].start if formulas else end - 1)
        start = (
            max(position, block.body)
            if not formulas or block.body <= formulas[0].start
            else position
        )
        yield _sentence(document, Span(min(start, end), end), block, formulas)
        position = end


def _sentence(document: Document, span: Span, block: Block, formulas: list[Formula]) -> Sentence:
    mentions: list[Mention] = []
    position, about_numbers = span.start, re.search("loss|probab", document.words(*span))

    def words_up_to(end: int) -> str:
        """The words that are left once the numbers typed among them are made mentions."""
        words = document.words(position, end)
        *pieces, rest = _TYPED.split(words) if about_numbers else [words]
        if letters := _TYPED_CONSTANT.findall(document.prose[position:end]):
            *pieces, rest = _TYPED_CONSTANT.split(words)
            if len(letters) == len(pieces[1::2]):
                pieces[1::2] = letters  # in the case that the author typed
        for before, text in zip(pieces[::2], pieces[1::2], strict=True):
            typed = re.sub(r"(.*?) ?\\?%", r"\\frac{\1}{100}", text)
            mentions.append(Mention(None, None, parse(tokenise(typed)), [], before))
        return rest

    ending = ""
    for formula in formulas:
        before = ending + words_up_to(formula.start)
        mentions += _mentions(formula, before)
        position = formula.end
        ending = "," if any(token.text in (",", ";") for token in formula.tokens[-1:]) else ""
    last = ending + words_up_to(span.end)
    for mention, following in itertools.zip_longest(mentions, mentions[1:]):
        mention.after = following.before if following else last
    marks = ["loss" if _is_loss(mention) else "$" for mention in mentions]
    parts = [f"{mention.before}{mark}" for mention, mark in zip(mentions, marks, strict=True)]
    words, place = "".join(parts) + last, 0
    for mention, mark, part in zip(mentions, marks, parts, strict=True):
        place += len(part)
        earlier = words[max(place - _WINDOW, 0) : place - len(mark)]
        mention.window = re.sub(" +", " ", f"{earlier}@{words[place : place + _WINDOW]}")
    _set_moods(mentions)
    return Sentence(span, block, re.sub(" +", " ", words), mentions)


def _is_loss(mention: Mention) -> bool:
    return not mention.links and mention.node.head.text in SPELLINGS["loss"]


def _mentions(formula: Formula, before: str) -> Iterator[Mention]:
    if not formula.chains:
        yield Mention(formula, None, parse(formula.tokens), [], before)
    for chain in formula.chains:
        links = chain.links()
        sides = [parse(links[0].left), *(parse(link.right) for link in links)]
        nodes = [
            Node("relation", (sides[k], sides[k + 1]), link.relation.text)
            for k, link in enumerate(links)
        ]
        lead = f"{before} {chain.lead.lower()} " if chain.lead else before
        yield Mention(formula, chain, sides[0], list(zip(links, nodes, strict=True)), lead)
        before = ", "


def _set_moods(mentions: list[Mention]) -> None:
    lasting, previous = Mood.PLAIN, None
    for mention in mentions:
        words = mention.before
        supposes, asserts = (phrases.last_place(name, words) for name in ("supposes", "asserts"))
        if supposes > asserts:
            is_if = not re.match("suppos|assum|假设", words[supposes:])
            lasting = Mood.CONDITION if is_if else Mood.SUPPOSED
        elif asserts >= 0:
            lasting = Mood.ASSERTED
        elif (
            lasting == Mood.CONDITION
            and previous
            and previous.links
            and re.match(r" ?,(?! and)", words)
        ):
            lasting = Mood.ASSERTED  # if p, q
        mention.mood = _nearest_cue(mention, previous, mentions) or lasting
        previous = mention


def _is_written_out(mention: Mention) -> bool:
    """After "we can write" or "we use", only an equation for one symbol is a definition."""
    names_one = mention.node.head.kind == "symbol"
    defines = not mention.links or (names_one and mention.links[0][1].text in ("=", ":="))
    return not defines and phrases.ends_with("writes", mention.before)


def _is_next_supposition(mention: Mention, previous: Mention, all_: list[Mention]) -> bool:
    """In "suppose p for all k and q", q is supposed too, unless it restricts a symbol of p."""
    first = all_[max(all_.index(previous) - 1, 0)]
    follows = first.mood == Mood.SUPPOSED and previous.mood == Mood.QUANTIFIED
    own, other = ({*letters(m.node)} for m in (mention, first))
    return follows and "and" in mention.before and bool(mention.links) and own.isdisjoint(other)


def _nearest_cue(mention: Mention, previous: Mention | None, all_: list[Mention]) -> Mood | None:
    words = mention.before
    cues = {
        "characterises": Mood.SUPPOSED,
        "solves": Mood.CONDITION,
        "defines": Mood.DEFINED,
        "introduces": Mood.INTRODUCED,
        "quantifies": Mood.QUANTIFIED,
    }
    for name, mood in cues.items():
        if phrases.ends_with(name, words):
            is_result = name == "characterises" and re.search(r"(,|^) ?so that", words)
            if name == "defines" and _is_written_out(mention):
                return Mood.ASSERTED
            return Mood.ASSERTED if is_result else mood
    if previous is None or not phrases.phrase("joins").fullmatch(words):
        return None
    if _is_next_supposition(mention, previous, all_):
        return Mood.SUPPOSED
    if previous.mood in (Mood.QUANTIFIED, Mood.INTRODUCED, Mood.DEFINED):
        # After "for all x > 0," comes the claim, unless the list of conditions goes on.
        goes_on = words.strip(" ,") or mention.formula is previous.formula
        is_last = not any(later.links for later in all_[all_.index(mention) + 1 :][:9])
        is_condition = mention.node.head.kind in ("symbol", "number")
        in_list = is_condition and (
            previous.mood != Mood.QUANTIFIED or not (is_last or mention.links[1:])
        )
        shown = mention.formula is not None and mention.formula.display
        return previous.mood if goes_on or (in_list and not shown) or not mention.links else None
    return None
