"""The fixed facts of an explicit proof. Each is true of any terms that it accepts.

They say what `smtlib` tells z3: every function is total, 1/0 is some fixed number, and a sample
is a size with a point for each of 1..size.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from checker.trusted.kernel.theorem import RuleError
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    Function,
    Term,
    apply,
    between,
    call,
    conjunction,
    disjunction,
    equal,
    implies,
    integer_literal,
    negation,
    show,
)

DIFFERENCE = "difference#0"


def _same(a: Term, b: Term) -> Term:
    return conjunction([implies(a, b), implies(b, a)]) if a.sort == BOOL else equal(a, b)


def _either(condition: Term, term: Term, yes: Term, no: Term) -> Term:
    otherwise = implies(negation(condition), _same(term, no))
    return conjunction([implies(condition, _same(term, yes)), otherwise])


def square(a: Term) -> Term:
    """0 <= a*a"""
    return apply("le", 0, a * a)


def trichotomy(a: Term, b: Term) -> Term:
    """a = b or a < b or b < a"""
    return disjunction([equal(a, b), apply("lt", a, b), apply("lt", b, a)])


def gap(a: Term, b: Term) -> Term:
    """a <= b or b + 1 <= a,  for integers"""
    if a.sort != INTEGER or b.sort != INTEGER:
        raise RuleError(f"{show(a)} and {show(b)} are not both integers")
    return disjunction([a <= b, b + 1 <= a])


def inverse(d: Term) -> Term:
    """d = 0 or d*(1/d) = 1"""
    return disjunction([equal(d, 0), equal(d * (1 / d), 1)])


def negative_power(term: Term) -> Term:
    """a^-k = (1/a)^k"""
    k = integer_literal(term.args[1]) if term.op == "pow" else None
    if k is None or k >= 0:
        raise RuleError(f"{show(term)} is not a negative whole power")
    return equal(term, (1 / term.args[0]) ** -k)


def branches(term: Term) -> Term:
    """The value of an `if`, `abs`, `min` or `max` in each of its two cases."""
    match term.op, term.args:
        case "if", (condition, yes, no):
            return _either(condition, term, yes, no)
        case "abs", (a,):
            return _either(apply("le", 0, a), term, a, 0 - a)
        case "min", (a, b):
            return _either(a <= b, term, a, b)
        case "max", (a, b):
            return _either(b <= a, term, a, b)
    raise RuleError(f"{show(term)} has no branches")


def reflexivity(a: Term) -> Term:
    """a = a"""
    return equal(a, a)


def symmetry(a: Term, b: Term) -> Term:
    """a = b implies b = a"""
    return implies(equal(a, b), equal(b, a))


def transitivity(a: Term, b: Term, c: Term) -> Term:
    """a = b and b = c implies a = c"""
    return implies(conjunction([equal(a, b), equal(b, c)]), equal(a, c))


def differing_parts(s: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """The largest parts in which two terms differ, other than statements and open terms."""
    if (s.op, s.data, len(s.args)) != (t.op, t.data, len(t.args)):
        raise RuleError("two terms that are to be congruent differ in their form")
    for a, b in zip(s.args, t.args, strict=True):
        if a is not b and (a.loose or b.loose or a.sort == BOOL):
            yield from differing_parts(a, b)
        elif a is not b:
            yield a, b


def congruence(s: Term, t: Term) -> Term:
    """a = b and ... implies f(a, ...) = f(b, ...)"""
    return implies(conjunction(equal(a, b) for a, b in differing_parts(s, t)), _same(s, t))


def size(sample: Term) -> Term:
    """size(S[i := w]) = size(S),  and a sample that is listed for 1..n has size n."""
    if sample.op not in ("update", "sample"):
        raise RuleError(f"nothing fixes the size of {show(sample)}")
    first = sample.args[0]
    return equal(apply("size", sample), apply("size", first) if sample.op == "update" else first)


def read(updated: Term, j: Term) -> Term:
    """S[i := w][j] is w if j = i is in 1..size(S), and else S[j]."""
    if updated.op != "update":
        raise RuleError(f"{show(updated)} is not a sample with one point replaced")
    sample, i, w = updated.args
    hit = conjunction([equal(j, i), between(1, i, apply("size", sample))])
    return _either(hit, apply("index", updated, j), w, apply("index", sample, j))


def difference(s: Term, t: Term) -> Term:
    """A coordinate at which two samples differ, if there is one."""
    return call(Function(DIFFERENCE, (s.sort, s.sort), INTEGER), s, t)


def extensionality(s: Term, t: Term) -> Term:
    """Samples of one size are equal if they agree even at their `difference`."""
    j = difference(s, t)
    sizes = equal(apply("size", s), apply("size", t))
    return implies(
        conjunction([sizes, equal(apply("index", s, j), apply("index", t, j))]), equal(s, t)
    )


FACTS: dict[str, Callable[..., Term]] = {
    fact.__name__: fact
    for fact in (
        *(square, trichotomy, gap, inverse, negative_power, branches),
        *(reflexivity, symmetry, transitivity, congruence, size, read, extensionality),
    )
}
