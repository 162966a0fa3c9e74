"""Other names that people give to the symbols of a claim."""

from __future__ import annotations

import re
from collections.abc import Collection

# These mean the symbol, whatever else is said.
_CERTAIN = {"Rhat": re.compile(r"hat_?R(_[SnmN])?|R_?(hat|emp|train)(_[SnmN])?")}
# These mean it unless the claim has the symbol too, or an assumption makes them parameters.
_USUAL = {
    "Rhat": re.compile(r"[RL]_[SnmN]|L_?(hat|emp|train)(_[SnmN])?"),
    "R": re.compile(r"[RL]_(D|P|true|pop|test)"),
    "G": re.compile(r"gap|gen|gen_gap|epsilon_gen|G_[SnmN]"),
}
# These mean it unless the claim has the symbol too. An assumption such as m > 0 is no hindrance.
_PARAMETERS = {"n": re.compile("m|N"), "beta": re.compile("beta_[nmN]")}


def synonyms(
    names: Collection[str], constrained: Collection[str], taken: Collection[str]
) -> dict[str, str]:
    """The symbol that each name of a claim stands for, if it stands for one.

    `constrained` are the names that its assumptions mention, and `taken` the setting's own.
    """
    free = sorted(set(names) - set(taken))
    found = {
        name: symbol
        for symbol, pattern in _CERTAIN.items()
        for name in free
        if pattern.fullmatch(name)
    }
    unconstrained = [name for name in free if name not in constrained]
    for table, candidates in ((_USUAL, unconstrained), (_PARAMETERS, free)):
        for symbol, pattern in table.items():
            matching = [name for name in candidates if pattern.fullmatch(name)]
            if len(matching) == 1 and symbol not in (*names, *found.values()):
                found[matching[0]] = symbol
    return {name: symbol for name, symbol in found.items() if symbol in taken}


def stability_named(text: str) -> str:
    """`replace` for replace-one and the like, `remove` for leave-one-out, and else the text."""
    word = re.sub(r"[\W_]+|stability$", "", text.lower())
    if re.fullmatch("replace(one|ment|1)?", word):
        return "replace"
    return "remove" if re.fullmatch("remov(e|eone|e1|al)|leaveoneout|loo", word) else text
