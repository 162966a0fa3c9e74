"""Claims on the leave-one-out risk, under the weaker stabilities and under privacy."""

import json
from pathlib import Path

import pytest

import checker

AMPLE = 20  # seconds, so that a loaded machine gives the same verdicts
LINES = (Path(__file__).parents[1] / "cases" / "stabilities.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
SLIPS = {
    "average-abs": "one side only",
    "hypothesis-convention": "2*beta",
    "randomized-abs-inside": "abs has moved inside",
}


@pytest.mark.parametrize("name", CASES)
def test_each_case_gets_its_verdict_and_its_slip(name):
    case = CASES[name]
    options = {key: case[key] for key in ("setting", "stability", "loss", "assume") if key in case}
    result = checker.claim(case["claim"], timeout=AMPLE, **options)
    assert result.verdict == case["expected"], result.reason
    if name in SLIPS:
        assert SLIPS[name] in " ".join(result.diagnosis)
        assert result.repairs


def test_only_a_claim_on_the_leave_one_out_risk_assumes_stable_shorter_rules():
    plain = checker.claim("E[G] <= 2*beta", stability="remove", timeout=AMPLE)
    assert plain.read_as == "E(G) <= 2*beta, under remove-one stability, for a loss in [0, 1]"
    left_out = checker.claim("E[R - Rloo] <= beta", stability="remove", timeout=AMPLE)
    assert "shorter sample" in left_out.read_as
