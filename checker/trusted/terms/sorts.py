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
    kind: str  # bool, integer, real, set, sample or law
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
        return self == other or (self == REAL and other == INTEGER)

    def describe(self) -> str:
        if self.kind == "sample":
            return f"a sample from {self.element.name}"
        return {
            "bool": "a statement",
            "integer": "an integer",
            "real": "a real number",
            "set": f"a point of {self.name}",
            "law": "a distribution",
        }[self.kind]


BOOL, INTEGER, REAL = Sort("bool"), Sort("integer"), Sort("real")


def checked_name(name: object) -> str:
    """Names are printed as they are, so none may look like other syntax."""
    if not isinstance(name, str) or not _NAME.fullmatch(name) or name in RESERVED:
        raise SortError(f"{name!r} cannot be used as a name")
    return name


def abstract_set(name: str) -> Sort:
    return Sort("set", checked_name(name))


def sample_of(element: Sort) -> Sort:
    if element.kind != "set":
        raise SortError(f"a sample holds points of a declared set, not {element.describe()}")
    return Sort("sample", "", element)


def law_on(space: Sort) -> Sort:
    if space.kind not in ("set", "sample"):
        raise SortError(f"a distribution draws a point or a sample, not {space.describe()}")
    return Sort("law", "", space)


class Function(NamedTuple):
    """A declared function. It is total, and nothing is known of it but what is assumed."""

    name: str
    domain: tuple[Sort, ...]
    result: Sort
