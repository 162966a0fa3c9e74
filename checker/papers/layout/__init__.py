"""What a document is made of: formulas and their links, within sections, theorems and proofs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.papers.layout.blocks import Block
from checker.papers.layout.chains import Chain, Link
from checker.papers.layout.document import Document
from checker.papers.layout.formulas import Formula
from checker.papers.layout.headings import BlockKind
from checker.papers.layout.places import Site, Span
from checker.papers.sources.documents import documents_in
from checker.papers.sources.expansion import expand
from checker.papers.sources.files import Folder, Source
from checker.papers.text import read_text

__all__ = [
    "Block",
    "BlockKind",
    "Chain",
    "Document",
    "Formula",
    "Link",
    "Site",
    "Span",
    "read_documents",
]


def read_documents(path: Path, macros: Sequence[Path] = ()) -> Iterator[Document]:
    """The document in a file. An archive may hold several."""
    preambles = [(Source(str(file), read_text(file)), Folder(file.parent)) for file in macros]
    for source, files, is_latex in documents_in(path):
        yield Document(expand(source, files, preambles), is_latex)
