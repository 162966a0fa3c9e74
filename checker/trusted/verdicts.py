"""Trusted: the JSON certificate, and its replay. docs/certificates.md describes the format."""

from typing import TypeAlias

from checker.trusted.statements.claims import ClaimProof
from checker.trusted.statements.statement import Proof
from checker.trusted.terms import FALSE
from checker.trusted.witnesses.algorithms import LinearLossWitness, MemoriserWitness
from checker.trusted.witnesses.models import ModelWitness
from checker.trusted.witnesses.points import PointWitness

FORMAT = 1

Witness: TypeAlias = PointWitness | ModelWitness | MemoriserWitness | LinearLossWitness
Evidence: TypeAlias = Proof | ClaimProof | Witness


def proof_in(evidence: Evidence) -> Proof | None:
    found = evidence.proof if isinstance(evidence, ClaimProof) else evidence
    return found if isinstance(found, Proof) else None


def verdict_of(evidence: Evidence) -> str:
    """What the evidence shows."""
    if isinstance(evidence, Witness):
        return evidence.verdict
    proof = evidence.proof if isinstance(evidence, ClaimProof) else evidence
    if proof.is_conditional:
        return "conditional"
    if proof.theorem.rule == "cite":
        return "cited"
    return "contradictory" if proof.statement.goal is FALSE else "proved"
