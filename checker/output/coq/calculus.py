"""The rule `monotone` in Coq: continuity and the derivative, an operation at a time."""

from __future__ import annotations

from collections.abc import Sequence

from checker.output.coq.literals import at_values
from checker.output.coq.printer import Printer, Symbol, call, whole
from checker.output.coq.script import CoqScope, part
from checker.trusted.kernel.calculus import derivative
from checker.trusted.terms import (
    REAL,
    ZERO,
    Term,
    apply,
    body_at,
    conjuncts,
    integer_literal,
    replace,
    unequal,
    unused_variable,
    variable,
)

# The derivative that the prelude's lemma gives, before the kernel drops its zeros and ones.
_SLOPES = {
    "add": "{du} + {dv}",
    "sub": "{du} - {dv}",
    "neg": "- {du}",
    "mul": "{du} * {v} + {u} * {dv}",
    "div": "({du} * {v} - {u} * {dv}) / power {v} 2",
    "div_flat": "{du} / {v}",
    "exp": "exp {u} * {du}",
    "log": "{du} / {u}",
    "sqrt": "{du} / (2 * sqrt {u})",
    "whole": "{v} * power {u} {lower} * {du}",
    "pow": "power {u} {v} * ({dv} * ln {u} + {du} * ({v} / {u}))",
}


class _Regularity:
    """Proofs about functions of x, at a point where the kernel's conditions are known to hold."""

    def __init__(self, scope: CoqScope, x: Term, conditions: Sequence[Term], proof: str) -> None:
        self._scope, self._x = scope, x
        self._known = {p: part(proof, k, len(conditions)) for k, p in enumerate(conditions)}

    def _condition(self, f: Term, kind: str) -> list[str]:
        u, v = f.args[0], f.args[-1]
        if f.op == "div":
            return [self._known[unequal(v, 0)]]
        if (k := integer_literal(v) if f.op == "pow" else None) is not None:
            return [
                "(or_introl eq_refl)" if k >= 0 else call("or_intror", self._known[unequal(u, 0)])
            ]
        if f.op == "sqrt" and kind == "continuous":
            return [self._known[u >= 0]]
        return [self._known[u > 0]] if f.op in ("sqrt", "log", "pow") else []

    def proof(self, f: Term, kind: str) -> str:
        """`kind` is "continuous" or "slope"."""
        scope, x = self._scope, self._x
        if x not in f.free:
            return call(f"{kind}_constant", scope.text(f), scope.text(x))
        if f is x:
            return call(f"{kind}_variable", scope.text(x))
        op, k = f.op, integer_literal(f.args[1]) if f.op == "pow" else None
        if k is not None:
            op, parts = "whole", [whole(k), self.proof(f.args[0], kind)]
        else:
            parts = [self.proof(arg, kind) for arg in f.args]
        if op == "div" and kind == "slope" and derivative(f.args[1], x) is ZERO:
            op = "div_flat"
        proof = call(f"{kind}_{op}", *parts, *self._condition(f, kind))
        return call("slope_is", proof, self._simplified(f, op)) if kind == "slope" else proof

    def _simplified(self, f: Term, op: str) -> str:
        """That the lemma's derivative is the kernel's, proved for any values of the parts."""
        scope, x, u, v = self._scope, self._x, f.args[0], f.args[-1]
        parts = {"u": u, "v": v, "du": derivative(u, x), "dv": derivative(v, x)}
        open_parts = dict.fromkeys(term for term in parts.values() if term.op != "num")
        holes = {term: variable(f"_part#{k}") for k, term in enumerate(open_parts)}
        with scope.apart():
            texts = {name: scope.text(holes.get(term, term)) for name, term in parts.items()}
            long = _SLOPES[op].format(**texts, lower=whole((integer_literal(v) or 0) - 1))
            short = _Unshared(scope).text(replace(derivative(f, x), holes))
            header = scope.binders(list(holes.values()))
        lemma = scope.script.declare(
            "slope", f"{header} : {long} = {short}. Proof. simplified. Qed."
        )
        return call(lemma, *map(scope.text, holes))


class _Unshared(Printer):
    """Coq's `ring` does not look inside the definitions that long terms are given."""

    def __init__(self, scope: CoqScope) -> None:
        super().__init__(scope.sets)
        self._scope = scope

    def name(self, symbol: Symbol) -> str:
        return self._scope.name(symbol)


def monotone(
    scope: CoqScope, conclusion: Term, f: Term, x: Term, a: Term, b: Term, relation: str
) -> str:
    premise, given = conclusion.args[0], scope.local()
    proofs = []
    for k, kind in ((1, "continuous"), (2, "slope")):
        conditions = conjuncts(body_at(premise.args[k], x).args[1])
        inside, known = scope.local(), scope.local()
        with scope.binding(x):
            proof = _Regularity(scope, x, conditions, known).proof(f, kind)
        if kind == "slope":
            proof = call("conj", proof, part(known, len(conditions) - 1, len(conditions)))
        here = call(part(given, k, 3), scope.name(x), inside)
        proofs.append(f"(fun {scope.typed(x)} {inside} => let {known} := {here} in {proof})")
    functions = scope.function([x], f), scope.function([x], derivative(f, x))
    ends = scope.text(a), scope.text(b)
    proof = call(f"rule_monotone_{relation}", *functions, *ends, part(given, 0, 3), *proofs)
    y = unused_variable(REAL, f, x)
    grows = apply(relation, f, replace(f, {x: y}))
    return (
        f"(fun {given} : {scope.text(premise)} => {at_values(scope, proof, grows, {x: a, y: b})})"
    )
