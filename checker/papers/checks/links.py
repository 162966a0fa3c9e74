"""From a link between two numbers to the job that checks it, with all that the text assumes."""

from __future__ import annotations

import re
from collections.abc import Iterable

from checker.papers.checks.jobs import LinkJob
from checker.papers.checks.link_doubts import Doubts
from checker.papers.reading.conditions import Condition, Kind
from checker.papers.reading.paper import Paper
from checker.papers.reading.premises import Premises
from checker.papers.reading.setting import Setting
from checker.papers.reading.stabilities import Role
from checker.papers.reading.steps import Step, named, names_in, plain_relation, with_integers
from checker.results import Result, Verdict
from checker.syntax.latex.readings import unusual_readings
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import INTEGER, ONE, ZERO, Term, show, variables

_MOST_RIVALS = 6
_COUNTER = re.compile(r"[dijklmnpqrstDKNT](_|$)")  # letters that often stand for whole numbers


class _Roles:
    """What follows from a symbol's part in the setting, and the values that it usually has."""

    def __init__(self, setting: Setting) -> None:
        self.facts: list[Term] = []
        self.usual: list[Term] = []
        self.integers: set[str] = set()
        self.certain: set[str] = set()  # the evidence is near enough to rest an alarm on
        self.described: list[str] = []
        self._setting = setting
        if n := self._take(setting.size(), "the sample size", lasting=True):
            self.integers.add(n.name)
            self.facts.append(n >= 1)
            self.usual.append(n >= 10)
        stability = setting.stability()
        if beta := self._take(stability.symbol if stability else None, "the stability"):
            self.facts.append(beta >= 0)
            self.usual += [beta > 0, beta <= ONE / 10]
        if delta := self._take(setting.failure_chance(), "the chance of failure"):
            self.facts += [delta > 0, delta < 1]
            self.usual.append(delta <= ONE / 10)
        for loss in setting.ranges()[:1]:
            simple = loss.hi.op == "var" and loss.lo in (ZERO, -loss.hi)
            if simple and (
                top := self._take(Role(loss.hi.name, loss.offset), "the bound on the loss")
            ):
                self.facts.append(top > 0)

    def _take(self, role: Role | None, part: str, lasting: bool = False) -> Term | None:
        setting = self._setting
        if role is None or role.name not in setting.names:
            return None
        if setting.is_near(role.offset):
            self.certain.add(role.name)
        elif not lasting:
            return None
        where = setting.paper.where(role.offset, setting.offset)
        self.described.append(f"{role.name} is {part} ({where})")
        return named(role.name)


def _no_claim(paper: Paper, step: Step, goal: Term, premises: Premises) -> str | None:
    """Why the link states nothing that could be checked, if it does not."""
    condition = paper.conditions.of[step]
    assumed = condition.kind not in (Kind.ASSERTED, Kind.SINCE, Kind.DEFINES)
    if assumed or step.link.relation.text in (":=", "=:") or goal in premises.terms:
        return "it is a condition or a definition"
    bearing = [p for p in premises.terms if p.op == "eq" or goal.op != "eq"]
    for side, other in (goal.args, goal.args[::-1]):
        if side.op == "var" and side.name not in names_in(other, *bearing):
            return f"it defines {side.name}, or rests on what {side.name} is"
    return None


def _left_unsaid(goal: Term, assumptions: list[Term], premises: Premises) -> list[Term]:
    """The link with what goes without saying: k is whole, and the d of `n >= d` is positive."""
    ranged = {
        name for c in premises.given if c.step.link.relation.text == "\\in" for name in c.subjects
    }
    for p in assumptions:
        small, large = p.args[:: -1 if p.op in ("gt", "ge") else 1]
        if p.op == "eq" or not small.free:
            ranged |= names_in(small, large)
    positive = [named(name) > 0 for name in sorted(names_in(goal) - ranged)]
    whole = [name for name in names_in(goal) if _COUNTER.match(name)]
    return with_integers([goal, *assumptions, *positive], whole)


def link_job(paper: Paper, step: Step, goal: Term, pinned: bool) -> LinkJob | Result:
    premises = Premises(paper, step, names_in(goal))
    if not pinned and (reason := _no_claim(paper, step, goal, premises)):
        return paper.site(step).result(Verdict.SKIPPED, reason, show(goal))
    roles = _Roles(Setting(paper, step.offset, names_in(goal, *premises.terms)))
    doubts = Doubts(paper, step, goal, premises, frozenset(roles.certain))
    doubt = doubts.undeclared() if pinned else doubts.first()
    assumptions = roles.facts + premises.terms
    # A sum up to n is written for a whole n that is at least 1.
    limits = sorted(x.name for x in variables(goal) if x.sort == INTEGER)
    assumptions += [named(name) >= 1 for name in limits if name not in names_in(*assumptions)]

    def sorted_as(terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(with_integers(terms, {*roles.integers, *premises.integers, *limits}))

    def statement(terms: Iterable[Term]) -> Statement:
        first, *rest = sorted_as(terms)
        return Statement(tuple(dict.fromkeys(rest)), first)

    readings: list[list[Term]] = []
    rivals: list[Condition] = []
    if not doubt:
        others = unusual_readings(plain_relation(step.link), paper.notation(step))
        readings = [[other, *assumptions] for other in others]
    if not doubt and not pinned:
        readings.append(_left_unsaid(goal, assumptions, premises))
        rivals = [c for c in doubts.rivals if c.terms][:_MOST_RIVALS]
    read = statement([goal, *assumptions])
    return LinkJob(
        site=paper.site(step),
        goal=read.goal,
        assumptions=read.assumptions,
        setting=(*roles.described, *premises.described()),
        pinned=pinned,
        doubt=doubt,
        other_readings=tuple(other for other in map(statement, readings) if other != read),
        usual=None if pinned or doubts.self_contained else sorted_as(roles.usual),
        rivals=tuple(
            (paper.where(c.step.offset, step.offset), sorted_as(c.terms or ())) for c in rivals
        ),
    )
