"""A referee's verdict on a claim: the verdict, the witness, the slip and the repairs."""

import functools
import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

import checker
from checker.claims.reader import make_claim
from checker.claims.search import Inquiry
from checker.claims.settings_index import index_of
from checker.syntax import Vocabulary, read_statement

AMPLE = 20  # seconds, so that a loaded machine gives the same verdicts
ROOT = "sqrt(log(1/delta)/(2*n))"
MAIN = f"beta + (2*n*beta + 1)*{ROOT}"
TAIL = "exp(-2*n*eps^2/(2*n*beta + 1)^2)"
CASES = {
    case["id"]: case
    for suite in ("claims", "library_claims")
    for line in (Path(__file__).parents[1] / "cases" / f"{suite}.jsonl")
    .read_text("utf-8")
    .splitlines()
    for case in [json.loads(line)]
}


def claim(statement, **options):
    return checker.claim(statement, timeout=AMPLE, **options)


def setting_of(name):
    case = CASES[name]
    options = {key: case[key] for key in ("stability", "loss", "algorithm") if key in case}
    return {"assume": case.get("assume", []), "integer": case.get("integers", []), **options}


@functools.cache
def outcome(name):
    return claim(CASES[name]["claim"], **setting_of(name))


@pytest.mark.parametrize("name", CASES)
def test_each_case_gets_its_verdict(name):
    result = outcome(name)
    assert result.verdict in [CASES[name]["expected"], *CASES[name].get("also", [])], result.reason


@pytest.mark.parametrize(
    ("statement", "options", "verdict"),
    [
        (f"Rhat - R <= {MAIN}", {}, "proved"),
        (f"Rhat + {MAIN} >= R", {}, "proved"),
        (f"Pr(G > {MAIN}) <= delta", {}, "proved"),
        (f"G - E[G] <= (2*n*beta + 1)*{ROOT}", {}, "proved"),
        (f"Pr(abs(G) >= beta + eps) <= 2*{TAIL}", {"assume": "eps > 0"}, "proved"),
        (f"Pr(abs(G) >= beta + eps) <= {TAIL}", {"assume": "eps > 0"}, "refuted"),
        (f"Pr(R - Rhat - E[R - Rhat] >= eps) <= {TAIL}", {"assume": "eps > 0"}, "proved"),
        (f"Pr(R - Rhat - E[R - Rhat] >= eps/2) <= {TAIL}", {"assume": "eps > 0"}, "refuted"),
        ("E[R] <= E[Rhat] + beta", {}, "proved"),
        ("E[G] <= 2*beta", {"stability": "remove"}, "proved"),
        ("E[G] <= beta", {"stability": "remove"}, "refuted"),
        ("E[G] >= 0", {}, "refuted"),
        ("E[G^2] <= 16*beta^2 + 2/n", {}, "proved"),
        ("E[G^2] <= beta^2", {}, "refuted"),
        ("E[G^2] <= beta^2 + 1/(4*n)", {}, "unsupported"),
        ("E[(R - Rhat)^2] <= M^2/(2*n) + 3*M*beta", {}, "proved"),
        ("E[G^2] <= M^2/(2*n) + 6*M*beta", {"stability": "remove"}, "proved"),
        ("E[G^2] <= 100*beta^2 + 0.24/n", {}, "refuted"),
        ("sqrt(E[G^2]) <= 4*beta + sqrt(2/n)", {}, "proved"),
        ("E[abs(G)] <= 3*beta + 1/sqrt(n)", {}, "proved"),
        ("E[abs(G)] <= 3*beta + 1/n", {}, "refuted"),
        ("E[(G - E[G])^2] <= beta^2", {}, "refuted"),
        (f"G <= beta + (2*n*beta + 3)*{ROOT}", {"loss": "2,5"}, "proved"),
        (f"G <= beta + (2*n*beta + M)*{ROOT}", {"loss": "-M,M"}, "refuted"),
        (f"G <= 1/n + 3*{ROOT}", {"assume": "beta = 1/n"}, "proved"),
        (f"G <= min({MAIN}, 2*beta + sqrt((beta^2 + 1/n)/delta)/2)", {}, "proved"),
        ("abs(G) <= 2*beta + sqrt((beta^2 + M^2/n)/delta)/2", {}, "proved"),
        ("Pr(G <= 0.051) >= 0.95", {"assume": "n >= 10^4, beta <= 0.01"}, "proved"),
        (r"$R \le \hat R + \beta + (2n\beta + 1)\sqrt{\frac{\ln 1/\delta}{2n}}$", {}, "proved"),
    ],
)
def test_other_forms(statement, options, verdict):
    result = claim(statement, **options)
    assert result.verdict == verdict, result.reason


def test_the_setting_is_echoed():
    assert outcome("remove-one").read_as.endswith(
        "with probability >= 1 - delta, under remove-one stability, for a loss in [0, M]"
    )


def test_an_unproved_claim_is_not_called_false():
    result = outcome("half-under-the-root")
    assert "may still be true" in result.reason
    assert int(Fraction(result.witness["n"])) >= 100


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("beta-alone", "beta alone"),
        ("beta-dropped", "beta has been dropped"),
        ("tail-uncentred", "beta has been dropped"),
        ("two-sided-one-delta", "log(2/delta)"),
        ("two-sided-loose-constants", "log(2/delta)"),
        ("wrong-convention", "remove-one"),
        ("lost-M", "range of the loss"),
        ("no-delta", "does not grow as delta falls"),
        ("erm-half-penalty", "a factor 2 is lost"),
    ],
)
def test_the_slip_is_named(name, words):
    assert any(words in slip for slip in outcome(name).diagnosis), outcome(name).diagnosis


def test_beta_is_not_said_to_be_dropped_where_it_stands():
    result = claim("Pr(G >= beta + eps) <= 1/(1 + eps^2)", assume="eps > 0")
    assert not any("dropped" in slip for slip in result.diagnosis)


def test_a_constant_for_removal_is_not_mistaken_for_a_slip_alone():
    result = claim("beta <= L^2/(mu*n)", algorithm="strongly-convex")
    assert result.refuted
    assert any("removing a point" in slip for slip in result.diagnosis)


def test_excess_risk_is_named():
    assert "excess risk" in outcome("excess-risk").reason
    result = claim(f"R <= Rstar + {MAIN}", assume="0 <= Rstar <= 1")
    assert result.refuted
    assert any("excess risk" in slip for slip in result.diagnosis)


MENDABLE = [k for k, c in CASES.items() if c["expected"] in ("refuted", "unsupported")]


@pytest.mark.parametrize("name", [name for name in MENDABLE if name != "rate-too-fast"])
def test_every_repair_is_proved_when_fed_back(name):
    assert outcome(name).repairs
    for repair in outcome(name).repairs:
        statement, options = repair.partition(": ")[2], setting_of(name)
        if not statement:
            statement = CASES[name]["claim"]
            options["assume"] = [*options["assume"], repair.partition(" where ")[2]]
        assert claim(statement, **options).proved, repair


@pytest.mark.parametrize(
    ("statement", "n", "beta", "delta"),
    [
        (f"G <= {ROOT}/2", "1e6", "0", "0.05"),
        (f"G <= {ROOT}", "1e6", "0.01", "0.05"),
        (f"G <= 0.9*{ROOT}", "1000", "0", "1e-25"),
        (f"G <= 0.9*{ROOT}", "1e6", "0", "1e-25"),
        (f"G <= (2*n*beta + 1)*{ROOT}", "100", "0.25", "0.99999"),
    ],
)
def test_witnesses_hold_up_at_extreme_values(statement, n, beta, delta):
    point = {"n": n, "beta": beta, "delta": delta}
    result = claim(statement, assume=[f"{name} = {value}" for name, value in point.items()])
    assert result.refuted
    assert all(Fraction(result.witness[name]) == Fraction(v) for name, v in point.items())
    assert Fraction(delta) < Fraction(result.witness["failure_probability"]) <= 1
    assert "coin" in result.witness["distribution"]
    assert result.witness["loss"]


@pytest.mark.parametrize("name", ["beta-alone", "hoeffding-only", "lost-one", "lost-sqrt"])
def test_everyday_witnesses_are_preferred(name):
    result = outcome(name)
    assert Fraction(result.witness["delta"]) <= Fraction(1, 10)
    assert not result.notes


def test_an_extreme_witness_is_owned_up_to_and_the_sound_region_given():
    result = outcome("beta-dropped")
    assert any("everyday" in note for note in result.notes)
    assert any("proved where" in repair for repair in result.repairs)


def test_a_loose_claim_is_compared_with_the_best():
    (note,) = outcome("looser-2M").notes
    claimed, best = map(Fraction, re.findall(r"about ([\d.]+)", note))
    assert (claimed, best) == (Fraction("0.156"), Fraction("0.0402"))
    assert not claim("G <= beta + sqrt((2*beta + 1/n)*log(1/delta)/2)", assume="beta = 0").notes


def test_a_rate_is_proved_with_the_constant_that_it_names():
    result = outcome("rate-classical")
    constant = re.search(r"the constant (\S+), for delta <= 1/2", result.notes[0])[1]
    explicit = CASES["rate-classical"]["claim"].replace("O(", f"{constant}*(")
    assert claim(explicit, **setting_of("rate-classical")).proved
    assert result.cited == ()


def test_a_rate_needs_no_citation():
    result = outcome("rate-2019")
    assert (result.verdict, result.cited) == ("proved", ())


def test_a_rate_that_fails_for_every_constant_is_refuted():
    assert outcome("rate-too-fast").refuted


def test_lesssim_is_a_rate():
    text = r"$G \lesssim (\beta\sqrt{n} + 1/\sqrt{n})\sqrt{\log(1/\delta)}$"
    assert claim(text, assume="delta <= 1/2").proved


@pytest.mark.parametrize("name", ["erm", "sgd"])
def test_an_algorithms_hypotheses_are_listed(name):
    setting = outcome(name).setting
    assert setting
    assert all(line.startswith(("hypothesis: ", "where ")) for line in setting)


def test_hypotheses_keep_their_authors_names_and_definitions():
    setting = outcome("erm").setting
    assert any("objective(rule(S), S) <= objective(v, S)" in line for line in setting)
    assert "where objective(w, S) = training(w, S) + penalty(w)" in setting
    assert not any(line.startswith("where G(") for line in setting)


def test_a_wrong_stability_constant_meets_the_attaining_example():
    result = claim("beta <= L^2*eta*T/n", algorithm="sgd-convex")
    assert result.refuted
    assert f"- {result.witness['L']}*w)*z" in result.witness["loss"]
    lipschitz = Fraction(outcome("erm-lost-square").witness["L"])
    assert 2 * lipschitz**2 > 4 * lipschitz


def test_a_number_may_have_the_name_of_one_of_the_settings_functions():
    result = claim("beta <= 2*W^2/(mu*n)", algorithm="strongly-convex", assume="W >= L")
    assert result.proved
    assert result.read_as.startswith("beta <= 2*W'^2/(mu*n)")


@pytest.mark.parametrize(
    ("statement", "options", "cause"),
    [
        ("G <= k/n", {}, "nothing is assumed about k"),
        ("beta <= 1", {}, "mentions none of"),
        ("G <= 1", {"assume": "Rhat = 0"}, "an assumption mentions"),
        ("G <= 1", {"stability": "swap"}, "not a kind of stability"),
        ("G <= 1", {"loss": "1,0"}, "not a range"),
        ("G <= 1", {"loss": "1"}, "not a range"),
        ("beta <= 1", {"algorithm": "adam"}, "not a known algorithm"),
        ("L <= 1", {"algorithm": "sgd-convex"}, "beta <= ..."),
        ("G <= 1", {"setting": "magic"}, "not a known setting"),
        ("G <= 1", {"setting": "sgd-convex"}, "--algorithm sgd-convex"),
        ("G <= 1", {"library": "missing.proof"}, "missing.proof"),
    ],
)
def test_what_is_not_a_claim_is_refused(statement, options, cause):
    result = claim(statement, **options)
    assert result.verdict == "invalid"
    assert cause in result.reason


@pytest.mark.parametrize("name", ["textbook", "beta-alone", "half-under-the-root"])
def test_a_result_has_no_truth_value(name):
    result = outcome(name)
    with pytest.raises(TypeError, match=r"\.proved"):
        bool(result)
    assert (result.proved, result.refuted) == (name == "textbook", name == "beta-alone")


@pytest.mark.parametrize(
    ("relation", "theorem"), [(">", "replace_one"), (">=", "replace_one_sharp")]
)
def test_a_theorem_that_only_ties_a_strict_claim_is_not_tried_first(relation, theorem):
    words = Vocabulary(integers=frozenset("n"), claim=True)
    texts = (f"Pr(G {relation} beta + eps) <= {TAIL}", "eps > 0")
    formula, assumption = (read_statement(text, words) for text in texts)
    inquiry = Inquiry(make_claim(formula, [assumption]), index_of(None))
    assert next(inquiry.covering(inquiry.tail).candidates(inquiry.places)).names == (theorem,)
