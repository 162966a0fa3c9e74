"""Closed forms and integrals from sympy. They are guesses: induction proves or rejects them."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from checker.trusted.terms import ONE, Term, apply, exp, number, sqrt, variables

_BINARY: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
}
_BINARY |= {"div": operator.truediv, "pow": operator.pow, "neg": operator.neg}


def _guess(
    body: Term, k: Term, result_in: Term, find: Callable[[Any, Any, Any], Any]
) -> Term | None:
    import sympy

    symbols = {x: sympy.Symbol(f"x{j}", positive=True) for j, x in enumerate(variables(body, k))}

    def there(term: Term) -> Any:
        if term.op in ("num", "var"):
            return symbols[term] if term.op == "var" else sympy.Rational(term.data)
        args = map(there, term.args)
        if term.op in ("exp", "log", "sqrt"):
            return getattr(sympy, term.op)(*args)
        return _BINARY[term.op](*args)

    def back(e: Any) -> Term:
        if e.is_Rational:
            return number(Fraction(int(e.p), int(e.q)))
        if e.is_Symbol:
            return next(result_in if x is k else x for x, symbol in symbols.items() if symbol == e)
        if e is sympy.E:
            return exp(ONE)
        if isinstance(e, sympy.Piecewise):
            general = (piece for piece, where in e.args if not isinstance(where, sympy.Eq))
            return back(next(general))
        args = [back(arg) for arg in e.args]
        if e.is_Add or e.is_Mul:
            return functools.reduce(operator.add if e.is_Add else operator.mul, args)
        if e.is_Pow and e.exp.is_Rational and e.exp.q == 2:
            return sqrt(args[0]) ** int(e.exp.p)
        return apply({"Pow": "pow", "exp": "exp", "log": "log"}[type(e).__name__], *args)

    try:
        found = find(sympy, there(body), symbols[k])
        return None if found is None else back(found)
    except Exception:  # sympy gives up in many ways, and so does the translation
        return None


def closed_form(body: Term, k: Term) -> Term | None:
    """G with G(k) - G(k - 1) = body."""

    def find(sympy: Any, f: Any, i: Any) -> Any:
        from sympy.concrete.gosper import gosper_term

        parts = [f] if f.is_rational_function(i) else sympy.Add.make_args(f)
        ratios = [gosper_term(part, i) for part in parts]
        if None in ratios:
            return None
        return sum(sympy.factor(r + 1) * part for r, part in zip(ratios, parts, strict=True))

    return _guess(body, k, k, find)


@functools.lru_cache(maxsize=8)
def antiderivative(body: Term, k: Term, x: Term) -> Term | None:
    """F(x) with F' = body, where the body is read with x for k."""

    def find(sympy: Any, f: Any, i: Any) -> Any:
        from sympy.integrals.manualintegrate import manualintegrate

        return manualintegrate(f, i)

    return _guess(body, k, x, find)
