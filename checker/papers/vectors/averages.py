"""The sums, suprema and expectations in a formula about vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checker.papers.formulas.trees import Node, items, letters, name_of, unbracketed
from checker.papers.meaning.elaborator import NoReading
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import Says, VectorScope
from checker.papers.vectors.symbols import LAW, POINT, RUN, RUNS, SAMPLE
from checker.trusted.terms import (
    INTEGER,
    ONE,
    REAL,
    VECTOR,
    Sort,
    Term,
    bind,
    equal,
    expectation,
    iid,
    indicator,
    substitute,
    subterms,
    summation,
    supremum,
    variables,
)

if TYPE_CHECKING:
    from checker.papers.vectors.elaborator import VectorElaborator


def large(reader: VectorElaborator, node: Node, sort: Sort) -> Term:
    if node.text == "E" and sort == REAL and node.sup is None:
        return _mean(reader, node)
    if node.text == "Pr" and sort == REAL:
        return expectation(RUN, RUNS, _case(reader, node.args[0]))
    if node.text in ("sup", "max") and node.sub and sort == REAL:
        return _supremum(reader, node.sub, node.args[0])
    if node.text not in ("sum", "prod") or node.sub is None:
        raise NoReading(f"this {node.text} was not read")
    letter, other = node.sub.args if node.sub.kind == "relation" else (node.sub, None)
    if not letter.is_letter or node.sub.text not in (letter.text, "=", "\\ne"):
        raise NoReading("the range of a sum was not read")
    if node.sup is None and not reader.scope.latest(Says.SAMPLE):
        raise NoReading("the limits of a sum were not read")
    replaced = (d.extra for d in reader.scope.all(Says.REPLACED))
    if (
        other
        and node.sub.text == "\\ne"
        and letter in replaced
        and other.text in letters(node.args[0])
    ):
        letter, other = other, letter  # `i \\ne j`, where i is the position that was changed
    lo = reader.index(other) if other and node.sub.text == "=" else ONE
    hi, j = reader.index(node.sup) if node.sup else reader.size, reader.unused("j", INTEGER)
    with reader.binding({letter.text: j}):
        body = reader.vector(node.args[0]) if sort == VECTOR else reader.number(node.args[0])
    total = bind("prod", j, lo, hi, body) if node.text == "prod" else summation(body, j, lo, hi)
    if other is None or node.sub.text == "=":
        return total
    if node.text == "prod" or lo is not ONE or hi is not reader.size:
        raise NoReading("the range of a sum was not read")
    return total - substitute(body, {j: reader.index(other)})


def _supremum(reader: VectorElaborator, condition: Node, value: Node) -> Term:
    condition = condition.args[-1] if condition.kind == "such-that" else condition
    ball = condition.args[0] if condition.text == "\\le" else condition
    if ball is condition or ball.kind != "norm" or not ball.args[0].is_letter:
        raise NoReading("the range of a supremum was not read")
    w = reader.unused("w", VECTOR)
    with reader.binding({name_of(ball.args[0]): w}):
        return supremum(w, reader.number(value), reader.statement(condition))


def _case(reader: VectorElaborator, event: Node) -> Term:
    """1 where a random index is as the event says, and 0 elsewhere."""
    event = unbracketed(event)
    if event.text not in ("=", "\\ne") or not reader.scope.latest(
        Says.DRAW, key=event.args[0].text
    ):
        raise NoReading("an event was not read")
    hit = indicator(equal(*map(reader.index, event.args)))
    return hit if event.text == "=" else 1 - hit


def _mean(reader: VectorElaborator, node: Node) -> Term:
    """A bare E is over the algorithm's draws if it has any, and else over the data."""
    scope = reader.scope
    named = [part.args[0] if part.text == "\\sim" else part for part in items(node.sub)]
    if len(named) == 1 and symbols.is_point(scope, named[0]) and named[0].sub is None:
        z = reader.unused("z", POINT)
        with reader.binding({name_of(named[0]): z}):
            return expectation(z, LAW, reader.number(node.args[0]))
    body = reader.number(node.args[0])
    own = all(part.letter == "A" or scope.latest(Says.SIGNS, key=part.letter) for part in named)
    data = [x for x in variables(body) if x.sort in (POINT, SAMPLE) and "#" not in x.name]
    _require_known(scope, body, over_data=RUN not in body.free)
    if RUN in body.free and own:
        return expectation(RUN, RUNS, body)
    whole = all(symbols.is_sample(part) or symbols.is_point(scope, part) for part in named)
    if RUN in body.free or not (data and whole and scope.latest(Says.RANDOM_SAMPLE)):
        raise NoReading("what is random in it was not read")
    if named and len(named) < len(data):
        raise NoReading("an expectation in it leaves something random unaveraged")
    for x in sorted(data, key=lambda x: x.sort == SAMPLE):
        body = expectation(x, LAW if x.sort == POINT else iid(LAW, reader.size), body)
    return body


def _require_known(scope: VectorScope, body: Term, *, over_data: bool) -> None:
    """A symbol that may be random in some way that was not read is no constant."""
    chosen = [d for d in scope.all(Says.VECTOR, Says.ARBITRARY) if d.word == "fixed"]
    chosen += [] if over_data else scope.all(Says.MINIMISER)
    fixed = {name_of(d.subject) for d in chosen if d.subject}
    stated = (d.body for d in scope.all(Says.PROPERTY, Says.SUPPOSITION) if d.body)
    constants = {letter for said in stated for letter in letters(said)}
    for term in subterms(body):
        if term.op == "var" or (term.op == "app" and all(x.sort == INTEGER for x in term.args)):
            if term.sort == VECTOR and term.name not in fixed and "#" not in term.name:
                raise NoReading(f"{term.name} may be random")
            if term.sort == REAL and term.name[0].isupper() and term.name not in constants:
                raise NoReading(f"{term.name} may be random")
