"""A small vocabulary, and seeded random terms over it.

Binders reuse the names of free variables, so shadowing is the rule and not the exception.
"""

import random
from fractions import Fraction

from checker.syntax import Vocabulary, read_terms
from checker.trusted.terms import (
    BOOL,
    COMPARISONS,
    INTEGER,
    ONE,
    PI,
    REAL,
    VECTOR,
    Function,
    abstract_set,
    apply,
    between,
    bind,
    call,
    for_all,
    has_size,
    law_on,
    number,
    sample_of,
    variable,
)

Z, Y = abstract_set("Z"), abstract_set("Y")
SAMPLE, LAW = sample_of(Z), law_on(Z)
_NAMES = {REAL: "xy", INTEGER: "ijn", Z: "zw", SAMPLE: "ST", LAW: "PQ", BOOL: "p", Y: "u"}
VARIABLES = {sort: [variable(name, sort) for name in names] for sort, names in _NAMES.items()}
FUNCTIONS = [
    Function("f", (Z,), REAL),
    Function("g", (INTEGER,), REAL),
    Function("h", (REAL,), REAL),
    Function("loss", (SAMPLE, Z), REAL),
    Function("count", (SAMPLE,), INTEGER),
    Function("good", (Z,), BOOL),
    Function("pick", (INTEGER,), Z),
    Function("laws", (INTEGER,), LAW),
    Function("shuffled", (SAMPLE,), SAMPLE),
]
OF_NUMBERS = [variable("a", VECTOR), variable("b", VECTOR), variable("I", sample_of(INTEGER))]
OF_NUMBERS.append(variable("X", sample_of(VECTOR)))
WORDS = Vocabulary(sets={"Z": Z, "Y": Y}).extended(
    *FUNCTIONS, *OF_NUMBERS, *(x for group in VARIABLES.values() for x in group)
)


def read(text):
    (term,) = read_terms(text, WORDS)
    return term


class Terms:
    """`scalar` keeps to numbers, and `analytic` adds sqrt, exp, log, pi and real exponents."""

    def __init__(self, seed, scalar=False, analytic=False):
        self.rng, self.scalar, self.analytic = random.Random(seed), scalar, analytic

    def variable(self, sort):
        return self.rng.choice(VARIABLES[sort])

    def leaf(self, sort):
        if sort == BOOL and self.scalar:
            return self.leaf(REAL) <= self.leaf(INTEGER)
        if not sort.is_number or self.rng.random() < 0.7:
            return self.variable(sort)
        halves = sort == REAL and self.rng.random() < 0.4
        return number(Fraction(self.rng.randint(-1, 3), 2 if halves else 1))

    def of(self, sort, depth):
        rng = self.rng
        if sort == REAL and rng.random() < 0.15:
            sort = INTEGER
        if depth <= 0 or rng.random() < 0.08:
            return self.leaf(sort)

        def part(wanted=sort):
            return self.of(wanted, depth - 1)

        if rng.random() < 0.07:
            return apply("if", part(BOOL), part(), part())
        functions = [f for f in FUNCTIONS if f.result == sort and not self.scalar]
        if functions and rng.random() < 0.2:
            function = rng.choice(functions)
            return call(function, *map(part, function.domain))
        return rng.choice(getattr(self, f"_{sort.kind}")(part))()

    def average(self, body, op=None):
        """An E or a sum of the body, over a variable that it may mention."""
        if (op or self.rng.choice(("E", "sum"))) == "sum":
            return bind("sum", self.variable(INTEGER), self.leaf(INTEGER), self.leaf(INTEGER), body)
        if self.rng.random() < 0.7:
            return bind("E", self.variable(Z), self.of(LAW, 1), body)
        joint = bind("product", self.variable(INTEGER), self.leaf(INTEGER), self.of(LAW, 1))
        return bind("E", self.variable(SAMPLE), joint, body)

    def guarded(self):
        """A variable, and a guard that leaves it finitely many values."""
        (i, j, n), S = VARIABLES[INTEGER], self.variable(SAMPLE)
        return self.rng.choice(
            [(i, between(ONE, i, n)), (j, between(i, j, 2)), (S, has_size(S, n))]
        )

    def _ring(self, part):
        return [
            lambda: apply(self.rng.choice(("add", "sub", "mul")), part(), part()),
            lambda: apply(self.rng.choice(("add", "sub", "mul", "min", "max")), part(), part()),
            lambda: apply(self.rng.choice(("neg", "abs")), part()),
        ]

    def _integer(self, part):
        forms = [*self._ring(part), lambda: part() ** self.rng.randint(0, 3)]
        forms.append(lambda: apply(self.rng.choice(("floor", "ceil")), part(REAL)))
        return forms if self.scalar else [*forms, lambda: apply("size", part(SAMPLE))]

    def _real(self, part):
        forms = [*self._ring(part), lambda: part() / part(), lambda: part() / part()]
        forms.append(lambda: part() ** self.rng.choice((-2, -1, 0, 2, 3, self.leaf(INTEGER))))
        forms.append(lambda: self.average(part(), "sum"))
        if self.analytic:
            forms += [lambda: apply(self.rng.choice(("sqrt", "exp", "log", "log2")), part())] * 3
            forms += [lambda: part() ** self.leaf(REAL), lambda: part() * PI]
        if not self.scalar:
            forms += [lambda: self.average(part(), "E")] * 2
            forms.append(lambda: bind("sup", self.variable(Z), part()))
        return forms

    def _bool(self, part):
        def compare(sort, relations):
            return lambda: apply(self.rng.choice(relations), part(sort), part(sort))

        def quantified():
            x, guard = self.guarded()
            return for_all(x, part(), guard)

        forms = [compare(sort, sorted(COMPARISONS)) for sort in (REAL, REAL, REAL, INTEGER)]
        forms.append(lambda: apply(self.rng.choice(("and", "or", "implies")), part(), part()))
        forms.append(lambda: apply("not", part()))
        if not self.scalar:
            forms += [compare(sort, ("eq", "ne")) for sort in (Z, SAMPLE)]
            forms += [quantified, lambda: for_all(self.variable(Z), part())]
        return forms

    def _set(self, part):
        return [lambda: self.leaf(Z), lambda: apply("index", part(SAMPLE), part(INTEGER))]

    def _sample(self, part):
        return [
            lambda: apply("update", part(), part(INTEGER), part(Z)),
            lambda: bind("sample", self.variable(INTEGER), self.leaf(INTEGER), part(Z)),
        ]

    def _law(self, part):
        return [lambda: self.leaf(LAW)]
