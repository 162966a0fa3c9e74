"""Carrying pointwise facts through E and sum, and reducing a goal about them to a pointwise one."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from checker.prover import library_lemmas, polynomials
from checker.prover.averages.normal_form import RANGES, Normaliser, domain, is_average, rank
from checker.prover.goal_forms import ascending, is_numeric_comparison, one_sided, outer_terms
from checker.prover.polynomials import Polynomial
from checker.prover.tactics import Facts, Stuck, detach, fresh, instance, parts_of, together, truth
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.kernel.averaging import term_count
from checker.trusted.terms import (
    ONE,
    TRUE,
    ZERO,
    Lambda,
    Term,
    apply,
    body_at,
    implies,
    is_indicator,
    range_guard,
    variable,
    variables,
)

_EXTREMES = ("abs", "min", "max")
_MAX_COMPARED = 8
Solve = Callable[[Facts, Term], Theorem]  # further facts, and a goal


def _named_sides(p: Term) -> tuple[Term, dict[Term, Term]]:
    """The comparison with a variable for each side, or for each part of an abs, min or max."""
    names: dict[Term, Term] = {}

    def named(term: Term) -> Term:
        names[x := variable(f"x{len(names)}")] = term
        return x

    sides = [apply(s.op, *map(named, s.args)) if s.op in _EXTREMES else named(s) for s in p.args]
    return apply(p.op, *sides), names


def _liftable(fact: Theorem) -> Iterator[Theorem]:
    """What the fact says, as equations and weak inequalities."""
    p = fact.conclusion
    if not is_numeric_comparison(p) or p.op == "ne":
        return
    shape, names = _named_sides(p)
    for weak in [shape] if p.op == "eq" else [q.args[0] <= q.args[1] for q in one_sided(shape)]:
        if weak is shape:
            yield fact
        else:
            law = kernel.instantiate(truth(implies(shape, weak)), tuple(names.items()), ())
            yield kernel.modus_ponens(law, fact)


def _averaged(fact: Theorem) -> Theorem:
    """Innermost first, and a variable before any that its range mentions."""
    guards = sorted(fact.hypotheses, key=lambda guard: guard.key)
    open_ = [x for x in variables(fact.conclusion, *guards) if x in RANGES]
    if not open_:
        return fact
    needed = {y for x in open_ for limit in RANGES[x].args[:-1] for y in limit.free}
    x = max(open_, key=lambda x: (x not in needed, rank(RANGES[x])))
    return _averaged(kernel.lift(fact, x, RANGES[x]))


def lifted(fact: Theorem) -> Iterator[Theorem]:
    """A fact about typical variables, averaged over each of them."""
    for part in parts_of(fact):
        for comparison in _liftable(part):
            with suppress(RuleError):
                yield _averaged(comparison)


def _averages(*sums: Polynomial) -> list[Term]:
    atoms = (t for p in sums for monomial, _ in polynomials.in_order(p) for t, _ in monomial)
    return list(dict.fromkeys(filter(is_average, atoms)))


def opened(polynomial: Polynomial, binder: Term, x: Term) -> tuple[Term, Term]:
    """The polynomial as the average of a term in x, plus a rest."""
    inside, rest = [], []
    for monomial, c in polynomials.in_order(polynomial):
        here = [(t, k) for t, k in monomial if is_average(t) and domain(t) == domain(binder)]
        if len(here) == 1 and here[0][1] == 1:
            weight = polynomials.monomial_term(tuple(f for f in monomial if f != here[0]), c)
            body = body_at(here[0][0], x)
            inside.append(body if weight is ONE else weight * body)
        else:
            rest.append(polynomials.monomial_term(monomial, c))
    return polynomials.total(inside), polynomials.total(rest)


class GoalLifter:
    """Proves `polynomial <= 0` at a single point, and averages that."""

    def __init__(self, normaliser: Normaliser, solve: Solve, apart: tuple[Term, ...]) -> None:
        self._normaliser, self._solve, self._apart = normaliser, solve, apart
        self._tried: set[Term] = set()

    def nonpositive(self, polynomial: Polynomial) -> Theorem | None:
        key = polynomials.to_term(polynomial)
        if key in self._tried:
            return None
        self._tried.add(key)
        ranges = {domain(t): t for t in sorted(_averages(polynomial), key=rank)}
        for binder in list(ranges.values())[:2]:
            x = fresh("Szj"[rank(binder)], binder.data)
            inside, rest = opened(polynomial, binder, x)
            if inside is ZERO:
                continue
            for i in self._apart if binder.op == "sum" else ():
                with suppress(Stuck):
                    return self._one_term_apart(binder, Lambda((x,), inside), -rest, i)
            guard = range_guard(binder, x)
            scaled = (
                term_count(binder) * inside if binder.op == "sum" and rest is not ZERO else inside
            )
            with suppress(Stuck):
                return kernel.lift(
                    self._solve([kernel.assume(guard)] * (guard is not TRUE), scaled <= -rest),
                    x,
                    binder,
                )
        return None

    def _one_term_apart(self, binder: Term, f: Lambda, bound: Term, i: Term) -> Theorem:
        lemma = library_lemmas.in_role("bound_with_one_term_apart")
        if lemma is None:
            raise Stuck(binder)
        law = instance(lemma, f=f, lo=binder.args[0], hi=binder.args[1], i=i, bound=bound)
        return detach(law, together(self._solve([], p) for p in law.conclusion.args[0].args))

    def lemmas(self, goal: Term, facts: Facts, *, direct: bool) -> Iterator[list[Theorem]]:
        """Batches of facts that may settle the goal, the likeliest first."""
        parts = list(filter(None, map(ascending, one_sided(goal))))
        excesses = [self._normaliser.polynomial(small - large) for small, large, _ in parts]
        if not _averages(*excesses):
            return
        known = [
            self._excess(part) for f in facts for part in one_sided(f.conclusion) if ascending(part)
        ]
        known = [excess for excess in known if _averages(excess)]
        options = []
        for (small, large, _), excess in zip(parts, excesses, strict=True):
            # A square may be easier to see before linearity has multiplied it out.
            squared_mean = any(k > 1 and is_average(t) for monomial in excess for t, k in monomial)
            written = [polynomials.expand(small - large, cancel=False)] if squared_mean else []
            options.append([*written, *_remainders(excess, known)])
        yield from self._first_of_each(
            [r for r in rests if not _loose_ends(r)] for rests in options
        )
        if not direct:
            yield from self._about_each(goal, excesses, known)
        yield from self._first_of_each(filter(_loose_ends, rests) for rests in options)

    def _first_of_each(self, options: Iterable[Iterable[Polynomial]]) -> Iterator[list[Theorem]]:
        for rests in options:
            if found := next(filter(None, map(self.nonpositive, rests)), None):
                yield [found]

    def _about_each(
        self, goal: Term, excesses: list[Polynomial], known: list[Polynomial]
    ) -> Iterator[list[Theorem]]:
        """Facts about one average or two, for the scalar prover to put together."""
        wanted = _averages(
            *(self._normaliser.polynomial(t) for t in outer_terms(goal) if is_average(t))
        )
        atoms = list(dict.fromkeys([*wanted, *_averages(*known)]))[:_MAX_COMPARED]
        for batch in _comparisons(atoms, wanted):
            if found_all := [fact for excess in batch if (fact := self.nonpositive(excess))]:
                yield found_all
        yield [variance for excess in excesses for variance in _variances(excess)]

    def _excess(self, p: Term) -> Polynomial:
        small, large, _ = ascending(p) or (ZERO, ZERO, False)
        return self._normaliser.polynomial(small - large)


def _loose_ends(polynomial: Polynomial) -> bool:
    """A probability against a bare number seldom compares at each point; two of them often do."""
    bare = any(not any(is_average(t) for t, _ in monomial) for monomial in polynomial)
    return bare and any(is_indicator(t.args[-1]) for t in _averages(polynomial))


def _kinds(polynomial: Polynomial) -> set[tuple[object, ...]]:
    """Probabilities are compared with probabilities, and other averages with other averages."""
    return {(is_indicator(t.args[-1]), *domain(t)) for t in _averages(polynomial)}


def _remainders(excess: Polynomial, known: list[Polynomial]) -> Iterator[Polynomial]:
    """What is left to show once a multiple of a known `... <= 0` has been taken away."""
    yield excess
    seen = 0
    for fact in known:
        for (monomial, c), (other, d) in itertools.product(
            polynomials.in_order(excess), polynomials.in_order(fact)
        ):
            ratio = polynomials.merged([*monomial, *((t, -k) for t, k in other)])
            shared = other and all(k > 0 and not is_average(t) for t, k in ratio)
            if (shared or not (monomial or other)) and c / d > 0 and seen < 6:
                seen += 1
                yield polynomials.plus(excess, polynomials.times({ratio: c / d}, fact), -1)
    related = [fact for fact in known if _kinds(fact) & _kinds(excess)]
    for count in dict.fromkeys((1, 2, len(related))):
        for chosen in itertools.islice(itertools.combinations(related, count), 6):
            rest = excess
            for fact in chosen:
                rest = polynomials.plus(rest, fact, -1)
            yield rest


def _comparisons(atoms: list[Term], wanted: list[Term]) -> Iterator[list[Polynomial]]:
    """The signs of averages, that probabilities are at most 1, and the order between averages."""
    single = [polynomials.plus({}, polynomials.atom(t), -1) for t in atoms]
    one = polynomials.constant(1)
    yield single + [
        polynomials.plus(polynomials.atom(t), one, -1)
        for t in atoms
        if t.op == "E" and is_indicator(t.args[-1])
    ]
    pairs = [
        (a, b)
        for a, b in itertools.permutations(atoms, 2)
        if domain(a) == domain(b) and {a, b} & set(wanted)
    ]
    yield [
        polynomials.plus(polynomials.atom(a), polynomials.atom(b), -1)
        for a, b in pairs[:_MAX_COMPARED]
    ]


def _variances(excess: Polynomial) -> Iterator[Theorem]:
    """A squared mean suggests that a variance is not negative."""
    for mean in dict.fromkeys(
        t for monomial in excess for t, k in monomial if t.op == "E" and k == 2
    ):
        x = fresh("z", mean.data)
        yield kernel.lift(
            instance(truth(variable("x") ** 2 >= 0), x=body_at(mean, x) - mean), x, mean
        )
