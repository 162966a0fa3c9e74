"""What a document is made of: formulas and their links, within sections, theorems and proofs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.papers.layout.blocks import Block
from checker.papers.layout.chains import Chain, Link
from checker.papers.layout.document import Document
from checker.papers.layout.formulas import Formula
from checker.papers.layout.headings import Kind
from checker.papers.layout.places import Site, Span
from checker.papers.sources import markup
from checker.papers.sources.expansion import expand
from checker.papers.sources.files import ARCHIVE_SUFFIXES, Archive, Files, Folder, Source
from checker.papers.text import read_text

__all__ = [
    "Block",
    "Chain",
    "Document",
    "Formula",
    "Kind",
    "Link",
    "Site",
    "Span",
    "read_documents",
]

_READERS = {
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd", ".mdx", ".mmd"), markup.from_markdown),
    ".ipynb": markup.from_notebook,
}


def read_documents(path: Path, macros: Sequence[Path] = ()) -> Iterator[Document]:
    """The document in a file. An archive may hold several."""
    preambles = [(Source(str(file), read_text(file)), Folder(file.parent)) for file in macros]
    for source, files, is_latex in _sources(path):
        yield Document(expand(source, files, preambles), is_latex)


def _sources(path: Path) -> Iterator[tuple[Source, Files, bool]]:
    suffix = path.suffix.lower()
    if suffix in ARCHIVE_SUFFIXES:
        archive = Archive(path)
        yield from ((archive.main(name), archive, True) for name in archive.documents())
        return
    source = Source(str(path), read_text(path))
    is_latex = suffix in (".tex", ".ltx") or re.search(r"(?m)^\\documentclass", source.text)
    reader = _READERS.get(suffix) or (None if is_latex else markup.from_plain_text)
    yield reader(source) if reader else source, Folder(path.parent), reader is None
