"""From a formula to its chains `a = b <= c`, and from each chain to its links.

Where it is not clear that a side has ended, the doubtful token is left in it. The side is then
unreadable, which is better than being read short.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.papers.layout.idioms import COMPARISONS, JOINS, LAYOUT, RELATIONS, doubtful
from checker.papers.layout.typography import Mark
from checker.syntax.latex import signs
from checker.syntax.latex.symbols import lone_symbol
from checker.syntax.latex.tokens import Token, Tokens, closing, flattened, nesting, outermost

_CONNECTIVES = {"\\implies": "implies", "\\iff": "iff", "\\forall": "for all"}
_CONNECTIVES |= {"\\exists": "for some", "\\land": "and", "\\therefore": "so"}
_INFERS = re.compile(r"\W*(implies|iff|so|hence|thus|then|therefore)\W*", re.I)
_ASIDE = re.compile(
    rf"[(\[,.;]|({'|'.join(signs.PROSE)}|w\.?p|s\.t|such|using|because|provided|for)\b", re.I
)


class Link(NamedTuple):
    left: Tokens
    relation: Token
    right: Tokens
    first: bool  # in its chain
    notes: list[Token]  # what stands beside it in its row: words, references, side conditions
    labels: tuple[str, ...] = ()  # the `\label`s and printed numbers of its row
    carried: bool = False  # its left side is a guess: the end of the display before some prose

    @property
    def tokens(self) -> list[Token]:
        return [*self.left, self.relation, *self.right]


@dataclass(eq=False)
class Chain:
    lead: str = ""  # the words or the connective before it, within the formula
    tokens: list[Token] = field(default_factory=list)
    also: list[Tokens] = field(default_factory=list)  # a and b, in `a, b, c > 0`
    notes: dict[int, list[Token]] = field(default_factory=dict)  # by the number of the link
    labels: dict[int, list[str]] = field(default_factory=dict)
    follows: Chain | None = None  # the chain of an earlier display, whose last side is its first
    carried: bool = False  # prose stands between the two

    @property
    def cuts(self) -> list[int]:
        return [k for k, token in outermost(self.tokens) if token.text in RELATIONS]

    def links(self) -> list[Link]:
        cuts = self.cuts
        edges = zip([-1, *cuts], cuts, [*cuts[1:], len(self.tokens)], strict=False)
        return [
            Link(
                self.tokens[a + 1 : b],
                self.tokens[b],
                self.tokens[b + 1 : c],
                a < 0 and not (self.follows and self.follows.cuts),
                self.notes.get(k, []),
                tuple(self.labels.get(k, ())),
                a < 0 and self.carried,
            )
            for k, (a, b, c) in enumerate(edges)
        ]


def has_relation(tokens: Tokens) -> bool:
    return any(token.text in RELATIONS for _, token in outermost(tokens))


def content(tokens: Tokens) -> list[Token]:
    return [token for token in tokens if token.text not in LAYOUT]


def _rows(tokens: Tokens) -> list[Tokens]:
    cuts = [k for k, token in outermost(tokens) if token.text == "\\\\"]
    if sum(map(nesting, tokens)) > 0:
        cuts = sorted({*cuts, *(k for k in range(len(tokens)) if _starts_link(tokens, k))})
    rows = [tokens[a:b] for a, b in zip([0, *cuts], [*cuts, len(tokens)], strict=True)]
    return [_closed(row) if len(rows) > 1 else row for row in rows if content(row)]


def _starts_link(tokens: Tokens, position: int) -> bool:
    head = content(tokens[position : position + 6])[:1]
    return tokens[position].text == "\\\\" and any(token.text in RELATIONS for token in head)


def _closed(row: Tokens) -> Tokens:
    """A bracket that the author forgot to close costs its own side, and not the rows after it."""
    depth = 0
    for token in row:
        depth = max(0, depth + nesting(token))
    mark = doubtful(row[-1])
    return [*row, mark, *[mark._replace(text=")")] * depth] if depth else row


def _is_aside(tokens: Tokens) -> bool:
    """Whether what follows a wide space is a remark or a statement, and so no factor."""
    wordy = any(
        t.kind == "prose" or t.text in (*_CONNECTIVES, "\\eqref") for t in flattened(tokens)
    )
    texts = "".join(token.text for token in content(tokens))
    return (
        wordy or has_relation(tokens) or bool(re.fullmatch(r"\((\d[\d.]*|\*)\)|w\.p\..*|", texts))
    )


def _is_listing(clause: Tokens, rest: Tokens) -> bool:
    """Whether a comma is within one statement: `1,000`, `i = 1, \\dots, n` or `0 < a, b < 1`."""
    if not clause or "\\dots" in (rest[0].text, clause[-1].text):
        return bool(clause)
    if clause[-1].kind == rest[0].kind == "number":
        # `x \le 1 , 5` may hold a decimal comma, so numbers part only two whole statements.
        return not (rest[0].gap and has_relation(clause) and has_relation(rest))
    less = ("<", "\\le")
    below = len(clause) > 2 and clause[0].kind == "number" and clause[1].text in less
    next_relation = next((token.text for token in rest if token.text in RELATIONS), "<")
    return (
        below
        and bool(lone_symbol(clause[2:]) and lone_symbol(head_of(rest)))
        and next_relation in less
    )


def _ends_clause(row: Tokens, k: int, clause: Tokens) -> bool:
    token = row[k]
    ahead = next((t for t in row[k + 1 : k + 8] if t.text not in LAYOUT), None)
    joined = bool(clause and clause[-1].text in JOINS) or bool(
        ahead and ahead.text in JOINS - {"-"}
    )
    if token.text == "." and ahead and row[k + 1] is ahead and ahead.kind != "prose":
        # Some write `2.n` for a product.
        return bool(ahead.gap) and has_relation(clause) and has_relation(row[k + 1 :])
    if token.text in (",", ";", "."):
        return not (ahead and row[k + 1] is ahead and _is_listing(clause, row[k + 1 :]))
    if token.text in _CONNECTIVES:
        return token.text != "\\land" or (has_relation(clause) and has_relation(row[k:]))
    if token.kind == "prose":
        return not joined and (not clause or bool(_ASIDE.match(token.text)))
    if token.text in ("(", "[") and ahead and ahead.kind == "prose":
        return not joined and (closing(row, k) or 0) >= len(row) - 2
    if token.text == "&" and not any(earlier.text == "&" for earlier in row[:k]):
        return False
    minus = ahead and ahead.text == "-"
    return token.text in LAYOUT and bool(clause) and not joined and not minus and _is_aside(row[k:])


def _clauses(row: Tokens) -> tuple[list[Chain], bool]:
    """The parts of one row, and whether punctuation ends it."""
    clauses, depth = [Chain()], 0
    for k, token in enumerate(row):
        current = clauses[-1]
        cut = not depth and (token.kind != "sign" or token.text not in JOINS)
        cut = cut and token.kind in ("sign", "prose") and _ends_clause(row, k, current.tokens)
        if cut:
            if current.tokens:
                clauses.append(current := Chain())
            words = token.text if token.kind == "prose" else _CONNECTIVES.get(token.text, "")
            current.lead = f"{current.lead} {words}".strip()
        if nesting(token) or not (cut or token.text in LAYOUT):
            current.tokens.append(token)
        elif not cut and not depth and token.text == "\\quad" and current.tokens:
            following = content(row[k:])[:1]
            if following and not {current.tokens[-1].text, following[0].text} & JOINS:
                current.tokens.append(token)
        depth = max(0, depth + nesting(token))
    return clauses, content(row)[-1].text in (",", ".", ";")


def _continues(chain: Chain, row: Tokens, opening: Chain, stopped: bool) -> bool:
    if opening.lead or not opening.tokens or not chain.tokens:
        return False
    head = opening.tokens[0].text
    if head in RELATIONS or chain.tokens[-1].text in JOINS:
        return True
    if stopped:
        return False
    if not has_relation(opening.tokens):
        if head not in JOINS:
            chain.tokens.append(row[0]._replace(kind="sign", text="\\\\"))
        return True
    aligned = next((k for k, token in enumerate(row) if token.text == "&"), None)
    if head == "-" and aligned is None:  # a new statement, or the rest of a difference
        chain.tokens.append(row[0]._replace(kind="sign", text="\\\\"))
        return True
    return head in JOINS and (head != "-" or not content(row[:aligned]))


def _extend(chain: Chain, tokens: list[Token]) -> None:
    """Some traditions repeat the sign at a break: `a = \\\\ = b`. Two minus signs stay in doubt."""
    repeated = chain.tokens[-1].text == tokens[0].text and tokens[0].text in JOINS
    if repeated and tokens[0].text == "-":
        chain.tokens.append(doubtful(tokens[0]))
    elif repeated:
        chain.tokens.pop()
    chain.tokens += tokens


def _attach(marks: Sequence[Mark], chain: Chain) -> None:
    link = max(len(chain.cuts) - 1, 0)
    for offset, text, printed in marks:
        if printed and re.search(r"[A-Za-z]{3}", re.sub(r"\\(?!\w*ref)[A-Za-z]+", "", text)):
            chain.notes.setdefault(link, []).append(Token("prose", text, offset, offset + 1))
        else:
            chain.labels.setdefault(link, []).append(text.strip("$() "))


def continuation(chain: Chain, carried: bool) -> Chain:
    """The start of a chain that goes on from the last side of this one."""
    side = chain.tokens[chain.cuts[-1] + 1 :] if chain.cuts else chain.tokens
    return Chain(tokens=list(side), follows=chain, carried=carried)


def chains_in(
    tokens: Tokens, marks: Sequence[Mark] = (), begun: Chain | None = None
) -> tuple[list[Chain], Chain]:
    """The chains of a formula, and the one from which a further row would go on."""
    chains = [begun] if begun else []
    main, stopped = begun or Chain(), False
    rows = _rows(tokens)
    for number, row in enumerate(rows, 1):
        (opening, *others), ends = _clauses(row)
        if _continues(main, row, opening, stopped):
            _extend(main, opening.tokens)
        elif opening.tokens:
            chains.append(main := opening)
        beside = [m for m in marks if number == len(rows) or m.offset < rows[number][0].start]
        marks = [mark for mark in marks if mark not in beside]
        _attach(beside, main if main.tokens or not others else others[0])
        listed: list[Tokens] = [main.tokens] if lone_symbol(main.tokens) else []
        remarks = [
            token for token in flattened(row) if token.kind == "prose" or "ref" in token.text
        ]
        remarks += [t for sign in row if sign.text in RELATIONS for t in sign.inner]  # above it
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
        statements = [o for o in others if not o.lead and has_relation(o.tokens)]
        if statements and not any(t.kind == "prose" or "ref" in t.text for t in remarks):
            main = Chain()
        # After `a = b \implies c = d`, or `\text{so } c = d`, the next row goes on from d.
        inferred = [o for o in others if _INFERS.fullmatch(o.lead) and has_relation(o.tokens)]
        if inferred:
            main = inferred[-1]
        elif not main.cuts and (stated := [o for o in others if has_relation(o.tokens)]):
            main = stated[-1] if len(stated) == 1 else Chain()
        stopped = ends
    return [chain for chain in chains if chain.cuts], main


def head_of(tokens: Tokens) -> Tokens:
    """What stands before the first relation or stop: the n of `n \\ge 1`."""
    cuts = (k for k, token in outermost(tokens) if token.text in (*RELATIONS, ".", ","))
    return tokens[: next(cuts, len(tokens))]


def hides_comparison(tokens: Tokens) -> bool:
    """Whether a bracket or a brace that is never closed keeps a comparison from being seen."""
    unclosed = sum(map(nesting, tokens)) > 0 or any(
        t.text == "\\unclosed" for t in flattened(tokens)
    )
    return unclosed and any(token.text in COMPARISONS for token in flattened(tokens))
