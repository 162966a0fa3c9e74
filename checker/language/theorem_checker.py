"""Checking one theorem of a .proof file, step by step."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import NamedTuple

from checker.certificates import writer
from checker.language.reader import Script, ScriptStep
from checker.language.reasons import Fact, Reasons, read_reasons
from checker.language.steps import UnmetAssumption, prove_step
from checker.prover import inequality, schedule
from checker.prover.averages import quantified_goals
from checker.prover.counterexamples import finite_models
from checker.prover.goal_forms import conclusions, is_evaluable
from checker.prover.scalars.methods import Depth
from checker.prover.step_reports import as_step, left_open
from checker.prover.tactics import Facts, Stuck, assumed, together
from checker.results import Result, Step, Verdict
from checker.syntax.plain import located
from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.terms import Term, conjunction, conjuncts, show
from checker.trusted.verdicts import Evidence, verdict_of
from checker.workers import clock
from checker.workers.jobs import Watch

_FAILED = (Verdict.REFUTED, Verdict.UNSUPPORTED, Verdict.UNDEFINED)


def unshipped(proof: Proof) -> str | None:
    """Why the proof is only conditional, if it is."""
    own = sorted(f"{c.name} ({c.source})" for c in proof.citations if not manifest.shipped_name(c))
    return f"it rests on what the library does not ship: {', '.join(own)}" if own else None


class Checked(NamedTuple):
    result: Result
    script: Script | None = None
    proof: Proof | None = None


class TheoremChecker:
    def __init__(
        self, script: Script, watch: Watch, earlier: Callable[[str], Theorem | None]
    ) -> None:
        self.script, self.watch, self.earlier = script, watch, earlier
        self._assume(script.statement)

    def _assume(self, statement: Statement) -> None:
        self.statement, self.everything = statement, assumed(statement.assumptions)
        by_term = {fact.conclusion: fact for fact in self.everything}
        self.context: list[Theorem] = []
        self.facts: dict[str, Fact] = {}
        for name, _, term, bound, _ in self.script.assumptions:
            parts = [by_term[p] for p in conjuncts(term)]
            if name is None:
                self.context += parts
            else:
                self.facts[name] = Fact(together(parts), bound)

    def check(self) -> Checked:
        script = self.script
        result = Result(
            verdict=Verdict.UNDECIDED,
            read_as=str(self.statement),
            name=script.name,
            title=script.title,
            line=script.line,
            end_line=script.end_line,
            source=script.source,
            _formula=script.shows.written,
            _assumptions=tuple(assumption.written for assumption in script.assumptions),
            _labels={a.written: a.name for a in script.assumptions if a.name},
            _definitions=tuple(script.definitions),
        )
        try:
            with self.watch.stage(f"{script.line} statement"):
                definedness, notes = self._statement()
        except inequality.Settled as found:
            return Checked(self._settled(result, found.evidence), script)
        except (Stuck, clock.OutOfTime) as failure:
            definedness, notes = None, ()
            result = replace(
                result,
                reason=(
                    "the statement was not shown to be defined: "
                    f"{left_open(failure, self.statement.goal)}"
                ),
            )
        if script.source is None:
            result = replace(result, steps=tuple(self._step(step) for step in script.steps))
        theorem = self._theorem()
        failed = [
            step
            for step in result.steps
            if step.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL)
        ]
        if failed:
            return Checked(self._broken(result, failed), script)
        if definedness is None:
            return Checked(result, script)
        proof = Proof(self.statement, theorem, definedness)
        reason = unshipped(proof)
        result = replace(
            result,
            verdict=Verdict(verdict_of(proof)),
            cited=proof.cited,
            notes=notes,
            reason=reason,
        )
        return Checked(
            replace(result, _certificate=writer.certificate(proof) if self.watch.certify else None),
            script,
            proof,
        )

    def _theorem(self) -> Theorem:
        if self.script.source is not None:
            return kernel.cite(self.statement.term, self.script.name, self.script.source)
        theorem, assumptions = self.facts["qed"].theorem, self.statement.assumptions
        return kernel.discharge(theorem, conjunction(assumptions)) if assumptions else theorem

    def _statement(self) -> tuple[Theorem, tuple[str, ...]]:
        """That the statement is defined, and a note if its assumptions may be empty."""
        statement = self.statement
        try:
            statement = inequality.in_defined_order(statement, self.script.domains)
            self._assume(statement)
            quantified_goals.solve(self.everything, defined(statement.goal, self.script.domains))
        except Stuck:
            if witness := finite_models.find(statement, "undefined"):
                raise inequality.Settled(witness) from None
            raise
        scalar = [p for p in statement.assumptions if is_evaluable(p)]
        notes = () if inequality.is_satisfiable(scalar) else (inequality.NO_POINT,)
        return quantified_goals.solve([], defined(statement.term)), notes

    def _settled(self, result: Result, evidence: Evidence) -> Result:
        found = inequality.settled(evidence, self.watch.certify)
        return replace(
            result,
            verdict=found.verdict,
            reason=found.reason,
            witness=found.witness,
            _certificate=found._certificate,
        )

    def _broken(self, result: Result, failed: list[Step]) -> Result:
        """A wrong step does not make the theorem false; only a model of its own statement does."""
        with suppress(clock.OutOfTime), self.watch.stage(f"{self.script.line} countermodel"):
            with schedule.THEOREM_COUNTERMODEL.limit():
                witness = finite_models.find(self.statement, "refuted")
            if witness is not None:
                return self._settled(result, witness)
        wrong = any(step.verdict in _FAILED for step in failed)
        steps = ", ".join(
            f"step {step.name} (line {step.line}) is {step.verdict}" for step in failed
        )
        verdict = Verdict.UNSUPPORTED if wrong else Verdict.UNDECIDED
        return replace(result, verdict=verdict, reason=f"{steps}; the theorem may still be true")

    def _step(self, step: ScriptStep) -> Step:
        name, written, goal, bound, line = step.assertion
        name = name or "qed"

        def read(values: list[Term]) -> Reasons:
            return read_reasons(
                step.reasons,
                step.scope,
                dict(zip(bound, values, strict=False)),
                self.facts,
                self.earlier,
            )

        reasons = read(
            quantified_goals.Opened.of(goal).variables
        )  # a misspelt reason is an error whatever the time limit
        listed = [
            self.facts[node.children[0]].theorem
            for node in step.reasons
            if node.children[0] in self.facts
        ]
        report = Step(name=name, verdict=Verdict.UNDECIDED, read_as=show(written), _formula=written)
        theorem = kernel.assume(goal)
        try:
            with self.watch.stage(f"{line} {name}"):
                theorem, report = self._attempt(step, read, listed, reasons, report)
        except (Stuck, clock.OutOfTime) as failure:
            report = replace(report, reason=left_open(failure, written))
            if isinstance(failure, UnmetAssumption):
                report = replace(
                    report, reason=f"an assumption of {failure.theorem} is not met: {report.reason}"
                )
        self.facts[name] = Fact(theorem, bound)
        uses = tuple(str(node.children[0]) for node in step.reasons)
        return replace(report, line=line, title=step.title, uses=uses)

    def _attempt(
        self,
        step: ScriptStep,
        read: Callable[[list[Term]], Reasons],
        listed: Facts,
        reasons: Reasons,
        report: Step,
    ) -> tuple[Theorem, Step]:
        goal, verdict = step.assertion.term, "undefined"

        def attempt(depth: Depth) -> Theorem:
            with located(step.reasons[0]) if step.reasons else nullcontext():
                return prove_step(self.context, goal, read, depth)

        try:
            if report.name != "qed":
                quantified_goals.solve([*self.context, *listed], defined(goal, self.script.domains))
            verdict = "refuted"
            try:
                with schedule.EASY_STEP.limit():
                    theorem = attempt(Depth.EASY)
            except (Stuck, clock.OutOfTime):
                if broken := self._countermodel(goal, verdict, listed, reasons, report):
                    return kernel.assume(goal), broken
                verdict = ""
                theorem = attempt(Depth.FULL)
        except Stuck:
            if verdict and (broken := self._countermodel(goal, verdict, listed, reasons, report)):
                return kernel.assume(goal), broken
            raise
        known = [*self.everything, *(fact.theorem for fact in self.facts.values())]
        report = as_step(report.name, theorem, step.assertion.written, self.watch.certify, known)
        on_trust = any(manifest.shipped_name(citation) is None for citation in theorem.cited)
        if on_trust or theorem.hypotheses - {conjunction(self.statement.assumptions)}:
            report = replace(
                report,
                verdict=Verdict.CONDITIONAL,
                reason="it follows, but from something that did not check",
            )
        return theorem, report

    def _countermodel(
        self, goal: Term, verdict: str, listed: Facts, reasons: Reasons, report: Step
    ) -> Step | None:
        """One that meets all the theorem's assumptions, or else one that meets what is listed."""
        local = Statement(tuple(conclusions([*self.context, *listed])), goal)
        attempts = [(Statement(self.statement.assumptions, goal), Verdict(verdict), "")]
        if verdict == "refuted" and set(local.assumptions) != set(self.statement.assumptions):
            attempts.append((local, Verdict.UNSUPPORTED, "it does not follow from what it lists: "))
        for statement, outcome, lead in attempts:
            with suppress(clock.OutOfTime), schedule.STEP_COUNTERMODEL.limit():
                if witness := finite_models.find(statement, verdict):
                    found = inequality.settled(witness, certify=False)
                    return replace(
                        report,
                        verdict=outcome,
                        reason=f"{lead}{found.reason}",
                        witness=found.witness,
                    )
        return None
