"""The notations of well-known texts. In each, a line is proved and its twin with a slip is not."""

import pytest

HOEFFDING = r"""\begin{lemma} Fix $h$ and $t > 0$. Then
\[ \Pr[%s \ge t] \le e^{-SLIP n t^2}. \] \end{lemma}"""
UNIT = r"The loss takes values in $[0, 1]$. "
LISTED = r"Let $S = (z_1, \dots, z_n)$ be i.i.d. from $P$. "
RISKS = r"Put $R(h) = \mathbb{E}_z[\ell(h, z)]$ and $\hat R(h) = \frac1n \sum_i \ell(h, z_i)$. "
TAIL = HOEFFDING % r"R(h) - \hat R(h)"
STABLE = r"Let $A$ be $\beta$-uniformly stable. "
MOVE = r"""\begin{proof} So
\[ |\ell(A(%s), z) - \ell(A(%s), z)| \le \frac{2\beta}{SLIP}. \] \end{proof}"""

TEXTS = {
    "family": r"Let $S = \{z_i\}_{i=1}^n$ be i.i.d. " + UNIT + RISKS + TAIL,
    "family over a range": r"Let $S = (z_i)_{1 \le i \le n}$ be i.i.d. " + UNIT + RISKS + TAIL,
    "points with parts": r"Let $S = \{z_1 = (x_1, y_1), \dots, z_n = (x_n, y_n)\}$ be i.i.d. "
    + (UNIT + RISKS + TAIL),
    "raised indices": r"Let $S = \{(x^{(i)}, y^{(i)})\}_{i \in [n]}$ be i.i.d. "
    + (UNIT + RISKS.replace("z_i", "(x^{(i)}, y^{(i)})") + TAIL),
    "integral": LISTED + UNIT
    + RISKS.replace(r"\mathbb{E}_z[\ell(h, z)]", r"\int_Z \ell(h, z) dP(z)") + TAIL,
    "inverse of the size": LISTED + UNIT + RISKS.replace(r"\frac1n", "n^{-1}") + TAIL,
    "point below the loss": LISTED + UNIT
    + RISKS.replace(r"\ell(h, z)", "Q_z(h)").replace(r"\ell(h, z_i)", "Q_{z_i}(h)") + TAIL,
    "measure as operator": r"""Let $X_1, \dots, X_n$ be i.i.d., and let $F$ be a class of functions
    with values in $[0, 1]$. Write $Pf = \mathbb{E} f(X)$ and $P_n f = \frac1n \sum_{i=1}^n f(X_i)$.
    \begin{proof} For $t > 0$ and a fixed $f \in F$,
    \[ \Pr[(P - P_n) f \ge t] \le e^{-SLIP n t^2}. \] \end{proof}""",
    "listed class": LISTED + UNIT + RISKS + r"""Let $H = \{h_1, \dots, h_k\}$. \begin{proof}
    For $t > 0$, \[ \sum_{j=1}^k \Pr[R(h_j) - \hat R(h_j) \ge t] \le k e^{-SLIP n t^2}. \]
    \end{proof}""",
    "size below the sample": r"""Let $D_n = (z_1, \dots, z_n)$, and let $D_n^{(i)}$ be $D_n$ with
    $z_i$ replaced by $z_i'$. """ + STABLE + MOVE % ("D_n", "D_n^{(i)}"),
    "size above the sample": r"""Let $Z^n = (Z_1, \dots, Z_n)$, and let $Z^n_{(i)}$ have $Z_i$
    replaced by $Z_i'$. """ + STABLE + MOVE % ("Z^n", "Z^n_{(i)}"),
    "arrow": LISTED + STABLE + MOVE % ("S", r"S^{i \leftarrow z'}"),
    "uniform norm": LISTED + r"""\begin{definition} $A$ is $\beta$-stable if for all $S$ and $i$,
    $\|\ell(A(S), .) - \ell(A(S^{i, z'}), .)\|_\infty \le \beta$. \end{definition}"""
    + MOVE % ("S", "S^{i, z'}"),
    "symmetrization in one step": LISTED + UNIT + r"""Let $H$ be a class, let $S'$ be a ghost sample
    $z_1', \dots, z_n'$, and let $\sigma_1, \dots, \sigma_n$ be Rademacher variables. \begin{proof}
    \[ \mathbb{E} \sup_{h \in H} \sum_{i=1}^n \sigma_i (\ell(h, z_i) - \ell(h, z_i'))
    \le \frac{4}{SLIP} \mathbb{E} \sup_{h \in H} \sum_{i=1}^n \sigma_i \ell(h, z_i). \]
    \end{proof}""",
    "union of events": LISTED + UNIT + RISKS + r"""Let $F$ be a finite collection of models. For
    $t > 0$, \[ P(\bigcup_{f \in F} \{R(f) - \hat R(f) \ge t\}) \le |F| e^{-SLIP n t^2}. \]""",
    "uniform position": LISTED + RISKS + r"""\begin{proof} We have \[ \mathbb{E}_S[\hat R(A(S))]
    = \frac{2}{SLIP} \mathbb{E}_{S \sim P^n, i \sim U(n)}[\ell(A(S), z_i)]. \] \end{proof}""",
    "law of the signs": LISTED + UNIT + r"""Let $H$ be a class, and $\sigma_i \sim U\{\pm 1\}$.
    \begin{proof} \[ \mathbb{E}_\sigma \sup_{h \in H} \sum_{i=1}^n \sigma_i \ell(h, z_i)
    \le \frac{2n}{SLIP}. \] \end{proof}""",
    "exponential before a bracket": r"For $x \ge 0$, \[ e^{-x}(1 + x) \le \frac{2}{SLIP}. \]",
    "Chebyshev": LISTED + UNIT + RISKS + r"""\begin{proof} Fix $h$ and $t > 0$. Then
    \[ \Pr[|\hat R(h) - R(h)| \ge t] \le \frac{2 \mathrm{Var}(\ell(h, z))}{SLIP n t^2}. \]
    \end{proof}""",
    "variance": LISTED + UNIT + r"Fix $h$. \[ 2\mathrm{Var}(\ell(h, z)) \le \frac{1}{SLIP}. \]",
    "named gradient": r"""Let $f$ be convex, and write $\nabla_t = \nabla f(x_t)$. \begin{proof}
    For $u \in \mathbb{R}^d$, \[ f(x_t) - f(u) \le \frac{2}{SLIP} \nabla_t^\top (x_t - u). \]
    \end{proof}""",
}  # fmt: skip


@pytest.mark.parametrize("name", TEXTS)
def test_the_line_is_proved_and_its_slip_is_not(last, name):
    assert last(TEXTS[name].replace("SLIP", "2")).proved
    assert not last(TEXTS[name].replace("SLIP", "8")).proved


@pytest.mark.parametrize(
    "risk", [r"\int_B \ell(h, z) dP(z)", r"\int_0^1 \ell(h, z) dP(z)", r"\int \ell(h, z) dQ(z)"]
)
def test_an_integral_over_a_part_or_another_measure_is_no_risk(last, risk):
    text = LISTED + UNIT + RISKS.replace(r"\mathbb{E}_z[\ell(h, z)]", risk) + TAIL
    assert not last(text.replace("SLIP", "2")).proved


def test_a_sample_with_an_unread_script_is_no_rule(last):
    text = LISTED + UNIT + STABLE + r"\[ \ell(S^{\flat}, z) - \ell(S, z) \le \beta. \]"
    assert last(text).verdict == "skipped"


def test_the_index_of_a_quantifier_is_not_bounded_with_the_formula(last):
    text = r"Suppose $\forall i,\ |x| \le c$. Then \[ i \le c. \]"
    assert not last(text).proved
