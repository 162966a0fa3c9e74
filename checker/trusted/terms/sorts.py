"""Sorts, and the signatures of declared functions. Every sort is nonempty."""

from __future__ import annotations

import re
from typing import NamedTuple

RESERVED = frozenset(
    {"pi", "sqrt", "exp", "log", "log2", "abs", "min", "max", "floor", "ceil", "sum", "true"}
    | {"false", "and", "or", "not", "implies", "if", "else", "for", "in"}
    | {"Real", "Integer", "Bool"}
)
# ASCII only, or a variable could be called x² or π. The parsers spell Greek letters out.
# The suffix #k marks a variable that a tactic made up; no user can write one.
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*'*(#[0-9]+)?")


class SortError(ValueError):
    """A term that would be ill-formed."""


class Sort(NamedTuple):
    kind: str  # bool, integer, real, set, sample, law or guarded
    name: str = ""
    inner: Sort | None = None

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "real")

    @property
    def element(self) -> Sort:
        """What a sample holds, or what a law draws."""
        if self.inner is None:
            raise SortError(f"expected a sample or a distribution, not {self.describe()}")
        return self.inner

    def accepts(self, other: Sort) -> bool:
        """An integer is a real number, and so a sample of integers is one of real numbers."""
        if self.inner is not None and other.inner is not None:
            return self.kind == other.kind and self.inner.accepts(other.inner)
        return self == other or (self == REAL and other == INTEGER)

    @property
    def is_vector(self) -> bool:
        return self.kind == "sample" and self.element.is_number

    @property
    def is_space(self) -> bool:
        """Whether a sample can hold its values, and a law draw them."""
        return self.kind in ("set", "integer", "real", "sample")

    def describe(self) -> str:
        if self.kind == "sample":
            held = {"real": "a vector", "integer": "a sample of integers"}
            held |= {"sample": "a sample of samples", "set": f"a sample from {self.element.name}"}
            return held[self.element.kind]
        return {
            "bool": "a statement",
            "integer": "an integer",
            "real": "a real number",
            "set": f"a point of {self.name}",
            "law": "a distribution",
            "guarded": "a number with a condition",
        }[self.kind]


BOOL, INTEGER, REAL = Sort("bool"), Sort("integer"), Sort("real")
VECTOR = Sort("sample", "", REAL)
GUARDED = Sort("guarded")  # a number or nothing: the body of a sup that passes over some points


def checked_name(name: object) -> str:
    """Names are printed as they are, so none may look like other syntax."""
    if not isinstance(name, str) or not _NAME.fullmatch(name) or name in RESERVED:
        raise SortError(f"{name!r} cannot be used as a name")
    return name


def abstract_set(name: str) -> Sort:
    return Sort("set", checked_name(name))


def sample_of(element: Sort) -> Sort:
    if not element.is_space:
        raise SortError(f"a sample holds points, numbers or samples, not {element.describe()}")
    return Sort("sample", "", element)


def law_on(space: Sort) -> Sort:
    if not space.is_space:
        raise SortError(f"a distribution draws points, numbers or samples, not {space.describe()}")
    return Sort("law", "", space)


class Function(NamedTuple):
    """A declared function. It is total, and nothing is known of it but what is assumed."""

    name: str
    domain: tuple[Sort, ...]
    result: Sort
