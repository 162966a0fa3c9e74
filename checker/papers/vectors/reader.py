"""Goes through a document, and reads each asserted relation that is about vectors."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict

from checker.papers.context import phrases
from checker.papers.context.scopes import Scopes
from checker.papers.context.sentences import Mention, Mood, Sentence, sentences_of
from checker.papers.formulas.parser import parse
from checker.papers.formulas.trees import Node, letters, name_of, unbracketed, walk
from checker.papers.layout import Document, Kind, Link
from checker.papers.pins import Pins
from checker.papers.vectors import prose, symbols
from checker.papers.vectors.declarations import THE_LOSS, Declaration, Says, Scope
from checker.papers.vectors.lines import LineWriter, VectorLine

_MARKS = ("\\|", "\\nabla", "\\langle", "\\top", "|")
_ORDER = ("<", "\\le", ">", "\\ge")


def lines_in(document: Document, pins: Pins) -> dict[int, VectorLine]:
    """By the offset of each line's relation."""
    if not any(mark in formula.spelling for formula in document.formulas for mark in _MARKS):
        return {}
    reading = Reading(document, pins)
    for sentence in sentences_of(document):
        reading.read(sentence)
    return reading.writer.finished()


class Reading:
    sentence: Sentence
    scopes: Scopes

    def __init__(self, document: Document, pins: Pins) -> None:
        self.document, self.scope = document, Scope()
        self.writer = LineWriter(document, pins)
        self.last_function, self.section_start = THE_LOSS, 0
        self._of_theorem: dict[int, list[Declaration]] = defaultdict(list)
        self._reopened: set[int] = set()

    def read(self, sentence: Sentence) -> None:
        self.sentence, self.scopes = sentence, Scopes(self.document, sentence)
        section = bisect_right(self.document.headings, sentence.span.start)
        self.section_start = self.document.headings[section - 1] if section else 0
        self.scope.move_to(sentence.span.start)
        self._reopen()
        mentions = [mention for mention in sentence.mentions if mention.formula]
        for mention in mentions:
            self._note_usage(mention)
        prose.read_prose(self)
        self._note_unread_words()
        # "where" and "for all" may come after the line that they speak of.
        asserted = [(m, links) for m in mentions if not m.taken and (links := self._taken_in(m))]
        for mention, links in asserted:
            self.writer.write(self.scope, sentence, mention, links)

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
        if says in (Says.UNREAD, Says.VECTOR) and word != "fixed":
            origin = self.scopes.of_condition(None, is_range=True)
        if self.sentence.block.kind == Kind.REMARK:
            until = min(until or math.inf, self.sentence.block.span.end)
        ends = min(origin.until, until or math.inf)
        said = Declaration(says, key, origin.offset, ends, subject, body, extra, word)
        if says in (Says.VECTOR, Says.COUNT, Says.UNREAD):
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
        trees = [mention.node, *(node.args[1] for _, node in mention.links)]
        for node in (part for tree in trees for part in walk(tree)):
            if node.kind in ("norm", "inner", "transpose"):
                for part in (part for arg in node.args for part in _summands(arg)):
                    self._note_vector(mention, part)
            elif node.kind == "gradient" and node.args[0].arguments:
                self._note_vector(mention, node.args[0].arguments[0])
            elif node.kind == "big" and node.text in ("sum", "prod") and node.sup:
                for count in letters(node.sup) & set("nmNTK"):
                    self.declare(Says.COUNT, count, mention)
                if node.sup.is_letter and not self.scope.latest(Says.SAMPLE):
                    points = (z for z in walk(node.args[0]) if symbols.is_point(self.scope, z))
                    if (z := next((z for z in points if z.sub), None)) is not None:
                        self.declare(Says.SAMPLE, "", mention, z, node.sup)
            elif node.text == "\\sim" and symbols.is_sample(node.args[0]):
                self.declare(Says.RANDOM_SAMPLE, "", mention)
        arbitrary = mention.mood == Mood.QUANTIFIED or mention.says("arbitrary")
        for node in mention.subjects if arbitrary or mention.says("fixed") else ():
            for part in _summands(node.args[0]) if node.kind == "norm" else [node]:
                if symbols.is_vector(self.scope, part) or mention.says("names_vector"):
                    self._note_vector(mention, part, "fixed" if mention.says("fixed") else "any")

    def _note_vector(self, mention: Mention, node: Node, word: str = "") -> None:
        if node.kind == "symbol" and not symbols.is_sample(node):
            self.declare(
                Says.VECTOR, node.text, mention, symbols.stem(node) if word else None, word=word
            )

    def _note_unread_words(self) -> None:
        """A hypothesis with a word in it that no phrase reads was not understood."""
        words = self.sentence.words
        supposed = phrases.phrase("supposes").search(words)
        whole = self.scopes.kind in (Kind.THEOREM, Kind.ASSUMPTION)
        clause = words if whole else words[supposed.start() :].partition(",")[0] if supposed else ""
        unknown = [w for w in phrases.unknown_words(clause) if not phrases.says("vector_words", w)]
        if unknown and self.scopes.kind != Kind.DEFINITION:
            until = (
                None if whole or not clause.startswith(("if", "when")) else self.sentence.span.end
            )
            self.declare(Says.UNREAD, "", None, word=f'the word "{unknown[0]}"', until=until)

    def _taken_in(self, mention: Mention) -> list[tuple[Link, Node]]:
        """Declare what the mention declares, and give the links that it asserts."""
        if not mention.links:
            return []
        first = mention.links[0][1]
        if first.text == "\\in":
            self._membership(mention, first)
        elif first.text in ("\\to", "\\subset", "\\subseteq", "\\sim"):
            pass  # it gives the type of something, which the prose has dealt with
        elif first.text in ("=", ":=") and self._defines(mention, first):
            return mention.links[1:]
        elif self._is_supposed(mention):
            self._suppose(mention)
        else:
            return mention.links
        return []

    def _is_supposed(self, mention: Mention) -> bool:
        sides = [mention.node, *(node.args[1] for _, node in mention.links)]
        is_range = (
            all(node.text in _ORDER for _, node in mention.links)
            and any(side.kind == "number" for side in sides)
            and all(side.kind in ("number", "symbol") for side in sides)
        )
        in_setting = self.scopes.kind in (Kind.DEFINITION, Kind.ASSUMPTION)
        stated = phrases.says("states_condition", mention.before) and self.scopes.kind != Kind.PROOF
        return (
            mention.mood.supposes
            or in_setting
            or stated
            or (is_range and mention.mood == Mood.PLAIN)
        )

    def _suppose(self, mention: Mention) -> None:
        links = [node for _, node in mention.links]
        if self.scopes.kind == Kind.DEFINITION:
            return
        if self.scope.latest(Says.DRAW, key=mention.node.text) and links[0].text in ("=", "\\ne"):
            self.suppose_case(mention, links[0])
            return
        links += [
            links[0]._replace(args=(other, links[0].args[1])) for other in mention.subjects[:-1]
        ]
        until = self.scopes.of_condition(mention, is_range=True).until
        word = "all" if mention.says("holds_for_all") and mention.mood != Mood.QUANTIFIED else ""
        for link in links:
            # In a proof, a new supposition on a symbol is another case, and replaces the last.
            is_case = mention.mood == Mood.SUPPOSED and self.scopes.kind == Kind.PROOF
            key = name_of(link.args[0]) if is_case and len(links) == 1 else ""
            self.declare(Says.SUPPOSITION, key, mention, body=link, word=word, until=until)

    def _membership(self, mention: Mention, relation: Node) -> None:
        space = relation.args[1]
        if space.kind == "opaque" and space.text.startswith("\\partial"):
            inside = next((link.right[1:] for link, _ in mention.links), [])
            self.declare(Says.SUBGRADIENT, mention.node.text, mention, mention.node, parse(inside))
        elif space.text == "argmin":
            self._minimiser(mention, mention.node, space)
        elif space.text == "R.bb" and space.sup and space.sup.is_letter:
            for node in mention.subjects:
                self._note_vector(mention, node, "fixed" if mention.says("fixed") else "any")
        elif space.kind == "bracket" and len(space.args) == 2 and space.text != "{}":
            ends = ("\\le" if bracket in "[]" else "<" for bracket in space.text)
            pairs = ((space.args[0], mention.node), (mention.node, space.args[1]))
            for sign, pair in zip(ends, pairs, strict=True):
                if pair[1].text != "\\infty":
                    until = self.scopes.of_condition(mention, is_range=True).until
                    self.declare(
                        Says.SUPPOSITION,
                        "",
                        mention,
                        body=Node("relation", pair, sign),
                        until=until,
                    )
        elif space.is_letter and self.scope.latest(Says.CONVEX_SET, key=name_of(space)):
            for node in mention.subjects:
                self._note_vector(mention, node, "any")
                self.declare(
                    Says.SUPPOSITION, "", mention, body=relation._replace(args=(node, space))
                )

    def _minimiser(self, mention: Mention, pattern: Node, least: Node) -> None:
        space = least.sub.args[1] if least.sub and least.sub.kind == "relation" else None
        self.declare(
            Says.MINIMISER, pattern.head.text, mention, pattern, least, prose.as_set(space)
        )

    def _defines(self, mention: Mention, relation: Node) -> bool:
        pattern, body = relation.args
        head, known = pattern.head, symbols.meaning_of(self.scope, pattern)
        if head.kind != "symbol" or not mention.links[0][0].first:
            return False
        if self.scope.latest(Says.DRAW, key=head.text) or (head.sup and head.sup.kind == "number"):
            return False
        if not all(arg.kind == "symbol" for arg in pattern.arguments):
            return False
        announced = relation.text == ":=" or mention.mood in (Mood.DEFINED, Mood.INTRODUCED)
        time = symbols.time_of(head, raised=symbols.is_vector(self.scope, head._replace(sup=None)))
        if time is not None and time.kind == "number" and not pattern.arguments:
            if self.scopes.kind == Kind.PROOF and not mention.mood.supposes:
                return False
            self.declare(Says.SUPPOSITION, "", mention, body=relation._replace(text="="))
            if symbols.is_vector(self.scope, head):
                self.declare(Says.FIRST_STEP, "", mention, body=time)
            return True
        if not announced and (
            (known and known.offset >= self.section_start)
            or (self.scopes.kind == Kind.PROOF and (known or mention.mood == Mood.ASSERTED))
        ):
            return False
        if (
            pattern.arguments
            and self.scope.latest(Says.PROPERTY, key=symbols.function_key(head))
            and not announced
        ):
            return False
        widened = _whole_minimum(body)
        if widened is not None:
            self._minimiser(mention, pattern, widened)
        elif time is not None and (
            unbracketed(time).kind != "symbol" or head.text in letters(body)
        ):
            if not symbols.is_vector(self.scope, body) and not symbols.is_vector(self.scope, head):
                return False
            self.declare(Says.RECURRENCE, head.text, mention, pattern, body)
        elif head.text in letters(body) and any(part.head == head for part in walk(body)):
            return False
        elif (
            pattern.is_letter
            and not symbols.is_vector(self.scope, body)
            and not any(
                part.kind in ("norm", "inner", "big", "apply", "transpose") for part in walk(body)
            )
        ):
            # A number may already stand in hypotheses, so its value is one more of those.
            until = self.scopes.of_condition(mention).until
            self.declare(
                Says.SUPPOSITION,
                f"{head.text} =",
                mention,
                body=relation._replace(text="="),
                until=until,
            )
        else:
            self.declare(Says.DEFINITION, head.text, mention, pattern, body)
        return True


def _whole_minimum(node: Node) -> Node | None:
    """An argmin reaches to the end of its formula."""
    node = unbracketed(node)
    if node.kind in ("add", "sub") and (least := _whole_minimum(node.args[0])):
        return least._replace(args=(node._replace(args=(least.args[0], node.args[1])),))
    return node if node.text == "argmin" else None


def _summands(node: Node) -> list[Node]:
    node = unbracketed(node)
    if node.kind in ("add", "sub", "neg"):
        return [part for arg in node.args for part in _summands(arg)]
    return _summands(node.args[-1]) if node.kind == "times" else [node]
