"""An example of a setting that breaks a claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from checker.trusted.evaluation import Undefined, refining
from checker.trusted.intervals.arithmetic import Imprecise
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.examples import COUNT, FIRST, LAST, Example
from checker.trusted.statements.settings import Setting
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import Term, conjunction, conjuncts, show, substitute, variables
from checker.trusted.witnesses import cells_and_coins
from checker.trusted.witnesses.enclosures import Numbers, OnExample
from checker.trusted.witnesses.points import evaluator_at, outcome


@dataclass(frozen=True)
class ExampleWitness:
    """It exists only if, at the point, the example meets the hypotheses and breaks the claim.

    The theorem shows all the example's obligations. Each of its own hypotheses is a fact about fair
    cells and coins, or a condition that holds at the point.
    """

    claim: Claim
    verdict: str
    example: Example
    theorem: Theorem
    point: Mapping[Term, Term]

    @property
    def statement(self) -> Statement:
        return self.claim.meaning()

    @cached_property
    def instance(self) -> Setting:
        return self.example.instance_of(self.claim.case)

    def at_point(self, term: Term) -> Term:
        """A part of the claim, in the example's own terms and with the values written in."""
        return substitute(self.instance.expanded(self.example.interpretation.of(term)), self.point)

    def evaluator(self, precision: int) -> OnExample:
        numbers = Numbers(evaluator_at(self.point, precision).point, precision)
        facts = tuple(substitute(self.instance.expanded(p), self.point) for p in self.example.facts)
        return OnExample(self.instance.random, self.example.counted, facts, numbers)

    def __post_init__(self) -> None:
        self.claim.check()
        if self.verdict not in ("refuted", "undefined"):
            raise Unconfirmed(f"an example cannot show that a claim is {self.verdict}")
        if not self.point.keys().isdisjoint({*self.instance.own_variables, COUNT, FIRST, LAST}):
            raise Unconfirmed("a draw or a symbol of the setting cannot be given a value")
        if self.claim.bounds_supremum and self.example.worst_case is None:
            raise Unconfirmed("the example names no worst case")
        conditions = self._conditions()
        try:
            refining(self.evaluator)  # the point exists
            if not refining(lambda bits: self.evaluator(bits).numbers.holds(conditions)):
                raise Unconfirmed("the point is outside the conditions of the example")
            if self.verdict == "undefined" and not refining(self._gives_values):
                raise Unconfirmed("the example gives no value to a letter of the claim")
            asked = Statement(
                tuple(map(self.at_point, self.claim.conditions)),
                self.at_point(self.claim.assertion),
            )
            found = refining(lambda bits: outcome(asked, self.evaluator(bits)), (64, 256, 1024))
        except (Imprecise, Undefined) as error:
            raise Unconfirmed(str(error)) from None
        if found != self.verdict:
            raise Unconfirmed(f"the claim is not {self.verdict} by this example")

    def _gives_values(self, precision: int) -> bool:
        """Whether each letter of the claim has a value. If not, the example is at fault."""
        parts = map(self.claim.case.expanded, (*self.claim.conditions, self.claim.assertion))
        needed = conjunction(defined(self.at_point(x)) for x in variables(*parts))
        return self.evaluator(precision).numbers.holds(needed)

    def _conditions(self) -> Term:
        """What must hold at the point, for the example to exist and the theorem to be about it."""
        theorem = self.theorem
        if type(theorem) is not Theorem or theorem.cited:
            raise Unconfirmed("an example must be proved by the kernel, with no citation")
        shown = set(conjuncts(theorem.conclusion))
        for p in self.example.obligations(self.claim.case):
            if p not in shown:
                raise Unconfirmed(f"the example is not proved to meet {show(p)}")
        assumed = {part for p in theorem.hypotheses for part in conjuncts(p)}
        conditions = sorted(assumed - cells_and_coins.FACTS, key=lambda p: p.key)
        if not assumed.isdisjoint(cells_and_coins.FACTS):
            conditions += cells_and_coins.CONDITIONS
        return substitute(conjunction(conditions), self.point)
