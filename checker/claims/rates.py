"""Claims with O(...), which is C times its argument for some absolute constant C."""

from __future__ import annotations

from dataclasses import replace

from checker.prover import rates
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import Term, subterms


def is_rate(claim: Claim) -> bool:
    return BIG_O in claim.formula.free


def with_constant(claim: Claim, constant: Term) -> Claim:
    return replace(claim, formula=rates.with_constant(claim.formula, constant))


def fixed_parts(claim: Claim) -> list[Term]:
    """The parts that no constant changes. Where one has no value, the rate has none."""
    return [t for t in subterms(claim.formula) if BIG_O not in t.free and not t.loose]
