"""From tokens to a tree. What cannot be parsed becomes an opaque node, so nothing is refused."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from checker.papers.formulas.expressions import Expressions, NoParse
from checker.papers.formulas.trees import Node, symbol
from checker.syntax.latex import signs
from checker.syntax.latex.tokens import Token, Tokens, flattened, nesting, outermost, spell

_RELATIONS = {*signs.RELATIONS, ":=", "=:", "\\in", "\\sim", "\\to", "\\subset", "\\subseteq"}
_QUANTIFIERS = {"\\exists": "exists", "\\forall": "forall"}
_CONNECTIVES = (("or", ("\\lor", "or")), ("and", ("\\land", "and")))
_DEEPEST, _LONGEST = 30, 200
_SPACING = ("&", "\\quad")


def parse(tokens: Tokens) -> Node:
    tokens = [token for token in tokens if token.text not in _SPACING]
    while tokens and tokens[-1].text in (".", ",", ";"):
        tokens.pop()
    for variant in _ways_to_pair_bars(tokens) if _is_shallow(tokens) else ():
        with suppress(NoParse):
            return _statement(variant)
    mentioned = (symbol(_text(token)) for token in flattened(tokens) if token.kind == "letter")
    return Node("opaque", tuple(dict.fromkeys(mentioned)), spell(tokens))


def _is_shallow(tokens: Tokens) -> bool:
    """Trees are walked by recursion, so a formula that is too deep or too long stays opaque."""
    depths = itertools.accumulate(map(nesting, flattened(tokens)))
    signs_in_a_row = sum(token.kind == "sign" for _, token in outermost(tokens))
    return max(depths, default=0) <= _DEEPEST and signs_in_a_row <= _LONGEST


def _text(token: Token) -> str:
    return ".".join(filter(None, (token.text, token.font, token.accent)))


def _ways_to_pair_bars(tokens: Tokens) -> Iterator[Tokens]:
    """`||x||` is a norm, but `|a||b|` is not; and authors confuse `\\bigl|` with `\\bigr|`."""
    plain = [t._replace(text="|") if t.text in ("\\lvert", "\\rvert") else t for t in tokens]
    doubled: list[Token] = []
    for token in plain:
        if token.text == "|" and doubled and doubled[-1].text == "|" and not token.gap:
            doubled[-1] = token._replace(text="\\|")
        else:
            doubled.append(token)
    if len(doubled) < len(plain):
        yield doubled
    yield tokens
    if plain != tokens:
        yield plain


def _cut(tokens: Tokens, separators: tuple[str, ...]) -> list[Tokens]:
    cuts = [k for k, token in outermost(tokens) if token.text in separators]
    return [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def _statement(tokens: Tokens) -> Node:
    if not tokens:
        raise NoParse
    if tokens[0].text in _QUANTIFIERS:
        ends = (k for k, t in outermost(tokens) if t.text in (":", ",") or t.kind == "prose")
        end = next(ends, len(tokens))
        body = (parse(tokens[end + 1 :]),) if tokens[end + 1 :] else ()
        return Node(_QUANTIFIERS[tokens[0].text], body, sub=parse(tokens[1:end]))
    if len(parts := _cut(tokens, (":", "\\mid"))) == 2 and all(parts):
        return Node("such-that", tuple(map(parse, parts)))
    if len(parts := _cut(tokens, (",", ";"))) > 1:
        if not any(parts):
            raise NoParse

        return Node("list", tuple(parse(part) for part in parts if part))
    for kind, words in _CONNECTIVES:
        if len(parts := _cut(tokens, words)) > 1:
            joined = tuple(map(parse, parts))
            if all(part.kind in ("relation", "and") for part in joined):
                return Node(kind, joined)
            raise NoParse
    relations = [token.text for _, token in outermost(tokens) if token.text in _RELATIONS]
    if not relations:
        return Expressions(tokens, parse).whole()
    sides = [parse(side) for side in _cut(tokens, tuple(_RELATIONS))]
    links = [Node("relation", (sides[k], sides[k + 1]), text) for k, text in enumerate(relations)]
    return links[0] if len(links) == 1 else Node("and", tuple(links))
