"""Claims about a fixed rule, a class of rules and a posterior."""

import json
from pathlib import Path

import pytest

import checker

LINES = (Path(__file__).parents[1] / "cases" / "classes.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("name", CASES)
def test_each_case_gets_its_verdict(name):
    case = CASES[name]
    result = checker.claim(
        case["claim"],
        setting=case["setting"],
        assume=case.get("assume", []),
        integer=case.get("integers", []),
        loss=case["loss"],
        timeout=20,
    )
    assert result.verdict == case["expected"], result.reason
