"""Finding an explicit constant for a claim with O(...), and proving the claim with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from checker import clock
from checker.prover.tactics import Stuck
from checker.stability import rates
from checker.stability.covering import Cover
from checker.stability.deciding import Inquiry, Proved
from checker.stability.theorems import Own
from checker.statements.claims import Claim
from checker.terms import number

_ATTEMPTS = 6


class Explicit(NamedTuple):
    constant: int
    inquiry: Inquiry
    proved: Proved


def _one_theorem_each(inquiries: dict[int, Inquiry]) -> Iterator[tuple[int, list[Cover]]]:
    """Each theorem with the least constant at which it seems enough: the simplest uncited first."""
    coverings = {c: i.covering(i.tail) for c, i in reversed(inquiries.items()) if i.tail}
    if not coverings or not all(covering.is_usable for covering in coverings.values()):
        return
    largest = next(iter(coverings.values()))
    for position, _ in sorted(enumerate(largest.bounds), key=lambda pair: pair[1].is_cited):
        enough = []
        for constant, covering in coverings.items():
            cover = Cover((covering.bounds[position],), edges=False)
            if next(covering.gaps(cover, inquiries[constant].places), None):
                break
            enough.append((constant, [cover]))
        yield from reversed(enough[-2:])


def explicit_constant(claim: Claim, own: Own, certify: bool) -> Explicit | None:
    inquiries = {
        c: Inquiry(rates.with_constant(claim, number(c)), own, certify) for c in rates.CONSTANTS
    }
    widest = inquiries[rates.CONSTANTS[-1]]
    if not claim.algorithm:
        if not widest.places or widest.gaps:
            return None
        for inquiry in inquiries.values():
            inquiry.places, inquiry.theorems = widest.places, widest.theorems

    def attempts() -> Iterator[tuple[int, list[Cover] | None]]:
        yield from _one_theorem_each(inquiries)
        yield from (
            (c, None) for c, inquiry in inquiries.items() if claim.algorithm or not inquiry.gaps
        )

    failures = 0
    for constant, covers in attempts():
        inquiry = inquiries[constant]
        with suppress(Stuck, clock.OutOfTime), clock.limit(clock.remaining() / 4):
            outcome = inquiry.prove(covers) if inquiry.tail else inquiry.decide()
            if isinstance(outcome, Proved):
                return Explicit(constant, inquiry, outcome)
            continue
        if (failures := failures + 1) == _ATTEMPTS:
            break
    return None
