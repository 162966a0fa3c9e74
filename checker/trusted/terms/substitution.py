"""Putting terms into terms, and walking over them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from operator import is_
from typing import NamedTuple

from checker.trusted.terms.core import Term, make
from checker.trusted.terms.signatures import BINDERS
from checker.trusted.terms.sorts import Function, Sort, SortError, law_on, sample_of


class Lambda(NamedTuple):
    """The definition to put in a declared function's place."""

    parameters: tuple[Term, ...]
    body: Term

    def __call__(self, *args: Term) -> Term:
        return substitute(self.body, dict(zip(self.parameters, args, strict=True)))


def _rewrite(term: Term, visit: Callable[[Term, int], Term | None]) -> Term:
    """Replace subterms from the top down. `visit` is told how many binders lie above."""
    done: dict[tuple[Term, int], Term] = {}

    def walk(node: Term, depth: int) -> Term:
        result = done.get((node, depth))
        if result is None:
            result = visit(node, depth)
            if result is None:
                body = len(node.args) - 1 if node.op in BINDERS else -1
                args = tuple([walk(arg, depth + (k == body)) for k, arg in enumerate(node.args)])
                result = node if all(map(is_, args, node.args)) else make(node.op, args, node.data)
            done[node, depth] = result
        return result

    return walk(term, 0)


def _shift(term: Term, by: int) -> Term:
    """The same term, as it must be written under `by` more binders."""

    def visit(node: Term, depth: int) -> Term | None:
        if all(index < depth for index, _ in node.loose):
            return node
        return make("bound", (), (node.data[0] + by, node.sort)) if node.op == "bound" else None

    return _rewrite(term, visit) if by and term.loose else term


def substitute(
    term: Term, values: Mapping[Term, Term], functions: Mapping[Function, Lambda] | None = None
) -> Term:
    """Replace variables and declared functions, all at once."""
    definitions = functions or {}
    for variable, value in values.items():
        if variable.op != "var" or not variable.sort.accepts(value.sort):
            raise SortError(f"expected {variable.sort.describe()}, found {value.sort.describe()}")
    for function, (parameters, body) in definitions.items():
        fits = tuple(p.sort for p in parameters) == function.domain and not body.loose
        if not fits or not function.result.accepts(body.sort):
            raise SortError(f"the definition does not fit the declaration of {function.name}")
    targets = {*values, *definitions}

    def within(root: Term, above: int) -> Term:
        def visit(node: Term, depth: int) -> Term | None:
            if targets.isdisjoint(node.free):
                return node
            if node.op == "var":
                return _shift(values[node], above + depth)
            if node.op == "app" and node.data in definitions:
                return definitions[node.data](*(within(a, above + depth) for a in node.args))
            return None

        return _rewrite(root, visit)

    return within(term, 0)


def replace(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace whole subterms, none of which may mention a bound variable."""
    return _rewrite(term, lambda node, _: replacements.get(node))


def bind(op: str, variable: Term, *args: Term) -> Term:
    """The binder `op` whose body, the last argument, is a function of `variable`."""
    if args[-1].loose:
        raise SortError("a body with a loose index cannot be bound")
    body = substitute(args[-1], {variable: make("bound", (), (0, variable.sort))})
    return make(op, (*args[:-1], body), variable.sort)


@functools.lru_cache(maxsize=2048)
def body_at(binder: Term, value: Term) -> Term:
    """A binder's body, with `value` for the bound variable."""
    if binder.op not in BINDERS or binder.loose or value.loose:
        raise SortError("only a whole binder can be opened, and only at a whole term")
    if not binder.data.accepts(value.sort):
        raise SortError(f"expected {binder.data.describe()}, found {value.sort.describe()}")

    def visit(node: Term, depth: int) -> Term | None:
        if all(index != depth for index, _ in node.loose):
            return node
        return value if node.op == "bound" else None

    return _rewrite(binder.args[-1], visit)


def retype_sort(sort: Sort, sets: Mapping[Sort, Sort]) -> Sort:
    if sort.inner is None:
        return sets.get(sort, sort)
    return (sample_of if sort.kind == "sample" else law_on)(retype_sort(sort.inner, sets))


def retype_function(function: Function, sets: Mapping[Sort, Sort]) -> Function:
    domain = tuple(retype_sort(sort, sets) for sort in function.domain)
    return Function(function.name, domain, retype_sort(function.result, sets))


def retype(term: Term, sets: Mapping[Sort, Sort]) -> Term:
    """Replace abstract sets by other sorts."""
    done: dict[Term, Term] = {}
    for node in subterms(term):
        data = node.data
        if node.op in ("var", "bound"):
            data = (data[0], retype_sort(data[1], sets))
        elif node.op == "app":
            data = retype_function(data, sets)
        elif node.op in BINDERS:
            data = retype_sort(data, sets)
        done[node] = make(node.op, tuple(done[arg] for arg in node.args), data)
    return done[term]


def subterms(*terms: Term, enter_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, after its own subterms, in an order that never varies."""
    return iter(_subterms(terms, enter_binders))


@functools.lru_cache(maxsize=2048)
def _subterms(terms: tuple[Term, ...], enter_binders: bool) -> tuple[Term, ...]:
    """It keeps its own stack, since a term can be deeper than Python's."""
    finished: dict[Term, None] = {}
    path: list[Term] = []
    waiting = [iter(terms)]
    while waiting:
        for node in waiting[-1]:
            if node in finished:
                continue
            if node.args and (enter_binders or node.op not in BINDERS):
                path.append(node)
                waiting.append(iter(node.args))
                break
            finished[node] = None
        else:
            waiting.pop()
            if path:
                finished[path.pop()] = None
    return tuple(finished)


def variables(*terms: Term) -> list[Term]:
    return [node for node in subterms(*terms) if node.op == "var"]


def functions_in(*terms: Term) -> list[Function]:
    return list(dict.fromkeys(node.data for node in subterms(*terms) if node.op == "app"))
