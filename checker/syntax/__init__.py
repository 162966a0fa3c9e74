"""From text to terms. User text is parsed by grammars, and never run."""

from __future__ import annotations

import itertools
import re

from checker import limits
from checker.errors import UNDECODED, InputError, undecoded
from checker.syntax import clauses
from checker.syntax.characters import check_escapes, is_latex, normalised
from checker.syntax.grammar import check_size, parse
from checker.syntax.lists import check_commas, shared_relations
from checker.syntax.plain import elaborate
from checker.syntax.shorthand import in_full
from checker.syntax.vocabulary import Vocabulary
from checker.trusted.terms import BOOL, Term, show

__all__ = [
    "Vocabulary",
    "read_number",
    "read_quantified",
    "read_range",
    "read_statement",
    "read_statements",
    "read_terms",
]


def _cleaned(text: str) -> str:
    check_size(text)
    check_escapes(text)
    if (position := text.find(UNDECODED)) >= 0:
        error = undecoded()
        raise InputError.at(error.cause, error.remedy, text, position)
    text = normalised(text)
    check_commas(text)
    return text


def _may_be_shorthand(text: str, words: Vocabulary) -> bool:
    return words.open and len(text) <= limits.SHORTHAND_CHARACTERS


def _read_plain(text: str, words: Vocabulary) -> list[Term]:
    return [elaborate(node, words) for node in parse(text, "formulas").children]


def _read_shorthand(text: str, words: Vocabulary) -> list[Term]:
    """An error is placed in the text as it was given."""
    pieces = in_full(text, words)
    try:
        return _read_plain(" ".join(piece.text for piece in pieces), words)
    except InputError as error:
        ends = itertools.accumulate(len(piece.text) + 1 for piece in pieces)
        later = (
            piece.start
            for piece, end in zip(pieces, ends, strict=True)
            if end > (error.column or 1)
        )
        raise InputError.at(
            error.cause, error.remedy, text, next(later, len(text.rstrip()))
        ) from None


def read_terms(text: str, words: Vocabulary) -> list[Term]:
    """Formulas between commas, in plain text or in LaTeX."""
    text = _cleaned(text)
    if is_latex(text):
        from checker.syntax.latex import read_latex

        return read_latex(text, words)
    try:
        terms = _read_plain(text, words)
    except InputError:
        if not _may_be_shorthand(text, words) or "~" in text:
            raise
        return _read_shorthand(text, words)
    # The grammar takes 10,000 for two numbers.
    cut_in_two = len(terms) > 1 and re.search(r"\d,\d", text) and _may_be_shorthand(text, words)
    if cut_in_two and (any(term.sort != BOOL for term in terms) or re.search(r"\d,0\d", text)):
        return _read_shorthand(text, words)
    return terms


def read_quantified(text: str, words: Vocabulary) -> clauses.Quantified | None:
    """The parts of a statement about numbers that begins or ends with one `for all`."""
    return (
        clauses.quantified(_cleaned(text), words, _read_list)
        if _may_be_shorthand(text, words)
        else None
    )


def _read_list(text: str, words: Vocabulary) -> list[Term]:
    """In `x, y > 0` and `0 < x, y < 1` the relations hold of each name in the list."""
    short = len(text) <= limits.SHORTHAND_CHARACTERS
    terms = clauses.with_intervals(text, words, read_terms) if short else None
    return shared_relations(terms or read_terms(text, words))


def read_statements(text: str, words: Vocabulary) -> list[Term]:
    text = _cleaned(text)
    general = read_quantified(text, words)
    terms = [general.term, *general.others] if general else _read_list(text, words)
    for term in terms:
        if term.sort != BOOL:
            remedy = "compare it with something, using <, <=, =, !=, >= or >"
            if len(terms) > 1 and re.search(r"\d,\d", text):
                remedy = "write a decimal with a point, and a large number without commas"
            raise InputError(f"{show(term)[:80]} is not a statement", remedy, 1, 1)
    return terms


def read_statement(text: str, words: Vocabulary) -> Term:
    first, *rest = read_statements(text, words)
    if rest:
        raise InputError(
            "there is more than one statement",
            "join them with 'and', or give the conditions as assumptions",
            1,
            1,
        )
    return first


def read_number(text: str, words: Vocabulary) -> Term:
    first, *rest = read_terms(text, words)
    if rest or not first.sort.is_number:
        raise InputError(f"{text[:80]} is not one number", "write one such as 0.05 or 1/20", 1, 1)
    return first


def read_range(text: str, words: Vocabulary) -> tuple[Term, Term]:
    """The two ends of `0,1`, `[0, 1]` or `0..1`."""
    inner = _cleaned(text).strip("$ \t\n").replace("\\left", "").replace("\\right", "")
    if inner[:1] in ("[", "(") and not clauses.outside_brackets(inner, ",;."):
        inner = inner[1:-1] if inner[-1] in "])" else inner
    commas = clauses.outside_brackets(inner, ",;")
    if len(commas) > 1:  # as in 0, 1,000
        commas = [comma for comma in commas if not re.match(r"\d{3}", inner[comma + 1 :])]
    ends = [inner[: commas[0]], inner[commas[0] + 1 :]] if commas else inner.split("..")
    if len(commas) > 1 or len(ends) != 2 or not all(end.strip() for end in ends):
        raise InputError("this is not a range", "write LO,HI, such as 0,1 or -M,M", 1, 1)
    lo, hi = (read_number(f"${end}$" if is_latex(text) else end, words) for end in ends)
    return lo, hi
