"""From the bytes of a file to its text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import webencodings

from checker import limits
from checker.errors import InputError
from checker.files import note_read

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NO_PDF = (
    "give the LaTeX source (on arXiv, the archive under 'TeX Source'), or convert the PDF to "
    "Markdown (Marker, MinerU, Nougat, Mathpix, Docling) and check that"
)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Every file of the user's is opened here, so that no output of the run can replace it."""
    note_read(path)
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            raise InputError(f"{path.name} is not an ordinary file", "name a file of text")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"there is no file {path}", "check the name and the folder") from None
    except OSError as error:
        cause = f"{path} cannot be opened ({error.strerror})"
        raise InputError(cause, "check the name and the permissions") from None


def read_text(path: Path, most_bytes: int = limits.FILE_BYTES) -> str:
    with opened(path) as file:
        if path.stat().st_size > most_bytes:
            raise InputError(f"the file is over {most_bytes >> 20} MB", "split it")
        return decode(file.read())


def decode(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says. A stray byte spoils its own character and no other.

    That character becomes `errors.UNDECODED`, and every line end becomes `\\n`.
    """
    if data[:1024].lstrip().startswith(b"%PDF-"):
        raise InputError("this is a PDF, whose formulas cannot be read reliably", _NO_PDF)
    text: str = webencodings.decode(data, "utf-8", errors="replace")[0]
    if "\0" in text or len(_CONTROL.findall(text)) > 2 + len(text) // 100:
        cause = (
            "this is not a text file in UTF-8: it holds NUL bytes or control characters, "
            "as UTF-16 without a byte-order mark does"
        )
        line = text.count("\n", 0, text.find("\0")) + 1 if "\0" in text else None
        raise InputError(cause, "remove them, or save it as text in UTF-8", line)
    return re.sub(r"\r+\n?", _line_ends, text.removesuffix("\x1a"))


def _line_ends(match: re.Match[str]) -> str:
    """A file that was converted to Windows' line ends twice has `\\r\\r\\n` for each."""
    return "\n" if match[0].endswith("\n") else "\n" * len(match[0])
