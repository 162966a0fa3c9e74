"""Rewrites the formulas of a document into the spellings that the readers know."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.sentences import Mention, Sentence, sentences_of
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    rewritten,
    symbol,
    unbracketed,
    walk,
)
from checker.papers.layout import Document

Change = Callable[[Node], Node]
_POINTS = ("z", "xi")
_MEANS = ("big", "times")  # an expectation, or a multiple of a sum
_DOT = Node("sign", text="\\cdot")
_AVERAGES = ("E", "P", "p", "Pr", "Var")


def sentences_in_usual_notation(document: Document) -> list[Sentence]:
    sentences = list(sentences_of(document))
    mentions = [mention for sentence in sentences for mention in sentence.mentions]
    parts = _parts(mentions)
    for habit in _HABITS:
        if (change := habit(mentions, parts)) is not None:
            for mention in mentions:
                mention.rewrite(change)
            parts = _parts(mentions)
    return sentences


def _parts(mentions: Sequence[Mention]) -> set[Node]:
    return {part for mention in mentions for side in mention.sides for part in walk(side)}


def _is_raised(node: Node) -> bool:
    in_brackets = node.sup is not None and node.sup.text == "()" and len(node.sup.args) == 1
    is_data = node.text.rstrip("'") in (*_POINTS, *SPELLINGS["pair"])
    return node.kind == "symbol" and is_data and in_brackets and node.sub is None


def _raised_indices(mentions: Sequence[Mention], parts: set[Node]) -> Change | None:
    """`(x^{(i)}, y^{(i)})` is `(x_i, y_i)`."""
    letters = {part.letter for part in parts if _is_raised(part)}
    if not (letters & {*_POINTS} or letters >= {*SPELLINGS["pair"]}):
        return None
    if any(part.letter in letters and part.sub for part in parts):
        return None  # a subscript then numbers something else
    return lambda x: symbol(x.text, unbracketed(x.sup)) if x.sup and _is_raised(x) else x


def _names_sample(mention: Mention) -> bool:
    """Whether it is `D_n`, `D_{train}` or `Z^n`, and is listed or drawn as a sample is."""
    node, relation = mention.node, mention.links[0][1]
    script, value = node.sub or node.sup, relation.args[1]
    if node.letter not in SPELLINGS["sample"] or script is None or (node.sub and node.sup):
        return False
    if relation.text == "\\sim":
        return node.sub is not None and value.sup == script
    if relation.text not in ("=", ":=") or not is_listing(value):
        return False
    is_size = script.is_letter and script in (part.sub for part in walk(items(value)[-1]))
    return is_size or script.text in ("train", "tr")


def _sample_with_script(mentions: Sequence[Mention], parts: set[Node]) -> Change | None:
    """It is called S, unless the text has another S, or more samples of its letter."""
    given = [m for m in mentions if m.links and m.node.kind == "symbol"]
    name = next((m.node for m in given if _names_sample(m)), None)
    if name is None or not all(_names_sample(m) for m in given if m.node == name):
        return None

    def is_it(node: Node) -> bool:
        same = node.sub == name.sub if name.sub else node.sup == name.sup
        return node.kind == "symbol" and node.text.rstrip("'") == name.text and same

    others = [x for x in parts if x.kind == "symbol" and not is_it(x)]
    has_siblings = name.sub and any(x.text == name.text and x.sub for x in others)
    if has_siblings or any(x.text.rstrip("'") == "S" for x in others):
        return None

    def renamed(node: Node) -> Node:
        text, mark = "S" + "'" * node.text.count("'"), node.sup if name.sub else node.sub
        return Node("symbol", text=text, sup=mark) if is_it(node) else node

    return renamed


def _is_entry(node: Node) -> bool:
    is_indexed = node.sub is not None and node.sub.is_letter and node.sub.text in ("i", "j")
    return node.kind == "symbol" and node.text == "S" and is_indexed and node.sup is None


def _entries_of_sample(mentions: Sequence[Mention], parts: set[Node]) -> Change | None:
    """In a text that writes `M(S, S_i)`, the `S_i` is a point and not a sample."""
    pairs = (part.arguments for part in parts if len(part.arguments) == 2)
    if not any(first == symbol("S") and _is_entry(second) for first, second in pairs):
        return None
    return lambda node: node._replace(text="z") if _is_entry(node) else node


def _has_point_below(node: Node) -> bool:
    head = node.head
    if len(node.arguments) != 1 or head.kind != "symbol" or head.sub is None or head.sup:
        return False
    is_point = head.sub.kind == "symbol" and head.sub.text.rstrip("'") in _POINTS
    return is_point and head.sub.sup is None and head.letter not in _AVERAGES


def _point_under_loss(mentions: Sequence[Mention], parts: set[Node]) -> Change | None:
    """`L_z(h)` is `L(h, z)`, if some point below it has an index. A bare z may be a sample."""
    below = (part.head.sub for part in parts if _has_point_below(part))
    if not any(point and point.sub for point in below):
        return None

    def moved(node: Node) -> Node:
        if not (node.head.sub and _has_point_below(node)):
            return node
        return node._replace(args=(node.head._replace(sub=None), *node.arguments, node.head.sub))

    return moved


def _is_spelt_out(item: Node) -> bool:
    return item.text == "=" and item.args[0].letter in _POINTS and len(items(item.args[1])) == 2


def _points_with_parts(mentions: Sequence[Mention], parts: set[Node]) -> Change | None:
    """`\\{z_1 = (x_1, y_1), \\dots\\}` lists the points `z_i`."""
    if not any(map(_is_spelt_out, parts)):
        return None

    def shortened(node: Node) -> Node:
        if node.kind != "bracket" or not is_listing(node):
            return node
        return node._replace(args=tuple(x.args[0] if _is_spelt_out(x) else x for x in node.args))

    return shortened


def _is_measure(node: Node) -> bool:
    return node.kind == "symbol" and node.text == "P" and node.sup is None


def _measure_as_operator(mentions: Sequence[Mention], parts: set[Node]) -> Change | None:
    """In a text that defines `Pf` or `P_n f`, each is a function of f. So is `(P - P_n) f`."""

    def applied(node: Node) -> Node:
        if node.kind != "times" or len(node.args) != 2 or not node.args[1].is_letter:
            return node
        measure, function = unbracketed(node.args[0]), node.args[1]
        if measure.kind == "sub" and all(map(_is_measure, measure.args)):
            both = tuple(applied(Node("times", (each, function))) for each in measure.args)
            return Node("bracket", (Node("sub", both),), "()")
        head = measure._replace(text="P.mean")
        return Node("apply", (head, function)) if _is_measure(measure) else node

    defined = (m for m in mentions if m.links and m.links[0][1].text in ("=", ":="))
    is_used = any(applied(m.node) != m.node and m.sides[1].kind in _MEANS for m in defined)
    return applied if is_used else None


def _is_uniform_norm(node: Node) -> bool:
    is_uniform = node.kind == "norm" and node.sub == Node("sign", text="\\infty")
    return is_uniform and any(part.arguments[1:] == (_DOT,) for part in walk(node))


def _norm_over_points(mentions: Sequence[Mention], parts: set[Node]) -> Change | None:
    """`\\|f(h, \\cdot)\\|_\\infty` is `\\sup_z |f(h, z)|`."""

    def supremum(node: Node) -> Node:
        if not _is_uniform_norm(node) or symbol("z") in walk(node):
            return node
        body = rewritten(node.args[0], lambda part: symbol("z") if part == _DOT else part)
        return Node("big", (Node("abs", (body,)),), "sup", symbol("z"))

    return supremum if any(map(_is_uniform_norm, parts)) else None


_HABITS = (
    _norm_over_points,
    _points_with_parts,
    _raised_indices,
    _sample_with_script,
    _entries_of_sample,
    _point_under_loss,
    _measure_as_operator,
)
