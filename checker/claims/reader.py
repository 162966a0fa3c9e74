"""Turning what a user wrote into a claim, or saying why it is none."""

from __future__ import annotations

import re
from collections.abc import Sequence

from checker.claims.rates import with_constant
from checker.errors import InputError
from checker.trusted.evaluation import Evaluator
from checker.trusted.statements.claims import ALGORITHMS, Claim, Stability
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import BETA, DELTA, RANDOM, M, N
from checker.trusted.terms import ONE, ZERO, Term, conjuncts, show, variables

EXCESS_RISK = (
    "the gap may have been mistaken for excess risk: stability bounds R - Rhat, "
    "and says nothing of how R compares with the best rule"
)
# To assume only that it is positive would ask for the bound at every value, however small.
_UNKNOWN_NAME = (
    "write n for the sample size, beta for the stability, M for the bound on the loss, and O(...) "
    "for an unspecified constant; only if the claim is for every value in a range, --assume that"
)
_BEST_RULE = re.compile(r"(R|L)_?(star|opt|best|min|inf|bayes|\*)|OPT", re.IGNORECASE)
_TAKEN = ("P", "loss", "without", "penalty", "distance", "change")


def names_best_rule(x: Term) -> bool:
    return _BEST_RULE.fullmatch(x.name) is not None


def read_stability(text: str) -> Stability:
    if text not in list(Stability):
        raise InputError(f"{text!r} is not a kind of stability", "write replace or remove")
    return Stability(text)


def make_claim(
    formula: Term,
    assumptions: Sequence[Term] = (),
    stability: str = "replace",
    loss: tuple[Term, Term] | None = None,
    algorithm: str | None = None,
) -> Claim:
    parts = tuple(p for assumption in assumptions for p in conjuncts(assumption))
    if algorithm is not None:
        formula = _about_an_algorithm(formula, algorithm, stability, loss)
    elif RANDOM.isdisjoint(formula.free):
        remedy = "write a bound such as G <= ..., or use prove, or name an --algorithm"
        raise InputError("the claim mentions none of R, Rhat and G", remedy, 1, 1)
    if any(not RANDOM.isdisjoint(term.free) for term in (*parts, *(loss or ()))):
        remedy = "they depend on the sample, so put the condition in the claim itself"
        raise InputError("an assumption mentions R, Rhat or G", remedy, 1, 1)
    mentions_range = any(M in term.free for term in (formula, *parts)) and not algorithm
    claim = Claim(
        formula,
        parts,
        read_stability(stability),
        loss or (ZERO, M if mentions_range else ONE),
        algorithm,
    )
    _check_range(*claim.loss)
    _check_names(claim)
    try:
        with_constant(claim, ONE).check()
    except Unconfirmed as error:
        raise InputError(str(error), "see docs/claims.md for the forms of a claim", 1, 1) from None
    return claim


def _about_an_algorithm(formula: Term, algorithm: str, stability: str, loss: object) -> Term:
    if algorithm not in ALGORITHMS:
        raise InputError(
            f"{algorithm!r} is not a known algorithm", f"write {' or '.join(ALGORITHMS)}"
        )
    if stability != Stability.REPLACE or loss is not None:
        cause = "an algorithm's constant is for replace-one stability, and any loss range"
        raise InputError(cause, "leave out --stability and --loss")
    if not RANDOM.isdisjoint(formula.free):
        cause = "a claim about an algorithm is about its stability, not its gap"
        raise InputError(cause, "write beta <= ..., or leave out --algorithm", 1, 1)
    return BETA <= formula.args[0] if formula.op == "ge" and formula.args[1] is BETA else formula


def _check_range(lo: Term, hi: Term) -> None:
    try:
        fine = bool(lo.free | hi.free) or Evaluator({}, 256).holds(lo < hi)
    except ArithmeticError:
        fine = False
    if not fine:
        raise InputError(f"[{show(lo)}, {show(hi)}] is not a range", "write LO,HI with LO below HI")


def _check_names(claim: Claim) -> None:
    standing = claim._replace(assumptions=()).region if claim.algorithm else (N, DELTA, M, *RANDOM)
    known = frozenset({BETA}).union(*(term.free for term in (*standing, *claim.assumptions)))
    for x in variables(claim.formula, *claim.loss, *claim.assumptions):
        if x.name in _TAKEN or (x.name == "n" and x is not N):
            raise InputError(f"the name {x.name} belongs to the setting", "choose another", 1, 1)
        if x not in known:
            remedy = EXCESS_RISK if names_best_rule(x) else _UNKNOWN_NAME
            raise InputError(f"nothing is assumed about {x.name}", remedy, 1, 1)
