"""The habits of lecture notes: standard arguments, written loosely."""

import pytest

ALARMS = {"refuted", "unsupported"}


def verdicts(results):
    return [result.verdict for result in results if result._asserted]


YOUNG = r"""\begin{theorem} Let $g$ be a $\mu$-strongly convex and $b$-smooth potential on a torus.
Then all is well. \end{theorem}
\begin{proof} We have
\[ 2 b r \|p - q\|_Q \le \frac{%s}{\mu} + \frac{\mu}{4}\|p - q\|_Q^2. \] \end{proof}"""


@pytest.mark.parametrize(
    ("term", "verdict"),
    [("4 b^2 r^2", "proved"), ("2 b^2 r^2", "unsupported"), ("4 b r^2", "unsupported")],
)
def test_a_step_by_youngs_inequality_needs_nothing_of_its_norm(last, term, verdict):
    assert last(YOUNG % term).verdict == verdict


def test_a_step_that_a_small_rate_would_rescue_is_no_alarm(last):
    text = r"""\begin{proof} The rate $\eta$ is tuned as usual. We have
    \[ 2\eta \|p\|_Q \le \eta + \|p\|_Q^2. \] \end{proof}"""
    assert last(text).verdict == "skipped"


CHAIN = r"""Assume that $D$ is a tame process. Then
\begin{align} \mathbb{E}\|D\|
&\le \tfrac1n (\mathbb{E}\|C\| + c) + (1 %s \tfrac1n) \mathbb{E}\|C\| \\
&\le \mathbb{E}\|C\| + \tfrac cn \end{align}
This ends it."""


@pytest.mark.parametrize(("sign", "verdict"), [("-", "proved"), ("+", "unsupported")])
def test_a_link_that_can_never_hold_is_reported_whatever_was_not_understood(last, sign, verdict):
    assert last(CHAIN % sign).verdict == verdict


def test_an_unknown_quantity_may_be_negative(last):
    text = r"""\begin{proof} So \[ Q \le \Gamma(u) + 2\langle g, d\rangle_A
    \le \Gamma(u) + \langle g, d\rangle_A. \] \end{proof}"""
    assert last(text).verdict not in ALARMS


SOLVED = r"""\begin{proof} Solving $2e^{-2nt^2} = \delta w(h)$ gives
$t(h) = \sqrt{\frac{\log(1/w(h)) + \log(2/\delta)}{%s}}$. \end{proof}"""


@pytest.mark.parametrize(("divisor", "verdict"), [("2n", "proved"), ("n", "unsupported")])
def test_the_answer_of_an_equation_that_is_solved(last, divisor, verdict):
    assert last(SOLVED % divisor).verdict == verdict


def test_what_we_can_write_is_asserted_and_not_supposed(check):
    text = r"""For any $u, v \in \mathbb{R}^d$ we can write \[ \|u + v\| \le \|u\| - \|v\|. \]
    Hence \[ 2\|u + v\| \le 2\|u\| - 2\|v\|. \]"""
    assert "proved" not in verdicts(check(text))


STABLE = r"""Let $S = (z_1, \dots, z_n)$ be i.i.d., let the loss lie in $[0, 1]$, and let $A$ be
$\beta$-uniformly stable. Put $\Phi(S) = R(A(S)) - \hat R_S(A(S))$.
\begin{proof} So $\Phi(S)$ has bounded differences $c_i = %s$. \end{proof}"""


@pytest.mark.parametrize(
    ("constant", "verdict"), [(r"2\beta + 1/n", "proved"), (r"\beta + 1/n", "refuted")]
)
def test_the_constants_of_bounded_differences_are_a_claim(last, constant, verdict):
    assert last(STABLE % constant).verdict == verdict


ERRORS = r"""Let $S = ((x_1, y_1), \dots, (x_m, y_m))$ be drawn i.i.d. from $D$. Define
$R(h) = \Pr_{(x, y) \sim D}[h(x) \ne y]$ and $\hat R(h) = \frac1m \sum_{i=1}^m 1[h(x_i) \ne y_i]$.
\begin{lemma} Fix $h$ and $t > 0$.
Then \[ \Pr[R(h) - \hat R(h) \ge t] \le e^{-%s m t^2}. \] \end{lemma}"""


@pytest.mark.parametrize(("factor", "is_proved"), [("2", True), ("4", False)])
def test_the_zero_one_loss_as_an_event(last, factor, is_proved):
    assert last(ERRORS % factor).proved == is_proved


def test_two_risks_of_different_losses_are_not_a_gap(last):
    text = r"""Let $S = (z_1, \dots, z_n)$ be i.i.d. The loss takes values in $[0, 1]$. Let
    $R(h) = \mathbb{E}_z[\ell(h, z)]$ and $\hat R(h) = \frac1n \sum_{i=1}^n \phi(h, z_i)$.
    For a fixed $h$, with probability at least $1 - \delta$,
    \[ R(h) \le \hat R(h) + \sqrt{\frac{\log(1/\delta)}{2n}}. \]"""
    assert not last(text).proved


def test_a_class_of_functions_and_their_empirical_means(last):
    text = r"""Let $F$ be a family of functions mapping from $Z$ to $[0, 1]$, and let
    $S = (z_1, \dots, z_n)$. Define $\Psi(S) = \sup_{f \in F} (E[f] - \hat E_S[f])$.
    \begin{proof} With probability at least $1 - \delta$,
    \[ \Psi(S) \le E_S[\Psi(S)] + \sqrt{\frac{\log(1/\delta)}{2n}}. \] \end{proof}"""
    assert last(text).proved


RIDGE = r"""\begin{theorem}(\textbf{Smooth or not}) Under the assumption that %s, the rule
is $\gamma$-uniformly stable where \[ \gamma = \frac{%s K^2}{a n}. \] \end{theorem}
\begin{proof} The objective is $J_S(w) = \hat R_S(w) + \frac a2 \|w\|^2$, with the loss $q(w, z_i)$.
Because \[ J_{S_{i, z'}}(B(S_{i, z'})) = \min_w J_{S_{i, z'}}(w), \] we get
\[ \|B(S) - B(S_{i, z'})\| \le \frac{2K}{a n}. \] \end{proof}"""
PLAIN = r"$\hat R_S(w)$ is convex and $q(\cdot, z)$ as a function of $w$ is K-Lipschitz"


def test_the_algorithm_of_a_theorem_may_be_named_only_in_its_proof(check):
    results = [r for r in check(RIDGE % (PLAIN, 2)) if r.line == 2]
    assert verdicts(results) == ["proved"]


@pytest.mark.parametrize(
    "hypothesis",
    [
        PLAIN.replace("is convex", "is weakly convex"),
        PLAIN.replace("is K-", "is locally K-"),
        r"the loss is K-Lipschitz, with a convex regularizer",
    ],
)
def test_no_constant_is_proved_from_a_property_that_the_loss_may_lack(check, hypothesis):
    assert "proved" not in verdicts(r for r in check(RIDGE % (hypothesis, 2)) if r.line == 2)


def test_a_proof_cannot_add_a_hypothesis(last):
    text = r"""\begin{proof} Since $f$ is $K$-Lipschitz, for any $u, v \in \mathbb{R}^d$,
    \[ f(u) - f(v) \le K\|u - v\|. \] \end{proof}"""
    assert not last(text).proved


def test_nothing_is_proved_from_a_formula_that_contradicts_the_words(last):
    text = r"""\begin{assumption} $f$ is $m$-strongly convex: for all $u, v \in \mathbb{R}^d$,
    \[ \langle \nabla f(u), u - v\rangle + \frac m2 \|u - v\|^2 \le f(u) - f(v). \] \end{assumption}
    For any $x, y \in \mathbb{R}^d$ we have \[ \|x - y\|^2 + f(x) \le f(y). \]"""
    assert not last(text).proved


def test_a_step_may_hold_whatever_its_losses_are(last):
    text = r"""Let $S = (z_1, \dots, z_n)$, and let the step size $c$ be given. \begin{proof} So
    \[ c(\sqrt{\ell(A(S), z_1)} + \sqrt{\ell(A(S), z)})^2
    \le 2c(\ell(A(S), z_1) + \ell(A(S), z)). \]
    \end{proof}"""
    assert last(text).proved


def test_bars_of_the_wrong_hand_still_pair(last):
    text = r"For all $a, b \in \mathbb{R}$, \[ \biggr|a + b\biggl| \le \bigl|a\bigr| + |b|. \]"
    assert last(text).proved


@pytest.mark.parametrize("one", [r"\mathbf{1}[%s]", r"\mathbb{1}\{%s\}", r"\mathds{1}_{%s}"])
def test_a_bold_one_is_an_indicator(last, one):
    assert last(ERRORS.replace(r"1[h(x_i) \ne y_i]", one % r"h(x_i) \ne y_i") % 2).proved


def test_no_counterexample_gives_a_zero_one_loss_a_value_between(last):
    text = r"""Let $S = (z_1, \dots, z_n)$ be i.i.d., and let $\ell$ be the zero-one loss.
    \begin{proof} For a fixed $h$, \[ \ell(h, z_1) \le \ell(h, z_1)^2. \] \end{proof}"""
    assert last(text).verdict not in ALARMS


NEIGHBOURS = r"""Let $S = (z_1, \dots, z_n)$ be i.i.d. and $0 \le \ell \le 1$. \begin{proof}
Let $S$ and $S'$ be samples that differ %s. For a fixed $h$,
\[ \hat R_S(h) - \hat R_{S'}(h) = \frac{\ell(h, z_%s) - \ell(h, z'_%s)}{n}. \] \end{proof}"""


@pytest.mark.parametrize(
    ("where", "place"),
    [("in one point, $z_n$ in $S$ and $z'_n$ in $S'$", "n"), ("only in the first point", "1")],
)
def test_two_samples_differ_where_the_text_says(last, where, place):
    assert last(NEIGHBOURS % (where, place, place)).proved


def test_a_neighbour_may_later_be_named_a_ghost_sample(last):
    text = r"""Let $S = (z_1, \dots, z_n)$ be i.i.d. and $0 \le \ell \le 1$. \begin{proof}
    Let $S$ and $S'$ differ in one point. Now let $S' = (z'_1, \dots, z'_n)$ be a ghost sample.
    For a fixed $h$, \[ \hat R_S(h) - \hat R_{S'}(h) \le \frac1n. \] \end{proof}"""
    assert not last(text).proved


def test_a_sum_may_begin_with_a_minus_sign(last):
    text = r"For every integer $n \ge 1$, \[ \sum_{i=1}^n -i = -\frac{n(n+1)}{2}. \]"
    assert last(text).proved


DESCENT = r"""We wish to minimise a convex function $f: \mathbb{R}^d \to \mathbb{R}$. Repeat
\[ x_{k+1} = x_k - \eta g_k, \qquad g_k \in \partial f(x_k). \]
Suppose $\|g_k\| \le G$ for all $k$ and $\|x_1 - u\| \le D$.
\begin{proof} We follow the distance, not the value: \[ %s \] \end{proof}"""


@pytest.mark.parametrize(
    "line",
    [
        r"\|x_{k+1} - u\|^2 \le \|x_k - u\|^2 - 2\eta (f(x_k) - f(u)) + \eta^2 G^2",
        r"\|x_1 - u\|^2 \le D^2",
    ],
)
def test_an_update_rule_may_come_before_any_norm(last, line):
    assert last(DESCENT % line).proved
