"""Which changes since the baseline are for the worse, and which only an upgrade has made."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from checker.output.regression import printed_statements as printed
from checker.output.regression.baseline import Baseline, Record, record_of, this_program
from checker.output.regression.outcomes import Outcome, outcome_of
from checker.output.regression.pairing import fails, paired, support
from checker.results import Result, Verdict


def compare(baseline: Baseline, results: Sequence[Result], path: Path) -> list[Outcome]:
    """An outcome for each result, and then one for each checked statement that has vanished."""
    old, new = baseline.records, [record_of(result, path) for result in results]
    pairs, changes = paired(old, new), _Changes(baseline)
    outcomes = [
        changes.outcome(old[pairs[j]] if j in pairs else None, new[j], result)
        for j, result in enumerate(results)
    ]
    continued = set(pairs.values())
    # Another release may give one result where this one gave several for the same text.
    kept = {_text(old[i]) for i in continued} if changes.upgraded else set()
    gone = (r for i, r in enumerate(old) if i not in continued and _text(r) not in kept)
    return outcomes + [_vanished(record, path) for record in gone if support(record)]


def _text(record: Record) -> tuple[str, str, str]:
    return record.file, record.name, record.source or record.statement


def _is_in_a_paper(record: Record) -> bool:
    return not record.file.lower().endswith((".proof", ".jsonl"))


class _Changes:
    def __init__(self, baseline: Baseline) -> None:
        self.baseline = baseline
        self.upgraded = baseline.program != this_program()
        self.citations = {name for record in baseline.records for name in record.cited}

    def outcome(self, old: Record | None, new: Record, result: Result) -> Outcome:
        alone = outcome_of(result)
        if alone.status == "unreadable":
            return alone
        same = old is not None and self._is_same(old, new, result)
        was = old.statement if old is not None and not same else None
        if worse := self._worsening(old, new, same):
            if not self._is_due_to_upgrade(old, new, same):
                return Outcome(result, "failed", worse, was)
            detail = worse.partition(": ")[2]
            return Outcome(result, "noticed", f"found by the upgrade: {detail}")
        if alone.breaks_build:
            return Outcome(result, "excused", f"{alone.headline}, which is no regression")
        return alone

    def _is_same(self, old: Record, new: Record, result: Result) -> bool:
        """Whether the author has left the statement as it was."""
        if printed.meaning(old.statement) == printed.meaning(new.statement):
            return True
        constant = result._constant
        if constant and printed.differ_in_constant(old.statement, new.statement, constant):
            return True
        if not self.upgraded:
            return False
        if old.source and old.source == new.source:
            return True
        # The assumptions and names of a paper's line come from the prose, as each release reads it.
        conclusions = {printed.conclusion(record.statement) for record in (old, new)}
        return _is_in_a_paper(new) and len(conclusions) == 1

    def _worsening(self, old: Record | None, new: Record, same: bool) -> str | None:
        accepted = self.citations
        if old is not None and support(old):
            if support(new) < support(old):
                kind = "now false" if new.verdict == Verdict.REFUTED else "lost proof"
                return f"{kind}: it was {old.verdict}, and is now {new.verdict}"
            if not same:
                return f"edited: it is {new.verdict}, but it says something else"
            accepted = set(old.cited)
        if fails(new) and not (old is not None and same and fails(old)):
            return f"new failure: it is {new.verdict}"
        added = [name for name in new.cited if name not in accepted]
        return f"new citation: it now rests on {', '.join(added)}" if added else None

    def _is_due_to_upgrade(self, old: Record | None, new: Record, same: bool) -> bool:
        """Whether this release only knows more of a text that has not changed."""
        if not self.upgraded:
            return False
        if old is not None and same:
            # The search chooses what a claim cites, but the author chooses for a derivation.
            by_choice = bool(support(old)) and new.file.lower().endswith(".proof")
            return support(new) >= support(old) and not by_choice
        if old is not None and support(old):
            return False
        if self.baseline.program is not None:
            return new.source in self.baseline.skipped.get(new.file, ())
        # Format 1 does not list what was skipped, so this is known only of what was out of reach.
        return _is_in_a_paper(new) and not printed.is_within_format_1(new.statement)


def _vanished(record: Record, baseline: Path) -> Outcome:
    trace = Result(
        verdict=Verdict.SKIPPED,
        read_as=record.statement,
        file=os.path.normpath(baseline.parent / record.file),
        name=record.name or None,
        reason="this run did not find it",
    )
    return Outcome(trace, "failed", f"vanished: it was {record.verdict}")
