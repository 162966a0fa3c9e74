"""Making certificates self-contained, by adding the library proofs that they rest on."""

from __future__ import annotations

import json
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

from checker.results import Result
from checker.trusted.kernel.manifest import PROOFS
from checker.trusted.verdicts import FORMAT

# Each library theorem's certificate. Nothing here is trusted: replay derives them all again.
DERIVATIONS = PROOFS / "derivations.zip"


def _compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def write_derivations(bodies: Mapping[str, dict[str, Any]]) -> None:
    with zipfile.ZipFile(DERIVATIONS, "w") as archive:
        for name, body in bodies.items():
            archive.writestr(
                zipfile.ZipInfo(f"{name}.json"), _compact(body), zipfile.ZIP_DEFLATED, 9
            )


def lemmas_for(bodies: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each after the lemmas that it uses."""
    found: dict[str, dict[str, Any]] = {}
    with zipfile.ZipFile(DERIVATIONS) as archive:

        def add_lemmas_of(body: Mapping[str, Any]) -> None:
            for rule, name, *_ in (step for step in body["steps"] if len(step) > 1):
                if rule == "lemma" and name not in found:
                    lemma = json.loads(archive.read(f"{name}.json"))
                    add_lemmas_of(lemma)
                    found[name] = {"name": name, **lemma}

        for body in bodies:
            add_lemmas_of(body)
    return list(found.values())


def certificate_text(results: Sequence[Result]) -> str | None:
    """The JSON certificate of those results that have evidence, if any has."""
    bodies = []
    for result in results:
        labels = {"name": result.name, "id": result.id, "line": result.line}
        if result._certificate:
            bodies.append(
                {**{k: v for k, v in labels.items() if v is not None}, **result._certificate}
            )
    if not bodies:
        return None
    content = bodies[0] if len(results) == 1 else {"results": bodies}
    document = {"format": FORMAT, **content, "lemmas": lemmas_for(bodies)}
    lines = (f"{_compact(key)}: {_compact(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
