"""For each rule of the kernel, uses that it accepts and uses that it refuses."""

import pytest
from random_terms import Y, read

from checker.trusted import kernel
from checker.trusted.kernel import RULES, RuleError
from checker.trusted.terms import REAL, apply, make, sample_of, show, variable

LOOSE = make("bound", (), (0, REAL))


class Name(str):
    """An argument that is text. Any other string in a table is a formula."""


def assumed(text):
    return kernel.assume(read(text))


def derived(text, *hypotheses):
    return kernel.arithmetic(tuple(map(assumed, hypotheses)), read(text), "smt")


def cited(text):
    return kernel.cite(read(text), "premise", "a test")


def argument(value):
    if isinstance(value, tuple):
        return tuple(map(argument, value))
    return read(value) if type(value) is str else value


SMT, LE, LT = Name("smt"), Name("le"), Name("lt")

# Each row is the arguments, then the hypotheses and the conclusion.
ACCEPTED = {
    "unfold": [
        (("cosh(x)",), [], "cosh(x) = (exp(x) + exp(-x))/2"),
        (("factorial(j)",), [], "factorial(j) = prod(i, i, 1, j)"),
        (("j*a",), [], "j*a = [j*a[i] for i in 1..size(a)]"),
        (
            ("inf[z in Z: good(z)](f(w))",),
            [],
            "inf[z in Z: good(z)](f(w)) = -sup[z in Z: good(z)](-f(w))",
        ),
        (
            ("exists z in Z: good(z)",),
            [],
            "((exists z in Z: good(z)) implies not (for all z in Z: not good(z))) and "
            "(not (for all z in Z: not good(z)) implies (exists z in Z: good(z)))",
        ),
    ],
    "assume": [(("x > 0",), ["x > 0"], "x > 0")],
    "discharge": [
        ((derived("x > 0", "x > 1"), "x > 1"), [], "x > 1 implies x > 0"),
        ((derived("x > 0", "x > 1"), "y > 1"), ["x > 1"], "y > 1 implies x > 0"),
    ],
    "modus_ponens": [
        ((assumed("p implies x > 0"), assumed("p")), ["p implies x > 0", "p"], "x > 0"),
    ],
    "conjoin": [
        (((assumed("p"), assumed("x > 0")),), ["p", "x > 0"], "p and x > 0"),
        (((),), [], "true"),
    ],
    "conjunct": [((assumed("p and x > 0"), "x > 0"), ["p and x > 0"], "x > 0")],
    "generalise": [
        ((derived("x^2 >= 0"), "x"), [], "for all y in Real: y^2 >= 0"),
        (
            (assumed("for all z in Z: f(z) > 0"), "z"),
            ["for all z in Z: f(z) > 0"],
            "for all w in Z, z in Z: f(z) > 0",
        ),
    ],
    "specialise": [
        ((cited("for all x in Real: h(x) > 0"), "n"), [], "h(n) > 0"),
        (
            (cited("for all z in Z: E[w ~ P](f(w) - f(z)) > 0"), "w"),
            [],
            "E[z ~ P](f(z) - f(w)) > 0",
        ),
    ],
    "rewrite": [
        ((assumed("x = 2"), "h(y) > 2", "y", cited("h(2) > 2")), ["x = 2"], "h(x) > 2"),
        (
            (
                assumed("i = n"),
                "sum(g(i + j), i, 1, j) > 0",
                "j",
                cited("sum(g(i + n), i, 1, n) > 0"),
            ),
            ["i = n"],
            "sum(g(j + i), j, 1, i) > 0",
        ),
    ],
    "instantiate": [
        ((assumed("x < y"), (("x", "y"), ("y", "x")), ()), ["y < x"], "y < x"),
        (
            (cited("E[z ~ P](f(z)) > 0"), (), (("f(w)", "loss(S, z)"),)),
            [],
            "E[w ~ P](loss(S, z)) > 0",
        ),
        (
            (assumed("h(h(x)) > y"), (("y", "0"),), (("h(x)", "x + y"),)),
            ["x + y + y > 0"],
            "x + y + y > 0",
        ),
    ],
    "instantiate_sets": [
        (
            (assumed("for all z in Z, w in Z: z = w"), (("z", "u"),)),
            ["for all z in Y, w in Y: z = w"],
            "for all z in Y, w in Y: z = w",
        ),
        ((cited("for all u in Y: u = u"), (("u", "S"),)), [], "for all S in Z^*: S = S"),
        ((cited("for all T in Z^n: T = T"), (("z", "a"),)), [], "for all T in (Real^*)^n: T = T"),
    ],
    "cite": [(("x > 0", Name("positive"), Name("a book")), [], "x > 0")],
    "library": [((Name("exp_positive"),), [], "exp(x) > 0")],
    "axiom": [((Name("exp_above_tangent"),), [], "1 + x <= exp(x)")],
    "lift": [
        (
            (derived("f(z) <= abs(f(z))"), "z", "E[z ~ P](0)"),
            [],
            "E[z ~ P](f(z)) <= E[z ~ P](abs(f(z)))",
        ),
        (
            (derived("i >= x", "1 <= i <= n", "x <= 1"), "i", "sum(0, j, 1, n)"),
            ["x <= 1"],
            "sum(i, i, 1, n) >= sum(x, i, 1, n)",
        ),
        ((assumed("size(S) = n"), "S", "E[S ~ P^n](0)"), [], "E[S ~ P^n](size(S)) = E[S ~ P^n](n)"),
    ],
    "linearity": [
        (("E[z ~ P](x - y*f(z))",), [], "E[z ~ P](x - y*f(z)) = x - y*E[z ~ P](f(z))"),
        (("sum(x, i, j, n)",), [], "sum(x, i, j, n) = max(n - j + 1, 0)*x"),
        (("sum(i*g(i), i, 1, n)",), [], "sum(i*g(i), i, 1, n) = sum(i*g(i), i, 1, n)"),
    ],
    "exchange": [
        (
            ("E[z ~ P](sum(g(i)*f(z), i, 1, n))",),
            [],
            "E[z ~ P](sum(g(i)*f(z), i, 1, n)) = sum(E[z ~ P](g(i)*f(z)), i, 1, n)",
        ),
        (
            ("sum(sum(j*n, n, 1, 2), j, 1, n)",),
            [],
            "sum(sum(j*i, i, 1, 2), j, 1, n) = sum(sum(j*i, j, 1, n), i, 1, 2)",
        ),
    ],
    "arithmetic": [
        (((assumed("n > 0"),), "n >= 1", SMT), ["n > 0"], "n >= 1"),
        (((assumed("n > 0"),), "1/n > 0", Name("nlsat")), ["n > 0"], "1/n > 0"),
        (
            ((assumed("1 <= i <= size(S)"),), "S[i := w][i] = w", SMT),
            ["1 <= i <= size(S)"],
            "S[i := w][i] = w",
        ),
        (((assumed("x = y"),), "h(x) = h(y)", SMT), ["x = y"], "h(x) = h(y)"),
    ],
    "identity": [
        (("(x + 1)^2 = x^2 + 2*x + 1",), [], "(x + 1)^2 = x^2 + 2*x + 1"),
        (("x/x = 1",), [], "x != 0 implies x/x = 1"),
        (("0*h(x)^-1 = 0",), [], "h(x) != 0 implies 0*h(x)^-1 = 0"),
    ],
    "enclosure": [
        (("3.14 < pi < 3.15",), [], "3.14 < pi < 3.15"),
        (("exp(2^-52) > 1 + 2^-52",), [], "exp(2^-52) > 1 + 2^-52"),
    ],
    "monotone": [
        (
            ("log(x)", "x", "1", "y", LT),
            [],
            "1 < y and (for all x in Real: 1 <= x <= y implies x > 0)"
            " and (for all x in Real: 1 < x < y implies x > 0 and 1/x > 0) implies log(1) < log(y)",
        ),
        (
            ("-1/x", "x", "-1", "1", LE),
            [],
            "-1 < 1 and (for all x in Real: -1 <= x <= 1 implies x != 0)"
            " and (for all x in Real: -1 < x < 1 implies x != 0 and 1/x^2 >= 0) implies 1 <= -1",
        ),
    ],
}

REJECTED = {
    "unfold": [
        ("exp(x)",),
        ("h(x)",),
        ("cosh(x) + 1",),
        ("sup[z in Z](f(z))",),
        (apply("cosh", LOOSE),),
    ],
    "assume": [("x + 1",), (LOOSE > 0,)],
    "discharge": [(assumed("p"), "x"), (assumed("p"), LOOSE > 0)],
    "modus_ponens": [
        (assumed("p implies x > 0"), assumed("x > 0")),
        (assumed("p or x > 0"), assumed("p")),
    ],
    "conjoin": [([assumed("p")],), ((True,),)],
    "conjunct": [(assumed("p or x > 0"), "p"), (assumed("p and x > 0"), "x > 1")],
    "generalise": [(assumed("x > 0"), "x"), (derived("f(z) = f(z)"), "f(z)")],
    "specialise": [
        (cited("for all i in Integer: i^2 >= i"), "1/2"),
        (cited("for all z in Z: f(z) > 0"), "u"),
        (cited("not (for all z in Z: f(z) > 0)"), "z"),
        (cited("for all x in Real: h(x) > 0"), LOOSE),
    ],
    "rewrite": [
        (assumed("x <= 2"), "h(y) > 0", "y", cited("h(2) > 0")),
        (assumed("x = 2"), "h(y) > 0", "y", cited("h(3) > 0")),
        (assumed("x = 2"), "g(i) > 0", "i", cited("g(2) > 0")),
        (assumed("0 = i"), "sum(j, i, 1, n) > 0", "j", cited("sum(i, i, 1, n) > 0")),
    ],
    "instantiate": [
        (cited("n^2 >= n"), (("n", "1/2"),), ()),
        (cited("count(S)^2 >= count(S)"), (), (("count(S)", "x"),)),
        (cited("1 < 2"), (("1", "3"),), ()),
        (cited("h(x) > 0"), (), (("h(1)", "0"),)),
        (cited("h(x) > 0"), (), (("h(n)", "g(n)"),)),
        (cited("h(x) > 0"), (), (("exp(x)", "0"),)),
    ],
    "instantiate_sets": [
        (cited("n^2 >= n"), (("n", "x"),)),
        (cited("z = z"), (("z", "P"),)),
        (cited("z = z"), (("z", "p"),)),
        (cited("size(S) = size(S)"), (("S", variable("U", sample_of(Y))),)),
    ],
    "cite": [("x", Name("number"), Name("a book"))],
    "library": [(Name("no_such_theorem"),)],
    "axiom": [(Name("choice"),)],
    "lift": [
        (derived("0 < 1"), "i", "sum(0, i, 1, n)"),
        (derived("0 != 1"), "i", "sum(0, i, 1, n)"),
        (assumed("f(z) <= 0"), "z", "E[z ~ P](0)"),
        (derived("i >= 1", "1 <= i <= n"), "i", "sum(0, j, 0, n)"),
        (derived("i <= i"), "i", "sum(0, j, 1, i)"),
        (assumed("size(S) = n"), "S", "E[S ~ P^j](0)"),
        (derived("x <= x"), "x", "sum(0, i, 1, n)"),
        (derived("z = z"), "z", "E[z ~ P](0)"),
        (derived("f(z) <= f(z)"), "z", "sup[z in Z](0)"),
    ],
    "linearity": [("sup[z in Z](-f(z))",), ("x + y",)],
    "exchange": [
        ("sum(sum(g(j), j, 1, i), i, 1, n)",),
        ("sum(E[z ~ laws(i)](f(z)), i, 1, n)",),
        ("E[z ~ P](sup[w in Z](f(z)*f(w)))",),
        ("sup[w in Z](E[z ~ P](f(z)*f(w)))",),
        ("E[z ~ P](E[w ~ P](f(w))^2)",),
    ],
    "arithmetic": [
        ((assumed("x > 0"),), "x >= 1", SMT),
        ((assumed("n >= 2"),), "1/n = 0", SMT),
        ((), "x/x = 1", SMT),
        ((), "1/0 = 0", SMT),
        ((), "x*(1/x) = 1", Name("nlsat-inverses")),
        ((), "1/-2 > 0", Name("nlsat")),
        ((), "S[i := w][i] = w", SMT),
        ((), "size(S) >= 0", SMT),
        ((), "E[z ~ P](f(z)) <= f(z)", SMT),
        ((), "E[z ~ P](f(z)) = E[z ~ Q](f(z))", SMT),
        ((assumed("i = 0"),), "sum(g(i), i, 1, n) = sum(g(0), i, 1, n)", SMT),
        ((), "x + 1", SMT),
        ((), "1 < 2", Name("guess")),
    ],
    "identity": [
        ("x^2 = x",),
        ("sqrt(x)^2 = x",),
        ("1/(x - x) = 1/(x - x)",),
        ("0^-1 = 0^-1",),
        ("x <= x",),
        ("z = z",),
    ],
    "enclosure": [
        ("exp(2^-52) <= 1 + 2^-52",),
        ("log(1 + 10^-10) <= 0",),
        ("0*log(0) = 0",),
        ("1/0 = 1/0",),
        ("sqrt(2)^2 != 2",),
        ("x = x",),
        ("1",),
    ],
    "monotone": [
        ("abs(x)", "x", "0", "1", LE),
        ("x - floor(x)", "x", "0", "1", LE),
        ("h(x)^0*h(x)", "x", "0", "1", LE),
        ("sum(x, i, 1, n)", "x", "0", "1", LE),
        ("x", "x", "0", "x", LE),
        ("n", "n", "0", "1", LE),
        ("x", "x", "0", "1", Name("ge")),
    ],
}


def rows(table):
    return [
        pytest.param(name, row, id=f"{name}-{k}")
        for name, uses in table.items()
        for k, row in enumerate(uses)
    ]


def test_every_rule_has_both_tables():
    assert {name for name, uses in ACCEPTED.items() if uses} == set(RULES)
    assert {name for name, uses in REJECTED.items() if uses} == set(RULES)


@pytest.mark.parametrize(("name", "row"), rows(ACCEPTED))
def test_accepted(name, row):
    arguments, hypotheses, conclusion = row
    theorem = RULES[name](*argument(arguments))
    assert theorem.conclusion is read(conclusion), show(theorem.conclusion)
    assert theorem.hypotheses == set(map(read, hypotheses))
    assert all(premise.cited <= theorem.cited for premise in theorem.premises)


@pytest.mark.parametrize(("name", "row"), rows(REJECTED))
def test_rejected(name, row):
    arguments = argument(row)
    with pytest.raises(RuleError):
        RULES[name](*arguments)


def test_a_citation_shows_in_all_that_rests_on_it():
    theorem = kernel.generalise(
        kernel.arithmetic((cited("false"),), read("x > 0"), "smt"), read("x")
    )
    assert [citation.statement for citation in theorem.cited] == [read("false")]
