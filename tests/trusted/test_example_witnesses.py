"""What is trusted of examples: that fair cells and coins exist, and what a witness must show."""

import itertools
import math
from dataclasses import replace
from fractions import Fraction

import pytest
from real_algorithms import terms

from checker.claims.counterexamples import Hunt
from checker.claims.settings_index import index_of
from checker.trusted import kernel
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.examples import COUNT, FIRST, LAST, Count, Example
from checker.trusted.statements.settings import Interpretation, Setting, shipped
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import BETA, PROBABILITY, RISK, TRAINING_RISK
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    ONE,
    ZERO,
    Lambda,
    apply,
    body_at,
    conjunction,
    equal,
    indicator,
    number,
    variable,
)
from checker.trusted.witnesses import binomial
from checker.trusted.witnesses.cells_and_coins import BIAS, FACTS
from checker.trusted.witnesses.enclosures import Numbers, OnExample
from checker.trusted.witnesses.models import FiniteLaw, Model, ModelEvaluator

SOURCE = {x.name: x for x in shipped("cells_and_coins").parameters}


def instances(fact):
    """The fact with small values for the integers that it leaves without a range."""
    if fact.op == "implies":
        return [(fact.args[0], *rest) for rest in instances(fact.args[1])]
    if fact.op != "all" or fact.data != INTEGER:
        return [(fact,)]
    return [found for k in (0, 1, 2) for found in instances(body_at(fact, number(k)))]


def test_fair_cells_and_coins_meet_every_fact():
    n, cells, coins, bias = 2, 2, 2, Fraction(1, 3)
    points = list(itertools.product(range(1, cells + 1), *[(0, 1)] * coins))
    weights = [math.prod(bias if b else 1 - bias for b in bits) / cells for _, *bits in points]
    whole = [Fraction(k) for k in range(3)]
    tables = {
        "cell": {(z,): Fraction(p[0]) for z, p in enumerate(points)},
        "toss": {(j, z): Fraction(p[int(j)]) for z, p in enumerate(points) for j in whole[1:]},
        "point": {(x, b): points.index((x, b, b)) for x in whole[1:] for b in whole[:2]},
        "chance": {
            (a, b): sum((binomial.mass(n, bias, k) for k in range(int(a), int(b) + 1)), whole[0])
            for a in whole
            for b in whole
        },
    }
    numbers = {"n": n, "cells": cells, "coins": coins, "bias": bias}
    values = {SOURCE[name]: Fraction(value) for name, value in numbers.items()}
    values[SOURCE["P"]] = FiniteLaw(tuple(enumerate(weights)))
    sizes = {SOURCE["P"].sort.element: len(points)}
    world = ModelEvaluator(
        Model(sizes, values, {SOURCE[k]: v for k, v in tables.items()}), values, 64
    )
    for fact in FACTS:
        applicable = [p for *guards, p in instances(fact) if all(map(world.holds, guards))]
        assert applicable
        assert all(map(world.holds, applicable))


def test_the_library_assumes_just_those_facts():
    assert {p for p in shipped("cells_and_coins").hypotheses if p.op == "all"} == FACTS


def claim(formula, assume=""):
    return Claim(shipped("uniform_stability"), *terms(formula), terms(assume), (ZERO, ONE))


@pytest.fixture(scope="module")
def witness():
    found = Hunt(claim("E[G] <= beta/2", "beta = 1/4"), index_of(None)).at_everyday_values()
    return found.witness


def with_meaning(witness, name, meaning):
    sets, meanings = witness.example.interpretation
    changed = witness.example.interpretation._make((sets, {**meanings, name: meaning}))
    return {"example": witness.example._replace(interpretation=changed)}


FORGERIES = {
    "a true claim": lambda w: {"claim": claim("E[G] <= beta")},
    "a point outside the claim": lambda w: {"claim": claim("E[G] <= beta/2", "beta = 1/5")},
    "the wrong verdict": lambda w: {"verdict": "undefined"},
    "an unstable rule": lambda w: {"point": {**w.point, variable("m"): ONE}},
    "no such coin": lambda w: {"point": {**w.point, BIAS: number(2)}},
    "a value for a symbol": lambda w: {"point": {**w.point, RISK: ONE}},
    "an unproved fact": lambda w: {
        "example": w.example._replace(facts=(*w.example.facts, TRAINING_RISK <= 0))
    },
    "an unproved law": lambda w: {
        "example": w.example._replace(counted=w.example.counted._replace(chance=ONE))
    },
    "another stability": lambda w: with_meaning(w, "beta", BETA / 100),
    "a letter with no value": lambda w: {
        "claim": claim("E[G] <= beta + abs(eps)"),
        "verdict": "undefined",
        **with_meaning(w, "eps", ONE / 0),
    },
    "a letter that is random": lambda w: with_meaning(w, "eps", COUNT),
    "a meaning for Pr": lambda w: with_meaning(
        w, PROBABILITY.name, Lambda((variable("p", BOOL),), ZERO)
    ),
    "assumed obligations": lambda w: {
        "theorem": kernel.assume(conjunction(w.example.obligations(w.claim.case)))
    },
    "cited obligations": lambda w: {
        "theorem": kernel.cite(conjunction(w.example.obligations(w.claim.case)), "a", "a friend")
    },
}


def test_the_witness_itself_stands(witness):
    assert replace(witness).verdict == "refuted"


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_witness_is_refused(witness, forgery):
    with pytest.raises(Unconfirmed):
        replace(witness, **FORGERIES[forgery](witness))


def test_a_claim_with_no_value_of_its_own_is_undefined(witness):
    at_fault = claim("E[G] <= beta + 1/eps")
    meaning = with_meaning(witness, "eps", ZERO)
    assert replace(witness, claim=at_fault, verdict="undefined", **meaning).verdict == "undefined"


def test_a_count_may_lie_between_two_integers():
    """All that is known is 0 <= Rhat <= 1, so either event may be sure."""
    count = Count(TRAINING_RISK, ONE, indicator(conjunction([FIRST <= 0, LAST >= 1])))
    facts = (equal(TRAINING_RISK, COUNT),)
    example = OnExample(frozenset({TRAINING_RISK}), count, facts, Numbers({}, 64))
    assert example.probability(*terms("abs(Rhat - 1/2) <= 1/4")) == (0, 1)
    assert example.probability(*terms("abs(Rhat - 1/2) > 1/4")) == (0, 1)


def test_a_draw_cannot_capture_a_limit_of_the_count():
    setting = Setting("tossed", "", (), ((FIRST, apply("coin", Fraction(1, 2))),))
    with pytest.raises(Unconfirmed, match="its own count"):
        Example(Interpretation({}, {}), (), Count(ONE, ONE, ONE)).obligations(setting)
