"""The library's theorems about the gap, recognised by their statements and fitted to a claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from checker.prover.goal_forms import ascending
from checker.prover.tactics import instance, over_set
from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest
from checker.trusted.statements.claims import (
    LAW,
    LOSS,
    ON_SAMPLE,
    SAMPLE,
    SPACE,
    WITHOUT,
    Claim,
    Stability,
    is_scalar,
)
from checker.trusted.statements.symbols import BETA, DELTA, GAP, MEAN, PROBABILITY, RANDOM, N
from checker.trusted.terms import (
    ONE,
    ZERO,
    Lambda,
    SortError,
    Term,
    absolute,
    body_at,
    call,
    conjuncts,
    functions_in,
    iid,
    is_indicator,
    make,
    replace,
    substitute,
    variable,
    variables,
)

Own = Mapping[str, Theorem]  # the theorems of the user's own files
MEAN_GAP = call(MEAN, GAP)
_SYMBOLS = {term: symbol for symbol, term in ON_SAMPLE.items()}
# What a tail bound may be about: whether it bounds G from above and from below, and about what.
_SIDES = {
    side: (above, below, centre)
    for centre, deviation in ((ZERO, GAP), (MEAN_GAP, GAP - MEAN_GAP))
    for side, above, below in (
        (deviation, True, False),
        (-deviation, False, True),
        (absolute(deviation), True, True),
    )
}


def folded(term: Term) -> Term:
    """The inverse of `spelled_out`."""
    if term in _SYMBOLS:
        return _SYMBOLS[term]
    if term.op == "E" and term.args[0] is iid(LAW, N):
        body = folded(body_at(term, SAMPLE))
        return call(PROBABILITY, body.args[0]) if is_indicator(body) else call(MEAN, body)
    return (
        term
        if term.op in ("E", "sum", "all")
        else make(term.op, tuple(map(folded, term.args)), term.data)
    )


class GapTheorem(NamedTuple):
    """A theorem in the claim's own symbols. Its delta is still free."""

    name: str
    theorem: Theorem
    conditions: tuple[Term, ...]  # on the numbers
    conclusion: Term  # in R, Rhat, G, Pr and E


class TailBound(NamedTuple):
    """Where the conditions hold, G passes `centre ± allowance` with probability at most delta."""

    source: GapTheorem
    event: Term
    allowance: Term
    strict: bool  # whether the gap stays strictly within the allowance
    above: bool
    below: bool
    centre: Term

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def is_cited(self) -> bool:
        return bool(self.source.theorem.cited)

    def at_level(self, level: Term) -> TailBound:
        def moved(term: Term) -> Term:
            return substitute(term, {DELTA: level})

        name, theorem, conditions, conclusion = self.source
        source = GapTheorem(
            name, instance(theorem, delta=level), tuple(map(moved, conditions)), moved(conclusion)
        )
        return self._replace(
            source=source, event=moved(self.event), allowance=moved(self.allowance)
        )


def _fitted(theorem: Theorem, claim: Claim) -> Theorem | None:
    """With the claim's loss, law and numbers for its own, if it has no other parameters."""
    statement = theorem.conclusion
    functions = functions_in(statement)
    laws = [x for x in variables(statement) if x.sort.kind == "law"]
    if statement.op != "implies" or len(laws) != 1 or not 1 <= len(functions) <= 2:
        return None
    removal = len(functions) == 2
    if removal and claim.stability != Stability.REMOVE:
        return None
    lo, hi = claim.loss
    beta = 2 * BETA if claim.stability == Stability.REMOVE and not removal else BETA
    meanings: dict[str, Term | Lambda] = {"n": N, "beta": beta, "delta": DELTA, "lo": lo, "hi": hi}
    meanings |= {"M": hi if lo is ZERO else hi - lo, laws[0].name: LAW}
    if any(x.name not in meanings for x in variables(statement)):
        return None
    try:
        theorem = over_set(theorem, {laws[0].sort.element: SPACE})
        for function in functions_in(theorem.conclusion):
            ours = WITHOUT if len(function.domain) == 3 else LOSS
            parameters = tuple(variable(f"x#{k}", sort) for k, sort in enumerate(ours.domain))
            meanings[function.name] = Lambda(parameters, call(ours, *parameters))
        return instance(theorem, **meanings)
    except (kernel.RuleError, SortError):
        return None


def _candidates(own: Own) -> Iterator[tuple[str, Theorem]]:
    yield from own.items()
    for name in manifest.names():
        if name not in own and LAW in manifest.entry(name).statement.free:
            yield name, kernel.library(name)


def gap_theorems(claim: Claim, own: Own) -> list[GapTheorem]:
    """Those whose assumptions on the algorithm follow from the claim's setting."""
    found = []
    for name, general in _candidates(own):
        about_loss = name in own or LOSS in general.conclusion.free
        theorem = _fitted(general, claim) if about_loss else None
        if theorem is None:
            continue
        assumptions, conclusion = theorem.conclusion.args
        shown = folded(conclusion)
        if is_scalar(conclusion) or not shown.free.isdisjoint({LAW, LOSS, WITHOUT}):
            continue
        found.append(
            GapTheorem(name, theorem, tuple(filter(is_scalar, conjuncts(assumptions))), shown)
        )
    return found


def tail_bound(source: GapTheorem) -> TailBound | None:
    """If the theorem says  Pr(side >= allowance) <= delta."""
    outer = ascending(source.conclusion)
    if outer is None or outer[1] is not DELTA or outer[0].data != PROBABILITY:
        return None
    (event,) = outer[0].args
    allowance, side, open_ended = ascending(event) or (GAP, GAP, False)
    if side not in _SIDES or not RANDOM.isdisjoint(allowance.free):
        return None
    return TailBound(source, event, allowance, not open_ended, *_SIDES[side])


def tidy(term: Term, claim: Claim) -> Term:
    """For display: the range of a loss in [0, M] is M."""
    lo, hi = claim.loss
    term = replace(term, {hi - lo: hi}) if lo is ZERO else term
    return replace(term, {ONE**2: ONE})
