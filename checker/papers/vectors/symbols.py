"""What kind of thing a symbol is: a vector, a point, a sample, an index or a function."""

from __future__ import annotations

from checker.papers.formulas.trees import Node, is_labelled_input, items, name_of, unbracketed
from checker.papers.vectors.declarations import Declaration, Says, VectorScope
from checker.trusted.terms import INTEGER, abstract_set, law_on, sample_of, variable

POINT = abstract_set("Z")
SAMPLE = sample_of(POINT)
LAW = variable("P", law_on(POINT))
# All that an algorithm draws in one run, and its law.
RUN = variable("run", abstract_set("Runs"))
RUNS = variable("Runs", law_on(RUN.sort))
TIME = variable("t#0", INTEGER)

_INDICES = frozenset("ijklrstmnKNT") | {"tau"}
_POINTS = ("z", "Z", "xi", "zeta")
_MEANINGS = (Says.DEFINITION, Says.RECURRENCE, Says.MINIMISER, Says.SUBGRADIENT)


def is_index(node: Node | None) -> bool:
    if node is None:
        return False
    node = unbracketed(node)
    if node.kind in ("add", "sub"):
        return all(map(is_index, node.args))
    if node.kind == "number":
        return node.text.isdigit()
    plain = node.kind == "symbol" and node.text in _INDICES and node.sup is None
    return plain and (node.sub is None or is_index(node.sub))


def time_of(node: Node, *, raised: bool = False) -> Node | None:
    """The t of `w_t` and `w^{(t)}`. Only for a vector can `w^t` be no power."""
    if is_index(node.sub):
        return node.sub
    in_brackets = node.sup is not None and node.sup.kind == "bracket"
    return node.sup if is_index(node.sup) and (raised or in_brackets) else None


def stem(node: Node, *, raised: bool = False) -> Node:
    """The symbol without its index."""
    time = time_of(node, raised=raised)
    if time is None:
        return node
    return node._replace(sub=None) if time is node.sub else node._replace(sup=None)


def is_sample(node: Node | None) -> bool:
    if node is None or node.kind != "symbol":
        return False
    return node.letter == "S"


def is_point(scope: VectorScope, node: Node) -> bool:
    if node.kind != "symbol" or node.sup is not None or scope.latest(*_MEANINGS, key=node.text):
        return False
    sample = scope.latest(Says.SAMPLE)
    own = sample is not None and sample.subject is not None and sample.subject.letter == node.letter
    return (node.letter in _POINTS or own) and not scope.latest(Says.VECTOR, key=node.text)


def as_point(node: Node) -> Node:
    """The labelled example `(x_i, y_i)` is the point `z_i`."""
    pair = items(node)
    if len(pair) == 2 and pair[0].letter == "x" and is_labelled_input(*pair):
        return pair[0]._replace(text="z" + "'" * pair[0].text.count("'"))
    return node


def with_one_point(arguments: tuple[Node, ...]) -> tuple[Node, ...]:
    """`loss(w, x, y)` and `loss(w, (x, y))` are `loss(w, z)`."""
    rest = arguments[1] if len(arguments) == 2 else Node("list", arguments[1:])
    return arguments if as_point(rest) is rest else (arguments[0], as_point(rest))


def _fits(pattern: Node | None, use: Node | None) -> bool:
    if is_sample(pattern) and pattern is not None and pattern.text == "S" and pattern.is_letter:
        return is_sample(use)
    if pattern is not None and is_index(pattern) and unbracketed(pattern).kind != "number":
        return is_index(use)
    return pattern == use


def meaning_of(scope: VectorScope, node: Node) -> Declaration | None:
    """The definition, recurrence or choice that the text has given for this use of a symbol."""
    head = node.head
    for found in scope.all(*_MEANINGS, key=head.text) if head.kind == "symbol" else ():
        pattern = found.subject
        if pattern and _fits(pattern.head.sub, head.sub) and _fits(pattern.head.sup, head.sup):
            same = len(pattern.arguments) == len(node.arguments)
            pairs = zip(pattern.arguments, node.arguments, strict=False)
            if same and all(_fits(a, b) if is_sample(a) else not is_sample(b) for a, b in pairs):
                return found
    return None


def is_vector(scope: VectorScope, node: Node, depth: int = 0) -> bool:
    node = unbracketed(node)
    if node.kind in ("add", "sub", "neg"):
        return any(is_vector(scope, arg, depth) for arg in node.args)
    if node.kind in ("times", "dot"):
        if any(transposed(scope, arg.head) for arg in node.args):
            return False
        return sum(is_vector(scope, arg, depth) for arg in node.args) == 1
    if node.kind == "div" or (node.kind == "big" and node.text in ("sum", "E")):
        return is_vector(scope, node.args[0], depth)
    if node.head.kind != "symbol" or depth > 8:
        return node.kind == "gradient" or node.text == "argmin"
    if found := meaning_of(scope, node):
        if found.says != Says.DEFINITION or found.body is None:
            return True
        known = not node.arguments and scope.latest(Says.VECTOR, key=node.text)
        return bool(known) or is_vector(scope, found.body, depth + 1)
    if node.arguments:
        if scope.latest(Says.PROJECTION, key=name_of(node.head)):
            return True
        scaled = len(node.arguments) == 1 and node.arguments[0].kind in ("add", "sub")
        scaled = scaled and not is_function(scope, node.head) and not transposed(scope, node.head)
        return scaled and is_vector(scope, node.arguments[0], depth)
    bold = ".bf" in node.text or ".vec" in node.text
    return bool(scope.latest(Says.VECTOR, key=node.text)) or (bold and node.letter[0].islower())


def transposed(scope: VectorScope, node: Node) -> Node | None:
    """The u of `u^\\top` or `u^T`."""
    if node.kind == "transpose":
        return node.args[0]
    base, script = (node.args if node.kind == "pow" else (node._replace(sup=None), node.sup))[:2]
    marked = script is not None and script.is_letter and script.letter == "T"
    return base if marked and base and is_vector(scope, base) else None


def function_key(head: Node) -> str:
    """The losses `f_i` and `f'_i` are all one function, at different points."""
    return name_of(Node("symbol", text=head.text.rstrip("'")) if is_index(head.sub) else head)


def is_function(scope: VectorScope, head: Node) -> bool:
    usual = head.letter in ("f", "F", "ell", "l", "h", "phi", "Phi", "psi", "Psi", "J", "R")
    return bool(scope.latest(Says.PROPERTY, key=function_key(head))) or (usual and head.sup is None)
