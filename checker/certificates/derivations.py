"""Reading what each step of a certificate concludes, without asking a solver to confirm it."""

from __future__ import annotations

import typing
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from checker.trusted.kernel import RULES, Theorem
from checker.trusted.kernel.decision import guarded_identity
from checker.trusted.kernel.manifest import entry
from checker.trusted.kernel.theorem import Sequent
from checker.trusted.replay import signature
from checker.trusted.terms import Term
from checker.trusted.terms.encoding import decode_terms


@dataclass(frozen=True, eq=False)
class Inference:
    """One step as a certificate states it. It looks like a theorem, but nothing has checked it."""

    rule: str
    arguments: tuple[Any, ...]
    conclusion: Term
    hypotheses: frozenset[Term]
    premises: tuple[Inference, ...]


def _concluded(rule: str, arguments: tuple[Any, ...]) -> Sequent:
    if rule == "arithmetic":
        return Sequent(arguments[1])
    if rule == "identity":
        return Sequent(guarded_identity(arguments[0]))
    if rule == "enclosure":
        return Sequent(arguments[0])
    if rule == "lemma":
        return Sequent(entry(arguments[0]).statement)
    return RULES[rule].__wrapped__(*arguments)  # type: ignore[attr-defined, no-any-return]


def inferences(body: Mapping[str, Any]) -> list[Inference]:
    """The steps of one result or lemma, in order."""
    terms, found = decode_terms(body["terms"]), list[Inference]()
    premises: list[Inference] = []

    def argument(kind: Any, data: Any) -> Any:
        if kind is Theorem:
            premises.append(found[data])
            return found[data]
        if kind is Term or kind is str:
            return terms[data] if kind is Term else data
        kinds = typing.get_args(kind)
        kinds = kinds[:1] * len(data) if kinds[-1] is Ellipsis else kinds
        return tuple(map(argument, kinds, data))

    for rule, *data in body["steps"]:
        premises.clear()
        arguments = tuple(map(argument, [str] if rule == "lemma" else signature(rule), data))
        conclusion, hypotheses, _ = _concluded(rule, arguments)
        if hypotheses is None:
            hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
        found.append(Inference(rule, arguments, conclusion, hypotheses, tuple(premises)))
    return found
