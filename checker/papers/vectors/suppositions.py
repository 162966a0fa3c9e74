"""The formulas that define or suppose something, as against those that assert it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checker.papers.context import phrases
from checker.papers.context.sentences import Mention, Mood
from checker.papers.formulas.parser import parse
from checker.papers.formulas.penalties import whole_minimum
from checker.papers.formulas.trees import Node, letters, name_of, unbracketed, walk
from checker.papers.layout import BlockKind, Link
from checker.papers.vectors import prose, symbols
from checker.papers.vectors.declarations import Says

if TYPE_CHECKING:
    from checker.papers.vectors.reader import SentenceReading

_ORDER = ("<", "\\le", ">", "\\ge")
_ONE, _TWO = Node("number", text="1"), Node("number", text="2")


def asserted_by(here: SentenceReading, mention: Mention) -> list[tuple[Link, Node]]:
    """Declare what the mention declares, and give the links that it asserts."""
    if not mention.links:
        return []
    first = mention.links[0][1]
    if first.text == "\\in":
        _membership(here, mention, first)
    elif first.text in ("\\to", "\\subset", "\\subseteq", "\\sim"):
        pass  # it gives the type of something, which the prose has dealt with
    elif first.text in ("=", "\\ne") and here.scope.latest(Says.DRAW, key=mention.node.text):
        here.suppose_case(mention, first)
    elif first.text in ("=", ":=") and (
        _attains_minimum(here, mention, first) or _defines(here, mention, first)
    ):
        return mention.links[1:]
    elif _is_supposed(here, mention):
        _suppose(here, mention)
    else:
        # With no word to assert it, it may be a condition that the next lines need.
        if mention.mood == Mood.PLAIN and _bounds_a_number(here, mention):
            here.declare(
                Says.UNREAD,
                "",
                mention,
                Node("list", tuple(mention.sides)),
                word=f"a bound on {name_of(mention.node)}",
            )
        return mention.links
    return []


def _bounds_a_number(here: SentenceReading, mention: Mention) -> bool:
    """Whether it is as `0 < \\eta \\le 1/L` is: about numbers, one of which is a side by itself."""
    sides = mention.sides
    parts = [part for side in sides for part in walk(side)]
    scalar = not any(part.kind in ("norm", "inner", "big", "apply", "opaque") for part in parts)
    scalar = scalar and not any(symbols.meaning_of(here.scope, part) for part in parts)
    ordered = all(node.text in _ORDER for _, node in mention.links)
    return scalar and ordered and any(side.kind == "symbol" for side in sides)


def _is_supposed(here: SentenceReading, mention: Mention) -> bool:
    kind = here.scopes.kind
    if mention.mood.supposes or kind in (BlockKind.DEFINITION, BlockKind.ASSUMPTION):
        return True
    if kind != BlockKind.PROOF and phrases.says("states_condition", mention.before):
        return True
    shown = mention.formula is not None and mention.formula.display
    is_range = mention.mood == Mood.PLAIN and _bounds_a_number(here, mention)
    return is_range and kind != BlockKind.PROOF and not shown


def _hold(here: SentenceReading, mention: Mention, relation: Node, key: str = "") -> None:
    """It holds for all values of the symbols that its sentence says "for all" of."""
    others = (m for m in here.sentence.mentions if m.mood == Mood.QUANTIFIED and m is not mention)
    every = () if mention.mood == Mood.QUANTIFIED else tuple(x for m in others for x in m.subjects)
    until = here.scopes.of_condition(mention, is_range=True).until
    here.declare(Says.SUPPOSITION, key, mention, None, relation, Node("list", every), until=until)


def _suppose(here: SentenceReading, mention: Mention) -> None:
    links = [node for _, node in mention.links]
    links += [links[0]._replace(args=(other, links[0].args[1])) for other in mention.subjects[:-1]]
    # In a proof, a new supposition on a symbol is another case, and replaces the last.
    is_case = (
        mention.mood == Mood.SUPPOSED and here.scopes.kind == BlockKind.PROOF and len(links) == 1
    )
    for link in links if here.scopes.kind != BlockKind.DEFINITION else ():
        _hold(here, mention, link, name_of(link.args[0]) if is_case else "")


def _membership(here: SentenceReading, mention: Mention, relation: Node) -> None:
    space, node = relation.args[1], mention.node
    if space.kind == "opaque" and space.text.startswith("\\partial"):
        function = parse(mention.links[0][0].right[1:])
        here.declare(Says.SUBGRADIENT, node.text, mention, node, function)
    elif (least := whole_minimum(space)) is not None:
        _minimiser(here, mention, node, least)
    elif space.text == "R.bb" and space.sup and space.sup.is_letter:
        for member in mention.subjects:
            here.note_vector(mention, member, "fixed" if mention.says("fixed") else "any")
    elif space.text == "{}" and {*space.args} == {_ONE, Node("neg", (_ONE,))}:
        _hold(here, mention, Node("relation", (Node("pow", (node, _TWO)), _ONE), "="))
    elif space.kind == "bracket" and len(space.args) == 2 and space.text != "{}":
        signs = ("\\le" if bracket in "[]" else "<" for bracket in space.text)
        for sign, pair in zip(signs, ((space.args[0], node), (node, space.args[1])), strict=True):
            if pair[1].text != "\\infty":
                _hold(here, mention, Node("relation", pair, sign))
    elif space.is_letter and here.scope.latest(Says.CONVEX_SET, key=name_of(space)):
        for member in mention.subjects:
            here.note_vector(mention, member, "any")
            _hold(here, mention, relation._replace(args=(member, space)))
    elif symbols.is_vector(here.scope, node):
        here.declare(Says.UNREAD, "", mention, node, word=f"the set that {name_of(node)} lies in")


def _minimiser(here: SentenceReading, mention: Mention, pattern: Node, least: Node) -> None:
    space = least.sub.args[1] if least.sub and least.sub.kind == "relation" else None
    prose.declare_minimiser(here, mention, pattern, least, space)


def _attains_minimum(here: SentenceReading, mention: Mention, relation: Node) -> bool:
    """`F(u) = \\min_w F(w)` says that u is a minimiser, unless the text has said what u is."""
    value, least = relation.args
    if least.kind != "big" or least.text not in ("min", "inf") or len(value.arguments) != 1:
        return False
    place = least.sub.args[0] if least.sub and least.sub.kind == "relation" else least.sub
    point = value.arguments[0]
    if place is None or unbracketed(least.args[0]) != Node("apply", (value.head, place)):
        return False
    if mention.mood == Mood.CONDITION or here.sentence.says("denies"):
        return False
    if point.head.kind != "symbol" or symbols.meaning_of(here.scope, point):
        return False
    _minimiser(here, mention, point, least._replace(text="argmin"))
    return True


def _defines(here: SentenceReading, mention: Mention, relation: Node) -> bool:
    pattern, body = relation.args
    head, known = pattern.head, symbols.meaning_of(here.scope, pattern)
    if head.kind != "symbol" or not mention.links[0][0].first:
        return False
    is_vector = symbols.is_vector(here.scope, head._replace(sup=None))
    if head.sup and head.sup.kind == "number" and not is_vector:
        return False
    if symbols.is_sample(pattern) or symbols.as_point(body) is not body:
        return True  # it lists a sample, or the parts of a point
    if not all(arg.kind == "symbol" for arg in pattern.arguments):
        return False
    announced = relation.text == ":=" or mention.mood in (Mood.DEFINED, Mood.INTRODUCED)
    time = symbols.time_of(head, raised=is_vector)
    if time is not None and time.kind == "number" and not pattern.arguments:
        if announced and body.kind not in ("symbol", "number") and time.text != "0":
            here.declare(Says.DEFINITION, head.text, mention, pattern, body)  # v_1 and v_2
            return True
        if here.scopes.kind == BlockKind.PROOF and not mention.mood.supposes:
            return False
        here.declare(Says.SUPPOSITION, "", mention, body=relation._replace(text="="))
        if symbols.is_vector(here.scope, head):
            here.declare(Says.FIRST_STEP, "", mention, body=time)
        return True
    if not announced and (
        (known and known.offset >= here.section_start)
        or (here.scopes.kind == BlockKind.PROOF and (known or mention.mood == Mood.ASSERTED))
    ):
        return False
    if (
        pattern.arguments
        and here.scope.latest(Says.PROPERTY, key=symbols.function_key(head))
        and not announced
    ):
        return False
    widened = whole_minimum(body)
    if widened is not None:
        _minimiser(here, mention, pattern, widened)
    elif time is not None and (unbracketed(time).kind != "symbol" or head.text in letters(body)):
        if head.text in here.in_norms and head.text in letters(body):
            here.note_vector(mention, head)
        if not symbols.is_vector(here.scope, body) and not symbols.is_vector(here.scope, head):
            return False
        here.declare(Says.RECURRENCE, head.text, mention, pattern, body)
    elif head.text in letters(body) and any(part.head == head for part in walk(body)):
        return False
    elif (
        pattern.is_letter
        and not symbols.is_vector(here.scope, body)
        and not any(
            part.kind in ("norm", "inner", "big", "apply", "transpose") for part in walk(body)
        )
    ):
        # A number may already stand in hypotheses, so its value is one more of those.
        until = here.scopes.of_condition(mention).until
        here.declare(
            Says.SUPPOSITION,
            f"{head.text} =",
            mention,
            body=relation._replace(text="="),
            until=until,
        )
    else:
        here.declare(Says.DEFINITION, head.text, mention, pattern, body)
    return True
