"""Outcomes as JUnit XML: a suite for each file, and a case for each statement."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import PurePath
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from checker.output.regression.outcomes import Outcome, label_of
from checker.results import Result

_TAGS = {
    "failed": "failure",
    "open": "failure",
    "unreadable": "error",
    "excused": "skipped",
    "noticed": "skipped",
}
_TOTALS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_NAME = 200


def _legal(text: str) -> str:
    """XML cannot hold these characters, even escaped."""
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)


def _class_name(file: str) -> str:
    """Jenkins takes what is before the last dot for a package: `a/b.tex` becomes `a.b_tex`."""
    path = PurePath(file)
    parts = (part for part in path.parts if part not in (path.anchor, ".."))
    return ".".join(part.replace(".", "_") for part in parts)


def junit_xml(outcomes: Sequence[Outcome], describe: Callable[[Result], str]) -> str:
    root = Element("testsuites", name="boundcheck")
    suites: dict[str, Element] = {}
    seen = Counter[tuple[str, str]]()
    for outcome in outcomes:
        result, status, headline, _ = outcome
        file = _legal(result.file or "boundcheck")
        if file not in suites:
            suites[file] = SubElement(root, "testsuite", name=file)
        # A case keeps its name when it moves, so that a server can follow its history.
        name = _legal(label_of(result) or result.read_as or file)[:_LONGEST_NAME]
        classname = _class_name(file)
        seen[classname, name] += 1
        if seen[classname, name] > 1:  # GitLab keeps only the first of two with the same name
            name += f" ({seen[classname, name]})"
        case = SubElement(suites[file], "testcase", classname=classname, name=name, file=file)
        case.set("time", f"{result.seconds:.3f}")
        if result.line is not None:
            case.set("line", str(result.line))
        if status in _TAGS:
            detail = SubElement(case, _TAGS[status], message=_legal(headline))
            # GitLab shows the body alone, so it repeats the message.
            detail.text = _legal("\n".join([headline, *outcome.edit, describe(result)]))
    for group in (root, *suites.values()):
        group.set("tests", str(len(group.findall(".//testcase"))))
        for total, tag in _TOTALS.items():
            group.set(total, str(len(group.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
