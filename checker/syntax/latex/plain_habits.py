"""Habits of plain text in a LaTeX formula. TeX sets `x_max` as x_m times a times x."""

from __future__ import annotations

import re

from checker.syntax.latex.cursor import Unreadable
from checker.syntax.latex.signs import FUNCTIONS, GREEK

_LABELS = "max|min|hat|bar|star|emp|train|test|true|pop|opt|avg|new|old|gen|loo|out|init|eff|val"
_BARE_LABEL = re.compile(rf"(?<=_)({_LABELS}|{'|'.join(sorted(GREEK))})(?![A-Za-z])")
_RAISED_LABEL = re.compile(rf"(?<=\^\{{)({_LABELS})(?=\}})")
_CONNECTIVES = {"or": "\\lor ", "and": "\\land ", "not": "\\lnot ", "implies": "\\implies "}
_WORD = re.compile(r"(?<=[\s$)}])(or|and|not|implies|if|else|is)(?=[\s$(\\])")
_TEXT = re.compile(r"\\(text[a-z]*|mbox|label|tag|mathrm|operatorname)\s*\{[^{}]*\}|\\[A-Za-z]+")
_SIGNED_EXPONENT = re.compile(
    rf"\^\s*[-−+](?=\s*\d|[A-Za-z(α-ω{{]|\\(?:frac|sqrt|log|ln|{'|'.join(sorted(GREEK))}))"
)
_RELATION = r"(?:[<>=≤≥]|\\[lg]eq?(?:slant)?)"
_SIDE_BY_SIDE = re.compile(
    rf"{_RELATION}\s*[01](?:\s|\\[,;: ]|~)+((?!\\[lg]e|\\ne)\\?[A-Za-z]+)\s*{_RELATION}"
)


def _masked(text: str) -> str:
    """Commands and prose become dots, so that only the formula's own letters are seen."""
    return _TEXT.sub(lambda match: "\\" + "." * (len(match[0]) - 1), text)


def repairs(text: str) -> list[tuple[int, int, str]]:
    """Where the text must change to say in LaTeX what it means: a start, an end and a spelling."""
    masked = _masked(text)
    found = [(m.start(), m.end(), f"{{{m[0]}}}") for m in _BARE_LABEL.finditer(masked)]
    found += [(m.start(), m.end(), f"\\mathrm{{{m[0]}}}") for m in _RAISED_LABEL.finditer(masked)]
    found += [(m.start(), m.end(), "\\ne ") for m in re.finditer(r"(?<=\s)!=", masked)]
    found += [(m.start(), m.end(), " sqrt") for m in re.finditer(r"\\sqrt(?=\s*\()", text)]
    for word in _WORD.finditer(masked):
        if word[0] not in _CONNECTIVES:
            cause = f"{word[0]} may be a word, or the product {'*'.join(word[0])}"
            raise Unreadable(
                cause, "write it all in plain text, or space the factors", word.start()
            )
        found.append((word.start(), word.end(), _CONNECTIVES[word[0]]))
    _check_scripts(masked, {start for start, _, _ in found})
    _check_short_greek(masked)
    if signed := _SIGNED_EXPONENT.search(text):
        cause = f"TeX raises only the {signed[0][-1]} here, and not what follows it"
        remedy = "put the whole exponent in braces, as in x^{-1}; for a label write x^{-}"
        raise Unreadable(cause, remedy, signed.start())
    if bracketed := re.search(r"[_^]\s*\(", masked):
        cause = f"TeX takes only the ( after {bracketed[0][0]}"
        raise Unreadable(cause, "put braces in place of the brackets", bracketed.end() - 1)
    if unequal := re.search(r"(?<=[^\s\\])!=", masked):
        cause = "!= may be ≠, or a factorial and an equals sign"
        raise Unreadable(cause, "write \\ne, or put a space after the !", unequal.start())
    if side_by_side := _SIDE_BY_SIDE.search(text):
        cause = "this may be a product, or the start of another formula"
        raise Unreadable(cause, "put \\cdot or a comma here", side_by_side.start(1))
    return sorted(found)


def _check_scripts(masked: str, repaired: set[int]) -> None:
    for run in re.finditer(r"(?<=[_^])([A-Za-z]{2,})(_?)", masked):
        letters, sign = run[1], masked[run.start() - 1]
        next_symbol = len(letters) == 2 and (run[2] or letters[1] not in "ijk")
        is_pair = letters in ("lo", "hi", "in", "tr") and not run[2]
        if run.start() in repaired or letters[1:] in FUNCTIONS or (next_symbol and not is_pair):
            continue
        cause = f"TeX takes only {letters[0]} after {sign}, and {letters[1:40]} as further factors"
        remedy = f"write {sign}{{{letters[:40]}}}, or put a space after {letters[0]}"
        raise Unreadable(cause, remedy, run.start())


def _check_short_greek(masked: str) -> None:
    """A bare mu is the Greek letter, unless the formula has a u that it could be a multiple of."""
    alone = set(re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", masked))
    for run in re.finditer(r"(?<![A-Za-z_])(mu|nu|xi|pi)(?![A-Za-z])", masked):
        first, last = run[0][0], run[0][1]
        if last in alone and (last == "u" or first in alone):
            cause = f"{run[0]} may be a Greek letter, or the product {first}*{last}"
            raise Unreadable(cause, f"write \\{run[0]}, or {first} {last}", run.start())
