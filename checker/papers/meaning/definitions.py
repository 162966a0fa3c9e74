"""Unfolding the document's own definitions, however they are spelled.

A definition is kept as two trees. Its body is read where it is used, with a placeholder for each
parameter, so that `R(h)` is whatever the text has defined it to be.
"""

from __future__ import annotations

from collections.abc import Iterator

from checker.papers.context.table import ContextEntry, Kind, TreeDefinition
from checker.papers.formulas.trees import Node, name_of, unbracketed, walk
from checker.papers.meaning import samples
from checker.papers.meaning.elaborator import Elaborator, NoReading
from checker.papers.meaning.setting import SAMPLE, class_members_in
from checker.trusted.terms import REAL, Sort, Term, substitute, variables

_FORGOTTEN = 30_000  # characters
INDEX_LETTERS = ("i", "j", "k", "t")


def parameters_of(pattern: Node, reader: Elaborator) -> list[Node]:
    """The arguments, and in scripts the samples, points and indices: the S and h of `L_S(h)`."""
    found = [arg for arg in pattern.arguments if arg.is_letter]
    heads = {part.head for part in walk(pattern) if part.kind == "apply"} | {pattern}
    for part in walk(pattern):
        varies = part.text in INDEX_LETTERS or samples.is_sample(reader, part)
        if part.is_letter and part not in heads and (varies or samples.is_point(reader, part)):
            found.append(part)
        elif part is not pattern.head and part.kind == "symbol" and samples.is_point(reader, part):
            found += [part] if part.text.endswith("'") else []
    return list(dict.fromkeys(found))


def _match(
    pattern: Node | None, use: Node | None, holes: list[Node], found: dict[Node, Node]
) -> bool:
    if pattern is None or use is None:
        return pattern is use
    if pattern in holes:
        return found.setdefault(pattern, use) == use
    if pattern.kind == "bracket" and use.kind != "bracket":
        return False
    same = (pattern.kind, pattern.text, len(pattern.args)) == (use.kind, use.text, len(use.args))
    pairs = [
        *zip(pattern.args, use.args, strict=False),
        (pattern.sub, use.sub),
        (pattern.sup, use.sup),
    ]
    return same and all(_match(p, u, holes, found) for p, u in pairs)


def _matches(reader: Elaborator, node: Node) -> Iterator[tuple[ContextEntry, dict[Node, Node]]]:
    for entry in reader.context.entries(node.head.text):
        if entry.kind in (Kind.NUMBER, Kind.INTEGER, Kind.SAMPLE) and node.is_letter:
            return  # the symbol has been introduced afresh
        if entry.kind != Kind.DEFINITION or entry in reader.unfolding:
            continue
        pattern, found = entry.value.pattern, dict[Node, Node]()
        holes = parameters_of(pattern, reader)
        if _match(pattern, node, holes, found):
            if all(_fits(reader, hole, use) for hole, use in found.items()):
                yield entry, found
        elif (
            holes
            and all(samples.is_sample(reader, hole) for hole in holes)
            and (node.is_letter or node == pattern.head)
        ):  # G for G(S)
            yield entry, {}


def _fits(reader: Elaborator, hole: Node, use: Node) -> bool:
    """`L_S` is not `L_D`, and `c_i` is not `c_{max}`."""
    if samples.is_sample(reader, hole):
        return reader.attempt(use, SAMPLE) is not None
    if hole.text in INDEX_LETTERS:
        return use.kind in ("number", "add", "sub") or (use.is_letter and len(use.text) == 1)
    return hole == use or reader.attempt(use, SAMPLE) is None  # A(theta) says nothing of A(S)


def definition_of(reader: Elaborator, node: Node) -> ContextEntry | None:
    found = (entry for entry, _ in _matches(reader, node)) if node.head.kind == "symbol" else ()
    return next(iter(found), None)


def is_defined(reader: Elaborator, node: Node) -> bool:
    return definition_of(reader, node) is not None


def unfold(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if node.head.kind != "symbol" or name_of(node) in reader.local:
        return None
    failure = None
    opaque, doubts, known = len(reader.opaque), len(reader.doubts), len(reader.known)

    for entry, given in _matches(reader, node):
        try:
            found = _instance(reader, entry, given, want)
        except NoReading as error:
            del reader.opaque[opaque:], reader.doubts[doubts:], reader.known[known:]

            failure = error
            break
        if found is not None:
            reader.used[entry] = None
            return found
    if failure is None:
        return None
    is_loss = len(node.arguments) == 2 and any(samples.is_point(reader, x) for x in node.arguments)
    # A loss is still some function, and a letter that was defined long ago has its usual meaning.
    if want == REAL and (is_loss or reader.context.offset - entry.origin.offset > _FORGOTTEN):
        reader.may_be_narrower(f"the definition of {name_of(node.head)} was not understood")
        return None
    if want == REAL and entry.value.body.kind not in ("bracket", "gradient"):
        return reader.opaque_number(node)
    raise failure


def _instance(
    reader: Elaborator, entry: ContextEntry, given: dict[Node, Node], want: Sort
) -> Term | None:
    definition: TreeDefinition = entry.value
    of_samples = {
        hole: reader.term(hole, SAMPLE) for hole in given if samples.is_sample(reader, hole)
    }
    names = {name_of(hole): hole for hole in given if hole not in of_samples}
    # Only bound variables that are random, or indices, reach into a definition.
    outer, held, opaque = reader.local, reader.held, len(reader.opaque)
    reaching = {name: x for name, x in outer.items() if x or name in INDEX_LETTERS}
    reader.local = reaching | dict.fromkeys(names)
    reader.held = frozenset(of_samples.values())
    reader.unfolding.append(entry)
    try:
        body = reader.term(unbracketed(definition.body), want)
    finally:
        reader.unfolding.pop()
        reader.local, reader.held = outer, held
    varies = len(given) > 1 or any(hole != use for hole, use in given.items())
    if len(reader.opaque) > opaque and varies:
        raise NoReading("a part of its definition was not understood")
    values = {x: reader.term(given[hole], SAMPLE) for hole, x in of_samples.items()}
    for name, hole in names.items():
        stem = f"{name.rstrip(chr(39))}#{name.count(chr(39))}"
        placeholders = [x for x in variables(body) if x.name == stem]
        if not placeholders and hole != given[hole] and hole.text not in INDEX_LETTERS:
            return None  # it is part of the name, as the A of `R(A, S)` is
        for x in placeholders:
            is_rule = x in class_members_in(body)
            values[x] = reader.term(
                Node("rule", (given[hole],)) if is_rule else given[hole], x.sort
            )
    return substitute(body, values)
