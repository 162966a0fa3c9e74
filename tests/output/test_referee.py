"""The report on a paper, theorem by theorem."""

from dataclasses import replace

import pytest

from checker.cli import output
from checker.output.referee import reviews
from checker.output.reports import render
from checker.papers.layout import read_documents
from checker.results import Verdict

PAPER = r"""\newtheorem{theorem}{Theorem}[section] \section{Results}
\begin{theorem}[\textbf{Gap} <i>\&]\label{main} If $a > 0$,
then $a \le b$. \end{theorem}
Aside, $x = y$.
\section{Proof of Theorem \ref{main}}
$a \le c$,
$c \le d$,
$d \le b$.
"""


@pytest.fixture
def judged(tmp_path):
    """Results for the paper, with the given verdicts on its statement and its three steps."""
    (tmp_path / "paper.tex").write_text(PAPER, encoding="utf-8")
    document = next(read_documents(tmp_path / "paper.tex"))
    sites = [document.site(formula.chains[0].links()[0]) for formula in document.formulas]

    def results(statement, *steps):
        verdicts = ["skipped", statement, "refuted", *steps]
        found = [site.result(Verdict(v), "why") for site, v in zip(sites, verdicts, strict=True)]
        return [replace(found[0], _asserted=False), *found[1:]]

    return results


def test_a_true_statement_with_a_false_proof(judged):
    results = judged("proved", "proved", "refuted", "skipped")
    (review,) = reviews(results)
    assert review.theorem.caption == "Theorem 1.1"
    assert review.statement.words == "true as read (line 3)"
    assert review.proof.words == "fails at line 7; 2 of 3 steps checked (66%)"
    assert review.look_at == ["line 7: refuted", "line 8: not checked"]
    within = [result.to_json().get("within") for result in results[1:4]]
    assert within == ["Theorem 1.1", None, "proof of Theorem 1.1"]


@pytest.mark.parametrize(
    ("verdicts", "statement", "proof"),
    [
        ("refuted proved proved proved", "false (line 3)", "each step holds"),
        ("skipped proved proved proved", "not decided", "each step holds"),
        ("conditional skipped conditional proved", "follows from lines", "no fault found; 2 of 3"),
        ("undecided skipped undecided skipped", "not decided", "0 of 3"),
    ],
)
def test_neither_says_anything_of_the_other(judged, verdicts, statement, proof):
    (review,) = reviews(judged(*verdicts.split()))
    assert review.statement.words.startswith(statement)
    assert review.proof.words.startswith(proof)


@pytest.mark.parametrize(
    ("suffix", "title", "typeset"),
    [
        (".html", "Gap &lt;i&gt;", "<mfrac>"),
        (".md", r"Gap \<i\>", r"\frac{"),
        (".tex", r"Gap \textless{}i", r"\frac{"),
    ],
)
def test_each_format_has_the_theorems_and_typesets_a_repair(judged, suffix, title, typeset):
    results = judged("proved", "proved", "refuted", "skipped")
    assert typeset not in render(results, suffix)
    results[4] = replace(results[4], repairs=("with 2 for 1 it follows: c <= 2*d/n",))
    text = render(results, suffix)
    assert text.index("Theorem by theorem") < text.index(title) < text.index("Failures")
    assert "2 of 3 steps checked" in text
    assert typeset in text


def test_the_terminal(judged):
    text = "\n".join(output.theorems(judged("proved", "proved", "refuted", "skipped")))
    assert all(part in text for part in ("Theorem 1.1 (Gap", "paper.tex:2", "fails at line 7"))
