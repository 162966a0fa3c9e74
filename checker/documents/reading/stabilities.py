"""Which symbol the text uses for the stability, of what notion, and under which convention."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from checker.documents.reading import phrases
from checker.documents.reading.chains import Chain, head_of
from checker.documents.reading.layout import Formula, Layout, around, by_nearness
from checker.documents.reading.steps import (
    LocalNotation,
    Step,
    Usage,
    applied_symbol,
    named,
    names_in,
    number_in,
)
from checker.syntax.latex.symbols import lone_symbol
from checker.syntax.latex.tokens import Tokens, spell
from checker.terms import Term

# These meet the spelling of a formula.
_PERTURBED = re.compile(
    r"\b[SDT](?:\.\w+)? (?:'|\^ \{ (?:\\prime|[(ij-]|\\setminus)|_ \{ [-\\]|\\setminus)"
)
_LOSS_DIFFERENCE = re.compile(
    r"(?:\||\\lvert) (?:ell .* - .*|.* - .*(?:[,;] [zZxy(]|[({] z\b).*) (?:\\?\||\\rvert)"
)
_DELETED = re.compile(r"\\setminus|[_^] \{ (\( )?- [ij]")
_AVERAGED = re.compile(r"[EP]\.b[bf]|\\E\b|\\Pr|^E |\\sum")
_SIZES = frozenset("nmN")
# "The stability of A" and "stable with n points" do not name the parameter.
_NOT_PARAMETERS = _SIZES | {"A", "O", "S", "ell", "f", "h", "w", "z"}


class Role(NamedTuple):
    name: str
    offset: int | None  # of the evidence; None if it is assumed


class Stability(NamedTuple):
    symbol: Role
    value: Term  # the stability itself, such as gamma or gamma/m
    convention: Role
    notion: Role


class Mention(NamedTuple):
    offset: int
    value: Term
    convention: str  # replace, remove, or "" if this mention does not say
    notion: str  # uniform, the name of a weaker notion, or ""
    defining: bool = False


def _convention(words: str) -> str:
    replaced, removed = bool(phrases.REPLACED.search(words)), bool(phrases.REMOVED.search(words))
    return "" if replaced == removed else "replace" if replaced else "remove"


def _notion(words: str) -> str:
    if weaker := phrases.WEAKER_NOTION.search(words):
        return weaker[1] or weaker[2]
    return "uniform" if re.search("uniform|均匀|一致", words) else ""


def _parameter(value: Term) -> str | None:
    """The one symbol in beta, 2*beta or beta/n."""
    names = names_in(value) - _SIZES
    return min(names) if len(names) == 1 else None


class Stabilities:
    def __init__(self, layout: Layout, usage: Usage, steps: Sequence[Step]) -> None:
        self._layout, self._usage = layout, usage
        self.mentions: dict[str, list[Mention]] = {}
        self.definitions: set[Chain] = set()
        self._rivals: dict[str, list[int]] = defaultdict(list)  # where it means something else
        for formula in layout.formulas:
            self._read_prose(formula)
        for step in steps:
            self._read_definition(step)
        for mentions in self.mentions.values():
            mentions.sort(key=lambda mention: mention.offset)
        # A definition may lie behind any number of passing mentions.
        self._telling = {
            name: [m for m in mentions if m.defining or m.convention]
            for name, mentions in self.mentions.items()
        }

    def has_other_meaning(self, name: str, since: int, offset: int) -> bool:
        rivals = self._rivals.get(name, [])
        return bisect_right(rivals, offset) > bisect_right(rivals, since)

    def current(self, name: str, offset: int) -> list[Mention]:
        """The nearest first; none if the symbol has since been used for smoothness or the like."""
        passage = self._layout.passage(offset)
        lists = self.mentions.get(name, []), self._telling.get(name, [])
        near = dict.fromkeys(m for mentions in lists for m in around(mentions, offset))
        found = by_nearness(near, passage, offset)
        since = found[0].offset if found and found[0].offset < passage.end else -1
        return [] if self.has_other_meaning(name, min(since, offset), offset) else found

    def described(self, symbol: Role, offset: int) -> Stability:
        passage = self._layout.passage(offset)
        mentions = self.current(symbol.name, offset)
        # A theorem may call gamma what the definition calls beta.
        others = [m for found in self._telling.values() for m in around(found, offset)]
        others = by_nearness(others, passage, offset)
        stated = next((m for m in (*mentions, *others) if m.notion), None)
        definitions = [m for m in mentions if m.defining]
        uniform = [m for m in definitions if m.notion == "uniform"]
        if not uniform:  # "uniformly stable" is also said of a randomised algorithm's mean loss
            stated = next((m for m in definitions if m.notion == "in expectation"), stated)
        notion = Role(stated.notion, stated.offset) if stated else Role("uniform", None)

        # "Hence 2*beta-stable under replacement" does not change what beta is.
        plain = [m for m in mentions if m.value.op == "var" or passage.holds(m.offset)] or mentions
        value = plain[0].value if plain else named(symbol.name)
        value = uniform[0].value if uniform and value.op == "var" else value
        stating = [m for m in mentions if m.convention and m.value is value] or others
        stating = [m for m in stating if m.convention and m.notion in ("", "uniform")]
        local = [m for m in stating if passage.holds(m.offset)]
        stating = local or [m for m in stating if m.defining] or stating
        # Replace-one is the stronger hypothesis: what fails under it fails under either.
        convention = Role("replace", None)
        if len({m.convention for m in stating}) == 1:
            convention = Role(stating[0].convention, stating[0].offset)
        return Stability(symbol, value, convention, notion)

    def _value(self, tokens: Tokens, offset: int) -> Term | None:
        if applied := applied_symbol(tokens):
            return None if applied.symbol.letter in _NOT_PARAMETERS else named(applied.symbol.name)
        return number_in(tokens, LocalNotation(self._usage, offset))

    def _read_prose(self, formula: Formula) -> None:
        layout = self._layout
        before, after, head = layout.before(formula), layout.after(formula), head_of(formula.tokens)
        if phrases.AFTER_OTHER_MEANING.match(after) or phrases.BEFORE_OTHER_MEANING.search(before):
            if symbol := lone_symbol(head):
                self._rivals[symbol.name].append(formula.start)
            return
        trailing = phrases.AFTER_STABILITY.match(after)
        if not (trailing or phrases.BEFORE_STABILITY.search(before)):
            return
        value = self._value(head, formula.start)
        if value is None or (name := _parameter(value)) is None:
            return
        phrase = after[: trailing.end()] if trailing else " ".join(before.split()[-5:])
        sentence = layout.words(*layout.sentence(formula.start))
        # A sentence may name both conventions, each beside its own symbol.
        convention = _convention(before[-12:] + phrase) or _convention(sentence)
        wider = f"{before[-25:]} {phrase}{after[trailing.end() :][:24] if trailing else ''}"
        notion = (
            _notion(wider)
            if phrases.WEAKER_NOTION.search(wider)
            else _notion(phrase) or _notion(before[-12:])
        )
        self.mentions.setdefault(name, []).append(Mention(formula.start, value, convention, notion))

    def _read_definition(self, step: Step) -> None:
        """`|loss(S, z) - loss(S', z)| <= beta`, or `beta = sup |...|`, said to be stability."""
        link, layout = step.link, self._layout
        bounded = link.relation.text in ("\\le", "<")
        difference, bound = (link.left, link.right) if bounded else (link.right, link.left)
        text = spell(difference)[:600]
        if not (_PERTURBED.search(text) and _LOSS_DIFFERENCE.search(text)):
            return
        block, sentence = layout.block(step.offset), layout.sentence(step.offset)
        start = block.span.start if block else layout.sentence_before(step.offset).start
        words, value = layout.words(start, sentence.end), self._value(bound, step.offset)
        name = _parameter(value) if value else None
        if not (value and name and re.search("stab|稳定", words)) or (block and block.is_proof):
            return
        if value.op != "var" and all(m.offset < start for m in self.mentions.get(name, ())):
            return  # the stability of one algorithm, worked out
        if _DELETED.search(text) and "\\cup" not in text:
            convention = "remove"
        elif phrases.REMOVED.search(layout.words(step.offset - 1500, sentence.end)):
            convention = _convention(layout.words(*sentence)) or _convention(words)
        else:
            convention = "replace"
        notion = _notion(layout.words(*sentence)) or _notion(words) or "uniform"
        if notion == "uniform" and _AVERAGED.search(text):
            notion = "in expectation"
        mention = Mention(step.offset, value, convention, notion, defining=True)
        self.mentions.setdefault(name, []).append(mention)
        self.definitions.add(step.chain)
