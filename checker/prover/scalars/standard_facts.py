"""The standard facts about a problem's atoms that are always worth stating."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from checker.prover import library_lemmas
from checker.prover.polynomials import constant_value, expand, to_term
from checker.prover.scalars.exp_graph import is_opaque_power
from checker.prover.tactics import Stuck, fresh, instance, routine
from checker.trusted import kernel
from checker.trusted.evaluation import Evaluator
from checker.trusted.intervals.rounding import round_down, round_up
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.terms import (
    INTEGER,
    Lambda,
    Term,
    apply,
    between,
    body_at,
    equal,
    implies,
    make,
    number,
)

_SHORT_SUM = 24
CONSTANT_OPS = ("exp", "log", "log2", "pi", "pow", "floor", "ceil")


def enclosure_of(atom: Term, digits: int) -> Theorem | None:
    """Bounds on a closed atom, or its exact value."""
    try:
        value = Evaluator({}, 4 * digits + 32).value(atom)
        if isinstance(value, Fraction):
            return kernel.enclosure(equal(atom, value)) if abs(value) < 10**300 else None
        lo, hi = (Decimal(rounded(value, digits)) for rounded in (round_down, round_up))
        if max(abs(lo.adjusted()), abs(hi.adjusted())) > 400:
            return None
        return kernel.enclosure(between(Fraction(lo), atom, Fraction(hi)))
    except (ArithmeticError, RuleError):
        return None


def _from_library(role: str, **meanings: Term) -> Iterator[Theorem]:
    if lemma := library_lemmas.in_role(role):
        yield instance(lemma, **meanings)


def standard_facts(atom: Term, others: list[Term], degree: int) -> Iterator[Theorem]:
    """About the atom, and how it is related to the others."""
    if atom.op in ("sqrt", "floor", "ceil", "log2"):
        yield instance(kernel.axiom(atom.op), x=atom.args[0])
    elif atom.op == "sum":
        yield from _sum_facts(atom, others)
    elif is_opaque_power(atom, degree) and atom.args[1].sort == INTEGER:
        yield from _integer_power_facts(atom, others, degree)


def _integer_power_facts(atom: Term, others: list[Term], degree: int) -> Iterator[Theorem]:
    base, k = atom.args
    if base.op != "abs" and not (base.op == "num" and base.data > 0):
        half = to_term(expand(k / 2))
        if half.sort == INTEGER:
            yield from _from_library("even_exponent", x=base, k=half, j=k)
        if any(other.op == "abs" for other in others) or base.op in ("neg", "num"):
            yield from _from_library("size_of_power", x=base, k=k)
    for other in others:
        if (
            is_opaque_power(other, degree)
            and other.args[0] is base
            and other.args[1].sort == INTEGER
        ):
            step = constant_value(k - other.args[1])
            if step in (1, -1):
                high, low = (k, other.args[1]) if step == 1 else (other.args[1], k)
                yield from _from_library("neighbouring_powers", x=base, k=low, j=high)


def sum_axiom(name: str, total: Term) -> Theorem:
    i = fresh("i", INTEGER)
    lo, hi = total.args[:2]
    return instance(kernel.axiom(name), f=Lambda((i,), body_at(total, i)), lo=lo, hi=hi)


def up_to(total: Term, hi: Term) -> Term:
    return make("sum", (total.args[0], hi, total.args[2]), INTEGER)


def _one_more(longer: Term, shorter: Term) -> Theorem:
    lo, hi = longer.args[:2]
    goal = implies(lo <= hi, equal(longer, shorter + body_at(longer, hi)))
    return routine([sum_axiom("last_term", longer)], goal, ("congruence", "smt"))


def written_out(total: Term, length: int) -> Theorem:
    """If the sum has `length` terms, it is those terms."""
    lo, hi = total.args[:2]
    ends = [lo + k if lo.op != "num" else number(lo.data + k) for k in range(-1, length)]
    ends[1:2] = [lo] * (length > 0)
    facts = [sum_axiom("empty_sum", up_to(total, ends[0]))]
    facts += [sum_axiom("last_term", up_to(total, end)) for end in ends[1:]]
    value = sum((body_at(total, end) for end in ends[1:]), number(0))
    return routine(facts, implies(equal(hi, ends[-1]), equal(total, value)), ("congruence", "smt"))


def _sum_facts(total: Term, others: list[Term]) -> Iterator[Theorem]:
    lo, hi, body = total.args
    span = constant_value(hi - lo)
    try:
        if span is not None and 0 <= span < _SHORT_SUM:
            yield written_out(total, int(span) + 1)
            return
        yield sum_axiom("empty_sum", total)
        for other in others:
            if other.op == "sum" and other is not total and other.args[::2] == (lo, body):
                step = constant_value(hi - other.args[1])
                if step in (1, -1):
                    yield _one_more(total, other) if step == 1 else _one_more(other, total)
                elif step == 0:
                    yield routine([], equal(total, other))
    except Stuck:
        return


def integer_cut(atom: Term, value: Fraction) -> Theorem:
    """No integer lies strictly between two neighbouring ones."""
    below = value // 1
    return routine([], apply("or", atom <= below, atom >= below + 1))
