"""From JSON back to evidence: each step goes through the kernel again, and nothing is searched."""

from __future__ import annotations

import functools
import typing
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from checker.trusted import format1
from checker.trusted.kernel import RULES, NotDecided, Theorem
from checker.trusted.kernel.solvers import Effort, Solver, ask_z3
from checker.trusted.statements.claims import Claim, ClaimProof
from checker.trusted.statements.examples import Count, Example
from checker.trusted.statements.settings import Interpretation, decode_setting
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
from checker.trusted.terms import Lambda, Term, abstract_set
from checker.trusted.terms.encoding import (
    decode_fraction,
    decode_function,
    decode_sort,
    decode_terms,
)
from checker.trusted.verdicts import FORMAT, Evidence, proof_in, verdict_of
from checker.trusted.witnesses.examples import ExampleWitness
from checker.trusted.witnesses.models import FiniteLaw, FiniteSample, Model, ModelWitness
from checker.trusted.witnesses.points import PointWitness, Root
from checker.trusted.witnesses.rates import RateWitness

_T = TypeVar("_T")
_EFFORT = Effort(0, 60)
# With no solver, a step by one of these rules is checked by its explicit proof.
SOLVER_RULES = ("arithmetic", "identity")
_KINDS = (
    {"proof"},
    {"proof", "claim"},
    {"model"},
    {"point"},
    {"point", "at_point"},
    {"point", "claim"},
    {"point", "claim", "at_point"},
    {"point", "claim", "memoriser"},
    {"point", "claim", "example"},
    {"point", "claim", "example", "fits"},
)
_PARTS = frozenset[str]().union(*_KINDS)


class Rejected(Exception):
    """The certificate does not show what it says. The message begins with the place."""


class Unanswered(Exception):
    """The solver gave no answer to an obligation, which is no evidence against the certificate."""


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except NotDecided as error:
        kind = Rejected if error.answer.status == "sat" else Unanswered
        raise kind(f"{place}: {error}") from None
    except ValueError as error:  # a rule, a sort or a witness has refused
        raise Rejected(f"{place}: {error}") from None
    except (TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise Rejected(f"{place}: it is missing or malformed") from None


def check_format(document: Any) -> None:
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise Rejected("format: this is not a boundcheck certificate")
    if version > FORMAT:
        raise Rejected(
            f"format: version {version} is newer than this program, which reads {FORMAT}"
        )


def _earlier(items: list[_T], number: Any) -> _T:
    if type(number) is not int or not 0 <= number < len(items):
        raise Unconfirmed(f"{str(number)[:20]} is not the number of an earlier entry")
    return items[number]


@functools.cache
def signature(name: str) -> list[Any]:
    function = RULES[name].__wrapped__  # type: ignore[attr-defined]
    hints, code = typing.get_type_hints(function), function.__code__
    return [hints[parameter] for parameter in code.co_varnames[: code.co_argcount]]


def _finite(data: Any) -> Any:
    if isinstance(data, dict) and "law" in data:
        return FiniteLaw(tuple((_finite(z), decode_fraction(p)) for z, p in data["law"]))
    if isinstance(data, dict):
        return FiniteSample(data["size"], tuple(map(_finite, data["points"])))
    return data if type(data) in (int, bool) else decode_fraction(data)


class _Reader:
    def __init__(self, body: Any, lemmas: Mapping[str, Theorem], solver: Solver | None) -> None:
        self.body, self.theorems = body, list[Theorem]()
        with _at("terms"):
            self.terms = decode_terms(body["terms"])
            steps = list(body["steps"])
        for number, step in enumerate(steps):
            with _at(f"step {number}"):
                self.theorems.append(self._step(step, lemmas, solver))

    def _step(self, step: Any, lemmas: Mapping[str, Theorem], solver: Solver | None) -> Theorem:
        name, *data = step
        if name == "lemma":
            if data[0] not in lemmas:
                raise Unconfirmed(f"the certificate does not prove {data[0]!r} before it is used")
            return lemmas[data[0]]
        if name not in RULES or name == "library":
            raise Unconfirmed(f"{name!r} is not a rule that a certificate may use")
        args = [self._argument(*pair) for pair in zip(signature(name), data, strict=True)]
        if solver is None and name in SOLVER_RULES:
            return RULES[name](*args, proof=dict(self.body["explicit"][str(len(self.theorems))]))
        options = {"solver": solver, "effort": _EFFORT} if name == "arithmetic" else {}
        return RULES[name](*args, **options)

    def _argument(self, kind: Any, data: Any) -> Any:
        if kind is Term or kind is Theorem:
            return self.term(data) if kind is Term else _earlier(self.theorems, data)
        if kind is str and isinstance(data, str):
            return data
        kinds = typing.get_args(kind)
        kinds = kinds[:1] * len(data) if kinds[-1] is Ellipsis else kinds
        return tuple(self._argument(*pair) for pair in zip(kinds, data, strict=True))

    def term(self, number: Any) -> Term:
        term = _earlier(self.terms, number)
        if term.loose:
            raise Unconfirmed("a term mentions a bound variable outside its binder")
        return term

    def claim(self) -> Claim:
        data = self.body["claim"]
        loss = data["loss"] and (self.term(data["loss"][0]), self.term(data["loss"][1]))
        setting = decode_setting(data["setting"], self.term)
        assumptions = tuple(map(self.term, data["assumptions"]))
        claim = Claim(setting, self.term(data["formula"]), assumptions, loss or None)
        if claim.in_brief() != data["reads"]:
            raise Unconfirmed(f"the claim in the terms is {claim.in_brief()}")
        return claim

    def example(self) -> Example:
        data, term = self.body["example"], self.term
        meanings: dict[str, Term | Lambda] = {name: term(value) for name, value in data["values"]}
        for name, parameters, value in data["functions"]:
            meanings[name] = Lambda(tuple(map(term, parameters)), term(value))
        sets = {abstract_set(name): decode_sort(sort) for name, sort in data["sets"]}
        return Example(
            Interpretation(sets, meanings),
            tuple(map(term, data["facts"])),
            None if data["count"] is None else Count(*map(term, data["count"])),
            None if data["worst_case"] is None else tuple(map(term, data["worst_case"])),
        )

    def point(self) -> dict[Term, Any]:
        def value(data: Any) -> Term | Root:
            if not isinstance(data, dict):
                return self.term(data)
            ends = decode_fraction(data["lo"]), decode_fraction(data["hi"])
            return Root(tuple(map(decode_fraction, data["root"])), *ends)

        return {self.term(x): value(data) for x, data in self.body["point"]}

    def model(self) -> Model:
        data = self.body["model"]
        return Model(
            {decode_sort(sort): int(size) for sort, size in data["sets"]},
            {self.term(x): _finite(value) for x, value in data["values"]},
            {
                decode_function(function): {
                    tuple(map(_finite, key)): _finite(v) for key, v in table
                }
                for function, table in data["tables"]
            },
        )

    def evidence(self) -> Evidence:
        """Each part that the certificate has must be a part of the evidence."""
        body = self.body
        if _PARTS.intersection(body) not in _KINDS:
            raise Unconfirmed("its parts are not those of one proof or of one witness")
        statement = Statement(tuple(map(self.term, body["assumptions"])), self.term(body["goal"]))
        evidence = self._evidence_for(statement)
        if evidence.statement != statement:
            raise Unconfirmed(f"the claim means {evidence.statement}")
        return evidence

    def _evidence_for(self, statement: Statement) -> Evidence:
        body, verdict = self.body, self.body["verdict"]
        old = (
            "claim" in body
            and body["format"] == 1
            and format1.decode_claim(body["claim"], self.term)
        )
        if "proof" in body:
            theorem, definedness = (_earlier(self.theorems, number) for number in body["proof"])
            proof = Proof(statement, theorem, definedness)
            return ClaimProof(old or self.claim(), proof) if "claim" in body else proof
        if "model" in body:
            return ModelWitness(statement, verdict, self.model())
        if "example" in body:
            theorem = _earlier(self.theorems, body["example"]["proof"])
            if "fits" in body:
                fits = _earlier(self.theorems, body["fits"])
                return RateWitness(self.claim(), self.example(), self.point(), fits, theorem)
            return ExampleWitness(self.claim(), verdict, self.example(), theorem, self.point())
        shown = _earlier(self.theorems, body["at_point"]) if "at_point" in body else None
        if "claim" not in body:
            return PointWitness(statement, verdict, self.point(), shown)
        if not old:
            raise Unconfirmed("only an example refutes a claim")
        if "memoriser" in body:
            rule = format1.decode_memoriser(body["memoriser"])
            return format1.MemoriserWitness(old, verdict, self.point(), rule)
        return format1.LinearLossWitness(old, verdict, self.point(), shown)


def replay_one(
    body: Any, lemmas: Mapping[str, Theorem], solver: Solver | None = ask_z3
) -> Evidence:
    """The evidence that one certificate holds, if all that it says of itself is true."""
    check_format(body)
    reader = _Reader(body, lemmas, solver)
    with _at("conclusion"):
        evidence = reader.evidence()
    with _at("statement"):
        if str(evidence.statement) != body["statement"]:
            raise Unconfirmed(f"what was derived is {evidence.statement}")
    with _at("verdict"):
        if verdict_of(evidence) != body["verdict"]:
            raise Unconfirmed(f"what was shown is {verdict_of(evidence)}")
    with _at("cited"):
        proof = proof_in(evidence)
        if proof and list(proof.cited) != body["cited"]:
            raise Unconfirmed(f"the derivation cites {', '.join(proof.cited) or 'nothing'}")
    return evidence


def replay_lemmas(document: Any, solver: Solver | None = ask_z3) -> dict[str, Theorem]:
    """The lemmas, in order. A name is only a label: a step gets the theorem that was derived."""
    lemmas: dict[str, Theorem] = {}
    with _at("lemmas"):
        listed = [(str(body["name"]), body) for body in document.get("lemmas", [])]
    for name, body in listed:
        try:
            proof = proof_in(replay_one(body, lemmas, solver))
        except (Rejected, Unanswered) as error:
            raise type(error)(f"lemma {name}, {error}") from None
        if proof is None:
            raise Rejected(f"lemma {name}: it holds no proof")
        lemmas[name] = proof.theorem
    return lemmas
