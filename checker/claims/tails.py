"""A claim about a probability, as: this event fails with at most that probability."""

from __future__ import annotations

from typing import NamedTuple

from checker.prover.goal_forms import ascending, one_sided, without_not
from checker.prover.polynomials import linear_in
from checker.trusted.statements.claims import depends_on_sample
from checker.trusted.statements.symbols import GAP, MEAN, PROBABILITY, RANDOM, RISK, TRAINING_RISK
from checker.trusted.terms import ONE, ZERO, Term, call, negation, replace, substitute, variable


class Piece(NamedTuple):
    """G <= allowance if `upper`, and else -G <= allowance. The allowance may mention Rhat."""

    upper: bool
    allowance: Term
    strict: bool


class Tail(NamedTuple):
    assertion: Term
    probability: Term  # the Pr(...) in it
    good: Term
    level: Term
    strict: bool  # whether the probability of failure must be below the level

    @property
    def counts_failures(self) -> bool:
        return self.probability.args[0] is not self.good

    @property
    def pieces(self) -> list[Piece] | None:
        """The event as bounds on G, if it is linear in G."""
        shape, names = with_numbers_named(self.good)
        parts = _conjoined(shape)
        found = [_piece(part) for part in parts]
        return (
            [p._replace(allowance=substitute(p.allowance, names)) for p in found if p]
            if all(found)
            else None
        )


def _conjoined(p: Term) -> list[Term]:
    if p.op == "not" and p.args[0].op == "or":
        return [part for arg in p.args[0].args for part in _conjoined(negation(arg))]
    return one_sided(without_not(p))


def with_numbers_named(term: Term) -> tuple[Term, dict[Term, Term]]:
    """The term with a variable for each largest part that the sample does not affect."""
    names: dict[Term, Term] = {}

    def visit(node: Term) -> None:
        if node.sort.is_number and not depends_on_sample(node):
            if node.op != "num":
                names.setdefault(node, variable(f"number#{len(names)}"))
        else:
            for arg in node.args:
                visit(arg)

    visit(term)
    return replace(term, names), {x: part for part, x in names.items()}


def _piece(p: Term) -> Piece | None:
    sides = ascending(p)
    if sides is None:
        return None
    line = linear_in(substitute(sides[1] - sides[0], {RISK: GAP + TRAINING_RISK}), GAP)
    if line is None or line[0].op != "num":
        return None
    slope, rest = line[0].data, line[1]
    if (in_training_risk := linear_in(rest, TRAINING_RISK)) and in_training_risk[0] is ZERO:
        rest = in_training_risk[1]
    if slope == 0:  # a bound on Rhat alone, such as 0 <= Rhat
        return None
    return Piece(slope < 0, rest if abs(slope) == 1 else rest / abs(slope), sides[2])


def _complement(level: Term) -> Term:
    return level.args[1] if level.op == "sub" and level.args[0] is ONE else ONE - level


def as_tail(assertion: Term) -> Tail | None:
    # Spelled out, the two are one term.
    assertion = replace(assertion, {call(MEAN, RISK - TRAINING_RISK): call(MEAN, GAP)})
    sides = ascending(assertion)
    if sides is None:
        return None
    small, large, strict = sides
    if small.data == PROBABILITY and RANDOM.isdisjoint(large.free):
        return Tail(assertion, small, negation(small.args[0]), large, strict)
    if large.data == PROBABILITY and RANDOM.isdisjoint(small.free):
        return Tail(assertion, large, large.args[0], _complement(small), strict)
    return None
