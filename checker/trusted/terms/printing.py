"""The trusted printing of terms. Parsing the text gives the same term back."""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from checker.trusted.terms.core import Term
from checker.trusted.terms.notation import is_indicator, variable
from checker.trusted.terms.ranges import limits_of, quantifier_range, split_range
from checker.trusted.terms.signatures import BINDERS, COMPARISONS
from checker.trusted.terms.sorts import Sort, SortError
from checker.trusted.terms.substitution import body_at, functions_in, subterms, variables

# How tightly each form binds.
QUANTIFIER, CONDITIONAL, IMPLIES, OR, AND, NOT, COMPARISON = range(7)
SUM, PRODUCT, SIGN, POWER, ATOM = range(7, 12)
SYMBOLS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=", "ne": "!="}
_INFIX = {"add": (" + ", SUM), "sub": (" - ", SUM), "mul": ("*", PRODUCT), "div": ("/", PRODUCT)}
_INFIX |= {f"vector_{op}": form for op, form in _INFIX.items()}
# Operations whose names are not reserved, so that a declared function may have one too.
CALLED = frozenset(
    {"prod", "cosh", "sinh", "tanh", "kl", "factorial", "binomial", "delete"}
    | {"weighted", "uniform", "coin", "signs", "zeros", "inner", "norm"}
)
_BOUND_NAMES = {"sample": "STUV", "set": "zwvu", "integer": "ijkl"}


# The names that an author gave to bound variables, by the outline of each binder. They are only
# wishes: a name that is in use where the binder stands is passed over.
BoundNames: TypeAlias = Mapping[int, str]


def show(term: Term, names: BoundNames | None = None) -> str:
    return _Printer(term, names).at(term, QUANTIFIER)


def outline(term: Term) -> int:
    """A digest of the term that does not tell one variable from another of its sort."""
    digests: dict[Term, int] = {}
    for node in subterms(term):
        label = f"{node.sort}" if node.op in ("var", "bound") else f"{node.op}{node.data}"
        digests[node] = hash((zlib.crc32(label.encode()), *(digests[arg] for arg in node.args)))
    return digests[term]


def variable_of(binder: Term, taken: set[str], names: BoundNames | None) -> Term:
    wish = names.get(outline(binder)) if names else None
    if wish is None or wish in taken:
        return bound_variable(binder.data, taken)
    return variable(wish, binder.data)


def show_statement(term: Term) -> str:
    """The term, after the sorts of those of its names that are not real numbers."""
    scalars, functions = variables(term), functions_in(term)
    names = [x.name for x in scalars] + [f.name for f in functions]
    called = CALLED.intersection(node.op for node in subterms(term))
    if len(set(names)) < len(names) or any(f.name in called for f in functions):
        raise SortError("one name stands for two things")
    declared = [f"{x.name} in {show_sort(x.sort)}" for x in scalars if x.sort.kind != "real"]
    for name, domain, result in functions:
        declared.append(f"{name}({', '.join(map(show_sort, domain))}) in {show_sort(result)}")
    return (f"given {', '.join(declared)}: " if declared else "") + show(term)


def show_sort(sort: Sort) -> str:
    if sort.kind == "sample":
        return f"{_show_base(sort.element)}^*"
    if sort.kind == "law":
        return f"Law({show_sort(sort.element)})"
    return sort.name or sort.kind.capitalize()


def _show_base(sort: Sort) -> str:
    return f"({show_sort(sort)})" if sort.kind == "sample" else show_sort(sort)


def show_number(value: Fraction) -> str:
    """Exactly: as a decimal where that is short and usual, and else as a fraction."""
    # Decimal prints integers of any length, where str() refuses the long ones.
    numerator, denominator = str(Decimal(value.numerator)), str(Decimal(value.denominator))
    places = value.denominator.bit_length()
    scaled = abs(value) * 10**places
    if scaled.denominator > 1 or 1 < value.denominator < 10:
        return f"{numerator}/{denominator}"
    written = str(Decimal(scaled.numerator))
    digits = written.rstrip("0")
    exponent = len(written) - len(digits) - places
    if not value or 0 <= exponent <= 9:
        return numerator
    decimal = Decimal(f"{'-' * (value < 0)}{digits}e{exponent}")
    text = str(decimal).lower().replace("+", "")
    fraction = f"{numerator}/{denominator}"
    return text if len(text) <= len(fraction) + 2 else fraction


def bound_variable(sort: Sort, taken: set[str]) -> Term:
    """A variable to stand for a bound one, with a usual name that is not taken."""
    letters = _BOUND_NAMES.get(sort.kind, "xy")
    numbered = (f"{letters[0]}{k}" for k in itertools.count(1))
    return variable(next(n for n in itertools.chain(letters, numbered) if n not in taken), sort)


class _Printer:
    def __init__(self, root: Term, names: BoundNames | None) -> None:
        self.taken, self.names = {x.name for x in root.free}, names

    def at(self, term: Term, level: int) -> str:
        text, tightness = self._binder(term) if term.op in BINDERS else self._form(term)
        return text if tightness >= level else f"({text})"

    def _list(self, terms: tuple[Term, ...]) -> str:
        return ", ".join(self.at(term, CONDITIONAL) for term in terms)

    def _form(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if op == "num":
            text = show_number(term.data)
            return text, PRODUCT if "/" in text else SIGN if term.data < 0 else ATOM
        if not args:
            return (term.name if op == "var" else op), ATOM
        if op in _INFIX:
            symbol, level = _INFIX[op]
            left, right = self.at(args[0], level), self.at(args[1], level + 1)
            return left + symbol + (f"({right})" if right[0] == "-" else right), level
        if op in COMPARISONS:
            return f"{self.at(args[0], SUM)} {SYMBOLS[op]} {self.at(args[1], SUM)}", COMPARISON
        if op in ("and", "or"):
            level = AND if op == "and" else OR
            return f" {op} ".join(self.at(arg, level + 1) for arg in args), level
        if op == "implies":
            return f"{self.at(args[0], OR)} implies {self.at(args[1], IMPLIES)}", IMPLIES
        if op == "not":
            return f"not {self.at(args[0], NOT)}", NOT
        if op in ("neg", "vector_neg"):
            return f"-{self.at(args[0], POWER)}", SIGN
        if op == "pow":
            return f"{self.at(args[0], ATOM)}^{self.at(args[1], ATOM)}", POWER
        if op == "if":
            test, yes = self.at(args[0], IMPLIES), self.at(args[1], IMPLIES)
            return f"{yes} if {test} else {self.at(args[2], CONDITIONAL)}", CONDITIONAL
        if op in ("index", "update"):
            inside = " := ".join(self.at(arg, CONDITIONAL) for arg in args[1:])
            return f"{self.at(args[0], ATOM)}[{inside}]", ATOM
        return f"{term.name if op == 'app' else op}({self._list(args)})", ATOM

    def _binder(self, term: Term) -> tuple[str, int]:
        x = variable_of(term, self.taken, self.names)
        self.taken.add(x.name)
        try:
            return self._opened(term, x, body_at(term, x))
        finally:
            self.taken.remove(x.name)

    def _ranged(self, x: Term, limits: tuple[Term, ...]) -> str:
        if len(limits) == 1:
            return f"{x.name} in {_show_base(x.sort.element)}^{self.at(limits[0], ATOM)}"
        ends = "..".join(self.at(limit, SUM) for limit in limits)
        return f"{x.name} in {ends or show_sort(x.sort)}"

    def _extremum(self, op: str, x: Term, body: Term) -> str:
        if body.op != "where":
            return f"{op}[{self._ranged(x, ())}]({self._list((body,))})"
        guard, value = body.args
        if limits := limits_of(x, guard):
            over = self._ranged(x, limits)
        else:
            limits, condition = split_range(x, guard)
            over = f"{self._ranged(x, limits)}: {self._list((condition,))}"
        return f"{op}[{over}]({self._list((value,))})"

    def _opened(self, term: Term, x: Term, body: Term) -> tuple[str, int]:
        op, head = term.op, term.args[0]
        if op == "all":
            limits, body = quantifier_range(x, body)
            rest = self.at(body, QUANTIFIER)
            joint = f", {rest.removeprefix('for all ')}" if body.op == "all" else f": {rest}"
            return f"for all {self._ranged(x, limits)}{joint}", QUANTIFIER
        if op == "exists":
            limits, body = split_range(x, body)
            return f"exists {self._ranged(x, limits)}: {self.at(body, QUANTIFIER)}", QUANTIFIER
        if op in ("sup", "inf"):
            return self._extremum(op, x, body), ATOM
        if op in ("E", "vector_mean"):
            word, inside = ("Pr", body.args[0]) if is_indicator(body) else ("E", body)
            return f"{word}[{x.name} ~ {self.at(head, SUM)}]({self._list((inside,))})", ATOM
        inside_text = self._list((body,))
        if op in ("sum", "vector_sum", "prod", "weighted"):
            word = op.removeprefix("vector_")
            return f"{word}({inside_text}, {x.name}, {self._list(term.args[:2])})", ATOM
        if op == "sample":
            return f"[{inside_text} for {x.name} in 1..{self.at(head, SUM)}]", ATOM
        if x in body.free:
            return f"product({inside_text}, {x.name}, 1, {self._list((head,))})", ATOM
        return f"{self.at(body, ATOM)}^{self.at(head, ATOM)}", POWER
