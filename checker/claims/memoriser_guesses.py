"""Floating-point guesses at which memorisers break a claim. Each guess is then confirmed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from checker.claims import coins
from checker.claims.floats import FAILURES, Floats, compiled, value_at
from checker.claims.regions import Place
from checker.claims.tails import Tail, with_numbers_named
from checker.claims.theorems import MEAN_GAP
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import GAP, MEAN, RISK, TRAINING_RISK, N
from checker.trusted.terms import subterms
from checker.trusted.witnesses.algorithms import Memoriser


def _mean_gap(rule: Memoriser) -> float:
    return float(-rule.penalty if rule.mirrored else rule.penalty)


class _Risks:
    """A memoriser's two risks, by the share of heads in its sample."""

    def __init__(self, claim: Claim, place: Place, rule: Memoriser) -> None:
        lo, hi = (compiled(end)(place.floats) for end in claim.loss)
        self.n, self.bias, penalty = int(place.floats[N]), float(rule.bias), float(rule.penalty)
        self.coin, self._least = hi - lo - penalty, lo + penalty * rule.mirrored
        self.shift = _mean_gap(rule) * (1 - 1e-9)  # a few points have been seen

    def into(self, values: Floats, share: float) -> Floats:
        values[TRAINING_RISK] = self._least + self.coin * share
        values[GAP] = self.coin * (self.bias - share) + self.shift
        values[RISK] = values[TRAINING_RISK] + values[GAP]
        return values


def _last_failure(fails: Callable[[int], bool], good: int) -> int:
    """The most heads below `good` that fail, if the failures are a run that starts at none."""
    lo, hi = -1, good
    if not fails(0):
        return -1
    while hi - lo > 1:
        middle = (lo + hi) // 2
        lo, hi = (middle, hi) if fails(middle) else (lo, middle)
    return lo


class TailScreen:
    """Estimates how likely a memoriser is to fail the event."""

    def __init__(self, claim: Claim, tail: Tail) -> None:
        shape, self._names = with_numbers_named(tail.good)
        self._claim, self._tail, self._good = claim, tail, compiled(shape)

    def breaking(self, place: Place, rules: Iterable[Memoriser]) -> Iterator[Memoriser]:
        level = value_at(self._tail.level, place.floats)
        underflow = level == 0 and self._tail.level.op != "num"
        if level is None or level > 1 or underflow:
            return
        wanted = math.log(level) if level > 0 else -math.inf
        known: dict[float, Floats] = {}
        for rule in rules:
            with suppress(*FAILURES):
                mean = _mean_gap(rule)
                if mean not in known:
                    floats = place.floats | {MEAN_GAP: mean}
                    known[mean] = {x: compiled(term)(floats) for x, term in self._names.items()}
                if self._log_failure(_Risks(self._claim, place, rule), known[mean]) > wanted:
                    yield rule

    def _log_failure(self, risks: _Risks, values: Floats) -> float:
        n, p = risks.n, risks.bias

        def fails(k: int) -> bool:
            return not self._good(risks.into(values, k / n))

        if p in (0, 1):
            return 0.0 if fails(int(n * p)) else -math.inf
        centred = min(n, max(0, round(n * (p + risks.shift / risks.coin)))) if risks.coin else 0
        good = next((k for k in (round(n * p), centred, n, 0) if not fails(k)), None)
        if good is None:
            return 0.0
        few = coins.log_lower_tail(n, p, _last_failure(fails, good))
        many = coins.log_lower_tail(n, 1 - p, _last_failure(lambda k: fails(n - k), n - good))
        top = max(few, many)
        return top if top == -math.inf else top + math.log1p(math.exp(min(few, many) - top))


class MeanScreen:
    """Estimates the expectations in a claim that speaks of no probability."""

    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._means = [t for t in subterms(claim.assertion) if t.op == "app"]  # inner ones first

    @staticmethod
    def suits(claim: Claim) -> bool:
        return all(t.data == MEAN for t in subterms(claim.assertion) if t.op == "app")

    def breaking(self, place: Place, rules: Iterable[Memoriser]) -> Iterator[Memoriser]:
        for rule in rules:
            with suppress(*FAILURES):
                risks, values = _Risks(self._claim, place, rule), dict(place.floats)
                shares = coins.shares(risks.n, risks.bias)
                for mean in self._means:
                    body = compiled(mean.args[0])
                    parts = [weight * body(risks.into(values, s)) for s, weight in shares]
                    total = math.fsum(parts)
                    # What is left when the parts cancel is rounding error.
                    values[mean] = total if abs(total) > 1e-9 * sum(map(abs, parts)) else 0.0
                if not compiled(self._claim.assertion)(values):
                    yield rule
