"""Wording that a careless reader would turn into a false proof or a false alarm."""

import pytest

ROOT = r"\sqrt{\frac{\log(1/\delta)}{2n}}"
DIFFERENCE = r"\ell(A_S,z) - \ell(A_{S'},z)"
REPLACE = rf"$A$ is $\beta$-stable if $|{DIFFERENCE}| \le \beta$ when $S, S'$ differ in a point. "
UNIT = "The loss lies in $[0,1]$. "
GAP = r"R(A_S) - \hat R(A_S)"
LIKELY = r"with probability at least $1-\delta$, "
ALLOWANCE = rf"\beta + (2n\beta + 1){ROOT}"
MAIN = rf"\[ {GAP} \le {ALLOWANCE}. \]"
MAIN_M = MAIN.replace("+ 1)", "+ M)")
TOO_GOOD = rf"${GAP} \le \beta$"
SEEDED = rf"$A$ is $\beta$-uniformly stable if $\sup_z \mathbb E_A[{DIFFERENCE}] \le \beta$. "
OF_SAMPLE_I = r"$A$ is $\beta$-stable if $|\ell(A_S,z) - \ell(A_{S^i},z)| \le \beta$"


def theorem(premise="", bound=LIKELY + MAIN):
    return rf"\begin{{theorem}} Let $A$ be $\beta$-stable. {premise} Then {bound} \end{{theorem}}"


def decided(results):
    return [r.verdict for r in results if r.verdict != "skipped"]


def cases(*texts):
    return pytest.mark.parametrize("text", texts, ids=[str(k) for k in range(len(texts))])


@cases(
    REPLACE + r"If $A$ is $\beta$-stable (we omit the proof), then " + LIKELY + MAIN,
    REPLACE + r"This removes a factor for $\beta$-stable rules: " + LIKELY + MAIN,
    OF_SAMPLE_I + ", where $S^i$ comes from removing $z_i$ and adding a new point. " + theorem(),
    REPLACE + r"The loss is bounded by $M = 1$. " + theorem(),
    REPLACE + r"By stability, if $S'$ is near, $|R(A_S) - R(A_{S'})| \le \beta$. " + theorem(),
    SEEDED + theorem(bound=rf"$|\mathbb E_{{S,A}}[{GAP}]| \le \beta$."),
    REPLACE + theorem(bound=LIKELY + MAIN.replace(r"\hat R(A_S)", r"\hat R(A_S, S)")),
    REPLACE
    + r"Let $E(h)$ be the generalization error and $E_n(h)$ the training error. "
    + theorem(bound=LIKELY + MAIN.replace(GAP, "E(A_S) - E_n(A_S)")),
    REPLACE
    + r"Put $\Delta = \mathbb E_{z \sim P}[\ell(A_S,z)] - \frac1n \sum_{i=1}^n \ell(A_S,z_i)$. "
    + theorem(bound=r"$\mathbb E[\Delta] \le \beta$."),
)
def test_proved(check, text):
    assert decided(check(text)) == ["proved"]


@cases(
    "Let $S^i$ be $S$ with one point removed.\n\nMore words.\n\n" + OF_SAMPLE_I + "." + theorem(),
    r"Call $A$ $\beta$-stable. This means that deleting a point matters little. " + theorem(),
    r"$A$ is $\beta$-stable if, with a point left out, the losses differ by at most $\beta$. "
    + theorem(),
    r"For a $\beta$-stable rule the change in the loss is at most $\beta$. So " + LIKELY + TOO_GOOD,
    REPLACE + theorem("Here the training loss is at most $0.1$.").replace("+ 1)", "+ 0.1)"),
    REPLACE + "The loss never exceeds $10$. " + theorem(),
    REPLACE + "The loss is upper-bounded by a constant $C$. " + theorem(),
    REPLACE + r"Let $f(w;z) \in [0,B]$ be the loss. " + theorem(),
    REPLACE + r"Let $M = \sup_{h,z} |\ell(h,z)|$. " + theorem(bound=LIKELY + MAIN_M),
    REPLACE + "The magnitude of the loss is at most $M$. " + theorem(bound=LIKELY + MAIN_M),
    REPLACE + theorem("Suppose $S$ has $n$ independent samples.", LIKELY + TOO_GOOD),
    REPLACE + theorem(r"Take any fixed $\delta \in (0,1)$.", LIKELY + TOO_GOOD),
)
def test_refuted(check, text):
    assert decided(check(UNIT + text)) == ["refuted"]


@cases(
    SEEDED + theorem(),
    SEEDED + theorem(bound=rf"$\mathbb E[({GAP})^2] \le 16\beta^2 + 2/n$."),
    r"$A$ is $\beta$-uniformly stable if $\|A(S) - A(S')\| \le \beta$. " + theorem(),
    r"$A$ is $\beta$-stable if $|A_S(x) - A_{S'}(x)| \le \beta$. " + theorem(),
    rf"$A$ is $\beta$-stable if $\mathbb E[{DIFFERENCE}] \le \beta$. " + theorem(),
    REPLACE.replace(" if ", r" if with probability $1-\eta$, ") + theorem(),
    REPLACE + theorem().replace(r"be $\beta$", r"be $(\beta, \eta)$"),
    r"We call $A$ $\beta$-stable. Take $S$ without its last point, and compare. " + theorem(),
    REPLACE + r"Let $\hat R(h)$ denote the cross-validation estimate. " + theorem(),
    REPLACE + r"Let $\hat R(h) = \sum_{i=1}^n \ell(h,z_i)$. " + theorem(),
    REPLACE + r"Let $\hat R(h) = \frac1n \sum_i \ell(h,z_i) + \lambda. $ " + theorem(),
    REPLACE + theorem("The sample comes from a Markov chain."),
    REPLACE + theorem("The loss is sub-Gaussian."),
    REPLACE + "The loss is $M$-Lipschitz. " + theorem(bound=LIKELY + MAIN_M),
    REPLACE + theorem().replace("be $", "be any rule, not necessarily $"),
    REPLACE + theorem(bound=LIKELY + r"simultaneously for all $n$, " + MAIN),
    REPLACE + theorem(bound=LIKELY + "every hypothesis obeys " + MAIN.replace("A_S", "h")),
    REPLACE + theorem(bound="almost surely " + MAIN),
)
def test_no_proof_of_something_else(check, text):
    assert decided(check(text)) == []


@cases(
    theorem("The error is measured on a held-out set.", LIKELY + rf"${GAP} \le {ROOT}$."),
    theorem("Suppose that $A$ ignores its input.", LIKELY + rf"${GAP} \le {ROOT}$."),
    theorem("Suppose that $A$ outputs one function.", LIKELY + rf"${GAP} \le {ROOT}$."),
    theorem(r"Suppose $\hat R(A_S) = 0$.", LIKELY + TOO_GOOD),
    theorem("Let it be ridge regression.", rf"$\mathbb E[{GAP}] \le \beta/2$."),
    "Our goal is to show that " + LIKELY + TOO_GOOD,
    "Can one say that " + LIKELY + TOO_GOOD + "?",
    "Here $R$ is the radius. " + theorem(bound=LIKELY + r"$R - \hat R \le \beta$."),
    r"\begin{lemma} For every $x > 0$ near zero, $e^x \le 1 + 2x$. \end{lemma}",
    r"\begin{lemma} For all $t > 0$ less than one, $t^2 \le t$. \end{lemma}",
    r"\begin{lemma} For any probability $p > 0$, we have $p^2 \le p$. \end{lemma}",
    r"\begin{lemma} For all $x > 0$, \[ x^2 \le x \text{ or } x > 1. \] \end{lemma}",
    r"Let $n$ be the sample size. If $n \ge 4$ we are done. Otherwise, $n^2 \le 3n$.",
)
def test_no_alarm(check, text):
    assert decided(check(REPLACE + UNIT + text)) == []


@cases(
    UNIT + theorem(r"Let $\log$ be to base 10."),
    UNIT + theorem("Let $S$ have $2n$ points."),
    UNIT + theorem(bound=LIKELY + "the first bound holds, and always " + MAIN),
    theorem("Let the gradient of the loss be bounded by $M$.", LIKELY + MAIN_M),
    theorem(r"Let $\mathbb E[\ell(h,z)] \le M$.", LIKELY + MAIN_M),
)
def test_a_true_formula_in_another_setting_is_not_proved(check, text):
    assert decided(check(REPLACE + text)) == []


@pytest.mark.parametrize(("numerator", "verdict"), [("1", "refuted"), ("2", "proved")])
def test_the_two_ends_of_a_chain_share_one_chance_of_failure(check, numerator, verdict):
    allowance = ALLOWANCE.replace(r"1/\delta", rf"{numerator}/\delta")
    chain = rf"\[ -({allowance}) \le {GAP} \le {allowance}. \]"
    assert decided(check(REPLACE + UNIT + theorem(bound=LIKELY + chain))) == [verdict] * 2
