"""Trusted: theorems, and every rule that makes one."""

from checker.kernel.averaging import exchange, lift, linearity
from checker.kernel.axioms import axiom
from checker.kernel.calculus import monotone
from checker.kernel.decision import NotDecided, arithmetic, enclosure, identity
from checker.kernel.logic import (
    assume,
    cite,
    conjoin,
    conjunct,
    discharge,
    generalise,
    instantiate,
    instantiate_sets,
    modus_ponens,
    rewrite,
    specialise,
)
from checker.kernel.manifest import library
from checker.kernel.theorem import RULES, Citation, RuleError, Theorem, derivation

__all__ = [
    "exchange",
    "lift",
    "linearity",
    "axiom",
    "monotone",
    "NotDecided",
    "arithmetic",
    "enclosure",
    "identity",
    "assume",
    "cite",
    "conjoin",
    "conjunct",
    "discharge",
    "generalise",
    "instantiate",
    "instantiate_sets",
    "modus_ponens",
    "rewrite",
    "specialise",
    "library",
    "RULES",
    "Citation",
    "RuleError",
    "Theorem",
    "derivation",
]
