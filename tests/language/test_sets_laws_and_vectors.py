"""Declaring subsets, laws on numbers and vectors, and what comes out in certificates."""

import shutil
import subprocess

import pytest

import checker

EVERY_OPERATION = """
theorem every_operation
  given integer n, d
  given u, v in Real^d
  given S in Integer^n
  given real x
  assume n >= 1
  let top = sup[i in 1..n](prod(x, j, 1, i)) - inf[y in Real: y >= 0](y)
  let mean = E[k ~ uniform(1, n), b ~ coin(1/2), s ~ weighted(s, s, 1, 2)](k*b*s)
  let rest = binomial(n, 2)*factorial(n)*tanh(x)*size(delete(S, 1))*norm(sum(i*u, i, 1, n)/n)
  let some = exists i in 1..n: i = n
  show inner(u - v, zeros(d)) = 0 and some
proof
  qed
"""


def checked(text, folder, **options):
    path = folder / "example.proof"
    path.write_text(text, encoding="utf-8")
    (result,) = checker.check(path, timeout=20, **options)
    return result


def theorem(preamble, shown, reasons=""):
    return f"theorem example\n{preamble}\nshow {shown}\nproof qed {reasons}\n"


@pytest.mark.parametrize(
    ("preamble", "shown", "reasons"),
    [
        (
            "given real exists, norm, prod, coin",
            "exists + norm*prod*coin = coin*prod*norm + exists",
            "",
        ),
        ("given real norm(x in Real) assume norm(1) < 0", "norm(1) < 1", ""),
        (
            "given set Z given real f(z in Z) assume witness: for all z in Z: f(z) > 1",
            "for all z in Z: f(z) > 0",
            "by witness",
        ),
        (
            "given integer n, d given set Z given set W in Real^d given A(S in Z^n) in W",
            "for all S in Z^n: 2*A(S) in Real^d",
            "",
        ),
        (
            "given integer n given set Z given pick(S in Z^n) in 1..3",
            "for all S in Z^n: pick(S) >= 1",
            "",
        ),
        ("given distribution P on Real", "E[x ~ P](x)^2 <= E[x ~ P](x^2)", ""),
        (
            "given distribution P on Real^*",
            "Pr[x ~ P](norm(x) >= 2) <= E[x ~ P](norm(x))/2",
            "by markov(f(x) = norm(x), a = 2)",
        ),
        (
            "given integer n given distribution Q on Z given real F(S in Z^*)",
            "E[X ~ (Q^n)^2](F(X[1])) = E[S ~ Q^n](F(S))",
            "by one_coordinate(P(j) = Q^n, n = 2, i = 1, f = F)",
        ),
        (
            "given integer n assume n >= 1",
            "E[s ~ signs(1/2)^n](sum(s[j], j, 1, n)^2) = n",
            "by variance_of_sum(P(j) = signs(1/2), f(j, z) = z)",
        ),
        ("given u in Real^* assume u = 0", "norm(u) = 0", ""),
    ],
)
def test_proved(preamble, shown, reasons, tmp_path):
    result = checked(theorem(preamble, shown, reasons), tmp_path)
    assert result.proved, (result.reason, result.steps)


@pytest.mark.parametrize(
    ("preamble", "shown", "verdict"),
    [
        ("given integer n", "E[k ~ uniform(1, n)](k) <= n", "undefined"),
        ("given integer n", "sup[i in 1..n](i) <= n", "undefined"),
        ("given real p", "E[b ~ coin(p)](b) = p", "undefined"),
        ("given u, v in Real^2", "inner(u, v) >= 0", "refuted"),
        ("given set Z given set W in Z", "exists z in Z: z in W", "refuted"),
    ],
)
def test_a_model_settles_it_and_replays(preamble, shown, verdict, tmp_path):
    certificate = tmp_path / "out.json"
    result = checked(theorem(preamble, shown), tmp_path, certificate=certificate)
    assert result.verdict == verdict, result.reason
    assert [replayed.verdict for replayed in checker.replay(certificate)] == [verdict]


@pytest.mark.parametrize(
    ("preamble", "shown", "cause"),
    [
        ("given u in Real^2", "u + 1 = u", "expected a vector, found an integer"),
        ("given u in Real^2", "u*u = u", "expected a real number, found a vector"),
        ("given integer d given w(d in 1..3) in Real^d", "true", "both a parameter and a part"),
        ("given distribution P on Real^2", "true", "declared on a whole set"),
        ("given real x", "x in 1..3", "means integers"),
        ("given real x", "(1..3) = x", "a range is not a value"),
    ],
)
def test_a_mistake_is_named(preamble, shown, cause, tmp_path):
    result = checked(theorem(preamble, shown), tmp_path)
    assert result.verdict == "invalid"
    assert cause in result.reason


@pytest.mark.parametrize(
    ("suffix", "marks"),
    [
        (".html", ["∏", "⟨", "‖", 'linethickness="0"', "<mi>inf</mi>"]),
        (".md", [r"\prod", r"\langle", r"\Vert", r"\genfrac", r"\inf"]),
        (".tex", [r"\prod", r"\langle", r"\Vert", r"\genfrac", r"\inf"]),
    ],
)
def test_reports_typeset_every_operation(suffix, marks, tmp_path):
    report = tmp_path / f"report{suffix}"
    assert checked(EVERY_OPERATION, tmp_path, certificate=report).proved
    text = report.read_text(encoding="utf-8")
    assert [mark for mark in marks if mark not in text] == []
    if suffix == ".tex" and shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", report.name]
        assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
