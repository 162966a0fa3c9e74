"""The argument for a claim: the titled steps of the library's proofs, at the claim's constants.

Each line is a proved step with values put for its variables, so it holds because that step does.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from checker.errors import InputError
from checker.language.reader import Script
from checker.language.reasons import read_interpretation
from checker.language.records import Inclusion
from checker.language.scope import Scope
from checker.output.reports.library_proofs import script_of
from checker.output.reports.obligations import Rewriter
from checker.output.reports.typesetter import size
from checker.prover.step_reports import readable
from checker.syntax.plain import Node
from checker.trusted.kernel import manifest
from checker.trusted.statements.settings import is_scalar
from checker.trusted.terms import (
    BOOL,
    Function,
    Lambda,
    Term,
    call,
    equal,
    functions_in,
    substitute,
    variables,
)
from checker.trusted.terms.encoding import decode_terms

_SHORT = 7  # symbols


class DerivationLine(NamedTuple):
    name: str  # the part of a title before its colon, such as "Symmetrization"
    why: str
    formula: Term
    where: list[Term]  # the definitions that it is the first to mention
    theorem: str


class Argument(NamedTuple):
    """The lines for one choice of the setting's functions, such as the loss or its negative."""

    taking: list[Term]  # the functions that stand for others, each as an equation
    lines: list[DerivationLine]


class _Use(NamedTuple):
    theorem: str
    values: Mapping[str, Term]
    taking: tuple[Term, ...]


def arguments_for(certificate: Mapping[str, Any] | None) -> list[Argument]:
    if certificate is None or not {"claim", "proof"} <= certificate.keys():
        return []
    writer = _Writer()
    for use in sorted(_uses_in(certificate), key=lambda use: not _is_inclusion(use.theorem)):
        writer.write(use)
    return [Argument(list(taking), lines) for taking, lines in writer.lines.items() if lines]


def _is_inclusion(name: str) -> bool:
    return any(isinstance(record, Inclusion) for record in script_of(name).records)


def _uses_in(certificate: Mapping[str, Any]) -> Iterator[_Use]:
    """The library theorems that the claim's own derivation applies, with their values."""
    terms = decode_terms(certificate["terms"])
    equations = [terms[k].args for k in certificate["assumptions"] if terms[k].op == "eq"]
    fixed = {x.name: value for x, value in equations if x.op == "var" and not value.free}
    general: dict[int, str] = {}
    instantiated = {step[1] for step in certificate["steps"] if step[0].startswith("instantiate")}
    for number, (rule, *data) in enumerate(certificate["steps"]):
        if rule == "lemma" or (rule == "instantiate_sets" and data[0] in general):
            general[number] = data[0] if rule == "lemma" else general[data[0]]
            if number not in instantiated:
                yield _Use(general[number], fixed, ())
        elif rule == "instantiate" and data[0] in general:
            values = fixed | {terms[x].name: _at(terms[value], fixed) for x, value in data[1]}
            taking = _changed([(terms[head], terms[body]) for head, body in data[2]])
            yield _Use(general[data[0]], values, tuple(readable(*taking)))


def _changed(definitions: list[tuple[Term, Term]]) -> tuple[Term, ...]:
    return tuple(equal(a, b) for a, b in definitions if a is not b and a.sort != BOOL)


def _is_about_a_setting(name: str) -> bool:
    """The rest are tools, such as McDiarmid's inequality, whose proofs are given apart."""
    return manifest.entry(name).file.startswith(("settings/", "algorithms/"))


def _nested_uses(use: _Use) -> Iterator[_Use]:
    script = script_of(use.theorem)
    labels = {a.name for a in (*script.assumptions, *(step.assertion for step in script.steps))}
    reasons = [(reason, step.scope) for step in script.steps for reason in step.reasons]
    for reason, scope in (*script.using, *reasons):
        name, *arguments = reason.children
        if name not in labels and name in manifest.rows() and _is_about_a_setting(name):
            with suppress(InputError):  # its arguments mention the step's own variables
                yield _nested_use(str(name), arguments, scope, use)


def _nested_use(name: str, arguments: list[Node], scope: Scope, outer: _Use) -> _Use:
    statement = manifest.entry(name).statement
    functions = functions_in(statement)
    _, meanings = read_interpretation(name, [*variables(statement), *functions], arguments, scope)
    values = {k: _at(v, outer.values) for k, v in meanings.items() if isinstance(v, Term)}
    definitions = []
    for function in functions:
        if isinstance(meaning := meanings[function.name], Lambda):
            domain = tuple(x.sort for x in meaning.parameters)
            head = call(Function(function.name, domain, meaning.body.sort), *meaning.parameters)
            definitions.append((head, _at(meaning.body, outer.values)))
    return _Use(name, values, (*outer.taking, *readable(*_changed(definitions))))


def _at(term: Term, values: Mapping[str, Term]) -> Term:
    given = {x: values[x.name] for x in variables(term) if x.sort.is_number and x.name in values}
    return substitute(term, {x: value for x, value in given.items() if x.sort.accepts(value.sort)})


class _Specialiser:
    """Writes a theorem's formulas at one use's values. A long value keeps its letter."""

    def __init__(self, script: Script, use: _Use) -> None:
        self._script, self._values = script, use.values
        self._taken = {x.name for value in use.values.values() for x in value.free}
        self._short = {name: v for name, v in use.values.items() if not self._keeps(name, v)}
        self._written_out = {
            x: value
            for x, value in script.steps[-1].scope.values.items()
            if x.sort.is_number and is_scalar(value) and not self._keeps(x.name, self._tidy(value))
        }

    def _keeps(self, letter: str, value: Term) -> bool:
        return letter not in self._taken and size(value) > _SHORT

    def _tidy(self, term: Term) -> Term:
        return Rewriter(()).plain(_at(term, self._values))

    def formula(self, written: Term) -> Term:
        return Rewriter(()).plain(_at(substitute(written, self._written_out), self._short))

    def definitions_for(self, written: Term) -> list[Term]:
        needed, found = set(substitute(written, self._written_out).free), list[Term]()
        for definition in reversed(self._script.definitions):
            head = definition.args[0]
            if (head.data if head.op == "app" else head) in needed:
                needed |= substitute(definition, self._written_out).free
                found.insert(0, self.formula(definition))
        letters = [x for x in needed if isinstance(x, Term) and x.sort.is_number]
        long = [x for x in letters if x.name in self._values.keys() - self._short.keys()]
        return [*(equal(x, self._tidy(x)) for x in sorted(long, key=lambda x: x.name)), *found]


class _Writer:
    def __init__(self) -> None:
        self.lines: dict[tuple[Term, ...], list[DerivationLine]] = {(): []}
        self._followed: set[object] = set()

    def write(self, first: _Use) -> None:
        """The use and all that it rests on, in the order of the library."""
        order = manifest.names()
        for use in sorted(self._reached_from(first), key=lambda use: order.index(use.theorem)):
            script = script_of(use.theorem)
            specialiser = _Specialiser(script, use)
            for step in script.steps:
                if title := script.title if step is script.steps[-1] else step.title:
                    self._add(title, step.assertion.written, specialiser, use)

    def _reached_from(self, use: _Use) -> Iterator[_Use]:
        key = (use.theorem, frozenset(use.values.items()), use.taking)
        if key not in self._followed and _is_about_a_setting(use.theorem):
            self._followed.add(key)
            yield use
            for nested in _nested_uses(use):
                yield from self._reached_from(nested)

    def _add(self, title: str, written: Term, specialiser: _Specialiser, use: _Use) -> None:
        lines = self.lines.setdefault(use.taking, [])
        formula = specialiser.formula(written)
        latest = {definition.args[0]: definition for line in lines for definition in line.where}
        where = [d for d in specialiser.definitions_for(written) if latest.get(d.args[0]) is not d]
        if where or all(line.formula is not formula for line in lines):
            name, _, why = title.partition(": ")
            lines.append(DerivationLine(name, why, formula, where, use.theorem))
