"""The core loop: ask z3 with exp, log and sums as unknowns, and answer each spurious model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from checker.prover import triggers
from checker.prover.goal_forms import conclusions, is_evaluable, outer_terms
from checker.prover.scalars import exp_graph, standard_facts
from checker.prover.scalars.numeric_checks import breaks
from checker.prover.scalars.taylor_bounds import PRECISION, Cuts
from checker.prover.tactics import Facts, Stuck, ask
from checker.trusted.evaluation import Evaluator
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.kernel.solvers import METHODS, Effort, Hint
from checker.trusted.terms import INTEGER, Term, variables

_DIGITS = (10, 30, 90)
_ATOMS = ("sqrt", "floor", "ceil", "log2", "exp", "sum", "pow")
_MAX_ATOMS = 200


class Plan(NamedTuple):
    methods: tuple[str, ...]  # the next is asked when one has no answer
    effort: Effort
    rounds: int
    pairs: bool = False  # whether to draw tangents at one atom to bound another


class _Model(Evaluator):
    """z3's values. A variable that it left out is 0, and an atom has its true value."""

    def compute(self, term: Term) -> object:
        return Fraction(0) if term.op == "var" and term.sort.is_number else super().compute(term)


def with_standard_facts(facts: Facts, goal: Term, degree: int) -> tuple[list[Theorem], list[Term]]:
    """The facts, then those about their atoms and about the atoms of those; and all the atoms."""
    known = list(facts)
    atoms, seen = {goal: None}, 0
    pending = [goal, *conclusions(known)]
    while pending and seen < _MAX_ATOMS:
        new = [term for term in outer_terms(*pending) if term not in atoms]
        start, in_sight = len(known), [*atoms, *new]
        for term in new:
            if term.op in _ATOMS:
                seen += 1
                earlier = [*atoms, *(other for other in new if other.op == "abs")]
                known += standard_facts.standard_facts(term, earlier, degree)
            if term.op != "pow" or exp_graph.is_opaque_power(term, degree):
                tagged = list(triggers.triggered_by(term, in_sight))
                seen += bool(tagged) and term.op not in _ATOMS
                known += tagged
            atoms[term] = None
        pending = conclusions(known[start:])
    return known, list(atoms)


def _constants(atoms: Iterable[Term], degree: int) -> list[Term]:
    closed = (t for t in atoms if not t.free and t.op in standard_facts.CONSTANT_OPS)
    return list(
        dict.fromkeys(t for t in closed if t.op != "pow" or exp_graph.is_opaque_power(t, degree))
    )


def _enclosures(constants: list[Term], digits: int) -> list[Theorem]:
    return [bounds for atom in constants if (bounds := standard_facts.enclosure_of(atom, digits))]


def _ask_each(known: list[Theorem], goal: Term, plan: Plan) -> Theorem | Mapping[Term, Hint]:
    for method in plan.methods:
        try:
            return ask(known, goal, method, plan.effort)
        except NotDecided as failure:
            if failure.answer.status == "sat":
                return failure.answer.hints
    raise Stuck(goal)


def refine(facts: Facts, goal: Term, plan: Plan) -> Theorem:
    degree = METHODS[plan.methods[0]].encoding.degree
    known, atoms = with_standard_facts(facts, goal, degree)
    points = exp_graph.points_of(atoms, degree)
    extra = exp_graph.missing_constants(points) if len(points) > 1 else []
    extra += exp_graph.roots(points, atoms) if plan.pairs else []
    cuts = Cuts(exp_graph.points_of([*atoms, *extra], degree), min(degree, 16), pairs=plan.pairs)
    known += cuts.law_lemmas()
    constants = _constants([*atoms, *(point.atom for point in cuts.points)], degree)
    digits = list(_DIGITS if constants else ())
    known += _enclosures(constants, digits.pop(0)) if digits else []
    assumptions = conclusions(facts)
    unknowns = variables(goal, *assumptions) if is_evaluable(goal, *assumptions) else None
    hints: Mapping[Term, Hint] = {}
    for _ in range(plan.rounds):
        answer = _ask_each(known, goal, plan)
        if isinstance(answer, Theorem):
            return answer
        hints = answer
        if unknowns is not None and breaks(assumptions, goal, point_near(hints, unknowns)):
            raise Stuck(goal, hints, false=True)
        noise = Fraction(any(hint.polynomial for hint in hints.values()), 10**30)
        model = _Model({term: hint.near for term, hint in hints.items()}, PRECISION)
        error = cuts.read(model, noise)
        fractional = [(t, h.near) for t, h in hints.items() if t.sort == INTEGER and h.near % 1]
        new = cuts.choose()
        if not new or error < Fraction(1, 1000):
            new += [standard_facts.integer_cut(*pair) for pair in fractional[:2]]
        if digits and (not new or 0 < error < Fraction(1, 10 ** (digits[0] // 3 - 3))):
            new += _enclosures(constants, digits.pop(0))
        if not new:
            guessed = cuts.points or constants or any(t.op == "sum" for t in atoms)
            raise Stuck(goal, hints, false=unknowns is not None and not guessed)
        known += new
    raise Stuck(goal, hints)


def point_near(hints: Mapping[Term, Hint], unknowns: list[Term]) -> dict[Term, Fraction]:
    point = {x: hints[x].near if x in hints else Fraction(0) for x in unknowns}
    return {x: Fraction(round(v)) if x.sort == INTEGER else v for x, v in point.items()}
