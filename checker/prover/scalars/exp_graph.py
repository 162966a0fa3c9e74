"""exp, log and powers, all seen as points (u, v) on the graph of exp.

exp(t) is the point (t, exp(t)), log(t) is (log(t), t), and b^y is (y*log(b), b^y). An integer
combination of points is again one: (sum k*u, product v^k). So one family of bounds on exp serves
for monotonicity, tangents, and the laws of products and powers.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from checker.prover import library_lemmas, polynomials
from checker.prover.polynomials import Monomial, Polynomial
from checker.prover.tactics import detach, instance, reflexive
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import TRUE, Term, exp, integer_literal, log, number

Combination: TypeAlias = tuple[tuple[int, int], ...]  # (which point, how many times)


class GraphPoint(NamedTuple):
    u: Term
    v: Term
    atom: Term
    guard: Term  # under which exp(u) = v

    def equation(self) -> Theorem:
        if self.atom.op == "exp":
            return reflexive(self.atom)
        if self.atom.op == "log":
            law = instance(kernel.axiom("exp_of_log"), x=self.v)
        else:
            law = instance(kernel.axiom("power"), x=self.atom.args[0], y=self.atom.args[1])
        return detach(law, kernel.assume(self.guard))


def is_opaque_power(term: Term, degree: int) -> bool:
    if term.op != "pow":
        return False
    k = integer_literal(term.args[1])
    return k is None or abs(k) > degree


def points_of(atoms: Iterable[Term], degree: int) -> list[GraphPoint]:
    found: list[GraphPoint] = []
    for atom in atoms:
        if atom.op == "exp":
            found.append(GraphPoint(atom.args[0], atom, atom, TRUE))
        elif atom.op == "log" or is_opaque_power(atom, degree):
            base = atom.args[0]
            found.append(GraphPoint(log(base), base, log(base), base > 0))
            if atom.op == "pow":
                found.append(GraphPoint(atom.args[1] * log(base), atom, atom, base > 0))
    return list(dict.fromkeys(found))


def upper_point(
    points: list[GraphPoint], combination: Combination, anchor: Theorem | None = None
) -> Theorem | None:
    """exp(x) <= y for the combination, under its points' guards, and moved by the anchor."""
    roles = ("graph_point", "mirrored_graph_point", "sum_of_graph_points")
    forward, backward, product = map(library_lemmas.in_role, roles)
    if forward is None or backward is None or product is None:
        return None
    factors = [anchor] if anchor else []
    for index, count in combination:
        point = points[index]
        law = instance(forward if count > 0 else backward, x=point.u, y=point.v)
        factors += [detach(law, point.equation())] * abs(count)
    result = factors[0]
    for factor in factors[1:]:
        (x, y), (a, b) = coordinates(result), coordinates(factor)
        result = detach(instance(product, x=x, y=y, a=a, b=b), result, factor)
    return result


def coordinates(bound: Theorem) -> tuple[Term, Term]:
    """x and y of  exp(x) <= y."""
    power, y = bound.conclusion.args
    return power.args[0], y


def _log_of_number(value: Fraction) -> Polynomial:
    result: Polynomial = {}
    for whole, sign in ((abs(value.numerator), 1), (value.denominator, -1)):
        for prime in (2, 3, 5, 7, 11, 13):
            while whole and whole % prime == 0:
                whole //= prime
                result = polynomials.plus(result, polynomials.atom(log(prime)), sign)
        if whole > 1:
            result = polynomials.plus(result, polynomials.atom(log(whole)), sign)
    return result


def _log_of(term: Term) -> Polynomial:
    """log(abs(term)), over the logarithms of its factors."""
    op, args = term.op, term.args
    if op == "num":
        return _log_of_number(term.data)
    if op in ("neg", "abs", "sqrt"):
        return polynomials.plus({}, _log_of(args[0]), Fraction(1, 2) if op == "sqrt" else 1)
    if op in ("mul", "div"):
        return polynomials.plus(_log_of(args[0]), _log_of(args[1]), 1 if op == "mul" else -1)
    if op == "exp":
        return _with_logs_split(args[0])
    if op == "pow":
        return polynomials.times(_with_logs_split(args[1]), _log_of(args[0]))
    summands = polynomials.in_order(polynomials.expand(term))
    if op not in ("add", "sub") or not summands:
        return polynomials.atom(log(term))
    atoms = dict.fromkeys(t for monomial, _ in summands for t, _ in monomial)
    common = [(t, min(dict(m).get(t, 0) for m, _ in summands)) for t in atoms]
    rest = {polynomials.merged([*m, *((t, -k) for t, k in common)]): c for m, c in summands}
    leading = polynomials.in_order(rest)[0][1]
    result = _log_of_number(leading)
    if len(rest) > 1:
        primitive = polynomials.to_term(polynomials.plus({}, rest, 1 / leading))
        result = polynomials.plus(result, polynomials.atom(log(primitive)))
    for t, k in common:
        result = polynomials.plus(result, _log_of(t), k) if k else result
    return result


def _with_logs_split(term: Term) -> Polynomial:
    def of_atom(atom: Term) -> Polynomial:
        return _log_of(atom.args[0]) if atom.op == "log" else polynomials.atom(atom)

    return polynomials.expand(term, of_atom=of_atom)


def cancelled(atom: Term) -> Term | None:
    """log(c*exp(u)) without its exp, if all its other factors are numbers."""
    if atom.op != "log" or not atom.free:
        return None
    if not any(t.op == "exp" for monomial in polynomials.expand(atom.args[0]) for t, _ in monomial):
        return None
    expanded = _log_of(atom.args[0])
    plain = not any(t.op == "log" and t.free for monomial in expanded for t, _ in monomial)
    return polynomials.to_term(expanded) if plain else None


def _is_constant(monomial: Monomial) -> bool:
    return not any(t.free for t, _ in monomial)


def _eliminate(
    points: list[GraphPoint], *, constants: bool
) -> list[tuple[Polynomial, dict[int, Fraction]]]:
    """Row-reduce the points' u. Each row comes with the combination that it is."""
    rows = [(_with_logs_split(point.u), {k: Fraction(1)}) for k, point in enumerate(points)]
    rows.sort(key=lambda row: len(row[0]))
    for k in range(len(rows)):
        vector, weights = rows[k]
        pivots = [m for m, _ in polynomials.in_order(vector) if constants or not _is_constant(m)]
        if not pivots:
            continue
        pivot = min(pivots, key=_is_constant)
        for j in range(k + 1, len(rows)):
            if scale := -rows[j][0].get(pivot, 0) / vector[pivot]:
                mixed = dict(rows[j][1])
                for index, weight in weights.items():
                    mixed[index] = mixed.get(index, 0) + scale * weight
                rows[j] = polynomials.plus(rows[j][0], vector, scale), mixed
    return rows


def _whole(weights: dict[int, Fraction], degree: int) -> Combination:
    scale = math.lcm(*(weight.denominator for weight in weights.values()))
    combination = tuple((k, int(w * scale)) for k, w in sorted(weights.items()) if w)
    return combination if max(abs(count) for _, count in combination) <= degree else ()


def missing_constants(points: list[GraphPoint]) -> list[Term]:
    """Constants such as log(2) and exp(1) by which the points' logarithms differ."""
    found: list[Term] = []
    for vector, weights in _eliminate(points, constants=False):
        if len(weights) > 1 and all(map(_is_constant, vector)):
            for monomial, coefficient in vector.items():
                if not monomial:
                    found.append(exp(number(abs(coefficient))))
                elif len(monomial) == 1 and monomial[0][0].op == "log":
                    found.append(monomial[0][0])
    return found


def roots(points: list[GraphPoint], atoms: list[Term]) -> list[Term]:
    """log(r) beside log(r^10), and log(sqrt(x)) beside log(x): their tangents grow more slowly."""
    logs = [point.v for point in points if point.atom.op == "log" and point.v.free]
    bases = [v.args[0] for v in logs if v.op == "pow"]
    radicals = [t for t in atoms if t.op == "sqrt" and t.args[0] in logs]
    return [log(term) for term in (*bases, *radicals)]


def combinations(
    points: list[GraphPoint], degree: int
) -> tuple[list[Combination], list[Combination]]:
    """Those in which everything cancels (the laws), and those in which something does."""
    rows = [
        (v, _whole(w, degree)) for v, w in _eliminate(points, constants=True) if len(w) > 1 or not v
    ]
    return [c for v, c in rows if c and not v], [c for v, c in rows if c and v]


def opposite(combination: Combination) -> Combination:
    return tuple((index, -count) for index, count in combination)
