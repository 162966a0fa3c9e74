"""Statements for a reader of the Coq file: in the author's names, with the author's definitions."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

from checker.output.coq import library
from checker.output.coq.printer import ATOM, BINDER, CALL, NAMES, Printed, Printer, Symbol
from checker.trusted.kernel.explicit.facts import DIFFERENCE
from checker.trusted.terms import (
    BINDERS,
    Function,
    Lambda,
    Sort,
    Term,
    abstract_set,
    make,
    meaning,
    sample_of,
    substitute,
    subterms,
    variable,
)
from checker.trusted.terms.definitions import DEFINITIONS
from checker.trusted.terms.printing import bound_variable

_KEYWORDS = frozenset(
    {"_", "as", "at", "by", "cofix", "end", "exists", "exists2", "fix", "forall", "fun", "let"}
    | {"match", "mod", "return", "then", "using", "where", "with", "IF", "Prop", "SProp", "Set"}
    | {"Type", "Axiom", "CoFixpoint", "Definition", "Fixpoint", "Hypothesis", "Parameter"}
    | {"Theorem", "Variable", "Eval", "Inline"}
)


def sets_in(sort: Sort) -> list[Sort]:
    return sets_in(sort.inner) if sort.inner else [sort] if sort.kind == "set" else []


def own_symbols(term: Term) -> list[Symbol]:
    """What the outermost operation depends on, with the sets first."""
    if term.op == "app" and term.name != DIFFERENCE:
        sorts = (*term.data.domain, term.sort)
        return [*(found for sort in sorts for found in sets_in(sort)), term.data]
    if term.op == "var":
        return [*sets_in(term.sort), term]
    return [*sets_in(term.data)] if term.op in BINDERS else []


def symbols_in(*terms: Term) -> list[Symbol]:
    found = dict.fromkeys(symbol for node in subterms(*terms) for symbol in own_symbols(node))
    return sorted(found, key=lambda symbol: not isinstance(symbol, Sort))


def _match(pattern: Term, term: Term, values: dict[Term, Term | None]) -> bool:
    """Whether the term is the pattern at some values of its parameters, which are filled in."""
    if pattern in values:
        values[pattern] = values[pattern] or term
        return values[pattern] is term and not term.loose and pattern.sort.accepts(term.sort)
    same = (pattern.op, pattern.data, len(pattern.args)) == (term.op, term.data, len(term.args))
    return same and all(_match(p, t, values) for p, t in zip(pattern.args, term.args, strict=True))


def _wrapped(line: str) -> str:
    """Broken at spaces, but not inside `x : T`."""
    glued = re.sub(r"[\w']+ : [^(),=]*(?=[),]| =>)", lambda m: m[0].replace(" ", "\0"), line)
    wrapper = textwrap.TextWrapper(
        100, "  ", "      ", break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(glued).replace("\0", " ")


class Operations:
    """The defined operations that a file mentions. Each is written out from the kernel's table."""

    def __init__(self) -> None:
        self.paragraphs: dict[str, library.Paragraph] = {}

    def note(self, term: Term) -> None:
        if term.op not in DEFINITIONS or term.op in self.paragraphs:
            return
        sorts = [arg.sort for arg in term.args]
        if term.sort.kind == "sample" and not term.op.startswith(("vector", "zeros")):
            sorts[0] = sample_of(abstract_set("A"))
        letters = ("uv" if sort.kind == "sample" else "xy" for sort in sorts)
        xs = tuple(variable(pair[k], sorts[k]) for k, pair in enumerate(letters))
        printer = Readable(self, {}, xs)
        sets = [f"{{{printer.name(s)} : Space}}" for x in xs for s in sets_in(x.sort)]
        header = " ".join([term.op, *sets, *map(printer.typed, xs)])
        body = _wrapped(printer.text(meaning(make(term.op, xs)), BINDER))
        self.paragraphs[term.op] = library.paragraph(f"Definition {header} :=\n{body}.")


class Readable(Printer):
    """Prints one statement. A part that an author's definition stands for is folded into it."""

    def __init__(
        self, operations: Operations, sets: dict[Sort, Sort], terms: Sequence[Term]
    ) -> None:
        super().__init__(sets)
        self._operations = operations
        self._names: dict[Symbol, str] = {}
        self._bound: list[str] = []
        self._definitions: dict[Term, Term] = {}  # from a head to its body, unfolded
        self._folded: set[Term] = set()
        self.symbols = [symbol for symbol in symbols_in(*terms) if symbol not in sets]
        self._taken = {self.name(symbol) for symbol in self.symbols}

    def name(self, symbol: Symbol) -> str:
        if symbol not in self._names:
            name = re.sub("#", "_", symbol.name)
            reserved = {*NAMES.values(), *DEFINITIONS, *_KEYWORDS, *library.declared("definitions")}
            while name in reserved or name in self._names.values():
                name += "_"
            self._names[symbol] = name
        return self._names[symbol]

    def operation(self, term: Term) -> str:
        self._operations.note(term)
        return super().operation(term)

    def bound_variable(self, binder: Term) -> Term:
        others = {x.name for x in self._names if isinstance(x, Term) and x.sort != binder.data}
        x = bound_variable(binder.data, {*self._taken, *self._bound, *others})
        self._bound.append(x.name)
        return x

    def printed(self, term: Term) -> Printed:
        for head, body in reversed(self._definitions.items()):
            values: dict[Term, Term | None] = dict.fromkeys(head.args)
            if body.args and _match(body, term, values) and None not in values.values():
                self._folded.add(head)
                args = [self.text(value) for value in values.values() if value is not None]
                return " ".join([self.name(_defined(head)), *args]), CALL if args else ATOM
        depth = len(self._bound)
        try:
            return super().printed(term)
        finally:
            del self._bound[depth:]

    def _define(self, equations: Sequence[Term]) -> None:
        values: dict[Term, Term] = {}
        functions: dict[Function, Lambda] = {}
        for head, written in (equation.args for equation in equations):
            body = substitute(written, values, functions)
            if head.op == "app":
                functions[head.data] = Lambda(head.args, body)
            else:
                values[head] = body
            if _defined(head) not in self.symbols:
                self._definitions[head] = body
                self._taken.add(self.name(_defined(head)))

    def _lets(self) -> list[str]:
        """The definitions that were used. Each is printed with only those before it."""
        lines: list[str] = []
        while self._definitions:
            head, body = self._definitions.popitem()
            if head in self._folded:
                self._bound = [x.name for x in head.args]
                header = " ".join([self.name(_defined(head)), *map(self.typed, head.args)])
                lines.insert(0, f"let {header} := {self.text(body, BINDER)} in")
        return lines

    def statement(
        self, assumptions: Sequence[Term], goals: Sequence[Term], lets: Sequence[Term] = ()
    ) -> str:
        """For all values of the symbols that meet the assumptions, the goals hold."""
        self._define(lets)
        lines = [f"{self.text(p, 98)} ->" for p in assumptions]
        lines += [f"{self.text(p, 79)} /\\" for p in goals[:-1]]
        lines.append(self.text(goals[-1], 80 if goals[1:] else BINDER))
        conditions = [f"{p} ->" for p in map(self.sort_condition, self.symbols) if p]
        opening = [f"forall {' '.join(map(self.typed, self.symbols))},"] if self.symbols else []
        return "\n".join(map(_wrapped, [*opening, *conditions, *self._lets(), *lines]))


def _defined(head: Term) -> Symbol:
    return head.data if head.op == "app" else head
