"""From the bytes of a file to its text, whichever editor or system saved it."""

from __future__ import annotations

import re
from pathlib import Path

from checker import limits
from checker.errors import InputError

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Left to choose among all encodings, the detector reads a short Western text as Chinese, and the
# byte after an accent, often a backslash, is lost. None of these can lose an ASCII character.
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_WESTERN = ["cp1252", "latin_1"]


def read_text(path: Path) -> str:
    """The text of a file, with `\\n` for each line end and no byte-order mark."""
    return decode(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path.name} is not an ordinary file", "name a file of text")
        if path.stat().st_size <= limits.FILE_BYTES:
            return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"there is no file {path}", "check the name and the folder") from None
    except OSError as error:
        cause = f"{path} cannot be opened ({error.strerror})"
        raise InputError(cause, "check the name and the permissions") from None
    raise InputError(f"the file is over {limits.FILE_BYTES >> 20} MB", "split it")


def decode(data: bytes) -> str:
    if data.lstrip()[:5] == b"%PDF-":
        remedy = "give the LaTeX source (on arXiv, the archive under 'TeX Source')"
        raise InputError("this is a PDF, whose formulas cannot be read reliably", remedy)
    text = _characters(data)
    if text is None or "\0" in text or len(_CONTROL.findall(text)) > 2 + len(text) // 100:
        cause = "this is not a text file: it holds NUL bytes or control characters"
        raise InputError(cause, "remove them, or save it as text in UTF-8")
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    return re.sub(r"\r+\n|\r", "\n", text)


def _characters(data: bytes) -> str | None:
    if b"\0" not in data:
        try:
            return data.decode("utf-8")
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    wide = b"\0" in data or data[:2] in (b"\xff\xfe", b"\xfe\xff")
    # Formulas look like noise to the detector, so no amount of noise rules an encoding out.
    found = from_bytes(data, cp_isolation=_WIDE if wide else _WESTERN, threshold=10.0).best()
    if found is None or (wide and not found.bom and "\n" not in str(found).replace("\r", "\n")):
        return None
    return str(found)
