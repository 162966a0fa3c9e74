"""A bound as a claim in one of the library's settings, which a pin or its quantities choose."""

from __future__ import annotations

from checker.papers.context.phrases import SETTINGS
from checker.papers.context.sentences import Mention
from checker.papers.context.table import HIDDEN_FACTORS, ZERO_ONE, Doubt, Role
from checker.papers.formulas.trees import Node, name_of, walk
from checker.papers.layout import Link
from checker.papers.lines import Choice, Line
from checker.papers.meaning.elaborator import Elaborator
from checker.papers.meaning.mistakes import is_zero_one
from checker.papers.pins import Pinned
from checker.papers.reading import wording
from checker.papers.reading.passage import Passage
from checker.papers.reading.premises import STABLE_ZERO_ONE, Premises, is_scalar, names_in
from checker.papers.reading.quantities import Quantities, may_be_complexity, posterior_in
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import BIG_O, MEAN, PROBABILITY
from checker.trusted.terms import BOOL, ONE, Term, call, show, subterms, variable

_RISKS = {"R", "Rhat", "G"}


def _choice(here: Passage, pins: Pinned, quantities: Quantities) -> Choice | None:
    if pins.algorithm or pins.setting:
        return Choice(
            pins.setting.value if pins.setting else None,
            pins.algorithm.value if pins.algorithm else None,
            True,
        )
    found = quantities.found
    name = next((SETTINGS[name] for name in SETTINGS if name in found), None)
    is_learnt = any(rule.args for rule in quantities.rules)
    if "Rstar" in found and not (is_learnt and here.context.value(Role.MINIMISER)):
        return None
    if name is None and not is_learnt and here.sentence.says("fixed_rule"):
        name = None if here.sentence.says("every_rule_at_once") else SETTINGS["otherwise"]
    return Choice(name, None, False) if name and _RISKS & found.keys() else None


def _with_confidence(here: Passage, formula: Term, chance: Term, is_random: bool) -> Term | None:
    level: Term | None = here.context.value(Role.CONFIDENCE)
    if not is_random or {MEAN, PROBABILITY} & formula.free or level is ONE - chance:
        return formula
    return None if level is None else call(PROBABILITY, formula) >= level


def library_bound(
    here: Passage, mention: Mention, link: Link, node: Node, pins: Pinned, *, pinned: bool
) -> Line | None:
    context, parts = here.context, list(walk(node))
    posterior = next(filter(None, map(posterior_in, parts)), None)
    is_named = pins.setting or pins.algorithm or posterior or any(map(may_be_complexity, parts))
    is_likely = context.lookup(Role.CONFIDENCE) and not context.value(Role.STABILITY)
    if not (is_named or is_likely) or len(mention.links) > 1 or context.value(Role.DEPENDENCE):
        return None
    quantities = Quantities(here, posterior)
    reader = Elaborator(context, (quantities, *here.rules))
    formula, found = reader.attempt(node, BOOL), quantities.found
    choice = _choice(here, pins, quantities)
    is_mixed = len(quantities.rules) > 1 or len(quantities.losses) > 1
    if formula is None or choice is None or reader.opaque or is_mixed:
        return None
    chance = variable(context.value(Role.CHANCE, "delta"))
    formula = _with_confidence(here, formula, chance, bool(found))
    if formula is None or (here.sentence.says("beyond_one_event") and not posterior):
        return None
    symbols = sorted(formula.free - {MEAN, PROBABILITY, BIG_O}, key=lambda x: x.name)
    if not all(isinstance(x, Term) and is_scalar(x) for x in symbols):
        return None
    has_unit_range = any(map(is_zero_one, quantities.losses))
    ends = ZERO_ONE if has_unit_range else context.value(Role.RANGE)
    numbers = sum((x for x in symbols if isinstance(x, Term) and x.name not in found), chance)
    premises = Premises(reader, numbers >= 0, pinned=pinned)
    divisors = (t.args[1] for t in subterms(formula) if t.op == "div")
    # Nobody means n = 1 in a bound that divides by n - 1.
    size = [reader.size >= 2 for t in divisors if reader.size - 1 in subterms(t) and not pinned]
    statement = Statement(tuple(dict.fromkeys((*premises.terms, *size))), formula)
    doubts = list(reader.doubts)
    if not pinned:
        doubts += [HIDDEN_FACTORS] if BIG_O in formula.free else []
        doubts += wording.about_hypotheses(here, names_in(statement.term), of_problem=True)
        doubts += wording.about_the_sentence(here, mention, link)
    if not choice.is_pinned and (posterior is None or quantities.found.keys() - {"KL", *_RISKS}):
        doubts.append(Doubt("papers define its quantities in more than one way"))
    stable = context.value(Role.STABILITY)
    if ends and ends.has_only_ends and stable and stable.constant.free & formula.free:
        doubts.append(Doubt(STABLE_ZERO_ONE))
    notes = [f"{name_of(part)} is {name}" for name, part in found.items()]
    notes += [f"loss in [{show(ends.lo)}, {show(ends.hi)}]"] if ends else []
    return Line(
        site=here.document.site(link),
        offset=link.relation.start,
        statement=statement,
        problem=premises.problem._replace(
            range=(ends.lo, ends.hi) if ends else None,
            chance=chance,
            stability=stable.constant if stable else None,
            convention=context.value(Role.CONVENTION, "replace"),
        ),
        setting=tuple(notes),
        doubts=tuple(dict.fromkeys(doubts)),
        pinned=pinned,
        choice=choice,
    )
