"""The verdict on a statement about numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from checker.certificates import writer
from checker.prover import schedule
from checker.prover.averages import quantified_goals
from checker.prover.averages.quantified_goals import prove_goal
from checker.prover.counterexamples import (
    descriptions,
    model_descriptions,
    point_witnesses,
)
from checker.prover.goal_forms import (
    ascending,
    discrete_atoms,
    has_sums,
    is_evaluable,
    is_transcendental,
    outer_terms,
    relevant,
)
from checker.prover.scalars import methods
from checker.prover.scalars.methods import Depth
from checker.prover.scalars.numeric_checks import look
from checker.prover.scalars.refinement import Plan, refine
from checker.prover.scalars.trial_points import sampler_for
from checker.prover.step_reports import as_step, left_open, undecided
from checker.prover.tactics import Facts, Stuck, assumed, within
from checker.results import Result, Step, Verdict, judged, result_of
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.terms import (
    FALSE,
    INTEGER,
    Function,
    Lambda,
    Term,
    conjunction,
    conjuncts,
    number,
    show,
)
from checker.trusted.verdicts import Evidence, Written, judge, judge_step
from checker.trusted.witnesses.models import ModelWitness
from checker.trusted.witnesses.points import PointWitness
from checker.workers import clock

NO_POINT = "no point was found that meets the assumptions, so the statement may be vacuous"
_ONE_ROUND = Plan(("nlsat",), schedule.GLANCE, rounds=1)


class Settled(Exception):
    """The search has found a witness, or a proof that the assumptions cannot hold."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence


def _short_witness(statement: Statement, verdict: str, tries: int) -> Evidence | None:
    """Writing a statement out is slow, so it is not done for the first few tries."""
    from checker.prover.counterexamples import short_sequences  # few statements need it loaded

    if tries < 40 or not short_sequences.applies_to(statement):
        return None
    if tries > 500:
        return short_sequences.find(statement, verdict, thorough=True)
    with suppress(clock.OutOfTime), schedule.SHORT_SEQUENCES.limit():
        return short_sequences.find(statement, verdict, thorough=False)
    return None


def _seek(statement: Statement, verdict: str, tries: int, stuck: Stuck | None = None) -> None:
    if not is_evaluable(statement.term):
        if found := _short_witness(statement, verdict, tries):
            raise Settled(found)
        return
    witness = (
        point_witnesses.from_hints(statement, verdict, stuck.hints)
        if stuck and stuck.hints
        else None
    )
    witness = witness or point_witnesses.by_sampling(statement, verdict, tries, seed=tries)
    if witness is not None:
        raise Settled(witness)


def in_defined_order(
    statement: Statement, domains: Mapping[Function, Lambda] | None = None
) -> Statement:
    """The same statement, with each assumption defined where the earlier ones hold."""
    waiting = [p for assumption in statement.assumptions for p in conjuncts(assumption)]
    ordered: list[Term] = []
    while waiting:
        failures = []
        for depth, p in ((depth, p) for depth in (Depth.EASY, Depth.FULL) for p in waiting):
            try:
                quantified_goals.solve(assumed(ordered), defined(p, domains), depth)
            except Stuck as stuck:
                failures.append(stuck)
                continue
            ordered.append(p)
            waiting.remove(p)
            break
        else:
            if is_evaluable(statement.term):
                for failure in failures:
                    _seek(statement, "undefined", 40, failure)
            raise failures[0]
    return Statement(tuple(ordered), statement.goal)


def all_defined(statement: Statement, goal_defined: Theorem) -> Theorem:
    """That the statement is defined, from a proof that its goal is, under its assumptions."""
    if not statement.assumptions:
        return goal_defined
    last = kernel.discharge(goal_defined, conjunction(statement.assumptions))
    wanted = defined(statement.term)
    parts = [
        last if p is last.conclusion else quantified_goals.solve([], p)
        for p in (wanted.args if wanted.op == "and" else (wanted,))
    ]
    return parts[0] if len(parts) == 1 else kernel.conjoin(tuple(parts))


def finished(statement: Statement, theorem: Theorem, goal_defined: Theorem) -> Proof:
    """The proof of the statement, from proofs of its goal and of the goal's definedness."""
    if statement.assumptions:
        theorem = kernel.discharge(theorem, conjunction(statement.assumptions))
    return Proof(statement, theorem, all_defined(statement, goal_defined))


def _has_short_instance(region: Statement) -> bool:
    if _short_witness(region, "refuted", 40):
        return True
    facts = assumed(region.assumptions)
    general = [f for f in facts if f.conclusion.op == "all" and f.conclusion.data == INTEGER]
    places = (t.args[0] for t in outer_terms(region.term) if t.op == "app")
    indices = dict.fromkeys([number(1), number(2), *(i for i in places if i.sort == INTEGER)])
    instances = [kernel.specialise(fact, i) for fact in general for i in indices]
    with suppress(Stuck, clock.OutOfTime), schedule.CONTRADICTION.limit():
        absurd = quantified_goals.solve([*facts, *instances], FALSE, Depth.EASY)
        raise Settled(finished(region, absurd, kernel.conjoin(())))
    return False


def is_satisfiable(assumptions: Sequence[Term]) -> bool:
    """Whether a point was found. Raises `Settled` if there is provably none."""
    region = Statement(tuple(assumptions), FALSE)
    if not is_evaluable(region.term):
        return _has_short_instance(region)
    # Intervals cannot confirm the one equation that a point was chosen to solve.
    equations = [p for p in region.facts if p.op == "eq"]
    seen = Statement(tuple(p for p in region.facts if [p] != equations), FALSE)
    if not assumptions or any(look(seen, p) == "refuted" for p in sampler_for(region).draws(24)):
        return True
    try:
        with schedule.CONTRADICTION.limit():
            absurd = methods.prove(assumed(assumptions), FALSE)
    except Stuck as stuck:
        return stuck.false or point_witnesses.from_hints(region, "refuted", stuck.hints) is not None
    except clock.OutOfTime:
        return False
    raise Settled(finished(region, absurd, kernel.conjoin(())))


def _goal_is_defined(statement: Statement, facts: Facts) -> Theorem:
    condition = defined(statement.goal)
    with suppress(Stuck, clock.OutOfTime), schedule.EASY_DEFINEDNESS.limit():
        # This is the usual case, and it is quicker than sampling.
        return quantified_goals.solve(facts, condition, Depth.EASY)
    _seek(statement, "undefined", 10)
    second_turn = schedule.DEFINEDNESS.holds_back()
    try:
        with schedule.DEFINEDNESS.limit():
            return quantified_goals.solve(facts, condition)
    except (Stuck, clock.OutOfTime) as failure:
        _seek(statement, "undefined", 200, failure if isinstance(failure, Stuck) else None)
        _seek(statement, "refuted", 200)
        if second_turn and isinstance(failure, clock.OutOfTime):
            with suppress(Stuck, clock.OutOfTime):
                return quantified_goals.solve(facts, condition)
        raise Stuck(condition) from None


def _prove_or_break(statement: Statement, facts: Facts) -> Theorem:
    """The two searches take turns, each trying harder than before."""
    easily = partial(prove_goal, depth=Depth.EASY)
    try:
        if discrete_atoms(statement.goal):
            return within(schedule.EASY_SEQUENCES, easily, facts, statement.goal)
        return easily(facts, statement.goal)
    except Stuck as stuck:
        _seek(statement, "refuted", 120, last := stuck)
    budget = schedule.PROOF if is_evaluable(statement.term) else schedule.PROOF_ABOUT_SEQUENCES
    second_turn = budget.holds_back()
    try:
        with budget.limit():
            return prove_goal(facts, statement.goal)
    except Stuck as stuck:
        last = stuck
    except clock.OutOfTime:
        last.out_of_time = True
    with suppress(clock.OutOfTime):
        _seek(statement, "refuted", 1500, last)
        if second_turn and last.out_of_time:
            return prove_goal(facts, statement.goal)
    raise last


def _user_step(name: str, step: Statement, facts: list[Theorem], certify: bool) -> Step:
    """If it is proved, it joins the facts. If not, that says nothing against the goal."""
    report = Step(name=name, verdict=Verdict.UNDECIDED, read_as=show(step.goal), _formula=step.goal)
    try:
        with schedule.USER_STEP.limit():
            _goal_is_defined(step, facts)
            theorem = _prove_or_break(step, facts)
    except Settled as found:
        return broken_step(report, found.evidence, step, Written(step.goal))
    except (Stuck, clock.OutOfTime) as failure:
        return replace(report, reason=left_open(failure, step.goal))
    report = as_step(
        name, theorem, step.goal, certify, facts, judge_step(theorem, step.assumptions)
    )
    facts.append(theorem)
    return report


def _at_a_glance(statement: Statement, facts: Facts) -> Theorem | None:
    """An easy inequality is proved in less time than it takes to sample it."""
    whole = statement.term
    algebraic = is_evaluable(whole) and not has_sums(whole) and not is_transcendental(whole)
    if algebraic and ascending(statement.goal):
        with suppress(Stuck):
            return refine(relevant(facts, statement.goal), statement.goal, _ONE_ROUND)
    return None


def establish(
    statement: Statement, add_steps: Callable[[Statement, list[Theorem]], None] | None = None
) -> tuple[Proof, bool]:
    """The proof, and whether a point meets the assumptions. Raises `Settled` or `Stuck`."""
    statement = in_defined_order(statement)
    facts = assumed(statement.assumptions)
    goal_defined = _goal_is_defined(statement, facts)
    at_once = None if add_steps else _at_a_glance(statement, facts)
    if at_once is None:
        _seek(statement, "refuted", 15)
    satisfiable = is_satisfiable(statement.assumptions)
    if add_steps:
        add_steps(statement, facts)
    theorem = at_once or _prove_or_break(statement, facts)
    return finished(statement, theorem, goal_defined), satisfiable


def settled(evidence: Evidence, certify: bool, asked: Statement | None = None) -> Result:
    """The result for a witness, or for assumptions that cannot hold."""
    witness, reason = None, "the assumptions cannot all hold"
    if isinstance(evidence, PointWitness):
        witness, reason = descriptions.show_point(evidence.point), descriptions.explain(evidence)
    elif isinstance(evidence, ModelWitness):
        witness = model_descriptions.show_model(evidence)
        reason = model_descriptions.explain(evidence)
    certificate = writer.certificate(evidence) if certify else None
    return result_of(
        judge(evidence, asked), reason=reason, witness=witness, _certificate=certificate
    )


def broken_step(report: Step, evidence: Evidence, step: Statement, written: Written) -> Step:
    found = settled(evidence, certify=False)
    report = replace(report, reason=found.reason, witness=found.witness)
    return judged(report, judge(evidence, step, written))


def decide(statement: Statement, certify: bool = False, steps: Sequence[Term] = ()) -> Result:
    """`steps` are intermediate statements, each proved and then used."""
    reports: list[Step] = []
    known: list[Theorem] = []

    def add_steps(ordered: Statement, facts: list[Theorem]) -> None:
        for position, step in enumerate(steps, 1):
            reports.append(_user_step(str(position), ordered._replace(goal=step), facts, certify))
        known.extend(facts)

    try:
        proof, satisfiable = establish(statement, add_steps if steps else None)
        uses = tuple(report.name for report in reports if report.verdict == Verdict.PROVED)
        goal_alone = judge(proof, statement, Written(statement.goal))
        last = as_step("qed", proof.theorem, statement.goal, certify, known, goal_alone)
        reports.append(replace(last, uses=uses))
        result = result_of(
            judge(proof),
            notes=() if satisfiable else (NO_POINT,),
            _certificate=writer.certificate(proof) if certify else None,
        )
    except Settled as found:
        result = settled(found.evidence, certify, statement)
    except (Stuck, clock.OutOfTime) as failure:
        result = undecided(str(statement), failure, statement.goal)
    return replace(
        result, steps=tuple(reports), _formula=statement.goal, _assumptions=statement.assumptions
    )
