"""Chains are checked link by link, and only a link that is surely wrong is refuted."""

import pytest

SETTING = (
    r"The loss lies in $[0,M]$, $n$ is the sample size, and $A$ is $\beta$-uniformly stable. "
    "The squares add up as follows.\n"
)


def test_each_link_has_its_own_line_and_verdict(check):
    results = check(
        SETTING
        + r"""\begin{align}
        \sum_i c_i^2 &= n\left(2\beta + \frac Mn\right)^2 \label{a} \\
          &= 4n\beta^2 + 2\beta M
             + \frac{M^2}{n} && \text{(expand)} \\[2pt]
          &\le \frac{(2n\beta + M)^2}{n}.
        \end{align}"""
    )
    assert [(r.line, r.end_line, r.verdict) for r in results] == [
        (3, 3, "skipped"),
        (4, 5, "refuted"),
        (6, 6, "proved"),
    ]
    assert "n is the sample size (line 1)" in results[1].setting
    assert set(results[1].witness) == {"n", "beta", "M"}


@pytest.mark.parametrize(
    "text",
    [
        r"Clearly $(a+b)^2 \le 2a^2 + 2b^2$.",
        r"Let $a, b > 0$. Then $\sqrt{a+b} \le \sqrt a + \sqrt b$.",
        r"For $x \in [0,1]$, $x^2 \le x$.",
        r"\[ x^2 \le x, \quad \forall x \in [0, 1]. \]",
        r"\[ x^2 \le x \qquad \text{for } 0 \le x \le 1 \]",
        r"\[ x^2 \le x, \qquad 0 \le x \le 1. \]",
        r"We have $x^2 \ge x$ whenever $x \ge 1$.",
        r"Set $t = 2s$ and $s = u + 1$. Then $t - 2 = 2u$.",
        r"\[ a + 1 = 3 \implies 2a \le 5 \]",
        r"Thus $\frac{x^2}{x} + 1 = x + 1$.",
        r"Set $c_i = 2b + 1$. Then $\sum_{i=1}^n c_i^2 = n(2b + 1)^2$.",
        r"Thus $\sum_{t=1}^T 2t = T(T+1)$.",
        "Throughout, let $\\lambda > 0$.\n\nMore text.\n\nSo $\\lambda/2 \\le \\lambda$.",
        "\\begin{lemma}If $x \\ge 2$, fine.\\end{lemma}\n\\begin{proof}$x^2 \\ge 2x$\\end{proof}",
        r"\begin{eqnarray} (a+1)^2 &=& a^2 \\ && {}+ 2a + 1 \end{eqnarray}",
        r"\begin{align} (a+1)^2 &= \Big(a^2 + \\ &\qquad 2a\Big) + 1 \end{align}",
        r"\begin{align} a - a &= 0 & b + b &= 2b \end{align}",
        SETTING + r"So $\frac{n-1}{n}\beta + \frac Mn \le \beta + \frac Mn$.",
    ],
)
def test_proved_with_what_the_text_assumes(check, text):
    verdicts = {result.verdict for result in check(text)}
    assert "proved" in verdicts
    assert verdicts <= {"proved", "skipped"}


@pytest.mark.parametrize(
    "text",
    [
        r"Adding up, $\frac14 + \frac18 = \frac12$.",
        r"For all $x > 0$ we have $\log(1+x) \ge x$.",
        r"For all $a, b \in \mathbb{R}$, $(a+b)^2 \le a^2 + b^2$.",
        r"Let $a > 0$ and $b > 0$. Then $(a+b)^2 = a^2 + ab + b^2$.",
        r"\begin{lemma}Let $x > 0$. Then $\sqrt{x} \le x$.\end{lemma}",
        SETTING + r"So $2\beta + \frac Mn \le \beta + \frac Mn$.",
        SETTING + r"Set $c_i = 2\beta + M/n$. Then $\sum_{i=1}^n c_i^2 = (2n\beta + M)^2$.",
        SETTING + r"Set $c = 2\beta + M/n$. Then $nc^2 = (2n\beta + M)^2$.",
        SETTING + r"For $t > 0$, $\exp(-2t^2/(n(2\beta + M/n)^2)) = \exp(-2nt^2/(n\beta + M)^2)$.",
    ],
)
def test_refuted_when_no_context_could_excuse_it(last, text):
    assert last(text).verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"By the choice of step size, \[ \eta^2 K \le \eta. \]",
        r"Let $\eta > 0$ and $K > 0$. Then \[ \eta^2 K \le \eta. \]",
        r"Thus $(a+b)^2 = a^2 + b^2$.",
        r"Then $1 + 1 = 2 + 1$, a contradiction.",
        r"Let $p, q \in (0,1)$. As $X$ is a coin, $pq^2 + qp^2 = pq$.",
        r"Let $t > 0$. Then $t^2 + 1 \le t$ holds for no such number.",
        r"Let $x > 0$. Consider $x^2 + 3 = 2x$.",
        r"For any $x > 0$, $1 + x + x^2/2 = e^x$ at second order.",
        r"\begin{lemma}Let $a, b > 0$. Then $a + b \le 2a$ or $a + b \le 2b$.\end{lemma}",
        r"\begin{lemma}Let $x > 0$ be a small number. Then $e^x \le 1 + 2x$.\end{lemma}",
        r"So $100 \cdot 3/7 = 43$.",
        r"For all $0 < a, b < 1$ we have $ab + a \le 2a + b - b$.",
        r"Modulo two, $1 + 1 = 1 - 1$.",
        r"So $2/3 + 1 = 1.67 + 0$.",
        r"So $\log 4 + 1 = 2 + 1$ bits.",
        r"For all $k \ge 0$ we have $2^k \ge k + 1$.",
        r"For all $n \ge d$ we have $n + d \ge n - d$.",
        r"For all $x > 0$ we have $1/2x + 1/2x = x + 0x$.",
        r"For all $x > 0$, it is false that $\log(1+x) \ge x$.",
        r"Let $x > 0$. We want $x^2 + 1 = 2x + 4$.",
        r"There is some $x > 0$ for which $x^2 + 1 = 2x + 4$.",
        r"Let $x > 0$. Then $x + 2x = x + x$ $+ x$.",
        r"Pour tout $x > 0$ nous cherchons une racine de $x^2 + 1 = 2x + 4$.",
        r"Let $a > 0$. \begin{align} 2a + a &= 3(a + 1) \\ &\quad (1 - 1/(a+1)) \end{align}",
        SETTING + r"So $2\beta + 1/n \le 3\beta$.",
        SETTING + r"So $n\beta^2 \le \beta$.",
        SETTING + r"So $2n\beta + M = 2 + M$.",
        SETTING
        + r"Here $\beta = 1/n$ or so, and in this regime $n\beta^2 + 1/n = \beta + 1/n$ too.",
        SETTING + r"So $2\beta + \frac Mn \le \beta + \frac Mn$ up to constants.",
        SETTING + r"\begin{align} 2\beta + M/n &\le \beta + M/n && \text{by \eqref{b}} \end{align}",
        SETTING + r"Now $f$ is $\beta$-smooth. So $n\beta + \frac Mn \le 1 + \frac Mn$.",
    ],
)
def test_no_false_alarm(check, text):
    assert {result.verdict for result in check(text)} <= {"skipped", "proved"}


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A \in \mathbb{R}^{d \times d}$. Then $AB + I = BA + I$.",
        r"Then $\mathbf{x} y + 1 = y \mathbf{x} + 1$.",
        r"Set $c_i = 2i$. Then $\sum_{i=1}^n c_i = 2ni$.",
        r"Set $a = i$ and $c_i = 2a$. Then $\sum_{i=1}^n c_i = 2na$.",
        r"Then $x^T y + 1 = y x^T + 1$.",
        r"With $h(x)$ as before, $h(a + b) + 1 = h(b + a) + 1$.",
        r"If $x \ge 1$ we are done. Otherwise $x^2 \ge x$.",
        "\\begin{lemma}Let $x \\ge 1$.\\end{lemma}\nNow $x^2 \\ge x$.",
        "Let $x \\ge 1$.\n\\section{Next}\nNow $x^2 \\ge x$.",
        r"Set $t = 1$. Now fix any $t > 0$ again. For all $t > 0$, $t^2 + 1 \le 2t$.",
        r"\begin{align} a + 1 &\ge a \\ &\quad - 2 + 4 \end{align}",
    ],
)
def test_no_false_proof(check, text):
    assert not any(result.proved for result in check(text))


def test_a_skipped_link_names_the_assumption_that_settles_it(check, last):
    link = r"\[ \eta^2 K \le \eta. \]"
    pin = last(link).reason.split("`")[1]
    assert pin == "boundcheck: assume eta > 0, K > 0, eta*K <= 1"
    assert [result.verdict for result in check(f"% {pin}\n{link}")] == ["proved"]


def test_every_comparison_is_reported_with_a_reason(check):
    results = check(
        "$\\|x\\| \\le 1$\n$f(x) = 2$\n$x \\approx 1$,\n$(a \\le b$\n"
        "\\eqn{a \\le b} and so on\n$\\le 1$"
    )
    assert [(r.line, r.verdict) for r in results] == [(line, "skipped") for line in range(1, 7)]
    assert all(result.reason for result in results)


def test_a_document_without_formulas_says_so(last):
    assert "no equation or inequality" in last("Only words.").reason
