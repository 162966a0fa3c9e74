"""Claims with O(...), which is C times its argument for some absolute constant C."""

from __future__ import annotations

from dataclasses import replace

from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import Lambda, Term, substitute, subterms, variable

CONSTANTS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10**4, 10**5, 10**6)


def is_rate(claim: Claim) -> bool:
    return BIG_O in claim.formula.free


def with_constant(claim: Claim, constant: Term) -> Claim:
    f = variable("f")
    return replace(
        claim, formula=substitute(claim.formula, {}, {BIG_O: Lambda((f,), constant * f)})
    )


def fixed_parts(claim: Claim) -> list[Term]:
    """The parts that no constant changes. Where one has no value, the rate has none."""
    return [t for t in subterms(claim.formula) if BIG_O not in t.free and not t.loose]
