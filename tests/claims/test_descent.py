"""Claims about gradient descent and SGD."""

import json
from pathlib import Path

import pytest

import checker

AMPLE = 20  # seconds, so that a loaded machine gives the same verdicts
LINES = (Path(__file__).parents[1] / "cases" / "descent.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("name", CASES)
def test_each_case_gets_its_verdict(name):
    case = CASES[name]
    options = {key: case[key] for key in ("algorithm", "loss", "assume") if key in case}
    result = checker.claim(case["claim"], timeout=AMPLE, **options)
    assert result.verdict == case["expected"], result.reason


def test_sgd_is_assumed_to_take_its_steps_and_not_to_meet_a_recurrence():
    result = checker.claim("beta <= 2*L^2*eta*T/n", algorithm="sgd-convex", timeout=AMPLE)
    assert result.read_as == "beta <= 2*L^2*eta*T/n, for the algorithm sgd-convex, for integer T"
    hypotheses = " ".join(result.setting)
    assert "project(iterate(" in hypotheses
    assert "distance" not in hypotheses
