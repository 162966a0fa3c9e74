"""The part of a Coq file that only Coq reads: its declarations, and the names in scope in one."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from checker.output.coq.printer import ATOM, BINDER, CALL, Printed, Printer, Symbol, call
from checker.output.coq.statements import Operations, Readable, own_symbols
from checker.trusted.terms import Sort, Term, variable

_LOCAL = re.compile(r"\b[A-Za-z]\w*'\d+")
_SHORT = 60  # characters; a longer term is given a name


class CoqScript:
    def __init__(self) -> None:
        self.operations = Operations()
        self.declarations: list[str] = []
        self.hypotheses: dict[str, tuple[str, str]] = {}  # from a statement to its name and reason
        self._declared: dict[str, str] = {}
        self._numbers: dict[Hashable, int] = {}
        self._scopes: dict[frozenset[tuple[Sort, Sort]], CoqScope] = {}
        self._symbols: dict[Term, frozenset[Symbol]] = {}

    def number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def declare(self, kind: str, rest: str) -> str:
        """The name of a new definition, or of an earlier one that differs only in local names."""
        locals_: dict[str, str] = {}
        rest = _LOCAL.sub(lambda m: locals_.setdefault(m[0], f"{m[0][0]}'{len(locals_)}"), rest)
        key = _LOCAL.sub(lambda m: m[0][1:], rest)
        if key not in self._declared:
            self._declared[key] = f"{kind}{len(self._declared)}_"
            self.declarations.append(f"Definition {self._declared[key]} {rest}")
        return self._declared[key]

    def scope(self, sets: dict[Sort, Sort]) -> CoqScope:
        key = frozenset(sets.items())
        if key not in self._scopes:
            self._scopes[key] = CoqScope(self, sets)
        return self._scopes[key]

    def symbols(self, term: Term) -> frozenset[Symbol]:
        if term not in self._symbols:
            self._symbols[term] = frozenset(own_symbols(term)).union(*map(self.symbols, term.args))
        return self._symbols[term]


class CoqScope(Printer):
    """Prints the terms of proofs, and notes in `used` the symbols that they leave free."""

    def __init__(self, script: CoqScript, sets: dict[Sort, Sort]) -> None:
        super().__init__(sets)
        self.script = script
        self.used: set[Symbol] = set()
        self._printed: dict[Term, Printed] = {}

    def name(self, symbol: Symbol) -> str:
        if isinstance(symbol, Sort):
            self.used.add(symbol)
        letter = symbol.name[0] if symbol.name[0].isalpha() else "x"
        return f"{letter}'{self.script.number(symbol)}"

    def membership(self, symbol: Symbol) -> str:
        """The name of the hypothesis that the symbol is of its sort."""
        return f"m'{self.script.number(('member', symbol))}"

    def hypothesis(self, p: Term) -> str:
        return f"H'{self.script.number(('hypothesis', p))}"

    def local(self) -> str:
        return f"K'{self.script.number(object())}"

    def operation(self, term: Term) -> str:
        self.script.operations.note(term)
        return super().operation(term)

    def bound_variable(self, binder: Term) -> Term:
        """A binder is deeper than each one inside it, so these names cannot capture."""
        return variable(f"_bound#{binder.depth}", binder.data)

    def in_order(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """Sets come first, since the types of the others mention them."""
        found = sorted((s for s in symbols if s not in self.sets), key=repr)
        return sorted(found, key=lambda s: (not isinstance(s, Sort), self.script.number(s)))

    @contextmanager
    def apart(self) -> Iterator[set[Symbol]]:
        """Collect the symbols of a piece of text by themselves."""
        outer, self.used = self.used, set()
        try:
            yield self.used
        finally:
            self.used = outer

    @contextmanager
    def binding(self, *xs: Term) -> Iterator[None]:
        """The text that is made here will stand under a binder for these variables."""
        with self.apart() as inner:
            yield
        self.used |= inner.difference(xs)

    def printed(self, term: Term) -> Printed:
        self.used |= self.script.symbols(term)
        if term not in self._printed:
            with self.apart():
                printed = super().printed(term)
                long = len(printed[0]) > _SHORT
                self._printed[term] = self._named(term, printed[0]) if long else printed
        return self._printed[term]

    def _named(self, term: Term, body: str) -> Printed:
        symbols = self.in_order(self.script.symbols(term))
        symbols.sort(key=lambda s: -1 if isinstance(s, Sort) else body.find(self.name(s)))
        name = self.script.declare("term", f"{' '.join(map(self.typed, symbols))} := {body}.")
        return " ".join([name, *map(self.name, symbols)]), CALL if symbols else ATOM

    def function(self, xs: Sequence[Term], body: Term) -> str:
        with self.binding(*xs):
            return f"(fun {' '.join(map(self.typed, xs))} => {self.text(body, BINDER)})"

    def binders(self, symbols: Sequence[Symbol]) -> str:
        """The symbols with their types, and then the hypotheses on their sorts."""
        conditions = [(self.membership(s), self.sort_condition(s)) for s in symbols]
        return " ".join([*map(self.typed, symbols), *(f"({h} : {p})" for h, p in conditions if p)])

    def arguments(self, symbols: Sequence[Symbol]) -> list[str]:
        """What `binders` binds."""
        self.used.update(symbols)
        members = [self.membership(s) for s in symbols if self.sort_condition(s)]
        return [*map(self.name, symbols), *members]

    def assumed(self, premises: Sequence[Term], goal: Term, reason: str) -> str:
        """A hypothesis of the whole file, which says that the premises imply the goal."""
        printer = Readable(self.script.operations, dict(self.sets), [*premises, goal])
        hypotheses = self.script.hypotheses
        entry = f"assumption_{len(hypotheses) + 1}", reason
        name, _ = hypotheses.setdefault(printer.statement(premises, [goal]), entry)
        return call(f"{name}_holds", *self.arguments(printer.symbols))


def part(proof: str, k: int, count: int) -> str:
    """The k-th of the parts of a conjunction."""
    for _ in range(k):
        proof = call("proj2", proof)
    return call("proj1", proof) if k < count - 1 else proof


def together(proofs: Sequence[str]) -> str:
    return call("conj", proofs[0], together(proofs[1:])) if proofs[1:] else "".join(proofs) or "I"
