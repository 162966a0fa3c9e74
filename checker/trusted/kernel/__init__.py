"""Trusted: theorems, and every rule that makes one."""

from checker.trusted.kernel.averaging import exchange, lift, linearity
from checker.trusted.kernel.axioms import axiom
from checker.trusted.kernel.calculus import monotone
from checker.trusted.kernel.decision import NotDecided, arithmetic, enclosure, identity
from checker.trusted.kernel.logic import (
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
    unfold,
)
from checker.trusted.kernel.manifest import library
from checker.trusted.kernel.theorem import RULES, Citation, RuleError, Theorem, derivation

__all__ = [
    "RULES",
    "Citation",
    "NotDecided",
    "RuleError",
    "Theorem",
    "arithmetic",
    "assume",
    "axiom",
    "cite",
    "conjoin",
    "conjunct",
    "derivation",
    "discharge",
    "enclosure",
    "exchange",
    "generalise",
    "identity",
    "instantiate",
    "instantiate_sets",
    "library",
    "lift",
    "linearity",
    "modus_ponens",
    "monotone",
    "rewrite",
    "specialise",
    "unfold",
]
