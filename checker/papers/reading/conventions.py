"""Whether words speak of replacing a point of the sample, or of removing one."""

from __future__ import annotations

import re

_POINT = (
    r"(?:(?:data|training|sample) ?)?"
    r"(?:points?|examples?|samples?|observations?|elements?|instances?|records?|entry|datum|rows?)"
)
# "We omit the proof" and "this removes a factor" say nothing of the sample.
_WHICH = r"(?:(?:of|just|any|an?|one|the|its|single|arbitrary|last|\$(?:[- ]?th)?|i-?th) )*"
_REMOVED = re.compile(
    r"\b(?:remov|delet|omit|drop|discard|exclud|leav(?:e|es|ing) out)\w* "
    rf"{_WHICH}(?:{_POINT}\b|\$(?!-)|one\b)"
    rf"|\bwithout {_WHICH}{_POINT}\b|\bleav(?:e|es|ing) {_WHICH}(?:{_POINT} )?out\b"
    rf"|(?:{_POINT}|\$)(?: \$| is| was| being| has been)* "
    r"(?:removed|deleted|omitted|dropped|left out)"
    r"|\b(?:remove|delete)-one|\b(?:removal|deletion)\b(?! of)"
    r"|leave[ -]one[ -]out(?![ -](?:error|risk|loss|estimat|cross|cv))|移除"
)
_REPLACED = re.compile(
    r"replac|swap|substitut|exchang|change-one|替换"
    # Losses, too, "differ by at most" something.
    r"|\bdiffer(?:s|ing)? (?:only )?(?:(?:in|at|on)\b(?! most| absolute)"
    r"|by (?:at most |exactly |only )?(?:an?|one)\b)"
    rf"|\bchang(?:e|es|ing) (?:just |any )?(?:an?|one) (?:single )?{_POINT}"
)
_PUT_BACK = re.compile(r"\b(?:and|then) (?:add|insert|put|append)")


def speaks_of_removal(words: str) -> bool:
    return _REMOVED.search(words) is not None


def convention_in(words: str) -> str:
    """`replace` or `remove`; empty if the words name both or neither."""
    removal = _REMOVED.search(words)
    if removal and _PUT_BACK.search(words, removal.end(), removal.end() + 60):
        return "replace"
    replaced = _REPLACED.search(words) is not None
    return "" if replaced == bool(removal) else "replace" if replaced else "remove"
