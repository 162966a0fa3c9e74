"""The search for a claim's proof or its counterexample, before any advice is added."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from checker.claims import counterexamples
from checker.claims.covers import Cover, Covering
from checker.claims.floats import as_floats
from checker.claims.proofs import ClaimProver
from checker.claims.regions import Place, Region
from checker.claims.tails import Tail, as_tail
from checker.claims.theorems import MEAN_GAP, GapTheorem, Own, gap_theorems
from checker.prover import inequality
from checker.prover.averages import quantified_goals
from checker.prover.counterexamples import point_witnesses
from checker.prover.goal_forms import ascending
from checker.prover.inequality import Settled
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Stuck
from checker.results import Step
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import ALGORITHMS, Claim, ClaimProof, spelled_out
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.statements.symbols import DELTA, RANDOM
from checker.trusted.terms import (
    TRUE,
    Term,
    absolute,
    conjunction,
    conjuncts,
    disjunction,
    subterms,
)
from checker.trusted.witnesses.algorithms import LinearLossWitness, MemoriserWitness, covers_example
from checker.trusted.witnesses.points import PointWitness
from checker.workers import clock

_COVERS = 4  # how many are tried in earnest


class Proved(NamedTuple):
    proof: ClaimProof
    steps: tuple[Step, ...]
    theorems: tuple[str, ...]


class Uncovered(NamedTuple):
    """A confirmed point at which every library theorem allows more than the claim does."""

    witness: PointWitness


Outcome = Proved | Uncovered | MemoriserWitness | LinearLossWitness


class Inquiry:
    def __init__(self, claim: Claim, own: Own, certify: bool = False) -> None:
        self.claim, self.own, self._certify = claim, own, certify
        self.region = Region(claim)
        self.parts = conjuncts(claim.assertion)
        self.tail = as_tail(claim.assertion)
        self.satisfiable = True

    @cached_property
    def ordered(self) -> tuple[Term, ...]:
        return inequality.in_defined_order(Statement(self.claim.region, TRUE)).assumptions

    def prover(self) -> ClaimProver:
        return ClaimProver(self.claim, self.ordered, self._certify)

    @cached_property
    def places(self) -> list[Place]:
        return self.region.spread()

    @cached_property
    def theorems(self) -> list[GapTheorem]:
        found = gap_theorems(self.claim, self.own)
        prover = self.prover() if self.own else None
        return [t for t in found if prover is None or t.name not in self.own or prover.fits(t)]

    def covering(self, tail: Tail) -> Covering:
        return Covering(self.claim, tail, self.theorems)

    @cached_property
    def gaps(self) -> list[Place]:
        """The sampled places at which the library seems not to give the claim."""
        coverings = [self.covering(tail) for tail in filter(None, map(as_tail, self.parts))]
        return [p for c in coverings if c.is_usable for p in c.gaps(c.everything, self.places)]

    def check_assumptions(self) -> bool:
        """Whether a point meets them. Raises `Settled` if they are undefined, or cannot hold."""
        try:
            self.satisfiable = inequality.is_satisfiable(self.ordered)
        except Settled as found:
            if isinstance(found.evidence, Proof):
                raise Settled(ClaimProof(self.claim, found.evidence)) from None
            raise
        return self.satisfiable

    def decide(self) -> Outcome:
        """Raises `Stuck` if the search gives up."""
        self.check_assumptions()
        if self.claim.algorithm:
            return self._about_an_algorithm(self.claim.algorithm)
        if witness := self.undefined():
            return witness
        if self.tail is None and (witness := counterexamples.find(self.claim, None, self.region)):
            return witness
        stuck, uncovered = Stuck(self.claim.assertion), self._uncovered_mean()
        if not self.gaps:
            try:
                with clock.limit(clock.remaining() * (0.1 if uncovered else 0.8)):
                    return self.prove()
            except Stuck as failure:
                stuck = failure
            except clock.OutOfTime:
                pass
        uncovered = uncovered or self._uncovered(stuck)
        suspects = [self._place(uncovered.witness)] if uncovered else []
        if self.tail and (
            witness := counterexamples.find(
                self.claim, self.tail, self.region, [*suspects, *self.gaps]
            )
        ):
            return witness
        if uncovered is None:
            raise stuck
        return uncovered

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

    def undefined(self) -> MemoriserWitness | None:
        numbers = [
            t
            for t in subterms(self.claim.assertion)
            if t.sort.is_number and not t.loose and t.free.isdisjoint(RANDOM)
        ]
        if conjunction(defined(t) for t in numbers if defined(t) is not TRUE) is not TRUE:
            statement = Statement(
                self.ordered, conjunction(t <= t for t in numbers if defined(t) is not TRUE)
            )
            try:
                quantified_goals.solve(self.prover().numbers, defined(statement.goal), Depth.EASY)
            except Stuck as stuck:
                found = point_witnesses.from_hints(
                    statement, "undefined", stuck.hints
                ) or point_witnesses.by_sampling(statement, "undefined", 100)
                if found and (
                    witness := counterexamples.undefined_at(self.claim, [self._place(found)])
                ):
                    return witness
        if RANDOM.isdisjoint(defined(self.claim.assertion).free):
            return None
        return counterexamples.undefined_at(self.claim, self.places[:3])

    def _uncovered_mean(self) -> Uncovered | None:
        """For `E[...] <= allowance`, where the library bounds that very expectation."""
        sides = None if self.tail else ascending(self.claim.assertion)
        if sides is None or not RANDOM.isdisjoint(sides[1].free):
            return None
        mean, allowance, _ = sides
        options = [
            conjunction([*theorem.conditions, known[1] <= allowance])
            for theorem in self.theorems
            for known in map(ascending, conjuncts(theorem.conclusion))
            if known and spelled_out(known[0]) is spelled_out(mean) and DELTA not in known[1].free
        ]
        if not options:
            return None
        found = point_witnesses.by_sampling(
            Statement(self.ordered, disjunction(options)), "refuted", 200
        )
        return Uncovered(found) if found else None

    def _uncovered(self, stuck: Stuck) -> Uncovered | None:
        covering = self.covering(self.tail._replace(strict=False)) if self.tail else None
        if covering is None or not covering.is_usable:
            return None
        statement = covering.about_numbers(covering.everything)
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
            tail = as_tail(part)
            proofs.append(
                self._prove_tail(prover, tail, only) if tail else prover.means(part, self.theorems)
            )
        goal = prover.statement.goal
        theorem = proofs[0] if len(proofs) == 1 else quantified_goals.solve(proofs, goal)
        proof = prover.finish(theorem)
        used = tuple(step.name for step in prover.steps if step.name not in ("comparison", "qed"))
        return Proved(proof, tuple(prover.steps), used)

    def _prove_tail(self, prover: ClaimProver, tail: Tail, only: Sequence[Cover] | None) -> Theorem:
        covering = self.covering(tail)
        stuck = Stuck(tail.assertion)
        if not covering.is_usable:
            raise stuck
        mean_bound = next(
            (t for t in self.theorems if t.conclusion.args[0] is absolute(MEAN_GAP)), None
        )
        places, recorded = [] if only else list(self.places), len(prover.steps)
        for attempt, cover in enumerate(
            only or itertools.islice(covering.candidates(places), _COVERS), 1
        ):
            try:
                with clock.limit(clock.remaining() / (1 if only or attempt == _COVERS else 2)):
                    return prover.tail(covering, cover, mean_bound)
            except Stuck as failure:
                stuck = failure
                if found := point_witnesses.from_hints(
                    covering.about_numbers(cover), "refuted", failure.hints
                ):
                    places.append(self._place(found))  # so that the next cover holds there too
            except clock.OutOfTime:
                clock.remaining()
            del prover.steps[recorded:]
        raise stuck

    def _about_an_algorithm(self, algorithm: str) -> Outcome:
        statement = Statement(self.ordered, covers_example(self.claim).goal)
        try:
            inequality.establish(statement)
        except Settled as found:
            if not isinstance(found.evidence, PointWitness):
                raise
            return LinearLossWitness(
                self.claim, found.evidence.verdict, found.evidence.point, found.evidence.theorem
            )
        prover = self.prover()
        proof = prover.finish(prover.stability_constant(ALGORITHMS[algorithm]))
        return Proved(proof, tuple(prover.steps), (ALGORITHMS[algorithm],))
