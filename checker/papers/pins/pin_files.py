"""A file of pins, for a document that the user cannot edit: `paper.tex:12: assume t > 0`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from checker.errors import InputError
from checker.papers.sources.expansion import SourcePlace
from checker.results import Result, invalid

# The places that a pin can name, here and after `by`.
PLACE = (
    r"(?:[Ll]ine\s+)?(?P<line>\d{1,9})|\\(?:eq|c|C|auto)?ref\{(?P<label>[^{}]+)\}"
    r"|\((?P<printed>[^()\s]+)\)|(?P<caption>[^\W\d]+\.?[ ~](?:[A-Z]\.?)?\d[\d.]*[a-z]?)"
)
_ENTRY = re.compile(
    rf"(?:(?P<file>(?:[A-Za-z]:)?[^:{{}}]+?\.\w+):\s*)?(?P<place>{PLACE})(?:\s*:\s*|\s+)"
    r"(?:%*\s*(?i:boundcheck)\s*:\s*)?(?P<text>\S.*)"
)


class FilePin(NamedTuple):
    written_at: SourcePlace  # in the file of pins
    file: str | None  # the file of the document that it speaks of, if it names one
    place: str
    text: str

    def error(self, error: InputError) -> Result:
        file, line = self.written_at
        return invalid(error, f"{self.place}: {self.text}", file=file, line=line, column=None)

    def names(self, file: str) -> bool:
        """Whether it names this file, by as much of the path as it gives."""
        given = PurePosixPath((self.file or "").replace("\\", "/")).parts
        if Path(file).parts[-len(given) :] == given:
            return True
        folders = Path(), Path(self.written_at.file).parent
        return any((folder / Path(*given)).resolve() == Path(file).resolve() for folder in folders)


def read_pins(text: str, file: str) -> tuple[list[FilePin], list[Result]]:
    """The pins, and a result for each line that is not one."""
    pins, errors = [], []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if entry := _ENTRY.fullmatch(line):
            pins.append(
                FilePin(SourcePlace(file, number), entry["file"], entry["place"], entry["text"])
            )
        elif line and (line[0] not in "#%" or re.match(r"%+\s*boundcheck\s*:", line)):
            remedy = "write a place and then a pin, as in `paper.tex:12: assume t > 0`"
            error = InputError("this line does not say where its pin goes", remedy)
            errors.append(invalid(error, line, file=file, line=number))
    return pins, errors


def share_out(
    pins: Sequence[FilePin], documents: Sequence[Path]
) -> tuple[dict[Path, list[FilePin]], list[Result]]:
    """The pins of each document, and a result for each pin that is for no one document."""
    shares: dict[Path, list[FilePin]] = {}
    errors = []
    for pin in pins:
        owners = list(documents)
        if len(owners) > 1 and pin.file:
            named = [path for path in owners if pin.names(str(path))]
            owners = named or [path for path in owners if (path.parent / pin.file).is_file()]
        if len(owners) == 1:
            shares.setdefault(owners[0], []).append(pin)
        else:
            cause = f"this pin fits {len(owners) or 'none'} of the documents that are checked"
            errors.append(pin.error(InputError(cause, "name its file, or check one document")))
    return shares, errors
