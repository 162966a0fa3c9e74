"""A line as plain arithmetic, and the slips in arithmetic that no unread hypothesis can excuse."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as with_fields

from checker.papers.lines import Line
from checker.papers.meaning.setting import is_probability
from checker.prover import polynomials
from checker.prover.averages.quantified_goals import Opened
from checker.prover.goal_forms import ascending, excess_of, is_evaluable, without_not
from checker.prover.step_reports import readable
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import (
    BINDERS,
    COMPARISONS,
    ZERO,
    Term,
    conjuncts,
    negation,
    replace,
    show,
    variable,
)


def _parts(term: Term) -> Iterator[Term]:
    """The largest numbers in it that are not made by arithmetic from others."""
    if is_evaluable(term):
        return
    if term.op in BINDERS or not all(arg.sort.is_number for arg in term.args) or term.op == "app":
        yield term
    else:
        yield from (part for arg in term.args for part in _parts(arg))


def as_arithmetic(line: Line) -> Line | None:
    """The line with any number for each loss, mean and sum in it. Its setting names them."""
    goal = Opened.of(line.goal).goal
    if is_evaluable(goal) or goal.op not in COMPARISONS or not goal.args[0].sort.is_number:
        return None
    left, right = ({*_parts(side)} for side in goal.args)
    if not (left <= right or right <= left) or not (left and right):
        return None
    parts = list(dict.fromkeys(_parts(goal.args[0] - goal.args[1])))
    names = {part: variable(f"part_{k}") for k, part in enumerate(parts, 1)}
    if any(x.name == y.name for x in names.values() for y in line.statement.term.free):
        return None
    facts = [p for p in line.statement.facts if is_evaluable(p)]
    facts += [x >= 0 for part, x in names.items() if is_probability(part)]
    meanings = zip(names.values(), readable(*parts), strict=True)
    return with_fields(
        line,
        statement=Statement(tuple(facts), replace(goal, names)),
        setting=tuple(f"{x.name} is {show(part)}" for x, part in meanings),
        opaque=tuple(names.values()),
        as_claim=None,
    )


def where_defined(statement: Statement) -> Statement:
    """Unless it is pinned, an author is taken to mean a formula only where it has a value."""
    needed = [
        p for term in (*statement.assumptions, statement.goal) for p in conjuncts(defined(term))
    ]
    return Statement(tuple(dict.fromkeys((*needed, *statement.assumptions))), statement.goal)


def with_signs_alone(line: Line) -> Statement:
    """The line under the ranges of its own symbols, where those on both sides are not 0."""
    facts = [p for p in line.statement.facts if p.free <= line.goal.free and p.op != "eq"]
    signed = (sides[1] for p in facts if (sides := ascending(p)) and sides[0] is ZERO)
    # One that stands on one side only may have been dropped because it vanishes.
    kept = line.goal.args[0].free & line.goal.args[1].free
    positive = [x > 0 for x in signed if x in kept]
    return where_defined(Statement((*facts, *positive), line.goal))


def denials(goal: Term) -> list[Term]:
    left, right = goal.args
    return [left < right, left > right] if goal.op == "eq" else [without_not(negation(goal))]


def as_quadratics(line: Line) -> Iterator[tuple[Term, Term, Term, Term]]:
    """The x, a, b and c with which it says `a*x^2 + b*x + c >= 0`, for an unbounded unknown x."""
    if ascending(line.goal) is None:
        return
    slack = polynomials.expand(excess_of(line.goal))
    for x in (x for x in dict.fromkeys(line.opaque) if x.op == "var"):
        powers = {(t, k) for monomial in slack for t, k in monomial if x in t.free}
        bounds = [p for p in line.statement.facts if x in p.free and p is not (x >= 0)]
        if powers == {(x, 1), (x, 2)} and not bounds:
            yield x, _factor(slack, x, 2), _factor(slack, x, 1), _factor(slack, x, 0)


def _factor(polynomial: polynomials.Polynomial, x: Term, power: int) -> Term:
    terms = ((m, c) for m, c in polynomial.items() if dict(m).get(x, 0) == power)
    return polynomials.to_term({tuple(f for f in m if f[0] is not x): c for m, c in terms})
