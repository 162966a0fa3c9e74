"""What a claimed bound means: a statement about every instance of its setting."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Protocol

from checker.trusted.statements.settings import Interpretation, Setting, is_average, is_scalar
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
from checker.trusted.statements.symbols import DELTA, HIGHEST_LOSS, LOWEST_LOSS, PROBABILITY, M, N
from checker.trusted.terms import (
    BOOL,
    FALSE,
    INTEGER,
    ZERO,
    Term,
    call,
    show,
    subterms,
    variables,
)


@functools.lru_cache(maxsize=256)
def _with_range(setting: Setting, loss: tuple[Term, Term] | None) -> Setting:
    setting.check()
    if loss is None:
        return setting
    if not {LOWEST_LOSS, HIGHEST_LOSS} <= {*setting.parameters}:
        raise Unconfirmed("this setting has no range for the loss")
    return setting.under(
        Interpretation({}, {LOWEST_LOSS.name: loss[0], HIGHEST_LOSS.name: loss[1]})
    )


@dataclass(frozen=True)
class Claim:
    """The formula holds wherever the setting's hypotheses and the assumptions do."""

    setting: Setting
    formula: Term
    assumptions: tuple[Term, ...] = ()
    loss: tuple[Term, Term] | None = None  # values for the setting's lo and hi

    @property
    def case(self) -> Setting:
        """The setting, with the range of the loss written in."""
        return _with_range(self.setting, self.loss)

    @functools.cached_property
    def is_bare(self) -> bool:
        """A bare inequality in random symbols means `with probability at least 1 - delta`."""
        return self.case.depends_on_draws(self.formula)

    @property
    def assertion(self) -> Term:
        return call(PROBABILITY, self.formula) >= 1 - DELTA if self.is_bare else self.formula

    @functools.cached_property
    def conditions(self) -> tuple[Term, ...]:
        """What is assumed beyond the setting. It is usual to leave that of delta and M unsaid."""
        mentioned = {*variables(self.formula, *self.assumptions, *(self.loss or ()))}
        mentioned -= {*self.setting.parameters, *self.setting.own_variables}
        usual = [ZERO < DELTA, DELTA < 1] if self.is_bare or DELTA in mentioned else []
        return (*usual, *([M > 0] if M in mentioned else []), *self.assumptions)

    @property
    def region(self) -> tuple[Term, ...]:
        """All that is assumed of the numbers."""
        return (*filter(is_scalar, self.case.hypotheses), *self.conditions)

    def check(self) -> None:
        """Refuse what would not mean what it seems to."""
        case, numbers = self.case, (*self.assumptions, *(self.loss or ()))
        if any(p.sort != BOOL for p in (self.formula, *self.assumptions)):
            raise Unconfirmed("a claim and its assumptions must be statements")
        if not all(is_scalar(term) and case.random.isdisjoint(term.free) for term in numbers):
            raise Unconfirmed("the assumptions and the loss range may speak only of fixed numbers")
        for node in subterms(self.formula, *numbers):
            if node.op == "app" and (not is_average(node) or node.loose or not case.draws):
                raise Unconfirmed(f"{node.name}(...) cannot stand here")
            if node.op == "var" and ("#" in node.name or not node.sort.is_number):
                raise Unconfirmed(f"{node.name} cannot stand in a claim")
        if case.supremum:
            x = case.supremum[0]
            rest = self.formula.args[1] if self.bounds_supremum else self.formula
            if x in variables(rest, *numbers):
                raise Unconfirmed(f"here {x.name} can stand only in a claim `{x.name} <= ...`")
            if self.bounds_supremum and not case.random.isdisjoint(rest.free):
                raise Unconfirmed(f"a bound on {x.name} may speak only of fixed numbers")
        self._check_names()

    @property
    def bounds_supremum(self) -> bool:
        supremum = self.case.supremum
        return (
            supremum is not None and self.formula.op == "le" and self.formula.args[0] is supremum[0]
        )

    def _check_names(self) -> None:
        """A claim is printed without its setting, so it may not borrow a name from there."""
        case = self.case
        drawn = {x.name for x, _ in case.draws}
        meant = {x.name: x for x in (DELTA, M, *case.parameters, *case.own_variables)}
        if self.is_bare and (meant[DELTA.name] is not DELTA or DELTA in case.own_variables):
            raise Unconfirmed("delta has another meaning in this setting; write Pr(...) >= ...")
        for x in variables(self.formula, *self.assumptions, *(self.loss or ())):
            other = meant.setdefault(x.name, x)
            if x.name in drawn or not isinstance(other, Term) or not other.sort.is_number:
                raise Unconfirmed(f"{x.name} already has a meaning in this claim; use another name")
            if other is not x:
                raise Unconfirmed(f"{x.name} is {other.sort.describe()} in this claim")

    def meaning(self) -> Statement:
        self.check()
        case = self.case
        conditions = map(case.spelled_out, self.conditions)
        return Statement((*case.hypotheses, *conditions), case.spelled_out(self.assertion))

    def in_brief(self) -> str:
        """With the setting given only by the words that it has for itself."""
        words = [self.setting.reads]
        if self.loss:
            words.append(f"for a loss in [{show(self.loss[0])}, {show(self.loss[1])}]")
        return self._with(words)

    def __str__(self) -> str:
        """Any setting but the library's own is written out, whatever it calls itself."""
        if self.setting.is_shipped:
            return self.in_brief()
        lines = "; ".join(self.case.in_full())
        return self._with([f"in a setting that is not the library's ({lines})"])

    def _with(self, setting: list[str]) -> str:
        parts = [show(self.formula)]
        if self.is_bare:
            parts.append("with probability >= 1 - delta")
        parts += setting
        mentioned = variables(self.formula, *self.assumptions, *(self.loss or ()))
        if whole := [x.name for x in mentioned if x.sort == INTEGER and x is not N]:
            parts.append(f"for integer {' and '.join(whole)}")
        if self.assumptions:
            parts.append(f"if {', '.join(map(show, self.assumptions))}")
        return ", ".join(parts)


class Meaningful(Protocol):
    """A claim of this format, or of an earlier one."""

    def meaning(self) -> Statement: ...


@dataclass(frozen=True)
class ClaimProof:
    """A proof of what the claim means, or that its assumptions cannot hold."""

    claim: Meaningful
    proof: Proof

    def __post_init__(self) -> None:
        if type(self.proof) is not Proof:
            raise Unconfirmed("only a theorem of the kernel is a proof")
        meant, shown = self.claim.meaning(), self.proof.statement
        allowed, used = set(meant.facts), set(shown.facts)
        # The order is the prover's choice. All are needed, since each must be shown to be defined.
        complete = used == allowed and shown.goal is meant.goal
        if not complete and not (shown.goal is FALSE and used <= allowed):
            raise Unconfirmed(f"derived {shown}, which is not what the claim means")

    @property
    def statement(self) -> Statement:
        return self.proof.statement
