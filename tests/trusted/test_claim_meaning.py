"""A claim means what it reads as."""

from dataclasses import replace

import pytest
from real_algorithms import terms

from checker.trusted import kernel
from checker.trusted.statements.claims import Claim, ClaimProof
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.settings import shipped
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
from checker.trusted.statements.symbols import BETA, GAP
from checker.trusted.terms import FALSE, INTEGER, show, variable

STABLE = shipped("uniform_stability")


def claim(formula, assume="", setting="uniform_stability", loss="0, 1"):
    return Claim(shipped(setting), *terms(formula), terms(assume), terms(loss) or None)


def test_a_bare_bound_spelled_out():
    assumptions, goal = claim("G <= beta").meaning()
    assert list(map(show, assumptions)) == [
        *("n >= 1", "beta >= 0", "0 < 1"),
        "for all S in Z^n, z in Z: 0 <= loss(S, z) and loss(S, z) <= 1",
        "for all S in Z^n, i in 1..n, z in Z, w in Z: abs(loss(S, w) - loss(S[i := z], w)) <= beta",
        *("0 < delta", "delta < 1"),
    ]
    assert show(goal) == (
        "Pr[S ~ P^n](E[z ~ P](loss(S, z)) - sum(loss(S, S[i]), i, 1, n)/n <= beta) >= 1 - delta"
    )


def test_a_setting_that_borrows_a_shipped_name_is_written_out():
    weaker = replace(STABLE, hypotheses=(*STABLE.hypotheses, *terms("beta < 0")))
    reading = str(Claim(weaker, GAP <= 0))
    assert "not the library's" in reading
    assert "assume beta < 0" in reading
    assert STABLE.reads not in reading


def test_integers_are_named_in_the_reading():
    assert str(claim("E[G] <= k", "k > 0")) == (
        "E(G) <= k, under replace-one stability, for a loss in [0, 1], for integer k, if k > 0"
    )


@pytest.mark.parametrize(
    "misleading",
    [
        claim("G <= 0", "G <= 0"),
        claim("G <= 0", "E[G] <= 0"),
        claim("G <= 0", loss="0, R"),
        claim("G <= O(beta)"),
        claim("sum(Pr(G > i), i, 1, n) <= 1"),
        claim("G <= P", "P > 1"),
        claim("G + 1"),
        Claim(STABLE, variable("G", INTEGER) <= 1),
        Claim(STABLE, GAP <= variable("n")),
        Claim(STABLE, GAP <= variable("delta", INTEGER)),
        Claim(STABLE, GAP <= variable("M", INTEGER)),
        Claim(STABLE, GAP <= variable("c"), (variable("c", INTEGER) > 1,)),
        Claim(replace(STABLE, hypotheses=(GAP <= 0,)), GAP <= 0),
        Claim(replace(STABLE, symbols=(*STABLE.symbols, (BETA, GAP))), GAP <= 0),
        claim("G <= S", "S > 1"),
        claim("beta >= 0", setting="strongly_convex", loss=""),
        claim("beta <= 2*beta", setting="strongly_convex", loss=""),
        claim("beta <= G", setting="strongly_convex", loss=""),
        claim("E[G] <= beta", setting="strongly_convex", loss=""),
        claim("beta <= 2", setting="strongly_convex", loss="-1, 1"),
    ],
    ids=lambda misleading: show(misleading.formula),
)
def test_a_misleading_claim_has_no_meaning(misleading):
    with pytest.raises(Unconfirmed):
        misleading.meaning()


def admitted(assumptions, goal):
    statement = Statement(tuple(assumptions), goal)
    parts = (kernel.cite(p, "given", "a test") for p in (statement.term, defined(statement.term)))
    return Proof(statement, *parts)


def test_a_proof_is_of_the_claim_and_of_nothing_near_it():
    claimed = claim("G <= beta", "n >= 2")
    assumptions, goal = claimed.meaning()
    assert ClaimProof(claimed, admitted(assumptions[::-1], goal)).statement.goal is goal
    assert ClaimProof(claimed, admitted(assumptions[:2], FALSE)).statement.goal is FALSE
    for other in [
        admitted((*assumptions, *terms("n >= 3")), goal),
        admitted(terms("n < 0"), FALSE),
        admitted(*claim("G <= 2*beta", "n >= 2").meaning()),
        admitted(*claim("G <= beta", "n >= 2", "removal_stability").meaning()),
        admitted(*claim("G <= beta", "n >= 2", loss="0, 1/2").meaning()),
    ]:
        with pytest.raises(Unconfirmed):
            ClaimProof(claimed, other)
