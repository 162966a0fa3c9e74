"""The zero-one loss, where a text writes it as the event `h(x) \\ne y`."""

from __future__ import annotations

from typing import NamedTuple

from checker.papers.context.phrases import SPELLINGS
from checker.papers.formulas.trees import Node, is_labelled_input, symbol, unbracketed
from checker.papers.meaning import samples, setting
from checker.papers.meaning.elaborator import Elaborator
from checker.papers.meaning.setting import POINT
from checker.trusted.terms import REAL, Function, Sort, Term, call

_MISTAKE = "mistake"  # the name of that loss. With a target c for the label, it is mistake_c


class Mistake(NamedTuple):
    rule: Node
    point: Node
    loss: str


def is_zero_one(loss: Function) -> bool:
    return loss.name.partition("_")[0] == _MISTAKE


def target_of(loss: Function) -> str:
    return loss.name.partition("_")[2]


def mistake_in(reader: Elaborator, event: Node) -> Mistake | None:
    """The label is y, or the value c(x) of a target."""
    event = unbracketed(event)
    for guess, label in (event.args, event.args[::-1]) if event.text == "\\ne" else ():
        if len(guess.arguments) != 1 or guess.head.letter == "c":
            continue
        (x,) = guess.arguments
        is_label = is_labelled_input(x, label)
        if is_label and reader.context.has_definition(label.text):
            reader.may_be_narrower("its labels are given by a formula")
        is_target = label.arguments == (x,) and label.head.text in SPELLINGS["target"]
        if x.letter.lower() == SPELLINGS["pair"][0] and x.sup is None and (is_label or is_target):
            point = x._replace(text=reader.main_sample.letter + "'" * x.text.count("'"))
            name = f"{_MISTAKE}_{label.head.text}" if is_target else _MISTAKE
            return Mistake(guess.head, point, name)
    return None


def _loss(reader: Elaborator, mistake: Mistake) -> Function:
    return Function(mistake.loss, (reader.rule_sort, POINT), REAL)


def chance(reader: Elaborator, node: Node) -> Term | None:
    """`Pr_x[h(x) \\ne y]` is the risk."""
    parts = mistake_in(reader, node.args[0])
    drawn = node.sub.args[0] if node.sub and node.sub.text == "\\sim" else node.sub
    if parts is None or parts.point != symbol(reader.main_sample.letter):
        return None
    is_input = drawn is not None and drawn.letter.lower() == SPELLINGS["pair"][0]
    if drawn is not None and not is_input and samples.is_sample(reader, drawn):
        return None
    if node.sub and node.sub.text == "\\sim":
        samples.check_law(reader, node.sub.args[1])
    return setting.risk(_loss(reader, parts), samples.read_rule(reader, parts.rule))


def _indicated(node: Node) -> Node | None:
    """The event of `1[p]` and of `1_{p}`, in any font."""
    if node.kind == "times" and len(node.args) == 2 and node.args[0].text == "1":
        return node.args[1]
    if node.head.kind != "symbol" or node.head.letter not in SPELLINGS["indicator"]:
        return None
    return node.arguments[0] if len(node.arguments) == 1 else node.sub


def read_mistake(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    event = _indicated(node) if want == REAL else None
    parts = event and mistake_in(reader, event)
    if not parts:
        return None
    return call(
        _loss(reader, parts), samples.read_rule(reader, parts.rule), reader.term(parts.point, POINT)
    )
