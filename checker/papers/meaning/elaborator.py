"""From a tree to a term. What is not understood becomes an opaque number, with its known sign."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeAlias

from checker.papers.context.table import Context, ContextEntry, Doubt, Kind, Role, Sample
from checker.papers.formulas.trees import AMBIGUOUS, Node, letters, name_of, unbracketed
from checker.papers.meaning import setting
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    TRUE,
    Function,
    Sort,
    SortError,
    Term,
    call,
    number,
    substitute,
    variable,
    variables,
)

# A rule gives the term for a node where a value of some sort is wanted, or None to pass it on.
Rule: TypeAlias = Callable[["Elaborator", Node, Sort], Term | None]
_SURELY_NUMBERS = ("norm", "inner", "big", "apply", "abs")
_DEEPEST = 120
_MOST_WORK = 20_000  # nodes: definitions that each use the last one twice would never end


class NoReading(Exception):
    """The node has no reading of the sort that is wanted. It holds the reason."""


class Elaborator:
    """It reads one formula, and keeps what the reading rests on."""

    def __init__(self, context: Context, rules: Sequence[Rule]) -> None:
        self.context, self.rules = context, rules
        self.local: dict[str, Term | None] = {}  # bound variables; None for a parameter
        self.held: frozenset[Term] = frozenset()  # what a bare E must not average over
        self.unfolding: list[ContextEntry] = []
        self.used: dict[ContextEntry, None] = {}
        self.doubts: list[Doubt] = []
        self.known: list[Term] = []  # facts that come with the reading, such as a norm's sign
        self.opaque: list[Term] = []
        self.unaveraged: set[Term] = set()  # what is random beside a sample that is averaged
        self.laws: set[str] = set()  # the distributions that it names; only one is understood
        self._depth = self._work = 0

    def term(self, node: Node, want: Sort) -> Term:
        self._work += 1
        if self._depth > _DEEPEST or self._work > _MOST_WORK:
            raise NoReading("it is too large once its definitions are written out")
        if node.text == AMBIGUOUS:
            self.doubt("its brackets can be read in another way")
        self._depth += 1
        try:
            return self._by_rules(node, want)
        except NoReading:
            if want != REAL or node.kind not in _SURELY_NUMBERS or self._work > _MOST_WORK:
                raise
            return self.opaque_number(node)
        finally:
            self._depth -= 1

    def _by_rules(self, node: Node, want: Sort) -> Term:
        if node.kind == "bracket" and len(node.args) == 1:
            return self.term(node.args[0], want)
        try:
            found = next(filter(None, (rule(self, node, want) for rule in self.rules)), None)
        except SortError as error:
            raise NoReading(str(error)) from None
        if found is None or not want.accepts(found.sort):
            shown = node.text if node.kind == "opaque" else name_of(node)
            raise NoReading(f"{shown[:60]} was not read as {want.describe()}")
        return found

    def number(self, node: Node) -> Term:
        return self.term(node, REAL)

    def statement(self, node: Node) -> Term:
        return self.term(node, BOOL)

    def attempt(self, node: Node, want: Sort) -> Term | None:
        """The term, or None with nothing remembered of the attempt."""
        before = dict(self.used), list(self.doubts), list(self.known), list(self.opaque)
        try:
            return self.term(node, want)
        except NoReading:
            self.used, self.doubts, self.known, self.opaque = before
            return None

    @contextmanager
    def binding(self, names: Mapping[str, Term | None]) -> Iterator[None]:
        outer = self.local
        self.local = {**outer, **names}
        try:
            yield
        finally:
            self.local = outer

    def doubt(self, text: str, *, grave: bool = True) -> None:
        self.doubts.append(Doubt(text, grave))

    def may_be_narrower(self, text: str) -> None:
        """The text may say more of something in the formula than the reading does."""
        self.doubts.append(Doubt(text, narrows=True))

    def role(self, role: Role, default: Any = None) -> Any:
        entry = self.context.lookup(role)
        if entry is None:
            return default
        self.used[entry] = None
        return entry.value

    @property
    def size(self) -> Term:
        return variable(self.context.value(Role.SIZE, self.context.likely_size), INTEGER)

    @property
    def main_sample(self) -> Sample:
        sample: Sample = self.context.value(Role.SAMPLE, Sample("S", "z"))
        return sample

    @property
    def rule_sort(self) -> Sort:
        sort: Sort = self.context.value(Role.RULES, setting.RULE)
        return sort

    @property
    def class_size(self) -> Term | None:
        rules = self.context.value(Role.CLASS)
        if rules and rules.last and rules.last.sub:
            return variable(name_of(rules.last.sub), INTEGER)
        return size_of_class(rules.name) if rules and rules.finite else None

    def variable(self, node: Node, want: Sort) -> Term:
        """A symbol with no definition. A parameter takes the sort of the place where it stands."""
        name = name_of(node)
        if name in self.local:
            return self.local[name] or variable(
                f"{name.rstrip(chr(39))}#{name.count(chr(39))}", want
            )
        is_whole = want == REAL and self.context.kind(name) == Kind.INTEGER
        return variable(name, INTEGER if is_whole else want)

    def opaque_number(self, node: Node) -> Term:
        """It is a function of the bound variables that it may depend on."""
        node = unbracketed(node)
        mentioned = {name_of(Node("symbol", text=text)) for text in letters(node)}
        hidden = any(self.context.has_definition(text) for text in letters(node))
        bound = [x for name, x in self.local.items() if x and (hidden or name in mentioned)]
        name = self.context.name_for(node)
        function = Function(name, tuple(x.sort for x in bound), REAL)
        found = call(function, *bound) if bound else variable(name)
        self.opaque.append(found)
        self.doubt(f"{name_of(node)} was read only as some number", grave=False)
        if node.kind in ("norm", "abs") or node.text in ("Pr", "Var") or self._has_sign(node):
            self.known.append(setting.closed(found >= 0, ((x, TRUE) for x in variables(*bound))))
        return found

    def _has_sign(self, node: Node) -> bool:
        """Whether it is the mean of a norm, of an absolute value or of a square."""
        if node.kind != "big" or node.text != "E":
            return False
        trial = Elaborator(self.context, self.rules)
        trial.unfolding, trial._depth, trial._work = self.unfolding, self._depth, self._work
        inside = trial.attempt(node.args[0], REAL)
        self._work = trial._work
        if inside is None:
            return False
        is_square = inside.op == "pow" and inside.args[1] is number(2)
        known = {*trial.known, *(fact.term for fact in self.context.hypotheses)}
        return is_square or inside.op == "abs" or not known.isdisjoint((inside >= 0, inside > 0))


def size_of_class(text: str) -> Term:
    return variable(f"size_of_{text.partition('.')[0]}", INTEGER)


def with_integers(terms: Sequence[Term], names: frozenset[str] = frozenset()) -> list[Term]:
    """A symbol that counts something in one of the terms is an integer in all of them."""
    found = variables(*terms)
    whole = names | {x.name for x in found if x.sort == INTEGER}
    values = {x: variable(x.name, INTEGER) for x in found if x.sort == REAL and x.name in whole}
    return [substitute(term, values) for term in terms]


def literal(text: str) -> Fraction:
    if len(text) > 400:
        raise NoReading("a number in it is too long")
    return Fraction(text)
