"""A paper's source as arXiv or Overleaf gives it. It is read in memory, and never unpacked."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from checker import limits
from checker.errors import InputError
from checker.papers.sources.files import LATEX_SUFFIXES, Outside, Source
from checker.papers.text import decode, opened

ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".tbz2", ".xz", ".txz", ".lzma")
UNPACKED_BYTES = 200 << 20  # figures included
MEMBERS = 10_000

# A file's first bytes say what it is. Its name may not: arXiv's downloads have no extension, and
# browsers decompress a download and keep its name, or compress it twice.
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % block_size: bz2.open for block_size in range(1, 10)},
    b"\xfd7zXZ\0": lzma.open,
    b"]\0\0": lzma.open,
}
_UNSUPPORTED = {b"\x28\xb5\x2f\xfd": "Zstandard", b"7z\xbc\xaf": "7z", b"Rar!\x1a": "RAR"}
_DAMAGE = (
    *(OSError, EOFError, ValueError, KeyError, MemoryError),
    RuntimeError,  # a password, an unknown method of compression, or a loop of links
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
)
_UNPACK = "unpack it, and name its main .tex file"

Opener = Callable[[], IO[bytes] | None]


class NoPaper(InputError):
    """The archive may be sound, but it holds no LaTeX, or far more than a paper would."""


def is_archive(path: Path) -> bool:
    with opened(path) as file:
        head = file.read(tarfile.BLOCKSIZE)
    packed = head.startswith((*_ZIP, *_COMPRESSIONS, *_UNSUPPORTED)) or _is_tar(head)
    return packed or path.suffix.lower() in ARCHIVE_SUFFIXES


class Archive:
    """A zip file, a tar file, or one compressed file."""

    def __init__(self, path: Path) -> None:
        self.prefix = f"{path}/"
        self._top = ""
        self._members: dict[str, Opener] = {}
        self._texts: dict[str, str] = {}
        self._text_bytes = 0
        with opened(path) as file, _refusing_damage():
            data = _decompressed(_decompressed(_within_limit(file)))
            self.is_one_file = not (data.startswith(_ZIP) or _is_tar(data))
            for count, (name, opener) in enumerate(_members(data, path)):
                if count >= MEMBERS:
                    raise NoPaper(f"the archive holds more than {MEMBERS} files", _UNPACK)
                name = posixpath.normpath(name.replace("\\", "/"))
                if not posixpath.basename(name).startswith("._"):  # macOS adds these
                    self._members[name] = opener
        self.names = sorted(self._members)
        self._in_any_case = {name.lower(): name for name in self.names}
        if not any(name.lower().endswith(LATEX_SUFFIXES) for name in self.names):
            raise NoPaper("the archive holds no .tex file", "give the paper's LaTeX source")

    def text(self, name: str) -> str:
        if name not in self._texts:
            with _refusing_damage(), self._members[name]() or io.BytesIO() as member:
                data = member.read(limits.FILE_BYTES + 1 - self._text_bytes)
            if self._text_bytes + len(data) > limits.FILE_BYTES:
                cause = f"the archive holds more than {limits.FILE_BYTES >> 20} MB of text"
                raise InputError(cause, _UNPACK)
            self._text_bytes += len(data)
            self._texts[name] = decode(data)
        return self._texts[name]

    def main(self, name: str) -> Source:
        """Names are looked up from this file's folder from now on."""
        self._top = posixpath.dirname(name)
        return Source(self.prefix + name, self.text(name))

    def open(self, name: str, beside: str) -> Source | None:
        for folder in (self._top, posixpath.dirname(beside.removeprefix(self.prefix)), ""):
            wanted = posixpath.normpath(posixpath.join(folder, name))
            member = wanted if wanted in self._members else self._in_any_case.get(wanted.lower())
            if member is not None:
                return Source(self.prefix + member, self.text(member))
        if name.startswith(("/", "../")):
            raise Outside
        return None


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = f"the archive cannot be unpacked ({error})"
        raise InputError(cause, f"download it again, or {_UNPACK}") from None


def _is_tar(data: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(data[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _within_limit(stream: IO[bytes]) -> bytes:
    content = io.BytesIO()
    while block := stream.read(1 << 20):
        content.write(block)
        if content.tell() > UNPACKED_BYTES:
            raise NoPaper(f"the archive holds more than {UNPACKED_BYTES >> 20} MB", _UNPACK)
    return content.getvalue()


def _decompressed(data: bytes) -> bytes:
    for magic, decompressor in _COMPRESSIONS.items():
        if data.startswith(magic):
            return _within_limit(decompressor(io.BytesIO(data)))
    return data


def _members(data: bytes, path: Path) -> Iterator[tuple[str, Opener]]:
    for magic, kind in _UNSUPPORTED.items():
        if data.startswith(magic):
            raise NoPaper(f"this is a {kind} archive, which cannot be read", _UNPACK)
    if data.startswith(_ZIP):
        zipped = zipfile.ZipFile(io.BytesIO(data))
        for entry in zipped.infolist():
            if not entry.filename.endswith("/"):
                yield entry.filename, partial(zipped.open, entry)
    elif _is_tar(data):
        tar = tarfile.TarFile(fileobj=io.BytesIO(data))
        for member in tar:
            if not member.isdir():  # a link leads to another member, and never to the disk
                yield member.name, partial(tar.extractfile, member)
    else:
        stem = path.stem if path.suffix.lower() in ARCHIVE_SUFFIXES else path.name
        yield stem.removesuffix(".tar").removesuffix(".tex") + ".tex", partial(io.BytesIO, data)
