"""Why a link that fails as it stands may still be right where it stands.

A false alarm costs more trust than a miss, so each of these turns `refuted` into `skipped`.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from checker.papers.checks.cues import CONTEXT, in_english, is_asserted, words_around
from checker.papers.reading.conditions import Condition, Kind
from checker.papers.reading.layout import Span
from checker.papers.reading.paper import Paper
from checker.papers.reading.premises import Premises
from checker.papers.reading.steps import Step, named, names_in
from checker.syntax.latex.symbols import lone_symbol
from checker.syntax.latex.tokens import flattened, spell
from checker.trusted.terms import Term, substitute

_SIGNS = ("+", "-", "\\cdot", "/")
_EQUATIONS = ("=", ":=", "=:")
# What may follow a condition without narrowing it, as "near zero" or "less than one" would.
_AFTER_CONDITION = re.compile(
    r"$|[,.;:)$]|(?:and|we|then|it|one|there|the|this|holds?|so|in|to|gives?|yields?|implies|for"
    r"|where|be|is|are|denotes?)\b(?! (?:very|near|close|tiny))"
    r"|(?:with|such that) \$"
)
_NARROW_NOUN = re.compile(r"\b(?:probabilit(?:y|ies)|fractions?|proportions?|even|odd|primes?)$")


class Doubts:
    def __init__(
        self, paper: Paper, step: Step, goal: Term, premises: Premises, roles: frozenset[str]
    ) -> None:
        """`roles` are the symbols that have a part in the setting."""
        self.paper, self.step, self.premises, self.roles = paper, step, premises, roles
        self.written = goal
        for condition in reversed(premises.given):
            if condition.defines and condition.terms:
                symbol = named(condition.defines)
                value = next((x for x in condition.terms[0].args if x is not symbol), symbol)
                goal = substitute(goal, {symbol: value}) if goal.depth < 100 else goal
        self.goal, self.names = goal, names_in(goal)

    @functools.cached_property
    def self_contained(self) -> bool:
        """Whether its own sentence or theorem introduces every symbol, so any failure counts."""
        layout, offset = self.paper.layout, self.step.offset
        block = layout.block(offset)
        span, kinds = layout.sentence(offset), [Kind.ALL]
        if block and re.match("lem|th|prop|cor|fact|claim", block.name):
            span, kinds = block.span, [Kind.ALL, Kind.LET, Kind.IF]
        here = [c for c in self.premises.given if c.kind in kinds and span.holds(c.step.offset)]
        return self.names <= frozenset().union(*(c.subjects for c in here))

    def undeclared(self) -> str | None:
        unknown = sorted(self.names - self.roles - self.premises.declared)
        return f"the values that {', '.join(unknown)} may take were not read" if unknown else None

    def first(self) -> str | None:
        return self.undeclared() or next(self._of_shape(), None) or next(self._of_context(), None)

    def _of_shape(self) -> Iterator[str]:
        goal, link = self.goal, self.step.link
        left, right = (names_in(side) for side in goal.args)
        if re.search(r"\bpi\b|\be\b(?! \^)", spell(link.tokens)):
            yield "e or pi may be a variable here"
        rounded = any(t.kind == "number" and "." in t.text for t in flattened(link.tokens))
        if goal.op == "ne" or (rounded and goal.op == "eq"):
            yield "it may be meant approximately, or as a condition"
        if not any(side.args for side in self.written.args):
            yield "it may be a condition"
        if goal.op == "eq" and (left != right or any(x.op == "var" for x in self.written.args)):
            yield "it may be an equation that fixes one of its symbols"
        if self.names and not (left and right) and not self.self_contained:
            yield "it may be a condition on its symbols"
        for side, other in (self.written.args, self.written.args[::-1]):
            if side.op == "var" and side not in other.free:
                yield f"it may be a condition on {side.name}"

    def _of_context(self) -> Iterator[str]:
        layout, step = self.paper.layout, self.step
        words = words_around(layout, step)
        if cue := CONTEXT.search(words):
            yield f"the text near it may bring in more ({cue[0].replace('ref', 'a reference')!r})"
        if not is_asserted(layout, step):
            yield "it may be mentioned without being asserted"
        if not in_english(words):
            yield "the prose around it was not understood"
        if step.chain.lead or any("$" in t.text or "ref" in t.text for t in step.link.notes):
            yield "it may rest on what stands beside it"
        if any(token.text in ("or", "\\lor") for token in flattened(step.formula.tokens)):
            yield "it may be one of several alternatives"
        for given in self.premises.given:
            formula = given.step.formula
            if given.defines or formula is step.formula:
                continue
            narrowed = _NARROW_NOUN.search(layout.before(formula))
            if narrowed or not _AFTER_CONDITION.match(layout.after(formula)):
                where = self.paper.where(formula.start, step.offset)
                yield f"the words at {where} may narrow its condition"
        for formula in layout.within(Span(step.formula.start - 300, step.formula.end + 40)):
            edge = formula.tokens[:1] if formula.start > step.formula.start else formula.tokens[-1:]
            if any(token.text in _SIGNS for token in edge):
                yield "one side may go on in another formula"
        for condition in self.rivals:
            if condition.terms is None or condition.step.link.relation.text in _EQUATIONS:
                yield f"it may rest on {self.paper.where(condition.step.offset, step.offset)}"

    @functools.cached_property
    def rivals(self) -> list[Condition]:
        """Other comparisons on its symbols that the author may rely on, the nearest first."""
        step, conditions = self.step, self.paper.conditions
        names, section = self.names | names_in(self.written), self.paper.layout.section(step.offset)
        used = {condition.step for condition in self.premises.given}
        found = {
            c.step: c
            for name in sorted(names)
            for c in conditions.around(name, 0, section.end)[-200:]
            if c.step.chain is not step.chain and c.step not in used
            if (c.defines == name and section.holds(c.step.offset)) or self._bears(c, name, names)
        }
        return sorted(found.values(), key=lambda c: abs(c.step.offset - step.offset))

    def _bears(self, condition: Condition, name: str, names: frozenset[str]) -> bool:
        assumed = condition.kind not in (Kind.ASSERTED, Kind.DEFINES)
        relation = condition.step.link.relation.text
        if condition.terms is not None:
            identity = relation == "=" and not assumed and not condition.subjects
            nearby = self.paper.layout.section(self.step.offset).holds(condition.step.offset)
            return condition.names <= names and not identity and (nearby or assumed)
        if not self.paper.layout.passage(self.step.offset).holds(condition.step.offset):
            return False
        restricts = assumed and relation not in ("\\in", "\\sim", "\\to") and not condition.defines
        # `E[G] <= beta` is about G, while `beta <= ...` is about beta.
        left = lone_symbol(condition.step.link.left)
        about = name == condition.defines or (left is not None and left.name == name)
        return restricts or about or (assumed and name in condition.subjects)
