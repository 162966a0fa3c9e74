"""What the words of a sentence say of functions, minimisers, samples and random indices."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from checker.papers.context import phrases
from checker.papers.context.sentences import Mention
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    name_of,
    symbol,
    unbracketed,
    walk,
)
from checker.papers.layout import BlockKind
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import THE_LOSS, Says

if TYPE_CHECKING:
    from checker.papers.vectors.reader import SentenceReading

_WITH_CONSTANTS = ("smooth", "lipschitz", "strongly_convex")  # a Lipschitz gradient is smoothness
_SETS = ("C", "K", "W", "X", "Omega", "Theta")
_ONE_IN_N = Node("div", (Node("number", text="1"), symbol("n")))


def read_prose(here: SentenceReading) -> None:
    for mention in here.sentence.mentions:
        _listing(here, mention)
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
    if here.scopes.kind not in (BlockKind.PROOF, BlockKind.DEFINITION) and not here.sentence.says(
        "defines_property"
    ):
        _properties(here)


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


def _is_qualified(words: str) -> bool:
    """Whether a clause that names a property has a word in it that was not understood."""
    clauses = (c for c in re.split(r"[,.;:()]|\bthen\b", words) if phrases.says("property", c))
    found = (word for clause in clauses for word in re.findall(r"non-\w+|[^\W\d]+", clause))
    return not all(map(phrases.phrase("property_clause").fullmatch, found))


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
    listings = [listing for m in named if (listing := _listed(m))]
    parts += [item for listing in listings for item in items(listing)]
    points = [z for z in map(symbols.as_point, parts) if symbols.is_point(scope, z)]
    new = [z for z in points if z.text.endswith("'")]
    listed = bool(listings) and len({*new}) == 1 and len(points) > len(new)
    if here.sentence.says("replaces") or listed:
        old = next((z.sub for z in (*new, *points) if z.sub and z.sub.is_letter), None)
        scripted = [m for m in named if m.node.sup or m.node.sub]
        for mention in scripted or named:  # beside `S^i`, an S' is a whole second sample
            node = mention.node
            if (position := node.sup or node.sub or old) and symbols.is_index(position):
                point = new[0] if new else symbol("z'")
                here.declare(Says.REPLACED, node.text, mention, node, point, unbracketed(position))
                mention.taken = mention.taken or listed
    for mention in mentions:
        if mention.node.is_letter and mention.says("place_of_difference"):
            here.declare(Says.REPLACED, "S'", mention, symbol("S'"), symbol("z'"), mention.node)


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
            here.declare(Says.UNREAD, "", mention, word=f"where {name_of(mention.node)} is sought")
            continue
        body = objective.node
        if body.head.kind != "symbol":  # the formula itself, in the one vector that has no meaning
            places = [
                n for n in walk(body) if n.is_letter and n.letter in ("w", "x", "theta", "u", "v")
            ]
            body = Node("big", (body,), "argmin", places[0] if places else None)
        here.declare(
            Says.MINIMISER, mention.node.head.text, mention, mention.node, body, as_set(space)
        )


def as_set(space: Node | None) -> Node | None:
    """None for the whole space."""
    return None if space is None or space.text == "R.bb" else space


def _projection(here: SentenceReading) -> None:
    if not here.sentence.says("projection"):
        return
    for mention in here.sentence.mentions:
        sides = (mention.node, *(node.args[1] for _, node in mention.links))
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


def _subject(here: SentenceReading, mention: Mention) -> tuple[str, bool] | None:
    """The function or the set that a mention names, and whether it is a set."""
    node = mention.node
    if mention.links:
        relation = mention.links[0][1]
        if relation.text in ("\\subset", "\\subseteq"):
            return name_of(node), True
        if relation.text != "\\to":
            return None
        node = node.args[0] if node.kind == "such-that" else relation.args[1]
    node = node.args[0] if node.kind == "opaque" and "cdot" in node.text and node.args else node
    head = (items(node)[0] if is_listing(node) else node).head
    of_sample = any(map(symbols.is_sample, node.arguments))
    if head.kind != "symbol" or of_sample or symbols.is_point(here.scope, head):
        return None
    described = node.is_letter and mention.says("has_property")
    if described and node.letter in _SETS:
        return name_of(head), True
    if mention.says("names_set") or (
        head.text.endswith(".cal") and head.letter not in "LR" and not node.arguments
    ):
        return name_of(head), True
    named = (
        symbols.is_function(here.scope, head)
        or described
        or mention.says("names_function")
        or node.arguments
    )
    return (symbols.function_key(head), False) if named else None


def _properties(here: SentenceReading) -> None:
    sentence = here.sentence
    if not sentence.says("property"):
        return
    if sentence.says("drops_property"):
        named_here = [word for word in ("convex", "smooth", "lipschitz") if word in sentence.words]
        said = here.scope.all(Says.PROPERTY)
        here.scope.withdraw([d for d in said if any(word in d.word for word in named_here)])
    if not (sentence.mentions or sentence.says("loss")):
        return
    stretches = (
        [sentence.mentions[0].before, *(m.after for m in sentence.mentions)]
        if sentence.mentions
        else [sentence.words]
    )
    if any(map(_is_qualified, stretches)):
        if (
            here.scopes.statement is not None
            or sentence.says("supposes")
            or "let " in sentence.words
        ):
            here.declare(Says.UNREAD, "", None, word="a property with a qualification")
        return
    named = [_subject(here, mention) for mention in sentence.mentions]
    words = sentence.mentions[0].before if sentence.mentions else sentence.words
    by_word = phrases.says("loss", words) or (sentence.says("loss") and not any(named))
    subjects = [s for s in named if s][:1] or [(here.last_function, False)]
    # In "a convex loss f" the subject follows. In "the loss is convex, and let ..." it does not.
    if by_word and not (
        named[:1] != [None] and any(named) and sentence.mentions[0].says("names_function")
    ):
        subjects = [(THE_LOSS, False)]
    _plain_properties(here, subjects, words, None)
    for k, mention in enumerate(sentence.mentions):
        word = next((word for word in _WITH_CONSTANTS if mention.says(f"constant_of_{word}")), None)
        if word:
            for key, _ in subjects:
                _declare(here, key, word, mention, _constant(mention.node))
        elif (subject := named[k]) is not None:
            joined = k and named[k - 1] and phrases.phrase("joins").fullmatch(mention.before)
            subjects = [*subjects, subject] if joined else [subject]
        _plain_properties(here, subjects, mention.after, mention, constant=word)


def _constant(node: Node) -> Node:
    """The hyphen of `$L-$Lipschitz` is no minus sign."""
    hyphened = (
        node.kind == "opaque" and len(node.args) == 1 and node.text == f"{node.args[0].text} -"
    )
    return node.args[0] if hyphened else node


def _plain_properties(
    here: SentenceReading,
    subjects: list[tuple[str, bool]],
    words: str,
    mention: Mention | None,
    constant: str | None = None,
) -> None:
    for key, is_set in subjects:
        if is_set:
            if phrases.says("is_convex", words):
                here.declare(
                    Says.CONVEX_SET,
                    key,
                    mention,
                    next((m.node for m in here.sentence.mentions if name_of(m.node) == key), None),
                )
        else:
            for word in ("convex", "differentiable", "nonnegative"):
                if phrases.says(f"is_{word}", re.sub(phrases.source("convex_set"), "", words)):
                    _declare(here, key, word, mention, None)
            supposed = here.scopes.statement is not None or here.sentence.says("supposes")
            if supposed and not constant and phrases.says("unmeasured_property", words):
                here.declare(Says.UNREAD, "", mention, word="a property that has no constant")


def _declare(
    here: SentenceReading, key: str, word: str, mention: Mention | None, constant: Node | None
) -> None:
    """What a new section or a theorem says of a function takes the place of what others said."""
    if here.scopes.kind != BlockKind.ASSUMPTION:
        stale = [d for d in here.scope.all(Says.PROPERTY, key=key) if d.offset < here.section_start]
        here.scope.withdraw([d for d in stale if d.until == math.inf and d.extra is None])
    if (
        re.search(r"_S\b", key)
        or here.scope.latest(Says.DEFINITION, key=key)
        or any(
            d.subject and name_of(d.subject.head) == key and d.subject.arguments
            for d in here.scope.all(Says.DEFINITION)
        )
    ):
        here.declare(Says.UNREAD, "", mention, word=f"what is said of {key}")
        return
    lasting = symbol(key) if here.scopes.kind == BlockKind.ASSUMPTION else None
    here.declare(Says.PROPERTY, key, mention, None, constant, lasting, word)
    here.last_function = key
