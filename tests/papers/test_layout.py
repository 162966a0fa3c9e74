"""Every formula of a document is found, cut into its links, and placed at its lines."""

import pytest

from checker.papers.layout import read_documents
from checker.papers.layout.idioms import DOUBTFUL
from checker.syntax.latex.tokens import spell


@pytest.fixture
def read(tmp_path):
    def document(text, name="paper.tex"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return next(read_documents(tmp_path / name))

    return document


def links_of(document):
    return [link for f in document.formulas for chain in f.chains for link in chain.links()]


def spelled(document):
    return [spell(link.tokens).replace(" ", "") for link in links_of(document)]


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{dmath*}[compact] a \le b + c \hiderel{=} d \end{dmath*}",
        r"\begin{flalign} &a \leq &&\\ &b + c = &&\\ & d && \end{flalign}",
        r"\begin{alignat}{2} a &\le b + c &\quad& \text{by Jensen} \\ &= d \end{alignat}",
        r"\begin{eqnarray} a &\le& b \nonumber\\ && {}+ c \\ &=& d. \end{eqnarray}",
        r"\begin{IEEEeqnarray}{rCl} a &\le& b + c \IEEEyesnumber\\ &=& d \end{IEEEeqnarray}",
        r"\begin{multline} a \le b + \\ + c = \\ = d \end{multline}",
        r"\[ \begin{split} a &\le b \\ &\quad + c \\ &= d \cdot \end{split} \]",
        r"$\begin{array}{rl} {a} & {\le b} \\ & {+ c} \\ & {= d} \end{array}$",
        r"\[ \begin{array}{c} \begin{array}{l} a \le b + c \\ = d \end{array} \end{array} \]",
        r"\begin{align} a &\le b + c \intertext{and since it is so,} &= d \end{align}",
        r"\[ a \le b \] \[ + c \] \[ = d \eqno(3) \]",
        r"$a \le$ $b$ $+ c = d$",
        r"\begin{empheq}[box=\fbox]{align} a \le b + c = d \qquad (2.1) \end{empheq}",
    ],
)
def test_each_way_to_set_a_chain_gives_the_same_links(read, text):
    assert spelled(read(text)) == ["a\\leb+c", "b+c=d"]


def test_each_link_is_at_its_own_lines(read):
    document = read("\\begin{align}\na &\\le b \\\\\n&\\quad + c \\\\\n&= d\n\\end{align}")
    sites = [document.site(link) for link in links_of(document)]
    assert [(site.line, site.end_line) for site in sites] == [(2, 3), (4, 4)]


def test_a_row_keeps_its_labels_and_its_reasons(read):
    document = read(
        r"\begin{align} a &\le b \label{one} \tag{7} \\ &\le c \tag{Jensen} \end{align}"
    )
    first, second = links_of(document)
    assert first.labels == ("one", "7")
    assert [note.text for note in second.notes] == ["Jensen"]
    assert document.formula_at(document.labels["7"]) is document.formulas[0]


def test_a_display_that_goes_on_after_prose_says_that_its_left_side_is_a_guess(read):
    first, second = links_of(read(r"\[ a \le b \] and the second term is \[ \le c \]"))
    assert (first.carried, second.carried) == (False, True)


def test_a_bracket_that_is_never_closed_costs_one_side(read):
    links = spelled(read(r"\begin{align} a &\le (b \\ &\le c \\ &\le d \end{align}"))
    assert [DOUBTFUL in link for link in links] == [True, True, False]


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        (r"{n \choose k} \le {a + 1 \over b}", r"{\binom{n}{k}} \le {\frac{a + 1}{b}}"),
        (r"\left( a \over b \right) \le 1", r"(\frac{a}{b}) \le 1"),
        (r"x = <u, v> + 1", r"x = \langle u, v \rangle + 1"),
        (r"\underset{h}{sup}\, a \le 1", r"\sup_{h} a \le 1"),
        (r"a \le b \quad\text{for all $a > 0$.}", r"a \le b \quad \text{for all } a > 0"),
        (r"x + 1 \geq 1 . 5 + 1 6", r"x + 1 \ge 1.5 + 16"),
        (r"x \le 1 0 , 0 0 0", r"x \le 10000"),
        (r"x ^ 2 3 \le \frac 1 2 3", r"x^{2} 3 \le \frac{1}{2} 3"),
        (r"\operatorname* { m a x } _ { i } a \le l o g ( n )", r"\max_{i} a \le \log(n)"),
        (r"a \le 1 \mathrm { ~ f o r ~ a l l ~ } a < 0", r"a \le 1 \text{ for all } a < 0"),
    ],
)
def test_other_spellings(read, written, usual):
    assert spelled(read(f"$${written}$$", "a.md")) == spelled(read(f"\\[{usual}\\]")) != []


def test_cases_and_matrices_are_values(read):
    (link,) = links_of(
        read(r"\[ f = \left\{\begin{array}{ll} 1 & x > 0 \\ 0 \end{array}\right. \]")
    )
    assert [token.text for token in link.right] == ["\\cases"]
    assert spell(link.right[0].inner) == "1 & x > 0 \\\\ 0"
    assert (
        len(spelled(read(r"\[ \left(\begin{array}{c} a = 1 \\ b \end{array}\right) = v \]"))) == 1
    )


@pytest.mark.parametrize(
    "text",
    [
        r"so $x \le y$ + 1 holds",
        r"so $x \le 1$.5 holds",
        r"so 2$x \le y$ holds",
        r"so $x \le y$<sup>2</sup>",
        r"$$x \le \frac { 1 } { n } ( 3 )$$",
        "x 2 ≥ 0",
    ],
)
def test_a_formula_that_may_have_lost_a_part_is_marked(read, text):
    (link,) = spelled(read(text, "a.md"))
    assert DOUBTFUL in link


@pytest.mark.parametrize(("text", "side"), [("x < 1 , 5", "1,5"), ("x < 2.n", "2.n")])
def test_a_side_is_not_cut_at_a_point_or_a_decimal_comma(read, text, side):
    assert spelled(read(f"${text}$")) == [f"x<{side}"]


def test_what_a_converter_lost_is_reported(read):
    assert len(read("So\n\n<!-- formula-not-decoded -->\n", "a.md").strays) == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (r"\begin{algorithmic} \State $c = a + b$ \end{algorithmic}", "a.tex"),
        (r"\begin{tikzpicture} \node {$c = a$}; \end{tikzpicture} \sout{$1 = 2$}", "a.tex"),
        (r"\lstinline|$c = a$| \iffalse $1 = 2$ \fi % $1 = 2$", "a.tex"),
        ("**Algorithm 1** Halving\n\n- 1: $c = a + b$\n- 2: if $c > 0$ stop\n", "a.md"),
    ],
)
def test_code_is_not_mathematics(read, text, name):
    assert spelled(read(text + "\n\nThen $x = y$.", name)) == ["x=y"]


def test_formulas_among_plain_words(read):
    text = "Let x > 0 and y = 2x. Then\n\n  y + 1 = 2x\n     + 1\n  >= 1\n\nTwice y <= 3."
    document = read(text, "a.txt")
    assert spelled(document) == ["x>0", "y=2x", "y+1=2x+1", "2x+1\\ge1"]
    assert len(document.strays) == 1


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\newcommandx{\f}[3][1=a, 3={c}]{#1 + #2 + #3}", r"\f{b}"),
        (r"\newcommandx\f[2][1=a,usedefault]{#1 + #2 + c}", r"\f[]{b}"),
        (r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{a}\IfValueT{#2}{#2} + #3}", r"\f*{b} + c"),
        (r"\NewDocumentCommand\f{O{a} r()}{#1 + #2}", r"\f(b) + c"),
        (r"\DeclarePairedDelimiterX\f[2]{.}{.}{#1 + #2}", r"\f*{a}{b} + c"),
        (r"\DeclarePairedDelimiterXPP\f[1]{a +}{.}{.}{+ c}{#1}", r"\f[\big]{b}"),
        (r"\def\g#1{a + #1}\def\f{\@ifstar{\g}{z}}", r"\f*{b} + c"),
        (r"\newcommand\f[1][]{\ifthenelse{\equal{#1}{}}{a}{#1}}", r"\f + \f[b] + c"),
    ],
)
def test_macros_that_look_at_their_arguments(read, definition, use):
    assert spelled(read(f"{definition} ${use} = d$")) == ["a+b+c=d"]


def outline(document):
    def lines(block):
        return document.place(block.span.start).line, document.place(block.span.end - 1).line

    return [
        (block.caption, block.title, *lines(block), block.proves and block.proves.caption)
        for block in document.root.walk()
        if block.kind in ("theorem", "proof")
    ]


def test_theorems_have_the_numbers_that_latex_prints(read):
    document = read(
        r"""\newtheorem{thm}{Theorem}[section] \newtheorem{lem}[thm]{Lemma} \newtheorem*{c}{Claim}
\section{One} \section*{Aside} \section{Two}
\begin{thm}[Main]\label{main} A. \end{thm}
\begin{lem} B. \end{lem}
\begin{proof} \begin{c} C. \end{c}
\begin{proof} D. \end{proof} \end{proof}
\appendix \section{Proof of Theorem~\ref{main}}
\begin{lem} E. \end{lem}"""
    )
    assert outline(document) == [
        ("Theorem 2.1", "Main", 3, 3, None),
        ("Lemma 2.2", None, 4, 4, None),
        ("Proof", None, 5, 6, "Lemma 2.2"),
        ("Claim", None, 5, 5, None),
        ("Proof", None, 6, 6, "Claim"),
        ("Proof", "Proof of Theorem~\\ref{main}", 7, 8, "Theorem 2.1"),
        ("Lemma A.1", None, 8, 8, None),
    ]


def test_a_number_that_only_tex_could_tell_is_left_out(read):
    text = r"\newtheorem{t}{Theorem} \renewcommand{\thet}{\Roman{t}} \begin{t} A. \end{t}"
    assert outline(read(text))[0][0] == "Theorem"


@pytest.mark.parametrize(
    ("statement", "proof", "end", "name"),
    [
        ("**Lemma 2 (Key).** A.", "*Proof.* B.", "∎", "a.md"),
        ("**Lemma 2** (Key).: _A._", "Proof.: B.", r"\(\square\)", "a.mmd"),
        ("### Lemma 2 (Key)", "### Proof", r"$\blacksquare$", "a.md"),
        ("Lemma 2 (Key). A.", "Proof of Lemma 2: B.", "QED", "a.txt"),
        (r"\noindent{\bf Lemma 2 (Key).} A.", r"\paragraph{Proof.} B.", r"\qed", "a.tex"),
    ],
)
def test_headings_that_are_typed_out(read, statement, proof, end, name):
    document = read(f"{statement}\n\n{proof}\n\nC. {end}\n\nLemma 2 shows more.\n", name)
    lemma, its_proof = outline(document)
    assert lemma == ("Lemma 2", "Key", 1, 2, None)
    assert its_proof[2:] == (3, 5, "Lemma 2")
