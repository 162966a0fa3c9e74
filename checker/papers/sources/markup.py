"""Markdown, notebooks and plain text, rewritten line for line as the LaTeX that they amount to."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from checker.errors import InputError
from checker.papers.sources.files import Source

# Around the text of a pin, which in Markdown need not run to the end of its line.
PIN_OPEN, PIN_CLOSE = "\x01", "\x02"

_MATH = (
    r"(?P<display>\$\$(?:(?!\$\$).){1,20000}\$\$)"
    r"|(?P<inline>\$(?:[^$\\\n]|\\.|\n(?![ \t]*\n)){1,2000}\$(?!\d))"
)
_TEXT = r"(?P<comment><!--.*?(?:-->|\Z))|\\[\\$%]|(?P<remark>^[ \t]*%[^\n]*)|(?P<sign>[%$])"
_CODE = (
    r"(?P<front>\A---\n.*?\n---\n)"
    r"|^[ \t]*(?P<fence>```+|~~~+)(?P<language>[^\n`]*)(?P<fenced>\n.*?)(?:^[ \t]*(?P=fence)|\Z)"
    r"|\$`(?P<quoted>[^`\n]+)`\$|(?P<code>`[^`\n]+`|<(?P<tag>pre|code|script)\b.*?(?:</(?P=tag)>|\Z))"
)
_MARKDOWN = re.compile(f"{_CODE}|{_MATH}|{_TEXT}", re.DOTALL | re.MULTILINE)
_PLAIN = re.compile(f"{_MATH}|{_TEXT}", re.DOTALL | re.MULTILINE)
# What Docling and Nougat leave where they could not read the page.
_LOST = re.compile(r"<!-- formula-not-decoded -->|\[MISSING_PAGE_(?:FAIL|EMPTY|POST)[:\d]*\]")
_ANCHOR = re.compile(r"</?span\b[^<>\n]*>|</?(?:p|div|center|br)\b[^<>\n$]*>(?=\s|\$|\Z)")
_UNDERLINED = re.compile(r"(?:(?<=\n\n)|\A)([^\W\d][^\n$=]{0,100})\n([=-])\2{2,}[ \t]*(?=\n)")
# Pseudocode from a PDF: the numbered or listed lines under "Algorithm 1", or lines numbered `3:`.
_LISTING = re.compile(
    r"^[#* \t]*Algorithm \d+(?:\*\*|[.:]| [A-Z(]|$).*"
    r"(?:\n+[ \t]*(?:[-*] |\d+[.:] |\|"
    r"|\**(?:Input|Output|Require|Ensure|Initiali[sz]e|for|while|if|else|end|return)\b).*)+"
    r"|(?:^[-* \t]*\d{1,2}: .*\n+){2,}",
    re.MULTILINE,
)
# The theorems of Pandoc, Quarto and bookdown: `::: {.lemma name="Hoeffding"}` or `::: {#thm-main}`.
_DIVISION = re.compile(r"^:{3,}[ \t]*(?:\{?[.#]?(?P<name>[A-Za-z]+)(?P<rest>.*))?$", re.MULTILINE)
_CELL_TYPES = ("markdown", "code", "raw", "heading")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def from_markdown(source: Source) -> Source:
    text = re.sub(r"(?m)^(?:[ \t]*>(?=[ \t>$]|$))+", "", source.text)
    if "\\\\)" in text or "\\\\]" in text:  # delimiters escaped for the Markdown processor
        text = re.sub(r"\\(\\[()\]]|\\\[(?!\d+[a-z]{2}\]))", r"\1", text)
    text = _MARKDOWN.sub(_rewritten, _LOST.sub(r" \\lostformula ", text))
    text = _LISTING.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = _ANCHOR.sub("", text)
    text = re.sub(r"\\([_*])", r"\1", text)
    text = _UNDERLINED.sub(lambda m: f"{'#' if m[2] == '=' else '##'} {m[1]}\n", text)
    text = re.sub(r"(?m)^(#{1,6})[ \t]+", lambda match: f"\\heading{{{len(match[1])}}} ", text)
    text = _DIVISION.sub(_as_environment(), text)
    return source._replace(text=text)


def _as_environment() -> Callable[[re.Match[str]], str]:
    opened: list[str] = []

    def rewritten(match: re.Match[str]) -> str:
        if match["name"] is None:
            return f"\\end{{{opened.pop()}}}" if opened else ""
        opened.append(match["name"])
        title = re.search(r'(?:name|title)="([^"]*)"', match["rest"])
        return f"\\begin{{{match['name']}}}" + (f"[{title[1]}]" if title else "")

    return rewritten


def from_plain_text(source: Source) -> Source:
    """A `%` starts a comment only at the start of a line."""
    return source._replace(text=_PLAIN.sub(_rewritten, source.text))


def _rewritten(match: re.Match[str]) -> str:
    found, text = match.groupdict(), match[0]
    blank = "\n" * text.count("\n")
    if found["display"] or found["inline"]:
        text = re.sub(r"\\(\\[{}|,;!])", r"\1", text) if match.re is _MARKDOWN else text
        return re.sub(r"&(lt|gt|amp);", lambda entity: html.unescape(entity[0]), text)
    if found.get("quoted"):
        return f"${found['quoted']}$"
    if found.get("fence") and found["language"].strip(" {}") == "math":
        return f"$${found['fenced']}$$"
    if pin := re.fullmatch(r"<!--\s*boundcheck\s*:(.*?)-->", text, re.DOTALL | re.IGNORECASE):
        return PIN_OPEN + " ".join(pin[1].split()) + PIN_CLOSE + blank
    if found["sign"]:
        return f"\\{text}"
    return blank if any(map(found.get, ("comment", "front", "fence", "code"))) else text


def from_notebook(source: Source) -> Source:
    """The Markdown cells. Their lines are those of the JSON file, as an editor shows it."""
    try:
        tree = json.loads(source.text, object_pairs_hook=tuple)
        strings = list(_strings(tree, ()))
    except json.JSONDecodeError as error:
        cause = f"the notebook is not valid JSON ({error.msg})"
        raise InputError(cause, "save it again from Jupyter", error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise InputError("the notebook's JSON is beyond reason", "save it from Jupyter") from None
    if not isinstance(tree, tuple) or not {"cells", "worksheets"} & dict(tree).keys():
        raise InputError("this JSON has no cells", "save it as a Jupyter notebook")
    kinds = {path[:-1]: value for path, value in strings if path[-1:] == ("cell_type",)}
    cells: dict[tuple[Any, ...], tuple[list[str], list[int]]] = {}
    line, position = 1, 0
    # The strings of the tree are those of the file, in the same order.
    for (path, value), match in zip(strings, _STRING.finditer(source.text), strict=True):
        line, position = line + source.text.count("\n", position, match.start()), match.start()
        cell = path[: path.index("source")] if "source" in path else ()
        if cell[-2:-1] == ("cells",) and kinds.get(cell) not in _CELL_TYPES:
            remedy = "make its cell_type markdown, code or raw"
            raise InputError("a cell of the notebook is of no known type", remedy, line)
        if kinds.get(cell) == "markdown":
            parts, lines = cells.setdefault(cell, ([], [line]))
            parts.append(value.replace("\r", ""))
            lines[-1:] = [line] * (value.count("\n") + 1)
    text = "".join(from_markdown(Source("", "".join(p))).text + "\n\n" for p, _ in cells.values())
    return Source(source.name, text, [n for _, rows in cells.values() for n in (*rows, rows[-1])])


def _strings(node: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], str]]:
    if isinstance(node, str):
        yield path, node
    elif isinstance(node, tuple):
        for key, value in node:
            yield (), key
            yield from _strings(value, (*path, key))
    elif isinstance(node, list):
        for number, value in enumerate(node):
            yield from _strings(value, (*path, number))
