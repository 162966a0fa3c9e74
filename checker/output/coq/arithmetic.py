"""An explicit proof in Coq: its facts are lemmas, and its sums and cases are computed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from checker.output.coq.literals import at_values
from checker.output.coq.members import member
from checker.output.coq.printer import BINDER, call, rational
from checker.output.coq.script import CoqScope, part
from checker.trusted.kernel.explicit import facts
from checker.trusted.kernel.explicit.polynomials import natural_exponent
from checker.trusted.kernel.explicit.proofs import ExplicitProof
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    Term,
    body_at,
    conjunction,
    equal,
    make,
    negation,
    unused_variable,
    variable,
)

COMPUTED = "ltac:(computed)"
_EXPRESSIONS = {"neg": "Minus", "add": "Plus", "sub": "Less", "mul": "Times"}
_COMPARISONS = {"eq": "Equal", "le": "AtMost", "ge": "AtMost", "lt": "Below", "gt": "Below"}
_FORMULAS = {
    "true": "Truth",
    "false": "Falsity",
    "not": "Not",
    "and": "And",
    "or": "Or",
    "implies": "Implies",
}


def listed(items: Iterable[str]) -> str:
    return f"[{'; '.join(items)}]"


def _congruence(scope: CoqScope, s: Term, t: Term) -> str:
    pairs, holes = list(facts.differing_parts(s, t)), list[Term]()

    def common(a: Term, b: Term) -> Term:
        args = []
        for x, y in zip(a.args, b.args, strict=True):
            if x is not y and not (x.loose or y.loose or x.sort == BOOL):
                holes.append(variable(f"_part#{len(holes)}", x.sort))
                args.append(holes[-1])
            else:
                args.append(x if x is y else common(x, y))
        return make(a.op, tuple(args), a.data)

    pattern, given = common(s, t), scope.local()
    proof = call("eq_refl", scope.function(holes, pattern) if holes else scope.text(s))
    for k in range(len(pairs)):
        proof = call("equal_at", proof, part(given, k, len(pairs)))
    equations = scope.text(conjunction(equal(a, b) for a, b in pairs))
    return (
        f"(fun {given} : {equations} => {call('equivalent', proof) if s.sort == BOOL else proof})"
    )


def _branches(scope: CoqScope, term: Term) -> str:
    kind = "statement" if term.sort == BOOL else term.op
    return call(f"fact_branches_{kind}", *map(scope.text, term.args))


def _negative_power(scope: CoqScope, term: Term) -> str:
    (base, k), x = term.args, unused_variable(term.sort, term)
    proof = call("fact_negative_power", scope.text(base), str(-k.data))
    return at_values(scope, proof, facts.negative_power(x**k), {x: base})


def _size(scope: CoqScope, sample: Term) -> str:
    if sample.op == "update":
        return call("fact_size_update", *map(scope.text, sample.args))
    j = unused_variable(INTEGER, sample)
    space, entry = scope.space(sample.sort.element), scope.function([j], body_at(sample, j))
    return call("fact_size_sample", space, entry, member(scope, sample.args[0]))


def _read(scope: CoqScope, updated: Term, j: Term) -> str:
    s, i, w = updated.args
    return call("fact_read", *map(scope.text, (s, w, j)), member(scope, i))


# Any other fact is the prelude's lemma of its name, at the same terms.
FACTS: dict[str, Callable[..., str]] = {
    "gap": lambda scope, a, b: call("fact_gap", member(scope, a), member(scope, b)),
    "branches": _branches,
    "negative_power": _negative_power,
    "congruence": _congruence,
    "size": _size,
    "read": _read,
}


def _fact(scope: CoqScope, name: str, args: Sequence[Term]) -> str:
    return (
        FACTS[name](scope, *args) if name in FACTS else call(f"fact_{name}", *map(scope.text, args))
    )


def _sum(scope: CoqScope, summands: Sequence[Sequence[Term]]) -> str:
    unknowns: dict[str, int] = {}

    def unknown(text: str) -> str:
        return call("Unknown", str(unknowns.setdefault(text, len(unknowns))))

    def expression(term: Term) -> str:
        op, args = term.op, term.args
        if op == "num":
            return call("Number", rational(term.data))
        if op in _EXPRESSIONS:
            return call(_EXPRESSIONS[op], *map(expression, args))
        if op == "div" and args[1].op == "num" and args[1].data:
            return call("Over", expression(args[0]), rational(args[1].data))
        if op == "div":
            return call("Times", expression(args[0]), unknown(f"/ {scope.text(args[1])}"))
        if (k := natural_exponent(term)) is not None:
            return call("Power", expression(args[0]), str(k))
        return unknown(scope.text(term, 99))

    def literal(p: Term) -> str:
        denial, atom = ("Not", p.args[0]) if p.op == "not" else ("", p)
        sides = atom.args[::-1] if atom.op in ("ge", "gt") else atom.args
        return call("Compare", denial + _COMPARISONS[atom.op], *map(expression, sides))

    literals = list(dict.fromkeys(p for _, *factors in summands for p in factors))
    compared = listed(map(literal, literals))
    rows = listed(
        call("Summand", expression(m), listed(str(literals.index(p)) for p in factors) + "%nat")
        for m, *factors in summands
    )
    lemma = scope.script.declare("sum", f":= by_sum {compared} {rows} {COMPUTED}.")
    return call(lemma, listed(unknowns))


def by_cases(scope: CoqScope, premises: Sequence[tuple[Term, str]], goal: Term, tree: Any) -> str:
    """The goal from proved premises. A leaf of the tree is 0 for the goal, and k for a premise."""
    atoms: dict[Term, int] = {}

    def atom(p: Term) -> str:
        return str(atoms.setdefault(p, len(atoms)))

    def cases(node: Any) -> str:
        if isinstance(node, int):
            return call("Broken", str(node))
        return call("Split", atom(node[0]), cases(node[1]), cases(node[2]))

    def matters(p: Term) -> bool:
        if p.op in _FORMULAS:
            return not p.args or any(map(matters, p.args))
        return (equal(*p.args) if p.op == "ne" else p) in split

    def formula(p: Term) -> str:
        if p in split or not matters(p):
            return call("Atom", atom(p))
        if p.op == "ne":
            return formula(negation(equal(*p.args)))
        args = p.args if len(p.args) <= 2 else (p.args[0], make(p.op, p.args[1:]))
        return call(_FORMULAS[p.op], *map(formula, args))

    closed, split = cases(tree), set(atoms)
    formulas = listed(formula(p) for p, _ in premises), formula(goal)
    lemma = scope.script.declare("cases", f":= by_cases {' '.join(formulas)} {closed} {COMPUTED}.")
    texts = listed(scope.text(p, 99) for p in atoms)
    return f"({call(lemma, texts, *(proof for _, proof in premises))} : {scope.text(goal, BINDER)})"


def explicit(
    scope: CoqScope, proof: ExplicitProof, goal: Term, premise: Callable[[int], str]
) -> str:
    """Only the premises that the proof uses are asked for."""
    places = {len(proof.given) - 1: 0}  # the denial of the goal

    def renumbered(node: Any) -> Any:
        if isinstance(node, int):
            return places.setdefault(node, len(places))
        return proof.term(node[0]), renumbered(node[1]), renumbered(node[2])

    def proved(place: int) -> str:
        k = place - len(proof.given)
        if k < 0:
            return premise(place)
        if k < len(proof.facts):
            return _fact(scope, *proof.facts[k])
        return _sum(scope, proof.sums[k - len(proof.facts)])

    tree, statements = renumbered(proof.cases), proof.statements()
    return by_cases(scope, [(statements[k], proved(k)) for k in list(places)[1:]], goal, tree)
