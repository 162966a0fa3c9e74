"""Defined operations, products, laws on numbers and guarded suprema, against a second semantics."""

import random
from fractions import Fraction

import pytest
from flint import arb, ctx
from random_terms import OF_NUMBERS, Z, read
from reference_semantics import NoValue, World, ball

from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator, Undefined
from checker.trusted.intervals.arithmetic import Imprecise, lower, upper
from checker.trusted.kernel import NotDecided, RuleError
from checker.trusted.kernel.axioms import AXIOMS
from checker.trusted.kernel.solvers import METHODS, Effort
from checker.trusted.statements.definedness import defined
from checker.trusted.terms import (
    DEFINED,
    REAL,
    TRUE,
    Function,
    SortError,
    apply,
    call,
    conjuncts,
    range_guard,
    show,
    show_statement,
    variable,
    variables,
)
from checker.trusted.terms.encoding import TermTable, decode_terms
from checker.trusted.witnesses.models import FiniteSample, Model, ModelEvaluator

EXACT = [
    *("factorial(n)", "binomial(n, i)", "delete(S, i)", "delete(I, j)", "delete(X, i)"),
    *("uniform(i, n)", "coin(x)", "signs(x)", "zeros(n)", "a + b", "a - I", "-a", "x*a", "a/x"),
    *("inner(a, b)", "inner(X[i], j*a)", "sum(i*X[i], i, j, n)", "E[i ~ uniform(1, n)](X[i])"),
    "exists i in j..n: 1/i > x",
    "exists z in Z: z != w and S[1] = z",
    "exists T in Z^n: T != S",
    "inf[i in j..n](x/i)",
    "inf[i in 1..n: i != j](1/(i - j))",
    "inf[z in Z](1 if z = w else x)",
]
PRIMITIVE = [
    "prod(x + 1/i, i, j, n)",
    "sup[i in j..n: i != 0](x/i)",
    "sup[T in Z^n](x if T = S else y)",
    "E[i ~ weighted(x*i, i, j, n)](i^2)",
    "E[J ~ signs(1/4)^n](prod(x + J[i], i, 1, n))",
    "I[i := x]",
    "X[i := a][j]",
]
ANALYTIC = {
    "cosh(x)": lambda x, y: x.cosh(),
    "sinh(x)": lambda x, y: x.sinh(),
    "tanh(x)": lambda x, y: x.tanh(),
    "kl(x, y)": lambda x, y: x * (x / y).log() + (1 - x) * ((1 - x) / (1 - y)).log(),
    "norm([x if i = 1 else y for i in 1..2])": lambda x, y: (x * x + y * y).sqrt(),
}


def finite(value):
    return FiniteSample(value[0], tuple(map(finite, value[1]))) if type(value) is tuple else value


def evaluated(text, **values):
    point = {read(name): Fraction(value) for name, value in values.items()}
    return ModelEvaluator(Model({}, point, {}), point, 64).value(read(text))


def test_every_defined_operation_is_tried():
    assert {read(text).op for text in (*EXACT, *ANALYTIC)} == DEFINED


@pytest.mark.parametrize("text", EXACT)
def test_a_definition_holds_in_every_world(text):
    """Even outside its domain: the rule has no side condition."""
    theorem = kernel.unfold(read(text))
    assert [seed for seed in range(150) if not World(seed).satisfies(theorem)] == []


@pytest.mark.parametrize("text", ANALYTIC)
@pytest.mark.parametrize("x", [Fraction(1, 10**6), Fraction(1, 3), Fraction(9, 10)])
def test_values_agree_with_arb(text, x):
    value = evaluated(text, x=x, y="2/7")
    with ctx.workprec(200):
        wanted = ANALYTIC[text](ball(x), arb(2) / 7)
        assert ball(lower(value)) <= wanted <= ball(upper(value))
    assert upper(value) - lower(value) < 1e-15


@pytest.mark.parametrize("text", [*EXACT, *PRIMITIVE])
def test_evaluation_and_definedness_agree_with_the_reference(text):
    term, compared = read(text), 0
    for seed in range(120):
        world = World(seed, sizes={Z: 2})
        values = {x: finite(world(x)) for x in variables(term)}
        try:
            value = ModelEvaluator(Model({Z: 2}, values, {}), values, 64).value(term)
        except Undefined:
            assert not world(defined(term)), seed
        except Imprecise:
            continue  # a sample of negative size, or an empty sum of vectors
        else:
            compared += 1
            is_law = term.sort.kind == "law"
            assert (value.outcomes if is_law else value) == world(term), seed
    assert compared >= 5


@pytest.mark.parametrize("text", [t for t in (*EXACT, *PRIMITIVE) if "exists" not in t])
def test_what_is_defined_meets_no_missing_value(text):
    term = read(text)
    for seed in range(120):
        empty_sum = term.op == "vector_sum" and World(seed)(read("n < j"))
        if World(seed)(defined(term)) and not empty_sum:
            try:
                World(seed, strict=True)(term)
            except NoValue as error:
                pytest.fail(f"seed {seed}: {error}")


@pytest.mark.parametrize("text", [*EXACT, *PRIMITIVE, *ANALYTIC])
def test_text_and_json_give_the_term_back(text):
    term, table = read(text), TermTable()
    table.add(term)
    assert read(show(term)) is term
    assert decode_terms(table.rows)[-1] is term


@pytest.mark.parametrize(("p", "q"), [(0, 0), (1, 1), ("1/2", "1/2")])
def test_kl_of_equal_arguments_is_zero(p, q):
    assert evaluated("kl(x, y)", x=p, y=q) == 0


@pytest.mark.parametrize(
    "text",
    [
        *("kl(1/2, 0)", "kl(1/2, 1)", "kl(2, 3)", "kl(0, -1)", "factorial(-1)", "binomial(-1, 1)"),
        *("cosh(1/0)", "prod(1/i, i, 0, 1)", "binomial(floor(1/0), -1)"),
    ],
)
def test_outside_the_domain_there_is_no_value(text):
    with pytest.raises(Undefined):
        Evaluator({}, 64).value(read(text))
    with pytest.raises(RuleError):
        kernel.enclosure(read(f"{text} = {text}"))


LAWS = ["uniform(i, n)", "coin(x)", "signs(x)", "weighted(x - i, i, j, n)", "uniform(1, j)^n"]
LAWS += ["product(coin(x) if i = 1 else uniform(j, i), i, 1, n)", "(coin(x)^j)^2"]


@pytest.mark.parametrize("law", LAWS)
def test_every_draw_meets_the_guard_that_lift_discharges(law):
    """An empty range or a negative weight must not make the guard false, or lift proves 1 <= 0."""
    mean = read(f"E[k ~ {law}](1)")
    draw = variable("k", mean.data)
    guard = range_guard(mean, draw)
    assert guard is not TRUE
    for seed in range(100):
        outcomes = World(seed)(mean.args[0])
        assert outcomes
        assert all(World(seed, {draw: value})(guard) for value, _ in outcomes), seed


@pytest.mark.parametrize(
    "text",
    [
        "a[i := x][i] = x",
        "X[i := a][i] = a",
        "size(a) >= 0",
        "size(sum(a, i, 1, n)) = 1",
        "size(E[z ~ P](a)) > 0",
        "floor(a[1]) = a[1]",
        "floor(I[1 := x][1]) = I[1 := x][1]",
        "X[1] = X[2]",
        "size(X[1]) = size(X[2])",
        "sup[z in Z: p](x) = sup[z in Z: not p](x)",
        "sup[z in Z: good(z)](f(z)) = sup[z in Z](f(z))",
        "sum(g(i), i, 1, n) = prod(g(i), i, 1, n)",
        "(exists z in Z: good(z)) implies (for all z in Z: good(z))",
    ],
)
@pytest.mark.parametrize("method", ["smt", "nlsat", "congruence"])
def test_arithmetic_refuses_what_is_false(text, method):
    assert method in METHODS
    assert not all(World(seed)(read(text)) for seed in range(200))
    with pytest.raises(NotDecided):
        kernel.arithmetic((), read(text), method, effort=Effort(2_000_000))


@pytest.mark.parametrize(
    "text",
    [
        "1 <= i <= size(a) implies a[i := x][i] = x",
        "1 <= i <= size(X) implies X[i := a][i][j] = a[j] and X[i := X[i]] = X",
        "a = I implies a[1] = I[1] and norm(a) = norm(I)",
    ],
)
def test_arithmetic_reads_samples_of_numbers_and_of_samples(text):
    assert kernel.arithmetic((), read(text), "smt").conclusion is read(text)


@pytest.mark.parametrize("example", ["x", "n", "S", *(x.name for x in OF_NUMBERS)])
@pytest.mark.parametrize("name", ["swap", "comprehension"])
def test_an_axiom_holds_of_numbers_and_samples(name, example):
    theorem = kernel.instantiate_sets(kernel.axiom(name), ((read("z"), read(example)),))
    assert all(World(seed, longest=2).satisfies(theorem) for seed in range(20))


def test_a_function_and_an_operation_of_one_name_are_not_printed_together():
    own = call(Function("cosh", (REAL,), REAL), read("x"))
    assert show_statement(own > 0) == "given cosh(Real) in Real: cosh(x) > 0"
    assert show_statement(read("cosh(x)") > variable("cosh")) == "cosh(x) > cosh"
    with pytest.raises(SortError):
        show_statement(own > apply("cosh", read("x")))


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("empty_product", 0),
        ("last_factor", 0),
        ("guarded_supremum", 0),
        ("guarded_supremum", 1),
        ("weighted_mean", 0),
        ("weighted_mean", 1),
    ],
)
def test_an_axiom_is_false_without_any_one_of_its_conditions(name, dropped):
    guard, claim = AXIOMS[name].args
    kept = [part for k, part in enumerate(conjuncts(guard)) if k != dropped]
    assert any(all(map(world, kept)) and not world(claim) for world in map(World, range(2000)))


SAMPLES = ["a", "I", "X[i]", "a[i := x]", "I[j := x]", "X[i := a][j]", "X[j := I][j]", "a + I"]
SAMPLES += ["[x for i in 1..n]", "[I[i] for i in 1..size(I)]", "(a if p else I)", "zeros(n)"]


def test_what_arithmetic_accepts_about_vectors_holds_on_finite_models():
    rng, accepted = random.Random(0), 0

    def comparison():
        form = rng.choice(("{}", "size({})", "({})[i]", "({})[j]", "inner({}, a)"))
        left, right = (form.format(rng.choice(SAMPLES)) for _ in range(2))
        return f"{left} {rng.choice(('=', '=', '!='))} {right}"

    for _ in range(250):
        premise = rng.choice((comparison(), "i = j and 1 <= i <= size(X)", "p", "a = I and i = j"))
        goal = read(f"{premise} implies {comparison()}")
        try:
            kernel.arithmetic((), goal, rng.choice(("smt", "nlsat")), effort=Effort(2_000_000))
        except NotDecided:
            continue
        accepted += 1
        assert all(World(seed)(goal) for seed in range(60)), show(goal)
    assert accepted >= 15
