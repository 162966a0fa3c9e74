"""Asking z3 whether a problem is unsatisfiable. No other answer carries weight."""

from __future__ import annotations

import functools
import os
import threading
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from checker.trusted.kernel.smtlib import Encoding, Problem
from checker.trusted.terms import Term


class Method(NamedTuple):
    encoding: Encoding
    tactics: tuple[str, ...]
    seed: int = 0


_NLSAT = ("simplify", "propagate-values", "solve-eqs", "cofactor-term-ite", "qfnra-nlsat")
_CORE = ("expand", "propagate-values", "solve-eqs", "expand", "smt")
# Certificates name these, so a name keeps its encoding for good.
METHODS = {
    "nlsat": Method(Encoding(True, True, 32), _NLSAT),
    "nlsat-1": Method(Encoding(True, True, 32), _NLSAT, 1),
    "nlsat-2": Method(Encoding(True, True, 32), _NLSAT, 2),
    "nlsat-3": Method(Encoding(True, True, 32), _NLSAT, 3),
    "nlsat-inverses": Method(Encoding(True, False, 32), ("qfnra-nlsat",)),
    "nlsat-low": Method(Encoding(True, True, 2), _NLSAT),
    "nlsat-high": Method(Encoding(True, True, 256), _NLSAT),
    "products": Method(Encoding(True, True, 32), ("simplify", "solve-eqs", "smt")),
    "smt": Method(Encoding(False, True, 32), _CORE),
    "smt-inverses": Method(Encoding(False, False, 32), _CORE),
    "ring": Method(Encoding(True, False, 32), ("expand", "smt")),
    "congruence": Method(Encoding(False, False, 32), ("smt",)),
}


class Effort(NamedTuple):
    """The bounds on one query. Neither depends on how busy the machine is."""

    resources: int = 0  # z3's own count of its work; 0 is no limit
    seconds: float = 60  # of processor time, since that count misses some kinds of work


class Hint(NamedTuple):
    """A number in z3's model. If it is irrational, it is a root of the polynomial."""

    near: Fraction
    polynomial: tuple[Fraction, ...] = ()


class Answer(NamedTuple):
    status: str  # unsat, sat or unknown
    hints: dict[Term, Hint]


Solver = Callable[[Problem, Method, Effort], Answer]
_FIRST_LOOK = 3_000  # z3's count of work, in the context that outlasts a job
_WATCH_SECONDS = 0.01


class _Context:
    """z3's state. Making one takes longer than an easy query does."""

    def __init__(self) -> None:
        import z3

        self._context = z3.Context()
        self._strategies: dict[Method, Any] = {}

    def solver(self, method: Method) -> Any:
        import z3

        if method not in self._strategies:
            tactics = [_tactic(z3, name, method.seed, self._context) for name in method.tactics]
            whole = z3.Then(*tactics, ctx=self._context) if len(tactics) > 1 else tactics[0]
            self._strategies[method] = whole
        return self._strategies[method].solver()


_lasting_context = functools.cache(_Context)
_job_context = functools.cache(_Context)
_unsatisfiable: set[str] = set()  # many steps of one job differ only in their names


def forget_queries() -> None:
    """Start z3 afresh, so that its next models do not depend on the earlier ones."""
    _job_context.cache_clear()
    _unsatisfiable.clear()


def ask_z3(problem: Problem, method: Method, effort: Effort) -> Answer:
    key = f"{method} {problem.text}"  # replay will ask by the same method
    answer = Answer("unsat", {}) if key in _unsatisfiable else _in_context(problem, method, effort)
    if answer.status == "unsat":
        _unsatisfiable.add(key)
    return answer


def _in_context(problem: Problem, method: Method, effort: Effort) -> Answer:
    """A job gets a context of its own at its first query that is not plainly unsatisfiable."""
    if not _job_context.cache_info().currsize:
        first_look = Effort(min(effort.resources or _FIRST_LOOK, _FIRST_LOOK), effort.seconds)
        answer = _ask(_lasting_context().solver(method), problem, first_look)
        if answer.status == "unsat":
            return answer
    return _ask(_job_context().solver(method), problem, effort)


def _ask(solver: Any, problem: Problem, effort: Effort) -> Answer:
    import z3

    solver.set("rlimit", effort.resources)
    solver.from_string(problem.text)
    try:
        status = _watcher(os.getpid()).check(solver, effort.seconds)
        if status != "sat":
            return Answer(status, {})
        model = solver.model()
        values = {problem.unknowns.get(d.name()): model[d] for d in model.decls() if not d.arity()}
        hints = {term: _hint(z3, value) for term, value in values.items() if term is not None}
    except z3.Z3Exception:
        return Answer("unknown", {})
    return Answer(status, {term: hint for term, hint in hints.items() if hint is not None})


class _Watcher(threading.Thread):
    """z3's own timeout reads the wall clock, so this thread reads processor time and stops it."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._lock, self._needed = threading.Lock(), threading.Event()
        self._deadlines: dict[Any, float] = {}

    def run(self) -> None:
        while self._needed.wait():
            time.sleep(_WATCH_SECONDS)
            with self._lock:  # z3 is not safe for threads, so this one must never free a solver
                self._interrupt_overdue()

    def _interrupt_overdue(self) -> None:
        for solver, deadline in self._deadlines.items():
            if time.process_time() >= deadline:
                solver.interrupt()
        if not self._deadlines:
            self._needed.clear()

    def check(self, solver: Any, seconds: float) -> str:
        try:
            with self._lock:
                self._deadlines[solver] = time.process_time() + seconds
                self._needed.set()
            return str(solver.check())
        finally:
            with self._lock:
                self._deadlines.pop(solver, None)


@functools.cache
def _watcher(_process: int) -> _Watcher:
    """A forked process needs its own."""
    watcher = _Watcher()
    watcher.start()
    return watcher


def _tactic(z3: Any, name: str, seed: int, context: Any) -> Any:
    if name == "expand":
        return z3.With("simplify", som=True, som_blowup=10_000, sort_sums=True, ctx=context)
    if name == "smt":  # its Gröbner bases can run far past any limit
        return z3.With(name, ctx=context, **{"arith.nl.grobner": False})
    if name == "qfnra-nlsat" and seed:
        return z3.With(name, seed=seed, shuffle_vars=True, ctx=context)
    return z3.Tactic(name, context)


def _hint(z3: Any, value: Any) -> Hint | None:
    if z3.is_algebraic_value(value):
        polynomial = tuple(Fraction(c.as_string()) for c in value.poly())
        return Hint(Fraction(value.approx(40).as_string()), polynomial)
    is_number = z3.is_int_value(value) or z3.is_rational_value(value)
    return Hint(Fraction(value.as_string())) if is_number else None
