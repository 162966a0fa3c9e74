"""A place in a list of tokens, and the choices made where a formula can be read in two ways."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from checker.syntax.latex import signs
from checker.syntax.latex.tokens import Token, Tokens, closing


class Unreadable(Exception):
    """Like `InputError`, but at an offset in the text."""

    def __init__(self, cause: str, remedy: str, offset: int) -> None:
        super().__init__(cause, remedy, offset)
        self.cause, self.remedy, self.offset = cause, remedy, offset

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}"


class Fork(NamedTuple):
    question: str
    usual: bool | None  # the answer that papers mean, if they agree on one
    offset: int


@dataclass
class Choices:
    """Each fork gets its usual answer, but for those whose numbers are in `reversed`."""

    reversed: frozenset[int] = frozenset()
    binary_log: bool = False  # whether \log without a base is to base 2
    forks: list[Fork] = field(default_factory=list)

    def answer(self, question: str, usual: bool | None, token: Token) -> bool:
        self.forks.append(Fork(question, usual, token.start))
        return bool(usual) != (len(self.forks) - 1 in self.reversed)


_ADVICE = {
    "\\dots": ("the terms left out by the dots are not known", "write a \\sum with its limits"),
    "\\pm": ("± stands for two formulas", "state each of them"),
    "\\infty": (
        "∞ is not a number",
        "leave out an infinite bound; for a series, bound its partial sums",
    ),
    "\\approx": ("≈ makes no exact claim", "state an inequality"),
    "\\lesssim": ("≲ hides a constant", "state it, or give this to prove or claim"),
    "\\unclosed": ("a brace is never closed", "add the }"),
    "\\Pr": (
        "a probability is not a formula in numbers",
        "only a claim about the gap may hold one",
    ),
    "\\E": (
        "an expectation is not a formula in numbers",
        "only a claim about the gap may hold one",
    ),
    "\\sup": ("a supremum is not a formula in numbers", "state a bound on it for each value"),
    "\\top": ("a transpose is not a formula in numbers", "write \\langle u, v\\rangle"),
    ",": ("a list or a set is not a number", "write a decimal with a point, and 1000 as it is"),
    "\\to": (
        "a map or a limit is not a formula in numbers",
        "state an inequality that holds before the limit",
    ),
}


class Cursor:
    def __init__(self, tokens: Tokens, end: int) -> None:
        self.tokens, self.position, self._end = tokens, 0, Token("end", "", end, end)

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if 0 <= position < len(self.tokens) else self._end

    def next(self) -> Token:
        self.position += 1
        return self.peek(-1)

    def take(self, *texts: str) -> bool:
        found = self.peek().text in texts
        self.position += found
        return found

    def script(self, sign: str) -> Token | None:
        return self.next() if self.take(sign) else None

    def bracketed(self) -> Token:
        """Pass over the bracket that opens here, and give what it holds as a group."""
        opening, last = self.peek(), closing(self.tokens, self.position)
        wanted = signs.BRACKETS[opening.text]
        if last is None:
            raise Unreadable(f"{opening.text} is never closed", f"add the {wanted}", opening.start)
        if self.tokens[last].text != wanted:
            cause = f"{opening.text} is closed by {self.tokens[last].text}"
            raise Unreadable(cause, f"close it with {wanted}", self.tokens[last].start)
        inner, self.position = tuple(self.tokens[self.position + 1 : last]), last + 1
        return Token("group", "{", opening.start, self.tokens[last].end, inner=inner)

    def unexpected(self) -> Unreadable:
        token = self.peek()
        shown = token.text[:40]
        if token.kind == "end":
            advice = "the formula ends too soon", "go on with a number, a symbol or a bracket"
        elif token.kind == "prose":
            advice = (
                f"the words {shown!r} are not part of a formula",
                "state what they say as an assumption",
            )
        elif token.kind == "letters" and self.peek(1).text == "(":
            advice = (
                f"{shown} is not a function that is known",
                "write a known one with its backslash",
            )
        elif token.kind == "letters":
            name = f"\\{shown}" if shown in signs.GREEK else f"\\mathrm{{{shown}}}"
            remedy = f"for a name write {name}, or else space the factors"
            advice = f"{shown} may be one name or the product {'*'.join(shown)}", remedy
        elif shown[1:2].isalpha() and shown not in (*signs.RELATIONS, *signs.SPELLING.values()):
            advice = f"{shown} is not a command that is understood", "write out what it stands for"
        else:
            advice = f"{shown} is out of place", "check the operators and the brackets here"
        return Unreadable(*_ADVICE.get(token.text, advice), token.start)
