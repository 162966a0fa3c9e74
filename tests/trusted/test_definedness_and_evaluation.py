"""`defined`, the evaluators and the reference agree on what has a value, and on the value."""

from collections import Counter

import pytest
from random_terms import FUNCTIONS, VARIABLES, Terms, Z
from reference_semantics import NoValue, World

from checker.trusted.evaluation import Evaluator, Undefined
from checker.trusted.intervals.arithmetic import Imprecise
from checker.trusted.statements.definedness import defined
from checker.trusted.terms import BOOL, INTEGER, REAL, show, variables
from checker.trusted.witnesses.models import FiniteLaw, FiniteSample, Model, ModelEvaluator


def truth_or_none(evaluate, p):
    try:
        return evaluate(p)
    except (NoValue, Undefined):
        return None


@pytest.mark.parametrize("scalar", [True, False])
def test_defined_is_true_exactly_where_strict_evaluation_succeeds(scalar):
    terms, seen = Terms(0, scalar), Counter()
    for seed in range(1200):
        p = terms.of(BOOL, 4)
        has_value = truth_or_none(World(seed, strict=True), p) is not None
        condition = World(seed)(defined(p))
        seen[condition] += 1
        # An expectation must be defined even at the points that its law never draws.
        assert condition == has_value or (has_value and " ~ " in show(p)), show(p)
    assert min(seen[True], seen[False]) > 100


def test_defined_agrees_with_interval_evaluation():
    terms, seen = Terms(1, scalar=True, analytic=True), Counter()
    for seed in range(2000):
        p, world = terms.of(BOOL, 4), World(seed)
        evaluator = Evaluator({x: world(x) for x in (*VARIABLES[REAL], *VARIABLES[INTEGER])}, 64)
        try:
            has_value = truth_or_none(evaluator.holds, p) is not None
            # One condition can lack a value only where another is false.
            condition = truth_or_none(evaluator.holds, defined(p)) is True
        except Imprecise:
            continue
        seen[condition] += 1
        assert condition == has_value, show(p)
    assert min(seen[True], seen[False]) > 200


def finite(value, sort):
    if sort.kind == "law":
        return FiniteLaw(value)
    return FiniteSample(*value) if sort.kind == "sample" else value


class Table(dict):
    """A function of the world, looked up as a model's table is."""

    def __init__(self, world, function):
        super().__init__()
        self.world, self.function = world, function

    def get(self, key, default):
        plain = tuple(tuple(x) if isinstance(x, tuple) else x for x in key)
        sort = self.function.result
        return finite(self.world.arbitrary(sort, "app", self.function, plain), sort)


@pytest.mark.parametrize("scalar", [True, False])
def test_a_finite_model_is_evaluated_as_the_reference_does(scalar):
    terms, seen = Terms(2, scalar), Counter()
    for seed in range(1200):
        p, world = terms.of(BOOL, 4), World(seed, strict=True)
        values = {x: finite(world(x), x.sort) for x in variables(p)}
        tables = {function: Table(world, function) for function in FUNCTIONS}
        model = Model({Z: len(world.every(Z))}, values, tables)
        try:
            truth = truth_or_none(ModelEvaluator(model, values, 64).holds, p)
        except Imprecise as refusal:  # the reference has such samples, and a witness may not
            assert "negative size" in str(refusal)
            continue
        seen[truth] += 1
        assert truth == truth_or_none(world, p), show(p)
    assert min(seen[True], seen[False], seen[None]) > 100
