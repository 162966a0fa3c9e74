"""Functions of points and samples, and the risks that a text names without a formula."""

from __future__ import annotations

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.table import Kind, Role
from checker.papers.formulas.trees import Node, name_of, symbol
from checker.papers.meaning import definitions, samples, setting
from checker.papers.meaning.elaborator import Elaborator, NoReading
from checker.papers.meaning.setting import POINT, SAMPLE
from checker.trusted.terms import (
    INTEGER,
    REAL,
    Function,
    Sort,
    Term,
    call,
)


def read_rule(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    """The node `rule` marks the place of a rule, since a finite class numbers its rules."""
    if node.kind == "rule":
        node = node.args[0]
    elif want != reader.rule_sort or want == INTEGER:
        return None
    try:
        defined = definitions.unfold(reader, node, want)
    except NoReading:  # a minimiser, for one, is still some function of the sample
        reader.may_be_narrower(f"the definition of {name_of(node)} was not understood")
        defined = None
    return defined or samples.learnt_rule(reader, node)


def loss_named(reader: Elaborator, name: str | None = None) -> Function:
    return Function(name or reader.context.value(Role.LOSS, "ell"), (reader.rule_sort, POINT), REAL)


def _with_one_point(reader: Elaborator, arguments: tuple[Node, ...]) -> tuple[Node, ...]:
    """`loss(h(x), y)` and `loss(h, x, y)` are `loss(h, z)`."""
    if len(arguments) == 2 and any(len(arg.arguments) == 1 for arg in arguments):
        predicted, label = arguments if arguments[0].arguments else arguments[::-1]
        arguments_of_three = (predicted.head, *predicted.arguments, label)
    else:
        arguments_of_three = arguments
    if len(arguments_of_three) == 3:
        pair = Node("bracket", arguments_of_three[1:], "()")
        if samples.is_point(reader, pair):
            return arguments_of_three[0], pair
    return arguments


def read_function(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if want != REAL or node.head.kind != "symbol":
        return None
    main = reader.main_sample
    if node.kind == "symbol":
        if main.of_numbers and node.sub and samples.is_point(reader, node):
            return call(
                Function(name_of(symbol(main.letter)), (POINT,), REAL), reader.term(node, POINT)
            )
        return None
    head, arguments = node.head, _with_one_point(reader, node.arguments)
    name = name_of(head)
    if head.sup is not None or reader.context.kind(name) in (Kind.NUMBER, Kind.INTEGER):
        return None
    points = [arg for arg in arguments if samples.is_point(reader, arg)]
    if len(arguments) == 2 and len(points) == 1 and head.is_letter:
        rule = samples.read_rule(reader, arguments[arguments[0] == points[0]])
        return call(loss_named(reader, name), rule, reader.term(points[0], POINT))
    if len(arguments) == len(points) == 1 and reader.context.lookup(Role.SAMPLE):
        point = reader.term(points[0], POINT)
        if name in reader.local or reader.context.kind(name) == Kind.RULE:  # a class of functions
            return call(loss_named(reader, "value"), samples.read_rule(reader, head), point)
        if head.is_letter and "." not in head.text:
            return call(Function(name, (POINT,), REAL), point)
    whole = arguments[0] if len(arguments) == 1 else Node("list", arguments)
    if head.is_letter and (sample := reader.attempt(whole, SAMPLE)):
        reader.doubt(f"the text does not define {name}")
        return call(Function(name, (SAMPLE,), REAL), sample)
    return None


def _named_meaning(reader: Elaborator, head: Node) -> str | None:
    for entry in reader.context.entries(head.text):
        if entry.kind == Kind.QUANTITY:
            sub = entry.value.pattern.sub
            of_sample = head.sub is not None and reader.attempt(head.sub, SAMPLE) is not None
            if sub is None:
                fits = head.sub is None or (of_sample and entry.value.meaning != "risk")
            else:
                fits = sub == head.sub or (
                    samples.is_sample(reader, sub) and (of_sample or not head.sub)
                )
            if fits and head.sup == entry.value.pattern.sup:
                reader.used[entry] = None
                return str(entry.value.meaning)
    return None


def _usual_meaning(reader: Elaborator, node: Node) -> str | None:
    head, context = node.head, reader.context
    if head.sup is not None or context.kind(name_of(head)) not in (
        None,
        Kind.FUNCTION,
        Kind.DEFINITION,
    ):
        return None
    if head.text in SPELLINGS["gap"] and (node.arguments or context.lookup(Role.STABILITY)):
        return "gap" if head.sub is None or samples.is_sample(reader, head.sub) else None
    if head.letter not in SPELLINGS["risk"] or head.text.endswith(("'", ".bb", ".frak")):
        return None
    label = name_of(head.sub).removesuffix("_cal") if head.sub else ""
    if head.sub and (label in SPELLINGS["training"] or reader.attempt(head.sub, SAMPLE)):
        return "training risk"
    if head.text.endswith(".hat"):
        return None if label else "training risk"
    known = node.arguments or (head.letter == "R" and context.lookup(Role.STABILITY))
    return "risk" if known and (not label or label in SPELLINGS["population"]) else None


def _on_changed_sample(reader: Elaborator, node: Node) -> Term | None:
    """`\\hat L^i(h)` is the training risk on `S^i`, where the text has such a sample."""
    head, main = node.head, symbol(reader.main_sample.name)
    sample = main._replace(sup=head.sup)
    if head.sup is None or len(node.arguments) != 1 or not definitions.is_defined(reader, sample):
        return None
    plain = node._replace(args=(head._replace(sup=None), *node.arguments))
    if _usual_meaning(reader, plain) != "training risk" or (
        head.sub and head.sub.letter == main.letter
    ):
        return None
    rule = samples.read_rule(reader, node.arguments[0])
    return setting.training_risk(loss_named(reader), rule, reader.term(sample, SAMPLE), reader.size)


def _loss_of_risk(reader: Elaborator, node: Node) -> Function | None:
    """A training risk `\\hat L(h)` with no definition has the loss that `L(h)` is defined by."""
    risk = Node("apply", (symbol(node.head.letter), *node.arguments))
    if not node.head.text.endswith(".hat") or not definitions.is_defined(reader, risk):
        return None
    term = (
        Elaborator(reader.context, reader.rules).attempt(risk, REAL)
        if not reader.unfolding
        else None
    )
    body = term.args[-1] if term is not None and term.op == "E" else None
    return (
        body.data if body is not None and body.op == "app" and setting.is_loss(body.data) else None
    )


def read_risk(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    head = node.head
    if want != REAL or head.kind != "symbol" or name_of(head) in reader.local:
        return None
    if (changed := _on_changed_sample(reader, node)) is not None:
        return changed
    meaning = _named_meaning(reader, head) or _usual_meaning(reader, node)
    if meaning is None:
        return None
    given = {part: reader.attempt(part, SAMPLE) for part in (head.sub, *node.arguments) if part}
    sample = next(filter(None, given.values()), samples.main_sample(reader))
    others = [arg for arg in node.arguments if given[arg] is None]
    if len(others) > 1 or (others and others[0].head.kind != "symbol"):
        return None
    if not others or (others[0].is_letter and len(node.arguments) == 2 and others[0].letter == "A"):
        rule = call(samples.algorithm_named(reader), sample)
    else:
        rule = samples.read_rule(reader, others[0])
    loss = _loss_of_risk(reader, node) or loss_named(reader)
    risk, training = (
        setting.risk(loss, rule),
        setting.training_risk(loss, rule, sample, reader.size),
    )
    return {"risk": risk, "training risk": training, "gap": risk - training}[meaning]
