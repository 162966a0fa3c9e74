"""What each kind of pin says, as a change to what the earlier pins have settled."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checker.errors import InputError
from checker.papers.layout.chains import Link, chains_in, hides_comparison
from checker.papers.layout.idioms import tokens_of
from checker.syntax import Vocabulary, read_statements, read_terms
from checker.syntax.latex.scanner import tokenise
from checker.syntax.latex.symbols import take_symbol
from checker.syntax.latex.tokens import Token, Tokens, closing, split
from checker.trusted.terms import Term, conjuncts

ROLES = ("n", "beta", "delta", "M", "R", "Rhat", "G")
_WORDS = (
    "assume, define, by, integer, symbols, setting, algorithm, stability, loss, check, ignore "
    "or reset"
)
_TOGETHER = 40  # characters: pins this near to each other add up


class Said(NamedTuple):
    offset: int
    value: str


@dataclass(frozen=True)
class Pinned:
    """What the pins before some place have settled. Each part has the offset of its pin."""

    assumptions: tuple[tuple[int, Term], ...] = ()
    # Assumptions about more than numbers, such as a norm. Only the document gives them a meaning.
    suppositions: tuple[tuple[int, Link], ...] = ()
    definitions: tuple[tuple[int, Link], ...] = ()
    integers: frozenset[str] = frozenset()
    symbols: Mapping[str, Said] = field(default_factory=dict)  # the author's name for each role
    setting: Said | None = None
    algorithm: Said | None = None
    stability: Said | None = None
    loss: tuple[int, Term, Term] | None = None
    ignoring: bool = False


def names_in(*terms: Term) -> frozenset[str]:
    return frozenset(x.name for term in terms for x in term.free if isinstance(x, Term))


def applied(state: Pinned, word: str, rest: str, offset: int) -> Pinned:
    if word == "assume":
        return _assumed(state, rest, offset)
    if word == "define":
        return replace(state, definitions=(*state.definitions, *_definitions(rest, offset)))
    if word in ("integer", "integers"):
        return replace(state, integers=state.integers | {_name(item) for item in _items(rest)})
    if word in ("symbol", "symbols"):
        return replace(state, symbols={**state.symbols, **_symbols(rest, offset)})
    if word == "setting":
        return replace(state, setting=_known(word, rest, offset), algorithm=None)
    if word == "algorithm":
        return replace(state, setting=None, algorithm=_known(word, rest, offset))
    if word == "stability":
        if rest.removesuffix("-one") not in ("replace", "remove"):
            raise InputError(f"{rest[:40]!r} is no convention", "write replace or remove")
        return replace(state, stability=Said(offset, rest.removesuffix("-one")))
    if word == "loss":
        ends = read_terms(re.sub(r"^(?:in )?\$?\[(.*)\]\$?$", r"\1", rest), Vocabulary())
        if len(ends) != 2 or not all(end.sort.is_number for end in ends):
            raise InputError("the range of the loss needs two numbers", "write `loss 0, M`")
        return replace(state, loss=(offset, ends[0], ends[1]))
    if word == "ignore" and rest in ("", "begin", "end"):
        return replace(state, ignoring=rest == "begin") if rest else state
    if word in ("check", "reset") and not rest:
        return Pinned() if word == "reset" else state
    if word == "by" and rest:
        return state
    raise InputError(f"{f'{word} {rest}'.strip()[:40]!r} is not a pin", f"use {_WORDS}")


def _assumed(state: Pinned, text: str, offset: int) -> Pinned:
    try:
        new = [p for term in read_statements(text, Vocabulary()) for p in conjuncts(term)]
    except InputError:
        links = _links(text, offset) if re.search(r"[$\\]", text) else []
        if not links:
            raise
        return replace(state, suppositions=(*state.suppositions, *((offset, x) for x in links)))
    # Pins that stand together add up. A later one starts afresh on its symbols.
    kept = [
        (at, p)
        for at, p in state.assumptions
        if offset - at < _TOGETHER or not names_in(p) <= names_in(*new)
    ]
    return replace(state, assumptions=(*kept, *((offset, p) for p in new)))


def _definitions(text: str, offset: int) -> list[tuple[int, Link]]:
    links = _links(text, offset)
    if not links or not all(x.first and x.relation.text in ("=", ":=") for x in links):
        remedy = "write a symbol and its value, as in `define $c = 2\\beta + M/n$`"
        raise InputError(f"{text[:40]!r} is not a definition", remedy)
    for link in links:
        _symbol_name(link.left, text)
    return [(offset, link) for link in links]


def _links(text: str, offset: int) -> list[Link]:
    """The relations between the commas, placed at the pin; none if any part is something else."""
    text = text.replace("$", " ")
    found: list[Link] = []
    for part in split(_placed(tokens_of(text, 0, len(text)), offset), ","):
        chains, _ = chains_in(part)
        links = [link for chain in chains for link in chain.links()]
        whole = len(chains) == 1 and not chains[0].lead and not chains[0].notes
        if not whole or hides_comparison(part) or not all(x.left and x.right for x in links):
            return []
        found += links
    return found


def _placed(tokens: Tokens, offset: int) -> tuple[Token, ...]:
    return tuple(
        token._replace(start=offset, end=offset + 1, inner=_placed(token.inner, offset))
        for token in tokens
    )


def _known(word: str, name: str, offset: int) -> Said:
    if not re.fullmatch(r"[A-Za-z][\w-]*", name):
        raise InputError(f"{name[:40]!r} is no {word}", "give one name, as on the command line")
    if word == "algorithm":
        from checker.claims.reader import symbols_of

        symbols_of(algorithm=name)  # it refuses a name that the library does not have
    return Said(offset, name)


def _symbol_name(tokens: Tokens, text: str) -> str:
    """The name of a symbol, which may have its arguments after it."""
    if tokens and tokens[0].kind in ("letter", "word"):
        symbol, exponent, end = take_symbol(tokens, 0)
        called = end < len(tokens) and tokens[end].text in ("(", "[")
        if exponent is None and (
            end == len(tokens) or (called and closing(tokens, end) == len(tokens) - 1)
        ):
            return symbol.name
    raise InputError(f"{text[:40]!r} is not a symbol", "write one such as m or \\hat L")


def _name(text: str) -> str:
    text = text.strip(" $")
    return text if re.fullmatch(r"[A-Za-z]\w*'*", text) else _symbol_name(tokenise(text), text)


def _items(text: str) -> list[str]:
    parts = split(tokenise(text), ",")
    if not all(parts):
        raise InputError("a symbol is missing", "list the symbols with commas between them")
    return [text[part[0].start : part[-1].end] for part in parts]


def _symbols(text: str, offset: int) -> dict[str, Said]:
    found = {}
    for item in _items(text):
        role, equals, name = (part.strip() for part in item.partition("="))
        if not equals or role not in ROLES:
            remedy = f"write `symbols n = m, beta = \\gamma`; the roles are {', '.join(ROLES)}"
            raise InputError(f"{item[:40]!r} does not give a role its symbol", remedy)
        found[role] = Said(offset, _name(name))
    return found
