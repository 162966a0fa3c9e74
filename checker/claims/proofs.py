"""Kernel proofs of claims: the claim's assumptions as facts, and the theorems applied to them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from checker.claims.knowledge import Knowledge, Known
from checker.claims.routes import Route, interpreted
from checker.claims.theorems import SettingTheorem, assumed_of_symbols
from checker.claims.tidying import abbreviated, proved_tidy
from checker.prover import inequality
from checker.prover.averages import quantified_goals
from checker.prover.goal_forms import conclusions
from checker.prover.scalars import methods
from checker.prover.scalars.methods import Depth
from checker.prover.step_reports import as_step
from checker.prover.tactics import Facts, Stuck, assumed, detach, fresh, parts_of
from checker.results import Step
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.claims import Claim, ClaimProof
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.settings import is_scalar
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import (
    BINDERS,
    FALSE,
    PI,
    TRUE,
    Term,
    conjunction,
    expectation,
    given,
    range_guard,
)
from checker.trusted.terms import replace as renamed
from checker.trusted.verdicts import Folded, judge_step


class ClaimProver:
    """Holds the claim's assumptions as facts, and the steps of its proof as they are made."""

    def __init__(
        self, claim: Claim, numbers: Sequence[Term], knowledge: Knowledge, certify: bool
    ) -> None:
        """`numbers` are the assumptions about numbers alone, each defined by those before it."""
        self.claim, self.case, self.knowledge, self._certify = claim, claim.case, knowledge, certify
        meaning = claim.meaning()
        others = (p for p in meaning.facts if not is_scalar(p))
        self.statement = Statement(tuple(dict.fromkeys((*numbers, *others))), meaning.goal)
        self.facts = assumed(self.statement.assumptions)
        self.numbers = [fact for fact in self.facts if is_scalar(fact.conclusion)]
        by_statement = {fact.conclusion: fact for fact in self.facts}
        self._on_symbols = {
            p: by_statement[self.case.spelled_out(p)] for p in assumed_of_symbols(claim)
        }
        self.steps: list[Step] = []
        self.used: list[str] = []
        self._shown: list[Theorem] = []
        self._on_routes: dict[tuple[object, ...], list[Theorem]] = {}
        self.binders = [(x, expectation(x, law, PI)) for x, law in self.case.draws]
        guards = (range_guard(binder, x) for x, binder in self.binders)
        self._drawn = [kernel.assume(guard) for guard in guards if guard is not TRUE]

    def record(self, name: str, title: str, formula: Term, theorem: Theorem, *uses: str) -> None:
        """A step may hold only in one of the cases into which the proof is split."""
        shown = abbreviated(formula, self.case)
        judgement = judge_step(theorem, tuple(theorem.hypotheses), Folded(shown, self.case))
        step = as_step(name, theorem, shown, self._certify, [*self.facts, *self._shown], judgement)
        self.steps.append(replace(step, title=title, uses=uses))
        self._shown.append(theorem)

    def record_fact(self, known: Known, theorem: Theorem) -> None:
        origin = "your own theorems" if known.theorem.law.is_own else "the library"
        self.record(known.theorem.name, f"From {origin}", known.fact, theorem)
        self.used.append(known.theorem.name)

    def _applied(self, law: Theorem, facts: Facts) -> Theorem:
        if law.conclusion.op != "implies":
            return law
        return detach(law, quantified_goals.solve(facts, law.conclusion.args[0], Depth.FAIR))

    def _along(self, route: Route, conditions: Facts) -> list[Theorem]:
        """The facts, with the hypotheses of each setting on the route."""
        key = (*(backed.record.name for backed, _ in route.inclusions), *conclusions(conditions))
        if key not in self._on_routes:
            facts = [*self.facts, *conditions]
            for backed, here in route.inclusions:
                facts += parts_of(self._applied(interpreted(backed.theorem(), here), facts))
            self._on_routes[key] = facts
        return self._on_routes[key]

    def use(self, theorem: SettingTheorem, conditions: Facts = ()) -> Theorem:
        law = interpreted(theorem.law.theorem(), theorem.interpretation(self.case))
        return self._applied(law, self._along(theorem.route, conditions))

    def fits(self, theorem: SettingTheorem) -> bool:
        """Whether those of its assumptions that are not about numbers follow from the setting."""
        needs = conjunction(map(theorem.route.interpretation.of, theorem.law.record.needs))
        try:
            quantified_goals.solve(self._along(theorem.route, ()), needs, Depth.EASY)
        except Stuck:
            return False
        return True

    def fact(self, known: Known, conditions: Facts = ()) -> Theorem:
        """The fact, spelled out. One about every draw is given for the draws at hand."""
        untidy = known.theorem.untidy_facts[known.position]
        wanted = self.case.spelled_out(untidy)
        for part in parts_of(self.use(known.theorem, conditions)):
            for found in [part] if part.conclusion is wanted else self._on_the_draws(part):
                if found.conclusion is wanted:
                    return proved_tidy(found, untidy, self.case, self.case.random)
        raise Stuck(wanted)

    def _on_the_draws(self, fact: Theorem) -> list[Theorem]:
        for x, _ in self.case.draws:
            if fact.conclusion.op == "all" and fact.conclusion.data == x.sort:
                fact = kernel.specialise(fact, x)
                if (p := fact.conclusion).op == "implies":
                    with suppress(Stuck):
                        known = [*self.numbers, *self._drawn]
                        fact = detach(fact, quantified_goals.solve(known, p.args[0], Depth.EASY))
        return parts_of(fact)

    def as_numbers(self, goal: Term, facts: Facts, depth: Depth = Depth.FULL) -> Theorem:
        """That the facts imply the goal, with each symbol and each mean taken for a number."""
        symbols = {v: x for x, v in self.case.symbols if x not in self.case.abbreviations}
        names: dict[Term, Term] = {}

        def plain(term: Term) -> Term:
            def visit(node: Term) -> None:
                if node.op == "E" or (node.op in (*BINDERS, "app") and not is_scalar(node)):
                    names.setdefault(node, fresh("mean", node.sort))
                else:
                    for arg in node.args:
                        visit(arg)

            visit(term := renamed(term, symbols))
            return renamed(term, names)

        premises = list(map(plain, conclusions(facts)))
        law = methods.prove([*self.numbers, *assumed(premises)], plain(goal), depth)
        law = kernel.discharge(law, conjunction(premises)) if premises else law
        values = [(x, self.case.spelled_out(t)) for t, x in (*symbols.items(), *names.items())]
        values = [(x, value) for x, value in values if x in law.conclusion.free]
        return kernel.instantiate(law, tuple(values), ()) if values else law

    def premises_for(self, goal: Term) -> list[tuple[Term, Theorem]]:
        """What is assumed or known of the quantities in a goal, each with its proof."""
        if not self.knowledge.quantities(goal) and not self._on_symbols:
            return []
        found = list(self._on_symbols.items())
        for known in self.knowledge.about(goal, *self._on_symbols):
            with suppress(Stuck):
                found.append((known.fact, self.fact(known)))
        return found

    def scalar(self, goal: Term, depth: Depth = Depth.FULL, step: str | None = None) -> Theorem:
        """A statement about numbers and symbols. With a title, it is recorded as a step."""
        premises = self.premises_for(goal)
        facts = [fact for _, fact in premises]
        law = self.as_numbers(self.case.spelled_out(goal), facts, depth)
        if step:
            assumption = conjunction(p for p, _ in premises)
            self.record("comparison", step, given(assumption, goal), law)
        return detach(law, *facts) if facts else law

    def invariants(self) -> list[Theorem]:
        """The theorems that hold whatever is drawn, as they are stated."""
        found = []
        for theorem in {id(k.theorem): k.theorem for k in self.knowledge.invariants}.values():
            with suppress(Stuck):
                found.append(self.use(theorem))
        return found

    def absurdity(self) -> ClaimProof:
        """That what is assumed of the symbols contradicts what is known of them."""
        absurd = self.scalar(FALSE, Depth.FAIR)
        statement = self.statement.absurdity
        return ClaimProof(self.claim, inequality.finished(statement, absurd, kernel.conjoin(())))

    def finish(self, theorem: Theorem) -> ClaimProof:
        uses = [step.name for step in self.steps]
        self.record("qed", "The claim as stated", self.claim.assertion, theorem, *uses)
        condition = defined(self.statement.goal)
        try:
            is_defined = quantified_goals.solve(self.numbers, condition, Depth.EASY)
        except Stuck:
            known = [*self.numbers, *self._on_symbols.values(), *self.invariants()]
            try:
                is_defined = quantified_goals.solve(known, condition, Depth.FAIR)
            except Stuck:
                is_defined = quantified_goals.solve([*known, *self.facts], condition)
        return ClaimProof(self.claim, inequality.finished(self.statement, theorem, is_defined))
