"""Characters as they arrive from a PDF, a word processor, or a string that lost a backslash."""

from __future__ import annotations

import re
import unicodedata

from checker.errors import UNDECODED, InputError

_SAME = {
    "-": "‐‑‒–—﹣",
    "*": "∗∙•⨯✕",
    "/": "∕⁄÷",
    "≤": "≦",
    "≥": "≧",
    "'": "′’",
    "''": "″",
    "|": "∣",
    "Δ": "∆",
    "": "\u200b\u200c\u200d\u2060\u2061\ufeff\u00ad\u200e\u200f",
    " ": "\u2062",  # an invisible times sign
    "E": "𝔼",
    "Pr": "ℙ",
    "O": "𝒪",
}
_SPELLING = {other: kept for kept, others in _SAME.items() for other in others}
# A bold or a script letter is another symbol than the plain one, so only these styles are dropped.
_STYLED = re.compile(
    r"MATHEMATICAL (ITALIC|SANS-SERIF (ITALIC|CAP|SMALL|DIGIT)|MONOSPACE)|FULLWIDTH|PLANCK|OHM"
    r"|LATIN SMALL LIGATURE F|GREEK (LUNATE EPSILON|RHO|KAPPA|PHI) SYMBOL"
)
_LOWERED = re.compile("(?<![₀-₉₊₋])[₀-₉₊₋]*[ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ][₀-₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ]*")
_RAISED = re.compile("(?<![⁰¹²³⁴-⁹⁺⁻])[⁰¹²³⁴-⁹⁺⁻]*[ⁿⁱʲᵏᵐᵖᵗˣʸ][⁰¹²³⁴-⁹⁺⁻ⁿⁱʲᵏᵐᵖᵗˣʸ]*")
_FRACTION = re.compile(r"(?<![\d ])( *)([¼½¾⅐-⅞])")
_HATTED_RISK = re.compile(r"Rˆ(?![\d-])|(?<![\w)])[ˆ\u0302] ?R")

# What is left of a LaTeX command when Python or JSON has taken its first letter for an escape.
_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\n": "n", "\r": "r"}
_LOST_BACKSLASH = re.compile(
    r"[\a\b\f\v][A-Za-z]+"
    r"|\t(?:au|heta|imes|ext[a-z]*|frac|binom|ilde|op|o|anh?|ag|riangleq|hinspace)(?![A-Za-z])"
    r"|\n(?:u|e(?!\^)|eq|eg|otin|abla|icefrac|leq?|geq?|onumber|olimits)(?![A-Za-z])"
    r"|\r(?:ho|ight[a-z]*|m|angle|ceil|floor|[vV]ert|brace|brack)(?![A-Za-z])"
)


def is_latex(text: str) -> bool:
    return "$" in text or "\\" in text


def check_escapes(text: str) -> None:
    """`"\\frac"` in Python or JSON is a form feed and `rac`, which would be read as a product."""
    if lost := _LOST_BACKSLASH.search(text):
        command = f"\\{_ESCAPES[lost[0][0]]}{lost[0][1:21]}"
        cause = f"{command} has lost its backslash: {command[:2]} became a control character"
        remedy = f'write \\{command} in JSON, or r"..." in Python'
        if lost[0][0] in "\t\n\r":
            remedy += "; if a tab or a new line was meant, put a space after it"
        raise InputError.at(cause, remedy, text, lost.start())


def _plain_character(character: str) -> str:
    if character in _SPELLING:
        return _SPELLING[character]
    name = unicodedata.name(character, "")
    if _STYLED.match(name):
        return unicodedata.normalize("NFKC", character)
    if re.fullmatch(r"LATIN \w+ LETTER \w WITH (CIRCUMFLEX|TILDE|MACRON)", name):
        return unicodedata.normalize("NFD", character)
    return character


def _compatible(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("⁄", "/")


def normalised(text: str) -> str:
    """The text with one spelling for each character: 𝛽 is β, a dash is a minus, and xₜ is x_t."""
    if text.isascii():
        return text
    text = "".join(c if c.isascii() else _plain_character(c) for c in text)
    text = re.sub("\u0338=|=\u0338", "≠", text)
    text = _HATTED_RISK.sub("R\u0302", text)
    text = re.sub(r"ˆ(?=[\d-])", "^", text)
    text = _FRACTION.sub(lambda match: f"{match[1]}({_compatible(match[2])})", text)
    text = _LOWERED.sub(lambda match: f"_{{{_compatible(match[0])}}}", text)
    return _RAISED.sub(lambda match: f"^{{{_compatible(match[0])}}}", text)


_REMEDIES = {
    "%": "write 5% as 0.05 or 5/100; for a remainder write a - b*floor(a/b)",
    "!": "write factorial(n) for a factorial, != for ≠, and not for a negation",
    "&": "join statements with and",
    ";": "part formulas with a comma",
    "±∓": "state the formula once with each sign",
    "¼½¾⅓⅔": "write 2½ as 2.5, and a product with its *",
    '“”‘"`': "give the formula without quotation marks around it",
    "∞": "leave out a bound that is infinite; for a series, take a finite limit n and any n",
    "≈≃≅": "state an inequality",
    "≲≳≪≫": "write a <= O(b), or state the constant",
    "∑Σ": "write sum(term, i, lo, hi)",
    "∏": "write prod(term, i, lo, hi)",
    "…⋯": "write the terms as sum(term, i, lo, hi)",
    "∈": "write inequalities, such as 0 <= x <= 1",
    "{}": "use round brackets",
    "‖∥": "write norm(u)",
    "⟨⟩": "write inner(u, v)",
    "⌊⌋⌈⌉": "write floor(x) or ceil(x)",
    ".": "write a decimal with digits after its point, as in 1.0, and a product with *",
    "\\$": "write this formula in plain text, with log(x) for \\log x and <= for \\le",
    UNDECODED: "the character could not be decoded, so save the file in UTF-8, or type it again",
}


def remedy_for(character: str) -> str:
    """Never that it be removed: 5% is not 5, nor is n! the same as n."""
    general = "write what it stands for with the signs and functions of docs/commands.md"
    return next((remedy for signs, remedy in _REMEDIES.items() if character in signs), general)
