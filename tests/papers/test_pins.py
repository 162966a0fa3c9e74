"""Comments that pin the meaning of a formula."""

import pytest

LINK = "\\[ \\eta^2 K \\le \\eta \\]\n"
PIN = "% boundcheck: assume eta > 0, K > 0, eta <= 1/K\n"


def verdicts(results):
    return [result.verdict for result in results]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (PIN + LINK, "a.tex"),
        (LINK.rstrip() + " " + PIN, "a.tex"),
        ("\\begin{align}\n" + PIN + "\\eta^2 K \\le \\eta\n\\end{align}", "a.tex"),
        (PIN + "Some words.\n\nAnd then $\\eta^2 K \\le \\eta$.", "a.tex"),
        (
            "%boundcheck: assume $0 < \\eta$, $0 < K$\n% boundcheck: assume $\\eta K \\le 1$\n"
            + LINK,
            "a.tex",
        ),
        ("<!-- boundcheck: assume eta > 0, K > 0,\n eta <= 1/K --> $\\eta^2 K \\le \\eta$", "a.md"),
        (PIN + LINK, "a.txt"),
    ],
)
def test_an_assumption_is_used(check, text, name):
    assert verdicts(check(text, name)) == ["proved"]


def test_a_pinned_link_is_refuted_whatever_the_prose_says(last):
    result = last("% boundcheck: assume eta > 0, K > 0\nBy the choice of step size,\n" + LINK)
    assert result.verdict == "refuted"
    assert "eta > 0 (line 1)" in result.setting


def test_a_pinned_link_with_a_symbol_left_open_neither_passes_nor_is_refuted(last):
    assert last("% boundcheck: assume eta > 0\n" + LINK).verdict == "undecided"


def test_an_assumption_ends_with_its_section_or_at_a_reset(check):
    assert verdicts(check(f"\\section{{A}}\n{PIN}{LINK}{LINK}\\section{{B}}\n{LINK}")) == [
        "proved",
        "proved",
        "skipped",
    ]
    assert verdicts(check(f"{PIN}{LINK}% boundcheck: reset\n{LINK}")) == ["proved", "skipped"]


def test_an_assumption_in_the_preamble_holds_throughout(check):
    assert verdicts(check(f"{PIN}\\section{{A}}\n{LINK}\\section{{B}}\n{LINK}")) == ["proved"] * 2


def test_integer(last):
    text = "% boundcheck: assume x >= 0\n{}\\[ x^2 \\ge x \\]"
    assert last(text.format("")).verdict == "refuted"
    assert last(text.format("% boundcheck: integer x\n")).verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        PIN + "\\[ \\eta^2 \\|K\\| \\le \\eta \\]",
        PIN + "So $\\eta^2 \\foo{K} \\le \\eta$.",
        PIN + "\\[ (\\eta^2 K \\le \\eta \\]",
        PIN + "\\[ \\eta^2 K \\]",
        PIN + "The formula is gone.",
        "% boundcheck: check\n\\[ f(x) \\le 1 \\]",
        "% boundcheck: assume eta >\n",
        "% boundcheck: asume eta > 0\n",
        "% boundcheck: stability uniform\n",
        "% boundcheck: loss 1\n",
        "% boundcheck: symbols size = m\n",
        "% boundcheck:\n",
    ],
)
def test_a_pin_that_no_longer_works_fails_the_run(check, text):
    assert verdicts(check(text)) == ["invalid"]


def test_ignore(check):
    wrong, right = "\\[ 1 + 1 = 2 + 1 \\]\n", "\\[ 1 + 1 = 2 \\]\n"
    assert verdicts(check(wrong)) == ["refuted"]
    assert verdicts(check(f"% boundcheck: ignore\n{wrong}{right}")) == ["skipped", "proved"]
    region = f"% boundcheck: ignore begin\n{wrong}{wrong}% boundcheck: ignore end\n{right}"
    assert verdicts(check(region)) == ["skipped", "skipped", "proved"]


def test_ignore_one_row(check):
    text = "\\begin{align}\n1 + 1 &= 2 + 1 \\\\ % boundcheck: ignore\n&= 4 - 1\n\\end{align}"
    assert verdicts(check(text)) == ["skipped", "proved"]
