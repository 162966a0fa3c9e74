"""A typeset formula says what its term says."""

import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from checker.output.reports import latex
from checker.output.reports.mathml import mathml
from checker.output.reports.typesetter import fits, typeset
from checker.syntax import Vocabulary, read_statement
from checker.trusted.terms import INTEGER, apply, number, summation, variable

x, y, beta = variable("x"), variable("y"), variable("beta")
i, n = variable("i", INTEGER), variable("n", INTEGER)
SUM = summation(x * i, i, number(1), n)


def tex(term):
    return latex.formula(typeset(term), breakable=False).replace(" ", "")


def claim(text):
    return read_statement(text, Vocabulary(claim=True))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (x - (y - 1), "x-(y-1)"),
        (x - y - 1, "x-y-1"),
        ((-x) ** 2, "(-x)^{2}"),
        (-(x**2), "-x^{2}"),
        ((x**y) ** 2, "(x^{y})^{2}"),
        (x * -y, r"x\,(-y)"),
        (2 * n * beta, r"2n\beta"),
        (2 * (1 / n), r"2\cdot\frac{1}{n}"),  # not the mixed number
        (number(2) * 3, r"2\cdot3"),
        (variable("lo") * variable("hi"), r"\mathit{lo}\cdot\mathit{hi}"),
        (number(Fraction(1, 10**25)) ** 2, "(10^{-25})^{2}"),
        (SUM * y, r"\Biggl(\sum_{i=1}^{n}xi\Biggr)\,y"),
        (y * SUM * y, r"\Biggl(y\sum_{i=1}^{n}xi\Biggr)\,y"),
        (-SUM * y, r"\Biggl(-\sum_{i=1}^{n}xi\Biggr)\,y"),
        (SUM / n, r"\frac{1}{n}\sum_{i=1}^{n}xi"),
        (summation(x + i, i, number(1), n), r"\sum_{i=1}^{n}(x+i)"),
        (variable("beta_1'") ** 2, r"{\beta_{1}^{\prime}}^{2}"),
        (claim("0 < delta < 1"), r"0<\delta<1"),
        (claim("x < y and y > 1"), r"x<y\text{and}y>1"),
        (claim("x < 1 and (y < 1 or y > 2)"), r"x<1\text{and}(y<1\text{or}y>2)"),
        (claim("Pr(R > Rhat) <= delta"), r"\Pr(R>\hat{R})\le\delta"),
        (claim("E[G] <= O(log(1/delta))"), r"\mathbb{E}[G]\leO(\log(1/\delta))"),
    ],
)
def test_notation(term, expected):
    assert tex(term) == expected


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([x, y, beta, *map(number, (2, -3, 10, Fraction(1, 3), Fraction(-1, 20)))])
    op = rng.choice(["add", "sub", "mul", "mul", "div", "neg", "abs", "pow", "max"])
    a, b = (random_term(rng, rng.randrange(depth)) for _ in range(2))
    return apply(op, a) if op in ("neg", "abs") else a**2 if op == "pow" else apply(op, a, b)


def value(term):
    point = {"x": Fraction(7, 3), "y": Fraction(-11, 5), "beta": Fraction(13, 17)}
    if not term.args:
        return term.data if term.op == "num" else point[term.name]
    a, b = value(term.args[0]), value(term.args[-1])
    if term.op in ("div", "pow"):
        return a / b if term.op == "div" else a**b
    results = {"add": a + b, "sub": a - b, "mul": a * b, "neg": -a, "abs": abs(a), "max": max(a, b)}
    return results[term.op]


def test_the_latex_reader_finds_the_same_value_in_what_is_printed():
    rng, compared = random.Random(0), 0
    for _ in range(300):
        term = random_term(rng, 5)
        try:
            expected = value(term)
        except ZeroDivisionError:
            continue
        printed = latex.formula(typeset(term <= 0), breakable=False)
        assert value(read_statement(f"${printed}$", Vocabulary()).args[0]) == expected, printed
        compared += 1
    assert compared > 250


def test_mathml_is_well_formed_and_each_layout_has_its_number_of_children():
    arity = {"mfrac": 2, "msub": 2, "msup": 2, "mover": 2, "msubsup": 3, "munderover": 3}
    rng = random.Random(1)
    for term in [SUM / n < variable("x_hat"), *(random_term(rng, 5) < 0 for _ in range(100))]:
        page = ElementTree.fromstring(f"<p>{mathml(typeset(term)).replace('<wbr>', '')}</p>")
        assert all(len(node) == arity[node.tag] for node in page.iter() if node.tag in arity)
        assert "<" in "".join(page.itertext())


def test_a_fraction_too_wide_for_a_line_is_written_so_that_it_can_break():
    wide = sum((variable(f"a_{k}") for k in range(1, 30)), x)
    assert r"\frac" not in tex(wide / (y + 1))
    assert tex(wide / (y + 1)).endswith(")/(y+1)")


def test_a_term_that_shares_its_parts_is_measured_without_writing_it_out():
    term = x
    for _ in range(80):
        term = term + term
    assert not fits(term, 10**6)
    assert fits(x + x, 3)
