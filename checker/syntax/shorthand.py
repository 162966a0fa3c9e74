"""Plain text as it is typed or pasted, such as `2nβ`, `log n`, `5%` and `x^{2}`, written in full.

Only text that the grammar refuses comes here. What has two readings is refused with both.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from checker.errors import InputError
from checker.syntax.lexemes import CLOSING, Lexeme, lexemes
from checker.syntax.vocabulary import GREEK_NAMES, Vocabulary

# The functions that may take their argument without brackets, and then all the others.
_BARE = ("log2", "log", "ln", "exp", "sqrt", "cosh", "sinh", "tanh")
FUNCTIONS = (
    *_BARE,
    *("abs", "min", "max", "floor", "ceil", "sum", "prod"),
    *("factorial", "binomial", "kl", "norm", "inner"),
)
_OF_CLAIMS = ("Pr", "P", "E", "O")
FUNCTION_LETTERS = (
    "f",
    "g",
    "phi",
    "psi",
    "Phi",
    "Psi",
    "ell",
    "Gamma",
    "O",
    "o",
    "Omega",
    "Theta",
)
_SYMBOL = re.compile(r"([A-Za-z]\d*|lam|eps|Rhat|Rstar|KL)(_.*)?'*")
_BRACKET_FUNCTIONS = {"⌊": "floor", "⌈": "ceil", "|": "abs", "‖": "norm", "⟨": "inner"}
_RELATIONS = frozenset({"<", ">", "=", "<=", ">=", "==", "!=", "≤", "≥", "≠", "⩽", "⩾"})
_SEPARATORS = frozenset({",", ":", "and", "or", "implies", "if", "else", "∧", "∨", "⇒"})
_SAME = {";": ",", "**": "^", "−": "-", "log_2": "log2"}
RISKS = re.compile(r"[RG](_?hat|_emp)?(_[SDnm])?|L_[SD]")
_OTHER_SUM = re.compile(r"Σ|\bsum_(\{|\(|[i-kt]\b)|\bsum\([^,]*(\bfor\b|,\s*\w+\s*=)")
_LEARNED_RULE = re.compile(r"A_S|A\(S\)|A,S|A|S|[hfw]_S|A_S,S")


class ShorthandPiece(NamedTuple):
    text: str
    start: int  # in the text as it was given


def in_full(text: str, words: Vocabulary) -> list[ShorthandPiece]:
    """The pieces of a formula that the grammar can read."""
    if other_sum := _OTHER_SUM.search(text):
        cause = "this way to write a sum is not understood"
        raise InputError.at(cause, "write sum(term, i, lo, hi)", text, other_sum.start())
    found = lexemes(text)
    if found and found[-1].text in (".", ",", ";"):
        found.pop()
    return _Writer(text, words).level(found, is_list=False)


def factors_of(name: str, known: Collection[str]) -> list[str] | None:
    """`nbeta` as n and beta, if it is nothing but other names run together."""

    @functools.cache
    def parted(rest: str) -> tuple[str, ...] | None:
        for length in range(len(rest), 0, -1):
            first = rest[:length]
            if first in known and first != name:
                others = parted(rest[length:]) if rest[length:] else ()
                if others is not None:
                    return (first, *others)
        return None

    is_word = name.partition("_")[0] in (*GREEK_NAMES, "lam", "eps", "Rhat", *FUNCTIONS)
    found = None if is_word or len(name) > 40 else parted(name)
    return list(found) if found else None


def _spelling(items: Sequence[Lexeme]) -> str:
    return "".join(
        item.text + (_spelling(item.inner) + CLOSING[item.text] if item.kind == "group" else "")
        for item in items
    )


def _compares(items: Sequence[Lexeme]) -> bool:
    """Whether a relation comes before the next comma or connective."""
    signs = (item.text for item in items if item.text in _RELATIONS or item.text in _SEPARATORS)
    return next(signs, "") in _RELATIONS


class _Writer:
    def __init__(self, text: str, words: Vocabulary) -> None:
        self.text, self.words = text, words

    def refusal(self, cause: str, remedy: str, item: Lexeme) -> InputError:
        return InputError.at(cause, remedy, self.text, item.start)

    def level(self, given: Sequence[Lexeme], is_list: bool) -> list[ShorthandPiece]:
        """What lies between one pair of brackets. In a list, each comma parts two arguments."""
        items = [item._replace(text=_SAME.get(item.text, item.text)) for item in given]
        items = self._calls(self._split_names(items if is_list else self._thousands(items)))
        pieces: list[ShorthandPiece] = []
        for position, item in enumerate(items):
            follows_operand = position > 0 and items[position - 1].is_operand
            starts_operand = item.kind in ("number", "name", "group", "call") or item.text == "√"
            if follows_operand and starts_operand:
                self._check_product(items[:position], item, items[position + 1 :])
                pieces.append(
                    ShorthandPiece(self._operator_before(items[:position], item), item.start)
                )
            pieces += self._pieces(item)
        return pieces

    def _pieces(self, item: Lexeme) -> list[ShorthandPiece]:
        if item.kind == "call":
            (group,) = item.inner
            opening = "[" if group.text == "[" and item.text not in FUNCTIONS else "("
            inside = self.level(group.inner, is_list=item.text not in (*_BARE, "abs"))
        elif item.kind == "group":
            opening = _BRACKET_FUNCTIONS.get(item.text, "") + "("
            inside = self.level(item.inner, is_list=item.text == "⟨")
        else:
            return [ShorthandPiece(item.text, item.start)]
        head = item.text + opening if item.kind == "call" else opening
        return [
            ShorthandPiece(head, item.start),
            *inside,
            ShorthandPiece(CLOSING[opening[-1]], item.start),
        ]

    def _thousands(self, items: list[Lexeme]) -> list[Lexeme]:
        """`10,000` is one number, unless a statement stands on each side of its comma."""
        found: list[Lexeme] = []
        for position, item in enumerate(items):
            if len(found) < 2 or found[-1].text != "," or {item.kind, found[-2].kind} != {"number"}:
                found.append(item)
                continue
            first, tight = found[-2], not item.spaced and not found[-1].spaced
            parts_two = _compares(found[-2::-1]) and _compares(items[position:])
            whole = self.text[first.start : item.start] + item.text
            if not tight or (parts_two and not re.match(r"0\d", item.text)):
                found.append(item)
            elif re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", whole):
                found[-2:] = [first._replace(text=first.text + item.text)]
            else:
                remedy = "write a decimal with a point, and a large number without commas"
                raise self.refusal(f"{whole[:40]} has a comma in it", remedy, found[-1])
        return found

    def _split_names(self, items: list[Lexeme]) -> list[Lexeme]:
        """The `ab` of `2ab` is a times b, if the formula has both."""
        found = []
        for position, item in enumerate(items):
            parts = None
            in_product = _begins_operand(items[position + 1 :][:1]) or (
                position > 0 and items[position - 1].is_operand
            )
            if item.kind == "name" and in_product and item.text not in self.words.names:
                parts = factors_of(item.text, {*self.words.mentioned, "pi", *_BARE})
            found.append(item._replace(text=parts[0]) if parts else item)
            found += [item._replace(text=part, spaced=False) for part in (parts or [])[1:]]
        return found

    def _calls(self, items: list[Lexeme]) -> list[Lexeme]:
        """Each function joined to its arguments, `5%` and `n!` included, as one item."""
        found: list[Lexeme] = []
        for position, item in enumerate(items):
            last = found[-1] if found else Lexeme("sign", "", 0)
            following = items[position + 1 :]
            is_bracket = item.kind == "group" and item.text in "([{"
            if last.kind == "name" and is_bracket and self._is_risk_of_the_rule(last, item):
                continue
            if last.kind == "name" and is_bracket and not self._multiplies(last, item):
                found[-1] = last._replace(kind="call", inner=(item,))
            elif last.kind == "name" and self._takes_bare_argument(last) and item.is_operand:
                self._check_bare_argument(last, item, following)
                found[-1] = _call(last.text, last, item)
            elif item.text == "%" and last.kind == "number" and not _begins_operand(following):
                hundredth = (last, item._replace(text="/"), last._replace(text="100"))
                found[-1] = last._replace(kind="group", text="(", inner=hundredth)
            elif item.text == "!" and last.is_operand and _takes_factorial(found, following):
                found[-1] = _call("factorial", last, last)
            elif last.kind == "name" and last.text in FUNCTIONS and item.text == "^":
                remedy = f"write {last.text}(x)^2 for a power of its value"
                raise self.refusal(f"{last.text} has a power before its argument", remedy, item)
            else:
                found.append(item)
        return found

    def _takes_bare_argument(self, name: Lexeme) -> bool:
        return name.text in _BARE or (self.words.claim and name.text in _OF_CLAIMS)

    def _is_risk_of_the_rule(self, name: Lexeme, bracket: Lexeme) -> bool:
        """`R(A_S)` is R."""
        is_risk = self.words.claim and RISKS.fullmatch(name.text)
        return bool(is_risk and _LEARNED_RULE.fullmatch(_spelling(bracket.inner)))

    def _multiplies(self, name: Lexeme, bracket: Lexeme) -> bool:
        """`n(n + 1)` is a product if n is a number elsewhere. `f(x + 1)` and `β(n)` may not be."""
        signs = {item.text for item in bracket.inner[1:]}
        is_function = (
            name.text in (*FUNCTIONS, *FUNCTION_LETTERS, *self.words.functions)
            or (self.words.claim and name.text in _OF_CLAIMS)
            or (self.words.has_rates and name.text == "O")
            or name.text not in self.words.mentioned
        )
        return not is_function and "," not in signs and bool(signs & {"+", "-", "−"})

    def _check_bare_argument(self, name: Lexeme, argument: Lexeme, after: list[Lexeme]) -> None:
        goes_on = bool(after) and (after[0].text in ("/", "^", "!") or after[0].kind == "raised")
        next_factor = _begins_operand(after) and after[0].text not in FUNCTIONS
        if goes_on or next_factor or argument.text in FUNCTIONS or argument.kind == "raised":
            cause = f"it is not clear where the argument of {name.text} ends"
            raise self.refusal(cause, f"put it in brackets: {name.text}(...)", argument)

    def _check_product(self, before: list[Lexeme], item: Lexeme, after: list[Lexeme]) -> None:
        last = before[-1]
        if last.text in ("%", "!"):
            return  # the grammar refuses the sign
        left, right = (
            _spelling([x, *x.inner] if x.kind == "call" else [x])[:40] for x in (last, item)
        )
        if item.kind == "number" or (last.kind == "number" and re.fullmatch(r"x\d+", item.text)):
            cause = f"{right} follows {left} with no sign between them"
            raise self.refusal(cause, "put *, ^ or a comma between, whichever is meant", item)
        for word in (last, item):
            is_symbol = _SYMBOL.fullmatch(word.text) or word.text.partition("_")[0] in GREEK_NAMES
            if word.kind == "name" and not is_symbol:
                cause = f"{word.text[:40]} may be a word, one name, or a product of letters"
                remedy = "write * between all the factors of a product, and state words as formulas"
                raise self.refusal(cause, remedy, word)
        if last.text == "Delta" and not item.spaced:
            remedy = f"write Delta_{right} for one name, or Delta*{right} for a product"
            raise self.refusal(f"Δ{right} may be one name or a product", remedy, item)
        if item.spaced and _compares(before[::-1]) and _compares(after):
            cause = "this may be a product, or the start of another formula"
            raise self.refusal(cause, "put * or a comma here", item)
        signs = [x.text for x in before[:-1] if x.text != "-" or x is not before[-2]]
        in_exponent = signs[-1:] == ["^"] and not item.spaced and last.kind != "group"
        if in_exponent and (item.kind != "group" or last.kind != "number"):
            cause = f"the exponent may be {left}, or {left}*{right}"
            raise self.refusal(cause, "put the exponent in brackets", item)
        if signs[-1:] == ["√"] and last.kind != "group" and not item.spaced:
            cause = f"the root may be of {left}, or of {left}*{right}"
            raise self.refusal(cause, "put what is under the root in brackets", item)

    def _operator_before(self, before: list[Lexeme], item: Lexeme) -> str:
        """`a/2n` is a/2/n, as in print. People differ on `1/2x`, `a/2 n` and `a/2(b + c)`."""
        start = len(before)
        while start and (before[start - 1].is_operand or before[start - 1].text in ("^", "√")):
            start -= 1
        if start > 1 and before[start - 1].text == "-" and before[start - 2].text in ("/", "^"):
            return self._operator_before([*before[: start - 1], *before[start:]], item)
        if start < 2 or before[start - 1].text != "/":
            return "*"
        below = [*before[start:], item]
        simple = all(x.kind not in ("group", "call") and x.text != "√" for x in below)
        is_exponent = start > 2 and before[start - 3].text == "^"
        coefficient = before[start - 2].kind == "number" and not is_exponent
        if simple and not coefficient and not any(x.spaced for x in below[1:]):
            return "/"
        cause = "this factor may be in the denominator, or after the fraction"
        raise self.refusal(cause, "write a/(b*c) or (a/b)*c, whichever is meant", item)


def _call(function: str, place: Lexeme, argument: Lexeme) -> Lexeme:
    group = Lexeme("group", "(", argument.start, inner=(argument,))
    return Lexeme("call", function, place.start, place.spaced, (group,))


def _begins_operand(items: Sequence[Lexeme]) -> bool:
    return bool(items) and (items[0].kind in ("number", "name", "group") or items[0].text == "√")


def _takes_factorial(before: list[Lexeme], after: list[Lexeme]) -> bool:
    """Not in `n!!`, `x^n!` or `n²!`, on which people differ."""
    raised = before[-1].kind == "raised" or (len(before) > 1 and before[-2].text in ("^", "√"))
    return not raised and before[-1].text != "!" and not (after and after[0].text == "!")
