"""Two notations that stand for others: a family of points, and an integral over a law."""

from __future__ import annotations

from checker.papers.formulas.trees import Node, occurs, rewritten, symbol

_ONE = Node("number", text="1")


def _index_and_last(sub: Node, sup: Node | None) -> tuple[Node, Node] | None:
    """Those of `_{i=1}^n`, `_{i \\in [n]}` and `_{1 \\le i \\le n}`."""
    if sub.text == "=" and sub.args[1] == _ONE and sup is not None:
        return sub.args[0], sup
    if sup is None and sub.text == "\\in" and sub.args[1].text == "[]" and not sub.args[1].args[1:]:
        return sub.args[0], sub.args[1].args[0]
    is_between = sub.kind == "and" and [link.text for link in sub.args] == ["\\le", "\\le"]
    if sup is None and is_between and sub.args[0].args[0] == _ONE:
        return sub.args[1].args[0], sub.args[1].args[1]
    return None


def family(bracket: Node, sub: Node, sup: Node | None) -> Node | None:
    """`\\{z_i\\}_{i=1}^n` as the listing `\\{z_1, \\dots, z_n\\}`."""
    index, last = _index_and_last(sub, sup) or (None, None)
    member = bracket.args[0] if len(bracket.args) == 1 else bracket._replace(text="()")
    if index is None or last is None or not index.is_letter or not occurs(index, member):
        return None

    def at(place: Node) -> Node:
        return rewritten(member, lambda node: place if node == index else node)

    return bracket._replace(args=(at(_ONE), Node("sign", text="\\dots"), at(last)))


def integral(body: Node) -> Node | None:
    """`\\int f(z) dP(z)` and `\\int f(z) P(dz)` as a mean. The reader checks that P is a law."""
    if body.kind != "times" or not body.args[-1].arguments:
        return None
    *factors, measure = body.args
    inside = measure.arguments
    if factors[-1] == symbol("d"):
        factors.pop()
    elif all(part.kind == "times" and part.args[0] == symbol("d") for part in inside):
        inside = tuple(part.args[-1] for part in inside)
    else:
        return None
    if not factors or any(part.kind != "symbol" for part in inside):
        return None
    point = inside[0] if len(inside) == 1 else Node("bracket", inside, "()")
    value = factors[0] if len(factors) == 1 else Node("times", tuple(factors))
    return Node("big", (value,), "E", Node("relation", (point, measure.head), "\\sim"))
