"""The conditions that a text puts on its symbols: "let t > 0", "for all x in [0, 1]", "set c = 2".

A condition is `given` at a step if the author surely means it to hold there. Every other
comparison is kept too, because one that the author might mean must stop an alarm.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from checker.papers.reading.chains import Chain
from checker.papers.reading.layout import Layout
from checker.papers.reading.steps import LocalNotation, Step, Usage, named, names_in, number_in
from checker.syntax.latex.notation import Notation
from checker.syntax.latex.symbols import letters_in, lone_symbol
from checker.syntax.latex.tokens import Tokens, spell, split
from checker.trusted.terms import ZERO, Term, apply


class Kind(Enum):
    LET = auto()  # holds to the end of the passage; a plain range, to the end of the section
    ALL = auto()  # "for all": holds to the end of the passage
    SOME = auto()  # "for some": the same, but the author is free to choose the value
    IF = auto()  # holds for its sentence and the next, or to the end of a theorem
    SINCE = auto()  # asserted, and then used in its sentence
    DEFINES = auto()  # `x = ...`, with no word before it
    ASSERTED = auto()


_VERBS = r"have|get|obtain|then|holds?|show|prove|us|see|we|is|gives?|yields?|note"
_NOUN = rf"(?: (?!(?:{_VERBS})\b)[a-z-]+){{0,4}}"
_CUES = {
    Kind.SOME: rf"(?:for some|there (?:exists?|is|are)){_NOUN}",
    Kind.ALL: rf"for (?:all|any|every|each){_NOUN}|for(?: real| integers?| positive)*",
    Kind.LET: r"(?:let|fix|assum(?:e|ing)|suppos(?:e|ing)|set(?:ting)?|choos(?:e|ing)|tak(?:e|ing)"
    rf"|pick(?:ing)?|put(?:ting)?|defin(?:e|ing)|given|plug(?:ging)? in){_NOUN}|where|with|here",
    Kind.IF: r"(?:if|when|whenever|provided|(?:as|so) long as|such that|s\.t\.|case \w+)(?: that)?",
    Kind.SINCE: r"(?:since|because|as|using|use[ds]?|by|from|recall\w*)(?: the fact)?(?: that)?",
}
_CUE = {kind: re.compile(rf"(?<![a-z])(?:{words})$") for kind, words in _CUES.items()}
_NEW_CASE = re.compile(r"\b(otherwise|else|conversely|case|instead|on the other hand)\b")
_AND = re.compile(r",? ?and( an?)?( [a-z]+){0,2}")
_AN_INTEGER = re.compile(r"(be|is) an? (\w+ )?integer")
_MOVES_ON = re.compile(r"[;。]|\b(then|so|hence|while|but)\b")
_SETS = {
    r"R\.bb": ("", False),
    r"R\.bb [_^] \{ (\+ \+|> 0) \}": ("gt", False),
    r"R\.bb [_^] \{ (\+|\\ge 0) \}": ("ge", False),
    r"N\.bb( [_^] \{ [+*] \})?|Z\.bb [_^] \{ (\+|> 0) \}": ("gt", True),
    r"N\.bb _ \{ 0 \}|Z\.bb _ \{ \\ge 0 \}": ("ge", True),
    r"Z\.bb": ("", True),
}
_MOST_GIVEN = 12


class Condition(NamedTuple):
    step: Step
    kind: Kind
    terms: tuple[Term, ...] | None  # None if it could not be read
    names: frozenset[str]
    subjects: frozenset[str]  # the symbols that stand alone on one side
    defines: str | None = None
    integers: frozenset[str] = frozenset()

    @property
    def is_range(self) -> bool:
        """Whether it only compares symbols with numbers."""
        plain = all(t.op != "eq" and not all(x.free for x in t.args) for t in self.terms or ())
        return self.terms is not None and plain and self.names == self.subjects


def interval(tokens: Tokens, notation: Notation) -> list[tuple[Term | None, bool]] | None:
    """Each end of an interval, None if it is infinite, and whether it is included."""
    ends = split(tokens[1:-1], ",")
    if len(ends) != 2 or tokens[0].text not in "[(" or tokens[-1].text not in "])":
        return None
    values = [number_in(end, notation) for end in ends]
    if any(
        v is None and not re.fullmatch(r"([-+] )?\\infty", spell(e))
        for v, e in zip(values, ends, strict=True)
    ):
        return None
    return [(values[0], tokens[0].text == "["), (values[1], tokens[-1].text == "]")]


def _membership(x: Term, where: Tokens, notation: Notation) -> tuple[list[Term], bool] | None:
    for pattern, (sign, whole) in _SETS.items():
        if re.fullmatch(pattern, spell(where)):
            return [apply(sign, x, 0)] if sign else [], whole
    ends = interval(where, notation)
    if ends is None:
        return None
    signs = zip(ends, (("gt", "ge"), ("lt", "le")), strict=True)
    return [apply(ops[closed], x, end) for (end, closed), ops in signs if end is not None], False


def _condition(step: Step, kind: Kind, usage: Usage, whole: bool) -> Condition:
    link, term = step.link, step.term
    sides = [symbol.name for side in (link.left, link.right) if (symbol := lone_symbol(side))]
    listed = [
        symbol.name for side in step.chain.also if link.first and (symbol := lone_symbol(side))
    ]
    subjects, terms = frozenset(sides + listed), None
    if link.relation.text == "\\in" and lone_symbol(link.left):
        subjects, notation = frozenset([sides[0], *listed]), LocalNotation(usage, step.offset)
        found = [_membership(named(name), link.right, notation) for name in sorted(subjects)]
        if all(found):
            terms = [p for member in found if member for p in member[0]]
            whole = whole or any(member and member[1] for member in found)
    elif term is not None:
        others = listed if term.op != "eq" and term.args[0].op == "var" else []
        terms = [term, *(apply(term.op, named(name), term.args[1]) for name in others)]
    names = subjects | (names_in(*terms) if terms is not None else letters_in(link.tokens))
    symbol = step.defined_symbol
    defines = symbol.name if symbol else None
    if term is not None and defines in names_in(term.args[0]) & names_in(term.args[1]):
        defines, terms = None, None  # an update, or an equation to be solved
    if kind == Kind.ASSERTED and defines and (step.formula.display or len(names) > 1):
        kind = Kind.DEFINES
    if kind == Kind.ALL and defines:
        kind = Kind.IF
    held = tuple(terms) if terms is not None else None
    return Condition(step, kind, held, names, subjects, defines, subjects if whole else frozenset())


def _cue(words: str) -> Kind | None:
    words = words.lower().rstrip(" :").lstrip("([")
    return next((kind for kind, cue in _CUE.items() if cue.search(words[-80:])), None)


class Conditions:
    def __init__(
        self, layout: Layout, usage: Usage, steps: Sequence[Step], of_loss: set[Chain]
    ) -> None:
        """The chains `of_loss` speak of the loss function, and so of no symbol for a number."""
        self._layout = layout
        self.of: dict[Step, Condition] = {}
        self._about: dict[str, list[Condition]] = defaultdict(list)
        last: Condition | None = None
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            words, after = (
                step.chain.lead or layout.before(step.formula),
                layout.after(step.formula),
            )
            whole = words.endswith(("integer", "integers")) or bool(_AN_INTEGER.match(after))
            condition = _condition(step, Kind.ASSERTED, usage, whole)
            lead = following.chain.lead if following and following.formula is step.formula else ""
            kind = Kind.IF if lead in ("implies", "iff") else self._kind(condition, words, last)
            last = self.of[step] = _condition(step, kind, usage, whole) if kind else condition
            for name in () if step.chain in of_loss else last.names:
                self._about[name].append(last)

    def _kind(self, condition: Condition, words: str, last: Condition | None) -> Kind | None:
        """From the words before it, or else from the condition whose list it continues."""
        step = condition.step
        if last is None:
            return _cue(words)
        if last.step.chain is step.chain:
            # In "set t = a = b" only the first link is set. In "if 0 < t < 1" both are.
            settled = step.link.relation.text == "=" or last.defines
            return None if settled or last.kind == Kind.ASSERTED else last.kind
        beside = last.step.formula is step.formula
        if kind := _cue(step.chain.lead if beside else words):
            return kind
        if last.kind in (Kind.ASSERTED, Kind.DEFINES):
            # As in `x^2 <= x, \quad 0 <= x <= 1`.
            aside = beside and not step.chain.lead and last.kind == Kind.ASSERTED
            return Kind.IF if aside and condition.is_range else None
        start = max(last.step.formula.end, step.formula.start - 200)
        between = (
            (step.chain.lead or ",") if beside else self._layout.words(start, step.formula.start)
        )
        listed = between.strip() == "," and (condition.is_range or condition.defines)
        return last.kind if listed or _AND.fullmatch(between.strip()) else None

    def around(self, name: str, start: int, end: int) -> list[Condition]:
        found = self._about.get(name, [])
        first, last = (bisect_left(found, at, key=lambda c: c.step.offset) for at in (start, end))
        return found[first:last]

    def given(self, step: Step, names: frozenset[str]) -> list[Condition]:
        """What is surely assumed, at this step, of these symbols and those that define them."""
        section, found = self._layout.section(step.offset), dict[Step, Condition]()
        waiting, seen = sorted(names), set(names)
        while waiting and len(found) < _MOST_GIVEN:
            name = waiting.pop(0)
            near = self.around(name, section.start, self._layout.sentence(step.offset).end)
            holding = [c for c in near[-_MOST_GIVEN:] if self._holds(c, step)]
            for condition in self._current(name, holding):
                if name in ({condition.defines} if condition.defines else condition.subjects):
                    waiting += sorted(condition.names - seen)
                    seen |= condition.names
                if condition.names <= seen:
                    found[condition.step] = condition
        return sorted(found.values(), key=lambda condition: condition.step.offset)

    def _current(self, name: str, conditions: list[Condition]) -> list[Condition]:
        """Introducing a symbol again ends what was said of it before."""
        start = 0
        for condition in conditions:
            again = condition.kind in (Kind.ALL, Kind.SOME) and name in condition.subjects
            if condition.defines == name:
                start = condition.step.offset
            elif again:
                start = max(start, self._layout.sentence(condition.step.offset).start)
            elif condition.kind == Kind.LET and name in condition.subjects:
                start = max(start, self._layout.passage(condition.step.offset).start)
        return [c for c in conditions if c.step.offset >= start and c.terms is not None]

    def is_standing(self, condition: Condition) -> bool:
        """Whether it may outlast its passage, as one in a theorem or a proof does not."""
        block = self._layout.block(condition.step.offset)
        return block is None or block.name.startswith(("assum", "def", "set"))

    def _holds(self, condition: Condition, step: Step) -> bool:
        layout, offset, kind = self._layout, condition.step.offset, condition.kind
        if kind == Kind.ASSERTED or condition.step.chain is step.chain:
            return False
        sentence, block = layout.sentence(step.offset), layout.block(offset)
        if kind == Kind.SINCE:
            sides = condition.terms[0].args if condition.terms else ()
            return sentence.holds(offset) and any(side.op in ("var", "num") for side in sides)
        if offset > step.offset:
            between = layout.words(step.formula.end, condition.step.formula.start)
            return kind != Kind.DEFINES and not _MOVES_ON.search(between)
        if not layout.passage(step.offset).holds(offset):
            return kind == Kind.LET and condition.is_range and self.is_standing(condition)
        if _NEW_CASE.search(layout.words(condition.step.formula.end, step.formula.start)):
            return _outlasts_cases(condition)
        recent = offset >= layout.sentence_before(step.offset).start
        return kind != Kind.IF or recent or (block is not None and not block.is_proof)


def _outlasts_cases(condition: Condition) -> bool:
    """Whether it is no case of an argument by cases: a definition, or `x > 0`."""
    positive = all(p.op == "gt" and p.args[1] is ZERO for p in condition.terms or ())
    return condition.kind == Kind.DEFINES or (condition.kind != Kind.IF and positive)
