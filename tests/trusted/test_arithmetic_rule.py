"""Facts that are true in one model never give, by any method, a goal that is false there."""

import pytest
from random_terms import Terms, read
from reference_semantics import World

from checker.trusted import kernel
from checker.trusted.kernel import NotDecided
from checker.trusted.kernel.solvers import METHODS, Effort
from checker.trusted.terms import BOOL, equal, negation, show, subterms, unequal

EFFORT = Effort(100_000)


def follows(facts, goal, method):
    try:
        kernel.arithmetic(tuple(map(kernel.assume, facts)), goal, method, effort=EFFORT)
    except NotDecided:
        return False
    return True


def facts_about(terms, world):
    """The value that each has in the world, and which of the points and samples are equal."""
    facts = [equal(t, world(t)) for t in terms if t.sort.is_number]
    facts += [p if world(p) else negation(p) for p in terms if p.sort == BOOL]
    others = [t for t in terms if not t.sort.is_number and t.sort != BOOL]
    pairs = [(a, b) for k, a in enumerate(others) for b in others[:k] if a.sort == b.sort]
    return facts + [(equal if world(a) == world(b) else unequal)(a, b) for a, b in pairs]


@pytest.mark.parametrize("scalar", [True, False])
@pytest.mark.parametrize("method", METHODS)
def test_random_formulas(method, scalar):
    proved = 0
    for k in range(40):
        seed = f"{method} {k}"
        world, p = World(seed), Terms(seed, scalar, analytic=k % 4 == 0).of(BOOL, 4)
        true, false = (p, negation(p)) if world(p) else (negation(p), p)
        parts = [t for t in subterms(p) if not t.loose and t is not p]
        at_leaves = facts_about([t for t in parts if not t.args], world)
        assert not follows(at_leaves, false, method), show(p)
        everywhere = facts_about(parts, world)
        assert not follows(everywhere, false, method), show(p)
        proved += follows(everywhere, true, method)
    # So the refusals are not those of a method that refuses everything.
    assert proved >= (20 if scalar else 10)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "text",
    [
        "x/x = 1",
        "x/y*y = x",
        "1/(1/x) = x",
        "1/(x*y) = (1/x)*(1/y)",
        "1/x^2 >= 0",
        "x^-1*x = 1",
        "1/x < 1 implies x > 1",
        "n > 1 implies 1/n = 0",
        "n/2 = floor(n/2)",
        "n^-1 > 0 implies n^-1 >= 1",
        "2^n >= 1 or 2^n <= 0",
        "x^300 >= 1 or x^300 <= 0",
        "sum(x, i, 1, n) >= 1 or sum(x, i, 1, n) <= 0",
        "(n if p else x) >= 1 or (n if p else x) <= 0",
        "size(S) >= 1 implies S[0 := z][0] = z",
        "n >= 1 and n = size(S) + 1 implies S[n := z][n] = z",
        "S[1] = T[1] and size(S) = size(T) implies S = T",
        "size(S) <= 0 and size(T) <= 0 implies S = T",
        "sum(sum(i, j, 1, 2), i, 1, 3) = sum(sum(j, j, 1, 2), i, 1, 3)",
    ],
)
def test_tempting_falsehoods(text, method):
    p = read(text)
    assert not all(World(seed)(p) for seed in range(300))
    assert not follows([], p, method)
