"""The files that make up a document: one folder, or one archive, and nothing outside it."""

from __future__ import annotations

import gzip
import io
import posixpath
import re
import tarfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from checker import limits
from checker.errors import InputError
from checker.papers.text import decode, read_text

ARCHIVE_SUFFIXES = (".gz", ".tgz", ".tar")
UNPACKED_BYTES = 200 << 20  # figures included
MEMBERS = 10_000
_SOURCE_SUFFIXES = ("", ".tex", ".ltx", ".sty", ".cls", ".def", ".inc", ".txt", ".tikz")
_INCLUDE = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}]*)\}")


class Source(NamedTuple):
    name: str  # as results show it
    text: str
    lines: Sequence[int] = ()  # the file's line for each line of the text, if they differ


class Outside(Exception):
    """A document asked for a file that is not in its folder or archive."""


class Files(Protocol):
    def open(self, name: str, beside: str) -> Source | None:
        """The file of this name, at the top or else beside the file that asks for it."""
        ...


def not_included(texts: Mapping[str, str]) -> list[str]:
    """The files that no other of them includes; or all of them, if they include each other."""
    included = {
        posixpath.normpath(posixpath.join(posixpath.dirname(file), name.strip())).removesuffix(
            ".tex"
        )
        for file, text in texts.items()
        for name in _INCLUDE.findall(re.sub(r"(?<!\\)%.*", "", text))
    }
    roots = [
        file for file in texts if posixpath.normpath(file).removesuffix(".tex") not in included
    ]
    return roots or list(texts)


class Folder(NamedTuple):
    root: Path

    def open(self, name: str, beside: str) -> Source | None:
        top = self.root.resolve()
        for path in (self.root / name, Path(beside).parent / name):
            try:
                if not path.resolve().is_relative_to(top):
                    raise Outside
                if path.is_file():
                    return Source(posixpath.normpath(path), read_text(path))
            except (OSError, RuntimeError):  # a name too long, or a loop of links
                return None
        return None


class Archive:
    """An arXiv source: a tar file, or one compressed LaTeX file. Nothing is written to disk."""

    def __init__(self, path: Path) -> None:
        self._prefix = f"{path}/"
        self._top = ""
        try:
            self._members = _unpack(path)
        except FileNotFoundError:
            raise InputError(f"there is no file {path}", "check the name and the folder") from None
        except (OSError, EOFError, zlib.error, tarfile.TarError) as error:
            cause = f"the archive cannot be unpacked ({error})"
            raise InputError(
                cause, "download it again, or unpack it and name its main file"
            ) from None

    def documents(self) -> list[str]:
        """The main files: those with a document class, or else those that no other includes."""
        sources = {n: d for n, d in self._members.items() if n.endswith((".tex", ".ltx"))}
        if not sources:
            raise InputError("the archive holds no .tex file", "give the paper's LaTeX source")
        roots = not_included(
            {name: data.decode("latin-1") for name, data in sorted(sources.items())}
        )
        classed = rb"(?m)^[^%\n]*\\document(class|style)"
        return [name for name in roots if re.search(classed, sources[name])] or roots

    def main(self, name: str) -> Source:
        """Names are looked up from this file's folder from now on."""
        self._top = posixpath.dirname(name)
        return Source(self._prefix + name, decode(self._members[name]))

    def open(self, name: str, beside: str) -> Source | None:
        for folder in (self._top, posixpath.dirname(beside.removeprefix(self._prefix)), ""):
            member = posixpath.normpath(posixpath.join(folder, name))
            if member in self._members:
                return Source(self._prefix + member, decode(self._members[member]))
        if name.startswith(("/", "../")):
            raise Outside
        return None


def _too_large(what: str) -> InputError:
    return InputError(f"the archive holds {what}", "unpack it, and name its main .tex file")


def _unpack(path: Path) -> dict[str, bytes]:
    if path.exists() and not path.is_file():
        raise InputError(f"{path.name} is not an ordinary file", "name an archive")
    with path.open("rb") as file:
        # Browsers often decompress a download and keep its name.
        compressed = file.peek(2)[:2] == b"\x1f\x8b"
        data = (gzip.GzipFile(fileobj=file) if compressed else file).read(UNPACKED_BYTES + 1)
    if len(data) > UNPACKED_BYTES:
        raise _too_large(f"more than {UNPACKED_BYTES >> 20} MB")
    if data[257:262] != b"ustar":
        if len(data) > limits.FILE_BYTES:
            raise _too_large(f"more than {limits.FILE_BYTES >> 20} MB of text")
        return {path.stem.removesuffix(".tar").removesuffix(".tex") + ".tex": data}
    members: dict[str, bytes] = {}
    size = 0
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for count, member in enumerate(archive):
            if count >= MEMBERS:
                raise _too_large(f"more than {MEMBERS} files")
            name = posixpath.normpath(member.name)
            hidden = posixpath.basename(name).startswith("._")  # macOS adds these
            if not member.isfile() or hidden or Path(name).suffix not in _SOURCE_SUFFIXES:
                continue
            size += member.size
            if size > limits.FILE_BYTES:
                raise _too_large(f"more than {limits.FILE_BYTES >> 20} MB of text")
            content = archive.extractfile(member)
            members[name] = content.read() if content else b""
    return members
