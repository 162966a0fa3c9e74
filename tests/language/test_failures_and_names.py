"""A failure says what to write next, and output keeps the author's names."""

import pytest

import checker

PREAMBLE = """
theorem example
  given integer n
  given distribution P on Z
  given real loss(data in Z^n, point in Z), d(t in 0..n), phi(x in Real), beta
  assume n >= 1, beta >= 0, d(0) = 0
  assume unit: for all data in Z^n, point in Z: 0 <= loss(data, point) <= 1
  assume growth: for all t in 1..n: d(t) <= d(t - 1) + beta
  assume rising: for all x, y in Real: x <= y implies phi(x) <= phi(y)
  let risk(data in Z^n) = E[fresh ~ P](loss(data, fresh))
  show n >= 1
proof
  step tried: STEP
  qed
"""


def checked(step, folder, **options):
    path = folder / "example.proof"
    path.write_text(PREAMBLE.replace("STEP", step), encoding="utf-8")
    (result,) = checker.check(path, timeout=3, **options)
    return result.steps[0]


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        ("for all data in Z^n: risk(data) <= 1", "if you add unit to its reasons"),
        ("for all t in 0..n: phi(d(t)) <= phi(beta*t) by rising", "as in rising(x = ..., y = ...)"),
        ("exists x in Real: x^3 = 27", "witness(...)"),
        (
            "for all i in 1..n: sum(beta if j = i else 1, j, 1, n) = n - 1 + beta",
            "if you add split(i) to its reasons",
        ),
    ],
)
def test_a_failure_says_what_to_write(step, advice, tmp_path):
    found = checked(step, tmp_path)
    assert found.verdict in ("undecided", "unsupported")
    assert advice in found.reason


def test_what_is_left_open_is_in_the_authors_words(tmp_path):
    found = checked("for all data in Z^n: phi(risk(data)) <= beta by rising", tmp_path)
    assert "left open: phi(risk(data)) <= beta" in found.reason


def test_steps_and_reports_keep_the_authors_names(tmp_path):
    step = "for all data in Z^n: E[test ~ P](loss(data, test)) <= 1"
    assert checked(f"{step} by unit", tmp_path, certificate=tmp_path / "out.md").read_as == step
    report = (tmp_path / "out.md").read_text(encoding="utf-8")
    assert all(name in report for name in ("{data}", "{point}", "{test}"))
