"""A paper's own proof is checked line by line, in the notation that the paper defines."""

import json

import pytest

import checker

SETTING = r"""
Draw $T=(\xi_1,\dots,\xi_k)$ i.i.d. from $\nu$. The cost $c(\xi, g)$ takes values in $[0,K]$.
Put $J(g)=\mathbb E_{\xi\sim\nu}\,c(\xi,g)$ and $J_T(g)=\frac1k\sum_{j=1}^k c(\xi_j,g)$.
Let $T^{i}=(\xi_1,\dots,\xi_{i-1},\xi',\xi_{i+1},\dots,\xi_k)$, and $W(T)=J(g_T)-J_T(g_T)$.
Suppose that $|c(\xi,g_T)-c(\xi,g_{T^i})|\le s$ for all $T$, $i$, $\xi$ and $\xi'$.
"""
IN_FRENCH = r"""
On tire un échantillon $T=(\xi_1,\dots,\xi_k)$, et le coût vérifie $0\le c(\xi,g)\le K$.
On pose $J(g)=\mathbb E_{\xi}\,c(\xi,g)$ et $J_T(g)=\frac1k\sum_{j=1}^k c(\xi_j,g)$.
On note $T^{i}=(\xi_1,\dots,\xi_{i-1},\xi',\xi_{i+1},\dots,\xi_k)$, $W(T)=J(g_T)-J_T(g_T)$.
L'algorithme est stable : $|c(\xi,g_T)-c(\xi,g_{T^i})|\le s$.
"""
SWAP = r"\mathbb E\,c(\xi_i,g_T) = \mathbb E\,c(\xi',g_{T^i})"
CHANGE = r"|W(T)-W(T^i)| \le 2s + K/k"
TAIL = r"\Pr[W(T) \ge \mathbb E W(T) + t] \le e^{-2kt^2/(2ks+K)^2}"


def proof(*lines, setting=SETTING):
    body = "\n".join(rf"Then \[ {line}. \]" for line in lines)
    return rf"{setting}\begin{{proof}}{body}\end{{proof}}"


@pytest.mark.parametrize("line", [SWAP, CHANGE, TAIL])
def test_the_steps_are_proved_in_any_notation(last, line):
    assert last(proof(line)).proved


def test_another_language_costs_no_proof(last):
    assert last(proof(CHANGE, setting=IN_FRENCH)).proved


@pytest.mark.parametrize(
    "line", [SWAP.replace("g_{T^i}", "g_T"), TAIL.replace("-2kt", "-4kt")], ids=["swap", "tail"]
)
def test_a_false_step_is_refuted_by_a_small_instance(last, line):
    result = last(proof(line))
    assert result.refuted
    assert {"k", "c", "g"} <= set(result.witness)


def test_a_false_line_has_a_repair_and_what_rests_on_it_is_conditional(check):
    false = CHANGE.replace("2s", "s")
    broken, later = check(proof(false, r"W(T)-W(T^i) \le s + K/k"))[-2:]
    assert broken.refuted
    assert broken.repairs == ("it holds if its right side is: 2*s + K/k",)
    assert (later.verdict, later.exit_code) == ("conditional", 0)
    assert f"line {broken.line}" in later.reason


def test_a_hypothesis_that_was_not_understood_stops_the_alarm(last):
    false = CHANGE.replace("2s", "s")
    result = last(proof(false, setting=SETTING + "Assume that the cost is convex. "))
    assert result.verdict == "skipped"
    assert "convex" in result.reason


def test_proofs_and_instances_replay(tmp_path):
    paper, certificate = tmp_path / "paper.tex", tmp_path / "paper.json"
    paper.write_text(proof(SWAP, SWAP.replace("g_{T^i}", "g_T")))
    checker.check(paper, certificate=certificate, timeout=60)
    assert len(json.loads(certificate.read_text())["results"]) == 2
    assert [r.verdict for r in checker.replay(certificate)] == ["proved", "refuted"]


@pytest.mark.parametrize("words", ["is clipped at $10$", "is truncated", "is sub-Gaussian"])
def test_no_default_range_where_the_text_says_something_else(last, words):
    bound = r"R(A_S) \le \hat R(A_S) + \beta + (2n\beta+1)\sqrt{\log(1/\delta)/(2n)}"
    text = rf"Let $A$ be $\beta$-stable, where the loss {words}. "
    text += rf"With probability $1-\delta$, ${bound}$."
    assert last(text).verdict == "skipped"


def test_a_matrix_in_one_section_does_not_hide_a_number_in_another(last):
    text = r"\section{A} Let $M \in \mathbb R^{d \times d}$. \section{B} For $M > 0$, $M \le 2M$."
    assert last(text).proved


def test_what_is_assumed_of_one_rule_is_not_assumed_of_all(last):
    assumption = r"\begin{assumption} $2J(g^*) = 0$. \end{assumption}"
    assert not last(proof(r"\mathbb E\,J(g_T) \le 0", setting=SETTING + assumption)).proved


SIGNS = r"""
Let $\mathcal G$ be a class of functions with values in $[0,1]$. Draw $S=(z_1,\dots,z_m)$ and
$S'=(z_1',\dots,z_m')$ i.i.d., and let $\tau_1,\dots,\tau_m$ be independent uniform signs.
"""
LARGEST = r"\sup_{g\in\mathcal G}\frac1m\sum_{j=1}^m"
MEANS = r"Let $Y_1,\dots,Y_m$ be i.i.d. random variables in $[0,1]$. Put $a = \mathbb E[Y_1]$. "


@pytest.mark.parametrize(
    ("setting", "line"),
    [
        (
            SIGNS,
            rf"\mathbb E_{{S,S'}}[{LARGEST}(g(z_j')-g(z_j))] "
            rf"= \mathbb E_{{S,S',\tau}}[{LARGEST}\tau_j(g(z_j')-g(z_j))]",
        ),
        (MEANS, r"\mathbb E[(\sum_{j=1}^m (Y_j - a))^2] = m\,\mathrm{Var}(Y_1)"),
        (SETTING, r"\Pr[W(T) \ge \mathbb E W(T) + t] \le e^{-2t^2/\sum_{j=1}^k (2s+K/k)^2}"),
    ],
    ids=["signs", "variance", "squares"],
)
def test_steps_that_rest_on_independence(last, setting, line):
    assert last(proof(line, setting=setting)).proved
