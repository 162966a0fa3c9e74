"""Searching the examples of a setting, and their parameters, for one that breaks a claim."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from checker.claims.families import Candidate, candidates_for
from checker.claims.floats import FAILURES, Floats, to_float
from checker.claims.guesses import Choice, Screen
from checker.claims.regions import TIERS, Place, Region
from checker.claims.settings_index import SettingsIndex
from checker.prover.scalars.trial_points import as_term
from checker.trusted.evaluation import Evaluator
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import DELTA, N
from checker.trusted.terms import INTEGER, Term, number, substitute
from checker.trusted.witnesses.examples import ExampleWitness
from checker.workers import clock

_TRIES = 160  # places in each tier, for a tail. A mean costs more to estimate, and gets fewer
_MISSES = 12  # wrong guesses in each tier
LARGEST_N = 10**30


class Counterexample(NamedTuple):
    witness: ExampleWitness
    candidate: Candidate


def _plainness(place: Place) -> tuple[bool, float]:
    size = sum(abs(math.log10(abs(v))) if v else 0.5 for x, v in place.floats.items() if x is not N)
    size -= 2 * math.log10(max(1 - place.floats.get(DELTA, 0), 1e-20))
    return place.is_extreme, abs(math.log10(max(place.floats.get(N, 100), 1)) - 2) + size


def _short_values(exact: Term | None, near: float, is_whole: bool) -> Iterator[Fraction]:
    """The value itself if it is a plain fraction, and else decimals of ever more digits."""
    with suppress(ArithmeticError):
        value = Evaluator({}, 64).value(exact) if exact and not exact.free else None
        if isinstance(value, Fraction) and value.denominator < 10**40:
            yield value
            return
    if is_whole:
        yield Fraction(round(near))
        return
    from_one = 0.5 < near < 1  # then the digits that count are those of its distance from 1
    distance = Fraction(1 - near if from_one else near)
    for digits, rounded in itertools.product((2, 3, 4, 6, 9), (round_down, round_up)):
        value = Fraction(Decimal(rounded(distance, digits)))
        yield 1 - value if from_one else value


class Hunt:
    """Examples that have the same conditions share their places."""

    def __init__(
        self, claim: Claim, index: SettingsIndex, tries: int = _TRIES, *, of_algorithms: bool = True
    ) -> None:
        self.claim = claim
        self.groups: list[tuple[Region, list[Screen]]] = []
        self._theorems: dict[int, Theorem] = {}
        candidates = candidates_for(claim, index, of_algorithms=of_algorithms)
        for screen in (Screen(claim, candidate) for candidate in candidates):
            if screen.is_usable:
                region = Region(screen.conditions, screen.unknowns)
                shared = [group for other, group in self.groups if other.has_places_of(region)]
                if shared:
                    shared[0].append(screen)
                else:
                    self.groups.append((region, [screen]))
        is_tail = any(screen.tail for _, screens in self.groups for screen in screens)
        self._tries = tries if is_tail else math.ceil(tries / 8)

    def at_everyday_values(self) -> Counterexample | None:
        return self._first((region.in_tier(TIERS[0], self._tries) for region, _ in self.groups))

    def anywhere(self, suspects: Sequence[Place] = ()) -> Counterexample | None:
        """Beyond everyday values. `suspects` are places that the theorems do not cover."""
        regions = [region for region, _ in self.groups]
        rounds: list[Iterable[Iterable[Place]]] = [
            [region.in_tier(tier, self._tries) for region in regions] for tier in TIERS[1:]
        ]
        rounds.append([_moved(suspects[: self._tries], region) for region in regions])
        rounds.append([region.anywhere(self._tries) for region in regions])
        return next(filter(None, map(self._first, rounds)), None)

    def _first(self, batches: Iterable[Iterable[Place]]) -> Counterexample | None:
        for batch, (_, screens) in zip(batches, self.groups, strict=True):
            places = sorted((p for p in batch if p.floats.get(N, 1) <= LARGEST_N), key=_plainness)
            guesses = (
                g for place in places for g in itertools.islice(self._guesses(place, screens), 3)
            )
            for guess in itertools.islice(guesses, _MISSES):
                if found := self.confirmed("refuted", *guess):
                    return found
        return None

    def _guesses(
        self, place: Place, screens: list[Screen]
    ) -> Iterator[tuple[Screen, Place, Choice]]:
        """The first choice of each example comes before the second of any."""
        clock.remaining()
        rows = ([(screen, *pair) for pair in screen.choices(place.floats)] for screen in screens)
        for row in itertools.zip_longest(*rows):
            for screen, choice, values in filter(None, row):
                if screen.breaks(values):
                    yield screen, place, choice

    def undefined_at(self, places: Sequence[Place]) -> Counterexample | None:
        for region, screens in self.groups:
            for place, screen in itertools.product(_moved(places, region), screens):
                for choice, _ in screen.choices(place.floats):
                    if found := self.confirmed("undefined", screen, place, choice):
                        return found
        return None

    def confirmed(
        self, verdict: str, screen: Screen, place: Place, choice: Choice
    ) -> Counterexample | None:
        clock.remaining()
        candidate = screen.candidate
        if id(screen) not in self._theorems:
            self._theorems[id(screen)] = candidate.theorem()
        with suppress(Unconfirmed, *FAILURES):
            point = _exact_point(screen, place, choice, must_break=verdict == "refuted")
            theorem = self._theorems[id(screen)]
            witness = ExampleWitness(self.claim, verdict, candidate.example, theorem, point)
            return Counterexample(witness, candidate)
        return None


def _moved(places: Iterable[Place], region: Region) -> Iterator[Place]:
    """Places of an example's region, with the same values wherever it has the same names."""
    by_name = {x.name.partition("#")[0]: x for x in region.unknowns}
    for place in places:
        wanted = {by_name[x.name]: v for x, v in place.exact.items() if x.name in by_name}
        yield from filter(None, [region.near(wanted)])


def _exact_point(
    screen: Screen, place: Place, choice: Choice, *, must_break: bool
) -> dict[Term, Term]:
    """Each value that is tried becomes the shortest with which the guess still stands."""
    point = {x: as_term(value) for x, value in place.exact.items()}
    floats: Floats = screen.tried(place.floats, choice)
    for trial, chosen in zip(screen.candidate.trials, choice, strict=True):
        x, formula = trial.parameter, number(chosen) if trial.is_range else trial.values[chosen]
        exact = None if DELTA in formula.free else substitute(formula, point)
        options = list(_short_values(exact, floats[x], x.sort == INTEGER))

        def serves(value: Fraction, x: Term = x) -> bool:
            values = floats | {x: to_float(value)}
            return screen.fits(values) and (not must_break or screen.breaks(values))

        value = options[0] if len(options) == 1 else next(filter(serves, options), options[-1])
        point[x], floats[x] = number(value), to_float(value)
    return point
