"""The formulas that set up a learning problem: its sample, the range of its loss, its stability."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.sentences import Mention, Mood
from checker.papers.context.table import (
    ASSUMED,
    ZERO_ONE,
    FunctionRange,
    Grounds,
    Hypothesis,
    Kind,
    Role,
    Sample,
    StatedStability,
    TreeDefinition,
)
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    letters,
    name_of,
    rewritten,
    symbol,
    unbracketed,
    walk,
)
from checker.papers.layout import BlockKind
from checker.papers.meaning import mistakes, samples, setting
from checker.trusted.statements.settings import is_scalar
from checker.trusted.terms import BOOL, ONE, REAL, Term, variables

if TYPE_CHECKING:
    from checker.papers.reading.passage import Passage


def capitalise_sample(here: Passage, mention: Mention) -> None:
    """In a subscript s and S look alike, and authors write `R_s` and `h_s` for `R_S` and `h_S`."""
    trees = [mention.node, *(node for _, node in mention.links)]
    if here.reader().main_sample.name != "S" or not any("s" in letters(tree) for tree in trees):
        return

    def capital(node: Node) -> Node:
        is_learnt = node.kind == "symbol" and node.letter in (*SPELLINGS["risk"], "h", "A")
        if not is_learnt or node.sub is None or node.sub.text != "s":
            return node
        return node._replace(sub=node.sub._replace(text="S"))

    first, *links = (rewritten(tree, capital) for tree in trees)
    if not any("s" in letters(tree) for tree in (first, *links)):
        mention.node = first
        mention.links = [(link, node) for (link, _), node in zip(mention.links, links, strict=True)]


def read_sample(here: Passage, mention: Mention) -> None:
    """`S = (z_1, ..., z_n)`, `S \\sim D^n`, a bare list of points, or a sample with one changed."""
    sides = mention.sides
    listing = next((side for side in sides[:2] if is_listing(side)), None)
    if mention.chain and mention.chain.also and listing is None:
        listing = Node("list", tuple(mention.subjects))
        listing = listing if is_listing(listing) else None
    name = mention.node if mention.node.kind == "symbol" and listing is not sides[0] else None
    origin = here.scopes.of_notation(mention, Grounds.FORMULA)
    changed = listing and name and samples.from_listing(here.reader(), listing)
    if name and changed and changed.kind != "symbol":
        here.define(TreeDefinition(name, changed), origin)
        mention.taken = True
    elif listing is not None:
        mention.taken |= _listed(here, mention, name, listing)
    elif (
        mention.node.is_letter
        and mention.says("names_sample")
        and mention.node.letter.isupper()
        and here.context.lookup(Role.SAMPLE) is None
        and mention.node.text != "S'"
    ):
        _name_sample(here, mention, Sample(mention.node.text, "z"))
    for _, link in mention.links:
        if link.text == "\\sim":
            _drawn(here, mention, link.args[1])


def _listed(here: Passage, mention: Mention, name: Node | None, listing: Node) -> bool:
    first, last = (samples.as_point(here.reader(), items(listing)[k]) for k in (0, -1))
    if first.kind != "symbol" or first.text != last.text or not (first.sub and last.sub):
        return False
    usual = first.letter in SPELLINGS["point"]
    if (
        first.sub.text != "1"
        or not last.sub.is_letter
        or not (usual or here.sentence.says("random") or mention.says("fair_signs"))
    ):
        return False
    main = here.context.value(Role.SAMPLE)
    origin = here.scopes.of_notation(mention, Grounds.FORMULA)
    if first.letter not in SPELLINGS["point"] and mention.says("fair_signs"):
        here.context.declare(first.text, Kind.SIGNS, origin)
        return True
    second = (
        main and name and name.text != main.name and here.sentence.span.holds(_sample_offset(here))
    )
    if main and (second or (first.text != main.letter and first.letter == main.letter)):
        if name and name.is_letter:
            here.context.declare(name.text, Kind.SAMPLE, origin)
            here.context.declare(first.text, Kind.POINT, origin, name.text)
        return True
    of_numbers = (
        not name and not usual and (here.sentence.says("numbers") or first.letter.isupper())
    )
    of_numbers = of_numbers or (not name and here.sentence.says("numbers") and not main)
    identical = here.sentence.says("identical") or not of_numbers
    if of_numbers and not here.sentence.says("independent"):
        return False
    text = name.text if name else main.name if main and not (of_numbers or main.of_numbers) else "S"
    if of_numbers and main and not main.of_numbers:  # an aside, such as McDiarmid's inequality
        origin = here.scopes.of_value(mention)
    if of_numbers or (main and main.of_numbers):
        here.context.cast(Role.RANGE, None, origin)  # what was said of other values is void
    here.context.cast(Role.SAMPLE, Sample(text, first.text, of_numbers, identical), origin)
    here.context.declare(text, Kind.SAMPLE, origin)
    here.name_size(last.sub, origin)
    return True


def _sample_offset(here: Passage) -> int:
    entry = here.context.lookup(Role.SAMPLE)
    return entry.origin.offset if entry else -1


def _name_sample(here: Passage, mention: Mention, sample: Sample) -> None:
    origin = here.scopes.of_notation(mention, Grounds.FORMULA)
    here.context.cast(Role.SAMPLE, sample, origin)
    here.context.declare(sample.name, Kind.SAMPLE, origin)


def _drawn(here: Passage, mention: Mention, law: Node) -> None:
    node, reader = mention.node, here.reader()
    origin = here.scopes.of_notation(mention, Grounds.FORMULA)
    if law.kind != "symbol":
        return
    is_sample = samples.is_sample(reader, node) or (
        node.is_letter and law.sup is not None and law.sup.is_letter
    )
    of_sample = is_sample or mention.taken or node.sub is not None
    if is_sample or samples.is_point(reader, node) or mention.taken:
        mention.taken = True
        here.name_law(law.letter, origin, of_sample=of_sample)
    if is_sample and here.context.lookup(Role.SAMPLE) is None:
        _name_sample(here, mention, Sample(node.text, "z"))
    elif is_sample:
        here.context.declare(node.text, Kind.SAMPLE, origin)
    if is_sample and law.sup is not None:
        here.context.cast(Role.INDEPENDENCE, True, origin)
        here.name_size(law.sup, origin)


def _without_suprema(node: Node) -> Node:
    node = unbracketed(node)
    while node.kind == "big" and node.text in ("sup", "max"):
        node = unbracketed(node.args[0])
    return node


def _loss_in(here: Passage, node: Node) -> str | None:
    """The name of the function, if the node is a loss at an arbitrary rule and point."""
    node, reader = _without_suprema(node), here.reader()
    head = node.head
    if node.kind == "symbol" and reader.main_sample.of_numbers and node.sub:
        return head.letter if samples.is_point(reader, node) else None
    if not head.is_letter:
        return None
    is_named = name_of(head) in (*SPELLINGS["loss"], here.context.value(Role.LOSS))
    at_point = any(samples.is_point(reader, arg) for arg in node.arguments)
    if len(node.arguments) in (2, 3) and (is_named or at_point or here.sentence.says("loss")):
        return name_of(head)
    return name_of(head) if is_named and node is head else None


def read_range(here: Passage, mention: Mention) -> None:
    """`0 <= loss <= M`, `|loss| <= M`, `loss \\in [0, M]` or `loss : H x Z \\to [0, M]`."""
    if not mention.links or here.scopes.kind == BlockKind.PROOF or mention.mood == Mood.ASSERTED:
        return
    links, reader = [node for _, node in mention.links], here.reader()
    origin, (left, right) = here.scopes.of_notation(mention, Grounds.FORMULA), links[-1].args
    left = left.args[0] if left.kind == "such-that" else left
    if links[0].text in ("=", ":=") and right.kind == "big":  # M = sup |loss|
        left, right = right, left
    size = _without_suprema(left)
    signed = size.kind == "abs" or (
        size.kind == "norm" and size.sub == Node("sign", text="\\infty")
    )
    name = _loss_in(here, size.args[0] if signed else left)
    if name is None and links[0].text == "\\to" and here.sentence.says("loss") and left.is_letter:
        name = name_of(left)
    is_interval = right.kind == "bracket" and len(right.args) == 2 and right.text != "{}"
    upward = all(link.text in ("\\le", "<") for link in links) or left.kind == "big"
    if name is None or not (upward or is_interval) or len(links) > 2:
        return
    ends = right.args if is_interval else (*(links[0].args[:1] if links[1:] else ()), right)
    for end in (end for end in ends if end.is_letter):
        here.context.declare(end.text, Kind.NUMBER, origin, False)  # whatever it was before
    values = [reader.attempt(end, REAL) for end in ends]
    numbers = [value for value in values if value is not None and not value.free - _scalars(value)]
    if (
        len(numbers) < len(ends)
        or reader.opaque
        or any(part.sub for end in ends for part in walk(end))
    ):
        return
    if numbers[0] is ONE and not left.arguments and is_interval:
        mention.taken = True  # it is a layer or another index, and not the loss
        return
    if len(numbers) == 2:
        here.context.cast(Role.RANGE, FunctionRange(numbers[0], numbers[1]), origin)
    else:
        here.bound_loss(numbers[0], origin, signed=signed)
    if not reader.main_sample.of_numbers:
        here.context.cast(Role.LOSS, name, origin)
    mention.taken = True


def _scalars(term: Term) -> set[Term]:
    return {x for x in term.free if isinstance(x, Term) and x.sort.is_number}


def read_stability(here: Passage, mention: Mention) -> None:
    """The inequality that defines uniform stability, in either convention."""
    if len(mention.links) != 1 or mention.links[0][1].text not in ("\\le", "<") or mention.taken:
        return
    (left, right), context = mention.links[0][1].args, here.context
    known = context.lookup(Role.STABILITY)
    known = None if known and known.origin is ASSUMED else known

    defining = mention.mood in (Mood.SUPPOSED, Mood.CONDITION) or here.scopes.kind in (
        BlockKind.DEFINITION,
        BlockKind.ASSUMPTION,
    )
    named_here = known is not None and known.origin.offset >= here.previous_start
    first_seen = right.is_letter and mention.mood != Mood.ASSERTED and (named_here or known is None)
    constant = here.reader().attempt(right, REAL)
    if here.scopes.kind == BlockKind.PROOF or constant is None or not (defining or first_seen):
        return
    origin = here.scopes.of_notation(mention, Grounds.FORMULA)
    left, averaged = _without_own_draws(here, _without_suprema(left))
    for node in walk(left):
        if (
            node.text != here.reader().main_sample.name
            and samples.is_sample(here.reader(), node)
            and context.kind(node.text) is None
        ):
            here.name_neighbour(node, here.scopes.of_sentence(mention))
    reader = here.reader()
    moved = reader.attempt(left, REAL)
    shape = None if moved is None else _one_point_changed(moved)
    if shape is None or here.sentence.says("confidence_word"):
        if known and named_here and known.value and known.value.constant is constant and defining:
            is_settled = known.origin.grounds == Grounds.FORMULA
            if (
                here.sentence.says("stability_word")
                and mention.mood != Mood.ASSERTED
                and not is_settled
            ):
                here.name_stability(StatedStability(constant, "of another quantity"), origin)
                mention.taken = True
        return
    loss, algorithm, convention = shape
    notion = known.value.notion if known and named_here and known.value else "uniform"
    here.name_stability(StatedStability(constant, "averaged" if averaged else notion), origin)
    context.cast(Role.LOSS, loss, origin)
    context.cast(Role.ALGORITHM, algorithm, origin)
    if not (reader.doubts and context.lookup(Role.CONVENTION)):
        context.cast(Role.CONVENTION, convention, origin)
    mention.taken = True


def read_differences(here: Passage, mention: Mention) -> bool:
    """To say "F has bounded differences `c_i = ...`" both names and bounds them."""
    if len(mention.links) != 1 or not mention.says("bounded_differences"):
        return False
    (link, relation), reader = mention.links[0], here.reader()
    constants, value = relation.args
    if relation.text not in ("=", ":=", "\\le") or constants.kind != "symbol":
        return False
    before = here.sentence.mentions[: here.sentence.mentions.index(mention)]
    subject = before[-1] if before and not before[-1].links else None
    term = reader.attempt(subject.node, REAL) if subject else None
    if subject is None or term is None or reader.opaque:
        return False
    if [x for x in variables(term) if setting.is_random(x)] != [samples.main_sample(reader)]:
        return False
    origin, kind = here.scopes.of_condition(None), here.scopes.kind
    here.define(TreeDefinition(constants, value), origin)
    moved = Node("relation", (Node("difference", (subject.node,)), value), "\\le")
    mention.links = [(link._replace(relation=link.relation._replace(text="\\le")), moved)]
    is_derived = subject.mood == Mood.ASSERTED or (
        kind == BlockKind.PROOF and not subject.mood.supposes
    )
    if is_derived and not here.sentence.says("supposes"):
        mention.mood = Mood.ASSERTED
    elif (bound := reader.attempt(moved, BOOL)) is not None:
        ranges = setting.guards(bound, reader.size, reader.class_size)
        here.context.add(Hypothesis(setting.closed(bound, ranges.items()), origin))
        mention.taken = True
    return True


def read_equated_side(here: Passage, mention: Mention) -> None:
    """To "set the right side to delta" makes an equation of the last bound, to be solved."""
    last = here.context.value(Role.LAST_BOUND)
    if last is None or mention.links or not mention.says("equated_with_last_side"):
        return
    reader = here.reader()
    equation = reader.attempt(Node("relation", (mention.node, last), "="), BOOL)
    if equation is not None and is_scalar(equation) and not reader.opaque:
        here.context.add(Hypothesis(equation, here.scopes.of_condition(None)))


def _without_own_draws(here: Passage, node: Node) -> tuple[Node, bool]:
    """Stability in expectation over the algorithm's draws is that of the averaged loss."""
    algorithm = here.context.value(Role.ALGORITHM, "A")

    def dropped(part: Node) -> Node:
        is_own = (
            part.kind == "big" and part.text == "E" and part.sub and name_of(part.sub) == algorithm
        )
        return part.args[0] if is_own else part

    plain = rewritten(node, dropped)
    return _without_suprema(plain), plain != node


def _one_point_changed(moved: Term) -> tuple[str, str, str] | None:
    """The loss, the algorithm and the convention, if it compares two neighbouring samples."""
    moved = moved.args[0] if moved.op == "abs" else moved
    if moved.op != "sub" or not all(t.op == "app" and setting.is_loss(t.data) for t in moved.args):
        return None
    (a, z), (b, other) = (t.args for t in moved.args)
    same = moved.args[0].data == moved.args[1].data and z is other and z.op == "var"
    if not same or a.op != "app" or a.data != b.data or not setting.is_algorithm(a.data):
        return None
    whole, changed = sorted((a.args[0], b.args[0]), key=lambda sample: sample.depth)
    if (
        whole.op != "var"
        or changed.op == "var"
        or changed.args[0] is not whole
        or z in changed.free
    ):
        return None
    return moved.args[0].name, a.name, "replace" if changed.op == "update" else "remove"


def note_roles_in_definition(here: Passage, mention: Mention, body: Node) -> None:
    """A mean of losses shows which function is the loss, and how many points there are."""
    origin, context = here.scopes.of_notation(mention, Grounds.FORMULA), here.context
    events = (mistakes.mistake_in(here.reader(), x) for x in walk(body) if x.kind == "relation")
    if mistake := next(filter(None, events), None):
        if context.lookup(Role.LOSS) is None:
            context.cast(Role.LOSS, mistake.loss, origin)
            context.cast(Role.RANGE, ZERO_ONE, origin)
        return
    for node in walk(body):
        name = _loss_in(here, node) if node.kind == "apply" else None
        if name and context.lookup(Role.LOSS) is None:
            context.cast(Role.LOSS, name, origin)
        if (
            node.text == "sum"
            and node.sup
            and context.lookup(Role.SIZE) is None
            and any(_loss_in(here, part) for part in walk(node) if part.kind == "apply")
        ):
            here.name_size(node.sup, origin)
        if (
            node.text == "\\sim"
            and node.args[1].is_letter
            and context.lookup(Role.LAW) is None
            and samples.is_point(here.reader(), node.args[0])
        ):
            context.cast(Role.LAW, symbol(node.args[1].text).letter, origin)
