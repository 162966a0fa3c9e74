"""What pins say, and which formulas they speak of, in comments and in a file of pins."""

from pathlib import Path

import pytest

import checker
from checker.papers.layout import read_documents
from checker.papers.pins import Pins, Targets
from checker.papers.pins.pin_files import read_pins, share_out
from checker.syntax.latex.tokens import spell
from checker.trusted.terms import show

PAPER = r"""\newtheorem{lemma}{Lemma} \newcommand{\lr}{\eta}
\section{One}
\begin{lemma}\label{lem:one} We have $a \le b$. \end{lemma}
Some words.
\begin{align}
c &\le d \label{eq:first} \\
  &\le e \label{eq:second} \tag{7}
\end{align}
\section{Two}
So $f \le g$.
"""


@pytest.fixture
def pinned(tmp_path):
    def read(pins_text, paper=PAPER):
        (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
        document = next(read_documents(tmp_path / "paper.tex"))
        from_file, errors = read_pins(pins_text, "pins.txt")
        pins = Pins(document, from_file)
        targets = Targets(pins, asserts=lambda formula: True)
        links = [x for f in document.formulas for chain in f.chains for x in chain.links()]
        return pins, targets, links, [*errors, *(result for _, result in targets.broken)]

    return read


@pytest.mark.parametrize(
    ("place", "ignored"),
    [
        ("3:", "a"),
        ("line 10", "f"),
        ("paper.tex:5:", "cd"),
        ("paper.tex:7: % boundcheck:", "d"),
        (r"\eqref{eq:first}:", "c"),
        ("(7):", "d"),
        ("Lemma 1:", "a"),
        (r"\ref{lem:one}:", "a"),
    ],
)
def test_each_way_to_name_a_place(pinned, place, ignored):
    _, targets, links, errors = pinned(f"# A comment.\n\n{place} ignore\n")
    assert not errors
    assert "".join(spell(link.left) for link in links if targets.is_ignored(link)) == ignored


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("assume t > 0", "where its pin goes"),
        ("% boundcheck: check", "where its pin goes"),
        ("99: check", "no text at line 99"),
        ("4: check", "no formula is at that place"),
        ("other.tex:3: check", "no file of the document"),
        ("Lemma 2: check", "no Lemma 2"),
        (r"\ref{gone}: check", "is labelled"),
        ("3: asume a > 0", "is not a pin"),
        ("3: define a + b = 1", "is not a symbol"),
        ("3: define a > 1", "is not a definition"),
        ("3: by magic", "not in the library"),
        ("3: setting", "is no setting"),
        ("3: algorithm magic", "magic"),
    ],
)
def test_a_bad_pin_is_reported_at_its_own_line(pinned, line, says):
    (error,) = pinned(f"\n{line}")[-1]
    assert (error.verdict, error.file, error.line) == ("invalid", "pins.txt", 2)
    assert says in error.reason


def test_what_is_assumed_or_defined_lasts_to_the_end_of_the_section(pinned):
    text = "4: assume $\\lr > c$\n4: assume $\\|w\\| \\le c$\n4: define $d = 2c$"
    pins, targets, links, errors = pinned(text)
    before, during, _, after = (pins.at(link.relation.start) for link in links)
    assert not errors
    assert before == after != during
    assert [show(term) for _, term in during.assumptions] == ["eta > c"]
    assert [spell(link.left) for _, link in during.suppositions] == ["\\| w \\|"]
    assert [(pins.where(at, 0), spell(x.right)) for at, x in during.definitions] == [
        ("pins.txt:3", "2 c")
    ]
    assert [formula.display for formula in targets.formulas] == [True]


def test_reasons_are_for_one_row(pinned):
    paper = PAPER.replace(r"\tag{7}", r"% boundcheck: by Lemma~\ref{lem:one}, line 6, McDiarmid")
    pins, targets, links, errors = pinned("", paper)
    assert not errors
    assert [bool(targets.reasons(link).spans) for link in links] == [False, False, True, False]
    reasons = targets.reasons(links[2])
    assert [pins.document.place(span.start).line for span in reasons.spans] == [3, 6]
    assert "mcdiarmid" in reasons.names


def test_among_several_documents_a_pin_names_its_file():
    pins, _ = read_pins("b/two.md:1: check\n1: check\nthree.tex:1: check", "pins.txt")
    shares, errors = share_out(pins, [Path("a/one.tex"), Path("b/two.md")])
    assert shares == {Path("b/two.md"): pins[:1]}
    assert [error.line for error in errors] == [2, 3]


def test_the_sample_of_the_format():
    formats = Path(__file__).parents[1] / "formats"
    results = checker.check(formats / "pins-1.tex", pins=formats / "pins-1.txt")
    verdicts = [(result.line, result.verdict) for result in results]
    assert verdicts == [(4, "proved"), (7, "proved"), (8, "skipped"), (10, "proved")]


def test_a_file_of_pins_is_no_document_and_is_never_overwritten(tmp_path):
    (tmp_path / "paper.tex").write_text("\\[ 1 + 1 = 3 \\]\n")
    (pins := tmp_path / "pins.md").write_text("1: ignore\n")
    assert [result.verdict for result in checker.check(tmp_path, pins=pins)] == ["skipped"]
    (refusal,) = checker.check(tmp_path / "paper.tex", pins=pins, certificate=pins)
    assert (refusal.verdict, pins.read_text()) == ("invalid", "1: ignore\n")
