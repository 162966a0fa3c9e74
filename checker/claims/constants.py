"""Finding an explicit constant for a claim with O(...), and proving the claim with it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from checker.claims import rates
from checker.claims.covers import Cover
from checker.claims.search import Inquiry, Proved
from checker.claims.theorems import Own
from checker.prover.tactics import Stuck
from checker.trusted.statements.claims import Claim
from checker.trusted.terms import number
from checker.workers import clock

_FOR_MEANS = (10, 1000, 10**6)  # samples cannot screen these, so only a few are tried
_ATTEMPTS, _PLAUSIBLE = 6, 10**4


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
    order = sorted(range(len(largest.bounds)), key=lambda k: largest.bounds[k].is_cited)
    for edges, position in itertools.product((False, True), order):
        enough = []
        for constant, covering in coverings.items():
            cover = Cover((covering.bounds[position],), edges)
            if next(covering.gaps(cover, inquiries[constant].places), None):
                break
            enough.append((constant, [cover]))
        # The least constant that the samples allow is often just too small, or too tight to prove.
        # With the cap, a wrong constant can also hide behind it at every sampled point.
        roomy = enough[::-1][2 if edges else 1 :: 2][:2] or enough[:1]
        yield from (pair for pair in roomy if not edges or pair[0] <= _PLAUSIBLE)


def explicit_constant(claim: Claim, own: Own, certify: bool) -> Explicit | None:
    inquiries = {
        c: Inquiry(rates.with_constant(claim, number(c)), own, certify) for c in rates.CONSTANTS
    }
    widest = inquiries[rates.CONSTANTS[-1]]
    if not claim.algorithm:
        widest.places = widest.region.spread(100)  # a large constant fails only in far corners
        if not widest.places or widest.gaps:
            return None
        for inquiry in inquiries.values():
            inquiry.places, inquiry.theorems = widest.places, widest.theorems

    def attempts() -> Iterator[tuple[int, list[Cover] | None]]:
        if widest.tail is None and not claim.algorithm:
            yield from ((constant, None) for constant in _FOR_MEANS)
            return
        yield from _one_theorem_each(inquiries)
        yield from (
            (c, None) for c, inquiry in inquiries.items() if claim.algorithm or not inquiry.gaps
        )

    failures = 0
    for constant, covers in attempts():
        inquiry = inquiries[constant]
        with suppress(Stuck, clock.OutOfTime), clock.limit(clock.remaining() / 4):
            outcome = inquiry.decide() if claim.algorithm else inquiry.prove(covers)
            if isinstance(outcome, Proved):
                return Explicit(constant, inquiry, outcome)
            continue
        if (failures := failures + 1) == _ATTEMPTS:
            break
    return None
