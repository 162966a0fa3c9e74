"""From a term to boxes: the notation of a textbook, with the brackets that it needs."""

from __future__ import annotations

import itertools
from fractions import Fraction

from checker.output.reports import boxes
from checker.output.reports.boxes import (
    SPACE,
    Box,
    fenced,
    joined,
    row,
    scripts,
    sign,
    symbol,
    words,
)
from checker.trusted.statements.symbols import MEAN, MEANS, PROBABILITY
from checker.trusted.terms import (
    BINDERS,
    COMPARISONS,
    Sort,
    Term,
    body_at,
    is_indicator,
    show_number,
    subterms,
)
from checker.trusted.terms.printing import BoundNames, variable_of
from checker.trusted.terms.ranges import limits_of, quantifier_range, split_range

# How tightly each form binds. OPEN is a sum or a supremum, which takes in any factor after it.
QUANTIFIER, IMPLIES, OR, AND, COMPARISON, SUM, SIGNED, OPEN, PRODUCT, POWER, ATOM = range(11)
Form = tuple[Box, int]

_RELATIONS = {"lt": "<", "le": "≤", "gt": ">", "ge": "≥", "eq": "=", "ne": "≠"}
_DIRECTIONS = {"lt": 1, "le": 1, "gt": -1, "ge": -1}
_BRACKETS = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉", "norm": "‖‖", "inner": "⟨⟩"}
_COMMA, _ONE = sign(","), Box("number", "1")
_EXPECTATION, _PROBABILITY = symbol("𝔼"), Box("function", "Pr")
_LINE = 64  # characters; a fraction or a root cannot be broken, so a wider one is written flat
_DEEPEST = 100


def size(term: Term) -> int:
    """The number of symbols once shared subterms are written out, without writing them out."""
    sizes: dict[Term, int] = {}
    for node in subterms(term):
        own = 1 + (len(show_number(node.data)) // 4 if node.op == "num" else 0)
        sizes[node] = own + sum(sizes[arg] for arg in node.args)
    return sizes[term]


def fits(term: Term, symbols: int) -> bool:
    return term.depth <= _DEEPEST and size(term) <= symbols


def typeset(term: Term, names: BoundNames | None = None) -> Box:
    return _Typesetter(term, names).at(term)


def _number(value: Fraction) -> Form:
    text = show_number(abs(value))
    if "/" in text:
        parts = tuple(Box("number", part) for part in text.split("/"))
        box, level = Box("fraction", parts=parts), POWER
    elif "e" in text:
        digits, exponent = text.split("e")
        box, level = scripts(Box("number", "10"), above=_number(Fraction(exponent))[0]), POWER
        if digits != "1":
            box, level = row(Box("number", digits), sign("·"), box), PRODUCT
    else:
        box, level = Box("number", text), ATOM
    return (row(symbol("−"), box), SIGNED) if value < 0 else (box, level)


def _set(sort: Sort) -> Box:
    if sort.kind == "sample":
        return _samples(sort.element, symbol("∗"))
    if sort.kind == "law":
        return row(Box("function", "Law"), fenced(_set(sort.element)))
    if sort.kind == "set":
        return boxes.name(sort.name)
    return symbol("ℤ" if sort.kind == "integer" else "ℝ")


def _samples(element: Sort, length: Box) -> Box:
    return scripts(fenced(_set(element)) if element.inner else _set(element), above=length)


def _edge(box: Box, end: int) -> Box:
    """The first or the last thing that is read in the box."""
    if box.kind == "row":
        return _edge(box.parts[end], end)
    return _edge(box.parts[0], end) if box.kind == "scripts" else box


def _times(left: Box, right: Box) -> Box:
    """Factors stand side by side, unless they would read as one number, name or application."""
    before, after = _edge(left, -1), _edge(right, 0)
    is_word = any(box.kind == "name" and len(box.text) > 1 for box in (before, after))
    if is_word or after.kind in ("number", "fraction"):
        return row(left, sign("·"), right)
    apart = after.kind == "function" or before.kind == "fenced" or after == _EXPECTATION
    return row(left, SPACE, right) if apart or after.kind == "fenced" else row(left, right)


def _slashed(box: Box) -> Box:
    """In an exponent or a logarithm, a fraction of two symbols stays on the line."""
    if box.kind == "fraction" and all(part.kind in ("name", "number") for part in box.parts):
        return joined(symbol("/"), list(box.parts))
    return box


class _Typesetter:
    def __init__(self, root: Term, names: BoundNames | None) -> None:
        self._taken, self._names = {x.name for x in root.free}, names

    def at(self, term: Term, level: int = QUANTIFIER) -> Box:
        return self._within(term, level)[0]

    def _within(self, term: Term, level: int) -> Form:
        box, tightness = self._binder(term) if term.op in BINDERS else self._form(term)
        return (box, tightness) if tightness >= level else (fenced(box), ATOM)

    def _list(self, terms: tuple[Term, ...]) -> Box:
        return joined(_COMMA, [self.at(term) for term in terms])

    def _form(self, term: Term) -> Form:
        op, args = term.op.removeprefix("vector_"), term.args
        if op == "num":
            return _number(term.data)
        if op in ("true", "false"):
            return Box("function", op), ATOM
        if not args:
            return boxes.name(term.name if op == "var" else op), ATOM
        if op in ("add", "sub", "neg", "mul", "div", "pow", "sqrt"):
            return self._arithmetic(op, args)
        if op in COMPARISONS or op in ("and", "or", "not", "implies"):
            return self._statement(op, args)
        if term.data == MEANS:
            return row(self.at(args[0]), words(" means "), self.at(args[1])), QUANTIFIER
        if is_indicator(term):
            return row(symbol("𝟏"), fenced(self.at(args[0]), "[]")), POWER
        if op == "if":
            test, yes, no = (self.at(arg, IMPLIES) for arg in args)
            return row(yes, words(" if "), test, words(" else "), no), QUANTIFIER
        if op == "index" and args[0].op == "var" and boxes.name(args[0].name).kind == "name":
            return scripts(self.at(args[0]), self.at(args[1])), POWER
        if op in ("index", "update"):
            inside = joined(sign("≔"), [self.at(arg) for arg in args[1:]])
            return row(self.at(args[0], ATOM), fenced(inside, "[]")), ATOM
        if op in _BRACKETS:
            return fenced(self._list(args), _BRACKETS[op]), ATOM
        if op == "factorial":
            return row(self.at(args[0], ATOM), symbol("!")), POWER
        if op == "binomial":
            return fenced(Box("stack", parts=tuple(map(self.at, args)))), ATOM
        if op == "zeros":
            return scripts(Box("number", "0"), self.at(args[0])), POWER
        return self._application(term), POWER

    def _application(self, term: Term) -> Box:
        inside = self._list(term.args)
        if term.op in ("log", "log2"):
            inside = _slashed(inside)
        if term.data == MEAN:
            return row(_EXPECTATION, fenced(inside, "[]"))
        if term.op == "log2":
            head = scripts(Box("function", "log"), Box("number", "2"))
        elif term.op == "app" and term.data != PROBABILITY:
            head = boxes.name(term.name, applied=True)
        else:
            head = _PROBABILITY if term.op == "app" else Box("function", term.op)
        return row(head, fenced(inside))

    def _arithmetic(self, op: str, args: tuple[Term, ...]) -> Form:
        if op in ("add", "sub"):
            between = sign("+" if op == "add" else "−")
            return row(self.at(args[0], SUM), between, self.at(args[1], OPEN)), SUM
        if op == "neg":
            box, level = self._within(args[0], OPEN)
            return row(symbol("−"), box), SUM if level == OPEN else SIGNED
        if op == "mul":
            left, first = self._within(args[0], SIGNED)
            if first == OPEN:
                left, first = fenced(left), ATOM
            right, last = self._within(args[1], OPEN)
            level = SUM if (first, last) == (SIGNED, OPEN) else min(first, last, PRODUCT)
            return _times(left, right), level
        if op == "pow":
            return scripts(self.at(args[0], ATOM), above=_slashed(self.at(args[1]))), POWER
        return self._stacked(op, [self._within(arg, QUANTIFIER) for arg in args])

    def _stacked(self, op: str, forms: list[Form]) -> Form:
        parts, level = tuple(box for box, _ in forms), forms[0][1]
        is_tall = boxes.height(parts[0]) > 1 and level >= OPEN
        if op == "div" and is_tall and parts[1].kind in ("name", "number"):
            return _times(Box("fraction", parts=(_ONE, parts[1])), parts[0]), min(level, PRODUCT)
        if max(map(boxes.width, parts)) <= _LINE:
            return Box("fraction" if op == "div" else "root", parts=parts), POWER
        if op == "sqrt":
            return row(Box("function", "sqrt"), fenced(parts[0])), POWER
        return row(fenced(parts[0]), sign("/"), fenced(parts[1])), OPEN

    def _statement(self, op: str, args: tuple[Term, ...]) -> Form:
        if op in COMPARISONS:
            left, right = (self.at(arg, SUM) for arg in args)
            return row(left, sign(_RELATIONS[op]), right), COMPARISON
        if op == "not":
            return row(Box("function", "not"), fenced(self.at(args[0]))), COMPARISON
        if op == "implies":
            return row(self.at(args[0], OR), sign("⟹"), self.at(args[1], OR)), IMPLIES
        if op == "or":
            return joined(words(" or "), [self.at(arg, COMPARISON) for arg in args]), OR
        links = [self.at(args[0], AND)]
        for before, p in itertools.pairwise(args):
            same_way = _DIRECTIONS.get(before.op, 0) * _DIRECTIONS.get(p.op, 0) > 0
            if same_way and before.args[1] is p.args[0]:
                links[-1] = row(links[-1], sign(_RELATIONS[p.op]), self.at(p.args[1], SUM))
            else:
                links.append(self.at(p, AND))
        return joined(words(" and "), links), AND

    def _binder(self, term: Term) -> Form:
        x = variable_of(term, self._taken, self._names)
        self._taken.add(x.name)
        form = self._opened(term, x, body_at(term, x))
        self._taken.remove(x.name)
        return form

    def _opened(self, term: Term, x: Term, body: Term) -> Form:
        op, head, letter = term.op, term.args[0], boxes.name(x.name)
        if op == "all":
            return self._for_all(x, body), QUANTIFIER
        if op == "exists":
            limits, body = split_range(x, body)
            chosen = row(words("there is "), self._ranged(x, limits))
            return row(chosen, words(": "), self.at(body)), QUANTIFIER
        if op in ("sup", "inf"):
            return self._extremum(op, x, body), OPEN
        if op in ("E", "vector_mean"):
            drawn = row(letter, sign("∼"), self.at(head))
            if is_indicator(body):
                return row(scripts(_PROBABILITY, drawn), fenced(self.at(body.args[0]))), POWER
            return row(scripts(_EXPECTATION, drawn), fenced(self.at(body), "[]")), POWER
        if op in ("sum", "vector_sum", "prod", "weighted"):
            lo, hi = row(letter, sign("="), self.at(head)), self.at(term.args[1])
            if op == "weighted":
                return row(scripts(Box("function", op), lo, hi), fenced(self.at(body))), POWER
            operator = symbol("∏" if op == "prod" else "∑")
            return row(scripts(operator, lo, hi), self.at(body, OPEN)), OPEN
        first, last = row(letter, sign("="), _ONE), self.at(head)
        if op == "sample":
            return scripts(fenced(self.at(body)), first, last), POWER
        if x in body.free:
            return row(scripts(symbol("⨂"), first, last), self.at(body, POWER)), OPEN
        return scripts(self.at(body, ATOM), above=last), POWER

    def _extremum(self, op: str, x: Term, body: Term) -> Box:
        over = self._ranged(x, ())
        if body.op == "where":
            guard, body = body.args
            if limits := limits_of(x, guard):
                over = self._ranged(x, limits)
            else:
                limits, condition = split_range(x, guard)
                over = row(self._ranged(x, limits), sign(":"), self.at(condition))
        return row(scripts(Box("function", op), over), SPACE, self.at(body, OPEN))

    def _ranged(self, x: Term, limits: tuple[Term, ...]) -> Box:
        ends = [self.at(limit) for limit in limits]
        if len(ends) == 2:
            where = fenced(joined(_COMMA, [ends[0], symbol("…"), ends[1]]), "{}")
        else:
            where = _samples(x.sort.element, ends[0]) if ends else _set(x.sort)
        return row(boxes.name(x.name), sign("∈"), where)

    def _for_all(self, x: Term, body: Term) -> Box:
        limits, body = quantifier_range(x, body)
        rest = self.at(body)
        then = (words(", "), *rest.parts[1:]) if body.op == "all" else (words(": "), rest)
        return row(words("for all "), self._ranged(x, limits), *then)
