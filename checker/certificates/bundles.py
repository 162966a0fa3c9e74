"""Making certificates self-contained, by adding the library proofs that they rest on."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from checker.results import Result
from checker.trusted.kernel.manifest import PROOFS
from checker.trusted.verdicts import FORMAT

# Under this key a result brings the explicit proofs of its lemmas, until the lemmas are added.
LEMMA_PROOFS = "explicit proofs of lemmas"


def derivation_of(name: str) -> Path:
    """A library theorem's certificate. It is not trusted: replay derives it again."""
    return PROOFS / "generated" / "derivations" / f"{name}.json"


def compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def as_text(document: Mapping[str, Any]) -> str:
    """JSON with a line for each key."""
    lines = (f"{compact(key)}: {compact(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def lemmas_used(body: Mapping[str, Any]) -> list[str]:
    return [step[1] for step in body["steps"] if step[0] == "lemma"]


def lemma_body(name: str) -> dict[str, Any]:
    body: dict[str, Any] = json.loads(derivation_of(name).read_bytes())
    del body["built_from"]
    return body | {"format": FORMAT}


def lemmas_for(bodies: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each after the lemmas that it uses."""
    found: dict[str, dict[str, Any]] = {}

    def add_lemmas_of(body: Mapping[str, Any]) -> None:
        for name in lemmas_used(body):
            if name not in found:
                lemma = lemma_body(name)
                add_lemmas_of(lemma)
                found[name] = {"name": name, **lemma}

    for body in bodies:
        add_lemmas_of(body)
    return list(found.values())


def certificate_text(results: Sequence[Result]) -> str | None:
    document = certificate_of(results)
    return as_text(document) if document else None


def certificate_of(results: Sequence[Result]) -> dict[str, Any] | None:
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
    proofs = {name: found for body in bodies for name, found in body.pop(LEMMA_PROOFS, {}).items()}
    lemmas = lemmas_for(bodies)
    for lemma in lemmas:
        if lemma["name"] in proofs:
            lemma["explicit"] = proofs[lemma["name"]]
    content = bodies[0] if len(results) == 1 else {"results": bodies}
    return {"format": FORMAT, **content, "lemmas": lemmas}
