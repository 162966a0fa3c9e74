"""The baseline file: the verdicts that a project accepts. docs/regression.md has the format."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from checker import limits
from checker.errors import InputError
from checker.files import write_atomically
from checker.output.regression.outcomes import label_of
from checker.results import Result, Verdict

FORMAT = 1
_RESTORE = "restore it, or delete it and run with --update-baseline"


class Record(NamedTuple):
    """It holds no line number, so that moving lines changes nothing."""

    file: str  # from the baseline's folder, with forward slashes
    name: str
    statement: str
    verdict: Verdict
    cited: tuple[str, ...]
    expected: str  # the verdict that a .jsonl line asks for, if any


def record_of(result: Result, baseline: Path) -> Record:
    file = result.file or ""
    if file:
        folder = baseline.absolute().parent.resolve()
        source = Path(file).absolute().parent.resolve() / Path(file).name
        same_drive = source.drive == folder.drive
        file = Path(os.path.relpath(source, folder) if same_drive else source).as_posix()
    cited = tuple(sorted(result.cited))
    label, expected = label_of(result) or "", result.expected or ""
    return Record(file, label, result.read_as, result.verdict, cited, expected)


def save(results: Iterable[Result], path: Path) -> int:
    """Returns the number of records. They are sorted, one a line, so that a diff is short."""
    kept = (r for r in results if r.verdict != Verdict.SKIPPED or r.expected)
    rows = [
        json.dumps({key: value for key, value in record._asdict().items() if value})
        for record in sorted(record_of(result, path) for result in kept)
    ]
    listed = ",".join(f"\n    {row}" for row in rows)
    write_atomically(path, f'{{\n  "format": {FORMAT},\n  "baseline": [{listed}\n  ]\n}}\n')
    return len(rows)


def load(path: Path) -> list[Record]:
    document = _document(path)
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"{path} is in format {version}, newer than this program, which reads {FORMAT}",
            "upgrade boundcheck",
        )
    if type(version) is not int or version < 1 or not isinstance(document.get("baseline"), list):
        raise InputError(f"{path} is not a boundcheck baseline", "name another file")
    records = [_record(row) for row in document["baseline"]]
    if None in records:
        raise InputError(f"{path} is damaged at record {records.index(None) + 1}", _RESTORE)
    return [record for record in records if record is not None]


def _document(path: Path) -> Any:
    try:
        if not path.exists():
            raise InputError(f"{path} does not exist", "record it first, with --update-baseline")
        if not path.is_file() or path.stat().st_size > limits.CERTIFICATE_BYTES:
            raise InputError(f"{path} is not a boundcheck baseline", "name another file")
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror})", "check the path") from None
    except (ValueError, RecursionError) as error:
        where = getattr(error, "lineno", None), getattr(error, "colno", None)
        raise InputError(f"{path} is damaged, or is not JSON", _RESTORE, *where) from None


def _record(row: Any) -> Record | None:
    if not isinstance(row, dict) or not row.keys() <= set(Record._fields):
        return None
    file, name, statement, verdict, expected = texts = [
        row.get(key, "") for key in ("file", "name", "statement", "verdict", "expected")
    ]
    cited = row.get("cited", [])
    if not isinstance(cited, list) or not all(isinstance(text, str) for text in texts + cited):
        return None
    if verdict not in list(Verdict) or expected not in ("", *Verdict):
        return None
    return Record(file, name, statement, Verdict(verdict), tuple(cited), expected)
