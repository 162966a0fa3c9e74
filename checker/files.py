"""Writing a file whole or not at all."""

from __future__ import annotations

import os
import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from checker.errors import InputError


def check_writable(path: Path, suffixes: Collection[str] = (), inputs: Iterable[Path] = ()) -> None:
    """Refuse a bad destination before the work is done, and never overwrite an input."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(
            f"{path} has no known extension", f"end it in one of {', '.join(suffixes)}"
        )
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"{path} cannot be written", "name a file in a folder that exists")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is one of the files being checked", "write to another file")


def write_atomically(path: Path, content: str | bytes) -> None:
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        with partial.open("xb") as file:
            file.write(
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror})", "choose another place"
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()
