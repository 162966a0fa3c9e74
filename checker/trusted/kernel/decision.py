"""The three decision procedures: z3, sympy, and interval arithmetic."""

from __future__ import annotations

from typing import Any

from checker.trusted.evaluation import Evaluator, refining
from checker.trusted.kernel.explicit.proofs import ExplicitProof
from checker.trusted.kernel.smtlib import Problem
from checker.trusted.kernel.solvers import METHODS, Answer, Effort, Solver, ask_z3
from checker.trusted.kernel.theorem import RuleError, Sequent, Theorem, rule
from checker.trusted.terms import BOOL, Term, conjunction, given, integer_literal, show, unequal

_IDENTITY_DEGREE = 64
_UNLIMITED = Effort()


class NotDecided(RuleError):
    """The solver did not answer `unsat`. A model is a hint for the search, never a verdict."""

    def __init__(self, goal: Term, answer: Answer) -> None:
        super().__init__()
        self.goal, self.answer = goal, answer

    def __str__(self) -> str:
        outcome = "does not follow" if self.answer.status == "sat" else "was not decided"
        return f"{show(self.goal)} {outcome} from its premises by arithmetic"


def obligation(premises: tuple[Theorem, ...], goal: Term, method: str) -> Problem:
    if method not in METHODS or goal.sort != BOOL:
        raise RuleError("needs a statement, and the name of a method")
    return Problem([premise.conclusion for premise in premises], goal, METHODS[method].encoding)


@rule
def arithmetic(
    premises: tuple[Theorem, ...],
    goal: Term,
    method: str,
    *,
    effort: Effort = _UNLIMITED,
    solver: Solver = ask_z3,
    proof: Any = None,
) -> Sequent:
    """From the premises conclude any goal that follows without looking inside a quantifier.

    An explicit `proof`, if there is one, is checked in place of asking the solver.
    """
    if proof is not None:
        ExplicitProof([premise.conclusion for premise in premises], goal, proof).check()
        return Sequent(goal)
    answer = solver(obligation(premises, goal, method), METHODS[method], effort)
    if answer.status != "unsat":
        raise NotDecided(goal, answer)
    return Sequent(goal)


def _operands(term: Term) -> tuple[Term, ...] | None:
    """The parts of a rational operation; None for an atom."""
    if term.op in ("num", "add", "sub", "neg", "mul", "div"):
        return term.args
    k = integer_literal(term.args[1]) if term.op == "pow" else None
    return term.args[:1] if k is not None and abs(k) <= _IDENTITY_DEGREE else None


def _nodes(equation: Term) -> dict[Term, tuple[Term, ...] | None]:
    """The rational operations and the atoms of the two sides, each after its operands."""
    if equation.op != "eq" or not equation.args[0].sort.is_number:
        raise RuleError(f"{show(equation)} is not an equation between numbers")
    nodes: dict[Term, tuple[Term, ...] | None] = {}

    def collect(term: Term) -> None:
        if term not in nodes:
            for operand in _operands(term) or ():
                collect(operand)
            nodes[term] = _operands(term)

    for side in equation.args:
        collect(side)
    return nodes


def guarded_identity(equation: Term) -> Term:
    """What `identity` concludes. The denominators are taken from the text, before any cancels."""
    nodes = _nodes(equation)
    divisors = [t.args[1] for t in nodes if t.op == "div"]
    divisors += [t.args[0] for t in nodes if t.op == "pow" and nodes[t] and t.args[1].data < 0]
    nonzero = [unequal(d, 0) for d in dict.fromkeys(divisors) if d.op != "num"]
    return given(conjunction(nonzero), equation)


@rule
def identity(equation: Term, *, proof: Any = None) -> Sequent:
    """⊢ no denominator is zero  implies  a = b,  if a and b are equal as rational functions."""
    if proof is not None:
        ExplicitProof([], guarded_identity(equation), proof).check()
        return Sequent(guarded_identity(equation))

    from sympy.polys.domains import QQ
    from sympy.polys.fields import field

    nodes = _nodes(equation)
    atoms = [term for term, operands in nodes.items() if operands is None]
    rationals, *symbols = field([f"x{k}" for k in range(len(atoms) + 1)], QQ)
    values: dict[Term, Any] = dict(zip(atoms, symbols, strict=False))
    try:
        for term, operands in nodes.items():
            if operands is not None:
                values[term] = _rational(term, [values[x] for x in operands], rationals)
    except ZeroDivisionError:
        raise RuleError(f"{show(equation)} divides by zero") from None
    if (values[equation.args[0]] - values[equation.args[1]]).numer:
        raise RuleError(f"{show(equation)} is not an identity")
    return Sequent(guarded_identity(equation))


def _rational(term: Term, args: list[Any], rationals: Any) -> Any:
    match term.op:
        case "num":
            return rationals(term.data.numerator) / rationals(term.data.denominator)
        case "neg":
            return -args[0]
        case "add":
            return args[0] + args[1]
        case "sub":
            return args[0] - args[1]
        case "mul":
            return args[0] * args[1]
        case "div":
            return args[0] / args[1]
    k = int(term.args[1].data)
    power = args[0] ** abs(k) if k else rationals.one
    return power if k >= 0 else rationals.one / power


@rule
def enclosure(p: Term) -> Sequent:
    """⊢ p,  if p has no variables, and intervals show that it is defined and true."""
    if p.free or p.sort != BOOL:
        raise RuleError(f"{show(p)} is not a closed statement")
    try:
        true = refining(lambda precision: Evaluator({}, precision).holds(p))
    except ArithmeticError as error:
        raise RuleError(f"{show(p)} cannot be evaluated: {error}") from None
    if not true:
        raise RuleError(f"{show(p)} is false")
    return Sequent(p)
