"""Which record of a baseline each statement of a run continues."""

from __future__ import annotations

import difflib
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from checker.output.regression.baseline import Record
from checker.output.regression.printed_statements import (
    conclusion,
    meaning,
    tokens,
    without_factors,
)
from checker.results import EXIT_CODES, Verdict

_SUPPORT = {Verdict.PROVED: 3, Verdict.CITED: 2, Verdict.CONDITIONAL: 1}
_ALIKE = 0.6  # the share of their tokens that a statement and its edited form have in common


def support(record: Record) -> int:
    """How firmly it was checked; 0 if there is nothing to lose."""
    if record.expected:
        return _SUPPORT[Verdict.PROVED] * (record.verdict == record.expected)
    return _SUPPORT.get(record.verdict, 0)


def fails(record: Record) -> bool:
    if record.expected:
        return record.verdict != record.expected
    return EXIT_CODES[record.verdict] in (1, 2)


# From the surest sign that two records are of one statement, to the least sure.
_SAME: tuple[Callable[[Record], Hashable], ...] = (
    lambda r: (r.file, r.name, meaning(r.statement), r.verdict, r.cited, r.expected),
    lambda r: (r.file, r.name, meaning(r.statement)),
    lambda r: (r.file, meaning(r.statement)),
    lambda r: meaning(r.statement) if r.statement else None,
    lambda r: (r.file, r.name) if r.name else None,
    lambda r: (r.source, conclusion(r.statement)) if r.source else None,
    lambda r: r.source or None,
    lambda r: (r.file, conclusion(r.statement), fails(r)),
    lambda r: (r.file, without_factors(r.statement)),
    lambda r: (r.file, conclusion(r.statement)),
)


def paired(old: Sequence[Record], new: Sequence[Record]) -> dict[int, int]:
    """For each new record that has one, the old record that it continues."""
    pairs: dict[int, int] = {}
    old_order, new_order = (
        sorted(range(len(side)), key=[(-support(r), fails(r)) for r in side].__getitem__)
        for side in (old, new)
    )
    for key in _SAME:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        taken = set(pairs.values())
        for i in old_order:
            if i not in taken and (found := key(old[i])) is not None:
                waiting[found].append(i)
        for j in new_order:
            if j not in pairs and (candidates := waiting.get(key(new[j]))):
                pairs[j] = candidates.popleft()
    return pairs | _edited(old, new, pairs)


def _edited(old: Sequence[Record], new: Sequence[Record], pairs: dict[int, int]) -> dict[int, int]:
    """A formula has no name, so one that is gone was edited into the new one that is most alike."""
    taken = set(pairs.values())
    arrivals: dict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    for j, record in enumerate(new):
        if j not in pairs and not record.name and record.verdict != Verdict.SKIPPED:
            arrivals[record.file][_symbols(record)] = j
    found = {}
    for i, record in enumerate(old):
        if i not in taken and not record.name and support(record):
            candidates = arrivals[record.file]
            for match in difflib.get_close_matches(_symbols(record), candidates, 1, _ALIKE):
                found[candidates.pop(tuple(match))] = i
    return found


def _symbols(record: Record) -> tuple[str, ...]:
    return tuple(token for token in tokens(record.statement) if not token.isspace())
