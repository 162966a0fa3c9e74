"""The rule `enclosure` in Coq: an interval for each part of a closed statement.

The arithmetic here mirrors the checks of prelude/intervals.v.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from checker.certificates.explicit.trees import atoms_of
from checker.output.coq.arithmetic import COMPUTED, by_cases
from checker.output.coq.printer import NAMES, call, rational, whole
from checker.output.coq.script import CoqScope
from checker.trusted.intervals import arithmetic, elementary
from checker.trusted.kernel.explicit.proofs import truth
from checker.trusted.terms import (
    COMPARISONS,
    INTEGER,
    Term,
    body_at,
    make,
    meaning,
    negation,
    number,
    variable,
)
from checker.trusted.terms.definitions import DEFINITIONS

_PRECISIONS = (20, 40, 80, 160, 320)  # bits
_MOST_TERMS = 1200  # of all the sums and products in one statement
_LONGEST = 4000  # bits in a power
_PI = Fraction(31415926535, 10**10)


class _Unsettled(Exception):
    """The intervals are too wide, or the term is beyond them."""


class _Bound(NamedTuple):
    lo: Fraction
    hi: Fraction
    proof: str


def _below_exp(halvings: int, grid: int, x: Fraction) -> Fraction:
    y = 1 + x / (1 << halvings)
    for _ in range(halvings):
        y = Fraction(math.floor(y * y * grid), grid) if y >= 0 else Fraction(0)
    return y


def _magnitude(x: Fraction) -> int:
    return x.numerator.bit_length() - x.denominator.bit_length()


class _Intervals:
    def __init__(self, scope: CoqScope, bits: int) -> None:
        self._scope, self._bits, self._terms = scope, bits, 0
        self._reach = 4 * bits  # of exp, since Coq is slow with long numbers

    def _down(self, x: Fraction) -> Fraction:
        unit = Fraction(2) ** (_magnitude(x) - self._bits)
        return x if x.denominator.bit_length() <= self._bits else x // unit * unit

    def _step(
        self, lemma: str, lo: Fraction, hi: Fraction, *parts: _Bound, checks: int = 1
    ) -> _Bound:
        """A single value is kept exact, since an equation needs that."""
        if lo != hi or lo.denominator.bit_length() > 40 * self._bits:
            lo, hi = self._down(lo), -self._down(-hi)
        proofs = [*(part.proof for part in parts), *[COMPUTED] * checks]
        return _Bound(lo, hi, call(lemma, rational(lo), rational(hi), *proofs))

    def _number(self, value: Fraction) -> _Bound:
        return _Bound(value, value, call("within_number", rational(value)))

    def _equal(self, equation: str, bound: _Bound) -> _Bound:
        return bound._replace(proof=call("within_equal", equation, bound.proof))

    def _neg(self, x: _Bound) -> _Bound:
        return self._step("within_neg", -x.hi, -x.lo, x)

    def _add(self, x: _Bound, y: _Bound) -> _Bound:
        return self._step("within_add", x.lo + y.lo, x.hi + y.hi, x, y)

    def _sub(self, x: _Bound, y: _Bound) -> _Bound:
        return self._add(x, self._neg(y))

    def _mul(self, x: _Bound, y: _Bound) -> _Bound:
        corners = [a * b for a in x[:2] for b in y[:2]]
        return self._step("within_mul", min(corners), max(corners), x, y)

    def _div(self, x: _Bound, y: _Bound) -> _Bound:
        if y.lo * y.hi <= 0:
            raise _Unsettled
        return self._mul(x, self._step("within_inv", 1 / y.hi, 1 / y.lo, y, checks=2))

    def _abs(self, x: _Bound) -> _Bound:
        return self._step(
            "within_abs", max(Fraction(0), x.lo, -x.hi), max(-x.lo, x.hi), x, checks=2
        )

    def _max(self, x: _Bound, y: _Bound) -> _Bound:
        return self._step("within_max", max(x.lo, y.lo), max(x.hi, y.hi), x, y, checks=2)

    def _min(self, x: _Bound, y: _Bound) -> _Bound:
        return self._step("within_min", min(x.lo, y.lo), min(x.hi, y.hi), x, y, checks=2)

    def _floor(self, x: _Bound) -> _Bound:
        lo, hi = math.floor(x.lo), math.floor(x.hi)
        proof = call("within_floor", whole(lo), whole(hi), x.proof, COMPUTED, COMPUTED)
        return _Bound(Fraction(lo), Fraction(hi), proof)

    def _ceil(self, x: _Bound) -> _Bound:
        return self._neg(self._floor(self._neg(x)))

    def _pi(self) -> _Bound:
        return _Bound(_PI, _PI + Fraction(1, 10**10), "within_pi")

    def _sqrt(self, x: _Bound) -> _Bound:
        if x.lo < 0:
            raise _Unsettled
        lo, hi = (elementary.sqrt(end, self._bits) for end in x[:2])
        return self._step("within_sqrt", arithmetic.lower(lo), arithmetic.upper(hi), x)

    def _effort(self, reach: Fraction) -> tuple[int, int]:
        """The halvings and the grid for exp between -reach and reach."""
        halvings = self._bits + 4 + 2 * math.ceil(reach).bit_length()
        return halvings, 2 ** (halvings + self._bits + 8 + 2 * min(math.ceil(reach), self._reach))

    def _exp(self, x: _Bound) -> _Bound:
        if x.hi > self._reach:
            raise _Unsettled
        if x.hi < -self._reach:
            x = self._step("within_wider", x.lo, Fraction(-self._reach), x)
        k, grid = self._effort(max(-x.lo, x.hi))
        lo, hi = _below_exp(k, grid, x.lo), 1 / _below_exp(k, grid, -x.hi)
        return self._step(f"within_exp {k} {grid}", lo, hi, x)

    def _log(self, x: _Bound) -> _Bound:
        if x.lo <= 0:
            raise _Unsettled
        slack = Fraction(1, 2**self._bits)
        lo = arithmetic.lower(elementary.log(x.lo, self._bits + 16)) - slack * (x.lo != 1)
        hi = arithmetic.upper(elementary.log(x.hi, self._bits + 16)) + slack * (x.hi != 1)
        k, grid = self._effort(max(-lo, hi))
        bound = self._step(f"within_log {k} {grid}", lo, hi, x)
        if x.lo * _below_exp(k, grid, -bound.lo) < 1 or _below_exp(k, grid, bound.hi) < x.hi:
            raise _Unsettled
        return bound

    def _log2(self, x: _Bound) -> _Bound:
        if x.lo == x.hi == Fraction(2) ** (k := _magnitude(x.lo)):
            two = self._whole_power("2", self._number(Fraction(2)), k)
            if two.lo == two.hi:
                return self._equal(
                    call("log2_exactly", whole(k), x.proof, two.proof), self._number(Fraction(k))
                )
        return self._div(self._log(x), self._log(self._number(Fraction(2))))

    def _whole_power(self, base: str, x: _Bound, k: int) -> _Bound:
        one = self._number(Fraction(1))
        if k == 0:
            return self._equal(call("axiom_power_zero", base, "0", "eq_refl"), one)
        if k == 1:
            return self._equal(call("power_of_one", base), x)
        if k < 0:
            inverse = self._whole_power(f"(1 / {base})", self._div(one, x), -k)
            return self._equal(call("fact_negative_power", base, str(-k)), inverse)
        if max(abs(_magnitude(x.lo)), abs(_magnitude(x.hi))) > _LONGEST:
            raise _Unsettled
        y, name = self._scope.local(), self._scope.local()
        named = x._replace(proof=name)
        rest = self._whole_power(f"({y} * {y})", self._mul(named, named), k // 2)
        lemma = call("power_of_odd" if k % 2 else "power_of_even", y, str(k // 2))
        bound = self._equal(lemma, self._mul(named, rest) if k % 2 else rest)
        return bound._replace(
            proof=f"(let {y} := {base} in let {name} := {x.proof} in {bound.proof})"
        )

    def _power(self, term: Term, x: _Bound, y: _Bound) -> _Bound:
        base, exponent = map(self._scope.text, term.args)
        if y.lo == y.hi and y.lo.denominator == 1:
            bound = self._whole_power(base, x, y.lo.numerator)
            return self._equal(call("power_at_point", base, y.proof), bound)
        if x.lo == x.hi == 0 and y.lo > 0:
            zero = self._number(Fraction(0))
            return self._equal(call("power_at_zero", x.proof, y.proof, COMPUTED), zero)
        if x.lo == x.hi > 0 and y.lo == y.hi:
            value = elementary.power(x.lo, y.lo, self._bits)
            if isinstance(value, Fraction):  # a root that comes out exactly
                root = self._number(value)
                left = self._whole_power(base, x, y.lo.numerator)
                right = self._whole_power(self._scope.text(number(value)), root, y.lo.denominator)
                if left.lo == left.hi == right.lo == right.hi:
                    proofs = x.proof, y.proof, root.proof, left.proof, right.proof
                    return self._equal(call("power_exactly", *proofs, COMPUTED), root)
        equation = call("power_of_positive", exponent, x.proof, COMPUTED)
        return self._equal(equation, self._exp(self._mul(y, self._log(x))))

    def _at(
        self, term: Term, values: Mapping[Term, tuple[str, _Bound]], known: Mapping[Term, _Bound]
    ) -> _Bound:
        """Variables are given values by `let`, since substituting would fold literals."""
        names = {x: self._scope.local() for x in values}
        inner = {x: bound._replace(proof=names[x]) for x, (_, bound) in values.items()}
        with self._scope.binding(*values):
            bound = self.bound(term, {**known, **inner})
        lets = "".join(
            f"let {self._scope.name(x)} := {text} in let {names[x]} := {value.proof} in "
            for x, (text, value) in values.items()
        )
        return bound._replace(proof=f"({lets}{bound.proof})")

    def _series(self, term: Term, known: Mapping[Term, _Bound]) -> _Bound:
        lo, hi = (self.bound(limit, known) for limit in term.args[:2])
        first, last, op = int(lo.lo), int(hi.lo), term.op
        self._terms += max(0, last - first + 1)
        if lo.lo != lo.hi or hi.lo != hi.hi or self._terms > _MOST_TERMS:
            raise _Unsettled
        i, f = variable(f"_value#{len(known)}", INTEGER), self._scope.local()

        def step(lemma: str, k: int) -> str:
            return call(f"{op}_of_{lemma}", whole(first), whole(k), f, "eq_refl")

        total = self._equal(
            step("none", min(last, first - 1)), self._number(Fraction(op == "prod"))
        )
        for k in range(first, last + 1):
            value = self._at(body_at(term, i), {i: (whole(k), self._number(Fraction(k)))}, known)
            total = self._equal(
                step("more", k), (self._add if op == "sum" else self._mul)(total, value)
            )
        total = self._equal(call("limits_at_points", NAMES[op], f, lo.proof, hi.proof), total)
        body = self._scope.function([i], body_at(term, i))
        return total._replace(proof=f"(let {f} := {body} in {total.proof})")

    def bound(self, term: Term, known: Mapping[Term, _Bound]) -> _Bound:
        op, args, scope = term.op, term.args, self._scope
        if op in ("num", "var"):
            return self._number(term.data) if op == "num" else known[term]
        if op in ("sum", "prod"):
            return self._series(term, known)
        if op == "if":
            holds, proof = self.settle(args[0], known)
            equation = call("ite_true" if holds else "ite_false", *map(scope.text, args), proof)
            return self._equal(equation, self.bound(args[1 if holds else 2], known))
        if not all(part.sort.is_number for part in (term, *args)) or term.data is not None:
            raise _Unsettled
        parts = [self.bound(arg, known) for arg in args]
        if op in DEFINITIONS:
            xs = [variable(f"_value#{len(known) + k}", arg.sort) for k, arg in enumerate(args)]
            values = dict(zip(xs, zip(map(scope.text, args), parts, strict=True), strict=True))
            return self._at(meaning(make(op, tuple(xs))), values, known)
        return self._power(term, *parts) if op == "pow" else getattr(self, f"_{op}")(*parts)

    def _compare(self, p: Term, known: Mapping[Term, _Bound]) -> tuple[bool, str]:
        a, b = p.args[::-1] if p.op in ("ge", "gt") else p.args
        x, y = self.bound(a, known), self.bound(b, known)
        strict = p.op in ("lt", "gt")
        if a is b:
            lemma = "Rlt_irrefl" if strict else "eq_refl" if p.op == "eq" else "Rle_refl"
            return not strict, call(lemma, self._scope.text(a))

        def order(kind: str, small: _Bound, large: _Bound) -> str:
            return call(f"rule_enclosure_{kind}", small.proof, large.proof, COMPUTED)

        if x.hi < y.lo and p.op == "eq":
            return False, call("Rlt_not_eq _ _", order("lt", x, y))
        if y.hi < x.lo and not strict:
            return False, call(
                "Rgt_not_eq _ _" if p.op == "eq" else "Rlt_not_le _ _", order("lt", y, x)
            )
        if y.hi <= x.lo and strict:
            return False, call("Rle_not_lt _ _", order("le", y, x))
        if p.op == "eq" and x.lo == x.hi == y.lo == y.hi:
            return True, call("Rle_antisym _ _", order("le", x, y), order("le", y, x))
        if p.op != "eq" and (x.hi < y.lo if strict else x.hi <= y.lo):
            return True, order("lt" if strict else "le", x, y)
        raise _Unsettled

    def settle(self, p: Term, known: Mapping[Term, _Bound]) -> tuple[bool, str]:
        """Whether p holds, with a proof of p or of its denial."""
        case: dict[Term, bool] = {}
        premises: list[tuple[Term, str]] = []
        for atom in dict.fromkeys(atoms_of(p)):
            if truth(p, case) is None and atom.op in COMPARISONS:
                with suppress(_Unsettled):
                    case[atom], proof = self._compare(atom, known)
                    premises.append((atom if case[atom] else negation(atom), proof))
        holds = truth(p, case)
        if holds is None:
            raise _Unsettled
        tree: Any = 0
        for k, (atom, value) in enumerate(case.items(), 1):
            tree = (atom, tree, k) if value else (atom, k, tree)
        return holds, by_cases(self._scope, premises, p if holds else negation(p), tree)


def enclosure(scope: CoqScope, p: Term) -> str:
    for bits in _PRECISIONS:
        with suppress(_Unsettled, ArithmeticError):
            holds, proof = _Intervals(scope, bits).settle(p, {})
            if holds:
                return proof
    return scope.assumed(
        [], p, "It rests on boundcheck's interval arithmetic, which Coq's does not match here."
    )
