"""Filling the templates. Each value is escaped for its format, unless it is `Markup`."""

from __future__ import annotations

import base64
import functools
import html
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from checker.output.reports import latex, markdown, outline
from checker.output.reports.boxes import Box
from checker.output.reports.mathml import mathml
from checker.output.reports.outline import Allowance
from checker.output.reports.typesetter import fits, typeset
from checker.results import Result
from checker.trusted.terms import Term, show

_LONGEST_TEXT = 4000  # characters


class _Format(NamedTuple):
    text: Callable[[str], str]
    formula: Callable[[Box], str]
    largest: int  # the symbols in one formula
    obligations: Allowance


_FORMATS = {
    ".html": _Format(html.escape, mathml, 3000, Allowance(100_000, premises=True)),
    ".md": _Format(
        markdown.text,
        functools.partial(latex.formula, breakable=False),
        1000,
        Allowance(40_000, premises=True),
    ),
    ".tex": _Format(latex.text, latex.formula, 1000, Allowance(2500, premises=False)),
}
# Braces, % and # are everywhere in LaTeX.
_DELIMITERS = "<%", "%>", "<<", ">>", "<#", "#>"


def _one_line(value: object) -> str:
    """Control characters, and those that reorder text, are spelt out."""
    text = " ".join(str(value).split())
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]} ... ({len(text) - _LONGEST_TEXT} more characters)"
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _font() -> Markup:
    """A page carries its font. In a plain text font, a root covers only part of a fraction."""
    data = (Path(__file__).parent / "fonts" / "mathematics.woff2").read_bytes()
    return Markup(base64.b64encode(data).decode())


@functools.cache
def _environment(suffix: str) -> jinja2.Environment:
    style = _FORMATS[suffix]

    def escaped(value: object) -> Markup:
        return value if isinstance(value, Markup) else Markup(style.text(_one_line(value)))

    @jinja2.pass_context
    def math(context: jinja2.runtime.Context, term: Term | None) -> Markup | None:
        """None if there is no term, or it is too large for a page."""
        if term is None or not fits(term, style.largest):
            return None
        return Markup(style.formula(typeset(term, context.get("bound_names"))))

    environment = jinja2.Environment(
        *_DELIMITERS,
        loader=jinja2.PackageLoader("checker.output.reports"),
        undefined=jinja2.StrictUndefined,
        finalize=escaped,
        autoescape=True,  # so that a macro's output is Markup; `escaped` has done the work
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        math=math,
        plain=lambda term: show(term) if fits(term, style.largest) else "(too large to show)",
        code=lambda value: Markup(markdown.code(_one_line(value))),
        reasons=lambda nodes: ", ".join(dict.fromkeys(node.children[0] for node in nodes)),
        tone=outline.tone,
        witness=outline.witness,
    )
    environment.globals["font"] = _font
    return environment


def document(results: Sequence[Result], suffix: str) -> str:
    # A notebook cell needs neither, and they bring in the whole proof language.
    from checker.output.reports.derivation import arguments_for
    from checker.output.reports.library_proofs import foundations

    template = _environment(suffix).get_template(f"certificate{suffix}.jinja")
    names = {key: name for r in reversed(results) for key, name in (r._bound_names or {}).items()}
    report = outline.outline(results, _FORMATS[suffix].obligations)
    certificates = [result._certificate for result in results if result._certificate]
    return template.render(
        report=report,
        bound_names=names,
        arguments_for=lambda result: arguments_for(result._certificate),
        foundations=foundations(certificates),
    )


def cell(result: Result) -> str:
    template = _environment(".html").get_template("cell.html.jinja")
    entry = outline.entry(result, 1, Allowance(0, premises=False))
    return template.render(entry=entry, bound_names=result._bound_names)
