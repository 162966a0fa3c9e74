"""Macros, included files, Markdown and plain text."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from checker.errors import InputError
from checker.papers import find

HERE = Path(__file__).parent
TRUE, FALSE = "$1 + 1 = 4/2$", "$1 + 1 = 2 + 1$"


def placed(results):
    return [(result.line, result.verdict) for result in results]


@pytest.mark.parametrize(
    ("definitions", "use", "reading"),
    [
        (r"\newcommand{\f}[2]{\frac{#1}{#2}}", r"\f{a}b", "a/b"),
        (r"\newcommand*\f[2][2]{#1#2}", r"\f{a} + \f[3]{b}", "2*a + 3*b"),
        (r"\def\f#1#2{#2-#1}", r"\f ab", "b - a"),
        (r"\def\f(#1,#2){#1/#2}", r"\f(a,b)", "a/b"),
        (r"\def\a{2n}\def\b{3m}", r"\frac\a\b + \sqrt\a", "2*n/(3*m) + sqrt(2*n)"),
        (r"\def\s{a+b}", r"2\s", "2*a + b"),
        (r"\def\b{\beta}\def\f#1{#1n}", r"\f\b", "beta*n"),
        (r"\DeclareMathOperator*{\Log}{ln}", r"\Log(1+2)", "log(1 + 2)"),
        (
            r"\DeclarePairedDelimiter\ab{\lvert}{\rvert}",
            r"\ab*{a} + \ab[\big]{b}",
            "abs(a) + abs(b)",
        ),
        (r"\NewDocumentCommand{\f}{O{2} m}{#2^{#1}}", r"\f{a} + \f[3]{a}", "a^2 + a^3"),
        (
            r"\let\old\epsilon \let\epsilon\varepsilon \let\varepsilon\old",
            r"\epsilon/\varepsilon",
            "varepsilon/epsilon",
        ),
        (r"\let\was\sqrt \renewcommand{\sqrt}[1]{\was{2#1}}", r"\sqrt{a^2}", "sqrt(2*a^2)"),
        (r"\def\c{a}\providecommand{\c}{b}", r"\c + 1", "a + 1"),
        (r"\def\c{a}{\def\c{b}}\begin{proof}\def\c{d}\end{proof}", r"\c + 1", "a + 1"),
        (r"\def\make#1{\def\f##1{#1+##1}}\make{a}", r"\f{b}", "a + b"),
        (r"\newif\iflong\longtrue\iflong\def\c{a}\else\def\c{b}\fi", r"\c + 1", "a + 1"),
    ],
)
def test_macros_mean_what_tex_prints(last, definitions, use, reading):
    assert last(f"{definitions}\n${use} \\ne 17$").read_as.endswith(f"{reading} != 17")


def test_a_formula_inside_a_macro_keeps_its_lines(check):
    text = "\\def\\eq#1{\\begin{align}#1\\end{align}}\\def\\be{\\[}\\def\\ee{\\]}\n"
    text += "\\newenvironment{eqs}{\\begin{align}}{\\end{align}}\n"
    text += "\\eq{1 + 1 &= 2 \\\\\n &= 4/2}\n\\be 2 < 3 \\ee\n\\begin{eqs}3 < 4\\end{eqs}"
    assert placed(check(text)) == [(3, "proved"), (4, "proved"), (5, "proved"), (6, "proved")]


@pytest.mark.parametrize(
    "hidden",
    [
        f"% {FALSE}",
        f"text \\\\% {FALSE}",
        f"\\iffalse {FALSE} \\ifx a \\fi {FALSE} \\fi",
        f"\\if0 {FALSE} \\fi",
        f"\\begin{{comment}} {FALSE} \\end{{comment}}",
        f"\\begin{{verbatim}} {FALSE} \\end{{verbatim}}",
        f"\\verb|{FALSE}|",
        f"\\newcommand{{\\hide}}[1]{{}}\\hide{{{FALSE}}}",
    ],
)
def test_text_that_is_not_printed_is_not_checked(check, hidden):
    text = f"{hidden}\n5\\% of \\$3 and {TRUE}\n\\end{{document}}\n{FALSE}"
    assert placed(check(text)) == [(2, "proved")]


@pytest.mark.parametrize("definition", [r"\def\a{\a}", r"\def\a{x\b\b}\def\b{\a\a}"])
def test_a_recursive_macro_is_refused_and_the_rest_is_checked(check, definition):
    results = check(f"{definition}\n$\\a$\n{TRUE}")
    assert placed(results)[0] == (2, "invalid")
    assert placed(results)[-1] == (3, "proved")


@pytest.mark.parametrize(
    "text",
    [
        r"\def\a#1{#1#1}\a\a",
        r"\def\d#1{#1#1#1#1#1#1#1#1}" + r"\d{" * 12 + "x" + "}" * 12,
    ],
)
def test_macros_that_grow_without_bound_are_refused(check, text):
    with pytest.raises(InputError, match="without bound"):
        check(text)


def test_included_files_and_local_packages(tmp_path, check):
    (tmp_path / "parts").mkdir()
    (tmp_path / "mine.sty").write_text(f"\\newcommand\\two{{2}} {FALSE}")
    (tmp_path / "parts" / "one.tex").write_text("\n\n$1 + 1 = \\two$")
    results = check(f"\\usepackage[x]{{amsmath,mine}}\n\\input{{parts/one}}\n\\input gone\n{TRUE}")
    assert [(Path(r.file).name, r.line, r.verdict) for r in results] == [
        ("one.tex", 3, "proved"),
        ("paper.tex", 3, "skipped"),
        ("paper.tex", 4, "proved"),
    ]


def test_an_include_loop_is_refused(tmp_path, check):
    (tmp_path / "other.tex").write_text("\\input{paper}")
    assert placed(check(f"\\input{{other}}\n{TRUE}")) == [(1, "invalid"), (2, "proved")]


def test_nothing_outside_the_folder_is_read_unless_it_is_named(tmp_path, results_of):
    folder, outside = tmp_path / "paper", tmp_path / "outside.tex"
    folder.mkdir()
    outside.write_text(f"\\def\\two{{2}} {FALSE}")
    (folder / "link.tex").symlink_to(outside)
    paper = folder / "main.tex"
    paper.write_text(f"\\input{{../outside}}\\input{{{outside}}}\\input{{link}} $1 + 1 = \\two$")
    *refused, link = results_of(paper)
    assert ["outside the document's folder" in result.reason for result in refused] == [True] * 3
    assert link.verdict == "skipped"
    assert results_of(paper, [outside])[-1].verdict == "proved"


def test_markdown(check):
    lines = [
        *("---", f"title: {FALSE}", "---"),
        f"It costs $5 or $6, 95% of it. `{FALSE}` <!-- {FALSE} --> {TRUE}",
        *("```python", FALSE, "```"),
        *("> $$", r"> \max\\{x\_1, 0\\} &gt; -1", "> $$"),
        *("```math", "2 < 3", "```"),
        "$`3 < 4`$",
    ]
    expected = [(4, "proved"), (9, "proved"), (12, "proved"), (14, "proved")]
    assert placed(check("\n".join(lines), "notes.md")) == expected


def test_plain_text(check):
    text = "In 95% of cases \\(1 < 2\\).\n\n(a + b)^2 <= 2*a^2 + 2*b^2\n\nwhere clearly x <= y"
    assert placed(check(text, "notes.txt")) == [(1, "proved"), (3, "proved"), (5, "skipped")]


def test_finding_needs_no_solver_and_its_jobs_can_be_sent_to_a_worker():
    code = (
        "import sys, pathlib, checker.papers as d; d.find(pathlib.Path(sys.argv[1]));"
        "print(sorted({'z3', 'sympy', 'checker.prover.inequality'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, HERE / "notes.tex"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[]\n"
    items = find(HERE / "notes.tex")
    assert pickle.loads(pickle.dumps(items)) == items
