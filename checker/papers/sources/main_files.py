"""Which files of a folder or an archive are documents, and which are only parts of those."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from checker.errors import InputError
from checker.papers.sources.archives import Archive
from checker.papers.sources.expansion import expand
from checker.papers.sources.files import LATEX_SUFFIXES, MANIFESTS, Files, Folder, Source
from checker.papers.text import read_text

_DOCUMENT_CLASS = re.compile(r"(?m)^[^%\n]*\\document(class|style)")


def has_document_class(text: str) -> bool:
    return bool(_DOCUMENT_CLASS.search(text))


def in_archive(archive: Archive) -> list[str]:
    """What its manifest names; else the files with a document class; else those in no other."""
    names = [name for name in archive.names if name.lower().endswith(LATEX_SUFFIXES)]
    for manifest in archive.names:
        if posixpath.basename(manifest) in MANIFESTS:
            names = _as_directed(names, manifest, archive.text(manifest))
    parts = _parts(names, lambda name: (archive.main(name), archive))
    roots = [name for name in names if archive.prefix + name not in parts]
    return [name for name in roots if _is_whole(archive, name)] or roots


def _is_whole(archive: Archive, name: str) -> bool:
    """The class may be in a preamble that the main file includes."""
    with suppress(InputError):
        text = archive.text(name)
        return has_document_class(text) or bool(re.search(r"(?m)^[^%\n]*\\begin\{document\}", text))
    return False


def on_disk(paths: Sequence[Path]) -> list[Path]:
    """The paths without those that are checked as a part of another."""
    latex = [str(path) for path in paths if path.suffix.lower() in LATEX_SUFFIXES]

    def document(name: str) -> tuple[Source, Files]:
        return Source(name, read_text(Path(name))), Folder(Path(name).parent)

    parts = set(map(os.path.realpath, _parts(latex, document)))
    return [path for path in paths if os.path.realpath(path) not in parts]


def as_directed(paths: Sequence[Path], manifest: Path) -> list[Path]:
    """The paths without the LaTeX files that a manifest beside or above them leaves out."""
    latex = {path.as_posix() for path in paths if path.suffix.lower() in LATEX_SUFFIXES}
    try:
        kept = _as_directed(sorted(latex), manifest.as_posix(), read_text(manifest))
    except InputError:
        return list(paths)
    dropped = latex - set(kept)
    return [path for path in paths if path.as_posix() not in dropped]


def _as_directed(names: list[str], manifest: str, text: str) -> list[str]:
    """A manifest that names none of the files is out of date, and must not hide them all."""
    folder = posixpath.dirname(manifest)
    usage = {
        posixpath.normpath(posixpath.join(folder, name)): use for name, use in _directions(text)
    }
    is_top = {name: usage.get(name) in ("toplevel", "toplevelfile") for name in names}
    if not any(is_top.values()):
        return [name for name in names if usage.get(name) != "ignore"] or names
    below = f"{folder}/" if folder else ""
    return [name for name in names if is_top[name] or not name.startswith(below)]


def _directions(text: str) -> list[tuple[str, str]]:
    """Each file with its usage. A damaged manifest gives none, so that every file is checked."""
    if not text.lstrip().startswith("{"):
        return re.findall(r"(?m)^[ \t]*(\S+)[ \t]+(\S+)", text)
    try:
        sources = json.loads(text)["sources"]
        return [(str(row["filename"]), str(row.get("usage", "toplevel"))) for row in sources]
    except (ValueError, RecursionError, LookupError, TypeError):
        return []


class _Recorder:
    """Files that remember which of them were opened."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.opened: set[str] = set()

    def open(self, name: str, beside: str) -> Source | None:
        source = self._files.open(name, beside)
        if source is not None:
            self.opened.add(source.name)
        return source


def _parts(names: Iterable[str], document: Callable[[str], tuple[Source, Files]]) -> set[str]:
    """The files that another includes. Only expansion can tell, since a macro may name them."""
    likely_first = []
    for name in names:
        with suppress(InputError):  # checking the file will say what is wrong with it
            is_main = has_document_class(document(name)[0].text)
            likely_first.append((not is_main, name.count("/"), name))
    parts: set[str] = set()
    for *_, name in sorted(likely_first):
        source, files = document(name)
        own_name = posixpath.normpath(source.name)
        # Of files that include each other, the first stays a document.
        if own_name not in parts:
            recorder = _Recorder(files)
            with suppress(InputError):
                expand(source, recorder, ())
            parts |= recorder.opened - {own_name, source.name}
    return parts
