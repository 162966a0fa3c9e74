"""The library is rebuilt a theorem at a time."""

import json

import pytest

from checker.certificates import bundles
from checker.language.build import Build
from checker.trusted.kernel import manifest

SOURCE = """
theorem square given real x show x^2 >= 0 proof qed
theorem fourth given real y show (y^2)^2 >= 0 proof qed by square(x = y^2)
theorem apart show 1 < 2 proof qed
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    manifest.rows()  # the shipped statements are read before the folder is changed
    monkeypatch.setattr(manifest, "PROOFS", tmp_path)
    monkeypatch.setattr(bundles, "PROOFS", tmp_path)
    (tmp_path / "order.txt").write_text("a.proof\n")

    def build(text):
        (tmp_path / "a.proof").write_text(text)
        done = Build(10)
        done.run()
        return done

    assert build(SOURCE).proved == ["square", "fourth", "apart"]
    return build


def listed():
    lines = manifest.statements_of("a.proof").read_text().splitlines()
    return [json.loads(line)["name"] for line in lines]


def test_nothing_is_proved_twice(build):
    assert build(f"# A new comment.\n{SOURCE}").proved == []
    assert listed() == ["square", "fourth", "apart"]


def test_a_new_proof_costs_only_its_own_theorem(build):
    assert build(SOURCE.replace("proof qed\n", "proof step a: 1 > 0 qed\n", 1)).proved == ["square"]


def test_a_new_statement_costs_its_users_too(build):
    assert build(SOURCE.replace("x^2 >= 0", "0 <= x^2")).proved == ["square", "fourth"]


def test_what_rests_on_a_broken_theorem_is_not_listed(build):
    done = build(SOURCE.replace("x^2 >= 0", "x^2 > 0"))
    assert "square refuted" in done.failures[0]
    assert listed() == ["apart"]


def test_a_file_must_have_its_place_in_the_order(build, tmp_path):
    (tmp_path / "b.proof").write_text("theorem other show 1 < 3 proof qed")
    assert build(SOURCE).failures == ["b.proof is not listed in order.txt"]
