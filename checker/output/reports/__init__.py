"""Results for people: certificates in HTML, Markdown and LaTeX, notebook cells, and plots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.results import Result

__all__ = ["notebook_html", "render"]


def render(results: Sequence[Result], suffix: str) -> str:
    """A certificate of one result, or a referee's report on several, in .html, .md or .tex."""
    from checker.output.reports.formats import document

    return document(results, suffix)


def notebook_html(result: Result) -> str:
    """A fragment that needs no style sheet and no script."""
    from checker.output.reports.formats import cell

    return cell(result)
