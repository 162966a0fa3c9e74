"""The verdict on a line about vectors.

It is `unsupported` only if a concrete instance that meets its hypotheses breaks it, the text has
said what each of its symbols is, and a line that differs in one small way is proved.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from checker.papers.vectors import repairs
from checker.papers.vectors.instances import FAILURES, VectorInstance, instances_of
from checker.papers.vectors.lines import VectorAssertion, VectorLine
from checker.papers.vectors.problems import VectorHypothesis, VectorProblem
from checker.prover import schedule
from checker.prover.averages import quantified_goals
from checker.prover.convexity import derived_facts
from checker.prover.convexity.facts import Fact, opened
from checker.prover.convexity.parameters import is_side_condition
from checker.prover.convexity.recurrences import by_induction
from checker.prover.convexity.search import Search
from checker.prover.tactics import Stuck, detach, together
from checker.results import Result, Verdict, result_of
from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import (
    BOOL,
    VECTOR,
    Term,
    conjunction,
    conjuncts,
    functions_in,
    show,
    substitute,
    subterms,
    variable,
)
from checker.trusted.verdicts import judge_step
from checker.workers import clock

_EARLIER = 3.0  # the cost of an earlier line, where a hypothesis costs 1
_FIRST_LOOK, _LONG_LOOK = 60, 1500  # attempts at an instance
_REPAIRS_TRIED = 4


class VectorChecker:
    """It remembers the lines of one job."""

    def __init__(self) -> None:
        self._theorems: dict[VectorAssertion, Theorem | None] = {}
        self._derived: dict[object, list[Fact]] = {}

    def check(self, given: VectorLine) -> Result | None:
        """None if it was not settled."""
        line = given.nearby[given.number]
        theorem = self._theorem(given, line)
        if theorem is None and line.folded and (theorem := self._theorem(given, line.folded)):
            line = line.folded
        if theorem is None or (line.of_stability and _is_conditional(theorem, line)):
            return self._failure(given, line)
        judgement = judge_step(theorem, [*line.assumptions, *line.borrowed])
        used = (
            words for p, words in (line.borrowed | line.setting).items() if p in theorem.hypotheses
        )
        guessed = (f"{words} (assumed)" for words in line.problem.guesses)
        places = {x.statement: x.where for x in reversed([*given.nearby.values()]) if x is not line}
        resting = [where for p, where in reversed(places.items()) if p in theorem.hypotheses]
        reason = f"it follows from {' and '.join(resting)}, which was not proved"
        return result_of(
            judgement,
            setting=tuple(dict.fromkeys(filter(None, (*used, *guessed)))),
            reason=reason if judgement.verdict == Verdict.CONDITIONAL else None,
            _formula=line.goal,
            _advisory=judgement.verdict == Verdict.CONDITIONAL,
        )

    def _theorem(self, given: VectorLine, line: VectorAssertion) -> Theorem | None:
        if line not in self._theorems:
            self._theorems[line] = None  # so that no line comes to rest on itself
            try:
                self._theorems[line] = self._attempt(given, line)
            except clock.OutOfTime:
                del self._theorems[line]  # the time was another line's
                raise
        return self._theorems[line]

    def _attempt(self, given: VectorLine, line: VectorAssertion) -> Theorem | None:
        seen = list(itertools.islice(instances_of(line, _FIRST_LOOK), 8))
        if line.needs is not None and not all(_meets(each, line.needs) for each in seen):
            return None
        if not any(map(_breaks(line.goal), seen)):
            theorem = self._derivation(given, line, line.goal)
            return theorem if theorem is None or seen or _can_be_met(line, theorem) else None
        if line.of_stability:
            return None
        with suppress(Stuck, RuleError):  # it is false, but may follow from an earlier slip
            found = self._from_lines(given, line, line.goal, thorough=False)
            return found if _is_conditional(found, line) else None
        return None

    def _derivation(self, given: VectorLine, line: VectorAssertion, goal: Term) -> Theorem | None:
        with suppress(Stuck, RuleError, clock.OutOfTime), schedule.VECTOR_STEP.limit():
            return Search(self._facts(line), goal).prove(goal, widths=[False])
        with suppress(Stuck, RuleError):
            return self._from_lines(given, line, goal, thorough=True)
        return None

    def _from_lines(
        self, given: VectorLine, line: VectorAssertion, goal: Term, *, thorough: bool
    ) -> Theorem:
        """Earlier lines are first assumed, and those that were needed are then proved."""
        earlier = [given.nearby[k] for k in line.earlier if k in given.nearby]
        # A text may say one thing many times, and then the first serves for all.
        in_force = (other for other in reversed(earlier) if _is_in_force(other, line))
        first = {other.statement: other for other in in_force}
        earlier = [other for other in earlier if first.get(other.statement) is other]
        facts = self._facts(line)
        best = None
        for _ in range(2):
            try:
                stated = [Fact.assumed(other.statement, _EARLIER) for other in earlier]
                theorem = _proof([*facts, *stated], goal, thorough=thorough)
            except Stuck:
                if best is None:
                    raise
                break
            for other in (x for x in earlier if x.statement in theorem.hypotheses):
                if (proved := self._theorem(given, other)) is not None:
                    theorem = detach(
                        kernel.discharge(theorem, other.statement), _stated(other, proved)
                    )
            best, sound = theorem, [x for x in earlier if x.statement not in theorem.hypotheses]
            if len(sound) == len(earlier):
                break
            earlier = [x for x in sound if self._theorems.get(x, True) is not None]
        if best is None:
            raise Stuck(goal)
        for other in given.nearby.values():  # what an earlier line needed, this one now needs
            if other is not line and _is_in_force(other, line):
                needed = best.hypotheses.intersection(_standing(other))
                line.borrowed |= {
                    p: other.setting.get(p, "") for p in _standing(other) if p in needed
                }
        return best

    def _facts(self, line: VectorAssertion) -> list[Fact]:
        key = tuple(dict.fromkeys(_standing(line)))
        if key not in self._derived:
            self._derived[key] = _consequences(line.problem, [*map(Fact.assumed, key)])
        return [*map(Fact.assumed, dict.fromkeys(line.assumptions)), *self._derived[key]]

    def _failure(self, given: VectorLine, line: VectorAssertion) -> Result | None:
        if line.doubt:
            return None
        seen: list[VectorInstance] = []
        broken = None
        with suppress(clock.OutOfTime), schedule.VECTOR_INSTANCES.limit():
            for instance in instances_of(line, _LONG_LOOK):
                seen.append(instance)
                broken = broken or (instance if _breaks(line.goal)(instance) else None)
                if broken and len(seen) >= 80:
                    break
        if broken is None:
            return None
        if line.needs is not None and not _meets(broken, line.needs):
            if VectorChecker()._is_proved(_supposing(given, line.needs)):
                missing = opened(line.needs)[1]
                step = {x: variable("t", x.sort) for x in opened(line.needs)[0]}
                return _alarm(
                    line,
                    broken,
                    "a hypothesis is missing; it is proved where",
                    substitute(missing, step),
                )
            return None
        for repair in itertools.islice(_plausible(line.goal, [broken, *seen]), _REPAIRS_TRIED):
            theorem = self._derivation(given, line, repair)
            if theorem is not None and not _is_conditional(theorem, line):
                return _alarm(line, broken, "with one change it is proved", repair)
        return None

    def _is_proved(self, given: VectorLine) -> bool:
        line = given.nearby[given.number]
        theorem = self._theorem(given, line)
        return theorem is not None and not _is_conditional(theorem, line)


def _alarm(line: VectorAssertion, broken: VectorInstance, words: str, repair: Term) -> Result:
    return Result(
        verdict=Verdict.UNSUPPORTED,
        read_as=show(line.goal),
        reason="it fails in one dimension, at an instance that meets its hypotheses",
        witness=broken.in_words(line.goal),
        setting=tuple(dict.fromkeys(line.setting.values())),
        repairs=(f"{words}: {show(repair)}",),
        _repairs=(repair,),
        _formula=line.goal,
    )


def _can_be_met(line: VectorAssertion, theorem: Theorem) -> bool:
    """A formula with a slip in it can contradict the words beside it, and then all would follow."""
    used = [h for h in line.problem.hypotheses if h.by_construction or h.term in theorem.hypotheses]
    formulas = (h.term for h in used if not h.by_construction)
    of_vectors = (f for f in functions_in(*formulas) if VECTOR in f.domain and f.result != BOOL)
    if not any(of_vectors):
        return True
    fewer = replace(line, problem=replace(line.problem, hypotheses=used))
    return next(instances_of(fewer, _LONG_LOOK // 5), None) is not None


def _meets(instance: VectorInstance, p: Term) -> bool:
    with suppress(*FAILURES):
        return instance.holds(p)
    return False


def _supposing(given: VectorLine, p: Term) -> VectorLine:
    def with_it(line: VectorAssertion) -> VectorAssertion:
        hypotheses = [
            *line.problem.hypotheses,
            VectorHypothesis(p, "", None, by_construction=False),
        ]
        return replace(line, problem=replace(line.problem, hypotheses=hypotheses), borrowed={})

    return given._replace(nearby={k: with_it(line) for k, line in given.nearby.items()})


def _consequences(problem: VectorProblem, hypotheses: Sequence[Fact]) -> list[Fact]:
    found, moduli = list[Fact](), {}
    updates = [update.body for update in problem.recurrences.values()]
    for objective in problem.objectives:
        own = list(derived_facts.of_objective(objective, hypotheses))
        found += [*derived_facts.contractions(objective, updates, [*hypotheses, *own]), *own]
        if (modulus := objective.constants.get("strongly_convex")) is not None:
            moduli[objective.value.body.data] = modulus
    for minimiser in problem.minimisers:
        found += derived_facts.growth(minimiser, moduli, hypotheses)
    for subgradient in problem.subgradients:
        found += derived_facts.of_subgradient(*subgradient, problem.objectives, hypotheses)
    return found


def _is_conditional(theorem: Theorem, line: VectorAssertion) -> bool:
    return not theorem.hypotheses <= {*line.assumptions, *line.borrowed}


def _breaks(goal: Term) -> Callable[[VectorInstance], bool]:
    def test(instance: VectorInstance) -> bool:
        with suppress(*FAILURES):
            left, right = map(instance.value, goal.args)
            return not instance.holds(goal) and abs(left - right) > 1e-3 * (1 + abs(left))
        return False

    return test


def _plausible(goal: Term, instances: Sequence[VectorInstance]) -> Iterator[Term]:
    """The repairs that no instance breaks, the tightest first."""

    def looseness(repair: Term) -> float:
        total = 0.0
        for instance in instances[:12]:
            with suppress(*FAILURES):
                total += abs(instance.value(repair.args[0]) - instance.value(repair.args[1]))
        return total

    kept = [p for p in repairs.near(goal) if not any(map(_breaks(p), instances))]
    return iter(sorted(kept, key=looseness))


def _proof(facts: Sequence[Fact], goal: Term, *, thorough: bool) -> Theorem:
    search = Search(facts, goal)
    with suppress(Stuck):
        return search.prove(goal, widths=[False])
    with suppress(Stuck, RuleError, clock.OutOfTime), schedule.VECTOR_STEP.limit():
        return by_induction(facts, goal)
    with suppress(Stuck):
        return search.prove(goal, widths=[True])
    if not thorough:
        raise Stuck(goal)
    if any(t.op in ("sqrt", "exp", "log", "sup", "prod") for t in subterms(goal)):
        with suppress(clock.OutOfTime), schedule.VECTOR_STEP.limit():
            plain = [fact.proof() for fact in facts if is_side_condition(fact.claim)]
            return quantified_goals.solve(plain, goal)
    raise Stuck(goal)


def _standing(line: VectorAssertion) -> list[Term]:
    return [p for p in line.assumptions if not {*conjuncts(p)} <= {*line.guards}]


def _is_in_force(other: VectorAssertion, line: VectorAssertion) -> bool:
    """Whether all that the text had supposed there is still supposed here."""
    standing = set(_standing(other))
    supposed = (h.offset for h in other.problem.hypotheses if h.term in standing)
    return all(offset in (None, -1) or offset in line.in_force for offset in supposed)


def _stated(line: VectorAssertion, theorem: Theorem) -> Theorem:
    """The line for all values of its variables."""
    guard = conjunction(line.guards)
    if line.guards:
        parts = {part.claim: part.proof() for part in Fact.assumed(guard).parts()}
        for p in [p for p in theorem.hypotheses if {*conjuncts(p)} <= parts.keys()]:
            theorem = detach(kernel.discharge(theorem, p), together(parts[q] for q in conjuncts(p)))
        theorem = kernel.discharge(theorem, guard)
    for x in reversed(line.general):
        theorem = kernel.generalise(theorem, x)
    return theorem
