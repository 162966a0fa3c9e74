"""The indices, samples and points in a formula about vectors."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from checker.papers.formulas.trees import AMBIGUOUS, Node, items, name_of, symbol
from checker.papers.meaning.elaborator import NoReading
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import Declaration, Says, VectorScope
from checker.papers.vectors.symbols import POINT, RUN, SAMPLE
from checker.trusted.terms import INTEGER, Function, Sort, Term, apply, call, number, variable

_MOST_WORK = 5_000  # nodes: definitions that each use the last one twice would never end
MAIN_SAMPLE = variable("S", SAMPLE)


def applied(name: str, result: Sort, *arguments: Term) -> Term:
    if not arguments:
        return variable(name, result)
    return call(Function(name, tuple(x.sort for x in arguments), result), *arguments)


class DataReader:
    def __init__(self, scope: VectorScope) -> None:
        self.scope = scope
        self.local: dict[str, Term] = {}
        self.guesses: list[str] = []  # what was read by its usual spelling alone
        self.abbreviations: list[Declaration] = []  # the vectors that were written out
        self._work = 0

    @property
    def size(self) -> Term:
        sample = self.scope.latest(Says.SAMPLE, Says.DRAW)
        return variable(name_of(sample.body) if sample and sample.body else "n", INTEGER)

    def unused(self, name: str, sort: Sort) -> Term:
        self._work += 1
        return variable(f"{name}#{self._work}", sort)

    @contextmanager
    def binding(self, names: Mapping[str, Term], *, afresh: bool = False) -> Iterator[None]:
        outer, self.local = self.local, {**({} if afresh else self.local), **names}
        try:
            yield
        finally:
            self.local = outer

    def seen(self, node: Node) -> Node:
        """The node without its brackets."""
        self._work += 1
        if self._work > _MOST_WORK or node.text == AMBIGUOUS:
            raise NoReading("it is too large, or its brackets are in doubt")
        return self.seen(node.args[0]) if node.kind == "bracket" and len(node.args) == 1 else node

    def index(self, node: Node) -> Term:
        node = self.seen(node)
        if node.kind in ("add", "sub"):
            return apply(node.kind, *map(self.index, node.args))
        if not symbols.is_index(node):
            raise NoReading(f"{name_of(node)} was not read as an index")
        if node.kind == "number":
            return number(int(node.text))
        if node.sub is None:
            return self.local.get(node.text) or variable(node.text, INTEGER)
        run = [RUN] if self.scope.latest(Says.DRAW, key=node.text) else []
        return applied(node.text, INTEGER, *run, self.index(node.sub))

    def sample(self, node: Node) -> Term:
        main = self.local.get("S", MAIN_SAMPLE)
        if node == symbol("S"):
            return main
        position, *named = items(node.sup or node.sub) or (None,)
        if position and symbols.is_index(position) and len(named) == 1:  # as in S_{i, z'}
            if not symbols.is_point(self.scope, named[0]):
                raise NoReading(f"the text does not say what {name_of(node)} is")
            return apply("update", main, self.index(position), self._new_point(named[0]))
        for found in self.scope.all(Says.REPLACED, key=node.text):
            if found.subject and found.body and found.extra and not named:
                scripted = (found.subject.sup or found.subject.sub) is not None
                if scripted == (position is not None):
                    place = self.index(position or found.extra)
                    return apply("update", main, place, self._new_point(found.body))
        raise NoReading(f"the text does not say what {name_of(node)} is")

    def _new_point(self, node: Node) -> Term:
        """Only one point is replaced at a time, so `z'_i` needs no index."""
        return self.local.get(node.text) or variable(name_of(symbol(node.text)), POINT)

    def point(self, node: Node) -> Term:
        if name_of(node) in self.local:
            return self.local[name_of(node)]
        if node.sub is None:
            return variable(name_of(node), POINT)
        if node.text.endswith("'") and not self.scope.latest(Says.REPLACED, key="S'"):
            known = (d.extra for d in self.scope.all(Says.REPLACED))
            if node.sub.is_letter and node.sub in (*known, symbol("i")):
                return self._new_point(node)
        return self.entry(node)

    def entry(self, node: Node) -> Term:
        """`z_i` is a point of S, and `z'_i` one of S'."""
        if node.sub is None:
            raise NoReading("a point has no index")
        sample = self.sample(symbol("S" + "'" * node.text.count("'")))
        return apply("index", sample, self.index(node.sub))
