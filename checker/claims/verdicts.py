"""A referee's verdict on a claim: proved, broken by an example, or not established."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from checker.certificates import writer
from checker.claims import rates
from checker.claims.constants import explicit_constant
from checker.claims.counterexamples import Counterexample
from checker.claims.descriptions import Description, describe_rate
from checker.claims.false_rates import false_rate
from checker.claims.families import candidates_for
from checker.claims.other_settings import setting_meant
from checker.claims.released import DEFAULT_SETTING
from checker.claims.repairs import Adviser
from checker.claims.search import Inquiry, Outcome, Proved, Uncovered
from checker.claims.settings_index import SettingsIndex, index_of
from checker.language.own_library import OwnLibrary
from checker.prover import inequality, schedule
from checker.prover.counterexamples.descriptions import show_point
from checker.prover.inequality import Settled
from checker.prover.rates import CONSTANTS
from checker.prover.step_reports import undecided, unshipped
from checker.prover.tactics import Stuck
from checker.results import Result, Verdict, judged, result_of
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import DELTA, N
from checker.trusted.terms import number, show, variables
from checker.trusted.verdicts import judge, judge_region
from checker.trusted.witnesses.points import PointWitness
from checker.workers import clock

_RATE_REGIONS = ((DELTA <= number(1) / 3,), (N >= 3, DELTA <= number(1) / 3))
_EXTREME = (
    "no counterexample was found at everyday values (n from 4 to 10^6, delta from 10^-6 to 0.1)"
)
_NO_EXAMPLE = "no example shows that the setting's hypotheses can be met, so it may be vacuous"


def decide_claim(
    claim: Claim, certify: bool = False, advise: bool = True, own: OwnLibrary | None = None
) -> Result:
    index = index_of(own)
    if rates.is_rate(claim):
        result = _decide_rate(claim, certify, index)
    else:
        result = _decide(Inquiry(claim, index, certify), certify, advise)
    return in_context(result, claim, index)


def in_context(result: Result, claim: Claim, index: SettingsIndex) -> Result:
    """With what the reading leaves unsaid of the setting, and of a user's own files."""
    case, notes = claim.case, list(index.own.unusable)
    lines: list[str] = []
    if not claim.setting.is_shipped:
        if result.proved and not candidates_for(claim, index):
            notes.append(_NO_EXAMPLE)
    elif index.offers[case.name].name != DEFAULT_SETTING:
        named = variables(claim.formula, *claim.assumptions)
        lines = index.offers[case.name].wording.lines(x.name for x in named)
    return replace(
        result,
        setting=tuple(lines),
        notes=(*result.notes, *notes),
        _formula=result._formula or claim.assertion,
        _assumptions=claim.region,
    )


def proved_result(inquiry: Inquiry, found: Proved, certify: bool) -> Result:
    ranges = (known.theorem.name for known in inquiry.knowledge.invariants)
    return result_of(
        judge(found.proof),
        theorem=", ".join(found.theorems) or next(ranges, None),
        reason=unshipped(found.proof.proof),
        steps=found.steps,
        notes=() if inquiry.satisfiable else (inequality.NO_POINT,),
        _formula=inquiry.claim.assertion,
        _assumptions=inquiry.claim.region,
        _certificate=writer.certificate(found.proof) if certify else None,
    )


def _settled(found: Settled, claim: Claim, certify: bool) -> Result:
    """For assumptions that have no value, or that cannot hold."""
    result = inequality.settled(found.evidence, certify)
    if isinstance(found.evidence, PointWitness):
        return judged(result, judge_region(found.evidence, claim))
    return result


def _decide(inquiry: Inquiry, certify: bool, advise: bool) -> Result:
    claim = inquiry.claim
    try:
        outcome = inquiry.decide()
    except Settled as found:
        return _settled(found, claim, certify)
    except (Stuck, clock.OutOfTime) as failure:
        return undecided(str(claim), failure, claim.assertion)
    result = _result(inquiry, outcome, certify)
    if not advise or result.verdict == Verdict.UNDEFINED:
        return result
    with suppress(clock.OutOfTime), schedule.ADVICE.limit():
        if isinstance(outcome, Proved):
            return replace(result, notes=(*result.notes, *Adviser(inquiry).looseness()))
        if result.refuted and (meant := setting_meant(inquiry)):
            result = replace(result, diagnosis=(meant,))
    with suppress(clock.OutOfTime), schedule.ADVICE.limit():
        if not isinstance(outcome, Proved):
            diagnosis, repairs = Adviser(inquiry).advise()
            return replace(
                result,
                diagnosis=(*result.diagnosis, *diagnosis),
                repairs=tuple(repair.text for repair in repairs),
                _repairs=tuple(repair.formula for repair in repairs),
            )
    return result


def _result(inquiry: Inquiry, outcome: Outcome, certify: bool) -> Result:
    if isinstance(outcome, Proved):
        return proved_result(inquiry, outcome, certify)
    if isinstance(outcome, Uncovered):
        shown = show_point(outcome.witness.point)
        point = {name: value for name, value in shown.items() if "#" not in name}
        values = ", ".join(f"{name} = {value}" for name, value in point.items())
        reason = (
            f"at {values} it is below every library theorem, "
            "but no algorithm that breaks it was found, so it may still be true"
        )
        read_as = str(inquiry.claim)
        return Result(verdict=Verdict.UNSUPPORTED, read_as=read_as, reason=reason, witness=point)
    return _broken(outcome, certify)


def _broken(found: Counterexample, certify: bool) -> Result:
    description, witness = Description(found), found.witness
    reason, fields = description.reason_and_fields()
    is_extreme = witness.verdict == Verdict.REFUTED and description.place.is_extreme
    return result_of(
        judge(witness),
        reason=reason,
        witness=fields,
        notes=(_EXTREME,) if is_extreme else (),
        _certificate=writer.certificate(witness) if certify else None,
    )


def _decide_rate(claim: Claim, certify: bool, index: SettingsIndex) -> Result:
    """Failing for the constants that were tried refutes nothing. That needs a proof for all."""
    largest = Inquiry(rates.with_constant(claim, number(CONSTANTS[-1])), index)
    reason = "no constant was found with which it is proved, and that does not refute the rate"
    result = Result(verdict=Verdict.UNDECIDED, read_as=str(claim), reason=reason)
    try:
        satisfiable = largest.check_assumptions()
        if undefined := largest.undefined(*map(largest.case.expanded, rates.fixed_parts(claim))):
            return _broken(undefined, certify)
        found = None
        with suppress(clock.OutOfTime), schedule.RATE.limit():
            found = explicit_constant(claim, index, certify)
        if found:
            found.inquiry.satisfiable = satisfiable
            proved = proved_result(found.inquiry, found.proved, certify)
            region = ", ".join(map(show, claim.assumptions)) or "all allowed values"
            note = f"O(...) is proved with the constant {found.constant}, for {region}"
            return replace(proved, notes=(note, *proved.notes), _constant=str(found.constant))
        if false := false_rate(claim, index):
            reason, fields = describe_rate(false)
            certificate = writer.certificate(false.witness) if certify else None
            judgement = judge(false.witness)
            return result_of(judgement, reason=reason, witness=fields, _certificate=certificate)
        for extra in _RATE_REGIONS if claim.is_bare and N in claim.case.parameters else ():
            narrower = replace(claim, assumptions=(*claim.assumptions, *extra))
            if found := explicit_constant(narrower, index, certify=False):
                region = " and ".join(map(show, extra))
                if cited := found.proved.proof.proof.cited:
                    region += f", citing {', '.join(cited)}"
                repair = f"it is proved with the constant {found.constant} where {region}"
                return replace(result, repairs=(repair,))
        if broken := largest.hunt.at_everyday_values() or largest.hunt.anywhere(largest.gaps):
            why = Description(broken).reason_and_fields()[0]
            return replace(result, notes=(f"even the constant {CONSTANTS[-1]} fails: {why}",))
    except Settled as settled:
        return _settled(settled, largest.claim, certify)
    except (Stuck, Unconfirmed, clock.OutOfTime):
        pass
    return result
