"""A goal about sums and sequences as one about numbers: each such term becomes a variable.

What is known of those terms comes from the quantified facts, and from the signs of a sum's terms.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover import library_lemmas, triggers
from checker.prover.goal_forms import conclusions, discrete_atoms, outer_terms
from checker.prover.scalars import methods
from checker.prover.scalars.analytic.normal_forms import NormalForms
from checker.prover.scalars.analytic.regions import Implausible, Provers, SignRegion
from checker.prover.sequences.unrolling import SERIES, Unroller, about, distance, index, terms_of
from checker.prover.tactics import (
    Facts,
    Prove,
    Stuck,
    detach,
    fresh,
    linearly,
    memory,
    parts_of,
    rewritten,
    rewritten_from,
    together,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    INTEGER,
    REAL,
    TRUE,
    ZERO,
    Function,
    Lambda,
    Term,
    bind,
    body_at,
    call,
    conjunction,
    equal,
    range_guard,
    replace,
    subterms,
)
from checker.workers import clock

_NAMES: dict[Term, Term] = memory()  # the variable that stands for each term
_PROOFS: dict[tuple[frozenset[object], Term], Theorem | None] = memory()


def _easily(facts: Facts, goal: Term) -> Theorem:
    if False in SignRegion(facts, PROVERS, goal).table.truths(goal, lenient=True):
        raise Stuck(goal)
    return methods.prove(facts, goal, methods.Depth.EASY)


PROVERS = Provers(_easily, methods.analytically)


def named(term: Term) -> Term:
    """The term with a variable for each sum, product and value of a sequence."""
    atoms = discrete_atoms(term)
    for atom in atoms:
        if atom not in _NAMES:
            _NAMES[atom] = fresh("s")
    return replace(term, {atom: _NAMES[atom] for atom in atoms})


def unnamed(term: Term) -> Term:
    return replace(term, {x: atom for atom, x in _NAMES.items() if x in term.free})


def is_quantified(p: Term) -> bool:
    return p.op == "all"


def inside(facts: Facts, series: Term, i: Term) -> list[Theorem]:
    """The facts, and that i is one of the indices."""
    return [*facts, *parts_of(kernel.assume(range_guard(series, i)))]


def combination(series: Term, parts: list[tuple[Term, Lambda]], constant: Term) -> Theorem:
    """The sum of constant + c*f(i) + ... over the range, by the sums of the f as they stand."""
    i = fresh("i", INTEGER)
    unknown = [call(Function(f"f#{k}", (INTEGER,), REAL), i) for k in range(len(parts))]
    body = sum((c * f for (c, _), f in zip(parts, unknown, strict=True)), constant)
    law = kernel.linearity(bind("sum", i, *series.args[:2], body))
    return kernel.instantiate(
        law, (), tuple((f, part[1](i)) for f, part in zip(unknown, parts, strict=True))
    )


class Ground:
    """The goal and what bears on it, with related sums unrolled to the shortest."""

    def __init__(self, facts: Facts, goal: Term, *, neighbours: bool = False) -> None:
        clock.remaining()
        self.facts = [part for fact in facts for part in parts_of(fact)]
        self.plain = [f for f in self.facts if not discrete_atoms(f.conclusion)]
        given = [fact for fact in self.facts if not is_quantified(fact.conclusion)]
        self.unroller = Unroller(given, [goal, *conclusions(given)])
        self._steps: list[tuple[Theorem, Term]] = []
        self.goal, self.known = goal, given
        self._unroll()
        for may_stray in (neighbours, False):
            new = list(self._instances(may_stray=may_stray))
            if not new:
                break
            self.known += new
            self._unroll()

    def _unroll(self) -> None:
        atoms = discrete_atoms(self.goal, *conclusions(self.known))
        for equation in self.unroller.unrolled(atoms)[::-1]:
            atom, value = equation.conclusion.args
            if atom is not value:
                self._steps.append((equation, self.goal))
                self.goal = replace(self.goal, {atom: value})
                self.known = [rewritten(equation, fact) for fact in self.known]
        self.known = list({fact.conclusion: fact for fact in self.known}.values())

    def _atoms(self) -> list[Term]:
        return discrete_atoms(self.goal, *conclusions(self.known))

    def _instances(self, *, may_stray: bool) -> Iterator[Theorem]:
        """At the indices in sight. Only if `may_stray` does one bring in a neighbouring value."""
        values = [atom for atom in self._atoms() if atom.op == "app"]
        for fact in self.facts:
            if not is_quantified(fact.conclusion) or fact.conclusion.data != INTEGER:
                continue
            t = fresh("t", INTEGER)
            patterns = [a for a in discrete_atoms(body_at(fact.conclusion, t)) if a.op == "app"]
            places = (
                index(place - shift)
                for pattern in patterns
                for value in values
                if value.data == pattern.data
                for arg, place in zip(pattern.args, value.args, strict=True)
                if arg.sort == INTEGER and (shift := distance(arg, t)) is not None
            )
            for place in dict.fromkeys(places):
                result: Theorem | None = kernel.specialise(fact, place)
                while result and result.conclusion.op == "implies":
                    result = self.unroller.met(result)
                if result and (may_stray or not self._strays(result.conclusion, values)):
                    yield from (p for p in parts_of(result) if not is_quantified(p.conclusion))

    def _strays(self, p: Term, values: list[Term]) -> bool:
        seen = {(value.data, *value.args) for value in values}
        mentioned = [(a.data, *map(index, a.args)) for a in discrete_atoms(p) if a.op == "app"]
        met = {key[0] for key in mentioned if key in seen}
        return any(key not in seen and key[0] in met for key in mentioned)

    def with_standard_facts(self) -> Ground:
        atoms = self._atoms()
        for atom in atoms:
            if atom.op in SERIES:
                self.known += self._signs(atom, atoms)
                self.known += self._multiples(atom, atoms[: atoms.index(atom)])
            elif atom.op != "app":
                self.known += filter(
                    None, map(self.unroller.met, triggers.triggered_by(atom, atoms))
                )
        return self

    def _signs(self, series: Term, atoms: list[Term]) -> Iterator[Theorem]:
        """What the library concludes from a bound on each term."""
        context = [
            fact for fact in self.facts if is_quantified(fact.conclusion) or fact in self.plain
        ]
        laws = [
            about(series, lemma) for lemma in library_lemmas.all_in_role(f"{series.op}_from_terms")
        ]
        if series.op == "sum" and (lemma := library_lemmas.in_role("term_below_sum")):
            for place in dict.fromkeys(
                a.args[0] for a in atoms if a.op == "app" and a.args[0].sort == INTEGER
            ):
                own = discrete_atoms(body_at(series, place))
                if (
                    own
                    and set(own) <= set(atoms)
                    and self.unroller.guard(range_guard(series, place))
                ):
                    laws.append(about(series, lemma, i=place))
        symbols = {x for x in series.free if isinstance(x, Function)}
        context = [
            f for f in context if f in self.plain or not symbols.isdisjoint(f.conclusion.free)
        ]
        # A fact that holds a sum would ask for the signs of that sum's terms, without end.
        context = [f for f in context if all(t.op not in SERIES for t in subterms(f.conclusion))]
        for law in laws:
            if premise := evident(context, law.conclusion.args[0]):
                yield from parts_of(detach(law, premise))

    def _multiples(self, series: Term, earlier: list[Term]) -> Iterator[Theorem]:
        """A sum whose terms are a fixed multiple of another's, as when each term decays with T."""
        for other in earlier:
            if other.op == series.op == "sum" and other.args[:2] == series.args[:2]:
                with suppress(Stuck):
                    yield self._as_multiple(series, other)

    def _as_multiple(self, series: Term, other: Term) -> Theorem:
        i = fresh("i", INTEGER)
        term, unit = body_at(series, i), body_at(other, i)
        if term.free != unit.free or term.free.isdisjoint(series.args[1].free):
            raise Stuck(equal(series, other))
        facts = inside(
            [f for f in self.facts if is_quantified(f.conclusion) or f in self.plain], series, i
        )
        ground = Ground(facts, term <= unit)
        first, second = map(named, ground.goal.args)
        ratio = unnamed(NormalForms(ground.region()).in_factors(first / second)[0].term)
        if i in ratio.free:
            raise Stuck(equal(series, other))
        spread = combination(series, [(ratio, terms_of(other))], ZERO)
        each = prove(facts, equal(term, body_at(spread.conclusion.args[0], i)))
        return linearly([kernel.lift(each, i, series), spread], equal(series, ratio * other))

    def _bearing(self) -> list[Theorem]:
        return [f for f in self.known if not any(t.op == "all" for t in outer_terms(f.conclusion))]

    def region(self, *terms: Term) -> SignRegion:
        """For a look at sample points. Its terms are to be `named`."""
        assumed = [kernel.assume(named(p)) for p in conclusions(self._bearing())]
        return SignRegion(assumed, PROVERS, named(self.goal), *map(named, terms))

    def proved(self, by: Prove) -> Theorem:
        known = self._bearing()
        premise = conjunction(map(named, conclusions(known)))
        theorem = kernel.discharge(by([kernel.assume(premise)], named(self.goal)), premise)
        values = tuple((x, atom) for atom, x in _NAMES.items() if x in theorem.conclusion.free)
        theorem = detach(kernel.instantiate(theorem, values, ()), *known)
        for equation, goal in reversed(self._steps):
            theorem = rewritten_from(equation, goal, theorem)
        return theorem


def prove(facts: Facts, goal: Term, by: Prove = methods.analytically) -> Theorem:
    """Without looking into a sum for more than its sign and its last terms."""
    if not goal.free and not any(t.op == "all" for t in outer_terms(goal)):
        with suppress(Stuck):
            return methods.prove([], goal, methods.Depth.EASY)
    return Ground(facts, goal).with_standard_facts().proved(by)


def with_neighbours(facts: Facts, goal: Term) -> Theorem:
    """As `prove`, and if that is not enough, with what is known of the values next door."""
    try:
        return prove(facts, goal)
    except Implausible:
        if all(atom.op != "app" for atom in discrete_atoms(goal)):
            raise
    return Ground(facts, goal, neighbours=True).with_standard_facts().proved(methods.analytically)


def throughout(facts: Facts, p: Term, by: Prove = methods.analytically) -> Theorem:
    """A statement that may begin with `for all`, and have several parts."""
    if p is TRUE or p.op == "and":
        return together(throughout(facts, part, by) for part in p.args)
    if p.op == "all":
        x = fresh("i", p.data)
        return kernel.generalise(throughout(facts, body_at(p, x), by), x)
    if p.op == "implies":
        guard, rest = p.args
        return kernel.discharge(throughout([*facts, kernel.assume(guard)], rest, by), guard)
    return prove(facts, p, by)


def evident(facts: Facts, p: Term) -> Theorem | None:
    """A condition such as that every term is positive, if it is easy."""
    key = frozenset((fact.conclusion, fact.hypotheses) for fact in facts), p
    if key not in _PROOFS:
        found = None
        with suppress(Stuck):
            found = throughout(facts, p, _easily)
        _PROOFS[key] = found
    return _PROOFS[key]
