"""Which other setting the author of a refuted claim may have had in mind."""

from __future__ import annotations

from contextlib import suppress

from checker.claims.reader import chosen_setting, claim_in, numbers_of
from checker.claims.released import DEFAULT_SETTING
from checker.claims.search import Inquiry
from checker.errors import InputError
from checker.prover import schedule
from checker.prover.inequality import Settled
from checker.prover.tactics import Stuck
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import BETA
from checker.trusted.terms import conjunction, variables
from checker.workers import clock


def _elsewhere(inquiry: Inquiry) -> dict[str, Claim]:
    """The claim in each setting that has no beta. Those that know most of its names come first."""
    claim, index = inquiry.claim, inquiry.index
    stated = conjunction([claim.formula, *claim.assumptions])
    ours = {x.name for x in variables(stated)} & numbers_of(claim.setting).keys()
    found = {}
    for name in dict.fromkeys(offer.name for offer in index.offered("setting")):
        setting = chosen_setting(index, index.offered("setting", name), stated, claim.loss)
        if BETA.name not in numbers_of(setting) and ours <= numbers_of(setting).keys():
            with suppress(InputError, Unconfirmed):
                other = claim_in(setting, claim.formula, claim.assumptions, claim.loss)
                other.check()
                found[name] = other

    def known_names(name: str) -> int:
        return sum(x.name in numbers_of(found[name].setting) for x in variables(stated))

    return {name: found[name] for name in sorted(found, key=known_names, reverse=True)}


def setting_meant(inquiry: Inquiry) -> str | None:
    """For a claim under the default setting that never mentions beta."""
    claim, index = inquiry.claim, inquiry.index
    is_default = any(index.offers[k].name == DEFAULT_SETTING for k in index.keys_of(claim.setting))
    if not is_default or BETA in variables(claim.formula, *claim.assumptions):
        return None
    others = _elsewhere(inquiry)
    lead = "the claim never mentions beta, so it was tried on algorithms of every stability"
    with suppress(clock.OutOfTime):
        for name, other in others.items():
            with suppress(Stuck, Settled, clock.OutOfTime), schedule.OTHER_SETTING.limit():
                there = Inquiry(other, index)
                if there.places and not there.gaps and not there.prove().proof.proof.is_conditional:
                    return f"{lead}; its author may have meant --setting {name}, where it is proved"
    if not others:
        return lead
    return f"{lead}; its author may have meant --setting {' or '.join(list(others)[:3])}"
