"""Terms in Coq's notation. Every number is a real, and being an integer is a hypothesis.

So a term is printed alike whatever the sorts of its parts, and substitution needs no proof.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from checker.trusted.kernel.explicit.facts import DIFFERENCE
from checker.trusted.terms import (
    BINDERS,
    BOOL,
    INTEGER,
    TRUE,
    Function,
    Sort,
    Term,
    body_at,
    guard_and_value,
    is_indicator,
    meaning,
    variable,
)
from checker.trusted.terms.substitution import retype_sort

# What a term can depend on: a variable, a declared function or an abstract set.
Symbol: TypeAlias = Term | Function | Sort
Printed: TypeAlias = tuple[str, int]  # with Coq's level for its outermost notation

ATOM, CALL, BINDER = 0, 10, 200
# The sign, its level, and the highest levels that need no brackets on its left and on its right.
_INFIX = {
    "mul": ("*", 40, 40, 34),
    "div": ("/", 40, 40, 34),
    "add": ("+", 50, 50, 49),
    "sub": ("-", 50, 50, 49),
    "eq": ("=", 70, 69, 69),
    "ne": ("<>", 70, 69, 69),
    "le": ("<=", 70, 69, 69),
    "lt": ("<", 70, 69, 69),
    "and": ("/\\", 80, 79, 80),
    "or": ("\\/", 85, 79, 85),
    "implies": ("->", 99, 98, 200),
}
# Any other operation has the same name in Coq.
NAMES = {
    **{"true": "True", "false": "False", "pi": "PI", "log": "ln", "pow": "power", "if": "ite"},
    **{"abs": "Rabs", "min": "Rmin", "max": "Rmax", "sum": "Sum", "prod": "Prod"},
    **{"sup": "Sup", "inf": "Inf", "vector_sum": "VectorSum", "vector_mean": "VectorMean"},
}


def whole(k: int) -> str:
    return f"({k})" if k < 0 else str(k)


def rational(value: Fraction) -> str:
    """As one of Coq's Q."""
    return f"({whole(value.numerator)} # {value.denominator})"


def call(head: str, *args: str) -> str:
    return f"({' '.join([head, *args])})" if args else head


def bracketed(printed: Printed, level: int = ATOM) -> str:
    return printed[0] if printed[1] <= level else f"({printed[0]})"


class Printer:
    """`sets` holds the abstract sets that stand for a sort with integers in it."""

    def __init__(self, sets: Mapping[Sort, Sort]) -> None:
        self.sets = sets

    def name(self, symbol: Symbol) -> str:
        raise NotImplementedError

    def bound_variable(self, binder: Term) -> Term:
        raise NotImplementedError

    def operation(self, term: Term) -> str:
        return NAMES.get(term.op, term.op)

    def space(self, sort: Sort) -> str:
        sort = retype_sort(sort, self.sets)
        if sort.kind == "sample":
            return call("Samples", self.space(sort.element))
        return "Reals" if sort.is_number else self.name(sort)

    def type(self, sort: Sort) -> str:
        sort = retype_sort(sort, self.sets)
        if sort.kind == "sample":
            return f"Sample {self.space(sort.element)}"
        if sort.kind == "law":
            drawn = self.type(sort.element)
            return f"Law ({drawn})" if " " in drawn else f"Law {drawn}"
        return "Prop" if sort == BOOL else "Real" if sort.is_number else self.name(sort)

    def predicate(self, sort: Sort) -> str | None:
        """What the sort says of a value, beyond its type."""
        sort = retype_sort(sort, self.sets)
        if sort.inner is None or (inner := self.predicate(sort.inner)) is None:
            return "integer" if sort == INTEGER else None
        if sort.kind == "law":
            return call("surely", inner)
        return call("@entries", self.space(sort.inner), inner)

    def type_of(self, symbol: Symbol) -> str:
        if isinstance(symbol, Function):
            return " -> ".join(map(self.type, (*symbol.domain, symbol.result)))
        return "Space" if isinstance(symbol, Sort) else self.type(symbol.sort)

    def typed(self, symbol: Symbol) -> str:
        return f"({self.name(symbol)} : {self.type_of(symbol)})"

    def sort_condition(self, symbol: Symbol) -> str | None:
        """That the symbol is of its sort, if its type does not say so."""
        if isinstance(symbol, Sort):
            return None
        predicate = self.predicate(symbol.sort if isinstance(symbol, Term) else symbol.result)
        if predicate is None or isinstance(symbol, Term):
            return predicate and f"{predicate} {self.name(symbol)}"
        xs = [variable(f"x#{k}", sort) for k, sort in enumerate(symbol.domain)]
        result = f"{predicate} {call(self.name(symbol), *map(self.name, xs))}"
        conditions = [*filter(None, map(self.sort_condition, xs)), result]
        return f"(forall {' '.join(map(self.typed, xs))}, {' -> '.join(conditions)})"

    def text(self, term: Term, level: int = ATOM) -> str:
        return bracketed(self.printed(term), level)

    def printed(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "num":
            top, bottom = whole(term.data.numerator), term.data.denominator
            return (top, ATOM) if bottom == 1 else (f"{top} / {bottom}", 40)
        if op == "var":
            return self.name(term), ATOM
        if op in BINDERS:
            return self._binder(term)
        if op in ("ge", "gt"):
            op, args = "le" if op == "ge" else "lt", args[::-1]
        if op in _INFIX:
            sign, level, left, right = _INFIX[op]
            parts = [*(self.text(arg, left) for arg in args[:-1]), self.text(args[-1], right)]
            return f" {sign} ".join(parts), level
        if op in ("neg", "not"):
            return (
                f"{'-' if op == 'neg' else '~'} {self.text(args[0], CALL)}",
                35 if op == "neg" else 75,
            )
        if op == "app":
            head = "difference" if term.name == DIFFERENCE else self.name(term.data)
        else:
            head = self.operation(term)
        return " ".join([head, *map(self.text, args)]), CALL if args else ATOM

    def _binder(self, term: Term) -> Printed:
        op, x = term.op, self.bound_variable(term)
        body, condition = body_at(term, x), self.sort_condition(x)

        def function(text: str) -> str:
            return f"(fun {self.typed(x)[1:-1]} => {text})"

        def guarded(p: Term) -> str:
            return f"{condition} /\\ {self.text(p, 80)}" if condition else self.text(p, BINDER)

        if op == "all":
            claim = " -> ".join(filter(None, [condition, self.text(body, BINDER)]))
            return f"forall {self.typed(x)[1:-1]}, {claim}", BINDER
        if op == "exists":
            return f"exists {self.typed(x)[1:-1]}, {guarded(body)}", BINDER
        if op == "vector_mean" and condition:  # its meaning has a sup, which must keep to the sort
            return self.printed(meaning(term))
        head, limits = NAMES.get(op, op), [self.text(arg) for arg in term.args[:-1]]
        if op in ("sup", "inf"):
            guard, value = guard_and_value(term, x)
            counts = guarded(guard) if body.op == "where" else condition or self.text(TRUE)
            limits, body = [function(counts)], value
        elif op in ("sample", "product"):
            limits.insert(0, self.space(body.sort if op == "sample" else body.sort.element))
        elif op == "E" and is_indicator(body):
            head, body = "Pr", body.args[0]
        return " ".join([head, *limits, function(self.text(body, BINDER))]), CALL
