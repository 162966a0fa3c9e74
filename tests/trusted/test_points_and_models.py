"""Witnesses that are confirmed, and near misses that are not."""

from fractions import Fraction

import pytest
from random_terms import WORDS, Z, read

from checker.trusted import kernel
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import REAL, bind
from checker.trusted.witnesses.models import FiniteLaw, FiniteSample, Model, ModelWitness
from checker.trusted.witnesses.points import PointWitness, Root, at_point, failure

HALF = Fraction(1, 2)
F = WORDS.names["f"]


def statement(*texts):
    *assumptions, goal = map(read, texts)
    return Statement(tuple(assumptions), goal)


def root(coefficients, lo, hi):
    return Root(tuple(map(Fraction, coefficients)), Fraction(lo), Fraction(hi))


def confirmed(kind, claimed, *evidence):
    verdicts = []
    for verdict in ("refuted", "undefined", "holds", "outside", "proved"):
        try:
            verdicts.append(kind(claimed, verdict, *evidence).verdict)
        except Unconfirmed:
            continue
    return verdicts


@pytest.mark.parametrize(
    ("texts", "point", "verdicts"),
    [
        (["x > 0", "x^2 >= x"], {"x": "1/2"}, ["refuted"]),
        (["x > 1", "x^2 >= x"], {"x": "1/2"}, []),
        (["n^2 >= n"], {"n": "1/2"}, []),
        (["x < y"], {"x": "1"}, []),
        (["x < 0"], {"x": "1/0"}, []),
        (["x < 0"], {"x": "y", "y": "1"}, []),
        (["exp(x) > 0"], {"x": "1", "exp(1)": "0"}, []),
        (["x/x = 1"], {"x": "0"}, ["undefined"]),
        (["x != 0 implies x/x = 1"], {"x": "0"}, []),
        (["log(x) > 0", "x > 0", "x > 1"], {"x": "-1"}, []),
        (["x > 0 and log(x) > 0", "x > 1"], {"x": "-1"}, []),
        (["log(x) > 0", "x > 1"], {"x": "-1"}, ["undefined"]),
        (["sum(1/x, i, 1, n) = 0"], {"x": "0", "n": "0"}, []),
        (["x^y > 0"], {"x": "-1", "y": "1/2"}, ["undefined"]),
        (["x^y > 0"], {"x": "-1", "y": "3"}, ["refuted"]),
        (["x^2 = 2"], {"x": "sqrt(2)"}, []),
        (["x > 0"], {"x": root([-2, 0, 1], -2, -1)}, ["refuted"]),
        (["x > 0"], {"x": root([2, 0, 1], -2, -1)}, []),
        (["x > 0"], {"x": root([-2, 0, 1], -1, -2)}, []),
        (["n^2 != 2"], {"n": root([-2, 0, 1], 1, 2)}, []),
    ],
)
def test_points(texts, point, verdicts):
    values = {read(x): read(v) if isinstance(v, str) else v for x, v in point.items()}
    assert confirmed(PointWitness, statement(*texts), values) == verdicts


def test_a_number_is_not_refuted():
    with pytest.raises(Unconfirmed, match="not a statement"):
        PointWitness(statement("0"), "refuted", {})


def test_a_root_by_proof_must_exist_and_cite_nothing():
    def attempt(goal, zero, prove):
        claimed, point = statement(goal), {read("x"): zero}
        theorem = prove(at_point(point, failure(claimed, "refuted")))
        return confirmed(PointWitness, claimed, point, theorem)

    def by_z3(p):
        return kernel.arithmetic((), p, "nlsat")

    real = root([-2, 0, 1], 1, 2)
    assert attempt("x^2 != 2", real, by_z3) == ["refuted"]
    assert attempt("x^2 >= 0", root([2, 0, 1], 1, 2), by_z3) == []
    assert attempt("x^2 >= 0", real, kernel.assume) == []
    assert attempt("x^2 >= 0", real, lambda p: kernel.cite(p, "wish", "nobody")) == []


COIN = FiniteLaw(((0, HALF), (1, HALF)))


@pytest.mark.parametrize(
    ("text", "values", "verdicts"),
    [
        ("E[z ~ P](f(z)) <= f(w)", {"P": COIN, "w": 0}, ["refuted"]),
        ("E[z ~ P](f(z)) <= f(w)", {"P": COIN, "w": 1}, []),
        ("E[z ~ P](1) = 1", {"P": FiniteLaw(((0, HALF),))}, []),
        ("E[z ~ P](f(z)) >= 0", {"P": FiniteLaw(((0, 3 * HALF), (1, -HALF)))}, []),
        ("not (for all z in Z: z != w)", {"w": 2}, []),
        ("n^2 >= n", {"n": HALF}, []),
        ("P = Q", {"P": COIN, "Q": FiniteLaw(COIN.outcomes[::-1])}, []),
        ("S = T", {"S": FiniteSample(1, (0,)), "T": FiniteSample(1, (0, 1))}, []),
        ("f(S[2]) >= 0", {"S": FiniteSample(1, (0,))}, ["undefined"]),
        ("not (for all i in Integer: i < 100)", {}, []),
        ("not (for all S in Z^*: size(S) < 100)", {}, []),
    ],
)
def test_models(text, values, verdicts):
    model = Model({Z: 2}, {read(x): v for x, v in values.items()}, {F: {(1,): Fraction(1)}})
    assert confirmed(ModelWitness, statement(text), model) == verdicts


def test_a_model_cannot_make_the_reals_finite():
    top = bind("sup", read("x"), read("h(x)"))
    model = Model({REAL: 1}, {}, {WORDS.names["h"]: {(Fraction(5),): Fraction(1)}})
    assert confirmed(ModelWitness, Statement((), read("h(5)") <= top), model) == []
