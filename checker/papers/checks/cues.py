"""Words which warn that a formula is not simply asserted for all values of its symbols."""

from __future__ import annotations

import re

from checker.papers.reading.layout import Layout
from checker.papers.reading.steps import Step
from checker.syntax.latex.tokens import flattened

# The formula is denied, hoped for or loosely meant.
_NOT_ASSERTED = (
    r"contradict\w*|absurd|impossible|mistake\w*|wrong\w*|incorrect\w*|false|erroneous\w*|typo"
    r"|pitfall|cannot|never|fails?|(?:does|do|is|are|need) ?n[o']t|whether|conjectur\w*|hope|wish"
    r"|would|might|naive\w*|tempting|up to|roughly|approximately|informal\w*|heuristic\w*|ignor\w*"
    r"|neglect\w*|(?:large|small) enough|sufficiently|(?:for|is|are) (?:large|small)|asymptotic\w*"
    r"|disprove|counterexample|assumptions?|conditions?|goal|aim|ideally|modulo|tempted|is it"
    r"|true or|open (?:problem|question)|unknown|unclear|claimed|omitting|hiding|suppress\w*"
)
# A link may be an equation to solve, or rest on something said elsewhere, or not be about reals.
CONTEXT = re.compile(
    rf"\b(?:{_NOT_ASSERTED}|choice|chosen|hypotheses|(?:by|inductive|induction) hypothesis|appendix"
    r"|ref|above|earlier|previous|want|need|suffices?|enough|requires?|ensures?|guarantees?"
    r"|solv\w*|solution|roots? of|satisf\w*|so that|such that|iff|only if|equivalent\w*|unless"
    r"|until|equating|balanc\w*|optim\w*|minimi\w*|maximi\w*|conjugate|mod|modulo|substitut\w*"
    r"|plug\w*|by definition|w\.?l\.?o\.?g|generality|matri(?:x|ces)|vectors?|operators?"
    r"|ordinals?|cardinals?|field|plus|minus|times|small|large|order|either|events?|equation"
    r"|find|exercise|otherwise|else|remaining case)\b|\(\d+(?:\.\d+)?\)|\?"
)
# A counterexample to the general bound shows nothing about a particular kind of algorithm.
MORE_THAN_STABILITY = re.compile(
    rf"\b(?:{_NOT_ASSERTED}|convex\w*|lipschitz|smooth\w*|reali[sz]ab\w*|bernstein|variance|erm"
    r"|sgd|minimi[sz]\w*|regulari[sz]\w*|gradient|there (?:exists?|is|are)|lower bound|privacy"
    r"|(?:universal|absolute|numerical|some|to) constants?|private|dependent|mixing|interpolat\w*"
    r"|fixed (?:hypothesis|rule|predictor|classifier|function|model)|bootstrap\w*|\w*bagging"
    r"|independent(?:ly)? of|held-out|hold-?out|(?:test|validation|fresh) (?:set|sample)|want"
    r"|nearest[ -]neighbou?rs?|ridge|lasso|svms?|least[ -]squares|\w*boost\w*|of (?:the )?order"
    r"|(?:if|assume|suppose),? (?:in addition|additionally|moreover|further\w*|also))\b"
    r"|\?"
)
# A list of warnings is never complete, so a link must also be plainly asserted.
_LEADS_IN = re.compile(
    r"(?:^|[,:;]|\b(?:then|thus|hence|so|therefore|have|has|get|obtain|gives?|yields?|implies|that"
    r"|follows|indeed|clearly|now|finally|moreover|also|and|to|is|compute|find|see|shows|becomes))$"
)
_LEADS_OUT = re.compile(
    r"[.;:]?$|(?:holds?)?[.;]|,? ?(?:holds )?(?:for (?:all|any|every|each)|where|which|as|and|so)\b"
)
_COMMON = re.compile(
    r"\b(the|let|we|for|then|is|and|by|with|have|that|thus|hence|if|now|of|over|are|this|from)\b"
)
_EXPLAINS = re.compile(r"\b(this|here|where|last|first|second|step|inequality|equality)\b")


def in_english(words: str) -> bool:
    """Whether cues could have been seen. A formula with no prose around it hides none."""
    foreign = len(re.findall(r"[^\W\d_a-z]", words))
    return foreign < 6 and (bool(_COMMON.search(words)) or len(re.findall(r"\w\w+", words)) < 4)


def is_asserted(layout: Layout, step: Step) -> bool:
    """Whether the words on both sides are those of a plain assertion."""
    formula = step.formula
    before, after = layout.before(formula), layout.after(formula)
    calculation = formula.display and len(step.chain.cuts) > 1
    return calculation or bool(_LEADS_IN.search(before) and _LEADS_OUT.match(after))


def words_around(layout: Layout, step: Step) -> str:
    """The sentence, the one before it in the passage, and any after it that explains."""
    sentence, start = layout.sentence(step.offset), layout.sentence_before(step.offset).start
    following = layout.words(*layout.sentence(sentence.end))
    explanation = following if _EXPLAINS.search(following) else ""
    notes = " ".join(t.text for t in (*step.link.notes, *flattened(step.link.relation.inner)))
    return f"{layout.words(start, sentence.end)} {explanation} {notes.lower()}"
