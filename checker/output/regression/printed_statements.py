"""Comparing statements by their printed text, which is all that a baseline holds of them."""

from __future__ import annotations

import functools
import re
from collections.abc import Hashable

_TOKEN = re.compile(r"[^\W\d][\w']*|\d+(?:\.\d+)?(?:e-?\d+)?|\s+|.")
_JOINTS = re.compile(r"([(\[]|[)\]]|, if |, |: | and | or | implies )")
_LISTS = (", ", " and ")  # between two other joints, the order of the items does not matter
_NAME = re.compile(r"\b[^\W\d][\w']*+(?!\()")
_CLAIM = re.compile(r", (?:with probability|under|in the setting|for the algorithm) .*")


def tokens(statement: str) -> list[str]:
    return _TOKEN.findall(statement)


@functools.lru_cache(maxsize=4096)
def meaning(statement: str) -> Hashable:
    """The statement, whatever its spacing, its bound variables and the order of its assumptions."""
    declarations, body = "", statement
    if statement.startswith("given "):
        declarations, _, body = statement.removeprefix("given ").partition(": ")
    groups = [*_groups(declarations), *_groups(_without_bound_names(body))]
    return tuple(tuple(sorted(item.replace(" ", "") for item in group)) for group in groups)


def _groups(text: str) -> list[list[str]]:
    """The lists and the joints between them, outside all brackets."""
    groups: list[list[str]] = [[""]]
    depth = 0
    for piece in _JOINTS.split(text):
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
        if depth or not _JOINTS.fullmatch(piece) or piece in (")", "]"):
            groups[-1][-1] += piece
        elif piece in _LISTS:
            groups[-1].append("")
        else:
            groups += [[piece], [""]]
    return groups


def _without_bound_names(text: str) -> str:
    """Each bound variable becomes the number of those that are bound around it."""
    words = tokens(text)
    bound = _binders(words)
    scopes, last_closed = [bound[-1]], list[str]()
    for k, word in enumerate(words):
        if word in ("(", "["):
            # What `E[z ~ P]` binds holds on in the round brackets after it.
            goes_on = word == "(" and k > 0 and words[k - 1] == "]"
            scopes.append([*(last_closed if goes_on else scopes[-1]), *bound[k]])
        elif word in (")", "]") and len(scopes) > 1:
            last_closed = scopes.pop()
        elif word in scopes[-1]:
            words[k] = f"#{scopes[-1].index(word)}"
    return "".join(words)


def _binders(words: list[str]) -> dict[int, list[str]]:
    """The names that each bracket binds, by its position. The whole text is at -1."""
    bound: dict[int, list[str]] = {-1: []}
    brackets, commas = [-1], {-1: 0}
    for k, word in enumerate(words):
        inside = brackets[-1]
        if word in ("(", "["):
            brackets.append(k)
            bound[k], commas[k] = [], 0
        elif word in (")", "]") and len(brackets) > 1:
            brackets.pop()
        elif word in ("in", "~") and k > 1 and words[k - 2] != "loss":
            bound[inside].append(words[k - 2])
        elif word == "," and inside > 0 and words[inside - 1] in ("sum", "prod", "product"):
            commas[inside] += 1
            if commas[inside] == 1:
                bound[inside] += words[k + 2 : k + 3]
    return bound


def conclusion(statement: str) -> str:
    """What is asserted, without its assumptions or its setting, and whatever its symbols' names."""
    *_, last = _groups(_CLAIM.sub("", statement))
    names: dict[str, str] = {}
    text = _without_bound_names(" and ".join(last))
    return _NAME.sub(lambda name: names.setdefault(name[0], f"${len(names)}"), text)


def without_factors(statement: str) -> Hashable:
    return meaning(re.sub(r"\b\d+\*", "C*", statement))


def differ_in_constant(old: str, new: str, constant: str) -> bool:
    """Whether the two are the same but for the constant that was found for an O(...) in `new`."""
    before, after = tokens(old), tokens(new)
    if len(before) != len(after):
        return False
    changes = {(was, now) for was, now in zip(before, after, strict=True) if was != now}
    return len(changes) == 1 and all(was.isdigit() and now == constant for was, now in changes)


# Releases that wrote format 1 read a paper's stability bounds, and its formulas in these functions.
_FIRST_FUNCTIONS = {"sqrt", "exp", "log", "log2", "abs", "min", "max", "floor", "ceil", "sum"}
_FIRST_SETTING = re.compile(r", under (replace|remove)-one stability, for a loss in ")


def is_within_format_1(statement: str) -> bool:
    """Whether a release that wrote format 1 could have decided such a line of a paper."""
    if _FIRST_SETTING.search(statement):
        return True
    functions = set(re.findall(r"([^\W\d][\w']*)[(\[]", statement))
    is_other = _CLAIM.search(statement) or re.search(r"\b(for all|exists) ", statement)
    return functions <= _FIRST_FUNCTIONS and not is_other
