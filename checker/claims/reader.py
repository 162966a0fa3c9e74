"""Turning what a user wrote into a claim in one setting, or saying why it is none."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence

from checker.claims.rates import with_constant
from checker.claims.released import DEFAULT_SETTING
from checker.claims.settings_index import SettingsIndex, index_of
from checker.errors import InputError
from checker.language.own_library import OwnLibrary
from checker.language.records import Offer
from checker.trusted.evaluation import Evaluator
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.settings import Setting
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import DELTA, HIGHEST_LOSS, LOWEST_LOSS, PROBABILITY, M
from checker.trusted.terms import (
    INTEGER,
    ONE,
    ZERO,
    Function,
    Term,
    conjunction,
    conjuncts,
    show,
    substitute,
    variable,
    variables,
)

EXCESS_RISK = (
    "the gap may have been mistaken for excess risk: the theorems of this setting bound R - Rhat, "
    "and say nothing of how R compares with the best rule"
)
_BEST_RULE = re.compile(r"(R|L)_?(star|opt|best|min|inf|bayes|\*)|OPT", re.IGNORECASE)


def names_best_rule(x: Term) -> bool:
    return _BEST_RULE.fullmatch(x.name) is not None


def has_range(setting: Setting) -> bool:
    return {LOWEST_LOSS, HIGHEST_LOSS} <= {*setting.parameters}


def numbers_of(setting: Setting) -> dict[str, Term]:
    """The names that a claim may use with the setting's meaning."""
    drawn = {x for x, _ in setting.draws}
    hidden = drawn | ({LOWEST_LOSS, HIGHEST_LOSS} if has_range(setting) else set())
    named = (*setting.own_variables, *setting.parameters)
    return {
        x.name: x for x in named if isinstance(x, Term) and x.sort.is_number and x not in hidden
    }


def _variants(index: SettingsIndex, setting: str | None, algorithm: str | None) -> list[Offer]:
    if setting is not None and algorithm is not None:
        raise InputError("an algorithm is a setting of its own", "give --setting or --algorithm")
    option = "setting" if algorithm is None else "algorithm"
    asked = next(text for text in (algorithm, setting, DEFAULT_SETTING) if text is not None)
    name = re.sub(r"[\s_]+", "-", asked.strip())
    names = list(dict.fromkeys(offer.name for offer in index.offered(option)))
    for known in sorted(names, key=lambda known: known != name):
        if known.lower() == name.lower():
            found = index.offered(option, known)
            # Where no setting is named, a user's file may add to the default and not replace it.
            is_default = setting is None and algorithm is None
            return _shipped_first(index, known) if is_default else found
    other = "algorithm" if option == "setting" else "setting"
    if index.offered(other, name):
        raise InputError(f"{asked!r} is not a known {option}", f"write --{other} {name}")
    near = difflib.get_close_matches(name, names) or names
    raise InputError(f"{asked!r} is not a known {option}", f"write {' or '.join(near)}")


def _shipped_first(index: SettingsIndex, name: str) -> list[Offer]:
    return [o for o in index.offers.values() if o.name == name and o.key not in index.own.settings]


def symbols_of(
    setting: str | None = None, algorithm: str | None = None, own: OwnLibrary | None = None
) -> dict[str, Term]:
    """The names that have a meaning in a claim, in any variant of the setting."""
    index = index_of(own)
    found = {DELTA.name: DELTA, M.name: M}
    for offer in reversed(_variants(index, setting, algorithm)):
        found |= numbers_of(index.setting(offer.key))
    return found


def _with_stability(offers: list[Offer], stability: str) -> list[Offer]:
    if stability not in ("replace", "remove"):
        raise InputError(f"{stability!r} is not a kind of stability", "write replace or remove")
    found = [offer for offer in offers if (offer.stability or "replace") == stability]
    if not found:
        remedy = "leave out --stability" if stability == "remove" else "add --stability remove"
        raise InputError(f"{offers[0].name} has no variant for {stability}-one stability", remedy)
    return found


def chosen_setting(
    index: SettingsIndex, offers: list[Offer], stated: Term, loss: tuple[Term, Term] | None
) -> Setting:
    """The first variant that has the most of the claim's names, and a range if it needs one."""
    names = {x.name for x in variables(stated)}

    def misfit(setting: Setting) -> tuple[int, bool]:
        is_tail = PROBABILITY in stated.free or setting.depends_on_draws(stated)
        wants_range = loss is not None or M.name in names or is_tail
        return len(names - numbers_of(setting).keys()), has_range(setting) != wants_range

    return min((index.setting(offer.key) for offer in offers), key=misfit)


def setting_for(
    index: SettingsIndex,
    setting: str | None,
    algorithm: str | None,
    stability: str,
    stated: Term,
    loss: tuple[Term, Term] | None,
) -> Setting:
    """The one that the flags and the names in what is stated choose."""
    offers = _with_stability(_variants(index, setting, algorithm), stability)
    return chosen_setting(index, offers, stated, loss)


def make_claim(
    formula: Term,
    assumptions: Sequence[Term] = (),
    stability: str = "replace",
    loss: tuple[Term, Term] | None = None,
    algorithm: str | None = None,
    setting: str | None = None,
    own: OwnLibrary | None = None,
) -> Claim:
    index = index_of(own)
    stated = conjunction([formula, *assumptions])
    chosen = setting_for(index, setting, algorithm, stability, stated, loss)
    primed = _primed_names(chosen, formula, [*assumptions, *(loss or ())])
    formula, assumptions = substitute(formula, primed), [substitute(p, primed) for p in assumptions]
    if loss is not None:
        loss = substitute(loss[0], primed), substitute(loss[1], primed)
    claim = claim_in(chosen, formula, assumptions, loss)
    _check_mentions(claim)
    _check_names(claim, index, _variants(index, setting, algorithm))
    try:
        with_constant(claim, ONE).check()
    except Unconfirmed as error:
        raise InputError(str(error), "see docs/claims.md for the forms of a claim", 1, 1) from None
    return claim


def _primed_names(setting: Setting, formula: Term, given: Sequence[Term]) -> dict[Term, Term]:
    """A number W that the user gives becomes W' where the setting has a set or a function W."""
    functions = {f.name for f in setting.parameters if isinstance(f, Function)}
    taken = {x.name for x in variables(formula, *given)}
    clashing = (x for x in variables(*given) if x.name in functions and f"{x.name}'" not in taken)
    return {x: variable(f"{x.name}'", x.sort) for x in clashing}


def claim_in(
    setting: Setting, formula: Term, assumptions: Sequence[Term], loss: tuple[Term, Term] | None
) -> Claim:
    """With the setting's integers made integers, and with the usual range if none is given."""
    numbers = numbers_of(setting)
    mentioned = variables(formula, *assumptions, *(loss or ()))
    whole = {x: y for x in mentioned if (y := numbers.get(x.name, x)).sort == INTEGER}
    formula = substitute(formula, whole)
    parts = tuple(p for assumption in assumptions for p in conjuncts(substitute(assumption, whole)))
    if setting.supremum and formula.op == "ge" and formula.args[1] is setting.supremum[0]:
        formula = formula.args[1] <= formula.args[0]
    if not has_range(setting):
        if loss is not None:
            raise InputError("this setting takes no range for the loss", "leave out --loss")
        return Claim(setting, formula, parts)
    lo, hi = (substitute(end, whole) for end in loss or (ZERO, M if M in mentioned else ONE))
    _check_range(lo, hi)
    return Claim(setting, formula, parts, (lo, hi))


def _check_range(lo: Term, hi: Term) -> None:
    try:
        fine = bool(lo.free | hi.free) or Evaluator({}, 256).holds(lo < hi)
    except ArithmeticError:
        fine = False
    if not fine:
        raise InputError(f"[{show(lo)}, {show(hi)}] is not a range", "write LO,HI with LO below HI")


def _listed(names: Sequence[str], word: str) -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def _check_mentions(claim: Claim) -> None:
    setting = claim.setting
    defined = [x for x, _ in (*setting.symbols, *filter(None, [setting.supremum]))]
    if claim.formula.free.isdisjoint(defined):
        subject = defined[-1].name if defined else "a symbol"
        remedy = f"write a bound such as {subject} <= ..., or use prove, or name an --algorithm"
        cause = f"the claim mentions none of {_listed([x.name for x in defined], 'and')}"
        raise InputError(cause if defined else "the setting defines no symbol", remedy, 1, 1)
    random = [x.name for x in defined if x in setting.random]
    if any(
        not setting.random.isdisjoint(p.free) for p in (*claim.assumptions, *(claim.loss or ()))
    ):
        remedy = "they depend on the sample, so put the condition in the claim itself"
        raise InputError(f"an assumption mentions {_listed(random, 'or')}", remedy, 1, 1)


def _check_names(claim: Claim, index: SettingsIndex, offers: list[Offer]) -> None:
    """A name of which nothing is said is more likely a slip than a claim about every number."""
    numbers = numbers_of(claim.setting)
    hidden = {x.name for x in (*claim.case.parameters, *claim.case.own_variables)} - numbers.keys()
    hidden -= {x.name for x in variables(*(claim.loss or ()))}
    known = {*numbers, DELTA.name, *(x.name for x in variables(*claim.assumptions))}
    known |= {M.name} if claim.loss else set()
    for x in variables(claim.formula, *(claim.loss or ()), *claim.assumptions):
        if x.name in hidden:
            raise InputError(f"the name {x.name} belongs to the setting", "choose another", 1, 1)
        if x.name not in known:
            raise InputError(
                f"nothing is assumed about {x.name}", _remedy(x, claim, index, offers), 1, 1
            )


def _remedy(x: Term, claim: Claim, index: SettingsIndex, offers: list[Offer]) -> str:
    for offer in offers:
        if x.name in numbers_of(index.setting(offer.key)):
            return f"it has a meaning under --stability {offer.stability or 'replace'}"
    others = (offer for option in ("setting", "algorithm") for offer in index.offered(option))
    having = [
        f"--{o.option} {o.name}" for o in others if x.name in numbers_of(index.setting(o.key))
    ]
    elsewhere = f"it is a symbol of {_listed(list(dict.fromkeys(having))[:4], 'and of')}; " * bool(
        having
    )
    if names_best_rule(x):
        return f"{elsewhere}{EXCESS_RISK}"
    symbols = _listed(
        [*numbers_of(claim.setting), DELTA.name, *([M.name] if claim.loss else [])], "and"
    )
    return (
        f"{elsewhere}the symbols here are {symbols}, so if it is one of them, write that; "
        "for an unspecified constant, write O(...); "
        f"and only if the bound is to hold for every {x.name} in a range, assume that range"
    )
