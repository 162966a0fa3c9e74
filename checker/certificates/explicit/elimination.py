"""Refuting polynomial constraints, by removing unknowns until a sum of products will do.

z3 says which constraints matter, and whether a move has kept the contradiction.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from checker.certificates.explicit.constraints import (
    ONE,
    Algebra,
    Constraint,
    coefficient,
    degree,
    factors,
    leading,
    unknown,
    unknowns_in,
    weight,
)
from checker.certificates.explicit.inferences import (
    Derived,
    cancelled,
    either_side,
    scaled_division,
    total,
    using,
)
from checker.certificates.explicit.oracle import Oracle
from checker.certificates.explicit.products import combine, multiples, products
from checker.certificates.explicit.trees import NoProof, Tree, lemma, split
from checker.trusted.kernel.explicit.polynomials import Polynomial, constant, negated, plus, times

Constraints: TypeAlias = Sequence[Constraint]
Move: TypeAlias = Callable[[], Tree]
_DEPTH = 40
_CALLS = 600
_LARGEST = 1500  # terms in one polynomial


def _without(constraints: Constraints, *gone: Constraint) -> list[Constraint]:
    return [c for c in constraints if c not in gone]


def _with_unknown(constraints: Constraints, x: int) -> list[Constraint]:
    return [c for c in constraints if degree(c.p, x)]


def _main_unknown(p: Polynomial) -> int:
    """Always the same one, or reducing by p = 0 in one unknown could undo that in another."""
    xs = {x for monomial in p for x in monomial}
    return min(xs, key=lambda x: (degree(leading(p, x)), degree(p, x), x))


def _end(bound: Constraint, x: int) -> Fraction:
    return -bound.p.get((), Fraction(0)) / bound.p[(x,)]


def _bounds(constraints: Constraints, x: int) -> dict[bool, Constraint]:
    """The tightest bounds on x by numbers: the lower under True, and the upper under False."""
    found = [c for c in constraints if c.p.keys() - {()} == {(x,)} and c.relation in (">", ">=")]
    found.sort(key=lambda c: _end(c, x) if c.p[(x,)] > 0 else -_end(c, x))
    return {c.p[(x,)] > 0: c for c in found}


class Elimination:
    def __init__(self, algebra: Algebra, oracle: Oracle) -> None:
        self._algebra, self._oracle = algebra, oracle
        self._depth = self._calls = 0

    def refute(self, constraints: Constraints) -> Tree:
        constraints = list(dict.fromkeys(constraints))
        if tree := self._linear(constraints):
            return tree
        self._calls += 1
        too_large = any(len(c.p) > _LARGEST for c in constraints)
        if self._depth >= _DEPTH or self._calls > _CALLS or too_large:
            raise NoProof
        self._depth += 1
        try:
            return self._nonlinear(constraints)
        finally:
            self._depth -= 1

    def _linear(self, constraints: Constraints) -> Tree | None:
        if tree := combine(multiples(constraints), self._algebra, self._oracle):
            return tree
        if all(c.relation != "!=" for c in constraints):
            return None
        core = [c for c in constraints if c.relation == "!=" and not c.p][:1]
        if not core:
            texts = [self._oracle.comparison(c.p, c.relation, linear=True) for c in constraints]
            core = [constraints[k] for k in self._oracle.core(texts) or ()]
        nonzero = [c for c in core if c.relation == "!="]
        return self._both_signs(core, nonzero[0]) if nonzero else None

    def _clash(self, constraints: Constraints) -> bool | None:
        texts = [self._oracle.comparison(c.p, c.relation, linear=False) for c in constraints]
        return self._oracle.clash(texts)

    def _nonlinear(self, constraints: Constraints) -> Tree:
        core, clash = list(constraints), self._clash(constraints)
        if clash is False:
            raise NoProof
        for c in sorted(constraints, key=weight, reverse=True) if clash else ():
            if self._clash(_without(core, c)):
                core.remove(c)
        if max(degree(c.p) for c in core) <= 4 and (tree := self._products(core, 0)):
            return tree
        for move in itertools.islice(self._moves(core, constraints), 4):
            with suppress(NoProof):
                return move()
        raise NoProof

    def _products(self, core: Constraints, extra: int, mixed: bool = False) -> Tree | None:
        return combine(products(core, self._algebra, extra, mixed), self._algebra, self._oracle)

    def _moves(self, core: Constraints, known: Constraints) -> Iterator[Move]:
        """The ways to go on, the surest first. `known` has the constraints outside the core too."""
        if solved := self._solvable(core):
            yield lambda: self._substitute(core, known, *solved)
        if nonzero := [c for c in core if c.relation == "!="]:
            yield lambda: self._both_signs(core, max(nonzero, key=weight))
            return
        for c in sorted(core, key=lambda c: (c.relation == "=", weight(c)), reverse=True):
            if parts := factors(c.p):
                yield partial(self._factor, core, known, c, *parts)
                break
        if len(xs := unknowns_in(core)) == 1:
            bounded = list(dict.fromkeys([*core, *_bounds(known, xs[0]).values()]))
            if tree := self._products(bounded, 0):
                yield partial(using, [], tree)
            yield from self._halves(bounded, known, xs[0])
        for extra, mixed in ((0, False), (1, False), (0, True), (2, False)):
            if tree := self._products(core, extra, mixed):
                yield partial(using, [], tree)
        xs = sorted(unknowns_in(core), key=lambda x: self._cost(core, x))
        for x in xs:
            if all(degree(c.p, x) <= 1 and c.relation != "=" for c in _with_unknown(core, x)):
                yield partial(self._pair_bounds, core, known, x, {})
                break
        for x in xs:
            yield from self._squares_completed(core, known, x)
            yield from self._remainders(core, known, x)
        for x in xs[::-1]:
            yield from self._halves(core, known, x)

    def _cost(self, core: Constraints, x: int) -> tuple[int, int]:
        held = _with_unknown(core, x)
        return max(degree(c.p, x) for c in held), sum(weight(c) for c in held)

    def _both_signs(self, core: Constraints, c: Constraint) -> Tree:
        return either_side(self._algebra, c, lambda side: self.refute([*_without(core, c), side]))

    def _by_sign(
        self,
        p: Polynomial,
        known: Constraints,
        then: Callable[[Constraint], Tree],
        nonzero_is_enough: bool = False,
    ) -> Tree:
        """Go on in each of the cases p > 0, p < 0 and p = 0 that the simpler constraints allow."""
        algebra, xs = self._algebra, {x for monomial in p for x in monomial}
        simpler = [c for c in known if xs.issuperset(unknowns_in([c]))]
        for pool in (simpler, known) if len(simpler) < len(known) else (known,):
            for side in (algebra.state(p, ">"), algebra.state(negated(p), ">")):
                if self._clash([*pool, algebra.denial(side)]) and not self._clash(pool):
                    return lemma(
                        side.literal, self.refute([*pool, algebra.denial(side)]), then(side)
                    )
        zero = algebra.state(p, "=")
        nonzero = algebra.denial(zero)
        other = then(nonzero) if nonzero_is_enough else either_side(algebra, nonzero, then)
        return (
            split(zero.literal[0], then(zero), other) if nonzero.literal in other.needs else other
        )

    def _solvable(self, core: Constraints) -> tuple[Constraint, int] | None:
        """An equation and an unknown whose degree it lowers elsewhere. Inverses go first."""
        options = []
        for g, x in itertools.product((c for c in core if c.relation == "="), unknowns_in(core)):
            k = degree(g.p, x)
            if k > 1 and (x != _main_unknown(g.p) or factors(g.p)):
                continue
            if k and any(degree(c.p, x) >= k for c in _without(core, g)):
                term, a = self._algebra.expand.unknowns[x], leading(g.p, x)
                inverse = term.op == "div" and len(g.p) == len(a) + 1 and () in g.p
                rank = k, -term.depth if inverse else 0, degree(a), len(a), self._cost(core, x)
                options.append((rank, g, x))
        return min(options, key=lambda option: option[0])[1:] if options else None

    def _substitute(self, core: Constraints, known: Constraints, g: Constraint, x: int) -> Tree:
        """Reduce the other constraints by the equation g."""
        algebra, k, a = self._algebra, degree(g.p, x), leading(g.p, x)
        held = [c for c in _without(core, g) if degree(c.p, x) >= k]
        if nonzero := [c for c in held if c.relation == "!="]:
            c = nonzero[0]
            return either_side(
                algebra, c, lambda side: self._substitute([*_without(core, c), side], known, g, x)
            )
        apart = _without(known, *_with_unknown(known, x))

        def reduce(sign: Constraint | None) -> Tree:
            if sign is not None and sign.relation == "=":
                lower = total(algebra, [(ONE, (g,)), (negated(unknown(x, k)), (sign,))])
                return using([lower], self.refute([*_without(core, g), sign, lower.constraint]))
            divisions = [scaled_division(c, g, x, sign) for c in held]
            derived = [total(algebra, [own, (negated(q), (g,))]) for own, q in divisions]
            kept = _without([*apart, *core], *held, *([g] if k == 1 else []))
            return self._go_on([*kept, sign] if sign else kept, derived)

        return (
            self._by_sign(a, apart, reduce, nonzero_is_enough=True) if degree(a) else reduce(None)
        )

    def _go_on(self, kept: Constraints, derived: Sequence[Derived]) -> Tree:
        return using(derived, self.refute([*kept, *(step.constraint for step in derived)]))

    def _factor(
        self, core: Constraints, known: Constraints, c: Constraint, f: Polynomial, rest: Polynomial
    ) -> Tree:
        def cancel(sign: Constraint) -> Tree:
            kept = [*_without(core, c), sign]
            if sign.relation != "=":
                other = rest if sign.p == f else negated(rest)
                return self._go_on(kept, [cancelled(self._algebra, c, sign, other)])
            if c.relation == ">":
                return self._algebra.contradiction([(ONE, (c,)), (negated(rest), (sign,))])
            return self.refute(kept)

        return self._by_sign(f, _without(known, c), cancel)

    def _pair_bounds(
        self, core: Constraints, known: Constraints, x: int, signs: dict[Constraint, Constraint]
    ) -> Tree:
        """Fourier and Motzkin's step: each lower bound on x is below each upper bound."""
        algebra, held = self._algebra, _with_unknown(core, x)
        for c in held:
            if c not in signs and degree(leading(c.p, x)):
                return self._by_sign(
                    leading(c.p, x),
                    [*_without(known, *_with_unknown(known, x)), *signs.values()],
                    lambda sign: self._pair_bounds(core, known, x, {**signs, c: sign}),  # noqa: B023
                )
        derived = []
        # Each bound, with the size of its coefficient as a number times a positive constraint.
        lower: list[tuple[Constraint, Polynomial, Constraints]] = []
        upper: list[tuple[Constraint, Polynomial, Constraints]] = []
        for c in held:
            a, sign = leading(c.p, x), signs.get(c)
            if sign is None:
                (lower if a[()] > 0 else upper).append((c, constant(abs(a[()])), []))
            elif sign.relation == "=":
                derived.append(total(algebra, [(ONE, (c,)), (negated(unknown(x)), (sign,))]))
            else:
                (lower if sign.p == a else upper).append((c, ONE, [sign]))
        for (c, m, fs), (d, n, gs) in itertools.product(lower, upper):
            derived.append(total(algebra, [(n, (c, *gs)), (m, (d, *fs))]))
        return self._go_on([*_without(core, *held), *signs.values()], derived)

    def _squares_completed(self, core: Constraints, known: Constraints, x: int) -> Iterator[Move]:
        """From a*x^2 + b*x + c >= 0 with a < 0 comes b^2 - 4*a*c >= 0."""
        algebra, held = self._algebra, _with_unknown(core, x)
        for c in (c for c in held if degree(c.p, x) == 2 and c.relation != "="):
            a, b = coefficient(c.p, x, 2), coefficient(c.p, x, 1)
            square = algebra.square(plus(times(constant(2), a, unknown(x)), b))
            down, others = algebra.state(negated(a), ">"), _without(core, c)
            step = total(algebra, [(constant(4), (c, down)), (ONE, (square,))])
            if not self._clash([*others, down, step.constraint]):
                continue
            if self._clash([*_without(known, c), algebra.denial(down)]):
                yield partial(self._supposing, [down], _without(known, c), others, step)
            elif degree(a) and algebra.denial(down) not in known:
                yield partial(self._supposing, [down], core, others, step)

    def _remainders(self, core: Constraints, known: Constraints, x: int) -> Iterator[Move]:
        """Move x to one of its bounds g. That keeps c = q*g + r true where q is not positive."""
        algebra, held = self._algebra, _with_unknown(core, x)
        for c, g in itertools.permutations(held, 2):
            if degree(g.p, x) > degree(c.p, x) or g.relation == "=":
                continue
            a = leading(g.p, x)
            signs = [algebra.state(p, ">") for p in (a, negated(a))] if degree(a) else [None]
            for sign, turn in itertools.product(signs, (1, -1) if c.relation == "=" else (1,)):
                (m, factors_), q = scaled_division(c, g, x, sign)
                falls = algebra.state(times(q, constant(-turn)), ">=")
                step = total(algebra, [(times(m, constant(turn)), factors_), (ONE, (falls, g))])
                needed = [falls] if sign is None else [sign, falls]
                others = _without(core, c)
                if not self._clash([*others, *needed, step.constraint]):
                    continue
                pool = _without(known, c)
                if all(self._clash([*pool, algebra.denial(n)]) for n in needed):
                    yield partial(self._supposing, needed, pool, others, step)

    def _supposing(
        self, needed: Constraints, pool: Constraints, kept: Constraints, step: Derived
    ) -> Tree:
        """Take the step, and refute the denial of each constraint that it needs from the pool."""
        sides = [Derived(c, self.refute([*pool, self._algebra.denial(c)])) for c in needed]
        return using(sides, self._go_on([*kept, *needed], [step]))

    def _halves(self, core: Constraints, known: Constraints, x: int) -> Iterator[Move]:
        """Cut the range of x in two: products of its bounds come closer on a shorter range."""
        bounds = _bounds(known, x)
        ends = {is_lower: _end(c, x) for is_lower, c in bounds.items()}
        if len(ends) == 2:
            cut = (ends[True] + ends[False]) / 2
        elif ends and len(unknowns_in(core)) == 1:
            ((is_lower, end),) = ends.items()
            cut = end + (1 + abs(end)) * (1 if is_lower else -1)
        elif not ends:
            cut = Fraction(0)
        else:
            return
        above = self._algebra.state(plus(unknown(x), constant(-cut)), ">=")
        below = self._algebra.denial(above)
        kept = [*core, *bounds.values()]
        yield lambda: split(
            above.literal[0], self.refute([*kept, above]), self.refute([*kept, below])
        )
