"""Linearity and exchange, applied until an expectation or a sum is a polynomial in simple ones.

In a simple one the body is a product of factors that all mention the bound variable, and binders
nest in a fixed order: samples outside, then points, then sums.
"""

from __future__ import annotations

from contextlib import suppress

from checker.prover import polynomials
from checker.prover.averages import laws
from checker.prover.averages.coordinates import Coordinates
from checker.prover.equation_chains import chain, reached_by
from checker.prover.goal_forms import outer_terms
from checker.prover.polynomials import Monomial, Polynomial
from checker.prover.tactics import (
    Facts,
    Stuck,
    fresh,
    memory,
    rewrite_all,
    routine,
    symmetric,
    transitive,
)
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import (
    ONE,
    TRUE,
    Term,
    bind,
    body_at,
    equal,
    range_guard,
    replace,
    subterms,
    variable,
    variables,
)

_TYPICAL: dict[tuple[object, ...], list[Term]] = memory()
RANGES: dict[Term, Term] = memory()  # each typical variable, and a binder that it runs over
_SETTLED: dict[Term, Theorem | None] = memory()  # the equations that need no facts


def is_average(term: Term) -> bool:
    return term.op in ("E", "sum")


def domain(binder: Term) -> tuple[object, ...]:
    return (binder.op, *binder.args[:-1])


def rank(binder: Term) -> int:
    return 2 if binder.op == "sum" else int(binder.data.kind != "sample")


def typical(binder: Term, avoiding: frozenset[object] = frozenset()) -> Term:
    """The variable at which all binders over this range are opened, so that their bodies meet."""
    known = _TYPICAL.setdefault(domain(binder), [])
    for x in known:
        if x not in binder.free and x not in avoiding:
            return x
    known.append(fresh("Szj"[rank(binder)], binder.data))
    RANGES[known[-1]] = binder
    return known[-1]


def guards_of(*terms: Term) -> list[Theorem]:
    guards = (range_guard(RANGES[x], x) for x in variables(*terms) if x in RANGES)
    return [kernel.assume(guard) for guard in guards if guard is not TRUE]


def _order(term: Term, x: Term | None = None) -> tuple[int, int]:
    """An order that does not depend on which typical variables happen to be open."""
    masks = {y: variable("x" if y is x else "y", y.sort) for y in variables(term) if y in RANGES}
    return replace(term, masks).key, term.key


class Normaliser:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._coordinates = facts, Coordinates(facts)
        self._known: dict[Term, Theorem | None] = {}

    def equations(self, *terms: Term) -> dict[Term, Theorem | None]:
        """For each average and each function value that lies under no binder, its normal form."""
        atoms = (t for t in outer_terms(*terms) if is_average(t) or t.op == "app")
        return {atom: self.equation(atom) for atom in atoms if atom.sort.is_number}

    def polynomial(self, term: Term) -> Polynomial:
        forms = {
            atom: reached_by(equation, atom) for atom, equation in self.equations(term).items()
        }
        return polynomials.expand(replace(term, forms), cancel=False)

    def equation(self, atom: Term) -> Theorem | None:
        plain = not any(t.op == "update" or laws.is_weighted(t) for t in subterms(atom))
        known = _SETTLED if plain else self._known
        if atom not in known:
            known[atom] = None
            with suppress(Stuck):
                if written_out := laws.mean_as_sum(atom, self._facts, guards_of):
                    total = written_out.conclusion.args[1]
                    known[atom] = chain(written_out, rewrite_all(total, self.equations(total)))
                elif is_average(atom):
                    known[atom] = self._normalise(atom, reorder=True)
                elif not plain:
                    known[atom] = self._coordinates.simplified(atom, guards_of(atom))
        return known[atom]

    def _normalise(self, binder: Term, *, reorder: bool) -> Theorem | None:
        x = typical(binder)
        body = body_at(binder, x)
        inner = rewrite_all(body, self.equations(body))
        flat = reached_by(inner, body)
        groups: dict[Monomial, Polynomial] = {}
        for monomial, c in polynomials.in_order(polynomials.expand(flat, cancel=False)):
            varying = sorted((f for f in monomial if x in f[0].free), key=lambda f: _order(f[0], x))
            groups.setdefault(tuple(varying), {})[
                tuple(f for f in monomial if f not in varying)
            ] = c
        parts = []
        for factors, coefficient in groups.items():
            scale, product = polynomials.to_term(coefficient), polynomials.monomial_term(factors)
            parts.append(scale if not factors else product if scale is ONE else scale * product)
        wanted = polynomials.total(parts)
        regrouped = None if wanted is flat else routine([], equal(flat, wanted), ("ring",))
        pointwise = chain(inner, regrouped)
        lifted = pointwise and kernel.lift(pointwise, x, binder)
        spread = kernel.linearity(reached_by(lifted, binder))
        moves: dict[Term, Theorem | None] = {
            t: None for t in outer_terms(reached_by(spread, binder)) if is_average(t)
        }
        for factors in filter(None, groups) if reorder else ():
            simple = bind(binder.op, x, *binder.args[:-1], polynomials.monomial_term(factors))
            moves[simple] = self._reordered(simple, x, factors)
        return chain(lifted, spread, rewrite_all(reached_by(spread, binder), moves))

    def _reordered(self, simple: Term, x: Term, factors: Monomial) -> Theorem | None:
        """Exchange the binder with one in its body, if that one belongs outside."""
        nested = [(t, k) for t, k in factors if is_average(t) and rank(t) <= rank(simple)]
        if len(nested) != 1 or nested[0][1] != 1:
            return None
        inner = nested[0][0]
        if any(x in limit.free for limit in inner.args[:-1]):
            return None
        whole, rest = body_at(simple, x), tuple(f for f in factors if f[0] is not inner)
        absorbed = None
        if rest:
            y, weight = fresh("y", inner.data), polynomials.monomial_term(rest)
            joined = bind(inner.op, y, *inner.args[:-1], weight * body_at(inner, y))
            moved = routine([], equal(whole, weight * inner), ("ring",))
            absorbed = kernel.lift(
                transitive(moved, symmetric(kernel.linearity(joined))), x, simple
            )
        turned = kernel.exchange(reached_by(absorbed, simple))
        other = reached_by(turned, simple)
        if rank(inner) < rank(simple):
            return chain(absorbed, turned, self.equation(other))
        result = chain(absorbed, turned, self._normalise(other, reorder=False))
        return result if _order(reached_by(result, simple)) < _order(simple) else None
