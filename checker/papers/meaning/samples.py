"""Samples, their points, and the rules that are learnt from them."""

from __future__ import annotations

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.table import Kind, Role
from checker.papers.formulas.trees import (
    Node,
    is_labelled_input,
    items,
    name_of,
    symbol,
    unbracketed,
)
from checker.papers.meaning.elaborator import Elaborator, NoReading
from checker.papers.meaning.setting import POINT, SAMPLE, WITHOUT, coordinate, replaced
from checker.trusted.terms import (
    INTEGER,
    Function,
    Sort,
    Term,
    absolute,
    call,
    substitute,
    variable,
)


def is_sample(reader: Elaborator, node: Node) -> bool:
    """Whether it is a letter that names a whole sample: S, or a ghost such as S'."""
    if not node.is_letter:
        return False
    kind = reader.context.kind(node.text)
    main = reader.main_sample
    like_main = node.letter == symbol(main.name).letter and not main.of_numbers
    return kind == Kind.SAMPLE or (kind is None and like_main and node.text.startswith(main.name))


def is_point(reader: Elaborator, node: Node) -> bool:
    node = as_point(reader, node)
    if node.kind != "symbol" or node.sup is not None:
        return False
    bound = reader.local.get(name_of(node))
    if bound is not None:
        return bound.sort == POINT
    kind = reader.context.kind(name_of(node))
    if kind == Kind.POINT or reader.context.kind(node.text) == Kind.POINT:
        return True
    own = node.letter.lower() == reader.main_sample.letter.lower() and ".cal" not in node.text
    return kind is None and own


def as_point(reader: Elaborator, node: Node) -> Node:
    """The labelled example `(x_i, y_i)` is the point `z_i`."""
    if node.kind != "bracket" or len(node.args) != 2:
        return node
    x, y = node.args
    if not is_labelled_input(x, y):
        return node
    return x._replace(text=reader.main_sample.letter + x.text.removeprefix(x.letter))


def main_sample(reader: Elaborator) -> Term:
    return sample_variable(reader.main_sample.name)


def sample_variable(text: str) -> Term:
    return variable(name_of(symbol(text)), SAMPLE)


def source_of(reader: Elaborator, point: Node) -> Term:
    """The sample whose points are written with this letter. A marked letter is a ghost's."""
    entry = reader.context.lookup(point.text)
    if entry and entry.kind == Kind.POINT and entry.value:
        return sample_variable(entry.value)
    main = reader.main_sample
    return sample_variable(main.name + point.text.removeprefix(point.letter))


def check_law(reader: Elaborator, law: Node) -> None:
    declared = reader.context.value(Role.LAW)
    plain = law.kind == "symbol" and not law.text.endswith(("'", ".hat")) and law.sub is None
    is_usual = law.letter in SPELLINGS["law"] and not reader.context.kind(f"the law {law.letter}")
    is_other = law.letter != (declared or law.letter) and not is_usual
    reader.laws.add(law.letter)
    if not plain or is_sample(reader, law) or is_other or len(reader.laws) > 1:
        raise NoReading(f"{name_of(law)} is not the distribution of the sample")


def read_point(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if want != POINT:
        return None
    node = as_point(reader, node)
    if node.kind != "symbol":
        return None
    if name_of(node) in reader.local:
        return reader.variable(node, POINT)
    if not is_point(reader, node):
        return None
    position = node.sub and node.sub.text != "0" and _position(reader, node.sub)
    if not position or position is reader.size + 1:
        return reader.variable(node, POINT)
    return coordinate(source_of(reader, node), position)


def _position(reader: Elaborator, node: Node) -> Term | None:
    is_label = node.kind == "symbol" and len(node.letter) > 1
    return None if is_label or node.kind == "times" else reader.attempt(node, INTEGER)


def read_sample(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if want != SAMPLE:
        return None
    if node.kind in ("replaced", "deleted"):
        base, i = reader.term(node.args[0], SAMPLE), reader.term(node.args[1], INTEGER)
        if node.kind == "deleted":
            return call(WITHOUT, base, i)
        return replaced(base, i, reader.term(node.args[2], POINT))
    if is_sample(reader, node):
        if node.text != reader.main_sample.name and reader.context.kind(node.text) is None:
            reader.doubt(f"the text does not say what {name_of(node)} is")
        return sample_variable(node.text)
    changed = from_listing(reader, node) or _by_usual_spelling(reader, node)
    return reader.term(changed, SAMPLE) if changed else None


def read_difference(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    """How far a function of the sample moves when one point is replaced."""
    if node.kind != "difference":
        return None
    value, sample = reader.number(node.args[0]), main_sample(reader)
    changed = replaced(sample, variable("i", INTEGER), variable("z_new", POINT))
    return absolute(value - substitute(value, {sample: changed}))


def from_listing(reader: Elaborator, node: Node) -> Node | None:
    """`(z_1, ..., z', ..., z_n)`, with or without the neighbours of the point that is changed."""
    members = [as_point(reader, item) for item in items(node) if item.text != "\\dots"]
    if not 0 < len(members) < len(items(node)) or not all(is_point(reader, z) for z in members):
        return None
    first, base = members[0], symbol(reader.main_sample.name)
    if first.text != reader.main_sample.letter or first.sub is None or first.sub.text != "1":
        return None
    new = [z for z in members if z.text != first.text or z.sub is None or z.sub.text == "0"]
    beside = [z.sub.args[0] for z in members if z.sub and z.sub.kind in ("add", "sub")]
    position = next(iter(beside), new[0].sub if new else None)
    if position is None:
        return None if new else base
    if len(new) > 1:
        return None
    if not new and any(z.sub == position for z in members):
        return base
    return Node("replaced", (base, position, new[0])) if new else Node("deleted", (base, position))


def changed_by_script(reader: Elaborator, node: Node) -> tuple[Node, Node, Node | None] | None:
    """For `S^{(i)}`, `S^{-i}` or `S_{i,z}`: the sample, the script, and any point in it."""
    base, script = symbol(reader.main_sample.name), node.sup or node.sub
    if node.kind != "symbol" or script is None or (node.sup and node.sub):
        return None
    if node.letter != base.letter or reader.main_sample.of_numbers:
        return None
    first, *rest = items(script)
    if len(rest) > 1 or (rest and not is_point(reader, rest[0])):
        return None
    index = first.args[-1] if first.kind in ("neg", "sign") and first.args else first
    index = unbracketed(index)
    if not index.is_letter or name_of(index) == reader.size.name or len(index.text) > 1:
        return None
    return index, first, rest[0] if rest else None


def _by_usual_spelling(reader: Elaborator, node: Node) -> Node | None:
    parts = changed_by_script(reader, node)
    if parts is None:
        return None
    (index, script, point), base = parts, symbol(reader.main_sample.name)
    if script.kind in ("neg", "sign"):
        return Node("deleted", (base, index))
    if point is None:
        reader.doubt(f"the text does not say what {name_of(node)} is")
        if reader.context.value(Role.CONVENTION) == "remove":
            return Node("deleted", (base, index))
    return Node("replaced", (base, index, point or ghost_point(reader, index)))


def ghost_point(reader: Elaborator, index: Node) -> Node:
    return symbol(f"{reader.main_sample.letter}'", index)


def algorithm_named(reader: Elaborator, name: str | None = None) -> Function:
    return Function(name or reader.context.value(Role.ALGORITHM, "A"), (SAMPLE,), reader.rule_sort)


def read_rule(reader: Elaborator, node: Node) -> Term:
    """`A(S)`, `A_S` and `w_S` are learnt from the sample. Any other letter is some fixed rule."""
    if (sample := reader.attempt(node, SAMPLE)) is not None:  # as in loss(S, z)
        return call(algorithm_named(reader), sample)
    return reader.term(Node("rule", (node,)), reader.rule_sort)


def learnt_rule(reader: Elaborator, node: Node) -> Term:
    head = node.head
    if head.kind != "symbol" or len(node.arguments) > 1:
        raise NoReading(f"{name_of(node)} was not read as a rule")
    source = node.arguments[0] if node.arguments else head.sub
    sample = source and reader.attempt(source, SAMPLE)
    if sample:
        name = name_of(head if node.arguments else head._replace(sub=None))
        return call(algorithm_named(reader, name), sample)
    if node.arguments or node.letter == symbol(reader.main_sample.name).letter:
        raise NoReading(f"{name_of(node)} was not read as a rule")
    name = name_of(node)
    rules = reader.context.value(Role.CLASS)
    is_listed = rules and rules.last and node.text == rules.last.text and node.sup is None
    if is_listed and node.sub and node.sub.text in ("i", "j") and reader.rule_sort == INTEGER:
        return reader.term(node.sub, INTEGER)
    # A rule such as h-hat or h_n may have been learnt from the sample.
    is_marked = node.sup is None and (not node.is_letter or "." in node.text)
    if is_marked and name not in reader.local and reader.context.kind(name) != Kind.RULE:
        if node.sub and node.sub.text in ("s", "t"):
            raise NoReading(f"{name} may be an iterate, and not the output of the algorithm")
        reader.doubt(f"the text does not say how {name} depends on the sample")
        return call(algorithm_named(reader, name), main_sample(reader))
    if name == reader.context.value(Role.ALGORITHM, "A") and name not in reader.local:
        return call(algorithm_named(reader), main_sample(reader))
    return reader.variable(node, reader.rule_sort)
