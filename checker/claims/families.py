"""The examples that serve a claim's setting: its own, and those of its special cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.claims.routes import Route, composed, interpreted, reaches, routes_from
from checker.claims.settings_index import Backed, SettingsIndex
from checker.language.records import Family, Remark, Trial
from checker.prover.tactics import parts_of, together
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.examples import Count, Example
from checker.trusted.statements.settings import Interpretation, Setting
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import HIGHEST_LOSS, LOWEST_LOSS
from checker.trusted.terms import REAL, SortError, Term, substitute, variable, variables
from checker.trusted.witnesses.cells_and_coins import BIAS

_ENDS = (LOWEST_LOSS, HIGHEST_LOSS)


class Candidate(NamedTuple):
    """A family, as an example of the claim's own setting and with the claim's range."""

    family: Backed[Family]
    route: Route
    ends: Interpretation  # values for those of its parameters that the range decides
    example: Example
    instance: Setting
    conditions: tuple[Term, ...]
    trials: tuple[Trial, ...]

    @property
    def title(self) -> str:
        return self.family.record.title

    @property
    def remarks(self) -> list[Remark]:
        return [
            Remark(label, tuple(p if isinstance(p, str) else self.ends.of(p) for p in parts))
            for label, parts in self.family.record.remarks
        ]

    def in_own_terms(self, term: Term) -> Term:
        """A part of the claim, in the parameters of the example."""
        return self.instance.expanded(self.example.interpretation.of(term))

    def theorem(self) -> Theorem:
        """Its obligations, with its conditions as hypotheses."""
        facts = _concluded(self.family.theorem(), [])
        for backed, here in self.route.inclusions:
            facts += _concluded(interpreted(backed.theorem(), here), facts)
        shown = together(facts)
        mentioned = variables(shown.conclusion, *sorted(shown.hypotheses, key=lambda p: p.key))
        values = tuple((x, self.ends.of(x)) for x in mentioned if self.ends.of(x) is not x)
        return kernel.instantiate(shown, values, ()) if values else shown


def _concluded(law: Theorem, facts: list[Theorem]) -> list[Theorem]:
    """What the law concludes. An assumption that is not among the facts stays a hypothesis."""
    if law.conclusion.op != "implies":
        return parts_of(law)
    known = {fact.conclusion: fact for fact in facts}

    def met(p: Term) -> Theorem:
        """Part for part, since an interpretation may leave assumptions nested or repeated."""
        if p.op == "and":
            return kernel.conjoin(tuple(map(met, p.args)))
        return known.get(p) or kernel.assume(p)

    return parts_of(kernel.modus_ponens(law, met(law.conclusion.args[0])))


def _range_values(ours: Sequence[Term], claimed: Sequence[Term]) -> dict[str, Term] | None:
    """Values that make the example's range the claim's: for its own ends, or for the claim's."""
    values: dict[str, Term] = {}
    for pair in zip(ours, claimed, strict=False):
        first, second = map(Interpretation({}, values).of, pair)
        if first is not second:
            x, value = (first, second) if first.op == "var" else (second, first)
            if x.op != "var" or x.sort != REAL or x in value.free or x is BIAS:
                return None
            values = {name: substitute(v, {x: value}) for name, v in values.items()}
            values[x.name] = value
    return values


def _letters_apart(claim: Claim, taken: set[str]) -> dict[str, Term]:
    """The claim's own letters, renamed where the example has a parameter of the same name."""
    known = {*claim.case.parameters, *claim.case.own_variables}
    from_setting = claim.setting.parameters
    in_range = [x for x in variables(*(claim.loss or ())) if x not in from_setting or x in _ENDS]
    letters = [x for x in variables(claim.assertion, *claim.conditions) if x not in known]
    return {
        x.name: variable(f"{x.name}#2", x.sort) if x.name in taken else x
        for x in (*letters, *in_range)
    }


def _facts_in(target: Setting, home: Setting, example: Example) -> Iterator[Term]:
    """Those facts that the target's symbols can state, where both are special cases of one."""
    theirs = {value: x for x, value in reversed(target.symbols)}
    renamed = {x: theirs[value] for x, value in home.symbols if value in theirs}
    lost = {x for x, _ in home.symbols if x not in renamed}
    for fact in map(home.expanded, example.facts):
        if lost.isdisjoint(fact.free):
            yield substitute(fact, renamed)


def _fitted(
    claim: Claim, index: SettingsIndex, backed: Backed[Family], route: Route
) -> Candidate | None:
    family, home = backed.record, index.setting(backed.record.setting)
    conditions = list(family.conditions)
    for inclusion, here in route.inclusions:
        conditions += map(here.of, inclusion.record.conditions)
    mentioned = (*route.interpretation.free, *variables(*conditions, *family.example.facts))
    own = _letters_apart(claim, {x.name for x in mentioned})
    sets, meanings = route.interpretation
    shared = {x.name: meanings[x.name] for x in claim.setting.parameters}
    apart = Interpretation(sets, {**shared, **own})
    ends = [route.interpretation.of(x) for x in _ENDS]
    values = _range_values(ends, [apart.of(end) for end in claim.loss or ()])
    if values is None:
        return None
    to_range = Interpretation({}, values)
    of, (_, facts, count, worst_case) = to_range.of, family.example
    ours = Example(
        composed(family.example.interpretation, to_range),
        tuple(map(of, facts)),
        count and Count(*map(of, count)),
        None if worst_case is None else tuple(map(of, worst_case)),
    )
    interpretation = composed(apart, to_range)
    there, special = home.under(ours.interpretation), claim.case.under(interpretation)
    if there.draws != special.draws:
        return None
    example = ours._replace(
        interpretation=interpretation,
        worst_case=ours.worst_case if there.supremum == special.supremum else None,
    )
    instance = example.instance_of(claim.case)
    example = example._replace(facts=tuple(_facts_in(instance, ours.instance_of(home), ours)))
    trials = tuple(
        trial._replace(values=tuple(map(of, trial.values)))
        for trial in family.trials
        if trial.parameter.name not in values
    )
    return Candidate(backed, route, to_range, example, instance, tuple(map(of, conditions)), trials)


def _routes_to(
    index: SettingsIndex, keys: list[str], *, of_algorithms: bool
) -> list[tuple[Backed[Family], Route]]:
    """Each example with a route to one of the keys, the nearest first."""
    memory = ("examples", of_algorithms, *keys)
    if memory not in index.memory:
        found = []
        homes = [key for key in index.offers if reaches(index, key, keys)]
        homes = [key for key in homes if of_algorithms or not index.is_of_algorithm(key)]
        for backed in (backed for key in homes for backed in index.records(Family, key)):
            start = Route(backed.record.setting, backed.record.example.interpretation)
            routes = () if backed.is_cited else routes_from(index, start, for_examples=True)
            if route := next((route for route in routes if route.key in keys), None):
                found.append((backed, route))
        index.memory[memory] = sorted(found, key=lambda pair: len(pair[1].inclusions))
    routes_found: list[tuple[Backed[Family], Route]] = index.memory[memory]
    return routes_found


def candidates_for(
    claim: Claim, index: SettingsIndex, *, of_algorithms: bool = True
) -> list[Candidate]:
    """An example is not inherited where a nearer one has the same title."""
    found: list[Candidate] = []
    for backed, route in _routes_to(
        index, index.keys_of(claim.setting), of_algorithms=of_algorithms
    ):
        nearer = [c.title for c in found if len(c.route.inclusions) < len(route.inclusions)]
        if backed.record.title not in nearer:
            try:
                found += filter(None, [_fitted(claim, index, backed, route)])
            except (Unconfirmed, SortError):
                continue  # one of its names means something else in this claim
    return found
