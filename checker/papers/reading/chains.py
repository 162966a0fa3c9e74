"""From a formula to its chains `a = b <= c`, and from each chain to its links.

Where it is not clear that a side has ended, the doubtful token is left in it. The side is then
unreadable, which is better than being read short.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.syntax.latex import signs
from checker.syntax.latex.symbols import lone_symbol
from checker.syntax.latex.tokens import Token, Tokens, closing, flattened, nesting, outermost

COMPARISONS = {*signs.RELATIONS, ":=", "=:", "\\lesssim", "\\gtrsim", "\\approx", "\\asymp"}
_RELATIONS = COMPARISONS | {"\\in", "\\sim", "\\to", "\\ll", "\\gg", "\\propto", "\\notin"}
_RELATIONS |= {"\\subset", "\\subseteq", "\\preceq", "\\succeq", "\\prec", "\\succ", "\\gets"}
_JOINS = _RELATIONS | {"+", "-", "\\cdot", "*", "/", "\\pm"}
_LAYOUT = {"&", "\\quad", "\\\\"}
_CONNECTIVES = {"\\implies": "implies", "\\iff": "iff", "\\forall": "for all"}
_CONNECTIVES |= {"\\exists": "for some", "\\land": "and", "\\therefore": "so"}
_ASIDE = re.compile(rf"[(\[,.;]|({'|'.join(signs.PROSE)}|w\.?p|s\.t|such|using|because)\b", re.I)


class Link(NamedTuple):
    left: Tokens
    relation: Token
    right: Tokens
    first: bool  # in its chain
    notes: list[Token]  # what stands beside it in its row

    @property
    def tokens(self) -> list[Token]:
        return [*self.left, self.relation, *self.right]


@dataclass(eq=False)
class Chain:
    lead: str = ""  # the words or the connective before it, within the formula
    tokens: list[Token] = field(default_factory=list)
    also: list[Tokens] = field(default_factory=list)  # a and b, in `a, b, c > 0`
    notes: dict[int, list[Token]] = field(default_factory=dict)  # by the number of the link

    @property
    def cuts(self) -> list[int]:
        return [k for k, token in outermost(self.tokens) if token.text in _RELATIONS]

    def links(self) -> list[Link]:
        cuts = self.cuts
        edges = zip([-1, *cuts], cuts, [*cuts[1:], len(self.tokens)], strict=False)
        return [
            Link(
                self.tokens[a + 1 : b],
                self.tokens[b],
                self.tokens[b + 1 : c],
                a < 0,
                self.notes.get(k, []),
            )
            for k, (a, b, c) in enumerate(edges)
        ]


def _has_relation(tokens: Tokens) -> bool:
    return any(token.text in _RELATIONS for _, token in outermost(tokens))


def _content(tokens: Tokens) -> list[Token]:
    return [token for token in tokens if token.text not in _LAYOUT]


def _rows(tokens: Tokens) -> list[Tokens]:
    cuts = [k for k, token in outermost(tokens) if token.text == "\\\\"]
    rows = [tokens[a:b] for a, b in zip([0, *cuts], [*cuts, len(tokens)], strict=True)]
    return [row for row in rows if _content(row)]


def _is_aside(tokens: Tokens) -> bool:
    """Whether what follows a wide space is a remark or a statement, and so no factor."""
    wordy = any(
        t.kind == "prose" or t.text in (*_CONNECTIVES, "\\eqref") for t in flattened(tokens)
    )
    texts = "".join(token.text for token in _content(tokens))
    return (
        wordy or _has_relation(tokens) or bool(re.fullmatch(r"\((\d[\d.]*|\*)\)|w\.p\..*|", texts))
    )


def _is_listing(clause: Tokens, rest: Tokens) -> bool:
    """Whether a comma is within one statement: `1,000`, `i = 1, \\dots, n` or `0 < a, b < 1`."""
    if not clause or rest[0].text == "\\dots":
        return bool(clause)
    if clause[-1].kind == rest[0].kind == "number":
        return not rest[0].gap
    less = ("<", "\\le")
    below = len(clause) > 2 and clause[0].kind == "number" and clause[1].text in less
    next_relation = next((token.text for token in rest if token.text in _RELATIONS), "<")
    return (
        below
        and bool(lone_symbol(clause[2:]) and lone_symbol(head_of(rest)))
        and next_relation in less
    )


def _ends_clause(row: Tokens, k: int, clause: Tokens) -> bool:
    token = row[k]
    ahead = next((t for t in row[k + 1 : k + 8] if t.text not in _LAYOUT), None)
    joined = bool(clause and clause[-1].text in _JOINS) or bool(
        ahead and ahead.text in _JOINS - {"-"}
    )
    if token.text in (",", ";", "."):
        return not (ahead and row[k + 1] is ahead and _is_listing(clause, row[k + 1 :]))
    if token.text in _CONNECTIVES:
        return token.text != "\\land" or (_has_relation(clause) and _has_relation(row[k:]))
    if token.kind == "prose":
        return not joined and (not clause or bool(_ASIDE.match(token.text)))
    if token.text in ("(", "[") and ahead and ahead.kind == "prose":
        return not joined and (closing(row, k) or 0) >= len(row) - 2
    if token.text == "&" and not any(earlier.text == "&" for earlier in row[:k]):
        return False
    minus = ahead and ahead.text == "-"
    return (
        token.text in _LAYOUT and bool(clause) and not joined and not minus and _is_aside(row[k:])
    )


def _clauses(row: Tokens) -> tuple[list[Chain], bool]:
    """The parts of one row, and whether punctuation ends it."""
    clauses, depth = [Chain()], 0
    for k, token in enumerate(row):
        current = clauses[-1]
        cut = not depth and (token.kind != "sign" or token.text not in _JOINS)
        cut = cut and token.kind in ("sign", "prose") and _ends_clause(row, k, current.tokens)
        if cut:
            if current.tokens:
                clauses.append(current := Chain())
            words = token.text if token.kind == "prose" else _CONNECTIVES.get(token.text, "")
            current.lead = f"{current.lead} {words}".strip()
        if nesting(token) or not (cut or token.text in _LAYOUT):
            current.tokens.append(token)
        elif not cut and not depth and token.text == "\\quad" and current.tokens:
            following = _content(row[k:])[:1]
            if following and not {current.tokens[-1].text, following[0].text} & _JOINS:
                current.tokens.append(token)
        depth = max(0, depth + nesting(token))
    return clauses, _content(row)[-1].text in (",", ".", ";")


def _continues(chain: Chain, row: Tokens, opening: Chain, stopped: bool) -> bool:
    if opening.lead or not opening.tokens or not chain.tokens:
        return False
    head = opening.tokens[0].text
    if head in _RELATIONS or chain.tokens[-1].text in _JOINS:
        return True
    if stopped:
        return False
    if not _has_relation(opening.tokens):
        if head not in _JOINS:
            chain.tokens.append(row[0]._replace(kind="sign", text="\\\\"))
        return True
    aligned = next((k for k, token in enumerate(row) if token.text == "&"), None)
    if head == "-" and aligned is None:  # a new statement, or the rest of a difference
        chain.tokens.append(row[0]._replace(kind="sign", text="\\\\"))
        return True
    return head in _JOINS and (head != "-" or not _content(row[:aligned]))


def chains_in(tokens: Tokens) -> list[Chain]:
    chains: list[Chain] = []
    main, stopped = Chain(), False
    for row in _rows(tokens):
        (opening, *others), ends = _clauses(row)
        if _continues(main, row, opening, stopped):
            main.tokens += opening.tokens
        elif opening.tokens:
            chains.append(main := opening)
        listed: list[Tokens] = [main.tokens] if lone_symbol(main.tokens) else []
        remarks = [
            token for token in flattened(row) if token.kind == "prose" or "ref" in token.text
        ]
        if remarks or others:
            asides = [token for other in others for token in other.tokens]
            main.notes.setdefault(max(len(main.cuts) - 1, 0), []).extend(remarks + asides)
        previous = main
        for other in others:
            if listed:
                other.lead = other.lead or previous.lead
            other.also, previous = listed, other
            listed = [*listed, other.tokens] if lone_symbol(other.tokens) else []
            chains.append(other)
        # In `a = 1, b = 2 \\ = c` the next row goes on from b, but not so past a remark.
        statements = [o for o in others if not o.lead and _has_relation(o.tokens)]
        if statements and not remarks:
            main = Chain()
        stopped = ends
    return [chain for chain in chains if chain.cuts]


def head_of(tokens: Tokens) -> Tokens:
    """What stands before the first relation or stop: the n of `n \\ge 1`."""
    cuts = (k for k, token in outermost(tokens) if token.text in (*_RELATIONS, ".", ","))
    return tokens[: next(cuts, len(tokens))]


def hides_comparison(tokens: Tokens) -> bool:
    """Whether a bracket or a brace that is never closed keeps a comparison from being seen."""
    unclosed = sum(map(nesting, tokens)) > 0 or any(
        t.text == "\\unclosed" for t in flattened(tokens)
    )
    return unclosed and any(token.text in COMPARISONS for token in flattened(tokens))
