"""The stability of regularised minimisation, as a claim about the library's `regularized`."""

from __future__ import annotations

from typing import NamedTuple

from checker.papers.context.phrases import SPELLINGS
from checker.papers.formulas.penalties import regularised
from checker.papers.formulas.trees import (
    Node,
    letters,
    name_of,
    rewritten,
    symbol,
    unbracketed,
    walk,
)
from checker.papers.meaning.elaborator import NoReading
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import Declaration, Says, VectorScope
from checker.papers.vectors.elaborator import VectorElaborator
from checker.papers.vectors.stabilities import lipschitz_in, size_in
from checker.prover.goal_forms import is_evaluable
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import BETA, GAP, MEAN, N
from checker.trusted.terms import SortError, Term, call, equal, substitute, variable, variables

ALGORITHM = "regularized"
_PENALTY, _LIPSCHITZ = variable("lam"), variable("L")
_TAKEN = ("B", "L", "R", "G", "M", "W", "beta", "delta", "dim", "lam", "n", "u")  # in that setting
_PROPERTIES = {"convex", "lipschitz", "differentiable", "nonnegative", "smooth"}


class RegularisedRule(NamedTuple):
    statement: Statement
    used: tuple[tuple[str, Declaration], ...]  # in words, with where the text says it
    is_convex: bool


def _objective(scope: VectorScope, rule: Declaration) -> Node | None:
    body = rule.body.args[0] if rule.body and rule.body.text == "argmin" else rule.body
    body = body and unbracketed(body)
    if body is None or body.head.kind != "symbol":
        return body
    named = (d for d in scope.all(Says.DEFINITION, key=body.head.text) if d.subject)
    return next((d.body for d in named if d.subject and d.subject.head == body.head), None)


def _is_mean_loss(scope: VectorScope, risk: Node, size: str) -> bool:
    """A sum of losses that is not divided by n has another stability."""
    head = risk.head
    if risk.kind == "apply" and head.letter in SPELLINGS["risk"]:
        known = symbols.meaning_of(scope, risk)
        if known and known.body:
            return _is_mean_loss(scope, unbracketed(known.body), size)
        label = name_of(head.sub) if head.sub else ""
        return head.text.endswith(".hat") or label in ("S", *SPELLINGS["training"])
    share, total = Node("div", (Node("number", text="1"), symbol(size))), risk.args[-1:]
    is_mean = risk.kind == "times" and risk.args == (share, *total) and total[0].text == "sum"
    loss = unbracketed(total[0].args[0]) if is_mean else None
    return loss is not None and loss.kind == "apply" and not symbols.meaning_of(scope, loss)


def _bound_on_inputs(scope: VectorScope, name: str) -> Declaration | None:
    """`\\|x\\| \\le \\kappa`, or `k(x, x) \\le \\kappa^2`."""
    for said in (d for d in scope.all(Says.SUPPOSITION) if d.body and d.body.text == "\\le"):
        size, limit = said.body.args if said.body else ()
        is_input = size.kind == "norm" and any(part.letter == "x" for part in walk(size))
        is_kernel = size.head.letter in "kK" and len(size.arguments) == 2
        squared = limit.kind == "symbol" and limit.sup == Node("number", text="2")
        if is_input and (size.sub is None or size.sub.text == "2") and name_of(limit) == name:
            return said
        if is_kernel and squared and name_of(limit._replace(sup=None)) == name:
            return said
    return None


def _number(node: Node) -> Term:
    """Here `C_2` is a name, and not a member of a sequence."""

    def named(part: Node) -> Node:
        if part.kind != "symbol" or part.sub is None:
            return part
        return part._replace(text=name_of(part._replace(sup=None)), sub=None)

    term = VectorElaborator(VectorScope()).number(rewritten(node, named))
    if not is_evaluable(term):
        raise NoReading("it is no formula in numbers")
    return term


def is_mean_gap(scope: VectorScope, node: Node, bound: Node) -> bool:
    """Whether it is `E[L_D(A(S)) - L_S(A(S))]`, for the latest minimiser A."""
    rule, size = scope.latest(Says.MINIMISER), size_in(bound)
    if node.kind != "big" or node.text != "E" or node.sup or not (rule and size):
        return False
    gap = unbracketed(node.args[0])
    if gap.kind != "sub" or any(part.arguments != (rule.subject,) for part in gap.args):
        return False
    risk, training = gap.args
    label = risk.head.sub.letter if risk.head.sub else "D"
    is_risk = risk.head.text in SPELLINGS["risk"] and label in SPELLINGS["population"]
    over_all = node.sub is None or "S" in letters(node.sub)
    return is_risk and over_all and not risk.head.sup and _is_mean_loss(scope, training, size)


def regularised_rule(scope: VectorScope, left: Node, bound: Node) -> RegularisedRule | None:
    rule, lipschitz, size = scope.latest(Says.MINIMISER), lipschitz_in(scope), size_in(bound)
    objective = rule and _objective(scope, rule)
    parts = objective and regularised(objective)
    if not (rule and parts and lipschitz and lipschitz.body and size):
        return None
    words = {said.word for said in scope.all(Says.PROPERTY)}
    if not _is_mean_loss(scope, parts.risk, size) or not words <= _PROPERTIES:
        return None
    try:
        claimed, penalty, slope = map(_number, (bound, parts.penalty, lipschitz.body))
    except (NoReading, SortError):
        return None
    used = [("the rule is a regularised minimiser", rule), ("the loss is Lipschitz", lipschitz)]
    used += [("the loss is convex", d) for d in scope.all(Says.PROPERTY) if d.word == "convex"][:1]
    for x in (x for x in variables(claimed) if x.name != size and x not in (penalty * slope).free):
        inputs = _bound_on_inputs(scope, x.name)
        if inputs is None or len(variables(claimed)) - len(variables(penalty, slope)) > 2:
            return None
        slope = x if not slope.free and slope.data == 1 else slope * x
        used.append((f"the inputs have norm at most {x.name}", inputs))
    if not (penalty * slope).free - {variable(size)} <= claimed.free:
        return None
    renamed = {x: variable(f"{x.name}'") for x in variables(claimed) if x.name in _TAKEN}
    renamed |= {x: x for x, role in ((penalty, _PENALTY), (slope, _LIPSCHITZ)) if x is role}
    renamed[variable(size)] = N
    claimed, penalty, slope = (substitute(t, renamed) for t in (claimed, penalty, slope))
    facts = [x > 0 for x in variables(claimed) if x not in (N, _PENALTY, _LIPSCHITZ)]
    facts += [equal(x, v) for x, v in ((_PENALTY, penalty), (_LIPSCHITZ, slope)) if x is not v]
    bounded = call(MEAN, GAP) if is_mean_gap(scope, left, bound) else BETA
    return RegularisedRule(
        Statement(tuple(facts), bounded <= claimed), tuple(used), "convex" in words
    )
