"""Words that were not understood bear only on the symbols that they speak of."""

import pytest

from checker.papers import find
from checker.papers.lines import Line

SAMPLE = r"Let $S = (z_1,\dots,z_n)$ be an i.i.d. sample from the distribution $P$. "
STABLE = r"Let $A$ be a $\beta$-uniformly stable algorithm. The loss takes values in $[0,1]$. "
RISKS = r"Write $R(h) = \mathbb E_z \ell(h,z)$ and $\hat R(h) = \frac1n\sum_{i=1}^n \ell(h,z_i)$. "
SETTING = SAMPLE + STABLE + RISKS
BOUND = r"Then $\mathbb E[R(A(S)) - \hat R(A(S))] \le \beta$."


@pytest.fixture
def line(tmp_path):
    """The last link of a text, as it is read."""

    def read(text):
        (tmp_path / "paper.tex").write_text(text)
        item = find(tmp_path / "paper.tex")[-1]
        last = getattr(item, "items", [item])[-1]
        return getattr(last, "otherwise", last)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "If one point matters little, the algorithm generalizes. " + SETTING + BOUND,
        SETTING + r"Suppose that $\Omega$ is Polish. " + BOUND,
        SETTING + BOUND.replace("Then", "By a routine manipulation, we get"),
        SETTING + BOUND.replace("Then", "Under these conditions,"),
    ],
)
def test_words_about_something_else_leave_no_doubt(line, text):
    assert line(text).doubts == ()


@pytest.mark.parametrize(
    ("words", "unread"),
    [
        ("Suppose that $A$ is consistent. ", "consistent"),
        ("Assume realizability. ", "realizability"),
        ("In this section the algorithm ignores its data. ", "ignores"),
        ("We only consider noiseless problems. ", "noiseless"),
    ],
)
def test_words_about_the_problem_are_a_doubt(line, words, unread):
    assert any(unread in doubt.text for doubt in line(SETTING + words + BOUND).doubts)


@pytest.mark.parametrize(
    "text",
    [
        SETTING + BOUND.replace("A(S)", "B(S)"),
        SETTING.replace("stable algorithm", "stable on most samples") + BOUND,
    ],
)
def test_stability_is_not_stretched(line, text):
    assert line(text).problem.stability is None


@pytest.mark.parametrize(
    "text",
    [
        SETTING.replace("an i.i.d.", "a pairwise independent") + BOUND,
        SETTING.replace("Write", "We test on a distribution $Q$. Write").replace(
            "_z", r"_{z\sim Q}"
        )
        + BOUND,
    ],
)
def test_other_data_are_not_read_as_one_independent_sample(line, text):
    found = line(text)
    assert not isinstance(found, Line) or found.opaque


def test_both_ends_of_a_range_in_words(line):
    text = SETTING.replace("takes values in $[0,1]$", "is between $-1$ and $1$") + BOUND
    assert [end.data for end in line(text).problem.range] == [-1, 1]


def test_a_claim_for_some_constant_raises_no_alarm(last):
    text = r"There is a constant $c > 0$ such that for all $x \in [0, 1]$, \[ cx \le \log(1+x). \]"
    assert last(rf"\begin{{lemma}}{text}\end{{lemma}}").verdict == "skipped"


def test_a_by_pin_brings_a_line_from_another_theorem(last):
    lemma = r"\begin{lemma}\label{a} Then $q \le 1$ holds and $p + q \le 2q$.\end{lemma}"
    text = f"{lemma}\n\\section{{B}}\n% boundcheck: by \\ref{{a}}\n\\[ 2p + 1 \\le 2q + 1 \\]"
    assert last(text).verdict == "conditional"


def test_a_setting_pin_chooses_the_library_setting(last):
    pins = "% boundcheck: setting finite-class\n"
    text = r"Let $\mathcal H$ be a finite class. The loss lies in $[0,1]$. With probability "
    text += r"at least $1-\delta$, $R(h) \le \hat R(h) + \sqrt{\log(|\mathcal H|/\delta)/(2n)}$."
    result = last(pins + SAMPLE + text)
    assert result.proved
    assert "abs_H_cal is H" in result.setting
