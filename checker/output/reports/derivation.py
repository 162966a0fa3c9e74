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
from checker.language.scope import Scope
from checker.output.reports.library_proofs import script_of
from checker.output.reports.obligations import Rewriter
from checker.prover.step_reports import readable
from checker.syntax.plain import Node
from checker.trusted.kernel import manifest
from checker.trusted.statements.settings import is_scalar
from checker.trusted.terms import (
    BOOL,
    Lambda,
    Term,
    equal,
    functions_in,
    make,
    substitute,
    variables,
)
from checker.trusted.terms.encoding import decode_terms


class Line(NamedTuple):
    name: str  # the part of a title before its colon, such as "Symmetrization"
    why: str
    formula: Term
    where: list[Term]  # the definitions that it is the first to mention
    theorem: str


class Argument(NamedTuple):
    """The lines for one choice of the setting's functions, such as the loss or its negative."""

    taking: list[Term]  # the functions that stand for others, each as an equation
    lines: list[Line]


class _Use(NamedTuple):
    theorem: str
    values: Mapping[str, Term]
    taking: tuple[Term, ...]


def arguments_for(certificate: Mapping[str, Any] | None) -> list[Argument]:
    if certificate is None or not {"claim", "proof"} <= certificate.keys():
        return []
    writer = _Writer()
    for use in _uses_in(certificate):
        writer.follow(use)
    return [Argument(list(taking), lines) for taking, lines in writer.lines.items() if lines]


def _uses_in(certificate: Mapping[str, Any]) -> Iterator[_Use]:
    """The library theorems that the claim's own derivation applies, with their values."""
    terms = decode_terms(certificate["terms"])
    general: dict[int, str] = {}
    instantiated = {step[1] for step in certificate["steps"] if step[0].startswith("instantiate")}
    for number, (rule, *data) in enumerate(certificate["steps"]):
        if rule == "lemma" or (rule == "instantiate_sets" and data[0] in general):
            general[number] = data[0] if rule == "lemma" else general[data[0]]
            if number not in instantiated:
                yield _Use(general[number], {}, ())
        elif rule == "instantiate" and data[0] in general:
            values = {terms[x].name: terms[value] for x, value in data[1]}
            taking = _changed([(terms[head], terms[body]) for head, body in data[2]])
            yield _Use(general[data[0]], values, tuple(readable(*taking)))


def _changed(definitions: list[tuple[Term, Term]]) -> tuple[Term, ...]:
    return tuple(equal(a, b) for a, b in definitions if a is not b and a.sort != BOOL)


def _is_about_a_setting(name: str) -> bool:
    """The rest are tools, such as McDiarmid's inequality, whose proofs are given apart."""
    return manifest.entry(name).file.startswith(("settings/", "algorithms/"))


class _Writer:
    def __init__(self) -> None:
        self.lines: dict[tuple[Term, ...], list[Line]] = {(): []}
        self._followed: set[object] = set()

    def follow(self, use: _Use) -> None:
        key = (use.theorem, frozenset(use.values.items()), use.taking)
        if key in self._followed or not _is_about_a_setting(use.theorem):
            return
        self._followed.add(key)
        script = script_of(use.theorem)
        for reason, scope in script.using:
            self._follow_reason(reason, scope, script, use)
        for step in script.steps:
            for reason in step.reasons:
                self._follow_reason(reason, step.scope, script, use)
            title = script.title if step is script.steps[-1] else step.title
            if title:
                self._add(title, step.assertion.written, step.scope, script, use)

    def _follow_reason(self, reason: Node, scope: Scope, script: Script, use: _Use) -> None:
        name, *arguments = reason.children
        labels = (a.name for a in (*script.assumptions, *(s.assertion for s in script.steps)))
        if name in labels or name not in manifest.rows() or not _is_about_a_setting(name):
            return
        statement = manifest.entry(name).statement
        functions = functions_in(statement)
        with suppress(InputError):  # its arguments mention the step's own variables
            _, meanings = read_interpretation(
                name, [*variables(statement), *functions], arguments, scope
            )
            values = {k: _at(v, use) for k, v in meanings.items() if isinstance(v, Term)}
            definitions = []
            for function in functions:
                meaning = meanings[function.name]
                if isinstance(meaning, Lambda):
                    domain = tuple(x.sort for x in meaning.parameters)
                    fitted = function._replace(domain=domain, result=meaning.body.sort)
                    head = make("app", meaning.parameters, fitted)
                    definitions.append((_at(head, use), _at(meaning.body, use)))
            taking = tuple(readable(*_changed(definitions)))
            self.follow(_Use(str(name), values, (*use.taking, *taking)))

    def _add(self, title: str, written: Term, scope: Scope, script: Script, use: _Use) -> None:
        numbers = {
            x: value for x, value in scope.values.items() if is_scalar(value) and x.sort != BOOL
        }

        def shown(term: Term) -> Term:
            return Rewriter(()).plain(_at(substitute(term, numbers), use))

        lines = self.lines.setdefault(use.taking, [])
        formula = shown(written)
        if any(line.formula is formula for line in lines):
            return
        needed, where = set(written.free), list[Term]()
        for definition in reversed(script.definitions):
            head = definition.args[0]
            if head not in numbers and (head.data if head.op == "app" else head) in needed:
                needed |= definition.free
                where.insert(0, shown(definition))
        earlier = {definition for line in lines for definition in line.where}
        name, colon, why = title.partition(": ")
        new = [definition for definition in where if definition not in earlier]
        lines.append(
            Line(name, why[:1].upper() + why[1:] if colon else "", formula, new, script.name)
        )


def _at(term: Term, use: _Use) -> Term:
    values = {x: use.values[x.name] for x in variables(term) if x.name in use.values}
    fitting = {x: v for x, v in values.items() if x.sort.is_number and x.sort.accepts(v.sort)}
    return substitute(term, fitting)
