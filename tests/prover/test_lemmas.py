"""Each method for the lemmas of papers, on a true statement and on a false one close to it."""

import pytest

import checker
from checker.trusted import kernel
from checker.trusted.statements.statement import Statement, Unconfirmed
from checker.trusted.terms import INTEGER, REAL, ZERO, Function, call, for_all, number, variable
from checker.trusted.witnesses.points import PointWitness

POSITIVE = "for all t in Integer: a(t) > 0"
TOTAL = "sum(a(t), t, 1, n)"


def prove(goal, assume=(), **options):
    names = {"integer": ["n"], "sequence": ["a"] * ("a(" in goal + "".join(assume))}
    return checker.prove(goal, assume=list(assume), timeout=20, **(names | options))


# The method, a statement with a gap for a constant, a true value, a false one, and assumptions.
CASES = [
    ("logarithms", "x^p <= (p/{})^p*exp(x)", "exp(1)", "3", ["x > 0", "p > 0"]),
    ("ratios", "{}*x*y <= x^p/p + y^(p/(p-1))*(p-1)/p", "1", "1.1", ["x > 0", "y > 0", "p > 1"]),
    ("sign changes", "-p*log2(p) - (1-p)*log2(1-p) >= {}*p*(1-p)", "4", "4.01", ["0 < p < 1"]),
    ("kl at its edges", "kl(p, q) >= {}*(p - q)^2", "2", "2.1", ["0 <= p <= 1", "0 < q < 1"]),
    ("cosh", "cosh(x) >= 1 + x^2/{}", "2", "1.9", []),
    ("a tail", "sum(sqrt(k)/2^k, k, 1, n) <= {}", "1.35", "1.34", ["n >= 1"]),
    ("reversal", "sum(1/(n - t + 1), t, 1, n) <= {} + log(n)", "1", "0.9", ["n >= 1"]),
    ("a product", "prod(1 + c/t, t, 2, n) <= n^(c*{})", "1", "0.9", ["c > 0", "n >= 1"]),
    ("factorials", "factorial(n) >= {}*3^(n - 2)", "2", "2.1", ["n >= 2"]),
    ("binomials", "binomial(2*n, n) >= 4^n/({}*sqrt(n))", "2", "1.9", ["n >= 1"]),
    ("Stirling", "factorial(n) >= {}*sqrt(n)*(n/exp(1))^n", "2.5", "2.6", ["n >= 1"]),
    ("a row", "sum(binomial(n, i), i, 0, n) <= {}^n", "2", "1.9", ["n >= 0"]),
    ("parts", "sum((a(t) - a(t+1))*t, t, 1, n) <= {}*n", "1", "0.9",
     ["n >= 1", "for all t in Integer: 0 <= a(t) <= 1"]),
    ("telescoping", "sum(a(t) - a(t+1), t, 1, n) <= a(1) - {}", "2", "3",
     ["n >= 1", "for all t in Integer: a(t) >= 2"]),
    ("tangents", f"prod(a(t), t, 1, n)^(1/n) <= {{}}*{TOTAL}/n", "1", "0.9", ["n >= 1", POSITIVE]),
    ("a recurrence", "a(n) <= {}", "2", "1.4",
     ["n >= 0", "a(0) <= 1", "for all t in Integer: t >= 0 implies a(t+1) <= a(t)/2 + 1"]),
]  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=[case[0] for case in CASES])
def test_a_method_proves_the_true_statement_and_not_the_false_one(case):
    _, text, true, false, assume = case
    assert prove(text.format(true), assume).verdict == "proved"
    assert prove(text.format(false), assume).verdict == "refuted"


def test_a_witness_may_be_a_power_with_a_fractional_exponent():
    assert prove("x < 1.9", ["x^1.7 = 3", "x > 0"]).witness == {"x": "3^(10/17)"}


def test_a_false_statement_about_a_sequence_gets_a_table_that_replays(tmp_path):
    certificate = tmp_path / "witness.json"
    goal = f"sum(a(t)^2, t, 1, n) <= {TOTAL}^2/n"
    result = prove(goal, ["n >= 1", POSITIVE], certificate=certificate)
    assert result.refuted
    assert set(result.witness) == {"n", "a(t)"}
    assert [replayed.verdict for replayed in checker.replay(certificate)] == ["refuted"]


def test_assumptions_that_no_sequence_meets_are_contradictory():
    assert prove("1 > 2", [POSITIVE, "a(3) < 0"]).verdict == "contradictory"


def test_a_false_statement_about_vectors_gets_coordinates():
    result = prove("inner(u, v) >= norm(u)*norm(v)", ["inner(u, v) >= 0"], vector=["u", "v"])
    assert result.refuted
    assert result.witness["u"].count(",") >= 1  # it holds in one dimension


@pytest.mark.parametrize(
    ("goal", "constant"),
    [("sum(1/sqrt(t), t, 1, n) <= O(sqrt(n))", 2), (r"(n + 1)^2 \lesssim n^2", 5)],
)
def test_a_rate_is_proved_with_its_constant(goal, constant):
    result = prove(goal, ["n >= 1"])
    assert result.proved
    assert f"with the constant {constant}," in result.notes[0]


@pytest.mark.parametrize("goal", ["n <= O(sqrt(n))", "-n = O(1)"])
def test_a_wrong_rate_is_neither_proved_nor_refuted(goal):
    assert prove(goal, ["n >= 1"]).verdict == "undecided"


class TestSequenceWitnesses:
    a, t = Function("a", (INTEGER,), REAL), variable("t", INTEGER)
    statement = Statement((for_all(t, call(a, t) > 0),), call(a, number(1)) > 1)

    def witness(self, formula, theorem):
        return PointWitness(self.statement, "refuted", {call(self.a, self.t): formula}, theorem)

    def holds_throughout(self, formula):
        each = kernel.arithmetic((), formula > 0, "nlsat")
        return kernel.conjoin((kernel.conjoin(()), kernel.generalise(each, self.t)))

    def test_a_formula_that_meets_the_assumption_is_accepted(self):
        assert self.witness(number(1), self.holds_throughout(number(1))).verdict == "refuted"

    def test_what_is_assumed_of_every_index_needs_its_own_proof(self):
        for theorem in (None, self.holds_throughout(number(1))):
            with pytest.raises(Unconfirmed):
                self.witness(ZERO, theorem)

    def test_the_goal_must_fail(self):
        with pytest.raises(Unconfirmed):
            self.witness(number(2), self.holds_throughout(number(2)))

    @pytest.mark.parametrize("formula", [1 / t, variable("x")])
    def test_a_formula_must_have_a_value_at_every_index(self, formula):
        statement = Statement((), self.statement.goal)
        with pytest.raises(Unconfirmed):
            PointWitness(statement, "refuted", {call(self.a, self.t): formula})

    def test_only_a_sequence_may_be_given_a_formula(self):
        x = variable("x")
        f = call(Function("f", (REAL,), REAL), x)
        with pytest.raises(Unconfirmed, match="not a sequence"):
            PointWitness(Statement((), f > 1), "refuted", {x: ZERO, f: ZERO})
