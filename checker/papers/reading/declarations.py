"""The entries that formulas make: definitions, ranges and other hypotheses."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from checker.papers.context import phrases
from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.sentences import Mention, Mood
from checker.papers.context.table import (
    Grounds,
    Hypothesis,
    Kind,
    Origin,
    Role,
    RuleClass,
    TreeDefinition,
    Unread,
)
from checker.papers.formulas.penalties import regularised, whole_minimum
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    letters,
    name_of,
    occurs,
    summands,
    walk,
)
from checker.papers.layout import Block, BlockKind
from checker.papers.meaning import definitions, samples, setting
from checker.papers.meaning.elaborator import NoReading
from checker.papers.reading import learning
from checker.trusted.terms import INTEGER, REAL, Term, between, conjuncts, variable, variables

if TYPE_CHECKING:
    from checker.papers.reading.passage import Passage

_ORDER = ("<", "\\le", ">", "\\ge", "\\ne", "\\in")
_LETTER_LASTS = 20_000  # characters
_SETTING_BLOCKS = (BlockKind.DEFINITION, BlockKind.ASSUMPTION)


def read_formula(here: Passage, mention: Mention, previous: Mention | None) -> None:
    if previous and previous.defines and phrases.ends_with("characterises", mention.before):
        mention.mood = Mood.ASSERTED  # "take t = ..., for which ..."
    if mention.mood == Mood.QUANTIFIED and mention.before.endswith("probability "):
        names = frozenset(map(name_of, mention.subjects))
        origin = here.scopes.of_condition(mention, is_range=True)
        here.context.add(Unread(names, 'the word "probability"', origin))
    if mention.mood == Mood.QUANTIFIED and not mention.links:
        _introduce(
            here, mention, [node for node in mention.subjects if _is_plain_number(here, node)]
        )
    if mention.taken or not mention.links:
        return
    first, last = mention.links[0][1], mention.links[-1][1]
    if last.text == "=:" and not mention.mood.supposes:
        _name_the_end(here, mention, last)
    runs_over = first.text == "=" and mention.mood == Mood.QUANTIFIED and first.args[1].text == "{}"
    if (first.text == "\\in" or runs_over) and _membership(here, mention, first.args[1]):
        mention.taken = True
    elif first.text == "\\to" and first.args[0].kind == "such-that":
        here.context.declare(
            name_of(first.args[0].args[0]), Kind.FUNCTION, here.scopes.of_notation(mention)
        )
    elif first.text == "=" and (_lists_parts(here, first) or _lists_class(here, mention)):
        mention.taken = True
    elif _defines(here, mention):
        _define(here, mention)
    elif _is_supposed(here, mention, previous):
        suppose(here, mention)


def _lists_parts(here: Passage, equation: Node) -> bool:
    """`z = (x, y)` only says that a point has an input and a label."""
    point, pair = equation.args
    return samples.as_point(here.reader(), pair) == point != pair


def _lists_class(here: Passage, mention: Mention) -> bool:
    """`H = \\{h_1, \\dots, h_k\\}` is a finite class of size k."""
    name, listing = mention.sides[:2]
    if not (name.is_letter and name.letter in SPELLINGS["class"] and is_listing(listing)):
        return False
    first, last = (items(listing)[k] for k in (0, -1))
    is_numbered = first.sub and first.sub.text == "1" and last.sub and last.sub.is_letter
    if not is_numbered or first.text != last.text or first.letter not in SPELLINGS["rule"]:
        return False
    here.name_class(RuleClass(name.text, True, last), here.scopes.of_notation(mention))
    return True


def _name_the_end(here: Passage, mention: Mention, link: Node) -> None:
    """`... =: c_i`. A symbol that has a role already is equated with that end, not defined anew."""
    body, pattern = link.args
    if not _is_pattern(here, pattern, body):
        return
    origin = here.scopes.of_condition(mention)
    if _has_role(here, name_of(pattern)):
        add_hypothesis(here, link._replace(args=(pattern, body)), here.scopes.of_value(mention))
    else:
        here.define(TreeDefinition(pattern, body), origin)


def _is_plain_number(here: Passage, node: Node) -> bool:
    special = samples.is_point(here.reader(), node) or node.letter in (
        *SPELLINGS["function"],
        "w",
        "i",
        "j",
    )
    return node.is_letter and node.text.islower() and "." not in node.text and not special


def _is_atom(node: Node) -> bool:
    return node.kind == "symbol" and (node.sup is None or node.sup.kind in ("sign", "bracket"))


def is_range(mention: Mention) -> bool:
    """Whether it only says where some symbols lie: `n \\ge 1`, `0 < \\delta < 1`."""
    sides = mention.sides
    symbols = [side for side in sides if letters(side)]
    in_order = all(node.text in _ORDER for _, node in mention.links)
    return in_order and len(symbols) == 1 and _is_atom(symbols[0])


def _begins_inference(here: Passage, mention: Mention) -> bool:
    """In a proof's "we have p => q => r", p and q are steps, unless p is about plain numbers."""
    parts = (part for side in mention.sides for part in walk(side))
    is_shown = mention.formula is not None and mention.formula.display
    is_step = is_shown and here.scopes.kind == BlockKind.PROOF and mention.mood == Mood.ASSERTED
    is_step = is_step and any(part.kind in ("norm", "inner", "big") for part in parts)
    return is_step or "implies" in mention.before


def _is_supposed(here: Passage, mention: Mention, previous: Mention | None) -> bool:
    if mention.is_premise and not _begins_inference(here, mention):
        mention.mood = Mood.CONDITION
    if mention.mood.supposes and mention.mood != Mood.DEFINED:
        return True
    if here.scopes.kind in _SETTING_BLOCKS:
        return True
    sides = mention.sides
    is_simple = is_range(mention) or all(_is_atom(side) or not letters(side) for side in sides)
    beside = previous is not None and previous.formula is mention.formula and not previous.taken
    if beside and is_simple and mention.links[0][1].text != "=" and "implies" not in mention.before:
        mention.mood = Mood.CONDITION  # a side condition of a display
        return True
    is_aside = mention.mood == Mood.PLAIN or phrases.ends_with("explains", mention.before)
    return (mention.mood == Mood.DEFINED and is_simple) or (is_aside and is_range(mention))


def _introduce(here: Passage, mention: Mention, symbols: list[Node]) -> None:
    """A symbol that is introduced afresh loses its value, and the range that it had."""
    context, origin = here.context, here.scopes.of_condition(mention, is_range=True)
    statement = here.scopes.statement
    for node in symbols:
        name = name_of(node)
        if mention.mood in (Mood.QUANTIFIED, Mood.INTRODUCED) and mention.links:
            context.hypotheses = [
                fact
                for fact in context.hypotheses
                if {x.name for x in fact.term.free} != {name}
                or fact.origin.offset >= here.sentence.span.start
                or fact.origin.grounds == Grounds.PIN
                or (statement is not None and fact.origin.until == statement.span.end)
            ]
        arbitrary = mention.mood == Mood.QUANTIFIED or statement is not None
        if (
            definitions.is_defined(here.reader(), node)
            and mention.mood != Mood.QUANTIFIED
            and not (
                mention.mood == Mood.INTRODUCED and re.search(r"\b(let|fix)\b", mention.before)
            )
        ):
            continue
        kind = Kind.INTEGER if context.kind(name) == Kind.INTEGER else Kind.NUMBER
        context.declare(name, kind, origin, arbitrary)


def _membership(here: Passage, mention: Mention, space: Node) -> bool:
    """`x \\in R`, `w \\in R^d`, `i \\in [n]`, `h \\in H`. An interval is a hypothesis."""
    context, reader = here.context, here.reader()
    origin = here.scopes.of_condition(mention, is_range=True)
    if space.kind == "bracket" and len(space.args) == 2 and space.text != "{}":
        return False
    for node in (node for node in mention.subjects if node.kind == "symbol"):
        name, rules = name_of(node), context.value(Role.CLASS)
        if samples.is_point(reader, node) or samples.is_sample(reader, node):
            continue
        if space.text in ("R.bb", "C.bb") and space.sup and space.sup.kind != "sign":
            context.declare(node.text, Kind.VECTOR, here.scopes.of_condition(None, is_range=True))
        elif space.text in ("R.bb", "N.bb", "Z.bb"):
            _introduce(here, mention, [node])
            x = variable(name, REAL if space.text == "R.bb" else INTEGER)
            if x.sort == INTEGER:
                context.declare(name, Kind.INTEGER, origin, True)
            if space.sub or space.sup or space.text == "N.bb":
                context.add(Hypothesis(x >= 0, origin))
                context.add(Unread(frozenset({name}), f"whether {name} may be 0", origin))
        elif space.kind == "bracket" and (top := reader.attempt(space.args[-1], INTEGER)):
            from_one = space.text == "[]" or (len(space.args) > 2 and space.args[0].text == "1")
            context.declare(name, Kind.INTEGER, origin, True)
            if not from_one:
                context.add(Unread(frozenset({name}), f"the range of {name}", origin))
            elif top.name != reader.size.name if top.op == "var" else True:
                context.add(Hypothesis(between(1, variable(name, INTEGER), top), origin))
        elif space.is_letter and (space.letter in "HFG" or (rules and rules.name == space.text)):
            if not rules or rules.name != space.text:
                here.name_class(RuleClass(space.text, False), here.scopes.of_notation(mention))
            context.declare(name, Kind.RULE, origin)
        else:
            context.add(Unread(frozenset({name}), f"the set that {name} lies in", origin))
    return True


def _is_pattern(here: Passage, node: Node, body: Node) -> bool:
    head = node.head
    if head.kind != "symbol" or head.text in ("e", "E", "P"):
        return False
    if head.sup is not None and head.sup.kind == "number":  # sigma^2 = Var(X)
        return any(part.kind == "big" and part.text != "sum" for part in walk(body))
    simple = all(
        part.kind in ("symbol", "apply") or part.text == "\\cdot" for part in node.arguments
    )
    is_product = node.arguments and here.context.kind(name_of(head)) in (
        Kind.NUMBER,
        Kind.INTEGER,
    )
    circular = any(part.head == head for part in walk(body))
    return simple and not is_product and not circular


def _solves(here: Passage, mention: Mention, name: str) -> bool:
    """Whether `t = ...` answers an equation that has just been set up, and not yet solved."""
    equations = (fact for fact in here.context.hypotheses if fact.term.op == "eq")
    set_up = [fact.origin.offset for fact in equations if name in (x.name for x in fact.term.free)]
    answered = here.context.lookup(f"the solution for {name}")
    is_deviation = name in SPELLINGS["deviation"]  # another symbol may only be given a value
    since = here.document.paragraph(mention.offset).start if is_deviation else here.previous_start
    if not set_up or max(set_up) < min(since, here.previous_start):
        return False
    if answered and max(set_up) <= answered.origin.offset < mention.offset:
        return False
    here.context.declare(f"the solution for {name}", Kind.ROLE, here.scopes.of_condition(mention))
    return True


def _is_from(origin: Origin, block: Block | None) -> bool:
    return block is not None and block.span.holds(origin.offset)


def _is_circular(here: Passage, letter: Node, body: Node) -> bool:
    """After `u = sqrt(m)`, the equation `m = u^2` defines nothing."""
    entries = (entry for text in letters(body) for entry in here.context.entries(text))
    defined = (entry.value for entry in entries if entry.kind == Kind.DEFINITION)
    return any(d.pattern.is_letter and occurs(letter, d.body) for d in defined)


def _defines(here: Passage, mention: Mention) -> bool:
    link, reader = mention.links[0][1], here.reader()
    pattern, body = link.args
    if link.text not in ("=", ":=") or not mention.links[0][0].first:
        return False
    if not _is_pattern(here, pattern, body):
        return False
    if link.text == ":=" or mention.mood in (Mood.DEFINED, Mood.INTRODUCED):
        return True
    if pattern.is_letter and _is_circular(here, pattern, body):
        return False
    equations = (m for m in here.sentence.mentions if m.is_solved and m.offset < mention.offset)
    if any(occurs(pattern.head, side) for m in equations for side in m.sides):
        return False
    if pattern.arguments and (mention.mood in (Mood.CONDITION, Mood.SUPPOSED) or not letters(body)):
        return False
    known = definitions.definition_of(reader, pattern)
    block = here.scopes.statement
    if known and (here.scopes.kind not in _SETTING_BLOCKS or _is_from(known.origin, block)):
        return False
    if pattern.arguments and not all(arg.is_letter for arg in pattern.arguments):
        is_read = reader.attempt(pattern, REAL) is not None and not reader.opaque
        return not is_read or (
            here.scopes.kind != BlockKind.PROOF and mention.mood != Mood.ASSERTED
        )
    solved = pattern.head if pattern.head.text in SPELLINGS["deviation"] else pattern
    return not _solves(here, mention, name_of(solved)) and "implies" not in mention.before


def _has_role(here: Passage, name: str) -> bool:
    context = here.context
    roles = [context.value(Role.STABILITY), context.value(Role.RANGE)]
    ends = [end for role in roles if role for end in role if isinstance(end, Term)]
    named = {x.name for end in ends for x in end.free}
    return name in (*named, context.value(Role.SIZE), context.value(Role.CHANCE, "delta"))


def _second_name(here: Passage, mention: Mention) -> TreeDefinition | None:
    """`L(h) := L_P(h) = ...` gives two names to one thing."""
    if len(mention.links) < 2 or mention.links[0][1].text != ":=":
        return None
    pattern, body = mention.links[1][1].args
    is_new = pattern.arguments and not definitions.is_defined(here.reader(), pattern)
    return TreeDefinition(pattern, body) if is_new and _is_pattern(here, pattern, body) else None


def _define(here: Passage, mention: Mention) -> None:
    (pattern, body), scopes = mention.links[0][1].args, here.scopes
    mention.defines = True
    if pattern.is_letter and _has_role(here, name_of(pattern)):
        origin = scopes.of_condition(mention) if letters(body) else scopes.of_value(mention)
        if mention.says("upper_bound"):
            origin = scopes.of_notation(mention, Grounds.FORMULA)
        add_hypothesis(here, mention.links[0][1], origin)

        return
    if (second := _second_name(here, mention)) is not None:
        body = second.body
        here.define(second, scopes.of_notation(mention, Grounds.FORMULA))
    learning.note_roles_in_definition(here, mention, body)
    is_notation = pattern.arguments or any(
        (part.kind == "big" and part.text != "sum")
        or samples.is_point(here.reader(), part)
        or (part.kind == "apply" and definitions.is_defined(here.reader(), part))
        or part.text.endswith(".hat")
        for part in walk(body)
    )
    if is_notation or (scopes.kind == BlockKind.DEFINITION and letters(body)):
        origin = scopes.of_notation(mention, Grounds.FORMULA)
        if pattern.is_letter:  # a long text uses each letter many times over
            origin = origin._replace(until=min(origin.until, mention.offset + _LETTER_LASTS))
    else:
        origin = scopes.of_condition(mention) if letters(body) else scopes.of_value(mention)
    here.define(TreeDefinition(pattern, body), origin)


def suppose(here: Passage, mention: Mention) -> None:
    mention.taken = True
    origin = here.scopes.of_condition(mention, is_range=is_range(mention))
    following = here.sentence.mentions[here.sentence.mentions.index(mention) + 1 :]
    if mention.is_premise and following and following[0].formula:
        origin = origin._replace(until=following[0].formula.end)
    sides = [*mention.subjects, *(node.args[1] for _, node in mention.links)]
    atoms = [side for side in sides if _is_atom(side) and not samples.is_point(here.reader(), side)]
    _introduce(here, mention, atoms if is_range(mention) else [])
    links = [node for _, node in mention.links]
    links += [links[0]._replace(args=(other, links[0].args[1])) for other in mention.subjects[:-1]]
    for link in links:
        add_hypothesis(here, link, origin)


def add_hypothesis(here: Passage, node: Node, origin: Origin) -> None:
    reader = here.reader()
    try:
        term = reader.statement(node)
    except NoReading as error:
        names = frozenset(name_of(part) for part in walk(node) if part.kind == "symbol")
        here.context.add(Unread(names, f"a condition ({error})", origin))
        return
    if term.op == "eq" and term.args[0] is term.args[1]:
        return  # |S| = n
    ranges = setting.guards(term, reader.size, reader.class_size)
    # What is supposed of one marked rule, such as h*, is not supposed of all.
    is_marked = any("_" in x.name for x in ranges if x.sort == reader.rule_sort)
    is_general = here.scopes.kind in _SETTING_BLOCKS or here.sentence.says("every_rule")
    if ranges and (is_marked or not is_general):
        for names in (frozenset(), frozenset(x.name for x in variables(term) if x.sort == REAL)):
            here.context.add(Unread(names, "a condition on one sample or point", origin))
        return
    grave = tuple(doubt for doubt in reader.doubts if doubt.grave)
    for part in (*reader.known, *conjuncts(setting.closed(term, ranges.items()))):
        here.context.add(Hypothesis(part, origin, grave))


def note_usage(here: Passage, mention: Mention) -> None:
    """What stands in a norm is a vector, and what is applied to a letter is a function."""
    context, origin = here.context, here.scopes.of_condition(None, is_range=True)
    trees = mention.sides
    for node in (part for tree in trees for part in walk(tree)):
        if node.kind in ("norm", "inner", "transpose"):
            for part in (part for arg in node.args for part in summands(arg)):
                if (
                    part.kind == "symbol"
                    and context.kind(part.text) is None
                    and not samples.is_point(here.reader(), part)
                ):
                    context.declare(part.text, Kind.VECTOR, origin)
        elif node.text in ("sup", "max") and node.sub and node.sub.text == "\\in":
            rule, space = node.sub.args
            is_class = space.is_letter and (rule.text, space.letter) in (
                ("theta", "Theta"),
                ("h", "H"),
            )
            if is_class and context.lookup(Role.CLASS) is None:
                here.name_class(RuleClass(space.text, False), here.scopes.of_notation(mention))
        elif node.kind == "abs" and (rules := context.value(Role.CLASS)) and not rules.finite:
            if node.args[0] == Node("symbol", text=rules.name):  # only a finite class has a size
                here.name_class(rules._replace(finite=True), here.scopes.of_notation(mention))
        elif node.kind == "apply" and node.head.is_letter and context.kind(node.head.text) is None:
            lone = len(node.arguments) > 1 or node.arguments[0].is_letter
            is_number = node.arguments[0].text in SPELLINGS["size"] or node.head.text == "G"
            if lone and not (is_number or _is_unknown(here, node.head)):
                context.declare(
                    node.head.text, Kind.FUNCTION, origin._replace(grounds=Grounds.ASSUMED)
                )
    for tree in trees[1:2] if mention.defines or mention.taken else ():
        _note_penalty(here, tree)
    sizes = [name for name in SPELLINGS["size"] if any(name in letters(tree) for tree in trees)]
    context.likely_size = sizes[0] if sizes else context.likely_size


def _is_unknown(here: Passage, letter: Node) -> bool:
    """Whether it is the t of an equation that the sentence solves."""
    sides = (side for m in here.sentence.mentions if m.is_solved for side in m.sides)
    return letter.text in SPELLINGS["deviation"] and any(occurs(letter, side) for side in sides)


def _note_penalty(here: Passage, body: Node) -> None:
    """The lambda of a regularised objective is positive."""
    least = whole_minimum(body)
    objective = regularised(least.args[0]) if least else None
    names = letters(objective.penalty) - {*SPELLINGS["size"]} if objective else set()
    if len(names) == 1:
        origin = here.scopes.of_condition(None, is_range=True)
        here.context.add(
            Hypothesis(variable(name_of(Node("symbol", text=names.pop()))) > 0, origin)
        )
