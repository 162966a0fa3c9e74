"""What probably went wrong with a claim, and how to mend it. Each repair is proved first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from checker.claims.floats import value_at
from checker.claims.reader import EXCESS_RISK, names_best_rule
from checker.claims.regions import Place
from checker.claims.search import Inquiry, Proved
from checker.claims.theorems import TailBound, tail_bound, tidy
from checker.prover import polynomials
from checker.prover.counterexamples.descriptions import show_point
from checker.prover.goal_forms import ascending
from checker.prover.inequality import Settled
from checker.prover.scalars.numeric_checks import estimate
from checker.prover.scalars.trial_points import as_term
from checker.prover.tactics import Stuck
from checker.trusted.intervals.rounding import round_up
from checker.trusted.statements.claims import Claim, Stability, depends_on_sample
from checker.trusted.statements.symbols import (
    BETA,
    DELTA,
    GAP,
    MEAN,
    RANDOM,
    RISK,
    TRAINING_RISK,
    M,
    N,
)
from checker.trusted.terms import (
    ONE,
    ZERO,
    Term,
    absolute,
    apply,
    call,
    conjunction,
    conjuncts,
    log,
    number,
    replace,
    show,
    substitute,
    subterms,
    variables,
)
from checker.trusted.witnesses.algorithms import ATTAINED
from checker.workers import clock

_REGIONS = [
    *(DELTA <= Fraction(q) for q in ("1/2", "1/5", "1/10", "1/20", "1/100", "1/1000")),
    *(N >= k for k in (2, 4, 10, 100, 1000, 10**4)),
    *(DELTA >= Fraction(q) for q in ("1e-12", "1e-6", "1/1000", "1/100", "1/20")),
    M <= 1,
    BETA <= 1 / N,
    apply("eq", BETA, 0),
]


class Advice(NamedTuple):
    diagnosis: list[str]
    repairs: list[str]


class Adviser:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.claim = inquiry, inquiry.claim
        self.advice = Advice([], [])
        pieces = inquiry.tail.pieces if inquiry.tail else None
        self.two_sided = bool(pieces) and len({piece.upper for piece in pieces or ()}) == 2
        allowances = {piece.allowance for piece in pieces or ()}
        plain = len(allowances) == 1 and RANDOM.isdisjoint(next(iter(allowances)).free)
        self.allowance = next(iter(allowances)) if plain else None
        self.side = (
            absolute(GAP) if self.two_sided else GAP if not pieces or pieces[0].upper else -GAP
        )

    def _seems_true(self, claim: Claim) -> Inquiry | None:
        inquiry = Inquiry(claim, self.inquiry.own)
        if (
            set(inquiry.region.unknowns) == set(self.inquiry.region.unknowns)
            and claim.region == self.claim.region
        ):
            inquiry.places = self.inquiry.places
        return inquiry if inquiry.places and not inquiry.gaps else None

    def _is_proved(self, claim: Claim) -> bool:
        with suppress(Stuck, Settled, clock.OutOfTime), clock.limit(clock.remaining() / 2):
            if claim.algorithm:
                return isinstance(Inquiry(claim, {}).decide(), Proved)
            inquiry = self._seems_true(claim)
            return inquiry is not None and not inquiry.prove().proof.proof.is_conditional
        clock.remaining()
        return False

    def _offer(self, words: str, formula: Term) -> bool:
        proved = self._is_proved(self.claim._replace(formula=formula))
        if proved:
            self.advice.repairs.append(f"{words}: {show(formula)}")
        return proved

    def advise(self) -> Advice:
        """As much as there is time for."""
        with suppress(clock.OutOfTime):
            if self.claim.algorithm:
                self._for_an_algorithm(self.claim.algorithm)
            else:
                self._name_the_slip()
                if not self.advice.repairs:
                    self._nearest_theorem()
                self._region()
                self._factor()
        return self.advice

    def _for_an_algorithm(self, algorithm: str) -> None:
        claimed = self.claim.formula.args[1]
        self._offer("the library's constant, which is attained", BETA <= ATTAINED[algorithm])
        if not self._offer("it is proved with a factor 2", BETA <= 2 * claimed):
            return
        if algorithm == "strongly-convex":
            self.advice.diagnosis.append(
                "a factor 2 is lost: the penalty lam*|w|^2 "
                "has mu = 2*lam, but lam*|w|^2/2 has mu = lam"
            )
        self.advice.diagnosis.append(
            "it may be a constant for removing a point; this verdict is about replacing one"
        )

    def _with_more_room(self, extra: Term) -> Term | None:
        """The formula with `extra` added to what it allows."""
        tail = self.inquiry.tail
        event = tail.probability.args[0] if tail else self.claim.formula
        sides = ascending(event)
        if tail is None or sides is None or event.op == "not":
            return None
        room = sides[0] if tail.counts_failures else sides[1]
        widened = room + extra if depends_on_sample(room) else extra + room
        return replace(
            self.claim.formula,
            {event: apply(event.op, *(widened if s is room else s for s in event.args))},
        )

    def _name_the_slip(self) -> None:
        claim, say = self.claim, self.advice.diagnosis.append
        formula, bare = claim.formula, depends_on_sample(claim.formula)
        if any(map(names_best_rule, variables(formula))) or (
            RISK in formula.free and formula.free.isdisjoint({TRAINING_RISK, GAP})
        ):
            say(EXCESS_RISK)
        if (
            bare
            and self.allowance
            and BETA in self.allowance.free
            and self.allowance.free.isdisjoint({N, DELTA})
        ):
            say(
                "beta alone bounds the gap on average; a bound that holds "
                "with high probability needs a term for the fluctuation too"
            )
            self._nearest_theorem()
            self._offer(
                "in expectation it is proved",
                replace(self.side, {GAP: call(MEAN, GAP)}) <= self.allowance,
            )
            return
        if (
            bare
            and DELTA not in formula.free
            and not any(DELTA in p.free for p in claim.assumptions)
        ):
            say("the bound does not grow as delta falls, so it cannot hold at every confidence")
        slips = list(self._slips())
        for diagnosis, words, mended in slips:
            if mended is not formula and self._offer(words, mended):
                say(diagnosis)
                return
        if claim.loss != (ZERO, ONE):
            unit = claim._replace(formula=substitute(formula, {M: ONE}), loss=(ZERO, ONE))
            if self._seems_true(unit):
                lo, hi = claim.loss
                say(
                    "the range of the loss is lost: the bound suits a loss in [0, "
                    f"1], but the range here is {show(tidy(hi - lo, claim))}"
                )

    def _slips(self) -> Iterator[tuple[str, str, Term]]:
        formula, remove = self.claim.formula, self.claim.stability == Stability.REMOVE
        if self.two_sided:
            logs = {
                t: log(2 / DELTA) for t in subterms(formula) if t in (log(1 / DELTA), -log(DELTA))
            }
            tail = self.inquiry.tail
            doubled = logs or (
                {tail.level: 2 * tail.level} if tail and not depends_on_sample(formula) else {}
            )
            yield (
                "two tails need twice the probability of one: log(2/delta), not log(1/delta)",
                "with half of delta for each tail it is proved",
                replace(formula, doubled),
            )
        if remove:
            diagnosis = (
                "this is a bound for replace-one stability; "
                "remove-one stability beta gives only replace-one stability 2*beta"
            )
            yield (
                diagnosis,
                "with 2*beta for beta it is proved",
                substitute(formula, {BETA: 2 * BETA}),
            )
        widened = self._with_more_room(2 * BETA if remove else BETA)
        if widened and not self._has_expectation_term():
            diagnosis = (
                "beta has been dropped: the gap concentrates around its mean, "
                "which can be as large as beta, not around 0"
            )
            yield diagnosis, "with the expectation term put back it is proved", widened

    def _has_expectation_term(self) -> bool:
        """Whether beta stands as a term of its own in what the claim allows."""
        terms = polynomials.expand(self.allowance) if self.allowance else {}
        return terms.get(((BETA, 1),), 0) >= 1

    def _bounds(self) -> list[TailBound]:
        found = filter(None, map(tail_bound, self.inquiry.theorems))
        wanted = (self.side is not -GAP, self.side is not GAP)
        return [
            b for b in found if (b.above, b.below) == wanted and b.centre is ZERO and not b.is_cited
        ]

    def _nearest_theorem(self) -> None:
        if self.inquiry.tail is None:
            for theorem in self.inquiry.theorems:
                parts = (p for p in conjuncts(theorem.conclusion) if DELTA not in p.free)
                shared = (
                    p
                    for p in parts
                    if any(t.op == "app" and t in subterms(self.claim.formula) for t in subterms(p))
                )
                if any(
                    self._offer(f"the library's {theorem.name}", tidy(p, self.claim))
                    for p in shared
                ):
                    return
            return
        bounds = self._bounds()

        def distance(bound: TailBound) -> tuple[int, int]:
            own = set(subterms(tidy(bound.allowance, self.claim)))
            return -len(own & set(subterms(self.claim.formula))), len(own)

        for bound in sorted(bounds, key=distance)[:1]:
            self._offer(
                f"the nearest library theorem is {bound.name}",
                self.side <= tidy(bound.allowance, self.claim),
            )

    def _region(self) -> None:
        """The first usual restriction that leaves out every place where the library fails."""
        gaps, places = self.inquiry.gaps, self.inquiry.places
        pairs = [conjunction([size, level]) for size in _REGIONS[7:10] for level in _REGIONS[2:5:2]]
        tried = 0
        for extra in (*_REGIONS, *pairs) if gaps else ():
            keeps_some = any(value_at(extra, place.floats) for place in places)
            if (
                keeps_some
                and not any(value_at(extra, place.floats) for place in gaps)
                and tried < 3
            ):
                tried += 1
                if self._is_proved(
                    self.claim._replace(assumptions=(*self.claim.assumptions, extra))
                ):
                    self.advice.repairs.append(f"as it stands, it is proved where {show(extra)}")
                    return

    def best_at(self, place: Place) -> tuple[Fraction, str] | None:
        """The least that a library theorem allows at the place, and which theorem."""
        covering = self.inquiry.covering(self.inquiry.tail) if self.inquiry.tail else None
        options = [
            (
                estimate(self.claim.loss[1] - self.claim.loss[0], place.exact),
                "the range of the loss",
            )
        ]
        for bound in covering.bounds if covering else ():
            if (
                covering
                and bound.centre is ZERO
                and value_at(covering.conditions(bound), place.floats)
            ):
                options.append((estimate(bound.allowance, place.exact), bound.name))
        return min(((value, name) for value, name in options if value is not None), default=None)

    def _factor(self) -> None:
        if self.allowance is None or not depends_on_sample(self.claim.formula):
            return
        ratios = []
        for place in self.inquiry.gaps[:60]:
            best, claimed = self.best_at(place), estimate(self.allowance, place.exact)
            if best and (not claimed or claimed <= 0 or best[0] > 50 * claimed):
                return
            ratios += [best[0] / claimed] if best and claimed else []
        worst = max(ratios, default=None)
        for digits, spare in ((3, Fraction(9999, 10000)), (2, Fraction(21, 20))) if worst else ():
            factor = number(Fraction(Decimal(round_up((worst or 1) * spare, digits))))
            if self._offer(
                f"the smallest factor found to mend it is {show(factor)}",
                self.side <= factor * self.allowance,
            ):
                return

    def looseness(self) -> list[str]:
        """For a proved claim: how much tighter the library is, at an example."""
        place = self.inquiry.region.example()
        if place is None or self.allowance is None:
            return []
        best, claimed = self.best_at(place), estimate(self.allowance, place.exact)
        if best is None or claimed is None or claimed <= best[0] * Fraction(101, 100):
            return []
        values = ", ".join(
            f"{x} = {v}"
            for x, v in show_point({x: as_term(v) for x, v in place.exact.items()}).items()
        )
        return [
            f"it is looser than the library's best: at {values} it allows about "
            f"{round_up(claimed, 3)}, where {best[1]} gives about {round_up(best[0], 3)}"
        ]
