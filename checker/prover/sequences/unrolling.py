"""Writing related sums, products and factorials in terms of the shortest of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from checker.prover import library_lemmas, polynomials, schedule
from checker.prover.goal_forms import DISCRETE, conclusions, discrete_atoms, outer_terms
from checker.prover.scalars.standard_facts import enclosure_of
from checker.prover.tactics import (
    Facts,
    Stuck,
    ask,
    detach,
    fresh,
    instance,
    reflexive,
    rewrite_all,
    right_side,
    transitive,
    truth,
)
from checker.trusted import kernel
from checker.trusted.kernel import NotDecided, RuleError, Theorem
from checker.trusted.terms import INTEGER, Lambda, Term, body_at, equal, make, subterms

SERIES = ("sum", "prod")
_MAX_PEELED = 4
_MAX_WRITTEN = 12
_AXIOMS = {"sum": ("empty_sum", "last_term"), "prod": ("empty_product", "last_factor")}


def index(term: Term) -> Term:
    """One spelling for an integer such as k + 1 - 1."""
    tidy = polynomials.to_term(polynomials.expand(term))
    return tidy if tidy.sort == INTEGER else term


def distance(a: Term, b: Term) -> int | None:
    """a - b, if that is a fixed integer."""
    value = polynomials.constant_value(a - b)
    return int(value) if value is not None and value.denominator == 1 else None


def terms_of(series: Term) -> Lambda:
    i = fresh("i", INTEGER)
    return Lambda((i,), body_at(series, i))


def up_to(series: Term, hi: Term) -> Term:
    return make(series.op, (series.args[0], hi, series.args[2]), INTEGER)


def about(series: Term, lemma: Theorem, **meanings: Term | Lambda) -> Theorem:
    """A lemma in f, lo and hi, for this sum or product."""
    return instance(lemma, f=terms_of(series), lo=series.args[0], hi=series.args[1], **meanings)


class Unroller:
    def __init__(self, facts: Facts, terms: list[Term]) -> None:
        self._integers = [
            fact
            for fact, p in zip(facts, conclusions(facts), strict=True)
            if all(t.op not in (*DISCRETE, "all", "exp", "log", "sqrt") for t in subterms(p))
        ]
        self._seen = dict.fromkeys(discrete_atoms(*terms))
        self._guards: dict[Term, Theorem | None] = {}

    def guard(self, p: Term) -> Theorem | None:
        """A condition on the indices, if it is plain."""
        if p not in self._guards:
            try:
                self._guards[p] = ask(self._integers, p, "smt", schedule.BRIEF)
            except NotDecided:
                self._guards[p] = None
        return self._guards[p]

    def met(self, law: Theorem) -> Theorem | None:
        """The law's conclusion, if its condition is plain."""
        if law.conclusion.op != "implies":
            return law
        condition = self.guard(law.conclusion.args[0])
        return condition and detach(law, condition)

    def unrolled(self, terms: list[Term]) -> list[Theorem]:
        """For each term an equation, whose right side holds the shortest atoms only."""
        equations: list[Theorem | None] = [None] * len(terms)
        current = list(terms)
        for _ in range(4 * _MAX_WRITTEN):
            atoms = discrete_atoms(*current)
            self._seen = dict.fromkeys([*self._seen, *atoms])
            steps = self._tidied(atoms) or self._shortened(atoms)
            if not steps:
                break
            for k, term in enumerate(current):
                if not steps.keys().isdisjoint(outer_terms(term)):
                    step, earlier = rewrite_all(term, steps), equations[k]
                    equations[k] = transitive(earlier, step) if earlier else step
                    current[k] = right_side(step)
        return [
            equation or reflexive(term) for equation, term in zip(equations, terms, strict=True)
        ]

    def _tidied(self, atoms: list[Term]) -> dict[Term, Theorem]:
        steps = {}
        for atom in atoms:
            places = atom.args[:2] if atom.op in SERIES else atom.args
            untidy = [arg for arg in places if arg.sort == INTEGER and index(arg) is not arg]
            if untidy:
                with suppress(Stuck):
                    steps[atom] = rewrite_all(
                        atom, {arg: truth(equal(arg, index(arg))) for arg in untidy}
                    )
        return steps

    def _shortened(self, atoms: list[Term]) -> dict[Term, Theorem]:
        # Binomials go first, so that the factorials in them are seen beside the others.
        for kind in (("binomial",), (*SERIES, "factorial")):
            found = {
                atom: step
                for atom in atoms
                if atom.op in kind and (step := next(filter(None, self._laws(atom, atoms)), None))
            }
            if found:
                return found
        return {}

    def _laws(self, atom: Term, atoms: list[Term]) -> Iterator[Theorem | None]:
        if atom.op in SERIES:
            lo, hi = atom.args[:2]
            empty, last = (about(atom, kernel.axiom(name)) for name in _AXIOMS[atom.op])
            length = distance(hi, lo)
            if length is not None and length < _MAX_WRITTEN:
                yield self.met(empty if length < 0 else last)
            elif self._has_shorter(
                hi,
                [t.args[1] for t in self._seen if t.op == atom.op and distance(t.args[0], lo) == 0],
            ):
                yield self.met(last)
            else:
                yield self.met(empty)
        elif not atom.free:
            with suppress(RuleError, ArithmeticError):
                yield _evaluated(atom)
        elif atom.op == "factorial":
            lemma, (n,) = library_lemmas.in_role("last_factor_of_factorial"), atom.args
            if lemma and self._has_shorter(n, [t.args[0] for t in self._seen if t.op == atom.op]):
                yield self.met(instance(lemma, n=n))
        else:
            n, k = atom.args
            related = sum(t.op in ("binomial", "factorial") for t in self._seen) > 1
            if related or not k.free or distance(n, k) is not None:
                for lemma in library_lemmas.all_in_role("value_of_binomial"):
                    yield self.met(instance(lemma, n=n, k=k))

    def _has_shorter(self, end: Term, others: list[Term]) -> bool:
        return any(0 < (distance(end, other) or 0) <= _MAX_PEELED for other in others)


def _evaluated(atom: Term) -> Theorem | None:
    known = enclosure_of(atom, 10)
    return known if known and known.conclusion.op == "eq" else None
