"""The shipped theorems. `boundcheck check proofs` proves them; here they are read and attacked."""

import itertools
import math
from fractions import Fraction

import pytest

import checker
from checker import clock
from checker.kernel import manifest
from checker.scripts.reading import read_theorem, theorem_trees
from checker.stability import counterexamples
from checker.stability.regions import Region
from checker.stability.tails import as_tail
from checker.stability.theorems import gap_theorems
from checker.statements.claims import Claim, Stability
from checker.statements.symbols import BETA, GAP, M
from checker.terms import ONE, ZERO, conjuncts, substitute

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
        script.name: (script.statement.term, path.name, script.source)
        for path in manifest.PROOFS.glob("*.proof")
        for script in map(read_theorem, theorem_trees(path.read_text(encoding="utf-8")))
    }
    assert set(read) == set(manifest.names())
    for name, (statement, file, source) in read.items():
        entry = manifest.entry(name)
        assert set(conjuncts(entry.statement)) == set(conjuncts(statement)), name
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
    assert any(line.startswith("where gap(") for line in result.setting)
    assert "Mohri" in result.source


def test_a_misspelt_name_gets_a_suggestion():
    (result,) = checker.library("mcdiarmd")
    assert result.verdict == "invalid"
    assert "try mcdiarmid" in result.reason


def breaking(kind, name, changes):
    """A memoriser that breaks some part of the theorem, once the changes are made in it."""
    theorem = THEOREMS[kind, name]
    for part in conjuncts(substitute(theorem.conclusion, changes)):
        claim = SETTINGS[kind]._replace(formula=part, assumptions=theorem.conditions)
        with clock.limit(300):
            if witness := counterexamples.find(claim, as_tail(claim.assertion), Region(claim)):
                return witness
    return None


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
        ("replace", "replace_one", {BETA: Fraction(9, 10) * BETA}),
        ("replace", "replace_one", {M: Fraction(9, 10) * M}),
        ("replace", "second_moment", {M: Fraction(9, 10) * M}),
        ("remove", "remove_one", {BETA: Fraction(9, 10) * BETA}),
        ("replace", "moment_tail", {M: M / 100}),
    ],
)
def test_the_same_search_breaks_a_falsified_theorem(kind, name, changes):
    assert breaking(kind, name, changes).verdict == "refuted"


def test_no_coin_breaks_the_cited_moment_bound():
    """Its p is no symbol of a claim, so the search above meets it only through its tail bounds."""

    def moment(n, p, bias, m):
        gaps = (m + (1 - m) * (bias - k / n) for k in range(n + 1))
        weights = (math.comb(n, k) * bias**k * (1 - bias) ** (n - k) for k in range(n + 1))
        return sum(w * abs(g) ** p for w, g in zip(weights, gaps, strict=True)) ** (1 / p)

    (result,) = checker.library("moment_bound")
    norm = "2*beta + 24*sqrt(2)*p*beta*ceil(log2(n)) + 4*(hi - lo)*sqrt(p/n)"
    assert f"where norm = {norm}" in result.setting
    grid = itertools.product((1, 2, 3, 10, 200), (2, 2.5, 8, 40), (0.01, 0.5, 0.9), (0, 0.01, 1))
    for n, p, bias, m in grid:
        allowed = 2 * m + 24 * 2**0.5 * p * m * math.ceil(math.log2(n)) + 4 * (p / n) ** 0.5
        assert moment(n, p, bias, m) <= allowed
