"""Why a bound is outside the library's setting, so that even a proof would be of something else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from checker.papers.reading.layout import Span
from checker.papers.reading.paper import Paper
from checker.papers.reading.risks import is_bare
from checker.papers.reading.steps import Step
from checker.trusted.statements.symbols import MEAN, RANDOM
from checker.trusted.terms import Term, subterms

_DEPENDENT = re.compile(
    r"markov (?:chain|process)|\bmixing\b|\bstationary (?:sequence|process|time)|time series"
    r"|\bnon-?\s?i\.?i\.?d|\bnot (?:necessarily )?(?:be )?(?:i\.?i\.?d|independent|identically)"
    r"|(?<![\w-])dependent (?:data|samples?|observations|sequence|examples)"
    r"|(?:samples?|data|points|examples) (?:is|are|may be) (?:weakly )?(?:dependent|correlated)"
)
_UNSTABLE = re.compile(r"\b(?:not|non-?) ?(?:necessarily |be )*(?:uniformly |\$-)*stable|unstable")
_AT_ONCE = re.compile(
    r"simultaneously|uniformly over|\bat once\b|\bboth(?: of)?(?: \$| the follow)"
)
_EVERY_RULE = re.compile(
    r"\b(?:all|any|every|each) (?:hypothes[ie]s|predictors?|classifiers?|rules?)\b"
    r"(?! (?:\$ )?(?:that is )?(?:returned|output|learned|produced))"
)
_OTHER_CHANCE = re.compile(
    r"probability (?:of )?(?:at most|less than|one\b)|almost surely|\balways\b|deterministically"
    r"|for (?:all|any|every) (?:samples?|training sets?|data ?sets?)\b(?! size)"
)
_SURELY = re.compile(r"\b(?:and|but|while) (?:always|almost surely|deterministically)[ ,:]*$")
_DECIMAL_LOG = re.compile(r"\bbase[ -](?:10|ten)\b|\b(?:common|decimal) logarithm")
_POINTS = re.compile(r"(?:i\.?i\.?d\.? |training )*(?:points|examples|samples|observations)\b")
_NOT_THE_LOSS = re.compile(
    r"(?:gradients?|variance|norms?|expected loss|mean loss|moments?)\b[^,;]{0,40}"
    r"(?:bounded by|at most)$"
)


def outside_scope(
    paper: Paper, step: Step, term: Term, rule: str | None, pinned: bool
) -> Iterator[str]:
    """`rule` is the argument of the risks."""
    layout = paper.layout
    sentence, block = layout.sentence(step.offset), layout.block(step.offset)
    start = block.span.start if block and not block.is_proof else sentence.start
    words, stated = layout.words(*sentence), layout.words(start, sentence.end)
    lone = rule is not None and " " not in rule
    if rule in _quantified(paper, sentence) or (lone and _EVERY_RULE.search(words)):
        yield "it is about every rule in a class, not about the one that was learned"
    if pinned:
        return
    if cue := _DEPENDENT.search(stated):
        yield f"its sample may not be independent ({cue[0]!r})"
    if _UNSTABLE.search(stated):
        yield "its algorithm may not be stable"
    if any(t.op == "log" for t in subterms(term)) and _DECIMAL_LOG.search(stated):
        yield "its logarithm may be to base 10"
    for formula in layout.within(Span(start, sentence.end)):
        if re.fullmatch(r"\d+ [nmN]", formula.spelling) and _POINTS.match(layout.after(formula)):
            yield f"its sample may have {formula.spelling.replace(' ', '')} points"
    if not is_bare(term):
        return
    if cue := _SURELY.search(layout.before(step.formula)):
        yield f"it is not claimed with probability 1 - delta ({cue[0].strip()!r})"
    if cue := _AT_ONCE.search(words):
        yield f"it may be many bounds on one event ({cue[0]!r})"
    if (cue := _OTHER_CHANCE.search(words)) and paper.confidences.at(step.offset) is None:
        yield f"it is not claimed with probability 1 - delta ({cue[0]!r})"


def bounds_something_else(paper: Paper, name: str, offset: int) -> bool:
    """Whether the passage makes the letter a bound on a gradient or on a moment."""
    layout = paper.layout
    written = re.compile(rf".*(?:\\nabla|E\.bb|Var).* \\le {name}( [.,])?")
    return any(
        written.fullmatch(formula.spelling)
        or (formula.spelling == name and _NOT_THE_LOSS.search(layout.before(formula)))
        for formula in layout.within(layout.passage(offset))
    )


def _quantified(paper: Paper, sentence: Span) -> set[str]:
    """The letters after "for all"."""
    layout, found = paper.layout, set[str]()
    for formula in layout.within(sentence):
        found.update(re.findall(r"\\forall (\w+)", formula.spelling))
        if re.search(r"\b(all|any|every|each)( hypothes[ie]s)?$", layout.before(formula)):
            found.update(token.text for token in formula.tokens[:1])
    return found - {"A", "S"}


def only_means(term: Term) -> bool:
    """Whether each risk is added or subtracted under an E, so that averages pass through it."""
    if term.op == "app" and term.data == MEAN:
        return _is_linear(term.args[0])
    return term not in RANDOM and all(map(only_means, term.args))


def _is_linear(term: Term) -> bool:
    if term in RANDOM or term.free.isdisjoint(RANDOM):
        return True
    return term.op in ("add", "sub", "neg") and all(map(_is_linear, term.args))
