"""The verdict on a link. It runs in a worker, because it calls the prover."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.prover.inequality import decide
from checker.prover.scalars.numeric_checks import look
from checker.prover.scalars.trial_points import sampler_for
from checker.results import Result, Verdict
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import (
    ONE,
    Term,
    absolute,
    apply,
    conjuncts,
    integer_literal,
    show,
    variables,
)
from checker.workers import clock
from checker.workers.jobs import Watch

if TYPE_CHECKING:
    from checker.papers.checks.jobs import LinkJob

# A paper has hundreds of links, so one that nobody pinned gets a part of the time limit.
_SHARE, _ADVICE_SHARE = 0.2, 0.05
_WHEREVER = "assumed: each expression in it has a value"


def survey(assumptions: Sequence[Term], goal: Term, points: int = 16) -> Counter[str]:
    """How often it `holds` or is `refuted` at seeded points. This decides nothing."""
    statement = Statement(tuple(assumptions), goal)
    return Counter(look(statement, point) for point in sampler_for(statement).draws(points))


def _seems_true(assumptions: Sequence[Term], goal: Term, points: int = 16) -> bool:
    seen = survey(assumptions, goal, points)
    return not seen["refuted"] and bool(seen["holds"] or seen["unclear"])


def _decided(assumptions: Sequence[Term], goal: Term, certify: bool, strict: bool) -> Result:
    """Unless `strict`, an author is taken to mean a formula only where it has a value."""
    result = decide(Statement(tuple(assumptions), goal), certify)
    if strict or result.verdict != Verdict.UNDEFINED:
        return result
    needed = [p for term in (*assumptions, goal) for p in conjuncts(defined(term))]
    result = decide(Statement(tuple(dict.fromkeys((*needed, *assumptions))), goal), certify)
    return replace(result, notes=(*result.notes, _WHEREVER))


def _attempt(job: LinkJob, certify: bool) -> Result | None:
    """The prover's verdict; None if the link plainly fails, and that could raise no alarm."""
    goal = job.goal
    # Conditions on other symbols, and particular values, only slow the prover down.
    direct = [p for p in job.assumptions if p.op != "eq" and p.free <= goal.free]
    if len(direct) < len(job.assumptions) and _seems_true(direct, goal):
        with clock.limit(clock.remaining() / 2), suppress(clock.OutOfTime):
            if (result := _decided(direct, goal, certify, job.pinned)).proved:
                return result
    if job.doubt and not job.pinned and survey(job.assumptions, goal)["refuted"]:
        return None
    return _decided(job.assumptions, goal, certify, job.pinned)


def judge(job: LinkJob, watch: Watch) -> Result:
    seconds = watch.seconds * (1 if job.pinned else _SHARE)
    with watch.stage("link"), clock.limit(seconds):
        result = _attempt(job, watch.certify)
    doubt = job.doubt
    if result is not None and not result.refuted:
        if job.pinned or result.verdict in (Verdict.PROVED, Verdict.UNDECIDED):
            return result
        return job.site.result(Verdict.SKIPPED, f"as read, {result.reason}", result.read_as)
    if result is not None and not doubt:
        with watch.stage("other readings"), clock.limit(seconds):
            doubt = _excuse(job)
        if not doubt:
            return result
    reason = f"it fails for some values, but {doubt}"
    with (
        suppress(clock.OutOfTime),
        watch.stage("advice"),
        clock.limit(watch.seconds * _ADVICE_SHARE),
    ):
        reason += _advice(job)
    verdict = Verdict.UNDECIDED if job.pinned else Verdict.SKIPPED
    return job.site.result(verdict, reason, str(Statement(job.assumptions, job.goal)))


def _excuse(job: LinkJob) -> str | None:
    """A reason not to blame the author for a link that is false as read."""
    together = tuple(p for _, terms in job.rivals for p in terms)
    for where, terms in (*job.rivals, ("the conditions near it", together)):
        if terms and _seems_true((*job.assumptions, *terms), job.goal, 40):
            return f"it may rest on {where}"
    if _is_rescued(job, job.assumptions, job.goal):
        return "it holds for some usual values, which the text may assume"
    if job.goal.op == "eq" and not job.pinned and (excuse := _excuse_equation(job)):
        return excuse
    for other in job.other_readings:
        verdict = decide(other).verdict
        undefined = verdict == Verdict.UNDEFINED and not _seems_true(*other, 80)
        fails = undefined or verdict == Verdict.REFUTED
        if verdict != Verdict.CONTRADICTORY and (not fails or _is_rescued(job, *other)):
            return f"it may mean {other}"
    return None


def _excuse_equation(job: LinkJob) -> str | None:
    left, right = job.goal.args
    if not job.goal.free:
        close = _seems_true((), absolute(left - right) <= absolute(left) / 20)
        return "it may be rounded" if close else None
    if job.usual is None:
        return None
    order = survey(job.assumptions, left < right, 80), survey(job.assumptions, left > right, 80)
    crosses = all(seen["holds"] for seen in order)
    return "it holds for some values, so it may be an equation for them" if crosses else None


def _is_rescued(job: LinkJob, assumptions: Sequence[Term], goal: Term) -> bool:
    """Whether an ordinary assumption, such as a large sample, might make it true."""
    if job.usual is None:
        return False
    seen = survey((*assumptions, *(p for p in job.usual if p.free <= goal.free)), goal, 80)
    if goal.op == "eq":
        return seen["refuted"] <= 2 * (seen["holds"] + seen["unclear"])
    return not seen["refuted"] or bool(seen["holds"])


def _advice(job: LinkJob) -> str:
    """Assumptions under which the link is proved, in the form of a pin."""
    for extra in _candidates(job):
        assumptions = (*job.assumptions, *extra)
        if (
            _seems_true(assumptions, job.goal)
            and _decided(assumptions, job.goal, False, False).proved
        ):
            return f"; it is proved with `boundcheck: assume {', '.join(map(show, extra))}`"
    return "; say what it rests on with `boundcheck: assume ...`"


def _candidates(job: LinkJob) -> Iterator[list[Term]]:
    goal = job.goal
    symbols = variables(goal)
    bounded = {x for p in job.assumptions for x in p.free}
    positive = [x > 0 for x in symbols if x not in bounded]
    if positive:
        yield positive
    if (simpler := _cancelled(goal)) is not goal:
        yield [*positive, simpler]
    if goal.op != "eq" and len(symbols) <= 4:
        for x, bound in itertools.product(symbols, ("ge", "le")):
            yield [*(p for p in positive if bound == "le" or x not in p.free), apply(bound, x, ONE)]


def _factors(term: Term) -> Counter[Term]:
    if term.op in ("mul", "div"):
        found = _factors(term.args[0])
        (found.update if term.op == "mul" else found.subtract)(_factors(term.args[1]))
        return found
    if term.op == "pow" and (power := integer_literal(term.args[1])) is not None:
        return Counter({base: count * power for base, count in _factors(term.args[0]).items()})
    return Counter({} if term is ONE else {term: 1})


def _cancelled(goal: Term) -> Term:
    """`eta^2*K <= eta` comes down to `eta*K <= 1`."""
    left, right = map(_factors, goal.args)
    shared = any(factor.free for factor in left.keys() & right.keys())
    left.subtract(right)
    if not shared or any(factor.args for factor, count in left.items() if count):
        return goal
    sides = []
    for powers in (+left, -left):
        factors = [base if count == 1 else base**count for base, count in powers.items()]
        side = factors[0] if factors else ONE
        for factor in factors[1:]:
            side *= factor
        sides.append(side)
    return apply(goal.op, *sides)
