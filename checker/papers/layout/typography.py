"""Takes out of a formula what only arranges it on the page, and leaves every offset as it was.

Converters from PDF put a space between all characters. TeX ignores those spaces, and so `1 . 5`
is the number 1.5 and `1 6` is 16, in any document.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from checker.papers.layout.braces import argument, blanked, group_end

DISPLAYS = (
    r"(?:equation|align|x{0,2}alignat|flalign|gather|multline|(?:IEEE|sub)?eqnarray|displaymath"
    r"|math|dmath|dseries|empheq|mathpar|numcases|subnumcases)"
)
_ROWS = r"(?:aligned|alignedat|[lr]?gathered|split|multlined|IEEEeqnarraybox|subequations)"
_ENVIRONMENT = re.compile(rf"\\(begin|end)\s*\{{\s*({DISPLAYS}|{_ROWS})\*?\s*\}}")
_HAS_COLUMNS = re.compile(r"x*align(ed)?at|IEEE.*|empheq")
_HAS_OPTIONS = re.compile(r"\[(?:[tbc]|[^\]]*(?:label|style|compact|spread|box|number)[^\]]*)\]")
_TABLE = re.compile(r"\\(begin|end)\s*\{\s*(array|matrix|[dr]?cases\*?)\s*\}")
_STYLE = r"\\(?:display|text)style\b|\\label\s*\{[^{}]*\}|\\q?quad\b"
_ROW_START = re.compile(rf"(?:^|\\\\)(?:[\s{{&]|{_STYLE})*(?P<fence>\\left\s*(?:\.|\\\{{))?\s*\Z")
_ROW_END = re.compile(
    rf"(?:\s*\\right\s*\.)?(?:[\s}}&.,;]|{_STYLE})*(?:\Z|\\\\|\\tag|\\end|\\eqno|\\nonumber|\(\s*\d)"
)
_CELL = re.compile(r"(?:^|&|\\\\)\s*(?=\{)")
_CELL_END = re.compile(r"\s*(?:&|\\\\|\Z)")
_UNSEEN = re.compile(
    r"\\\\|(?P<unseen>\\(?:hiderel|IEEE(?:yes|no)(?:sub)?number\*?|IEEEQEDhere(?:eqn)?|numberthis"
    r"|hline|mathpunct|allowdisplaybreaks|smallskip|medskip|bigskip|footnotemark"
    r"|selectfont|normalfont|enskip)(?![A-Za-z])|\\usefont(?:\{\w*\}){4}"
    r"|\\MoveEqLeft(?:\[[^\]]*\])?|\\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*[a-z]{2}"
    r"|\\(?:multicolumn|IEEEeqnarraymulticol|addtocounter)(?:\s*\{[^{}]*\}){2}"
    r"|\\(?:ref)?stepcounter\s*\{[^{}]*\})"
)
_MARK = re.compile(r"\\(label|tag)(?![A-Za-z])\s*\*?")
_NUMBER = r"\(\s*(?P<number>(?:[A-Z]\s*\.?\s*)?\d[\d. ]*[a-z]?|\*+|\\star|\\dagger)\s*\)"
_PRINTED = re.compile(
    rf"(?:\\q?quad|\\hfill|\\l?eqno|[,.](?<!\\,))\s*(?P<brace>(?:\\text\s*)?\{{)?\s*{_NUMBER}"
    r"(?(brace)\s*\})(?=[\s.,]*(?:\\\\|\Z))"
)
_SPACED_NUMBER = re.compile(
    r"(?P<taken>(?:[_^]|\\sqrt)\s*\d|\\[dt]?(?:frac|binom)\s*(?:\d|\{[^{}]*\})\s*\d?)"
    r"|\d(?:\s*\d)*(?: , \d \d \d(?! ?\d))*(?:\s*\.\s*\d(?:\s*\d)*)?"
)
_SPACED_NAME = re.compile(
    r"(?<![A-Za-z\\])(?:l o g|l n|e x p|m a x|m i n|s u p|i n f)(?![A-Za-z])(?= [_^(\\{])"
)
_UPRIGHT = re.compile(
    r"\\(?P<command>operatorname|mathrm|mathsf|text(?:rm|it|bf|normal)?|mbox)\s*\*?\s*"
    r"\{(?P<letters>(?:[\s~.,()]|\\[ ,;]|[A-Za-z](?![A-Za-z]))+)\}"
)
_UNDERSET = re.compile(r"\\underset(?![A-Za-z])")
_TAKES_LIMITS = re.compile(r"E|P|Pr|sup|inf|max|min|lim|sum|prod|arg ?m(in|ax)")
_OPERATORS = {"log", "ln", "exp", "max", "min", "sup", "inf", "lim", "Pr", "cosh", "sinh", "tanh"}


class Mark(NamedTuple):
    """A `\\label`, or what is printed beside a row: its number, or a reason."""

    offset: int
    text: str
    printed: bool


def plain_rows(text: str) -> tuple[str, list[Mark]]:
    """The inside of a formula as rows between `\\\\`, and the marks that stand beside them."""
    text = _UNSEEN.sub(lambda match: " " * len(match[0]) if match["unseen"] else match[0], text)
    text = text.replace("\\condition{", "\\quad\\text{").replace("\\condition*{", "\\quad \\text{")
    text = _without_tables(_without_environments(text))
    text = _SPACED_NUMBER.sub(_joined_number, text)
    text = _UPRIGHT.sub(_joined_letters, text)
    text = _with_subscripts(text.replace("\\operatornamewithlimits", "\\operatorname".rjust(23)))
    text = _SPACED_NAME.sub(lambda match: _fitted("\\" + match[0].replace(" ", ""), match), text)
    marks = [
        Mark(match.start(), found.strip(), printed=match[1] == "tag")
        for match in _MARK.finditer(text)
        if (found := argument(text, match.end())[0])
    ]
    numbers = list(_PRINTED.finditer(text))
    marks += [Mark(match.start(), match["number"].replace(" ", ""), True) for match in numbers]
    return blanked(text, [(m.start() + (m[0][0] in ",."), m.end()) for m in numbers]), marks


def _fitted(text: str, match: re.Match[str]) -> str:
    return text.ljust(len(match[0])) if len(text) <= len(match[0]) else match[0]


def _joined_number(match: re.Match[str]) -> str:
    """In `x^2 3` and `\\frac 1 2` TeX takes one digit at a time, so those stay apart."""
    if match["taken"]:
        return match[0]
    return _fitted("".join(match[0].split()).replace(",", "{,}"), match)


def _joined_letters(match: re.Match[str]) -> str:
    """`\\operatorname* { s u p }` is `\\sup`, and `\\mathrm { ~ f o r ~ a l l ~ }` is two words."""
    if not re.search(r"[A-Za-z] [A-Za-z]", match["letters"]):
        return match[0]
    words = re.sub(r"~|\\[ ,;]", "~", match["letters"]).replace(" ", "").replace("~", " ")
    if words.strip() in _OPERATORS:
        return _fitted(f"\\{words.strip()}", match)
    if words.isalpha() or words in ("arg min", "arg max"):
        return _fitted(f"\\{match['command']}{{{words.replace(' ', '')}}}", match)
    return _fitted(f"\\text{{{words}}}", match)


def _with_subscripts(text: str) -> str:
    """`\\underset{h}{\\sup}` is `\\sup_{h}`."""
    for match in reversed(list(_UNDERSET.finditer(text))):
        below, middle = argument(text, match.end())
        operator, end = argument(text, middle)
        name = re.sub(r"\\(?:math[a-z]+|operatorname|text[a-z]*)|[^A-Za-z]", "", operator or "")
        if below and _TAKES_LIMITS.fullmatch(name):
            plain = name[0].islower() and not name.startswith("arg")
            written = f"\\{name}_{{{below}}}" if plain else f"{operator}_{{{below}}}"
            text = text[: match.start()] + written.ljust(end - match.start()) + text[end:]
    return text


def _without_environments(text: str) -> str:
    spans = []
    for match in _ENVIRONMENT.finditer(text):
        end = match.end()
        if match[1] == "begin":
            options = _HAS_OPTIONS.match(text, end)
            end = options.end() if options else end
            if _HAS_COLUMNS.fullmatch(match[2]):
                end = argument(text, end)[1]
        if not match[2].endswith("numcases"):  # its rows are values, and no statements
            spans.append((match.start(), end))
    return blanked(text, spans)


def _without_tables(text: str) -> str:
    """An array that has its rows to itself only aligns them. Any other is a matrix, or cases."""
    opened: list[re.Match[str]] = []
    pairs = []
    for match in _TABLE.finditer(text):
        if match[1] == "begin":
            opened.append(match)
        elif opened:
            pairs.append((opened.pop(), match))
    for begin, end in sorted(pairs, key=lambda pair: pair[0].start()):
        window = max(begin.start() - 400, 0)
        before = _ROW_START.search(text[:window].strip()[-1:] + text[window : begin.start()])
        if before is None or not _ROW_END.match(text, end.end()):
            continue
        first = begin.end()
        if begin[2] == "array":
            first = argument(text, argument(text, first, "[")[1])[1]
        fence = len(before[0]) - (before.start("fence") - before.start()) if before["fence"] else 0
        closer = re.compile(r"(?:\s*\\right\s*\.)?").match(text, end.end())
        spans = [(begin.start() - fence, first), (end.start(), (closer or end).end())]
        cells = _cell_braces(text[first : end.start()])
        text = blanked(text, spans + [(first + at, first + at + 1) for at in cells])
    return text


def _cell_braces(body: str) -> list[int]:
    """Converters put each cell in braces, which would hide the `+` that continues a sum."""
    found = []
    for match in _CELL.finditer(body):
        end = group_end(body, match.end())
        infix = re.search(r"\\(over|choose|atop)(?![a-z])", body[match.end() : end])
        if end is not None and _CELL_END.match(body, end) and not infix:
            found += [match.end(), end - 1]
    return found
