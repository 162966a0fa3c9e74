"""Why a bound that stability alone does not give may still be right where it stands."""

from __future__ import annotations

import re
from collections.abc import Iterator

from checker.papers.checks.cues import MORE_THAN_STABILITY, in_english, words_around
from checker.papers.reading.chains import head_of
from checker.papers.reading.conditions import Condition, Kind
from checker.papers.reading.layout import Formula, Span
from checker.papers.reading.paper import Paper
from checker.papers.reading.premises import Premises
from checker.papers.reading.risks import RiskNotation, is_bare
from checker.papers.reading.setting import Setting
from checker.papers.reading.stabilities import Role
from checker.papers.reading.steps import Step, names_in, number_in
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import Term

_MOST_RIVALS = 4
_SUPPOSED = re.compile(r"\b(?:suppose|assume)\b((?:i\.i\.d\.|[^.;])*)")
_OF_SETTING = re.compile(
    r"stab|loss|bounded|i\.?i\.?d|drawn|sample size|symmetric|deterministic"
    r"|\$ (?:independent |training )*(?:points|samples|examples)"
)
_RULES = ("h", "f", "g", "w", "theta")


def rivals_of(setting: Setting, step: Step, premises: Premises, stability: str) -> list[Condition]:
    """Conditions on its symbols that were not taken as given, though the author may mean them."""
    paper, found = setting.paper, dict[Step, Condition]()
    sentence_end = paper.layout.sentence(step.offset).end
    used = {condition.step for condition in premises.given}
    for name in sorted(setting.names | {stability}):
        for c in paper.conditions.around(name, 0, setting.passage.end)[-200:]:
            if c.step in used or c.step.chain is step.chain or name not in c.subjects:
                continue
            if setting.passage.holds(c.step.offset):
                special_case = c.kind == Kind.IF and c.step.offset > sentence_end
                meant = (c.defines == name or c.kind != Kind.ASSERTED) and not special_case
            else:  # "throughout, delta <= 1/e"
                meant = c.kind == Kind.LET and c.is_range and paper.conditions.is_standing(c)
            if meant:
                found[c.step] = c
    return sorted(found.values(), key=lambda c: abs(c.step.offset - step.offset))[:_MOST_RIVALS]


def _restricts_risk(paper: Paper, formula: Formula) -> bool:
    """As "if the training risk is 0" does. No claim can take that as an assumption."""
    if not re.search(r"\b(if|when|suppose|assume)( that)?$", paper.layout.before(formula)):
        return False
    notation = RiskNotation(paper.risks, formula.start, {})
    return number_in(head_of(formula.tokens), notation) is not None and bool(notation.met)


def doubts_about(
    setting: Setting, step: Step, term: Term, stability: Role, rivals: list[Condition]
) -> Iterator[str]:
    paper, layout = setting.paper, setting.paper.layout
    block, words = layout.block(step.offset), words_around(layout, step)
    if block:
        words += layout.words(setting.passage.start, step.offset)
    if cue := MORE_THAN_STABILITY.search(words):
        yield f"the text may assume more, or not assert it ({cue[0]!r})"
    for supposed in _SUPPOSED.findall(words):
        if not _OF_SETTING.search(supposed) and re.search(r"\b(?!that|then|and)[a-z]{4}", supposed):
            yield "the text supposes something that was not read"
    for other in layout.within(Span(setting.passage.start, step.formula.start)):
        fixed = layout.before(other).endswith(("fixed", "fix")) and other.spelling.split()[:1]
        if _restricts_risk(paper, other) or (fixed and fixed[0] in _RULES):
            yield f"it may rest on {paper.where(other.start, step.offset)}"
    if is_bare(term) and re.search(r"\b(in expectation|on average)\b", words):
        yield "it may be meant in expectation"
    if not in_english(words):
        yield "the prose around it was not understood"
    if BIG_O in term.free:
        yield "O(...) may hide more than an absolute constant"
    if "stab" not in words and not setting.is_near(stability.offset):
        yield f"{stability.name} may no longer be the stability"
    introduced = block or layout.sentence(step.offset).holds(stability.offset or -1)
    if stability.name not in names_in(term) and not introduced:
        yield "it may be about a particular stability, or about a fixed rule"
    if step.chain.lead in ("implies", "iff"):
        yield "it may rest on what stands beside it"
    for condition in rivals:
        if not condition.terms or not condition.names <= setting.names | {stability.name}:
            yield f"it may rest on {paper.where(condition.step.offset, step.offset)}"
