"""A quantifier-free statement as an SMT-LIB problem.

Every real interpretation of the statement gives a model of the problem, so `unsat` is sound.
Whatever is not interpreted here is an unknown function, which only weakens the problem.

The interpretations are these. Every function is total: a/b is a*(1/b), x^-k is (1/x)^k, and 1/0 is
some fixed number. A sample is an integer size and a point for each of 1..size. Reading any other
coordinate gives a fixed point of the set, the same for integers as for real numbers, and updating
one changes nothing.
"""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from checker.trusted.terms import (
    BOOL,
    COMPARISONS,
    INTEGER,
    REAL,
    Sort,
    Term,
    apply,
    integer_literal,
)

_RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=", "ne": "distinct"}
_CONNECTIVES = {"and": "and", "or": "or", "not": "not", "implies": "=>", "if": "ite"}


class Encoding(NamedTuple):
    reals_only: bool  # forget integrality, samples and congruence, so that nlsat applies
    cleared: bool  # multiply comparisons through by their denominators
    degree: int  # a higher literal power is an unknown


class _Ratio(NamedTuple):
    """top/product(bottom). It equals the term wherever none of `nonzero` is zero."""

    top: str
    bottom: Counter[str]
    nonzero: tuple[str, ...]


def _literal(value: Fraction) -> str:
    size = f"{abs(value.numerator)}.0"
    if value.denominator > 1:
        size = f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _nary(symbol: str, parts: list[str], empty: str) -> str:
    return f"({symbol} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


def _product(factors: list[str]) -> str:
    return _nary("*", [factor for factor in factors if factor != "1.0"], "1.0")


def _whole(text: str) -> _Ratio:
    return _Ratio(text, Counter(), ())


def _over(ratio: _Ratio, bottom: Counter[str]) -> str:
    return _product([ratio.top, *(bottom - ratio.bottom).elements()])


def _widest(sort: Sort) -> Sort:
    """With real numbers for integers, so that a law on the one can equal a law on the other."""
    if sort.inner is not None:
        return sort._replace(inner=_widest(sort.inner))
    return REAL if sort == INTEGER else sort


class Problem:
    """`text` is unsatisfiable only if the premises imply the goal."""

    def __init__(self, premises: list[Term], goal: Term, encoding: Encoding) -> None:
        self._encoding = encoding
        self._declarations: list[str] = []
        self._shared: list[str] = []
        self._assertions: list[str] = []
        self._symbols: dict[object, str] = {}
        self._truths: dict[Term, str] = {}
        self._ratios: dict[Term, _Ratio] = {}
        self._things: dict[Term, list[str]] = {}
        self.unknowns: dict[str, Term] = {}  # the numbers that a model gives values to
        for premise in premises:
            self._assert(self._truth(premise))
        self._assert(f"(not {self._truth(goal)})")
        self.logic = "QF_NRA" if encoding.reals_only else "QF_AUFNIRA"
        # Shared subterms are named by `let`: z3 keeps a `define-fun` for the problems after it.
        body = _nary("and", self._assertions, "true") + ")" * (len(self._shared) + 1)
        self.text = "\n".join([*self._declarations, "(assert", *self._shared, body])

    def _assert(self, text: str) -> None:
        self._assertions.append(text)

    def _symbol(self, key: object, command: str, rest: str) -> str:
        if key not in self._symbols:
            self._symbols[key] = f"v{len(self._symbols)}"
            self._declarations.append(f"({command} {self._symbols[key]} {rest})")
        return self._symbols[key]

    def _named(self, text: str) -> str:
        """Shared subterms are written once."""
        if len(text) > 60 and text not in self._symbols:
            self._symbols[text] = f"v{len(self._symbols)}"
            self._shared.append(f"(let (({self._symbols[text]} {text}))")
        return self._symbols.get(text, text)

    def _sorts(self, sort: Sort) -> list[str]:
        """A sample is its size, and for each part of a point an array, fixed outside 1..size."""
        if sort.kind == "sample":
            return ["Real", *(f"(Array Real {part})" for part in self._sorts(sort.element))]
        if sort.kind in ("set", "law"):
            return [self._symbol(_widest(sort), "declare-sort", "0")]
        return ["Bool" if sort == BOOL else "Real"]

    def _unknown(self, term: Term) -> list[str]:
        """An unknown function of the term's largest parts that mention no variable it binds."""
        parts: list[Term] = []

        def shape(node: Term) -> object:
            if node is term or node.loose:
                return (node.op, node.data, tuple(shape(arg) for arg in node.args))
            parts.append(node)
            return tuple(self._sorts(node.sort))

        key = term if self._encoding.reals_only or term.op == "all" else shape(term)
        args = [text for part in parts for text in self._thing(part)]
        domain = " ".join(name for part in parts for name in self._sorts(part.sort))
        integral = term.sort == INTEGER and not self._encoding.reals_only
        sorts = ["Int"] if integral else self._sorts(term.sort)
        texts = []
        for sort in sorts:
            symbol = self._symbol((key, sort), "declare-fun", f"({domain}) {sort}")
            text = f"({symbol} {' '.join(args)})" if args else symbol
            texts.append(f"(to_real {text})" if integral else text)
            if term.sort.is_number and not args:
                self.unknowns[symbol] = term
        return texts

    def _thing(self, term: Term) -> list[str]:
        """Any term, as the arguments that stand for it."""
        if term not in self._things:
            self._things[term] = self._new_thing(term)
        return self._things[term]

    def _new_thing(self, term: Term) -> list[str]:
        op, args = term.op, term.args
        if term.sort == BOOL:
            return [self._truth(term)]
        if term.sort.is_number:
            ratio = self._ratio(term)
            if not ratio.nonzero:
                return [ratio.top]
            value = self._symbol(("value", term), "declare-fun", "() Real")
            scaled = _over(_whole(value), ratio.bottom)
            self._assert(f"(=> {self._all_nonzero(ratio.nonzero)} (= {scaled} {ratio.top}))")
            return [value]
        if op == "if":
            pairs = zip(self._thing(args[1]), self._thing(args[2]), strict=True)
            return [f"(ite {self._truth(args[0])} {yes} {no})" for yes, no in pairs]
        if op == "index":
            return self._entry(*args)
        if op == "update":
            (size, *arrays), (i,), point = map(self._thing, args)
            stored = [
                self._named(f"(ite (<= 1.0 {i} {size}) (store {array} {i} {part}) {array})")
                for array, part in zip(arrays, point, strict=True)
            ]
            return [size, *stored]
        if op == "sample":
            return [self._thing(args[0])[0], *self._unknown(term)[1:]]
        return self._unknown(term)

    def _entry(self, sample: Term, position: Term) -> list[str]:
        (_, *arrays), (i,) = self._thing(sample), self._thing(position)
        return [f"(select {array} {i})" for array in arrays]

    def _truth(self, p: Term) -> str:
        if p not in self._truths:
            self._truths[p] = self._named(self._new_truth(p))
        return self._truths[p]

    def _new_truth(self, p: Term) -> str:
        if p.op in ("true", "false"):
            return p.op
        if p.op in _CONNECTIVES:
            return f"({_CONNECTIVES[p.op]} {' '.join(map(self._truth, p.args))})"
        if p.op in COMPARISONS and p.args[0].sort.is_number:
            return self._comparison(p)
        if p.op in COMPARISONS and not self._encoding.reals_only:
            pairs = zip(*map(self._thing, p.args), strict=True)
            same = _nary("and", [f"(= {a} {b})" for a, b in pairs], "true")
            return same if p.op == "eq" else f"(not {same})"
        return self._unknown(p)[0]

    def _all_nonzero(self, factors: tuple[str, ...]) -> str:
        return _nary("and", [f"(distinct {d} 0.0)" for d in dict.fromkeys(factors)], "true")

    def _comparison(self, p: Term) -> str:
        left, right = map(self._ratio, p.args)
        bottom, relation = left.bottom | right.bottom, _RELATIONS[p.op]
        a, b = (self._named(_over(side, bottom)) for side in (left, right))
        text = f"({relation} {a} {b})"
        nonzero = left.nonzero + right.nonzero
        if not nonzero:
            if p.args[0].sort == p.args[1].sort == INTEGER:
                self._assert(f"(or (<= (+ {a} 1.0) {b}) (= {a} {b}) (<= (+ {b} 1.0) {a}))")
            return text
        flips = [f"(< {d} 0.0)" for d, power in bottom.items() if power % 2]
        if flips and p.op not in ("eq", "ne"):
            text = f"(ite {_nary('xor', flips, 'false')} ({relation} {b} {a}) {text})"
        otherwise = self._symbol(("at a pole", p), "declare-fun", "() Bool")
        return f"(ite {self._all_nonzero(nonzero)} {text} {otherwise})"

    def _ratio(self, term: Term) -> _Ratio:
        if term not in self._ratios:
            top, bottom, nonzero = self._new_ratio(term)
            guards = tuple(dict.fromkeys(nonzero))
            self._ratios[term] = _Ratio(self._named(top), bottom, guards)
        return self._ratios[term]

    def _new_ratio(self, term: Term) -> _Ratio:
        op, args = term.op, term.args
        if op == "num":
            return _whole(_literal(term.data))
        if op == "neg":
            a = self._ratio(args[0])
            return a._replace(top=f"(- {a.top})")
        if op in ("add", "sub", "if"):
            a, b = map(self._ratio, args[-2:])
            head = f"ite {self._truth(args[0])}" if op == "if" else "+" if op == "add" else "-"
            bottom = a.bottom | b.bottom
            top = f"({head} {_over(a, bottom)} {_over(b, bottom)})"
            return _Ratio(top, bottom, a.nonzero + b.nonzero)
        if op in ("mul", "div"):
            return self._times([self._ratio(args[0]), self._factor(args[1], op == "div")])
        if op == "abs":
            return self._ratio(apply("if", args[0] >= 0, args[0], -args[0]))
        if op in ("min", "max"):
            return self._ratio(apply("if", apply("le" if op == "min" else "ge", *args), *args))
        k = integer_literal(args[1]) if op == "pow" else None
        if k is not None and abs(k) <= self._encoding.degree:
            return self._times([self._factor(args[0], k < 0)] * abs(k))
        if op == "size":
            return self._size(args[0])
        if op == "index" and not self._encoding.reals_only:
            return _whole(self._entry(*args)[0])
        return _whole(self._unknown(term)[0])

    def _size(self, sample: Term) -> _Ratio:
        if sample.op == "update":
            return self._size(sample.args[0])
        if sample.op == "sample":
            return self._ratio(sample.args[0])
        if self._encoding.reals_only:
            return _whole(self._unknown(apply("size", sample))[0])
        return _whole(self._thing(sample)[0])

    def _times(self, factors: list[_Ratio]) -> _Ratio:
        bottom = sum((factor.bottom for factor in factors), Counter[str]())
        nonzero = tuple(d for factor in factors for d in factor.nonzero)
        return _Ratio(_product([factor.top for factor in factors]), bottom, nonzero)

    def _factor(self, term: Term, inverted: bool) -> _Ratio:
        """The term or its reciprocal. a/b means a*(1/b), and 1/0 is some fixed number."""
        if not inverted:
            return self._ratio(term)
        if term.op == "num" and term.data:
            return _whole(_literal(1 / term.data))
        if not self._encoding.cleared:
            (value,) = self._thing(term)
            (inverse,) = self._unknown(1 / term)
            self._assert(f"(or (= {value} 0.0) (= (* {inverse} {value}) 1.0))")
            return _whole(inverse)
        k = integer_literal(term.args[1]) if term.op == "pow" else None
        if term.op == "mul":
            return self._times([self._factor(arg, True) for arg in term.args])
        if k is not None and 0 < k <= self._encoding.degree:
            return self._times([self._factor(term.args[0], True)] * k)
        top, bottom, nonzero = self._ratio(term)
        return _Ratio(_product([*bottom.elements()]), Counter([top]), (*nonzero, top))
