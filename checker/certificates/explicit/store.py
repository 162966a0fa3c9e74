"""The library's explicit proofs: a file for each theorem, with a line for each of its steps.

A proof is filed under a digest of its step, so it is still found when the theorem's derivation
changes around it. Nothing here is trusted, since replay checks each proof against its step.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from checker.certificates.bundles import compact
from checker.certificates.derivations import inferences
from checker.trusted.kernel.manifest import PROOFS
from checker.trusted.replay import SOLVER_RULES
from checker.trusted.terms import Function, Term, subterms
from checker.trusted.terms.encoding import encode_sort

FOLDER = PROOFS / "explicit"


class SolverStep(NamedTuple):
    """A step of a certificate that z3 or sympy discharged."""

    number: int
    premises: tuple[Term, ...]
    goal: Term
    digest: str


def digest_of(statements: Sequence[Term]) -> str:
    """The same for two steps that differ only in their names."""
    places: dict[Term, int] = {}
    functions: dict[Function, int] = {}
    rows = []
    for term in subterms(*statements):
        label = None
        if term.op in ("num", "bound"):
            label = str(term.data if term.op == "num" else term.data[0])
        elif term.op == "app":
            label = str(functions.setdefault(term.data, len(functions)))
        rows.append((term.op, [places[arg] for arg in term.args], label, encode_sort(term.sort)))
        places[term] = len(places)
    text = json.dumps([rows, [places[p] for p in statements]])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def solver_steps(body: Mapping[str, Any]) -> list[SolverStep]:
    found = []
    for number, step in enumerate(inferences(body)):
        if step.rule in SOLVER_RULES:
            premises = tuple(premise.conclusion for premise in step.premises)
            digest = digest_of([*premises, step.conclusion])
            found.append(SolverStep(number, premises, step.conclusion, digest))
    return found


def file_of(theorem: str) -> Path:
    return FOLDER / f"{theorem}.txt"


def shipped(theorem: str) -> dict[str, Any]:
    """The theorem's proofs, by the digests of their steps."""
    file = file_of(theorem)
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return {digest: json.loads(proof) for digest, proof in map(str.split, lines)}


def as_text(proofs: Mapping[str, Any]) -> str:
    return "".join(f"{digest} {compact(proofs[digest])}\n" for digest in sorted(proofs))
