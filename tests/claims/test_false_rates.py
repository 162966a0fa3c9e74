"""A rate is refuted only by a proof that an example breaks it for every constant."""

import json
from dataclasses import replace

import pytest

import checker
from checker.claims.false_rates import false_rate
from checker.claims.reader import make_claim
from checker.claims.settings_index import index_of
from checker.trusted import kernel
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import BETA, BIG_O, DELTA, GAP, MEAN, N
from checker.trusted.terms import FALSE, ONE, absolute, call, log, sqrt, variable
from checker.trusted.witnesses.cells_and_coins import BIAS
from checker.trusted.witnesses.rates import STAGE
from checker.workers import clock

SMALL = [DELTA <= ONE / 4]
L, LAM = variable("L"), variable("lam")


def order(term):
    return call(BIG_O, term)


def search(claim):
    with clock.limit(120):
        return false_rate(claim, index_of(None))


TOO_FAST = make_claim(GAP <= order(BETA + log(1 / DELTA) / N), SMALL)


@pytest.mark.parametrize(
    "claim",
    [
        TOO_FAST,
        make_claim(GAP <= order(sqrt(log(1 / DELTA) / N)), SMALL),
        make_claim(absolute(GAP) <= order(BETA) + order(1 / sqrt(N))),
        make_claim(call(MEAN, GAP) <= order(BETA**2)),
        make_claim(BETA <= order(L / (LAM * N)), algorithm="regularized"),
    ],
    ids=str,
)
def test_no_constant_saves_it(claim):
    assert search(claim).witness.verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        make_claim(GAP <= order(BETA * log(1 / DELTA) + sqrt(log(1 / DELTA) / N)), SMALL),
        make_claim(call(MEAN, GAP) <= order(BETA / 1000)),
        make_claim(BETA <= order(L**2 / (10**6 * LAM * N)), algorithm="regularized"),
    ],
    ids=str,
)
def test_a_true_rate_is_not_refuted_however_large_its_constant(claim):
    assert search(claim) is None


def test_the_witness_is_refused_if_any_part_is_changed():
    witness = search(TOO_FAST).witness
    true_rate = make_claim(GAP <= order(BETA + sqrt(log(1 / DELTA) / N)), SMALL)
    absurd = kernel.conjoin((witness.theorem, kernel.assume(FALSE)))
    for change in (
        {"claim": true_rate},
        {"claim": replace(TOO_FAST, assumptions=(DELTA <= ONE / 100,))},
        {"claim": replace(TOO_FAST, formula=GAP <= BETA)},
        {"theorem": absurd},
        {"fits": witness.theorem},
        {"point": {**witness.point, BIAS: 2 * ONE}},
        {"point": {**witness.point, N: N}},
        {"point": {**witness.point, STAGE: ONE}},
        {"point": {**witness.point, variable("constant_1"): ONE}},
    ):
        with pytest.raises(Unconfirmed):
            replace(witness, **change)


def test_its_certificate_replays(tmp_path):
    path = tmp_path / "rate.json"
    checker.claim("G <= O(beta + log(1/delta)/n)", assume=["delta <= 1/4"], certificate=path)
    assert [result.verdict for result in checker.replay(path)] == ["refuted"]
    stored = json.loads(path.read_text())
    path.write_text(json.dumps(stored).replace('"fits"', '"unused"'))
    assert [result.verdict for result in checker.replay(path)] == ["invalid"]
