"""Norms and inner products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checker.syntax.latex.cursor import Unreadable
from checker.syntax.latex.tokens import Token, outermost, spell, split
from checker.trusted.terms import (
    Term,
    apply,
)

if TYPE_CHECKING:
    from checker.syntax.latex.parser import Parser


def inner_product(parser: Parser, head: Token) -> Term:
    parser.position -= 1
    group = parser.bracketed()
    vectors = [parser.read(group, part) for part in split(group.inner, ",")]
    _require_vectors(vectors, head)
    return apply("inner", *vectors)


def norm(parser: Parser) -> Term:
    """The Euclidean norm, from `\\|u\\|` or `\\|u\\|_2`, with any power."""
    head = parser.next()
    rest = parser.tokens[parser.position :]
    length = next((k for k, token in outermost(rest) if token.text == "\\|"), None)
    if length is None:
        raise Unreadable("\\| is never closed", "add the other \\|", head.start)
    vector = parser.read(rest[length], rest[:length])
    _require_vectors([vector], head)
    parser.position += length + 1
    power, kind = parser.script("^"), parser.script("_")
    if kind is not None and spell(kind.inner) != "2":
        raise Unreadable("only the Euclidean norm is known", "write this one as a sum", kind.start)
    return parser.raised(apply("norm", vector), power)


def _require_vectors(terms: list[Term], head: Token) -> None:
    if not all(term.sort.is_vector for term in terms):
        cause = "a norm or an inner product is of vectors, and this was read as a number"
        raise Unreadable(cause, "in prove, declare each vector with --vector", head.start)
