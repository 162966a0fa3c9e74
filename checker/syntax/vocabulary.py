"""What the names in a formula stand for."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field, replace

from checker.errors import InputError
from checker.trusted.terms import INTEGER, REAL, Function, Sort, Term, call, exp, variable
from checker.trusted.terms.printing import outline

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_GREEK |= {letter.upper(): name.capitalize() for letter, name in _GREEK.items()}
_GREEK |= {"µ": "mu", "ℓ": "ell"}
GREEK_NAMES = frozenset({*_GREEK.values(), "varepsilon", "varphi", "vartheta"})
INFINITIES = ("inf", "Inf", "infty", "infinity", "Infinity", "oo")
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
    has_rates: bool = False  # whether O(...) has that meaning, though this is no claim
    draws: tuple[tuple[Term, Term], ...] = ()  # a setting's, each with its law
    random: dict[str, tuple[str, ...]] = field(default_factory=dict)  # R stands for R(S)
    has_sequences: bool = False  # whether c_i under a sum over i makes c a sequence, undeclared
    bound: frozenset[str] = frozenset()  # the variables of the binders around this place
    indices: frozenset[str] = frozenset()  # those of them that a subscript may hold
    mentioned: frozenset[str] = frozenset()  # the names in the statement and its assumptions
    bound_names: dict[int, str] | None = None  # if given, the reader notes each binder's name in it

    def noted(self, binder: Term, x: Term) -> Term:
        """The binder, whose variable was written as x."""
        if self.bound_names is not None:
            self.bound_names.setdefault(outline(binder), x.name)
        return binder

    @property
    def functions(self) -> list[str]:
        return [name for name, entry in self.names.items() if isinstance(entry, Function)]

    @property
    def reads_rates(self) -> bool:
        return self.claim or self.has_rates

    def extended(self, *entries: Term | Function) -> Vocabulary:
        return replace(self, names=self.names | {entry.name: entry for entry in entries})

    def binding(self, *xs: Term) -> Vocabulary:
        """The vocabulary inside a sum, a quantifier or an average over these variables."""
        return replace(
            self.extended(*xs),
            bound=self.bound | {x.name for x in xs},
            indices=self.indices | {x.name for x in xs if x.sort == INTEGER},
        )

    def is_euler(self, name: str) -> bool:
        """Where every name must be declared, an undeclared e is Euler's number."""
        return name == "e" and not self.open and name not in self.names

    def variable(self, name: str) -> Term:
        found = self.names.get(name)
        if isinstance(found, Function) and name in self.random:
            if missing := [draw for draw in self.random[name] if draw not in self.names]:
                remedy = f"put it inside Pr(...) or E[...], or after 'for all {missing[0]} in ...:'"
                raise InputError(f"{name} depends on {missing[0]}, which is drawn", remedy)
            return call(found, *map(self.variable, self.random[name]))
        if isinstance(found, Function) and self.has_sequences:
            remedy = f"give it an index, as in {name}({'1' + ', 1' * (len(found.domain) - 1)})"
            raise InputError(f"{name} is a sequence", f"{remedy}, or give the number another name")
        if isinstance(found, Function):
            raise InputError(f"{name} is a function", f"give its arguments, as in {name}(...)")
        if self.is_euler(name):
            return exp(1)
        if found is None and not self.open:
            raise InputError(f"{name} is not declared", "declare it with 'given' or 'let'")
        return found or variable(name, INTEGER if name in self.integers else REAL)
