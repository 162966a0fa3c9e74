"""What terms mean, written a second time so that the trusted code has something to disagree with.

Nothing here uses the project's substitution, evaluation or intervals. A point of a set is an int, a
sample is `(size, points)`, and a law is a sorted tuple of `(outcome, probability)`.
"""

import itertools
import math
import operator
import random
from fractions import Fraction

from flint import arb, fmpq

WINDOW = range(-3, 7)  # the integers that `for all` runs over: keep guards inside it
RELATIONS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")}
RING = {name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")}
RING |= {"min": min, "max": max}
RING |= {"floor": lambda x: Fraction(math.floor(x)), "ceil": lambda x: Fraction(math.ceil(x))}
BINDERS = {"all", "exists", "sum", "prod", "E", "sup", "inf", "sample", "product", "weighted"}
BINDERS |= {"vector_sum", "vector_mean"}


def _added(*scaled):
    """A linear combination of vectors, as a list that is as long as the longest."""
    columns = itertools.zip_longest(*([c * x for x in v] for c, (_, v) in scaled), fillvalue=0)
    return [Fraction(sum(column)) for column in columns]


def _vector(n, entries):
    return n, tuple([*entries, *[Fraction(0)] * n][: max(n, 0)])


class NoValue(Exception):
    """A strict world met a division by zero, or an index out of range."""


class World:
    """A finite model. Whatever is not `given` is drawn from the seed when it is first needed.

    `given` maps variables to values, and declared functions to Python functions. exp, log and the
    like are arbitrary functions here, which is all that the rules other than the axioms know.
    """

    def __init__(self, seed, given=(), sizes=(), longest=3, strict=False):
        self.seed, self.given, self.sizes = seed, dict(given), dict(sizes)
        self.longest, self.strict, self._drawn = longest, strict, {}

    def every(self, sort):
        if sort.kind == "set":
            return range(self.sizes.setdefault(sort, self._random(sort).randint(1, 3)))
        if sort.kind == "sample":
            points = self.every(sort.element)
            sizes = range(-1, self.longest + 1)
            return [(n, s) for n in sizes for s in itertools.product(points, repeat=max(n, 0))]
        return {"integer": [Fraction(k) for k in WINDOW], "bool": [False, True]}[sort.kind]

    def _random(self, *key):
        return random.Random(repr((self.seed, key)))

    def arbitrary(self, sort, *key):
        if (sort, key) not in self._drawn:
            self._drawn[sort, key] = self._draw(sort, self._random(sort, key))
        return self._drawn[sort, key]

    def _draw(self, sort, rng):
        if sort.is_number:
            return Fraction(rng.randint(-1, 3), rng.choice((1, 1, 2)) if sort.kind == "real" else 1)
        if sort.kind == "sample":
            n = rng.randint(-1, self.longest)
            return n, tuple(self._draw(sort.element, rng) for _ in range(n))
        if sort.kind == "law":
            support = sorted({self._draw(sort.element, rng) for _ in range(3)})
            weights = [rng.randint(1, 5) for _ in support]
            shares = (Fraction(weight, sum(weights)) for weight in weights)
            return tuple(zip(support, shares, strict=True))
        return rng.choice(self.every(sort))

    def satisfies(self, theorem):
        return not all(map(self, theorem.hypotheses)) or self(theorem.conclusion)

    def __call__(self, term, bound=()):
        op, args = term.op, term.args
        if op == "num":
            return term.data
        if op == "bound":
            return bound[term.data[0]]
        if op == "var":
            return self.given[term] if term in self.given else self.arbitrary(term.sort, term.name)
        if op == "if":
            return self(args[1] if self(args[0], bound) else args[2], bound)
        if op == "implies":
            return not self._guard(args[0], bound) or self(args[1], bound)
        if op == "where":
            return self(args[1], bound) if self._guard(args[0], bound) else None
        if op in BINDERS:
            head = [self(arg, bound) for arg in args[:-1]]
            return self._binder(term, head, lambda x: self(args[-1], (x, *bound)))
        return self._operation(term, *[self(arg, bound) for arg in args])

    def _guard(self, p, bound):
        return all(self._guard(q, bound) for q in p.args) if p.op == "and" else self(p, bound)

    def _binder(self, term, head, body):
        match term.op:
            case "all":
                truths = [body(x) for x in self.every(term.data)]
                return all(truths)
            case "exists":
                truths = [body(x) for x in self.every(term.data)]
                return any(truths)
            case "sup" | "inf":
                values = [v for v in map(body, self.every(term.data)) if v is not None]
                if not values:
                    junk = self._unspecified(term.sort, "sup of nothing")
                    return junk if term.op == "sup" else -junk
                return max(values) if term.op == "sup" else min(values)
            case "prod":
                indices = range(int(head[0]), int(head[1]) + 1)
                return math.prod((body(Fraction(k)) for k in indices), start=Fraction(1))
            case "weighted":
                return self._weighted(*head, body)
            case "vector_sum":
                terms = [(1, body(Fraction(k))) for k in range(int(head[0]), int(head[1]) + 1)]
                return _vector(max(v[0] for _, v in [*terms, (1, body(head[0]))]), _added(*terms))
            case "vector_mean":
                terms = [(p, body(x)) for x, p in head[0]]
                return _vector(max(v[0] for _, v in terms), _added(*terms))
            case "E":
                return sum(p * body(x) for x, p in head[0])
            case "sum":
                indices = range(int(head[0]), int(head[1]) + 1)
                return sum((body(Fraction(k)) for k in indices), Fraction(0))
        n = int(head[0])
        entries = tuple(body(Fraction(k)) for k in range(1, n + 1))
        if term.op == "sample":
            return n, entries
        return tuple(
            ((n, tuple(z for z, _ in draw)), math.prod((p for _, p in draw), start=Fraction(1)))
            for draw in itertools.product(*entries)
        )

    def _weighted(self, lo, hi, weight):
        weights = {k: weight(k) for k in map(Fraction, range(int(lo), int(hi) + 1))}
        total = sum(weights.values())
        if total > 0 and min(weights.values()) >= 0:
            return tuple((k, Fraction(w) / total) for k, w in weights.items() if w)
        if self.strict:
            raise NoValue("the weights make no law")
        return ((lo, Fraction(1)),)

    def _unspecified(self, sort, cause):
        if self.strict:
            raise NoValue(cause)
        if cause == "read" and sort.kind != "set":  # the same for integers as for real numbers
            return Fraction(2) if sort.is_number else (0, ())
        return self.arbitrary(sort, cause)

    def _inverse(self, x, real):
        return 1 / x if x else self._unspecified(real, "1/0")

    def _operation(self, term, *values):
        op = term.op
        if op in RING or op in RELATIONS:
            return (RING.get(op) or RELATIONS[op])(*values)
        if op == "app" and term.data in self.given:
            return self.given[term.data](*values)
        match op, *values:
            case ["true" | "false"]:
                return op == "true"
            case ["and" | "or", *_]:
                return (all if op == "and" else any)(values)
            case ["not", p]:
                return not p
            case ["div", a, b]:
                return a * self._inverse(b, term.sort)
            case ["pow", a, k] if k.denominator == 1:
                return (a if k >= 0 else self._inverse(a, term.sort)) ** abs(k.numerator)
            case ["size", (n, _)]:
                return Fraction(n)
            case ["index", (n, points), i]:
                return points[int(i) - 1] if 1 <= i <= n else self._unspecified(term.sort, "read")
            case ["update", (n, points), i, z]:
                if not 1 <= i <= n:
                    self._unspecified(term.sort, "update")
                return n, tuple(z if k == i else old for k, old in enumerate(points, 1))
        return self._defined(term, *values)

    def _defined(self, term, *values):
        match term.op, *values:
            case ["factorial", n]:
                return Fraction(math.factorial(max(int(n), 0)))
            case ["binomial", n, k] if k < 0 or n >= 0:
                return Fraction(math.comb(int(n), int(k)) if k >= 0 else 0)
            case ["binomial", n, k]:
                return Fraction((-1) ** int(k) * math.comb(int(k - n) - 1, int(k)))
            case ["delete", (n, points), i]:
                k = min(max(int(i), 1), n) - 1
                return n - 1, points[:k] + points[k + 1 :]
            case ["uniform", lo, hi]:
                return self._weighted(lo, hi, lambda _: 1)
            case ["coin", p]:
                return self._weighted(Fraction(0), 1, {0: 1 - p, 1: p}.get)
            case ["signs", p]:
                return self._weighted(Fraction(-1), 1, {-1: 1 - p, 0: 0, 1: p}.get)
            case ["zeros", d]:
                return _vector(int(d), [])
            case ["vector_add" | "vector_sub" as op, u, v]:
                return _vector(
                    max(u[0], v[0]), _added((1, u), (1 if op == "vector_add" else -1, v))
                )
            case ["vector_neg", u]:
                return _vector(u[0], _added((-1, u)))
            case ["vector_mul", c, u]:
                return _vector(u[0], _added((c, u)))
            case ["vector_div", u, c]:
                return _vector(u[0], _added((self._inverse(c, term.sort.element), u)))
            case ["inner", (_, u), (_, v)]:
                return sum(map(operator.mul, u, v), Fraction(0))
        return self.arbitrary(term.sort, term.op, term.data, values)


def ball(x):
    """A fraction as an Arb ball, at flint's current precision."""
    return arb(fmpq(x.numerator, x.denominator))


def by_arb(term, point):
    """A ball around the value of a scalar expression; not finite where that has none."""
    if term.op in ("num", "var"):
        return ball(term.data if term.op == "num" else point[term])
    values = [by_arb(arg, point) for arg in term.args]
    if not all(value.is_finite() for value in values):
        return arb("nan")
    match term.op, *values:
        case ["pi"]:
            return arb.pi()
        case ["div", a, b]:
            return a / b
        case ["pow", a, b]:
            return a ** (b.unique_fmpz() if b.is_integer() else b)
        case ["log2", a]:
            return a.log() / arb(2).log()
        case ["min" | "max" | "floor" | "ceil" | "exp" | "log" | "sqrt", a, *rest]:
            return getattr(a, term.op)(*rest)
    return RING[term.op](*values)
