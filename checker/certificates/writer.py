"""From evidence to JSON. Replay checks all of it, so nothing here needs to be trusted."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim
from checker.trusted.terms import Term
from checker.trusted.terms.encoding import TermTable, encode_function, encode_sort
from checker.trusted.verdicts import FORMAT, Evidence, proof_in, verdict_of
from checker.trusted.witnesses.examples import ExampleWitness
from checker.trusted.witnesses.models import FiniteLaw, FiniteSample, Model, ModelWitness
from checker.trusted.witnesses.points import Point, PointWitness, Root
from checker.trusted.witnesses.rates import RateWitness


class _Writer:
    def __init__(self, lemmas: Mapping[Theorem, str]) -> None:
        self._lemmas = lemmas
        self.terms = TermTable()
        self.steps: list[list[Any]] = []
        self._numbers: dict[Theorem, int] = {}
        self._rows: dict[str, int] = {}

    def theorem(self, root: Theorem) -> int:
        for theorem in kernel.derivation(root, known=frozenset({*self._numbers, *self._lemmas})):
            name = "lemma" if theorem.rule == "library" else theorem.rule
            self._numbers[theorem] = self._step([name, *map(self._argument, theorem.arguments)])
        return int(self._argument(root))

    def _step(self, row: list[Any]) -> int:
        number = self._rows.setdefault(repr(row), len(self.steps))
        if number == len(self.steps):
            self.steps.append(row)
        return number

    def _argument(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return [self._argument(item) for item in value]
        if isinstance(value, Theorem):
            return (
                self._step(["lemma", self._lemmas[value]])
                if value in self._lemmas
                else self._numbers[value]
            )
        return self.terms.add(value) if isinstance(value, Term) else value

    def claim(self, claim: Claim) -> dict[str, Any]:
        return {
            "reads": claim.in_brief(),
            "setting": claim.setting.encoded(self.terms),
            "formula": self.terms.add(claim.formula),
            "assumptions": self._argument(claim.assumptions),
            "loss": self._argument(claim.loss),
        }

    def example(self, witness: ExampleWitness | RateWitness) -> dict[str, Any]:
        (sets, meanings), facts, count, worst_case = witness.example
        values = [(name, v) for name, v in meanings.items() if isinstance(v, Term)]
        functions = [(name, *v) for name, v in meanings.items() if not isinstance(v, Term)]
        return {
            "sets": [[old.name, encode_sort(new)] for old, new in sets.items()],
            "values": self._argument(tuple(values)),
            "functions": self._argument(tuple(functions)),
            "facts": self._argument(facts),
            "count": self._argument(count),
            "worst_case": self._argument(worst_case),
            "proof": self.theorem(witness.theorem),
        }

    def point(self, point: Point) -> list[Any]:
        def value(v: Term | Root) -> Any:
            if isinstance(v, Term):
                return self.terms.add(v)
            return {"root": list(map(str, v.coefficients)), "lo": str(v.lo), "hi": str(v.hi)}

        return [[self.terms.add(x), value(v)] for x, v in point.items()]

    def model(self, model: Model) -> dict[str, Any]:
        return {
            "sets": [[encode_sort(sort), size] for sort, size in model.sizes.items()],
            "values": [[self.terms.add(x), _finite(v)] for x, v in model.values.items()],
            "tables": [
                [
                    encode_function(f),
                    [[list(map(_finite, key)), _finite(v)] for key, v in table.items()],
                ]
                for f, table in model.tables.items()
            ],
        }


def _finite(value: Any) -> Any:
    if isinstance(value, FiniteSample):
        return {"size": value.size, "points": list(map(_finite, value.points))}
    if isinstance(value, FiniteLaw):
        return {"law": [[_finite(z), str(p)] for z, p in value.outcomes]}
    return str(value) if isinstance(value, Fraction) else value


def certificate(evidence: Evidence, lemmas: Mapping[Theorem, str] | None = None) -> dict[str, Any]:
    """The library's theorems appear as `lemma` steps; `bundles` adds their proofs."""
    writer, statement = _Writer(lemmas or {}), evidence.statement
    body: dict[str, Any] = {
        "format": FORMAT,
        "verdict": verdict_of(evidence),
        "statement": str(statement),
        "assumptions": [writer.terms.add(p) for p in statement.assumptions],
        "goal": writer.terms.add(statement.goal),
    }
    if isinstance(claim := getattr(evidence, "claim", None), Claim):
        body["claim"] = writer.claim(claim)
    if proof := proof_in(evidence):
        body["cited"] = list(proof.cited)
        body["proof"] = [writer.theorem(proof.theorem), writer.theorem(proof.definedness)]
    if isinstance(evidence, PointWitness | ExampleWitness | RateWitness):
        body["point"] = writer.point(evidence.point)
    if isinstance(evidence, PointWitness) and evidence.theorem:
        body["at_point"] = writer.theorem(evidence.theorem)
    if isinstance(evidence, ExampleWitness | RateWitness):
        body["example"] = writer.example(evidence)
    if isinstance(evidence, RateWitness):
        body["fits"] = writer.theorem(evidence.fits)
    if isinstance(evidence, ModelWitness):
        body["model"] = writer.model(evidence.model)
    return body | {"terms": writer.terms.rows, "steps": writer.steps}
