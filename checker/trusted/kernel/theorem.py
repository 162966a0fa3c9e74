"""The type of theorems, and the one place where they are made.

The guards here stop mistakes in the code above the kernel. Python cannot stop code that sets out to
go round them, with `object.__new__` for one; replay, which runs none of that code, does.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn, ParamSpec

from checker.trusted.terms import BOOL, SortError, Term, show

VERSION = 1  # of the rules and axioms; the library's manifest names the version that proved it
_P = ParamSpec("_P")


class RuleError(ValueError):
    """A rule does not apply."""


class Citation(NamedTuple):
    """A statement taken on trust. The statement identifies it; the rest is for the reader."""

    statement: Term
    name: str
    source: str


class Sequent(NamedTuple):
    """What a rule concludes. The hypotheses of its premises are kept, unless discharged."""

    conclusion: Term
    hypotheses: frozenset[Term] | None = None
    cited: frozenset[Citation] = frozenset()


class Theorem:
    """Γ ⊢ p: whatever the variables, functions and sets are, p holds if all of Γ does."""

    __slots__ = ("arguments", "cited", "conclusion", "hypotheses", "rule")

    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    arguments: tuple[Any, ...]
    cited: frozenset[Citation]

    def __new__(cls) -> Theorem:
        raise TypeError("only the kernel's rules make theorems")

    def __init_subclass__(cls) -> None:
        raise TypeError("only the kernel's rules make theorems")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("theorems are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("theorems are immutable")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("a theorem cannot be copied or pickled; write a certificate")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(show, self.hypotheses)))} ⊢ {show(self.conclusion)}"

    @property
    def premises(self) -> list[Theorem]:
        return list(_theorems_in(self.arguments))


def _theorems_in(arguments: tuple[Any, ...]) -> Iterator[Theorem]:
    """Types must be exact, or a named tuple with a `conclusion` would pass for a premise."""
    for argument in arguments:
        if type(argument) is Theorem:
            yield argument
        elif type(argument) is tuple:
            yield from _theorems_in(argument)
        elif type(argument) is Term:
            if argument.loose:
                raise RuleError("a term mentions a bound variable outside its binder")
        elif not isinstance(argument, str):
            raise RuleError(f"a rule cannot take a {type(argument).__name__}")


RULES: dict[str, Callable[..., Theorem]] = {}


def rule(function: Callable[_P, Sequent]) -> Callable[_P, Theorem]:
    """Make a rule of a function. Its positional arguments are recorded, for replay."""
    if not function.__module__.startswith("checker.trusted.kernel."):
        raise TypeError("only the kernel has rules")

    @functools.wraps(function)
    def derive(*args: _P.args, **effort: _P.kwargs) -> Theorem:
        if len(args) != function.__code__.co_argcount:
            raise RuleError(f"{function.__name__} is given the wrong number of arguments")
        premises = list(_theorems_in(args))
        try:
            conclusion, hypotheses, cited = function(*args, **effort)
        except SortError as error:
            raise RuleError(str(error)) from None
        if conclusion.sort != BOOL or conclusion.loose:
            raise RuleError("the conclusion is not a statement")
        if hypotheses is None:
            hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
        theorem = object.__new__(Theorem)
        fields = {
            "hypotheses": hypotheses,
            "conclusion": conclusion,
            "rule": function.__name__,
            "arguments": args,
            "cited": cited.union(*(premise.cited for premise in premises)),
        }
        for field, value in fields.items():
            object.__setattr__(theorem, field, value)
        return theorem

    RULES[function.__name__] = derive
    return derive


def derivation(*theorems: Theorem, known: frozenset[Theorem] = frozenset()) -> Iterator[Theorem]:
    """Each theorem that these rest on, after its premises, stopping short of the known ones."""
    seen = set(known)
    stack = [(theorem, False) for theorem in reversed(theorems)]
    while stack:
        theorem, ready = stack.pop()
        if ready:
            yield theorem
        elif theorem not in seen:
            seen.add(theorem)
            stack.append((theorem, True))
            stack.extend((premise, False) for premise in reversed(theorem.premises))
