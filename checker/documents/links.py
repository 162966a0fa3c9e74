"""From a link between two numbers to the job that checks it, with all that the text assumes."""

from __future__ import annotations

from collections.abc import Iterable

from checker.documents.conditions import Kind
from checker.documents.jobs import LinkJob
from checker.documents.link_doubts import Doubts
from checker.documents.paper import Paper
from checker.documents.premises import Premises
from checker.documents.setting import Role, Setting
from checker.documents.steps import (
    LocalNotation,
    Step,
    named,
    names_in,
    plain_relation,
    with_integers,
)
from checker.results import Result, Verdict
from checker.syntax.latex.readings import unusual_readings
from checker.terms import INTEGER, ONE, ZERO, Term, show, variables

_MOST_RIVALS = 6


class _Roles:
    """What follows from a symbol's part in the setting, and the values that it usually has."""

    def __init__(self, setting: Setting) -> None:
        self.facts: list[Term] = []
        self.usual: list[Term] = []
        self.integers: set[str] = set()
        self.described: list[str] = []
        self._setting = setting
        if n := self._take(setting.size(), "the sample size"):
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

    def _take(self, role: Role | None, part: str) -> Term | None:
        setting = self._setting
        if role is None or role.name not in setting.names or not setting.is_near(role.offset):
            return None
        where = setting.paper.where(role.offset, setting.offset)
        self.described.append(f"{role.name} is {part} ({where})")
        return named(role.name)


def _no_claim(paper: Paper, step: Step, goal: Term, premises: Premises) -> str | None:
    """Why the link states nothing that could be checked, if it does not."""
    assumed = paper.conditions.of[step].kind not in (Kind.ASSERTED, Kind.SINCE, Kind.DEFINES)
    if assumed or step.link.relation.text in (":=", "=:"):
        return "it is a condition or a definition"
    for side, other in (goal.args, goal.args[::-1]):
        if side.op == "var" and side.name not in names_in(other, *premises.terms):
            return f"it defines {side.name}, or rests on what {side.name} is"
    return None


def link_job(paper: Paper, step: Step, goal: Term, pinned: bool) -> LinkJob | Result:
    premises = Premises(paper, step, names_in(goal))
    if not pinned and (reason := _no_claim(paper, step, goal, premises)):
        return paper.site(step).result(Verdict.SKIPPED, reason, show(goal))
    roles = _Roles(Setting(paper, step.offset, names_in(goal, *premises.terms)))
    doubts = Doubts(paper, step, goal, premises, names_in(*roles.facts))
    doubt = doubts.undeclared() if pinned else doubts.first()
    assumptions = roles.facts + premises.terms
    # A sum up to n is written for a whole n that is at least 1.
    limits = sorted(x.name for x in variables(goal) if x.sort == INTEGER)
    assumptions += [named(name) >= 1 for name in limits if name not in names_in(*assumptions)]

    def sorted_as(terms: Iterable[Term]) -> tuple[Term, ...]:
        whole = {*roles.integers, *premises.integers, *limits}
        return tuple(dict.fromkeys(with_integers(terms, whole)))

    rivals = [] if pinned or doubt else [c for c in doubts.rivals if c.terms][:_MOST_RIVALS]
    notation = LocalNotation(paper.usage, step.offset)
    return LinkJob(
        site=paper.site(step),
        goal=sorted_as([goal])[0],
        assumptions=sorted_as(assumptions),
        setting=(*roles.described, *premises.described()),
        pinned=pinned,
        doubt=doubt,
        other_readings=()
        if doubt
        else sorted_as(unusual_readings(plain_relation(step.link), notation)),
        usual=None if pinned or doubts.self_contained else sorted_as(roles.usual),
        rivals=tuple(
            (paper.where(c.step.offset, step.offset), sorted_as(c.terms or ())) for c in rivals
        ),
    )
