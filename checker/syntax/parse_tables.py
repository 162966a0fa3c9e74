"""Building a parse table takes longer than most checks, so it is kept where bytecode goes."""

from __future__ import annotations

import hashlib
import io
import sys
from contextlib import suppress
from pathlib import Path

import lark

from checker.errors import InputError
from checker.files import write_atomically

_DIGEST_BYTES = 32


def parser_for(grammar: str, start: str, table: Path) -> lark.Lark:
    """Lark's own cache would load a table with a damaged byte, and then misread with it."""
    recipe = f"{lark.__version__} {sys.version_info[:2]} {start} {grammar}".encode()
    with suppress(OSError):
        stored = table.read_bytes()
        digest, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        if digest == hashlib.sha256(recipe + content).digest():
            return lark.Lark.load(io.BytesIO(content))
    parser = lark.Lark(grammar, start=start, parser="lalr", propagate_positions=True)
    saved = io.BytesIO()
    parser.save(saved)
    content = saved.getvalue()
    with suppress(OSError, InputError):  # an installed copy may be read-only
        table.parent.mkdir(exist_ok=True)
        write_atomically(table, hashlib.sha256(recipe + content).digest() + content)
    return parser
