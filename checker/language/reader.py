"""The lines that every block of a .proof file may have, with every name resolved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from checker.errors import InputError
from checker.language.records import Record
from checker.language.scope import Scope
from checker.prover.library_lemmas import Tags, Trigger
from checker.prover.tactics import fresh
from checker.syntax.grammar import parse
from checker.syntax.lists import shared_relations
from checker.syntax.plain import Node, elaborate, located, quantified, range_of
from checker.syntax.vocabulary import spelled
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import MEANS
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    TRUE,
    Function,
    Lambda,
    Sort,
    Term,
    abstract_set,
    call,
    conjunction,
    conjuncts,
    equal,
    for_all,
    implies,
    law_on,
    substitute,
    variable,
)
from checker.trusted.terms.printing import BoundNames

_GRAMMAR = Path(__file__).with_name("script.lark")


class Assertion(NamedTuple):
    """An assumption, a step, or what a theorem shows."""

    name: str | None
    written: Term  # with the definitions folded
    term: Term
    bound: tuple[str, ...]  # the names of its leading quantified variables
    line: int
    bound_names: BoundNames | None = None  # of all its bound variables


class ScriptStep(NamedTuple):
    assertion: Assertion
    title: str | None
    reasons: list[Node]
    scope: Scope


@dataclass
class Script:
    """One theorem. Its last step is `qed`."""

    name: str
    title: str | None
    line: int
    end_line: int
    assumptions: list[Assertion] = field(default_factory=list)
    domains: dict[Function, Lambda] = field(default_factory=dict)
    definitions: list[Term] = field(default_factory=list)  # name = value, or MEANS(name, statement)
    steps: list[ScriptStep] = field(default_factory=list)
    source: str | None = None  # where it is cited from
    tags: Tags = field(default_factory=Tags)
    text: str = ""
    notes: tuple[str, ...] = ()  # on how it was read
    inherited: frozenset[Term] = frozenset()  # the hypotheses of its setting
    using: list[tuple[Node, Scope]] = field(default_factory=list)  # theorems that all may use
    records: list[Record] = field(default_factory=list)  # what it offers to claims

    @property
    def shows(self) -> Assertion:
        return self.steps[-1].assertion

    @property
    def bound_names(self) -> dict[int, str]:
        """Where two binders look alike, the statement's name is kept."""
        names = dict(self.steps[-1].scope.bound_names)
        for assertion in (*(step.assertion for step in self.steps), *self.assumptions, self.shows):
            names.update(assertion.bound_names or {})
        return names

    @property
    def stated_with(self) -> list[Term]:
        """The definitions that the statement rests on."""
        scope = self.steps[-1].scope
        known = {*scope.values, *scope.functions}
        needed = set(frozenset().union(*(a.written.free for a in (*self.assumptions, self.shows))))
        for definition in reversed(self.definitions):
            if not needed.isdisjoint(definition.args[0].free & known):
                needed |= definition.free
        return [d for d in self.definitions if not needed.isdisjoint(d.args[0].free & known)]

    @property
    def statement(self) -> Statement:
        parts = (p for assumption in self.assumptions for p in conjuncts(assumption.term))
        return Statement(tuple(parts), self.shows.term)


def block_trees(text: str) -> list[Node]:
    trees = list(parse(text, "script", _GRAMMAR).children)
    if not trees:
        raise InputError("there is no theorem", "begin one with: theorem NAME", 1, 1)
    return trees


def _bound_names(node: Node) -> Iterator[str]:
    while node.data in ("for_all", "implication"):
        for ranged in node.children[:-1] if node.data == "for_all" else ():
            yield from map(spelled, ranged.children[:-1])
        node = node.children[-1]


def quoted(token: Node) -> str | None:
    return None if token is None else str(token)[1:-1]


class Reader:
    def __init__(self, script: Script) -> None:
        self.script, self.scope = script, Scope()
        self._labels = {"qed"}

    def read(self, item: Node) -> None:
        with located(item):
            getattr(self, f"_{item.data}")(item, *item.children)

    def assertion(self, name: str | None, nodes: list[Node], line: int) -> Assertion:
        words = replace(self.scope.words, bound_names={})
        written_out = [elaborate(node, words) for node in nodes]
        parts = shared_relations(written_out)
        for node, part in zip(nodes, written_out, strict=True):
            with located(node):
                if part.sort != BOOL and part in parts:
                    raise InputError("this is not a statement", "compare it with something")
        written = conjunction(parts)
        with located(nodes[0]):
            term = self.scope.unfolded(written)
        leading = tuple(_bound_names(nodes[0])) if len(nodes) == 1 else ()
        return Assertion(name, written, term, leading, line, words.bound_names)

    def tags(self, nodes: list[Node], goal: Assertion) -> Tags:
        roles = [str(role) for node in nodes if node.data == "roles" for role in node.children]
        triggers = [self._trigger(node, goal) for node in nodes if node.data == "trigger"]
        return Tags(tuple(roles), tuple(triggers))

    def _trigger(self, node: Node, goal: Assertion) -> Trigger:
        written = [elaborate(pattern, self.scope.words) for pattern in node.children[0].children]
        patterns = tuple(map(self.scope.unfolded, written))
        needed = {x for a in (*self.script.assumptions, goal) for x in a.term.free}
        missing = sorted(x.name for x in needed.difference(*(p.free for p in patterns)))
        with located(node):
            if missing:
                cause = f"these patterns do not say what {', '.join(missing)} stands for"
                raise InputError(cause, "add a pattern that mentions it, after a comma")
        return patterns

    def _label(self, token: Node) -> str:
        if token in self._labels:
            raise InputError(
                f"the name {token} is taken", "give each fact its own", token.line, token.column
            )
        self._labels.add(str(token))
        return str(token)

    def _declare(self, entry: Term | Function) -> None:
        if entry.name in self.scope.words.names or entry.name in self.scope.words.sets:
            raise InputError(f"{entry.name} is declared twice", "choose another name")
        self.scope = replace(self.scope, words=self.scope.words.extended(entry))

    def _set(self, name: str) -> Sort:
        words = self.scope.words
        if name in words.names:
            raise InputError(f"{name} is declared twice", "choose another name")
        self.scope = replace(
            self.scope, words=replace(words, sets=words.sets | {str(name): abstract_set(str(name))})
        )
        return self.scope.words.sets[name]

    def _symbol(self, declared: Node, sort: Sort) -> None:
        name, *ranges = declared.children
        parameters, _ = quantified(ranges, self.scope.words)
        if not parameters:
            self._declare(variable(spelled(name), sort))
            return
        function = Function(
            variable(spelled(name)).name, tuple(x.sort for x, _ in parameters), sort
        )
        self._declare(function)
        guard = conjunction(g for _, g in parameters if g is not TRUE)
        self.script.domains[function] = self.scope.as_function(
            _distinct([x for x, _ in parameters]), guard
        )

    def _integers(self, _: Node, *declared: Node) -> None:
        for node in declared:
            self._symbol(node, INTEGER)

    def _reals(self, _: Node, *declared: Node) -> None:
        for node in declared:
            self._symbol(node, REAL)

    def _distributions(self, _: Node, *parts: Node) -> None:
        where = parts[-1].children[0]
        is_name = parts[-1].data == "space" and where.data == "name"
        if is_name and where.children[0] not in ("Real", "Integer"):
            space = self._set(where.children[0])
        else:
            values = range_of(parts[-1], self.scope.words)
            space = values.sort
            if values.contains(fresh("z", space)) is not TRUE:
                remedy = "name a set, Real, Integer or Real^*, and assume where its draws lie"
                raise InputError("a distribution is declared on a whole set", remedy)
        for node in parts[:-1]:
            self._symbol(node, law_on(space))

    def _sets(self, _: Node, *names: Node) -> None:
        for name in names:
            self._set(name)

    def _subsets(self, item: Node, *parts: Node) -> None:
        """A subset is a predicate, which holds only within the range."""
        values = range_of(parts[-1], self.scope.words)
        for name in parts[:-1]:
            subset = Function(variable(spelled(name)).name, (values.sort,), BOOL)
            self._declare(subset)
            x = fresh("x", values.sort)
            if (guard := values.contains(x)) is not TRUE:
                self._suppose(for_all(x, implies(call(subset, x), guard)), item)

    def _members(self, item: Node, *parts: Node) -> None:
        """A value in a range, or a function whose values on its domain lie in the range."""
        values = range_of(parts[-1], self.scope.words, spelled(parts[0].children[0]))
        for declared in parts[:-1]:
            parameters, _ = quantified(declared.children[1:], self.scope.words)
            for x, _ in parameters:
                if any(x in limit.free for limit in values.limits):
                    cause = f"{x.name} is both a parameter and a part of the range"
                    raise InputError(cause, "rename the parameter")
            self._symbol(declared, values.sort)
            value = self.scope.words.names[spelled(declared.children[0])]
            if isinstance(value, Function):
                value = call(value, *(x for x, _ in parameters))
            if (fact := values.contains(value)) is not TRUE:
                for x, guard in reversed(parameters):
                    fact = for_all(x, fact, guard)
                self._suppose(fact, item)

    def _suppose(self, fact: Term, item: Node) -> None:
        assumption = Assertion(None, fact, self.scope.unfolded(fact), (), item.meta.line)
        self.script.assumptions.append(assumption)

    def _assume(self, item: Node, label: Node, formulas: Node) -> None:
        self.script.assumptions.append(
            self.assertion(self._label(label), formulas.children, item.meta.line)
        )

    def _unlabelled(self, item: Node, formulas: Node) -> None:
        self.script.assumptions.append(self.assertion(None, formulas.children, item.meta.line))

    def _let(self, _: Node, declared: Node, value: Node) -> None:
        name, *ranges = declared.children
        ranged, words = quantified(ranges, self.scope.words)
        names = dict(self.scope.bound_names)
        self.define(spelled(name), ranged, elaborate(value, replace(words, bound_names=names)))
        self.scope = replace(self.scope, bound_names=names)

    def define(self, name: str, ranged: list[tuple[Term, Term]], body: Term) -> None:
        """`ranged` holds the parameters, each with its guard."""
        parameters, scope = _distinct([x for x, _ in ranged]), self.scope
        if parameters:
            function = Function(variable(name).name, tuple(x.sort for x in parameters), body.sort)
            head = call(function, *parameters)
            guards = [guard for _, guard in ranged] + [scope.domain_condition(body)]
            domain = conjunction(part for guard in guards for part in conjuncts(guard))
            self.scope = replace(
                scope,
                functions=scope.functions | {function: scope.as_function(parameters, body)},
                domains=scope.domains | {function: scope.as_function(parameters, domain)},
            )
        else:
            head = variable(name, body.sort)
            self.scope = replace(
                scope,
                values=scope.values | {head: scope.unfolded(body)},
                folded_values=scope.folded_values | {head: substitute(body, scope.folded_values)},
            )
        self._declare(head.data if parameters else head)
        self.script.definitions.append(
            call(MEANS, head, body) if body.sort == BOOL else equal(head, body)
        )

    def _step(self, item: Node, label: Node, title: Node, formula: Node, reasons: Node) -> None:
        assertion = self.assertion(self._label(label), [formula], item.meta.line)
        self.script.steps.append(
            ScriptStep(assertion, quoted(title), reasons.children if reasons else [], self.scope)
        )


def _distinct(parameters: list[Term]) -> list[Term]:
    if len({x.name for x in parameters}) < len(parameters):
        raise InputError("two parameters have one name", "rename one of them")
    return parameters
