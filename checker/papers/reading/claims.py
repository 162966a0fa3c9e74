"""What an asserted link claims: its term, with the confidence and the quantifiers around it."""

from __future__ import annotations

from checker.papers.context import phrases
from checker.papers.context.sentences import Mention
from checker.papers.context.table import Role
from checker.papers.formulas.trees import Node, items, name_of, rewritten, unbracketed
from checker.papers.layout import BlockKind
from checker.papers.meaning import samples, setting
from checker.papers.meaning.elaborator import Elaborator, NoReading
from checker.papers.meaning.setting import POINT, SAMPLE
from checker.papers.reading.passage import Passage
from checker.trusted.terms import (
    ONE,
    ORDERINGS,
    REAL,
    Term,
    conjunction,
    probability,
    subterms,
    variable,
    variables,
)


def read_confidence(here: Passage, mention: Mention) -> None:
    """`with probability at least 1 - delta` gives a level, and its symbol a role."""
    is_failure = mention.says("failure")
    node, bound = mention.node, "\\le" if is_failure else "\\ge"
    if (
        len(mention.links) == 1
        and not mention.links[0][0].left
        and mention.links[0][1].text == bound
    ):
        node = mention.links[0][1].args[1]  # "with probability $\\ge 1 - \\delta$"
    elif mention.links:
        return
    if not (is_failure or mention.says("confidence")):
        return
    mention.taken = bool(mention.links)
    value = here.reader().attempt(node, REAL)
    if value is None or (value.op == "var" and not is_failure):
        return
    level = ONE - value if is_failure else value
    lasts = (
        here.scopes.of_condition if here.scopes.kind == BlockKind.THEOREM else here.scopes.of_value
    )
    here.context.cast(Role.CONFIDENCE, level, lasts(mention)._replace(theorem=None))
    if (
        level.op == "sub"
        and len(symbols := variables(level)) == 1
        and not any(t.op == "exp" or _divides_by_symbol(t) for t in subterms(level))
    ):
        here.context.cast(Role.CHANCE, symbols[0].name, here.scopes.of_notation(mention))


def _divides_by_symbol(term: Term) -> bool:
    """The n of `1 - 1/n`, or of `1 - n^{-2}`, is no chance."""
    return (term.op == "div" and bool(term.args[1].free)) or term.op == "pow"


def claim_of(here: Passage, reader: Elaborator, mention: Mention, link: Node, pinned: bool) -> Term:
    """The term of a link. Its samples, points and positions are still free."""
    if link.text in ("\\lesssim", "\\gtrsim", "\\approx", "\\asymp"):
        raise NoReading("it is an approximation")
    term = _relation(reader, _without_own_draws(here, link))
    if any(x.sort == setting.SIGNS for x in variables(term)):
        raise NoReading("its random signs are not averaged")
    if reader.unaveraged & term.free:
        reader.doubt("an expectation in it leaves something random unaveraged")
    for ghost in (x for x in variables(term) if x.sort == SAMPLE):
        if ghost is not samples.main_sample(reader):
            term, _ = setting.with_ghost_point(term, ghost, f"{reader.main_sample.letter}_new")
    if not _is_about_one_sample(reader, term):
        return term
    return _with_confidence(
        here, reader, mention, _with_other_tail(reader, mention, link, term), pinned
    )


def _without_own_draws(here: Passage, link: Node) -> Node:
    stability, algorithm = (
        here.context.value(Role.STABILITY),
        here.context.value(Role.ALGORITHM, "A"),
    )

    def dropped(node: Node) -> Node:
        rest = tuple(part for part in items(node.sub) if name_of(part) != algorithm)
        return node._replace(sub=Node("bracket", rest, "()")) if node.text == "E" and rest else node

    return rewritten(link, dropped) if stability and stability.notion == "averaged" else link


def _relation(reader: Elaborator, link: Node) -> Term:
    """`sup_z f(z) <= b` says that f(z) <= b for every z."""
    small = {"\\le": 0, "\\ge": 1}.get(link.text)
    side = unbracketed(link.args[small]) if small is not None else link
    if small is None or side.kind != "big" or side.text not in ("sup", "max") or side.sub is None:
        return reader.statement(link)
    names = [part.args[0] if part.text == "\\in" else part for part in items(side.sub)]
    free = all(
        samples.is_sample(reader, x) or samples.is_point(reader, x) or x.text == "i" for x in names
    )
    if not free or (side.sub.text == "\\in" and samples.is_sample(reader, side.sub.args[1])):
        return reader.statement(link)
    sides = list(link.args)
    sides[small] = side.args[0]
    bound = reader.attempt(sides[1 - small], REAL)
    if bound is None or any(map(setting.is_random, bound.free)) or setting.positions_in(bound):
        return reader.statement(link)
    return _relation(reader, link._replace(args=tuple(sides)))


def _is_about_one_sample(reader: Elaborator, term: Term) -> bool:
    """Such a bound is claimed with some probability. One on a changed sample is claimed always."""
    random = [x for x in variables(term) if setting.is_random(x)]
    changed = any(t.op == "update" or t.data == setting.WITHOUT for t in subterms(term))
    return random == [samples.main_sample(reader)] and not changed


def _with_other_tail(reader: Elaborator, mention: Mention, link: Node, term: Term) -> Term:
    """The two ends of `a <= G <= b` share one chance of failure."""
    links = [node for _, node in mention.links]
    if len(links) != 2 or link not in links or term.op not in ORDERINGS:
        return term
    ends = [reader.attempt(end, REAL) for end in (links[0].args[0], links[1].args[1])]
    if all(end is not None and not any(map(setting.is_random, end.free)) for end in ends):
        return conjunction(reader.statement(node) for node in links)
    return term


def _with_confidence(
    here: Passage, reader: Elaborator, mention: Mention, event: Term, pinned: bool
) -> Term:
    stated, sentence = here.context.lookup(Role.CONFIDENCE), here.sentence
    level: Term | None = reader.role(Role.CONFIDENCE)
    chance = variable(here.context.value(Role.CHANCE, "delta"))
    if event.op == "eq" or (level is None and chance not in event.free and not pinned):
        if event.op != "eq":
            reader.doubt("no probability with which it holds was read")
        return event
    if level is None:
        level = ONE - chance
        reader.doubt("the probability with which it holds was not read")
    elif stated and not sentence.span.holds(stated.origin.offset):
        reader.doubt("its probability is not stated in its own sentence")
    if reader.opaque:  # it may depend on the sample, and then it is no fixed number
        raise NoReading(reader.doubts[0].text)
    if here.context.value(Role.DEPENDENCE):
        raise NoReading("the data are not independent")
    if sentence.says("beyond_one_event"):
        raise NoReading("it is claimed for more than one event")
    ranges = setting.guards(event, reader.size, reader.class_size)
    rules = {x: guard for x, guard in ranges.items() if x.sort not in (POINT, SAMPLE)}
    quantified = mention.formula and any(t.text == "\\forall" for t in mention.formula.tokens)
    if quantified or phrases.says("every_rule", sentence.words.partition("probab")[2]):
        event = setting.closed(event, rules.items())
    elif rules and not phrases.says(
        "fixed_rule", here.document.words(here.previous_start, mention.offset)
    ):
        event = setting.closed(event, rules.items())
        reader.doubt("it is not said whether one event serves every rule")
    joint = setting.joint_law(reader.size, reader.main_sample.identical)
    return probability(samples.main_sample(reader), joint, event) >= level
