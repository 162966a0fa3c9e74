"""The proof language: what checks, where a broken derivation fails, and a user's own theorems."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

import checker
from checker.trusted.kernel.manifest import PROOFS

TESTS = Path(__file__).parents[1]
TEXTBOOK = (TESTS / "cases" / "textbook.proof").read_text(encoding="utf-8")
LINES = (TESTS / "cases" / "derivations.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
AMPLE = 60  # seconds, so that a loaded machine gives the same verdicts
BRIEF = 3  # for a step that need only fail
# Their failing steps are studied below, so the search for a model is given its time.
STUDIED = ("risk-change-forgotten", "expected-gap-halved", "stability-not-listed")


def text_of(case):
    text = case.get("text") or TEXTBOOK
    for old, new in case.get("edits", []):
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    known = {}

    def run(text, timeout=AMPLE):
        if text not in known:
            path = tmp_path_factory.mktemp("script") / "case.proof"
            path.write_text(text, encoding="utf-8")
            known[text] = checker.check(path, timeout=timeout)
        return known[text]

    return run


@pytest.fixture
def outcome(check):
    def run(name):
        patient = CASES[name]["expected"] == "proved"
        (result,) = check(
            text_of(CASES[name]), AMPLE if patient else 12 if name in STUDIED else BRIEF
        )
        return result

    return run


def steps_of(result):
    return {step.name: step for step in result.steps}


def verdicts(results):
    return [result.verdict for result in results]


@pytest.mark.parametrize("name", [k for k, case in CASES.items() if case["expected"] == "proved"])
def test_sound_derivations_check(outcome, name):
    result = outcome(name)
    assert (result.verdict, result.cited) == ("proved", ())
    assert set(verdicts(result.steps)) == {"proved"}
    assert result.steps[-1].name == "qed"


@pytest.mark.parametrize("name", [k for k, case in CASES.items() if case["expected"] != "proved"])
def test_broken_derivations_fail_at_the_first_wrong_step(outcome, name):
    case, result = CASES[name], outcome(name)
    assert result.verdict not in {"proved", "cited", "invalid"} - set(case.get("also", ()))
    assert not (result.refuted and case.get("theorem_is_true"))
    if "at" in case:
        first = next(step for step in result.steps if step.verdict != "proved")
        assert first.name == case["at"]
        assert case["at"] in text_of(case).splitlines()[first.line - 1]


def test_only_the_steps_that_rest_on_a_wrong_one_are_conditional(outcome):
    result = outcome("risk-change-forgotten")
    found = {name: step.verdict for name, step in steps_of(result).items()}
    assert result.verdict == "unsupported"
    assert "may still be true" in result.reason
    assert found["expected_gap"] == found["train_change"] == "proved"
    assert found["tail"] == found["qed"] == "conditional"


@pytest.mark.parametrize(
    ("name", "at"),
    [("risk-change-forgotten", "gap_change"), ("expected-gap-halved", "expected_gap")],
)
def test_a_false_probabilistic_step_gets_a_finite_model(outcome, name, at):
    step = steps_of(outcome(name))[at]
    assert step.verdict == "refuted"
    assert {"Z", "P", "loss", "n", "beta"} <= set(step.witness)
    left, right = re.search(r"is (\S+), and the right side is (\S+)$", step.reason).groups()
    assert Fraction(left) > Fraction(right)


def test_a_true_step_that_lists_too_little_is_not_called_false(outcome):
    step = steps_of(outcome("stability-not-listed"))["one_point"]
    assert step.verdict == "unsupported"
    assert "does not follow from what it lists" in step.reason


HEAD = "theorem t\n  given real x\n"


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("", 1, 1, "there is no theorem"),
        (HEAD + "  show x <= y\nproof qed", 3, 13, "y is not declared"),
        (HEAD + "  show x <= * 2\nproof qed", 3, 13, "'*' is out of place"),
        (HEAD + "  show x + 1\nproof qed", 3, 8, "not a statement"),
        (HEAD + "  show sin(x) <= 1\nproof qed", 3, 8, "sin is not a known function"),
        (HEAD + "  given real x\n  show x <= x\nproof qed", 3, 3, "x is declared twice"),
        (HEAD + "  show x <= x\nproof\n  qed by magic", 5, 10, "magic is not known"),
        (HEAD + "  show x <= x\nproof\n  qed by t", 5, 10, "t is not known"),
        (HEAD + "  show x <= x\nproof\n  qed by induction(x)", 5, 10, "induction takes"),
        (HEAD + "  show x <= x\nproof\n  qed by markov", 5, 10, "markov needs a value"),
        (HEAD + "  show x <= x\nproof\n  step a: x = x\n  step a: x = x\n  qed", 6, 8, "is taken"),
    ],
)
def test_an_error_has_its_place_its_cause_and_a_remedy(check, text, line, column, cause):
    (result,) = check(text)
    assert (result.verdict, result.line, result.column) == ("invalid", line, column)
    assert result.file.endswith("case.proof")
    said, _, remedy = result.reason.partition("; ")
    assert cause in said
    assert remedy


def test_one_unreadable_theorem_does_not_stop_the_next(check):
    text = "theorem a show y > 0 proof qed\ntheorem b show 1 > 0 proof qed"
    assert verdicts(check(text)) == ["invalid", "proved"]


def test_every_construct_of_version_1_still_checks():
    *proved, borrowed = checker.check(TESTS / "formats" / "language-1.proof", timeout=AMPLE)
    assert [(r.name, r.reason) for r in proved if not r.proved] == []
    assert len(proved) == 7
    assert (borrowed.verdict, borrowed.source) == ("conditional", "folklore")


RECURRENCE = """theorem growth
  given integer T
  given real d(k in 0..T), a
  assume T >= 0, d(0) = {start}
  assume next: for all k in 1..T: d(k) <= d(k - 1) + a
  show d(T) <= a*T
proof
  step all_along: for all k in 0..T: d(k) <= a*k
    by induction(k), next(k = k)
  qed by all_along(k = T)
"""


def test_induction_needs_its_base_case(check):
    assert verdicts(check(RECURRENCE.format(start=0))) == ["proved"]
    (broken,) = check(RECURRENCE.format(start=1))
    assert verdicts([broken, *broken.steps]) == ["refuted", "refuted", "conditional"]


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("max(x, 0)^2 <= x^2 by cases(x >= 0)", "proved"),
        ("max(x, 0) <= x by cases(x >= 0)", "refuted"),
        ("2*x <= x^2 + 1 < x^2 + 2 = 2 + x*x", "proved"),
        ("x <= x + 2 <= x + 1", "refuted"),
        ("x/x = 1", "undefined"),
    ],
)
def test_every_case_and_every_link_is_checked(check, step, verdict):
    (result,) = check(f"{HEAD}  show x <= x\nproof\n  step s: {step}\n  qed")
    assert result.steps[0].verdict == verdict
    assert result.verdict == ("proved" if verdict == "proved" else "unsupported")


def test_a_false_theorem_proves_nothing_later(check):
    first, second = check(
        f"{HEAD} show x > 0 proof qed\ntheorem u show 0 > 1 proof qed by t(x = -1)"
    )
    assert first.refuted
    assert second.verdict in ("conditional", "refuted")


def shipped(file, name):
    text = next(PROOFS.rglob(file)).read_text(encoding="utf-8")
    return re.search(rf"^theorem {name} .*?(?=^theorem |\Z)", text, re.M | re.S)[0]


def test_a_citation_is_known_by_its_statement_and_not_by_its_name(check):
    text = shipped("moments.proof", "moment_bound").partition("\nproof\n")[0] + ' cited "a paper"'
    assert verdicts(check(text.replace("theorem moment_bound", "theorem mine"))) == ["cited"]
    assert verdicts(check(text.replace("24*sqrt(2)", "23*sqrt(2)"))) == ["conditional"]


def test_a_citation_shows_in_what_rests_on_it(check):
    text = (
        f'{HEAD} show exp(x) > x cited "a friend"\ntheorem u show exp(2) > 2 proof qed by t(x = 2)'
    )
    _, user = check(text)
    assert (user.verdict, user.cited) == ("conditional", ("t",))
    assert "a friend" in user.reason


# A theorem may write the setting out, in place of naming it.
WRITTEN_OUT = """  given integer n
  given real beta, lo, hi, delta
  given distribution P on Z
  given real loss(S in Z^n, z in Z)
  assume n >= 1, beta >= 0, lo < hi, 0 < delta < 1
  assume bounded: for all S in Z^n, z in Z: lo <= loss(S, z) <= hi
  assume stable: for all S in Z^n, i in 1..n, w in Z, z in Z:
    abs(loss(S, z) - loss(S[i := w], z)) <= beta
  let gap(S in Z^n) = E[z ~ P](loss(S, z)) - sum(loss(S, S[j]), j, 1, n)/n
"""
TOO_GOOD = "beta + (hi - lo)*sqrt(log(1/delta)/(200*n))"


def own_theorem(folder, allowance, ending):
    path = folder / "own.proof"
    show = f"show Pr[S ~ P^n](gap(S) > {allowance}) <= delta"
    path.write_text(f"theorem mine\n{WRITTEN_OUT}  {show}\n{ending}\n", encoding="utf-8")
    return path


def test_a_users_proved_theorem_gives_numbers(tmp_path):
    allowance = "2*beta + (2*n*beta + (hi - lo))*sqrt(log(1/delta)/(2*n))"
    ending = f"""proof
      step rarer: Pr[S ~ P^n](gap(S) > {allowance})
        <= Pr[S ~ P^n](gap(S) > {allowance.removeprefix("2*")})
      qed by rarer, bounded, stable, replace_one"""
    own = own_theorem(tmp_path, allowance, ending)
    result = checker.bound(
        n=1000, beta=0.001, delta=0.05, digits=4, theorem="mine", library=own, timeout=AMPLE
    )
    assert (result.verdict, result.theorem, result.gap) == ("proved", "mine", "0.1182")


def test_a_users_cited_theorem_is_used_but_only_conditionally(tmp_path):
    own = own_theorem(tmp_path, TOO_GOOD, 'cited "my notes"')
    result = checker.claim("G <= beta + sqrt(log(1/delta)/(200*n))", library=own, timeout=AMPLE)
    assert (result.verdict, result.theorem, result.cited) == ("conditional", "mine", ("mine",))


def test_bound_picks_a_users_theorem_where_it_is_tightest(tmp_path):
    own = own_theorem(tmp_path, TOO_GOOD, 'cited "my notes"')
    result = checker.bound(n=1000, beta=0.001, delta=1e-6, digits=3, library=own, timeout=AMPLE)
    assert (result.verdict, result.theorem, result.gap) == ("conditional", "mine", "0.00932")
