"""From text to terms. User text is parsed by grammars, and never run."""

from __future__ import annotations

from checker.errors import InputError
from checker.syntax.grammar import check_size, parse
from checker.syntax.plain import elaborate
from checker.syntax.vocabulary import Vocabulary
from checker.trusted.terms import BOOL, Term, show

__all__ = ["Vocabulary", "read_number", "read_statement", "read_statements", "read_terms"]


def read_terms(text: str, words: Vocabulary) -> list[Term]:
    """Formulas between commas, in plain text or in LaTeX."""
    check_size(text)
    if "$" in text or "\\" in text:
        from checker.syntax.latex import read_latex

        return read_latex(text, words)
    return [elaborate(node, words) for node in parse(text, "formulas").children]


def read_statements(text: str, words: Vocabulary) -> list[Term]:
    terms = read_terms(text, words)
    for term in terms:
        if term.sort != BOOL:
            remedy = "compare it with something, using <, <=, =, !=, >= or >"
            raise InputError(f"{show(term)[:80]} is not a statement", remedy, 1, 1)
    return terms


def read_statement(text: str, words: Vocabulary) -> Term:
    first, *rest = read_statements(text, words)
    if rest:
        raise InputError("there is more than one statement", "join them with 'and'", 1, 1)
    return first


def read_number(text: str, words: Vocabulary) -> Term:
    first, *rest = read_terms(text, words)
    if rest or not first.sort.is_number:
        raise InputError(f"{text[:80]} is not one number", "write one such as 0.05 or 1/20", 1, 1)
    return first
