"""What follows `by`: facts, theorems with their arguments, and the named moves."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checker.errors import InputError
from checker.language.scope import Scope
from checker.prover.averages.coordinates import size_facts
from checker.prover.averages.ground_goals import Moves
from checker.prover.averages.instances import Pattern, partly_specialised
from checker.prover.tactics import fresh, instance, over_set
from checker.syntax.plain import Node, elaborate, located
from checker.syntax.vocabulary import spelled
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.kernel.axioms import AXIOMS
from checker.trusted.terms import (
    BOOL,
    DEFINED,
    INTEGER,
    Function,
    Lambda,
    Sort,
    Term,
    call,
    functions_in,
    retype_function,
    size,
    variable,
    variables,
)
from checker.trusted.terms.substitution import retype_sort


class NamedFact(NamedTuple):
    theorem: Theorem
    bound: tuple[str, ...]


@dataclass
class Reasons:
    facts: list[Theorem] = field(default_factory=list)
    theorems: list[tuple[str, Theorem]] = field(default_factory=list)  # assumptions still to prove
    moves: Moves = field(default_factory=Moves)
    cases: list[Term] = field(default_factory=list)
    induction: Term | None = None


def read_reasons(
    nodes: list[Node],
    scope: Scope,
    bound: Mapping[str, Term],
    facts: Mapping[str, NamedFact],
    theorem_named: Callable[[str], Theorem | None],
) -> Reasons:
    """`bound` holds the variables at which the step's own quantifiers were opened."""
    scope = replace(scope, words=replace(scope.words, names=scope.words.names | dict(bound)))
    found = Reasons()
    for node in nodes:
        name, *arguments = node.children
        with located(node):
            if name in facts:
                found.facts.append(_specialised(facts[name], arguments, scope))
            elif name in ("swap", "split", "induction", "cases"):
                _add_move(
                    found, name, [scope.unfolded(elaborate(a, scope.words)) for a in arguments]
                )
            elif theorem := theorem_named(name) or (
                kernel.axiom(str(name)) if name in AXIOMS else None
            ):
                found.theorems.append((str(name), _instantiated(name, theorem, arguments, scope)))
            elif name in ("unfold", "witness"):  # a theorem of either name comes first
                terms = [scope.unfolded(elaborate(a, scope.words)) for a in arguments]
                _add_terms(found, name, terms)
            else:
                remedy = "name a labelled assumption, an earlier step or an earlier theorem"
                raise InputError(f"{name} is not known here", remedy)
    return found


def _add_terms(found: Reasons, name: str, terms: list[Term]) -> None:
    if name == "witness" and terms:
        found.moves = found.moves._replace(witness=(*found.moves.witness, *terms))
    elif name == "unfold" and terms and all(term.op in DEFINED for term in terms):
        found.facts += map(kernel.unfold, terms)
        found.facts += size_facts(*(size(term) for term in terms if term.sort.kind == "sample"))
    elif name == "witness":
        raise InputError("witness needs a value", "write it as witness(n + 1)")
    else:
        raise InputError("unfold needs a defined operation", "write it as unfold(inner(u, v))")


def _add_move(found: Reasons, name: str, arguments: list[Term]) -> None:
    if len(arguments) != 1 or arguments[0].sort != (BOOL if name == "cases" else INTEGER):
        example = "cases(x >= 0)" if name == "cases" else f"{name}(i)"
        raise InputError(f"{name} takes one argument", f"write it as {example}")
    if name == "cases":
        found.cases += arguments
    elif name == "induction":
        found.induction = arguments[0]
    elif name == "swap":
        found.moves = found.moves._replace(swap=(*found.moves.swap, *arguments))
    else:
        found.moves = found.moves._replace(split=(*found.moves.split, *arguments))


def _by_name(arguments: list[Node], known: list[str]) -> dict[str, tuple[list[str], Node]]:
    """Each `name = value` or `name(x, y) = value`, as its parameters and its value."""
    named = {}
    for node in arguments:
        with located(node):
            if node.data != "comparison" or node.children[1::2] != ["="]:
                raise InputError("an argument must be named", "write name = value, or f(x) = value")
            head, _, value = node.children
            if head.data not in ("name", "call") or any(
                p.data != "name" for p in head.children[1:]
            ):
                raise InputError("an argument must be named", "write name = value, or f(x) = value")
            name, *parameters = [
                spelled(head.children[0]),
                *(spelled(p.children[0]) for p in head.children[1:]),
            ]
            if name not in known or name in named:
                raise InputError(
                    f"{name} cannot be given here",
                    f"give each of {', '.join(known) or 'nothing'} at most once",
                )
            named[name] = parameters, value
    return named


def _specialised(fact: NamedFact, arguments: list[Node], scope: Scope) -> Theorem:
    named = _by_name(arguments, list(fact.bound))
    values = {
        fact.bound.index(name): scope.unfolded(elaborate(value, scope.words))
        for name, (_, value) in named.items()
    }
    holes = Pattern.of(fact.theorem.conclusion).holes
    for position, value in values.items():
        if not holes[position].sort.accepts(value.sort):
            raise InputError(
                f"{fact.bound[position]} is {holes[position].sort.describe()}",
                "give it a value of that kind",
            )
    return partly_specialised(fact.theorem, values) if values else fact.theorem


def _match_sets(general: Sort, special: Sort, sets: dict[Sort, Sort]) -> None:
    if general.kind == "set" and special.is_space:
        sets.setdefault(general, special)
    elif general.inner and special.inner and general.kind == special.kind:
        _match_sets(general.inner, special.inner, sets)


def _instantiated(name: str, theorem: Theorem, arguments: list[Node], scope: Scope) -> Theorem:
    symbols: list[Term | Function] = [
        *variables(theorem.conclusion),
        *functions_in(theorem.conclusion),
    ]
    sets, meanings = read_interpretation(name, symbols, arguments, scope)
    return instance(over_set(theorem, sets), **meanings)


def read_interpretation(
    name: str, symbols: Sequence[Term | Function], arguments: list[Node], scope: Scope
) -> tuple[dict[Sort, Sort], dict[str, Term | Lambda]]:
    """A parameter that is not given takes the local meaning of its name."""
    scalars = [x for x in symbols if isinstance(x, Term)]
    functions = [f for f in symbols if isinstance(f, Function)]
    named = _by_name(arguments, [symbol.name for symbol in symbols])
    local = scope.words.names

    def value_of(symbol: Term | Function) -> Term | Function | None:
        parameters, node = named.get(symbol.name, ([], None))
        if node is None and symbol.name not in local:
            raise InputError(
                f"{name} needs a value for {symbol.name}", f"write {name}({symbol.name} = ...)"
            )
        if node is None or (
            node.data == "name" and not parameters and spelled(node.children[0]) in local
        ):
            return local[symbol.name if node is None else spelled(node.children[0])]
        return None if parameters else elaborate(node, scope.words)

    given = {symbol.name: value_of(symbol) for symbol in symbols}
    sets: dict[Sort, Sort] = {}
    for symbol in symbols:
        value = given[symbol.name]
        if value is not None:
            for pair in zip(_sorts(symbol), _sorts(value), strict=False):
                _match_sets(*pair, sets)
    for function in functions:  # as in P(j) = coin(p), where only the value tells the set
        is_numeric = all(sort.is_number for sort in function.domain)
        if given[function.name] is None and is_numeric:
            names, node = named[function.name]
            words = scope.words.extended(*map(variable, names, function.domain))
            if len(names) == len(function.domain):
                _match_sets(function.result, elaborate(node, words).sort, sets)
    if len(scope.words.sets) == 1:
        for sort in (s for f in functions for s in f.domain if s.kind == "set"):
            sets.setdefault(sort, *scope.words.sets.values())
    meanings: dict[str, Term | Lambda] = {}
    for x in scalars:
        value = given[x.name]
        if not isinstance(value, Term) or not retype_sort(x.sort, sets).accepts(value.sort):
            raise InputError(
                f"in {name}, {x.name} is {x.sort.describe()}", "give it a value of that kind"
            )
        meanings[x.name] = scope.unfolded(value)
    for function in functions:
        meanings[function.name] = _function_for(
            retype_function(function, sets), given[function.name], named.get(function.name), scope
        )
    return sets, meanings


def _sorts(symbol: Term | Function) -> tuple[Sort, ...]:
    return (symbol.sort,) if isinstance(symbol, Term) else (symbol.result, *symbol.domain)


def _function_for(
    function: Function,
    value: Term | Function | None,
    written: tuple[list[str], Node] | None,
    scope: Scope,
) -> Lambda:
    parameters = [fresh("x", sort) for sort in function.domain]
    if value is None and written is not None:
        names, node = written
        if len(set(names)) != len(names) or len(names) != len(parameters):
            raise InputError(
                f"{function.name} has {len(parameters)} parameter(s)", "name each once"
            )
        parameters = [variable(*pair) for pair in zip(names, function.domain, strict=True)]
        value = elaborate(node, scope.words.extended(*parameters))
    body = (
        call(value, *parameters) if isinstance(value, Function) else value
    )  # a value is a constant function
    if body is None or not function.result.accepts(body.sort):
        raise InputError(
            f"{function.name}(...) is {function.result.describe()}", "give it a value of that kind"
        )
    return scope.as_function(parameters, body)
