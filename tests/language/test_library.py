"""The shipped theorems, as the library lists them. `boundcheck check proofs` proves them."""

import pytest

import checker
from checker.language.reader import block_trees
from checker.language.theorems import read_theorem
from checker.trusted.kernel import manifest


@pytest.fixture(scope="module")
def everything():
    return checker.library()


@pytest.fixture(scope="module")
def listing(everything):
    return {result.name: result for result in everything if not result.kind}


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


def test_settings_are_listed_with_their_symbols_and_so_are_the_axioms(everything):
    listed = {(result.kind, result.read_as): result for result in everything}
    assert {"R", "Rhat", "G", "beta"} <= {*listed["setting", "--setting uniform-stability"].symbols}
    assert "mu" in listed["algorithm", "--algorithm strongly-convex"].symbols
    assert listed["axiom", "1 + x <= exp(x)"].name == "exp_above_tangent"
