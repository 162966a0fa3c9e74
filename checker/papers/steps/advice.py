"""The pin that would settle a line which fails as read."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator

from checker.trusted.statements.statement import Statement
from checker.trusted.terms import ONE, Term, apply, integer_literal, variables


def further_assumptions(statement: Statement) -> Iterator[list[Term]]:
    """Simple conditions that a text may leave unsaid, the weakest first."""
    goal = statement.goal
    symbols = variables(goal)
    bounded = {x for p in statement.assumptions for x in p.free}
    positive = [x > 0 for x in symbols if x not in bounded]
    if positive:
        yield positive
    if (simpler := _cancelled(goal)) is not goal:
        yield [*positive, simpler]
    if goal.op != "eq" and len(symbols) <= 4:
        for x, bound in itertools.product(symbols, ("ge", "le")):
            yield [*(p for p in positive if bound == "le" or x not in p.free), apply(bound, x, ONE)]


def _factors(term: Term) -> Counter[Term]:
    if term.op in ("mul", "div"):
        found = _factors(term.args[0])
        (found.update if term.op == "mul" else found.subtract)(_factors(term.args[1]))
        return found
    if term.op == "pow" and (power := integer_literal(term.args[1])) is not None:
        return Counter({base: count * power for base, count in _factors(term.args[0]).items()})
    return Counter({} if term is ONE else {term: 1})


def _cancelled(goal: Term) -> Term:
    """`eta^2*K <= eta` comes down to `eta*K <= 1`."""
    left, right = map(_factors, goal.args)
    shared = any(factor.free for factor in left.keys() & right.keys())
    left.subtract(right)
    if not shared or any(factor.args for factor, count in left.items() if count):
        return goal
    sides = []
    for powers in (+left, -left):
        factors = [base if count == 1 else base**count for base, count in powers.items()]
        side = factors[0] if factors else ONE
        for factor in factors[1:]:
            side *= factor
        sides.append(side)
    return apply(goal.op, *sides)
