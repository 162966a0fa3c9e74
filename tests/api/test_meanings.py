"""Names with a usual meaning, in every command: e, m, R_emp, and c_i under a sum."""

import json
import re

import pytest

import checker

MAIN = "G <= beta + (2*n*beta + 1)*sqrt(log(1/delta)/(2*n))"


@pytest.mark.parametrize(
    ("goal", "options", "verdict", "read_as"),
    [
        ("1 + x <= e^x", {}, "proved", "1 + x <= exp(x)"),
        ("e < 2", {}, "refuted", "exp(1) < 2"),
        ("log(e) = 1", {}, "proved", "log(exp(1)) = 1"),
        (r"$e^x \ge e$", {"assume": "x >= 1"}, "proved", "x >= 1 implies exp(x) >= exp(1)"),
        ("x > 2", {"assume": "x >= e"}, "proved", "x >= exp(1) implies x > 2"),
        ("e > 2", {"assume": "e > 0"}, "proved", "exp(1) > 0 implies exp(1) > 2"),
        ("e^2 >= 0", {}, "proved", "e^2 >= 0"),
        ("e^2 <= e", {"assume": "0 <= e <= 1"}, "proved", "0 <= e and e <= 1 implies e^2 <= e"),
        (r"e^2 \ge e", {"assume": "0 < e < 1"}, "refuted", "0 < e and e < 1 implies e^2 >= e"),
        ("e > 2", {"assume": "e < x < 1"}, "refuted", "e < x and x < 1 implies e > 2"),
        ("e > 2", {"integer": "e"}, "refuted", "given e in Integer: e > 2"),
    ],
)
def test_e_is_eulers_number_unless_it_serves_as_a_variable(goal, options, verdict, read_as):
    result = checker.prove(goal, **options)
    assert (result.verdict, result.read_as) == (verdict, read_as)


def test_e_in_a_step_and_in_a_number():
    steps = checker.prove("e^x > 0", step="e > 2").steps
    assert (steps[0].verdict, steps[0].read_as) == ("proved", "exp(1) > 2")
    found = checker.bound(n=1000, beta="1/m", delta="e^-3", loss="[0, e]")
    assert found.gap == checker.bound(n=1000, beta="1/n", delta="exp(-3)", loss="0,exp(1)").gap
    assert found.proved


def script(tmp_path, text):
    path = tmp_path / "a.proof"
    path.write_text(f"theorem a {text} proof qed\n", encoding="utf-8")
    (result,) = checker.check(path)
    return result


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("given real x show 1 + x <= e^x and e > 2", "proved"),
        ("given real e show e > 2", "refuted"),
        ("given real x, y assume x, y > 0 show x*y > 0", "proved"),
        ("given real 𝛽 assume 𝛽 ≥ 0 show 𝛽 – 2∗𝛽 ≤ 0", "proved"),
        ("given real x show min(x, 1,000) <= 0", "invalid"),
        ("given real c_i given integer n assume n >= 0 show sum(c_i, i, 1, n) = n*c_i", "invalid"),
        ("given real c(i in 1..2) show sum(c_i, i, 1, 2) = c_1 + c_2", "proved"),
        ("show for all x in 0.1..0.9: x > 5", "invalid"),
        ("given x in 1/4..3/4 show x > 5", "invalid"),
        ("given real a, b assume 0 < a < b < 1 show for all x in a..b: x > 5", "invalid"),
    ],
)
def test_a_proof_file_is_read_as_it_is_meant(tmp_path, text, verdict):
    assert script(tmp_path, text).verdict == verdict


def test_a_range_that_looks_like_an_interval_is_said_to_be_of_integers(tmp_path):
    assert ".. means integers" in script(tmp_path, "show for all x in 0..1: x^2 = x").notes[-1]
    assert not script(tmp_path, "show for all i in 0..1: i^2 = i").notes


def test_an_entry_of_a_sequence_is_never_a_constant():
    goal = "sum(c_i^2, i, 1, n) <= sum(c_i, i, 1, n)^2/n"
    result = checker.prove(goal, assume="n >= 1", integer="n", timeout=2)
    assert not result.proved
    assert "sum(c(i)^2, i, 1, n)" in result.read_as
    assert checker.prove("sum(c_i, i, 1, n) >= 0", assume="c_i >= 0", integer="n").proved
    assert checker.prove("a(3) > 0", sequence="a", assume="for all t in Integer: a(t) > 0").proved
    assert checker.claim("G <= sum(c_i, i, 1, n)", assume="c_i > 0").verdict == "invalid"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (MAIN.replace("*n", "*m"), ()),
        (MAIN.replace("*n", "*N"), ()),
        (MAIN.replace("G <=", "R <= R_emp +"), ()),
        (MAIN.replace("G <=", "L_D <= L_S +").replace("beta", "beta_n"), ()),
        (MAIN.replace("*n", "*m"), "m > 0"),
        (MAIN.replace("1/delta", "e/delta"), ()),
    ],
)
def test_other_names_in_a_claim(claim, assume):
    result = checker.claim(claim, assume=assume, stability="Replace-one")
    assert result.proved
    assert "is read as" in result.notes[0]


def test_an_m_that_is_no_sample_size_stays_a_variable():
    assert "<= m" in checker.claim("E[G] <= m", assume="m >= beta").read_as
    assert not checker.claim("E[G] <= m/2", assume="m >= beta", timeout=2).proved
    assert not checker.claim("E[G] <= beta*m", assume="0 < m < 1", timeout=2).proved


@pytest.mark.parametrize(
    ("goal", "assume", "advice", "mended"),
    [
        ("2*ab <= a^2 + b^2", (), "write *", ("2*a*b <= a^2 + b^2", ())),
        (r"ab \ge 0", "ab > 0", "write *", (r"ab \ge 0", "a*b > 0")),
        ("logx < x", "x > 0", "brackets", ("log(x) < x", "x > 0")),
        ("ln2 < 1", (), "brackets", ("ln(2) < 1", ())),
        ("x2 + 1 >= 2*x", (), "x^2", ("x^2 + 1 >= 2*x", ())),
        (r"\varepsilon > 0", "eps > 1", "spell them alike", (r"\varepsilon > 0", "varepsilon > 1")),
        ("x*y < 1", "0 < x, y < 1", "its own range", ("x*y < 1", ["0 < x < 1", "0 < y < 1"])),
        ("0 < x < infinity", "x > 1", "leave out", ("0 < x", "x > 1")),
        ("a_2 < a_1", "a_{t+1} < a_t", "for all t", ("a_2 < a_1", "for all t >= 1: a_{t+1} < a_t")),
    ],
)
def test_a_true_statement_is_not_refuted_for_its_spelling(goal, assume, advice, mended):
    refusal = checker.prove(goal, assume=assume)
    assert refusal.verdict == "invalid"
    assert advice in refusal.reason
    assert checker.prove(mended[0], assume=mended[1]).proved


def test_such_a_name_stays_a_variable_where_the_statement_is_proved():
    assert checker.prove("ab + a + b + inf > a + b + inf", assume="ab > 0").proved


@pytest.mark.parametrize(
    ("claim", "assume", "advice"),
    [
        (MAIN.replace("(2*n)", "(2*m)"), (), "write n for it"),
        (MAIN.replace("(2*n)", "(2*m)"), "m > 0", "write n for it"),
        (MAIN.replace("beta", "gamma"), "gamma > 0", "write beta for it"),
        (MAIN.replace("n*beta", "nbeta"), (), "write *"),
    ],
)
def test_a_true_bound_is_not_refuted_for_its_spelling(claim, assume, advice):
    refusal = checker.claim(claim, assume=assume, timeout=2)
    assert refusal.verdict == "invalid"
    assert advice in refusal.reason


def test_numbers_as_they_are_typed():
    typed = checker.bound(n="10,000", beta="1/n", delta="5%", loss="[0, 1]", stability="remove-one")
    clean = checker.bound(n=10_000, beta="1/n", delta=0.05, stability="remove")
    assert (typed.n, typed.delta, typed.gap) == ("10000", "0.05", clean.gap)
    assert "write 0.05" in checker.bound(n=100, beta=0, delta="95%").reason
    assert "with a point" in checker.bound(n=100, beta=0, delta="0,05").reason
    assert "digits alone" in checker.bound(n="10.000", beta=0, delta=0.05).reason


def lines(tmp_path, *texts):
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join(texts), encoding="utf-8")
    return checker.check(path)


NEAR_MISSES = {
    **dict.fromkeys(("Loss", "LOSS", "loss_range", "loss "), "loss"),
    **dict.fromkeys(("integer", "ints", "intergers", "--integer"), "integers"),
    **dict.fromkeys(("assumptions", "assumes", "asume", "given", "Hypotheses"), "assume"),
    **dict.fromkeys(("expect", "Expected", "expected_verdict"), "expected"),
    **{"step": "steps", "sequence": "sequences", "stabilty": "stability", "algo": "algorithm"},
}


def test_a_key_that_is_nearly_a_known_one_is_refused(tmp_path):
    results = lines(tmp_path, *(json.dumps({"goal": "1 < 2", key: "x"}) for key in NEAR_MISSES))
    for result, meant in zip(results, NEAR_MISSES.values(), strict=True):
        assert result.verdict == "invalid"
        assert f'write "{meant}"' in result.reason


def test_other_keys_are_remarks(tmp_path):
    remarks = dict.fromkeys(("why", "source", "note", "claim_id", "step_count", "also", "ID"), 1)
    pair = {"claim": "E[G] <= beta", "loss": [0, 2], "expected": "Proved"}
    first, second = lines(tmp_path, json.dumps({"goal": "1 < 2", **remarks}), json.dumps(pair))
    assert first.proved and second.proved
    assert "[0, 2]" in second.read_as


def test_json_that_loses_a_part_of_the_question_is_refused(tmp_path):
    twice = '{"goal": "x > 0", "assume": "x > 1", "assume": "x < 2"}'
    form_feed, unknown_escape = r'{"goal": "$\frac12 < 1$"}', r'{"goal": "$1 \le 2$"}'
    mended = [line.replace("\\", "\\\\") for line in (form_feed, unknown_escape)]
    results = lines(tmp_path, twice, form_feed, unknown_escape, *mended)
    assert [r.verdict for r in results] == ["invalid"] * 3 + ["proved"] * 2
    assert "twice" in results[0].reason
    assert "backslash" in results[1].reason and "backslash" in results[2].reason


@pytest.mark.parametrize(
    ("line", "advice"),
    [("# mine", "no comments"), ('{"goal": "1 < 2"},', "commas between"), ('{"id": 1,}', "comma")],
)
def test_a_line_that_is_not_json_is_told_why(tmp_path, line, advice):
    assert advice in lines(tmp_path, line)[0].reason


def test_the_advice_for_an_unknown_name_leads_to_the_theorem():
    refusal = checker.claim(MAIN.replace("+ 1", "+ B"))
    assert refusal.verdict == "invalid"
    assert "B > 0" not in refusal.reason  # for a small B and a loss in [0, 1], it is false
    assert re.search(r"\bM\b", refusal.reason)
    assert checker.claim(MAIN.replace("+ 1", "+ M")).proved
