"""The untyped tree of a formula. It records what is written, and nothing of what it means.

| kind                | text                          | args                                |
|---------------------|-------------------------------|-------------------------------------|
| number              | its digits                    |                                     |
| symbol              | `R.hat`, `z'`, `H.cal`        | none; its scripts are `sub`, `sup`  |
| apply               |                               | the head, then what is in brackets  |
| bracket             | `()`, `[]`, `(]`, `{}`        | the items between commas            |
| add sub neg div pow |                               | the operands                        |
| times, dot          |                               | factors side by side; `a \\cdot b`   |
| call                | log exp sqrt floor binomial.. | the arguments                       |
| big                 | E Pr Var sum prod sup max ..  | the body; its range is `sub`, `sup` |
| abs norm inner      |                               | what is between the bars or angles  |
| gradient, transpose |                               | the operand                         |
| relation            | `\\le`, `=`, `\\in`, `\\sim` ..  | the two sides                       |
| and or such-that    |                               | the parts                           |
| exists, forall      |                               | the body; the variable is in `sub`  |
| list                |                               | the items between commas            |
| sign                | `\\dots`, `*`, `\\infty` ..     | the operand of `\\setminus i`        |
| opaque              | its spelling                  | the symbols in it                   |
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from checker.trusted.terms.sorts import RESERVED

AMBIGUOUS = "ambiguous"  # the text of a node whose bracketing was a guess, as in `1/2x`
_SIGN_NAMES = {"add": "plus", "sub": "minus", "neg": "minus", "div": "over"}


class Node(NamedTuple):
    kind: str
    args: tuple[Node, ...] = ()
    text: str = ""
    sub: Node | None = None
    sup: Node | None = None

    @property
    def is_letter(self) -> bool:
        """Whether it is a symbol without scripts."""
        return self.kind == "symbol" and self.sub is None and self.sup is None

    @property
    def letter(self) -> str:
        """A symbol's letter, without its font, accent and primes."""
        return self.text.rstrip("'").partition(".")[0]

    @property
    def head(self) -> Node:
        """The symbol that is applied, or else the node itself."""
        return self.args[0] if self.kind == "apply" else self

    @property
    def arguments(self) -> tuple[Node, ...]:
        return self.args[1:] if self.kind == "apply" else ()

    @property
    def children(self) -> tuple[Node, ...]:
        return (*self.args, *(script for script in (self.sub, self.sup) if script is not None))


def symbol(text: str, sub: Node | None = None) -> Node:
    return Node("symbol", text=text, sub=sub)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from walk(child)


def letters(node: Node) -> set[str]:
    return {part.text for part in walk(node) if part.kind == "symbol"}


def occurs(letter: Node, node: Node) -> bool:
    """Whether the letter stands in it, bare or with a power. The r of `r^*` or `r_1` is another."""
    alike = (part for part in walk(node) if part.text == letter.text and part.sub is None)
    return any(part.sup is None or part.sup.kind == "number" for part in alike)


def rewritten(node: Node, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied to each node, from the leaves up."""
    sub, sup = (script and rewritten(script, change) for script in (node.sub, node.sup))
    args = tuple(rewritten(arg, change) for arg in node.args)
    return change(Node(node.kind, args, node.text, sub, sup))


def unbracketed(node: Node) -> Node:
    while node.kind == "bracket" and len(node.args) == 1:
        node = node.args[0]
    return node


def without_hyphen(node: Node) -> Node:
    """The hyphen of `$L-$Lipschitz` is no minus sign."""
    if node.kind != "opaque" or not node.text.endswith(" -"):
        return node
    text = node.text.removesuffix(" -")
    named = (x for x in node.args if x.text == text)
    return Node("number", text=text) if text.isdigit() else next(named, node)


def summands(node: Node) -> list[Node]:
    node = unbracketed(node)
    if node.kind in ("add", "sub", "neg"):
        return [part for arg in node.args for part in summands(arg)]
    return [node]


def items(node: Node | None) -> tuple[Node, ...]:
    """The members of a list or a tuple. Anything else is its own only member."""
    if node is None:
        return ()
    node = unbracketed(node)
    return node.args if node.kind in ("list", "bracket") else (node,)


def _words(node: Node) -> list[str]:
    if node.kind in ("symbol", "number", "sign"):
        own = [node.text.replace("'", "_prime").replace("*", "star")]
        return own + [word for child in node.children for word in _words(child)]
    parts = [_words(child) for child in node.children]
    if node.kind in _SIGN_NAMES:
        parts.insert(len(parts) - 1, [_SIGN_NAMES[node.kind]])
    elif node.kind == "times":
        return ["".join(word for part in parts for word in part)]
    elif node.kind not in ("bracket", "list", "apply"):
        parts.insert(0, [node.text if node.kind in ("big", "call") else node.kind])
    return [word for part in parts for word in part]


def name_of(node: Node) -> str:
    """A name that a term can carry: `R_hat_S`, `z_i'`, `norm_u_minus_v`."""
    primes = node.text.count("'") if node.kind == "symbol" else 0
    words = _words(node._replace(text=node.text.rstrip("'")) if primes else node)
    name = re.sub(r"[\W_]+", "_", "_".join(words), flags=re.ASCII).strip("_")[:60]
    name = name if name[:1].isalpha() else f"x_{name}"
    return (f"{name}_0" if name in (*RESERVED, "size", "product") else name) + "'" * primes


def is_labelled_input(x: Node, y: Node) -> bool:
    """Whether they are one example. A y with a mark of its own is another label."""
    marks = [re.sub(r"\.(bf|vec)\b", "", node.text[1:]) for node in (x, y)]
    is_pair = (x.letter.lower(), y.letter.lower()) == ("x", "y") and x.kind == y.kind == "symbol"
    return is_pair and (x.sub, x.sup) == (y.sub, y.sup) and marks[0] == marks[1]


def is_listing(node: Node) -> bool:
    """Whether it is written as `(z_1, \\dots, z_n)`, with or without the brackets."""
    return any(item.text == "\\dots" for item in items(node))
