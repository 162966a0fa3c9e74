"""An example of a setting, and what must be proved of it. `witnesses.examples` puts it to use."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from checker.trusted.statements.settings import Interpretation, Setting
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import PROBABILITY
from checker.trusted.terms import INTEGER, Term, between, call, conjuncts, for_all, variable

COUNT, FIRST, LAST = variable("count#0"), variable("first#0", INTEGER), variable("last#0", INTEGER)


class Count(NamedTuple):
    """A random number from 0 to `most`, such as that of the heads in a sample.

    It lies from FIRST to LAST with probability at least `chance`, which is a term in those two.
    """

    value: Term
    most: Term
    chance: Term


class Example(NamedTuple):
    """Meanings for a setting's parameters, and facts about the setting's symbols under them.

    The facts are written as claims are, and may mention COUNT. One that has a random symbol
    outside every Pr and E holds whatever is drawn. If `worst_case` gives values to the variables
    of the setting's supremum, then its symbol stands in the facts for the term at those values.
    """

    interpretation: Interpretation
    facts: tuple[Term, ...] = ()
    counted: Count | None = None
    worst_case: tuple[Term, ...] | None = None

    def instance_of(self, setting: Setting) -> Setting:
        """The special case of the setting, with a symbol for the count and for the worst case."""
        special = setting.under(self.interpretation)
        hypotheses, symbols = list(special.hypotheses), list(special.symbols)
        if self.counted:
            symbols.append((COUNT, self.counted.value))
        if special.supremum and self.worst_case is not None:
            guards, value = special.worst_case(self.worst_case)
            drawn = {x for x, _ in special.draws}
            if not drawn.isdisjoint(value.free):
                raise Unconfirmed("a worst case cannot depend on a draw")
            hypotheses += guards
            symbols.append((special.supremum[0], value))
        instance = replace(
            special, hypotheses=tuple(hypotheses), symbols=tuple(symbols), supremum=None
        )
        instance.check()
        has_limits = not {FIRST, LAST}.isdisjoint([*instance.parameters, *instance.own_variables])
        if has_limits or self.interpretation.touches(COUNT, FIRST, LAST):
            raise Unconfirmed("the example depends on its own count")
        return instance

    def obligations(self, setting: Setting) -> list[Term]:
        """That the hypotheses are met, and that the facts and the law of the count hold."""
        instance = self.instance_of(setting)
        facts, laws = list(self.facts), []
        if self.counted:
            _, most, chance = self.counted
            facts += conjuncts(between(0, COUNT, most))
            law = instance.spelled_out(call(PROBABILITY, between(FIRST, COUNT, LAST)) >= chance)
            law = for_all(LAST, law, between(FIRST, LAST, most))
            laws.append(for_all(FIRST, law, between(0, FIRST, most)))
        for fact in facts:
            spelled = instance.spelled_out(fact)
            laws.append(instance.surely(spelled) if instance.depends_on_draws(fact) else spelled)
        return [part for p in (*instance.hypotheses, *laws) for part in conjuncts(p)]
