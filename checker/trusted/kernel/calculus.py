"""The one rule of calculus: a function whose derivative is not negative does not fall."""

from __future__ import annotations

from checker.trusted.kernel.theorem import RuleError, Sequent, rule
from checker.trusted.terms import (
    ONE,
    REAL,
    ZERO,
    Term,
    between,
    conjunction,
    for_all,
    implies,
    integer_literal,
    log,
    show,
    substitute,
    subterms,
    unequal,
)


def _times(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b


def _plus(a: Term, b: Term) -> Term:
    return b if a is ZERO else a if b is ZERO else a + b


def derivative(f: Term, x: Term) -> Term:
    """df/dx, which is right wherever `_regular` holds."""
    if x not in f.free:
        return ZERO
    if f is x:
        return ONE
    if f.op not in ("add", "sub", "neg", "mul", "div", "pow", "exp", "log", "sqrt"):
        raise RuleError(f"cannot differentiate {show(f)} in {x.name}")
    u, v = f.args[0], f.args[-1]
    du = derivative(u, x)
    dv = derivative(v, x) if len(f.args) == 2 else du
    match f.op:
        case "add":
            return _plus(du, dv)
        case "sub":
            return _plus(du, -dv)
        case "neg":
            return -du
        case "mul":
            return _plus(_times(du, v), _times(u, dv))
        case "div":
            return du / v if dv is ZERO else _plus(_times(du, v), -_times(u, dv)) / v**2
        case "exp":
            return _times(du, f)
        case "log":
            return du / u
        case "sqrt":
            return du / (2 * f)
    k = integer_literal(v)
    if k is not None:
        return ZERO if k == 0 else _times(v * u ** (k - 1), du)
    return _times(f, _plus(_times(dv, log(u)), _times(du, v / u)))


def _regular(f: Term, x: Term, *, inside: bool) -> list[Term]:
    """Conditions that make f differentiable in x (inside), or continuous (up to the ends)."""
    conditions = []
    for node in subterms(f):
        if x not in node.free:
            continue
        k = integer_literal(node.args[1]) if node.op == "pow" else None
        if node.op == "div":
            conditions.append(unequal(node.args[1], 0))
        elif node.op == "sqrt":
            conditions.append(node.args[0] > 0 if inside else node.args[0] >= 0)
        elif node.op == "log" or (node.op == "pow" and k is None):
            conditions.append(node.args[0] > 0)
        elif k is not None and k < 0:
            conditions.append(unequal(node.args[0], 0))
    return list(dict.fromkeys(conditions))


@rule
def monotone(f: Term, x: Term, a: Term, b: Term, relation: str) -> Sequent:
    """⊢ a < b, f is continuous on [a, b], and 0 <= f' on (a, b)  implies  f(a) <= f(b).

    `relation` is "le", or "lt" for the same with both <= strict.
    """
    if x.op != "var" or x.sort != REAL or x in a.free | b.free or relation not in ("le", "lt"):
        raise RuleError("needs a real variable that the two ends do not mention, and le or lt")
    if not f.sort.is_number:
        raise RuleError(f"{show(f)} is not a number")
    slope, start, end = derivative(f, x), substitute(f, {x: a}), substitute(f, {x: b})
    rising = slope > 0 if relation == "lt" else slope >= 0
    continuous = for_all(x, conjunction(_regular(f, x, inside=False)), between(a, x, b))
    interior = conjunction([a < x, x < b])
    smooth = for_all(x, conjunction([*_regular(f, x, inside=True), rising]), interior)
    grows = start < end if relation == "lt" else start <= end
    return Sequent(implies(conjunction([a < b, continuous, smooth]), grows))
