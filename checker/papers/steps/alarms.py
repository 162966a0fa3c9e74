"""The one policy for alarms: what may be said of a line that a confirmed instance breaks.

- `refuted`: the instance meets every hypothesis in scope, and all of them were understood.
- `unsupported`: some part was read only as a number, has no stated range, or was introduced in
  words that were not read; but changing one constant, sign or exponent makes the line follow.
  Of a line that is beyond rescue, that may be said whatever hypothesis was not understood.
- Otherwise the line is `skipped`. What was only assumed never raises an alarm.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from checker.papers.lines import Line
from checker.papers.steps import arithmetic, instances
from checker.prover.goal_forms import is_evaluable
from checker.prover.scalars.numeric_checks import look
from checker.prover.scalars.trial_points import sampler_for
from checker.results import Result, Verdict
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import (
    COMPARISONS,
    Term,
    absolute,
    apply,
    equal,
    log,
    make,
    number,
    subterms,
    variables,
)

_POINTS = 24


def survey(assumptions: Sequence[Term], goal: Term, points: int = _POINTS) -> Counter[str]:
    """How often a line about numbers `holds` or is `refuted` at seeded points."""
    # No point can be seen to meet a condition on every term of a sum.
    statement = Statement(tuple(p for p in assumptions if p.op != "all"), goal)
    seen = Counter[str]()
    for point in sampler_for(statement).draws(points):
        outcome = look(statement, point)
        # Intervals cannot confirm an equation that the point was chosen to solve.
        seen[look(Statement((), goal), point) if outcome == "unclear" else outcome] += 1
    return seen


def reservation(line: Line) -> str | None:
    """Why no failure of this line may be reported, if there is a reason."""
    doubts = (d for d in line.doubts if d.grave and not (d.narrows and line.beyond_rescue))
    if grave := next(doubts, None):
        return grave.text
    if line.pinned:
        return None
    if not is_evaluable(line.statement.term):
        return None if line.in_proof or line.goal.op == "eq" else lower_bound(line)
    if (other := _other_reading(line)) is not None:
        return other
    if line.beyond_rescue:
        return None
    solves = line.in_proof and line.goal.op == "eq" and _has_equation(line)
    if not (solves or (line.universal and not line.doubts)) and not _fails_throughout(line):
        return "it holds for some usual values, which the text may assume"
    return None


def verdict(line: Line, *, has_slip: bool) -> tuple[Verdict, str | None]:
    """The verdict on a line that fails, with the reason if that is no alarm."""
    reason = reservation(line)
    if reason is None and not (line.doubts or line.beyond_rescue):
        return Verdict.REFUTED, None
    is_step = line.in_proof and not line.opaque
    if reason is None and has_slip and (is_evaluable(line.goal) or is_step):
        return Verdict.UNSUPPORTED, None
    return Verdict.UNDECIDED if line.pinned else Verdict.SKIPPED, reason or doubt(line)


def doubt(line: Line) -> str:
    """Why a line that fails is not called refuted."""
    return line.doubts[0].text if line.doubts else "the text may assume more of its symbols"


def weakened(line: Line, broken: Result) -> Result:
    reason = f"as read it is false: {broken.reason}; but {doubt(line)}"
    return replace(
        broken, verdict=Verdict.UNSUPPORTED, reason=reason, _certificate=None, _judgement=None
    )


def hopeless_case(line: Line, proves: Callable[[Statement], bool]) -> Statement | None:
    """A case in which the line fails, if it is arithmetic that no hypothesis would rescue.

    Either it is proved false wherever its quantities are not 0, or it has the shape of Young's
    inequality, with constants that are too small for any usual values of its other symbols.
    """
    if line.pinned or not is_evaluable(line.statement.term) or line.goal.op not in COMPARISONS:
        return None
    if any(d.grave and not d.narrows for d in line.doubts):
        return None
    signs = arithmetic.with_signs_alone(line).assumptions
    usual = [p for p in (*line.usual, *_positive(line)) if p.free <= line.goal.free]
    usual += [x >= 2 for x in line.curvatures]  # no text assumes in silence that these are small
    for x, a, b, c in arithmetic.as_quadratics(line) if line.in_proof else ():
        case, has_roots = (*signs, *usual, a > 0, c > 0), b * b > 4 * a * c
        if all(_always(case, p) for p in {has_roots, _in_base_two(has_roots)}):
            return Statement((*case, equal(x, -b / (2 * a))), line.goal)
    # By itself, `2x <= x` may be on the way to showing that x is 0.
    for denial in arithmetic.denials(line.goal) if line.continues else ():
        is_likely = all(_always(signs, p) for p in {denial, _in_base_two(denial)})
        if is_likely and proves(Statement(signs, denial)):
            return Statement(signs, line.goal)
    return None


def _always(assumptions: Sequence[Term], goal: Term) -> bool:
    seen = survey(assumptions, goal)
    return bool(seen["holds"]) and not seen["refuted"]


def _positive(line: Line) -> list[Term]:
    """The text need not say that its constants are positive. An unknown quantity may not be."""
    symbols = (x for x in variables(line.statement.term) if x not in line.opaque)
    return [x > 0 for x in symbols if x.sort.is_number]


def _has_equation(line: Line) -> bool:
    return any(p.op == "eq" for p in line.statement.facts)


def _fails_throughout(line: Line) -> bool:
    """Then no condition that the text leaves unsaid, on a step size for one, could rescue it."""
    facts = line.statement.facts
    sizes = [x > 0 for x in line.opaque if x.op == "var" and (x >= 0) in facts]
    seen = survey([*facts, *line.usual, *_positive(line), *sizes], line.goal)
    seen = seen if seen["refuted"] + seen["holds"] else survey(facts, line.goal)
    # A wrong equation still holds at many simple points, such as those where a symbol is 1.
    allowed = seen["refuted"] if line.goal.op == "eq" else 0
    return seen["refuted"] > 0 and seen["holds"] <= allowed


def _other_reading(line: Line) -> str | None:
    goal, facts = line.goal, line.statement.facts
    if goal.op == "eq" and not goal.free:
        error = absolute(goal.args[0] - goal.args[1])
        rounded = error <= Fraction(1, 50) * absolute(goal.args[1])
        whole = not any(t.op in ("div", "sqrt", "log", "exp", "pi") for t in subterms(goal))
        exact = whole and all(t.data.denominator == 1 for t in subterms(goal) if t.op == "num")
        if not exact and survey((), rounded, 1)["holds"]:
            return "a number in it may have been rounded"
    if (
        goal.op == "eq"
        and goal.free
        and not any(p.op == "eq" for p in facts)
        and not (line.universal or line.beyond_rescue)
    ):
        left, right = ({*side.free} for side in goal.args)
        if left != right:
            return "it may be a condition on its symbols"
    binary = _in_base_two(goal)
    if (
        binary is not goal
        and not line.beyond_rescue
        and not any(t.op == "exp" for t in subterms(line.statement.term))
        and not survey(facts, binary)["refuted"]
    ):
        return "its logarithm may be to base 2"
    return None


def _in_base_two(term: Term) -> Term:
    args = tuple(map(_in_base_two, term.args))
    return (
        apply("div", log(args[0]), log(number(2)))
        if term.op == "log"
        else make(term.op, args, term.data)
    )


def lower_bound(line: Line) -> str | None:
    """A bound that fails for every constant loss says that some algorithm does badly."""
    drawn = instances.draws(instances.without_equations(line.statement), 30, constant_loss=True)
    truths = Counter(instances.holds(instance, line.goal) for instance in drawn)
    return (
        "it is a lower bound, so it speaks of a particular algorithm"
        if truths[False] > truths[True]
        else None
    )
