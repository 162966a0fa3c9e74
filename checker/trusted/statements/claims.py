"""What a claimed bound means: a statement about every stable algorithm and every distribution."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from checker.trusted.kernel.manifest import entry
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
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
    FALSE,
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
    conjuncts,
    equal,
    expectation,
    for_all,
    has_size,
    iid,
    law_on,
    make,
    probability,
    sample_of,
    show,
    substitute,
    subterms,
    summation,
    variable,
    variables,
)

SPACE = abstract_set("Z")
LAW = variable("P", law_on(SPACE))
SAMPLE = variable("S#0", sample_of(SPACE))
LOSS = Function("loss", (SAMPLE.sort, SPACE), REAL)
WITHOUT = Function("without", (SAMPLE.sort, INTEGER, SPACE), REAL)
_Z, _W, _I = variable("z#0", SPACE), variable("w#0", SPACE), variable("i#0", INTEGER)

_RISK = expectation(_Z, LAW, call(LOSS, SAMPLE, _Z))
_TRAINING_RISK = summation(call(LOSS, SAMPLE, apply("index", SAMPLE, _I)), _I, ONE, N) / N
ON_SAMPLE = {RISK: _RISK, TRAINING_RISK: _TRAINING_RISK, GAP: _RISK - _TRAINING_RISK}

# Each theorem assumes `its constant <= beta`, and concludes that the algorithm is beta-stable.
ALGORITHMS = {"strongly-convex": "strongly_convex_stability", "sgd-convex": "sgd_convex_stability"}


class Stability(StrEnum):
    REPLACE = "replace"
    REMOVE = "remove"


def is_scalar(p: Term) -> bool:
    return all(isinstance(x, Term) and x.sort.is_number for x in p.free)


def depends_on_sample(term: Term) -> bool:
    """Whether R, Rhat or G appears outside every Pr and E."""
    if term.op == "app" or RANDOM.isdisjoint(term.free):
        return False
    return term in RANDOM or any(depends_on_sample(arg) for arg in term.args)


class Claim(NamedTuple):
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
        hypotheses, goal = entry(ALGORITHMS[self.algorithm or ""]).statement.args
        return Statement(tuple(p for p in conjuncts(hypotheses) if BETA not in p.free), goal)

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


@dataclass(frozen=True)
class ClaimProof:
    """A proof of what the claim means, or that its assumptions cannot hold."""

    claim: Claim
    proof: Proof

    def __post_init__(self) -> None:
        if type(self.proof) is not Proof:
            raise Unconfirmed("only a theorem of the kernel is a proof")
        meant, shown = self.claim.meaning(), self.proof.statement
        allowed, used = set(meant.facts), set(shown.facts)
        # The order is the prover's choice. All are needed, since each must be shown to be defined.
        complete = used == allowed and shown.goal is meant.goal
        if not complete and not (shown.goal is FALSE and used <= allowed):
            raise Unconfirmed(f"derived {shown}, which is not what the claim means")

    @property
    def statement(self) -> Statement:
        return self.proof.statement
