"""The goal as a weighted sum of facts.

At typical values of the parameters the facts are linear in norms, inner products and losses, and a
linear program picks a few. Their weights are then solved for as formulas, and the kernel checks
that the sum is the goal and that no weight is negative.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from operator import itemgetter
from typing import Any

from checker.prover import polynomials
from checker.prover.convexity.facts import ROUNDABOUT, Fact, slack
from checker.prover.convexity.normal_form import NormalForm
from checker.prover.convexity.norms import nonnegative_product, quantity_in
from checker.prover.convexity.parameters import is_parameter
from checker.prover.polynomials import Monomial, Polynomial
from checker.prover.tactics import (
    Stuck,
    detach,
    instance,
    linearly,
    propositionally,
    routine,
    truth,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    ONE,
    Term,
    conjunction,
    disjunction,
    equal,
    implies,
    integer_literal,
    number,
    variable,
)

_ATTEMPTS = 4
_NEGLIGIBLE = 1e-9


def combine(normal: NormalForm, facts: Sequence[Fact], goal: Term) -> Theorem:
    """The goal is `<=` or `>=`."""
    direct = [fact for fact in facts if fact.cost < ROUNDABOUT]
    if len(direct) < len(facts):
        with suppress(Stuck):
            return _combined(normal, direct, goal)
    return _combined(normal, facts, goal)


def _combined(normal: NormalForm, facts: Sequence[Fact], goal: Term) -> Theorem:
    target = normal.polynomial(slack(goal))
    usable = [Fact(ONE >= 0, lambda: truth(ONE >= 0), 0.0)]
    usable += {f.claim: f for f in facts[::-1] if normal.polynomial(slack(f.claim))}.values()
    columns = [normal.polynomial(slack(fact.claim)) for fact in usable]
    factors = (t for column in (target, *columns) for monomial in column for t, _ in monomial)
    atoms = [ONE, *dict.fromkeys(filter(is_parameter, factors))]
    harder: list[Term] = []  # where the last sum had a negative weight
    cases: list[Theorem] = []
    regions: list[Term] = []
    for seed in range(_ATTEMPTS):
        values = normal.parameters.typical_values(atoms, seed, harder)
        chosen = _support(target, columns, usable, values)
        if chosen is None:
            break
        premises = {}
        for k in chosen:
            try:
                premises[k] = usable[k].proof()
            except Stuck:
                columns[k] = {}
        weights = _weights(target, [columns[k] for k in chosen])
        if weights is None or len(premises) < len(chosen):
            continue
        signs: list[Term] = []
        try:
            parts = list(zip(weights, premises.values(), strict=True))
            theorem = _certified(normal, parts, goal, signs)
        except Stuck:
            # A fact that only takes up the goal's slack can bring in a divisor such as n - 1.
            columns[chosen[0]] = {} if chosen[0] else columns[0]
            continue
        if not signs:
            return theorem
        # This sum serves where its weights are not negative. Another may serve elsewhere.
        cases.append(functools.reduce(kernel.discharge, signs, theorem))
        regions.append(conjunction(signs))
        with suppress(Stuck):
            known = [fact.proof() for fact in normal.parameters.about(*regions)]
            numeric = [f for f in known if all(map(is_parameter, f.conclusion.args))]
            covered = routine(numeric, disjunction(regions), ("nlsat",))
            return propositionally([covered, *cases], goal)
        harder.append(signs[0].args[0] < 0)
    raise Stuck(goal)


def _numeric(column: Polynomial, values: dict[Term, float]) -> dict[Monomial, float]:
    found: dict[Monomial, float] = {}
    for monomial, c in column.items():
        value = float(c) * math.prod(values[t] ** k for t, k in monomial if t in values)
        found[quantity_in(monomial)] = found.get(quantity_in(monomial), 0.0) + value
    return found


def _support(
    target: Polynomial,
    columns: Sequence[Polynomial],
    facts: Sequence[Fact],
    values: dict[Term, float],
) -> list[int] | None:
    """The facts in the cheapest sum for the target, the least used first, then the constant."""
    import highspy

    wanted, numeric = _numeric(target, values), [_numeric(column, values) for column in columns]
    rows = {q: k for k, q in enumerate(dict.fromkeys(q for c in (wanted, *numeric) for q in c))}
    owners, starts, indices, entries, costs = [], [0], list[int](), list[float](), []
    for k, column in enumerate(numeric):
        scale = max(map(abs, column.values()), default=0.0)
        for sign in (1, -1) if facts[k].claim.op == "eq" else (1,):
            if scale > _NEGLIGIBLE:
                indices += [rows[q] for q in column]
                entries += [sign * value / scale for value in column.values()]
                starts.append(len(indices))
                owners.append(k)
                costs.append(facts[k].cost)
    program: Any = highspy.HighsLp()
    program.num_col_, program.num_row_, program.col_cost_ = len(owners), len(rows), costs
    program.col_lower_, program.col_upper_ = [0.0] * len(owners), [math.inf] * len(owners)
    program.row_lower_ = program.row_upper_ = [wanted.get(q, 0.0) for q in rows]
    matrix = program.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts, indices, entries
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in (("output_flag", False), ("threads", 1), ("time_limit", 2.0)):
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    amounts = sorted(zip(owners, solver.getSolution().col_value, strict=True), key=itemgetter(1))
    # An equation between parameters is zero here, and may yet be needed to make the sum exact.
    silent = [
        k
        for k, fact in enumerate(facts)
        if fact.claim.op == "eq" and k not in set(owners) and columns[k]
    ]
    return [*(k for k, amount in amounts if k and amount > _NEGLIGIBLE), 0, *silent]


def _weights(target: Polynomial, columns: Sequence[Polynomial]) -> list[Term] | None:
    """Rational functions of the parameters, by elimination."""
    from sympy.polys.domains import QQ
    from sympy.polys.matrices import DomainMatrix

    everything = (*columns, target)
    factors = (t for column in everything for monomial in column for t, _ in monomial)
    leaves = [*dict.fromkeys(x for t in filter(is_parameter, factors) for x in _leaves(t)), ONE]
    field = QQ.frac_field(*(f"x{k}" for k in range(len(leaves))))
    symbols = dict(zip(leaves, field.gens, strict=True))

    def element(monomial: Monomial, c: Fraction) -> Any:
        value = field(c.numerator) / field(c.denominator)
        for t, k in (factor for factor in monomial if is_parameter(factor[0])):
            parts = polynomials.expand(t).items()
            value *= (symbols[t] if t in symbols else sum(element(*part) for part in parts)) ** k
        return value

    rows: dict[Monomial, list[Any]] = {}
    for k, column in enumerate(everything):
        for monomial, c in column.items():
            row = rows.setdefault(quantity_in(monomial), [field.zero] * len(everything))
            row[k] += element(monomial, c)
    matrix = DomainMatrix(list(rows.values()), (len(rows), len(everything)), field)
    reduced, pivots = matrix.to_sparse().rref(method="GJ")
    if len(columns) in pivots:
        return None
    solved = {k: row[-1] for k, row in zip(pivots, reduced.to_list(), strict=False)}

    def term(polynomial: Any) -> Term:
        return polynomials.total(
            polynomials.monomial_term(
                tuple((x, k) for x, k in zip(leaves, powers, strict=True) if k),
                Fraction(int(c.numerator), int(c.denominator)),
            )
            for powers, c in polynomial.terms()
        )

    found = (solved.get(k, field.zero) for k in range(len(columns)))
    return [term(w.numer) if w.denom == 1 else term(w.numer) / term(w.denom) for w in found]


def _leaves(term: Term) -> list[Term]:
    whole_power = term.op == "pow" and integer_literal(term.args[1]) is not None
    if whole_power or term.op in ("add", "sub", "neg", "mul", "div", "num"):
        return [leaf for arg in term.args for leaf in _leaves(arg)]
    return [term]


def _certified(
    normal: NormalForm, parts: Sequence[tuple[Term, Theorem]], goal: Term, assumed: list[Term]
) -> Theorem:
    """The signs of weights that could not be proved are assumed, and listed."""
    a, b = variable("a"), variable("b")
    signs = []
    for weight, theorem in parts:
        amount = slack(theorem.conclusion)
        if weight is number(0):
            continue
        if theorem.conclusion.op == "eq":
            rule = instance(truth(implies(equal(b, 0), a * b >= 0)), a=weight, b=amount)
            signs.append(detach(rule, linearly([theorem], equal(amount, 0))))
        else:
            try:
                nonnegative = normal.parameters.prove(weight >= 0)
            except Stuck:
                nonnegative = kernel.assume(weight >= 0)
                assumed.append(weight >= 0)
            signs.append(nonnegative_product(nonnegative, linearly([theorem], amount >= 0)))
    total = polynomials.total(sign.conclusion.args[0] for sign in signs)
    return linearly([*signs, normal.equal(slack(goal), total)], goal)
