"""The entries that the words of a sentence propose."""

from __future__ import annotations

import re
from bisect import bisect
from typing import TYPE_CHECKING

from checker.papers.context import phrases
from checker.papers.context.clauses import unread_word
from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.sentences import Mention, Mood
from checker.papers.context.table import (
    ASSUMED,
    ZERO_ONE,
    FunctionRange,
    Grounds,
    Hypothesis,
    Kind,
    Quantity,
    Role,
    RuleClass,
    StatedStability,
    TreeDefinition,
    Unread,
)
from checker.papers.formulas.trees import Node, name_of, symbol, without_hyphen
from checker.papers.layout import BlockKind
from checker.papers.meaning import definitions, samples
from checker.syntax.latex.tokens import spell
from checker.trusted.terms import INTEGER, REAL, variable

if TYPE_CHECKING:
    from checker.papers.reading.passage import Passage


_SIGNS = r"\\\{(\\pm1|-1,\+?1|\+?1,-1)\\\}"
_FAIR_SIGNS = re.compile(rf"U(nif(orm)?)?(\.\w+)?\(?{_SIGNS}\)?|Rad(emacher)?(\(1/2\))?")


def read_prose(here: Passage) -> None:
    is_qualified = any(mention.says("qualified_sample") for mention in here.sentence.mentions)
    if here.sentence.says("dependent") or (is_qualified and not here.sentence.says("drawn_sample")):
        here.context.cast(Role.DEPENDENCE, True, here.scopes.of_condition(None))
    elif here.sentence.says("independent") and here.scopes.kind != BlockKind.PROOF:
        here.context.cast(Role.INDEPENDENCE, True, here.scopes.of_notation(None))
    if here.sentence.says("minimiser"):
        is_exact = not here.sentence.says("not_quite")
        here.context.cast(Role.MINIMISER, is_exact, here.scopes.of_condition(None))
    if here.sentence.says("logarithm_base"):
        here.context.cast(Role.LOGARITHM, True, here.scopes.of_notation(None))
    is_open = not (here.context.lookup(Role.STABILITY) or here.context.lookup("beta"))
    if is_open and here.sentence.says("stability_word"):
        here.context.cast(Role.STABILITY, StatedStability(variable("beta")), ASSUMED)
    for mention in here.sentence.mentions:
        for read in (
            _names,
            _class,
            _changed_sample,
            _quantity,
            _stability,
            _range,
            _number,
            _constant,
            _other_bound,
        ):
            read(here, mention)
    _neighbours(here)
    _convention(here)
    _about_the_loss(here)


def _names(here: Passage, mention: Mention) -> None:
    node, origin, context = mention.node, here.scopes.of_notation(mention), here.context
    if (
        node.head.is_letter
        and mention.says("names_loss")
        and node.head.letter.isalpha()
        and (len(node.arguments) == 2 or node.text in SPELLINGS["loss"])
    ):
        context.cast(Role.LOSS, name_of(node.head), origin)
    if (
        node.kind in ("times", "add")
        and mention.says("size")
        and here.scopes.kind == BlockKind.THEOREM
    ):
        here.name_size(symbol("size"), origin)  # "2n points": n is not the sample size
    if node.kind == "symbol" and node.letter.islower() and _are_signs(here, mention):
        context.declare(node.text, Kind.SIGNS, origin)
    if not node.is_letter:
        return
    if node.letter in SPELLINGS["rule"] and not mention.links and _is_learnt(mention):
        learnt = Node("apply", (node, symbol(here.reader().main_sample.name)))
        here.define(TreeDefinition(node, learnt), here.scopes.of_condition(mention, is_range=True))
    elif mention.says("size"):
        here.name_size(node, origin)
    elif mention.says("law") and not samples.is_sample(here.reader(), node):
        here.name_law(node.letter, origin, of_sample=here.sentence.says("drawn_sample"))
    elif (
        mention.says("names_algorithm")
        and node.letter.isupper()
        and not mention.links
        and (here.sentence.says("stability_word") or re.search("algorithm|learner", mention.before))
    ):
        context.cast(Role.ALGORITHM, name_of(node), origin)


def _are_signs(here: Passage, mention: Mention) -> bool:
    if mention.links and mention.links[0][1].text == "\\sim":
        return _FAIR_SIGNS.fullmatch(spell(mention.links[0][0].right).replace(" ", "")) is not None
    if not mention.says("uniform_draws"):
        return mention.says("fair_signs")
    values = here.sentence.mentions[here.sentence.mentions.index(mention) + 1].formula
    return values is not None and re.fullmatch(_SIGNS, values.spelling.replace(" ", "")) is not None


def _is_learnt(mention: Mention) -> bool:
    return mention.says("learnt") and not mention.says("not_learnt")


def _class(here: Passage, mention: Mention) -> None:
    node, origin = mention.node, here.scopes.of_notation(mention)
    is_class = mention.says("class") or (
        node.letter in SPELLINGS["class"] and mention.says("is_finite")
    )
    if node.is_letter and node.letter.isupper() and is_class:
        known = here.context.value(Role.CLASS)
        finite = here.sentence.says("finite")
        if mention.says("loss_class"):
            here.context.cast(Role.LOSS_CLASS, node.text, origin)
        if known is None or known.name != node.text or (finite and not known.finite):
            here.name_class(RuleClass(node.text, finite), origin)


def _changed_sample(here: Passage, mention: Mention) -> None:
    """`S^{(i)}`, with the words that say what became of its i-th point."""
    reader = here.reader()
    parts = samples.changed_by_script(reader, mention.node)
    if parts is None or mention.links or definitions.is_defined(reader, mention.node):
        return
    index, script, point = parts
    later = here.sentence.mentions[here.sentence.mentions.index(mention) + 1 :][:8]
    own = list(later[: _next_sample(here, later)])
    words = "$".join([mention.after, *(m.after for m in own)])
    way = next((w for w in ("replaces", "removes") if phrases.says(w, words)), None)
    way = way or next((w for w in ("replaces", "removes") if mention.says(w)), None)
    if way is None or script.kind in ("neg", "sign"):
        return
    base, old = symbol(reader.main_sample.name), symbol(reader.main_sample.letter, index)
    new = [m.node for m in own if samples.is_point(reader, m.node) and m.node != old]
    point = point or next(iter(new), samples.ghost_point(reader, index))
    body = (
        Node("deleted", (base, index))
        if way == "removes"
        else Node("replaced", (base, index, point))
    )
    here.define(TreeDefinition(mention.node, body), here.scopes.of_notation(mention))


def _next_sample(here: Passage, mentions: list[Mention]) -> int:
    reader = here.reader()
    changed = (k for k, m in enumerate(mentions) if samples.changed_by_script(reader, m.node))
    return next(changed, len(mentions))


def _neighbours(here: Passage) -> None:
    """A second sample that differs from the first in one point."""
    sentence, reader = here.sentence, here.reader()
    if not (sentence.says("differ") or sentence.says("replaces")):
        return
    main = reader.main_sample.name
    for mention in (m for m in sentence.mentions if not m.links or m.links[0][1].text == "\\in"):
        listed = any(node.text == main for node in mention.subjects)
        for node in (node for node in mention.subjects if node.is_letter and node.text != main):
            is_new = here.context.kind(node.text) is None and node.letter in SPELLINGS["sample"]
            if (is_new and (listed or node.text.startswith(main))) or (
                sentence.says("differ") and samples.is_sample(reader, node)
            ):
                here.name_neighbour(node, here.scopes.of_condition(mention), _place(here))


def _place(here: Passage) -> Node | None:
    """Where two samples differ, if the sentence says so."""
    reader, mentions = here.reader(), here.sentence.mentions
    points = (m.node for m in mentions if not m.links and samples.is_point(reader, m.node))
    places = {point.sub for point in points if point.sub}
    places |= {m.node for m in mentions if m.node.is_letter and m.says("place_of_difference")}
    if end := phrases.phrase("differ_at_an_end").search(here.sentence.words):
        places.add(Node("number", text="1") if end["first"] else symbol(reader.size.name))
    return places.pop() if len(places) == 1 else None


def _quantity(here: Passage, mention: Mention) -> None:
    node, origin = mention.node, here.scopes.of_notation(mention)
    if node.head.kind != "symbol" or mention.links:
        return
    if node.letter == "E" and node.text.endswith(".hat") and not mention.says("of_the_sample"):
        here.context.cast(Role.OTHER_MEAN, True, origin)
    elif mention.says("mean_of_points") and here.reader().main_sample.of_numbers:
        point, size = (
            symbol(here.reader().main_sample.letter, symbol("j")),
            symbol(here.reader().size.name),
        )
        total = Node("big", (point,), "sum", symbol("j"), size)
        here.define(TreeDefinition(node, Node("div", (total, size))), origin)
    elif mention.says("other_quantity"):
        here.define(TreeDefinition(node, Node("opaque", text="a quantity named in words")), origin)
    elif meaning := next((m for m in ("training risk", "risk", "gap") if mention.says(m)), None):
        here.context.declare(node.head.text, Kind.QUANTITY, origin, Quantity(node.head, meaning))


def _stability(here: Passage, mention: Mention) -> None:
    context, node = here.context, mention.node
    entry = context.lookup(Role.STABILITY)
    known = entry.value if entry else None
    if mention.says("other_meaning") and node.is_letter:
        name = name_of(node)
        context.declare(name, Kind.NUMBER, here.scopes.of_condition(None, is_range=True), False)
        if known and known.constant is variable(name):
            context.cast(Role.STABILITY, None, here.scopes.of_notation(mention))
        return
    if entry and known and here.sentence.span.holds(entry.origin.offset):
        limit = here.reader().attempt(node, REAL) if mention.says("largest_change") else None
        if limit is not None and limit is not known.constant:
            here.name_stability(
                StatedStability(known.constant, "of another quantity"), entry.origin
            )
            return
    if node.kind == "times" and node.args[0].letter == context.value(Role.ALGORITHM, "A"):
        node = node.args[-1]  # "call $A$ $\\beta$-stable" is set as one formula
    if not mention.says("stability") or not mention.formula or node.letter in ("A", "S"):
        return
    if mention.links and (mention.formula.display or not node.is_letter):
        return
    known = known if entry and entry.origin is not ASSUMED else None
    constant = here.reader().attempt(node, REAL)
    if node.kind == "bracket" and len(node.args) == 2:
        constant, notion = here.reader().attempt(node.args[0], REAL), "in probability"
    else:
        other = phrases.phrase("other_notion").search(mention.window)
        notion = other[0].strip(" $@") if other else "uniform"
    if constant is None or (
        known and known.constant is constant and notion == "uniform" and not _defines(here)
    ):
        return
    if notion != "uniform" and known and known.constant is not constant:
        return
    here.name_stability(StatedStability(constant, notion), here.scopes.of_notation(mention))


def _defines(here: Passage) -> bool:
    return "uniform" in here.sentence.words and here.context.value(Role.STABILITY).notion not in (
        "uniform",
        "averaged",
        "of another quantity",
    )


def _convention(here: Passage) -> None:
    """Words count in the sentence that names the stability, or in the next one."""
    stability = here.context.lookup(Role.STABILITY)
    sentence, known = here.sentence, here.context.lookup(Role.CONVENTION)
    just_named = stability and here.previous_start <= stability.origin.offset
    if not (sentence.says("stability_word") or just_named):
        return
    if known and known.origin.grounds == Grounds.FORMULA and not just_named:
        return
    way = "replace" if sentence.says("replaces") or sentence.says("differ") else None
    way = way or ("remove" if sentence.says("removes") else None)
    if (
        way
        and not (known and known.value == "replace" and way == "remove" and not just_named)
        and not (known and known.value == way)
    ):
        here.context.cast(Role.CONVENTION, way, here.scopes.of_notation(None))


def _range(here: Passage, mention: Mention) -> None:
    node, reader, origin = mention.node, here.reader(), here.scopes.of_notation(mention)
    lead = mention.window.partition("@")[0]
    if phrases.says("derived_loss", lead[-90:]) or here.scopes.kind == BlockKind.PROOF:
        return
    if node.kind == "bracket" and node.text in ("[]", "(]", "[)", "()") and len(node.args) == 2:
        of_variables = reader.main_sample.of_numbers and mention.says("values")
        before = here.document.words(here.previous_start, here.sentence.span.start)
        of_it = mention.says("range_of_it") and phrases.says("loss", before)
        if mention.says("range") or mention.says("class_range") or of_variables or of_it:
            lo, hi = (reader.attempt(end, REAL) for end in node.args)
            is_plain = lo and hi and not any(end.sub for end in node.args)
            here.context.cast(
                Role.RANGE, FunctionRange(lo, hi) if lo and hi and is_plain else None, origin
            )
    elif mention.says("upper_bound") and (hi := reader.attempt(node, REAL)):
        if not mention.says("between") or "zero" in mention.before:
            here.bound_loss(hi, origin, signed=mention.says("signed"))
            return
        mentions = here.sentence.mentions
        lo = reader.attempt(mentions[mentions.index(mention) - 1].node, REAL)
        here.context.cast(Role.RANGE, lo and FunctionRange(lo, hi), origin)


def _other_bound(here: Passage, mention: Mention) -> None:
    """An M of which the text says something else is not taken for the bound on the loss."""
    node = mention.node
    if (
        node.is_letter
        and node.text in SPELLINGS["loss_bound"]
        and not mention.links
        and here.context.kind(node.text) is None
    ):
        origin = here.scopes.of_condition(None, is_range=True)
        here.context.declare(node.text, Kind.NUMBER, origin, False)


def _about_the_loss(here: Passage) -> None:
    """If the text says something of the loss that was not understood, no default range is used."""
    sentence, context, origin = here.sentence, here.context, here.scopes.of_notation(None)
    if not (sentence.says("loss") or sentence.says("kind_of_loss")):
        return
    known = context.lookup(Role.RANGE)
    if known and known.origin.grounds != Grounds.PIN and sentence.says("new_loss"):
        headings = here.document.headings  # a range from another section is that of another loss
        is_near = bisect(headings, known.origin.offset) == bisect(headings, sentence.span.end - 1)
        known = known if is_near else None
    if sentence.says("nonnegative"):
        context.cast(Role.NONNEGATIVE, True, origin)
    if sentence.says("zero_one") and known is None:
        context.cast(Role.RANGE, ZERO_ONE, origin)
    elif known is None and not sentence.says("derived_loss"):
        said = " ".join(m["said"] for m in phrases.phrase("says_of_loss").finditer(sentence.words))
        if "$" in said or unread_word(said) or sentence.says("kind_of_loss"):
            context.cast(Role.RANGE, None, here.scopes.of_condition(None, is_range=True))


def _constant(here: Passage, mention: Mention) -> None:
    """The L of "L-Lipschitz" is positive, and so is a step size."""
    node, context = without_hyphen(mention.node), here.context
    is_curvature = mention.says("curvature")
    if node.kind != "symbol" or node.sup or not (is_curvature or mention.says("rate")):
        return
    if here.scopes.kind == BlockKind.DEFINITION or node.letter in SPELLINGS["function"]:
        return
    name, origin = name_of(node), here.scopes.of_condition(None, is_range=True)
    context.add(Hypothesis(variable(name) > 0, origin._replace(grounds=Grounds.PROSE)))
    if is_curvature:
        context.cast(Role.CURVATURES, context.value(Role.CURVATURES, frozenset()) | {name}, origin)


def _number(here: Passage, mention: Mention) -> None:
    reader, context = here.reader(), here.context
    for node in mention.subjects:
        name = name_of(node)
        if node.kind != "symbol" or node.sup or samples.is_point(reader, node):
            continue
        origin = here.scopes.of_condition(mention, is_range=True)
        if mention.says("maybe_negative") and not mention.links:
            context.add(Unread(frozenset({name}), f"the sign of {name}", origin))
        elif mention.says("integer"):
            context.declare(name, Kind.INTEGER, origin, True)
        elif mention.says("number") and not mention.links and context.kind(name) is None:
            context.declare(name, Kind.NUMBER, origin, mention.mood == Mood.QUANTIFIED)
        if mention.says("positive") and not mention.links:
            sort = INTEGER if context.kind(name) == Kind.INTEGER else REAL
            context.add(
                Hypothesis(variable(name, sort) > 0, origin._replace(grounds=Grounds.PROSE))
            )
