"""The theorems of a claim's setting and of those that it is a case of, in the claim's symbols."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from checker.claims.routes import Route, composed, identity, routes_from
from checker.claims.settings_index import Backed, SettingsIndex
from checker.claims.tidying import tidied
from checker.language.laws import SymbolFolder, parameter
from checker.language.records import Law
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.settings import Interpretation, Setting, is_average, is_scalar
from checker.trusted.statements.symbols import HIGHEST_LOSS, LOWEST_LOSS
from checker.trusted.terms import Term, conjuncts, substitute, subterms

_INSTANCES = 4  # of one theorem with parameters of its own


class SettingTheorem(NamedTuple):
    """A law, brought along a route. Those of its parameters that have no value yet are `open`."""

    law: Backed[Law]
    route: Route
    open: tuple[Term, ...]
    values: tuple[tuple[Term, Term], ...]
    conditions: tuple[Term, ...]
    untidy_facts: tuple[Term, ...]
    random: frozenset[Term]

    @property
    def name(self) -> str:
        return self.law.record.name

    @property
    def is_cited(self) -> bool:
        return self.law.is_cited or any(backed.is_cited for backed, _ in self.route.inclusions)

    @property
    def facts(self) -> list[Term]:
        return [tidied(fact, self.random) for fact in self.untidy_facts]

    def at(self, values: Mapping[Term, Term]) -> SettingTheorem:
        return self._replace(
            open=tuple(x for x in self.open if x not in values),
            values=(*((x, substitute(v, values)) for x, v in self.values), *values.items()),
            conditions=tuple(substitute(p, values) for p in self.conditions),
            untidy_facts=tuple(substitute(p, values) for p in self.untidy_facts),
        )

    def interpretation(self, case: Setting) -> Interpretation:
        chosen = dict(self.values)
        own = {x.name: case.spelled_out(chosen[parameter(x)]) for x in self.law.record.parameters}
        sets, meanings = self.route.interpretation
        return Interpretation(sets, {**meanings, **own})

    def instances(
        self, letters: Sequence[Term], solved: Mapping[Term, Term] | None = None
    ) -> Iterator[SettingTheorem]:
        """With each parameter solved for, or else a letter of the claim: that of its name first."""
        choices = []
        for x in self.open:
            fitting = [y for y in letters if x.sort.accepts(y.sort)]
            named = [y for y in fitting if parameter(y).name == x.name]
            known = [solved[x]] if solved and x in solved and x.sort.accepts(solved[x].sort) else []
            choices.append(known or named or fitting)
        for values in itertools.islice(itertools.product(*choices), _INSTANCES):
            yield self.at(dict(zip(self.open, values, strict=True))) if values else self


def averages_in(*terms: Term) -> list[Term]:
    """Each Pr(...) and E[...], after those inside it."""
    return [t for t in subterms(*terms) if is_average(t)]


def canonical(term: Term, case: Setting) -> Term:
    """With abbreviations written out, and with a symbol wherever one fits, as Rad for E[Radhat]."""
    expanded = case.expanded(term)
    is_plain = not any(value.op == "E" for x, value in case.symbols if x not in case.random)
    return expanded if is_plain else SymbolFolder(case).folded(case.spelled_out(term)) or expanded


def assumed_of_symbols(claim: Claim) -> list[Term]:
    """What the setting's hypotheses and the claim's assumptions say of its fixed symbols."""
    case = claim.case
    stated = (*case.hypotheses, *map(case.spelled_out, claim.assumptions))
    parts = (part for p in stated for part in conjuncts(p))
    found = map(SymbolFolder(case).folded, (p for p in parts if p.op != "all" and not is_scalar(p)))
    return [p for p in found if p and not averages_in(p)]


class _Translation:
    """From the symbols of the setting at the end of a route to those of the claim."""

    def __init__(self, there: Setting, route: Route, case: Setting) -> None:
        self._there, self._case = there, case
        folder, of = SymbolFolder(case), route.interpretation.of
        meanings: dict[Term, Term | None] = {}
        for x in there.parameters:
            if isinstance(x, Term) and x.sort.is_number:
                meanings[x] = folder.folded(of(x))
        for x, value in there.symbols:
            meanings[x] = folder.folded(of(value))
        if there.supremum:
            x, statement = there.supremum
            here = case.supremum
            same = here is not None and substitute(of(statement), {x: here[0]}) is here[1]
            meanings[x] = here[0] if here and same else None
        self._same_draws = tuple((of(x), of(law)) for x, law in there.draws) == case.draws
        self._lost = {x for x, meaning in meanings.items() if meaning is None}
        self._values = {x: meaning for x, meaning in meanings.items() if meaning is not None}

    def of(self, term: Term) -> Term | None:
        if not self._lost.isdisjoint(term.free) or not (self._same_draws or is_scalar(term)):
            return None
        found = substitute(term, self._values)
        # What is stated for every draw is of use only as a fact about the draws at hand.
        is_alike = self._there.depends_on_draws(term) == self._case.depends_on_draws(found)
        return found if is_alike else None


def _along(index: SettingsIndex, route: Route, case: Setting) -> Iterator[SettingTheorem]:
    laws = list(index.records(Law, route.key))
    if not laws:
        return
    translation, folder = _Translation(index.setting(route.key), route, case), SymbolFolder(case)
    on_the_way = [
        folder.folded(here.of(index.setting(backed.record.setting).spelled_out(p)))
        for backed, here in route.inclusions
        for p in backed.record.conditions
    ]
    for backed in laws:
        law = backed.record
        conditions = [*on_the_way, *map(translation.of, law.conditions)]
        facts = tuple(filter(None, map(translation.of, law.facts)))
        if facts and all(conditions) and (backed.is_own or not law.needs):
            parameters = tuple(map(parameter, law.parameters))
            known = tuple(filter(None, conditions))
            yield SettingTheorem(backed, route, parameters, (), known, facts, case.random)


def theorems_for(claim: Claim, index: SettingsIndex) -> list[SettingTheorem]:
    """A user's own come first, and the rest in the order of the library."""
    key = ("theorems", claim.setting, claim.loss)
    if key not in index.memory:
        ends = dict(zip((LOWEST_LOSS.name, HIGHEST_LOSS.name), claim.loss or (), strict=False))
        start = composed(identity(claim.setting), Interpretation({}, ends))
        found = {
            (theorem.name, theorem.law.is_own, theorem.untidy_facts): theorem
            for first in index.keys_of(claim.setting)
            for route in routes_from(index, Route(first, start), for_examples=False)
            for theorem in _along(index, route, claim.case)
        }
        index.memory[key] = sorted(found.values(), key=lambda theorem: not theorem.law.is_own)
    theorems: list[SettingTheorem] = index.memory[key]
    return theorems
