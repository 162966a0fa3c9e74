"""The end of a certificate: where its theorems apply, and what a reader must take on trust."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checker.results import Result, Verdict
from checker.trusted.kernel import manifest
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import subterms

_SCOPE = (
    "Theorems about expectations and probabilities hold outright for finitely supported "
    "distributions. For other distributions they hold when every integrand of the derivation, "
    "not only of the statement, is measurable and integrable."
)
_ALWAYS = [
    ("The kernel", "its rules of inference, and its axioms for sums, exp, log, roots and powers."),
    ("z3", "when it answers that a quantifier-free obligation has no counterexample."),
    ("sympy", "for its arithmetic of rational functions, and nothing else."),
    ("FLINT and GMP", "for the integers and fractions of sympy, and of mpmath if gmpy2 is there."),
    ("mpmath", "for its directed +, -, *, / and sqrt, from which all intervals are built."),
    ("The parser", "to read what the author meant. Compare each “Read as” with the source."),
]
_WITNESSES = ("The check of witnesses", "which evaluates each one exactly or by intervals.")
_AVERAGE = re.compile(r"\b(Pr|E)[\[(]|with probability")


def scope(results: Sequence[Result]) -> str | None:
    return _SCOPE if any(map(_uses_expectation, results)) else None


def _uses_expectation(result: Result) -> bool:
    if result.verdict in (Verdict.SKIPPED, Verdict.INVALID):
        return False
    texts = (result.read_as, *(step.read_as for step in result.steps))
    stated = (result._formula, *result._assumptions, *result._definitions)
    terms = [term for term in stated if term is not None]
    terms += [obligation.goal for step in result.steps for obligation in step._obligations]
    return (
        result.gap is not None
        or any(map(_AVERAGE.search, texts))
        or any(node.op == "E" or node.data in (MEAN, PROBABILITY) for node in subterms(*terms))
    )


def trusted(results: Sequence[Result]) -> list[tuple[str, str]]:
    witnessed = any(r.witness or any(step.witness for step in r.steps) for r in results)
    return [*_ALWAYS, *[_WITNESSES] * witnessed, *sorted(set(_citations(results)))]


def _citations(results: Sequence[Result]) -> Iterator[tuple[str, str]]:
    own = {(result.file, result.name): result.source for result in results if result.source}
    for result in results:
        for name in result.cited:
            source = own.get((result.file, name))
            # A conditional result may cite an author's own theorem under a name of the library's.
            if source is None and result.verdict != Verdict.CONDITIONAL:
                if name in manifest.names() and not manifest.entry(name).cited:
                    yield f"The citation {name}", "whose statement the library proves."
                    continue
                source = manifest.entry(name).source if name in manifest.names() else None
            origin = f" from {source.rstrip('.')}" if source else ""
            yield f"The citation {name}", f"taken{origin} without proof."
