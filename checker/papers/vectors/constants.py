"""Finds where a text gives the stability of an algorithm as a constant, and which one it means."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from checker.papers.context import phrases
from checker.papers.context.clauses import unread_word
from checker.papers.context.sentences import Mention, Mood, Sentence
from checker.papers.context.table import Doubt
from checker.papers.formulas.trees import Node, letters, name_of, walk
from checker.papers.layout import Block, BlockKind, Document
from checker.papers.lines import Choice, LearningProblem, Line, Stability
from checker.papers.pins import Pins
from checker.papers.vectors import regularisers, stabilities
from checker.papers.vectors.declarations import Declaration, Says, VectorScope
from checker.papers.vectors.lines import LineWriter
from checker.papers.vectors.regularisers import RegularisedRule
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import BETA, N
from checker.trusted.terms import INTEGER, equal, variable

_FARTHEST = 3_000  # characters back to the algorithm, outside a theorem


class Given(NamedTuple):
    sentence: Sentence
    mention: Mention
    words: str  # those of its theorem so far, or else of its sentence
    block: Block | None


class StabilityConstants:
    def __init__(
        self,
        document: Document,
        pins: Pins,
        writer: LineWriter,
        stability_at: Callable[[int], Stability],
    ) -> None:
        self._document, self._pins = document, pins
        self._writer, self._stability_at = writer, stability_at
        self._lines: dict[int, Line] = {}
        self._waiting: Given | None = None  # a theorem whose proof may say what its algorithm is
        self._stated: dict[Block, Node] = {}
        self._names: set[Node] = set()  # symbols that are defined as the uniform stability

    def finished(self) -> dict[int, Line]:
        return self._lines

    def _given(self, sentence: Sentence, mention: Mention, block: Block | None) -> Given:
        theorem = block and (block.proves or block)
        start = theorem.span.start if theorem else sentence.span.start
        words = self._document.words(
            start, min(mention.offset, theorem.span.end if theorem else mention.offset)
        )
        return Given(sentence, mention, words, block)

    def given_in(
        self, scope: VectorScope, sentence: Sentence, block: Block | None
    ) -> Mention | None:
        """The formula of the sentence that is such a constant."""
        defined = (m for m in sentence.mentions if m.links and m.says("names_uniform_stability"))
        self._names |= {m.node.head for m in defined if m.formula and "\\sup" in m.formula.spelling}
        if block and block.kind in (BlockKind.DEFINITION, BlockKind.ASSUMPTION):
            return None
        lipschitz = stabilities.lipschitz_in(scope)
        for mention in (m for m in sentence.mentions if len(m.links) == 1 and lipschitz):
            (left, right), sign = mention.links[0][1].args, mention.links[0][1].text
            is_name = left.head.kind == "symbol" and not any(n.kind == "norm" for n in walk(left))
            if sign == "\\le" and self._bounds_gap(scope, mention, block):
                return mention
            if sign not in ("=", "\\le") or not is_name or not stabilities.size_in(right):
                continue
            if any(part.head.letter == "O" for part in walk(right) if part.kind == "apply"):
                continue
            if self._is_claimed(self._given(sentence, mention, block), left):
                return mention
        return None

    def _bounds_gap(self, scope: VectorScope, mention: Mention, block: Block | None) -> bool:
        """A theorem may give the constant as a bound on the rule's mean gap."""
        left, right = mention.links[0][1].args
        is_stated = block is not None and block.proves is None and not mention.mood.supposes
        known = self._stability_at(mention.offset)
        is_gap = is_stated and regularisers.is_mean_gap(scope, left, right, known.law)
        is_gap = is_gap and known.is_independent
        return is_gap and regularisers.regularised_rule(scope, left, right) is not None

    def _is_claimed(self, given: Given, left: Node) -> bool:
        mention, block = given.mention, given.block
        known = self._stability_at(mention.offset)
        lead = mention.window.partition("@")[0]
        if mention.mood in (Mood.CONDITION, Mood.QUANTIFIED, Mood.DEFINED) and not phrases.says(
            "stability_word", mention.before
        ):
            return False
        if re.search(r"\b(let|suppose|assume|if)\b[^,]*$", lead) and "then" not in lead:
            return False
        if phrases.says("other_stability", given.words) or given.sentence.says("denies_constant"):
            return False
        if left.head in self._names:
            return True
        if block and block.proves:
            return self._stated.get(block.proves) == left
        is_last = mention is [m for m in given.sentence.mentions if m.links][-1]
        if block and is_last and phrases.says("stability_word", given.words):
            return known.is_uniform or name_of(left) != known.symbol
        return known.is_uniform and name_of(left) == known.symbol

    def read(
        self, scope: VectorScope, sentence: Sentence, block: Block | None, mention: Mention | None
    ) -> None:
        """Once all that the sentence declares is in scope."""
        waiting = self._waiting
        if waiting and block and block.proves is waiting.block and self._write(scope, waiting):
            self._waiting = None
        if mention is not None:
            given = self._given(sentence, mention, block)
            if block:
                self._stated[block] = mention.node
            if not self._write(scope, given) and block:
                self._waiting = given

    def _is_plain(self, given: Given, minimiser: Declaration | None) -> bool:
        """Whether its sentence names no other rule, loss or notion than the usual ones."""
        mention, mentions = given.mention, given.sentence.mentions
        before = mentions[: mentions.index(mention) + 1]
        words = " ".join([*(m.before for m in before), re.split("[,;.(]", mention.after)[0]])
        named = (m.node.head.text for m in before[:-1] if not m.links and m.says("is_stable"))
        is_other = minimiser and any(text not in (minimiser.key, "A", "A.cal") for text in named)
        return not is_other and not unread_word(phrases.phrase("about_vectors").sub(" ", words))

    def _write(self, scope: VectorScope, given: Given) -> bool:
        (link, relation), offset = given.mention.links[0], given.mention.offset
        pinned, known = self._pins.at(offset).algorithm, self._stability_at(offset)
        minimiser = scope.latest(Says.MINIMISER)
        if not (pinned or self._is_plain(given, minimiser)):
            return False
        is_near = given.block or (minimiser and offset - minimiser.offset < _FARTHEST)
        if is_near and not (pinned or stabilities.names_descent(given.words)):
            rule = regularisers.regularised_rule(scope, *relation.args)
            if rule is not None:
                self._lines[link.relation.start] = self._for_library(
                    scope, given, rule, known.convention
                )
                return True
        if known.convention == "remove" or given.block is None or relation.args[0].kind == "big":
            return False
        claim = stabilities.stability_claim(
            scope, relation.args[1], given.words, offset, pinned and pinned.value
        )
        if claim is not None:
            self._writer.write_claim(claim, given.sentence, link)
        return claim is not None

    def _for_library(
        self, scope: VectorScope, given: Given, rule: RegularisedRule, convention: str | None
    ) -> Line:
        link, offset = given.mention.links[0][0], given.mention.offset
        notes = [f"{words} ({self._pins.where(said.offset, offset)})" for words, said in rule.used]
        line = Line(
            site=self._document.site(link),
            offset=link.relation.start,
            statement=rule.statement,
            problem=LearningProblem(N),
            setting=tuple(notes),
            doubts=self._doubts(scope, rule, given.mention),
            choice=Choice(None, regularisers.ALGORITHM, False, rule.is_stated),
        )
        if BETA not in rule.statement.goal.free:
            return line
        if convention is not None:
            return _under(line, convention, "")
        # A constant for replacing a point serves for removing one, and is twice as large.
        doubts = (*line.doubts, Doubt("it may be the constant for removing a point"))
        weakest = _under(line, "remove", " (assumed)")
        return replace(_under(line, "replace", " (assumed)"), doubts=doubts, weakest=weakest)

    def _doubts(
        self, scope: VectorScope, rule: RegularisedRule, mention: Mention
    ) -> tuple[Doubt, ...]:
        used = [said for _, said in rule.used]
        start, end = min(said.offset for said in used), mention.offset
        symbols = letters(mention.sides[-1])
        supposed = (d.body for d in scope.all(Says.SUPPOSITION) if d.body and d not in used)
        limits = (p for p in supposed if letters(p) & symbols and not _gives_sign(p))
        sentences = re.split(r"(?<=\.) ", self._document.words(min(start, end) - 80, end))
        general = (words for words in sentences if not phrases.says("gives_example", words))
        is_particular = any(phrases.says("particular_loss", words) for words in general)
        unread = (said.word for said in scope.all(Says.UNREAD) if said.offset >= start)
        return (
            *([Doubt("it may speak of a particular loss")] if is_particular else []),
            *(Doubt(f"the condition on {min(letters(p) & symbols)} was not used") for p in limits),
            *(Doubt(f"{words} was not understood", grave=False) for words in unread),
        )


def _gives_sign(relation: Node) -> bool:
    small = relation.args[relation.text in (">", "\\ge")]
    return relation.text != "=" and small.text == "0"


def _under(line: Line, convention: str, source: str) -> Line:
    facts, notes = (
        line.statement.assumptions,
        (*line.setting, f"{convention}-one stability{source}"),
    )
    if convention == "remove":
        facts = (*facts, equal(variable("divisor", INTEGER), N))
        notes = (*notes, "the shorter sum is still divided by n (assumed)")
    return replace(
        line,
        statement=Statement(facts, line.goal),
        problem=LearningProblem(N, convention=convention),
        setting=notes,
    )
