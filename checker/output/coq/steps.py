"""A certificate's derivations in Coq. A step is a definition if it must be, and else is inlined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from checker.certificates.derivations import Inference, inferences
from checker.output.coq.members import some_member, some_value
from checker.output.coq.printer import BINDER, Symbol, call
from checker.output.coq.rules import Translation
from checker.output.coq.script import CoqScope, CoqScript
from checker.trusted.terms import Function, Sort, Term, variable

_DEEPEST = 12  # steps inside one definition; Coq is slow on deep terms


class StatedStep(NamedTuple):
    name: str
    symbols: list[Symbol]
    hypotheses: list[Term]


def _any_value(scope: CoqScope, symbol: Symbol) -> str:
    """A `let` for a symbol that a proof mentions and its statement does not."""
    if isinstance(symbol, Sort):
        return f"let {scope.name(symbol)} := Reals in "
    sort = symbol.result if isinstance(symbol, Function) else symbol.sort
    domain = symbol.domain if isinstance(symbol, Function) else ()
    xs = [variable(f"x#{k}", argument) for k, argument in enumerate(domain)]
    value = "fun _ => " * len(xs) + some_value(scope, sort)
    text = f"let {scope.name(symbol)} : {scope.type_of(symbol)} := {value} in "
    if condition := scope.sort_condition(symbol):
        proof = (f"fun {scope.binders(xs)} => " if xs else "") + some_member(scope, sort)
        text += f"let {scope.membership(symbol)} : {condition} := {proof} in "
    return text


class Derivations:
    def __init__(self, script: CoqScript, lemmas: Mapping[str, Mapping[str, Any]]) -> None:
        self._script, self._bodies = script, lemmas
        self._lemmas: dict[str, Inference] = {}
        self._explicit: dict[Inference, Any] = {}
        self._separate: set[Inference] = set()
        self._stated: dict[tuple[Inference, frozenset[tuple[Sort, Sort]]], StatedStep] = {}

    def read(self, body: Mapping[str, Any]) -> list[Inference]:
        """The step that derives the body's statement, and the one that derives its definedness."""
        steps = inferences(body)
        self._explicit |= {steps[int(k)]: proof for k, proof in body.get("explicit", {}).items()}
        uses = Counter(premise for step in steps for premise in step.premises)
        depths: dict[Inference, int] = {}
        for step in steps:
            depth = 1 + max((depths[premise] for premise in step.premises), default=0)
            short = step.rule == "assume" or (step.rule == "conjunct" and depth <= 3)
            alone = step.rule in ("lemma", "axiom", "enclosure", "monotone")
            if alone or depth > _DEEPEST or (uses[step] > 1 and not short):
                self._separate.add(step)
                depth = 1
            depths[step] = depth if short or step in self._separate else max(depth, 3)
        return [steps[k] for k in body["proof"]]

    def explicit_proof(self, step: Inference) -> Any:
        return self._explicit.get(step)

    def proof(self, scope: CoqScope, step: Inference) -> str:
        if step not in self._separate:
            return self._translated(scope, step)
        name, symbols, hypotheses = self.stated(scope.sets, step)
        return call(name, *scope.arguments(symbols), *map(scope.hypothesis, hypotheses))

    def _translated(self, scope: CoqScope, step: Inference) -> str:
        return str(getattr(Translation(self, scope, step), step.rule)(*step.arguments))

    def stated(self, sets: Mapping[Sort, Sort], step: Inference) -> StatedStep:
        if step.rule == "lemma":
            (name,) = step.arguments
            if name not in self._lemmas:
                self._lemmas[name] = self.read(self._bodies[name])[0]
            return self.stated(sets, self._lemmas[name])
        symbols = self._script.symbols(step.conclusion).union(
            *map(self._script.symbols, step.hypotheses)
        )
        special = {old: new for old, new in sets.items() if old in symbols}
        key = step, frozenset(special.items())
        if key not in self._stated:
            self._stated[key] = self._state(self._script.scope(special), step, symbols)
        return self._stated[key]

    def _state(self, scope: CoqScope, step: Inference, free: frozenset[Symbol]) -> StatedStep:
        symbols, hypotheses = scope.in_order(free), sorted(step.hypotheses, key=lambda p: p.key)
        with scope.apart() as used:
            proof = self._translated(scope, step)
            for symbol in scope.in_order(used):  # printing a type notes the sets in it
                scope.type_of(symbol)
            lets = "".join(_any_value(scope, symbol) for symbol in scope.in_order(used - free))
            supposed = [f"({scope.hypothesis(p)} : {scope.text(p, BINDER)})" for p in hypotheses]
            header = " ".join([scope.binders(symbols), *supposed])
            conclusion = scope.text(step.conclusion, BINDER)
        name = self._script.declare("step", f"{header} : {conclusion} :=\n  {lets}{proof}.")
        return StatedStep(name, symbols, hypotheses)
