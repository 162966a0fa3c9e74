"""A referee's verdict on a claim: proved, broken by an algorithm, or not established."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from checker.certificates import writer
from checker.claims import counterexamples, descriptions, rates
from checker.claims.constants import explicit_constant
from checker.claims.floats import as_floats
from checker.claims.regions import Place
from checker.claims.repairs import Adviser
from checker.claims.search import Inquiry, Outcome, Proved, Uncovered
from checker.claims.theorems import Own
from checker.language.theorem_checker import unshipped
from checker.prover import inequality
from checker.prover.counterexamples.descriptions import show_point
from checker.prover.inequality import Settled
from checker.prover.step_reports import undecided
from checker.prover.tactics import Stuck
from checker.results import Result, Verdict
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import DELTA, N
from checker.trusted.terms import number, show
from checker.trusted.verdicts import verdict_of
from checker.trusted.witnesses.algorithms import MemoriserWitness
from checker.workers import clock

_ADVICE_SHARE = 0.25  # of the time that is left once the verdict is in
_RATE_REGIONS = ((DELTA <= number(1) / 3,), (N >= 3, DELTA <= number(1) / 3))


def decide_claim(
    claim: Claim, certify: bool = False, advise: bool = True, own: Own | None = None
) -> Result:
    if rates.is_rate(claim):
        result = _decide_rate(claim, certify, own or {})
    else:
        result = _decide(Inquiry(claim, own or {}, certify), certify, advise)
    hypotheses = tuple(f"hypothesis: {show(p)}" for p in claim.setting) if claim.algorithm else ()
    return replace(
        result,
        setting=hypotheses,
        _formula=result._formula or claim.assertion,
        _assumptions=claim.region,
    )


def proved_result(inquiry: Inquiry, found: Proved, certify: bool) -> Result:
    return Result(
        verdict=Verdict(verdict_of(found.proof)),
        read_as=str(inquiry.claim),
        theorem=", ".join(found.theorems) or "risks_in_range",
        cited=found.proof.proof.cited,
        reason=unshipped(found.proof.proof),
        steps=found.steps,
        notes=() if inquiry.satisfiable else (inequality.NO_POINT,),
        _formula=inquiry.claim.assertion,
        _assumptions=inquiry.claim.region,
        _certificate=writer.certificate(found.proof) if certify else None,
    )


def _decide(inquiry: Inquiry, certify: bool, advise: bool) -> Result:
    claim = inquiry.claim
    try:
        outcome = inquiry.decide()
    except Settled as found:
        return replace(inequality.settled(found.evidence, certify), read_as=str(claim))
    except (Stuck, clock.OutOfTime) as failure:
        return undecided(str(claim), failure, claim.assertion)
    result = _result(inquiry, outcome, certify)
    if not advise or result.verdict == Verdict.UNDEFINED:
        return result
    with suppress(clock.OutOfTime), clock.limit(_ADVICE_SHARE * clock.remaining()):
        adviser = Adviser(inquiry)
        if isinstance(outcome, Proved):
            return replace(result, notes=(*result.notes, *adviser.looseness()))
        diagnosis, repairs = adviser.advise()
        return replace(result, diagnosis=tuple(diagnosis), repairs=tuple(repairs))
    return result


def _result(inquiry: Inquiry, outcome: Outcome, certify: bool) -> Result:
    if isinstance(outcome, Proved):
        return proved_result(inquiry, outcome, certify)
    read_as = str(inquiry.claim)
    if isinstance(outcome, Uncovered):
        point = {
            name: v for name, v in show_point(outcome.witness.point).items() if "#" not in name
        }
        values = ", ".join(f"{name} = {value}" for name, value in point.items())
        reason = (
            f"at {values} it is below every library theorem, "
            "but no algorithm that breaks it was found, so it may still be true"
        )
        return Result(verdict=Verdict.UNSUPPORTED, read_as=read_as, reason=reason, witness=point)
    notes = []
    if isinstance(outcome, MemoriserWitness):
        reason, witness = descriptions.memoriser(outcome, inquiry.tail)
        if outcome.verdict == "refuted" and Place({}, as_floats(dict(outcome.point))).is_extreme:
            notes.append(
                "no counterexample was found at everyday values "
                "(n from 4 to 10^6, delta from 10^-6 to 0.1)"
            )
    else:
        reason, witness = descriptions.linear_loss(outcome)
    certificate = writer.certificate(outcome) if certify else None
    return Result(
        verdict=Verdict(outcome.verdict),
        read_as=read_as,
        reason=reason,
        witness=witness,
        notes=tuple(notes),
        _certificate=certificate,
    )


def _decide_rate(claim: Claim, certify: bool, own: Own) -> Result:
    """Failing for the constants that were tried refutes nothing."""
    largest = Inquiry(rates.with_constant(claim, number(rates.CONSTANTS[-1])), own)
    reason = "no constant was found with which it is proved, and that does not refute the rate"
    result = Result(verdict=Verdict.UNDECIDED, read_as=str(claim), reason=reason)
    try:
        satisfiable = largest.check_assumptions()
        if not claim.algorithm and (witness := largest.undefined()):
            return _result(largest, witness, certify)
        found = None
        with suppress(clock.OutOfTime), clock.limit(0.7 * clock.remaining()):
            found = explicit_constant(claim, own, certify)
        if found:
            found.inquiry.satisfiable = satisfiable
            proved = proved_result(found.inquiry, found.proved, certify)
            region = ", ".join(map(show, claim.assumptions)) or "all allowed values"
            note = f"O(...) is proved with the constant {found.constant}, for {region}"
            return replace(proved, notes=(note, *proved.notes), _constant=str(found.constant))
        for extra in () if claim.algorithm else _RATE_REGIONS:
            narrower = claim._replace(assumptions=(*claim.assumptions, *extra))
            if found := explicit_constant(narrower, own, certify=False):
                cited = found.proved.proof.proof.cited
                region = " and ".join(map(show, extra)) + f", citing {', '.join(cited)}" * bool(
                    cited
                )
                return replace(
                    result,
                    repairs=(f"it is proved with the constant {found.constant} where {region}",),
                )
        tail = largest.tail
        if tail and (
            broken := counterexamples.find(largest.claim, tail, largest.region, largest.gaps)
        ):
            note = (
                f"even the constant {rates.CONSTANTS[-1]} fails: "
                f"{descriptions.memoriser(broken, tail)[0]}"
            )
            return replace(result, notes=(note,))
    except Settled as settled:
        return replace(inequality.settled(settled.evidence, certify), read_as=str(claim))
    except (Stuck, clock.OutOfTime):
        pass
    return result
