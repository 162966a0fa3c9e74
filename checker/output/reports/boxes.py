"""A formula as it stands on the page, before it is spelt in MathML or LaTeX."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal, NamedTuple

Kind = Literal[
    "name",  # a variable, in italics
    "function",  # a function's name, upright
    "number",
    "sign",  # an operator or a relation: a line may break after it
    "symbol",  # any other mark
    "words",  # prose between formulas: a line may break after it
    "space",
    "row",
    "fenced",  # the text holds the two brackets
    "fraction",
    "stack",  # a fraction with no bar
    "root",
    "hat",
    "scripts",  # base, subscript, superscript
]


class Box(NamedTuple):
    kind: Kind
    text: str = ""
    parts: tuple[Box, ...] = ()


EMPTY, SPACE = Box("row"), Box("space")

# Each Greek letter under its name in LaTeX, which is also its name in a formula.
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδζηθικλμνξπρστυχψω"
}
GREEK |= {"epsilon": "ϵ", "varepsilon": "ε", "phi": "ϕ", "varphi": "φ", "ell": "ℓ"}
GREEK |= {name.capitalize(): c.upper() for name, c in GREEK.items() if c.upper() in "ΓΔΘΛΞΠΣΥΨΩ"}
GREEK |= {"Phi": "Φ"}


def row(*boxes: Box) -> Box:
    flat = [part for box in boxes for part in (box.parts if box.kind == "row" else (box,))]
    return flat[0] if len(flat) == 1 else Box("row", parts=tuple(flat))


def joined(separator: Box, boxes: list[Box]) -> Box:
    return row(*[part for box in boxes for part in (separator, box)][1:])


def sign(text: str) -> Box:
    return Box("sign", text)


def symbol(text: str) -> Box:
    return Box("symbol", text)


def words(text: str) -> Box:
    return Box("words", text)


def fenced(inner: Box, brackets: str = "()") -> Box:
    return Box("fenced", brackets, (inner,))


def scripts(base: Box, below: Box = EMPTY, above: Box = EMPTY) -> Box:
    return Box("scripts", parts=(base, below, above))


def name(text: str, *, applied: bool = False) -> Box:
    """`beta_1` is a beta with a subscript, `Rhat` wears its hat, and `risk_change` stays a word."""
    stem = text.rstrip("'")
    head, tail = "R", "hat"
    if stem != "Rhat":
        split = re.fullmatch(r"([^_]+)_([^_]+)", stem)
        is_letter = split and (len(split[1]) == 1 or split[1] in GREEK) and stem != "R_hat"
        head, tail = (split[1], split[2]) if split and is_letter else (stem, "")
    head = GREEK.get(head, head)
    base = Box("function" if applied and len(head) > 1 else "name", head)
    if tail == "hat":
        base, tail = Box("hat", parts=(base,)), ""
    below = Box("number", tail) if re.fullmatch("[0-9]+", tail) else EMPTY
    if tail and below == EMPTY:
        below = Box("name", GREEK.get(tail, tail))
    primes = row(*[symbol("′")] * (len(text) - len(stem)))
    return base if below == primes == EMPTY else scripts(base, below, primes)


def width(box: Box) -> int:
    """Roughly, in characters."""
    widths = [width(part) for part in box.parts]
    if box.kind in ("fraction", "stack"):
        return max(widths)
    if box.kind == "scripts":
        return widths[0] + (2 * max(widths[1:]) + 2) // 3
    return len(box.text) + (box.kind == "sign") + sum(widths)


def height(box: Box) -> int:
    """0 for what fits in a line of text, 2 for a fraction, and more for what is taller."""
    heights = [height(part) for part in box.parts]
    if box.kind in ("fraction", "stack"):
        return 2 + (max(heights) > 1)
    if box.kind == "scripts":
        return 3 if box.parts[0] in (symbol("∑"), symbol("∏")) else heights[0]
    return max(heights, default=0)
