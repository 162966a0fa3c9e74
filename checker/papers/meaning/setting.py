"""The terms in which every learning problem is read: points, samples, rules and their losses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction

from checker.trusted.terms import (
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Function,
    Sort,
    Term,
    absolute,
    abstract_set,
    apply,
    between,
    bind,
    call,
    equal,
    expectation,
    for_all,
    has_size,
    iid,
    is_indicator,
    law_on,
    number,
    replace,
    sample_of,
    subterms,
    summation,
    variable,
    variables,
)

POINT, RULE = abstract_set("Z"), abstract_set("Rules")
SAMPLE, SIGNS = sample_of(POINT), sample_of(INTEGER)
LAW = variable("P", law_on(POINT))
LAWS = Function("P", (INTEGER,), law_on(POINT))  # for points that are only said to be independent
WITHOUT = Function("without", (SAMPLE, INTEGER), SAMPLE)  # a sample with one point deleted

ANY_SAMPLE, ANY_INDEX = variable("S", SAMPLE), variable("i", INTEGER)
ANY_POINT, NEW_POINT = variable("z", POINT), variable("w", POINT)
_TEST_POINT, _POSITION = variable("z#9", POINT), variable("j#9", INTEGER)


def joint_law(size: Term, identical: bool) -> Term:
    if identical:
        return iid(LAW, size)
    return bind("product", ANY_INDEX, size, call(LAWS, ANY_INDEX))


def fair_signs(size: Term) -> Term:
    return iid(apply("signs", number(Fraction(1, 2))), size)


def replaced(sample: Term, i: Term, point: Term) -> Term:
    return apply("update", sample, i, point)


def coordinate(sample: Term, i: Term) -> Term:
    return apply("index", sample, i)


def risk(loss: Function, rule: Term) -> Term:
    return expectation(_TEST_POINT, LAW, call(loss, rule, _TEST_POINT))


def training_risk(loss: Function, rule: Term, sample: Term, size: Term) -> Term:
    return summation(call(loss, rule, coordinate(sample, _POSITION)), _POSITION, ONE, size) / size


def complexity(loss: Function, sample: Term, size: Term) -> Term:
    """The empirical Rademacher complexity of the losses, with no absolute value and no factor 2."""
    s, h = variable("s#9", SIGNS), variable("h#9", loss.domain[0])
    signed = coordinate(s, _POSITION) * call(loss, h, coordinate(sample, _POSITION))
    largest = bind("sup", h, summation(signed, _POSITION, ONE, size) / size)
    return expectation(s, fair_signs(size), largest)


def is_loss(function: Function) -> bool:
    return len(function.domain) == 2 and function.domain[1] == POINT and function.result == REAL


def is_algorithm(function: Function) -> bool:
    return function.domain == (SAMPLE,) and function.result != REAL


def is_random(x: object) -> bool:
    return isinstance(x, Term) and x.sort in (POINT, SAMPLE, SIGNS)


def positions_in(*terms: Term) -> list[Term]:
    """The variables that pick out a point of a sample."""
    picking = (t for t in subterms(*terms) if t.op in ("index", "update") or t.data == WITHOUT)
    return list(dict.fromkeys(t.args[1] for t in picking if t.args[1].op == "var"))


def class_members_in(*terms: Term) -> list[Term]:
    """The variables that stand for a rule of a finite class, which is numbered from 1."""
    losses = (t for t in subterms(*terms) if t.op == "app" and is_loss(t.data))
    rules = (t.args[0] for t in losses if t.args[0].op == "var")
    return list(dict.fromkeys(h for h in rules if h.sort == INTEGER))


def with_ghost_point(term: Term, ghost: Term, name: str) -> tuple[Term, Term]:
    """If only one point of a ghost sample is used, a point takes its place. It gives both."""
    used = [t for t in subterms(term) if t.op == "index" and t.args[0] is ghost]
    if len(used) == 1 and not used[0].loose:
        point = variable(name, POINT)
        simpler = replace(term, {used[0]: point})
        if ghost not in simpler.free and point not in term.free:
            return simpler, point
    return term, ghost


def guards(term: Term, size: Term, class_size: Term | None) -> dict[Term, Term]:
    """Each variable that is no plain number, samples first, with the range that it lies in."""
    found = {x: has_size(x, size) for x in variables(term) if x.sort == SAMPLE}
    found |= {i: between(1, i, size) for i in positions_in(term) if i is not size}
    if class_size is not None:
        found |= {h: between(1, h, class_size) for h in class_members_in(term)}
    return found | {x: TRUE for x in variables(term) if x.sort.kind == "set"}


def closed(term: Term, ranges: Iterable[tuple[Term, Term]]) -> Term:
    for x, guard in reversed(list(ranges)):
        term = for_all(x, term, guard)
    return term


def bounded(function: Function, lo: Term, hi: Term, class_size: Term | None) -> Term:
    """That all the values of a function lie in a range."""
    return _of_each_value(function, class_size, lambda value: between(lo, value, hi))


def is_zero_or_one(function: Function, class_size: Term | None) -> Term:
    return _of_each_value(function, class_size, lambda value: equal(value * value, value))


def _of_each_value(function: Function, class_size: Term | None, p: Callable[[Term], Term]) -> Term:
    arguments = [variable(_usual_name(sort), sort) for sort in function.domain]
    numbered = [x for x in arguments if x.sort == INTEGER]
    ranges = {
        x: between(1, x, class_size) if class_size and x in numbered else TRUE for x in arguments
    }
    return closed(p(call(function, *arguments)), ranges.items())


def _usual_name(sort: Sort) -> str:
    return {POINT: "z", SAMPLE: "S"}.get(sort, "h")


def stable(loss: Function, algorithm: Function, other: Term, size: Term, constant: Term) -> Term:
    """That the loss moves by at most the constant when the sample S becomes `other`."""
    losses = [call(loss, call(algorithm, sample), ANY_POINT) for sample in (ANY_SAMPLE, other)]
    return everywhere(absolute(losses[0] - losses[1]) <= constant, size)


def forgets_deleted_point(size: Term) -> Term:
    changed = replaced(ANY_SAMPLE, ANY_INDEX, NEW_POINT)
    same = equal(call(WITHOUT, changed, ANY_INDEX), call(WITHOUT, ANY_SAMPLE, ANY_INDEX))
    return everywhere(same, size)


def everywhere(p: Term, size: Term) -> Term:
    """For all samples S, positions i, new points w and test points z, in that order."""
    ranges = {ANY_SAMPLE: has_size(ANY_SAMPLE, size), ANY_INDEX: between(1, ANY_INDEX, size)}
    ranges |= {NEW_POINT: TRUE, ANY_POINT: TRUE}
    return closed(p, ((x, guard) for x, guard in ranges.items() if x in p.free))


def is_over_sample(term: Term) -> bool:
    return term.op == "E" and term.args[0].op == "product"


def is_probability(term: Term) -> bool:
    return is_over_sample(term) and is_indicator(term.args[-1])
