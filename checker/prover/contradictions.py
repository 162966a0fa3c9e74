"""Noticing that assumptions about functions and samples cannot all hold."""

from __future__ import annotations

from contextlib import suppress

from checker.prover import inequality, schedule
from checker.prover.averages.instances import Instantiator, is_quantified
from checker.prover.averages.quantified_goals import prove_goal
from checker.prover.counterexamples import finite_models
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Facts, Stuck, assumed, detach, discharged
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.terms import FALSE, INTEGER, Term, bind, body_at, variable
from checker.trusted.terms.ranges import quantifier_range
from checker.workers import clock


def find(statement: Statement, consequences: Facts = ()) -> Proof | None:
    """A proof of `false` from the assumptions, and from what is known to follow from them."""
    with suppress(clock.OutOfTime), schedule.MODEL_OF_ASSUMPTIONS.limit():
        if finite_models.find(statement.absurdity, "refuted"):
            return None
    facts = [*assumed(statement.assumptions), *consequences]
    with suppress(Stuck, clock.OutOfTime), schedule.ABSURD_ASSUMPTIONS.limit():
        guards = Instantiator(facts)
        facts += [guards.at(_at_common_points(f)) for f in facts if f.conclusion.op == "all"]
        absurd = prove_goal(facts, FALSE, Depth.EASY)
        return inequality.finished(statement.absurdity, absurd, kernel.conjoin(()))
    return None


def _at_common_points(fact: Theorem) -> Theorem:
    """Two facts about every point can clash only if both are stated at the same one."""
    guards = []
    while is_quantified(p := fact.conclusion):
        if p.op == "all":
            fact = kernel.specialise(fact, _common_point(p))
        else:
            guards.append(p.args[0])
            fact = detach(fact, kernel.assume(p.args[0]))
    return discharged(fact, reversed(guards))


def _common_point(quantifier: Term) -> Term:
    """A member of the quantifier's range, if that has any."""
    x = variable("any#0", quantifier.data)
    limits, _ = quantifier_range(x, body_at(quantifier, x))
    if len(limits) == 1:
        constant = variable("any#0", x.sort.element)
        return bind("sample", variable("i#0", INTEGER), limits[0], constant)
    return limits[0] if limits else x
