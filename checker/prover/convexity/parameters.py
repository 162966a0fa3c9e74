"""What is known of the plain numbers of a step: signs, ranges of indices, and memberships."""

from __future__ import annotations

import functools
import math
import random
from collections.abc import Sequence
from contextlib import suppress

from checker.prover import schedule
from checker.prover.convexity.facts import Fact, Sight, conclusion_of, is_comparison
from checker.prover.convexity.floats import NoValue, compiled
from checker.prover.scalars import methods
from checker.prover.tactics import Stuck, ask, fresh, together
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, Theorem
from checker.trusted.terms import BINDERS, INTEGER, Term, conjuncts, range_guard, subterms

_DRAWS = 300


@functools.lru_cache(maxsize=8192)
def is_parameter(term: Term) -> bool:
    """Whether it is built from numbers alone, as a step size is and a loss or a norm is not."""
    if term.op in BINDERS or term.op == "if" or not term.sort.is_number:
        return False
    return all(map(is_parameter, term.args))


def is_side_condition(claim: Term) -> bool:
    p = conclusion_of(claim)
    if not is_comparison(p) and p.op != "ne":
        return p.op == "app"
    counts = all(side.sort == INTEGER for side in p.args)
    return counts or all(map(is_parameter, p.args))


class Parameters:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self._facts = [fact for fact in facts if is_side_condition(fact.claim)]
        self._variables: dict[tuple[object, ...], list[Term]] = {}
        self._guards: dict[Term, Term] = {}
        self._known: dict[Term, Theorem | None] = {}

    def variable_of(self, binder: Term) -> Term:
        """Binders over one range share a variable, which is then known to lie in that range."""
        key = ("E" if binder.op == "E" else "sum", binder.args[:-1])
        shared = self._variables.setdefault(key, [])
        if all(x in binder.free for x in shared):
            shared.append(fresh("j", binder.data))
            self._guards[shared[-1]] = range_guard(binder, shared[-1])
        return next(x for x in shared if x not in binder.free)

    def about(self, *terms: Term) -> list[Fact]:
        """The side conditions, with those on sequences and sets taken at the indices in sight."""
        sight = Sight(terms)
        guards = [self._guards[x] for x in sight.terms if x in self._guards]
        guards += [self._guards[x] for x in subterms(*guards) if x in self._guards]
        found = [part for guard in guards for part in Fact.assumed(guard).parts()]
        return found + [instance for fact in self._facts for instance in sight.instances(fact)]

    def proof(self, p: Term) -> Theorem | None:
        """By arithmetic alone, which fails quickly."""
        if p not in self._known:
            self._known[p] = None
            facts = [fact.proof() for fact in self.about(p)]
            self._known[p] = next((fact for fact in facts if fact.conclusion is p), None)
            with suppress(NotDecided):
                self._known[p] = self._known[p] or ask(facts, p, "smt", schedule.BRIEF)
        return self._known[p]

    def prove(self, p: Term) -> Theorem:
        if p.op == "and":
            return together(map(self.prove, p.args))
        if found := self.proof(p):
            return found
        if not all(is_parameter(side) for part in conjuncts(p) for side in part.args):
            raise Stuck(p)
        facts = [fact.proof() for fact in self.about(p)]
        numeric = [f for f in facts if all(map(is_parameter, f.conclusion.args))]
        self._known[p] = found = methods.prove(numeric, p, methods.Depth.FAIR)
        return found

    def detached(self, theorem: Theorem) -> Theorem:
        while theorem.conclusion.op == "implies":
            theorem = kernel.modus_ponens(theorem, self.prove(theorem.conclusion.args[0]))
        return theorem

    def typical_values(
        self, atoms: Sequence[Term], seed: int, also: Sequence[Term] = ()
    ) -> dict[Term, float]:
        """Values at a point that meets the side conditions, and is in no way special."""
        claims = [*also, *(fact.claim for fact in self.about(*atoms))]
        claims = [p for p in claims if is_comparison(p) and all(map(is_parameter, p.args))]
        leaves = [t for t in subterms(*atoms, *claims) if t.op in ("var", "app")]
        settled = {p.args[0]: p.args[1] for p in claims if p.op == "eq" and p.args[0] in leaves}
        tests = [compiled(p, leaves) for p in claims if p.op != "eq" and p.args[0].sort != INTEGER]
        tests += [compiled(p, leaves) for p in claims if p.op != "eq" and p.args[1].op == "num"]
        signs = [p.args[0].args[0] for p in claims if p.op == "eq" and p.args[0].op == "pow"]
        values, rng = [compiled(atom, leaves) for atom in atoms], random.Random(seed)
        formulas = {x: compiled(value, leaves) for x, value in settled.items()}
        for attempt in range(_DRAWS):
            spread = 1 + 4 * attempt / _DRAWS
            point = {
                x: rng.randint(3, 12)
                if x.sort == INTEGER
                else math.exp(rng.uniform(-spread, spread))
                for x in leaves
            }
            point |= {x: rng.choice((-1, 1)) for x in signs if x in point}
            with suppress(NoValue, ArithmeticError, ValueError):
                for x, formula in formulas.items():
                    point[x] = formula(point)
                if all(test(point) for test in tests):
                    return {atom: value(point) for atom, value in zip(atoms, values, strict=True)}
        raise Stuck(atoms[0])
