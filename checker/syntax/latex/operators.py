"""Fractions, roots, logarithms, sums and the like: what each takes from the tokens after it."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.syntax import sequences
from checker.syntax.latex.sums import sum_or_product
from checker.syntax.latex.symbols import letters_in
from checker.syntax.latex.tokens import Token, Tokens, spell, split
from checker.syntax.latex.vectors import inner_product
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import (
    ONE,
    Function,
    Term,
    apply,
    call,
    integer_literal,
    log,
    number,
    sqrt,
)

if TYPE_CHECKING:
    from checker.syntax.latex.parser import Parser

_LARGEST_FACTORIAL = 100  # that is written out as a number
_HYPERBOLIC = ("\\cosh", "\\sinh", "\\tanh")


def _delimited(parser: Parser) -> Token | None:
    """The argument, if brackets or braces mark it out."""
    if parser.peek().text in ("(", "[", "\\{"):
        return parser.bracketed()
    return parser.next() if parser.peek().kind == "group" else None


def _arguments(parser: Parser) -> list[Term]:
    group = _delimited(parser)
    if group is None:
        raise InputError("the arguments are not in brackets", "put them in (...)")
    inner = group.inner
    if inner and inner[0].text in ("(", "\\{") and len(split(inner, ",")) == 1:
        listed = split(inner[1:-1], ",")  # as in \max{(a, b)}
        inner = inner[1:-1] if len(listed) > 1 and inner[-1].text in (")", "\\}") else inner
    return [parser.read(group, part) for part in split(inner, ",")]


def _fraction(parser: Parser, _head: Token) -> Term:
    above, below = parser.next(), parser.next()
    if re.match(r"d\b", spell(above.inner)) and re.match(r"d [A-Za-z]", spell(below.inner)):
        raise InputError("this may be a derivative, or a fraction in d", "cancel or rename d")
    return parser.read(above) / parser.read(below)


def _root(parser: Parser, head: Token) -> Term:
    radicand = parser.read(parser.next())
    degree = parser.read(head) if head.inner else number(2)
    return sqrt(radicand) if degree is number(2) else radicand ** (1 / degree)


def _typed_root(parser: Parser, _head: Token) -> Term:
    group = _delimited(parser)
    return sqrt(parser.read(group) if group else _bare_argument(parser))


def _binomial(parser: Parser, _head: Token) -> Term:
    size, chosen = parser.read(parser.next()), parser.read(parser.next())
    count = integer_literal(chosen)
    if count is None or not 0 <= count <= _LARGEST_FACTORIAL:
        return apply("binomial", size, chosen)
    ways = factorial(chosen)
    factors = [size - k if k else size for k in range(count)]
    return functools.reduce(lambda a, b: a * b, factors) / ways if factors else ONE


def factorial(term: Term) -> Term:
    count = integer_literal(term)
    if count is None or not 0 <= count <= _LARGEST_FACTORIAL:
        return apply("factorial", term)
    return number(math.factorial(count))


def _elementary(parser: Parser, head: Token) -> Term:
    """`\\exp`, `\\ln`, `\\log` and `\\cosh`, with any base and any power."""
    base = parser.script("_")
    power = parser.script("^")
    base = base or parser.script("_")
    if power and re.match(r"[-(*]|\\star", spell(power.inner)):
        raise InputError("this may be a power, an inverse or an iterate", "use brackets")
    if base and head.text != "\\log":
        raise InputError(f"{head.text} takes no subscript", "write \\log_b")
    bracketed = parser.peek().kind != "group"
    if group := _delimited(parser):
        argument = parser.read(group)
        if parser.peek().text == "^":
            # Brackets around one symbol can only be the function's own.
            own = head.text == "\\exp" or (bracketed and len(group.inner) == 1)
            if parser.choices.answer("what the power is of", False if own else None, parser.peek()):
                argument = parser.raised(argument, parser.script("^"))
        if not bracketed and len(group.inner) == 1:
            argument = _over_slash(parser, argument, group.inner)
    else:
        argument = _bare_argument(parser)
    if head.text in ("\\exp", *_HYPERBOLIC):
        return parser.raised(apply(head.text[1:], argument), power)
    radix = spell(base.inner) if base else "e"
    if radix == "2" or (head.text == "\\log" and not base and parser.choices.binary_log):
        return parser.raised(apply("log2", argument), power)
    value = log(argument) / log(parser.read(base)) if base and radix != "e" else log(argument)
    return parser.raised(value, power)


def _bare_argument(parser: Parser) -> Term:
    """`\\log 2n` is log(2n), and `\\log n \\log m` a product. `\\log n\\beta` may be either."""
    start, first = parser.position, parser.peek()
    argument = parser.factor()
    while parser.at_factor():
        token, usual = parser.peek(), None
        if token.text in (
            "\\log",
            "\\ln",
            "\\exp",
            "\\sum",
            "\\prod",
            "\\min",
            "\\max",
            *_HYPERBOLIC,
        ):
            break
        if first.kind == "number":
            usual = True if token.kind == "letter" and token.gap < 2 else None
        elif token.text in ("\\sqrt", "\\frac"):
            usual = False
        if not parser.choices.answer("where the argument ends", usual, token):
            break
        argument = argument * parser.factor()
    return _over_slash(parser, argument, parser.tokens[start : parser.position])


def _over_slash(parser: Parser, argument: Term, written: Tokens) -> Term:
    """`\\ln 1/\\delta` and `\\ln 2/\\delta` take the whole fraction; `\\log n/n` does not."""
    if parser.peek().text != "/":
        return argument
    below = [parser.peek(1)]
    if below[0].kind == "number" or below[0].text == "\\sqrt":
        below.append(parser.peek(2))
    usual = None
    if argument is ONE or below[0].text == "delta":
        usual = True
    elif letters_in(below) & letters_in(written):
        usual = False
    if not parser.choices.answer("where the argument ends", usual, parser.peek()):
        return argument
    parser.next()
    argument = argument / parser.denominator(settled=below[0].kind == "number")
    if parser.peek().text == "/" and parser.choices.answer("what is divided", None, parser.peek()):
        parser.next()
        return argument / parser.denominator()
    return argument


def _extremum(parser: Parser, head: Token) -> Term:
    if parser.peek().text == "_":
        raise InputError(f"{head.text} over a set is not a formula in numbers", "bound each value")
    first, *others = _arguments(parser)
    if not others:
        raise InputError(f"{head.text} needs two or more arguments", "list them with commas")
    return functools.reduce(lambda a, b: apply(head.text[1:], a, b), others, first)


def _unary(parser: Parser, head: Token) -> Term:
    parser.take("*")
    return apply(head.text[1:], *_arguments(parser))


def named_function(parser: Parser, head: Token) -> Term | None:
    """`\\mathrm{kl}(p \\| q)` or `\\operatorname{cosh}(x)`. With no bracket these are names."""
    if head.kind != "word" or parser.peek(1).text != "(":
        return None
    if f"\\{head.text}" in _HYPERBOLIC:
        return _elementary(parser, parser.next()._replace(text=f"\\{head.text}"))
    if head.text != "kl":
        return None
    parser.next()
    group = parser.bracketed()
    parts = max((split(group.inner, sign) for sign in (",", "\\|")), key=len)
    value = apply("kl", *(parser.read(group, part) for part in parts))
    return parser.raised(value, parser.script("^"))


def _average(parser: Parser, head: Token) -> Term:
    if not parser.notation.words.claim:
        parser.position -= 1
        raise parser.unexpected()
    over = parser.script("_")
    function = PROBABILITY if head.text == "\\Pr" else MEAN
    return applied(parser, function, spell(over.inner) if over else "", parser.script("^"))


def applied(parser: Parser, function: Function, subscript: str, power: Token | None) -> Term:
    """Pr, E, O or a declared function, at the arguments that follow."""
    averages = function in (PROBABILITY, MEAN)
    if power is not None:
        raise InputError(f"{function.name} has a superscript", "put a power after brackets")
    if averages and subscript and not re.search(r"\b[SD]\b(?<!sim .)|\^|\\dots|^[sP]\b", subscript):
        cause = f"this {function.name} does not seem to be over the sample"
        raise InputError(cause, f"write {function.name}_S, or no subscript")
    if function == MEAN and parser.peek().text not in ("(", "[", "\\{", "{"):
        return call(MEAN, parser.factor())
    arguments = _arguments(parser)
    raised = function == MEAN and parser.peek().text == "^"
    if raised and parser.choices.answer("what the power is of", None, parser.peek()):
        return call(MEAN, parser.raised(arguments[0], parser.script("^")))
    value = sequences.entry(function, arguments, parser.notation.words)
    return parser.raised(value, parser.script("^"))


NAMED: dict[str, Callable[[Parser, Token], Term]] = {
    "\\frac": _fraction,
    "\\sqrt": _root,
    "\\root": _typed_root,
    "\\binom": _binomial,
    "\\langle": inner_product,
    **dict.fromkeys(("\\sum", "\\prod"), sum_or_product),
    **dict.fromkeys(("\\log", "\\ln", "\\exp", *_HYPERBOLIC), _elementary),
    **dict.fromkeys(("\\min", "\\max"), _extremum),
    **dict.fromkeys(("\\abs", "\\floor", "\\ceil"), _unary),
    **dict.fromkeys(("\\Pr", "\\E"), _average),
}
