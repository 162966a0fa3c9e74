"""Arithmetic, plain symbols and relations."""

from __future__ import annotations

import functools
import operator

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.table import Kind, Role
from checker.papers.formulas.trees import Node, letters, name_of, unbracketed
from checker.papers.meaning import averages, definitions, samples
from checker.papers.meaning.elaborator import Elaborator, NoReading, literal, size_of_class
from checker.papers.meaning.setting import SAMPLE
from checker.syntax.latex import signs
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import (
    BOOL,
    ONE,
    PI,
    TRUE,
    Sort,
    Term,
    absolute,
    apply,
    call,
    conjunction,
    disjunction,
    exp,
    for_all,
    log,
    negation,
    number,
    variable,
)

_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_NO_NUMBERS = (Kind.VECTOR, Kind.SAMPLE, Kind.CLASS, Kind.RULE, Kind.FUNCTION, Kind.SIGNS)


def read_number(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if not want.is_number:
        return None
    match node.kind:
        case "number":
            return number(literal(node.text))
        case "add" | "sub" | "neg":
            return apply(node.kind, *(reader.term(arg, want) for arg in node.args))
        case "times" | "dot":
            return functools.reduce(_product, (reader.term(arg, want) for arg in node.args))
        case "div":
            return reader.number(node.args[0]) / reader.number(node.args[1])
        case "pow":
            return _power(reader, *node.args)
        case "call":
            return _call(reader, node)
        case "abs":
            return _absolute(reader, node.args[0])
        case "symbol":
            return _symbol(reader, node, want)
        case "apply" if len(node.args) == 2 and reader.context.kind(node.head.text) == Kind.SIGNS:
            return reader.number(node.head) * reader.number(node.args[1])
        case "apply" if node.arguments:
            return _applied(reader, node)
    return None


def _product(a: Term, b: Term) -> Term:
    """`\\frac1n x` is x/n, so that a mean has one form however it is written."""
    return b / a.args[1] if a.op == "div" and a.args[0] is ONE else a * b


def _is_factor(reader: Elaborator, node: Node) -> bool:
    """Whether `n(a + b)` is a product."""
    if len(node.arguments) != 1 or definitions.is_defined(reader, node):
        return False
    head, context = node.head, reader.context
    plain = head._replace(sup=None)
    if name_of(plain) in reader.local or definitions.is_defined(reader, plain):
        return reader.local.get(name_of(plain), ONE) is not None or head.sub is None
    kind = context.kind(name_of(plain))
    if kind is not None or name_of(plain) == reader.size.name:
        return kind in (Kind.NUMBER, Kind.INTEGER, None)
    compound = node.arguments[0].kind in ("add", "sub", "div", "times")
    return compound and head.letter not in SPELLINGS["function"] and "." not in head.text


def _is_solved_for(reader: Elaborator, node: Node) -> bool:
    """Whether it is the `t(h)` that an equation in t gives, with what t depends on."""
    named = node.head.is_letter and node.head.text in SPELLINGS["deviation"]
    equations = (fact.term for fact in reader.context.hypotheses if fact.term.op == "eq")
    is_tied = named and any(x.name == node.head.text for p in equations for x in p.free)
    return is_tied and all(arg.is_letter for arg in node.arguments)


def _applied(reader: Elaborator, node: Node) -> Term | None:
    head, arguments = node.head, node.arguments
    if head.text in SPELLINGS["order"] and head.is_letter and len(arguments) == 1:
        return call(BIG_O, reader.number(arguments[0]))
    if _is_solved_for(reader, node):
        return variable(head.text)
    if not _is_factor(reader, node):
        if head.sup is None or head.sup.text != "2" or head.letter in SPELLINGS["function"]:
            return None  # for a map, it may be a composition or a layer
        value = node._replace(args=(head._replace(sup=None), *arguments))
        return _power(reader, value, head.sup)  # sigma^2(x)
    left, right = reader.number(head), reader.number(arguments[0])
    if arguments[0].is_letter:  # beta(n) is one number, which depends on n
        return left if right.op == "var" and right.name == reader.size.name else None
    if reader.context.kind(name_of(head._replace(sup=None))) is None and left.op == "var":
        reader.doubt(f"{name_of(head)} may be a function", grave=False)
    return left * right


def _power(reader: Elaborator, base: Node, exponent: Node) -> Term:
    if base.kind == "apply" and _is_factor(reader, base) and not base.arguments[0].is_letter:
        return reader.number(base.head) * _power(reader, base.arguments[0], exponent)
    if base.is_letter and base.text == "e" and reader.context.kind("e") is None:
        return exp(reader.number(exponent))
    if exponent.text == "T" and reader.context.kind("T") is None:
        raise NoReading("a transpose is no number")
    if exponent == Node("neg", (Node("number", text="1"),)):
        return 1 / reader.number(base)
    return reader.number(base) ** reader.number(exponent)


def _call(reader: Elaborator, node: Node) -> Term:
    arguments = [reader.number(arg) for arg in node.args]
    if node.sub is not None:
        base = reader.number(node.sub)
        if node.text != "log":
            raise NoReading(f"{node.text} has no subscript")
        return apply("log2", *arguments) if base is number(2) else log(*arguments) / log(base)
    if node.text == "log" and reader.context.value(Role.LOGARITHM):
        raise NoReading("the text gives the logarithm a base")
    if node.text in ("min", "max") and len(arguments) > 1:
        return functools.reduce(lambda a, b: apply(node.text, a, b), arguments)
    return apply(node.text, *arguments)


def _absolute(reader: Elaborator, inside: Node) -> Term:
    if samples.is_sample(reader, inside):
        return reader.size
    is_class = reader.context.kind(inside.text) == Kind.CLASS or inside.text.endswith(".cal")
    if inside.is_letter and is_class:
        rules = reader.context.value(Role.CLASS)
        own = reader.class_size if rules and rules.name == inside.text else None
        size = own or size_of_class(inside.text)
        reader.known.append(size >= 1)
        return size
    return absolute(reader.number(inside))


def _is_label(script: Node) -> bool:
    """Whether a superscript is part of a name, as in `x^*` and `x^{(t)}`."""
    in_brackets = script.kind == "bracket" and script.args[0].kind in ("symbol", "number")
    is_word = script.is_letter and len(script.letter) > 1 and script.letter not in signs.GREEK
    return script.kind == "sign" or in_brackets or is_word


def _symbol(reader: Elaborator, node: Node, want: Sort) -> Term:
    if node.sup is not None and not _is_label(node.sup):
        return _power(reader, node._replace(sup=None), node.sup)
    name, context = name_of(node), reader.context
    if name in reader.local:
        return reader.variable(node, want)
    kind = context.kind(name) or (context.kind(node.text) if node.is_letter else None)
    is_vector = context.kind(node.text) == Kind.VECTOR or node.text.endswith((".bf", ".vec"))
    is_set = node.text.endswith((".bb", ".cal")) and node.is_letter
    if kind not in (Kind.NUMBER, Kind.INTEGER) and (kind in _NO_NUMBERS or is_vector or is_set):
        raise NoReading(f"{name} does not seem to be a number")
    if kind is None and node.is_letter and node.text in ("e", "pi"):
        return exp(1) if node.text == "e" else PI
    scripts = [script for script in (node.sub, node.sup) if script is not None]
    if any(reader.attempt(script, SAMPLE) for script in scripts) or (
        node.sub and context.lookup(Role.SAMPLE) and samples.is_point(reader, node)
    ):
        return reader.opaque_number(node)
    if any(text in reader.local for script in scripts for text in letters(script)):
        return reader.opaque_number(node)
    if name == reader.size.name and (context.lookup(Role.SIZE) or context.lookup(Role.STABILITY)):
        return reader.size
    return reader.variable(node, want)


def read_statement(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if want != BOOL:
        return None
    if node.kind in ("and", "or", "list"):
        parts = [reader.statement(arg) for arg in node.args]
        return disjunction(parts) if node.kind == "or" else conjunction(parts)
    if node.kind in ("exists", "forall") and node.args:
        x, guard = averages.ranged_variable(reader, node.sub)
        with reader.binding({x.name: x}):
            body = reader.statement(node.args[0])
        return for_all(x, body, guard) if node.kind == "forall" else _some(x, body, guard)
    if node.kind != "relation":
        return None
    left, right = node.args
    if node.text == "\\in":
        return _membership(reader, left, right)
    op = signs.RELATIONS.get("=" if node.text in (":=", "=:") else node.text)
    if op is None:
        return None
    largest = unbracketed(left)
    if (
        largest.kind == "big"
        and largest.text in ("sup", "max")
        and op in _OPPOSITE
        and reader.class_size
        and (found := _largest_of_class(reader, largest, op, right))
    ):
        return found
    return apply(op, reader.number(left), reader.number(right))


def _some(x: Term, body: Term, guard: Term) -> Term:
    opposite = apply(_OPPOSITE[body.op], *body.args) if body.op in _OPPOSITE else negation(body)
    return negation(for_all(x, opposite, guard))


def _largest_of_class(reader: Elaborator, largest: Node, op: str, bound: Node) -> Term | None:
    """The largest of finitely many numbers passes a bound exactly when one of them does."""
    x, guard = averages.ranged_variable(reader, largest.sub)
    if guard is TRUE:
        return None
    limit = reader.number(bound)
    with reader.binding({x.name: x}):
        each = apply(op, reader.number(largest.args[0]), limit)
    return for_all(x, each, guard) if op in ("le", "lt") else _some(x, each, guard)


def _membership(reader: Elaborator, member: Node, space: Node) -> Term | None:
    if space.kind != "bracket" or len(space.args) != 2 or "{" in space.text:
        return None
    x, (lo, hi) = reader.number(member), space.args
    below = operator.le if space.text[0] == "[" else operator.lt
    above = operator.le if space.text[1] == "]" else operator.lt
    parts = (
        [] if "\\infty" in (lo.text, *(a.text for a in lo.args)) else [below(reader.number(lo), x)]
    )
    parts += (
        [] if "\\infty" in (hi.text, *(a.text for a in hi.args)) else [above(x, reader.number(hi))]
    )
    return conjunction(parts)
