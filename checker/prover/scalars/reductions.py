"""Reducing a goal to simpler ones: by substitution, by cases, and by slope and intercept."""

from __future__ import annotations

from contextlib import suppress

from checker.prover.goal_forms import ascending, conclusions, is_evaluable, one_sided, outer_terms
from checker.prover.polynomials import linear_in, solve_for
from checker.prover.scalars import exp_graph
from checker.prover.scalars.derivatives import Calculus
from checker.prover.scalars.trial_points import counterexample
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    by_cases,
    detach,
    fresh,
    linearly,
    propositionally,
    rewritten,
    rewritten_from,
    routine,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    ZERO,
    Term,
    apply,
    conjunction,
    conjuncts,
    equal,
    exp,
    implies,
    log,
    negation,
    replace,
    subterms,
    variables,
)

_FUNCTIONS = ("exp", "log", "log2", "sqrt", "pow", "sum", "floor", "ceil")


def by_substitution(facts: Facts, goal: Term, prove: Prove) -> Theorem | None:
    """Get rid of a variable that an equation gives. z3 does so too, but not inside exp or log."""
    inside = [t for t in outer_terms(goal, *conclusions(facts)) if t.op in _FUNCTIONS]
    if not any(t.op != "pow" or t.args[1].op != "num" or t.args[1].data % 1 for t in inside):
        return None
    in_exponents = set(
        outer_terms(*(t.args[0] for t in outer_terms(goal) if t.op in ("exp", "log")))
    )
    for fact in facts:
        p = fact.conclusion
        wanted = _solved(p, in_exponents) if p.op == "eq" and p.args[0].sort.is_number else None
        if wanted is None:
            continue
        old, new = wanted.args
        equation = fact if p is wanted else routine([fact], wanted, ("smt-inverses", "nlsat"))
        others = [rewritten(equation, other) for other in facts if other is not fact]
        others += [equation] * (old.op != "var")  # congruence may still need it
        try:
            return rewritten_from(equation, goal, prove(others, replace(goal, {old: new})))
        except Stuck as failure:
            raise Stuck(goal, failure.hints, false=failure.false) from None
    return None


def _solved(p: Term, in_exponents: set[Term]) -> Term | None:
    """The equation with a variable on the left, or with an unknown that an exponent holds."""
    left, right = p.args
    if left.op in ("app", "E", "sum") and left in in_exponents and left not in subterms(right):
        return p if left.sort.accepts(right.sort) else None
    if not is_evaluable(p) or any(t.op == "sum" for t in outer_terms(p)):
        return None
    for x in sorted(variables(p), key=lambda x: x not in p.args):
        line = solve_for(p, x)
        if line and line[0].op == "num" and x.sort.accepts(line[1].sort):
            return equal(x, line[1])
    return None


def by_log_of_exp(facts: Facts, goal: Term, easy: Prove, prove: Prove) -> Theorem | None:
    """Write log(2/exp(u)) as log(2) - u: two unknowns fewer."""
    if goal.op == "eq" and exp_graph.cancelled(goal.args[0]) is goal.args[1]:
        return None
    for atom in outer_terms(goal):
        simpler = exp_graph.cancelled(atom)
        if simpler is not None:
            with suppress(Stuck):
                equation = easy(facts, equal(atom, simpler))
                return rewritten_from(equation, goal, prove(facts, replace(goal, {atom: simpler})))
    return None


def by_logarithm(facts: Facts, goal: Term, tools: Calculus) -> Theorem:
    """a <= exp(u) from log(a) <= u, whose derivatives have one exponential fewer."""
    small, large, strict = ascending(goal) or (goal, goal, False)
    if large.op != "exp":
        raise Stuck(goal)
    positive = tools.easy(facts, small > 0)
    logarithmic = tools.prove(facts, apply("lt" if strict else "le", log(small), large.args[0]))
    a, u = fresh("a"), fresh("u")
    premises = [a > 0, apply(logarithmic.conclusion.op, log(a), u)]
    law = tools.easy([], implies(conjunction(premises), replace(goal, {small: a, large: exp(u)})))
    return detach(
        kernel.instantiate(law, ((a, small), (u, large.args[0])), ()), positive, logarithmic
    )


def by_branch(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """Take apart an equation or an abs, min, max or if, since calculus cannot see through them."""
    if len(parts := one_sided(goal)) > 1:
        return linearly([prove(facts, part) for part in parts], goal)
    node = next((t for t in outer_terms(goal) if t.op in ("abs", "min", "max", "if")), None)
    if node is None:
        raise Stuck(goal)
    first, last = node.args[0], node.args[-1]
    if node.op == "abs":
        condition, values = first >= 0, (first, -first)
    elif node.op == "if":
        condition, values = first, (node.args[1], last)
    else:
        condition, values = first <= last if node.op == "min" else first >= last, (first, last)
    branches = []
    for case, value in zip((condition, negation(condition)), values, strict=True):
        known = kernel.assume(case)
        equation = routine([known], equal(node, value), ("congruence", "smt-inverses"))
        others = [*(rewritten(equation, fact) for fact in facts), known]
        branches.append(rewritten_from(equation, goal, prove(others, replace(goal, {node: value}))))
    return by_cases(condition, goal, *branches)


def by_alternative(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """An `or` from one of its parts, or from one part on each side of a part's simple condition."""
    if goal.op != "or" or not is_evaluable(goal, *conclusions(facts)):
        raise Stuck(goal)

    def likely(region: list[Term]) -> Term | None:
        return next((p for p in goal.args if not counterexample(region, p, 60)), None)

    if part := likely(conclusions(facts)):
        return propositionally([prove(facts, part)], goal)
    conditions = (c for p in goal.args if p.op == "and" for c in conjuncts(p) if len(c.free) == 1)
    least = (n >= 2 for n in variables(goal) if n.sort == INTEGER)  # log(n) vanishes at 1
    for condition in dict.fromkeys([*conditions, *least]):
        cases = (condition, negation(condition))
        parts = list(filter(None, (likely([*conclusions(facts), case]) for case in cases)))
        if len(parts) == len(cases):
            proofs = (
                prove([*facts, kernel.assume(c)], p) for c, p in zip(cases, parts, strict=True)
            )
            return by_cases(condition, goal, *(propositionally([proof], goal) for proof in proofs))
    raise Stuck(goal)


def by_slope(facts: Facts, goal: Term, prove: Prove) -> Theorem:
    """A goal that is linear in some x >= 0 holds if its slope and its intercept do."""
    sides, assumptions = ascending(goal), conclusions(facts)
    if sides is None or not is_evaluable(goal, *assumptions) or len(variables(goal)) < 3:
        raise Stuck(goal)
    for x in variables(goal):
        slope, rest = linear_in(sides[1] - sides[0], x) or (ZERO, ZERO)
        parts = [x >= 0, slope >= 0, rest > 0 if sides[2] else rest >= 0]
        if slope is ZERO or any(counterexample(assumptions, part) for part in parts):
            continue
        with suppress(Stuck):
            apart = [fact for fact in facts if x not in fact.conclusion.free]
            known = [prove(facts, parts[0]), *(prove(apart, part) for part in parts[1:])]
            a, b = fresh("slope"), fresh("rest")
            shape = [x >= 0, a >= 0, b > 0 if sides[2] else b >= 0]
            total = a * x + b > 0 if sides[2] else a * x + b >= 0
            law = routine([], implies(conjunction(shape), total), ("nlsat",))
            line = detach(kernel.instantiate(law, ((a, slope), (b, rest)), ()), *known)
            return routine([line], goal, ("smt-inverses", "nlsat"))
    raise Stuck(goal)
