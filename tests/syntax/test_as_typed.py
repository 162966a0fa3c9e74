"""Formulas as people type or paste them are read as they are meant, or refused with the cause.

Each row has a goal and its assumptions, with ` @ ` between them.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import InputError
from checker.syntax import Vocabulary, read_range, read_terms
from checker.syntax.wording import read_together, with_sequences
from checker.trusted.terms import functions_in, show

PROVE = with_sequences(Vocabulary(integers=frozenset("nT")), ["q"])
SYMBOLS = frozenset(("n", "beta", "delta", "M", "R", "Rhat", "G"))
CLAIM = Vocabulary(integers=frozenset("n"), claim=True, mentioned=SYMBOLS)


def reading(row, words=PROVE):
    goal, *assume = row.split(" @ ")
    return " @ ".join(map(show, read_together(goal, assume, (), words).terms))


SUM = "sum(c(i), i, 1, n) > 0"
POSITIVE = f"{SUM} @ for all i in 1..n: c(i) > 0"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("sum(c_i, i, 1, n) > 0", SUM),
        ("sum(c[k], k, 1, n) > 0", SUM),
        ("sum(cᵢ, i, 1, n) > 0", SUM),
        ("sum(c_idx, idx, 1, n) > 0", SUM),
        (r"\sum_{\ell=1}^n c_\ell > 0", SUM),
        ("sum(c_{i+1} - c_(i-1), i, 1, n) = c_n", "sum(c(i + 1) - c(i - 1), i, 1, n) = c(n)"),
        ("c_1 + c₂ < sum(c_2i, i, 1, n)", "c(1) + c(2) < sum(c(2*i), i, 1, n)"),
        ("prod(α_t', t, 1, T) > α_1'", "prod(alpha'(i), i, 1, T) > alpha'(1)"),
        ("sum(x_min + c_1 + beta_n, i, 1, n) > 0", "sum(x_min + c_1 + beta_n, i, 1, n) > 0"),
        (r"\sum_{i=1}^n x_{\mathrm{in}} > 0", "sum(x_in, i, 1, n) > 0"),
        (r"\sum_{t=1}^T \hat x_t^2 x^{(t)} > 0", "sum(x_hat(i)^2*x_at(i), i, 1, T) > 0"),
        (
            r"\sum_{i=1}^n \sum_{j=1}^n a_{ij} \ge a_{12} + a_{n,1}",
            "sum(sum(a(i, j), j, 1, n), i, 1, n) >= a(1, 2) + a(n, 1)",
        ),
        (r"q(n) + q_1 \ge q_{n+1}", "q(n) + q(1) >= q(n + 1)"),
        ("x_t + x_{t+1} > 0", "x_t + x_t_plus_1 > 0"),
        (
            "a_T < 1 @ for all t >= 1, a_{t+1} < a_t",
            "a(T) < 1 @ for all i in Integer: i >= 1 implies a(i + 1) < a(i)",
        ),
        ("sum(c_i, i, 1, n) > 0 @ ∀i: c_i > 0", f"{SUM} @ for all i in Integer: c(i) > 0"),
        ("sum(c_i, i, 1, n) > 0 @ for all i in 1..n: c_i > 0, n > 1", f"{POSITIVE} @ n > 1"),
        (
            r"\sum_{i=1}^n a_i \sum_{i=1}^n b_i \le \prod_{i=1}^n \frac{a_i}{n} \prod_{i=1}^n b_i",
            "sum(a(i), i, 1, n)*sum(b(i), i, 1, n) <= prod(a(i)/n, i, 1, n)*prod(b(i), i, 1, n)",
        ),
        ("for all i in 1..2, j in 1..i: j < 3", "j < 3 @ 1 <= i @ i <= 2 @ 1 <= j @ j <= i"),
        ("for all x in [0, 1): x < 1", "x < 1 @ 0 <= x @ x < 1"),
        ("log x < x for all x > 0", "log(x) < x @ x > 0"),
        ("x > 0 @ x, y > 0", "x > 0 @ x > 0 @ y > 0"),
        (r"x > 0 @ $|x|, |y| \le 1$", "x > 0 @ abs(x) <= 1 @ abs(y) <= 1"),
        ("x > 0 @ 0 < x, y", "x > 0 @ 0 < x @ 0 < y"),
        ("x > 0 @ 0 < x, y, z < 1", "x > 0 @ 0 < x @ x < 1 @ 0 < y @ 0 < z @ y < 1 @ z < 1"),
        ("x > 0 @ x, y ∈ (0, ∞) and z in [1, 2]", "x > 0 @ 0 < x @ 0 < y @ 1 <= z @ z <= 2"),
        (r"x > 0 @ $x \in \left(0, \frac12\right]$", "x > 0 @ 0 < x @ x <= 1/2"),
        ("x > 0 @ x <= 1,100 <= y", "x > 0 @ x <= 1 @ 100 <= y"),
        ("x > 0 @ x > 1; y > 2.", "x > 0 @ x > 1 @ y > 2"),
        ("𝛽 – 𝛽 ∗ 𝛿 ≦ ﬂoor(𝑥′)\u200b", "beta - beta*delta <= floor(x')"),
        ("x\u00a0≥\u2009½ + ϵ + ϕ + xⁿ", "x >= 1/2 + epsilon + phi + x^n"),
        ("2ab <= a^2 + b^2", "2*a*b <= a^2 + b^2"),
        ("(a+b)(a-b) = a²-b²", "(a + b)*(a - b) = a^2 - b^2"),
        ("n(n+1)/2 >= n log n + nlog(n)", "n*(n + 1)/2 >= n*log(n) + n*log(n)"),
        ("x^2 y + x²y > 2|x||y| + 2πx", "x^2*y + x^2*y > 2*abs(x)*abs(y) + 2*pi*x"),
        ("⌊x⌋ + max{x, y} + x^{2} > 2[x+y]", "floor(x) + max(x, y) + x^2 > 2*(x + y)"),
        ("t^2/2σ^2 > 5% + 10,000 + 1_000 + 2 000", "t^2/2/sigma^2 > 0.05 + 10000 + 1000 + 2000"),
        ("log_2(n) + log₂ n > np.sqrt(n)", "log2(n) + log2(n) > sqrt(n)"),
        ("(n+1)! >= 2n!", "factorial(n + 1) >= 2*factorial(n)"),
        ("max(1,100) > sum(i,i,1,100)", "max(1, 100) > sum(i, i, 1, 100)"),
        (r"x_max + x_beta \ge x^{new} or x != 0", "x_max + x_beta >= x_new or x != 0"),
        (r"x_iy_i + a^2b \le x^+ y", "x_i*y_i + a^2*b <= x_plus*y"),
    ],
)
def test_reading(typed, meant):
    assert reading(typed) == meant


@pytest.mark.parametrize(
    "assumption",
    [
        *("c_i > 0", "c_j > 0", "for all i in 1..n: c_i > 0", "for i = 1..n: c_i > 0"),
        *(
            "c_i > 0 for i = 1, ..., n",
            "c_i > 0 (for every i in [n])",
            "for all 1 <= i <= n: c_i > 0",
        ),
        *("∀ i ∈ {1, 2, …, n}, c_i > 0", r"$\forall i \in \{1,\dots,n\}\colon c_i > 0$"),
        *(r"$c_i > 0 \quad \forall i \in [n]$", r"$c_i > 0$ for all $1 \le i \le n$"),
    ],
)
def test_an_assumption_about_every_term(assumption):
    assert reading(f"sum(c_i, i, 1, n) > 0 @ {assumption}") == POSITIVE


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "R ≤ R̂ + (2nβ + 1)√(log(1/δ)/(2n)).",
            "R <= Rhat + (2*n*beta + 1)*sqrt(log(1/delta)/(2*n))",
        ),
        ("𝑅(A_S) ≤ 𝑅ˆ(A_S) + 2nbeta", "R <= Rhat + 2*n*beta"),
        (r"R \le R_emp + \beta", "R <= Rhat + beta"),
        ("𝔼|G| + ℙ{G > t} ≤ β", "E(abs(G)) + Pr(G > t) <= beta"),
        ("G <= β, with probability at least 1 - δ.", "G <= beta"),
        (r"With probability $1-\delta$, $G \le \beta$", "G <= beta"),
        (r"\mathbb{E}[G^p] \le R^2", "E(G^p) <= R^2"),
    ],
)
def test_reading_of_a_claim(typed, meant):
    assert reading(typed, CLAIM) == meant


# What is refused, a part of the message, and the same thing written as that message advises.
REMEDIES = [
    (r"2mu \le u^2", "or m u", r"2m u \le u^2", "2*m*u <= u^2"),
    ("sum(ai, i, 1, n) > 0", "write a_i", "sum(a_i, i, 1, n) > 0", "sum(a(i), i, 1, n) > 0"),
    (
        "sum(c_ip1, i, 1, n) > 0",
        "c_{i+1}",
        "sum(c_{i+1}, i, 1, n) > 0",
        "sum(c(i + 1), i, 1, n) > 0",
    ),
    (
        "sum(a_ib_i, i, 1, n) > 0",
        "write *",
        "sum(a_i*b_i, i, 1, n) > 0",
        "sum(a(i)*b(i), i, 1, n) > 0",
    ),
    ("sum(c_i, i, 1, n) > c", "another name", "sum(c_i, i, 1, n) > d", "sum(c(i), i, 1, n) > d"),
    (
        "q(T) > 0 @ q(t) > 0",
        "for all t in",
        "q(T) > 0 @ for all t in 1..T: q(t) > 0",
        "q(T) > 0 @ for all i in 1..T: q(i) > 0",
    ),
    ("sum(c(i), i, 1, n) > 0", "--sequence c", "sum(q(i), i, 1, n) > 0", "sum(q(i), i, 1, n) > 0"),
    ("sum_{i=1}^n c_i > 0", "sum(term, i, lo, hi)", "sum(c_i, i, 1, n) > 0", SUM),
    (
        "for all x in 0.1..0.9: x > 5",
        ".. means integers",
        "for all x in Real: 0.1 <= x <= 0.9 implies x > 5",
        "0.1 <= x and x <= 0.9 implies x > 5",
    ),
    ("min(x, 1,000) < 0", "write 1000", "min(x, 1000) < 0", "min(x, 1000) < 0"),
    (r"\max\{x, 2,5\} < 0", "write 2.5", r"\max\{x, 2.5\} < 0", "max(x, 5/2) < 0"),
    ("x < 0,5", "with a point", "x < 0.5", "x < 1/2"),
    ("x% < 1", "5/100", "x/100 < 1", "x/100 < 1"),
    ("2½ > x", "2.5", "2.5 > x", "5/2 > x"),
    ("n^-1/2 < 1", "around the exponent", "n^(-1/2) < 1", "n^(-1/2) < 1"),
    (r"x \le 0,5", "with a point", r"x \le 0.5", "x <= 1/2"),
    ("1/2x > 0", "a/(b*c)", "1/(2*x) > 0", "1/(2*x) > 0"),
    ("e^2x > 0", "exponent in brackets", "e^(2x) > 0", "e^(2*x) > 0"),
    ("√2x > 0", "root in brackets", "√(2x) > 0", "sqrt(2*x) > 0"),
    ("log n/n > 0", "log(...)", "log(n)/n > 0", "log(n)/n > 0"),
    ("log^2(n) > 0", "log(x)^2", "log(n)^2 > 0", "log(n)^2 > 0"),
    ("log10(x) > 0", "log(x)/log(10)", "log(x)/log(10) > 0", "log(x)/log(10) > 0"),
    ("log(x, b) > 0", "log(x)/log(b)", "log(x)/log(b) > 0", "log(x)/log(b) > 0"),
    ("Sqrt(x) > 0", "write sqrt(", "sqrt(x) > 0", "sqrt(x) > 0"),
    ("x(y) > x", "x*(...)", "x*(y) > x", "x*y > x"),
    ("x =< 1", "write <=", "x <= 1", "x <= 1"),
    ("x > 1 && y > 1", "with and", "x > 1 and y > 1", "x > 1 and y > 1"),
    ("2e99999 > 1", "2*10^(99999)", "2*10^(99999) > 1", "2*10^99999 > 1"),
    (r"x^-1 \le x", "x^{-1}", r"x^{-1} \le x", "x^(-1) <= x"),
    (r"x^(n+1) \le x", "braces", r"x^{n+1} \le x", "x^(n + 1) <= x"),
    (r"x_abc \ge 0", "_{abc}", r"x_{abc} \ge 0", "x_abc >= 0"),
    (r"n!=1 \land x > 0", r"write \ne", r"n\ne 1 \land x > 0", "n != 1 and x > 0"),
    (r"5% \le x", r"\%", r"5\% \le x", "0.05 <= x"),
    (r"lam \ge 0", r"\mathrm{lam}", r"\mathrm{lam} \ge 0", "lam >= 0"),
    ("$\frac{1}{2} < 1$", r"\\frac", r"$\frac{1}{2} < 1$", "1/2 < 1"),
]


@pytest.mark.parametrize(("typed", "advice", "mended", "meant"), REMEDIES)
def test_following_a_remedy_gives_what_was_meant(typed, advice, mended, meant):
    with pytest.raises(InputError) as refusal:
        reading(typed)
    assert advice in str(refusal.value)
    assert reading(mended) == meant


@pytest.mark.parametrize(
    "typed",
    [
        *(r"\prod_{i=1}^n a_i x > 0", r"\prod_{i=1}^n a_i/n > 0", "sum(e_i, i, 1, n) > e"),
        *("x > 0 y > 0", "x > 0 where y > 0", r"x > 0 \; y > 0", r"x \ge 0 if y > 0", "x 2 > 0"),
        *("(x + 1)2 > 0", "3x10^2 > 0", "a/2 b > 0", "1/2(a + b) > 0", "Δx > 0", "sin x > 0"),
        *("f(x + 1) > f", "n!! > 0", "2^n! > 0", "x + 0,5*y > 0", "x in 0..1", "2xy > 0"),
        *("for all x in a..b: x > 0", "for all x in 0.0..1.0: x > 0", "for all x in 0..pi: x > 0"),
        *("sum(c_i, i, 1, n) > c_max", "sum(c_i, i, 1, n) > c_0 @ c_i > 0", "q(x/2) > 0"),
        *(
            "q(n) > 0 @ for all i: q_i < 1/i",
            r"\sum_{i=1}^n c_{2^i} > 0",
            r"\sum_{i=1}^n f_i(x) > 0",
        ),
        *("\beta > 0", "\tau > 0", "\theta > 0", "\nu > 0", "\rho > 0", "\alpha > 0", "x \ne 1"),
        *("\varepsilon > 0", "2 \times x > 0", r"e^-x \le 1", r"x^abc \le 1", r"x_lo \le 1"),
    ],
)
def test_refused(typed):
    with pytest.raises(InputError):
        reading(typed)


@pytest.mark.parametrize(
    "typed",
    [
        r"R \le R^\gamma_{emp}",
        r"R^{0-1} \le \hat R",
        r"G^\gamma \le 1",
        "R^γ <= Rhat",
        "R(h) <= Rhat(h)",
    ],
)
def test_another_risk_is_not_read_as_ours(typed):
    with pytest.raises(InputError, match=r"label|no other rule"):
        reading(typed, CLAIM)


@pytest.mark.parametrize("name", ["erfc", "sin", "Gamma", "Phi", "zeta", "f", "Var"])
def test_an_unknown_function_is_not_advised_to_become_a_product(name):
    with pytest.raises(InputError) as refusal:
        reading(f"{name}(y) <= 2")
    assert f"{name}*" not in str(refusal.value)


@pytest.mark.parametrize(
    "typed", ["0,1000", "[0, 1000]", "(0,1000)", "0..1000", "[0; 1e3]", "0, 1,000", "$[0, 10^3]$"]
)
def test_a_range(typed):
    assert [show(end) for end in read_range(typed, CLAIM)] in (["0", "1000"], ["0", "10^3"])


def test_an_error_in_shorthand_has_the_place_where_it_was_typed():
    with pytest.raises(InputError) as refusal:
        reading("2x +\n 2y + > 1")
    assert (refusal.value.line, refusal.value.column) == (2, 7)


PIECES = [
    *str.split("x n c_i β 2 1,000 + - / ^ ( ) [ ] | { } , ; . .. < = % ! ² √ _ $ : in for all ∀ ∈"),
    *("log", "sum(", ", i, 1, n)", "for all i", " ", " ", "\\le", "E", "q", "'", "\u0302", "‖"),
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9), st.sampled_from([PROVE, CLAIM]))
def test_any_text_is_refused_or_printed_as_what_it_was_read_as(pieces, words):
    try:
        found = read_together("".join(pieces) + " < 1", (), (), words)
    except InputError:
        return
    if not functions_in(found.goal) and not found.assumptions:
        assert read_terms(show(found.goal), words) == [found.goal]
