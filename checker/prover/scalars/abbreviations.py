"""Writing out the operations that abbreviate a formula in exp and log, such as cosh and kl."""

from __future__ import annotations

from contextlib import suppress

from checker.prover.goal_forms import conclusions, is_transcendental, outer_terms
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    ask,
    rewrite_all,
    rewritten,
    rewritten_from,
    right_side,
    routine,
    transitive,
)
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import Term, equal, negation, replace

ABBREVIATIONS = ("cosh", "sinh", "tanh", "kl")


def written_out(facts: Facts, goal: Term, prove: Prove) -> Theorem | None:
    """None if there is nothing to write out."""
    terms = outer_terms(goal, *conclusions(facts))
    short = next((term for term in terms if term.op in ABBREVIATIONS), None)
    if short is None:
        return None
    equation = _without_edge_cases(facts, kernel.unfold(short))
    longer = replace(goal, {short: right_side(equation)})
    try:
        proof = prove([rewritten(equation, fact) for fact in facts], longer)
    except Stuck as failure:
        raise Stuck(goal, failure.hints, false=failure.false) from None
    return rewritten_from(equation, goal, proof)


def _without_edge_cases(facts: Facts, equation: Theorem) -> Theorem:
    """The conventions for 0*log(0) go where the facts rule them out."""
    plain = [fact for fact in facts if not is_transcendental(fact.conclusion)]
    usual: dict[Term, Theorem | None] = {}
    for term in outer_terms(right_side(equation)):
        if term.op == "if":
            with suppress(NotDecided):
                excluded = ask(plain, negation(term.args[0]), "nlsat")
                usual[term] = routine([excluded], equal(term, term.args[2]), ("congruence",))
    return transitive(equation, rewrite_all(right_side(equation), usual)) if usual else equation
