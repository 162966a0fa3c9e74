"""From a path to the documents in it, each as LaTeX and with the files that it may include."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from checker import limits
from checker.errors import InputError
from checker.papers.sources import main_files, markup
from checker.papers.sources.archives import ARCHIVE_SUFFIXES, Archive, NoPaper, is_archive
from checker.papers.sources.files import LATEX_SUFFIXES, Files, Folder, Source
from checker.papers.sources.notebooks import from_notebook
from checker.papers.text import read_text

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".mdx", ".mmd")
_DOCUMENT_SUFFIXES = (*LATEX_SUFFIXES, ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
_INLINE_IMAGE = re.compile(r"data:[\w/+.-]+;base64,[A-Za-z0-9+/=]+")
_ARXIV_NUMBER = re.compile(r"\d{4}\.?\d{3,5}(v\d+)?( ?\(\d+\))?$")
_PACKAGE_LIST = re.compile(r".*requirements|constraints")  # its lines look like inequalities
_COMPARISON = re.compile(r"[<>=≤≥≠⩽⩾]|\\[lgn]e")
_DATA_SUFFIX = re.compile(r"\.(?!(tex|ltx|tar)$)[a-z][a-z0-9]*$")


def documents_in(path: Path) -> Iterator[tuple[Source, Files, bool]]:
    """The last of the three says whether the author wrote it in LaTeX."""
    if is_archive(path):
        archive = Archive(path)
        for name in main_files.in_archive(archive):
            # One compressed file is LaTeX, unless it has a name such as notes.md.gz.
            inner = Path(path.stem).suffix.lower() if archive.is_one_file else ""
            suffix = inner if inner in _DOCUMENT_SUFFIXES else ".tex"
            source, is_latex = _as_latex(archive.main(name), suffix)
            yield source, archive, is_latex
    else:
        suffix = path.suffix.lower()
        text = read_text(path, limits.NOTEBOOK_BYTES if suffix == ".ipynb" else limits.FILE_BYTES)
        source, is_latex = _as_latex(Source(str(path), text), suffix)
        yield source, Folder(path.parent), is_latex


def _as_latex(source: Source, suffix: str) -> tuple[Source, bool]:
    source = source._replace(text=_INLINE_IMAGE.sub("", source.text))
    if suffix == ".ipynb":
        return from_notebook(source), False
    if suffix in _MARKDOWN_SUFFIXES:
        return markup.from_markdown(source), False
    if suffix in LATEX_SUFFIXES or re.search(r"(?m)^\\documentclass", source.text):
        return source, True
    return markup.from_plain_text(source), False


def is_document(path: Path) -> bool:
    """Whether a file that nobody named is worth checking: it may hold only data."""
    suffix = path.suffix.lower()
    if suffix in _DOCUMENT_SUFFIXES:
        return True
    if suffix == ".txt":
        return not _PACKAGE_LIST.match(path.name) and _holds_comparison(path)
    if suffix in ARCHIVE_SUFFIXES:
        if suffix != ".zip" and _DATA_SUFFIX.search(path.stem.lower()):  # as in paper.synctex.gz
            return False
    elif not _ARXIV_NUMBER.search(path.name):
        return False
    try:
        archive = Archive(path)
    except NoPaper:
        return False
    except InputError:
        return True  # checking it will say what is wrong
    return not archive.is_one_file or _is_latex(archive, path)


def _holds_comparison(path: Path) -> bool:
    try:
        return bool(_COMPARISON.search(read_text(path)))
    except InputError:
        return True  # checking it will say what is wrong


def _is_latex(archive: Archive, path: Path) -> bool:
    if path.stem.lower().endswith(LATEX_SUFFIXES):
        return True
    try:
        text = archive.text(archive.names[0])
    except InputError:
        return False
    is_from_arxiv = _ARXIV_NUMBER.search(path.stem) or _ARXIV_NUMBER.search(path.name)
    return main_files.has_document_class(text) or bool(is_from_arxiv and "$" in text)
