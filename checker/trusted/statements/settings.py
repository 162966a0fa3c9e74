"""A setting: what is assumed, what is drawn at random, and the symbols that a claim may use."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from checker.trusted.kernel import manifest
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import (
    BOOL,
    PI,
    Function,
    Lambda,
    Sort,
    Term,
    body_at,
    expectation,
    for_all,
    functions_in,
    indicator,
    make,
    range_guard,
    replace,
    retype,
    show,
    substitute,
    subterms,
    unused_variable,
    variables,
)
from checker.trusted.terms.encoding import TermTable
from checker.trusted.terms.printing import show_sort

Named = tuple[tuple[Term, Term], ...]  # each is a variable, and its law or its definition


class Interpretation(NamedTuple):
    """Other sets for some sets, and then a meaning for some variables and functions, by name."""

    sets: Mapping[Sort, Sort]
    meanings: Mapping[str, Term | Lambda]

    def of(self, term: Term) -> Term:
        term = retype(term, self.sets) if self.sets else term
        found = {x: v for x in term.free if (v := self.meanings.get(x.name, x)) is not x}
        if not found:
            return term
        values = {x: v for x, v in found.items() if isinstance(x, Term) and isinstance(v, Term)}
        functions = {
            f: v for f, v in found.items() if isinstance(f, Function) and isinstance(v, Lambda)
        }
        return substitute(term, values, functions)

    @property
    def free(self) -> set[Term | Function]:
        """What the meanings themselves mention."""
        found: set[Term | Function] = set()
        for meaning in self.meanings.values():
            if isinstance(meaning, Term):
                found |= meaning.free
            else:
                found |= meaning.body.free - {*meaning.parameters}
        return found

    def touches(self, *symbols: Term | Function) -> bool:
        """Whether it gives a meaning to the name of one of these, or uses that name in one."""
        names = {*self.meanings, *(x.name for x in self.free)}
        return any(x.name in names for x in symbols)


def is_scalar(p: Term) -> bool:
    return all(isinstance(x, Term) and x.sort.is_number for x in p.free)


def is_average(term: Term) -> bool:
    """Whether it is the Pr(...) or the E[...] of a claim."""
    return term.op == "app" and term.data in (PROBABILITY, MEAN)


@dataclasses.dataclass(frozen=True)
class Setting:
    """Each law may mention the draws before it, and each definition any of the draws.

    `supremum` is a symbol x with a statement `for all ...: t <= x`. It is the least such number, so
    that `x <= c` means the statement with c for x.
    """

    name: str
    reads: str  # how a claim names it, such as "under replace-one stability"
    hypotheses: tuple[Term, ...]
    draws: Named = ()
    symbols: Named = ()
    supremum: tuple[Term, Term] | None = None

    @property
    def _terms(self) -> list[Term]:
        named = (*self.draws, *self.symbols, *filter(None, [self.supremum]))
        return [*self.hypotheses, *(term for _, term in named)]

    @functools.cached_property
    def own_variables(self) -> list[Term]:
        """Those to which the setting itself gives a value: the draws and the symbols."""
        return [x for x, _ in (*self.draws, *self.symbols, *filter(None, [self.supremum]))]

    @functools.cached_property
    def parameters(self) -> list[Term | Function]:
        own = self.own_variables
        return [*(x for x in variables(*self._terms) if x not in own), *functions_in(*self._terms)]

    @functools.cached_property
    def random(self) -> frozenset[Term]:
        """The symbols whose values depend on the draws."""
        drawn = {x for x, _ in self.draws}
        return frozenset(x for x, value in self.symbols if not drawn.isdisjoint(value.free))

    def check(self) -> None:
        """Refuse a setting in which a name would not stand for one thing."""
        own, drawn = self.own_variables, [x for x, _ in self.draws]
        if any(x.op != "var" for x in own):
            raise Unconfirmed("only a variable can be drawn or defined")
        names = [x.name for x in (*own, *self.parameters)]
        if len(set(names)) < len(names):
            raise Unconfirmed("in the setting, one name stands for two things")
        allowed: list[tuple[Term, Sequence[Term]]] = [(p, ()) for p in self.hypotheses]
        allowed += [(law, drawn[:k]) for k, (_, law) in enumerate(self.draws)]
        allowed += [(value, drawn) for _, value in self.symbols]
        allowed += [(self.supremum[1], self.supremum[:1])] if self.supremum else []
        for term, visible in allowed:
            if not term.free.isdisjoint({*own, PROBABILITY, MEAN}.difference(visible)):
                raise Unconfirmed(f"{show(term)} mentions a draw or a symbol that it cannot know")
        if any(p.sort != BOOL for p in self.hypotheses):
            raise Unconfirmed("a hypothesis is not a statement")
        if not all(x.sort.is_number and x.sort.accepts(value.sort) for x, value in self.symbols):
            raise Unconfirmed("a symbol is not defined as a number of its kind")
        if self.supremum:
            self.worst_case(None)

    def worst_case(self, values: Sequence[Term] | None) -> tuple[list[Term], Term]:
        """The guards of the supremum, and the term under it, at these values or else at any."""
        if self.supremum is None:
            raise Unconfirmed("the setting has no supremum")
        (x, p), waiting, guards = self.supremum, list(values or ()), list[Term]()
        while p.op == "implies" or (p.op == "all" and (waiting or values is None)):
            if p.op == "all":
                p = body_at(p, waiting.pop(0) if waiting else unused_variable(p.data, p))
            else:
                guards.append(p.args[0])
                p = p.args[1]
        if p.op != "le" or p.args[1] is not x or x in variables(p.args[0], *guards) or waiting:
            raise Unconfirmed(f"{x.name} is not a supremum over so many variables")
        return guards, p.args[0]

    def under(self, interpretation: Interpretation) -> Setting:
        """The special case in which the parameters have these meanings."""
        if interpretation.touches(*self.own_variables, PROBABILITY, MEAN):
            raise Unconfirmed("a parameter cannot be, or depend on, a draw or a symbol")
        of = interpretation.of
        return dataclasses.replace(
            self,
            hypotheses=tuple(map(of, self.hypotheses)),
            draws=tuple((of(x), of(law)) for x, law in self.draws),
            symbols=tuple((x, of(value)) for x, value in self.symbols),
            supremum=self.supremum and (self.supremum[0], of(self.supremum[1])),
        )

    def depends_on_draws(self, term: Term) -> bool:
        """Whether a random symbol stands outside every Pr and E."""
        if is_average(term) or self.random.isdisjoint(term.free):
            return False
        return term in self.random or any(map(self.depends_on_draws, term.args))

    def mean(self, body: Term) -> Term:
        for x, law in reversed(self.draws):
            body = expectation(x, law, body)
        return body

    def surely(self, p: Term) -> Term:
        """That p holds, whatever is drawn."""
        for x, law in reversed(self.draws):
            p = for_all(x, p, range_guard(expectation(x, law, PI), x))
        return p

    def spelled_out(self, term: Term) -> Term:
        """The term with the symbols, Pr and E replaced by their definitions."""
        done, definitions = dict[Term, Term](), dict(self.symbols)
        for node in subterms(term):
            args = tuple(done[arg] for arg in node.args)
            if is_average(node):
                done[node] = self.mean(indicator(args[0]) if node.data == PROBABILITY else args[0])
            elif self.supremum and node.op == "le" and args[0] is self.supremum[0]:
                done[node] = substitute(self.supremum[1], {args[0]: args[1]})
            else:
                done[node] = definitions.get(node) or make(node.op, args, node.data)
        return done[term]

    @functools.cached_property
    def abbreviations(self) -> dict[Term, Term]:
        """The symbols that are just formulas in earlier ones and in numbers, as G is R - Rhat."""
        found, basic, drawn = {}, dict[Term, Term](), {x for x, _ in self.draws}
        for x, value in self.symbols:
            formula = replace(value, basic)
            plain = not any(t.op in ("E", "sup", "inf") for t in subterms(formula))
            if plain and is_scalar(formula) and drawn.isdisjoint(formula.free):
                found[x] = formula
            else:
                basic[value] = x
        return found

    def expanded(self, term: Term) -> Term:
        return substitute(term, self.abbreviations)

    @property
    def is_shipped(self) -> bool:
        return self.name in manifest.setting_rows() and shipped(self.name) == self

    def in_full(self) -> list[str]:
        """All that a reader must know of it."""
        lines = [f"given {', '.join(map(_declaration, self.parameters))}"]
        lines += [f"assume {show(p)}" for p in self.hypotheses]
        lines += [f"draw {x.name} ~ {show(law)}" for x, law in self.draws]
        lines += [f"let {x.name} = {show(value)}" for x, value in self.symbols]
        if self.supremum:
            x, p = self.supremum
            lines.append(f"let {x.name} be least with {show(p)}")
        return lines

    def encoded(self, table: TermTable) -> dict[str, Any]:
        return {
            "name": self.name,
            "reads": self.reads,
            "hypotheses": list(map(table.add, self.hypotheses)),
            "draws": [list(map(table.add, pair)) for pair in self.draws],
            "symbols": [list(map(table.add, pair)) for pair in self.symbols],
            "supremum": self.supremum and list(map(table.add, self.supremum)),
        }


def _declaration(x: Term | Function) -> str:
    if isinstance(x, Term):
        return f"{x.name} in {show_sort(x.sort)}"
    return f"{x.name}({', '.join(map(show_sort, x.domain))}) in {show_sort(x.result)}"


def decode_setting(data: Mapping[str, Any], term: Callable[[Any], Term]) -> Setting:
    def named(pairs: Any) -> Named:
        return tuple((term(x), term(value)) for x, value in pairs)

    return Setting(
        str(data["name"]),
        str(data["reads"]),
        tuple(map(term, data["hypotheses"])),
        named(data["draws"]),
        named(data["symbols"]),
        None if data["supremum"] is None else named([data["supremum"]])[0],
    )


@functools.cache
def shipped(name: str) -> Setting:
    row = manifest.setting_rows()[name]
    return decode_setting(row["setting"], manifest.terms_of(row).__getitem__)
