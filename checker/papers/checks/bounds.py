"""From a link about the gap to the claims that it may be, in the symbols of the library."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from checker.papers.checks.bound_doubts import doubts_about, rivals_of
from checker.papers.checks.bound_scope import bounds_something_else, only_means, outside_scope
from checker.papers.checks.jobs import ClaimJob, Reading
from checker.papers.reading.conditions import Kind
from checker.papers.reading.losses import Range
from checker.papers.reading.paper import Paper
from checker.papers.reading.premises import Premises
from checker.papers.reading.risks import RiskNotation, is_bare, speaks_of_gap
from checker.papers.reading.setting import Setting
from checker.papers.reading.stabilities import SEED_AVERAGED, Role, Stability
from checker.papers.reading.steps import Step, named, names_in, with_integers
from checker.syntax.latex.cursor import Unreadable
from checker.syntax.latex.readings import read_tokens, unusual_readings
from checker.syntax.latex.tokens import Tokens
from checker.trusted.statements import symbols
from checker.trusted.statements.symbols import BETA, BIG_O, DELTA, MEAN, PROBABILITY, RANDOM, M, N
from checker.trusted.terms import (
    ONE,
    ORDERINGS,
    ZERO,
    Term,
    call,
    equal,
    show,
    substitute,
    subterms,
)

_RISKS = {symbols.RISK: "the risk", symbols.TRAINING_RISK: "the training risk"}
_RANDOM_NAMES = names_in(*RANDOM)
_STANDING = {DELTA > 0, ZERO < DELTA, DELTA < 1, N >= 1, N > 0, BETA >= 0, ZERO <= BETA, M > 0}
_DEVIATION = re.compile(r"(var)?epsilon|eps|[stux]|tau")


class NotAClaim(Exception):
    """The link speaks of the gap, but is no bound that can be checked. It holds the reason."""


def bound_job(paper: Paper, step: Step, pinned: bool) -> ClaimJob | None:
    """None if the link is not about the two risks. Raises `Unreadable` if it is, but unreadably."""
    link, roles = step.link, paper.pins.at(step.offset).symbols
    if not link.left or not link.right or link.relation.text in (":=", "=:"):
        return None
    risks = {said.value: named(role) for role, said in roles.items() if role in _RANDOM_NAMES}
    notation = RiskNotation(paper.risks, step.offset, risks, paper.stabilities.mentions)
    try:
        term = read_tokens(link.tokens, notation)
    except Unreadable:
        if speaks_of_gap(*(term for term, _ in notation.met.values())):
            raise
        return None
    if not speaks_of_gap(term):
        return None
    assumed = paper.conditions.of[step].kind in (Kind.LET, Kind.IF) and not pinned
    if term.op not in ORDERINGS or assumed:
        raise NotAClaim("it is an identity, a definition or a condition, and no bound")
    if reason := next(outside_scope(paper, step, term, notation.rule, pinned), None):
        raise NotAClaim(reason)
    aside = RiskNotation(paper.risks, step.offset, risks, paper.stabilities.mentions)
    tokens = _on_one_event(step, term, aside)
    term = read_tokens(tokens, notation)
    return _Bound(paper, step, tokens, term, notation, pinned).job()


def _on_one_event(step: Step, term: Term, notation: RiskNotation) -> Tokens:
    """The link, or all of `a <= G <= b`, whose two tails share one chance of failure."""

    def is_tail(term: Term) -> bool:
        allowance = names_in(term) - _RANDOM_NAMES
        return term.op in ORDERINGS and is_bare(term) and speaks_of_gap(term) and bool(allowance)

    link = step.link
    for other in step.chain.links() if is_tail(term) else ():
        if other.right == link.left or other.left == link.right:
            first, second = (other, link) if other.right == link.left else (link, other)
            with suppress(Unreadable):
                if is_tail(read_tokens(other.tokens, notation)):
                    return [*first.tokens, second.relation, *second.right]
    return link.tokens


class _Bound:
    def __init__(
        self,
        paper: Paper,
        step: Step,
        tokens: Tokens,
        term: Term,
        notation: RiskNotation,
        pinned: bool,
    ) -> None:
        self.paper, self.step, self.term, self.pinned = paper, step, term, pinned
        self.tokens, self.notation = tokens, notation
        self.lines: list[str] = []  # the setting, in words
        self.doubts: list[str] = []
        self.own = names_in(term) - _RANDOM_NAMES
        # The stability and the confidence may be restricted without being in the formula.
        setting = Setting(paper, step.offset, self.own)
        stability = setting.stability(elsewhere=True)
        implicit = (stability and stability.symbol, is_bare(term) and setting.failure_chance())
        names = self.own | {role.name for role in implicit if role}
        self.premises = Premises(paper, step, names, without=_RANDOM_NAMES | notation.met.keys())
        self.setting = Setting(paper, step.offset, self.own | names_in(*self.premises.terms))
        self.stability = self._stability()
        self.roles = {self.stability.symbol.name: BETA} if self.stability.value.op == "var" else {}
        self._cast(self.setting.size() or self.setting.assumed_size(), N, "the sample size")
        self.level = self._level()

    def job(self) -> ClaimJob:
        term = self.term
        ranges = self._ranges()
        self._describe_risks()
        self.lines += self.premises.described()
        assumptions = [*self.premises.terms, *self._deviations(ranges[0])]
        rivals = rivals_of(self.setting, self.step, self.premises, self.stability.symbol.name)
        rivals = [] if self.pinned else rivals
        self.doubts += doubts_about(self.setting, self.step, term, self.stability.symbol, rivals)
        # Hardly anyone means base 2 in such a bound, and it would excuse a lost factor.
        others = unusual_readings(self.tokens, self.notation, binary_log=False)
        readings = [self._reading(term, loss, assumptions) for loss in ranges]
        readings += [self._reading(other, ranges[0], assumptions) for other in others]
        readings += [
            self._reading(term, ranges[0], [*assumptions, *c.terms]) for c in rivals if c.terms
        ]
        if self.stability.convention == Role("remove", None):  # a guess must not raise an alarm
            readings += [reading._replace(stability="replace") for reading in readings]
        doubt = None if self.pinned else next(iter(self.doubts), None)
        site = self.paper.site(self.step)
        return ClaimJob(site, tuple(dict.fromkeys(readings)), tuple(self.lines), self.pinned, doubt)

    def _say(self, text: str, offset: int | None) -> None:
        self.lines.append(f"{text} ({self.paper.where(offset, self.step.offset)})")

    def _cast(self, role: Role | None, symbol: Term, part: str) -> None:
        if role and role.name not in self.roles:
            self.roles[role.name] = symbol
            self._say(f"{role.name} is {part}", role.offset)

    def _stability(self) -> Stability:
        paper, setting, offset = self.paper, self.setting, self.step.offset
        found = setting.stability(elsewhere=True)
        if found is None:
            rival = paper.stabilities.has_other_meaning("beta", -1, offset)
            spoken_of = self.pinned or "stab" in paper.layout.words(*paper.layout.section(offset))
            if "beta" not in setting.names or rival or not spoken_of:
                advice = "pin one with `symbols beta = ...`"
                raise NotAClaim(f"no symbol in it was read as a uniform stability; {advice}")
            found = paper.stabilities.described(Role("beta", None), offset)
            self.doubts.append("the text does not say that beta is the stability")
        if found.notion.name == SEED_AVERAGED and only_means(self.term):
            self._say("the loss is averaged over the algorithm's own draws", found.notion.offset)
        elif found.notion.name != "uniform":
            notion = f"{found.notion.name}, {paper.where(found.notion.offset, offset)}"
            raise NotAClaim(f"its notion of stability ({notion}) is not uniform stability")
        self._say(f"{found.convention.name}-one stability", found.convention.offset)
        self._say(f"{show(found.value)} is the stability", found.symbol.offset)
        return found

    def _level(self) -> Term | None:
        """The probability with which a bare inequality is claimed. It also finds delta."""
        setting, term, part = self.setting, self.term, "the chance of failure"
        chance = setting.failure_chance()
        if not is_bare(term):
            sides = term.args if PROBABILITY in term.free else ()
            bounds = [x.args[1] if x.op == "sub" and x.args[0] is ONE else x for x in sides]
            written = [Role(x.name, self.step.offset) for x in bounds if x.op == "var"]
            usual = [Role("delta", None)] * any(
                "delta" in names_in(x) for x in bounds if x.op != "app"
            )
            used = [role for role in (*written, chance, *usual) if role and role.name in self.own]
            self._cast(next(iter(used), None), DELTA, part)
            return None
        if stated := setting.confidence:
            if not self.paper.layout.sentence(self.step.offset).holds(stated.offset):
                self.doubts.append("its probability is not stated in its own sentence")
            self._cast(chance, DELTA, part)
            self._say(f"with probability at least {show(stated.level)}", stated.offset)
            return stated.level
        chance = chance or Role("delta", None)
        if chance.name not in setting.names and not self.pinned:
            raise NotAClaim("the probability with which it holds was not read")
        self.doubts.append("the probability with which it holds was not read")
        self._cast(chance, DELTA, part)
        self._say(f"with probability at least 1 - {chance.name}", None)
        return ONE - named(chance.name)

    def _ranges(self) -> list[Range]:
        ranges = self.setting.ranges()
        if not self.pinned and self.paper.losses.is_unbounded(self.step.offset):
            raise NotAClaim("its loss is said to be unbounded")
        tops = sorted((self.own - self.roles.keys()) & {"M", "B"})
        if not (ranges or self.pinned or only_means(self.term)):
            self._check_assumed_range(tops)
        if not ranges and tops == ["B"]:
            self.doubts.append("the range of the loss was not read")
        likeliest = (
            ranges[0] if ranges else Range(None, ZERO, named(tops[0]) if len(tops) == 1 else ONE)
        )
        shown = f"loss in [{show(likeliest.lo)}, {show(likeliest.hi)}]"
        self._say(shown, likeliest.offset)
        return ranges or [likeliest]

    def _check_assumed_range(self, tops: list[str]) -> None:
        advice = "pin its range with `loss 0, M`"
        if not tops and self.paper.losses.may_be_unbounded(self.step.offset):
            raise NotAClaim(f"its loss may be unbounded; {advice}")
        for name in tops:
            taken = self.paper.stabilities.has_other_meaning(name, -1, self.step.offset)
            if taken or bounds_something_else(self.paper, name, self.step.offset):
                raise NotAClaim(f"{name} does not seem to bound the loss; {advice}")

    def _describe_risks(self) -> None:
        for name, (meaning, offset) in self.notation.met.items():
            if offset is not None or name != show(meaning):
                self._say(f"{name} is {_RISKS.get(meaning, 'the gap')}", offset)
        two_tails = any(node.op == "abs" and speaks_of_gap(node) for node in subterms(self.term))
        two_tails = two_tails or self.term.op == "and"
        if PROBABILITY in self.term.free or self.level is not None:
            self._say("two tails" if two_tails else "one tail", self.step.offset)

    def _deviations(self, loss: Range) -> list[Term]:
        """The epsilon of a tail bound is positive. Nothing is assumed of any other symbol."""
        events = [t for t in subterms(self.term) if t.op == "app" and t.data == PROBABILITY]
        level = () if self.level is None else (self.level,)
        other = self.own - self.roles.keys() - names_in(self.stability.value, loss.lo, loss.hi)
        # A deviation sets the probability too; any other symbol is part of the allowance.
        chances = names_in(
            *level, *(side for side in self.term.args if side not in events and events)
        )
        deviations = {name for name in other & chances if _DEVIATION.fullmatch(name)}
        if unknown := other - deviations - names_in(*self.premises.terms):
            raise NotAClaim(
                f"nothing was read about {', '.join(sorted(unknown))}; pin it with `assume`"
            )
        if constants := other - deviations - self.premises.fixed:
            self.doubts.append(f"{min(constants)} may stand for a particular constant")
        unbounded = sorted(deviations - names_in(*self.premises.terms))
        for name in unbounded:
            self._say(f"{name} > 0", None)
        return [named(name) > 0 for name in unbounded]

    def _reading(self, term: Term, loss: Range, assumptions: Sequence[Term]) -> Reading:
        roles = dict(self.roles)
        if loss.hi.op == "var" and loss.lo in (ZERO, -loss.hi):
            roles.setdefault(loss.hi.name, M)
        # A symbol that has the library's name for a role, but not that role, gets another name.
        renamed = {x.name: named(f"{x.name}_0") for x in (N, BETA, DELTA, M)} | roles
        values = {named(name): value for name, value in renamed.items()}
        term = term if self.level is None else call(PROBABILITY, term) >= self.level
        everything = (term, self.stability.value, loss.lo, loss.hi, *assumptions)
        integers = self.premises.integers - roles.keys()
        term, value, lo, hi, *kept = with_integers(
            (substitute(t, values) for t in everything), integers
        )
        if self.level is not None and term.args[1] is ONE - DELTA:
            term = term.args[0].args[0]
        if value is not BETA:
            kept.append(equal(BETA, value))
        if (lo.free | hi.free) - {M}:
            kept.append(lo < hi)
        if BIG_O in term.free:  # a rate is meant for a sample and a confidence that are not trivial
            kept += [N >= 3] if MEAN in term.free else [N >= 3, DELTA <= ONE / 3]
        needed = tuple(p for p in dict.fromkeys(kept) if p not in _STANDING)
        return Reading(term, needed, self.stability.convention.name, (lo, hi))
