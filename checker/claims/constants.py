"""Finding an explicit constant for a claim with O(...), and proving the claim with it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from checker.claims import rates
from checker.claims.covers import Cover
from checker.claims.floats import value_at
from checker.claims.search import Inquiry, Proved
from checker.claims.settings_index import SettingsIndex
from checker.claims.tail_bounds import TailBound
from checker.prover import schedule
from checker.prover.rates import CONSTANTS
from checker.prover.tactics import Stuck
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.definedness import defined
from checker.trusted.terms import number, subterms
from checker.workers import clock

_FOR_MEANS = (10, 1000, 10**6)  # samples cannot screen these, so only a few are tried
_ATTEMPTS, _PLAUSIBLE = 6, 10**4


class Explicit(NamedTuple):
    constant: int
    inquiry: Inquiry
    proved: Proved


def _difficulty(bound: TailBound) -> tuple[bool, int]:
    """A rate needs no sharp theorem, and a plain one is far easier to compare with."""
    curved = [
        t for t in subterms(*bound.kept) if t.op in ("log", "exp", "sqrt", "pow", "min", "max")
    ]
    return bound.is_cited, len(curved)


def _one_theorem_each(inquiries: dict[int, Inquiry]) -> Iterator[tuple[int, list[Cover]]]:
    """Each theorem with the least constant at which it seems enough: the simplest uncited first."""
    coverings = {c: i.covering(i.tail) for c, i in reversed(inquiries.items()) if i.tail}
    if not coverings or not all(covering.is_usable for covering in coverings.values()):
        return
    largest = next(iter(coverings.values()))
    bounds = sorted((b for b in largest.bounds if not b.in_tail_form), key=_difficulty)

    def constants_for(bound: TailBound, edges: bool) -> list[int]:
        enough = []
        for constant, covering in coverings.items():
            if covering.level is not bound.level:
                break  # the constant is in the level, which the bound was fitted to
            if next(covering.gaps(Cover((bound,), edges), inquiries[constant].places), None):
                break
            enough.append(constant)
        # The least constant that the samples allow is often just too small, or too tight to prove.
        # With the edges, one that is too small may pass as well, because at each sampled point
        # where it fails the range of the loss is enough.
        roomy = enough[::-1][2 if edges else 1 :: 2][:2] or enough[:1]
        return [constant for constant in roomy if not edges or constant <= _PLAUSIBLE]

    for edges in (False, True):
        for _, alike in itertools.groupby(bounds, _difficulty):
            # A theorem that needs a large constant often fails beyond the sampled points.
            options = [(c, bound) for bound in alike for c in constants_for(bound, edges)]
            for constant, bound in sorted(options, key=lambda option: option[0]):
                yield constant, [Cover((bound,), edges)]


def _is_defined_throughout(inquiry: Inquiry) -> bool:
    """A constant that stands inside a root or a logarithm may be too large for it."""
    condition = defined(inquiry.assertion)
    return all(value_at(condition, place.floats) is not False for place in inquiry.places)


def explicit_constant(claim: Claim, index: SettingsIndex, certify: bool) -> Explicit | None:
    inquiries = {
        c: Inquiry(rates.with_constant(claim, number(c)), index, certify) for c in CONSTANTS
    }
    first = inquiries[CONSTANTS[0]]
    places = first.region.spread(100)  # a large constant fails only in far corners
    for inquiry in inquiries.values():
        inquiry.places, inquiry.theorems, inquiry.knowledge = (
            places,
            first.theorems,
            first.knowledge,
        )
    while inquiries and not _is_defined_throughout(inquiries[max(inquiries)]):
        del inquiries[max(inquiries)]
    if not places or not inquiries or inquiries[max(inquiries)].gaps:
        return None

    def attempts() -> Iterator[tuple[int, list[Cover] | None]]:
        if first.tail is None and not claim.bounds_supremum:
            yield from ((constant, None) for constant in _FOR_MEANS if constant in inquiries)
            return
        yield from _one_theorem_each(inquiries)
        yield from ((c, None) for c, inquiry in inquiries.items() if not inquiry.gaps)

    for constant, covers in itertools.islice(attempts(), _ATTEMPTS):
        with suppress(Stuck, clock.OutOfTime), schedule.CONSTANT_OF_CLAIM.limit():
            return Explicit(constant, inquiries[constant], inquiries[constant].prove(covers))
    return None
