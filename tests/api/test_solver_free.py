"""--solver-free, and replay with no solver."""

import json
import os
import random
import subprocess
import sys

import pytest

import checker
from checker.api import solver_free
from checker.api.questions import Inequality
from checker.certificates import bundles
from checker.trusted.replay import Rejected, replay_lemmas, replay_one
from checker.trusted.terms.encoding import decode_terms
from checker.workers.jobs import Watch

CLAIM = "G <= beta + (2*n*beta + 1)*sqrt(log(1/delta)/(2*n))"


@pytest.fixture(scope="module")
def harmonic(tmp_path_factory):
    path = tmp_path_factory.mktemp("explicit") / "harmonic.json"
    result = checker.prove(
        "sum(1/i, i, 1, T) <= 1 + log(T)",
        assume="T >= 1",
        integer="T",
        certificate=path,
        solver_free=True,
    )
    assert result.notes[-1].startswith("0 of its ")
    return path


def test_a_claim_replays_where_no_solver_can_be_imported(tmp_path):
    assert checker.claim(CLAIM, certificate=tmp_path / "claim.json", solver_free=True).proved
    for name in ("z3", "sympy", "cvc5"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a solver was imported')")
    done = subprocess.run(
        [sys.executable, "-m", "checker", "replay", tmp_path / "claim.json", "--solver=none"],
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.split()[1]) == (0, "proved")


def test_z3_still_replays_it(harmonic):
    assert checker.replay(harmonic)[0].proved


def test_steps_without_proofs_are_counted_and_leave_it_undecided(harmonic, tmp_path):
    document = json.loads(harmonic.read_text())
    document["explicit"].popitem()
    document["lemmas"][0]["explicit"].popitem()
    (tmp_path / "less.json").write_text(json.dumps(document))
    (result,) = checker.replay(tmp_path / "less.json", solver="none")
    assert result.verdict == "undecided"
    assert result.reason.startswith("2 of its steps rest on z3")
    with pytest.raises(Rejected):
        replay_one(document, replay_lemmas(document, None), None)


@pytest.mark.parametrize("search", [lambda *_: None, lambda *_: 1 / 0], ids=["gives up", "crashes"])
def test_a_failed_search_is_reported_and_the_verdict_stands(monkeypatch, search):
    monkeypatch.setattr(solver_free, "explicit_proof", search)
    job = solver_free.SolverFree(Inequality("2*x*y <= x^2 + y^2", (), (), ()))
    (result,) = job.run(Watch(10, certify=True))
    assert result.proved
    assert not result.notes[0].startswith("0 of") and result.notes[0].endswith("rest on z3")
    assert "no explicit proof was found of" in result.notes[1]
    assert bundles.certificate_of([result])["explicit"] == {}


def test_the_flag_needs_a_certificate():
    assert "--certificate" in checker.prove("x^2 >= 0", solver_free=True).reason


@pytest.mark.parametrize("seed", range(12))
def test_a_certificate_changed_to_say_something_false_is_rejected(harmonic, seed):
    """The bound becomes c + log(T) for some c < 1 in every step, which fails at T = 1."""
    document = json.loads(harmonic.read_text())
    rows = document["terms"]
    one, logarithm = rows[rows[document["goal"]][1][1]][1]
    assert rows[one] == ["num", [], "1"]
    rows.insert(0, ["num", [], f"{random.Random(seed).randrange(1, 1000)}/1000"])
    for row in rows:
        row[1] = (
            [0, logarithm + 1] if row[:2] == ["add", [one, logarithm]] else [k + 1 for k in row[1]]
        )
    # The new row goes last again in the numbering that the steps use.
    terms = decode_terms(rows)[1:]
    with pytest.MonkeyPatch.context() as patch:
        lemmas = replay_lemmas(document, None)
        patch.setattr("checker.trusted.replay.decode_terms", lambda _: terms)
        with pytest.raises(Rejected, match=r"^step \d+"):
            replay_one(document, lemmas, None)
