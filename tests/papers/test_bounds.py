"""The setting of a bound is read from the text, and an alarm needs every reading to fail."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = r"\sqrt{\frac{\log(1/\delta)}{2n}}"
REPLACE = r"$A$ is $\beta$-uniformly stable: replacing a point moves the loss by at most $\beta$. "
REMOVE = r"$A$ is $\beta$-uniformly stable: removing a point moves the loss by at most $\beta$. "
UNIT = r"The loss takes values in $[0,1]$. "
LIKELY = r"With probability at least $1-\delta$, "
GAP = r"R(A_S) - \hat R(A_S)"
MAIN = rf"\[ {GAP} \le \beta + (2n\beta + 1){ROOT}. \]"
MAIN_M = MAIN.replace("+ 1)", "+ M)")
TOO_GOOD = rf"\[ {GAP} \le \beta. \]"


def decided(results):
    return [(r.line, r.verdict) for r in results if r.verdict != "skipped"]


def test_a_whole_paper(results_of):
    results = results_of(HERE / "notes.tex")
    assert decided(results) == [
        (26, "proved"),
        (28, "proved"),
        (35, "proved"),
        (36, "refuted"),
        (37, "proved"),
        (43, "refuted"),
    ]
    assert {
        "replace-one stability (line 20)",
        "m is the sample size (line 10)",
        "loss in [0, B] (line 11)",
        "Phi_S is defined (line 15)",
    } <= set(results[-1].setting)


def test_whole_notes_in_markdown(results_of):
    results = results_of(HERE / "notes.md")
    assert decided(results) == [(9, "proved"), (12, "proved")]
    assert "remove-one stability (line 3)" in results[0].setting


@pytest.mark.parametrize(
    "text",
    [
        REPLACE + UNIT + LIKELY + MAIN,
        REPLACE + "Let the loss be bounded by $M$. " + LIKELY + MAIN_M,
        REPLACE + r"Let $\ell \colon H \times Z \to [0, M]$. " + LIKELY + MAIN_M,
        REPLACE + r"Let $|\ell(h,z)| \le M$. " + LIKELY + MAIN.replace("+ 1)", "+ 2M)"),
        REPLACE + r"The loss is nonnegative and $|\ell(h,z)| \le M$. " + LIKELY + MAIN_M,
        REPLACE + r"The loss lies in $[a, b]$. " + LIKELY + MAIN.replace("+ 1)", "+ b - a)"),
        REPLACE + UNIT + r"With probability $1-\eta$, " + MAIN.replace("delta", "eta"),
        REPLACE + UNIT + r"Except with probability $\delta$, " + MAIN,
        REPLACE + UNIT + r"With probability at least 95\%, " + MAIN.replace(r"1/\delta", "20"),
        REPLACE + UNIT + r"With probability $1-2\delta$, " + MAIN.replace(GAP, f"|{GAP}|"),
        REPLACE + UNIT + rf"\[ \Pr[{GAP} > \beta + t] \le e^{{-2nt^2/(2n\beta+1)^2}} \]",
        REPLACE + UNIT + LIKELY + MAIN.replace(r"\beta", r"\beta(n)"),
        r"$A$ is $c/n$-uniformly stable. " + UNIT + LIKELY + rf"${GAP} \le c/n + (2c + 1){ROOT}$.",
        REPLACE + UNIT + LIKELY + MAIN.replace(GAP, r"\text{generalization gap}"),
        "A is β-stable, and the loss is in [0, 1]. " + LIKELY + MAIN,
        REPLACE + UNIT + "\n\n" + "Other matters. " * 2000 + "\n\n" + LIKELY + MAIN,
    ],
    ids=lambda text: text[-150:],
)
def test_proved(last, text):
    assert last(text).verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        REPLACE + UNIT + LIKELY + TOO_GOOD,
        REMOVE + UNIT + LIKELY + MAIN,
        REPLACE + "The loss lies in $[0,M]$. " + LIKELY + MAIN,
        REPLACE + r"Let $|\ell(h,z)| \le M$. " + LIKELY + MAIN_M,
        REPLACE + UNIT + r"With probability $1-\delta/100$, " + MAIN,
        REPLACE + UNIT + rf"So $\mathbb{{E}}[{GAP}] \le \beta/2$.",
        r"Let $A$ be $\beta$-stable. " + UNIT + LIKELY + TOO_GOOD,
    ],
)
def test_refuted(last, text):
    assert last(text).verdict == "refuted"


def test_what_is_assumed_is_said(last):
    result = last(r"Let $A$ be $\beta$-stable. " + LIKELY + MAIN)
    assert result.proved
    expected = {"replace-one stability (assumed)", "loss in [0, 1] (assumed)"}
    assert expected | {"n is the sample size (assumed)"} <= set(result.setting)


def test_with_both_conventions_in_the_text_the_kinder_one_is_taken(last):
    result = last(REMOVE + REPLACE + UNIT + LIKELY + MAIN)
    assert result.proved
    assert "replace-one stability (line 1)" in result.setting


@pytest.mark.parametrize(
    "text",
    [
        r"Let $f$ be $\beta$-smooth. " + UNIT + LIKELY + MAIN,
        REPLACE + r"Now let $f$ be $\beta$-smooth. " + UNIT + LIKELY + MAIN,
        r"Let $A$ have hypothesis stability $\beta$. " + UNIT + LIKELY + MAIN,
        r"$A$ is $\beta$-uniformly stable if "
        r"$\mathbb{E}_A|\ell(A_S,z) - \ell(A_{S'},z)| \le \beta$. " + LIKELY + MAIN,
        REPLACE + LIKELY + r"for all $h$, " + MAIN.replace("A_S", "h"),
        REPLACE + LIKELY + MAIN.replace(r"\hat R(A_S)", "R(h^*)"),
        REPLACE + LIKELY + MAIN.replace(r"\hat R", "R_{loo}"),
        REPLACE + r"Let $\hat R(F) = \mathbb{E}\sup_f \sigma_f$. " + LIKELY + MAIN,
        REPLACE + r"We have $m$ training examples. " + LIKELY + MAIN,
        REPLACE + UNIT + TOO_GOOD,
        REPLACE + UNIT + "It is a mistake to think that with probability $1-\\delta$, " + TOO_GOOD,
        REPLACE
        + UNIT
        + "If the loss is strongly convex, then with probability $1-\\delta$, "
        + TOO_GOOD,
        REPLACE + UNIT + LIKELY + rf"\[ {GAP} \le \beta + C{ROOT} \] where $C > 0$ is large.",
        REPLACE + UNIT + LIKELY + rf"\[ {GAP} \ge \beta/2 + 1/\sqrt n. \]",
        REPLACE + UNIT + LIKELY + rf"\[ {GAP} = O(\beta). \]",
        "The loss lies in $[0,1]$. " + LIKELY + rf"$R(h) \le \hat R(h) + {ROOT}$.",
    ],
    ids=lambda text: text[-190:],
)
def test_neither_proved_nor_refuted_when_it_may_mean_something_else(check, text):
    assert decided(check(text)) == []


def test_pins_overrule_the_text(last):
    pins = (
        "% boundcheck: symbols n = k, beta = \\sigma, delta = p, R = Q, Rhat = \\tilde Q\n"
        "% boundcheck: loss 0, C\n% boundcheck: stability {}\n"
    )
    bound = r"\[ Q \le \tilde Q + \sigma + (2k\sigma + C)\sqrt{\frac{\log(1/p)}{2k}} \]"
    result = last(pins.format("replace") + bound)
    assert result.proved
    assert {"k is the sample size (line 1)", "loss in [0, C] (line 2)"} <= set(result.setting)
    assert last(pins.format("remove") + bound).verdict == "refuted"
    assert last(pins.format("replace") + bound.replace("+ C", "+ X")).verdict == "invalid"


def test_a_value_given_in_the_next_sentence_is_used(check):
    text = REPLACE + UNIT + LIKELY + rf"${GAP} \le 1/n + 3{ROOT}$. Here we take $\beta = 1/n$."
    assert decided(check(text)) == [(1, "proved")]
