"""How long what a sentence says stays in force."""

from __future__ import annotations

import math
from bisect import bisect_right

from checker.papers.context.sentences import Mention, Mood, Sentence
from checker.papers.context.table import Grounds, Origin
from checker.papers.layout import Block, BlockKind, Document

_NEARBY = 2_500  # characters for which running text keeps a condition or the value of a number
_STATEMENTS = (BlockKind.THEOREM, BlockKind.PROOF, BlockKind.DEFINITION, BlockKind.ASSUMPTION)


def statement_around(block: Block) -> Block | None:
    """The innermost theorem, proof, definition or assumption."""
    return next((outer for outer in block.lineage() if outer.kind in _STATEMENTS), None)


class Scopes:
    def __init__(self, document: Document, sentence: Sentence) -> None:
        self._sentence, self.statement = sentence, statement_around(sentence.block)
        self.kind = self.statement.kind if self.statement else None
        following = bisect_right(document.headings, sentence.span.end - 1)
        self._section_end = min([*document.headings[following : following + 1], math.inf])
        if sentence.block.kind == BlockKind.REMARK:
            self._section_end = sentence.block.span.end
        self._paragraph_end = document.paragraph(sentence.span.end - 1).end

    def _origin(self, mention: Mention | None, grounds: Grounds, until: float) -> Origin:
        written = (m.offset for m in (mention, *self._sentence.mentions[:9]) if m and m.formula)
        offset = next(written, self._sentence.span.end - 1)
        if mention and mention.links:  # a display may hold several definitions
            offset = max(offset, mention.links[0][0].relation.start)
        if self.statement and self.kind in (BlockKind.THEOREM, BlockKind.PROOF):
            theorem = self.statement.span.start if self.kind == BlockKind.THEOREM else None
            return Origin(offset, grounds, min(until, self.statement.span.end), theorem)
        return Origin(offset, grounds, until)

    def of_notation(self, mention: Mention | None, grounds: Grounds = Grounds.PROSE) -> Origin:
        """Notation and roles last until they are replaced, or their theorem or proof ends."""
        return self._origin(mention, grounds, math.inf)

    def of_sentence(self, mention: Mention | None, grounds: Grounds = Grounds.FORMULA) -> Origin:
        return self._origin(mention, grounds, self._sentence.span.end)._replace(theorem=None)

    def of_condition(self, mention: Mention | None, *, is_range: bool = False) -> Origin:
        """A range such as `let x > 0` lasts for its section; other conditions, for less."""
        mood = mention.mood if mention else Mood.SUPPOSED
        if self.kind in (BlockKind.THEOREM, BlockKind.ASSUMPTION):
            until = math.inf
        elif mood == Mood.CONDITION:
            until = self._sentence.span.end
        elif self.statement:
            until = self.statement.span.end
        elif mood == Mood.QUANTIFIED:
            until = self._paragraph_end
        else:
            near = max(self._paragraph_end, self._sentence.span.end + _NEARBY)
            until = self._section_end if is_range else min(near, self._section_end)
        return self._origin(mention, Grounds.FORMULA, until)

    def of_value(self, mention: Mention) -> Origin:
        """`n = 100` is an example, which ends with its paragraph."""
        if mention.mood == Mood.CONDITION or self.kind == BlockKind.THEOREM:
            return self.of_condition(mention)
        return self._origin(mention, Grounds.FORMULA, self._paragraph_end)
