"""Axioms and random derivations hold when they are evaluated exactly on random finite models."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest
from flint import ctx
from random_terms import FUNCTIONS, SAMPLE, VARIABLES, Terms, Z, read
from reference_semantics import RELATIONS, WINDOW, World, by_arb

from checker.trusted import kernel
from checker.trusted.kernel import RULES, RuleError
from checker.trusted.kernel.axioms import AXIOMS
from checker.trusted.kernel.solvers import Effort
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    TRUE,
    absolute,
    call,
    equal,
    functions_in,
    range_guard,
    substitute,
    variables,
)

ANALYTIC = ["exp_of_sum", "exp_above_tangent", "exp_of_log", "log2", "sqrt", "power"]
ANALYTIC += ["power_zero", "power_of_zero", "power_step", "floor", "ceil"]
GRID = [Fraction(k, 4) for k in (-12, -5, -4, -1, 0, 1, 2, 4, 8, 11)]


def arb_allows(p, point):
    """Guards on this grid are exact. An equation must hold to the width of the balls."""
    if p.op == "implies":
        return not World(0, point)(p.args[0]) or arb_allows(p.args[1], point)
    if p.op == "and":
        return all(arb_allows(q, point) for q in p.args)
    left, right = (by_arb(side, point) for side in p.args)
    if p.op == "eq":
        return (left - right).contains(0) and (left - right).rad() < 1e-40
    return RELATIONS[p.op](left, right)


@pytest.mark.parametrize("name", ANALYTIC)
def test_axiom_of_analysis(name):
    names = variables(AXIOMS[name])
    grids = [[x for x in GRID if v.sort == REAL or x.denominator == 1] for v in names]
    with ctx.workprec(200):
        for values in itertools.product(*grids):
            assert arb_allows(AXIOMS[name], dict(zip(names, values, strict=True))), values


@pytest.mark.parametrize("name", sorted(set(AXIOMS) - {*ANALYTIC, "induction"}))
def test_axiom_on_finite_models(name):
    guard, claim = AXIOMS[name].args if AXIOMS[name].op == "implies" else (TRUE, AXIOMS[name])
    worlds = [world for world in map(World, range(600)) if world(guard)]
    assert len(worlds) >= 10
    assert [world.seed for world in worlds if not world(claim)] == []


def test_induction_on_every_set_of_small_integers():
    (holds,) = functions_in(AXIOMS["induction"])
    for truths in itertools.product((False, True), repeat=6):
        table = dict(zip(WINDOW[1:], truths, strict=False))
        for seed in range(8):
            assert World(seed, {holds: lambda k, t=table: t.get(k, True)})(AXIOMS["induction"])


class Deriver:
    """Tries rules on what it has derived, with no care for their side conditions."""

    def __init__(self, seed):
        self.terms = Terms(seed)
        self.rng, self.of = self.terms.rng, self.terms.of
        self.pool = [kernel.assume(self.of(BOOL, 2)), self.arithmetic()]

    def some(self, *ops):
        return self.rng.choice([t for t in self.pool if t.conclusion.op in ops] or self.pool)

    def assume(self):
        return kernel.assume(self.of(BOOL, 2))

    def discharge(self):
        theorem = self.some()
        hypotheses = sorted(theorem.hypotheses, key=lambda p: p.key)
        return kernel.discharge(theorem, self.rng.choice([*hypotheses, self.of(BOOL, 1)]))

    def modus_ponens(self):
        law = self.some("implies")
        fitting = law.conclusion.op == "implies" and self.rng.random() < 0.8
        fact = kernel.assume(law.conclusion.args[0]) if fitting else self.some()
        return kernel.modus_ponens(law, fact)

    def conjoin(self):
        return kernel.conjoin((self.some(), self.some()))

    def conjunct(self):
        theorem = self.some("and", "or")
        return kernel.conjunct(theorem, self.rng.choice((*theorem.conclusion.args, read("p"))))

    def generalise(self):
        if self.rng.random() < 0.5:
            return kernel.generalise(self.some(), self.terms.variable(Z))
        x, guard = self.terms.guarded()
        return kernel.generalise(kernel.discharge(self.some(), guard), x)

    def specialise(self):
        theorem = self.some("all")
        sort = theorem.conclusion.data if theorem.conclusion.op == "all" else Z
        return kernel.specialise(theorem, self.terms.leaf(sort))

    def rewrite(self):
        sort = self.rng.choice((REAL, Z, SAMPLE))
        left, right, hole = self.of(sort, 1), self.of(sort, 1), self.terms.variable(sort)
        pattern = self.of(BOOL, 3)
        known = kernel.assume(substitute(pattern, {hole: right}))
        return kernel.rewrite(kernel.assume(equal(left, right)), pattern, hole, known)

    def instantiate(self, theorem=None):
        theorem = theorem or self.some()
        chosen = [x for x in variables(theorem.conclusion) if x.sort in VARIABLES]
        # Integers stay small, so that the guards stay inside the reference's window.
        values = [(x, self.of(x.sort, int(x.sort != INTEGER))) for x in chosen]
        definitions = [
            (call(f, *map(self.terms.variable, f.domain)), self.of(f.result, 2))
            for f in functions_in(theorem.conclusion)
            if {*f.domain, f.result} <= set(VARIABLES)
        ]
        kept = (
            [pair for pair in pairs if self.rng.random() < 0.7] for pairs in (values, definitions)
        )
        return kernel.instantiate(theorem, *map(tuple, kept))

    def instantiate_sets(self):
        return kernel.instantiate_sets(self.some(), ((read("z"), read("u")),))

    def axiom(self):
        name = self.rng.choice(sorted(set(AXIOMS) - {*ANALYTIC, "induction"}))
        return self.instantiate(kernel.axiom(name))

    def arithmetic(self):
        a = self.of(REAL, 2)
        goal = self.rng.choice((a <= absolute(a), a - 1 < a))
        return kernel.arithmetic((), goal, "smt-inverses", effort=Effort(2_000_000))

    def lift(self):
        binder = self.terms.average(read("0"))
        x, theorem = self.terms.variable(binder.data), self.some("le", "ge", "eq", "lt")
        guard = range_guard(binder, x)
        if self.rng.random() < 0.3:
            theorem = kernel.assume(self.of(REAL, 3) <= self.of(REAL, 3))
        elif guard.op == "and" and self.rng.random() < 0.5:
            theorem = kernel.conjunct(kernel.assume(guard), self.rng.choice(guard.args))
        elif guard.op == "eq" and self.rng.random() < 0.5:
            theorem = kernel.assume(guard)
        return kernel.lift(theorem, x, binder)

    def linearity(self):
        a, b, c = (self.of(REAL, 1) for _ in range(3))
        return kernel.linearity(self.terms.average(self.rng.choice((a * b - c, -(a + b), a / b))))

    def exchange(self):
        return kernel.exchange(self.terms.average(self.terms.average(self.of(REAL, 2))))

    def identity(self):
        a, b, c = (self.of(REAL, 1) for _ in range(3))
        pairs = [(a * b / b, a), ((a + b) / c, a / c + b / c), (a**-2 * a, 1 / a), (a / b, b / a)]
        return kernel.identity(equal(*self.rng.choice([*pairs, (1 / (1 / a), a)])))


def test_random_derivations_hold():
    names = sorted(name for name in RULES if hasattr(Deriver, name))
    # `cite` admits anything, and the other four have tests of their own.
    assert set(RULES) - set(names) == {"enclosure", "monotone", "library", "cite", "unfold"}
    exercised = Counter()
    for seed in range(200):
        deriver = Deriver(seed)
        worlds = [World((seed, k), sizes={Z: 1 + k % 2 + (k == 3)}) for k in range(4)]
        for _ in range(30):
            name = deriver.rng.choice(names)
            try:
                theorem = getattr(deriver, name)()
            except RuleError:
                continue
            for world in worlds:
                assert world.satisfies(theorem), (seed, name, theorem)
                exercised[name] += all(map(world, theorem.hypotheses))
            if theorem.conclusion.depth <= 7 and name != "instantiate_sets":
                deriver.pool.append(theorem)
    assert min(exercised[name] for name in names) >= 20, exercised


@pytest.mark.parametrize("seed", range(4))
def test_substitution_means_evaluating_with_the_new_values(seed):
    terms = Terms(seed)
    for k in range(100):
        p, world = terms.of(BOOL, 4), World((seed, k))
        x, function = terms.variable(terms.rng.choice((REAL, Z))), terms.rng.choice(FUNCTIONS[:4])
        parameters = tuple(map(terms.variable, function.domain))
        value, body = terms.of(x.sort, 2), terms.of(REAL, 2)

        def meaning(*args, body=body, parameters=parameters, seed=world.seed):
            return World(seed, zip(parameters, args, strict=True))(body)

        changed = World(world.seed, {x: world(value), function: meaning})
        definition = (call(function, *parameters), body)
        instance = kernel.instantiate(kernel.assume(p), ((x, value),), (definition,))
        assert world(instance.conclusion) == changed(p), instance
