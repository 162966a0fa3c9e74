"""A theorem that gives an algorithm's stability as a constant: `\\beta = 2L^2/(\\lambda n)`.

It is read as the bound that it stands for, on the change in the loss when one point is replaced.
"""

from __future__ import annotations

import math
import re
import tomllib
from collections.abc import Mapping
from importlib import resources
from typing import Any, NamedTuple

from checker.papers.context import phrases
from checker.papers.formulas.parser import parse
from checker.papers.formulas.trees import Node, letters, rewritten, symbol, walk
from checker.papers.layout.idioms import tokens_of
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import THE_LOSS, Declaration, Says, VectorScope

_TABLE = resources.files(__package__).joinpath("algorithms.toml").read_text("utf-8")
_ALGORITHMS: list[dict[str, Any]] = tomllib.loads(_TABLE)["algorithm"]
_PLACEHOLDER = re.compile(r"\b(LOSS|SIZE|LIPSCHITZ|SMOOTH|STEP|FIRST|LAST)\b")
_SIZES = ("n", "m", "N")
_OWN_LETTERS = {"U", "V", "r", "l", "z"}
_KEPT = (Says.PROPERTY, Says.SUPPOSITION, Says.COUNT, Says.SAMPLE)


class StatedConstant(NamedTuple):
    scope: VectorScope
    bound: Node
    steps: tuple[tuple[VectorScope, Node], ...] = ()  # lines that may prove it
    needs: Node | None = None  # a hypothesis that the theorem ought to have


def _tree(text: str, meanings: Mapping[str, Node]) -> Node:
    text = _PLACEHOLDER.sub(r"\\mathrm{\1}", text)

    def meant(node: Node) -> Node:
        return meanings.get(node.text, node) if node.is_letter else node

    return rewritten(parse(tokens_of(text, 0, len(text))), meant)


def size_in(bound: Node) -> str | None:
    sizes = [name for name in _SIZES if name in letters(bound)]
    return sizes[0] if len(sizes) == 1 else None


def lipschitz_in(scope: VectorScope) -> Declaration | None:
    return next((d for d in scope.all(Says.PROPERTY) if d.word == "lipschitz" and d.body), None)


def names_descent(words: str) -> bool:
    return phrases.says("descent", words)


def stability_claim(
    scope: VectorScope, right: Node, words: str, offset: int, pinned: str | None
) -> StatedConstant | None:
    """`words` are those of the theorem so far, and `pinned` the algorithm that a pin names."""
    lipschitz, size = lipschitz_in(scope), size_in(right)
    if not (lipschitz and lipschitz.body and size) or lipschitz.body.text not in letters(right):
        return None
    applied = scope.latest(Says.LOSS)
    loss = symbol(lipschitz.key if lipschitz.key != THE_LOSS else applied.key if applied else "ell")
    sample = Declaration(Says.SAMPLE, "", offset, math.inf, symbol("z"), symbol(size))
    for algorithm in _ALGORITHMS:
        if (
            re.fullmatch(algorithm["pins"], pinned)
            if pinned
            else re.search(algorithm["words"], words)
        ):
            return _of_algorithm(algorithm, scope, sample, lipschitz.key, loss, right)
    return None if names_descent(words) else _of_minimiser(scope, sample, loss, right)


def _of_minimiser(
    scope: VectorScope, sample: Declaration, loss: Node, bound: Node
) -> StatedConstant | None:
    rule = scope.latest(Says.MINIMISER)
    if rule is None or rule.subject is None or "S" not in letters(rule.subject):
        return None
    other = symbol("S")._replace(sub=Node("list", (symbol("i"), symbol("z'"))))
    moved = rewritten(rule.subject, lambda node: other if node == symbol("S") else node)
    losses = tuple(Node("apply", (loss, w, symbol("z"))) for w in (moved, rule.subject))
    count = sample._replace(says=Says.COUNT, key=sample.body.text if sample.body else "")
    change = Node("abs", (Node("sub", losses),))
    return StatedConstant(
        VectorScope([*scope.declarations, sample, count]), Node("relation", (change, bound), "\\le")
    )


def _of_algorithm(
    algorithm: Mapping[str, Any],
    scope: VectorScope,
    sample: Declaration,
    key: str,
    loss: Node,
    bound: Node,
) -> StatedConstant | None:
    said = {d.word: d for d in reversed([*scope.all(Says.PROPERTY, key=key)])}
    total = next((n for n in walk(bound) if n.text == "sum" and n.sub and n.sup), None)
    if said.keys() - {"differentiable", "nonnegative"} != {*algorithm["properties"]}:
        return None
    if total is None or total.sub is None or total.sup is None or total.sub.text != "=":
        return None
    step, (time, first) = total.args[0], total.sub.args
    if step.kind != "symbol" or step.sub != time or not first.text.isdigit():
        return None
    meanings = {word.upper(): d.body for word, d in said.items() if d.body}
    if not _OWN_LETTERS.isdisjoint(letters(Node("list", (bound, *meanings.values())))):
        return None
    meanings |= {"LOSS": loss, "SIZE": sample.body or loss, "FIRST": first, "LAST": total.sup}
    meanings["STEP"] = step._replace(sub=symbol("t"))

    def declared(says: Says, key: str, *parts: Node | None) -> Declaration:
        subject, body, extra, *_ = (*parts, None, None, None)
        return Declaration(says, key, sample.offset, math.inf, subject, body, extra)

    # What the theorem itself leaves unread counts. The paper's own iterates are not used.
    start = min(d.offset for d in said.values())
    unread = [d for d in scope.all(Says.UNREAD) if d.offset >= start]
    own = [d for d in scope.declarations if d.says in _KEPT and _is_scalar(d)]
    index = _tree(algorithm["index"], meanings)
    own += [sample, *unread, declared(Says.DRAW, index.text, index, sample.body)]
    own += [declared(Says.REPLACED, "S'", symbol("S'"), symbol("z'"), symbol("l"))]
    own += [
        declared(Says.COUNT, name) for name in letters(Node("list", (total.sup, meanings["SIZE"])))
    ]
    for update in (_tree(text, meanings) for text in algorithm["updates"]):
        own += [declared(Says.RECURRENCE, update.args[0].text, *update.args)]
    own += [declared(Says.SUPPOSITION, "", None, _tree(algorithm["start"], meanings))]
    own += [declared(Says.FIRST_STEP, "", None, first)]
    steps = tuple(
        (
            VectorScope(
                [*own, declared(Says.CASE, "", None, _tree(case, meanings))] if case else own
            ),
            _tree(line, meanings),
        )
        for case, line in algorithm["steps"]
    )
    claim = Node("relation", (_tree(algorithm["stability"], meanings), bound), "\\le")
    return StatedConstant(VectorScope(own), claim, steps, _tree(algorithm["needs"], meanings))


def _is_scalar(said: Declaration) -> bool:
    if said.says != Says.SUPPOSITION or said.body is None:
        return True
    starts = said.body.text == "=" and symbols.time_of(said.body.args[0]) is not None
    return not starts and not any(node.kind in ("norm", "inner") for node in walk(said.body))
