"""The explicit proofs that ship with the library."""

from checker.certificates import bundles
from checker.certificates.explicit import build, store
from checker.trusted.kernel import manifest
from checker.trusted.kernel.explicit.proofs import ExplicitProof
from checker.trusted.terms import INTEGER, variable


def test_every_step_of_the_library_has_its_proof():
    checked, lacking = set(), set()
    for theorem in manifest.names():
        shipped = store.shipped(theorem)
        for step in store.solver_steps(bundles.lemma_body(theorem)):
            if step.digest not in shipped:
                lacking.add(theorem)
            elif step.digest not in checked:
                ExplicitProof(step.premises, step.goal, shipped[step.digest]).check()
                checked.add(step.digest)
    assert not lacking, "run: python -m checker.certificates.explicit.build"


def test_a_digest_ignores_names_and_nothing_else():
    x, y, z = map(variable, "xyz")
    assert store.digest_of([x <= y]) == store.digest_of([z <= x])
    others = [[x <= x], [x < y], [x <= variable("y", INTEGER)], [x <= y, x <= y], [x <= y]]
    assert len(set(map(store.digest_of, others))) == len(others)


def test_a_failure_names_the_theorem_and_shows_the_step(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(store, "FOLDER", tmp_path)
    monkeypatch.setattr(build, "explicit_proof", lambda *_: None)
    assert build.fill_in("markov", {}) > 0
    said = capsys.readouterr().out
    assert "markov has a step without an explicit proof" in said
    assert "  show  " in said and "intermediate step" in said
