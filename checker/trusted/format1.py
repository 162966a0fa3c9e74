"""Claims as certificates of format 1 hold them. Nothing else uses this module.

That format knew one setting and two algorithms, which are built here by hand. Its counterexamples
are argued on paper. The memoriser with a coin has z = (x, b), with x uniform on K points and b a
coin of bias p, and

    loss(S, z) = lo + (hi - lo - m)*b + m*[x is not in S].

Replacing a point moves the loss by at most m. Deleting one moves it by at most m/2, if a sample of
n - 1 points pays m/2 for an unseen x. The mirror image pays m when x is in S.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from checker.trusted.evaluation import Evaluator, refining
from checker.trusted.intervals import arithmetic
from checker.trusted.intervals.arithmetic import Imprecise, Value
from checker.trusted.kernel import Theorem
from checker.trusted.statements.settings import is_scalar
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.statements.symbols import (
    BETA,
    DELTA,
    GAP,
    MEAN,
    PROBABILITY,
    RANDOM,
    RISK,
    TRAINING_RISK,
    M,
    N,
)
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Function,
    Term,
    absolute,
    abstract_set,
    apply,
    between,
    call,
    equal,
    expectation,
    for_all,
    has_size,
    iid,
    law_on,
    make,
    number,
    probability,
    sample_of,
    show,
    substitute,
    subterms,
    summation,
    variable,
    variables,
)
from checker.trusted.terms.encoding import decode_fraction
from checker.trusted.witnesses import binomial
from checker.trusted.witnesses.points import Point, PointWitness, closed_at, evaluator_at, outcome

SPACE = abstract_set("Z")
LAW = variable("P", law_on(SPACE))
SAMPLE = variable("S#0", sample_of(SPACE))
LOSS = Function("loss", (SAMPLE.sort, SPACE), REAL)
WITHOUT = Function("without", (SAMPLE.sort, INTEGER, SPACE), REAL)
_Z, _W, _I = variable("z#0", SPACE), variable("w#0", SPACE), variable("i#0", INTEGER)

_RISK = expectation(_Z, LAW, call(LOSS, SAMPLE, _Z))
_TRAINING_RISK = summation(call(LOSS, SAMPLE, apply("index", SAMPLE, _I)), _I, ONE, N) / N
ON_SAMPLE = {RISK: _RISK, TRAINING_RISK: _TRAINING_RISK, GAP: _RISK - _TRAINING_RISK}

_L, _MU, _ETA, _T = variable("L"), variable("mu"), variable("eta"), variable("T", INTEGER)


def _strongly_convex() -> Statement:
    S, T = SAMPLE, variable("T#0", SAMPLE.sort)
    distance = Function("distance", (S.sort, S.sort), REAL)
    apart = call(distance, S, T)

    def objective(rule: Term) -> Term:
        risk = summation(call(LOSS, rule, apply("index", S, _I)), _I, ONE, N) / N
        return risk + call(Function("penalty", (S.sort,), REAL), rule)

    about_pairs = (
        equal(apart, call(distance, T, S)),
        for_all(_Z, absolute(call(LOSS, S, _Z) - call(LOSS, T, _Z)) <= _L * apart),
        objective(T) - objective(S) >= _MU * apart**2 / 2,
    )
    hypotheses = (_every_sample(for_all(T, p, has_size(T, N))) for p in about_pairs)
    return Statement((N >= 1, _L > 0, _MU > 0, *hypotheses), StabilityClaim(GAP).setting[1])


def _sgd_convex() -> Statement:
    b, change = variable("b"), variable("change")
    start, before, now, end = (
        call(Function("distance", (INTEGER,), REAL), t) for t in (ZERO, _I - 1, _I, _T)
    )
    step = now <= (1 - 1 / N) * before + (before + 2 * _ETA * _L) / N
    numbers = (N >= 1, _T >= 0, _L > 0, b > 0, _ETA > 0, _ETA <= 2 / b)
    runs = (equal(start, 0), for_all(_I, step, between(1, _I, _T)), change <= _L * end)
    return Statement((*numbers, *runs), change <= BETA)


# For each, its hypotheses and what it is to be beta-stable.
ALGORITHMS = {"strongly-convex": _strongly_convex, "sgd-convex": _sgd_convex}


class Stability(StrEnum):
    REPLACE = "replace"
    REMOVE = "remove"


def depends_on_sample(term: Term) -> bool:
    """Whether R, Rhat or G appears outside every Pr and E."""
    if term.op == "app" or RANDOM.isdisjoint(term.free):
        return False
    return term in RANDOM or any(depends_on_sample(arg) for arg in term.args)


class StabilityClaim(NamedTuple):
    formula: Term
    assumptions: tuple[Term, ...] = ()
    stability: Stability = Stability.REPLACE
    loss: tuple[Term, Term] = (ZERO, ONE)
    algorithm: str | None = None

    @property
    def assertion(self) -> Term:
        """A bare inequality means `with probability at least 1 - delta`."""
        if depends_on_sample(self.formula):
            return call(PROBABILITY, self.formula) >= 1 - DELTA
        return self.formula

    @property
    def region(self) -> tuple[Term, ...]:
        """All that is assumed of the numbers."""
        mentioned = variables(self.assertion, *self.assumptions, *self.loss)
        standing = [ZERO < DELTA, DELTA < 1] if DELTA in mentioned else []
        standing += [M > 0] if M in mentioned else []
        if self.algorithm:
            scalar = filter(is_scalar, self._algorithm().assumptions)
            return (*scalar, *standing, *self.assumptions)
        return (N >= 1, BETA >= 0, *standing, *self.assumptions, self.loss[0] < self.loss[1])

    @property
    def setting(self) -> tuple[Term, ...]:
        """All that is assumed of the algorithm."""
        if self.algorithm:
            return tuple(p for p in self._algorithm().assumptions if not is_scalar(p))
        loss, replaced = call(LOSS, SAMPLE, _Z), apply("update", SAMPLE, _I, _W)
        bounded = _every_sample(for_all(_Z, between(self.loss[0], loss, self.loss[1])))
        if self.stability == Stability.REPLACE:
            moved = absolute(loss - call(LOSS, replaced, _Z))
            return bounded, _every_place(for_all(_W, for_all(_Z, moved <= BETA)))
        without = call(WITHOUT, SAMPLE, _I, _Z)
        blind = equal(call(WITHOUT, replaced, _I, _Z), without)
        close = absolute(loss - without) <= BETA
        return (
            bounded,
            _every_place(for_all(_W, for_all(_Z, blind))),
            _every_place(for_all(_Z, close)),
        )

    def check(self) -> None:
        """Refuse what would not mean what it seems to."""
        numbers = (*self.assumptions, *self.loss)
        if any(p.sort != BOOL for p in (self.formula, *self.assumptions)):
            raise Unconfirmed("a claim and its assumptions must be statements")
        if self.stability not in tuple(Stability):
            raise Unconfirmed(f"{self.stability} is not a kind of stability")
        if not all(is_scalar(term) and RANDOM.isdisjoint(term.free) for term in numbers):
            raise Unconfirmed("the assumptions and the loss range may speak only of fixed numbers")
        allowed = () if self.algorithm else (PROBABILITY, MEAN)
        for node in subterms(self.formula, *numbers):
            if node.op == "app" and (node.data not in allowed or node.loose):
                raise Unconfirmed(f"{node.name}(...) cannot stand here")
            if node.op == "var" and ("#" in node.name or not node.sort.is_number):
                raise Unconfirmed(f"{node.name} cannot stand in a claim")
        if self.algorithm is not None:
            self._check_algorithm()
        self._check_names()

    def _check_algorithm(self) -> None:
        if self.algorithm not in ALGORITHMS:
            raise Unconfirmed(f"{self.algorithm} is not a known algorithm")
        # The example that refutes these claims is measured by replacing, and its loss has no bound.
        if self.stability != Stability.REPLACE:
            raise Unconfirmed("a claim about an algorithm is about replace-one stability")
        if self.loss != (ZERO, ONE):  # the default
            raise Unconfirmed("a claim about an algorithm takes no range for the loss")
        shaped = self.formula.op == "le" and self.formula.args[0] is BETA
        rest = (self.formula.args[1], *self.assumptions) if shaped else ()
        if not shaped or not all(term.free.isdisjoint({BETA, *RANDOM}) for term in rest):
            raise Unconfirmed("a claim about an algorithm is `beta <= ...`, with beta nowhere else")

    def _check_names(self) -> None:
        """A claim is printed without its setting, so it may not borrow a name from there."""
        symbols = {N, BETA, DELTA, M, *RANDOM}
        if self.algorithm:
            symbols |= {*variables(*filter(is_scalar, self._algorithm().assumptions))}
            hidden = {x.name for x in self._algorithm().term.free - symbols}
        else:
            hidden = {LAW.name, LOSS.name, WITHOUT.name}
        meant = {x.name: x for x in symbols}
        for x in variables(self.formula, *self.assumptions, *self.loss):
            if x.name in hidden:
                raise Unconfirmed(f"{x.name} already has a meaning in this claim; use another name")
            if meant.setdefault(x.name, x) is not x:
                raise Unconfirmed(f"{x.name} is {meant[x.name].sort.describe()} in this claim")

    def meaning(self) -> Statement:
        self.check()
        if self.algorithm:
            goal = substitute(self._algorithm().goal, {BETA: self.formula.args[1]})
        else:
            goal = spelled_out(self.assertion)
        return Statement((*self.region, *self.setting), goal)

    def _algorithm(self) -> Statement:
        return ALGORITHMS[self.algorithm or ""]()

    def __str__(self) -> str:
        parts = [show(self.formula)]
        if self.algorithm:
            parts.append(f"for the algorithm {self.algorithm}")
        else:
            if depends_on_sample(self.formula):
                parts.append("with probability >= 1 - delta")
            parts.append(f"under {self.stability}-one stability")
            parts.append(f"for a loss in [{show(self.loss[0])}, {show(self.loss[1])}]")
        mentioned = variables(self.formula, *self.assumptions, *self.loss)
        if whole := [x.name for x in mentioned if x.sort == INTEGER and x is not N]:
            parts.append(f"for integer {' and '.join(whole)}")
        if self.assumptions:
            parts.append(f"if {', '.join(map(show, self.assumptions))}")
        return ", ".join(parts)


def _every_sample(p: Term) -> Term:
    return for_all(SAMPLE, p, has_size(SAMPLE, N))


def _every_place(p: Term) -> Term:
    return _every_sample(for_all(_I, p, between(1, _I, N)))


def spelled_out(term: Term) -> Term:
    """The term with R, Rhat, G, Pr and E replaced by their definitions."""
    done: dict[Term, Term] = {}
    for node in subterms(term):
        args = tuple(done[arg] for arg in node.args)
        if node.op == "app":
            average = probability if node.data == PROBABILITY else expectation
            done[node] = average(SAMPLE, iid(LAW, N), args[0])
        else:
            done[node] = ON_SAMPLE.get(node) or make(node.op, args, node.data)
    return done[term]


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


def _blocks(n: int, p: Fraction) -> list[tuple[int, int, Fraction]]:
    """The law as a mixture: weights that add up to 1, each for some law on a range of heads."""
    if n <= binomial.EXACT_UP_TO:
        return [(k, k, binomial.mass(n, p, k)) for k in range(n + 1)]
    stride, middle = math.isqrt(math.ceil(n * p * (1 - p))) // 4 + 1, math.floor(n * p)
    starts = range(max(0, middle - 32 * stride), min(n + 1, middle + 32 * stride), stride)
    ranges = [(first, min(n, first + stride - 1)) for first in starts]
    sure = [(first, last, binomial.at_least(n, p, first, last)) for first, last in ranges]
    return [*sure, (0, n, 1 - sum((weight for *_, weight in sure), Fraction(0)))]


class OnMemoriser(Evaluator):
    """Encloses Pr(...) and E[...], by sorting the possible numbers of heads."""

    def __init__(
        self, claim: StabilityClaim, rule: Memoriser, point: Mapping[Term, Any], bits: int
    ) -> None:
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
        for first, last, weight in _blocks(n, p):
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

    claim: StabilityClaim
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


# With the loss -L*w*z at z = 1 or -1, replacing one point moves the loss by exactly this much.
ATTAINED = {
    "strongly-convex": 2 * _L**2 / (_MU * N),  # the penalty is mu*w^2/2, so w = L*mean(z)/mu
    "sgd-convex": 2 * _L**2 * _ETA * _T / N,  # w is eta*L times the sum of the z drawn
}


def covers_example(claim: StabilityClaim) -> Statement:
    """That the claimed constant is at least the one that the linear loss attains."""
    claim.check()
    if claim.algorithm is None:
        raise Unconfirmed("the claim names no algorithm")
    return Statement(claim.region, ATTAINED[claim.algorithm] <= claim.formula.args[1])


@dataclass(frozen=True)
class LinearLossWitness:
    """It exists only if, at the point, the linear loss is less stable than is claimed."""

    claim: StabilityClaim
    verdict: str
    point: Point
    theorem: Theorem | None = None

    @property
    def statement(self) -> Statement:
        return self.claim.meaning()

    def __post_init__(self) -> None:
        PointWitness(covers_example(self.claim), self.verdict, self.point, self.theorem)


Witness: TypeAlias = MemoriserWitness | LinearLossWitness


def decode_claim(data: Mapping[str, Any], term: Callable[[Any], Term]) -> StabilityClaim:
    lo, hi = map(term, data["loss"])
    assumptions, stability = tuple(map(term, data["assumptions"])), Stability(data["stability"])
    claim = StabilityClaim(
        term(data["formula"]), assumptions, stability, (lo, hi), data["algorithm"]
    )
    if str(claim) != data["reads"]:
        raise Unconfirmed(f"the claim in the terms is {claim}")
    return claim


def decode_memoriser(data: Mapping[str, Any]) -> Memoriser:
    bias, penalty = decode_fraction(data["bias"]), decode_fraction(data["penalty"])
    return Memoriser(bias, penalty, int(data["points"]), data["mirrored"] is True)
