"""Points at which a scalar statement is false or has no value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from checker.trusted.evaluation import Evaluator, Undefined, refining
from checker.trusted.intervals.arithmetic import Imprecise, Value, hull
from checker.trusted.kernel import Theorem
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Statement, Unconfirmed, require_proved
from checker.trusted.terms import (
    INTEGER,
    REAL,
    TRUE,
    ZERO,
    Function,
    Lambda,
    SortError,
    Term,
    between,
    conjunction,
    equal,
    given,
    negation,
    number,
    show,
    substitute,
    variables,
)


class Root(NamedTuple):
    """A zero of a polynomial (lowest power first) that changes sign between `lo` and `hi`."""

    coefficients: tuple[Fraction, ...]
    lo: Fraction
    hi: Fraction

    def polynomial(self, x: Term) -> Term:
        terms = [c * x**k if k else number(c) for k, c in enumerate(self.coefficients) if c][::-1]
        return sum(terms[1:], terms[0]) if terms else ZERO

    def at(self, x: Fraction) -> Fraction:
        return sum((c * x**k for k, c in enumerate(self.coefficients)), Fraction(0))


# A key is a variable, or a sequence applied to variables: a(t) is given a formula in t.
Point: TypeAlias = Mapping[Term, Term | Root]


def _sequences(point: Point) -> dict[Function, Lambda]:
    """Each formula is checked to have a value at every index, and to depend on nothing else."""
    formulas = {}
    for head, value in point.items():
        if head.op != "app":
            continue
        indices = {arg for arg in head.args if arg.op == "var"}
        if head.sort != REAL or set(head.data.domain) != {INTEGER}:
            raise Unconfirmed(f"{show(head)} is not a sequence of numbers")
        if not isinstance(value, Term) or len(indices) < len(head.args) or head.data in formulas:
            raise Unconfirmed(f"{show(head)} is not given one formula in its indices")
        if not value.free <= indices or defined(value) is not TRUE:
            raise Unconfirmed(f"the formula for {show(head)} may have no value")
        formulas[head.data] = Lambda(head.args, value)
    return formulas


def _written_in(point: Point, p: Term) -> Term:
    values = {x: v for x, v in point.items() if x.op == "var" and isinstance(v, Term)}
    return substitute(p, values, _sequences(point))


def evaluator_at(point: Point, precision: int) -> Evaluator:
    """Each value is checked to exist, and to be of its variable's sort."""
    values: dict[Term, Value] = {}
    sequences = _sequences(point)
    for x, value in point.items():
        if x.op == "app" and x.data in sequences:
            continue  # `closed_at` writes it into the statement
        if x.op != "var" or not x.sort.is_number:
            raise Unconfirmed(f"{show(x)} is not a variable for a number")
        if isinstance(value, Root):
            if x.sort != REAL or value.lo > value.hi or value.at(value.lo) * value.at(value.hi) > 0:
                raise Unconfirmed(f"{x.name} is given a root that may not exist")
            values[x] = hull(value.lo, value.hi, precision)
            continue
        if value.free or not x.sort.accepts(value.sort):
            kind = "an integer" if x.sort == INTEGER else "a number"
            raise Unconfirmed(f"{x.name} is not given {kind}")
        try:
            values[x] = Evaluator({}, precision).value(value)
        except Undefined as error:
            raise Unconfirmed(str(error)) from None
    return Evaluator(values, precision)


def closed_at(statement: Statement, point: Point) -> Statement:
    """With the values written in, so that `t = sqrt(2)` is seen to hold where t is sqrt(2)."""
    assumptions = tuple(_written_in(point, p) for p in statement.assumptions)
    return Statement(assumptions, _written_in(point, statement.goal))


def outcome_at(statement: Statement, point: Point, precision: int) -> str:
    evaluator = evaluator_at(point, precision)
    return outcome(closed_at(statement, point), evaluator)


def at_point(point: Point, p: Term) -> Term:
    """What the kernel must prove to show p at the point, where intervals cannot tell."""
    roots = [(x, value) for x, value in point.items() if isinstance(value, Root)]
    facts = [
        fact
        for x, root in roots
        for fact in (equal(root.polynomial(x), 0), between(root.lo, x, root.hi))
    ]
    return given(conjunction(facts), _written_in(point, p))


def quantified_facts(statement: Statement) -> Term:
    """That the assumptions which begin with `for all` hold. No evaluation can show it."""
    general = (p for p in statement.facts if p.op == "all")
    return conjunction(part for p in general for part in (defined(p), p))


def failure(statement: Statement, verdict: str) -> Term:
    """That the assumptions hold, and the goal is false (`refuted`) or else has no value."""
    assumed = [part for p in statement.facts for part in (defined(p), p)]
    goal = statement.goal
    broken = [defined(goal), negation(goal)] if verdict == "refuted" else [negation(defined(goal))]
    return conjunction([*assumed, *broken])


def outcome(statement: Statement, evaluator: Evaluator) -> str:
    """`outside` the assumptions, `undefined`, `refuted` or `holds`."""
    undefined, unsettled = False, None
    for assumption in statement.facts:
        try:
            if not evaluator.holds(assumption):
                return "outside"
        except Undefined:
            undefined = True  # so in any order, the first such one comes after true ones only
        except Imprecise as error:
            unsettled = error
    if unsettled:
        raise unsettled
    try:
        return (
            "undefined" if undefined else "holds" if evaluator.holds(statement.goal) else "refuted"
        )
    except Undefined:
        return "undefined"


@dataclass(frozen=True)
class PointWitness:
    """It exists only if the statement is `refuted` or `undefined` at the point, as it says."""

    statement: Statement
    verdict: str
    point: Point
    theorem: Theorem | None = None

    def __post_init__(self) -> None:
        if self.verdict not in ("refuted", "undefined"):
            raise Unconfirmed(f"a point cannot show that a statement is {self.verdict}")
        if not self.statement.term.free <= {*self.point, *_sequences(self.point)}:
            missing = [x.name for x in variables(self.statement.term) if x not in self.point]
            raise Unconfirmed(f"no value is given to {', '.join(missing) or 'a function'}")
        try:
            found = (
                self._by_evaluation(self.statement)
                if self.theorem is None
                else self._by_proof(self.theorem)
            )
        except (Imprecise, SortError) as error:
            raise Unconfirmed(str(error)) from None
        if found != self.verdict:
            raise Unconfirmed(f"the statement is not {self.verdict} at this point")

    def _by_evaluation(self, statement: Statement) -> str:
        return refining(lambda bits: outcome_at(statement, self.point, bits))

    def _by_proof(self, theorem: Theorem) -> str:
        refining(lambda bits: evaluator_at(self.point, bits))  # the point exists
        general = quantified_facts(self.statement)
        wanted = failure(self.statement, self.verdict) if general is TRUE else general
        require_proved(at_point(self.point, wanted), theorem)
        if theorem.cited:
            raise Unconfirmed("a witness may not rest on a citation")
        if general is TRUE:
            return self.verdict
        others = tuple(p for p in self.statement.facts if p.op != "all")
        return self._by_evaluation(Statement(others, self.statement.goal))
