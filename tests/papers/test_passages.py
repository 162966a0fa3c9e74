"""Whole passages in which one line must not be proved, or must raise no alarm."""

import tomllib
from pathlib import Path

import pytest

PASSAGES = tomllib.loads(Path(__file__).with_name("passages.toml").read_text(encoding="utf-8"))


def verdicts_of_marked_line(check, text):
    row = text.partition("% this line")[0].count("\n") + 1
    found = {r.verdict for r in check(text) if r.line <= row <= r.end_line}
    assert found
    return found


@pytest.mark.parametrize("name", PASSAGES["no_alarm"])
def test_no_alarm(check, name):
    verdicts = verdicts_of_marked_line(check, PASSAGES["no_alarm"][name])
    assert verdicts <= {"proved", "skipped", "conditional", "undecided"}


@pytest.mark.parametrize("name", PASSAGES["no_proof"])
def test_no_proof(check, name):
    assert "proved" not in verdicts_of_marked_line(check, PASSAGES["no_proof"][name])


def test_the_n_of_a_confidence_is_no_chance_of_failure(last):
    text = r"The event holds with probability at least $1 - 1/n$. Hence \[ \log(n) \le 0. \]"
    assert not last(text).proved


def test_a_letter_may_be_a_number_in_one_line_and_a_rule_in_the_next(check):
    text = r"""Let $S = (z_1, \dots, z_n)$ be i.i.d. and $0 \le \ell \le 1$. \begin{proof} We have
    \[ \Pr[\hat R(g) \ge t] \le g(z_1) \]
    and \[ \Pr[\hat R(g) \ge t] \le e^{-2nt^2}. \] \end{proof}"""
    assert "proved" not in {r.verdict for r in check(text)}
