"""The ways from a setting to those that it is a case of: by extending them, or by an inclusion.

Theorems come back along such a route, and examples go forward along it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from checker.claims.settings_index import Backed, SettingsIndex
from checker.language.records import Inclusion
from checker.prover.tactics import instance, over_set
from checker.trusted.kernel import Theorem
from checker.trusted.statements.settings import Interpretation, Setting
from checker.trusted.terms import Function, Lambda, Term, call, variable
from checker.trusted.terms.substitution import retype_sort

_LONGEST = 6  # inclusions in a row


def identity(setting: Setting) -> Interpretation:
    """Each parameter stands for itself."""
    meanings: dict[str, Term | Lambda] = {}
    for x in setting.parameters:
        if isinstance(x, Function):
            parameters = tuple(variable(f"x#{k}", sort) for k, sort in enumerate(x.domain))
            meanings[x.name] = Lambda(parameters, call(x, *parameters))
        else:
            meanings[x.name] = x
    return Interpretation({}, meanings)


def composed(first: Interpretation, then: Interpretation) -> Interpretation:
    """The first, and then the second. The first gives a meaning to every parameter."""

    def moved(meaning: Term | Lambda) -> Term | Lambda:
        if isinstance(meaning, Term):
            return then.of(meaning)
        return Lambda(tuple(map(then.of, meaning.parameters)), then.of(meaning.body))

    sets = {**then.sets, **{old: retype_sort(new, then.sets) for old, new in first.sets.items()}}
    return Interpretation(sets, {name: moved(m) for name, m in first.meanings.items()})


def interpreted(theorem: Theorem, interpretation: Interpretation) -> Theorem:
    return instance(over_set(theorem, interpretation.sets), **interpretation.meanings)


class Route(NamedTuple):
    """The setting `key`, with its parameters in terms of those of the one where the route began."""

    key: str
    interpretation: Interpretation
    inclusions: tuple[tuple[Backed[Inclusion], Interpretation], ...] = ()  # in the order taken


def routes_from(index: SettingsIndex, start: Route, *, for_examples: bool) -> Iterator[Route]:
    """The shortest first. An inclusion with parameters of its own serves only examples."""
    waiting, seen = [start], set[object]()
    for route in waiting:
        meanings = route.interpretation.meanings
        names = [x.name for x in index.setting(route.key).parameters]
        state = (route.key, *(meanings.get(name) for name in names))
        if state in seen:
            continue
        seen.add(state)
        yield route
        waiting += [route._replace(key=parent) for parent in index.offers[route.key].parents]
        taken = [backed.record.name for backed, _ in route.inclusions]
        for backed in index.records(Inclusion, route.key) if len(taken) < _LONGEST else ():
            inclusion = backed.record
            if inclusion.name not in taken and (for_examples or not inclusion.parameters):
                own = {x.name: x for x in inclusion.parameters}
                here = route.interpretation._replace(meanings={**meanings, **own})
                there = composed(inclusion.interpretation, here)
                waiting.append(Route(inclusion.target, there, (*route.inclusions, (backed, here))))


def reaches(index: SettingsIndex, start: str, keys: Collection[str]) -> bool:
    """Whether there is a route to one of the keys. It is far quicker than finding the route."""
    reached = [start]
    for key in reached:
        reached += [other for other in index.next_to(key) if other not in reached]
    return any(key in keys for key in reached)
