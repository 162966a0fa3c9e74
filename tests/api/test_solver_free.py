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


@pytest.mark.parametrize("seed", range(6))
def test_a_certificate_changed_to_say_something_false_is_rejected(tmp_path, seed):
    """The constant falls below 16 in the statement and in every step, which fails at x = 4."""
    path = tmp_path / "parabola.json"
    assert checker.prove("8*x <= x^2 + 1009/61", certificate=path, solver_free=True).proved
    smaller = random.Random(seed).randrange(916, 976)
    path.write_text(path.read_text().replace("1009/61", f"{smaller}/61"))
    (result,) = checker.replay(path, solver="none")
    assert result.verdict == "invalid"
    assert result.reason.startswith("rejected at step") and "explicit proof" in result.reason
