"""Only the kernel's rules make a theorem, and only a theorem makes a proof."""

import copy
import pickle
from collections import namedtuple
from types import SimpleNamespace

import pytest
from random_terms import read

from checker.trusted import kernel
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.kernel.theorem import Sequent, rule
from checker.trusted.statements.claims import Claim, ClaimProof
from checker.trusted.statements.settings import shipped
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
from checker.trusted.terms import FALSE, TRUE, Term
from checker.trusted.witnesses.points import PointWitness, at_point, failure

TRIVIAL = kernel.conjoin(())


@pytest.mark.parametrize("kind", [Theorem, Term])
def test_no_constructor_and_no_subclass(kind):
    with pytest.raises(TypeError):
        kind()
    with pytest.raises(TypeError):
        type("Forged", (kind,), {})


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_no_copy(duplicate):
    with pytest.raises(TypeError):
        duplicate(TRIVIAL)


@pytest.mark.parametrize(("thing", "field"), [(TRIVIAL, "conclusion"), (TRUE, "op")])
def test_no_change(thing, field):
    with pytest.raises(AttributeError):
        setattr(thing, field, FALSE)
    with pytest.raises(AttributeError):
        delattr(thing, field)


def test_no_rule_outside_the_kernel():
    with pytest.raises(TypeError):
        rule(lambda: Sequent(FALSE))


@pytest.mark.parametrize(
    "premise", [namedtuple("Forged", "conclusion")(FALSE), SimpleNamespace(conclusion=FALSE)]
)
def test_a_lookalike_is_no_premise(premise):
    with pytest.raises(RuleError):
        kernel.conjoin((premise,))


def test_a_premise_cannot_hide_its_hypotheses_in_a_keyword():
    with pytest.raises(RuleError):
        kernel.conjoin(theorems=(kernel.assume(FALSE),))


def test_a_lookalike_is_no_proof():
    with pytest.raises(Unconfirmed):
        Proof(Statement((), FALSE), Sequent(FALSE), TRIVIAL)
    claim = Claim(shipped("uniform_stability"), read("1 < 0"))
    with pytest.raises(Unconfirmed):
        ClaimProof(claim, SimpleNamespace(statement=claim.meaning()))
    true = Statement((), TRUE)
    with pytest.raises(Unconfirmed):
        PointWitness(true, "refuted", {}, Sequent(at_point({}, failure(true, "refuted"))))


def test_a_proof_has_no_hypotheses_and_shows_definedness():
    with pytest.raises(Unconfirmed):
        Proof(Statement((), FALSE), kernel.assume(FALSE), TRIVIAL)
    goal = read("1/x = 1/x")
    theorem = kernel.arithmetic((), goal, "smt-inverses")
    with pytest.raises(Unconfirmed):
        Proof(Statement((), goal), theorem, TRIVIAL)
