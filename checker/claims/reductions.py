"""From an example's facts to conditions on its parameters under which it breaks a claim.

For a tail, the risks are numbers that the facts tie to a count of heads, and the count lies in one
of the library's likely ranges. For a mean, the same letters stand for the means.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from checker.claims.families import Candidate
from checker.claims.tails import Tail, as_tail
from checker.prover import library_lemmas, polynomials
from checker.prover.averages.quantified_goals import solve
from checker.prover.goal_forms import is_evaluable
from checker.prover.tactics import detach, fresh, linearly, parts_of, propositionally, together
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.examples import COUNT, FIRST, LAST
from checker.trusted.statements.settings import is_average
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import (
    ONE,
    TRUE,
    Term,
    between,
    call,
    conjunction,
    conjuncts,
    equal,
    expectation,
    for_all,
    implies,
    negation,
    range_guard,
    replace,
    substitute,
    subterms,
    variables,
)
from checker.trusted.witnesses import cells_and_coins
from checker.trusted.witnesses.cells_and_coins import CHANCE


class Reduction(NamedTuple):
    conditions: list[Term]  # on the parameters
    corners: list[Term]  # the claim at the ends of what the facts allow. None may hold
    proof: Callable[[], Theorem]  # of all that a witness needs, with hypotheses about numbers
    chance: Term | None = None


def _corners(symbols: Sequence[Term], facts: Sequence[Term], p: Term) -> list[Term] | None:
    """The statement with a bound for each symbol. The count comes last, as the others have it."""
    found = [p]
    for x in sorted(symbols, key=lambda x: x is COUNT):
        sides = [fact.args for fact in facts if fact.op in ("le", "eq") and x in fact.args]
        ends = [b if a is x else a for a, b in sides]
        if any(x in q.free for q in found):
            if not ends:
                return None
            found = list(dict.fromkeys(substitute(q, {x: end}) for q in found for end in ends))
    return found


class _Reducer:
    def __init__(self, claim: Claim, candidate: Candidate) -> None:
        self._case, self._candidate, self._instance = claim.case, candidate, candidate.instance
        self._written = candidate.example.interpretation.of(claim.assertion)
        self.assertion = self._instance.expanded(self._written)
        self._stated = [*map(candidate.example.interpretation.of, claim.conditions)]
        given = (*candidate.conditions, *map(self._instance.expanded, self._stated))
        parts = (part for p in (*given, *cells_and_coins.CONDITIONS) for part in conjuncts(p))
        self._conditions = [p for p in parts if is_evaluable(p)]
        self._facts = list(candidate.example.facts)
        self._symbols = [x for x, _ in self._instance.symbols]

    def _spelled(self, term: Term) -> Term:
        return self._instance.spelled_out(term)

    def _known(self, fact: Term) -> Theorem:
        """One of the example's facts, as its theorem has it."""
        instance, spelled = self._instance, self._spelled(fact)
        whole = instance.surely(spelled) if instance.depends_on_draws(fact) else spelled
        shown = {part.conclusion: part for part in parts_of(self._candidate.theorem())}
        return together(shown[p] for p in conjuncts(whole))

    def _lemma(self, facts: Sequence[Term], goal: Term, meanings: Mapping[Term, Term]) -> Theorem:
        """That the facts give the goal. It is assumed for all numbers, and is proved last."""
        own = {x: fresh("x") for x in self._symbols if x in variables(goal, *facts)}
        law = substitute(implies(conjunction(facts), goal), own)
        for x in reversed(own.values()):
            law = for_all(x, law)
        theorem = kernel.assume(law)
        for x in own:
            theorem = kernel.specialise(theorem, self._spelled(meanings.get(x, x)))
        return theorem

    def _finished(self, denial: Theorem) -> Theorem:
        wanted = negation(self._spelled(self._written))
        if denial.conclusion is not wanted:
            denial = solve([denial], wanted)
        stated = (kernel.assume(self._spelled(p)) for p in self._stated)
        return together([self._candidate.theorem(), *stated, denial])

    def _is_affine(self, term: Term) -> bool:
        random = self._instance.random
        for monomial in polynomials.expand(term):
            varying = [(t, power) for t, power in monomial if not random.isdisjoint(t.free)]
            if varying and (len(varying) > 1 or varying[0][0] not in random or varying[0][1] != 1):
                return False
        return True

    def _in_means(self, p: Term) -> Term | None:
        """With each random symbol standing for its mean, if that says no more than p."""
        means = [t for t in subterms(p) if is_average(t)]
        if any(t.data == PROBABILITY or not self._is_affine(t.args[0]) for t in means):
            return None
        if self._instance.depends_on_draws(p):
            is_plain = (
                not means and p.op in ("le", "ge", "eq") and all(map(self._is_affine, p.args))
            )
            return p if is_plain else None
        return replace(p, {t: t.args[0] for t in means})

    def of_means(self) -> Iterator[Reduction]:
        goal = self._in_means(self.assertion)
        facts = {fact: p for fact in self._facts if (p := self._in_means(fact)) is not None}
        # A mean that is given outright is better than one that bounds give.
        given = {p.args[0] for p in facts.values() if p.op == "eq"}
        facts = {f: p for f, p in facts.items() if p.op == "eq" or given.isdisjoint(p.args)}
        corners = goal and _corners(self._symbols, [*facts.values()], goal)
        if goal is None or not corners:
            return
        means = {x: call(MEAN, x) for x in self._instance.random}

        def proof() -> Theorem:
            needed = [
                (f, p) for f, p in facts.items() if not p.free.isdisjoint({*goal.free, COUNT})
            ]
            lemma = self._lemma([p for _, p in needed], negation(goal), means)
            averaged = (
                solve([self._known(fact)], self._spelled(substitute(p, means)))
                for fact, p in needed
            )
            linear = (
                solve([], self._spelled(equal(t, substitute(t.args[0], means))))
                for t in subterms(self.assertion)
                if is_average(t) and t.args[0] not in means
            )
            denial = propositionally([lemma, *averaged], lemma.conclusion.args[1])
            return self._finished(solve([denial, *linear], negation(self._spelled(self.assertion))))

        yield Reduction(self._conditions, corners, proof)

    def of_tail(self) -> Iterator[Reduction]:
        tail, counted = as_tail(self.assertion, self._instance), self._candidate.example.counted
        if tail and counted and counted.chance is call(CHANCE, FIRST, LAST):
            ranges = library_lemmas.all_in_role("likely_counts")
            yield from filter(None, (self._within(likely, tail) for likely in ranges))

    def _within(self, likely: Theorem, tail: Tail) -> Reduction | None:
        """The claim fails whenever the count is in the range of this lemma."""
        premise, bound = likely.conclusion.args
        (first, last), least = bound.args[0].args, bound.args[1]
        inside, chance = between(first, COUNT, last), tail.probability
        outcome = chance.args[0] if tail.counts_failures else negation(tail.good)
        sure = [fact for fact in self._facts if not any(map(is_average, subterms(fact)))]
        facts, too_likely = [*sure, *conjuncts(inside)], tail.level < least
        corners = _corners(self._symbols, facts, tail.good)
        if corners is None:
            return None

        def proof() -> Theorem:
            instance, likelihood = self._instance, self._spelled(call(PROBABILITY, inside))
            at_draws = [self._at_draws(self._known(fact), fact) for fact in sure]
            implied = self._spelled(implies(inside, outcome))
            each = propositionally([*at_draws, self._lemma(facts, outcome, {})], implied)
            for x, law in reversed(instance.draws):
                guard = range_guard(expectation(x, law, ONE), x)
                each = kernel.generalise(
                    each if guard is TRUE else kernel.discharge(each, guard), x
                )
            whole = self._spelled(chance)
            lifted = solve([each], likelihood <= (whole if tail.counts_failures else 1 - whole))
            parts = [
                lifted,
                self._law_at(first, last),
                detach(likely, kernel.assume(premise)),
                kernel.assume(too_likely),
            ]
            return self._finished(linearly(parts, negation(self._spelled(self.assertion))))

        numeric = [p for p in conjuncts(premise) if is_evaluable(p)]
        return Reduction([*numeric, *self._conditions, too_likely], corners, proof, least)

    def _at_draws(self, theorem: Theorem, fact: Term) -> Theorem:
        for x, law in self._instance.draws if self._instance.depends_on_draws(fact) else ():
            theorem = kernel.specialise(theorem, x)
            if (guard := range_guard(expectation(x, law, ONE), x)) is not TRUE:
                theorem = detach(theorem, kernel.assume(guard))
        return theorem

    def _law_at(self, first: Term, last: Term) -> Theorem:
        obligations = self._candidate.example.obligations(self._case)
        law = next(p for p in obligations if CHANCE in p.free and p.op == "all")
        theorem = next(t for t in parts_of(self._candidate.theorem()) if t.conclusion is law)
        for value in (first, last):
            theorem = kernel.specialise(theorem, value)
            theorem = detach(theorem, kernel.assume(theorem.conclusion.args[0]))
        return theorem


def reductions_of(claim: Claim, candidate: Candidate) -> Iterator[Reduction]:
    reducer = _Reducer(claim, candidate)
    return reducer.of_tail() if PROBABILITY in reducer.assertion.free else reducer.of_means()
