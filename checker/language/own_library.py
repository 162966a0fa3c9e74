"""What the files of `--library` have defined and proved."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from checker.language.records import Record
from checker.trusted import kernel
from checker.trusted.kernel import Theorem
from checker.trusted.statements.statement import Proof

if TYPE_CHECKING:  # a claim that has no --library never loads the reader
    from checker.language.reader import Script
    from checker.language.settings import SettingBlock

_UNCHECKED = "a proof that did not check"


@dataclass
class OwnLibrary:
    settings: dict[str, SettingBlock] = field(default_factory=dict)  # by key
    theorems: dict[str, Theorem] = field(default_factory=dict)  # all that a later proof may name
    # The next two are what a claim may use. They leave out whatever rests on a failed proof.
    records: list[tuple[Record, Theorem]] = field(default_factory=list)
    outside_settings: list[tuple[str, Theorem]] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)  # a note on each that was left out

    def add(self, script: Script, proof: Proof | None, verdict: str) -> None:
        name = script.name
        theorem = proof.theorem if proof else kernel.cite(script.statement.term, name, _UNCHECKED)
        self.theorems[name] = theorem
        if any(citation.source == _UNCHECKED for citation in theorem.cited):
            self.unusable.append(f"{name} of --library is {verdict}, and so was not used")
        elif script.records:
            self.records += [(record, theorem) for record in script.records]
        else:
            self.outside_settings.append((name, theorem))
