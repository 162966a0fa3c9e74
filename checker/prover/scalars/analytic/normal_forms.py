"""One spelling for logarithms, exponentials and powers, so that algebra can do the rest.

A logarithm is split over the factors of its argument. A power becomes an exponential, and an
exponential is split over the summands of its exponent.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from checker.prover import library_lemmas, polynomials
from checker.prover.scalars.analytic.rational_functions import (
    Factored,
    atoms_of,
    factored,
    operands,
)
from checker.prover.scalars.analytic.regions import SignRegion, tidy
from checker.prover.tactics import (
    Stuck,
    detach,
    instance,
    reflexive,
    rewrite_all,
    right_side,
    symmetric,
    transitive,
)
from checker.trusted.kernel import Theorem
from checker.trusted.terms import Term, equal, exp, number, sqrt, subterms

_SMALL_PRIMES = (2, 3, 5, 7)
_MAX_MULTIPLE = 4  # exp(5*x) is left whole: z3 is slow on high powers


class Split(NamedTuple):
    """A term as factor*core, where the factor is positive and the core carries the sign."""

    factor: Term
    core: Term
    equation: Theorem


def _law(role: str, **meanings: Term) -> Theorem:
    lemma = library_lemmas.in_role(role)
    if lemma is None:
        raise Stuck(equal(0, 0))
    return instance(lemma, **meanings)


def exponent_in(equation: Theorem) -> Term:
    """u, of  x = exp(u)."""
    return right_side(equation).args[0]


def _prime_powers(value: Fraction) -> Iterator[tuple[Term, int]]:
    for whole, sign in ((value.numerator, 1), (value.denominator, -1)):
        for prime in _SMALL_PRIMES:
            count = 0
            while whole % prime == 0 and count < 32:
                whole, count = whole // prime, count + 1
            if count:
                yield number(prime), sign * count
        if whole > 1:
            yield number(whole), sign


class NormalForms:
    """Each method gives an equation, whose side conditions are owed to the region."""

    def __init__(self, region: SignRegion) -> None:
        self.region = region
        self._atoms: dict[Term, Theorem | None] = {}  # None for an atom in normal form
        self._exponentials: dict[Term, Theorem] = {}

    def of(self, term: Term) -> Theorem:
        """term = a rational function of atoms in normal form."""
        return rewrite_all(term, {atom: self._atom(atom) for atom in atoms_of(term)})

    def then(self, equation: Theorem, term: Term) -> Theorem:
        """The equation continued to a term that is the same rational function."""
        if right_side(equation) is term:
            return equation
        return transitive(equation, self.region.owe_identity(equal(right_side(equation), term)))

    def same(self, left: Term, right: Term) -> Theorem:
        """left = right, for terms with one normal form."""
        other = self.of(right)
        return transitive(self.then(self.of(left), right_side(other)), symmetric(other))

    def in_factors(self, term: Term) -> tuple[Factored, Theorem]:
        """The normal form in factors, with no square of a root left."""
        equation = self.of(term)
        for _ in range(4):
            form = factored(right_side(equation))
            equation = self.then(equation, form.term)
            squares = {
                atom**2: self.region.owe(equal(atom**2, atom.args[0]))
                for atom in atoms_of(form.term)
                if atom.op == "sqrt" and atom**2 in subterms(form.term)
            }
            if not squares:
                return form, equation
            equation = transitive(equation, rewrite_all(form.term, squares))
        raise Stuck(equal(term, term))

    def split(self, term: Term) -> Split:
        form, equation = self.in_factors(term)
        sign = (form.constant > 0) - (form.constant < 0)
        positive, rest = [], []
        for base, k in form.factors:
            if own := self.region.plain_sign(base):
                positive.append((base if own > 0 else -base, k))
                sign *= own ** (k % 2)
            else:
                rest.append((base, k))
        factor = polynomials.monomial_term(tuple(positive), abs(form.constant) or 1)
        core = polynomials.monomial_term(tuple(rest), sign)
        return Split(factor, core, self.then(equation, factor * core))

    def _atom(self, atom: Term) -> Theorem | None:
        if atom not in self._atoms:
            self._atoms[atom] = None
            equation = self._rewritten(atom)
            if equation is not None and right_side(equation) is not atom:
                self._atoms[atom] = equation
                for part in atoms_of(right_side(equation)):
                    self._atoms.setdefault(part, None)
        return self._atoms[atom]

    def _is_positive(self, *terms: Term) -> bool:
        return all(self.region.strict_sign(term) > 0 for term in terms)

    def _rewritten(self, atom: Term) -> Theorem | None:
        if atom.op in ("log", "log2") and self._is_positive(atom.args[0]):
            known = self.as_exponential(atom.args[0])
            law = _law(f"{atom.op}_of_exponential", x=atom.args[0], u=exponent_in(known))
            return detach(law, known)
        if atom.op == "exp" or (atom.op == "pow" and self._is_positive(atom.args[0])):
            return self._over_summands(self.as_exponential(atom))
        if atom.op == "sqrt":
            inside = self.of(atom.args[0])
            return rewrite_all(atom, {atom.args[0]: self.then(inside, tidy(right_side(inside)))})
        return None

    def _over_summands(self, known: Theorem) -> Theorem:
        """From  x = exp(u + v)  to  x = exp(u)*exp(v)."""
        factors: list[tuple[Term, int]] = []
        for monomial, c in polynomials.in_order(polynomials.expand(exponent_in(known))):
            summand = polynomials.monomial_term(monomial)
            small = abs(c.numerator) <= _MAX_MULTIPLE
            if summand.op == "log" and c.denominator <= 2 and small:
                base = summand.args[0]
                factors.append((base if c.denominator == 1 else sqrt(tidy(base)), c.numerator))
                continue
            whole = c.denominator == 1 and small
            atom = exp(summand if whole else polynomials.monomial_term(monomial, abs(c)))
            self._exponentials[atom] = reflexive(atom)
            factors.append((atom, int(c) if whole else 1 if c > 0 else -1))
        rebuilt = self._product_as_exponential(factors)
        if exponent_in(known) is not exponent_in(rebuilt):
            exponents = self.region.owe_identity(equal(exponent_in(known), exponent_in(rebuilt)))
            known = transitive(
                known, rewrite_all(right_side(known), {exponent_in(known): exponents})
            )
        return transitive(known, symmetric(rebuilt))

    def as_exponential(self, term: Term) -> Theorem:
        """term = exp(u), for a positive term, with u in normal form."""
        if term not in self._exponentials:
            self._exponentials[term] = self._new_exponential(term)
        return self._exponentials[term]

    def _new_exponential(self, term: Term) -> Theorem:
        op, args = term.op, term.args
        if op == "exp":
            return rewrite_all(term, {args[0]: self.of(args[0])})
        if op in ("mul", "div") and self._is_positive(*args):
            return self._combined(op, *map(self.as_exponential, args))
        if op == "sqrt":
            root = self.as_exponential(args[0])
            return detach(_law("root_as_exponential", x=args[0], u=exponent_in(root)), root)
        if op == "pow" and self._is_positive(args[0]):
            raised = self._raised(self.as_exponential(args[0]), args[1])
            inside = exponent_in(raised)
            return transitive(raised, rewrite_all(exp(inside), {inside: self.of(inside)}))
        if operands(term) is None:
            normal = self._atom(term)
            return (
                transitive(normal, self.as_exponential(right_side(normal)))
                if normal
                else self._irreducible(term)
            )
        form, equation = self.in_factors(term)
        signs = [self.region.strict_sign(base) for base, _ in form.factors]
        if not all(signs) or not form.constant:
            return transitive(equation, self._irreducible(form.term))
        factors = list(_prime_powers(abs(form.constant)))
        for (base, k), sign in zip(form.factors, signs, strict=True):
            factors.append((base if sign > 0 else -base, k))
        rebuilt = self._product_as_exponential(factors)
        return transitive(self.then(equation, rebuilt.conclusion.args[0]), rebuilt)

    def _irreducible(self, term: Term) -> Theorem:
        if term.op in ("exp", "sqrt"):
            return self.as_exponential(term)
        known = detach(_law("positive_as_exponential", x=term), self.region.owe(term > 0))
        self._atoms[exponent_in(known)] = None
        return known

    def _raised(self, base: Theorem, y: Term) -> Theorem:
        x = base.conclusion.args[0]
        return detach(_law("power_as_exponential", x=x, u=exponent_in(base), y=y), base)

    def _combined(self, op: str, first: Theorem, second: Theorem) -> Theorem:
        role = "product_as_exponential" if op == "mul" else "quotient_as_exponential"
        x, y = first.conclusion.args[0], second.conclusion.args[0]
        law = _law(role, x=x, y=y, u=exponent_in(first), v=exponent_in(second))
        return detach(law, first, second)

    def _product_as_exponential(self, factors: list[tuple[Term, int]]) -> Theorem:
        result = None
        for base, k in factors:
            known = self._irreducible(base)
            known = known if k == 1 else self._raised(known, number(k))
            result = known if result is None else self._combined("mul", result, known)
        return result or _law("one_as_exponential")
