"""One sentence in its context, and the ways in which reading it changes the context."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from checker.papers.context.scopes import Scopes
from checker.papers.context.sentences import Sentence
from checker.papers.context.table import (
    Context,
    FunctionRange,
    Grounds,
    Kind,
    Origin,
    Role,
    RuleClass,
    StatedStability,
    TreeDefinition,
)
from checker.papers.formulas.trees import Node, name_of, symbol
from checker.papers.layout import Document
from checker.papers.meaning import samples
from checker.papers.meaning.elaborator import Elaborator, Rule
from checker.papers.meaning.setting import RULE
from checker.trusted.terms import INTEGER, ZERO, Term


@dataclass
class Passage:
    document: Document
    context: Context
    sentence: Sentence
    scopes: Scopes
    rules: Sequence[Rule]
    previous_start: int  # where the sentence before it begins

    def reader(self) -> Elaborator:
        return Elaborator(self.context, self.rules)

    def define(self, definition: TreeDefinition, origin: Origin) -> None:
        self.context.declare(definition.pattern.head.text, Kind.DEFINITION, origin, definition)

    def name_size(self, node: Node, origin: Origin) -> None:
        if node.is_letter and self.context.value(Role.SIZE) != name_of(node):
            self.context.cast(Role.SIZE, name_of(node), origin)
            self.context.declare(name_of(node), Kind.INTEGER, origin, False)

    def name_law(self, letter: str, origin: Origin, *, of_sample: bool) -> None:
        """A second distribution is not that of the sample, unless the sample is drawn from it."""
        self.context.declare(f"the law {letter}", Kind.LAW, origin)
        if of_sample or self.context.lookup(Role.LAW) is None:
            self.context.cast(Role.LAW, letter, origin)

    def name_class(self, rules: RuleClass, origin: Origin) -> None:
        """The rules of a finite class are numbered, so that a sum can run over them."""
        self.context.declare(rules.name, Kind.CLASS, origin)
        self.context.cast(Role.CLASS, rules, origin)
        if self.context.value(Role.RULES, RULE) in (RULE, INTEGER):
            self.context.cast(Role.RULES, INTEGER if rules.finite else RULE, origin)

    def name_neighbour(self, node: Node, origin: Origin, place: Node | None = None) -> None:
        reader, index = self.reader(), place or symbol("i")
        parts = (symbol(reader.main_sample.name), index, samples.ghost_point(reader, index))
        self.define(TreeDefinition(node, Node("replaced", parts)), origin)

    def name_stability(self, stability: StatedStability, origin: Origin) -> None:
        """After the theorem that names it, the symbol is only assumed to keep its meaning."""
        if origin.theorem is not None:
            self.context.cast(Role.STABILITY, stability, Origin(origin.offset, Grounds.ASSUMED))
        self.context.cast(Role.STABILITY, stability, origin)
        if stability.constant.op == "var":
            self.context.withdraw(stability.constant.name)
            self.context.declare(stability.constant.name, Kind.NUMBER, origin, False)

    def bound_loss(
        self, hi: Term, origin: Origin, *, signed: bool, function: str | None = None
    ) -> None:
        nonnegative = self.context.value(Role.NONNEGATIVE) or self.sentence.says("nonnegative")
        lo = -hi if signed and not nonnegative else ZERO
        self.context.cast(Role.RANGE, FunctionRange(lo, hi, function), origin)
