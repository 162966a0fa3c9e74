"""Small concrete problems in one dimension that meet the hypotheses of a line.

Each loss is linear, or a multiple of an absolute value or of a Huber function, with a square added
if it is to be strongly convex.
"""

from __future__ import annotations

import functools
import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from checker.papers.vectors.lines import VectorAssertion
from checker.papers.vectors.problems import VectorProblem
from checker.papers.vectors.symbols import POINT, RUN, RUNS, SAMPLE, TIME
from checker.prover.convexity.derived_facts import Minimiser, Objective
from checker.prover.convexity.facts import opened
from checker.prover.convexity.floats import NoValue, Point, compiled
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    VECTOR,
    Function,
    Term,
    call,
    functions_in,
    subterms,
)
from checker.workers import clock

_NUMBERS = (0.125, 0.25, 0.5, 1.0, 1.0, 2.0, 4.0, 4.0, 16.0)
_PLACES = (-2.0, -1.0, 0.0, 1.0, 2.0)
_STEPS = 4  # the times 0 to 3
_FAR = 300.0
FAILURES = (NoValue, ArithmeticError, ValueError, KeyError, RecursionError)

_compiled = functools.lru_cache(maxsize=512)(compiled)


class Loss(NamedTuple):
    scale: float
    centre: float
    width: float | None  # 0 for an absolute value, and None for a linear function
    modulus: float

    def value(self, w: float) -> float:
        gap = w - self.centre
        if self.width is not None:
            near = abs(gap) < self.width
            gap = gap**2 / (2 * self.width) if near else abs(gap) - self.width / 2
        return self.scale * gap + self.modulus * w**2 / 2

    def slope(self, w: float) -> float:
        gap = w - self.centre
        if self.width is None:
            return self.scale + self.modulus * w
        unit = gap / self.width if abs(gap) < self.width else math.copysign(bool(gap), gap)
        return self.scale * unit + self.modulus * w

    def __str__(self) -> str:
        gap = f"w {'-' if self.centre > 0 else '+'} {abs(self.centre):g}" if self.centre else "w"
        shape = f"huber({self.width:g}, {gap})" if self.width else f"abs({gap})"
        shape = gap if self.width is None else shape
        return f"{self.scale:g}*{shape}" + (f" + {self.modulus / 2:g}*w^2" if self.modulus else "")


class VectorInstance:
    def __init__(self, line: VectorAssertion, terms: list[Term], rng: random.Random) -> None:
        self._problem: VectorProblem = line.problem
        self._rng = rng
        self._linear = rng.choice((0.2, 1.0))  # most bounds are tight for linear losses
        # Two runs differ most if the replaced point and its replacement pull in opposite ways.
        self._opposed = any(t.op == "update" for t in subterms(*terms)) and rng.random() < 0.4
        self.point: Point = {}
        self.described: dict[str, str] = {}
        self._chosen: dict[tuple[Any, ...], float] = {}
        self._numbers(line, terms)
        conditions = [h.term for h in line.problem.hypotheses if not h.by_construction]
        self._conditions = conditions
        for function in functions_in(*terms):
            self.point[function] = self._sequence(function)
        self._require([p for p in conditions if not any(t.sort == VECTOR for t in subterms(p))])
        for objective in line.problem.objectives:
            self._losses(objective)
        self._vectors()
        self._require(conditions)

    def holds(self, p: Term) -> bool:
        """A statement about all steps or all vectors is tried at each of a few."""
        bound, body = opened(p)
        ranges = {
            INTEGER: range(_STEPS),
            VECTOR: _PLACES,
            POINT: range(3),
            RUN.sort: self.point.get(RUNS),
        }
        values = itertools.product(*(ranges[x.sort] or () for x in bound))
        test = _compiled(body)
        for chosen in values:
            try:
                if not test(self.point | dict(zip(bound, chosen, strict=True))):
                    return False
            except (NoValue, ZeroDivisionError):
                if 0 not in (v for x, v in zip(bound, chosen, strict=True) if x.sort == INTEGER):
                    raise  # only step 0 may lie outside the range of a hypothesis
        return True

    def value(self, term: Term) -> Any:
        return _compiled(term)(self.point)

    def _require(self, conditions: list[Term]) -> None:
        if not all(map(self.holds, conditions)):
            raise NoValue

    def _numbers(self, line: VectorAssertion, terms: list[Term]) -> None:
        rng, point, parts = self._rng, self.point, list(subterms(*terms))
        size, free = rng.choice((1, 1, 2, 2, 3)), [t for t in parts if t.op == "var"]
        sizes = {p.args[1] for p in line.assumptions if p.op == "eq" and p.args[0].op == "size"}
        signs = any(f.domain[:1] == (RUN.sort,) and f.result == REAL for f in functions_in(*terms))
        outcomes = (-1.0, 1.0) if signs else range(1, size + 1)
        point[RUNS] = list(itertools.product(outcomes, repeat=_STEPS))
        choices = {
            REAL: _NUMBERS,
            INTEGER: (0, 1, 1, 1, 2, 2),
            VECTOR: _PLACES,
            POINT: range(3),
            RUN.sort: point[RUNS],
        }
        for x in free:
            if x.sort in choices:
                point[x] = size if x in sizes else rng.choice(choices[x.sort])
            elif x.sort == SAMPLE:
                point[x] = tuple(rng.randrange(3) for _ in range(size))
        for sample, position, new in (t.args for t in parts if t.op == "update" and self._opposed):
            point |= {x: 0 for x in free if x.sort == POINT and x is not new} | {new: 1}
            point |= {
                x: 2 for x in free if x.sort == INTEGER and x not in sizes and x.name.isupper()
            }
            if sample in point and position in point:
                point[position], point[sample] = 1, (0, *[2] * (size - 1))
        for law in (t for t in parts if t.sort.kind == "law" and t is not RUNS):
            point[law] = (
                list(itertools.product(range(2), repeat=size)) if law.op == "product" else [0, 1]
            )
        for p in line.assumptions:
            if p.op == "eq" and p.args[0].op == "var" and p.args[0].sort == REAL:
                point[p.args[0]] = self.value(p.args[1])

    def _sequence(self, function: Function) -> Callable[..., Any]:
        if function.result == BOOL:
            radius = self._rng.choice((1.0, 2.0))
            self.described[function.name] = f"[{-radius:g}, {radius:g}]"
            return lambda w: abs(w) <= radius + 1e-9
        if function.domain[:1] == (RUN.sort,) and function.result != VECTOR:
            return lambda run, t: run[int(t)] if 0 <= t < _STEPS else self._nothing()
        values: Sequence[float] = {
            VECTOR: (0.0,) if self._opposed else _PLACES,
            INTEGER: (1, 2),
        }.get(function.result, _NUMBERS)
        steady = self._rng.random() < 0.5 and function.result == REAL

        if any(p.op == "all" and function in p.free and _says_unit(p) for p in self._conditions):
            values = (-1.0, 1.0)

        def value(*arguments: Any) -> float:
            key = (function, 0 if steady else arguments[-1])
            return self._chosen.setdefault(key, self._rng.choice(values))

        return value

    @staticmethod
    def _nothing() -> float:
        raise NoValue

    @staticmethod
    def _no_loss() -> Loss:
        raise NoValue

    def _losses(self, objective: Objective) -> None:
        rng, known = self._rng, objective.constants
        constants = {word: self.value(c) for word, c in known.items() if c is not None}
        modulus, limit = constants.get("strongly_convex", 0.0), constants.get("lipschitz", math.inf)
        spare = constants.get("smooth", math.inf) - modulus
        if spare < 0:
            raise NoValue

        def one() -> Loss:
            scale = rng.choice((1.0, 2.0)) if limit == math.inf else limit / (2 if modulus else 1)
            sharp = spare == math.inf and "differentiable" not in known and rng.random() < 0.5
            width = (
                0.0
                if sharp
                else rng.choice((1.0, 4.0))
                if spare == math.inf
                else scale / (spare or 1)
            )
            if "nonnegative" in known:
                return (
                    Loss(scale, rng.choice(_PLACES), width, modulus) if spare else self._no_loss()
                )
            if rng.random() < self._linear or not spare:
                return Loss(rng.choice((-1, 1)) * scale, 0.0, None, modulus)
            sign = 1 if "convex" in known else rng.choice((-1, 1))
            return Loss(sign * scale, rng.choice(_PLACES), width, modulus)

        losses = [one() for _ in range(3 if objective.others else 1)]
        if self._opposed and objective.others and "nonnegative" not in known:
            pull = Loss(abs(losses[0].scale), 0.0, None, modulus)
            losses = [pull, pull._replace(scale=-pull.scale), losses[2]._replace(centre=0.0)]

        def value(w: float, z: int = 0) -> float:
            return (
                losses[z].value(w) if abs(losses[z].slope(w)) <= limit + 1e-9 else self._nothing()
            )

        self.point[objective.value.body.data] = value
        self.point[objective.slope.body.data] = lambda w, z=0: losses[z].slope(w) + 0 * value(w, z)
        name = objective.value.body.name
        for z, loss in enumerate(losses):
            self.described[f"{name}(w, {'abc'[z]})" if objective.others else f"{name}(w)"] = str(
                loss
            )

    def _vectors(self) -> None:
        problem, point = self._problem, self.point
        starts = {p.args[0].data: p for p in problem.starts}
        first = min(
            (int(p.args[0].args[-1].data) for p in problem.starts), default=self._first_step()
        )
        for function, update in problem.recurrences.items():
            point[function] = self._iterates(
                function, update.parameters, update.body, starts.get(function), first
            )
        for others, slope, value in problem.subgradients:
            steepest = next(
                o.slope.body.data for o in problem.objectives if o.value.body.data == value.data
            )
            rule = _compiled(call(steepest, *value.args))
            point[slope.data if slope.op == "app" else slope] = self._of(others, rule, slope)
        for minimiser in problem.minimisers:
            key = minimiser.point.data if minimiser.others else minimiser.point
            point[key] = self._of(
                minimiser.others, functools.partial(_least, minimiser), minimiser.point
            )

    def _first_step(self) -> int:
        """1 if the text counts its steps from there, or an update divides by the step."""
        updates = subterms(*(update.body for update in self._problem.recurrences.values()))
        divides = any(t.op == "div" and TIME in t.args[1].free for t in updates)
        return int(divides or self._problem.first_step)

    def _of(self, others: tuple[Term, ...], rule: Callable[[Point], float], term: Term) -> Any:
        if term.op == "var":
            return rule(self.point)
        return functools.cache(
            lambda *values: rule(self.point | dict(zip(others, values, strict=True)))
        )

    def _iterates(
        self,
        function: Function,
        parameters: tuple[Term, ...],
        update: Term,
        start: Term | None,
        first: int,
    ) -> Callable[..., float]:
        free = self.point[function]

        @functools.cache
        def value(*arguments: Any) -> float:
            at = self.point | dict(zip(parameters, arguments, strict=True))
            if arguments[-1] < first:
                raise NoValue
            if arguments[-1] > first:
                return float(_compiled(update)(at))
            return float(_compiled(start.args[1])(at) if start is not None else free(*arguments))

        return value

    def in_words(self, goal: Term) -> dict[str, str]:
        def shown(value: Any, x: Term) -> str:
            if x.sort in (SAMPLE, POINT):
                return "".join("abc"[z] for z in (value if x.sort == SAMPLE else [value]))
            return str(list(value)) if isinstance(value, tuple) else f"{value:.6g}"

        plain = (
            x for x in self.point if isinstance(x, Term) and x.op == "var" and x.sort.kind != "law"
        )
        found = {x.name: shown(self.point[x], x) for x in plain} | self.described
        found |= {
            f"{f.name}({t:g})": f"{value:g}"
            for (f, t), value in self._chosen.items()
            if not isinstance(t, tuple)
        }
        sides = zip(("left side", "right side"), goal.args, strict=True)
        return found | {name: f"{self.value(side):.6g}" for name, side in sides}


def _says_unit(p: Term) -> bool:
    body = opened(p)[1]
    return body.op == "eq" and body.args[0].op == "pow" and body.args[1].op == "num"


def _least(minimiser: Minimiser, point: Point) -> float:
    """By halving the range, which is right for a convex function of one variable."""
    (w,), value = minimiser.objective.parameters, _compiled(minimiser.objective.body)
    inside = minimiser.inside.body
    radius = _FAR if inside.op != "app" else 2.0 if point[inside.data](2.0) else 1.0
    at, lo, hi = dict(point), -radius, radius

    def height(x: float) -> float:
        at[w] = x
        return float(value(at))

    below, middle, above = map(height, (-0.5, 0.0, 0.5))
    if (curvature := below - 2 * middle + above) > 1e-9:  # a parabola is often exact
        vertex = (below - above) / (4 * curvature)
        if abs(vertex) <= radius and height(vertex) <= min(
            height(vertex - 1e-5), height(vertex + 1e-5)
        ):
            return vertex
    for _ in range(36):
        left, right = lo + 0.48 * (hi - lo), lo + 0.52 * (hi - lo)
        lo, hi = (lo, right) if height(left) <= height(right) else (left, hi)
    found = round((lo + hi) / 2 * 720720) / 720720  # most minimisers here are simple fractions
    grid = (x for x in _PLACES if abs(x) <= radius)
    if abs(found) > _FAR - 1 or any(height(x) < height(found) - 1e-6 for x in grid):
        raise NoValue
    return found


def instances_of(line: VectorAssertion, attempts: int) -> Iterator[VectorInstance]:
    rng, terms = random.Random(0), [line.goal, *line.assumptions]
    for _ in range(attempts):
        clock.remaining()
        with suppress(*FAILURES):
            yield VectorInstance(line, terms, rng)
