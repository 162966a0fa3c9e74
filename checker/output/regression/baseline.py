"""The baseline file: the verdicts that a project accepts. docs/regression.md has the format."""

from __future__ import annotations

import functools
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from checker import limits
from checker.errors import InputError
from checker.files import write_atomically
from checker.output.regression.outcomes import label_of
from checker.results import Result, Verdict
from checker.trusted.kernel.manifest import PROOFS

FORMAT = 2
_RESTORE = "restore it, or delete it and run with --update-baseline"
_TEXTS = ("file", "name", "statement", "verdict", "expected", "source")


class Record(NamedTuple):
    """It holds no line number, so that moving lines changes nothing."""

    file: str  # from the baseline's folder, with forward slashes
    name: str
    statement: str
    verdict: Verdict
    cited: tuple[str, ...]
    expected: str  # the verdict that a .jsonl line asks for, if any
    source: str  # a digest of the statement as its author wrote it; format 1 has none


class Baseline(NamedTuple):
    records: list[Record]
    skipped: Mapping[str, frozenset[str]]  # for each file, the sources of its skipped formulas
    program: str | None  # the `this_program` that recorded it; format 1 does not say


@functools.cache
def this_program() -> str:
    """A digest of the code and the library, since two checkouts may share a version number."""
    package = Path(__file__).parents[2]
    code = (path for kind in ("py", "lark", "toml") for path in package.rglob(f"*.{kind}"))
    files = [*code, *PROOFS.rglob("*.proof")]
    # Neither the place of the files nor the line ends of a checkout may matter.
    texts = sorted(file.read_bytes().replace(b"\r", b"") for file in files)
    return hashlib.sha256(b"".join(texts)).hexdigest()[:12]


def record_of(result: Result, baseline: Path) -> Record:
    file = result.file or ""
    if file:
        folder = baseline.absolute().parent.resolve()
        source = Path(file).absolute().parent.resolve() / Path(file).name
        same_drive = source.drive == folder.drive
        file = Path(os.path.relpath(source, folder) if same_drive else source).as_posix()
    cited = tuple(sorted(result.cited))
    label, expected = label_of(result) or "", result.expected or ""
    return Record(file, label, result.read_as, result.verdict, cited, expected, result._written)


def baseline_of(results: Iterable[Result], path: Path) -> Baseline:
    records: list[Record] = []
    skipped: dict[str, frozenset[str]] = defaultdict(frozenset)
    for record in sorted(record_of(result, path) for result in results):
        if record.verdict != Verdict.SKIPPED or record.expected:
            records.append(record)
        elif record.source:
            skipped[record.file] |= {record.source}
    return Baseline(records, dict(skipped), this_program())


def save(baseline: Baseline, path: Path) -> None:
    """Records are sorted, one a line, so that a diff is short."""
    records = (
        json.dumps({key: value for key, value in record._asdict().items() if value})
        for record in baseline.records
    )
    skipped = (
        f"{json.dumps(file)}: {json.dumps(sorted(sources))}"
        for file, sources in baseline.skipped.items()
    )
    parts = (
        f'"format": {FORMAT}',
        f'"program": {json.dumps(baseline.program)}',
        f'"baseline": [{_rows(records)}]',
        f'"skipped": {{{_rows(skipped)}}}',
    )
    write_atomically(path, "{\n  " + ",\n  ".join(parts) + "\n}\n")


def _rows(rows: Iterable[str]) -> str:
    return ",".join(f"\n    {row}" for row in rows) + "\n  "


def load(path: Path) -> Baseline:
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
    skipped, program = document.get("skipped", {}), document.get("program")
    is_sound = isinstance(skipped, dict) and all(map(_is_texts, skipped.values()))
    if not is_sound or (version > 1 and not isinstance(program, str)):
        raise InputError(f"{path} is damaged", _RESTORE)
    sources = {file: frozenset(listed) for file, listed in skipped.items()}
    return Baseline([record for record in records if record is not None], sources, program)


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
        remedy = f"name another file; or, if this is the baseline, {_RESTORE}"
        raise InputError(f"{path} is damaged, or is not JSON", remedy, *where) from None


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _record(row: Any) -> Record | None:
    if not isinstance(row, dict) or not row.keys() <= set(Record._fields):
        return None
    file, name, statement, verdict, expected, source = texts = [row.get(key, "") for key in _TEXTS]
    cited = row.get("cited", [])
    if not _is_texts(texts) or not _is_texts(cited):
        return None
    if verdict not in list(Verdict) or expected not in ("", *Verdict):
        return None
    return Record(file, name, statement, Verdict(verdict), tuple(cited), expected, source)
