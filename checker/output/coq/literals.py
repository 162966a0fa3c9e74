"""Substitution where the kernel folds literals.

Putting 2 for x in x/4 gives the kernel the one number 1/2, and gives Coq the quotient 2/4. Such
places are found by substituting with `-` and `/` held back, and each gets a small equation.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping

from checker.output.coq.printer import call
from checker.output.coq.script import CoqScope
from checker.trusted.terms import Function, Lambda, Term, make, substitute, subterms, variable

_HELD = {"neg#0": "neg", "div#0": "div"}
_MAY_BE_LITERAL = ("num", "var", "bound", "app")


@functools.lru_cache(maxsize=100_000)
def _held_back(term: Term) -> Term:
    args = tuple(map(_held_back, term.args))
    if term.op in _HELD.values() and all(arg.op in _MAY_BE_LITERAL for arg in args):
        return make("app", args, Function(f"{term.op}#0", (term.sort,) * len(args), term.sort))
    return term if args == term.args else make(term.op, args, term.data)


def _is_held(term: Term) -> bool:
    return term.op == "app" and term.name in _HELD


def _unfolded(scope: CoqScope, term: Term) -> str:
    if not _is_held(term):
        return scope.text(term)
    *top, last = (_unfolded(scope, arg) for arg in term.args)
    return f"({top[0]} / {last})" if top else f"(- {last})"


def _equation(scope: CoqScope, raw: Term) -> str | None:
    """That the statement as Coq has it equals the kernel's; None if they are the same."""
    folded: dict[Term, Term] = {}
    pattern: dict[Term, Term] = {}
    holes: dict[Term, Term] = {}
    for node in subterms(raw):
        op, data = (_HELD[node.name], None) if _is_held(node) else (node.op, node.data)
        folded[node] = make(op, tuple(folded[arg] for arg in node.args), data)
        if _is_held(node) and folded[node].op == "num":
            pattern[node] = variable(f"_literal#{len(holes)}", node.sort)
            holes[pattern[node]] = node
        else:
            pattern[node] = make(op, tuple(pattern[arg] for arg in node.args), data)
    used = [hole for hole in holes if hole in pattern[raw].free]
    if not used:
        return None
    proof = call("eq_refl", scope.function(used, pattern[raw]))
    for node in map(holes.__getitem__, used):
        sides = f"{_unfolded(scope, node)} = {scope.text(folded[node])}"
        proof = call(
            "equal_at", proof, scope.script.declare("fold", f": {sides}. Proof. field. Qed.")
        )
    return proof


def at_values(
    scope: CoqScope,
    proof: str,
    p: Term,
    values: Mapping[Term, Term],
    functions: Mapping[Function, Lambda] | None = None,
    *,
    backwards: bool = False,
) -> str:
    """From a proof of p at the values as Coq has it, one of the kernel's; or else `backwards`."""
    if not functions and all(value.op != "num" for value in values.values()):
        return proof
    held = {f: Lambda(xs, _held_back(body)) for f, (xs, body) in (functions or {}).items()}
    if _held_back(p) is p and held == (functions or {}):
        return proof
    equation = _equation(scope, substitute(_held_back(p), values, held))
    if equation is None:
        return proof
    return call("proj2" if backwards else "proj1", call("equivalent", equation), proof)
