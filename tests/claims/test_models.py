"""The minimisers and their presets: claims, derived numbers, and scikit-learn's conventions."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC

import checker

CASES = Path(__file__).parent.parent / "cases"
LOGISTIC = {"algorithm": "logistic", "assume": "lam = 0.01, kappa = 1", "n": 50000, "delta": 0.05}


def cases(name):
    rows = map(json.loads, (CASES / name).read_text(encoding="utf-8").splitlines())
    return [pytest.param(row, id=row["id"]) for row in rows]


@pytest.mark.parametrize("case", cases("minimisers.jsonl"))
def test_a_claim_gets_its_verdict(case):
    options = {
        key: case[key] for key in ("algorithm", "assume", "stability", "loss") if key in case
    }
    assert checker.claim(case["claim"], **options).verdict == case["expected"]


@pytest.mark.parametrize("case", cases("presets.jsonl"))
def test_a_preset_derives_its_stability_and_range(case):
    values = ", ".join(f"{name} = {value}" for name, value in case["values"].items())
    common = {"n": case["n"], "delta": case["delta"]}
    result = checker.bound(algorithm=case["algorithm"], assume=values, **common)
    by_hand = checker.bound(beta=case["beta"], loss=f"0,{case['range']}", **common)
    lo, hi = map(float, result.loss_range.strip("[]").split(","))
    assert float(result.beta) == pytest.approx(float(case["beta"]), rel=1e-3)
    assert hi - lo == pytest.approx(float(case["range"]), rel=1e-3)
    assert float(result.gap) == pytest.approx(float(by_hand.gap), rel=1e-3)


def test_the_classification_error_is_bounded_through_the_clipped_loss():
    result = checker.bound(**LOGISTIC, train_risk=0.1)
    clipped = checker.bound(beta="0.002/log(2)", n=50000, delta=0.05)
    expected = 0.1 / math.log(2) + float(clipped.gap)
    assert float(result.other_bounds["classification error"]) == pytest.approx(expected, rel=1e-3)
    assert not result.notes


def test_a_bound_that_is_no_better_than_a_trivial_predictor_says_so():
    risk, error = checker.bound(**LOGISTIC, train_risk=0.68).notes
    assert "always predicting 0" in risk
    assert "tossing a coin" in error


def test_a_training_risk_outside_the_derived_range_is_refused():
    assert checker.bound(**LOGISTIC, train_risk=7).verdict == "invalid"


@pytest.mark.parametrize(
    ("model", "loss", "lam"),
    [
        (LogisticRegression(C=0.02, tol=1e-10), lambda p, y: np.log1p(np.exp(-y * p)), 1 / 8),
        (LinearSVC(C=0.02, loss="hinge", tol=1e-8), lambda p, y: np.maximum(0, 1 - y * p), 1 / 8),
        (Ridge(alpha=25), lambda p, y: (p - y) ** 2, 25 / 200),
    ],
    ids=["logistic", "svm", "ridge"],
)
def test_scikit_learn_minimises_our_objective_at_the_manuals_lam(model, loss, lam):
    random = np.random.RandomState(0)
    y = random.choice([-1, 1], 200)
    X = (random.normal(size=(200, 3)) + y[:, None]) / 3
    w = model.set_params(fit_intercept=False).fit(X, y).coef_.ravel()
    nearby = [w * 0.99, w * 1.01, *(w + random.normal(size=(20, 3)) / 100)]

    def is_minimiser(lam):
        values = [loss(X @ v, y).mean() + lam * v @ v for v in (w, *nearby)]
        return values[0] == min(values)

    assert [is_minimiser(lam * factor) for factor in (0.5, 1, 2)] == [False, True, False]
