"""Counting the steps of a certificate that have no explicit proof, and so rest on z3.

The count only chooses between `undecided` and replaying. Replay refuses a step that was missed.
"""

from __future__ import annotations

from typing import Any

from checker.trusted.replay import SOLVER_RULES, Rejected


class Coverage:
    def __init__(self, document: Any) -> None:
        self._resting: dict[str, set[tuple[str | None, int]]] = {}
        try:
            lemmas = [(str(body["name"]), body) for body in document.get("lemmas", [])]
        except (TypeError, LookupError):
            raise Rejected("lemmas: it is missing or malformed") from None
        for name, body in lemmas:
            self._resting[name] = self._without_proof(body, name)
        # The certificate with only those lemmas that can be replayed without a solver.
        self.covered = {"lemmas": [body for name, body in lemmas if not self._resting[name]]}

    def steps_on_z3(self, body: Any) -> int:
        """In this result, and in the lemmas that it rests on."""
        return len(self._without_proof(body, None))

    def _without_proof(self, body: Any, name: str | None) -> set[tuple[str | None, int]]:
        found: set[tuple[str | None, int]] = set()
        try:
            for number, (rule, *arguments) in enumerate(body["steps"]):
                if rule == "lemma":
                    found |= self._resting.get(arguments[0], set())
                elif rule in SOLVER_RULES and str(number) not in body.get("explicit", {}):
                    found.add((name, number))
        except (TypeError, LookupError, ValueError):
            raise Rejected("steps: it is missing or malformed") from None
        return found
