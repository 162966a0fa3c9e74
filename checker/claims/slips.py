"""The usual mistakes in a bound. Each is known by the symbols in it, whatever the setting."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from checker.claims.reader import EXCESS_RISK, names_best_rule
from checker.claims.search import Inquiry
from checker.claims.theorems import averages_in
from checker.prover import polynomials
from checker.prover.goal_forms import ascending
from checker.trusted.statements.symbols import BETA, DELTA, GAP, MEAN, RISK, TRAINING_RISK, N
from checker.trusted.terms import (
    Term,
    absolute,
    apply,
    call,
    log,
    replace,
    show,
    substitute,
    subterms,
    variables,
)


class BoundShape(NamedTuple):
    """A claim as side <= allowance."""

    side: Term
    allowance: Term
    is_two_sided: bool


class Mending(NamedTuple):
    diagnosis: str
    words: str
    formula: Term


def _is_beta_alone(inquiry: Inquiry, shape: BoundShape | None) -> bool:
    if shape is None or not inquiry.claim.is_bare:
        return False
    return BETA in shape.allowance.free and shape.allowance.free.isdisjoint({N, DELTA})


def seen_at_a_glance(inquiry: Inquiry, shape: BoundShape | None) -> Iterator[str]:
    claim, symbols = inquiry.claim, inquiry.case.own_variables
    named = [x for x in variables(claim.formula) if x in symbols]
    has_best_rule = any(names_best_rule(x) for x in variables(claim.formula) if x not in symbols)
    has_gap = {GAP, TRAINING_RISK} <= {*symbols} and not any(map(names_best_rule, symbols))
    if has_gap and (has_best_rule or named == [RISK]):
        yield EXCESS_RISK
    if _is_beta_alone(inquiry, shape):
        yield (
            "beta alone bounds the gap on average; a bound that holds "
            "with high probability needs a term for the fluctuation too"
        )
    elif claim.is_bare and DELTA not in variables(claim.formula, *claim.assumptions):
        yield "the bound does not grow as delta falls, so it cannot hold at every confidence"


def in_expectation(inquiry: Inquiry, shape: BoundShape | None) -> Term | None:
    """Where beta alone is offered as a bound with high probability, the bound on the mean."""
    if shape is None or not _is_beta_alone(inquiry, shape):
        return None
    mean = (
        absolute(call(MEAN, shape.side.args[0])) if shape.is_two_sided else call(MEAN, shape.side)
    )
    return mean <= shape.allowance


def mendings(inquiry: Inquiry, shape: BoundShape | None) -> Iterator[Mending]:
    """Changes to try. If one makes the claim provable, its diagnosis is given."""
    claim, tail = inquiry.claim, inquiry.tail
    formula = claim.formula
    if tail and (shape is None or shape.is_two_sided):
        logs = {t: log(2 / DELTA) for t in subterms(formula) if t in (log(1 / DELTA), -log(DELTA))}
        doubled = logs or ({} if claim.is_bare else {tail.level: 2 * tail.level})
        yield Mending(
            "two tails need twice the probability of one: log(2/delta), not log(1/delta)",
            "with half of delta for each tail it is proved",
            replace(formula, doubled),
        )
    if tail is None and shape:
        yield from _misplaced_abs(shape)
    yield from _other_conventions(inquiry)
    for extra in _mean_bounds(inquiry, shape):
        if widened := _with_more_room(inquiry, extra):
            diagnosis = (
                f"{show(extra) if BETA not in extra.free else 'beta'} has been dropped: the gap "
                f"concentrates around its mean, which can reach {show(extra)}, not around 0"
            )
            yield Mending(diagnosis, "with the expectation term put back it is proved", widened)


def _misplaced_abs(shape: BoundShape) -> Iterator[Mending]:
    side, allowance = shape.side, shape.allowance
    if side.data == MEAN and side.args[0].op == "abs":
        yield Mending(
            "abs has moved inside E: a small mean does not make each value small",
            "with abs outside it is proved",
            absolute(call(MEAN, side.args[0].args[0])) <= allowance,
        )
    elif side.op == "abs" and side.args[0].data == MEAN:
        yield Mending(
            "the hypotheses give this bound on one side only",
            "without abs it is proved",
            side.args[0] <= allowance,
        )


def _other_conventions(inquiry: Inquiry) -> Iterator[Mending]:
    """A bound for a setting that this one is a case of, taken over without changing its numbers."""
    formula, index, seen = inquiry.claim.formula, inquiry.index, set()
    for theorem in inquiry.theorems:
        if len(theorem.route.inclusions) != 1:
            continue
        inclusion = theorem.route.inclusions[0][0].record
        meanings = inclusion.interpretation.meanings
        changes = {
            x: value
            for x in variables(formula)
            if isinstance(value := meanings.get(x.name), Term)
            and x in inquiry.case.parameters
            and value is not x
        }
        if changes and inclusion.name not in seen:
            seen.add(inclusion.name)
            title = inclusion.title or inclusion.name
            there = index.setting(inclusion.target).reads
            swaps = " and ".join(f"{show(value)} for {x.name}" for x, value in changes.items())
            yield Mending(
                f"this is a bound {there}; {title[0].lower()}{title[1:]}",
                f"with {swaps} it is proved",
                substitute(formula, changes),
            )


def _mean_bounds(inquiry: Inquiry, shape: BoundShape | None) -> Iterator[Term]:
    """What the theorems allow the mean gap, if the claim has no such term of its own."""
    mean = call(MEAN, inquiry.case.expanded(GAP))
    claimed = polynomials.expand(shape.allowance) if shape else {}
    for known in inquiry.knowledge.about(mean)[:1]:
        sides = ascending(known.fact)
        if sides and sides[0] in (mean, absolute(mean)) and not averages_in(sides[1]):
            needed = polynomials.expand(sides[1])
            if any(claimed.get(m, Fraction(0)) < min(c, Fraction(1)) for m, c in needed.items()):
                yield sides[1]


def _with_more_room(inquiry: Inquiry, extra: Term) -> Term | None:
    """The formula with `extra` added to what it allows."""
    claim = inquiry.claim
    if inquiry.tail is None:
        return None
    event = claim.formula if claim.is_bare else averages_in(claim.formula)[-1].args[0]
    sides = ascending(event)
    if sides is None or event.op == "not":
        return None
    room = sides[0] if inquiry.tail.counts_failures else sides[1]
    widened = room + extra if inquiry.case.depends_on_draws(room) else extra + room
    changed = apply(event.op, *(widened if side is room else side for side in event.args))
    return replace(claim.formula, {event: changed})
