"""Printing and encoding lose nothing: no two statements look alike."""

import json
import random
from fractions import Fraction

import pytest
from random_terms import SAMPLE, WORDS, Terms, read

from checker.syntax import read_terms
from checker.trusted.terms import (
    BINDERS,
    BOOL,
    INTEGER,
    REAL,
    Function,
    SortError,
    abstract_set,
    call,
    make,
    number,
    show,
    show_statement,
    subterms,
    variable,
)
from checker.trusted.terms.encoding import TermTable, decode_terms
from checker.trusted.terms.printing import outline


def random_statements(seed, count):
    terms = Terms(seed, scalar=seed % 2, analytic=True)
    return [terms.of(BOOL, 1 + k % 5) for k in range(count)]


@pytest.mark.parametrize("seed", range(4))
def test_print_then_parse(seed):
    for term in random_statements(seed, 300):
        assert read_terms(show(term), WORDS) == [term], show(term)


def test_numbers_print_exactly():
    rng = random.Random(0)
    for _ in range(500):
        scale = Fraction(rng.choice([2, 3, 5, 10])) ** rng.randint(-40, 40)
        term = number(rng.randint(-999, 999) * scale)
        for whole in (term, term ** read("x"), read("x") / term):
            assert read(show(whole)) is whole


def test_sorts_are_printed():
    assert show_statement(variable("n") > 0) == "n > 0"
    assert show_statement(variable("n", INTEGER) > 0) == "given n in Integer: n > 0"
    with pytest.raises(SortError):
        show_statement(variable("n") > variable("n", INTEGER))


@pytest.mark.parametrize(
    "name", ["pi", "π", "x²", "½", "\u0440i", "β", "x + 1", "1", "", "x\n", "true", "Bool"]
)
def test_a_name_cannot_look_like_something_else(name):
    for build in (variable, abstract_set, lambda n: call(Function(n, (REAL,), REAL), number(0))):
        with pytest.raises(SortError):
            build(name)


@pytest.mark.parametrize("name", ["size", "product"])
def test_a_function_cannot_look_like_an_operation(name):
    with pytest.raises(SortError):
        call(Function(name, (SAMPLE,), INTEGER), read("S"))


def test_a_bound_variable_keeps_its_sort():
    with pytest.raises(SortError):
        make("all", (make("bound", (), (0, INTEGER)) > 0,), REAL)


@pytest.mark.parametrize("seed", range(2))
def test_encode_then_decode(seed):
    statements, table = random_statements(seed, 300), TermTable()
    numbers = [table.add(term) for term in statements]
    decoded = decode_terms(json.loads(json.dumps(table.rows)))
    assert [decoded[k] for k in numbers] == statements


@pytest.mark.parametrize(
    "row",
    [
        ["neg", [1]],
        ["neg", [-1]],
        ["neg", [False]],
        ["not", [0]],
        ["add", [0]],
        ["num", [], 0.5],
        ["num", [], "1/0"],
        ["num", [], "1e3"],
        ["num", [0], "1"],
        ["var", [], [0, "real"]],
        ["var", [], ["x", ["sample", "bool"]]],
        ["bound", [], [-1, "real"]],
        ["sum", [0, 0, 0], "real"],
        ["app", [], ["f", [], "real"]],
        ["gamma", [0]],
    ],
)
def test_a_malformed_row_is_refused(row):
    with pytest.raises(SortError, match="term 1"):
        decode_terms([["num", [], "1"], row])


@pytest.mark.parametrize("wish", ["x", "z", "S", "n", "loss", "Z", "E", "other"])
def test_a_wrong_name_for_a_bound_variable_changes_no_meaning(wish):
    for seed in range(60):
        term = Terms(seed).of(BOOL, 4)
        names = {outline(node): wish for node in subterms(term) if node.op in BINDERS}
        assert read(show(term, names)) is term
