"""The search for a claim's proof or its counterexample, before any advice is added."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from checker.claims import mean_proofs
from checker.claims.counterexamples import Counterexample, Hunt
from checker.claims.covers import Cover, Covering
from checker.claims.floats import as_floats, value_at
from checker.claims.knowledge import Knowledge, Known
from checker.claims.proofs import ClaimProver
from checker.claims.regions import Place, Region
from checker.claims.settings_index import SettingsIndex
from checker.claims.tail_proofs import TailProof
from checker.claims.tails import Tail, as_tail
from checker.claims.theorems import (
    SettingTheorem,
    assumed_of_symbols,
    averages_in,
    canonical,
    theorems_for,
)
from checker.prover import inequality, schedule
from checker.prover.averages import quantified_goals
from checker.prover.counterexamples import point_witnesses
from checker.prover.goal_forms import ascending, is_evaluable
from checker.prover.inequality import Settled
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Stuck, assumed
from checker.results import Step
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim, ClaimProof
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.settings import is_scalar
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.terms import (
    TRUE,
    Term,
    conjunction,
    conjuncts,
    disjunction,
    subterms,
    variables,
)
from checker.trusted.witnesses.points import PointWitness
from checker.workers import clock

_COVERS = 4  # how many are tried in earnest


class Proved(NamedTuple):
    proof: ClaimProof
    steps: tuple[Step, ...]
    theorems: tuple[str, ...]


class Uncovered(NamedTuple):
    """A confirmed point at which every theorem allows more than the claim does."""

    witness: PointWitness


Outcome = Proved | Uncovered | Counterexample


class Inquiry:
    def __init__(self, claim: Claim, index: SettingsIndex, certify: bool = False) -> None:
        self.claim, self.case, self.index, self._certify = claim, claim.case, index, certify
        self.assertion = canonical(claim.assertion, self.case)
        self.parts = conjuncts(self.assertion)
        self.tail = as_tail(self.assertion, self.case)
        self.satisfiable = True
        self._coverings: dict[Tail, Covering] = {}

    def about(self, **changes: Any) -> Inquiry:
        """An inquiry into a changed claim. It has the same places, if they serve."""
        other = Inquiry(replace(self.claim, **changes), self.index, self._certify)
        if other.region.has_places_of(self.region):
            other.places = self.places
        return other

    @cached_property
    def ordered(self) -> tuple[Term, ...]:
        numbers = tuple(filter(is_scalar, self.claim.meaning().facts))
        return inequality.in_defined_order(Statement(numbers, TRUE)).assumptions

    @cached_property
    def _stated(self) -> list[Term]:
        stated = [part for p in self.claim.region for part in conjuncts(canonical(p, self.case))]
        return list(dict.fromkeys((*stated, *assumed_of_symbols(self.claim))))

    @cached_property
    def theorems(self) -> list[SettingTheorem]:
        found = theorems_for(self.claim, self.index)
        if not any(theorem.law.record.needs for theorem in found):
            return found
        prover = ClaimProver(self.claim, self.ordered, Knowledge(self.case, [], []), False)
        return [t for t in found if not t.law.record.needs or prover.fits(t)]

    @cached_property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.case, self.theorems, self._stated)

    @cached_property
    def region(self) -> Region:
        case, known = self.case, self.knowledge.of_fixed_symbols
        assumptions = [p for p in (*self._stated, *known) if is_evaluable(p)]
        fixed = [x for x, _ in case.symbols if x not in case.random and x not in case.abbreviations]
        mentioned = variables(*assumptions, self.assertion)
        numbers = [x for x in case.parameters if isinstance(x, Term) and x.sort.is_number]
        stated = set(variables(*(p for t in self.theorems for p in t.untidy_facts)))
        unknowns = [x for x in mentioned if x in fixed or x not in case.own_variables]
        unknowns += [x for x in (*numbers, *fixed) if x in stated and x not in unknowns]
        letters = [x for x in mentioned if x not in (*case.parameters, *case.own_variables)]
        return Region(assumptions, unknowns, letters)

    def prover(self) -> ClaimProver:
        return ClaimProver(self.claim, self.ordered, self.knowledge, self._certify)

    @cached_property
    def places(self) -> list[Place]:
        return self.region.spread()

    @cached_property
    def hunt(self) -> Hunt:
        return Hunt(self.claim, self.index)

    def covering(self, tail: Tail) -> Covering:
        if tail not in self._coverings:
            self._coverings[tail] = Covering(tail, self.theorems, self.knowledge, self.region)
        return self._coverings[tail]

    def facts_about(self, part: Term) -> list[Known]:
        return list(mean_proofs.facts_about(part, self.theorems, self.region.letters, self.case))

    @cached_property
    def gaps(self) -> list[Place]:
        """The sampled places at which the theorems seem not to give the claim."""
        tails = filter(None, (as_tail(part, self.case) for part in self.parts))
        coverings = [covering for covering in map(self.covering, tails) if covering.is_usable]
        found = [place for c in coverings for place in c.gaps(c.everything, self.places)]
        if self.claim.bounds_supremum and (wanted := self._direct_comparison()):
            found += [place for place in self.places if value_at(wanted, place.floats) is False]
        return found

    def check_assumptions(self) -> bool:
        """Whether a point meets them. Raises `Settled` if they are undefined, or cannot hold."""
        try:
            self.satisfiable = inequality.is_satisfiable(self.ordered)
        except Settled as found:
            if isinstance(found.evidence, Proof):
                raise Settled(ClaimProof(self.claim, found.evidence)) from None
            raise
        if any(map(self.knowledge.quantities, self._stated)) and not self.places:
            self.satisfiable = False
            with suppress(Stuck, clock.OutOfTime), schedule.CONTRADICTION.limit():
                raise Settled(self.prover().absurdity())
        return self.satisfiable

    def decide(self) -> Outcome:
        """Raises `Stuck` if the search gives up."""
        self.check_assumptions()
        if found := self.undefined(self.assertion):
            return found
        if self.tail is None and (found := self.hunt.at_everyday_values()):
            return found
        stuck, uncovered = Stuck(self.claim.assertion), self._uncovered_mean()
        budget = schedule.UNLIKELY_CLAIM if uncovered else schedule.CLAIM_PROOF
        if self.tail is None and not uncovered:
            with suppress(Stuck, clock.OutOfTime), schedule.EASY_CLAIM.limit():
                return self.prove()
        if self.tail is None and (found := self.hunt.anywhere(self._suspects(uncovered))):
            return found
        if not self.gaps:
            try:
                with budget.limit():
                    return self.prove()
            except Stuck as failure:
                stuck = failure
            except clock.OutOfTime:
                stuck.out_of_time = True
        uncovered = uncovered or self._uncovered(stuck)
        if self.tail:
            found = self.hunt.at_everyday_values()
            if found := found or self.hunt.anywhere(self._suspects(uncovered)):
                return found
        if uncovered is None:
            raise stuck
        return uncovered

    def _suspects(self, uncovered: Uncovered | None) -> list[Place]:
        return [*([self._place(uncovered.witness)] if uncovered else []), *self.gaps]

    def _place(self, witness: PointWitness) -> Place:
        point = {
            x: v if isinstance(v, Term) else v.lo
            for x, v in witness.point.items()
            if x in self.region.unknowns
        }
        exact = {
            x: v.data if isinstance(v, Term) and v.op == "num" else v for x, v in point.items()
        }
        return Place(exact, as_floats(exact))

    def undefined(self, *parts: Term) -> Counterexample | None:
        """An example on which one of these parts of the claim has no value."""
        partial = [t for t in subterms(*parts) if t.sort.is_number and not t.loose]
        partial = [t for t in partial if defined(t) is not TRUE]
        numbers = [t for t in partial if not self.knowledge.quantities(t) and is_evaluable(t)]
        if numbers:
            statement = Statement(self.ordered, conjunction(t <= t for t in numbers))
            try:
                quantified_goals.solve(assumed(self.ordered), defined(statement.goal), Depth.EASY)
            except Stuck as stuck:
                point = point_witnesses.from_hints(statement, "undefined", stuck.hints)
                point = point or point_witnesses.by_sampling(statement, "undefined", 100)
                if point and (found := self.hunt.undefined_at([self._place(point)])):
                    return found
        needed = [defined(t) for t in partial if self.knowledge.quantities(defined(t))]
        if not needed:
            return None
        # Evaluating an example on every count is slow, and the symbols' ranges often settle it.
        with suppress(Stuck, clock.OutOfTime), schedule.DEFINED_BY_RANGES.limit():
            self.prover().scalar(conjunction(needed), Depth.EASY)
            return None
        return self.hunt.undefined_at(self.places[:3])

    def _direct_comparison(self) -> Term | None:
        """For `quantity <= allowance`: that some theorem on that very quantity allows no more."""
        sides = None if self.tail else ascending(self.assertion)
        if sides is None or averages_in(sides[1]):
            return None
        options = [
            conjunction([*known.theorem.conditions, bound[1] <= sides[1]])
            for known in self.facts_about(self.assertion)
            if (bound := ascending(known.fact))
            and bound[0] is sides[0]
            and not averages_in(bound[1])
        ]
        return disjunction(options) if options else None

    def _uncovered_mean(self) -> Uncovered | None:
        wanted = self._direct_comparison()
        if wanted is None:
            return None
        statement = Statement(self.region.assumptions, wanted)
        found = point_witnesses.by_sampling(statement, "refuted", 200)
        return Uncovered(found) if found else None

    def _uncovered(self, stuck: Stuck) -> Uncovered | None:
        if self.tail:
            covering = self.covering(self.tail._replace(strict=False))
            statement = covering.about_numbers(covering.everything) if covering.is_usable else None
        else:
            wanted = self._direct_comparison()
            statement = Statement(self.region.assumptions, wanted) if wanted else None
        if statement is None:
            return None
        for place in sorted(self.gaps, key=lambda place: place.is_extreme)[:6]:
            if found := point_witnesses.near(statement, "refuted", place.exact):
                return Uncovered(found)
        found = (
            point_witnesses.from_hints(statement, "refuted", stuck.hints) if stuck.hints else None
        )
        found = found or point_witnesses.by_sampling(statement, "refuted", 200)
        return Uncovered(found) if found else None

    def prove(self, only: Sequence[Cover] | None = None) -> Proved:
        prover = self.prover()
        proofs = []
        for part in self.parts:
            if tail := as_tail(part, self.case):
                proofs.append(self._prove_tail(prover, tail, only))
            elif self.claim.bounds_supremum:
                proofs.append(mean_proofs.prove_supremum(prover, part, self._likeliest(part)))
            else:
                proofs.append(mean_proofs.prove_means(prover, part, self.facts_about(part)))
        goal = prover.statement.goal
        theorem = proofs[0] if len(proofs) == 1 else quantified_goals.solve(proofs, goal)
        proof = prover.finish(theorem)
        return Proved(proof, tuple(prover.steps), tuple(dict.fromkeys(prover.used)))

    def _likeliest(self, assertion: Term) -> list[Known]:
        """The bounds on the supremum that seem to be enough at every place."""

        def seems_enough(known: Known) -> bool:
            wanted = conjunction(
                [*known.theorem.conditions, known.fact.args[1] <= assertion.args[1]]
            )
            return all(value_at(wanted, place.floats) is not False for place in self.places)

        return sorted(self.facts_about(assertion), key=lambda known: not seems_enough(known))

    def _prove_tail(self, prover: ClaimProver, tail: Tail, only: Sequence[Cover] | None) -> Theorem:
        covering = self.covering(tail)
        stuck = Stuck(tail.assertion)
        if not covering.is_usable:
            raise stuck
        places = [] if only else list(self.places)
        recorded, used = len(prover.steps), len(prover.used)
        covers = only or itertools.islice(covering.candidates(places), _COVERS)
        for attempt, cover in enumerate(covers, 1):
            try:
                with (
                    schedule.LAST_COVER if only or attempt == _COVERS else schedule.COVER
                ).limit():
                    return TailProof(prover, covering, cover).theorem()
            except Stuck as failure:
                stuck, statement = failure, covering.about_numbers(cover)
                if found := point_witnesses.from_hints(statement, "refuted", failure.hints):
                    places.append(self._place(found))  # so that the next cover holds there too
            except clock.OutOfTime:
                clock.remaining()
            del prover.steps[recorded:], prover.used[used:]
        raise stuck
