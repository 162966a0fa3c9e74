"""Checking one theorem of a .proof file, step by step."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import NamedTuple

from checker.certificates import writer
from checker.errors import InputError
from checker.language.failures import StepAdviser, as_written
from checker.language.reader import Script, ScriptStep
from checker.language.reasons import NamedFact, Reasons, read_reasons
from checker.language.steps import UnmetAssumption, prove_step
from checker.prover import contradictions, inequality, schedule
from checker.prover.averages import quantified_goals
from checker.prover.averages.quantified_goals import Opened
from checker.prover.counterexamples import finite_models
from checker.prover.goal_forms import conclusions, is_evaluable
from checker.prover.scalars.methods import Depth
from checker.prover.step_reports import as_step, left_open, readable, unshipped
from checker.prover.tactics import Facts, Stuck, assumed, detach, together
from checker.results import Result, Step, Verdict, judged
from checker.syntax.plain import located
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.terms import Term, conjunction, conjuncts, show
from checker.trusted.verdicts import Evidence, Written, judge, judge_step
from checker.workers import clock
from checker.workers.jobs import Watch

_FAILED = (Verdict.REFUTED, Verdict.UNSUPPORTED, Verdict.UNDEFINED)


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
        self.facts: dict[str, NamedFact] = {}
        for name, _, term, bound, *_ in self.script.assumptions:
            parts = [by_term[p] for p in conjuncts(term)]
            if name is None:
                self.context += parts
            else:
                self.facts[name] = NamedFact(together(parts), bound)
        self._inherited = {p: by_term[p] for p in self.script.inherited}

    def _in_setting(self, theorem: Theorem) -> Theorem:
        """The theorem without those of its assumptions that are hypotheses of the setting."""
        p = theorem.conclusion
        if p.op != "implies" or self._inherited.keys().isdisjoint(conjuncts(p.args[0])):
            return theorem
        rest = [q for q in conjuncts(p.args[0]) if q not in self._inherited]
        met = quantified_goals.solve([*self._inherited.values(), *assumed(rest)], p.args[0])
        shown = detach(theorem, met)
        return kernel.discharge(shown, conjunction(rest)) if rest else shown

    def _used_throughout(self) -> list[Theorem]:
        """What `using` lists, each with its assumptions met."""
        found = []
        for node, scope in self.script.using:
            reasons = read_reasons([node], scope, {}, self.facts, self.earlier)
            found += reasons.facts
            for _, theorem in reasons.theorems:
                if theorem.conclusion.op == "implies":
                    met = quantified_goals.solve(self.everything, theorem.conclusion.args[0])
                    theorem = detach(theorem, met)
                found.append(theorem)
        return found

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
            _bound_names=script.bound_names,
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
        if absurdity := self._absurdity():
            return Checked(self._settled(replace(result, steps=()), absurdity), script)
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
        result = replace(judged(result, judge(proof)), notes=notes, reason=unshipped(proof))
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
            throughout = self._used_throughout()
            self.context += throughout
            known = [*self.everything, *throughout]
            in_domains = defined(statement.goal, self.script.domains)
            goal_defined = quantified_goals.solve(known, in_domains)
        except Stuck:
            if witness := finite_models.find(statement, "undefined"):
                raise inequality.Settled(witness) from None
            raise
        self._keep_to_domains()
        scalar = [p for p in statement.assumptions if is_evaluable(p)]
        notes = () if inequality.is_satisfiable(scalar) else (inequality.NO_POINT,)
        goal_defined = quantified_goals.solve([*known, goal_defined], defined(statement.goal))
        return inequality.all_defined(statement, goal_defined), notes

    def _keep_to_domains(self) -> None:
        """Writing a `let` out forgets its domain, so the statement is checked as written."""
        scope = self.script.steps[-1].scope
        for assertion in (*self.script.assumptions, self.script.shows):
            condition = scope.within_domains(assertion.written)
            try:
                quantified_goals.solve(self.everything, condition)
            except Stuck as stuck:
                escape = Statement(self.statement.assumptions, condition)
                if finite_models.find(escape, "refuted") is None:
                    raise
                needed = show(readable(stuck.goal)[0])
                cause = f"a definition is used outside its domain, which needs {needed}"
                remedy = "widen the domain in its 'let', or assume that the argument lies in it"
                raise InputError(cause, remedy, assertion.line, 1) from None

    def _absurdity(self) -> Proof | None:
        """A proof that the assumptions about functions cannot all hold, if one is at hand."""
        if is_evaluable(*self.statement.assumptions):
            return None
        own = {fact.conclusion for fact in self.everything}
        steps = [
            fact.theorem
            for fact in self.facts.values()
            if judge_step(fact.theorem, self.statement.assumptions).verdict == Verdict.PROVED
            and not own.issuperset(conjuncts(fact.theorem.conclusion))
        ]
        with suppress(clock.OutOfTime), self.watch.stage(f"{self.script.line} assumptions"):
            return contradictions.find(self.statement, steps)
        return None

    def _settled(self, result: Result, evidence: Evidence) -> Result:
        found = inequality.settled(evidence, self.watch.certify)
        return replace(
            judged(result, judge(evidence, self.script.statement)),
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
        name, written, goal, bound, line, bound_names = step.assertion
        name = name or "qed"
        authors_names: dict[Term, str] = {}

        def read(values: list[Term]) -> Reasons:
            opened = dict(zip(bound, values, strict=False))
            authors_names.update({x: name for name, x in opened.items() if x.op == "var"})
            reasons = read_reasons(step.reasons, step.scope, opened, self.facts, self.earlier)
            theorems = [(label, self._in_setting(law)) for label, law in reasons.theorems]
            return replace(reasons, theorems=theorems)

        # The reasons are read at once, so that a misspelt one is an error whatever the time limit.
        read(quantified_goals.Opened.of(goal).variables)
        listed = [
            self.facts[node.children[0]].theorem
            for node in step.reasons
            if node.children[0] in self.facts
        ]
        shown = show(written, bound_names)
        report = Step(name=name, verdict=Verdict.UNDECIDED, read_as=shown, _formula=written)
        theorem, left = kernel.assume(goal), goal
        try:
            with self.watch.stage(f"{line} {name}"):
                theorem, report = self._attempt(step, read, listed, report)
        except (Stuck, clock.OutOfTime) as failure:
            restated: BaseException = failure
            if isinstance(failure, Stuck):
                left, restated = failure.goal, as_written(failure, step, authors_names)
            report = replace(report, reason=left_open(restated, written, self.script.bound_names))
            if isinstance(failure, UnmetAssumption):
                report = replace(
                    report, reason=f"an assumption of {failure.theorem} is not met: {report.reason}"
                )
        if report.verdict in (Verdict.UNDECIDED, Verdict.UNSUPPORTED):
            report = self._advised(
                report, StepAdviser(step, self.context, self.facts, read), left, line
            )
        self.facts[name] = NamedFact(theorem, bound)
        uses = tuple(str(node.children[0]) for node in step.reasons)
        return replace(report, line=line, title=step.title, uses=uses)

    def _advised(self, report: Step, adviser: StepAdviser, left: Term, line: int) -> Step:
        advice = None
        with suppress(clock.OutOfTime), self.watch.stage(f"{line} advice"):
            advice = adviser.missing_reason()
        if advice is None and report.verdict == Verdict.UNDECIDED:
            advice = adviser.next_step(Opened.of(left).goal)
        return replace(report, reason=f"{report.reason}; {advice}") if advice else report

    def _attempt(
        self,
        step: ScriptStep,
        read: Callable[[list[Term]], Reasons],
        listed: Facts,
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
                if broken := self._countermodel(step, verdict, listed, report):
                    return kernel.assume(goal), broken
                verdict = ""
                theorem = attempt(Depth.FULL)
        except Stuck:
            if verdict and (broken := self._countermodel(step, verdict, listed, report)):
                return kernel.assume(goal), broken
            raise
        known = [*self.everything, *(fact.theorem for fact in self.facts.values())]
        judgement = judge_step(theorem, self.statement.assumptions, _written(step))
        written = step.assertion.written
        report = as_step(report.name, theorem, written, self.watch.certify, known, judgement)
        if report.verdict == Verdict.CONDITIONAL:
            report = replace(report, reason="it follows, but from something that did not check")
        return theorem, report

    def _countermodel(
        self, step: ScriptStep, verdict: str, listed: Facts, report: Step
    ) -> Step | None:
        """One that meets all the theorem's assumptions, or else one that meets what is listed."""
        whole = Statement(self.statement.assumptions, step.assertion.term)
        if witness := _find_model(whole, verdict):
            return inequality.broken_step(report, witness, whole, _written(step))
        local = Statement(tuple(conclusions([*self.context, *listed])), whole.goal)
        differs = verdict == "refuted" and set(local.assumptions) != set(whole.assumptions)
        if differs and (witness := _find_model(local, verdict)):
            found = inequality.settled(witness, certify=False)
            reason = f"it does not follow from what it lists: {found.reason}"
            return replace(
                report, verdict=Verdict.UNSUPPORTED, reason=reason, witness=found.witness
            )
        return None


def _written(step: ScriptStep) -> Written:
    return Written(
        step.assertion.written, step.scope.values, step.scope.functions, step.assertion.bound_names
    )


def _find_model(statement: Statement, verdict: str) -> Evidence | None:
    with suppress(clock.OutOfTime), schedule.STEP_COUNTERMODEL.limit():
        return finite_models.find(statement, verdict)
    return None
