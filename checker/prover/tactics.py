"""Derived rules: short ways to drive the kernel."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from checker.prover import schedule
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.kernel.solvers import Answer, Effort, Hint
from checker.trusted.terms import (
    COMPARISONS,
    REAL,
    TRUE,
    Lambda,
    Sort,
    Term,
    call,
    conjunction,
    equal,
    functions_in,
    implies,
    negation,
    replace,
    show,
    substitute,
    variable,
    variables,
)
from checker.workers import clock

Facts = Sequence[Theorem]
Prove = Callable[[Facts, Term], Theorem]  # a method: it proves the goal, or raises Stuck
_CONNECTIVES = ("and", "or", "not", "implies", "true", "false")
_LINEAR = (*_CONNECTIVES, "num", "add", "sub", "neg", "abs", "min", "max", "if")
_numbers = itertools.count(100)


class Stuck(Exception):
    """The search gave up on this goal. `false` says that a model of its negation was seen."""

    def __init__(
        self, goal: Term, hints: Mapping[Term, Hint] | None = None, *, false: bool = False
    ) -> None:
        super().__init__()
        self.goal, self.hints, self.false = goal, hints or {}, false
        self.out_of_time = False

    def __str__(self) -> str:
        return show(self.goal)


def restart_names() -> None:
    """Make the next derivation the same as it would be in a new process."""
    global _numbers
    _numbers = itertools.count(100)
    for memory in _MEMORIES:
        memory.clear()


def memory() -> dict[Any, Any]:
    """A cache that lasts for one job."""
    _MEMORIES.append({})
    return _MEMORIES[-1]


_MEMORIES: list[dict[Any, Any]] = []
_FAILURES: dict[tuple[object, ...], Answer] = memory()
_TRUTHS: dict[Term, Theorem] = memory()


def fresh(name: str, sort: Sort = REAL) -> Term:
    return variable(f"{name.partition('#')[0]}#{next(_numbers)}", sort)


def ask(facts: Facts, goal: Term, method: str, effort: Effort = schedule.ROUTINE) -> Theorem:
    """One call of the arithmetic rule, within the time that is left."""
    premises = tuple({fact.conclusion: fact for fact in facts}.values())
    key = (*(fact.conclusion for fact in premises), goal, method, effort)
    if key in _FAILURES:
        raise NotDecided(goal, _FAILURES[key])
    allowed = Effort(effort.resources, min(effort.seconds, clock.remaining()))
    try:
        return kernel.arithmetic(premises, goal, method, effort=allowed)
    except NotDecided as failure:
        clock.remaining()  # a query that the deadline cut short is not remembered
        _FAILURES[key] = failure.answer
        raise


def routine(facts: Facts, goal: Term, methods: Sequence[str] = ("smt", "nlsat")) -> Theorem:
    """A goal that is expected to be easy."""
    for method in methods:
        try:
            return ask(facts, goal, method)
        except NotDecided:
            continue
    raise Stuck(goal)


def within(budget: schedule.Budget, prove: Prove, facts: Facts, goal: Term) -> Theorem:
    """A method that gives up once its budget is spent."""
    with suppress(clock.OutOfTime), budget.limit():
        return prove(facts, goal)
    clock.remaining()
    raise Stuck(goal)


def instance(theorem: Theorem, **meanings: Term | Lambda) -> Theorem:
    """The theorem for other values and functions, given by name."""
    values = tuple(
        (x, value)
        for x in variables(theorem.conclusion)
        if isinstance(value := meanings.get(x.name), Term) and value is not x
    )
    definitions = tuple(
        (call(function, *meaning.parameters), meaning.body)
        for function in functions_in(theorem.conclusion)
        if isinstance(meaning := meanings.get(function.name), Lambda)
    )
    return kernel.instantiate(theorem, values, definitions) if values or definitions else theorem


def over_set(theorem: Theorem, sets: Mapping[Sort, Sort]) -> Theorem:
    pairs = tuple(
        (variable("z", old), variable("z", new)) for old, new in sets.items() if old != new
    )
    return kernel.instantiate_sets(theorem, pairs) if pairs else theorem


def detach(implication: Theorem, *premises: Theorem) -> Theorem:
    return kernel.modus_ponens(implication, together(premises))


def together(theorems: Iterable[Theorem]) -> Theorem:
    parts = tuple(theorems)
    return parts[0] if len(parts) == 1 else kernel.conjoin(parts)


def parts_of(theorem: Theorem) -> list[Theorem]:
    """The conjuncts, each as a theorem."""
    p = theorem.conclusion
    if p.op != "and":
        return [] if p is TRUE else [theorem]
    return [part for arg in p.args for part in parts_of(kernel.conjunct(theorem, arg))]


def assumed(assumptions: Sequence[Term]) -> list[Theorem]:
    """The assumptions as facts, under the one hypothesis that is their conjunction."""
    return parts_of(kernel.assume(conjunction(assumptions))) if assumptions else []


def discharged(theorem: Theorem, guards: Iterable[Term]) -> Theorem:
    for guard in guards:
        if guard in theorem.hypotheses:
            theorem = kernel.discharge(theorem, guard)
    return theorem


def truth(p: Term, method: str = "smt") -> Theorem:
    """A small valid statement that is needed again and again."""
    if p not in _TRUTHS:
        _TRUTHS[p] = routine([], p, (method, "nlsat"))
    return _TRUTHS[p]


def _abstractly(facts: Facts, goal: Term, is_open: Callable[[Term], bool]) -> Theorem:
    """Prove the goal with a variable for each largest part that is not to be looked into."""
    statement = implies(conjunction(fact.conclusion for fact in facts), goal)
    names: dict[Term, Term] = {}

    def visit(node: Term) -> None:
        if is_open(node):
            for arg in node.args:
                visit(arg)
        elif node not in names:
            names[node] = variable(f"part#{len(names)}", node.sort)

    visit(statement)
    law = truth(replace(statement, names))
    return detach(kernel.instantiate(law, tuple((x, t) for t, x in names.items()), ()), *facts)


def by_shape(facts: Facts, goal: Term, parts: Iterable[Term]) -> Theorem:
    """By arithmetic on these parts, whatever is inside them."""
    whole = {part for part in parts if part.op != "num"}
    return _abstractly(facts, goal, lambda node: node not in whole and node.op != "var")


def propositionally(facts: Facts, goal: Term) -> Theorem:
    return _abstractly(facts, goal, lambda node: node.op in _CONNECTIVES)


def linearly(facts: Facts, goal: Term) -> Theorem:
    """By linear reasoning alone, so that z3 cannot be drawn into the products."""

    def is_linear(node: Term) -> bool:
        if node.op in ("mul", "div"):
            return node.args[1].op == "num" or (node.op == "mul" and node.args[0].op == "num")
        return node.op in _LINEAR or (node.op in COMPARISONS and node.args[0].sort.is_number)

    try:
        return _abstractly(facts, goal, is_linear)
    except Stuck:
        return routine(facts, goal, ("smt-inverses", "nlsat"))


def reflexive(term: Term) -> Theorem:
    x = variable("x", REAL if term.sort.is_number else term.sort)
    return instance(truth(equal(x, x)), x=term)


def right_side(equation: Theorem) -> Term:
    return equation.conclusion.args[1]


def _hole(equation: Theorem) -> Term:
    left, right = equation.conclusion.args
    return fresh("hole", left.sort if left.sort.accepts(right.sort) else right.sort)


def symmetric(equation: Theorem) -> Theorem:
    right, hole = equation.conclusion.args[1], _hole(equation)
    return kernel.rewrite(equation, equal(right, hole), hole, reflexive(right))


def transitive(first: Theorem, second: Theorem) -> Theorem:
    """From  a = b  and  b = c  conclude  a = c."""
    hole = _hole(first)
    return kernel.rewrite(first, equal(hole, second.conclusion.args[1]), hole, second)


def rewritten_from(equation: Theorem, goal: Term, theorem: Theorem) -> Theorem:
    """The goal, from  s = t  and the goal with t for each s."""
    hole = _hole(equation)
    return kernel.rewrite(
        equation, replace(goal, {equation.conclusion.args[0]: hole}), hole, theorem
    )


def rewritten(equation: Theorem, theorem: Theorem) -> Theorem:
    """The theorem with t for each s, given  s = t."""
    hole = _hole(equation)
    pattern = replace(theorem.conclusion, {equation.conclusion.args[0]: hole})
    return (
        kernel.rewrite(symmetric(equation), pattern, hole, theorem)
        if hole in pattern.free
        else theorem
    )


def by_cases(condition: Term, goal: Term, if_so: Theorem, if_not: Theorem) -> Theorem:
    """Join two proofs of the goal, one assuming the condition and one its negation."""
    branches = [kernel.discharge(if_so, condition), kernel.discharge(if_not, negation(condition))]
    return propositionally(branches, goal)


def rewrite_all(term: Term, equations: Mapping[Term, Theorem | None]) -> Theorem:
    """term = the term with each outermost key replaced by the right side of its equation."""
    known = {left: equation for left, equation in equations.items() if equation is not None}
    holes = {left: _hole(equation) for left, equation in known.items()}
    pattern = replace(term, {left: holes.get(left, left) for left in equations})
    current = {holes[left]: equation.conclusion.args[1] for left, equation in known.items()}
    result = substitute(pattern, current)
    theorem = reflexive(result)
    for left, hole in holes.items():
        del current[hole]
        if hole in pattern.free:
            step = equal(substitute(pattern, current), result)
            theorem = kernel.rewrite(known[left], step, hole, theorem)
        current[hole] = left
    return theorem
