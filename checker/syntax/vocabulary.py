"""What the names in a formula stand for."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field, replace

from checker.errors import InputError
from checker.trusted.terms import INTEGER, REAL, Function, Sort, Term, variable

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_GREEK |= {letter.upper(): name.capitalize() for letter, name in _GREEK.items()}
_GREEK |= {"µ": "mu", "ℓ": "ell"}
_SUBSCRIPT = re.compile("[₀-₉]+")


def spelled(name: str) -> str:
    """The ASCII spelling of a name: β is beta, β₁ is beta_1, and R with a hat is Rhat."""
    name = _SUBSCRIPT.sub(lambda digits: "_" + unicodedata.normalize("NFKC", digits[0]), name)
    head, rest = name[0], name[1:]
    if rest.startswith("\u0302"):
        rest = ("hat" if head == "R" else "_hat") + rest[1:]
    return (_GREEK.get(head, head) if not rest or rest[0] in "_'" else head) + rest


@dataclass(frozen=True)
class Vocabulary:
    """In `prove` and `claim` any other name is a variable. In a `.proof` it is an error."""

    names: dict[str, Term | Function] = field(default_factory=dict)
    sets: dict[str, Sort] = field(default_factory=dict)
    integers: frozenset[str] = frozenset()
    open: bool = True
    claim: bool = False  # whether Pr(...), E[...] and O(...) have their meaning in a claim

    def extended(self, *entries: Term | Function) -> Vocabulary:
        return replace(self, names=self.names | {entry.name: entry for entry in entries})

    def variable(self, name: str) -> Term:
        found = self.names.get(name)
        if isinstance(found, Function):
            raise InputError(f"{name} is a function", f"give its arguments, as in {name}(...)")
        if found is None and not self.open:
            raise InputError(f"{name} is not declared", "declare it with 'given' or 'let'")
        return found or variable(name, INTEGER if name in self.integers else REAL)
