"""--certificate FILE.v, as a user meets it."""

import random
import re
import shutil
import subprocess

import pytest

import checker
from checker.output.coq.document import CoqEntry, coq_file
from checker.output.coq.whole_library import library_file

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="coqc is not installed")

THEOREMS = """
theorem folded "A (* title *) with marks"
  given distribution P on Z
  given real S, f(z in Z)
  assume S >= 1, for all z in Z: 0 <= f(z)
  let scaled(z in Z) = S*f(z)
  let mean = E[z ~ P](f(z))
  show for all z in Z: scaled(z) + mean >= f(z) + mean
proof
  qed

theorem wrong
  given real x
  show x >= 1
proof
  qed
"""


def coqc(path):
    return subprocess.run(["coqc", path.name], cwd=path.parent, capture_output=True, text=True)


@pytest.fixture(scope="module")
def parabola(tmp_path_factory):
    path = tmp_path_factory.mktemp("coq") / "parabola.v"
    assert checker.prove("8*x <= x^2 + 1009/63", certificate=path).proved
    return path


def test_the_statement_comes_first_and_the_file_ends_in_its_assumptions(parabola):
    text = parabola.read_text()
    assert text.index("8 * x <= power x 2 + 1009 / 63.") < text.index("3. The proofs") < 2500
    assert text.endswith("Print Assumptions theorem_1.\n")
    assert not re.search(r"Admitted|Axiom |Hypothesis|Record Law", text)


@needs_coq
def test_coq_accepts_it(parabola):
    done = coqc(parabola)
    assert done.returncode == 0, done.stderr
    assert "theorem" not in done.stdout and "classic" in done.stdout


@needs_coq
@pytest.mark.parametrize(("seed", "places"), [(1, 1), (2, 0), (3, 0)])
def test_coq_rejects_it_once_it_says_something_false(parabola, tmp_path, seed, places):
    """The constant falls below 16, in the statement alone or all through the proof."""
    smaller = str(random.Random(seed).randrange(900, 1008))
    text = re.sub(r"\b1009(?= [/#] )", smaller, parabola.read_text(), count=places)
    (tmp_path / "false.v").write_text(text)
    done = coqc(tmp_path / "false.v")
    assert done.returncode != 0
    assert "has type" in done.stderr or "Illegal application" in done.stderr


@needs_coq
def test_a_file_has_the_authors_definitions_and_names_what_it_does_not_prove(tmp_path):
    (tmp_path / "two.proof").write_text(THEOREMS)
    results = checker.check(tmp_path / "two.proof", certificate=tmp_path / "two.v")
    assert [result.verdict for result in results] == ["proved", "refuted"]
    text = (tmp_path / "two.v").read_text()
    assert "let scaled (z : Z) := S * f z in" in text
    assert "f z + mean <= scaled z + mean" in text
    assert "NOT proved in this file, since it is refuted. wrong" in text
    assert "theorem_wrong" not in text
    assert coqc(tmp_path / "two.v").returncode == 0


@needs_coq
def test_names_that_coq_has_taken_are_changed(tmp_path):
    path = tmp_path / "names.v"
    assert checker.prove("at^2 + power^2 + R^2 + True^2 >= 0", certificate=path).proved
    assert "power power_ 2" in path.read_text()
    assert coqc(path).returncode == 0


@needs_coq
def test_a_step_without_an_explicit_proof_is_a_visible_hypothesis(tmp_path):
    result = checker.prove("2*x*y <= x^2 + y^2", certificate=tmp_path / "plain.json")
    text = coq_file([CoqEntry("", "proved", '(* " *)', result._certificate)], [])
    assert text.index("It rests on z3") < text.index("3. The proofs")
    (tmp_path / "resting.v").write_text(text)
    done = coqc(tmp_path / "resting.v")
    assert done.returncode == 0, done.stderr
    assert "assumption_1_holds" in done.stdout


def test_no_file_is_written_without_a_proof(tmp_path):
    result = checker.prove("x >= 1", certificate=tmp_path / "refuted.v")
    assert result.refuted and "no Coq file was written" in result.notes[-1]
    assert not (tmp_path / "refuted.v").exists()


@pytest.mark.parametrize("name", ["my-proof.v", "1.v", "a.b.v", "proof.V"])
def test_a_name_that_coq_would_refuse_is_refused_at_once(tmp_path, name):
    result = checker.prove("x^2 >= 0", certificate=tmp_path / name)
    assert result.verdict == "invalid" and "Coq does not accept" in result.reason


@needs_coq
def test_a_statement_with_deeply_nested_operations_is_accepted(tmp_path):
    path = tmp_path / "kick.v"
    path.write_text(library_file(["kick"]), encoding="utf-8")
    assert coqc(path).returncode == 0
