"""A user's own setting, taken from the manual, and a user's own theorems."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

import checker

MANUAL = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
HOLDOUT = re.search(r"```proof holdout.proof\n(.*?)```", MANUAL, re.DOTALL)[1]
TRUE, FALSE = re.findall(r'boundcheck claim "(.*?)" --setting holdout', MANUAL)


@pytest.fixture
def own(tmp_path):
    def options(text, setting=None):
        (tmp_path / "own.proof").write_text(text, encoding="utf-8")
        return {"library": tmp_path / "own.proof", "setting": setting, "timeout": 60}

    return options


@pytest.mark.parametrize(("statement", "verdict"), [(TRUE, "proved"), (FALSE, "refuted")])
def test_a_claim_is_decided_and_its_certificate_replays(own, tmp_path, statement, verdict):
    result = checker.claim(statement, certificate=tmp_path / "c.json", **own(HOLDOUT, "holdout"))
    (again,) = checker.replay(tmp_path / "c.json")
    assert (result.verdict, again.verdict, again.read_as) == (verdict, verdict, result.read_as)
    assert "not the library's" in again.read_as
    assert "0 <= loss(z) and loss(z) <= 1" in again.read_as
    if result.refuted:
        assert "a rule that loses by a coin" in result.reason
        assert result.witness["loss"].startswith("a coin of bias ")


def test_a_number_comes_from_a_theorem_in_tail_form(own):
    result = checker.bound(n=1000, delta=0.05, **own(HOLDOUT, "holdout"))
    hoeffding = (Decimal(40).ln() / 2000).sqrt()
    assert result.proved
    assert (
        Decimal(result.attained) < hoeffding <= Decimal(result.gap) < hoeffding * Decimal("1.001")
    )


def test_a_setting_cannot_pass_for_the_one_whose_name_it_takes(own, tmp_path):
    text = """setting uniform_stability extends learning
      assume same: for all S in Z^n: R = Rhat
      reads "under replace-one stability"
    theorem no_gap in uniform_stability show for all S in Z^n: G <= 0 proof qed by same
    """.replace("S in Z^n: R = Rhat", "S in Z^n: R(S) = Rhat(S)")
    path = tmp_path / "c.json"
    result = checker.claim("G <= 0", certificate=path, **own(text, "uniform-stability"))
    assert result.proved
    assert any("no example" in note for note in result.notes)
    assert "under replace-one" in json.loads(path.read_text())["claim"]["reads"]
    assert "under replace-one" not in checker.replay(path)[0].read_as
    assert checker.claim("G <= 0", **own(text)).refuted


def test_a_theorem_that_did_not_check_is_not_used(own):
    text = """theorem mine in uniform_stability given real delta assume 0 < delta < 1
      show Pr(G > 0) <= delta proof qed"""
    options = own(text) | {"timeout": 3}
    result = checker.bound(n=1000, beta=0, delta=0.05, **options)
    assert result.proved
    assert Decimal(result.gap) > Decimal(result.attained) > 0
    assert any(note.startswith("mine of --library is ") for note in result.notes)


def test_a_theorem_with_a_library_name_does_not_hide_it(own):
    text = "theorem second_moment given real x show x^2 >= 0 proof qed"
    statement = "G <= 2*beta + sqrt((beta^2 + 1/n)*(1 - delta)/delta)/2"
    assert checker.claim(statement, **own(text)).proved


def test_an_example_may_not_assume_what_it_likes(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text(
        HOLDOUT.replace(
            "  let loss(z in Z) = toss(1, z)",
            "  given real loss(z in Z) assume for all z in Z: loss(z) = 2",
        )
    )
    result = checker.check(path, timeout=60)[-1]
    assert result.verdict == "invalid"
    assert "an example cannot assume" in result.reason
