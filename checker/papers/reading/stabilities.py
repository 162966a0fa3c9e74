"""Which symbol the text uses for the stability, of what notion, and under which convention."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from checker.papers.reading import phrases
from checker.papers.reading.chains import Chain, head_of
from checker.papers.reading.conventions import convention_in, speaks_of_removal
from checker.papers.reading.layout import NEARBY, Formula, Layout, Span, around, by_nearness
from checker.papers.reading.steps import (
    LocalNotation,
    Step,
    Usage,
    applied_symbol,
    named,
    names_in,
    number_in,
)
from checker.syntax.latex.symbols import lone_symbol
from checker.syntax.latex.tokens import Tokens, spell, split
from checker.trusted.terms import Term

# These meet the spelling of a formula.
_PERTURBED = re.compile(
    r"\b[SDT](?:\.\w+)? (?:'|\^ \{ (?:\\prime|[(ij-]|\\setminus)|_ \{ [-\\]|\\setminus)"
)
_LOSS_DIFFERENCE = re.compile(
    r"(?:\||\\lvert) (?:ell .* - .*|.* - .*(?:[,;] [zZxy(]|[({] z\b).*) (?:\\?\||\\rvert)"
)
_DELETED = re.compile(r"\\setminus|\\backslash|[_^] \{ (\( )?- [ij]")
_OTHER_SAMPLE = re.compile(r"\b[SDT](?:\.\w+)? (?:'|\^ \{ [^{}]* \})")
_OF_LOSS = re.compile(r"\bell\b|[,;] [zZxy(]|[({] [zZ]\b|\\cdot")
_OVER_SEEDS = re.compile(r"(?:E(?:\.b[bf])?|\\E) _ \{ (?:A(?:\.\w+)?|r|xi|omega) \}")
_STABLE_IF = re.compile(r"(?:\$[- a-z]*stable|stability \$)[^,;]{0,60} (?:if|when)\b(?!.* then )")
_BY_CHANCE = re.compile(r"\bif,? with (?:high )?probability")
_SPELLS_OUT = re.compile(r"\s*(?:this means|that is|i\.e|in other words|here|namely|formally)")
SEED_AVERAGED = "in expectation over the algorithm"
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
        if not uniform:  # "uniformly stable" is also said of a mean loss, or of the parameters
            stated = next((m for m in definitions if m.notion), stated)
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
        elif not stating and self._hints_at_removal(mentions):
            convention = Role("remove", None)
        return Stability(symbol, value, convention, notion)

    def _hints_at_removal(self, mentions: Sequence[Mention]) -> bool:
        """Whether the passages that name the symbol speak of removing a point, and only of that."""
        passages = dict.fromkeys(self._layout.passage(m.offset) for m in mentions)
        return convention_in(" ".join(self._layout.words(*p) for p in passages)) == "remove"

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
        if trailing and len(pair := split(formula.tokens[1:-1], ",")) == 2:
            for symbol in filter(None, map(lone_symbol, pair)):  # (beta, delta)-stable is weaker
                self._rivals[symbol.name].append(formula.start)
            return
        value = self._value(head, formula.start)
        if value is None or (name := _parameter(value)) is None:
            return
        phrase = after[: trailing.end()] if trailing else " ".join(before.split()[-5:])
        sentence = layout.words(*layout.sentence(formula.start))
        # A sentence may name both conventions, each beside its own symbol.
        convention = convention_in(before[-12:] + phrase) or convention_in(sentence)
        following = layout.words(*layout.sentence(layout.sentence(formula.start).end))
        if _SPELLS_OUT.match(following) and not speaks_of_removal(sentence):
            convention = convention or convention_in(following)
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
        if not (_PERTURBED.search(text) and " - " in text):
            return
        block, sentence = layout.block(step.offset), layout.sentence(step.offset)
        start = block.span.start if block else layout.sentence_before(step.offset).start
        words, value = layout.words(start, sentence.end), self._value(bound, step.offset)
        name = _parameter(value) if value else None
        if not (value and name and re.search("stab|稳定", words)) or (block and block.is_proof):
            return
        if value.op != "var" and all(m.offset < start for m in self.mentions.get(name, ())):
            return  # the stability of one algorithm, worked out
        notion = _notion(layout.words(*sentence)) or _notion(words) or "uniform"
        # Any other difference is a definition only after "stable if".
        plain = _LOSS_DIFFERENCE.search(text)
        defined = _STABLE_IF.search(layout.words(sentence.start, step.offset))
        if not (plain or (defined and value.op == "var")):
            return
        if notion == "uniform" and _AVERAGED.search(text):
            over_seeds = not _AVERAGED.search(_OVER_SEEDS.sub("", text))
            notion = SEED_AVERAGED if over_seeds else "in expectation"
        elif notion == "uniform" and not _OF_LOSS.search(text):
            notion = "of the output, not of the loss"
        if _BY_CHANCE.search(layout.words(sentence.start, step.offset)):
            notion = "in probability"
        convention = self._convention(step, text, words)
        mention = Mention(step.offset, value, convention, notion, defining=True)
        self.mentions.setdefault(name, []).append(mention)
        self.definitions.add(step.chain)

    def _convention(self, step: Step, difference: str, words: str) -> str:
        """That of a defining inequality: from its notation, else from the words about it."""
        layout, sentence = self._layout, self._layout.sentence(step.offset)
        if _DELETED.search(difference) and "\\cup" not in difference:
            return "remove"
        if said := convention_in(layout.words(*sentence)) or convention_in(words):
            return said
        other = _OTHER_SAMPLE.search(difference)
        for formula in reversed(layout.within(Span(step.offset - NEARBY, sentence.end + 300))):
            if other and (formula.spelling + " =").startswith(f"{other[0]} ="):
                if _DELETED.search(formula.spelling):
                    return "replace" if "\\cup" in formula.spelling else "remove"
                if said := convention_in(layout.after(formula).split(" and $")[0]):
                    return said
        return (
            "" if speaks_of_removal(layout.words(step.offset - 1500, sentence.end)) else "replace"
        )
