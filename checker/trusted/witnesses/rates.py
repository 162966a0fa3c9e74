"""An example of a setting that breaks a claim with O(...), whatever its constants are."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from dataclasses import replace as with_fields
from functools import cached_property

from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.examples import COUNT, Example
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import (
    INTEGER,
    Term,
    conjunction,
    conjuncts,
    negation,
    replace,
    show,
    substitute,
    subterms,
    variable,
)
from checker.trusted.witnesses import cells_and_coins

STAGE = variable("k#0", INTEGER)  # the example is made for it


def with_constants(claim: Claim) -> tuple[Claim, list[Term]]:
    """The claim with a constant of its own for each O(...), and what STAGE is next to them.

    For any positive constants there is such a STAGE.
    """
    orders = [t for t in subterms(claim.formula) if t.op == "app" and t.data == BIG_O]
    constants = {t: variable(f"constant_{k}") for k, t in enumerate(orders, 1)}
    taken = (claim.formula, *claim.assumptions, *(claim.loss or ()))
    names = {x.name for x in claim.case.parameters} | {x.name for t in taken for x in t.free}
    if not orders or any(c.name in names for c in constants.values()):
        raise Unconfirmed("the claim has no O(...), or its constants have no name left")
    formula = replace(claim.formula, {t: c * t.args[0] for t, c in constants.items()})
    limits = [p for c in constants.values() for p in (c > 0, c <= STAGE)]
    return with_fields(claim, formula=formula), [STAGE >= 10**6, *limits]


@dataclass(frozen=True)
class RateWitness:
    """It exists only if the kernel has shown that the example breaks the claim at each STAGE.

    The point is a formula in STAGE. `fits` shows that there the cells and coins exist, and
    `theorem` may assume their facts. An undefined term has no value that a proof could use.
    """

    claim: Claim
    example: Example
    point: Mapping[Term, Term]
    fits: Theorem
    theorem: Theorem
    verdict = "refuted"

    @cached_property
    def statement(self) -> Statement:
        return with_constants(self.claim)[0].meaning()

    def __post_init__(self) -> None:
        claim, limits = with_constants(self.claim)
        claim.check()
        instance, meant = self.example.instance_of(claim.case), self.example.interpretation
        given = {x for x in conjunction(limits).free if isinstance(x, Term)}
        untouched = {*given, *instance.own_variables, COUNT}
        if any(meant.of(x) is not x for x in given) or not untouched.isdisjoint(self.point):
            raise Unconfirmed("the example cannot choose a constant, a draw or a symbol")
        if not all(x.sort.is_number and v.free <= {STAGE} for x, v in self.point.items()):
            raise Unconfirmed("the point must be numbers that depend on the stage alone")
        if claim.bounds_supremum and self.example.worst_case is None:
            raise Unconfirmed("the example names no worst case")
        *conditions, assertion = (
            instance.spelled_out(meant.of(p)) for p in (*claim.conditions, claim.assertion)
        )
        wanted = [*instance.hypotheses, *conditions, negation(assertion)]
        facts = [substitute(p, self.point) for p in cells_and_coins.FACTS]
        self._require(self.fits, [*cells_and_coins.CONDITIONS], limits)
        self._require(self.theorem, wanted, [*limits, *facts])

    def _require(self, theorem: Theorem, wanted: list[Term], allowed: list[Term]) -> None:
        if type(theorem) is not Theorem or theorem.cited:
            raise Unconfirmed("an example must be proved by the kernel, with no citation")
        assumed = {part for p in theorem.hypotheses for part in conjuncts(p)}
        if not assumed <= set(allowed):
            raise Unconfirmed("the proof of the example assumes more than it may")
        for p in conjuncts(substitute(conjunction(wanted), self.point)):
            if p not in conjuncts(theorem.conclusion):
                raise Unconfirmed(f"the example is not proved to meet {show(p)}")
