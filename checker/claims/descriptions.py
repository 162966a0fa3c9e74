"""Counterexamples in a referee's words. What an example is comes from its own text."""

from __future__ import annotations

import re
from contextlib import suppress

from checker.claims.counterexamples import Counterexample
from checker.claims.false_rates import FalseRate
from checker.claims.floats import to_float
from checker.claims.regions import Place
from checker.claims.tails import as_tail
from checker.prover.counterexamples.descriptions import show_apart, show_value
from checker.prover.goal_forms import is_numeric_comparison
from checker.prover.polynomials import expand, to_term
from checker.trusted.evaluation import Undefined
from checker.trusted.intervals.arithmetic import lower
from checker.trusted.intervals.rounding import round_down
from checker.trusted.terms import INTEGER, Term, make, number, show, substitute, variable, variables
from checker.trusted.witnesses.rates import STAGE

_PRECISION = 256


class Description:
    def __init__(self, found: Counterexample) -> None:
        self.witness, self.candidate = found
        self.evaluator = self.witness.evaluator(_PRECISION)

    def _shown(self, term: Term) -> str:
        """A term of the example at the point: a fraction, or else a formula or an interval."""
        closed = substitute(term, self.witness.point)
        try:
            value = self.evaluator.value(closed)
        except ArithmeticError:
            return show(closed)
        if value == lower(value):
            return show(number(lower(value)))
        return show(closed) if not closed.free else show_value(value, 6)

    @property
    def _numbers(self) -> list[Term]:
        """The claim's own numbers, and those of the setting's symbols that it names."""
        claim = self.witness.claim
        named = variables(*claim.region, claim.formula)
        skipped = {*claim.case.random, *(claim.case.supremum or ())}
        return [x for x in named if x not in skipped]

    @property
    def values(self) -> dict[str, str]:
        return {x.name: self._shown(self.candidate.in_own_terms(x)) for x in self._numbers}

    @property
    def place(self) -> Place:
        floats = {}
        for x in self._numbers:
            with suppress(ArithmeticError):
                floats[x] = to_float(lower(self.evaluator.value(self.witness.at_point(x))))
        return Place({}, floats)

    @property
    def remarks(self) -> dict[str, str]:
        found = {}
        for label, parts in self.candidate.remarks:
            text = "".join(p if isinstance(p, str) else self._shown(p) for p in parts)
            found[label] = _without_idle_terms(text)
        return found

    def reason_and_fields(self) -> tuple[str, dict[str, str]]:
        values = self.values
        place = "at " + ", ".join(f"{name} = {text}" for name, text in values.items())
        try:
            outcome, more = self._outcome()
        except Undefined as error:
            return f"{place}, {error}", values | self.remarks
        return f"{place}, {self.candidate.title} {outcome}", values | self.remarks | more

    def _outcome(self) -> tuple[str, dict[str, str]]:
        witness, evaluator = self.witness, self.evaluator
        for condition in witness.claim.conditions:
            evaluator.value(witness.at_point(condition))
        assertion = witness.at_point(witness.claim.assertion)
        evaluator.value(assertion)
        tail = as_tail(assertion, witness.instance)
        if tail is None:
            if not is_numeric_comparison(assertion):
                return "breaks it", {}
            left, right = show_apart(*map(evaluator.value, assertion.args))
            return f"makes the left side {left} and the right side {right}", {}
        level = evaluator.value(tail.level)
        failure = 1 - evaluator.probability(tail.good)[1]
        digits = next(
            (d for d in range(3, 60) if round_down(failure, d) != round_down(level, d)), 3
        )
        chance = round_down(failure, digits)
        outcome = (
            f"breaks the bound with probability at least {chance}, "
            f"where the most allowed is {show_value(level, 3)}"
        )
        return outcome, {"failure_probability": chance}


def _shortened(term: Term) -> Term:
    term = make(term.op, tuple(map(_shortened, term.args)), term.data)
    options = (term, to_term(expand(term))) if term.sort.is_number else (term,)
    return min(options, key=lambda option: len(show(option)))


def describe_rate(found: FalseRate) -> tuple[str, dict[str, str]]:
    witness, candidate, chance = found

    def shown(term: Term) -> str:
        value = substitute(substitute(term, witness.point), {STAGE: variable("K", INTEGER)})
        return show(_shortened(value))

    def within_text(term: Term) -> str:
        return f"({text})" if re.search(" [+-] ", text := shown(term)) else text

    claim = witness.claim
    skipped = {*claim.case.own_variables}
    numbers = [x for x in variables(*claim.region, claim.formula) if x not in skipped]
    values = {x.name: shown(candidate.in_own_terms(x)) for x in numbers}
    place = ", ".join(f"{name} = {text}" for name, text in values.items())
    often = "" if chance is None else f" with probability at least {shown(chance)}"
    reason = (
        "no constant will do: for any integer K above it and above 10^6, "
        f"at {place}, {candidate.title} breaks the bound{often}"
    )
    remarks = {
        label: _without_idle_terms(
            "".join(p if isinstance(p, str) else within_text(p) for p in parts)
        )
        for label, parts in candidate.remarks
    }
    return reason, values | remarks


def _without_idle_terms(text: str) -> str:
    """`0 + 1*b + 0*[x is in S]` is `b`."""
    terms = [re.sub(r"^1\*", "", term) for term in text.split(" + ")]
    return " + ".join(term for term in terms if not re.fullmatch(r"0(\*[^,]*)?", term)) or "0"
