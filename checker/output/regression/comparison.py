"""Which changes since the baseline are for the worse."""

from __future__ import annotations

import functools
import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from checker.output.regression.baseline import Record, record_of
from checker.output.regression.outcomes import Outcome, outcome_of
from checker.results import EXIT_CODES, Result, Verdict

_SUPPORT = {Verdict.PROVED: 3, Verdict.CITED: 2, Verdict.CONDITIONAL: 1}
# Between two joints that are not in _LISTS, the order of the items does not matter.
_JOINTS = re.compile(r"([(\[]|[)\]]|, if |, |: | and | or | implies )")
_LISTS = (", ", " and ")


def _support(record: Record) -> int:
    """How firmly it was checked; 0 if there is nothing to lose."""
    if record.expected:
        return _SUPPORT[Verdict.PROVED] * (record.verdict == record.expected)
    return _SUPPORT.get(record.verdict, 0)


def _fails(record: Record) -> bool:
    if record.expected:
        return record.verdict != record.expected
    return EXIT_CODES[record.verdict] in (1, 2)


@functools.lru_cache(maxsize=4096)
def _meaning(statement: str) -> Hashable:
    """The statement, whatever the order in which its assumptions were written."""
    groups: list[list[str]] = [[""]]
    depth = 0
    for piece in _JOINTS.split(statement.removeprefix("given ")):
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
        if depth or not _JOINTS.fullmatch(piece) or piece in (")", "]"):
            groups[-1][-1] += piece
        elif piece in _LISTS:
            groups[-1].append("")
        else:
            groups += [[piece], [""]]
    return tuple(tuple(sorted(group)) for group in groups)


# From the surest sign that two records are of one statement, to the least sure.
_SAME: tuple[Callable[[Record], Hashable], ...] = (
    lambda r: r._replace(statement=str(_meaning(r.statement))),
    lambda r: (r.file, r.name, _meaning(r.statement)),
    lambda r: (r.file, _meaning(r.statement)),
    lambda r: _meaning(r.statement) if r.statement else None,
    lambda r: (r.file, r.name) if r.name else None,
)


def _paired(old: Sequence[Record], new: Sequence[Record]) -> dict[int, int]:
    """For each new record that has one, the old record that it continues."""
    pairs: dict[int, int] = {}
    firmest_first = [
        sorted(range(len(side)), key=[(-_support(r), _fails(r)) for r in side].__getitem__)
        for side in (old, new)
    ]
    for key in _SAME:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        taken = set(pairs.values())
        for i in firmest_first[0]:
            if i not in taken and (found := key(old[i])) is not None:
                waiting[found].append(i)
        for j in firmest_first[1]:
            if j not in pairs and (candidates := waiting.get(key(new[j]))):
                pairs[j] = candidates.popleft()
    return pairs


def _worsening(old: Record | None, new: Record, accepted: set[str]) -> str | None:
    """`accepted` holds the citations that anything in the baseline rests on."""
    same = old is not None and _meaning(old.statement) == _meaning(new.statement)
    if old is not None and _support(old):
        if _support(new) < _support(old):
            return f"lost proof: it was {old.verdict}, and is now {new.verdict}"
        if not same:
            return f"changed statement: what was {old.verdict} is {old.statement}"
        accepted = set(old.cited)
    if _fails(new) and not (old is not None and same and _fails(old)):
        return f"new failure: it is {new.verdict}"
    added = [name for name in new.cited if name not in accepted]
    return f"new citation: it now rests on {', '.join(added)}" if added else None


def compare(old: Sequence[Record], results: Sequence[Result], baseline: Path) -> list[Outcome]:
    """An outcome for each result, and then one for each checked statement that has vanished."""
    new = [record_of(result, baseline) for result in results]
    pairs, accepted = _paired(old, new), {name for record in old for name in record.cited}
    outcomes = []
    for j, result in enumerate(results):
        alone = outcome_of(result)
        worse = _worsening(old[pairs[j]] if j in pairs else None, new[j], accepted)
        if alone.status == "unreadable" or not (worse or alone.breaks_build):
            outcomes.append(alone)
        elif worse:
            outcomes.append(Outcome(result, "failed", worse))
        else:
            outcomes.append(Outcome(result, "excused", f"{alone.headline}, which is no regression"))
    continued = set(pairs.values())
    gone = (record for i, record in enumerate(old) if i not in continued and _support(record))
    return outcomes + [_vanished(record, baseline) for record in gone]


def _vanished(record: Record, baseline: Path) -> Outcome:
    trace = Result(
        verdict=Verdict.SKIPPED,
        read_as=record.statement,
        file=os.path.normpath(baseline.parent / record.file),
        name=record.name or None,
        reason="this run did not find it",
    )
    return Outcome(trace, "failed", f"vanished: it was {record.verdict}")
