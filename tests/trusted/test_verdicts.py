"""A verdict that needs evidence comes from the trusted part, for the statement that is shown."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import checker
from checker.api.worker_process import _if_earned
from checker.results import Result, Step, Verdict, result_of
from checker.trusted import kernel
from checker.trusted.judgements import EARNED
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
from checker.trusted.terms import number, variable
from checker.trusted.verdicts import Written, judge, judge_step
from checker.trusted.witnesses.points import PointWitness

x, c = variable("x"), variable("c")
TRUE = number(1) < 2
PROOF = Proof(Statement((), TRUE), kernel.enclosure(TRUE), kernel.conjoin(()))
WITNESS = PointWitness(Statement((), x > 0), "refuted", {x: number(0)})


def test_evidence_gives_its_verdict_and_its_reading():
    assert judge(PROOF)[:2] == ("proved", "1 < 2")
    assert judge(WITNESS)[:2] == ("refuted", "x > 0")
    assert judge(PROOF, written=Written(c < 2, {c: number(1)})).read_as == "c < 2"


@pytest.mark.parametrize(
    ("evidence", "asked", "written"),
    [
        (PROOF, Statement((), number(2) < 1), None),
        (WITNESS, Statement((x > 1,), x > 0), None),
        (PROOF, None, Written(c < 2, {c: number(3)})),
        (PROOF, None, Written(c < 2)),
        (Statement((), TRUE), None, None),
    ],
)
def test_evidence_about_something_else_is_refused(evidence, asked, written):
    with pytest.raises(Unconfirmed):
        judge(evidence, asked, written)


def test_a_step_is_conditional_on_what_was_not_assumed():
    assert judge_step(kernel.assume(x > 0), [x > 0]).verdict == "proved"
    assert judge_step(kernel.assume(x > 0), [x > 1]).verdict == "conditional"
    assert judge_step(kernel.cite(x > 0, "mine", "my notes")).verdict == "conditional"


@pytest.mark.parametrize("verdict", sorted(EARNED))
def test_a_verdict_without_evidence_does_not_leave_the_worker(verdict):
    assert _if_earned(Result(verdict=verdict, read_as="2 < 1")).verdict == "undecided"
    step = Step(name="a", verdict=verdict, read_as="2 < 1")
    assert _if_earned(result_of(judge(PROOF), steps=(step,))).verdict == "undecided"


def test_a_verdict_cannot_be_moved_to_another_statement():
    result = result_of(judge(PROOF))
    assert _if_earned(result).proved
    assert _if_earned(replace(result, read_as="2 < 1")).verdict == "undecided"
    assert _if_earned(replace(result, verdict=Verdict.REFUTED)).verdict == "undecided"


def test_only_one_module_makes_judgements():
    package = Path(checker.__file__).parent
    makes = re.compile(r"(?<!class )\bJudgement\(|[^_]judgement\._replace")
    makers = [path for path in package.rglob("*.py") if makes.search(path.read_text("utf-8"))]
    assert makers == [package / "trusted" / "verdicts.py"]
