"""Proving a claim that is not about one tail: one about means, or about a setting's supremum."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

from checker.claims.knowledge import Known
from checker.claims.proofs import ClaimProver
from checker.claims.theorems import SettingTheorem, averages_in
from checker.prover import polynomials
from checker.prover.averages import quantified_goals
from checker.prover.averages.normal_form import Normaliser
from checker.prover.goal_forms import ascending, conclusions
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Stuck, detach, linearly
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.settings import Setting
from checker.trusted.statements.symbols import MEAN
from checker.trusted.terms import BOOL, TRUE, Term, conjunction


def _ingredients(term: Term, case: Setting) -> set[object]:
    """What a statement is about, once linearity has taken its means apart."""
    found: set[object] = {x for x in case.own_variables if x in term.free and x not in case.random}
    for average in averages_in(term):
        monomials = polynomials.expand(average.args[0]) if average.data == MEAN else {}
        found |= {tuple(f for f in m if case.depends_on_draws(f[0])) for m in monomials} or {
            average
        }
    return found - {()}


def facts_about(
    assertion: Term, theorems: Sequence[SettingTheorem], letters: Sequence[Term], case: Setting
) -> Iterator[Known]:
    """The facts that bear on it. A parameter that bounds its very left side is set to its right."""
    wanted, claimed = _ingredients(assertion, case), ascending(assertion)
    for general in theorems:
        for position, fact in enumerate(general.facts):
            if not case.depends_on_draws(fact) and not wanted.isdisjoint(_ingredients(fact, case)):
                known = ascending(fact)
                solved = (
                    {known[1]: claimed[1]} if known and claimed and known[0] is claimed[0] else {}
                )
                for theorem in general.instances(letters, solved):
                    yield Known(theorem.facts[position], theorem, position)


def prove_supremum(prover: ClaimProver, assertion: Term, facts: Sequence[Known]) -> Theorem:
    """`beta <= c`, from a bound on beta that is no larger."""
    (x, claimed), stuck = assertion.args, Stuck(assertion)
    for known in (known for known in facts if known.fact.args[0] is x):
        open_ = [p for p in known.theorem.conditions if p not in prover.claim.region]
        larger = TRUE if known.fact is assertion else known.fact.args[1] <= claimed
        try:
            goal = conjunction(p for p in (*open_, larger) if p is not TRUE)
            title = "The claimed constant is at least the library's"
            compared = [] if goal is TRUE else [prover.scalar(goal, step=title)]
            bound = prover.fact(known, compared)
        except Stuck as failure:
            stuck = failure
            continue
        prover.record_fact(known, bound)
        opened = quantified_goals.Opened.of(prover.statement.goal)
        for layer in opened.layers:
            is_guard = layer.sort == BOOL
            bound = (
                detach(bound, kernel.assume(layer)) if is_guard else kernel.specialise(bound, layer)
            )
        return opened.close(linearly([bound, *compared], opened.goal))
    raise stuck


def prove_means(prover: ClaimProver, assertion: Term, facts: Sequence[Known]) -> Theorem:
    """One theorem alone is quicker, and names what the claim really rests on."""
    proved: list[tuple[Known, Theorem]] = []
    means = set(averages_in(assertion))
    for known in sorted(
        facts, key=lambda k: (k.theorem.is_cited, not means <= {*averages_in(k.fact)})
    ):
        with suppress(Stuck):
            conditions = [p for p in known.theorem.conditions if p not in prover.claim.region]
            met = [prover.scalar(conjunction(conditions), Depth.FAIR)] if conditions else []
            proved.append((known, prover.fact(known, met)))
            return _from(prover, assertion, proved[-1:], Depth.EASY)
    groups = [*([pair] for pair in proved), *([proved] if len(proved) != 1 else [])]
    for depth, group in itertools.product((Depth.FAIR, Depth.FULL), groups):
        with suppress(Stuck):
            if depth == Depth.FAIR or group is groups[-1]:
                return _from(prover, assertion, group, depth)
    known_facts = [*prover.numbers, *(fact for _, fact in proved), *prover.invariants()]
    result = quantified_goals.solve(known_facts, prover.case.spelled_out(assertion))
    for pair in proved:
        prover.record_fact(*pair)
    return result


def _from(
    prover: ClaimProver, assertion: Term, group: Sequence[tuple[Known, Theorem]], depth: Depth
) -> Theorem:
    """With the means as numbers, of which only these facts and linearity are known."""
    spelled, stated = prover.case.spelled_out, [known.fact for known, _ in group]
    goal, facts = spelled(assertion), [fact for _, fact in group]
    fixed = [
        t for t in prover.knowledge.quantities(conjunction([assertion, *stated])) if t.op == "var"
    ]
    about_fixed = conjunction(x <= x for x in sorted(fixed, key=lambda x: x.name))
    facts += [fact for _, fact in prover.premises_for(about_fixed)]
    if not {*averages_in(assertion)} <= {*averages_in(*stated)}:
        equations = Normaliser(prover.numbers).equations(goal, *conclusions(facts))
        facts += filter(None, equations.values())
    for mean in averages_in(assertion):
        if mean.data == MEAN and mean.args[0].op in ("pow", "abs"):  # the claim may take its root
            with suppress(Stuck):
                facts.append(quantified_goals.solve(prover.numbers, spelled(mean) >= 0, Depth.EASY))
    law = prover.as_numbers(goal, facts, depth)
    for pair in group:
        prover.record_fact(*pair)
    return detach(law, *facts) if facts else law
