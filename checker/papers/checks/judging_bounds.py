"""The verdict on a bound on the gap. It runs in a worker, because it calls the prover."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from checker.claims.reader import make_claim
from checker.claims.verdicts import decide_claim
from checker.errors import InputError
from checker.papers.checks.jobs import ClaimJob, Reading
from checker.papers.checks.judging_links import survey
from checker.papers.reading.steps import names_in
from checker.results import Result, Verdict
from checker.trusted.statements import symbols
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import GAP, PROBABILITY, RANDOM, RISK, TRAINING_RISK
from checker.trusted.terms import ZERO, Term, indicator, make, show, subterms
from checker.workers import clock
from checker.workers.jobs import Watch

_SHARE = 0.25  # of the time limit, for a bound that can only be proved or skipped
_STANDARD = names_in(*RANDOM, symbols.N, symbols.BETA, symbols.DELTA, symbols.M)
_ALARMS = (Verdict.REFUTED, Verdict.UNSUPPORTED)


def _claim(reading: Reading) -> Claim:
    return make_claim(reading.formula, reading.assumptions, reading.stability, reading.loss)


def _without_gap(claim: Claim) -> Term:
    """What the formula says of a rule whose loss is constant."""
    done = {GAP: ZERO, RISK: claim.loss[0], TRAINING_RISK: claim.loss[0]}
    for node in subterms(claim.formula):
        args = tuple(done[arg] for arg in node.args)
        if node.op == "app":
            done[node] = indicator(args[0]) if node.data == PROBABILITY else args[0]
        elif node not in done:
            done[node] = make(node.op, args, node.data)
    return done[claim.formula]


def _in_general(reading: Reading, certify: bool) -> Result | None:
    """The proof of the bound without the values that the text has given to n, beta or delta."""
    kept = tuple(p for p in reading.assumptions if p.op != "eq")
    if len(kept) == len(reading.assumptions) or not names_in(reading.formula) <= _STANDARD:
        return None
    with clock.limit(clock.remaining() / 3), suppress(clock.OutOfTime):
        result = decide_claim(_claim(reading._replace(assumptions=kept)), certify, advise=False)
        return result if result.proved else None
    return None


def judge(job: ClaimJob, watch: Watch) -> Result:
    try:
        claim, *others = map(_claim, job.readings)
    except InputError as error:
        verdict = Verdict.INVALID if job.pinned else Verdict.SKIPPED
        return job.site.result(verdict, str(error), show(job.readings[0].formula))

    def skipped(reason: str) -> Result:
        verdict = Verdict.UNDECIDED if job.pinned else Verdict.SKIPPED
        return job.site.result(verdict, reason, str(claim))

    with watch.stage("claim"), clock.limit(watch.seconds * (_SHARE if job.doubt else 1)):
        seen = survey(claim.region, _without_gap(claim), 24)
        if seen["refuted"] > seen["holds"] and not job.pinned:
            return skipped("it is a lower bound, so it speaks of a particular algorithm")
        if (general := _in_general(job.readings[0], watch.certify)) is not None:
            return general
        result = decide_claim(claim, watch.certify, advise=not job.doubt)
    if result.proved or (job.pinned and result.verdict not in _ALARMS):
        return result
    if job.doubt:
        return skipped(f"it was not proved from stability alone; {job.doubt}")
    if result.verdict in (Verdict.UNDEFINED, Verdict.CONTRADICTORY):
        return skipped(f"as read, {result.reason}")
    for number, other in enumerate(others if result.verdict in _ALARMS else ()):
        with watch.stage(f"reading {number}"):
            found = decide_claim(other, watch.certify, advise=False)
        if found.verdict == Verdict.CONTRADICTORY:
            continue
        if found.verdict not in _ALARMS:
            return skipped(f"it fails as read, but is {found.verdict} if it means {other}")
        if result.refuted and not found.refuted:
            result = replace(found, notes=(*found.notes, f"it is refuted if it means {claim}"))
    return result
