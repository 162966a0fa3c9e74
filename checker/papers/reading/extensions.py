"""The rules by which a document is read. A new kind of mathematics adds its own here.

The methods that prove a line, and those that break one, are listed in `steps/methods.py`.
"""

from __future__ import annotations

from collections.abc import Callable

from checker.papers.context.sentences import Mention
from checker.papers.formulas.trees import Node
from checker.papers.layout import Link
from checker.papers.meaning import averages, definitions, losses, numbers, samples
from checker.papers.meaning.elaborator import Rule
from checker.papers.reading import class_bounds
from checker.papers.reading.passage import Passage
from checker.papers.steps.lines import Line
from checker.results import Result
from checker.workers.jobs import Job

# They see each sentence after its prose has been read, and before its formulas are. One that reads
# a formula as a declaration sets `taken` on its mention.
SENTENCE_READERS: tuple[Callable[[Passage], None], ...] = ()

# From a tree to a term. The first rule that gives a term is taken.
RULES: tuple[Rule, ...] = (
    losses.read_rule,
    definitions.unfold,
    samples.read_sample,
    samples.read_point,
    averages.read_sign,
    averages.read_average,
    losses.read_risk,
    losses.read_function,
    numbers.read_number,
    numbers.read_statement,
)

# They see each link that is asserted, and may check it in a way of their own.
LINK_READERS: tuple[Callable[[Passage, Mention, Link, Node], Line | Job | Result | None], ...] = (
    class_bounds.read_class_bound,
)
