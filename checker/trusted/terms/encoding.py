"""Terms as JSON: a table in which each row refers to earlier rows by number."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

from checker.trusted.terms.core import Term, make
from checker.trusted.terms.signatures import BINDERS
from checker.trusted.terms.sorts import (
    BOOL,
    INTEGER,
    REAL,
    Function,
    Sort,
    SortError,
    abstract_set,
    law_on,
    sample_of,
)
from checker.trusted.terms.substitution import subterms

MAX_DEPTH = 2000
_BASIC = {sort.kind: sort for sort in (BOOL, INTEGER, REAL)}


def encode_sort(sort: Sort) -> Any:
    if sort.inner is not None:
        return [sort.kind, encode_sort(sort.inner)]
    return ["set", sort.name] if sort.kind == "set" else sort.kind


def decode_sort(data: Any) -> Sort:
    match data:
        case "bool" | "integer" | "real":
            return _BASIC[data]
        case ["set", str(name)]:
            return abstract_set(name)
        case ["sample", inner]:
            return sample_of(decode_sort(inner))
        case ["law", inner]:
            return law_on(decode_sort(inner))
    raise SortError("not a sort")


def encode_function(function: Function) -> list[Any]:
    domain = [encode_sort(sort) for sort in function.domain]
    return [function.name, domain, encode_sort(function.result)]


def decode_function(data: Any) -> Function:
    match data:
        case [str(name), list(domain), result]:
            return Function(name, tuple(map(decode_sort, domain)), decode_sort(result))
    raise SortError("not a function")


def decode_fraction(text: Any) -> Fraction:
    if not isinstance(text, str) or not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        raise SortError("not a fraction")
    return Fraction(text)


class TermTable:
    """Numbers terms as they are added. A row is `[op, [arguments], data]`."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._numbers: dict[Term, int] = {}

    def add(self, term: Term) -> int:
        if term not in self._numbers:
            for node in subterms(term):
                if node not in self._numbers:
                    self._numbers[node] = len(self.rows)
                    self.rows.append(self._row(node))
        return self._numbers[term]

    def _row(self, node: Term) -> list[Any]:
        row: list[Any] = [node.op, [self._numbers[arg] for arg in node.args]]
        if node.op == "num":
            row.append(str(node.data))
        elif node.op in ("var", "bound"):
            row.append([node.data[0], encode_sort(node.sort)])
        elif node.op == "app":
            row.append(encode_function(node.data))
        elif node.op in BINDERS:
            row.append(encode_sort(node.data))
        return row


def decode_terms(rows: list[Any]) -> list[Term]:
    terms: list[Term] = []
    for row in rows:
        try:
            terms.append(_decode_row(row, terms))
        except ValueError as error:
            raise SortError(f"term {len(terms)}: {error}") from None
    return terms


def _decode_row(row: Any, earlier: list[Term]) -> Term:
    data: Any
    match row:
        case [str(op), list(numbers)] if op not in ("var", "bound"):
            data = None
        case ["num" as op, list(numbers), text]:
            data = decode_fraction(text)
        case ["var" | "bound" as op, list(numbers), [str(label) | int(label), sort]]:
            data = (label, decode_sort(sort))
        case ["app" as op, list(numbers), function]:
            data = decode_function(function)
        case [str(op), list(numbers), sort] if op in BINDERS:
            data = decode_sort(sort)
        case _:
            raise SortError("not a term")
    if not all(type(k) is int and 0 <= k < len(earlier) for k in numbers):
        raise SortError("an argument is not an earlier term")
    term = make(op, tuple(earlier[k] for k in numbers), data)
    if term.depth > MAX_DEPTH:
        raise SortError(f"nested more than {MAX_DEPTH} deep")
    return term
