"""What the words of a sentence say of minimisers, samples and random indices."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from checker.papers.context import phrases
from checker.papers.context.sentences import Mention
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    name_of,
    rewritten,
    symbol,
    unbracketed,
    walk,
)
from checker.papers.layout import BlockKind
from checker.papers.vectors import properties, symbols
from checker.papers.vectors.declarations import Says

if TYPE_CHECKING:
    from checker.papers.vectors.reader import SentenceReading

_ONE_IN_N = Node("div", (Node("number", text="1"), symbol("n")))


def read_prose(here: SentenceReading) -> None:
    for mention in here.sentence.mentions:
        _listing(here, mention)
        _described(here, mention)
    for read in (
        _norm,
        _own_definition,
        _draws,
        _changed_sample,
        _minimisers,
        _projection,
        _case_by_its_chance,
    ):
        read(here)
    if here.scopes.kind != BlockKind.DEFINITION and not here.sentence.says("defines_property"):
        properties.read_properties(here)


def _described(here: SentenceReading, mention: Mention) -> None:
    """Words that take away a symbol's usual meaning."""
    node, members = mention.node, phrases.phrase("special_set").search(mention.window)
    if mention.says("diameter"):
        here.declare(Says.UNREAD, "", mention, node, word="the diameter")
    if node.is_letter and mention.says("any_real"):
        here.declare(Says.ANY_SIGN, name_of(node), None)
    if mention.links or node.head.kind != "symbol":
        return
    if symbols.is_sample(node.head.sub) and mention.says("total_loss"):
        pattern = node if node.arguments else Node("apply", (node, symbol("w")))
        body = Node("opaque", text="a quantity named in words")
        here.declare(Says.DEFINITION, node.head.text, mention, pattern, body)
    elif members and node.is_letter and not phrases.says("is_convex", members[0]):
        here.declare(Says.OTHER_SET, name_of(node), mention)


def _norm(here: SentenceReading) -> None:
    """Where the text introduces its bars, they are Euclidean only if it says so."""
    spellings = [m.formula.spelling for m in here.sentence.mentions if m.formula]
    introduced = any(re.fullmatch(r"(\\\||\| \|) \\cdot (\\\||\| \|)", text) for text in spellings)
    euclidean = here.sentence.says("euclidean") or any(
        re.fullmatch(r"(ell|L) [_^] \{ 2 \}", x) for x in spellings
    )
    supposed = here.scopes.statement is not None or here.sentence.says("supposes")
    if introduced and euclidean:
        here.scope.withdraw(list(here.scope.all(Says.OTHER_NORM)))
    elif introduced or (supposed and here.sentence.says("other_norm") and not euclidean):
        here.declare(Says.OTHER_NORM, "", None)


def _own_definition(here: SentenceReading) -> None:
    """Authors differ by a factor of 2 over these, so no alarm rests on one that they define."""
    if here.scopes.kind == BlockKind.DEFINITION or here.sentence.says("defines_property"):
        for word in ("strongly_convex", "smooth"):
            if re.search(word.replace("_", "[- ]"), here.sentence.words):
                here.declare(Says.REDEFINED, word, None)


def _listed(mention: Mention) -> Node | None:
    """`z_1, ..., z_n`, alone, before a relation, or after `S =`."""
    sides = [Node("list", tuple(mention.subjects)), *(node.args[1] for _, node in mention.links)]
    return next((side for side in (mention.node, *sides) if is_listing(side)), None)


def _listing(here: SentenceReading, mention: Mention) -> None:
    listing = _listed(mention)
    if listing is None:
        return
    first, last = (items(listing)[k] for k in (0, -1))
    first, last = (
        items(end)[0]._replace(text="z") if end.kind == "bracket" else end for end in (first, last)
    )
    if first.text.isdigit() and last.is_letter:
        here.declare(Says.COUNT, last.text, mention)
        if mention.node.is_letter and mention.node.text != "i" and mention.links:
            here.declare(Says.FIRST_STEP, "", mention, body=first)
    elif first.kind == "symbol" and last.sub is not None and last.sub.is_letter:
        here.declare(Says.COUNT, last.sub.text, mention)
        if here.sentence.says("signs") and first.letter in ("sigma", "epsilon", "varepsilon"):
            here.declare(Says.SIGNS, first.text, mention)
        elif symbols.is_point(here.scope, first) or symbols.is_function(here.scope, first):
            here.declare(
                Says.SAMPLE, "", mention, symbol("z") if first.letter != "xi" else first, last.sub
            )
            if here.sentence.says("drawn_sample"):
                here.declare(Says.RANDOM_SAMPLE, "", mention)
    else:
        return
    mention.taken = mention.taken or not any(node.text == "\\in" for _, node in mention.links)


def _draws(here: SentenceReading) -> None:
    if not here.sentence.says("uniform_draw") or here.sentence.says("dependent"):
        return
    mentions = here.sentence.mentions
    for mention in mentions:
        first = items(mention.node)[0] if items(mention.node) else mention.node
        if first.kind == "symbol" and first.letter in "ijIJ" and symbols.is_index(first.sub):
            sides = [side for m in mentions for side in (m.node, *(n.args[1] for _, n in m.links))]
            ranges = [s.args[-1] for s in sides if s.kind == "bracket" and s.text in ("{}", "[]")]
            size = next((end for end in ranges if end.is_letter), None)
            if size or here.scope.latest(Says.SAMPLE):
                known = here.scope.latest(Says.SAMPLE)
                here.declare(Says.DRAW, first.text, mention, first, size or (known and known.body))
                mention.taken = True
            return


def _changed_sample(here: SentenceReading) -> None:
    mentions, scope = here.sentence.mentions, here.scope
    named = [m for m in mentions if symbols.is_sample(m.node) and name_of(m.node) != "S"]
    parts = [m.node for m in mentions if not m.links]
    scripted = [m for m in named if m.node.sup or m.node.sub]
    named = scripted or named  # beside `S^i`, an S' is a whole second sample
    listings = [listing for m in named if (listing := _listed(m))]
    parts += [item for listing in listings for item in items(listing)]
    points = [z for z in map(symbols.as_point, parts) if symbols.is_point(scope, z)]
    new = [z for z in points if z.text.endswith("'")]
    listed = bool(listings) and len({*new}) == 1 and len(points) > len(new)
    if here.sentence.says("replaces") or listed:
        old = next((z.sub for z in (*new, *points) if z.sub and z.sub.is_letter), None)
        for mention in named:
            node = mention.node
            if (position := node.sup or node.sub or old) and symbols.is_index(position):
                point = new[0] if new else symbol("z'")
                here.declare(Says.REPLACED, node.text, mention, node, point, unbracketed(position))
                mention.taken = mention.taken or listed
    places = [m.node for m in mentions if m.node.is_letter and m.says("place_of_difference")]
    is_pair = symbol("S'") in (node for m in mentions for node in m.subjects)
    if is_pair and here.sentence.says("differ_in_one"):
        places.append(symbol("l"))  # the text has no name for the place
    for place in places[:1]:
        here.declare(Says.REPLACED, "S'", None, symbol("S'"), symbol("z'"), place)


def _minimisers(here: SentenceReading) -> None:
    mentions = here.sentence.mentions
    for k, mention in enumerate(mentions[:-1]):
        if not mention.says("minimises") or mention.node.head.kind != "symbol" or mention.links:
            continue
        if symbols.meaning_of(here.scope, mention.node):
            continue
        objective, space = mentions[k + 1], None
        if objective.says("over_set") and mentions[k + 2 :]:
            space = mentions[k + 2].node
        if not phrases.phrase("after_objective").match(
            (mentions[k + 2] if space else objective).after
        ):
            words = f"where {name_of(mention.node)} is sought"
            here.declare(Says.UNREAD, "", mention, mention.node, word=words)
            continue
        body = objective.node
        if body.head.kind != "symbol":  # the formula itself, in the one vector that has no meaning
            places = [
                n for n in walk(body) if n.is_letter and n.letter in ("w", "x", "theta", "u", "v")
            ]
            body = Node("big", (body,), "argmin", places[0] if places else None)
        declare_minimiser(here, mention, mention.node, body, space)


def declare_minimiser(
    here: SentenceReading, mention: Mention, point: Node, objective: Node, space: Node | None
) -> None:
    """A sample with an arbitrary point at an arbitrary place is any sample."""
    named = {x for tree in (point, objective) for x in walk(tree) if symbols.is_sample(x)}
    if len(named) == 1 and any(map(symbols.is_sample, walk(point))):
        (sample,) = named
        point, objective = (
            rewritten(tree, lambda x: symbol("S") if x == sample else x)
            for tree in (point, objective)
        )
    here.declare(Says.MINIMISER, point.head.text, mention, point, objective, as_set(space))


def as_set(space: Node | None) -> Node | None:
    """None for the whole space."""
    return None if space is None or space.text == "R.bb" else space


def _projection(here: SentenceReading) -> None:
    if not here.sentence.says("projection"):
        return
    for mention in here.sentence.mentions:
        sides = mention.sides
        for node in (part for side in sides for part in walk(side) if part.kind == "symbol"):
            if node.letter.lower() in ("p", "pi", "proj") and node.sub and node.sub.is_letter:
                here.declare(Says.PROJECTION, name_of(node), mention, node, node.sub)


def _case_by_its_chance(here: SentenceReading) -> None:
    """In "with probability 1 - 1/n the runs pick the same point", the chance names the case."""
    if here.sentence.says("both_cases"):
        here.scope.withdraw(list(here.scope.all(Says.CASE)))
        return
    draw = here.scope.latest(Says.DRAW)
    other = next((d.extra for d in here.scope.all(Says.REPLACED)), None)
    if not (draw and draw.subject and draw.body and other):
        return
    rare = _ONE_IN_N._replace(args=(_ONE_IN_N.args[0], draw.body))
    signs = {rare: "=", Node("sub", (rare.args[0], rare)): "\\ne"}
    found = [m for m in here.sentence.mentions if m.node in signs and m.says("confidence")]
    if len(found) == 1:
        index = (
            draw.subject
            if draw.subject.sub and draw.subject.sub.is_letter
            else symbol(draw.key, symbol("t"))
        )
        here.suppose_case(found[0], Node("relation", (index, other), signs[found[0].node]))
