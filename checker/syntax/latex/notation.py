"""What the symbols of a LaTeX formula stand for. A document overrides this with what it says."""

from __future__ import annotations

import re

from checker.errors import InputError
from checker.syntax.latex.symbols import Symbol
from checker.syntax.latex.tokens import Tokens, outermost, spell
from checker.syntax.vocabulary import Vocabulary
from checker.trusted.statements.symbols import BIG_O, GAP, MEAN, PROBABILITY, RISK, TRAINING_RISK
from checker.trusted.terms import PI, Function, Term

_FUNCTION_LETTERS = {"f", "g", "phi", "varphi", "psi", "Phi", "Psi", "ell", "Gamma"}
_ORDERS = {"O", "o", "Omega", "Theta"}
_RISK_LETTERS = {"R", "L", "F", "err", "er", "Err", "risk", "Risk"}
_POPULATION = re.compile(r"|[DP](cal|scr|bb)?|mu|rho|pop|true|test|out")
_SAMPLE = re.compile(r"[SsnmN](cal)?|S_?[nm]|emp|train|tr|in")
_ANOTHER_RULE = re.compile(r"\*|\\star|'|\\prime|\\setminus|[SD] \^ \{ [(i-]|, [zZx]\b")


def usual_risk(symbol: Symbol, applied: bool) -> Term | None:
    """R, Rhat or G, if papers commonly spell one of them this way."""
    lowered = re.sub(r"[ .{}]", "", symbol.subscript) or symbol.label
    if symbol.primes or (symbol.subscript and symbol.label) or symbol.font in ("bb", "frak"):
        return None
    if symbol.letter.lower() in ("gen", "gap") or (lowered == "gen" and symbol.letter != "R"):
        return GAP
    if symbol.letter == "G" and not symbol.font + symbol.accent:
        return GAP if not lowered or _SAMPLE.fullmatch(lowered) else None
    if symbol.letter not in _RISK_LETTERS or symbol.accent not in ("", "hat"):
        return None
    if symbol.accent:
        return TRAINING_RISK if lowered in ("", "D") or _SAMPLE.fullmatch(lowered) else None
    if _SAMPLE.fullmatch(lowered):
        return TRAINING_RISK
    # L and F alone are more often a Lipschitz constant or a bound.
    named = applied or lowered or symbol.letter not in ("L", "F")
    return RISK if named and _POPULATION.fullmatch(lowered) else None


def is_arithmetic(argument: Tokens) -> bool:
    """Whether a bracket holds a factor, which no one would give a risk as its argument."""
    signs = {token.text for _, token in outermost(argument)}
    numeric = bool(argument) and argument[0].kind == "number"
    return numeric or not signs.isdisjoint({"+", "-", "/", "\\frac", "\\sqrt", "\\cdot"})


class Notation:
    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        self.begin()

    def begin(self) -> None:
        """Start on a formula."""
        self.rule: str | None = None  # what the risks are risks of
        self._spellings: dict[str, Symbol] = {}

    def variable(self, symbol: Symbol) -> Term:
        if self._spellings.setdefault(symbol.name, symbol) != symbol:
            raise InputError(f"two different symbols would both be {symbol.name}", "rename one")
        return PI if symbol.name == "pi" else self.words.variable(symbol.name)

    def limit(self, term: Term) -> Term:
        """A limit of a sum."""
        return term

    def is_constant(self, symbol: Symbol) -> bool:
        """Whether a symbol with an index is known to have the same value at every index."""
        return False

    def is_function(self, symbol: Symbol) -> bool:
        """Whether a bracket after this symbol may well hold its argument."""
        return bool(symbol.font) or symbol.letter in _FUNCTION_LETTERS | _ORDERS

    def function(self, symbol: Symbol, bracketed: bool) -> Function | None:
        declared = self.words.names.get(symbol.name)
        if isinstance(declared, Function):
            return declared
        if not self.words.reads_rates or symbol.accent or symbol.label or symbol.primes:
            return None
        if symbol.letter == "O":
            return BIG_O if bracketed and not symbol.subscript else None
        if not self.words.claim or not (bracketed or symbol.font in ("bb", "bf")):
            return None
        if symbol.letter in ("P", "Prob", "prob"):
            return PROBABILITY
        return MEAN if symbol.letter == "E" and symbol.font in ("", "bb", "bf") else None

    def risk(self, symbol: Symbol, applied: bool) -> Term | None:
        return usual_risk(symbol, applied) if self.words.claim else None

    def quantity(self, symbol: Symbol, argument: Tokens | None) -> Term | None:
        """The value of a symbol together with its argument, such as R for `R(A_S)`."""
        if argument is not None and is_arithmetic(argument):
            return None
        found = self.risk(symbol, argument is not None)
        if found is None or argument is None:
            return found
        # The sample in `\hat R(h, S)` is no part of the rule.
        rule = re.sub(r"\{ | \}| [,;] S$", "", spell(argument))
        is_gap = found not in (RISK, TRAINING_RISK)
        if _ANOTHER_RULE.search(spell(argument)) or (not is_gap and self.rule not in (None, rule)):
            cause = (
                f"{symbol.name}({rule.replace(' ', '')}) is not about the one rule that was learned"
            )
            raise InputError(cause, "stability bounds the gap of that rule, not excess risk")
        self.rule = self.rule if is_gap else rule
        return found
