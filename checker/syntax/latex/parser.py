"""The grammar of LaTeX formulas. It consumes every token, or refuses.

It is written by hand because the hard cases are not a matter of context-free syntax: where a
denominator or the argument of `\\log` ends depends on what the factors are, and each such choice
must be recorded so that the other reading can be shown. Lark would settle them in silence.
"""

from __future__ import annotations

import functools
from collections.abc import Callable

from checker.errors import InputError
from checker.syntax.grammar import exact_decimal
from checker.syntax.latex import operators, signs, vectors
from checker.syntax.latex.cursor import Choices, Cursor, Unreadable
from checker.syntax.latex.notation import Notation
from checker.syntax.latex.symbol_values import symbol_value
from checker.syntax.latex.tokens import Token, Tokens, outermost
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import (
    BOOL,
    SortError,
    Term,
    absolute,
    apply,
    call,
    conjunction,
    number,
)

_ENCLOSING = {"(": "", "[": "", "\\{": "", "\\lvert": "abs", "\\lfloor": "floor", "\\lceil": "ceil"}
_RATES = ("\\lesssim", "\\gtrsim")


class Parser(Cursor):
    def __init__(
        self, tokens: Tokens, end: int, notation: Notation, choices: Choices, bound: dict[str, Term]
    ) -> None:
        super().__init__(tokens, end)
        self.notation, self.choices = notation, choices
        self.bound = bound  # the indices of the sums around these tokens
        self.ended: set[Term] = set()  # the indices of the sums that have ended among them
        self._in_bars = False

    def read(self, group: Token, tokens: Tokens | None = None) -> Term:
        """The value of a group, or of some of its tokens."""
        inner = group.inner if tokens is None else tokens
        return Parser(inner, max(group.end - 1, 0), self.notation, self.choices, self.bound).whole()

    def whole(self) -> Term:
        try:
            term = self._connected("or", "\\lor", "max")
            if self.take("\\over"):
                term = term / self._sum()
            elif self.take("\\implies"):
                term = apply("implies", term, self._connected("or", "\\lor", "max"))
        except SortError as error:
            remedy = "check the arguments and the brackets here"
            if "expected an integer" in str(error):
                remedy = "declare its variables to be integers (--integer), or use \\lfloor"
            raise Unreadable(str(error), remedy, self.peek(-1).start) from None
        except InputError as error:
            raise Unreadable(error.cause, error.remedy, self.peek(-1).start) from None
        if self.peek().kind != "end":
            raise self.unexpected()
        return term

    def _connected(self, op: str, sign: str, numeric: str) -> Term:
        """`\\wedge` joins statements, and between two numbers is their minimum."""
        parts = []
        while True:
            parts.append(self._connected("and", "\\land", "min") if op == "or" else self._chain())
            if not self.take(sign, op):
                break
        if len(parts) == 1:
            return parts[0]
        if any(part.sort == BOOL for part in parts):
            return apply(op, *parts)
        if any(t.text in ("+", "-") for position, t in outermost(self.tokens) if position):
            raise InputError(f"it is not clear what {sign} joins", f"write \\{numeric}(a, b)")
        return functools.reduce(lambda a, b: apply(numeric, a, b), parts)

    def _chain(self) -> Term:
        if self.take("\\lnot"):
            return apply("not", self._chain())
        left, links = self._sum(), []
        while self.peek().text in (*signs.RELATIONS, *(_RATES * self.notation.words.reads_rates)):
            relation, right = self.next().text, self._sum()
            if relation in _RATES:
                small, large = (left, right) if relation == "\\lesssim" else (right, left)
                links.append(small <= call(BIG_O, large))
            elif relation == "=" and BIG_O in right.free and self.notation.words.claim:
                links.append(left <= right)
            else:
                links.append(apply(signs.RELATIONS[relation], left, right))
            left = right
        return conjunction(links) if links else left

    def _sum(self) -> Term:
        self.ended = set()
        term = self._signed(self.product)
        while self.peek().text in ("+", "-"):
            sign, ended = self.next(), {index.name for index in self.ended}
            other = self._signed(self.product)
            if any(x.name in ended or x.name.rpartition("_")[2] in ended for x in other.free):
                cause = "this term has the index of a sum: it may be inside the sum, or after it"
                raise Unreadable(cause, "put the terms of the sum in brackets", sign.start)
            term = term + other if sign.text == "+" else term - other
        return term

    def _signed(self, operand: Callable[[], Term]) -> Term:
        if self.take("-"):
            return -operand()
        self.take("+")
        return operand()

    def product(self) -> Term:
        term = self.factor()
        while True:
            if self.take("\\cdot", "*"):
                term = term * self._signed(self.factor)
            elif self.take("/"):
                term = term / self.denominator()
            elif self.at_factor():
                self._check_juxtaposition()
                term = term * self.factor()
            else:
                return term

    def _check_juxtaposition(self) -> None:
        last, token = self.peek(-1), self.peek()
        digits = "".join(t.text for t in last.inner) if last.end - last.start == 1 else ""
        whole = [[t.kind for t in self.peek(k).inner] == ["number"] for k in (1, 2)]
        if token.kind == "number" and digits.isdigit() and not token.gap:
            both = f"{{{digits}{token.text}}}", f"{{{digits}}}\\cdot {token.text}"
        elif token.kind == "number" and last.kind == "number":
            both = f"{last.text}{token.text}", f"{last.text}\\cdot {token.text}"
        elif token.kind == "number" and last.kind == "letter" and last.end - last.start == 1:
            if token.gap or self.peek(1).text == "^":
                return
            both = f"{last.text}_{{{token.text}}}", f"{last.text}\\cdot {token.text}"
        elif last.kind == "number" and token.text == "\\frac" and all(whole):
            both = f"{last.text} + \\frac..", f"{last.text}\\cdot\\frac.."
        elif last.kind == "number" and token.text in ("e", "E") and self._at_exponent():
            both = f"{last.text}\\cdot 10^{{..}}", f"{last.text}\\cdot {token.text} .."
        else:
            return
        raise Unreadable(f"this may mean {both[0]} or {both[1]}", "write one of them", token.start)

    def _at_exponent(self) -> bool:
        """Whether this is the e of 1e-3."""
        count = 3 if self.peek(1).text in ("+", "-") else 2
        return self.peek(count - 1).kind == "number" and not any(
            self.peek(k).gap for k in range(count)
        )

    def denominator(self, settled: bool = True) -> Term:
        """Papers mean 1/(2n) by `1/2n`. They differ on `1/2 x`, `1/2(a+b)` and `1/n\\log n`."""
        first = self.peek()
        closed = first.kind not in ("number", "letter")
        term = self._signed(self.factor)
        while self.at_factor():
            token = self.peek()
            usual: bool | None = None
            if token.text in ("\\sum", "\\prod") or (
                first.text == "(" and token.text in operators.NAMED
            ):
                usual = False
            elif (
                token.kind == "letter" and settled and not closed and token.gap <= min(first.gap, 1)
            ):
                usual = True
            if not self.choices.answer("where the denominator ends", usual, token):
                break
            self._check_juxtaposition()
            term = term * self.factor()
        return term

    def at_factor(self) -> bool:
        token = self.peek()
        if token.text == "|":
            return not self._in_bars
        known = token.text in (*_ENCLOSING, "\\|") or token.text in operators.NAMED
        return known or token.kind in ("number", "letter", "word", "group")

    def factor(self) -> Term:
        token = self.peek()
        if token.kind in ("letter", "word"):
            term = operators.named_function(self, token) or symbol_value(self)
        else:
            term = self._atom()
            if self.peek().text == "_" and [t.text for t in self.peek(1).inner] == ["+"]:
                term, self.position = apply("max", term, 0), self.position + 2
            term = self.raised(term, self.script("^"))
        if self.take("\\%"):
            return term / 100
        if self.peek().text == "!" and self.peek(-2).text == "^":
            raise InputError(
                "the factorial may be of the power, or of the exponent", "add brackets"
            )
        return operators.factorial(term) if self.take("!") else term

    def raised(self, base: Term, exponent: Token | None) -> Term:
        return base if exponent is None else base ** self.read(exponent)

    def _atom(self) -> Term:
        token = self.peek()
        if token.kind == "number":
            if token.text[0] == "0" and token.text[1:2].isdigit():
                raise Unreadable(
                    f"{token.text} is not a number",
                    "write 1000 for 1,000, and 0.05 for 0,05",
                    token.start,
                )
            return number(exact_decimal(self.next().text))
        if token.kind == "group":
            return self._braced()
        if token.text in _ENCLOSING:
            inside, op = self.read(self.bracketed()), _ENCLOSING[token.text]
            return apply(op, inside) if op else inside
        if token.text in operators.NAMED and token.kind == "sign":
            return operators.NAMED[token.text](self, self.next())
        if token.text == "\\|":
            return vectors.norm(self)
        if not self.take("|"):
            raise self.unexpected()
        outer, self._in_bars = self._in_bars, True
        inside, self._in_bars = self._sum(), outer
        if not self.take("|"):
            raise self.unexpected()
        if inside.op == "abs":
            raise InputError(
                "this may be a norm", "write \\|u\\| for a vector, and |x| for a number"
            )
        return absolute(inside)

    def _braced(self) -> Term:
        """Braces are not printed: `2{a+b}` shows as 2a+b, whatever the author had in mind."""
        before, group, after = self.peek(-1), self.next(), self.peek()
        if any(token.text == "\\over" for token in group.inner):
            return self.read(group)
        inner = Parser(group.inner, group.end, self.notation, Choices(), self.bound)
        terms = [k for k, token in outermost(group.inner) if token.text in ("+", "-")]
        loose = ("", "+", *signs.RELATIONS)
        if terms and not (before.text in loose and after.text in (*loose, "-")):
            cause = (
                "the braces group a sum, but the page shows no brackets: it may be read either way"
            )
            raise Unreadable(cause, "add brackets, or remove the braces", group.start)
        term = self.read(group)
        if after.text == "^" and (
            inner.peek().text in ("\\log", "\\ln") or inner.factor() is not term
        ):
            cause = "the power may be of all that is in the braces, or of its last factor"
            raise Unreadable(cause, "add brackets", group.start)
        return term
