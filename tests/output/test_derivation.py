"""The certificate of a claim or a number gives the argument, at its own constants."""

import re

import pytest

import checker
from checker.output.reports import render
from checker.output.reports.derivation import arguments_for
from checker.output.reports.library_proofs import foundations
from checker.trusted.terms import show

STEPS = [
    "Symmetrization",
    "The per-coordinate bound",
    "The sum of squares",
    "McDiarmid's inequality",
    "The choice of t",
]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return tmp_path_factory.mktemp("derivation") / "proof.json"


@pytest.fixture(scope="module")
def claim(certificate):
    text = "G <= 2*beta + (4*n*beta + 5)*sqrt(log(1/delta)/(2*n))"
    return checker.claim(text, stability="remove", loss="0,5", certificate=certificate)


def lines_of(result):
    return {line.name: line for a in arguments_for(result._certificate) for line in a.lines}


def test_the_steps_come_in_order_each_with_its_reason(claim):
    lines = lines_of(claim)
    assert [name for name in lines if name in STEPS] == STEPS
    assert all(len(lines[name].why.split()) > 5 for name in STEPS)


def test_the_constants_are_those_of_the_claim(claim):
    lines = lines_of(claim)
    assert show(lines["Symmetrization"].formula).endswith("<= 2*beta")
    assert show(lines["The per-coordinate bound"].formula).endswith("<= 4*beta + (5 - 2*beta)/n")
    assert list(map(show, lines["The sum of squares"].where)) == ["c = 4*beta + (5 - 2*beta)/n"]


def test_a_number_is_derived_at_its_values(certificate):
    result = checker.bound(
        n=1000, beta=0.001, delta=0.05, theorem="replace_one", certificate=certificate
    )
    assert show(lines_of(result)["Symmetrization"].formula) == "abs(E[S ~ P^1000](G(S))) <= 0.001"


def test_the_lower_tail_says_that_it_negates_the_loss(certificate):
    text = "-G <= beta + (2*n*beta + 1)*sqrt(log(1/delta)/(2*n))"
    arguments = arguments_for(checker.claim(text, certificate=certificate)._certificate)
    (mirrored,) = [a for a in arguments if any(line.name == STEPS[-1] for line in a.lines)]
    assert re.fullmatch(r"loss\((.*)\) = -loss\(\1\)", show(mirrored.taking[0]))


def test_every_theorem_used_is_given_down_to_the_axioms(claim):
    theorems, axioms = foundations([claim._certificate])
    names = {proof.script.name for proof in theorems}
    assert {"replace_one", "mcdiarmid", "hoeffding_lemma", "exp_positive"} <= names
    assert all(set(proof.theorems) <= names for proof in theorems)
    assert {name for proof in theorems for name in proof.axioms} <= dict(axioms).keys()
    assert "swap" in dict(axioms)


@pytest.mark.parametrize("suffix", [".html", ".md", ".tex"])
def test_each_format_has_the_derivation(claim, suffix):
    text = render([claim], suffix)
    assert all(name.partition("'")[0] in text for name in STEPS)
    assert "Theorems used" in text
    assert "Axioms used" in text


def test_a_refutation_can_be_checked_by_hand():
    witness = checker.claim("G <= beta/2 + sqrt(log(1/delta)/(2*n))").witness
    assert {"loss", "why it is stable", "training risk, with k heads", "risk"} <= witness.keys()
