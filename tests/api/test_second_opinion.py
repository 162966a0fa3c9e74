"""cvc5 answers z3's obligations, and any solver can be given them as SMT-LIB."""

import json
import re
import sys
from pathlib import Path

import pytest
import z3
from typer.testing import CliRunner

import checker
from checker.api import replay_job
from checker.cli.commands import app
from checker.trusted.kernel.smtlib import Problem
from checker.trusted.kernel.solvers import METHODS, Answer, Effort
from checker.trusted.terms import variable
from checker.workers.jobs import Watch

pytest.importorskip("cvc5")

TEXTBOOK = Path(__file__).parents[1] / "cases" / "textbook.proof"


@pytest.fixture(scope="module")
def textbook(tmp_path_factory):
    path = tmp_path_factory.mktemp("textbook") / "proof.json"
    checker.check(TEXTBOOK, certificate=path)
    return path


@pytest.fixture
def small(tmp_path):
    assert checker.prove("2*x*y <= x^2 + y^2", certificate=tmp_path / "small.json").proved
    return tmp_path / "small.json"


def arithmetic_steps(path):
    document = json.loads(path.read_text())
    bodies = [document, *document["lemmas"]]
    return sum(step[0] == "arithmetic" for body in bodies for step in body["steps"])


def here(path, solver, folder=None):
    """Replay in this process, where a solver can be swapped for another."""
    return list(replay_job.Replay.of(path, solver, folder).run(Watch(120)))


def test_cvc5_confirms_the_textbook_proof_with_no_help_from_z3(textbook, monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    (result,) = here(textbook, "cvc5")
    assert result.proved
    own, of_lemmas = map(int, re.findall(r"(\d+) of", result.notes[-1]))
    assert own + of_lemmas == arithmetic_steps(textbook) > 100


def test_each_obligation_is_a_whole_script_that_is_unsatisfiable(textbook, tmp_path):
    arguments = ["replay", str(textbook), "--smtlib", str(tmp_path / "smt")]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    scripts = [path.read_text() for path in (tmp_path / "smt").iterdir()]
    assert len(scripts) == arithmetic_steps(textbook)
    for script in set(scripts):
        assert "(set-logic QF_" in script
        context = z3.Context()
        assert z3.Z3_eval_smtlib2_string(context.ref(), script) == "unsat\n"
    again = CliRunner().invoke(app, arguments)
    assert (again.exit_code, "already holds" in again.stdout) == (2, True)


def test_cvc5_rejects_a_step_that_does_not_follow(tmp_path):
    path = tmp_path / "forged.json"
    checker.prove("x^2 + 7 >= 5", certificate=path)
    path.write_text(path.read_text().replace('"7"', '"3"').replace("+ 7", "+ 3"))
    done = CliRunner().invoke(app, ["replay", str(path), "--solver", "cvc5"])
    assert done.exit_code == 2
    assert "cvc5 answered sat" in done.stdout


def test_no_answer_is_not_agreement(small, tmp_path, monkeypatch):
    monkeypatch.setitem(replay_job._SOLVERS, "cvc5", lambda *_: Answer("unknown", {}))
    (result,) = here(small, "cvc5", str(tmp_path / "smt"))
    assert (result.verdict, result.exit_code, result.notes) == ("undecided", 3, ())
    assert "cvc5 answered unknown to obligation 1" in result.reason
    assert [path.name for path in (tmp_path / "smt").iterdir()] == ["00001.smt2"]


@pytest.mark.parametrize("extra", ["(assert", "(assert (> undeclared 0.0))", "(get-model)"])
def test_an_error_in_cvc5_is_no_answer(extra):
    x, method = variable("x"), METHODS["nlsat"]
    problem = Problem([], x * x >= 0, method.encoding)
    assert replay_job._ask_cvc5(problem, method, Effort()).status == "unsat"
    problem.text += extra
    assert replay_job._ask_cvc5(problem, method, Effort()).status == "unknown"


def test_running_out_of_time_is_not_agreement(textbook):
    (result,) = checker.replay(textbook, solver="cvc5", timeout=1e-6)
    assert result.verdict == "undecided"
    assert "cvc5 did not confirm it" in result.reason


def test_a_certificate_that_needs_no_solver_does_not_claim_a_second_opinion(tmp_path):
    checker.prove("x >= 0", certificate=tmp_path / "witness.json")
    (result,) = checker.replay(tmp_path / "witness.json", solver="cvc5")
    assert (result.verdict, result.notes) == ("refuted", ("it holds no obligation for cvc5",))


def test_bad_requests_are_told_their_remedy(small, monkeypatch):
    assert "choose z3 or cvc5" in checker.replay(small, solver="yices")[0].reason
    assert "cannot be made" in checker.replay(small, smtlib=small)[0].reason
    monkeypatch.setitem(sys.modules, "cvc5", None)
    (result,) = checker.replay(small, solver="cvc5")
    assert (result.exit_code, 'pip install ".[cvc5]"' in result.reason) == (2, True)
