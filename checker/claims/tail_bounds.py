"""The theorems that bound a tail, at the level of a claim and with values for their parameters."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from checker.claims.floats import Floats, value_at
from checker.claims.tails import Tail, TailPiece, as_piece, as_tail, solved_for
from checker.claims.theorems import SettingTheorem
from checker.claims.tidying import tidied
from checker.prover.polynomials import solve_for
from checker.trusted.statements.settings import Setting
from checker.trusted.terms import INTEGER, Term, conjunction, equal, number, subterms


class TailSource(NamedTuple):
    theorem: SettingTheorem
    position: int  # of its fact
    tail: Tail


class TailBound(NamedTuple):
    """Where the conditions hold, all of `kept` do, but with probability at most the level.

    It has two sources where a bound on each tail is taken at half the level.
    """

    sources: tuple[TailSource, ...]
    level: Term
    kept: tuple[Term, ...]
    pieces: tuple[TailPiece, ...]  # those of `kept` that are inequalities
    in_tail_form: bool  # whether its own level is a formula, which must be compared with ours

    @classmethod
    def of(
        cls, theorem: SettingTheorem, position: int, level: Term, case: Setting
    ) -> TailBound | None:
        tail = as_tail(theorem.facts[position], case)
        if tail is None:
            return None
        if tail.level in theorem.open:
            return cls.of(theorem.at({tail.level: level}), position, level, case)
        kept = tuple(map(tidied, tail.parts))
        pieces = tuple(filter(None, (as_piece(p, case) for p in kept)))
        is_formula = tail.level is not tidied(level, case.random)
        return cls((TailSource(theorem, position, tail),), level, kept, pieces, is_formula)

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(source.theorem.name for source in self.sources))

    @property
    def is_cited(self) -> bool:
        return any(source.theorem.is_cited for source in self.sources)

    @property
    def open(self) -> tuple[Term, ...]:
        return self.sources[0].theorem.open

    @property
    def conditions(self) -> list[Term]:
        own = [p for source in self.sources for p in source.theorem.conditions]
        return own + ([self.sources[0].tail.level <= self.level] if self.in_tail_form else [])

    @property
    def allowance(self) -> Term | None:
        """What it allows, if that is the same on each side."""
        found = {piece.allowance for piece in self.pieces}
        return found.pop() if len(found) == 1 and len(self.pieces) == len(self.kept) else None

    def instances(
        self, parts: Sequence[Term], letters: Sequence[Term], case: Setting
    ) -> Iterator[TailBound]:
        """A threshold of its own is set to the claim's. Other parameters become its letters."""
        theorem, position, _ = self.sources[0]
        solved: dict[Term, Term] = {}
        for piece, part, x in itertools.product(
            self.pieces if self.in_tail_form else (), parts, self.open
        ):
            claimed = solved_for(part, piece.side, case)
            if claimed and case.random.isdisjoint(claimed.allowance.free | piece.allowance.free):
                line = solve_for(equal(piece.allowance, claimed.allowance), x)
                if line and line[0].op == "num" and not any(y in line[1].free for y in self.open):
                    solved.setdefault(x, line[1])
        for chosen in theorem.instances(letters, solved):
            yield from filter(None, [TailBound.of(chosen, position, self.level, case)])

    def at(self, values: dict[Term, Term], case: Setting) -> TailBound:
        theorem, position, _ = self.sources[0]
        return TailBound.of(theorem.at(values), position, self.level, case) or self


def tail_bounds(theorems: Sequence[SettingTheorem], level: Term, case: Setting) -> list[TailBound]:
    """Parameters other than the level are still open."""
    found = (
        TailBound.of(theorem, position, level, case)
        for theorem in theorems
        for position in range(len(theorem.untidy_facts))
    )
    return list(filter(None, found))


def unions(theorems: Sequence[SettingTheorem], level: Term, case: Setting) -> Iterator[TailBound]:
    """Two bounds that allow the same on opposite sides, each at half the level."""
    halves = [
        bound
        for bound in tail_bounds(theorems, level / 2, case)
        if len(bound.kept) == len(bound.pieces) == 1 and not bound.open and not bound.in_tail_form
    ]
    for first, second in itertools.combinations(halves, 2):
        opposite = solved_for(second.kept[0], -first.pieces[0].side, case)
        if opposite and opposite.allowance is first.allowance:
            sources, kept = (*first.sources, *second.sources), (*first.kept, *second.kept)
            yield TailBound(sources, level, kept, (*first.pieces, *second.pieces), False)


def best_parameters(bound: TailBound, cost: Term, floats: Floats) -> dict[Term, Term] | None:
    """Values for its open parameters that meet its conditions, and make the cost about least."""
    allowed, values = conjunction(bound.conditions), dict.fromkeys(bound.open, 1.0)

    def cost_at(x: Term, value: float) -> float:
        point = floats | values | {x: round(value) if x.sort == INTEGER else value}
        found = value_at(cost, point) if value_at(allowed, point) else None
        return math.inf if found is None else float(found)

    least = math.inf
    for x in bound.open * (1 if len(bound.open) == 1 else 3):
        # The grid is in the logarithm, and closes in on its best point.
        middle, step = 0.0, 0.25
        for reach in (160, 8, 8, 8, 8, 8):
            grid = (middle + step * k for k in range(-reach, reach + 1))
            least, middle = min((cost_at(x, 10**power), power) for power in grid)
            step /= 8
        values[x] = round(10**middle) if x.sort == INTEGER else 10**middle
    if least == math.inf:
        return None
    for x, found in list(values.items()):  # a short decimal, where that costs next to nothing
        shortened = (float(f"{found:.{digits}g}") for digits in range(3, 18))
        values[x] = next(
            (v for v in shortened if cost_at(x, v) <= least + 1e-7 * abs(least)), found
        )
    return {x: number(Fraction(Decimal(repr(value)))) for x, value in values.items()}


def size_of(bound: TailBound) -> int:
    return len(list(subterms(*([piece.allowance for piece in bound.pieces] or bound.kept))))
