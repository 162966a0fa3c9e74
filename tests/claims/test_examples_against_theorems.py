"""No example breaks a theorem, in any setting. The same searches do break falsified ones."""

from dataclasses import replace
from fractions import Fraction

import pytest

from checker.claims.counterexamples import Hunt
from checker.claims.families import candidates_for
from checker.claims.reader import has_range
from checker.claims.settings_index import index_of
from checker.claims.theorems import theorems_for
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.settings import shipped
from checker.trusted.statements.symbols import BETA, GAP, M, N
from checker.trusted.terms import TRUE, ZERO, substitute, variable
from checker.workers import clock

INDEX = index_of(None)
OFFERED = [key for key, offer in INDEX.offers.items() if offer.option]
TRIES = 8  # seeded places in each tier
SMALL = N <= 100  # where an example is evaluated on each count exactly, and so quickly


def frame(key):
    setting = shipped(key)
    return Claim(setting, TRUE, (), (ZERO, M) if has_range(setting) else None)


def own_theorems(key):
    """What a setting inherits through an inclusion is put to the test where it is stated."""
    found = theorems_for(frame(key), INDEX)
    return {t.name: t for t in found if not t.route.inclusions and not t.law.record.needs}


def breaking(key, general, changes, *, deep):
    """An example that breaks some part of the theorem, once the changes are made in it."""
    theorem = general.at({x: variable(x.name.partition("#")[0], x.sort) for x in general.open})
    for fact in theorem.facts:
        formula = substitute(fact, changes)
        assumptions = theorem.conditions if deep else (*theorem.conditions, SMALL)
        claim = replace(frame(key), formula=formula, assumptions=assumptions)
        hunt = Hunt(claim, INDEX) if deep else Hunt(claim, INDEX, TRIES)
        with clock.limit(300):
            if found := hunt.at_everyday_values() or hunt.anywhere():
                return found.witness
    return None


@pytest.mark.parametrize("key", OFFERED)
def test_the_hypotheses_of_each_setting_are_met_by_an_example(key):
    assert candidates_for(frame(key), INDEX)


@pytest.mark.parametrize("key", OFFERED)
def test_no_example_breaks_a_theorem(key):
    broken = [name for name, t in own_theorems(key).items() if breaking(key, t, {}, deep=False)]
    assert broken == []


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("uniform_stability", "expected_gap"),
        ("uniform_stability", "gap_moments"),
        ("uniform_stability", "replace_one"),
        ("uniform_stability", "second_moment"),
        ("uniform_stability", "exponential"),
        ("removal_stability", "remove_one"),
    ],
)
def test_the_whole_search_does_not_break_a_theorem_that_is_nearly_attained(key, name):
    assert breaking(key, own_theorems(key)[name], {}, deep=True) is None


@pytest.mark.parametrize(
    ("key", "name"),
    [("fixed_rule", "fixed_hoeffding"), ("finite_class", "class_hoeffding"), ("rademacher", "rad")],
)
def test_the_quick_search_breaks_a_falsified_theorem(key, name):
    assert breaking(key, own_theorems(key)[name], {M: M / 10}, deep=False).verdict == "refuted"


def test_the_search_sees_the_main_theorems():
    expected = {"expected_gap", "replace_one", "second_moment", "exponential", "moment_rate"}
    assert expected <= own_theorems("uniform_stability").keys()
    assert "remove_one" in own_theorems("removal_stability")


@pytest.mark.parametrize(
    ("key", "name", "changes"),
    [
        ("uniform_stability", "expected_gap", {BETA: Fraction(9, 10) * BETA}),
        ("uniform_stability", "gap_moments", {M: Fraction(9, 10) * M}),
        ("uniform_stability", "replace_one", {BETA: Fraction(9, 10) * BETA}),
        ("uniform_stability", "replace_one", {M: Fraction(9, 10) * M}),
        ("uniform_stability", "second_moment", {M: Fraction(9, 10) * M}),
        ("removal_stability", "remove_one", {BETA: Fraction(9, 10) * BETA}),
        ("uniform_stability", "moment_tail", {M: M / 100}),
        ("uniform_stability", "moment_bound", {M: M / 100}),
        ("uniform_stability", "replace_one_tail", {M: M / 100}),
    ],
)
def test_the_whole_search_breaks_a_falsified_theorem(key, name, changes):
    assert breaking(key, own_theorems(key)[name], changes, deep=True).verdict == "refuted"


def test_every_example_that_reaches_uniform_stability_has_its_theorem():
    candidates = candidates_for(replace(frame("uniform_stability"), formula=GAP <= 0), INDEX)
    assert any(candidate.route.inclusions for candidate in candidates)
    assert all(candidate.theorem().conclusion.op == "and" for candidate in candidates)
