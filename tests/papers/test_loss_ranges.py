"""A bound that suits a loss in [0, 1] must not pass where the text gives a wider range."""

import pytest

import checker

PAPER = r"""Suppose $A$ is $\beta$-stable under replacement of one of $n$ examples, and RANGE.
Then with probability at least $1-\delta$,
$$R(h_S) \le \hat R_S(h_S) + \beta + (2n\beta + 1)\sqrt{\frac{\ln(1/\delta)}{2n}}.$$
"""


def verdict_on(words, folder):
    file = folder / "paper.tex"
    file.write_text(PAPER.replace("RANGE", words))
    (result,) = (result for result in checker.check(file, timeout=60) if result.line == 3)
    return result


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (r"$|\ell| \le 1$", "[-1, 1]"),
        (r"$\|\ell\|_\infty \le 1$", "[-1, 1]"),
        (r"$\ell \in [-1, 1]$", "[-1, 1]"),
        (r"$-5 \le \ell \le 5$", "[-5, 5]"),
        (r"$L(h, z) \in [0, 5]$", "[0, 5]"),
        (r"the cost satisfies $0 \le c(y, y') \le 5$", "[0, 5]"),
        ("the loss is bounded by 5", "[0, 5]"),
        ("the loss is at most 2.5", "[0, 5/2]"),
        ("the loss takes values between 0 and 5", "[0, 5]"),
        ("the loss is $5$-bounded", "[0, 5]"),
        ("the loss has range $5$", "[0, 5]"),
    ],
)
def test_a_wider_range_is_read(words, shown, tmp_path):
    result = verdict_on(words, tmp_path)
    assert result.refuted
    assert f"loss in {shown} (line 1)" in result.setting


def test_an_index_is_not_the_loss(tmp_path):
    assert verdict_on(r"there are layers $\ell \in [1, 5]$", tmp_path).proved


def test_an_unbounded_loss_is_skipped(tmp_path):
    result = verdict_on("the loss is unbounded", tmp_path)
    assert result.verdict == "skipped"
    assert "no range was read" in result.reason
