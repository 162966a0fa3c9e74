"""The rules of the kernel as Coq proof terms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol

from checker.certificates.derivations import Inference
from checker.output.coq import arithmetic, calculus, enclosures, library
from checker.output.coq.literals import at_values
from checker.output.coq.members import drawn, member, some_member, some_value
from checker.output.coq.printer import BINDER, Symbol, call
from checker.output.coq.script import CoqScope, part, together
from checker.output.coq.statements import symbols_in
from checker.trusted.kernel.explicit.proofs import ExplicitProof
from checker.trusted.terms import (
    BINDERS,
    Function,
    Lambda,
    Sort,
    Term,
    body_at,
    conjunction,
    equal,
    make,
    meaning,
    range_guard,
    retype,
    substitute,
    unused_variable,
    variable,
)
from checker.trusted.terms.substitution import retype_function, retype_sort


class Stated(Protocol):
    """A step that has a definition of its own, and what that is to be applied to."""

    @property
    def name(self) -> str: ...
    @property
    def symbols(self) -> list[Symbol]: ...
    @property
    def hypotheses(self) -> list[Term]: ...


class Steps(Protocol):
    def proof(self, scope: CoqScope, step: Inference) -> str: ...
    def stated(self, sets: Mapping[Sort, Sort], step: Inference) -> Stated: ...
    def explicit_proof(self, step: Inference) -> Any: ...


class Translation:
    """One step. Each method is named for a rule, and takes that rule's arguments."""

    def __init__(self, steps: Steps, scope: CoqScope, step: Inference) -> None:
        self._steps, self._scope, self._step = steps, scope, step

    def _proof(self, premise: Inference) -> str:
        return self._steps.proof(self._scope, premise)

    def _supposing(self, p: Term) -> str:
        return f"({self._scope.hypothesis(p)} : {self._scope.text(p, BINDER)})"

    def assume(self, p: Term) -> str:
        return self._scope.hypothesis(p)

    def discharge(self, theorem: Inference, p: Term) -> str:
        return f"(fun {self._supposing(p)} => {self._proof(theorem)})"

    def modus_ponens(self, implication: Inference, antecedent: Inference) -> str:
        return call(self._proof(implication), self._proof(antecedent))

    def conjoin(self, theorems: tuple[Inference, ...]) -> str:
        return together([self._proof(theorem) for theorem in theorems])

    def conjunct(self, theorem: Inference, p: Term) -> str:
        parts = theorem.conclusion.args
        return part(self._proof(theorem), parts.index(p), len(parts))

    def generalise(self, theorem: Inference, x: Term) -> str:
        with self._scope.binding(x):
            return f"(fun {self._scope.binders([x])} => {self._proof(theorem)})"

    def specialise(self, theorem: Inference, value: Term) -> str:
        scope, p = self._scope, theorem.conclusion
        of_sort = [member(scope, value)] if scope.predicate(p.data) else []
        proof = call(self._proof(theorem), scope.text(value), *of_sort)
        if value.op != "num":
            return proof
        x = unused_variable(p.data, p)
        return at_values(scope, proof, body_at(p, x), {x: value})

    def rewrite(self, equation: Inference, pattern: Term, hole: Term, theorem: Inference) -> str:
        scope, (left, right) = self._scope, equation.conclusion.args
        before = at_values(scope, self._proof(theorem), pattern, {hole: right}, backwards=True)
        proof = call("rule_rewrite", scope.function([hole], pattern), self._proof(equation), before)
        return at_values(scope, proof, pattern, {hole: left})

    def unfold(self, term: Term) -> str:
        scope = self._scope
        if term.op == "exists":
            return self._unfold_exists(term)
        proof = call("eq_refl", scope.text(term))
        if term.op not in BINDERS:
            xs = tuple(variable(f"_part#{k}", arg.sort) for k, arg in enumerate(term.args))
            general = make(term.op, xs)
            values = dict(zip(xs, term.args, strict=True))
            proof = at_values(scope, proof, equal(general, meaning(general)), values)
        return f"({proof} : {scope.text(self._step.conclusion, BINDER)})"

    def _unfold_exists(self, term: Term) -> str:
        scope, x = self._scope, unused_variable(term.data, term)

        def denial(p: Term) -> str:
            if p.op != "and":
                return call("denial_of_part", scope.text(p))
            return call(
                "denial_of_conjunction", scope.text(p.args[0]), denial(conjunction(p.args[1:]))
            )

        with scope.binding(x):
            proof = denial(body_at(term, x))
            if condition := scope.sort_condition(x):
                proof = call("denial_of_conjunction", f"({condition})", proof)
            return call("rule_unfold_exists", f"(fun {scope.typed(x)} => {proof})")

    def instantiate(
        self,
        theorem: Inference,
        values: tuple[tuple[Term, Term], ...],
        definitions: tuple[tuple[Term, Term], ...],
    ) -> str:
        scope, stated = self._scope, self._steps.stated(self._scope.sets, theorem)
        mapping = dict(values)
        functions = {head.data: Lambda(head.args, body) for head, body in definitions}
        texts, of_sorts = [], []
        for symbol in stated.symbols:
            if isinstance(symbol, Term) and symbol in mapping:
                texts.append(scope.text(mapping[symbol]))
                if scope.predicate(symbol.sort):
                    of_sorts.append(member(scope, mapping[symbol]))
            elif isinstance(symbol, Function) and symbol in functions:
                xs, body = functions[symbol]
                texts.append(scope.function(xs, body))
                if scope.predicate(symbol.result):
                    with scope.binding(*xs):
                        of_sorts.append(f"(fun {scope.binders(xs)} => {member(scope, body)})")
            else:
                text, *of_sort = scope.arguments([symbol])
                texts.append(text)
                of_sorts += of_sort
        hypotheses = [
            at_values(
                scope,
                scope.hypothesis(substitute(p, mapping, functions)),
                p,
                mapping,
                functions,
                backwards=True,
            )
            for p in stated.hypotheses
        ]
        proof = call(stated.name, *texts, *of_sorts, *hypotheses)
        return at_values(scope, proof, theorem.conclusion, mapping, functions)

    def instantiate_sets(self, theorem: Inference, examples: tuple[tuple[Term, Term], ...]) -> str:
        """A set with integers in it is no Coq type, so the theorem is proved again for it."""
        scope, sets = self._scope, {old.sort: new.sort for old, new in examples}
        special = {old: sort for old, sort in scope.sets.items() if old not in sets}
        special |= {
            old: retype_sort(new, scope.sets) for old, new in sets.items() if scope.predicate(new)
        }
        stated = self._steps.stated(special, theorem)
        spaces = [scope.space(sets.get(s, s)) for s in stated.symbols if isinstance(s, Sort)]
        others: list[Symbol] = [
            retype(s, sets) if isinstance(s, Term) else retype_function(s, sets)
            for s in stated.symbols
            if not isinstance(s, Sort)
        ]
        hypotheses = [scope.hypothesis(retype(p, sets)) for p in stated.hypotheses]
        return call(stated.name, *spaces, *scope.arguments(others), *hypotheses)

    def cite(self, statement: Term, name: str, source: str) -> str:
        return self._scope.assumed([], statement, f"The citation {name}, from {source}")

    def axiom(self, name: str) -> str:
        """The prelude's lemma calls its arguments by the names that they have in the axiom."""
        scope, lemma, hint = self._scope, f"axiom_{name}", ""
        symbols = symbols_in(self._step.conclusion)
        values = {s.name: scope.name(s) for s in symbols if not isinstance(s, Sort)}
        for space in (s for s in symbols if isinstance(s, Sort)):
            values |= {"A": scope.space(space), "X": f"({scope.type(space)})"}
            if (predicate := scope.predicate(space)) and f"{lemma}_within" in library.declared():
                lemma, point = f"{lemma}_within", some_value(scope, space)
                values |= {"Q": predicate, "point": point}
                hint = f"pose proof ({some_member(scope, space)} : {predicate} {point}); "
        arguments = [values[parameter] for parameter in library.parameters(lemma)]
        return f"ltac:({hint}by_axiom {call(f'@{lemma}', *arguments)})"

    def arithmetic(self, premises: tuple[Inference, ...], goal: Term, method: str = "") -> str:
        statements = [premise.conclusion for premise in premises]
        if (data := self._steps.explicit_proof(self._step)) is None:
            reason = "It rests on z3: no explicit proof of this step was found."
            return call(self._scope.assumed(statements, goal, reason), *map(self._proof, premises))
        proof = ExplicitProof(statements, goal, data)
        return arithmetic.explicit(self._scope, proof, goal, lambda k: self._proof(premises[k]))

    def identity(self, equation: Term) -> str:
        return self.arithmetic((), self._step.conclusion)

    def enclosure(self, p: Term) -> str:
        return enclosures.enclosure(self._scope, p)

    def monotone(self, f: Term, x: Term, a: Term, b: Term, relation: str) -> str:
        return calculus.monotone(self._scope, self._step.conclusion, f, x, a, b, relation)

    def _points(self, binder: Term) -> str:
        return call(
            "points" if binder.op == "E" else "range", *map(self._scope.text, binder.args[:-1])
        )

    def lift(self, theorem: Inference, x: Term, binder: Term) -> str:
        scope, p, guard = self._scope, theorem.conclusion, range_guard(binder, x)
        sides = [scope.function([x], side) for side in (p.args[::-1] if p.op == "ge" else p.args)]
        with scope.binding(x):
            unsaid = "" if scope.sort_condition(x) else " _"
            binders = f"{scope.binders([x])}{unsaid} {self._supposing(guard)}"
            pointwise = f"(fun {binders} => {self._proof(theorem)})"
        if binder.op == "sum":
            ranges = [member(scope, limit) for limit in binder.args[:2]]
        else:
            law, predicate = binder.args[0], scope.predicate(x.sort)
            of_sort = member(scope, law) if predicate else call("surely_true", scope.text(law))
            predicates = predicate or "(fun _ => True)", scope.function([x], guard)
            ranges = [scope.text(law), *predicates, of_sort, drawn(scope, law, x)]
        lemma = f"rule_lift_{binder.op}_{'eq' if p.op == 'eq' else 'le'}"
        return call(lemma, *ranges, *sides, pointwise)

    def linearity(self, binder: Term) -> str:
        scope, x = self._scope, unused_variable(binder.data, binder)

        def pushed(term: Term) -> str:
            if x not in term.free and binder.op == "E":
                return call("mean_of_constant", scope.text(binder.args[0]), scope.text(term))
            if x not in term.free:
                limits = [member(scope, limit) for limit in binder.args[:2]]
                return call("sum_of_constant", *limits, scope.text(term))
            if term.op in ("add", "sub", "neg"):
                return call(f"rule_linearity_{term.op}", *map(pushed, term.args))
            if term.op == "mul" and x not in term.args[0].free:
                return call("rule_linearity_mul", scope.text(term.args[0]), pushed(term.args[1]))
            return call("total_itself", self._points(binder), scope.function([x], term))

        return f"({pushed(body_at(binder, x))} : {scope.text(self._step.conclusion, BINDER)})"

    def exchange(self, outer: Term) -> str:
        x = unused_variable(outer.data, outer)
        inner = body_at(outer, x)
        y = unused_variable(inner.data, outer, x)
        body = self._scope.function([x, y], body_at(inner, y))
        proof = call("rule_exchange", self._points(outer), self._points(inner), body)
        return f"({proof} : {self._scope.text(self._step.conclusion, BINDER)})"
