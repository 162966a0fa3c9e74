"""Facts whose proofs are made only if they are used, and their instances at the terms in sight."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from checker.prover.tactics import detach, fresh, parts_of
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.terms import BOOL, Term, body_at, conjuncts, substitute, subterms

GRADIENT = "grad_"  # the gradient of f is the function grad_f, and one in sight stands for both
ROUNDABOUT = 8.0  # the cost of a fact whose weight is seldom simple, as that of a product is
_MOST_INSTANCES = 16


class Fact(NamedTuple):
    claim: Term
    proof: Callable[[], Theorem]
    cost: float = 1.0  # the search prefers cheap facts

    @classmethod
    def assumed(cls, claim: Term, cost: float = 1.0) -> Fact:
        return cls(claim, functools.partial(kernel.assume, claim), cost)

    @classmethod
    def of(cls, theorem: Theorem) -> Fact:
        return cls(theorem.conclusion, lambda: theorem)

    def parts(self) -> list[Fact]:
        def part(p: Term) -> Theorem:
            return next(found for found in parts_of(self.proof()) if found.conclusion is p)

        return [Fact(p, functools.partial(part, p), self.cost) for p in conjuncts(self.claim)]

    def at(self, values: Sequence[Term]) -> Fact:
        def proof() -> Theorem:
            return functools.reduce(kernel.specialise, values, self.proof())

        return Fact(functools.reduce(body_at, values, self.claim), proof, self.cost)

    def given(self, guard: Theorem) -> Fact:
        return Fact(self.claim.args[1], lambda: detach(self.proof(), guard), self.cost)


def slack(claim: Term) -> Term:
    """What a comparison says is positive, or zero."""
    left, right = claim.args
    return right - left if claim.op in ("le", "lt") else left - right


def is_comparison(p: Term) -> bool:
    return p.op in ("le", "lt", "ge", "gt", "eq") and p.args[0].sort.is_number


@functools.lru_cache(maxsize=1024)
def opened(claim: Term) -> tuple[tuple[Term, ...], Term]:
    """The leading variables of a statement, and what it says of them."""
    bound = []
    while claim.op == "all":
        bound.append(fresh("x", claim.data))
        claim = body_at(claim, bound[-1])
    return tuple(bound), claim


def conclusion_of(claim: Term) -> Term:
    body = opened(claim)[1]
    return body.args[1] if body.op == "implies" else body


def _family(term: Term) -> str | None:
    if term.op == "app":
        return term.name.removeprefix(GRADIENT)
    return term.op if term.op in ("index", "update") else None


class Sight:
    """The terms that a search has met, by the function that is applied in each."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = list(subterms(*terms))
        self._applied: dict[str, list[Term]] = {}
        for term in self.terms:
            if family := _family(term):
                self._applied.setdefault(family, []).append(term)

    def instances(self, fact: Fact) -> Iterator[Fact]:
        bound, body = opened(fact.claim)
        if not bound:
            yield fact
            return
        patterns = [t for t in subterms(body) if _family(t) and not set(bound).isdisjoint(t.args)]
        choices = (tuple(found[x] for x in bound) for found in self._matches(bound, patterns, {}))
        distinct = dict.fromkeys(itertools.islice(choices, 40 * _MOST_INSTANCES))
        for values in list(distinct)[:_MOST_INSTANCES]:
            yield fact.at(values)

    def _matches(
        self, bound: Sequence[Term], patterns: Sequence[Term], found: dict[Term, Term]
    ) -> Iterator[dict[Term, Term]]:
        missing = [x for x in bound if x not in found]
        if not missing:
            yield found
            return
        for pattern in (p for p in patterns if any(x in p.args for x in missing)):
            fitting = (self._fit(pattern, t, bound, found) for t in self._like(pattern))
            options = {tuple(more.items()): more for more in fitting if more}
            if options:
                for more in options.values():
                    yield from self._matches(bound, patterns, found | more)
                return
        # A function that is nowhere in sight says nothing. A variable under none takes any value.
        functions = [pattern for pattern in patterns if pattern.sort != BOOL]
        if any(map(self._like, functions)) or not functions:
            for value in self._of_sort(missing[0]):
                yield from self._matches(bound, patterns, found | {missing[0]: value})

    def _like(self, pattern: Term) -> list[Term]:
        return self._applied.get(_family(pattern) or "", [])

    @staticmethod
    def _fit(
        pattern: Term, term: Term, bound: Sequence[Term], found: dict[Term, Term]
    ) -> dict[Term, Term]:
        more: dict[Term, Term] = {}
        for x, value in zip(pattern.args, term.args, strict=False):
            if x in bound and not value.loose and x.sort.accepts(value.sort):
                if x in found and found[x] is not value:
                    return {}
                more |= {} if x in found else {x: value}
        return more

    def _of_sort(self, x: Term) -> list[Term]:
        whole = (t for t in self.terms if t.sort == x.sort != BOOL and not t.loose)
        plain = [t for t in whole if t.op in ("var", "app", "index", "update", "vector_sum")]
        measured = [a for t in self.terms if t.op in ("norm", "inner") for a in t.args]
        others = [t for t in measured if t.sort == x.sort and not t.loose]
        return list(dict.fromkeys([*plain, *others]))[:8]


def matched(pattern: Term, term: Term, found: dict[Term, Term]) -> bool:
    """Whether the term is the pattern for some values of its variables, which `found` gets."""
    if pattern.op == "var":
        return pattern.sort.accepts(term.sort) and found.setdefault(pattern, term) is term
    same = (pattern.op, pattern.data, len(pattern.args)) == (term.op, term.data, len(term.args))
    return same and all(matched(*pair, found) for pair in zip(pattern.args, term.args, strict=True))


def instance_at(law: Theorem, values: dict[Term, Term]) -> Fact:
    proof = functools.partial(kernel.instantiate, law, tuple(values.items()), ())
    return Fact(substitute(law.conclusion, values), proof)
