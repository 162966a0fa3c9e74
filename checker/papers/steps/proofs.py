"""From a line to its proof: the facts that it may use, and a theorem that it is defined."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from checker.certificates import writer
from checker.papers.lines import Line
from checker.papers.steps import arithmetic, differences, methods, suprema
from checker.papers.steps.alarms import survey
from checker.papers.steps.attempts import Attempt
from checker.prover import inequality, library_lemmas, schedule
from checker.prover.averages import quantified_goals
from checker.prover.goal_forms import is_evaluable
from checker.prover.scalars.methods import Depth
from checker.prover.step_reports import as_step
from checker.prover.tactics import Stuck, assumed, detach, fresh, together
from checker.results import Result, Verdict, result_of
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.terms import Term, body_at, conjunction, subterms, variables
from checker.trusted.verdicts import Written, judge
from checker.workers import clock

_EARLIER = 12
_WHEREVER = "assumed: each expression in it has a value"


class LineProver:
    """Each hypothesis is assumed by itself, so that one line's theorem can serve the next."""

    def __init__(self, certify: bool) -> None:
        self._certify = certify
        self._proved: list[Theorem] = []
        self._memory: dict[Any, Any] = {}

    def proved(self, line: Line) -> Result | None:
        budget = schedule.PINNED_LINE if line.pinned else schedule.LINE
        with suppress(Stuck, clock.OutOfTime), budget.limit():
            if is_evaluable(line.statement.term):
                has_reasons = line.cited or line.theorems
                with suppress(Stuck, clock.OutOfTime), schedule.GIVEN_REASONS.limit():
                    if has_reasons and (result := self._about_samples(line)) is not None:
                        return result
                return self._about_numbers(line)
            return self._about_samples(line)
        return None

    def remember(self, line: Line) -> bool:
        """Whether it is proved. If so, the next lines may use it."""
        with suppress(Stuck, clock.OutOfTime), schedule.LINE.limit():
            self._proved.append(self._theorem(line, (), Depth.FULL))
            return True
        return False

    def follows(self, line: Line) -> bool:
        with suppress(Stuck, clock.OutOfTime), schedule.MENDED_LINE.limit():
            self._theorem(line, ())
            return True
        return False

    def rests_on(self, line: Line, unproved: Sequence[Term]) -> list[Term]:
        """The unproved lines that a proof of this one uses, if there is such a proof."""
        with suppress(Stuck, clock.OutOfTime), schedule.CONDITIONAL_LINE.limit():
            needed = list(unproved)
            self._from_lines(line, needed)
            for p in unproved:
                if len(needed) == 1:
                    break
                with suppress(Stuck):
                    self._from_lines(line, [q for q in needed if q is not p])
                    needed.remove(p)
            return needed
        return []

    def _from_lines(self, line: Line, unproved: Sequence[Term]) -> Theorem:
        return self._theorem(line, [kernel.assume(p) for p in unproved])

    def _about_numbers(self, line: Line) -> Result | None:
        facts, goal = line.statement
        # Conditions on other symbols, and particular values, only slow the prover down.
        direct = tuple(p for p in facts if p.op != "eq" and p.free <= goal.free)
        seen = survey(direct, goal, 12) if len(direct) < len(facts) and not line.pinned else None
        general = seen is not None and not seen["refuted"] and not seen["undefined"]
        statement = Statement(direct if general else facts, goal)
        result = inequality.decide(statement, self._certify)
        if result.verdict == Verdict.UNDEFINED and not line.pinned:
            result = inequality.decide(arithmetic.where_defined(statement), self._certify)
            result = replace(result, notes=(*result.notes, _WHEREVER))
        is_vacuous = inequality.NO_POINT in result.notes and not line.pinned
        return result if result.proved and not is_vacuous else None

    def _theorem(
        self, line: Line, unproved: Sequence[Theorem], depth: Depth = Depth.FAIR
    ) -> Theorem:
        problem, assumptions = line.problem, line.statement.facts
        facts = [kernel.assume(p) for p in assumptions]
        if problem.convention == "remove" and problem.stability is not None:
            key = ("replacement", *(p for p in assumptions if p.op == "all"))
            if key not in self._memory:
                self._memory[key] = differences.replacement_facts(
                    facts, problem.size, problem.stability
                )
            facts += self._memory[key]
        usable = [t for t in self._proved[-_EARLIER:] if t.hypotheses <= set(assumptions)]
        usable += _named_theorems(line)
        if is_evaluable(line.goal):
            given = usable if line.cited or line.theorems else []
            return quantified_goals.prove_goal([*facts, *given, *unproved], line.goal, depth)
        ways = methods.FROM_LINES if unproved else methods.PROOFS
        attempt = Attempt(
            line.goal, tuple(facts), (*usable, *unproved), problem, ways, self._memory
        )
        return attempt.prove(line.goal)

    def _about_samples(self, line: Line) -> Result | None:
        theorem = self._theorem(line, ())
        statement = line.statement
        scalars = [p for p in statement.facts if is_evaluable(p)]
        with suppress(inequality.Settled):
            if inequality.is_satisfiable(scalars):
                proof = self._proof(line, theorem)
                self._proved.append(theorem)
                return self._result(proof)
        return None

    def _proof(self, line: Line, theorem: Theorem) -> Proof:
        """The theorem under the statement's one premise, and that all in it has a value."""
        statement = line.statement
        whole = {fact.conclusion: fact for fact in assumed(statement.assumptions)}
        closed = _under(theorem, whole)
        if statement.assumptions:
            closed = kernel.discharge(closed, conjunction(statement.assumptions))
        wanted = defined(statement.term)
        parts = [self._defined(line, p) for p in (wanted.args if wanted.op == "and" else (wanted,))]
        return Proof(statement, closed, together(parts))

    def _defined(self, line: Line, condition: Term) -> Theorem:
        """Its parts come again and again, and most of them follow from the numbers alone."""
        if condition.op != "implies":
            return quantified_goals.solve([], condition)
        premise, wanted = condition.args
        whole = {fact.conclusion: fact for fact in assumed([premise])}

        def part(p: Term) -> Theorem:
            if p.op == "and":
                return together(map(part, p.args))
            known: Theorem | None = self._memory.get(("defined", p))
            if known is None or not known.hypotheses <= whole.keys():
                given = tuple(map(kernel.assume, whole))
                attempt = Attempt(p, given, (), line.problem, (), self._memory)
                known = self._memory["defined", p] = _has_value(attempt, p)
            return known

        return kernel.discharge(_under(part(wanted), whole), premise)

    def _result(self, proof: Proof) -> Result:
        statement = proof.statement
        alone = judge(proof, statement, Written(statement.goal))
        return result_of(
            judge(proof),
            steps=(as_step("qed", proof.theorem, statement.goal, self._certify, (), alone),),
            _formula=statement.goal,
            _assumptions=statement.assumptions,
            _certificate=writer.certificate(proof) if self._certify else None,
        )


def _named_theorems(line: Line) -> Iterator[Theorem]:
    """Those that a pin gives as reasons, for all values of their symbols."""
    for name in line.theorems:
        theorem = library_lemmas.lemma(name)
        if theorem is not None and all(isinstance(x, Term) for x in theorem.conclusion.free):
            yield functools.reduce(kernel.generalise, variables(theorem.conclusion), theorem)


def _has_value(attempt: Attempt, p: Term) -> Theorem:
    """A supremum has a value if its body is bounded. All else follows from ranges of numbers."""
    if not any(t.op == "sup" for t in subterms(p)):
        return quantified_goals.solve(attempt.unquantified, p)
    if p.op == "and":
        return together(_has_value(attempt, part) for part in p.args)
    if p.op == "all" and p.args[0].op == "le" and p.args[0].args[1].op == "sup":
        return suprema.above_each(attempt, p.args[0].args[1])
    if p.op == "all":
        x = fresh("x", p.data)
        return kernel.generalise(_has_value(attempt, body_at(p, x)), x)
    if p.op == "implies":
        return kernel.discharge(
            _has_value(attempt.given(kernel.assume(p.args[0])), p.args[1]), p.args[0]
        )
    return quantified_goals.solve(attempt.facts, p)


def _under(theorem: Theorem, facts: dict[Term, Theorem]) -> Theorem:
    """The theorem with each of its hypotheses supplied by the fact that states it."""
    for p in sorted(theorem.hypotheses, key=lambda p: p.key):
        if p not in facts:
            raise Stuck(p)
        theorem = detach(kernel.discharge(theorem, p), facts[p])
    return theorem
