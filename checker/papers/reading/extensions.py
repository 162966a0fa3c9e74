"""The rules by which a document is read. A new kind of mathematics adds its own here.

The methods that prove a line, and those that break one, are listed in `steps/methods.py`.
"""

from __future__ import annotations

from checker.papers.meaning import averages, definitions, losses, mistakes, numbers, samples
from checker.papers.meaning.elaborator import Rule

# From a tree to a term. The first rule that gives a term is taken.
RULES: tuple[Rule, ...] = (
    losses.read_rule,
    definitions.unfold,
    samples.read_sample,
    samples.read_point,
    samples.read_difference,
    averages.read_sign,
    mistakes.read_mistake,
    averages.read_average,
    losses.read_risk,
    losses.read_function,
    numbers.read_number,
    numbers.read_statement,
)
