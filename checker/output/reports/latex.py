"""Boxes and plain text as LaTeX that pdflatex compiles with amsmath and amssymb alone."""

from __future__ import annotations

import re
import unicodedata

from checker.output.reports.boxes import EMPTY, GREEK, Box, height

_COMMANDS = {letter: name for name, letter in GREEK.items()} | {
    **{"≤": "le", "≥": "ge", "≠": "ne", "∈": "in", "∼": "sim", "⟹": "implies", "→": "to"},
    **{"·": "cdot", "×": "times", "±": "pm", "∗": "ast", "′": "prime", "…": "ldots"},
    **{"∑": "sum", "⨂": "bigotimes", "√": "surd", "∞": "infty", "≈": "approx", "≲": "lesssim"},
    **{"∏": "prod", "⟨": "langle", "⟩": "rangle", "‖": "Vert"},
    **{"⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil", "µ": "mu"},
}
_MATH = {character: f"\\{command} " for character, command in _COMMANDS.items()} | {
    **{"−": "-", "≔": ":=", "{": r"\{", "}": r"\}", ",": r",\allowbreak "},
    **{"𝔼": r"\mathbb{E}", "ℝ": r"\mathbb{R}", "ℤ": r"\mathbb{Z}", "𝟏": r"\mathbf{1}"},
}
_SIZES = ("", "big", "bigg", "Bigg")

_TEXT = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"},
    **{'"': r"\textquotedbl{}", "`": r"\textasciigrave{}", "–": "--{}", "—": "---{}"},
    **{"‘": "`{}", "’": "'{}", "“": "``{}", "”": "''{}", "ß": r"\ss{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "œ": r"\oe{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030b\u030c\u0327", "`'^~\"Hvc", strict=True))
_BREAKS_AFTER = frozenset("/*_(")
_LONGEST_WORD = 24


def formula(box: Box, *, breakable: bool = True) -> str:
    """For math mode. Brackets are sized by hand, since TeX breaks no line in \\left ... \\right."""
    spelt = _spelt(box)
    return spelt if breakable else spelt.replace("\\allowbreak ", "")


def _spelt(box: Box, small: bool = False) -> str:
    """`small` inside a fraction or a script, where TeX shrinks what brackets must enclose."""
    shrunk = {"fraction": 0, "stack": 0, "scripts": 1}.get(box.kind, len(box.parts))
    parts = [_spelt(part, small or k >= shrunk) for k, part in enumerate(box.parts)]
    match box.kind:
        case "name" | "function":
            return _name(box)
        case "number":
            return box.text
        case "sign" | "symbol":
            return _MATH.get(box.text, box.text)
        case "words":
            return f"\\text{{{box.text}}}\\allowbreak " + "\\;" * (box.text == ": ")
        case "space":
            return r"\,"
        case "fenced":
            size = _SIZES[min(height(box), 1 if small else 3)]
            opening, closing = (_MATH.get(bracket, bracket) for bracket in box.text)
            if size:
                return f"\\{size}l{opening}{parts[0]}\\{size}r{closing}"
            if box.text == "||":
                opening, closing = r"\lvert ", r"\rvert "
            return f"{opening}{parts[0]}{closing}"
        case "fraction":
            return f"\\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "stack":
            return f"\\genfrac{{}}{{}}{{0pt}}{{}}{{{parts[0]}}}{{{parts[1]}}}"
        case "root":
            return f"\\sqrt{{{parts[0]}}}"
        case "hat":
            return f"\\hat{{{parts[0]}}}"
        case "scripts":
            base, below, above = parts
            if box.parts[0].kind == "scripts":
                base = f"{{{base}}}"
            below = f"_{{{below}}}" if box.parts[1] != EMPTY else ""
            return base + below + (f"^{{{above}}}" if box.parts[2] != EMPTY else "")
    return "".join(parts)


def _name(box: Box) -> str:
    if box.kind == "function" and box.text in ("exp", "log", "min", "max", "sup", "inf", "Pr"):
        return f"\\{box.text} "
    if box.text in _MATH or re.fullmatch("[A-Za-z]", box.text):
        return _MATH.get(box.text, box.text)
    font = "mathit" if box.kind == "name" else "mathrm"
    return f"\\{font}{{{text(box.text)}}}"


def text(plain: str) -> str:
    """Whatever the text holds, TeX prints it and obeys none of it."""
    spelt, run = [], 0
    for character, following in zip(plain, f"{plain[1:]} ", strict=False):
        spelt.append(_character(character))
        if character == following and character in "-,'":  # T1 fonts make ligatures of these
            spelt.append("{}")
        run = 0 if character == " " else run + 1
        if run > _LONGEST_WORD or (run > 8 and character in _BREAKS_AFTER):
            spelt.append(r"\allowbreak{}")
            run = 0
    return "".join(spelt)


def _character(character: str) -> str:
    if character in _TEXT or " " <= character <= "~":
        return _TEXT.get(character, character)
    if character in _MATH:
        return f"\\ensuremath{{{_MATH[character].strip()}}}"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"  # pdflatex has no glyph for it
