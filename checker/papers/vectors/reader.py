"""Goes through a document, and reads each asserted relation that is about vectors."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from checker.papers.context import phrases
from checker.papers.context.clauses import Part, clauses_of, unread_word
from checker.papers.context.scopes import Scopes
from checker.papers.context.sentences import Mention, Mood, Sentence
from checker.papers.context.usual_notation import sentences_in_usual_notation
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    letters,
    name_of,
    unbracketed,
    walk,
)
from checker.papers.layout import BlockKind, Document
from checker.papers.lines import Line, Stability
from checker.papers.pins import Pins
from checker.papers.vectors import prose, suppositions, symbols
from checker.papers.vectors.constants import StabilityConstants
from checker.papers.vectors.declarations import THE_LOSS, Declaration, Says, VectorScope
from checker.papers.vectors.lines import LineWriter, VectorLine

_MARKS = ("\\|", "\\nabla", "\\langle", "\\top", "|")
_NOTATION = (Says.SAMPLE, Says.RANDOM_SAMPLE, Says.REPLACED, Says.COUNT, Says.LOSS)


def lines_in(
    document: Document, pins: Pins, stability_at: Callable[[int], Stability]
) -> Mapping[int, VectorLine | Line]:
    """By the offset of each line's relation."""
    marked = any(mark in formula.spelling for formula in document.formulas for mark in _MARKS)
    if not (marked or phrases.says("property", document.prose.lower())):
        return {}
    sentences = sentences_in_usual_notation(document)
    reading = SentenceReading(document, pins, stability_at, sentences)
    for sentence in sentences:
        reading.read(sentence)
    return {**reading.writer.finished(), **reading.constants.finished()}


class SentenceReading:
    sentence: Sentence
    scopes: Scopes

    def __init__(
        self,
        document: Document,
        pins: Pins,
        stability_at: Callable[[int], Stability],
        sentences: Sequence[Sentence],
    ) -> None:
        self.document, self.scope = document, VectorScope()
        self.writer = LineWriter(document, pins)
        self.constants = StabilityConstants(document, pins, self.writer, stability_at)
        self.last_function, self.section_start = THE_LOSS, 0
        self.ever_supposed: set[tuple[str, str, Node | None]] = (
            set()
        )  # function, property, constant
        self._of_theorem: dict[int, list[Declaration]] = defaultdict(list)
        names = (self._sample_named(m) for sentence in sentences for m in sentence.mentions)
        self._sample = next(filter(None, names), "S")
        self._reopened: set[int] = set()
        parts = (part for s in sentences for m in s.mentions for x in m.sides for part in walk(x))
        # An update rule often comes before any formula shows that its letters are vectors.
        self.in_norms = {
            x.text for part in parts if part.kind == "norm" for x in _summands(part.args[0])
        }

    def read(self, sentence: Sentence) -> None:
        self.sentence, self.scopes = sentence, Scopes(self.document, sentence)
        section = bisect_right(self.document.headings, sentence.span.start)
        self.section_start = self.document.headings[section - 1] if section else 0
        self.scope.move_to(sentence.span.start)
        self._reopen()
        mentions = [mention for mention in sentence.mentions if mention.formula]
        self._rename_sample(mentions)
        for mention in mentions:
            self._note_usage(mention)
        prose.read_prose(self)
        self._note_unread_words()
        # "where" and "for all" may come after the line that they speak of.
        constant = self.constants.given_in(self.scope, sentence, self.scopes.statement)
        asserted = [
            (m, links)
            for m in mentions
            if not (m.taken or m is constant) and (links := suppositions.asserted_by(self, m))
        ]
        for mention, links in asserted:
            self.writer.write(self.scope, sentence, mention, links)
        self.constants.read(self.scope, sentence, self.scopes.statement, constant)

    def _sample_named(self, mention: Mention) -> str | None:
        listing = mention.links[0][1].args[1] if mention.links else mention.node
        named = mention.node.is_letter and mention.node.letter.isupper() and is_listing(listing)
        is_sample = named and symbols.is_point(self.scope, symbols.as_point(items(listing)[0]))
        return mention.node.text.rstrip("'").removesuffix(".tilde") if is_sample else None

    def _rename_sample(self, mentions: list[Mention]) -> None:
        """Whatever letter the text has for its sample, it is S from here on."""
        for mention in mentions:
            self._sample = self._sample_named(mention) or self._sample

        def renamed(node: Node) -> Node:
            base, marks = node.text.rstrip("'").removesuffix(".tilde"), "'" * node.text.count("'")
            if node.kind == "symbol" and node.text in ("z.tilde", "xi.tilde"):
                return node._replace(text=f"{node.letter}'")
            if node.kind != "symbol" or base != self._sample or node.text == "S":
                return node
            is_other = node.text.endswith(".tilde") and not (node.sub or node.sup)
            return node._replace(text="S'" if is_other else f"S{marks}")

        for mention in mentions:
            mention.rewrite(renamed)

    def _reopen(self) -> None:
        """A proof has the hypotheses of its theorem, and so has a passage that asks for them."""
        block = self.scopes.statement
        if block and block.proves and block.span.start not in self._reopened:
            self._reopened.add(block.span.start)
            theorem, until = block.proves.span.start, block.span.end
        elif self._of_theorem and self.sentence.says("as_in_theorem"):
            theorem, until = (
                max(self._of_theorem),
                self.document.paragraph(self.sentence.span.end - 1).end,
            )
        else:
            return
        self.scope.declarations += [
            d._replace(until=until) for d in self._of_theorem.get(theorem, ())
        ]

    def declare(
        self,
        says: Says,
        key: str,
        mention: Mention | None,
        subject: Node | None = None,
        body: Node | None = None,
        extra: Node | None = None,
        word: str = "",
        until: float | None = None,
    ) -> None:
        origin = self.scopes.of_notation(mention)
        if says in (Says.UNREAD, Says.VECTOR, Says.ARBITRARY) and word != "fixed":
            origin = self.scopes.of_condition(None, is_range=True)
        if self.sentence.block.kind == BlockKind.REMARK and says not in _NOTATION:
            until = min(until or math.inf, self.sentence.block.span.end)
        ends = min(origin.until, until or math.inf)
        said = Declaration(says, key, origin.offset, ends, subject, body, extra, word)
        if says in (
            Says.VECTOR,
            Says.COUNT,
            Says.UNREAD,
            Says.LOSS,
            Says.ARBITRARY,
            Says.REDEFINED,
            Says.OTHER_NORM,
            Says.IN_HILBERT_SPACE,
        ):
            same = [
                d for d in self.scope.all(says, key=key) if (d.word, d.subject) == (word, subject)
            ]
            if any(d.until >= ends for d in same):
                return
        self.scope.declarations.append(said)
        if origin.theorem is not None:
            self._of_theorem[origin.theorem].append(said)

    def suppose_case(self, mention: Mention, relation: Node) -> None:
        self.scope.withdraw(list(self.scope.all(Says.CASE)))
        until = self.document.paragraph(mention.offset).end
        self.declare(Says.CASE, "", mention, body=relation, until=until)

    def _note_usage(self, mention: Mention) -> None:
        """What stands in a norm, an inner product or a gradient is a vector."""
        trees = mention.sides
        for node in (part for tree in trees for part in walk(tree)):
            if node.kind in ("norm", "inner", "transpose"):
                for part in (part for arg in node.args for part in _summands(arg)):
                    self.note_vector(mention, part)
                    if node.sub and node.sub.letter in ("H", "K") and part.kind == "symbol":
                        self.declare(Says.IN_HILBERT_SPACE, part.letter, mention)
            elif node.kind == "gradient" and node.args[0].arguments:
                self.note_vector(mention, node.args[0].arguments[0])
            elif node.kind == "big" and node.text in ("sum", "prod") and node.sup:
                for count in letters(node.sup) & set("nmNTK"):
                    self.declare(Says.COUNT, count, mention)
                if node.sup.is_letter and not self.scope.latest(Says.SAMPLE):
                    points = (z for z in walk(node.args[0]) if symbols.is_point(self.scope, z))
                    if (z := next((z for z in points if z.sub), None)) is not None:
                        self.declare(Says.SAMPLE, "", mention, z, node.sup)
            elif len(node.arguments) in (2, 3) and node.head.is_letter:
                _, *rest = symbols.with_one_point(node.arguments)
                if len(rest) == 1 and symbols.is_point(self.scope, rest[0]):
                    self.declare(Says.LOSS, name_of(node.head), mention)
            elif node.text == "\\sim" and symbols.is_sample(node.args[0]):
                self.declare(Says.RANDOM_SAMPLE, "", mention)
        arbitrary = mention.mood == Mood.QUANTIFIED or mention.says("arbitrary")
        for node in mention.subjects if arbitrary or mention.says("fixed") else ():
            for part in _summands(node.args[0]) if node.kind == "norm" else [node]:
                if part.is_letter or symbols.is_vector(self.scope, part):
                    word = "fixed" if mention.says("fixed") else "any"
                    self.declare(Says.ARBITRARY, part.text, mention, symbols.stem(part), word=word)
                if mention.says("names_vector"):
                    self.note_vector(mention, part)
        if mention.says("unit_vector") and mention.node.is_letter:
            length = (Node("norm", (mention.node,)), Node("number", text="1"))
            self.note_vector(mention, mention.node, "any")
            self.declare(Says.SUPPOSITION, "", mention, body=Node("relation", length, "="))

    def note_vector(self, mention: Mention, node: Node, word: str = "") -> None:
        if node.kind == "symbol" and not symbols.is_sample(node):
            self.declare(
                Says.VECTOR, node.text, mention, symbols.stem(node) if word else None, word=word
            )

    def _note_unread_words(self) -> None:
        """A supposition with a word in it that no phrase reads was not understood."""
        whole = self.scopes.kind in (BlockKind.THEOREM, BlockKind.ASSUMPTION)
        supposes = self.sentence.says("supposes")
        if self.scopes.kind == BlockKind.DEFINITION or not (whole or supposes):
            return
        parts = (Part.SUPPOSITION, Part.CONDITION, *[Part.STATEMENT] * whole)
        for clause in (clause for clause in clauses_of(self.sentence) if clause.part in parts):
            word = unread_word(phrases.phrase("about_vectors").sub(" ", clause.words))
            if word is None:
                continue
            is_brief = clause.part == Part.CONDITION and not whole
            until = self.sentence.span.end if is_brief else self.scopes.of_condition(None).until
            of_problem = phrases.says("part_of_problem", clause.words)
            about = None if of_problem else Node("list", tuple(m.node for m in clause.mentions))
            self.declare(Says.UNREAD, "", None, about, word=f'the word "{word}"', until=until)


def _summands(node: Node) -> list[Node]:
    node = unbracketed(node)
    if node.kind in ("add", "sub", "neg"):
        return [part for arg in node.args for part in _summands(arg)]
    return _summands(node.args[-1]) if node.kind == "times" else [node]
