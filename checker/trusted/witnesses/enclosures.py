"""Enclosing the symbols, probabilities and means of a claim, from the facts about one example."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from checker.trusted.evaluation import Evaluator, Undefined
from checker.trusted.intervals import arithmetic
from checker.trusted.intervals.arithmetic import Imprecise, Value, lower, upper
from checker.trusted.statements.examples import COUNT, FIRST, LAST, Count
from checker.trusted.statements.settings import is_average
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import Term, call, conjuncts
from checker.trusted.witnesses import binomial
from checker.trusted.witnesses.cells_and_coins import BIAS, CHANCE, TOSSES

_BELOW, _ABOVE = ("lt", "le", "eq"), ("gt", "ge", "eq")


def limits_of(quantity: Term, facts: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """The terms that the facts put below the quantity, and those that they put above it."""
    below, above = [], []
    for p in facts:
        if p.op in (*_BELOW, *_ABOVE) and quantity in p.args:
            is_left = p.args[0] is quantity
            other = p.args[1] if is_left else p.args[0]
            if p.op in (_ABOVE if is_left else _BELOW):
                below.append(other)
            if p.op in (_BELOW if is_left else _ABOVE):
                above.append(other)
    return below, above


def events_in(facts: Sequence[Term]) -> Iterator[tuple[list[Term], Term]]:
    """The parts of each event, with a lower bound on its probability."""
    for event in dict.fromkeys(t for p in facts for t in p.args if t.data == PROBABILITY):
        for chance in limits_of(event, facts)[0]:
            yield conjuncts(event.args[0]), chance


class Numbers(Evaluator):
    """It knows the parameters of an example, and the binomial law of its coins."""

    def at(self, x: Term, value: Any) -> Evaluator:
        return Numbers({**self.point, x: value}, self.precision)

    def compute(self, term: Term) -> Any:
        if term.op != "app" or term.data != CHANCE:
            return super().compute(term)
        n, p = self.integer(TOSSES), self.value(BIAS)
        if not isinstance(p, Fraction) or not (n >= 0 and 0 <= p <= 1):
            raise Imprecise("the bias of the coin is not known exactly")
        ends = binomial.between(n, p, *map(self.integer, term.args))
        return arithmetic.hull(*ends, self.precision)

    def limits(self, terms: Sequence[Term]) -> Iterator[Value]:
        """The values of those that have one. A fact with none tells nothing against the claim."""
        for term in terms:
            with suppress(Undefined, Imprecise):
                yield self.value(term)


def _between(below: Sequence[Value], above: Sequence[Value], precision: int) -> Value:
    if not below or not above:
        raise Imprecise("the example does not enclose a quantity of the claim")
    least, most = max(map(lower, below)), min(map(upper, above))
    if least > most:
        raise Imprecise("the facts leave no value")
    return arithmetic.hull(least, most, precision)


class _OnDraws(Evaluator):
    """Values on some of the draws. An inner Pr or E is evaluated only if its guards hold."""

    def __init__(
        self, outer: OnExample, point: Mapping[Term, Any], known: Callable[[Term], Value]
    ) -> None:
        super().__init__(point, outer.precision)
        self._outer, self._value_of = outer, known

    def at(self, x: Term, value: Any) -> Evaluator:
        return _OnDraws(self._outer, {**self.point, x: value}, self._value_of)

    def compute(self, term: Term) -> Any:
        if term in self._outer.random:
            return self._value_of(term)
        is_fixed = term.op == "var" or is_average(term)
        return self._outer.value(term) if is_fixed else super().compute(term)


class OnExample(Evaluator):
    """Neither the facts nor the terms to be evaluated have an abbreviation left in them."""

    def __init__(
        self, random: frozenset[Term], count: Count | None, facts: Sequence[Term], numbers: Numbers
    ) -> None:
        super().__init__(numbers.point, numbers.precision)
        self.random, self.numbers = random | {COUNT}, numbers
        self._count, self._facts = count, facts

    def at(self, x: Term, value: Any) -> Evaluator:
        numbers = Numbers({**self.point, x: value}, self.precision)
        return OnExample(self.random, self._count, self._facts, numbers)

    def compute(self, term: Term) -> Any:
        if is_average(term):
            (body,) = term.args
            if term.data == MEAN:
                return self._mean(body)
            return arithmetic.hull(*self.probability(body), self.precision)
        if term.op == "var" and term not in self.random:
            return self._enclosure(term, self.numbers)
        return super().compute(term)

    def _enclosure(self, quantity: Term, numbers: Numbers, also: Sequence[Term] = ()) -> Value:
        below, above = limits_of(quantity, [*self._facts, *also])
        return _between([*numbers.limits(below)], [*numbers.limits(above)], self.precision)

    @property
    def _most(self) -> int:
        try:
            return self.numbers.integer(self._count.most) if self._count else 0
        except Undefined:  # which is no fault of the claim's
            raise Imprecise("the range of the count has no value") from None

    def _on(self, body: Term, counts: tuple[int, int], event: Sequence[Term] = ()) -> Any:
        """The body's value on every draw that lies in the event, and has such a count."""
        below, above = (list(self.numbers.limits(side)) for side in limits_of(COUNT, event))
        ends = [Fraction(counts[0]), *below], [Fraction(counts[1]), *above]
        known = {COUNT: _between(*ends, self.precision)} if self._count else {}
        numbers = Numbers({**self.point, **known}, self.precision)
        return _OnDraws(self, self.point, lambda x: self._enclosure(x, numbers, event)).value(body)

    def _chance(self, first: int, last: int) -> Fraction:
        """At most the probability that the count lies in the range."""
        if self._count is None or (first, last) == (0, self._most):
            return Fraction(1)
        point = {**self.point, FIRST: Fraction(first), LAST: Fraction(last)}
        found = Numbers(point, self.precision).limits([self._count.chance])
        return max([Fraction(0), *map(lower, found)])

    def _events(self) -> Iterator[tuple[list[Term], Fraction]]:
        for event, chance in events_in(self._facts):
            for value in self.numbers.limits([chance]):
                if lower(value) > 0:
                    yield event, lower(value)

    def probability(self, event: Term) -> tuple[Fraction, Fraction]:
        """Bounds from the draws on which the event surely holds, or surely fails."""
        sure = {True: Fraction(0), False: Fraction(0)}
        for first, last, truth in self._runs(event):
            sure[truth] += self._chance(first, last)
        for other, chance in self._events():
            with suppress(Imprecise):
                if (settled := self._on(event, (0, self._most), other)) is not None:
                    sure[settled] = max(sure[settled], chance)
        return sure[True], 1 - sure[False]

    def _runs(self, event: Term) -> list[tuple[int, int, bool]]:
        """Separate ranges of the count, on each of which the event is settled."""
        blocks, runs = [(0, self._most)], list[tuple[int, int, bool]]()
        for _ in range(400 + 16 * self._most.bit_length()):
            if not blocks:
                break
            first, last = blocks.pop()
            try:
                truth = self._on(event, (first, last))
            except Imprecise:
                truth = None
            except Undefined:
                if self._chance(first, last) > 0:  # or else no draw need have such a count
                    raise
                continue
            if truth is None and first < last:
                blocks += [((first + last) // 2 + 1, last), (first, (first + last) // 2)]
            elif truth is not None:
                follows = bool(runs) and runs[-1][1:] == (first - 1, truth)
                # The count need not be whole, so it may lie between two ranges that are to be one.
                if follows and self._is_settled(event, (first - 1, first), truth):
                    first = runs.pop()[0]
                runs.append((first, last, truth))
        return runs

    def _is_settled(self, event: Term, counts: tuple[int, int], truth: bool) -> bool:
        try:
            return self._on(event, counts) is truth
        except (Imprecise, Undefined):
            return False

    def _mean(self, body: Term) -> Value:
        sides = limits_of(call(MEAN, body), self._facts)
        below, above = (list(self.numbers.limits(side)) for side in sides)
        with suppress(Imprecise):
            if body in self.random and body is not COUNT and self._count:
                # A limit that is linear in the count has its mean at the mean of the count.
                mean = self._enclosure(call(MEAN, COUNT), self.numbers)
                at_mean = Numbers({**self.point, COUNT: mean}, self.precision)
                for found, side in zip((below, above), limits_of(body, self._facts), strict=True):
                    found += at_mean.limits([t for t in side if self._is_linear(t)])
            elif body not in self.random and self._is_linear(body):
                value = _OnDraws(self, self.point, lambda x: self.value(call(MEAN, x))).value(body)
                below, above = [*below, value], [*above, value]
        if not below or not above:
            mixtures = self._mixtures(body)
            below, above = [*below, *mixtures], [*above, *mixtures]
        return _between(below, above, self.precision)

    def _is_linear(self, term: Term) -> bool:
        def varies(part: Term) -> bool:
            return not is_average(part) and (part in self.random or any(map(varies, part.args)))

        if not varies(term) or term.op == "var":
            return True
        if term.op == "mul" and all(map(varies, term.args)):
            return False
        if term.op == "div" and varies(term.args[1]):
            return False
        return term.op in ("add", "sub", "neg", "mul", "div") and all(
            map(self._is_linear, term.args)
        )

    def _mixtures(self, body: Term) -> list[Value]:
        """Each takes some of the probability where it is known to lie, and the rest anywhere."""
        everywhere = 0, self._most
        options = [[(self._chance(*block), block, list[Term]()) for block in self._blocks()]]
        options += [[(chance, everywhere, event)] for event, chance in self._events()]
        found = []
        for parts in options:
            rest = 1 - sum((weight for weight, *_ in parts), Fraction(0))
            total: Value = Fraction(0)
            with suppress(Imprecise):
                for weight, counts, event in [*parts, (rest, everywhere, [])]:
                    if weight:
                        value = self._on(body, counts, event)
                        part = arithmetic.multiply(weight, value, self.precision)
                        total = arithmetic.add(total, part, self.precision)
                found.append(total)
        return found

    def _blocks(self) -> list[tuple[int, int]]:
        """Separate ranges of the count, which are narrow where it is likely to lie."""
        most = self._most
        if most <= binomial.EXACT_UP_TO:
            return [(k, k) for k in range(most + 1)]
        means = self.numbers.limits(limits_of(call(MEAN, COUNT), self._facts)[0])
        middle = math.floor(next(map(lower, means), Fraction(most, 2)))
        stride = math.isqrt(max(0, middle * (most - middle) // most)) // 4 + 1
        starts = range(max(0, middle - 32 * stride), min(most + 1, middle + 32 * stride), stride)
        return [(first, min(most, first + stride - 1)) for first in starts]
