"""The shipped theorems. `boundcheck check proofs` proves them; here they are read and attacked."""

from fractions import Fraction

import pytest

import checker
from checker.claims import counterexamples
from checker.claims.regions import Region
from checker.claims.tails import as_tail
from checker.claims.theorems import folded, gap_theorems
from checker.language.reader import block_trees
from checker.language.theorems import read_theorem
from checker.trusted.kernel import manifest
from checker.trusted.statements.claims import Claim, Stability, is_scalar
from checker.trusted.statements.symbols import BETA, GAP, M
from checker.trusted.terms import ONE, ZERO, conjuncts, substitute, variable
from checker.workers import clock

SETTINGS = {
    "replace": Claim(GAP <= 0, (), Stability.REPLACE, (ZERO, M)),
    "remove": Claim(GAP <= 0, (), Stability.REMOVE, (-ONE, ONE)),
}
THEOREMS = {
    (kind, theorem.name): theorem
    for kind, setting in SETTINGS.items()
    for theorem in gap_theorems(setting, {})
}


@pytest.fixture(scope="module")
def listing():
    return {result.name: result for result in checker.library()}


def test_only_the_moment_bound_is_taken_on_citation(listing):
    assert [name for name, result in listing.items() if not result.proved] == ["moment_bound"]
    assert listing["moment_bound"].verdict == "cited"
    resting = {name for name, result in listing.items() if result.cited}
    assert resting == {"moment_bound", "moment_tail", "moment_rate"}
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
        assert lines[result.line - 1].split()[:2] == ["theorem", name]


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


def search(kind, conclusion, conditions):
    """A memoriser that breaks some part of the conclusion."""
    for part in conjuncts(conclusion):
        claim = SETTINGS[kind]._replace(formula=part, assumptions=conditions)
        with clock.limit(300):
            if witness := counterexamples.find(claim, as_tail(claim.assertion), Region(claim)):
                return witness
    return None


def breaking(kind, name, changes):
    theorem = THEOREMS[kind, name]
    return search(kind, substitute(theorem.conclusion, changes), theorem.conditions)


def test_the_search_sees_the_main_theorems():
    expected = {"expected_gap", "replace_one", "second_moment", "moment_tail", "moment_rate"}
    assert {(kind, name) for kind in SETTINGS for name in expected} <= set(THEOREMS)
    assert ("remove", "remove_one") in THEOREMS


@pytest.mark.parametrize(("kind", "name"), THEOREMS)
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
    ],
)
def test_the_same_search_breaks_a_falsified_theorem(kind, name, changes):
    assert breaking(kind, name, changes).verdict == "refuted"


@pytest.mark.parametrize("name", ["moment_bound", "replace_one_tail"])
def test_no_counterexample_breaks_a_theorem_with_a_parameter_of_its_own(name):
    """`claim` does not use these directly, so they are fitted to the setting here."""
    fitted = substitute(manifest.entry(name).statement, {variable("lo"): ZERO, variable("hi"): M})
    assumptions, conclusion = fitted.args
    conditions = tuple(filter(is_scalar, conjuncts(assumptions)))
    assert search("replace", folded(conclusion), conditions) is None
    assert search("replace", substitute(folded(conclusion), {M: M / 100}), conditions)
