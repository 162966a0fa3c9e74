"""Floating-point guesses at the parameters with which an example breaks a claim.

Each guess is then confirmed by `witnesses.examples`.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import suppress

from checker.claims import coins
from checker.claims.families import Candidate
from checker.claims.floats import FAILURES, Floats, compiled, value_at
from checker.claims.tails import as_tail
from checker.claims.theorems import averages_in
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.examples import COUNT, FIRST, LAST
from checker.trusted.statements.settings import is_average
from checker.trusted.statements.symbols import DELTA, MEAN, PROBABILITY
from checker.trusted.terms import (
    Term,
    call,
    conjunction,
    conjuncts,
    negation,
    replace,
    substitute,
    subterms,
    variable,
    variables,
)
from checker.trusted.witnesses.cells_and_coins import BIAS, CHANCE, TOSSES
from checker.trusted.witnesses.enclosures import events_in, limits_of

Choice = tuple[int, ...]  # for each trial, which of its values; for a range, the value itself
_SPARE = 1.02  # how much likelier than the level an event is made, for the error of the estimate


def _last_failure(fails: Callable[[int], bool], good: int) -> int:
    """The largest count below `good` that fails, if the failures are a run that starts at 0."""
    lo, hi = 0, good
    if not fails(0):
        return -1
    while hi - lo > 1:
        middle = (lo + hi) // 2
        lo, hi = (middle, hi) if fails(middle) else (lo, middle)
    return lo


def _in_stages(term: Term) -> Callable[[Floats], Callable[[float], float]]:
    """The term as a function of the count, with its other parts worked out beforehand."""
    names: dict[Term, Term] = {}

    def visit(node: Term) -> None:
        if is_average(node) or (node.sort.is_number and COUNT not in node.free):
            names.setdefault(node, variable(f"number#{len(names)}"))
        else:
            for arg in node.args:
                visit(arg)

    visit(term)
    shape, parts = compiled(replace(term, names)), {x: compiled(t) for t, x in names.items()}

    def given(floats: Floats) -> Callable[[float], float]:
        values = {x: part(floats) for x, part in parts.items()}

        def at(count: float) -> float:
            values[COUNT] = count
            return shape(values)  # type: ignore[no-any-return]

        return at

    return given


class Screen:
    """It takes each symbol to lie midway between the limits that the example gives it."""

    def __init__(self, claim: Claim, candidate: Candidate) -> None:
        self.candidate, instance = candidate, candidate.instance
        self._count, self._random = candidate.example.counted, instance.random | {COUNT}
        self._facts = [instance.expanded(fact) for fact in candidate.example.facts]
        self._symbols = {x for x, _ in instance.symbols}
        self._events = list(events_in(self._facts))
        self._fixed = {x: v for x, v in self._typical([]).items() if x not in self._random}
        self.assertion = substitute(candidate.in_own_terms(claim.assertion), self._fixed)
        self.tail = as_tail(self.assertion, instance)
        stated = (substitute(candidate.in_own_terms(p), self._fixed) for p in claim.conditions)
        conditions = [part for p in (*candidate.conditions, *stated) for part in conjuncts(p)]
        tried = {trial.parameter for trial in candidate.trials}
        self.conditions = [p for p in conditions if tried.isdisjoint(p.free)]
        self._fits = conjunction(p for p in conditions if not tried.isdisjoint(p.free))
        numbers = variables(*conditions, self.assertion, *self._facts)
        self.unknowns = [x for x in numbers if x not in tried and x not in self._symbols]
        self.is_usable = self._symbols.isdisjoint(conjunction(conditions).free)
        self._stages: dict[tuple[Term, int], Callable[[Floats], Callable[[float], float]]] = {}

    def _middle(self, quantity: Term, facts: list[Term]) -> Term | None:
        below, above = (
            [t for t in side if (self._symbols - {COUNT}).isdisjoint(t.free) and not averages_in(t)]
            for side in limits_of(quantity, facts)
        )
        if below and above:
            return below[0] if below[0] is above[0] else (below[0] + above[0]) / 2
        return next(iter(below + above), None)

    def _typical(self, event: list[Term]) -> dict[Term, Term]:
        found = {x: self._middle(x, event) or self._middle(x, self._facts) for x in self._symbols}
        return {x: v for x, v in found.items() if v is not None and x is not COUNT}

    def _on(self, body: Term, floats: Floats, event: int = -1) -> Callable[[float], float]:
        """The body as a function of the count: on any draw, or on one in that event."""
        if (body, event) not in self._stages:
            typical = self._typical(self._events[event][0] if event >= 0 else [])
            inner = {t: t for t in averages_in(body)}
            self._stages[body, event] = _in_stages(replace(body, inner | typical))
        return self._stages[body, event](floats)

    def _counts(self, floats: Floats) -> tuple[int, int]:
        """The largest count, and about the mean one."""
        most = int(compiled(self._count.most)(floats)) if self._count else 0
        mean = self._middle(call(MEAN, COUNT), self._facts)
        return most, min(most, round(compiled(mean)(floats))) if mean else most // 2

    def _chance(self, floats: Floats, first: int, last: int) -> float:
        if first > last or self._count is None:
            return float(first <= last)
        return float(compiled(self._count.chance)(floats | {FIRST: first, LAST: last}))

    def _failure(self, good: Term, floats: Floats) -> float:
        """About the probability that the event fails, as far as the example can show it."""
        most, mean = self._counts(floats)
        found = [0.0]
        for k, (_, chance) in enumerate(self._events):
            with suppress(*FAILURES):
                found.append(0.0 if self._on(good, floats, k)(mean) else compiled(chance)(floats))
        if self._count or not self._events:
            holds, step = self._on(good, floats), math.isqrt(most) // 2 + 1
            near = (mean + sign * step * k for k in (0, 1, 2, 4, 8) for sign in (1, -1))
            passing = (k for k in (*near, most, 0) if 0 <= k <= most and holds(k))
            if (middle := next(passing, None)) is None:
                return 1.0
            few = _last_failure(lambda k: not holds(k), middle)
            many = most - _last_failure(lambda k: not holds(most - k), most - middle)
            found.append(self._chance(floats, 0, few) + self._chance(floats, many, most))
        return max(found)

    def _mean(self, body: Term, floats: Floats) -> float:
        if stated := self._middle(call(MEAN, body), self._facts):
            return float(compiled(stated)(floats))
        means = {x: self._middle(call(MEAN, x), self._facts) for x in self._random & body.free}
        is_sum = all(t.op in ("var", "add", "sub", "neg") for t in subterms(body))
        if all(means.values()) and (is_sum or not self._count):
            return float(compiled(substitute(body, {x: v for x, v in means.items() if v}))(floats))
        most, mean = self._counts(floats)
        value = self._on(body, floats)
        if self._events and not self._count:
            weight = compiled(self._events[0][1])(floats)
            return float(weight * self._on(body, floats, 0)(0) + (1 - weight) * value(0))
        if self._count and self._count.chance is call(CHANCE, FIRST, LAST):
            n = int(floats[TOSSES])
            weighted = [(share * n, weight) for share, weight in coins.shares(n, floats[BIAS])]
        else:
            step = math.isqrt(most) // 4 + 1
            starts = range(max(0, mean - 16 * step), min(most + 1, mean + 16 * step), step)
            weighted = [(k + (step - 1) / 2, self._chance(floats, k, k + step - 1)) for k in starts]
        parts = [weight * value(count) for count, weight in weighted]
        # What is left when the parts cancel is rounding error.
        return total if abs(total := math.fsum(parts)) > 1e-9 * sum(map(abs, parts)) else 0.0

    def fits(self, floats: Floats) -> bool:
        return bool(value_at(self._fits, floats))

    def breaks(self, floats: Floats) -> bool:
        """Whether the claim seems false where all the parameters have these values."""
        values, tail = dict(floats), self.tail
        with suppress(*FAILURES):
            for average in averages_in(tail.good if tail else self.assertion):
                (body,) = average.args
                if average.data == PROBABILITY:
                    values[average] = self._failure(negation(body), values)
                else:
                    values[average] = self._mean(body, values)
            if tail is None:
                return not compiled(self.assertion)(values)
            level = compiled(tail.level)(values)
            return bool(level < 1 and self._failure(tail.good, values) > level)
        return False

    def level(self, floats: Floats) -> float:
        """What `delta` stands for in a value to try."""
        found = value_at(self.tail.level, floats) if self.tail else None
        return 0.5 if found is None else float(found)

    def tried(self, floats: Floats, choice: Choice) -> Floats:
        """With values for the parameters that are tried, as far as the choice goes."""
        values, level = dict(floats), {DELTA: self.level(floats)}
        for trial, chosen in zip(self.candidate.trials, choice, strict=False):
            value = chosen if trial.is_range else compiled(trial.values[chosen])(values | level)
            values[trial.parameter] = value
        return values

    def choices(self, floats: Floats) -> Iterator[tuple[Choice, Floats]]:
        """Those that meet the example's conditions, in the order in which it lists them."""
        trials = self.candidate.trials
        for choice in itertools.product(
            *(range(1 if t.is_range else len(t.values)) for t in trials)
        ):
            with suppress(*FAILURES):
                settled = choice
                for position in (k for k, trial in enumerate(trials) if trial.is_range):
                    settled = self._least_likely_enough(floats, settled, position)
                if self.fits(values := self.tried(floats, settled)):
                    yield settled, values

    def _least_likely_enough(self, floats: Floats, choice: Choice, position: int) -> Choice:
        """With the least value in a range at which the event is likelier than the level."""
        level = min(_SPARE * self.level(floats), (1 + self.level(floats)) / 2)

        def with_value(value: int) -> Choice:
            return (*choice[:position], value, *choice[position + 1 :])

        def is_too_small(value: int) -> bool:
            try:
                values = self.tried(floats, with_value(value))
                return all(compiled(chance)(values) <= level for _, chance in self._events)
            except FAILURES:
                return True  # a probability so small that floating point has lost it

        trial = self.candidate.trials[position]
        before = self.tried(floats, choice[:position])
        first, last = (math.floor(compiled(end)(before)) for end in trial.values)
        found = _last_failure(lambda k: is_too_small(first + k), last - first)
        return with_value(min(last, first + found + 1))
