"""Obligations are shown in the author's symbols, and mean what was checked."""

import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import checker
from checker.output.reports.obligations import presented
from checker.results import Obligation
from checker.syntax import Vocabulary, read_statement
from checker.trusted.evaluation import Evaluator
from checker.trusted.terms import REAL, Function, apply, call, equal, number, show, variable

TEXTBOOK = Path(__file__).parents[1] / "cases" / "textbook.proof"
x, y, c = map(variable, "xyc")


def shown(text, definitions=()):
    goal = read_statement(text, Vocabulary())
    found = presented([Obligation("z3", (), goal)], definitions)
    return [([show(p) for p in one.premises], show(one.goal)) for one in found]


def test_the_leftovers_of_a_search_are_gone():
    text = "true and M > 0 and 0 < M implies -1*x + 1/n*y < M + (1 - 1)"
    assert shown(text) == [(["M > 0"], "y/n - x < M")]


@pytest.mark.parametrize("text", ["x = x", "x > 0 implies 0 < x", "-1*x + y = y - x"])
def test_what_says_nothing_is_left_out(text):
    assert shown(text) == []


def test_definitions_are_folded_only_where_they_fit():
    f = Function("f", (REAL,), REAL)
    definitions = [equal(call(f, x), x * x + 2), equal(c, call(f, y) / 3)]
    assert shown("(y*y + 2)/3 < u*u + 2 + (u*y + 2)", definitions) == [([], "c < f(u) + (u*y + 2)")]


def test_tidying_keeps_the_value():
    rng = random.Random(0)

    def term(depth):
        if not depth:
            return rng.choice([x, y, *map(number, (0, 1, -1, 2, Fraction(-1, 2)))])
        op = rng.choice(["add", "sub", "mul", "neg", "inverse"])
        if op == "inverse":
            return 1 / rng.choice([x, y])
        return apply(op, *(term(rng.randrange(depth)) for _ in range(1 if op == "neg" else 2)))

    at = Evaluator({x: Fraction(3, 7), y: Fraction(-11, 5)}, 64)
    for _ in range(1000):
        before = term(5)
        (after,) = presented([Obligation("z3", (), before < c)], ())
        assert at.value(after.goal.args[0]) == at.value(before), show(before)


def test_the_textbook_certificate_has_no_machine_made_names(tmp_path):
    checker.check(TEXTBOOK, certificate=tmp_path / "proof.md")
    text = (tmp_path / "proof.md").read_text(encoding="utf-8")
    assert "shows `abs(gap(S) - gap(S[i := z])) <= c`" in text
    assert not re.search(r"\bpart\b'|\bhole\b|\bx0\b|true and|1 - 1\b|-1\*", text)
