"""Writing a file whole or not at all, and never over a file that the same run has read."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from checker.errors import InputError


@dataclass
class Ledger:
    """The files of one run. A paper names most of its own, so they are noted as they are opened."""

    inputs: set[Path] = field(default_factory=set)
    outputs: list[Path] = field(default_factory=list)

    def is_input(self, path: Path) -> bool:
        """By any name: a link, another spelling, or another case where the disk ignores case."""
        return os.path.exists(path) and any(
            os.path.exists(source) and path.samefile(source) for source in self.inputs
        )

    def check_outputs(self) -> None:
        for path in filter(self.is_input, self.outputs):
            raise InputError(f"{path} is one of the files being checked", "write to another file")


_LEDGER: ContextVar[Ledger | None] = ContextVar("ledger", default=None)


@contextmanager
def ledger() -> Iterator[Ledger]:
    """The ledger of the run under way, or else of a run that begins here."""
    current = _LEDGER.get() or Ledger()
    token = _LEDGER.set(current)
    try:
        yield current
    finally:
        _LEDGER.reset(token)


def note_read(*paths: Path) -> None:
    with ledger() as run:
        run.inputs.update(paths)


def check_writable(path: Path, suffixes: Collection[str] = ()) -> None:
    """Refuse a bad destination before the work is done, and note it as an output of the run."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(
            f"{path} has no known extension", f"end it in one of {', '.join(suffixes)}"
        )
    is_special = os.path.exists(path) and not os.path.isfile(path)  # a folder, device or pipe
    if is_special or not os.path.isdir(path.parent) or "\0" in path.name:
        raise InputError(f"{path} cannot be written", "name a file in a folder that exists")
    with ledger() as run:
        run.outputs.append(path)
        run.check_outputs()


def write_atomically(path: Path, content: str | bytes) -> None:
    """A file that is rewritten keeps its mode, and a link stays a link."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".boundcheck-{secrets.token_hex(4)}")
    try:
        with partial.open("xb") as file:
            with suppress(OSError):  # the file may be new, or its disk may have no modes
                shutil.copymode(target, partial)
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
