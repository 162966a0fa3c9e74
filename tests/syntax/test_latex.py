"""LaTeX is read as papers mean it, or refused. Each reading is compared with a plain formula."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import InputError
from checker.syntax import Vocabulary, read_terms
from checker.syntax.latex import read_latex
from checker.trusted.terms import REAL, VECTOR, Function, show, variable

WORDS = Vocabulary(integers=frozenset("n"))
CLAIM = Vocabulary(integers=frozenset("n"), claim=True)

READINGS = [
    (r"n(2\beta+1/n)^2", "n*(2*beta + 1/n)^2"),
    (r"\gamma(n+1)", "gamma*(n + 1)"),
    (r"2\,\beta\,n + 2 d n", "2*beta*n + 2*d*n"),
    (r"-x^2 - -y", "-(x^2) - (-y)"),
    (r"1/2n", "1/(2*n)"),
    (r"L^2/2\lambda n", "L^2/(2*lambda*n)"),
    (r"t^2 / 2 \sigma^2", "t^2/(2*sigma^2)"),
    (r"a/b \cdot c", "a/b*c"),
    (r"a/b/c", "a/b/c"),
    (r"1/(2n)\log x", "1/(2*n)*log(x)"),
    (r"\sqrt{\log(1/\delta)/2n}", "sqrt(log(1/delta)/(2*n))"),
    (r"\ln 1/\delta", "log(1/delta)"),
    (r"\ln 2/\delta", "log(2/delta)"),
    (r"\log n/n", "log(n)/n"),
    (r"\log n/\sqrt n", "log(n)/sqrt(n)"),
    (r"\log 2n", "log(2*n)"),
    (r"\log n + 1", "log(n) + 1"),
    (r"\log n^2", "log(n^2)"),
    (r"\log^2 n", "log(n)^2"),
    (r"\log(n)^2", "log(n)^2"),
    (r"\log\log n", "log(log(n))"),
    (r"\gamma \log n \log(1/\delta)", "gamma*log(n)*log(1/delta)"),
    (r"\log\frac1\delta", "log(1/delta)"),
    (r"\log{(2/\delta)}", "log(2/delta)"),
    (r"\lceil \log_2 n \rceil", "ceil(log2(n))"),
    (r"\log_{10} n", "log(n)/log(10)"),
    (r"2ln(x) + \operatorname{exp}(x) + \text{log}\,y", "2*log(x) + exp(x) + log(y)"),
    (r"\exp\{-x\}", "exp(-x)"),
    (r"e^{-x} + \mathrm{e} + e + e_1^2", "exp(-x) + exp(1) + e + e_1^2"),
    (r"\frac12 n + \tfrac\delta2", "1/2*n + delta/2"),
    (r"\frac1{2n} + 2\frac{1}{n}", "1/(2*n) + 2*(1/n)"),
    (r"{a + b \over c}", "(a + b)/c"),
    (r"n\sqrt(n + 1)^2", "n*sqrt(n + 1)^2"),
    (r"\sqrt2n + \sqrt[3]{n}", "sqrt(2)*n + n^(1/3)"),
    (r"\Bigl(a + b\Bigr)^2 \left[c\right] \big\{d\big\}", "(a + b)^2*c*d"),
    (r"\left|a - b\right| + \lvert c \rvert + 2|d|", "abs(a - b) + abs(c) + 2*abs(d)"),
    (r"||a| - |b||", "abs(abs(a) - abs(b))"),
    (r"\underbrace{2\beta}_{\text{bias}} + \textcolor{red}{n}", "2*beta + n"),
    (r"\boxed{a \le {\color{blue} b}}", "a <= b"),
    (
        r"\beta' - \beta^{\prime\prime} + \hat\beta + \beta_m^2",
        "beta' - beta'' + beta_hat + beta_m^2",
    ),
    (r"\widehat R + {\hat R} + c_{\rm mem} + x_{t+1}", "Rhat + Rhat + c_mem + x_t_plus_1"),
    (r"\epsilon - \varepsilon", "epsilon - varepsilon"),
    (r"\beta^* + \mathcal{H} + \mathrm{gap}", "beta_star + H_cal + gap"),
    (r"E + I + S + \lambda + \pi", "E + I + S + lambda + pi"),
    (r"\max\{a, b, c\} + \min(1, d)", "max(a, b, c) + min(1, d)"),
    (r"(a \wedge b) + (x)_+", "min(a, b) + max(x, 0)"),
    (r"\sum_{i=1}^n \frac{1}{i} + 1", "sum(1/i, i, 1, n) + 1"),
    (r"\sum_{i \in [n]} i^2", "sum(i^2, i, 1, n)"),
    (r"\binom{2n}{n} + (n+1)! + 2n!", "binomial(2*n, n) + factorial(n + 1) + 2*factorial(n)"),
    (r"\prod_{t=1}^n (1 + x/t) + 1", "prod(1 + x/t, t, 1, n) + 1"),
    (r"\cosh^2 x - \sinh x \tanh(2x)", "cosh(x)^2 - sinh(x)*tanh(2*x)"),
    (r"\mathrm{kl}(p \| q) + \operatorname{kl}(p, q) + \mathrm{kl}", "kl(p, q) + kl(p, q) + kl"),
    (r"\binom n2 + 3!", "n*(n - 1)/2 + 6"),
    (r"1{,}000 + 1\,000 + 0{,}5 + 5\% + 3\times10^{-2}", "1000 + 1000 + 0.5 + 0.05 + 3*10^(-2)"),
    (r"0 < x \leqslant 1 \text{ and } y \neq 2", "(0 < x <= 1) and y != 2"),
    (r"a &\overset{(i)}{\le} b \label{eq:1}\,.", "a <= b"),
    (r"β² ≤ √n − 2*beta", "beta^2 <= sqrt(n) - 2*beta"),
]


@pytest.mark.parametrize(("latex", "plain"), READINGS)
def test_reading(latex, plain):
    assert read_latex(f"${latex}$", WORDS) == read_terms(plain, WORDS)


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"R(A_S) \le \hat R_S(A_S) + \beta", "R <= Rhat + beta"),
        (r"R[A_S] - R_{\mathrm{emp}}[A_S]", "R - Rhat"),
        (r"L_\mathcal{D}(A(S)) - L_S(A(S))", "R - Rhat"),
        (r"\mathbb{P}_{S \sim D^n}\left(G \ge t\right) \le \delta", "Pr(G >= t) <= delta"),
        (r"\Pr\{G > t\} + \mathbb E|G| + \mathbb{E}_S[G^2]", "Pr(G > t) + E[abs(G)] + E[G^2]"),
        (r"|G| \lesssim \beta", "abs(G) <= O(beta)"),
        (r"G = \mathcal{O}(\beta)", "G <= O(beta)"),
        (r"\beta \le L(1 + x)", "beta <= L*(1 + x)"),
    ],
)
def test_reading_of_a_claim(latex, plain):
    assert read_latex(latex, CLAIM) == read_terms(plain, CLAIM)


@pytest.mark.parametrize(
    ("latex", "one", "other"),
    [
        (r"1/2(a+b)", "1/2*(a + b)", "1/(2*(a + b))"),
        (r"(n-1)/n \beta", "(n - 1)/n*beta", "(n - 1)/(n*beta)"),
        (r"1/n\log n", "1/n*log(n)", "1/(n*log(n))"),
        (r"\log d/n", "log(d)/n", "log(d/n)"),
        (r"\log n\beta", "log(n)*beta", "log(n*beta)"),
        (r"\log(1+x)^n", "log(1 + x)^n", "log((1 + x)^n)"),
        (r"n^23", "{23}", r"{2}\cdot 3"),
        (r"1,000", "1000", "1 and then 000"),
        (r"\beta(n)", "a function", "the product"),
        (r"\Gamma(n+1)", "a function", "the product"),
        (r"2\frac12", "2 + ", r"2\cdot"),
        (r"1e-3", "10^", r"\cdot e"),
        (r"2 lam", "one name", "l*a*m"),
    ],
)
def test_what_is_ambiguous_is_refused_with_both_readings(latex, one, other):
    with pytest.raises(InputError) as refusal:
        read_latex(f"${latex}$", WORDS)
    assert one in refusal.value.cause
    assert other in refusal.value.cause


@pytest.mark.parametrize(
    "latex",
    [
        *(r"\beta +", "(a", "a)", "[a)", "{a", "a}", "|a", r"\frac{a}", "a^", "", "a,,b", "2 3"),
        *(r"a + \cdots + b", r"a \pm b", r"\|x\|", "||x||", r"\foo", r"\sin x", "sin(x)", "x!"),
        *("2{a+b}", "-{a+b}", "{2n}^2", r"\underbrace{a+b}_{c}d", "10^-3", "x^(n+1)"),
        *(r"\sum_{i=1}^n c_i", r"\sum_{i=1}^n i + i", r"\sum_i i", r"\sum_{i=1}^x i", "x^2^3"),
        *(r"\frac{d}{dx} x", r"\log^{-1} x", r"\max_i x", "O(n+1)", r"\Pr(a < b)", r"x^\top y"),
        *(r"\beta_\star - \beta^\star", r"a \quad b", "5% + 1", r"x \le a \wedge b", "x2", "007"),
        r"\sqrt" * 3000 + "x",
        "x" + "+x" * 600,
    ],
    ids=lambda latex: latex[:30],
)
def test_refused(latex):
    with pytest.raises(InputError):
        read_latex(f"${latex}$", WORDS)


@pytest.mark.parametrize(
    "latex",
    [
        r"R(\hat h) - R(h^*) \le 1",
        r"R(A_S) - \hat R(A_{S'}) \le 1",
        r"R(f) - \hat R(g) \le 1",
        r"\mathbb{E}_{z \sim D}[G] \le 1",
        r"\mathbb{E}(G)^2 \le 1",
        r"G \le \tilde O(\beta)",
    ],
)
def test_what_is_not_the_gap_is_not_read_as_the_gap(latex):
    with pytest.raises(InputError):
        read_latex(latex, CLAIM)


def test_norms_and_inner_products_are_of_declared_vectors():
    words = WORDS.extended(variable("u", VECTOR), variable("v", VECTOR))
    latex = r"2\|u - h v\|_2^2 \lVert v\rVert \ge 2\langle u, v\rangle^2"
    plain = "2*norm(u - h*v)^2*norm(v) >= 2*inner(u, v)^2"
    assert read_latex(latex, words) == read_terms(plain, words)
    with pytest.raises(InputError, match="Euclidean"):
        read_latex(r"\|u\|_1 \ge 0", words)


def test_commas_separate_formulas_only_at_the_top():
    terms = read_latex(r"$\eta > 0$, \(\max(a, b) \le 1\)", WORDS)
    assert [show(term) for term in terms] == ["eta > 0", "max(a, b) <= 1"]


def test_an_error_has_its_line_and_column():
    with pytest.raises(InputError) as refusal:
        read_latex("$a +\n  b \\foo$", WORDS)
    assert (refusal.value.line, refusal.value.column) == (2, 5)


def test_a_closed_vocabulary_gives_its_functions_and_refuses_other_names():
    words = Vocabulary(open=False).extended(Function("f", (REAL,), REAL))
    assert read_latex(r"$f(\frac12)$", words) == read_terms("f(1/2)", words)
    with pytest.raises(InputError, match="beta is not declared"):
        read_latex(r"$\beta$", words)


PIECES = str.split(
    r"a n e 1 2 0.5 + - / ^ _ { } ( ) [ ] | , = \le \frac \sqrt \log \sum \hat \left \right \beta "
    r"\text \mathrm \mathbb \max \Pr \over \underbrace \begin \\ & ' ! \rm \overset \, ² √"
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10), st.sampled_from([WORDS, CLAIM]))
def test_any_text_is_refused_or_printed_as_what_it_was_read_as(pieces, words):
    try:
        terms = read_latex(" ".join(pieces), words)
    except InputError as refusal:
        assert refusal.line == 1 and refusal.column >= 1
    else:
        assert read_terms(", ".join(map(show, terms)), words) == terms
