"""The checker of explicit proofs: what it accepts, what it refuses, and that changes are caught."""

import copy
import random

import pytest

from checker.certificates.explicit.search import explicit_proof
from checker.trusted import kernel
from checker.trusted.kernel import RuleError
from checker.trusted.kernel.explicit import facts
from checker.trusted.kernel.explicit.polynomials import Expansion
from checker.trusted.kernel.explicit.proofs import impossible
from checker.trusted.terms import (
    FALSE,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Function,
    absolute,
    abstract_set,
    apply,
    bind,
    call,
    disjunction,
    equal,
    exp,
    negation,
    number,
    sample_of,
    summation,
    unequal,
    variable,
)

x, y, z = map(variable, "xyz")
i, j, n = (variable(name, INTEGER) for name in "ijn")
SPACE = abstract_set("Z")
S, T, U = (variable(name, sample_of(SPACE)) for name in "STU")
v, w = variable("v", SPACE), variable("w", SPACE)
LOSS = Function("loss", (S.sort,), REAL)


def at(sample, k):
    return apply("index", sample, k)


def put(sample, k, point):
    return apply("update", sample, k, point)


# For each fixed fact, and each move of the search, a step that needs it.
STEPS = {
    "linear": ([x <= y, y < z], x < z),
    "square": ([], x**2 + y**2 >= 0),
    "a repeated factor": ([], 2 * x * y <= x**2 + y**2),
    "trichotomy": ([x <= y, y <= x], equal(x, y)),
    "gap": ([i < j], i + 1 <= j),
    "a cut between integers": ([equal(x, n), x > 0], x >= 1),
    "inverse": ([x > 0, x <= y], 1 / y <= 1 / x),
    "negative_power": ([unequal(x, 0)], equal(x**-2 * x, 1 / x)),
    "branches": ([], absolute(apply("max", x, y)) >= apply("min", x, y)),
    "congruence": ([equal(x, y + 1)], equal(exp(x - 1), exp(y))),
    "congruence under a binder": (
        [equal(x, y)],
        equal(summation(exp(x * i), i, ONE, n), summation(exp(y * i), i, ONE, n)),
    ),
    "reflexivity": ([], equal(S, S)),
    "symmetry": ([equal(S, T)], equal(T, S)),
    "transitivity": ([equal(S, T), equal(T, U)], equal(S, U)),
    "size": ([], equal(apply("size", put(bind("sample", i, n, w), j, v)), n)),
    "read": ([unequal(i, j)], equal(at(put(S, i, w), j), at(S, j))),
    "extensionality": ([], equal(call(LOSS, put(put(S, i, w), i, at(S, i))), call(LOSS, S))),
    "a factor": ([equal(x * y, 0)], disjunction([equal(x, 0), equal(y, 0)])),
    "a root": ([x >= 0, equal(x**2, 2)], x < number(1415) / 1000),
    "two roots": (
        [x >= 0, y >= 0, n >= 1, equal(x**2, z / n), equal(y**2, n * z)],
        (n + 1) * x <= (1 + 1 / n) * y,
    ),
    "a completed square": ([y > 0], x * z <= 3 * y * x**2 + z**2 / (12 * y)),
    "a short range": ([x >= 0, x <= 1], x**5 - x + number(54) / 100 > 0),
}


def check(premises, goal, proof):
    return kernel.arithmetic(tuple(map(kernel.assume, premises)), goal, "smt", proof=dict(proof))


@pytest.mark.parametrize("name", STEPS)
def test_a_proof_is_found_and_accepted(name):
    premises, goal = STEPS[name]
    proof = explicit_proof(premises, goal)
    assert check(premises, goal, proof).conclusion is goal
    assert name not in facts.FACTS or name in [fact[0] for fact in proof["facts"]]


def test_each_fact_has_a_step_above():
    assert facts.FACTS.keys() <= STEPS.keys()


@pytest.mark.parametrize(
    ("premises", "goal"),
    [
        ([], equal(x / x, 1)),
        ([x < y], x + 1 <= y),
        ([], x**2 > 0),
        ([], equal(at(put(S, i, w), i), w)),
        ([], equal(put(S, i, w), S)),
    ],
)
def test_no_proof_is_found_of_a_false_step(premises, goal):
    assert explicit_proof(premises, goal) is None


@pytest.mark.parametrize(
    "summands",
    [
        [],
        [[ONE, x <= y], [ONE, y <= x]],  # nothing is strict
        [[ONE, x < y], [-ONE, x < y]],  # an inequality is turned round
        [[number(0), x < y]],
        [[z, x < y], [z, y < x]],  # z may be zero
        [[ONE, x < y], [ONE, z < x]],  # it does not cancel
        [[ONE, equal(x, y), x < y], [-ONE, equal(x, y), x < y]],  # an equation is not strict
        [[ONE, negation(x < x)]],
        [[ONE, negation(equal(S, S))]],
        [[ONE, TRUE]],
    ],
)
def test_a_sum_is_refused(summands):
    with pytest.raises(RuleError):
        impossible(summands, Expansion())


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("gap", (x, n)),
        ("negative_power", (x**n,)),
        ("negative_power", (x**2,)),
        ("branches", (exp(x),)),
        ("congruence", (exp(x), absolute(x))),
        ("congruence", (x, y)),
        ("congruence", (summation(i, i, ONE, n), summation(j, i, ONE, n))),
        ("size", (S,)),
        ("read", (S, i)),
    ],
)
def test_a_fact_is_refused_at_the_wrong_terms(name, args):
    with pytest.raises(RuleError):
        facts.FACTS[name](*args)


def test_a_step_may_not_speak_of_the_difference_of_samples():
    with pytest.raises(RuleError, match="kept for explicit proofs"):
        check(
            [FALSE], facts.difference(S, T) > 0, {"terms": [], "facts": [], "sums": [], "cases": 0}
        )


def changed(data, rng):
    """The data with one number changed, or one entry dropped."""
    if isinstance(data, int):
        return data + rng.choice([-1, 1])
    if isinstance(data, str):
        return rng.choice(["0", "-1", "1/2", "le", "lt", "gap", "square"])
    if not data:
        return data
    data = copy.copy(data)
    key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if isinstance(data, list) and rng.random() < 0.15:
        del data[key]
    else:
        data[key] = changed(data[key], rng)
    return data


@pytest.mark.parametrize(
    ("name", "premises", "goal"),
    [
        ("linear", [x <= y, y <= z], x < z),
        ("square", [], x**2 + y**2 > 0),
        ("gap", [x < y], x + 1 <= y),
        ("inverse", [x >= 0, x <= y], 1 / y <= 1 / x),
        ("read", [equal(i, j)], equal(at(put(S, i, w), j), at(S, j))),
    ],
)
def test_no_change_to_a_proof_makes_it_show_a_false_neighbour(name, premises, goal):
    rng, original = random.Random(name), explicit_proof(*STEPS[name])
    for count in [0, *[1, 2, 3] * 100]:
        proof = original
        for _ in range(count):
            proof = changed(proof, rng)
        with pytest.raises((ValueError, TypeError, LookupError, AttributeError)):
            check(premises, goal, proof)
