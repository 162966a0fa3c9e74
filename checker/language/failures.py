"""What to say of a step that was not proved: what is left, in its author's words, and what next."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from checker.errors import InputError
from checker.language.reader import ScriptStep
from checker.language.reasons import NamedFact, Reasons
from checker.language.scope import Scope
from checker.language.steps import ReadReasons, prove_step
from checker.prover import schedule
from checker.prover.averages.instances import first_order_match, is_quantified
from checker.prover.averages.normal_form import is_average
from checker.prover.averages.quantified_goals import Opened
from checker.prover.goal_forms import outer_terms
from checker.prover.scalars.methods import Depth
from checker.prover.tactics import Facts, Stuck, fresh
from checker.trusted import terms
from checker.trusted.terms import BINDERS, INTEGER, Term, bind, body_at, call, make, show, subterms
from checker.workers import clock

Change = Callable[[Reasons, list[Term]], Reasons]  # also given the step's own variables
_MAX_FACTS = 8


def folded(term: Term, scope: Scope) -> Term:
    """The term with each definition's name where it is written out, the latest first."""
    names = {value: name for name, value in scope.values.items() if value.args}
    if term in names:
        return names[term]
    for function, (parameters, body) in reversed(scope.functions.items()):
        match = first_order_match(body, term, list(parameters)) if body.args else None
        if match is not None and len(match) == len(parameters):
            return call(function, *(folded(match[x], scope) for x in parameters))
    if term.op in BINDERS:
        x = fresh("x", term.data)
        parts = (folded(part, scope) for part in (*term.args[:-1], body_at(term, x)))
        return bind(term.op, x, *parts)
    return make(term.op, tuple(folded(arg, scope) for arg in term.args), term.data)


def as_written(failure: Stuck, step: ScriptStep, opened: Mapping[Term, str]) -> Stuck:
    """`opened` has the author's names for the variables at which the step was opened."""
    goal = folded(failure.goal, step.scope)
    taken = {x.name for x in goal.free}
    for x, name in opened.items():
        if x in goal.free and name not in taken:
            goal = terms.substitute(goal, {x: terms.variable(name, x.sort)})
            taken.add(name)
    restated = Stuck(goal, failure.hints)
    restated.out_of_time = failure.out_of_time
    return restated


class StepAdviser:
    """Tries further reasons for a step, and where none proves it says what kind of step would."""

    def __init__(
        self, step: ScriptStep, context: Facts, facts: Mapping[str, NamedFact], read: ReadReasons
    ) -> None:
        self._step, self._context, self._facts, self._read = step, context, facts, read
        self._goal, self._bound = step.assertion.term, step.assertion.bound
        self._listed = [str(node.children[0]) for node in step.reasons]

    def missing_reason(self) -> str | None:
        """A reason with which the step is proved."""
        with suppress(clock.OutOfTime), schedule.STEP_ADVICE.limit():
            for reason, change in (*self._moves(), *self._unlisted_facts()):
                if self._proves(change):
                    return f"it is proved if you add {reason} to its reasons"
        return None

    def _proves(self, change: Change) -> bool:
        def read(values: list[Term]) -> Reasons:
            return change(self._read(values), values)

        with suppress(Stuck, InputError, clock.OutOfTime), schedule.ONE_PIECE_OF_ADVICE.limit():
            prove_step(self._context, self._goal, read, Depth.EASY)
            return True
        return False

    def _unlisted_facts(self) -> Iterator[tuple[str, Change]]:
        """Those that share most symbols with the step come first, and of those the latest."""

        def shared(name: str) -> float:
            symbols = self._facts[name].theorem.conclusion.free
            return len(symbols & self._goal.free) / (len(symbols | self._goal.free) or 1)

        def adding(name: str) -> Change:
            return lambda old, _: replace(old, facts=[*old.facts, self._facts[name].theorem])

        names = [name for name in reversed(list(self._facts)) if name not in self._listed]
        for name in sorted(names, key=shared, reverse=True)[:_MAX_FACTS]:
            yield name, adding(name)

    def _moves(self) -> Iterator[tuple[str, Change]]:
        opened = Opened.of(self._goal)
        names = dict(zip(opened.variables, self._bound, strict=False))
        sums = [term for term in subterms(opened.goal) if term.op == "sum"]
        special = [t.args[1] for t in subterms(*sums) if t.op in ("update", "eq", "ne")]

        def splitting(i: Term) -> Change:
            def change(old: Reasons, values: list[Term]) -> Reasons:
                here = terms.substitute(i, dict(zip(opened.variables, values, strict=False)))
                return replace(old, moves=old.moves._replace(split=(here,)))

            return change

        for i in dict.fromkeys(special if "split" not in self._listed else ()):
            if i.sort == INTEGER and not i.loose and not i.args:
                yield f"split({names.get(i) or show(i)})", splitting(i)
        if names and opened.variables[0].sort == INTEGER and "induction" not in self._listed:
            yield f"induction({self._bound[0]})", lambda old, at: replace(old, induction=at[0])

    def next_step(self, left: Term) -> str:
        """`left` is the part of the step that was not shown."""
        quantified = [
            (name, fact.bound)
            for name, fact in self._facts.items()
            for node in self._step.reasons
            if node.children == [name] and fact.bound and is_quantified(fact.theorem.conclusion)
        ]
        if left.op == "exists":
            return "say which value serves, with witness(...)"
        if any(term.op in ("sup", "inf") for term in outer_terms(left)):
            return "list a fact that bounds the body of each sup and inf, or state it at one point"
        if any(map(is_average, outer_terms(left))):
            return "state first what holds at each point or for each term, and list that step"
        if quantified:
            name, bound = quantified[0]
            values = ", ".join(f"{x} = ..." for x in bound)
            return f"say which instance is meant, as in {name}({values})"
        if any(term.op == "if" for term in outer_terms(left)):
            return "take its condition apart, with cases(...)"
        return "state an intermediate step, and list it"
