"""The tokens of a formula in a document, with TeX's older and looser ways put in the usual form."""

from __future__ import annotations

import itertools
import re

from checker.syntax.latex import signs
from checker.syntax.latex.scanner import tokenise
from checker.syntax.latex.tokens import Token, Tokens, nesting, outermost

# This sign stands where a part of a formula may be missing. No parser reads it.
DOUBTFUL = "\\incomplete"
COMPARISONS = {*signs.RELATIONS, ":=", "=:", "\\lesssim", "\\gtrsim", "\\approx", "\\asymp"}
RELATIONS = COMPARISONS | {"\\in", "\\sim", "\\to", "\\ll", "\\gg", "\\propto", "\\notin"}
RELATIONS |= {"\\subset", "\\subseteq", "\\preceq", "\\succeq", "\\prec", "\\succ", "\\gets"}
RELATIONS |= {"\\leftarrow", "\\supset", "\\supseteq", "\\nleq", "\\ngeq", "\\approxeq"}
JOINS = RELATIONS | {"+", "-", "\\cdot", "*", "/", "\\pm"}
LAYOUT = {"&", "\\quad", "\\\\"}

_INFIX = {"\\over": "\\frac", "\\choose": "\\binom"}
_CASES = re.compile(r"\\begin\{[dr]?cases\*?\}")
_OPENING = re.compile(r"\\begin\s*\{[^{}]*\}")
_COLUMNS = re.compile(r"\s*(\[\w\])?\s*\{(?:[^{}]|\{[^{}]*\})*\}")
_MATH_IN_TEXT = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)", re.DOTALL)


def tokens_of(text: str, start: int, end: int) -> list[Token]:
    tokens = _with_math_from_text(text, _rewritten(text, tokenise(text, start, end)))
    return _with_full_stops(text, tokens)


def doubtful(beside: Token) -> Token:
    return Token("sign", DOUBTFUL, beside.start, beside.end)


def _rewritten(text: str, tokens: Tokens) -> list[Token]:
    found = [
        token._replace(inner=tuple(_rewritten(text, token.inner))) if token.inner else token
        for token in tokens
    ]
    return _with_prefix_fractions(_with_angles(_with_cases(text, _with_plain_bars(found))))


def _with_plain_bars(tokens: list[Token]) -> list[Token]:
    """If `\\bigr|` opens or `\\bigl|` closes, the sizes of the bars say nothing of their sides."""
    sides = {"\\lvert": 1, "\\rvert": -1}
    depths = [0, *itertools.accumulate(sides.get(token.text, 0) for token in tokens)]
    bars = sum(token.text in ("|", *sides) for token in tokens)
    if (min(depths) == 0 and depths[-1] == 0) or bars % 2:
        return tokens
    return [token._replace(text="|") if token.text in sides else token for token in tokens]


def _with_cases(text: str, tokens: Tokens) -> list[Token]:
    """`cases`, and an array after a lone brace, become one sign that holds the rows."""
    found: list[Token] = []
    for position, token in enumerate(tokens):
        braced = token.text == "\\begin{array}" and bool(found) and found[-1].text == "\\{"
        braced = braced and [t.text for t in tokens[position + 1 : position + 2]] != ["\\}"]
        opening = _OPENING.match(text, token.start) if braced or _CASES.match(token.text) else None
        if opening:
            columns = _COLUMNS.match(text, opening.end()) if braced else None
            rows = tokens_of(text, (columns or opening).end(), token.end)
            start = found.pop().start if braced else token.start
            token = token._replace(text="\\cases", start=start, inner=tuple(rows))
        found.append(token)
    return found


def _with_prefix_fractions(tokens: list[Token]) -> list[Token]:
    """`a \\over b` and `n \\choose k` reach to the ends of their group, or of their brackets."""
    at = next((k for k, token in enumerate(tokens) if token.text in _INFIX), None)
    if at is None:
        return tokens
    first, last = at - _reach(tokens[:at][::-1], -1), at + 1 + _reach(tokens[at + 1 :], 1)
    parts = tokens[first:at], tokens[at + 1 : last]
    beyond = {*RELATIONS, *_INFIX, "&", "\\\\"}
    if not all(parts) or any(t.text in beyond for part in parts for _, t in outermost(part)):
        return tokens
    groups = [Token("group", "{", part[0].start, part[-1].end, inner=tuple(part)) for part in parts]
    sign = tokens[at]._replace(text=_INFIX[tokens[at].text], start=tokens[first].start)
    return [*tokens[:first], sign, *groups, *_with_prefix_fractions(tokens[last:])]


def _reach(tokens: Tokens, direction: int) -> int:
    """How many tokens come before a bracket that was opened on the other side."""
    depth = 0
    for count, token in enumerate(tokens):
        depth += direction * nesting(token)
        if depth < 0:
            return count
    return len(tokens)


def _with_angles(tokens: list[Token]) -> list[Token]:
    """`<u, v>` is an inner product where `<` has no left side, or `>` has no right side."""
    for first, token in enumerate(tokens):
        if token.text != "<":
            continue
        ahead = tokens[first + 1 : first + 80]
        stops = [(k, t.text) for k, t in outermost(ahead) if t.text in (*RELATIONS, ",", "\\\\")]
        if [text for _, text in stops[:2]] != [",", ">"]:
            continue
        last = first + 1 + stops[1][0]
        before = next((t for t in reversed(tokens[:first]) if t.text not in LAYOUT), None)
        after = next((t for t in tokens[last + 1 :] if t.text not in LAYOUT), None)
        opens = before is None or before.text in JOINS or nesting(before) > 0
        closes = after is None or after.text in (JOINS - {"-"}) | {".", ","} or nesting(after) < 0
        if opens or closes:
            tokens[first] = token._replace(text="\\langle")
            tokens[last] = tokens[last]._replace(text="\\rangle")
    return tokens


def _with_math_from_text(text: str, tokens: Tokens) -> list[Token]:
    """`\\text{for all $x > 0$}` is the same as `\\text{for all } x > 0`."""
    found: list[Token] = []
    outer = {position for position, _ in outermost(tokens)}
    for position, token in enumerate(tokens):
        start = text.find(token.text, token.start, token.end) if token.kind == "prose" else -1
        if start < 0 or position not in outer or not _MATH_IN_TEXT.search(token.text):
            found.append(token)
            continue
        end = start + len(token.text)
        for match in _MATH_IN_TEXT.finditer(text, start, end):
            found += _words(text, start, match.start())
            found += _rewritten(text, tokenise(text, *match.span(match.lastindex or 0)))
            start = match.end()
        found += _words(text, start, end)
    return found


def _words(text: str, start: int, end: int) -> list[Token]:
    words = text[start:end].strip()
    if any(character.isalnum() for character in words):
        return [Token("prose", words, start, end, gap=2)]
    return [Token("sign", words[-1], start, end)] if words[-1:] in (",", ".", ";") else []


def _with_full_stops(text: str, tokens: list[Token]) -> list[Token]:
    """After a fraction some authors raise the full stop, and write it as `\\cdot`."""
    following = None
    for position in reversed(range(len(tokens))):
        token = tokens[position]
        is_dot = token.text == "\\cdot" and not text.startswith(("\\times", "×"), token.start)
        if is_dot and position and following is None and tokens[position - 1].text not in JOINS:
            tokens[position] = token._replace(text=".")
        elif token.kind == "prose" and token.text in (".", ",", ";"):
            tokens[position] = token._replace(kind="sign")
        if token.text not in LAYOUT:
            following = token
    return tokens
