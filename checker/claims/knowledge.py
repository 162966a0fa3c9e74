"""What is known of a setting's symbols without any choice: their ranges, and those of means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.claims.floats import Floats, value_at
from checker.claims.theorems import SettingTheorem, averages_in
from checker.prover.goal_forms import ascending, one_sided
from checker.prover.polynomials import solve_for
from checker.trusted.statements.settings import Setting, is_average
from checker.trusted.terms import Term, conjunction, replace, variable

_SHARES = (0, 0.001, 0.03, 0.2, 0.5, 0.9, 1)
_FEWER_SHARES = (0, 0.01, 0.5, 1)


class Known(NamedTuple):
    """A fact of a theorem that applies wherever the claim does."""

    fact: Term
    theorem: SettingTheorem
    position: int


class Knowledge:
    def __init__(
        self, case: Setting, theorems: Sequence[SettingTheorem], region: Sequence[Term]
    ) -> None:
        self.case, self._symbols = case, {x for x, _ in case.symbols}
        self.facts = [
            Known(fact, theorem, position)
            for theorem in theorems
            if not theorem.open and not theorem.is_cited and {*theorem.conditions} <= {*region}
            for position, fact in enumerate(theorem.facts)
            if not (case.supremum and case.supremum[0] in fact.free)
        ]

    def quantities(self, term: Term) -> set[Term]:
        """The symbols, probabilities and means that stand outside every Pr and E."""
        if term in self._symbols or is_average(term):
            return {term}
        return set[Term]().union(*map(self.quantities, term.args))

    def is_fixed(self, fact: Term) -> bool:
        return self.case.random.isdisjoint(fact.free) and not averages_in(fact)

    @property
    def invariants(self) -> list[Known]:
        """Those that hold whatever is drawn."""
        return [known for known in self.facts if not averages_in(known.fact)]

    @property
    def of_fixed_symbols(self) -> list[Term]:
        return [known.fact for known in self.facts if self.is_fixed(known.fact)]

    def about(self, *terms: Term) -> list[Known]:
        """The facts about the terms' own quantities, which bring in no other random one."""
        wanted = set[Term]().union(*map(self.quantities, terms))
        found = []
        for known in self.facts:
            mentioned = self.quantities(known.fact)
            if mentioned <= wanted or (mentioned & wanted and self.is_fixed(known.fact)):
                found.append(known)
        return found


def mean_names(*terms: Term) -> dict[Term, Term]:
    """A variable for each mean, so that a statement about them is one about numbers."""
    return {t: variable(f"mean#{k}") for k, t in enumerate(averages_in(*terms))}


class Situations:
    """Values for the quantities that a place leaves open, spread over what the facts allow."""

    def __init__(self, unknowns: Sequence[Term], facts: Sequence[Term]) -> None:
        self._unknowns, self._possible = unknowns, conjunction(facts)
        self._limits: dict[tuple[Term, bool], list[Term]] = {}
        for part in (part for fact in facts for part in one_sided(fact)):
            small, large, _ = ascending(part) or (None, None, None)
            for x in (x for x in unknowns if x in part.free):
                line = solve_for(small <= large, x) if small and large else None
                if line and line[0].op == "num":
                    self._limits.setdefault((x, line[0].data > 0), []).append(line[1])

    def at(self, floats: Floats, position: int = 0) -> Iterator[Floats]:
        if position == len(self._unknowns):
            if not position or value_at(self._possible, floats) is not False:
                yield floats
            return
        x = self._unknowns[position]
        lows, highs = (
            [
                v
                for t in self._limits.get((x, is_upper), ())
                if (v := value_at(t, floats)) is not None
            ]
            for is_upper in (False, True)
        )
        if lows and highs:
            shares = _SHARES if len(self._unknowns) == 2 else _FEWER_SHARES
            values = [max(lows) + (min(highs) - max(lows)) * share for share in shares]
        else:
            steps = (0, 0.1, 3, 1000) if lows or highs else (-1000, -0.1, 0, 0.1, 1000)
            values = [max(lows) + s if lows else min(highs, default=0) - s for s in steps]
        for value in values:
            yield from self.at(floats | {x: value}, position + 1)


def with_means_named(terms: Sequence[Term]) -> list[Term]:
    names = mean_names(*terms)
    return [replace(term, names) for term in terms] if names else list(terms)
