"""A claim means what it reads as."""

import pytest
from real_algorithms import claim, terms

from checker.trusted import kernel
from checker.trusted.statements.claims import Claim, ClaimProof
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
from checker.trusted.statements.symbols import BETA, GAP, N
from checker.trusted.terms import FALSE, INTEGER, variable


def test_a_bare_bound_spelled_out():
    assert str(claim("G <= beta").meaning()) == (
        "given n in Integer, P in Law(Z), loss(Z^*, Z) in Real:"
        " n >= 1 and beta >= 0 and 0 < delta and delta < 1 and 0 < 1"
        " and (for all S in Z^n, z in Z: 0 <= loss(S, z) and loss(S, z) <= 1)"
        " and (for all S in Z^n, i in 1..n, z in Z, w in Z:"
        " abs(loss(S, w) - loss(S[i := z], w)) <= beta)"
        " implies Pr[S ~ P^n](E[z ~ P](loss(S, z)) - sum(loss(S, S[i]), i, 1, n)/n <= beta)"
        " >= 1 - delta"
    )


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
        Claim(GAP <= 0, stability="Remove"),
        Claim(variable("G", INTEGER) <= 1),
        Claim(GAP <= variable("n")),
        Claim(GAP <= variable("delta", INTEGER)),
        Claim(GAP <= variable("M", INTEGER)),
        Claim(GAP <= variable("c"), (variable("c", INTEGER) > 1,)),
        claim("beta <= 1", algorithm="magic"),
        claim("beta >= 0", algorithm="sgd-convex"),
        claim("beta <= 2*beta", algorithm="sgd-convex"),
        claim("beta <= 0", "change <= 0", algorithm="sgd-convex"),
        Claim(BETA <= variable("T") / N, algorithm="sgd-convex"),
        claim("beta <= L^2/(mu*n)", stability="remove", algorithm="strongly-convex"),
        claim("beta <= 2", loss="-1, 1", algorithm="strongly-convex"),
    ],
    ids=str,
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
        admitted(*claim("G <= beta", "n >= 2", "remove").meaning()),
        admitted(*claim("G <= beta", "n >= 2", loss="0, 1/2").meaning()),
    ]:
        with pytest.raises(Unconfirmed):
            ClaimProof(claimed, other)
