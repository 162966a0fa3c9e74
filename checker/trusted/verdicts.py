"""The one place where evidence becomes a verdict, and where what was decided is put in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from checker.trusted import format1
from checker.trusted.judgements import Judgement, Verdict
from checker.trusted.kernel import Theorem, manifest
from checker.trusted.kernel.manifest import shipped_name
from checker.trusted.statements.claims import Claim, ClaimProof
from checker.trusted.statements.settings import Setting, is_scalar
from checker.trusted.statements.statement import Proof, Statement, Unconfirmed
from checker.trusted.terms import FALSE, TRUE, Function, Lambda, Term, conjuncts, show, substitute
from checker.trusted.terms.printing import BoundNames
from checker.trusted.witnesses.examples import ExampleWitness
from checker.trusted.witnesses.models import ModelWitness
from checker.trusted.witnesses.points import PointWitness
from checker.trusted.witnesses.rates import RateWitness

FORMAT = 2

Witness: TypeAlias = PointWitness | ModelWitness | ExampleWitness | RateWitness | format1.Witness
Evidence: TypeAlias = Proof | ClaimProof | Witness


class Written(NamedTuple):
    """A formula as its author wrote it, with the definitions of the names in it."""

    formula: Term
    values: Mapping[Term, Term] | None = None
    functions: Mapping[Function, Lambda] | None = None
    names: BoundNames | None = None

    def text_for(self, goal: Term) -> str:
        if substitute(self.formula, self.values or {}, self.functions) is not goal:
            raise Unconfirmed(f"{show(self.formula)} does not stand for {show(goal)}")
        return show(self.formula, self.names)


class Folded(NamedTuple):
    """A formula in the symbols of a setting, as a claim is written."""

    formula: Term
    setting: Setting

    def text_for(self, goal: Term) -> str:
        if self.setting.spelled_out(self.formula) is not goal:
            raise Unconfirmed(f"{show(self.formula)} does not stand for {show(goal)}")
        return show(self.formula)


def proof_in(evidence: Evidence) -> Proof | None:
    found = evidence.proof if isinstance(evidence, ClaimProof) else evidence
    return found if isinstance(found, Proof) else None


def verdict_of(evidence: Evidence) -> Verdict:
    if isinstance(evidence, Witness):
        return Verdict(evidence.verdict)
    proof = evidence.proof if isinstance(evidence, ClaimProof) else evidence
    if type(proof) is not Proof:
        raise Unconfirmed("only a proof or a confirmed witness is evidence")
    if proof.is_conditional:
        return Verdict.CONDITIONAL
    if proof.theorem.rule == "cite":
        return Verdict.CITED
    return Verdict.CONTRADICTORY if proof.statement.goal is FALSE else Verdict.PROVED


def judge(
    evidence: Evidence, asked: Statement | None = None, written: Written | None = None
) -> Judgement:
    """What the evidence shows of the statement asked, which by default is the evidence's own.

    With `written`, the goal alone is printed, under its author's definitions.
    """
    verdict, proof = verdict_of(evidence), proof_in(evidence)
    statement = asked or evidence.statement
    _require_same_question(evidence, statement)
    claim = getattr(evidence, "claim", None)
    read_as = written.text_for(statement.goal) if written else str(claim or statement)
    return Judgement(verdict, read_as, proof.cited if proof else ())


def judge_listed(name: str, written: Written) -> Judgement:
    """A theorem of the library, of which only the conclusion is printed."""
    statement, _, source, cited = manifest.entry(name)
    is_whole = substitute(written.formula, written.values or {}, written.functions) is statement
    goal = statement.args[1] if statement.op == "implies" and not is_whole else statement
    verdict = Verdict.PROVED if source is None else Verdict.CITED
    return Judgement(verdict, written.text_for(goal), cited)


def judge_region(witness: PointWitness, claim: Claim) -> Judgement:
    """For a point at which what a claim assumes of its numbers has no value."""
    numbers = tuple(filter(is_scalar, claim.meaning().facts))
    return judge(witness, Statement(numbers, TRUE))._replace(read_as=str(claim))


def _require_same_question(evidence: Evidence, asked: Statement) -> None:
    """A proof may do without some assumptions. A witness must meet them all."""
    shown = evidence.statement
    if proof_in(evidence):
        fits = shown.goal in (asked.goal, FALSE) and set(shown.facts) <= set(asked.facts)
    else:
        fits = shown.goal is asked.goal and set(shown.facts) == set(asked.facts)
    if not fits:
        raise Unconfirmed(f"the evidence is about {shown}, and not {asked}")


def judge_step(
    theorem: Theorem, assumptions: Sequence[Term] = (), written: Written | Folded | None = None
) -> Judgement:
    """One step of a derivation. It is conditional if it rests on more than the assumptions."""
    if type(theorem) is not Theorem:
        raise Unconfirmed("only a theorem of the kernel is a proof")
    allowed = {part for p in assumptions for part in conjuncts(p)}
    used = {part for p in theorem.hypotheses for part in conjuncts(p)}
    cited = tuple(sorted({shipped_name(c) or c.name for c in theorem.cited}))
    holds = used <= allowed and all(map(shipped_name, theorem.cited))
    read_as = (written or Written(theorem.conclusion)).text_for(theorem.conclusion)
    return Judgement(Verdict.PROVED if holds else Verdict.CONDITIONAL, read_as, cited)
