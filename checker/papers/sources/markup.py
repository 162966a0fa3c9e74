"""Markdown, notebooks and plain text, rewritten line for line as the LaTeX that they amount to."""

from __future__ import annotations

import html
import re
from collections.abc import Callable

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
