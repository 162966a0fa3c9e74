"""The range in which the text says that the loss lies."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from checker.papers.reading import phrases
from checker.papers.reading.chains import Chain, head_of
from checker.papers.reading.conditions import interval
from checker.papers.reading.layout import NEARBY, Formula, Layout, around, by_nearness
from checker.papers.reading.steps import (
    LocalNotation,
    Step,
    Usage,
    applied_symbol,
    names_in,
    number_in,
)
from checker.syntax.latex.scanner import tokenise
from checker.syntax.latex.tokens import Tokens, spell, split
from checker.trusted.terms import ONE, ZERO, Term

_HALF_LINE = re.compile(r"R\.bb [_^] \{ (\+|\\ge 0) \}|\[ 0 , (\+ )?\\infty [)\]]")
# A bare ℓ may be an index, but not one that is put in bars or ranges from 0 or from below it.
_NO_INDEX = re.compile(r"0 |- |\\?\||\\lvert|.+ \\in \[ [-0]")
_SUP_NORM = re.compile(r"\\\| ell \\\| _ \{ \\infty \}")
_MOST_RANGES = 3


class Range(NamedTuple):
    offset: int | None  # None if it is assumed
    lo: Term
    hi: Term


class _Statement(NamedTuple):
    offset: int
    lo: Term
    hi: Term
    absolute: bool = False  # said as abs(loss) <= hi


def _is_derived(words: str) -> bool:
    """Whether the last loss in these words is, say, "the change in the loss"."""
    return phrases.BEFORE_DERIVED_LOSS.search(words[: max(words.rfind("loss"), 0)]) is not None


class Losses:
    def __init__(self, layout: Layout, usage: Usage, steps: Sequence[Step]) -> None:
        self._layout, self._usage = layout, usage
        self._found: list[_Statement] = []
        self._nonnegative = [m.start() for m in phrases.NONNEGATIVE_LOSS.finditer(layout.prose)]
        self.chains: set[Chain] = set()  # those that state a range
        for formula in layout.formulas:
            self._read_prose(formula)
        for step in steps:
            count = len(self._found)
            self._read_link(step)
            if len(self._found) > count:
                self.chains.add(step.chain)
        for pattern, form in ((phrases.TYPED_RANGE, "{}"), (phrases.TYPED_BOUND, "[0, {}]")):
            for match in pattern.finditer(layout.prose):
                if not _is_derived(layout.words(match.start() - 60, match.end())):
                    self._add_interval(match.start(1), tokenise(form.format(match[1])))
        self._zero_one = phrases.ZERO_ONE_LOSS.search(layout.prose)
        self._found.sort(key=lambda statement: statement.offset)
        self._nonnegative.sort()

    def ranges(self, offset: int, names: frozenset[str]) -> list[Range]:
        """The plausible ranges for a formula in these symbols, the likeliest first."""
        passage = self._layout.passage(offset)
        found = by_nearness(around(self._found, offset), passage, offset)
        local = [r for r in found if passage.holds(r.offset)]
        fitting = [r for r in local or found if not names.isdisjoint(names_in(r.lo, r.hi))]
        nonnegative = any(at < passage.end for at in self._nonnegative[:1])
        distinct: dict[tuple[Term, Term], Range] = {}
        for at, lo, hi, absolute in fitting or local or found:
            lo = ZERO if absolute and nonnegative else lo
            distinct.setdefault((lo, hi), Range(at, lo, hi))
        likeliest = list(distinct.values())[:_MOST_RANGES]
        if found and not (fitting or local or 0 < offset - found[0].offset < NEARBY):
            likeliest.append(Range(None, ZERO, ONE))  # the one far away may be of another loss
        elif found and not fitting and self._zero_one:
            likeliest.append(Range(self._zero_one.start(), ZERO, ONE))
        return likeliest

    def is_unbounded(self, offset: int) -> bool:
        """Whether the passage says so, and gives no range."""
        passage = self._layout.passage(offset)
        said = phrases.UNBOUNDED_LOSS.search(self._layout.words(passage.start, passage.end))
        return said is not None and not any(passage.holds(r.offset) for r in self._found)

    def may_be_unbounded(self, offset: int) -> bool:
        """Whether the document gives no range at all, and the loss nearby usually has none."""
        if self._found or self._zero_one:
            return False
        words = self._layout.words(offset - NEARBY, self._layout.passage(offset).end)
        return "bounded" not in words and phrases.USUALLY_UNBOUNDED.search(words) is not None

    def _number(self, tokens: Tokens, offset: int) -> Term | None:
        return number_in(tokens, LocalNotation(self._usage, offset))

    def _read_prose(self, formula: Formula) -> None:
        before, after = self._layout.before(formula), self._layout.after(formula)
        offset = formula.start
        before = "" if _is_derived(before) else before
        if phrases.BEFORE_RANGE.search(before) or phrases.AFTER_RANGE.match(after):
            self._add_interval(offset, formula.tokens)
        bound, between = (
            phrases.BEFORE_BOUND.search(before),
            phrases.BEFORE_UPPER_END.search(before),
        )
        hyphenated = phrases.BEFORE_BOUNDED.search(before) and after.startswith("-bounded")
        if not (bound or between or hyphenated or phrases.AFTER_BOUND.match(after)):
            return
        hi = self._number(head_of(formula.tokens), offset)
        valued = split(formula.tokens, "=")  # as in "bounded by M = 1"
        value = self._number(head_of(valued[1]), offset) if len(valued) == 2 else None
        lo = self._number(self._layout.preceding(formula).tokens, offset) if between else ZERO
        signed = bool(phrases.SIGNED.search(before[-70:]) or phrases.SIGNED.match(after))
        for top in (value, hi):
            if top is not None and lo is not None and (top is hi or not top.free):
                self._found.append(_Statement(offset, -top if signed else lo, top, signed))

    def _is_loss(self, tokens: Tokens, step: Step) -> bool:
        applied = applied_symbol(tokens)
        if applied is None or applied.symbol.letter not in ("ell", "l", "L", "c", "V", "f"):
            return False
        symbol, argument = applied
        if symbol.letter == "ell" and (
            argument or self._usage.near("function", symbol.name, step.offset)
        ):
            return True
        words = self._layout.words(step.formula.start - 100, step.formula.start + 1)
        mentioned = re.search(rf"{phrases.LOSS}(?! \$$)", words.strip())
        after = self._layout.after(step.formula)
        mentioned = mentioned or re.match(rf"(?:be|is|denotes?) (?:the|a) {phrases.LOSS}", after)
        two_arguments = any(token.text in (",", ";") for token in argument or ())
        ranged = (symbol.letter == "ell" or (two_arguments and symbol.letter != "f")) and bool(
            _NO_INDEX.match(spell(step.chain.tokens))
        )
        return ranged or (bool(mentioned) and (two_arguments or argument is None))

    def _read_link(self, step: Step) -> None:
        left, relation, right = step.link.left, step.link.relation.text, step.link.right
        if relation in ("=", ":=") and right and right[0].text in ("\\sup", "\\max"):
            left, relation, right = right, "\\le", left
        while len(left) > 3 and left[0].text in ("\\sup", "\\max") and left[1].text == "_":
            left = left[3:]
        if _SUP_NORM.fullmatch(spell(left)):
            left = (*tokenise("|"), left[1], *tokenise("|"))
        in_bars = "".join(token.text for token in (*left[:1], *left[-1:])) in (
            "||",
            "\\lvert\\rvert",
        )
        typed = len(left) > 1 and left[1].text == ":"
        typed = typed and (left[0].text == "ell" or self._is_loss(left[:1], step))
        if (relation == "\\to" and typed) or (relation == "\\in" and self._is_loss(left, step)):
            self._add_interval(step.offset, right)
            if _HALF_LINE.fullmatch(spell(right)):
                self._nonnegative.append(step.offset)
        elif relation in ("\\le", "<") and self._is_loss(left[1:-1] if in_bars else left, step):
            below = next((k.left for k in step.chain.links() if k.right == step.link.left), None)
            lo = self._number(below, step.offset) if below and not in_bars else ZERO
            hi = self._number(right, step.offset)
            # A bound with operations in it is more likely a step in some argument.
            plain = all(token.kind != "sign" for token in right) or (below and lo is ZERO)
            if hi is not None and lo is not None and plain:
                self._found.append(_Statement(step.offset, -hi if in_bars else lo, hi, in_bars))

    def _add_interval(self, offset: int, tokens: Tokens) -> None:
        tokens = tokens[:-1] if tokens and tokens[-1].text in (".", ",", ";") else tokens
        ends = interval(tokens, LocalNotation(self._usage, offset))
        lo, hi = (end for end, _ in ends) if ends else (None, None)
        if spell(tokens) == "\\{ 0 , 1 \\}":
            lo, hi = ZERO, ONE
        if lo is not None and hi is not None:
            self._found.append(_Statement(offset, lo, hi))
