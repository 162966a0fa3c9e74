"""Stable algorithms that break claims.

The memoriser with a coin: z = (x, b), with x uniform on K points and b a coin of bias p, and

    loss(S, z) = lo + (hi - lo - m)*b + m*[x is not in S].

Replacing a point moves the loss by at most m. Deleting one moves it by at most m/2, if a sample of
n - 1 points pays m/2 for an unseen x. The mirror image pays m when x is in S.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from checker.trusted.evaluation import Evaluator, refining
from checker.trusted.intervals import arithmetic
from checker.trusted.intervals.arithmetic import Imprecise, Value
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim, Stability, depends_on_sample
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.statements.symbols import BETA, GAP, MEAN, RANDOM, RISK, TRAINING_RISK, N
from checker.trusted.terms import INTEGER, Term, number, variable
from checker.trusted.witnesses import binomial
from checker.trusted.witnesses.points import Point, PointWitness, closed_at, evaluator_at, outcome

_LO, _HI, _SHARE, _UNSEEN = map(variable, ("lo#0", "hi#0", "share#0", "unseen#0"))


class Memoriser(NamedTuple):
    bias: Fraction
    penalty: Fraction
    points: int
    mirrored: bool = False

    def risks(self) -> dict[Term, Term]:
        """In terms of the share of heads, and the share of the K points that S has not seen."""
        m, coin = number(self.penalty), _HI - _LO - self.penalty
        fresh, seen = (m * (1 - _UNSEEN), m) if self.mirrored else (m * _UNSEEN, number(0))
        return {
            RISK: _LO + coin * self.bias + fresh,
            TRAINING_RISK: _LO + coin * _SHARE + seen,
            GAP: coin * (self.bias - _SHARE) + fresh - seen,
        }


def _is_linear(term: Term) -> bool:
    if not depends_on_sample(term) or term.op == "var":
        return True
    if term.op == "mul" and all(map(depends_on_sample, term.args)):
        return False
    if term.op == "div" and depends_on_sample(term.args[1]):
        return False
    return term.op in ("add", "sub", "neg", "mul", "div") and all(map(_is_linear, term.args))


class _OnSamples(Evaluator):
    """With values for R, Rhat and G. An inner Pr or E is evaluated only if its guards hold."""

    def __init__(self, outer: Evaluator, point: Mapping[Term, Any]) -> None:
        super().__init__(point, outer.precision)
        self._outer = outer

    def at(self, x: Term, value: Any) -> Evaluator:
        return _OnSamples(self._outer, {**self.point, x: value})

    def compute(self, term: Term) -> Any:
        return self._outer.value(term) if term.op == "app" else super().compute(term)


class OnMemoriser(Evaluator):
    """Encloses Pr(...) and E[...], by sorting the possible numbers of heads."""

    def __init__(self, claim: Claim, rule: Memoriser, point: Mapping[Term, Any], bits: int) -> None:
        super().__init__(point, bits)
        self._rule, self._claim = rule, claim

    def compute(self, term: Term) -> Any:
        if term.op != "app":
            return super().compute(term)
        n, p, (body,) = self.integer(N), self._rule.bias, term.args
        if term.data != MEAN:
            return arithmetic.hull(*self.probability(body), self.precision)
        if p in (0, 1) or _is_linear(body):
            return self._on(body, p)  # the share of heads is p surely, or on average
        total: Value = Fraction(0)
        for first, last, weight in binomial.blocks(n, p):
            shares = arithmetic.hull(Fraction(first, n), Fraction(last, n), self.precision)
            part = arithmetic.multiply(weight, self._on(body, shares), self.precision)
            total = arithmetic.add(total, part, self.precision)
        return total

    def _on(self, body: Term, share: Value) -> Any:
        """The body's value on every sample with such a share of heads."""
        bits, count = self.precision, self._rule.points
        unseen = (1 - Fraction(min(self.integer(N), count), count), 1 - Fraction(1, count))
        lo, hi = map(self.value, self._claim.loss)
        known = Evaluator(
            {_LO: lo, _HI: hi, _SHARE: share, _UNSEEN: arithmetic.hull(*unseen, bits)}, bits
        )
        risks = {symbol: known.value(value) for symbol, value in self._rule.risks().items()}
        return _OnSamples(self, {**self.point, **risks}).value(body)

    def probability(self, event: Term) -> tuple[Fraction, Fraction]:
        """Bounds from the runs of head counts on which the event surely holds, or surely fails."""
        n, p = self.integer(N), self._rule.bias
        blocks = [(int(n * p),) * 2] if p in (0, 1) else [(0, n)]
        runs: list[tuple[int, int, bool]] = []
        for _ in range(400 + 16 * n.bit_length()):
            if not blocks:
                break
            first, last = blocks.pop()
            try:
                truth = self._on(
                    event, arithmetic.hull(Fraction(first, n), Fraction(last, n), self.precision)
                )
            except Imprecise:
                truth = None
            if truth is None and first < last:
                blocks += [((first + last) // 2 + 1, last), (first, (first + last) // 2)]
            elif truth is not None:
                if runs and runs[-1][1:] == (first - 1, truth):
                    first = runs.pop()[0]
                runs.append((first, last, truth))
        sure = {True: Fraction(0), False: Fraction(0)}
        for first, last, truth in runs:
            sure[truth] += 1 if p in (0, 1) else binomial.at_least(n, p, first, last)
        return sure[True], 1 - sure[False]


@dataclass(frozen=True)
class MemoriserWitness:
    """It exists only if the algorithm is as stable as the claim asks, and breaks the claim."""

    claim: Claim
    verdict: str
    point: Mapping[Term, Term]
    rule: Memoriser

    @property
    def statement(self) -> Statement:
        return self.claim.meaning()

    def evaluator(self, precision: int) -> OnMemoriser:
        values = evaluator_at(self.point, precision).point
        return OnMemoriser(self.claim, self.rule, values, precision)

    def __post_init__(self) -> None:
        claim, (p, m, count, _) = self.claim, self.rule
        claim.check()
        if claim.algorithm or self.verdict not in ("refuted", "undefined"):
            raise Unconfirmed("a memoriser refutes only a bound on the gap")
        if not (0 <= p <= 1 and m >= 0 and type(count) is int and count >= 1):
            raise Unconfirmed("the coin, the penalty or the number of points is out of range")
        if not RANDOM.isdisjoint(self.point):
            raise Unconfirmed("R, Rhat and G depend on the sample, and cannot be given values")
        allowed = 2 * BETA if claim.stability == Stability.REMOVE else BETA
        fits = (number(m) <= allowed, number(m) <= claim.loss[1] - claim.loss[0])
        try:
            refining(self.evaluator)  # the point exists
            closed = closed_at(Statement((*claim.region, *fits), claim.assertion), self.point)
            found = refining(lambda bits: outcome(closed, self.evaluator(bits)))
        except Imprecise as error:
            raise Unconfirmed(str(error)) from None
        if found != self.verdict:
            raise Unconfirmed(f"the claim is not {self.verdict} by this algorithm")


_L, _MU, _ETA, _T = variable("L"), variable("mu"), variable("eta"), variable("T", INTEGER)
# With the loss -L*w*z at z = 1 or -1, replacing one point moves the loss by exactly this much.
ATTAINED = {
    "strongly-convex": 2 * _L**2 / (_MU * N),  # the penalty is mu*w^2/2, so w = L*mean(z)/mu
    "sgd-convex": 2 * _L**2 * _ETA * _T / N,  # w is eta*L times the sum of the z drawn
}


def covers_example(claim: Claim) -> Statement:
    """That the claimed constant is at least the one that the linear loss attains."""
    claim.check()
    if claim.algorithm is None:
        raise Unconfirmed("the claim names no algorithm")
    return Statement(claim.region, ATTAINED[claim.algorithm] <= claim.formula.args[1])


@dataclass(frozen=True)
class LinearLossWitness:
    """It exists only if, at the point, the linear loss is less stable than is claimed."""

    claim: Claim
    verdict: str
    point: Point
    theorem: Theorem | None = None

    @property
    def statement(self) -> Statement:
        return self.claim.meaning()

    def __post_init__(self) -> None:
        PointWitness(covers_example(self.claim), self.verdict, self.point, self.theorem)
