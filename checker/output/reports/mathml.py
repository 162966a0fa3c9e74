"""Boxes as MathML Core, which browsers draw with no script and no network."""

from __future__ import annotations

from html import escape

from checker.output.reports.boxes import EMPTY, Box, height, row, symbol

_RELATIONS = frozenset("<≤>≥=≠⟹")
_WITH_LIMITS = (*map(symbol, "∑∏⨂"), Box("function", "sup"), Box("function", "inf"))
_LAYOUTS = {"row": "mrow", "fraction": "mfrac", "root": "msqrt"}
_TIGHT = ' lspace="0" rspace="0"'


def mathml(box: Box) -> str:
    """Browsers never break a line inside <math>, so each stretch gets an element of its own."""
    stretches: list[list[Box]] = [[]]
    for part in box.parts if box.kind == "row" else (box,):
        stretches[-1].append(part)
        opens = part.kind == "words" and len(stretches[-1]) == 1
        if not opens and (part.kind == "words" or part.text in {*_RELATIONS, "+"}):
            stretches.append([])
    return "<wbr>".join(
        f'<math displaystyle="true">{_element(row(*parts))}</math>' for parts in stretches if parts
    )


def _element(box: Box) -> str:
    kind, text = box.kind, escape(box.text)
    inner = "".join(map(_element, box.parts)) if kind != "scripts" else ""
    if kind in _LAYOUTS:
        return f"<{_LAYOUTS[kind]}>{inner}</{_LAYOUTS[kind]}>"
    match kind:
        case "name" if len(box.text) > 1:
            return f'<mi style="font-style:italic">{text}</mi>'
        case "name" | "function":
            return f"<mi>{text}</mi>"
        case "number":
            return f"<mn>{text}</mn>"
        case "sign":
            return f'<mo form="infix" stretchy="false">{text}</mo>'
        case "symbol":
            return f'<mo stretchy="false"{"" if box in _WITH_LIMITS else _TIGHT}>{text}</mo>'
        case "words":
            return f"<mtext>{text.replace(' ', '&#8196;')}</mtext>"
        case "space":
            return '<mspace width="0.167em"></mspace>'
        case "stack":
            return f'<mfrac linethickness="0">{inner}</mfrac>'
        case "hat":
            return f'<mover accent="true">{inner}<mo stretchy="false">ˆ</mo></mover>'
        case "fenced":
            grows = "true" if height(box) else "false"
            opening, closing = (f'<mo stretchy="{grows}"{_TIGHT}>{c}</mo>' for c in text)
            return f"<mrow>{opening}{inner}{closing}</mrow>"
    return _scripts(*box.parts)


def _scripts(base: Box, below: Box, above: Box) -> str:
    tags = (
        ("munder", "mover", "munderover") if base in _WITH_LIMITS else ("msub", "msup", "msubsup")
    )
    tag = tags[0 if above == EMPTY else 1 if below == EMPTY else 2]
    # TeX sets no space around the signs in a script, and browsers do.
    small = "".join(_element(part) for part in (below, above) if part != EMPTY)
    small = small.replace(' form="infix"', _TIGHT)
    return f"<{tag}>{_element(base)}{small}</{tag}>"
