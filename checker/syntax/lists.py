"""Commas that do not part two formulas: those of `x, y > 0`, and of `min(x, 1,000)`."""

from __future__ import annotations

import itertools
import re

from checker.errors import InputError
from checker.trusted.terms import (
    COMPARISONS,
    ORDERINGS,
    Term,
    apply,
    conjunction,
    conjuncts,
)

_EXTREMUM = re.compile(r"(?<![A-Za-z_])(?:min|max)\s*(?:\\left|\\[bB]igg?l?)?\s*\\?[({\[]")
_THOUSANDS = re.compile(r"(?<![\w.])[1-9]\d{0,2}(,\d{3})+(?!\d)")
_DECIMAL_COMMA = re.compile(r"(?<![\w.])\d+,\d+(?![\d.])")


def _is_name(term: Term) -> bool:
    named = term.args[0] if term.op == "abs" else term
    return named.op in ("var", "app") and term.sort.is_number


def _links(term: Term) -> list[Term]:
    """The comparisons of a chain, or none if the term is no chain."""
    links = conjuncts(term)
    compared = all(link.op in COMPARISONS for link in links)
    joined = compared and all(a.args[1] is b.args[0] for a, b in itertools.pairwise(links))
    return links if joined else []


def shared_relations(terms: list[Term]) -> list[Term]:
    """`x, y > 0` is x > 0, y > 0, and `0 < x, y, z < 1` puts all three between 0 and 1."""
    found: list[Term] = []
    names: list[Term] = []
    for term in terms:
        links = _links(term)
        if term.sort.is_number:
            names.append(term)
            continue
        if names and len(links) == 1 and all(map(_is_name, (*names, term.args[0]))):
            opening = found[-1] if found and opens_range(found[-1], term) else None
            if opening is not None:
                found[-1] = conjunction([opening, apply(term.op, opening.args[1], term.args[1])])
                found += [apply(opening.op, opening.args[0], x) for x in (*names, term.args[0])]
            found += [apply(term.op, x, term.args[1]) for x in names]
        else:
            found += names
        found.append(term)
        names = []
    last = found[-1] if found else None
    if last is not None and last.op in ORDERINGS and not last.args[0].free:
        return found + [apply(last.op, last.args[0], x) if _is_name(x) else x for x in names]
    return found + names


def opens_range(first: Term, second: Term) -> bool:
    """Whether these are the two halves of `0 < x, y < 1`."""
    rising = first.op in ("lt", "le") and second.op in ("lt", "le")
    names = rising and _is_name(first.args[1]) and _is_name(second.args[0])
    return names and not first.args[0].free and first.args[1] not in second.args


def check_commas(text: str) -> None:
    """Refuse a comma in min or max that may belong to a number."""
    for extremum in _EXTREMUM.finditer(text):
        depth, end, commas = 1, extremum.end(), []
        while depth and end < len(text):
            depth += (text[end] in "([{") - (text[end] in ")]}")
            commas += [end] if depth == 1 and text[end] == "," else []
            end += 1
        # One that is typed more tightly than the others may be a decimal comma.
        spaced = any(text[comma + 1 : comma + 2].isspace() for comma in commas)
        for pattern in (_THOUSANDS, _DECIMAL_COMMA) if spaced else (_THOUSANDS,):
            for number in pattern.finditer(text, extremum.end(), end):
                inside = [comma for comma in commas if number.start() < comma < number.end()]
                if inside and inside != commas:
                    meant = number[0].replace(",", "" if pattern is _THOUSANDS else ".")
                    cause = f"{number[0]} may be one number, or several arguments"
                    remedy = f"write {meant}, or put a space after the comma"
                    raise InputError.at(cause, remedy, text, inside[0])
