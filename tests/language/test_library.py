"""The shipped theorems. `boundcheck check proofs` proves them; here they are read and attacked."""

from dataclasses import replace
from fractions import Fraction

import pytest

import checker
from checker.claims.counterexamples import Hunt
from checker.claims.families import candidates_for
from checker.claims.settings_index import index_of
from checker.claims.theorems import theorems_for
from checker.language.reader import block_trees
from checker.language.theorems import read_theorem
from checker.trusted.kernel import manifest
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.settings import shipped
from checker.trusted.statements.symbols import BETA, GAP, M
from checker.trusted.terms import ONE, ZERO, substitute, variable
from checker.workers import clock

SETTINGS = {
    "replace": Claim(shipped("uniform_stability"), GAP <= 0, (), (ZERO, M)),
    "remove": Claim(shipped("removal_stability"), GAP <= 0, (), (-ONE, ONE)),
}
THEOREMS = {
    (kind, theorem.name): theorem
    for kind, setting in SETTINGS.items()
    for theorem in theorems_for(setting, index_of(None))
}


@pytest.fixture(scope="module")
def listing():
    return {result.name: result for result in checker.library() if not result.kind}


def test_nothing_is_taken_on_citation(listing):
    assert [name for name, result in listing.items() if not result.proved or result.cited] == []
    assert listing["replace_one"].to_json()["cited"] == []


def test_the_manifest_says_what_the_sources_say():
    read = {
        script.name: (
            script.statement.term,
            path.relative_to(manifest.PROOFS).as_posix(),
            script.source,
        )
        for path in manifest.PROOFS.rglob("*.proof")
        for tree in block_trees(path.read_text(encoding="utf-8"))
        if tree.data == "theorem"
        for script in [read_theorem(tree)]
    }
    assert set(read) == set(manifest.names())
    for name, (statement, file, source) in read.items():
        entry = manifest.entry(name)
        assert entry.statement is statement, name
        assert (entry.file, entry.source) == (file, source)


def test_each_theorem_is_listed_with_its_source_and_its_line(listing):
    assert list(listing) == manifest.names()
    for name, result in listing.items():
        assert result.source, name
        lines = (manifest.PROOFS.parent / result.file).read_text(encoding="utf-8").splitlines()
        assert lines[result.line - 1].split()[:2] in (["theorem", name], ["example", name])


def test_hypotheses_are_listed():
    (result,) = checker.library("replace_one")
    assert {"bounded", "stable"} <= {line.partition(":")[0] for line in result.setting}
    assert any("0 < delta" in line for line in result.setting)
    assert any(line.startswith("where G(") for line in result.setting)
    assert "Mohri" in result.source


def test_a_misspelt_name_gets_a_suggestion():
    (result,) = checker.library("mcdiarmd")
    assert result.verdict == "invalid"
    assert "try mcdiarmid" in result.reason


def breaking(kind, name, changes):
    """An example that breaks some part of the theorem, once the changes are made in it."""
    general = THEOREMS[kind, name]
    theorem = general.at({x: variable(x.name.partition("#")[0], x.sort) for x in general.open})
    for fact in theorem.facts:
        formula = substitute(fact, changes)
        claim = replace(SETTINGS[kind], formula=formula, assumptions=theorem.conditions)
        hunt = Hunt(claim, index_of(None))
        with clock.limit(300):
            if found := hunt.at_everyday_values() or hunt.anywhere():
                return found.witness
    return None


def test_the_search_sees_the_main_theorems():
    expected = {"expected_gap", "replace_one", "second_moment", "moment_tail", "moment_rate"}
    assert {(kind, name) for kind in SETTINGS for name in expected} <= set(THEOREMS)
    assert ("remove", "remove_one") in THEOREMS


# These reach remove-one stability only by doubling beta, which the other theorems there put to the
# test. So they are searched once.
SEARCHED_ONCE = ("exponential", "by_levels", "small_risk", "root_beta", "second_moment_sharper")
SEARCHED = [key for key in THEOREMS if key[0] == "replace" or not key[1].startswith(SEARCHED_ONCE)]


@pytest.mark.parametrize(("kind", "name"), SEARCHED)
def test_no_counterexample_breaks_a_theorem(kind, name):
    assert breaking(kind, name, {}) is None


@pytest.mark.parametrize(
    ("kind", "name", "changes"),
    [
        ("replace", "expected_gap", {BETA: Fraction(9, 10) * BETA}),
        ("replace", "gap_moments", {M: Fraction(9, 10) * M}),
        ("replace", "replace_one", {BETA: Fraction(9, 10) * BETA}),
        ("replace", "replace_one", {M: Fraction(9, 10) * M}),
        ("replace", "second_moment", {M: Fraction(9, 10) * M}),
        ("remove", "remove_one", {BETA: Fraction(9, 10) * BETA}),
        ("replace", "moment_tail", {M: M / 100}),
        ("replace", "moment_bound", {M: M / 100}),
        ("replace", "replace_one_tail", {M: M / 100}),
    ],
)
def test_the_same_search_breaks_a_falsified_theorem(kind, name, changes):
    assert breaking(kind, name, changes).verdict == "refuted"


def test_settings_are_listed_with_their_symbols_and_so_are_the_axioms():
    listed = {(result.kind, result.read_as): result for result in checker.library()}
    assert {"R", "Rhat", "G", "beta"} <= {*listed["setting", "--setting uniform-stability"].symbols}
    assert "mu" in listed["algorithm", "--algorithm strongly-convex"].symbols
    assert listed["axiom", "1 + x <= exp(x)"].name == "exp_above_tangent"


def test_every_example_that_reaches_uniform_stability_has_its_theorem():
    candidates = candidates_for(SETTINGS["replace"], index_of(None))
    assert any(candidate.route.inclusions for candidate in candidates)
    assert all(candidate.theorem().conclusion.op == "and" for candidate in candidates)
