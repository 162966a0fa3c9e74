"""Lines about norms, gradients, minimisers and iterates."""

import pytest

SMOOTH = r"""Let $f$ be convex and $b$-smooth on $\mathbb{R}^d$, and let $0 < a \le 2/b$.
For any $u, v \in \mathbb{R}^d$, we have
\[ %s \]"""
TANGENT = r"f(v) \ge f(u) + \nabla f(u)^\top (v - u)"
RIDGE = r"""Let $S = (z_1, \dots, z_n)$, and let $S^i$ be $S$ with $z_i$ replaced by $z'$.
The loss $f(x, z)$ is convex and $K$-Lipschitz in $x \in \mathbb{R}^d$. Let $c > 0$, and define
$J_S(x) = \frac1n \sum_{j=1}^n f(x, z_j) + c\|x\|^2$. Let $x_S$ minimise $J_S$. Then
\[ %s \]"""
RUNS = r"""Each $f(\cdot, z)$ is convex, $K$-Lipschitz and $b$-smooth.
The samples $S = (z_1, \dots, z_n)$ and $S'$ differ only in position $k$.
Each $j_t$ is drawn uniformly from $\{1, \dots, n\}$. Let $x_0 = x_0'$, let $0 < a \le 2/b$, and set
$x_{t+1} = x_t - a \nabla f(x_t, z_{j_t})$ and $x'_{t+1} = x'_t - a \nabla f(x'_t, z'_{j_t})$.
Put $D_t = \|x_t - x'_t\|$.

If $j_t \ne k$, then $D_{t+1} \le D_t$.

If $j_t = k$, then $D_{t+1} \le D_t + %s aK$.

Hence $\mathbb{E}[D_{t+1}] \le \mathbb{E}[D_t] + %s aK/n$, and so
$\mathbb{E}[D_T] \le \frac{%s K}{n} \sum_{t=0}^{T-1} a$."""


@pytest.mark.parametrize(
    "text",
    [
        SMOOTH % r"\|u - a\nabla f(u) - v + a\nabla f(v)\| \le \|u - v\|",
        SMOOTH % r"f(u - \tfrac1b \nabla f(u)) \le f(u) - \tfrac{1}{2b}\|\nabla f(u)\|^2",
        SMOOTH % r"2 u^\top v \le \|u\|^2 + \|v\|^2",
        RIDGE % r"J_S(x_{S^i}) - J_S(x_S) \ge c\|x_{S^i} - x_S\|^2",
    ],
)
def test_a_true_line_is_proved(last, text):
    assert last(text).verdict == "proved"


def test_a_slip_is_caught_with_an_instance_and_a_repair(last):
    result = last(RIDGE % r"J_S(x_{S^i}) - J_S(x_S) \ge 2c\|x_{S^i} - x_S\|^2")
    assert result.verdict == "unsupported"
    assert float(result.witness["left side"]) < float(result.witness["right side"])
    assert result.repairs


def steps(results):
    return [result.verdict for result in results if result.line >= 7 and result._asserted]


def test_two_cases_give_the_recurrence_and_its_solution(check):
    assert steps(check(RUNS % (2, 2, 2))) == ["proved"] * 4


def test_a_line_that_rests_on_a_slip_is_conditional(check):
    text = (RUNS % (1, 1, 1)).partition(", and so")[0]
    assert steps(check(text)) == ["proved", "unsupported", "conditional"]


@pytest.mark.parametrize(
    "text",
    [
        SMOOTH.replace("convex and", "non-convex and")
        % r"f(v) \ge f(u) + \nabla f(u)^\top (v - u)",
        SMOOTH % r"\|u + v\|_1^2 = \|u\|_1^2 + 2 u^\top v + \|v\|_1^2",
        SMOOTH.replace("be convex", "be pseudo convex") % TANGENT,
        SMOOTH.replace("For any", "From here on we do without convexity. For any") % TANGENT,
        r"Let $\|\cdot\|$ be the taxicab norm. " + SMOOTH % r"u^\top v \le \|u\| \|v\|",
        SMOOTH.replace("For any", "Let $p$ minimise $f$ within reach. For any") % r"f(p) \le f(u)",
        SMOOTH % r"\|Au\| = |A| \|u\|",
        SMOOTH % r"\mathbb{E}\|u\| = \|u\|",
    ],
)
def test_nothing_is_proved_from_what_the_text_does_not_say(last, text):
    assert last(text).verdict != "proved"


def test_no_alarm_about_a_vector_that_the_text_describes_in_words(last):
    text = r"Let $p$ be the part of $q$ across $r$. Then $\|p + r\|^2 = \|p\|^2 + \|r\|^2$."
    assert last(text).verdict == "skipped"


PENALTY = r"""\begin{theorem} The loss is convex and $K$-Lipschitz. Let $c > 0$, and let
$x_S$ minimise
$\frac1m \sum_{j=1}^m \ell(x, z_j) + \frac{c}{2}\|x\|^2$. This rule has uniform stability
\[ \gamma = %s. \] \end{theorem}"""
DESCENT = r"""\begin{theorem} Let $f(\cdot, z)$ be convex, $b$-smooth and $K$-Lipschitz.
Then SGD is uniformly stable with
\[ \gamma \le \frac{2K^2}{m} \sum_{t=0}^{T-1} \eta_t. \] \end{theorem}"""


REPLACING = (
    r"An algorithm is $\gamma$-stable if replacing one point moves its loss by at most $\gamma$. "
)
REMOVING = REPLACING.replace("replacing", "removing")


@pytest.mark.parametrize(
    ("convention", "constant", "verdict"),
    [
        ("", r"\frac{2K^2}{c m}", "proved"),
        (REPLACING, r"\frac{K^2}{c m}", "refuted"),
        (REMOVING, r"\frac{K^2}{c m}", "proved"),
        ("", r"\frac{K^2}{c m}", "skipped"),
        ("", r"\frac{K^2}{2 c m}", "refuted"),
    ],
)
def test_the_stability_of_a_minimiser(last, convention, constant, verdict):
    assert last(convention + PENALTY % constant).verdict == verdict


def test_a_missing_limit_on_the_step_is_named(last):
    result = last(DESCENT)
    assert result.verdict == "unsupported"
    assert result.repairs == ("a hypothesis is missing; it is proved where: eta(t) <= 2/b",)


def test_signs_and_a_supremum_over_a_ball(last):
    text = r"""Fix $a_1, \dots, a_n \in \mathbb{R}^d$ and $r > 0$.
    Let $\epsilon_1, \dots, \epsilon_n$ be
    independent signs, and put $s = \sum_{i=1}^n \epsilon_i a_i$. Then
    \[ \mathbb{E}[\sup_{\|u\| \le r} \langle u, s\rangle] \le r\sqrt{\mathbb{E}[\|s\|^2]}. \]"""
    assert last(text).verdict == "proved"


def test_a_membership_among_the_links_loses_nothing(check):
    results = check(r"Let $C$ be a convex set. Then $\|u\| \le \|u\| + 1$, and $u = v \in C$.")
    assert results[0].verdict == "proved"


def test_a_line_that_is_repeated_rests_on_its_first_statement_alone(check):
    results = check("So $\\|u - v\\| \\le r$ there.\n\n" * 3)
    assert results[-1].reason == "it follows from line 1, which was not proved"
