"""Reading a document from its first sentence to its last."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import itemgetter

from checker.errors import UNDECODED
from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.scopes import Scopes, statement_around
from checker.papers.context.sentences import Mention, Mood, Sentence
from checker.papers.context.table import Context, Role
from checker.papers.context.usual_notation import sentences_in_usual_notation
from checker.papers.formulas.trees import Node, name_of, symbol, walk
from checker.papers.layout import Block, BlockKind, Document, Formula, Link
from checker.papers.layout.chains import hides_comparison
from checker.papers.layout.idioms import COMPARISONS
from checker.papers.lines import Line, Stability
from checker.papers.meaning.elaborator import NoReading
from checker.papers.pins import Pinned, Pins, Targets
from checker.papers.reading import (
    assertions,
    claims,
    declarations,
    extensions,
    learning,
    prose,
    wording,
)
from checker.papers.reading.library_bounds import library_bound
from checker.papers.reading.passage import Passage
from checker.papers.reading.pinned import apply_pins
from checker.results import Result, Verdict
from checker.workers.jobs import Job

Found = tuple[int, Line | Job | Result]  # with its offset
IGNORED = "a pin says to ignore it"


class DocumentReader:
    def __init__(self, document: Document, pins: Pins) -> None:
        self._document, self._pins = document, pins
        self._sentences = sentences_in_usual_notation(document)
        trees = (tree for s in self._sentences for m in s.mentions for tree in m.sides)
        symbols = {part for tree in trees for part in walk(tree) if part.kind == "symbol"}
        self._context = Context(map(name_of, symbols))
        asserting = {m.formula for s in self._sentences for m in s.mentions if _may_assert(m)}
        self._targets = Targets(pins, asserting.__contains__)
        self._pinned = Pinned()
        self._has_own_s = any(m.node == symbol("s") for s in self._sentences for m in s.mentions)
        self._lines: list[Line] = []
        self._opened: set[Block] = set()
        self._stabilities: list[tuple[int, Stability]] = [(0, Stability())]

    def stability_at(self, offset: int) -> Stability:
        """For a document that has been read."""
        return self._stabilities[bisect_right(self._stabilities, offset, key=itemgetter(0)) - 1][1]

    def _note_stability(self, sentence: Sentence) -> None:
        stated = self._context.value(Role.STABILITY)
        now = Stability(
            stated.constant.name if stated and stated.constant.op == "var" else None,
            self._context.value(Role.CONVENTION),
            stated is None or stated.notion in ("uniform", "averaged"),
            self._context.value(Role.LAW),
            not self._context.value(Role.DEPENDENCE),
        )
        if now != self._stabilities[-1][1]:
            self._stabilities.append((sentence.span.start, now))

    def read(self) -> Iterator[Found]:
        yield from self._targets.broken
        previous_start = 0
        for sentence in self._sentences:
            self._context.move_to(sentence.span.start)
            self._enter(sentence)
            scopes = Scopes(self._document, sentence)
            here = Passage(
                self._document, self._context, sentence, scopes, extensions.RULES, previous_start
            )
            yield from self._sentence(here)
            self._note_stability(sentence)
            previous_start = sentence.span.start if sentence.words.strip() else previous_start

    def _enter(self, sentence: Sentence) -> None:
        proof = statement_around(sentence.block)
        if proof and proof.kind == BlockKind.PROOF and proof.proves and proof not in self._opened:
            self._opened.add(proof)
            self._context.reopen(proof.proves.span.start, proof.span.end)

    def _sentence(self, here: Passage) -> Iterator[Found]:
        """All that a sentence declares is read first, since "where" comes after its formula."""
        mentions = here.sentence.mentions
        yield from self._follow_pins(here, mentions[:1])
        for mention in mentions:
            if not self._has_own_s:
                learning.capitalise_sample(here, mention)
            learning.read_sample(here, mention)
        prose.read_prose(here)
        for mention, previous in zip(mentions, [None, *mentions], strict=False):
            learning.read_range(here, mention)
            learning.read_stability(here, mention)
            claims.read_confidence(here, mention)
            learning.read_equated_side(here, mention)
            is_claim = learning.read_differences(here, mention) or self._must_be_checked(mention)
            if not (is_claim or mention.is_solved):
                declarations.read_formula(here, mention, previous)
            declarations.note_usage(here, mention)
        wording.note_unread(here)
        for mention in mentions:
            self._context.move_to(max(mention.offset, self._context.offset))
            yield from self._follow_pins(here, [mention])
            if mention.is_solved and not self._must_be_checked(mention):
                # Only now, since it says nothing of the formulas before it.
                declarations.read_formula(here, mention, None)
            yield from self._mention(here, mention)

    def _follow_pins(self, here: Passage, mentions: list[Mention]) -> Iterator[Found]:
        offsets = [mention.offset for mention in mentions if mention.formula]
        if offsets and (pinned := self._pins.at(offsets[-1])) != self._pinned:
            self._pinned = pinned
            for offset, error in apply_pins(here, pinned):
                yield from (pin.error(error) for pin in self._pins.pins if pin.offset == offset)

    def _must_be_checked(self, mention: Mention) -> bool:
        """The side conditions and the definitions in a pinned display are still only that."""
        formula = mention.formula
        if formula not in self._targets.formulas or formula is None or not mention.links:
            return False
        is_first = mention.chain is formula.chains[0]
        return is_first and mention.links[0][1].text != ":=" and not mention.mood.supposes

    def _mention(self, here: Passage, mention: Mention) -> Iterator[Found]:
        formula = mention.formula
        if formula is None:
            return
        pinned = formula in self._targets.formulas
        if UNDECODED in self._document.text[formula.start : formula.end]:
            return  # the layout has reported it
        if _is_hidden(formula) and (not formula.chains or mention.chain is formula.chains[0]):
            site = self._document.site(formula.span)
            yield formula.start, _unread(site.result, "a bracket in it is never closed", pinned)
        for position, (link, node) in enumerate(mention.links):
            if link.relation.text in COMPARISONS:
                yield link.relation.start, self._link(here, mention, position, link, node)
        if mention.links and not mention.taken:
            bound = mention.sides[-1] if _is_tail(mention) else None
            here.context.cast(Role.LAST_BOUND, bound, here.scopes.of_condition(None))

    def _link(
        self, here: Passage, mention: Mention, position: int, link: Link, node: Node
    ) -> Line | Job | Result:
        site, pinned = self._document.site(link), mention.formula in self._targets.formulas
        if self._targets.is_ignored(link):
            return site.result(Verdict.SKIPPED, IGNORED)
        is_definition = (mention.defines and position == 0) or link.relation.text in (":=", "=:")
        if mention.taken or is_definition:
            what = "a definition" if is_definition else "part of the setting, or a hypothesis"
            return replace(site.result(Verdict.SKIPPED, f"it was read as {what}"), _asserted=False)
        claim = library_bound(here, mention, link, node, self._pinned, pinned=pinned)
        try:
            line = assertions.line_of(here, mention, link, node, self._pins.where, pinned=pinned)
        except NoReading as error:
            return claim or _unread(site.result, str(error), pinned)
        if claim and line.opaque:
            return claim
        self._lines.append(line)
        reasons = self._targets.reasons(link)
        cited = (e for span in reasons.spans for e in self._lines[:-1] if span.holds(e.offset))
        return replace(line, as_claim=claim, cited=tuple(cited), theorems=reasons.names)


def _may_assert(mention: Mention) -> bool:
    plain = mention.mood in (Mood.ASSERTED, Mood.PLAIN)
    return bool(mention.links) and plain and not declarations.is_range(mention)


def _is_tail(mention: Mention) -> bool:
    is_chance = mention.node.text == "Pr" or mention.node.head.letter in SPELLINGS["probability"]
    return is_chance and all(node.text in ("\\le", "<", "=") for _, node in mention.links)


def _is_hidden(formula: Formula) -> bool:
    links = (link for chain in formula.chains for link in chain.links())
    return not any(link.relation.text in COMPARISONS for link in links) and hides_comparison(
        formula.tokens
    )


def _unread(result: Callable[[Verdict, str], Result], reason: str, pinned: bool) -> Result:
    if pinned:
        return result(Verdict.INVALID, f"a pinned formula cannot be read: {reason}")
    return result(Verdict.SKIPPED, reason)
