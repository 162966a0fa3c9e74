"""Expectations, probabilities, sums and suprema."""

from __future__ import annotations

from collections.abc import Callable

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.table import Kind, Role
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    letters,
    name_of,
    symbol,
    unbracketed,
    walk,
)
from checker.papers.meaning import mistakes, samples, setting
from checker.papers.meaning.elaborator import Elaborator, NoReading
from checker.papers.meaning.setting import LAW, POINT, SAMPLE
from checker.trusted.terms import (
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Sort,
    Term,
    apply,
    between,
    bind,
    call,
    expectation,
    indicator,
    number,
    substitute,
    subterms,
    unequal,
    variable,
    variables,
)

EVENTS = ("relation", "and", "or", "exists", "forall", "such-that")


def read_sign(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if node.kind != "symbol" or node.sub is None or node.sup is not None or want != REAL:
        return None
    if reader.context.kind(node.text) != Kind.SIGNS:
        return None
    return setting.coordinate(variable(node.letter, setting.SIGNS), reader.term(node.sub, INTEGER))


def _with_uniform_index(reader: Elaborator, mean: Node) -> Node | None:
    """`E_{S, i \\sim U(n)}` is the mean over S of an average over the positions."""
    size, draws = symbol(reader.size.name), items(mean.sub)
    for draw in draws:
        index, law = draw.args if draw.text == "\\sim" else (draw, None)
        if index not in (symbol("i"), symbol("j")) or not reader.context.lookup(Role.SAMPLE):
            continue
        named = letters(law) - {"U", "U.cal", "Unif", "Uniform"} if law else {size.text}
        is_uniform = named == {size.text} and (law is not None or len(draws) > 1)
        if is_uniform and not (law and law.head.sup):
            first = Node("relation", (index, Node("number", text="1")), "=")
            average = Node("div", (Node("big", mean.args, "sum", first, size), size))
            rest = tuple(other for other in draws if other is not draw)
            script = rest[0] if len(rest) == 1 else Node("list", rest)
            return Node("big", (average,), "E", script) if rest else average
    return None


def read_average(reader: Elaborator, node: Node, want: Sort) -> Term | None:
    if want != REAL:
        return None
    if node.kind == "apply":
        return _written_as_function(reader, node)
    if node.kind != "big":
        return None
    if node.text == "E" and (summed := _with_uniform_index(reader, node)):
        return reader.number(summed)
    body = node.args[0]
    if node.text in ("sum", "prod"):
        return _over_integers(reader, node)
    if node.text in ("sup", "max"):
        x, guard = ranged_variable(reader, node.sub)
        if guard is not TRUE or x.sort.kind != "set":
            return None
        with reader.binding({x.name: x}):
            return bind("sup", x, reader.number(body))
    if node.text == "Pr" and (chance := mistakes.chance(reader, node)) is not None:
        return chance
    if node.text == "Pr":
        return averaged(reader, node.sub, lambda: indicator(reader.statement(_event(body))))
    if node.text == "Var":
        centred = Node("sub", (body, node._replace(text="E")))
        body = Node("pow", (centred, Node("number", text="2")))
    if node.text in ("E", "Var"):
        mean = averaged(reader, node.sub, lambda: reader.number(_at_a_point(reader, body)))
        return mean ** reader.number(node.sup) if node.sup else mean
    return None


def _at_a_point(reader: Elaborator, body: Node) -> Node:
    """`E[g]` is `E[g(z)]`, for a member g of a class of functions."""
    bound = reader.local.get(name_of(body)) if body.is_letter else None
    is_member = bound.sort == setting.RULE if bound else reader.context.kind(body.text) == Kind.RULE
    point = symbol(reader.main_sample.letter)
    return Node("apply", (body, point)) if body.is_letter and is_member else body


def _empirical_mean(reader: Elaborator, head: Node, body: Node) -> Term | None:
    """`\\hat E_S[g(z)]` is the mean over the points of S."""
    whole = head.sub is None or name_of(head.sub) == reader.size.name
    sample = samples.main_sample(reader) if whole else reader.attempt(head.sub or head, SAMPLE)
    body, letter = _at_a_point(reader, body), reader.main_sample.letter
    if sample is None or head.sup is not None or symbol(letter) not in walk(body):
        return None
    j = variable("j#6", INTEGER)
    with reader.binding({letter: setting.coordinate(sample, j)}):
        return bind("sum", j, ONE, reader.size, reader.number(body)) / reader.size


def _event(node: Node) -> Node:
    """That of `\\{S : p\\}` is p."""
    node = unbracketed(node)
    return node.args[1] if node.kind == "such-that" else node


def _written_as_function(reader: Elaborator, node: Node) -> Term | None:
    head, arguments = node.head, node.arguments
    if len(arguments) != 1:
        return None
    if head.letter == "E" and head.text.endswith(".hat"):
        return None if reader.role(Role.OTHER_MEAN) else _empirical_mean(reader, head, arguments[0])
    if unbracketed(arguments[0]).kind in EVENTS:
        if head.letter in SPELLINGS["indicator"]:
            return indicator(reader.statement(arguments[0]))
        if head.letter in (*SPELLINGS["probability"], reader.context.value(Role.LAW)):
            return reader.number(Node("big", arguments, "Pr", head.sub))
    if head.text == "E" and reader.context.kind("E") in (None, Kind.FUNCTION):
        return reader.number(Node("big", arguments, "E", head.sub))
    return None


def _drawn(reader: Elaborator, script: Node | None) -> dict[str, Term] | None:
    """What the subscript of E names, or None if it names nothing but a distribution."""
    if script is None:
        return None
    drawn = items(script.args[0] if script.text == "\\sim" else script)
    signs = [x for x in drawn if reader.context.kind(x.text.removesuffix(".bf")) == Kind.SIGNS]
    if signs and (len(drawn) == 1 or is_listing(script)):
        return {signs[0].letter: variable(signs[0].letter, setting.SIGNS)}
    if script.kind == "relation" and script.text == "\\sim":
        samples.check_law(reader, script.args[1])
        left = samples.as_point(reader, script.args[0])
        power = script.args[1].sup
        is_one = (power is None or power.kind == "sign") and not samples.is_sample(reader, left)
        of_data = script.args[1].letter == reader.context.value(Role.LAW)
        if left.is_letter and is_one and (samples.is_point(reader, left) or of_data):
            return {name_of(left): variable(name_of(left), POINT)}
        return _drawn(reader, left)
    script = samples.as_point(reader, script)
    if is_listing(script):
        return _drawn(reader, symbol(samples.source_of(reader, items(script)[0]).name))
    if len(items(script)) > 1:
        parts = [_drawn(reader, part) or {} for part in items(script)]
        return {name: x for part in parts for name, x in part.items()}
    script = unbracketed(script)
    if samples.is_point(reader, script):
        with reader.binding({}):
            reader.local.pop(name_of(script), None)
            point = reader.term(script, POINT)
        return {name_of(script): point}
    if (sample := reader.attempt(script, SAMPLE)) is not None and sample.op == "var":
        return {sample.name: sample}
    if script.kind == "symbol" and script.letter == reader.context.value(Role.LAW):
        return None
    raise NoReading(f"the law of {name_of(script)} was not read")


def averaged(reader: Elaborator, script: Node | None, read: Callable[[], Term]) -> Term:
    """A bare E averages over all that is random in it."""
    if reader.context.value(Role.DEPENDENCE):
        raise NoReading("the data are not independent")
    drawn, opaque = _drawn(reader, script), len(reader.opaque)
    points = {name: x for name, x in (drawn or {}).items() if x.op == "var" and x.sort == POINT}
    with reader.binding(points):
        body = read()
    random = [x for x in variables(body) if setting.is_random(x) and "#" not in x.name]
    # A quantity that was not understood may be random too, and then it is no constant.
    unknown = [x for x in variables(body) if x.sort == REAL and _may_be_random(reader, x)]
    if len(reader.opaque) > opaque or unknown or (not random and drawn is None):
        raise NoReading("what is random in it was not read")
    targets = list(drawn.values()) if drawn else [x for x in random if x not in reader.held]
    targets = [_ghost_for(reader, x, random) for x in targets]
    if any(x.sort == SAMPLE for x in targets):
        reader.unaveraged |= set(random) - {_whole(x) for x in targets}
    main = samples.main_sample(reader)
    for x in sorted(dict.fromkeys(targets), key=lambda x: (x.sort == SAMPLE, x is main, x.key)):
        body = _average_over(reader, x, body, main)
    return body


def _ghost_for(reader: Elaborator, x: Term, random: list[Term]) -> Term:
    """The z' under an E stands for the z'_i in it."""
    if x in random or x.op != "var" or x.name != f"{reader.main_sample.letter}'":
        return x
    ghost = samples.sample_variable(f"{reader.main_sample.name}'")
    return ghost if ghost in random else x


def _whole(x: Term) -> Term:
    return x.args[0] if x.op == "index" else x


def _may_be_random(reader: Elaborator, x: Term) -> bool:
    if "#" in x.name or reader.context.kind(x.name) in (Kind.NUMBER, Kind.INTEGER):
        return False
    if any(x in fact.term.free for fact in reader.context.hypotheses):
        return False
    bounds = reader.context.value(Role.RANGE), reader.context.value(Role.STABILITY)
    if any(x in end.free for said in bounds if said for end in said if isinstance(end, Term)):
        return False
    return "_" in x.name or (x.name[0].isupper() and x.name not in SPELLINGS["loss_bound"])


def _average_over(reader: Elaborator, x: Term, body: Term, main: Term) -> Term:
    identical = reader.main_sample.identical
    if x.sort == setting.SIGNS:
        return expectation(x, setting.fair_signs(reader.size), body)
    if x.op == "index" and x.args[0] is main:  # one point of the sample is drawn again
        x, i = variable("w#9", POINT), x.args[1]
        body = substitute(body, {main: setting.replaced(main, i, x)})
    x = _whole(x)
    if x.sort == SAMPLE and x is not main and identical:
        body, x = setting.with_ghost_point(body, x, "w#8")
    if x is main and reader.main_sample.of_numbers:  # E[X_i] is a mean under the law of X_i
        used = [t for t in subterms(body) if t.op == "index" and t.args[0] is main]
        simpler, point = setting.with_ghost_point(body, x, "w#8")
        if point is not x:
            return expectation(
                point, LAW if identical else call(setting.LAWS, used[0].args[1]), simpler
            )
    if x.sort == POINT and not identical:
        raise NoReading("the points are not said to have one distribution")
    return expectation(
        x, LAW if x.sort == POINT else setting.joint_law(reader.size, identical), body
    )


def ranged_variable(reader: Elaborator, script: Node | None) -> tuple[Term, Term]:
    """The variable under a supremum or a quantifier, and its range."""
    if script is None:
        raise NoReading("a supremum has no variable")
    node, space = script.args if script.text == "\\in" else (script, None)
    node = samples.as_point(reader, node)
    if node.kind != "symbol":
        raise NoReading(f"the range {name_of(script)} was not read")
    name = name_of(node)
    if samples.is_point(reader, node):
        if space is not None and reader.attempt(space, SAMPLE):
            raise NoReading("it ranges over the points of a sample")
        return variable(name, POINT), TRUE
    rules = reader.role(Role.CLASS)
    in_class = space.is_letter and rules and space.text == rules.name if space else None
    if in_class or (space is None and (reader.context.kind(name) == Kind.RULE or name == "h")):
        x, size = variable(name, reader.rule_sort), reader.class_size
        return x, between(1, x, size) if size else TRUE
    raise NoReading(f"the range {name_of(script)} was not read")


def _over_integers(reader: Elaborator, node: Node) -> Term:
    if node.sub is None:
        raise NoReading("a sum has no index")
    script = node.sub.args[-1] if node.sub.kind == "such-that" else node.sub
    parts = items(script)
    index, lo, hi, value = _limits(reader, parts[0], node.sup)
    if hi.op == "var" and lo.op == "num" and hi.name not in reader.local:
        reader.known.append(hi >= lo)  # nobody means an empty sum
    name = name_of(index)
    x = variable(name if value is None else "j#7", INTEGER)
    with reader.binding({name: x if value is None else setting.coordinate(value, x)}):
        body = reader.number(node.args[0])
        for part in parts:
            if part.text == "\\ne" and index in part.args and node.text == "sum":
                other = reader.term(part.args[part.args[0] == index], INTEGER)
                reader.known.append(between(lo, other, hi))
                body = apply("if", unequal(x, other), body, 0)
            elif part is not parts[0] or part.text == "\\ne":
                raise NoReading(f"the range {name_of(script)} was not read")
    if node.text == "sum" and any(t.op == "index" and x in t.free for t in subterms(body)):
        return _over_whole_sample(x, lo, hi, body, reader.size)
    return bind(node.text, x, lo, hi, body)


def _over_whole_sample(x: Term, lo: Term, hi: Term, body: Term, size: Term) -> Term:
    """A sum that stops one short of either end is the sum over all other positions."""
    left_out = {(ONE, size - 1): size, (number(2), size): ONE}.get((lo, hi))
    if left_out is None:
        return bind("sum", x, lo, hi, body)
    return bind("sum", x, ONE, size, apply("if", unequal(x, left_out), body, 0))


def _limits(
    reader: Elaborator, part: Node, top: Node | None
) -> tuple[Node, Term, Term, Term | None]:
    """The index, its least and greatest values, and the sample whose points it runs over."""
    if part.kind == "and" and [link.text for link in part.args] == ["\\le", "\\le"]:
        (lo, index), (_, hi) = (link.args for link in part.args)
        return index, reader.term(lo, INTEGER), reader.term(hi, INTEGER), None
    index, other = part.args if part.kind == "relation" else (part, None)
    index = samples.as_point(reader, index)
    if not index.is_letter:
        raise NoReading(f"the range {name_of(part)} was not read")
    if part.text == "\\in" and other is not None:
        if other.kind == "bracket" and other.text == "[]" and len(other.args) == 1:
            return index, ONE, reader.term(other.args[0], INTEGER), None
        if (sample := reader.attempt(other, SAMPLE)) is not None:
            return index, ONE, reader.size, sample
    if part.text == "\\in" or reader.context.kind(index.text) == Kind.RULE:
        _, guard = ranged_variable(reader, part)
        if guard is TRUE:
            raise NoReading("it is a sum over a class that is not finite")
        return index, ONE, guard.args[1].args[1], None
    if part.kind == "relation" and part.text not in ("=", "\\ne"):
        raise NoReading(f"the range {name_of(part)} was not read")
    if top is None and not (
        reader.context.lookup(Role.SIZE) or reader.context.lookup(Role.STABILITY)
    ):
        raise NoReading("the limits of a sum were not read")
    first = reader.term(other, INTEGER) if other is not None and part.text == "=" else ONE
    return index, first, reader.term(top, INTEGER) if top else reader.size, None
