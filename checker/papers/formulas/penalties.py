"""The shape of a regularised objective: a training risk, and a multiple of a squared norm."""

from __future__ import annotations

from typing import NamedTuple

from checker.papers.formulas.trees import Node, rewritten, unbracketed, walk

_ONE, _TWO = Node("number", text="1"), Node("number", text="2")


class Regularised(NamedTuple):
    risk: Node
    penalty: Node  # the factor of the squared norm


def whole_minimum(node: Node) -> Node | None:
    """An argmin reaches to the end of its formula."""
    node = unbracketed(node)
    if node.kind in ("add", "sub") and (least := whole_minimum(node.args[0])):
        return least._replace(args=(node._replace(args=(least.args[0], node.args[1])),))
    return node if node.text == "argmin" else None


def _is_squared_norm(node: Node) -> bool:
    if node.kind != "pow" or node.args[1] != _TWO or node.args[0].kind != "norm":
        return False
    norm = node.args[0]
    has_inner_product = (
        norm.sub is None or norm.sub.text == "2" or norm.sub.letter in ("H", "K", "k")
    )
    return has_inner_product and norm.args[0].is_letter


def _is_factor(part: Node, node: Node) -> bool:
    node = unbracketed(node)
    factors = {"times": node.args, "dot": node.args, "div": node.args[:1]}.get(node.kind, ())
    return node == part or any(_is_factor(part, factor) for factor in factors)


def regularised(objective: Node) -> Regularised | None:
    objective = unbracketed(objective)
    for risk, term in (objective.args, objective.args[::-1]) if objective.kind == "add" else ():
        squares = [part for part in walk(term) if _is_squared_norm(part)]
        if len(squares) == 1 and _is_factor(squares[0], term):
            factor = rewritten(term, lambda part: _ONE if _is_squared_norm(part) else part)
            return Regularised(unbracketed(risk), factor)
    return None
